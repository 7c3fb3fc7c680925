"""The page's language: as given, else as declared, else detected."""

import re
import threading
from collections.abc import Iterator
from functools import cache
from typing import Any

from ..errors import InputError
from ..page.blocks import shown_lines
from ..page.languages import entries
from ..page.page import Page
from ..page.selectors import Origin
from ..source.tree import tidy
from .choice import RULE_TRUST, Field, Found, Rejected
from .sources import declared, meta

_CODE = re.compile(r"\s*+([a-z]{2,3})(?![a-z\d])")
_NO_LANGUAGE = frozenset(("und", "zxx", "mul", "mis", "xx", "utf"))
# langdetect gets this many characters and trials. More would cost time, and seldom change the
# answer.
_SAMPLE, _TRIALS = 1000, 3
_MOST_ELEMENTS = 5000
_FEWEST_LETTERS = 12  # With fewer letters, the language would only be a guess.
_KANA, _HAN = "\u3041-\u30ff", "\u3400-\u9fff"
# Each of these scripts nearly always means one language. langdetect gets most of them wrong.
_SCRIPTS = {
    "zh": _KANA + _HAN,
    "ko": "\uac00-\ud7a3",
    "th": "\u0e01-\u0e5b",
    "el": "\u0386-\u03ce",
    "he": "\u05d0-\u05ea",
    "hy": "\u0531-\u0587",
    "ka": "\u10a0-\u10ff",
    "am": "\u1200-\u137f",
    "km": "\u1780-\u17ff",
    "lo": "\u0e81-\u0edf",
    "my": "\u1000-\u109f",
    "si": "\u0d81-\u0df4",
}
# This share of the letters in one script decides the language. The rest may be Latin letters in
# names and loanwords.
_SCRIPT_SHARE = 0.3
# A text with more than this share of kana is Japanese. A Chinese text may quote a little Japanese.
_KANA_SHARE = 0.1
_LOADING = threading.Lock()


def _code(page: Page, raw: str) -> str:
    text = raw[:40].strip().lower()
    match = _CODE.match(text)
    code = match[1] if match else text
    if code in _NO_LANGUAGE or not (match or code in _aliases()):
        raise Rejected("not a language code")
    return _aliases().get(code, code)


@cache
def _aliases() -> dict[str, str]:
    """Map the other ways in which pages name a language to its code.

    They include three-letter codes, withdrawn codes, countries and names.
    """
    return {name: code for code, entry in entries().items() for name in entry["called"].split(", ")}


def _given(page: Page) -> Iterator[Found]:
    if page.given_lang:
        try:
            _code(page, page.given_lang)
        except Rejected:
            cause = f"lang must be a code such as 'en' or 'pt-BR', not {page.given_lang!r}"
            raise InputError(cause) from None
        yield Found(page.given_lang, "the lang argument")


def _on_root(page: Page) -> Iterator[Found]:
    for node in (0, *page.nodes.find(("body",))[:1]):
        for key in ("lang", "xml:lang"):
            if value := page.nodes.get(node, key):
                yield Found(value, Origin(page, [node], key))


def _detected(page: Page) -> Iterator[Found]:
    if code := detect(sample(page)):
        yield Found(code, "detected in the text")


def sample(page: Page) -> str:
    """The page's longest runs of text, which are the least likely to be menus."""
    texts = [page.meta_content("description"), page.meta_content("og:description")]
    unread = set(page.nodes.find(("code", "pre", "noscript")))
    lines = shown_lines(page.scan, 0, unread.__contains__, hidden=True, most=_MOST_ELEMENTS)
    texts += [line.text for line in lines]
    texts += map(page.nodes.text, page.nodes.find(("title",))[:1])
    runs = dict.fromkeys(tidy(text[: _SAMPLE // 2]) for text in texts if text)
    return " ".join(sorted(runs, key=len, reverse=True))[:_SAMPLE]


def detect(text: str) -> str | None:
    """The language of a text: by its script where that decides, else by langdetect."""
    letters = sum(map(str.isalpha, text))
    if not text.isascii():
        for code, script in _SCRIPTS.items():
            if (count := len(re.findall(f"[{script}]", text))) > _SCRIPT_SHARE * letters:
                is_japanese = len(re.findall(f"[{_KANA}]", text)) > _KANA_SHARE * count
                return "ja" if code == "zh" and is_japanese else code
    if letters < _FEWEST_LETTERS:
        return None
    from langdetect import LangDetectException

    with _LOADING:
        detector = _factory().create()
    detector.n_trial = _TRIALS
    detector.append(text)
    try:
        code = str(detector.detect())
    except LangDetectException:  # langdetect knows none of the letters.
        return None
    return None if code == "unknown" else code.partition("-")[0]


@cache
def _factory() -> Any:
    """A detector factory for this package alone.

    The one that langdetect shares has no fixed seed, and a thread may see it half loaded.
    """
    from langdetect.detector_factory import PROFILES_DIRECTORY, DetectorFactory

    factory = DetectorFactory()
    factory.load_profile(PROFILES_DIRECTORY)
    factory.set_seed(0)
    return factory


LANG = Field(
    "lang",
    (RULE_TRUST, _given),
    (0.9, _on_root),
    (0.8, meta("content-language", "og:locale", "language", "dc.language", "dcterms.language")),
    (0.7, declared("inLanguage", inner=("alternateName", "name"))),
    (0.5, _detected),
    clean=_code,
)
