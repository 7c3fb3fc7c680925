"""The page's language: as given, else as declared, else detected."""

import re
from collections.abc import Iterator
from functools import cache

from ..errors import InputError
from ..page.languages import entries
from ..page.page import Page
from ..page.selectors import Origin
from .choice import RULE_TRUST, Field, Found, Rejected
from .sources import declared, meta

_CODE = re.compile(r"\s*+([a-z]{2,3})(?![a-z\d])")
_NO_LANGUAGE = frozenset(("und", "zxx", "mul", "mis", "xx", "utf"))


def _code(page: Page, raw: str) -> str:
    text = raw[:40].strip().lower()
    match = _CODE.match(text)
    code = match[1] if match else text
    if code in _NO_LANGUAGE or not (match or code in _aliases()):
        raise Rejected("not a language code")
    return _aliases().get(code, code)


@cache
def _aliases() -> dict[str, str]:
    """Three-letter codes, withdrawn codes, countries and names that pages give for a language."""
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
    for element in (page.tree, *page.tree.findall("body")):
        for key in ("lang", "xml:lang"):
            if value := dict(element.items()).get(key):
                yield Found(value, Origin(page, [element], key))


def _detected(page: Page) -> Iterator[Found]:
    from .detection import detect, sample

    if code := detect(sample(page)):
        yield Found(code, "detected in the text")


LANG = Field(
    "lang",
    (RULE_TRUST, _given),
    (0.9, _on_root),
    (0.8, meta("content-language", "og:locale", "language", "dc.language", "dcterms.language")),
    (0.7, declared("inLanguage", inner=("alternateName", "name"))),
    (0.5, _detected),
    clean=_code,
)
