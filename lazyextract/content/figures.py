"""Which pictures and players lie in the content, and which blocks are their captions.

The selection judges only text, so media are judged here by the text around them.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

from ..page.blocks import Box, TextBlock, page_layout
from ..page.page import Page
from ..page.roles import HEADINGS
from ..page.tree import Element
from .headline import headline_index
from .images import is_image_file
from .posts import find_discussion
from .runs import (
    HEADER_BLOCKS,
    MARGIN,
    Run,
    Span,
    content_box,
    content_end,
    content_runs,
    content_start,
    read_runs,
)
from .selection import Selection, select_content

Medium = TypeVar("Medium")

NEAR = 5  # blocks above the headline, such as a kicker and a trail, that a hero image may precede
FIGURE_BLOCKS = 6  # a caption, its credit and a few controls; a box with more is not one figure
CAPTION = 300  # characters; text that is not marked as a caption must be shorter to pass for one

_CAPTION_NAME = re.compile(r"caption|credit|cutline|bildunterschrift|legende", re.IGNORECASE)
_FOREIGN_TAGS = frozenset(("footer", "nav", "dialog"))
_FOREIGN_NAME = re.compile(
    r"(?<![a-z\d])(?:ads?|adverts?|advertis[a-z]++|sponsor(?:ed|s)?|promo|avatars?|authors?|byline"
    r"|bio|related|recommend[a-z]*+|share|sharing|social(?!.{0,7}embed)|newsletter|subscribe"
    r"|sidebar|logo|cookies?|consent|popup|signature|reactions?|comments?|breadcrumbs?)(?![a-z\d])"
)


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
    nearby = content_box(selection).element.iter(*tags) if selection.kept else ()
    if not any(read(page, element) for element in nearby):
        return  # which spares reading the runs
    judge = _Judge(page, selection)
    for run in content_runs(page):
        for span in run.spans:
            if span.kind == "media" and span.element.tag in tags:
                caption = judge.caption_if_content(run, span)
                if caption is not None and (medium := read(page, span.element)):
                    yield Figure(span.element, run, caption), medium


def figures_above(page: Page, tags: frozenset[str]) -> list[Figure]:
    """Media elements close above the content's text that may belong to it, as a hero image does."""
    selection, layout = select_content(page), page_layout(page)
    if not layout.blocks:
        return []
    if selection.kept and selection.layout is layout:
        high = selection.kept[0]
    else:  # the page shows no content, as with a photograph: the headline stands in for it
        selection = Selection(layout, [headline_index(page, layout) or 0], "headline")
        high = selection.kept[0] + NEAR
    top = min(index for index in (selection.headline, selection.kept[0]) if index is not None)
    low = top - NEAR
    runs = read_runs(page, layout, layout.boxes[0], range(low, high + 1))
    judge = _Judge(page, selection)
    return [
        Figure(span.element, run, ())
        for run in runs
        for span in run.spans
        if span.kind == "media" and span.element.tag in tags and low <= run.position <= high
        if run.position <= top + HEADER_BLOCKS or run.position >= high - NEAR
        if not _leads_away(span) and not judge.is_foreign(run.box)
    ]


class _Judge:
    """Decides on one media element at a time, from the kept blocks around it."""

    def __init__(self, page: Page, selection: Selection) -> None:
        self.is_thread = find_discussion(page).is_thread
        self.blocks = selection.layout.blocks
        self.count_kept = selection.count_kept
        self.headline = selection.headline
        self.start, self.end = content_start(selection), content_end(selection)
        self.foreign: dict[Box, bool] = {content_box(selection): False}

    def caption_if_content(self, run: Run, span: Span) -> tuple[int, ...] | None:
        """The caption's blocks, perhaps none; None where the element is not part of the content."""
        if self.is_foreign(run.box):
            return None
        holder = run.holder
        caption = self._marked_caption(run, holder)
        if run.has_text and self._keeps(run.position, run.position + 1):
            return caption
        size, kept = holder.end - holder.start, self.count_kept(holder.start, holder.end)
        if self.is_thread and 2 * kept <= size:
            return None  # in the frame of a post, among ranks, icons and signatures
        leads_away = _leads_away(span)

        if kept or size > FIGURE_BLOCKS:  # it stands between the blocks of a container
            start = run.position
            end = caption[-1] + 1 if caption else start + run.has_text
            is_trusted = kept and not leads_away
            belongs = self._touches(start, end) if is_trusted else self._keeps(start - 1, end + 1)
            return caption if belongs else None

        # It shares a small box with dropped text, which is a caption or else a teaser's.
        if not self._touches(holder.start, holder.end):
            return None
        if caption and (not leads_away or self._keeps(holder.start - 1, holder.end + 1)):
            return caption
        return None if leads_away else self._unmarked_caption(run, holder)

    def _keeps(self, start: int, end: int) -> bool:
        """Whether a block in this range is kept."""
        return self.count_kept(start, end) > 0

    def _touches(self, start: int, end: int) -> bool:
        """Whether a range touches the stretch from the headline to the content's end."""
        return end >= self.start and start <= self.end

    def is_foreign(self, box: Box) -> bool:
        """Whether a box without content, this one or one around it, is an ad, a byline or such."""
        unknown = []
        while box.parent and box not in self.foreign and not self._keeps(box.start, box.end):
            unknown.append(box)
            box = box.parent
        verdict = self.foreign.get(box, False)
        for inner in reversed(unknown):
            verdict = verdict or (inner.hidden and not box.hidden) or inner.tag in _FOREIGN_TAGS
            verdict = verdict or _has_foreign_name(f"{inner.classes} {inner.labels}")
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
    if block.text.startswith("©") or _CAPTION_NAME.search(block.inline_classes):
        return True
    return any(
        box.tag == "figcaption" or _CAPTION_NAME.search(box.classes) for box in _outwards(block.box)
    )


def _leads_away(span: Span) -> bool:
    """Whether the element links to another page, as teasers and banners do."""
    href = "" if span.style.link is None else span.style.link.get("href", "")
    is_own = href.startswith(("#", "javascript:")) or "attachment" in href or "File:" in href
    return bool(href) and not is_own and not is_image_file(href)


@lru_cache(maxsize=1024)
def _has_foreign_name(names: str) -> bool:
    # Utility classes, such as "mr-[--sidebar-width]", describe a measure and not a role.
    return any(_FOREIGN_NAME.search(name) for name in names.lower().split() if "[" not in name)
