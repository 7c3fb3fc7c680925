"""Reads a layout as runs.

A run is a block's text with its inline markup and its media, or else the media between two blocks.
"""

import re
from bisect import bisect_left
from operator import attrgetter

from ..source.tree import Element
from .blocks import LINE_BREAK, Box, Inset, Layout, TextBlock
from .roles import BOX, TAG_ROLES

_MOST_CUES = 5
# Once this many styles are cached, those of tiny elements are left out to save memory.
_MANY_STYLES = 4096
_MARKS: dict[str, tuple[str, ...]] = {
    tag: (mark,)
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


class Style:
    """The inline markup that applies to a piece of text.

    `marks` holds tags such as "strong" and "a", and `link` is the node of that "a", or -1. `cues`
    holds the elements around the text that may be a footnote or a reference to one. `marks` and
    `cues` both list the outermost first.
    """

    __slots__ = ("cues", "link", "marks")

    def __init__(self, marks: tuple[str, ...], link: int, cues: tuple[Element, ...]) -> None:
        self.marks, self.link, self.cues = marks, link, cues


PLAIN = Style((), -1, ())
_NO_INSETS: list[Inset] = []  # Most runs share this list, which stays empty.


class Span:
    """A piece of a run, whose `kind` is "text", "break", "formula" or "media".

    `node` is the element itself, or for text the element that holds it.
    """

    __slots__ = ("kind", "node", "style", "text")

    def __init__(self, kind: str, text: str, style: Style, node: int) -> None:
        self.kind, self.text, self.style, self.node = kind, text, style, node

    def with_text(self, text: str, cue: Element | None = None) -> "Span":
        """Copy the span with another text, and optionally with another cue."""
        style = self.style if cue is None else Style(self.style.marks, self.style.link, (cue,))
        return Span(self.kind, text, style, self.node)


class Run:
    """What stands between two block boundaries: a text block, or only media, or an `<hr>`.

    `position` is the index of the run's block. For a run without text, it is the index of the next
    block.
    """

    __slots__ = ("block", "box", "insets", "position")

    def __init__(self, box: Box, position: int, block: TextBlock | None) -> None:
        self.box, self.position, self.block = box, position, block
        self.insets = _NO_INSETS

    def add(self, inset: Inset) -> None:
        self.insets = self.insets or []
        self.insets.append(inset)


class RunReader:
    """Reads runs from a layout. Markup that opens outside `frame`, such as a `<b>`, is ignored."""

    def __init__(self, layout: Layout, frame: Box | None = None) -> None:
        self.layout, self.nodes = layout, layout.nodes
        top = frame.node if frame else layout.node
        self._styles = dict.fromkeys((top, *self.nodes.ancestors(top)), PLAIN)
        self._holders: dict[Box, Box] = {}
        self._item_numbers: dict[Box, int] | None = None

    def runs(self, start: int, end: int) -> list[Run]:
        """Return the runs of `blocks[start:end]`, and of the insets before, between and after."""
        blocks, insets = self.layout.blocks, self.layout.insets
        start, end = max(start, 0), min(end, len(blocks))
        runs: list[Run] = []
        index, after = bisect_left(insets, start, key=attrgetter("position")), -1
        for position in range(start, end + 1):
            block = blocks[position] if position < len(blocks) else None
            run = Run(block.box, position, block) if block else None
            while index < len(insets) and insets[index].position == position:
                inset = insets[index]
                index += 1
                if self.layout.scan.hides(inset.node):
                    continue
                if run and block and block.box is inset.box and block.after == inset.after:
                    run.add(inset)
                    continue
                if (
                    not runs
                    or runs[-1].block
                    or runs[-1].box is not inset.box
                    or after != inset.after
                ):
                    runs.append(Run(inset.box, position, None))
                runs[-1].add(inset)
                after = inset.after
            if run and position < end:
                runs.append(run)
        return runs

    def spans(self, run: Run) -> list[Span]:
        spans = self.text_spans(run.block) if run.block else []
        if not run.insets:
            return spans
        mixed, start = [], 0
        for inset in run.insets:
            end = inset.offset // 2
            mixed += spans[start:end]
            mixed.append(Span("media", "", self.style(inset.node), inset.node))
            start = end
        return mixed + spans[start:]

    def text_spans(self, block: TextBlock) -> list[Span]:
        pieces, spans = block.pieces or (block.text, block.box.node), []
        for index in range(0, len(pieces), 2):
            text, node = pieces[index], pieces[index + 1]
            if text == LINE_BREAK:
                spans.append(Span("break", "", self.style(node), node))
            else:
                kind = "formula" if node in self.layout.formulas else "text"
                spans.append(Span(kind, text, self.style(node), node))
        return spans

    def may_have_marks(self, run: Run) -> bool:
        """Whether the run has characters or markup that may be a footnote or a reference to one."""
        if (block := run.block) is None or run.box.tag == "pre":
            return False
        if "[" in block.text or (not block.text.isascii() and _has_raised_digit(block.text)):
            return True
        for index in range(1, len(block.pieces), 2):  # noqa: SIM110, since this is compiled
            if self.style(block.pieces[index]).cues:
                return True
        return False

    def style(self, node: int) -> Style:
        """Return the style that applies inside an element."""
        unknown = []
        while (style := self._styles.get(node)) is None:
            unknown.append(node)
            node = self.nodes.parents[node]
        for node in reversed(unknown):
            if TAG_ROLES.get(self.nodes.tags[node]) != BOX:
                style = self._inside(style, node)
            if len(self._styles) < _MANY_STYLES or self.nodes.ends[node] - node > 2:
                self._styles[node] = style
        return style

    def _inside(self, style: Style, node: int) -> Style:
        """Add the markup of an inline element to the style around it."""
        tag, marks, link, cues = self.nodes.tags[node], style.marks, style.link, style.cues
        added, is_cue = _MARKS.get(tag, ()), "note" in tag
        for name in self.nodes.keys(node):
            if name == "href" and tag == "a" and (value := self.nodes.get(node, name)):
                link, is_cue = node, is_cue or "#" in value
            elif name == "style":
                for found in _STYLED_MARK.finditer(self.nodes.get(node, name)):
                    added += (str(found.lastgroup),)
            elif name == "class" or name == "role":
                value = self.nodes.get(node, name)
                is_cue = is_cue or "note" in value.lower() or "fn" in value or "sup" in value
            elif name == "for" or name == "popovertarget":  # Such an element may open a note.
                is_cue = True
        for mark in added:
            if mark in marks or (mark == "a" and link == style.link):
                continue
            # Emphasis inside code is dropped, since it would split the code into several spans.
            if mark not in ("strong", "em") or "code" not in marks:
                # Adding `added` itself lets most styles share one tuple.
                marks += added if len(added) == 1 else (mark,)
        if (is_cue or "sup" in added) and len(cues) < _MOST_CUES:
            cues += (self.nodes.element(node),)
        return Style(marks, link, cues) if added or is_cue else style

    def holder(self, run: Run) -> Box:
        """Return the nearest box that is around the run and holds text."""
        box, empty = run.box, []
        while box.start == box.end and box.parent and box not in self._holders:
            empty.append(box)
            box = box.parent
        box = self._holders.get(box, box)
        for inner in empty:
            self._holders[inner] = box
        return box

    def item_numbers(self) -> dict[Box, int]:
        """Return the number that a browser shows for each item of an ordered list."""
        if self._item_numbers is None:
            lists: dict[Box, list[Box]] = {}
            for box in self.layout.boxes:
                outer = box.parent
                if box.tag == "li" and outer and outer.tag == "ol" and box.hidden == outer.hidden:
                    lists.setdefault(outer, []).append(box)
            nodes, numbers = self.nodes, {}
            for outer, items in lists.items():
                step = 1 if nodes.get(outer.node, "reversed", None) is None else -1
                number = _number(nodes.get(outer.node, "start"), 1 if step > 0 else len(items))
                for item in items:
                    numbers[item] = _number(nodes.get(item.node, "value"), max(number, 0))
                    number = numbers[item] + step
            self._item_numbers = numbers
        return self._item_numbers


def outwards(box: Box | None, most: int) -> list[Box]:
    """Return a box and the nearest boxes around it, `most` in all."""
    found: list[Box] = []
    while box and len(found) < most:
        found.append(box)
        box = box.parent
    return found


def _has_raised_digit(text: str) -> bool:
    for digit in "¹²³⁴⁵⁶⁷⁸⁹":  # noqa: SIM110, since this is compiled
        if digit in text:
            return True
    return False


def _number(value: str, default: int) -> int:
    return int(value) if value.strip().isdecimal() and len(value) < 9 else default
