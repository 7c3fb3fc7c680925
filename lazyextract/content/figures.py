"""Decides which pictures and players lie in the content, and which blocks are captions.

The selection judges only text, so media are judged here by the text around them.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from ..page import vocabulary as kind
from ..page.blocks import Box
from ..page.roles import HEADINGS
from ..page.runs import Run, RunReader, outwards
from ..urls import is_image_file
from .block_kinds import is_caption
from .exclusions import Reason

if TYPE_CHECKING:
    from .selection import Selection

# With more blocks than this between the headline and the body, those blocks are not the story's
# header.
HEADER_BLOCKS = 15
MARGIN = 3  # The caption of the last picture may stand this many blocks beyond the content.
FIGURE_BLOCKS = 6  # A figure has a caption, a credit and a few controls, and no more blocks.
LONGEST_UNMARKED = 300  # Text that is not marked as a caption must be shorter to pass for one.

_FOREIGN_TAGS = kind.FOOTER | kind.MENU | kind.DIALOG
_FOREIGN = (
    kind.AD | kind.APPEAL | kind.AUTHOR | kind.AVATAR | kind.BREADCRUMB | kind.COMMENT
    | kind.COMMENTS | kind.CONSENT | kind.LOGO | kind.RELATED | kind.SHARE | kind.SIDEBAR
    | kind.SIGNATURE
)  # fmt: skip


class Figure(NamedTuple):
    """A picture or a player in the content."""

    node: int
    run: Run
    caption: tuple[int, ...]
    """The indices of its caption's blocks."""


def content_start(selection: Selection) -> int:
    """Return the headline's index if it is just above the content, else the first kept block's."""
    first, headline = selection.kept[0], selection.headline
    return headline if headline is not None and 0 < first - headline <= HEADER_BLOCKS else first


def content_end(selection: Selection) -> int:
    """Return the index after the last kept block, or after the captions that follow it."""
    end, limit = selection.kept[-1] + 1, content_box(selection).end
    while end < limit and selection.excluded.get(end) == "caption":
        end += 1
    return end


def content_box(selection: Selection) -> Box:
    """Return the innermost container of the content and its headline."""
    start = content_start(selection)
    box = selection.layout.blocks[start].box
    box = box.parent or box
    while box.parent and box.end <= selection.kept[-1]:
        box = box.parent
    return box


