"""Cuts sections to a size, so that each piece is valid Markdown by itself.

A chunk is a series of units, each of which knows the containers that it stands in. Writing a
chunk builds those anew, which fences a cut code block again and repeats a table's header.
"""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..page.page import Page
from ..records import Section
from ..source.tree import tidy
from .inline import merged
from .markdown import squared, write_blocks
from .nodes import LEAVES, Child, Node, has_code_block
from .sections import Notes, outline

_MARKS = ("code", "del", "em", "strong", "sub", "sup")
_CHILDREN = {"ul": "li", "ol": "li", "table": "tr", "tr": "td"}
_CLOSERS = "\"'”’»)」』）"
_STOPS = ".!?…।॥؟۔።፧։᠃᙮꓿"
_UNSPACED_STOPS = "。！？｡។៕။།"  # These scripts need no space after a sentence.
_SENTENCE = re.compile(
    rf"(?:(?<=[{_STOPS}])|(?<=[{_STOPS}][{_CLOSERS}])) (?![a-z])"
    rf"|(?:(?<=[{_UNSPACED_STOPS}])|(?<=[{_UNSPACED_STOPS}][{_CLOSERS}]))"
    rf"(?![{_UNSPACED_STOPS}{_CLOSERS}]) ?"
)
# These are the places to cut at, the best first. The matched text is left out at a cut.
_IN_PROSE = (_SENTENCE, re.compile(" "), re.compile("(?<=[，、；：])"))
_IN_CODE = (re.compile(r"(?<!\n)\n{2,}+"), re.compile(r"\n"), re.compile(r"(?<=\S)[ \t]++"))


class _Frame(NamedTuple):
    """A container, and the index of its child that a unit is in."""

    node: Node
    place: int = 0


class _Unit(NamedTuple):
    path: tuple[_Frame, ...]
    children: list[Child]
    gap: Child = ""
    """The space or break in front of it, which is dropped at the start of a chunk."""


def chunks(page: Page, size: int, measure: Callable[[str], float] = len) -> list[Section]:
    if isinstance(size, bool) or not isinstance(size, int):
        raise TypeError(f"size must be an integer, not {type(size).__name__}")
    if size < 1:
        raise ValueError(f"size must be at least 1, not {size}")
    if not callable(measure):
        raise TypeError(f"measure must be a function, such as len, not {type(measure).__name__}")
    parts, notes = outline(page)
    cutter = _Cutter(size, measure, Notes(notes))
    written = (part.written(nodes) for part in parts for nodes in cutter.cut(part.nodes))
    return [chunk for chunk in written if chunk.markdown]


