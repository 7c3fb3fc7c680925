"""Telling a language from its text: by the script where that decides, else with langdetect."""

import re
import threading
from functools import cache
from itertools import islice
from typing import Any

from ..page.page import Page
from ..source.tree import tidy

_SAMPLE = 2000  # characters; more cost time and seldom change the answer
_MOST_ELEMENTS = 5000
_FEWEST_LETTERS = 12  # below this, an answer would be a guess
_UNREAD = frozenset("script style code pre svg option textarea iframe template noscript".split())
_KANA, _HAN = "\u3041-\u30ff", "\u3400-\u9fff"
# Scripts that one language has nearly to itself. langdetect knows few, and mistakes Chinese.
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
_SCRIPT_SHARE = 0.3  # of the letters; names and loanwords in Latin letters make up the rest
_KANA_SHARE = 0.1  # Chinese may quote a little Japanese
_LOADING = threading.Lock()


def sample(page: Page) -> str:
    """The page's longest runs of text, which are the least likely to be menus."""
    texts = [page.meta_content("description"), page.meta_content("og:description")]
    for element in islice(page.tree.iter(), _MOST_ELEMENTS):
        is_read = isinstance(element.tag, str) and element.tag not in _UNREAD  # and no comment
        texts += [element.tail, element.text if is_read else None]
    runs = dict.fromkeys(
        tidy(text[: _SAMPLE // 4]) for text in texts if text and not text.isspace()
    )
    return " ".join(sorted(runs, key=len, reverse=True))[:_SAMPLE]


def detect(text: str) -> str | None:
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
    detector.append(text)
    try:
        code = str(detector.detect())
    except LangDetectException:  # no letters that it knows
        return None
    return None if code == "unknown" else code.partition("-")[0]


@cache
def _factory() -> Any:
    """Our own, since langdetect's shared one is unseeded, and is used while still half loaded."""
    from langdetect.detector_factory import PROFILES_DIRECTORY, DetectorFactory

    factory = DetectorFactory()
    factory.load_profile(PROFILES_DIRECTORY)
    factory.set_seed(0)
    return factory
