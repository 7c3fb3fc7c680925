"""The next page of the same article or thread, as opposed to the next article.

Labels cannot tell the two apart: blogs mark the next post `rel="next"` too. Addresses can, since
the next page is this page's address with a page number that is one higher.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from ..page.page import Page
from ..page.tree import Element, describe, tidy
from .choice import Field, Found

_PAGE_WORD = r"page|pagina|página|seite|strona|sayfa|sida|side|pg"
_PAGE_KEY = re.compile(rf"(?!c(?:omment|page))\w*?(?:{_PAGE_WORD})[_-]?(?:d|no|nr|num|number)?")
_VAGUE_KEYS = {"p", "pn", "cp", "pp", "part"}  # `p` is as often the number of a post
_OFFSET_KEYS = {"start", "offset", "st"}
_TRACKING_KEYS = ("utm_", "fbclid", "gclid", "srsltid", "sid", "phpsessid", "ref")
_PATH_NUMBERS = {
    "named": re.compile(rf"[/_,.-](?:(?:{_PAGE_WORD})[/_=-]?|p(?=\d\d?$))(\d{{1,5}})$"),
    "bare": re.compile(r"/(\d{1,3})$"),
    "suffix": re.compile(r"[_,.-](\d{1,3})$"),
}
# A number after one of these is that of a post or a day.
_COLLECTION = re.compile(r"^$|/(?:[a-z]+s|node|blog|(?:19|20)\d\d(?:/\d\d?)?)$")
_ENDING = re.compile(r"(?:/index)?\.(?:[sx]?html?|php|aspx?|jsp)$")
_NEXT = re.compile(
    r"next|continue|weiter|nächste|suivant|siguiente|próxim|seguinte|successiv|avanti|volgende"
    r"|nästa|neste|næste|następn|další|sonraki|далее|следующ|التالي|次|下一|下页|다음|^[›»→>]+$"
)
_NEXT_PAGE = re.compile(rf"\b(?:{_PAGE_WORD})\b|страниц|ページ|[页頁]|페이지|الصفحة")
_PAGER_TEXT = re.compile(rf"{_NEXT.pattern}|^\D{{0,10}}\d{{1,6}}\]?$")
_OTHER_STORY = re.compile(
    r"(?:next|nächste[rs]?|siguiente|próxim[oa])[\s_-]?(?:post|art[ií]|story|entry|beitrag|thread"
    r"|topic|chapter|product)|(?:article|billet|sujet) suivant|entrada siguiente|次の記事|下一篇"
)
_MARKS = {"rel", "class", "title", "aria-label"}
_MOST_PAGES = 50  # a higher bare number is more likely an identifier
_LONGEST_LABEL = 40  # characters; a longer one is a headline
_LONGEST_ADDRESS = 2000
_LABEL_PIECES = 8  # how much of a link is read, since links can nest without end


class _Work(NamedTuple):
    host: str
    path: str
    query: set[tuple[str, str]]


class _Place(NamedTuple):
    """An address, read as page `number` of `work`."""

    work: _Work
    number: int
    kind: str
    """`named` (page=2), `bare` (/2), `suffix` (-2), `offset` (start=20) or `none`."""


def _pager_links(page: Page) -> Iterator[Found]:
    here = _places(page.address or "")
    for link in _links(page):
        href = link.get("href", "").partition("#")[0]
        address = page.absolute(href)
        there = _places(address or "")
        in_pager = _is_next(link) or _number(link)
        if there and in_pager and _leads_on(here, there, link) and not _names_other_story(link):
            yield Found(href, describe(link))


NEXT_PAGE = Field("next_page", (0.8, _pager_links), clean=lambda page, href: page.absolute(href))


def _links(page: Page) -> Iterator[Element]:
    yield from page.link_tags.get("next", ())
    for link in page.tree.iter("a"):
        # Reading an address is slow, so only links that look like a pager's get that far.
        text = _text(link) if len(link) else (link.text or "").strip().lower()
        if _PAGER_TEXT.search(text) or _NEXT.search(_marks(link)):
            yield link


def _leads_on(here: list[_Place], there: list[_Place], link: Element) -> bool:
    numbered = any(place.kind == "named" for place in there)
    if not here:  # the page does not know its own address
        return _is_next(link) if numbered else _reads_next_page(link)
    if any(_follows(old, new, link) for old in here for new in there):
        return True
    # Pages can have names too. But the numbered page of something else is an archive's.
    old, new = here[-1].work, there[-1].work
    return old.host == new.host and old != new and not numbered and _reads_next_page(link)


def _follows(old: _Place, new: _Place, link: Element) -> bool:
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


def _places(address: str) -> list[_Place]:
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
    places = []
    for key, value in query:
        if value.isdecimal() and len(value) < 7 and (kind := _key_kind(key)):
            places.append(_Place(whole._replace(query=query - {(key, value)}), int(value), kind))
    for kind, pattern in _PATH_NUMBERS.items():
        if match := pattern.search(path):
            places.append(_Place(whole._replace(path=path[: match.start()]), int(match[1]), kind))
            break
    return [*places, _Place(whole, 1, "none")]


def _key_kind(key: str) -> str | None:
    if len(key) < _LONGEST_LABEL and _PAGE_KEY.fullmatch(key):
        return "named"
    return "bare" if key in _VAGUE_KEYS else "offset" if key in _OFFSET_KEYS else None


def _is_next(link: Element) -> bool:
    return _says_next(_text(link)) or bool(_NEXT.search(_marks(link)))


def _names_other_story(link: Element) -> bool:
    return bool(_OTHER_STORY.search(f"{_text(link)} {_marks(link)}"))


def _says_next(text: str) -> bool:
    return len(text) <= _LONGEST_LABEL and bool(_NEXT.search(text))


def _reads_next_page(link: Element) -> bool:
    """Those two words alone: manuals add the title of another chapter."""
    text = _text(link).strip("›»→> ")
    return text.count(" ") < 2 and _says_next(text) and bool(_NEXT_PAGE.search(text))


def _number(link: Element) -> int | None:
    """The 2 of a link that reads "2" or "Page 2"."""
    text = _NEXT_PAGE.sub("", _text(link)).strip(" []")
    return int(text) if text.isdecimal() and len(text) < 7 else None


def _marks(link: Element) -> str:
    return " ".join([value for name, value in link.items() if name in _MARKS]).lower()


def _text(link: Element) -> str:
    return tidy(" ".join(islice(link.itertext(), _LABEL_PIECES))).lower()
