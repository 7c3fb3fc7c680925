"""Cuts sections to a size, so that each piece is valid Markdown by itself.

A chunk is a series of units, each of which knows the containers that it stands in. Writing a
chunk builds those again, so a cut code block gets new fences and a cut table repeats its header.
"""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from ..page.page import Page
from ..page.roles import HEADINGS
from ..records import Section
from ..source.tree import tidy
from .inline import merged
from .markdown import squared, write_blocks
from .nodes import LEAVES, Child, Node, has_code_block
from .sections import Notes, outline

_INLINE_TAGS = ("code", "del", "em", "strong", "sub", "sup")
_CHILDREN = {"ul": "li", "ol": "li", "table": "tr", "tr": "td"}
_CLOSERS = "\"'”’»)」』）"
# These are the characters outside ASCII that have Unicode 18's property Sentence_Terminal, which
# Python's `re` and `unicodedata` do not offer.
_TERMINALS = (
    "\u0589\u061d-\u061f\u06d4\u0700-\u0702\u07f9\u0837\u0839\u083d\u083e\u0964\u0965\u104a\u104b"
    "\u1362\u1367\u1368\u166e\u1735\u1736\u17d4\u17d5\u1803\u1809\u1944\u1945\u1aa8-\u1aab"
    "\u1b4e\u1b4f\u1b5a\u1b5b\u1b5e\u1b5f\u1b7d-\u1b7f\u1c3b\u1c3c\u1c7e\u1c7f\u2024\u203c\u203d"
    "\u2047-\u2049\u2cf9-\u2cfb\u2e2e\u2e3c\u2e53\u2e54\u2e60\u2e61\u3002\ua4ff\ua60e\ua60f\ua6f3"
    "\ua6f7\ua876\ua877\ua8ce\ua8cf\ua92f\ua9c8\ua9c9\uaa5d-\uaa5f\uaaf0\uaaf1\uabeb\ufe12"
    "\ufe15\ufe16\ufe52\ufe56\ufe57\uff01\uff0e\uff1f\uff61\U00010a56\U00010a57"
    "\U00010f55-\U00010f59\U00010f86-\U00010f89\U00011047\U00011048\U000110be-\U000110c1"
    "\U00011141-\U00011143\U000111c5\U000111c6\U000111cd\U000111de\U000111df\U00011238\U00011239"
    "\U0001123b\U0001123c\U000112a9\U000113d4\U000113d5\U0001144b\U0001144c\U000115c2\U000115c3"
    "\U000115c9-\U000115d7\U00011641\U00011642\U0001173c-\U0001173e\U00011944\U00011946"
    "\U00011a42\U00011a43\U00011a9b\U00011a9c\U00011c41\U00011c42\U00011ef7\U00011ef8"
    "\U00011f43\U00011f44\U00016a6e\U00016a6f\U00016af5\U00016b37\U00016b38\U00016b44"
    "\U00016d6e\U00016d6f\U00016e98\U0001bc9f\U0001da88"
)
_STOPS = ".!?…"  # These end a sentence only in front of a space.
_UNSPACED_STOPS = _TERMINALS + "།"  # Unicode's list lacks the Tibetan full stop.
_SENTENCE = re.compile(
    rf"(?:(?<=[{_STOPS}])|(?<=[{_STOPS}][{_CLOSERS}])) (?![a-z])"
    rf"|(?:(?<=[{_UNSPACED_STOPS}])|(?<=[{_UNSPACED_STOPS}][{_CLOSERS}]))"
    rf"(?![{_UNSPACED_STOPS}{_CLOSERS}])(?!(?<=[．․﹒])\d) ?"
)
# These are the places to cut at, the best first. The matched text is left out at a cut.
_SENTENCES, _WORDS = (_SENTENCE,), (re.compile(" "), re.compile("(?<=[，、；：])"))
_LINES = (re.compile(r"(?<!\n)\n{2,}+"), re.compile(r"\n"))
_TOKENS = (re.compile(r"(?<=\S)[ \t]++"),)
_INDIVISIBLE = ("a", "br", "hr", "img", "math", "noteref", "tr")

Measure = Callable[[str], float]


