"""The page's language: as given, else as declared, else detected."""

import re
from collections.abc import Iterator

from ..errors import InputError
from ..page.page import Page
from .choice import RULE_TRUST, Field, Found, Rejected
from .sources import json_ld, meta

_CODE = re.compile(r"\s*+([a-z]{2,3})(?![a-z\d])")
_NO_LANGUAGE = frozenset(("und", "zxx", "mul", "mis", "xx", "utf"))
# Three-letter codes, withdrawn codes, countries and names that pages give for a language.
_ALIASES = {
    alias: code
    for code, *aliases in map(
        str.split,
        """ar ara arabic; cs ces cze cz czech; da dan dk danish; de deu ger german deutsch;
        el ell gre gr greek; en eng us english; es spa spanish español; fi fin finnish;
        fr fra fre french français; he heb iw hebrew; hi hin hindi; id ind in indonesian;
        it ita italian italiano; ja jpn jp japanese; ko kor korean; nl nld dut dutch nederlands;
        no nor norwegian; pl pol polish polski; pt por portuguese português; ru rus russian;
        sv swe swedish; tr tur turkish; uk ukr ua ukrainian; zh zho chi cn chinese""".split(";"),
    )
    for alias in aliases
}


def _code(page: Page, raw: str) -> str:
    text = raw[:40].strip().lower()
    match = _CODE.match(text)
    code = match[1] if match else text
    if code in _NO_LANGUAGE or not (match or code in _ALIASES):
        raise Rejected("not a language code")
    return _ALIASES.get(code, code)


def _given(page: Page) -> Iterator[Found]:
    if page.given_lang:
        try:
            _code(page, page.given_lang)
        except Rejected:
            cause = f"lang must be a code such as 'en' or 'pt-BR', not {page.given_lang!r}"
            raise InputError(cause) from None
        yield Found(page.given_lang, "the lang argument")


def _on_root(page: Page) -> Iterator[Found]:
    for element in (page.tree, *page.tree.findall("body")):
        for key in ("lang", "xml:lang"):
            if value := dict(element.items()).get(key):
                yield Found(value, f"{element.tag!s}[{key}]")


def _detected(page: Page) -> Iterator[Found]:
    from .detection import detect, sample

    if code := detect(sample(page)):
        yield Found(code, "detected in the text")


LANG = Field(
    "lang",
    (RULE_TRUST, _given),
    (0.9, _on_root),
    (0.8, meta("content-language", "og:locale", "language", "dc.language", "dcterms.language")),
    (0.7, json_ld("inLanguage", inner=("alternateName", "name"))),
    (0.5, _detected),
    clean=_code,
)
