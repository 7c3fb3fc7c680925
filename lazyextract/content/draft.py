"""A rough first choice of the content, which tells the detectors where to look."""

from collections.abc import Container, Sequence

from ..page.blocks import Box, Layout
from ..page.page import Page
from ..page.roles import HEADINGS
from ..page.vocabulary import means

MARGIN = 6  # This many blocks may lie between a banner's text and its buttons.
_WANTED_TAGS = HEADINGS | {"dl", "noscript", "ol", "pre", "table", "ul"}
_PLAIN_TAGS = frozenset(("p", "li", "td", "body", "html"))  # No detector reads their class names.


class Draft:
    """A page's blocks and boxes, with the ascending indices of the `likely` content blocks."""

    def __init__(
        self, page: Page, layout: Layout, headline: int | None, likely: Sequence[int]
    ) -> None:
        self.page, self.layout, self.headline, self.likely = page, layout, headline, list(likely)
        self.blocks = layout.blocks
        self._headline = -1 if headline is None else headline
        self._sums = [0] * (len(self.blocks) + 1)
        start, end = (likely[0] - MARGIN, likely[-1] + 1 + MARGIN) if likely else (0, 0)
        self.span = range(max(start, 0), min(end, len(self.blocks)))
        """The blocks from the first likely one to the last, with a margin."""
        self.boxes: list[Box] = []
        """The boxes that hold likely text, but not the headline."""
        self._tagged: list[Box] = []
        self._read()
        self.total = self._sums[-1]

    def _read(self) -> None:
        sums = self._sums
        for index in self.likely:
            block = self.blocks[index]
            text = block.text
            sums[index + 1] = len(text) if text.isascii() else len(text.encode(errors="replace"))
        for index in range(len(self.blocks)):
            sums[index + 1] += sums[index]
        for box in self.layout.boxes:
            if box.tag in _WANTED_TAGS:
                self._tagged.append(box)
            if self.size(box.start, box.end) and not self.holds_headline(box):
                self.boxes.append(box)

    def size(self, start: int, end: int) -> int:
        """The size of the likely text in these blocks, in bytes, which are fair to every script."""
        return self._sums[end] - self._sums[start] if start < end else 0

    def holds_headline(self, box: Box) -> bool:
        return box.start <= self._headline < box.end

    def tagged(self, tags: Container[str]) -> list[Box]:
        """The boxes with one of these tags, which must be among `_WANTED_TAGS`, in page order."""
        return [box for box in self._tagged if box.tag in tags]

    def named(self, kinds: int) -> list[Box]:
        """Those of `boxes` whose class names, ids or roles mean one of the vocabulary's `kinds`."""
        boxes = [box for box in self.boxes if box.tag not in _PLAIN_TAGS]
        return [box for box in boxes if means(box.classes, kinds) or means(box.labels, kinds)]