class _Container(NamedTuple):
    """A container around a unit. `place` is the index of the child that holds the unit."""

    node: Node
    place: int = 0


class _Unit(NamedTuple):
    path: tuple[_Container, ...]
    children: list[Child]
    gap: Child = ""
    """The space or break in front of it, which is dropped at the start of a chunk."""
    is_whole: bool = True
    """False for a piece that is less than a sentence, a line or a row."""


class _NoRoomError(ValueError):
    """Not even one character fits."""


def chunks(page: Page, size: int, measure: Measure = len, overlap: int = 0) -> list[Section]:
    check_size("size", size, 1, measure)
    check_size("overlap", overlap, 0, measure)
    if overlap >= size:
        raise ValueError(f"overlap must be less than size, but is {overlap} and size is {size}")
    parts, notes = outline(page)
    cutter = _Cutter(size, measure, Notes(notes), overlap)
    written: list[Section] = []
    nodes: list[Node] = []
    for part in parts:
        nodes += part.nodes
        # A heading with nothing under it goes with the next section.
        if part is parts[-1] or not all(map(_is_heading, part.nodes)):
            written += map(part.written, cutter.cut(nodes))
            nodes = []
    return [chunk for chunk in written if chunk.markdown]


def opening(front: str, blocks: list[Node], limit: int, measure: Measure) -> str:
    """Return `front` and as much of the blocks as fits, or "" if `front` alone is too long."""
    spent = measure(front) if front else 0
    if spent > limit:
        return ""
    inner = [note for post in blocks if post.tag == "article" for note in post.nodes]
    notes = Notes({node.get("label"): node for node in blocks + inner if node.tag == "note"})
    cutter = _Cutter(limit - spent, lambda text: measure(front + text) - spent, notes)
    return front + write_blocks(cutter.opening(_without_notes(blocks)))


def _without_notes(blocks: list[Node]) -> list[Node]:
    return [
        Node(node.tag, [*_without_notes(node.nodes)]) if node.tag == "article" else node
        for node in blocks
        if node.tag != "note"
    ]


def check_size(name: str, value: object, least: int, measure: object) -> None:
    if isinstance(value, bool) or not isinstance(value, int):
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}")
    if value < least:
        raise ValueError(f"{name} must be at least {least}, not {value}")
    if not callable(measure):
        raise TypeError(f"measure must be a function, such as len, not {type(measure).__name__}")


