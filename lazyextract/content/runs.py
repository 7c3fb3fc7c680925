"""A second, closer reading of the content: each block's text with its markup and media."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from lxml import etree

from ..page.blocks import Box, Layout
from ..page.page import Page, once_per_page
from ..page.roles import BOX, BREAK, CODE, HIDDEN, class_role, is_hidden, is_permalink, role_of
from ..page.tree import Element
from .images import IMAGE_TAGS
from .selection import Selection, select_content
from .videos import VIDEO_TAGS

HEADER_BLOCKS = 15  # between headline and body; more, and what lies there is not the story's header
MARGIN = 3  # blocks read beyond the content, where the caption of its last picture may be

_MEDIA_TAGS = IMAGE_TAGS | VIDEO_TAGS
_MARKS = {
    tag: mark
    for mark, tags in {
        "a": "a",
        "strong": "b strong",
        "em": "i em cite dfn var",
        "del": "del s strike",
        "code": "code kbd samp tt",
        "sub": "sub",
        "sup": "sup",
    }.items()
    for tag in tags.split()
}
# Editors that paste from word processors write emphasis as styles.
_STYLED_MARK = re.compile(
    r"(?P<strong>font-weight:\s*+(?:bold|[6-9]00))|(?P<em>font-style:\s*+italic)"
    r"|(?P<del>text-decoration(?:-line)?:\s*+line-through)"
)


class Style(NamedTuple):
    """The inline markup in force: its marks, outermost first, and the link if "a" is among them."""

    marks: tuple[str, ...] = ()
    link: Element | None = None


class Span(NamedTuple):
    kind: Literal["text", "break", "formula", "media"]
    text: str
    style: Style
    element: Element
    """The element itself, or for text the one that it follows the start or end of."""


@dataclass(slots=True, eq=False)
class Run:
    """What stands between two block boundaries: a text block, or only media, or a rule."""

    box: Box
    """For an element without text, a box of no blocks at its place."""
    holder: Box
    """The nearest box from there up that holds text."""
    position: int
    """The index of its block, or without text that of the next block."""
    has_text: bool
    spans: list[Span] = field(default_factory=list)


def content_start(selection: Selection) -> int:
    """The index of the headline where it stands just above the content, else of the first block."""
    first, headline = selection.kept[0], selection.headline
    return headline if headline is not None and 0 < first - headline <= HEADER_BLOCKS else first


def content_end(selection: Selection) -> int:
    """The index after the last kept block, or after the figures that follow it in its container."""
    end, limit = selection.kept[-1] + 1, content_box(selection).end
    while end < limit and selection.excluded.get(end) == "caption":
        end += 1
    return end


def content_box(selection: Selection) -> Box:
    """The innermost container of the content and its headline."""
    start = content_start(selection)
    box = selection.layout.blocks[start].box
    box = box.parent or box
    while box.parent and box.end <= selection.kept[-1]:
        box = box.parent
    return box


@once_per_page
def content_runs(page: Page) -> list[Run]:
    """The runs in and just around the content, whether kept or not, in reading order."""
    selection = select_content(page)
    if not selection.kept:
        return []
    wanted = range(content_start(selection) - MARGIN, content_end(selection) + MARGIN)
    return read_runs(page, selection.layout, content_box(selection), wanted)


def read_runs(page: Page, layout: Layout, box: Box, wanted: Sequence[int]) -> list[Run]:
    """The runs of a box, at least those at the `wanted` positions, which ascend.

    The block pass has decided what is text and where blocks begin; this walk follows its record.
    """
    removed = page.removed
    last = wanted[-1]
    last_box = bisect_right(layout.boxes, last, key=lambda box: box.start)
    boxes = {box.element: box for box in layout.boxes[:last_box]}
    indices = {(b.box.element, b.after): i for i, b in enumerate(layout.blocks[: last + 1])}

    position = box.start
    runs: list[Run] = []
    spans: list[Span] = []
    style = Style()
    holders: dict[Box, Box] = {}
    opened: list[tuple[Box, Style]] = []  # what to return to at each open element's end

    def begin(after: Element) -> None:
        nonlocal position, spans
        if runs and not (spans or runs[-1].has_text or runs[-1].box.tag == "hr"):
            runs.pop()
        index = indices.get((box.element, after))
        position = position if index is None else index
        spans = []
        runs.append(Run(box, holders.get(box, box), position, index is not None, spans))
        position += index is not None

    walker = etree.iterwalk(box.element, events=("start", "end", "comment", "pi"))
    for event, element in walker:
        if event == "start":
            opened.append((box, style))
            tag, text = str(element.tag), None
            if tag in _MEDIA_TAGS and element not in removed and not _is_unseen(element):
                spans.append(Span("media", "", style, element))
            if len(opened) == 1:
                begin(element)
                text = element.text
            elif element in layout.skipped or (tag == "a" and is_permalink(element)):
                walker.skip_subtree()
            elif element in layout.formulas:
                walker.skip_subtree()
                spans.append(Span("formula", layout.formulas[element], style, element))
            elif (role := BOX if element in boxes else role_of(element)) in (BOX, CODE):
                if position > last:
                    break
                outer, box = box, boxes.get(element) or _empty_box(element, box, position)
                if box.start == box.end:
                    holders[box] = holders.get(outer, outer)
                begin(element)
                next_wanted = wanted[bisect_left(wanted, box.start)]
                if role == CODE or box.tag == "pre" or next_wanted > box.end:
                    walker.skip_subtree()
                    position = box.end
                else:
                    text = element.text
            elif role == BREAK:
                if (box.element, element) in indices:
                    begin(element)
                else:
                    spans.append(Span("break", "", style, element))
            else:
                text = element.text
                if element in layout.spaced:
                    spans.append(Span("text", " ", style, element))
                style = _styled(style, element, tag)
        elif event == "end":
            inner = box
            box, style = opened.pop()
            if inner is not box:
                begin(element)
            text = element.tail if opened else None
        else:
            text = element.tail
        if text and (spans or not text.isspace()):
            spans.append(Span("text", text, style, element))
    return runs


def _styled(style: Style, element: Element, tag: str) -> Style:
    """The style inside an inline element."""
    marks = [_MARKS[tag]] if tag in _MARKS else []
    if css := element.get("style"):
        marks += [str(found.lastgroup) for found in _STYLED_MARK.finditer(css)]
    for mark in marks:
        if mark == "a" and element.get("href"):
            style = Style(style.marks if "a" in style.marks else (*style.marks, "a"), element)
        elif mark in ("strong", "em") and "code" in style.marks:
            continue  # it would cut one piece of code into many
        elif mark != "a" and mark not in style.marks:
            style = Style((*style.marks, mark), style.link)
    return style


def _is_unseen(element: Element) -> bool:
    return is_hidden(element) or class_role(element.get("class", "")) == HIDDEN


def _empty_box(element: Element, parent: Box, position: int) -> Box:
    hidden = parent.hidden or _is_unseen(element)
    classes, labels = element.get("class", ""), element.get("id", "")
    return Box(element, str(element.tag), classes, parent, position, position, hidden, labels)
