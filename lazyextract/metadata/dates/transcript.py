"""A page's text as one string that remembers which element each part came from."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from lxml import etree

from ...page.tree import Element

DATE_ATTRIBUTES = frozenset(
    """datetime content title data-date data-datetime data-time data-timestamp data-utime
    data-published data-published-at data-publish-date data-pubdate""".split()
)
_UNREAD = frozenset("iframe nav option script select style svg template textarea title".split())
_INLINE = frozenset("a abbr b em font i img label meta small span strong sup time u".split())
# How far the headline's surroundings reach: a kicker above it, a summary and a byline below.
_ELEMENTS_BEFORE, _PIECES_AFTER = 12, 60


class Transcript:
    """The text of the whole page, or only around its headline, with a line for each block."""

    def __init__(self, root: Element, headline: Element | None, *, whole: bool) -> None:
        self._pieces: list[str] = []
        self._owners: list[Element] = []
        self._headline, self._headline_piece = headline, 0
        self._whole = whole
        self._marked: list[tuple[int, Element]] = []
        self._read_from(root if whole or headline is None else _a_little_before(headline))
        self.text = "".join(self._pieces)
        self._starts = [0, *accumulate(map(len, self._pieces))]
        self.headline_position = self._starts[self._headline_piece]

    def owner(self, position: int) -> Element:
        """The element whose own text holds this position."""
        return self._owners[bisect_right(self._starts, position) - 1]

    def marked(self) -> Iterator[tuple[int, Element]]:
        """The elements with an attribute that can hold a date, and where their text begins."""
        return ((self._starts[piece], element) for piece, element in self._marked)

    def _read_from(self, start: Element) -> None:
        pieces, owners, marked, headline = self._pieces, self._owners, self._marked, self._headline
        limit = float("inf")
        gap = ""
        for element, opens in _steps_from(start):
            tag = element.tag
            if tag not in _INLINE and isinstance(tag, str):
                gap = "\n"
            if not opens:
                text = element.tail
            elif tag in _UNREAD or not isinstance(tag, str):
                continue
            else:
                text = element.text
                if element is headline:
                    self._headline_piece = len(pieces)
                    limit = limit if self._whole else len(pieces) + _PIECES_AFTER
                if not DATE_ATTRIBUTES.isdisjoint(element.keys()):
                    marked.append((len(pieces), element))
            if text and (text := text.strip()):
                if "\n" in text or "  " in text or "\t" in text:
                    text = " ".join(text.split())
                pieces.append(gap + text)
                owners.append(element if opens else element.getparent())
                gap = " "
                if len(pieces) > limit:
                    return


def _steps_from(start: Element) -> Iterator[tuple[Element, bool]]:
    """Each opening and closing of an element, from `start` to the end of the page."""
    element, opens = start, True
    while True:
        yield element, opens
        if opens:
            child = None if element.tag in _UNREAD else next(iter(element), None)
            element, opens = (element, False) if child is None else (child, True)
        elif (sibling := element.getnext()) is not None:
            element, opens = sibling, True
        elif (parent := element.getparent()) is not None:
            element = parent
        else:
            return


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
