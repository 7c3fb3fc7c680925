"""The next page of the same article or thread, as opposed to the next article.

Labels cannot tell the two apart: blogs mark the next post `rel="next"` too. Addresses can, since
the next page is this page's address with a page number that is one higher.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from ..page.languages import Template, pattern
from ..page.page import Page
from ..page.selectors import Origin
from ..source.tree import Element, tidy
from .choice import Field, Found

_PAGE_KEY = Template(r"(?!c(?:omment|page))(?:\w*?page|\w*?<page>)[_-]?(?:d|no|nr|num|number)?$")
_VAGUE_KEYS = {"p", "pn", "cp", "pp", "part"}  # `p` is as often the number of a post
_OFFSET_KEYS = {"start", "offset", "st"}
_TRACKING_KEYS = ("utm_", "fbclid", "gclid", "srsltid", "sid", "phpsessid", "ref")
_PATH_NUMBERS = {
    "named": Template(r"[/_,.-](?:<page>[/_=-]?|p(?=\d\d?$))(\d{1,5})$"),
    "bare": Template(r"/(\d{1,3})$"),
    "suffix": Template(r"[_,.-](\d{1,3})$"),
}
_NUMBERED = re.compile(r"\D{0,10}\d{1,6}\]?")
# A number after one of these is that of a post or a day.
_COLLECTION = re.compile(r"^$|/(?:[a-z]+s|node|blog|(?:19|20)\d\d(?:/\d\d?)?)$")
_ENDING = re.compile(r"(?:/index)?\.(?:[sx]?html?|php|aspx?|jsp)$")
_ARROWS = "›»→>"
_MARKS = {"rel", "class", "title", "aria-label"}
_MOST_PAGES = 50  # a higher bare number is more likely an identifier
_LONGEST_LABEL = 40  # characters; a longer one is a headline
_LONGEST_ADDRESS = 2000
_LABEL_PIECES = 8  # how much of a link is read, since links can nest without end


class _Work(NamedTuple):
    host: str
    path: str
    query: set[tuple[str, str]]


class _Reading(NamedTuple):
    """An address, read as page `number` of `work`."""

    work: _Work
    number: int
    kind: str
    """`named` (page=2), `bare` (/2), `suffix` (-2), `offset` (start=20) or `none`."""


def _pager_links(page: Page) -> Iterator[Found]:
    here = _readings(page.address or "")
    for link in _links(page):
        href = link.get("href", "").partition("#")[0]
        address = page.absolute(href)
        there = _readings(address or "")
        in_pager = _is_next(link) or _number(link)
        if there and in_pager and _leads_on(here, there, link) and not _names_other_story(link):
            yield Found(href, Origin(page, [page.nodes.number(link)], "href"))


NEXT_PAGE = Field("next_page", (0.8, _pager_links), clean=lambda page, href: page.absolute(href))


def _links(page: Page) -> Iterator[Element]:
    yield from map(page.nodes.element, page.link_tags.get("next", ()))
    for link in page.tree.iter("a"):
        # Reading an address is slow, so only links that look like a pager's get that far.
        text = _text(link) if len(link) else (link.text or "").strip().lower()
        if _NUMBERED.fullmatch(text) or _says_next(text) or _is_marked_next(link):
            yield link


def _leads_on(here: list[_Reading], there: list[_Reading], link: Element) -> bool:
    numbered = any(reading.kind == "named" for reading in there)
    if not here:  # the page does not know its own address
        return _is_next(link) if numbered else _reads_next_page(link)
    if any(_follows(old, new, link) for old in here for new in there):
        return True
    # Pages can have names too. But the numbered page of something else is an archive's.
    old, new = here[-1].work, there[-1].work
    return old.host == new.host and old != new and not numbered and _reads_next_page(link)


def _follows(old: _Reading, new: _Reading, link: Element) -> bool:
    if old.work != new.work or old.kind not in (new.kind, "none"):
        return False
    if new.kind == "offset":
        return new.number > (0 if old.kind == "none" else old.number) and _is_next(link)
    shown = _number(link)
    if new.kind == "named" and old.kind == "none":
        # Some sites count from 0, so that their second page is `page=1`.
        return new.number in (1, 2) and shown in (2, None)
    if new.number != old.number + 1:
        return False
    if new.kind == "named":
        return True
    if new.number > _MOST_PAGES or _COLLECTION.search(new.work.path):
        return False
    if new.kind == "bare":
        return shown in (new.number, None)
    # /story-2 is also what a blog calls its second post of the same name.
    return shown == new.number or (old.kind == "none" and _says_next(_text(link)))


def _readings(address: str) -> list[_Reading]:
    """Every way to read the address; the last is as a first page."""
    try:
        parts = urlsplit(address[:_LONGEST_ADDRESS].lower())
    except ValueError:
        return []
    if not address or parts.scheme not in ("", "http", "https"):
        return []
    path = _ENDING.sub("", unquote(parts.path)).rstrip("/")
    query = {pair for pair in parse_qsl(parts.query) if not pair[0].startswith(_TRACKING_KEYS)}
    whole = _Work(parts.netloc.removeprefix("www."), path, query)
    readings = []
    for key, value in query:
        if value.isdecimal() and len(value) < 7 and (kind := _key_kind(key)):
            readings.append(
                _Reading(whole._replace(query=query - {(key, value)}), int(value), kind)
            )
    for kind, template in _PATH_NUMBERS.items():
        if match := template.search(path):
            readings.append(
                _Reading(whole._replace(path=path[: match.start()]), int(match[1]), kind)
            )
            break
    return [*readings, _Reading(whole, 1, "none")]


def _key_kind(key: str) -> str | None:
    if len(key) < _LONGEST_LABEL and _PAGE_KEY.match(key):
        return "named"
    return "bare" if key in _VAGUE_KEYS else "offset" if key in _OFFSET_KEYS else None


def _is_next(link: Element) -> bool:
    return _says_next(_text(link)) or _is_marked_next(link)


def _names_other_story(link: Element) -> bool:
    return bool(pattern("next story").search(f"{_text(link)} {_spaced(_marks(link))}"))


def _says_next(text: str) -> bool:
    is_arrow = bool(text) and not text.strip(_ARROWS)
    return is_arrow or (len(text) <= _LONGEST_LABEL and bool(pattern("next").search(text)))


def _is_marked_next(link: Element) -> bool:
    marks = _marks(link)
    return "next" in marks or bool(pattern("next").search(marks))


def _spaced(names: str) -> str:
    return re.sub(r"[_-]++|(?<=next)(?=[a-z])", " ", names)


def _reads_next_page(link: Element) -> bool:
    """Those two words alone: manuals add the title of another chapter."""
    text = _text(link).strip(_ARROWS + " ")
    return text.count(" ") < 2 and _says_next(text) and bool(pattern("page").search(text))


def _number(link: Element) -> int | None:
    """The 2 of a link that reads "2" or "Page 2"."""
    text = pattern("page").sub("", _text(link)).strip(" []")
    return int(text) if text.isdecimal() and len(text) < 7 else None


def _marks(link: Element) -> str:
    return " ".join([value for name, value in link.items() if name in _MARKS]).lower()


def _text(link: Element) -> str:
    return tidy(" ".join(islice(link.itertext(), _LABEL_PIECES))).lower()
