"""Who wrote the page."""

from ..page.page import Page
from . import byline
from .choice import Field, Found, Rejected
from .people import looks_personal, names_in
from .site import is_site_name, letters
from .sources import json_ld, meta, plain


def _names(page: Page, bylines: list[str]) -> list[str]:
    names: dict[str, str] = {}
    for text in bylines:
        for name in names_in(plain(text)):
            names.setdefault(letters(name), name)
    if not names:
        is_address = any("://" in text for text in bylines)
        raise Rejected("an address, not a name" if is_address else "holds no name")
    return list(names.values())


def _judge(page: Page, names: list[str], found: Found) -> Found:
    if all(is_site_name(page, name) for name in names):
        return found.doubted(0.5, "the site's name")
    if not any(map(looks_personal, names)):
        return found.doubted(0.75, "not a full name")
    return found


AUTHOR = Field(
    "author",
    (0.95, meta("citation_author", many=True)),
    (0.9, json_ld("author", "creator", many=True)),
    (0.85, byline.near_headline),
    (
        0.8,
        meta(
            "author",
            "article:author",
            "dc.creator",
            "dcterms.creator",
            "parsely-author",
            "sailthru.author",
            "byl",
            "og:article:author",
            "cxenseparse:author",
            many=True,
        ),
    ),
    (0.6, byline.anywhere),
    (0.5, byline.labelled_anywhere),
    clean=_names,
    judge=_judge,
    many=True,
)
