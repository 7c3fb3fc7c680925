"""A first choice of the content, which the rules then correct."""

from collections.abc import Container, Iterator, Sequence
from itertools import accumulate

from ..lazy import lazy
from ..page import vocabulary as kind
from ..page.blocks import Box, Layout
from ..page.page import Page
from ..page.roles import HEADINGS

MARGIN = 6  # blocks, such as from a banner's text to its buttons
_TAGS = HEADINGS | {"dl", "noscript", "ol", "pre", "table", "ul"}  # that rules look for


class Draft:
    """`likely` is the ascending indices of the blocks that may be content; `sure` is the best.

    The slower rules read only the likely ones, and the boxes around them.
    """

    def __init__(
        self,
        page: Page,
        layout: Layout,
        headline: int | None,
        likely: Sequence[int],
        sure: Sequence[int] | None = None,
    ) -> None:
        self.sure = likely if sure is None else sure
        self.page, self.layout, self.headline, self.likely = page, layout, headline, likely
        self.blocks = layout.blocks
        sizes = [0] * len(self.blocks)
        for index in likely:
            text = self.blocks[index].text
            sizes[index] = len(text) if text.isascii() else len(text.encode(errors="replace"))
        self._sums = [0, *accumulate(sizes)]
        self.total = self._sums[-1]
        start, end = (likely[0] - MARGIN, likely[-1] + 1 + MARGIN) if likely else (0, 0)
        self.span = range(max(start, 0), min(end, len(self.blocks)))
        """From the first likely block to the last, with a margin."""

    def size(self, start: int, end: int) -> int:
        """Of the likely text in these blocks: in bytes, which tell as much in any script."""
        return self._sums[end] - self._sums[start] if start < end else 0

    def sure_sizes(self, indices: Container[int]) -> tuple[int, int]:
        """Of the sure text: that in these blocks, and the rest."""
        sizes = [0, 0]
        for index in self.sure:
            sizes[index not in indices] += self.size(index, index + 1)
        return sizes[0], sizes[1]

    def holds_headline(self, box: Box) -> bool:
        return self.headline is not None and box.start <= self.headline < box.end

    def tagged(self, *tags: str) -> list[Box]:
        """Of those in `_TAGS`, in page order."""
        return [box for box in self._tagged if box.tag in tags]

    def named(self, kinds: int) -> Iterator[Box]:
        """The boxes of one of these kinds that hold likely text, but not the headline."""
        return (box for box, meaning in self._meanings if meaning & kinds)

    @lazy
    def boxes(self) -> list[Box]:
        """Those that hold likely text, but not the headline."""
        sums, headline = self._sums, -1 if self.headline is None else self.headline
        return [
            box
            for box in self.layout.boxes
            if sums[box.end] > sums[box.start] and not box.start <= headline < box.end
        ]

    @lazy
    def _tagged(self) -> list[Box]:
        return [box for box in self.layout.boxes if box.tag in _TAGS]

    @lazy
    def _meanings(self) -> list[tuple[Box, int]]:
        return [
            (box, meaning)
            for box in self.boxes
            if (box.classes or box.labels) and box.tag not in ("p", "li", "td", "body", "html")
            if (meaning := meaning_of_box(box))
        ]


def meaning_of_box(box: Box) -> int:
    return kind.meaning(box.classes) | kind.meaning(box.labels)