class _Cutter:
    def __init__(self, size: int, measure: Callable[[str], float], notes: Notes) -> None:
        self.size = size
        self.measure = measure
        self.notes = notes
        self.waiting: list[_Unit] = []
        """The units that are still to be placed, in reverse order."""

    def cut(self, nodes: list[Node]) -> Iterator[list[Node]]:
        """Fill each chunk with whole units. Only a unit that fits no chunk is split."""
        if self._fits([_Unit((), [*nodes])]):
            yield self.notes.hand_out(nodes)
            return
        self.waiting = [_Unit((), [node]) for node in reversed(nodes)]
        taken: list[_Unit] = []
        while self.waiting:
            taken += [self.waiting.pop() for _ in range(self._room(taken))]
            if self.waiting and not self._fits(self.waiting[-1:]):
                unit = self.waiting.pop()
                first, *rest = self._split(unit) or [_Unit((), [])]
                self.waiting += [*reversed(rest), first._replace(gap=unit.gap)]
            else:
                yield self.notes.hand_out(_assembled(taken))
                taken = []

    def _room(self, taken: list[_Unit]) -> int:
        """Count the units that still fit. A tokenizer's counts do not add up, so each try is
        measured.
        """

        def is_too_many(count: int) -> bool:
            return not self._fits(taken + self.waiting[: -count - 1 : -1])

        high = 1
        while high <= len(self.waiting) and not is_too_many(high):
            high *= 2
        untried = range(high // 2 + 1, min(high, len(self.waiting) + 1))
        return high // 2 + bisect_left(untried, True, key=is_too_many)

    def _fits(self, units: list[_Unit], share: float = 1) -> bool:
        markdown = write_blocks(self.notes.appended(_assembled(units)))
        return not markdown or self.measure(markdown) <= share * self.size

    def _split(self, unit: _Unit) -> list[_Unit]:
        """Return smaller units, or the same content with less markup."""
        path, children, _ = unit
        is_code = bool(path) and path[-1].node.tag == "pre"
        for boundary in _IN_CODE if is_code else _IN_PROSE:
            if len(pieces := _pieces(children, boundary)) > 1:
                return [_Unit(path, piece, gap) for gap, piece in pieces]
        if len(children) > 1:
            return [_Unit(path, [child]) for child in children]
        if isinstance(child := children[0], Node):
            return self._opened(path, child)
        if len(child) > 1:
            return [_Unit(path, [half]) for half in _halves(child)]
        if len(path) > 1 or path[0].node.tag != "p":
            leaf = next(frame.node for frame in path if frame.node.tag in LEAVES)
            return [_Unit((_paragraph(leaf),), children)] if child.strip() else []
        raise ValueError(f"a size of {self.size} is too small for the single character {child!r}")

    def _opened(self, path: tuple[_Frame, ...], node: Node) -> list[_Unit]:
        """Return a unit for each child. The node's own markup is dropped if it takes much room."""
        match node.tag:
            case "a":
                return [_Unit(path, node.children)]
            case "img":
                return [_Unit(path, [alt])] if (alt := node.get("alt")) else []
            case "math":
                return [_Unit(path, [node.text])]
            case "noteref":
                return self._unlinked(path, node.text)
            case "br" | "hr":
                return []
            case "table" if has_code_block(node):
                return [_Unit(path, [block]) for block in _blocks_in(node)]
            case "table":
                node = squared(node)
            case "tr" | "td" | "li":  # These must stay, and their container has left enough room.
                return [_Unit((*path, _Frame(node, i)), [n]) for i, n in enumerate(node.nodes)]
        inside = (*path, _Frame(node))
        if node.tag in _MARKS:
            units, bare = [_Unit(inside, node.children)], [_Unit(path, node.children)]
        elif node.tag in LEAVES:
            is_code = node.tag == "pre"
            units = [_Unit(inside, node.children)]
            bare = [
                _Unit((*path, _paragraph(node)), [tidy(node.text)] if is_code else node.children)
            ]
        else:
            units = [_Unit((*path, _Frame(node, i)), [part]) for i, part in enumerate(node.nodes)]
            # The header is repeated with each row.
            units = units[1:] if node.tag == "table" else units
            bare = [_Unit(path, [block]) for block in _blocks_in(node)]
        is_roomy = self._fits([_Unit(inside, [_least_child(node)])], share=0.5)
        return units if units and (is_roomy or all(self._fits([u]) for u in units)) else bare

    def _unlinked(self, path: tuple[_Frame, ...], label: str) -> list[_Unit]:
        """Turn a note that fits no chunk into ordinary paragraphs at the end of the section."""
        mark = f"[{label}]"
        if (note := self.notes.by_label.pop(label, None)) is not None:
            blocks = [Node("p", [mark], shown=""), *note.nodes]
            self.waiting[:0] = [_Unit((), [block]) for block in reversed(blocks)]
        return [_Unit(path, [mark])]


def _assembled(units: list[_Unit]) -> list[Node]:
    """Put the units into copies of their containers, which neighbours share where they can."""
    root = Node("div")
    opened: list[tuple[Node, Node]] = []  # It pairs each container with its copy.
    copies: list[Node] = []
    for path, children, gap in units:
        shared = 0
        while shared < min(len(path), len(opened)) and path[shared].node is opened[shared][0]:
            shared += 1
        del opened[shared:]
        parent = opened[-1][1] if opened else root
        if gap and (parent.tag in LEAVES or parent.tag in _MARKS):
            parent.children.append(gap)
        for node, place in path[shared:]:
            parent = parent.add(node.resumed(place))
            opened.append((node, parent))
            copies.append(parent)
        parent.children += children
    for copy in copies:
        copy.children = merged(copy.children)  # An escape may depend on the next character.
    return root.nodes


def _pieces(children: list[Child], boundary: re.Pattern[str]) -> list[tuple[Child, list[Child]]]:
    """Cut inline content at each boundary and line break. Each piece has the gap before it."""
    pieces: list[tuple[Child, list[Child]]] = [("", [])]
    before = ""  # This is the end of the text so far, since a sentence may end in markup.
    for child in children:
        if isinstance(child, str):
            text, start = before + child, len(before)
            for found in boundary.finditer(text, start):
                pieces[-1][1].extend(filter(None, [text[start : found.start()]]))
                pieces.append((found[0], []))
                start = found.end()
            pieces[-1][1].extend(filter(None, [text[start:]]))
            before = text[-2:]
        elif child.tag == "br":
            pieces.append((child, []))
        else:
            pieces[-1][1].append(child)
            before = before if child.tag == "noteref" else child.text[-2:]
    return [(gap, piece) for gap, piece in pieces if piece]


def _halves(word: str) -> tuple[str, str]:
    """Cut near the middle, but not between a letter and its accents."""
    middle = len(word) // 2
    for place in range(middle, min(middle + 8, len(word))):
        is_joined = "\u200d" in word[place - 1 : place + 1]
        if not is_joined and unicodedata.category(word[place])[0] != "M":
            return word[:place], word[place:]
    return word[:middle], word[middle:]


def _paragraph(leaf: Node) -> _Frame:
    return _Frame(Node("p", shown=leaf.shown))


def _least_child(node: Node) -> Child:
    """Return the smallest content that the node can have, to measure the node's own markup."""
    if node.tag in LEAVES or node.tag in _MARKS:
        return "x"
    tag = _CHILDREN.get(node.tag, "p")
    return Node(tag, [_least_child(Node(tag))])


def _blocks_in(node: Node) -> list[Node]:
    """Return a container's blocks, without the items, rows and cells that only it can hold."""
    parts = node.nodes
    return [b for part in parts for b in _blocks_in(part)] if node.tag in _CHILDREN else parts
