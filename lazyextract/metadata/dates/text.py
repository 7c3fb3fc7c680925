"""A page's text as one string that remembers its elements, and the context of a place in it."""

import re
import weakref
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import accumulate, islice
from math import inf

from lxml import etree

from ...lazy import lazy
from ...page import regions
from ...page import vocabulary as kind
from ...page.headline import headline
from ...page.languages import any_of, pattern
from ...page.page import Page
from ...source.tree import Element

YEAR = re.compile(r"\d{4}")
LABEL_REACH = 36  # characters before a date
DATE_ATTRIBUTES = frozenset(
    """datetime content title data-date data-datetime data-time data-timestamp data-utime
    data-published data-published-at data-publish-date data-pubdate created-timestamp""".split()
)
_UNREAD = {etree.Comment, etree.PI, etree.Entity} | set(
    "button iframe nav option picture script select style svg template textarea title".split()
)
_NO_NODES: Iterator[Element] = iter(())
_INLINE = frozenset("a abbr b em font i img label meta small span strong sup time u".split())
# The most common tags, whose attributes are not worth a look.
_NEVER_MARKED = frozenset("a br img input li link p source td tr ul".split())
# How far the headline's surroundings reach: a kicker above it, a summary and a byline below.
_ELEMENTS_BEFORE, _PIECES_AFTER = 10, 20
_LINE_REACH = 160  # characters on each side of a date
# Elements, from the date's own outwards: those that are read, and those whose names describe it.
_ELEMENT_REACH, _NAME_REACH = 5, 3


class PageText:
    """The text of the whole page, or only around its headline, with a line for each block."""

    def __init__(self, page: Page, *, whole: bool) -> None:
        self.page: Page = weakref.proxy(page)  # a cycle would keep the tree in memory for longer
        self.headline = headline(page)
        self._pieces: list[str] = []
        self._owners: list[tuple[Element, bool]] = []
        self._marked: list[tuple[int, Element]] = []
        self._subheadings: list[int] = []
        self._headline_piece = 0
        self._reach = inf if whole else _PIECES_AFTER
        if whole:
            self._read(iter([page.tree]))
        elif self.headline is not None:
            self._read(_subtrees_around(self.headline, page.tree))
        self.text = "".join(self._pieces)
        self._starts = [0, *accumulate(map(len, self._pieces))]
        self.headline_position = self._starts[self._headline_piece]

    @lazy
    def shared(self) -> set[Element]:
        """The elements that hold the whole story, and so describe no one date in it."""
        inner = self.page.tree if self.headline is None else self.headline
        return {inner, *inner.iterancestors(), *self.page.tree.iterchildren("body")}

    @lazy
    def headline_kinds(self) -> int:
        return 0 if self.headline is None else regions.region(self.page, self.headline).kinds

    @lazy
    def story_end(self) -> float:
        """Where the heading of the comments or of other stories begins."""
        for piece in self._subheadings if self.headline is not None else ():
            start = self._starts[piece] + 1
            line = self.text[start : start + _LINE_REACH].partition("\n")[0]
            if piece > self._headline_piece and regions.heading_kind(line):
                return start
        return inf

    def owner(self, position: int) -> Element:
        """The element whose own text holds this position."""
        element, is_inside = self._owners[bisect_right(self._starts, position) - 1]
        return element if is_inside or (parent := element.getparent()) is None else parent

    def marked(self) -> Iterator[tuple[int, Element]]:
        """The elements with an attribute that can hold a date, and where their text begins."""
        return ((self._starts[piece], element) for piece, element in self._marked)

    def _read(self, nodes: Iterator[Element]) -> None:
        """Faster than `iterwalk`, and takes the comments of a caller's tree as they come."""
        pieces, owners, headline = self._pieces, self._owners, self.headline
        limit, gap = inf, "\n"
        # Each open element, whether it is a block, and its siblings that are still to be read.
        opened: list[tuple[Element, bool, Iterator[Element]]] = []
        while len(pieces) <= limit:
            if (element := next(nodes, None)) is not None:
                tag, is_start = element.tag, True
                is_block = tag not in _INLINE
                if tag in _UNREAD or (tag == "ul" and kind.meaning_of(element) & kind.MENU):
                    is_start, text = False, element.tail
                    gap = "\n" if isinstance(tag, str) else gap
                else:
                    if element is headline:
                        self._headline_piece, limit = len(pieces), len(pieces) + self._reach
                    if tag not in _NEVER_MARKED and not DATE_ATTRIBUTES.isdisjoint(element.keys()):
                        self._marked.append((len(pieces), element))
                    if is_block:
                        gap = "\n"
                        if tag in regions.SUBHEADINGS:
                            self._subheadings.append(len(pieces))
                    text = element.text
                    opened.append((element, is_block, nodes))
                    nodes = iter(element) if len(element) else _NO_NODES
            elif opened:
                element, is_block, nodes = opened.pop()
                is_start, text, gap = False, element.tail, "\n" if is_block else gap
            else:
                return
            if text and (text := text.strip()):
                if "\n" in text or "\t" in text or "  " in text:
                    text = " ".join(text.split())
                pieces.append(gap + text)
                owners.append((element, is_start))
                gap = " "


