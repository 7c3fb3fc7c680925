"""Finds the next page of the same article, thread or listing, and never the next article.

A link's label cannot tell the two apart, since blogs mark the next post `rel="next"` too. Two other
things can. The next page often has this page's address, with a page number that is one higher. And
in a row of page numbers, the next page's link follows the current number.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from ..page import vocabulary as kind
from ..page.blocks import shown_text
from ..page.languages import Template, pattern
from ..page.page import Page, once_per_page
from ..page.regions import region
from ..page.selectors import Origin
from .choice import Field, Found

_PAGE_KEY = Template(r"(?!per)(?:[\w-]*?(?:page|paging|<page>))[_-]?(?:d|id|no|nr|num|number)?$")
# These query keys may hold a page number, but `p` just as often holds the number of a post.
_VAGUE_KEYS = {"p", "pn", "cp", "pp", "part"}
_OFFSET_KEYS = {"start", "offset", "st", "first", "from", "skip", "limitstart"}
_TRACKING_KEYS = ("utm_", "fbclid", "gclid", "srsltid", "sid", "phpsessid", "ref")
_PATH_NUMBERS = {
    "named": Template(r"[/_,.-](?:<page>[/_=-]?|p(?=\d\d?$)|index_?(?=\d{1,3}$))(\d{1,5})$"),
    "bare": Template(r"/(\d{1,3})$"),
    "suffix": Template(r"[_,.-](\d{1,3})$"),
}
_OF_COMMENTS = re.compile(r"comments?[_-]?page|\bcpage=")
_NUMBERED = re.compile(r"\D{0,10}\d{1,6}\]?")
_MAY_HAVE_PAGE_NUMBER = re.compile(r"page\w{0,3}[/=_-]?\d", re.IGNORECASE)
# A number after a path like one of these belongs to a post or a day.
_COLLECTION = re.compile(r"^$|/(?:[a-z]+s|node|blog|(?:19|20)\d\d(?:/\d\d?)?)$")
_ENDING = re.compile(r"(?:/index)?\.(?:[sx]?html?|php|aspx?|jsp)$")
_CURRENT = re.compile(r"active|current|selected")
_ARROWS = "›»→>▶►❯〉＞"
_MARKS = ("rel", "class", "title", "aria-label")
_MOST_PAGES = 50  # A higher number with no word for "page" is more likely an identifier.
_LONGEST_LABEL = 40  # A label with more characters is a headline.
_LONGEST_ADDRESS = 2000
_LARGEST_LINK, _LARGEST_PAGER = 12, 120  # elements
_PAGER_LEVELS = 4  # The row of page numbers is at most this many steps above one of its links.
_MOST_ROWS = 50  # Only this many of a page's numbered links are tried as part of such a row.


class _Series(NamedTuple):
    """What the addresses of all the pages of one article, thread or listing have in common."""

    host: str
    path: str
    query: set[tuple[str, str]]


class _Reading(NamedTuple):
    """One way to read an address: as page `number` of a `series`."""

    series: _Series
    number: int
    kind: str
    """How the address gives the number: `named` (page=2), `vague` (p=2), `bare` (/2), `suffix`
    (-2), `offset` (st=20) or `none`."""


class _Link(NamedTuple):
    node: int
    href: str
    readings: list[_Reading]
    label: str
    """Its text in lower case, or else that of its picture."""
    number: int | None
    """The 2 of a link that reads "2" or "Page 2"."""
    is_next: bool
    """Whether its label or an attribute says "next"."""

    def has(self, *kinds: str) -> bool:
        return any(reading.kind in kinds for reading in self.readings)


def _by_address(page: Page) -> Iterator[Found]:
    here = _readings(page.address or "")
    links = [link for link in _links(page) if _leads_on(here, link)]
    # Of several links to the next page, the one that keeps this page's query is preferred.
    queries = [reading.series.query for reading in here]
    links.sort(key=lambda link: link.readings[0].series.query not in queries)
    return (Found(link.href, Origin(page, [link.node], "href")) for link in links)


def _by_page_numbers(page: Page) -> Iterator[Found]:
    """Find the next page in a row of page numbers, for cases that the addresses do not decide."""
    here, links = _readings(page.address or ""), _links(page)
    onward = {link.href for link in links if link.is_next}
    numbered = [link for link in links if link.number is not None]
    # A calendar and a choice of sizes are rows of numbers too, so the link needs a second sign.
    likely = [link for link in numbered if link.href in onward or link.has("named", "offset")]
    for link in likely[:_MOST_ROWS]:
        old, new = here[0].series if here else None, link.readings[0].series
        is_same_site = not old or old.host == new.host or new.path.startswith(old.path or "?")
        is_of_comments = region(page, link.node).kinds & (kind.COMMENTS | kind.REVIEW)
        if is_same_site and not is_of_comments and _follows_current_number(page, link):
            yield Found(link.href, Origin(page, [link.node], "href"))


NEXT_PAGE = Field(
    "next_page",
    (0.8, _by_address),
    (0.7, _by_page_numbers),
    clean=lambda page, href: page.absolute(href),
)


@once_per_page
def _links(page: Page) -> list[_Link]:
    """The links that may lead to another page of the series. Those that say "next" come first."""
    nodes, found = page.nodes, []
    for node in [*page.link_tags.get("next", ()), *nodes.find(("a",))]:
        href = nodes.get(node, "href").partition("#")[0]
        if not href or _OF_COMMENTS.search(href.lower()):
            continue
        label = _label(page, node)
        marks = " ".join([nodes.get(node, name) for name in _MARKS]).lower()
        is_next = _says_next(label) or "next" in marks or bool(pattern("next").search(marks))
        number = _number(label)
        if is_next or number is not None or _MAY_HAVE_PAGE_NUMBER.search(href):
            names = re.sub(r"[_-]++|(?<=next)(?=[a-z])", " ", marks)
            readings = _readings(page.absolute(href) or "")
            if readings and not pattern("next story").search(f"{label} {names}"):
                found.append(_Link(node, href, readings, label, number, is_next))
    return sorted(found, key=lambda link: not link.is_next)


def _label(page: Page, link: int) -> str:
    nodes = page.nodes
    if nodes.ends[link] - link > _LARGEST_LINK:
        return ""
    picture = nodes.first(("img",), link)
    return (
        shown_text(page.scan, link) or (nodes.get(picture, "alt") if picture > 0 else "")
    ).lower()


def _leads_on(here: list[_Reading], link: _Link) -> bool:
    if not here:  # The page does not know its own address.
        return link.is_next if link.has("named") else _reads_next_page(link.label)
    # If this page's address has a page number, it is not also read as a first page.
    as_later_page = [reading for reading in here if reading.kind in ("named", "offset")]
    if any(_follows(old, new, link) for old in as_later_page or here for new in link.readings):
        return True
    # Pages can have names instead of numbers, so a link that reads "next page" counts too. But if
    # it leads to a numbered page of another series, that page is an archive.
    old, new = here[-1].series, link.readings[-1].series
    is_other_page = old.host == new.host and old != new and not link.has("named")
    return is_other_page and _reads_next_page(link.label)


def _follows(old: _Reading, new: _Reading, link: _Link) -> bool:
    if old.series[:2] != new.series[:2] or old.kind not in (new.kind, "none"):
        return False
    is_successor = new.number == old.number + 1
    if old.series.query != new.series.query:
        # A pager often adds a sort order or a page size, or renews a token.
        is_sure = link.is_next or (
            link.number == new.number and old.series.query < new.series.query
        )
        is_same_subject = old.series.query < new.series.query or old.kind == "offset"
        is_offset = new.kind == "offset" and is_same_subject
        if not is_sure or not (is_offset or (is_successor and new.kind == "named")):
            return False
    if new.kind == "offset":
        return new.number > (0 if old.kind == "none" else old.number) and link.is_next
    if new.kind == "named" and old.kind == "none":
        # Some sites count from 0, so that their second page is `page=1`.
        is_labelled = link.number == 2 or (link.is_next and link.number is None)
        return new.number in (1, 2) if is_labelled else is_successor and link.number is None
    if not is_successor or new.kind == "named":
        return is_successor
    is_post = _COLLECTION.search(new.series.path) and (new.kind != "vague" or not new.series.path)
    if new.number > _MOST_PAGES or is_post:
        return False
    if new.kind == "suffix":  # /story-2 is also what a blog calls its second post of that name.
        return link.number == new.number or (old.kind == "none" and _says_next(link.label))
    return link.number == new.number or (link.is_next and link.number is None)


def _follows_current_number(page: Page, link: _Link) -> bool:
    """Whether the link's number minus one is shown before it, as the current page.

    That number must be plain text, or a link that is marked as current.
    """
    nodes, before = page.nodes, (link.number or 0) - 1
    for row in nodes.ancestors(link.node, _PAGER_LEVELS):
        if nodes.ends[row] - row > _LARGEST_PAGER:
            break
        for node in range(link.node - 1, row - 1, -1):
            texts = nodes.text(node), nodes.tail(node) if node > row else ""
            if before in (_number(text.strip(" \t\n\xa0|").lower()) for text in texts):
                anchor = nodes.closest(node, ("a",)) if _number(texts[0].strip()) == before else -1
                return anchor < 0 or _is_current(page, anchor)
    return False


def _is_current(page: Page, link: int) -> bool:
    nodes = page.nodes
    href = nodes.get(link, "href").partition("#")[0]
    marks = page.scan.classes(link) + page.scan.classes(nodes.parents[link])
    is_marked = _CURRENT.search(marks.replace("inactive", "")) or nodes.get(link, "aria-current")
    return bool(is_marked) or not href or page.absolute(href) == page.address


def _readings(address: str) -> list[_Reading]:
    """Return every way to read the address. The last one reads it as a first page."""
    try:
        parts = urlsplit(address[:_LONGEST_ADDRESS].lower())
    except ValueError:
        return []
    if not address or parts.scheme not in ("", "http", "https"):
        return []
    path = _ENDING.sub("", unquote(parts.path)).rstrip("/")
    query = {pair for pair in parse_qsl(parts.query) if not pair[0].startswith(_TRACKING_KEYS)}
    whole = _Series(parts.netloc.removeprefix("www."), path, query)
    readings = []
    for key, value in query:
        if value.isdecimal() and len(value) < 7 and (name := _key_kind(key)):
            series = whole._replace(query=query - {(key, value)})
            readings.append(_Reading(series, int(value), name))
    for name, template in _PATH_NUMBERS.items():
        if match := template.search(path):
            series = whole._replace(path=path[: match.start()])
            readings.append(_Reading(series, int(match[1]), name))
            break
    return [*readings, _Reading(whole, 1, "none")]


def _key_kind(key: str) -> str | None:
    if len(key) < _LONGEST_LABEL and _PAGE_KEY.match(key):
        return "named"
    return "vague" if key in _VAGUE_KEYS else "offset" if key in _OFFSET_KEYS else None


def _says_next(label: str) -> bool:
    is_arrow = bool(label) and not label.strip(_ARROWS)
    return is_arrow or (len(label) <= _LONGEST_LABEL and bool(pattern("next").search(label)))


def _reads_next_page(label: str) -> bool:
    """Whether the label is just "next page". A label that adds a title leads to another chapter."""
    label = label.strip(_ARROWS + " ")
    return label.count(" ") < 2 and _says_next(label) and bool(pattern("page").search(label))


def _number(label: str) -> int | None:
    if not _NUMBERED.fullmatch(label):
        return None
    digits = pattern("page").sub("", label).strip(" []")
    return int(digits) if digits.isdecimal() else None