class FigureJudge:
    """Decides on one media element at a time, from the kept blocks around it."""

    def __init__(self, selection: Selection, reader: RunReader, is_thread: bool) -> None:
        self.reader, self.is_thread = reader, is_thread
        self.blocks, self.count_kept = selection.layout.blocks, selection.count_kept
        self.headline, self.excluded = selection.headline, selection.excluded
        self.start, self.end = content_start(selection), content_end(selection)
        self.foreign: dict[Box, bool] = {content_box(selection): False}

    def caption_if_content(self, run: Run, node: int) -> tuple[int, ...] | None:
        """Return the blocks of the element's caption, or None if it is not content."""
        if self._in_foreign_box(run.box):
            return None
        holder = self.reader.holder(run)
        caption = self._marked_caption(run, holder)
        if run.block and self._keeps(run.position, run.position + 1):
            return caption
        size, kept = holder.end - holder.start, self.count_kept(holder.start, holder.end)
        if self.is_thread and 2 * kept <= size:
            return None  # The element stands in a post's frame, among ranks, icons and signatures.
        leads_away = self._leads_away(node)
        # The box's text is only the player's controls.
        if self.excluded.get(holder.start) == Reason.PLAYER:
            return caption if self._touches(holder.start, holder.end) else None

        # The element stands between the blocks of a container, and has no small box of its own.
        if kept or size > FIGURE_BLOCKS:
            start = run.position
            end = caption[-1] + 1 if caption else start + bool(run.block)
            is_trusted = kept and not leads_away
            belongs = self._touches(start, end) if is_trusted else self._keeps(start - 1, end + 1)
            return caption if belongs else None

        # The element shares a small box with dropped text, which is its caption or a teaser.
        if not self._touches(holder.start, holder.end):
            return None
        if caption and (not leads_away or self._keeps(holder.start - 1, holder.end + 1)):
            return caption
        return None if leads_away else self._unmarked_caption(run, holder)

    def _leads_away(self, node: int) -> bool:
        """Say whether the element links to another page, as teasers and banners do."""
        link = self.reader.style(node).link
        href = "" if link < 0 else self.reader.layout.nodes.get(link, "href")
        is_own = href.startswith(("#", "javascript:")) or "attachment" in href or "File:" in href
        return bool(href) and not is_own and not is_image_file(href)

    def _keeps(self, start: int, end: int) -> bool:
        """Say whether any block in this range is kept."""
        return self.count_kept(start, end) > 0

    def _touches(self, start: int, end: int) -> bool:
        """Say whether a range touches the stretch from the headline to the content's end."""
        return end >= self.start and start <= self.end

    def _in_foreign_box(self, box: Box) -> bool:
        """Say whether the box lies in an ad, a byline or the like in which no block is kept."""
        unknown = []
        while box.parent and box not in self.foreign and not self._keeps(box.start, box.end):
            unknown.append(box)
            box = box.parent
        verdict = self.foreign.get(box, False)
        for inner in reversed(unknown):
            verdict = verdict or (inner.hidden and not box.hidden) or _is_foreign(inner)
            self.foreign[inner] = verdict
        return verdict

    def _marked_caption(self, run: Run, holder: Box) -> tuple[int, ...]:
        """Return the marked captions in the picture's small figure, or else right after it."""
        figure = _figure_around(holder) or holder
        is_small = figure.end - figure.start <= FIGURE_BLOCKS
        if is_small and (figure.tag == "figure" or not self._keeps(figure.start, figure.end)):
            inside = range(figure.start, figure.end)
            return tuple([index for index in inside if self._is_caption(index)])
        end = run.position
        while end < min(holder.end, run.position + MARGIN) and self._is_caption(end):
            end += 1
        return tuple(range(run.position, end))

    def _unmarked_caption(self, run: Run, holder: Box) -> tuple[int, ...] | None:
        """Return the dropped text by a picture as its caption, or None in a teaser or widget."""
        if self.headline is not None and holder.start <= self.headline < holder.end:
            return ()
        blocks = self.blocks[holder.start : holder.end]
        is_figure = _figure_around(holder) is not None
        if any(block.box.tag in HEADINGS for block in blocks) or (
            len(blocks) > 2 and not is_figure
        ):
            return None
        if not (is_figure or self._keeps(holder.start - MARGIN, holder.end + MARGIN)):
            return None
        return tuple(
            index
            for index, block in enumerate(blocks, holder.start)
            if index >= run.position
            and not block.box.hidden
            and " " in block.text  # One word alone is a button or a kicker.
            and 2 * block.link_length < len(block.text) < LONGEST_UNMARKED
        )

    def _is_caption(self, index: int) -> bool:
        block = self.blocks[index]
        if block.box.hidden or block.inline_tag == "button" or block.box.tag in HEADINGS:
            return False
        if block.text.startswith("©") or kind.meaning(block.inline_classes) & kind.CAPTION:
            return True
        return True in [is_caption(box, self.blocks, True) for box in _small_boxes(block.box)]


def _small_boxes(box: Box) -> list[Box]:
    """Return this box and the few around it, as far as they are small enough to be one figure."""
    return [outer for outer in outwards(box, 5) if outer.end - outer.start <= FIGURE_BLOCKS]


def _figure_around(box: Box) -> Box | None:
    return next((outer for outer in _small_boxes(box) if outer.tag == "figure"), None)


def _is_foreign(box: Box) -> bool:
    return bool(kind.tag_meaning(box.tag) & _FOREIGN_TAGS or box.meaning & _FOREIGN)
