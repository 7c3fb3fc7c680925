"""Who publishes the page, and who holds its copyright."""

import re
from collections.abc import Iterator
from itertools import islice

from lxml import etree

from ..page.page import Page
from ..page.regions import elsewhere
from ..page.shown import shown_text
from ..page.site import split_title
from ..page.tree import Element, describe
from . import linked_data
from .choice import Field, Found, Rejected
from .sources import clean_text, json_ld, meta
from .title import bare_title, declared_titles

_LONGEST_NAME = 100  # characters
_MOST_NAME_WORDS = 9  # more make a sentence, such as a licence
_MOST_NOTICES = 10
_UNDATED = 0.7  # the weight of a notice without a year, which often credits a picture
_NO_NOTICE = ("in a caption", "in code", "not shown")
_YEAR = r"\b(?:19|20)\d\d(?!\d)"
_SIGN = re.compile(r"[©ⓒCc](?:(?<=[©ⓒ])|(?i:opyrights?\b(?=\W{0,3}(?:\d{4}|c\)|by\b)|\s?[©ⓒ:])))")
_SOFTWARE = re.compile(r"software|powered by|theme\b", re.IGNORECASE)
_BEFORE_HOLDER = re.compile(
    rf"(?:[\s©ⓒ®.,:|/–—\ufe0f-]++|\(c\)|{_YEAR}(?:[-–]\d\d\b)?|(?:copyrights?|by|present)\b"
    r"|all rights reserved)*+",
    re.IGNORECASE,
)
_AFTER_HOLDER = re.compile(
    rf"[|•·©®]| [-–—/] |(?<!\b[A-Z])(?<!\b[A-Z][a-z])\. |{_YEAR}|, an? | is an? | ist "
    r"|(?i:all rights|alle rechte|tous droits|todos [lo]+s d|tutti i d|all content|powered by"
    r"|privacy|terms|impressum|datenschutz|все права|版权所有|무단)"
)


def _name(page: Page, raw: str) -> str:
    name = clean_text(page, raw).strip(" -–—|")
    if name.lower().startswith(("http://", "https://", "@")):
        raise Rejected("an address, not a name")
    if not 0 < len(name) <= _LONGEST_NAME:
        raise Rejected("not a name")
    return name


def _site_in_json_ld(page: Page) -> Iterator[Found]:
    for item in linked_data.of_kind(page, "WebSite", "Organization"):
        for name in linked_data.texts(page, item):
            yield Found(name, f"json-ld {linked_data.kind(item)}.name")


def _site_in_title(page: Page) -> Iterator[Found]:
    """The one part that the title loses as the site's name."""
    for found in declared_titles(page):
        cut = str(found.raw).replace(bare_title(page, found), "", 1)
        if len(parts := list(filter(None, split_title(cut)[::2]))) == 1:
            yield Found(parts[0], found.source)


def _holder(page: Page, raw: str) -> str:
    """The "Ferry Post" of "© 2024 Ferry Post. All rights reserved" and of "Ferry Post © 2024"."""
    notice = clean_text(page, raw)
    sign = _SIGN.search(notice)
    start = sign.start() if sign else 0
    for side in (notice[start:], notice[:start]):
        side = _BEFORE_HOLDER.sub("", side, count=1)
        holder = _AFTER_HOLDER.split(side, maxsplit=1)[0].strip(" ,.;:(")
        if any(map(str.isalpha, holder)) and len(holder.split()) <= _MOST_NAME_WORDS:
            return _name(page, holder)
    raise Rejected("names no holder")


def _notices(page: Page) -> Iterator[Found]:
    """From the bottom of the page up, since those further up mostly credit pictures."""
    for element in islice(reversed(_with_sign(page)), _MOST_NOTICES):
        text, parent = shown_text(element), element.getparent()
        if parent is not None and _BEFORE_HOLDER.fullmatch(text):
            text = shown_text(parent)
        if not (sign := _SIGN.search(text)):
            continue
        found = Found(text[max(sign.start() - _LONGEST_NAME, 0) :], describe(element))
        if (region := elsewhere(page, element)) in _NO_NOTICE:
            found = found.doubted(0, region)
        elif _SOFTWARE.search(text, 0, sign.start()):
            found = found.doubted(0, "the notice of the site's software")
        elif not re.search(_YEAR, text):
            found = found.doubted(0 if region else _UNDATED, region or "gives no year")
        yield found


def _with_sign(page: Page) -> list[Element]:
    """Not by XPath, which takes quadratic time to put many text nodes in order."""
    found = []
    for element in page.tree.iter():
        if element.tag not in ("script", "style", etree.Comment, etree.PI) and _has_sign(
            element.text
        ):
            found.append(element)
        if _has_sign(element.tail):
            found += islice(element.iterancestors(), 1)
    return found


def _has_sign(text: str | None) -> bool:
    return bool(text and not text.isspace() and _SIGN.search(text))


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
    (0.8, meta("copyright", "copyrightholder", "dcterms.rightsholder", "dc.rights")),
    (0.6, _notices),
    clean=_holder,
)
