"""The content as runs: each block's text with its markup, and the media in and between blocks."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import Literal, NamedTuple

from ..lazy import lazy
from ..page.blocks import LINE_BREAK, Box, Inset, Layout, TextBlock
from ..page.page import Page, once_per_page
from ..page.roles import BOX, TAG_ROLES
from ..source.tree import Element
from .selection import Selection, select_content

HEADER_BLOCKS = 15  # between headline and body; more, and what lies there is not the story's header
MARGIN = 3  # blocks read beyond the content, where the caption of its last picture may be

_MOST_CUES = 5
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
    r"|(?P<del>text-decoration(?:-line)?:\s*+line-through)|(?P<sup>vertical-align:\s*+super)"
)


class Style(NamedTuple):
    """The inline markup in force."""

    marks: tuple[str, ...] = ()
    """Outermost first."""
    link: Element | None = None
    """If "a" is among the marks."""
    cues: tuple[Element, ...] = ()
    """The elements around that may be a footnote or its mark, outermost first."""


PLAIN = Style()


class Span(NamedTuple):
    kind: Literal["text", "break", "formula", "media"]
    text: str
    style: Style
    element: Element
    """The element itself, or for text the one that holds it."""


@dataclass(slots=True, eq=False)
class Run:
    """What stands between two block boundaries: a text block, or only media, or a rule."""

    box: Box
    position: int
    """The index of its block, or without text that of the next block."""
    block: TextBlock | None
    insets: tuple[Inset, ...] = ()


class RunReader:
    """Reads from the record of the block pass, so the tree is not walked again."""

    def __init__(self, layout: Layout, frame: Box | None = None) -> None:
        """Markup around the `frame`, such as an unclosed `<b>`, is ignored."""
        self.layout = layout
        top = frame.element if frame else layout.root
        self._styles = dict.fromkeys((top, *top.iterancestors()), PLAIN)
        self._holders: dict[Box, Box] = {}

    def runs(self, start: int, end: int) -> list[Run]:
        """The blocks in this range, with what stands before, between and after them."""
        blocks, insets = self.layout.blocks, self.layout.insets
        start, end = max(start, 0), min(end, len(blocks))
        texts = [Run(block.box, i, block) for i, block in enumerate(blocks[start:end], start)]
        low, high = (bisect_left(insets, i, key=attrgetter("position")) for i in (start, end + 1))
        shown = (inset for inset in insets[low:high] if not self.layout.scan.hides(inset.node))
        others: list[Run] = []
        for (position, box, after), group in groupby(shown, attrgetter("position", "box", "after")):
            block = blocks[position] if position < len(blocks) else None
            if not (block and block.box is box and block.after == after):
                others.append(Run(box, position, None, tuple(group)))
            elif position < end:
                texts[position - start].insets = tuple(group)
        return sorted(others + texts, key=attrgetter("position")) if others else texts

    def spans(self, run: Run) -> list[Span]:
        spans = self.text_spans(run.block) if run.block else []
        if not run.insets:
            return spans
        media = [Span("media", "", self.style(i.element), i.element) for i in run.insets]
        places = [*(inset.offset - 0.5 for inset in run.insets), *range(0, 2 * len(spans), 2)]
        return [
            span for _, span in sorted(zip(places, media + spans, strict=True), key=itemgetter(0))
        ]

    def text_spans(self, block: TextBlock) -> list[Span]:
        if not block.pieces:
            return [Span("text", block.text, self.style(block.box.element), block.box.element)]
        formulas, styles = self.layout.formulas, self._styles
        return [
            Span(
                "break" if text == LINE_BREAK else "formula" if node in formulas else "text",
                "" if text == LINE_BREAK else text,
                styles.get(holder := self.layout.nodes.element(node)) or self.style(holder),
                holder,
            )
            for text, node in zip(block.pieces[::2], block.pieces[1::2], strict=True)
        ]

    def style(self, element: Element) -> Style:
        """The style inside the element."""
        styles = self._styles
        if style := styles.get(element):
            return style
        unknown, outer = [element], element.getparent()
        while outer is not None and outer not in styles:
            unknown.append(outer)
            outer = outer.getparent()
        style = PLAIN if outer is None else styles[outer]
        for inner in reversed(unknown):
            if TAG_ROLES.get(tag := str(inner.tag)) != BOX:
                style = _styled(style, inner, tag)
            styles[inner] = style
        return style

    @lazy
    def item_numbers(self) -> dict[Box, int]:
        """The number that a browser shows for each item of an ordered list."""
        lists: dict[Box, list[Box]] = {}
        for box in self.layout.boxes:
            if box.tag == "li" and (outer := box.parent) and outer.tag == "ol":
                lists.setdefault(outer, []).append(box)
        get, numbers = self.layout.nodes.get, {}
        for outer, items in lists.items():
            shown = [item for item in items if item.hidden == outer.hidden]
            step = 1 if get(outer.node, "reversed", None) is None else -1
            number = _number(get(outer.node, "start"), 1 if step > 0 else len(shown))
            for item in shown:
                number = numbers[item] = _number(get(item.node, "value"), max(number, 0))
                number += step
        return numbers

    def holder(self, run: Run) -> Box:
        """The nearest box around the run that holds text."""
        box, empty = run.box, []
        while box.start == box.end and box.parent and box not in self._holders:
            empty.append(box)
            box = box.parent
        box = self._holders.get(box, box)
        self._holders.update(dict.fromkeys(empty, box))
        return box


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
def content_reader(page: Page) -> RunReader:
    selection = select_content(page)
    return RunReader(selection.layout, content_box(selection) if selection.kept else None)


@once_per_page
def content_runs(page: Page) -> list[Run]:
    """The runs in and just around the content, whether kept or not, in reading order."""
    selection = select_content(page)
    if not selection.kept:
        return []
    box = content_box(selection)
    start = max(content_start(selection) - MARGIN, box.start)
    end = min(content_end(selection) + MARGIN, box.end)
    inside = {box: True}
    return [
        run
        for run in content_reader(page).runs(start, end)
        if box.start < run.position < box.end or _is_inside(run.box, inside)
    ]


def _is_inside(box: Box, known: dict[Box, bool]) -> bool:
    path = []
    while box not in known and box.parent:
        path.append(box)
        box = box.parent
    known.update(dict.fromkeys(path, verdict := known.get(box, False)))
    return verdict


def _number(value: str, default: int) -> int:
    return int(value) if value.strip().isdecimal() and len(value) < 9 else default


def _styled(style: Style, element: Element, tag: str) -> Style:
    """The style inside an inline element."""
    marks, link, cues = style
    added = [_MARKS[tag]] if tag in _MARKS else []
    is_cue = "note" in tag
    for name, value in element.items():
        if name == "href" and tag == "a" and value:
            link, is_cue = element, is_cue or "#" in value
        elif name == "style":
            added += [str(found.lastgroup) for found in _STYLED_MARK.finditer(value)]
        elif name == "class" or name == "role":
            is_cue = is_cue or "ote" in value or "fn" in value or "sup" in value
        elif name == "for" or name == "popovertarget":  # it may open a note
            is_cue = True
    for mark in added:
        if mark in marks or (mark == "a" and link is not element):
            continue
        if mark not in ("strong", "em") or "code" not in marks:  # they would cut code in pieces
            marks = (*marks, mark)
    if (is_cue or "sup" in added) and len(cues) < _MOST_CUES:
        cues = (*cues, element)
    return Style(marks, link, cues)
