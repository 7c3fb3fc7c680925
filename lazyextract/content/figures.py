"""Which pictures and players lie in the content, and which blocks are their captions.

The selection judges only text, so media are judged here by the text around them.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from ..elements.pictures import is_image_file
from ..page import vocabulary as kind
from ..page.blocks import Box, TextBlock
from ..page.page import Page
from ..page.roles import HEADINGS
from ..source.tree import Element
from .draft import meaning_of_box
from .posts import find_discussion
from .reasons import Reason
from .runs import (
    MARGIN,
    Run,
    RunReader,
    content_box,
    content_end,
    content_reader,
    content_runs,
    content_start,
)
from .selection import Selection, select_content

Medium = TypeVar("Medium")

FIGURE_BLOCKS = 6  # a caption, its credit and a few controls; a box with more is not one figure
CAPTION = 300  # characters; text that is not marked as a caption must be shorter to pass for one

_FOREIGN_TAGS = kind.FOOTER | kind.MENU | kind.DIALOG
_FOREIGN = (
    kind.AD | kind.APPEAL | kind.AUTHOR | kind.AVATAR | kind.BREADCRUMB | kind.COMMENT
    | kind.COMMENTS | kind.CONSENT | kind.LOGO | kind.RELATED | kind.SHARE | kind.SIDEBAR
    | kind.SIGNATURE
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Figure:
    """A picture or a player in the content."""

    element: Element
    run: Run
    caption: tuple[int, ...]
    """The indices of its caption's blocks."""


def content_figures(
    page: Page, tags: frozenset[str], read: Callable[[Page, Element], Medium | None]
) -> Iterator[tuple[Figure, Medium]]:
    """The content's elements with one of these tags that `read` accepts, in reading order."""
    selection = select_content(page)
    media = (inset.element for inset in selection.layout.insets if inset.element.tag in tags)
    if not selection.kept or not any(read(page, element) for element in media):
        return  # most frames are trackers, and need no place in the text
    judge = _Judge(page, selection, content_reader(page))
    for run in content_runs(page):
        for element in (inset.element for inset in run.insets):
            if element.tag in tags:
                caption = judge.caption_if_content(run, element)
                if caption is not None and (medium := read(page, element)):
                    yield Figure(element, run, caption), medium


class _Judge:
    """Decides on one media element at a time, from the kept blocks around it."""

    def __init__(self, page: Page, selection: Selection, reader: RunReader) -> None:
        self.reader = reader
        self.is_thread = find_discussion(page).is_thread
        self.blocks = selection.layout.blocks
        self.count_kept = selection.count_kept
        self.headline, self.excluded = selection.headline, selection.excluded
        self.start, self.end = content_start(selection), content_end(selection)
        self.foreign: dict[Box, bool] = {content_box(selection): False}

    def caption_if_content(self, run: Run, element: Element) -> tuple[int, ...] | None:
        """The caption's blocks, perhaps none; None where the element is not part of the content."""
        if self._in_foreign_box(run.box):
            return None
        holder = self.reader.holder(run)
        caption = self._marked_caption(run, holder)
        if run.block and self._keeps(run.position, run.position + 1):
            return caption
        size, kept = holder.end - holder.start, self.count_kept(holder.start, holder.end)
        if self.is_thread and 2 * kept <= size:
            return None  # in the frame of a post, among ranks, icons and signatures
        leads_away = self._leads_away(element)
        if self.excluded.get(holder.start) == Reason.PLAYER:  # its text is only its controls
            return caption if self._touches(holder.start, holder.end) else None

        if kept or size > FIGURE_BLOCKS:  # it stands between the blocks of a container
            start = run.position
            end = caption[-1] + 1 if caption else start + bool(run.block)
            is_trusted = kept and not leads_away
            belongs = self._touches(start, end) if is_trusted else self._keeps(start - 1, end + 1)
            return caption if belongs else None

        # It shares a small box with dropped text, which is a caption or else a teaser's.
        if not self._touches(holder.start, holder.end):
            return None
        if caption and (not leads_away or self._keeps(holder.start - 1, holder.end + 1)):
            return caption
        return None if leads_away else self._unmarked_caption(run, holder)

    def _leads_away(self, element: Element) -> bool:
        """Whether the element links to another page, as teasers and banners do."""
        link = self.reader.style(element).link
        href = "" if link is None else link.get("href", "")
        is_own = href.startswith(("#", "javascript:")) or "attachment" in href or "File:" in href
        return bool(href) and not is_own and not is_image_file(href)

    def _keeps(self, start: int, end: int) -> bool:
        """Whether a block in this range is kept."""
        return self.count_kept(start, end) > 0

    def _touches(self, start: int, end: int) -> bool:
        """Whether a range touches the stretch from the headline to the content's end."""
        return end >= self.start and start <= self.end

    def _in_foreign_box(self, box: Box) -> bool:
        """Whether a box without content, this one or one around it, is an ad, a byline or such."""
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
        """The blocks named as captions: all in a small figure, else those that follow."""
        figure = next((outer for outer in _outwards(holder) if outer.tag == "figure"), holder)
        is_small = figure.end - figure.start <= FIGURE_BLOCKS
        if is_small and (figure.tag == "figure" or not self._keeps(figure.start, figure.end)):
            inside = range(figure.start, figure.end)
            return tuple(index for index in inside if _is_caption(self.blocks[index]))
        end = run.position
        while end < min(holder.end, run.position + MARGIN) and _is_caption(self.blocks[end]):
            end += 1
        return tuple(range(run.position, end))

    def _unmarked_caption(self, run: Run, holder: Box) -> tuple[int, ...] | None:
        """For a picture in a box of dropped text: None if that looks like a teaser or a widget."""
        if self.headline is not None and holder.start <= self.headline < holder.end:
            return ()
        blocks = self.blocks[holder.start : holder.end]
        is_figure = any(outer.tag == "figure" for outer in _outwards(holder))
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
            and " " in block.text  # one word is a button or a kicker
            and 2 * block.link_length < len(block.text) < CAPTION
        )


def _outwards(box: Box) -> list[Box]:
    """This box and the few around it that are small enough to be one figure."""
    found: list[Box] = []
    outer: Box | None = box
    while outer and outer.end - outer.start <= FIGURE_BLOCKS and len(found) < 5:
        found.append(outer)
        outer = outer.parent
    return found


def _is_caption(block: TextBlock) -> bool:
    if block.box.hidden or block.inline_tag == "button" or block.box.tag in HEADINGS:
        return False
    if block.text.startswith("©") or kind.meaning(block.inline_classes) & kind.CAPTION:
        return True
    return any(
        box.tag == "figcaption" or kind.meaning(box.classes) & kind.CAPTION
        for box in _outwards(block.box)
    )


def _is_foreign(box: Box) -> bool:
    return bool(kind.tag_meaning(box.tag) & _FOREIGN_TAGS or meaning_of_box(box) & _FOREIGN)
