"""Who publishes the page, and who holds its copyright."""

import re
from collections.abc import Iterator
from itertools import islice

from ..page.page import Page
from ..page.shown import shown_text
from ..page.tree import describe
from . import linked_data
from .choice import Field, Found, Rejected
from .headline import declared_titles, headline
from .regions import Regions
from .site import letters, masthead_names, split_title
from .sources import clean_text, json_ld, meta

_LONGEST_NAME = 100  # characters
_MOST_NOTICES = 10
_NOTICES = "//text()[contains(., '©') or contains(., 'opyright') or contains(., 'COPYRIGHT') or contains(., 'ⓒ')]"
_SIGN = re.compile(r"[©ⓒ]|\(c\)|\bcopyright\b(?=\W{0,3}(?:\d{4}|c\)|by\b)|\s?[©ⓒ:])", re.I)
_BEFORE_HOLDER = re.compile(
    r"(?:[\s©ⓒ®.,:|/–—\ufe0f-]++|\(c\)|(?:copyrights?|by|present|(?:19|20)\d\d(?:[-–]\d\d)?)\b"
    r"|all rights reserved)*+",
    re.IGNORECASE,
)
_AFTER_HOLDER = re.compile(
    r"[|•·©]| [-–—/] |(?<!\b[A-Z])(?<!\bCo)(?<!\bSt)(?<!\bDr)\. |\b(?:19|20)\d\d\b"
    r"|(?i:all rights|alle rechte|tous droits|todos [lo]+s d|tutti i d|all content|powered by"
    r"|privacy|terms|impressum|datenschutz|все права|版权所有|무단)"
)


def _name(page: Page, raw: str) -> str:
    name = clean_text(page, raw)
    if name.lower().startswith(("http://", "https://", "@")):
        raise Rejected("an address, not a name")
    if len(name) > _LONGEST_NAME:
        raise Rejected("too long for a name")
    return name


def _site_in_json_ld(page: Page) -> Iterator[Found]:
    for item in linked_data.of_kind(page, "WebSite", "Organization"):
        for name in linked_data.texts(page, item):
            yield Found(name, f"json-ld {linked_data.kind(item)}.name")


def _site_in_title(page: Page) -> Iterator[Found]:
    """An end of the title that the masthead repeats."""
    mastheads = set(map(letters, masthead_names(page)))
    for found in declared_titles(page):
        parts = split_title(str(found.raw))
        if len(parts) > 1:
            ends = (parts[-1], parts[0])
            yield from (Found(end, found.source) for end in ends if letters(end) in mastheads)


def _holder(page: Page, raw: str) -> str:
    """The "Ferry Post" of "© 2024 Ferry Post. All rights reserved" and of "Ferry Post © 2024"."""
    notice = clean_text(page, raw)
    sign = _SIGN.search(notice)
    start = sign.start() if sign else 0
    for side in (notice[start:], notice[:start]):
        lead_in = _BEFORE_HOLDER.match(side)
        holder = _AFTER_HOLDER.split(side[lead_in.end() if lead_in else 0 :], maxsplit=1)[0]
        if any(map(str.isalpha, holder)) and len(holder) <= _LONGEST_NAME:
            return _name(page, holder.strip(" ,.;:-–—("))
    raise Rejected("names no holder")


def _notices(page: Page) -> Iterator[Found]:
    """From the bottom of the page up, since those further up mostly credit pictures."""
    texts = (text for text in reversed(page.tree.xpath(_NOTICES)) if _SIGN.search(text[:500]))
    owners = (text.getparent().getparent() if text.is_tail else text.getparent() for text in texts)
    shown = (e for e in owners if e is not None and e.tag not in ("script", "style", "title"))
    regions = Regions(headline(page))
    for element in islice(shown, _MOST_NOTICES):
        text, parent = shown_text(element), element.getparent()
        if parent is not None and _BEFORE_HOLDER.fullmatch(text):
            text = shown_text(parent)
        found = Found(text, describe(element))
        if not _SIGN.search(text):
            continue
        region = regions.of(element)
        yield (
            found.doubted(0, region)
            if region in ("in a caption", "in code", "not shown", "in a teaser")
            else found
        )


PUBLISHER = Field(
    "publisher",
    (0.9, meta("og:site_name")),
    (0.8, json_ld("publisher")),
    (0.7, meta("publisher", "dc.publisher", "dcterms.publisher", "citation_journal_title")),
    (0.6, _site_in_json_ld),
    (0.5, meta("application-name", "citation_publisher", "article:publisher")),
    (0.4, _site_in_title),
    clean=_name,
)
COPYRIGHT = Field(
    "copyright",
    (0.9, json_ld("copyrightHolder", "copyrightNotice")),
    (
        0.8,
        meta("copyright", "copyrightholder", "dcterms.rightsholder", "dc.rights", "dcterms.rights"),
    ),
    (0.6, _notices),
    clean=_holder,
)
