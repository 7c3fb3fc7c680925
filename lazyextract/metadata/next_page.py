"""The next page of the same article or thread, as opposed to the next article.

Labels cannot tell the two apart: blogs mark the next post `rel="next"` too. Addresses can, since
the next page is this page's address with a page number that is one higher.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from ..page.page import Page
from ..page.tree import Element, tidy

_PAGE_WORD = r"page|pagina|página|seite|strona|sayfa|sida|side|pg"
_PAGE_KEY = re.compile(rf"(?:\w*[_-]|cur|current)?(?:{_PAGE_WORD})[_-]?(?:d|no|nr|num|number)?")
_VAGUE_KEYS = {"p", "pn", "cp", "pp", "part"}  # `p` is as often the number of a post
_OFFSET_KEYS = {"start", "offset", "st"}
_TRACKING_KEYS = ("utm_", "fbclid", "gclid", "sid", "phpsessid", "ref")
_NAMED_NUMBER = re.compile(rf"[/_,.-](?:{_PAGE_WORD})[/_=-]?(\d{{1,5}})$")
_BARE_NUMBER = re.compile(r"[/_,.-]p?(\d{1,3})$")
_ENDING = re.compile(r"(?:/index)?\.(?:[sx]?html?|php|aspx?|jsp)$")
_NEXT = re.compile(
    r"next|continue|weiter|nächste|suivant|siguiente|próxim|seguinte|successiv|avanti|volgende"
    r"|nästa|neste|næste|następn|další|sonraki|далее|следующ|التالي|次|下一|下页|다음|^[›»→>]+$"
)
_NEXT_PAGE = re.compile(
    rf"\b(?:{_PAGE_WORD})\b|страниц|ページ|[页頁]|페이지|الصفحة",
)
_OTHER_STORY = re.compile(
    r"(?:next|nächste[rs]?|siguiente|próxim[oa])[\s_-]?(?:post|art[ií]|story|entry|beitrag|thread"
    r"|topic|chapter|product)|(?:article|billet|sujet) suivant|entrada siguiente|次の記事|下一篇"
)
_LONGEST_LABEL = 40  # characters; a longer one is a headline
_LONGEST_ADDRESS = 2000
_LABEL_ELEMENTS = 8  # how much of a link is read, since links can nest without end


class _Place(NamedTuple):
    """An address, read as page `number` of `work`."""

    work: tuple[object, ...]
    number: int
    kind: str
    """How it gives the number: `named` (page=2), `bare` (/2), `offset` (start=20) or `none`."""


def next_page(page: Page) -> str | None:
    here = _places(page.address) if page.address else []
    for element in _links(page):
        address = (page.absolute(element.get("href")) or "").partition("#")[0]
        there = _places(address)
        if _follows(here, there, element) if here else _says_next_page(there, element):
            return address
    return None


def _links(page: Page) -> Iterator[Element]:
    yield from page.link_tags.get("next", ())
    for link in page.tree.iter("a"):
        # Reading an address is slow, so only links that look like a pager's get that far.
        if link.get("href") and (_is_next(link) or _number(link)):
            yield link


def _follows(here: list[_Place], there: list[_Place], link: Element) -> bool:
    if _OTHER_STORY.search(_label(link)):
        return False
    for old in here:
        for new in there:
            if old.work != new.work or old.kind not in (new.kind, "none"):
                continue
            if new.kind == "offset":
                found = new.number > (old.kind != "none") * old.number and _is_next(link)
            elif new.kind == "bare" and not _is_pager(old, new, link):
                found = False
            else:
                # Some sites count from 0, so that their second page is `page=1`.
                from_zero = (old.kind, new.kind, new.number) == ("none", "named", 1)
                found = new.number == old.number + 1 or (from_zero and _is_second(link))
            if found:
                return True
    return False


def _is_pager(old: _Place, new: _Place, link: Element) -> bool:
    """Whether a bare number counts pages: /story/2 to /story/3 does, /posts/2 to /posts/3 not."""
    if _number(link) == new.number or _NEXT_PAGE.search(_label(link)):
        return True
    last_segment = str(new.work[1]).rpartition("/")[2]
    return _is_next(link) and (old.kind == "none" or not last_segment.isalpha())


def _says_next_page(there: list[_Place], link: Element) -> bool:
    """All there is to go by on a page that does not know its own address."""
    label = _label(link)
    kinds = {place.kind for place in there}
    numbered = "named" in kinds or (len(kinds) > 1 and _NEXT_PAGE.search(label))
    return bool(numbered and _is_next(link) and not _OTHER_STORY.search(label))


def _places(address: str) -> list[_Place]:
    """Every way to read the address."""
    try:
        parts = urlsplit(address[:_LONGEST_ADDRESS].lower())
    except ValueError:
        return []
    host = parts.netloc.removeprefix("www.")
    path = _ENDING.sub("", unquote(parts.path)).rstrip("/")
    query = {pair for pair in parse_qsl(parts.query) if not pair[0].startswith(_TRACKING_KEYS)}
    places = []
    for key, value in query:
        if value.isdecimal() and len(value) < 7 and (kind := _key_kind(key)):
            places.append(_Place((host, path, query - {(key, value)}), int(value), kind))
    if match := _NAMED_NUMBER.search(path) or _BARE_NUMBER.search(path):
        kind = "named" if match.re is _NAMED_NUMBER else "bare"
        places.append(_Place((host, path[: match.start()], query), int(match[1]), kind))
    return [*places, _Place((host, path, query), 1, "none")]


def _key_kind(key: str) -> str | None:
    if len(key) < _LONGEST_LABEL and _PAGE_KEY.fullmatch(key):
        return "named"
    return "bare" if key in _VAGUE_KEYS else "offset" if key in _OFFSET_KEYS else None


def _is_second(link: Element) -> bool:
    return _number(link) == 2 or _is_next(link)


def _is_next(link: Element) -> bool:
    text = _text(link)
    if "next" in link.get("rel", "").lower().split() or "next" in link.get("class", "").lower():
        return True
    return len(text) <= _LONGEST_LABEL and bool(_NEXT.search(text) or _NEXT.search(_hints(link)))


def _number(link: Element) -> int | None:
    """The 2 of a link that reads "2" or "Page 2"."""
    text = _NEXT_PAGE.sub("", _text(link)).strip(" []")
    return int(text) if text.isdecimal() and len(text) < 7 else None


def _label(link: Element) -> str:
    return f"{_text(link)} {_hints(link)} {link.get('class', '').lower()}"


def _hints(link: Element) -> str:
    return f"{link.get('aria-label', '')} {link.get('title', '')}".lower()


def _text(link: Element) -> str:
    pieces = (piece for piece, _ in zip(link.itertext(), range(_LABEL_ELEMENTS), strict=False))
    return tidy(" ".join(pieces)).lower()