class _Cutter:
    def __init__(self, size: float, measure: Measure, notes: Notes, overlap: int = 0) -> None:
        self.size = size
        self.measure = measure
        self.notes = notes
        self.overlap = overlap
        self.waiting: list[_Unit] = []
        """The units that are still to be placed, in reverse order."""

    def cut(self, nodes: list[Node]) -> Iterator[list[Node]]:
        if self._fits([_Unit((), [*nodes])]):
            yield self.notes.hand_out(nodes)
            return
        self.waiting = [_Unit((), [node]) for node in reversed(nodes)]
        taken: list[_Unit] = []
        while self.waiting:
            taken = self._overlap_of(taken) if self.overlap else []
            self._fill(taken)
            yield self.notes.hand_out(_assembled(taken))

    def opening(self, nodes: list[Node]) -> list[Node]:
        """Return one chunk, filled up to the last sentence, line or row that fits."""
        self.waiting = [_Unit((), [node]) for node in reversed(nodes)]
        taken: list[_Unit] = []
        with suppress(_NoRoomError):
            self._fill(taken, fill_up=True)
        while len(taken) > 1 and _only_headings(taken[-1:]):
            taken.pop()
        return self.notes.appended(_assembled(taken))

    def _fill(self, taken: list[_Unit], fill_up: bool = False) -> None:
        """Move waiting units into `taken` for as long as they fit.

        A unit is split if it fits in no chunk, or if the chunk would otherwise hold only a heading.
        With `fill_up`, the last unit is also split between its sentences, lines or rows.
        """
        while True:
            taken += [self.waiting.pop() for _ in range(self._room(taken))]
            if not self.waiting:
                return
            unit = self.waiting[-1]
            needs_text = _only_headings(taken) and self._fits(taken, share=0.5)
            if fill_up and taken and not needs_text:
                if not (parts := self._whole_parts(unit)):
                    return
            elif (needs_text and not _only_headings([unit])) or not self._fits([unit]):
                parts = self._whole_parts(unit) or self._fragments(unit)
            else:
                return
            self.waiting[-1:] = reversed(parts)

    def _overlap_of(self, chunk: list[_Unit]) -> list[_Unit]:
        """Return the last sentences, lines or rows of a chunk, to open the next one with."""
        following = self.waiting[-1]
        if not chunk or not following.is_whole:
            return []
        most = self._size_of([following]) + self.overlap
        repeated: list[_Unit] = []
        while chunk and chunk[-1].is_whole and not _only_headings(chunk[-1:]):
            unit = chunk.pop()
            if self._size_of([unit, *repeated, following]) <= most:
                repeated.insert(0, unit)
            elif parts := self._whole_parts(unit):
                chunk += parts
            else:
                break
        # The chunk must have room for something new.
        while repeated and not self._fits([*repeated, self.waiting[-1]]):
            if parts := self._whole_parts(self.waiting[-1]):
                self.waiting[-1:] = reversed(parts)
            else:
                del repeated[0]
        return repeated

    def _room(self, taken: list[_Unit]) -> int:
        """Count the units that still fit. Each try is measured, as token counts do not add up."""

        def is_too_many(count: int) -> bool:
            return not self._fits(taken + self.waiting[: -count - 1 : -1])

        high = 1
        while high <= len(self.waiting) and not is_too_many(high):
            high *= 2
        untried = range(high // 2 + 1, min(high, len(self.waiting) + 1))
        return high // 2 + bisect_left(untried, True, key=is_too_many)

    def _fits(self, units: list[_Unit], share: float = 1) -> bool:
        return self._size_of(units) <= share * self.size

    def _size_of(self, units: list[_Unit]) -> float:
        markdown = write_blocks(self.notes.appended(_assembled(units)))
        return self.measure(markdown) if markdown else 0

    def _whole_parts(self, unit: _Unit) -> list[_Unit]:
        """Split a unit into its blocks, items, rows, lines or sentences, or return []."""
        path, children = unit.path, unit.children
        parts = _cut_at(unit, _LINES if _is_code(path) else _SENTENCES)
        if not parts and len(children) == 1 and isinstance(only := children[0], Node):
            is_container = only.tag not in _INDIVISIBLE and only.tag not in HEADINGS
            parts = self._opened(path, only) if is_container else []
        return _in_place_of(unit, parts, unit.is_whole)

    def _fragments(self, unit: _Unit) -> list[_Unit]:
        return _in_place_of(unit, self._split(unit) or [_Unit((), [])], is_whole=False)

    def _split(self, unit: _Unit) -> list[_Unit]:
        """Return smaller units, or the same content with less markup."""
        path, children = unit.path, unit.children
        if parts := _cut_at(unit, _TOKENS if _is_code(path) else _WORDS):
            return parts
        if len(children) > 1:
            return [_Unit(path, [child]) for child in children]
        if isinstance(child := children[0], Node):
            return self._opened(path, child)
        if len(child) > 1:
            return [_Unit(path, [half]) for half in _halves(child)]
        if len(path) > 1 or path[0].node.tag != "p":
            leaf = next(outer.node for outer in path if outer.node.tag in LEAVES)
            return [_Unit((_paragraph(leaf),), children)] if child.strip() else []
        raise _NoRoomError(f"a size of {self.size} is too small for the single character {child!r}")

    def _opened(self, path: tuple[_Container, ...], node: Node) -> list[_Unit]:
        """Return a unit for each child. The node's markup is dropped if it takes too much room."""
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
            # These keep their markup. Their table or list has already been checked for room.
            case "tr" | "td" | "li":
                return [_Unit((*path, _Container(node, i)), [n]) for i, n in enumerate(node.nodes)]
        inside = (*path, _Container(node))
        if node.tag in _INLINE_TAGS:
            units, bare = [_Unit(inside, node.children)], [_Unit(path, node.children)]
        elif node.tag in LEAVES:
            is_code = node.tag == "pre"
            units = [_Unit(inside, node.children)]
            bare = [
                _Unit((*path, _paragraph(node)), [tidy(node.text)] if is_code else node.children)
            ]
        else:
            units = [
                _Unit((*path, _Container(node, i)), [part]) for i, part in enumerate(node.nodes)
            ]
            # The header is repeated with each row.
            units = units[1:] if node.tag == "table" else units
            bare = [_Unit(path, [block]) for block in _blocks_in(node)]
        is_roomy = self._fits([_Unit(inside, [_least_child(node)])], share=0.5)
        return units if units and (is_roomy or all(self._fits([u]) for u in units)) else bare

    def _unlinked(self, path: tuple[_Container, ...], label: str) -> list[_Unit]:
        """Turn a note that fits no chunk into ordinary paragraphs at the end of the section."""
        mark = f"[{label}]"
        if (note := self.notes.by_label.pop(label, None)) is not None:
            blocks = [Node("p", [mark], shown=""), *note.nodes]
            self.waiting[:0] = [_Unit((), [block]) for block in reversed(blocks)]
        return [_Unit(path, [mark])]


def _assembled(units: list[_Unit]) -> list[Node]:
    """Put the units into copies of their containers, which neighbours share where they can."""
    root = Node("div")
    opened: list[tuple[Node, Node]] = []  # This pairs each open container with its copy.
    copies: list[Node] = []
    for path, children, gap, _ in units:
        shared = 0
        while shared < min(len(path), len(opened)) and path[shared].node is opened[shared][0]:
            shared += 1
        del opened[shared:]
        parent = opened[-1][1] if opened else root
        if gap and (parent.tag in LEAVES or parent.tag in _INLINE_TAGS):
            parent.children.append(gap)
        for node, place in path[shared:]:
            parent = parent.add(node.resumed(place))
            opened.append((node, parent))
            copies.append(parent)
        parent.children += children
    for copy in copies:
        # Strings are joined, because whether a character is escaped may depend on the next one.
        copy.children = merged(copy.children)
    return root.nodes


def _is_heading(node: Node) -> bool:
    """Say whether a node is a heading, or a container that holds only headings."""
    if node.tag in LEAVES or not node.nodes:
        return node.tag in HEADINGS
    return all(map(_is_heading, node.nodes))


def _only_headings(units: list[_Unit]) -> bool:
    return all(_is_heading(node) for unit in units for node in _assembled([unit]))


def _is_code(path: tuple[_Container, ...]) -> bool:
    return bool(path) and path[-1].node.tag == "pre"


def _cut_at(unit: _Unit, boundaries: tuple[re.Pattern[str], ...]) -> list[_Unit]:
    """Cut a unit at the first kind of boundary that it has, if any."""
    for boundary in boundaries:
        if len(pieces := _pieces(unit.children, boundary)) > 1:
            return [_Unit(unit.path, piece, gap) for gap, piece in pieces]
    return []


def _in_place_of(unit: _Unit, parts: list[_Unit], is_whole: bool) -> list[_Unit]:
    """Prepare the parts to replace the unit: the first one gets the unit's gap."""
    return [
        part._replace(gap=part.gap if index else unit.gap, is_whole=is_whole)
        for index, part in enumerate(parts)
    ]


def _pieces(children: list[Child], boundary: re.Pattern[str]) -> list[tuple[Child, list[Child]]]:
    """Cut inline content at each boundary and line break. Each piece has the gap before it."""
    pieces: list[tuple[Child, list[Child]]] = [("", [])]
    # This is the end of the text so far. A full stop may stand inside markup, and the space after
    # it outside.
    before = ""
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


def _paragraph(leaf: Node) -> _Container:
    return _Container(Node("p", shown=leaf.shown))


def _least_child(node: Node) -> Child:
    """Return the smallest content that the node can have, to measure the node's own markup."""
    if node.tag in LEAVES or node.tag in _INLINE_TAGS:
        return "x"
    tag = _CHILDREN.get(node.tag, "p")
    return Node(tag, [_least_child(Node(tag))])


def _blocks_in(node: Node) -> list[Node]:
    """Return a container's blocks, without the items, rows and cells that only it can hold."""
    parts = node.nodes
    return [b for part in parts for b in _blocks_in(part)] if node.tag in _CHILDREN else parts
