"""A second, closer reading of the content: each block's text with its markup and media."""

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from lxml import etree

from ..page.blocks import Box, Layout
from ..page.page import Page, once_per_page
from ..page.roles import BOX, BREAK, CODE, is_hidden, is_permalink, role_of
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
    low, high = content_start(selection) - MARGIN, selection.kept[-1] + MARGIN
    return read_runs(page, selection.layout, content_box(selection), low, high)


def read_runs(page: Page, layout: Layout, box: Box, low: int, high: int) -> list[Run]:
    """The runs of a box, at least those from block `low` to block `high`.

    The block pass has decided what is text and where blocks begin; this walk follows its record.
    """
    removed = {found for rule in page.selectors("remove") for found in rule.elements(page.tree)}
    last_box = bisect_right(layout.boxes, high, key=lambda box: box.start)
    boxes = {box.element: box for box in layout.boxes[:last_box]}
    indices = {(b.box.element, b.after): i for i, b in enumerate(layout.blocks[: high + 1])}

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
        has_text = (box.element, after) in indices
        position = indices[box.element, after] if has_text else position
        spans = []
        runs.append(Run(box, holders.get(box, box), position, has_text, spans))
        position += has_text

    walker = etree.iterwalk(box.element, events=("start", "end", "comment", "pi"))
    for event, element in walker:
        if event == "start":
            opened.append((box, style))
            tag, text = str(element.tag), None
            if tag in _MEDIA_TAGS and element not in removed and not is_hidden(element):
                spans.append(Span("media", "", style, element))
            if len(opened) == 1:
                begin(element)
                text = element.text
            elif element in layout.skipped or (tag == "a" and is_permalink(element)):
                walker.skip_subtree()
            elif element in layout.formulas:
                walker.skip_subtree()
                spans.append(Span("formula", layout.formulas[element], style, element))
            elif (role := role_of(element)) in (BOX, CODE):
                if position > high:
                    break
                outer, box = box, boxes.get(element) or _empty_box(element, box, position)
                if box.start == box.end:
                    holders[box] = holders.get(outer, outer)
                begin(element)
                if role == CODE or box.end < low:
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
                if (mark := _MARKS.get(tag)) and (mark != "a" or element.get("href")):
                    marks = style.marks if mark in style.marks else (*style.marks, mark)
                    style = Style(marks, element if mark == "a" else style.link)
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


def _empty_box(element: Element, parent: Box, position: int) -> Box:
    hidden = parent.hidden or is_hidden(element)
    classes, labels = element.get("class", ""), element.get("id", "")
    return Box(element, str(element.tag), classes, parent, position, position, hidden, labels)
