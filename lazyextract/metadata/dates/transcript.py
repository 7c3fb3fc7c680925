"""A page's text as one string that remembers which element each part came from."""

import re
import sys
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, chain

from lxml import etree

from ...page.tree import Element

DATE_ATTRIBUTES = frozenset(
    """datetime content title data-date data-datetime data-time data-timestamp data-utime
    data-published data-published-at data-publish-date data-pubdate""".split()
)
_UNREAD = frozenset(
    "button iframe nav option picture script select style svg template textarea title".split()
)
_INLINE = frozenset("a abbr b em font i img label meta small span strong sup time u".split())
# The most common tags, whose attributes are not worth a look.
_NEVER_MARKED = frozenset("a br img input li link p source td tr ul".split())
_MENU = re.compile("menu|nav", re.IGNORECASE)
# How far the headline's surroundings reach: a kicker above it, a summary and a byline below.
_ELEMENTS_BEFORE, _PIECES_AFTER = 10, 20


class Transcript:
    """The text of the whole page, or only around its headline, with a line for each block."""

    def __init__(self, root: Element, headline: Element | None, *, whole: bool) -> None:
        self._pieces: list[str] = []
        self._owners: list[tuple[Element, bool]] = []
        self._marked: list[tuple[int, Element]] = []
        self._headline, self._headline_piece = headline, 0
        self._reach = sys.maxsize if whole else _PIECES_AFTER
        self._limit = sys.maxsize
        if whole:
            self._read(root)
        elif headline is not None:
            for subtree in _subtrees_from(_a_little_before(headline)):
                if not self._read(subtree):
                    break
        self.text = "".join(self._pieces)
        self._starts = [0, *accumulate(map(len, self._pieces))]
        self.headline_position = self._starts[self._headline_piece]

    def owner(self, position: int) -> Element:
        """The element whose own text holds this position."""
        element, is_inside = self._owners[bisect_right(self._starts, position) - 1]
        return element if is_inside or (parent := element.getparent()) is None else parent

    def marked(self) -> Iterator[tuple[int, Element]]:
        """The elements with an attribute that can hold a date, and where their text begins."""
        return ((self._starts[piece], element) for piece, element in self._marked)

    def _read(self, subtree: Element) -> bool:
        """Add the subtree's text, and say whether more is wanted."""
        pieces, owners, headline = self._pieces, self._owners, self._headline
        gap = " " if subtree.tag in _INLINE else "\n"
        walk = etree.iterwalk(subtree, ("start", "end", "comment", "pi"))
        for event, element in walk:
            if opens := event == "start":
                tag = element.tag
                if tag in _UNREAD or (tag == "ul" and _MENU.search(element.get("class", ""))):
                    walk.skip_subtree()
                    continue
                if element is headline:
                    self._headline_piece = len(pieces)
                    self._limit = len(pieces) + self._reach
                if tag not in _NEVER_MARKED and not DATE_ATTRIBUTES.isdisjoint(element.keys()):
                    self._marked.append((len(pieces), element))
                if tag not in _INLINE:
                    gap = "\n"
                text = element.text
            else:
                if gap == " " and event == "end" and element.tag not in _INLINE:
                    gap = "\n"
                text = element.tail
            if text and (text := text.strip()):
                if "\n" in text or "\t" in text or "  " in text:
                    text = " ".join(text.split())
                pieces.append(gap + text)
                owners.append((element, opens))
                gap = " "
                if len(pieces) > self._limit:
                    return False
        return True


def _subtrees_from(element: Element) -> Iterator[Element]:
    """The element, then all that follows it on the page."""
    yield element
    for ancestor in chain([element], element.iterancestors()):
        yield from ancestor.itersiblings()


def _a_little_before(element: Element) -> Element:
    for _ in range(_ELEMENTS_BEFORE):
        previous = element.getprevious()
        if previous is None:
            previous = element.getparent()
        else:
            while (
                previous.tag not in _UNREAD and (last := next(reversed(previous), None)) is not None
            ):
                previous = last
        if previous is None:
            break
        element = previous
    return element
