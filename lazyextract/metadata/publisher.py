"""Who publishes the page, and who holds its copyright."""

import re
from collections.abc import Iterator
from itertools import islice

from ..page import vocabulary as kind
from ..page.blocks import shown_text
from ..page.headline import declared_titles
from ..page.languages import Template
from ..page.page import Page
from ..page.regions import ELSEWHERE, region, region_name
from ..page.selectors import Origin
from ..page.site import split_title
from ..schema.items import IN_MARKUP, JSON_LD, of_type
from ..source.nodes import Nodes
from .choice import Field, Found, Rejected
from .sources import clean_text, declared, meta
from .title import bare_title

_LONGEST_NAME = 100  # characters
_MOST_NAME_WORDS = 9  # More words make a sentence, such as a licence.
_MOST_NOTICES = 10
_MOST_SITE_ITEMS = 8
_UNDATED = 0.7  # A notice without a year weighs less, because it often credits a picture.
_NEVER = kind.CODE | kind.UNSEEN
_YEAR = r"\b(?:19|20)\d\d(?!\d)"
_SIGN = re.compile(r"[©ⓒCc](?:(?<=[©ⓒ])|(?i:opyrights?\b(?=\W{0,3}(?:\d{4}|c\)|by\b)|\s?[©ⓒ:])))")
_SOFTWARE = Template("<software>")
_BEFORE_HOLDER = Template(
    rf"(?:[\s©ⓒ®.,:|/–—\ufe0f-]++|\(c\)|{_YEAR}(?:[-–]\d\d\b)?|(?:copyrights?|by|present)\b"
    r"|all rights reserved)*+"
)
_AFTER_HOLDER = Template(
    rf"(?-i:[|•·©®]| [-–—/] |(?<!\b[A-Z])(?<!\b[A-Z][a-z])\. |{_YEAR}|, an? | <is> )|<rights>"
)


def _name(page: Page, raw: str) -> str:
    name = clean_text(page, raw).strip(" -–—|")
    if name.lower().startswith(("http://", "https://", "@")):
        raise Rejected("an address, not a name")
    if not 0 < len(name) <= _LONGEST_NAME:
        raise Rejected("not a name")
    return name


def _declared_site(page: Page) -> Iterator[Found]:
    sites = of_type(page, "WebSite", "Organization", syntaxes=JSON_LD)
    for item in islice(sites, _MOST_SITE_ITEMS):
        if name := item.text("name"):
            yield Found(name, item.source("name"))


def _site_in_title(page: Page) -> Iterator[Found]:
    for title, node in declared_titles(page):
        if name := _cut_from(page, title):
            yield Found(name, Origin(page, [node]))


def _cut_from(page: Page, title: str) -> str:
    """The part of the title that `bare_title` removes as the site's name."""
    parts = list(filter(None, split_title(title.replace(bare_title(page, title), "", 1))[::2]))
    return parts[-1].strip("_") if len(parts) == 1 or (parts and "_" in title) else ""


def _publisher_text(page: Page, node: int) -> str:
    title = next((title for title, declaring in declared_titles(page) if declaring == node), "")
    written = page.nodes.get(node, "content") or page.nodes.get(node, "alt")
    return _cut_from(page, title) or written or shown_text(page.scan, node)


def _holder(page: Page, raw: str) -> str:
    """The holder's name in "© 2024 Ferry Post. All rights…", "Ferry Post © 2024" or the like."""
    notice = clean_text(page, raw)
    sign = _SIGN.search(notice)
    start = sign.start() if sign else 0
    for side in (notice[start:], notice[:start][-_LONGEST_NAME:]):
        holder = _AFTER_HOLDER.split(_without_opening(side))[0].strip(" ,.;:(")
        if any(map(str.isalpha, holder)) and len(holder.split()) <= _MOST_NAME_WORDS:
            return _name(page, holder)
    raise Rejected("names no holder")


def _without_opening(notice: str) -> str:
    opening = _BEFORE_HOLDER.match(notice)
    return notice[opening.end() :] if opening else notice


def _notices(page: Page) -> Iterator[Found]:
    """The copyright notices, the last one first, since earlier ones mostly credit pictures."""
    for node in islice(_with_sign(page.nodes), _MOST_NOTICES):
        text = shown_text(page.scan, node)
        if node and not _without_opening(text):
            text = shown_text(page.scan, node := page.nodes.parents[node])
        if not (sign := _SIGN.search(text)):
            continue
        found = Found(text[max(sign.start() - _LONGEST_NAME, 0) :], Origin(page, [node]))
        kinds = region(page, node).kinds
        # A notice in the footer is the site's own, even in a menu or a box named "credits".
        is_footer = kinds & (kind.FOOTER | kind.LEGAL) and not kinds & kind.FIGURE
        kinds &= _NEVER if is_footer else ELSEWHERE
        is_dated = re.search(_YEAR, text)
        if kinds & (_NEVER | kind.CAPTION) or (kinds and not is_dated):
            found = found.doubted(0, region_name(kinds))
        elif _SOFTWARE.search(text[: sign.start()]):
            found = found.doubted(0, "the notice of the site's software")
        elif not is_dated:
            found = found.doubted(_UNDATED, "gives no year")
        yield found


def _with_sign(nodes: Nodes) -> Iterator[int]:
    """The nodes whose own text has a copyright sign, from the last to the first."""
    text_of, tail_of, tags = nodes.text, nodes.tail, nodes.tags
    for node in reversed(range(len(tags))):
        text = tail_of(node) if tags[node] in ("script", "style") else text_of(node) + tail_of(node)
        if "©" in text or "opyright" in text or "OPYRIGHT" in text or "ⓒ" in text:
            if _SIGN.search(tail_of(node)):
                yield nodes.parents[node]
            if tags[node] not in ("script", "style") and _SIGN.search(text_of(node)):
                yield node


PUBLISHER = Field(
    "publisher",
    (0.9, meta("og:site_name")),
    (0.8, declared("publisher", syntaxes=JSON_LD)),
    (0.7, meta("publisher", "dc.publisher", "dcterms.publisher", "citation_journal_title")),
    (0.6, _declared_site),
    (0.55, declared("publisher", syntaxes=IN_MARKUP)),
    (0.5, meta("application-name", "citation_publisher", "article:publisher")),
    (0.4, _site_in_title),
    clean=_name,
    text_of=_publisher_text,
)
COPYRIGHT = Field(
    "copyright",
    (0.9, declared("copyrightHolder", "copyrightNotice", syntaxes=JSON_LD)),
    (0.8, meta("copyright", "copyrightholder", "dcterms.rightsholder", "dc.rights")),
    (0.6, _notices),
    (0.4, declared("copyrightHolder", "copyrightNotice", syntaxes=IN_MARKUP)),
    clean=_holder,
)