def _subtrees_around(element: Element, root: Element) -> Iterator[Element]:
    """From a little before the element to the end of the page."""
    for _ in range(_ELEMENTS_BEFORE):
        if element is root or (parent := element.getparent()) is None:
            break
        previous = element.getprevious()
        element = parent if previous is None else previous
        while previous is not None and element.tag not in _UNREAD and len(element):
            element = element[-1]
    yield element
    while element is not root and (parent := element.getparent()) is not None:
        yield from element.itersiblings()
        element = parent


class Context:
    """What surrounds a date. One in an attribute has no width: its element's text comes `after`."""

    def __init__(self, text: PageText, element: Element, start: int, end: int) -> None:
        self.text, self.element, self.start = text, element, start
        earlier, _, self.before = text.text[max(0, start - _LINE_REACH) : start].rpartition("\n")
        self.after = text.text[end : end + _LINE_REACH].partition("\n")[0]
        above = earlier.rpartition("\n")[2]
        self.above = above if len(above) <= LABEL_REACH and not YEAR.search(above) else ""
        """The line above, if it could be a label or a byline."""
        self.label = _label(self.before[-LABEL_REACH:] or self.above)
        self.kinds, self.climb = regions.region(text.page, element)
        self.has_headline = text.headline is not None
        self.distance = start - text.headline_position
        """In characters below the headline, or without one below the top of the page."""
        self.is_outside_story = bool(text.headline_kinds & ~self.kinds & regions.IN_STORY)
        ancestors = islice(element.iterancestors(), _ELEMENT_REACH - 1)
        self.around = [element, *(one for one in ancestors if one not in text.shared)]
        self.tags = {one.tag for one in self.around[:_NAME_REACH]}
        self.meanings = list(map(kind.meaning_of, self.around[:_NAME_REACH]))

    def is_named(self, kinds: int) -> bool:
        is_time = kinds & kind.DATE and self.element.tag == "time"
        return bool(is_time) or any(meaning & kinds for meaning in self.meanings)

    @lazy
    def has_byline(self) -> bool:
        words = f"{self.above} {self.before[-60:]} {self.after[:LABEL_REACH]}".lower()
        return bool(pattern("by", "author", "reading time").search(words))


@lru_cache(maxsize=1024)
def _label(before: str) -> str:
    """The kind of the last telling phrase: "published", "updated", "date", "other" or none."""
    kinds = (
        [found.lastgroup or "" for found in _labels().finditer(before.lower())] if before else []
    )
    # In "date updated" and "updated date" alike, "date" is the less telling word.
    return next((kind for kind in reversed(kinds) if kind != "date"), "date" if kinds else "")


@cache
def _labels() -> re.Pattern[str]:
    own = (f"(?P<{name}>{any_of(name)})" for name in ("updated", "published", "date"))
    return re.compile(f"(?P<other>{any_of('other date', 'joined')})|{'|'.join(own)}")
