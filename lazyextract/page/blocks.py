"""Reads text from the tree: all of a page's blocks, or what a single element shows.

Both are read by the same walk over the nodes. A block is a run of text such as a paragraph, a box
is a block-level element, and a layout holds the blocks and boxes of a page or an element.
"""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from ..elements.formulas import formula_text, is_exponent
from ..elements.tables import JUDGED_ROWS, Bulk, table_bulk
from ..source.nodes import Nodes
from ..source.tree import Element, tidy
from .furniture import FURNITURE_TAGS, is_furniture
from .page import Page, once_per_page
from .roles import (
    BOX,
    BREAK,
    CODE,
    EMPHASIS,
    FORMULA,
    HEADINGS,
    HIDES,
    INLINE,
    INSET_TAGS,
    IS_FLEX,
    IS_LABELLED,
    IS_TARGET,
    LINK,
    MAY_BE_CODE,
    MAY_BE_FURNITURE,
    ROLE_BITS,
    SKIP,
    TAG_ROLES,
)
from .scan import Scan
from .vocabulary import meaning

LINE_BREAK = "\0"  # This marks a <br> among a block's pieces. No tree can hold this character.
MOST_SHOWN = 200  # `shown_text` stops after this many elements, so a large element stays cheap.
_LONGEST_SHOWN = 5000  # characters
_SWALLOWING_TAGS = ("embed", "source", "track", "wbr")  # libxml2 puts what follows inside them.
_NO_TEXT_TAGS = frozenset(tag for tag, role in TAG_ROLES.items() if role == SKIP)
_SENTENCE = 60  # characters
# Boxes nest at most this deep, since freeing a far longer chain would overflow the C stack.
# Only a tree that the caller parsed can be deeper.
_DEEPEST = 2048
_LONGEST_ICON_LABEL, _WIDEST_ICON = 40, 32  # characters and pixels
# These two roles exist only during the walk. `_BULK` is for the later rows of a long table, which
# are not read. `_OPEN_BOX` is for a box around the node at which the walk began.
_BULK, _OPEN_BOX = ROLE_BITS - 1, ROLE_BITS


class Box:
    """A block-level element. Its text, with its descendants', is `layout.blocks[start:end]`."""

    __slots__ = (
        "classes", "end", "hidden", "labels", "node", "number", "parent", "scan", "start", "tag",
    )  # fmt: skip
    scan: Scan
    node: int
    tag: str
    classes: str
    labels: str
    """The values of its `id`, `role` and `itemprop` attributes, joined with spaces."""
    parent: "Box | None"
    number: int
    """Its index in `layout.boxes`, if it holds text."""
    start: int
    end: int
    hidden: bool

    @property
    def element(self) -> Element:
        return self.scan.nodes.element(self.node)

    @property
    def meaning(self) -> int:
        """What the box's classes and labels mean, as bits of vocabulary.py. Its tag is ignored."""
        return meaning(self.classes) | meaning(self.labels)


class TextBlock:
    """A run of text between two boundaries: a box's start or end, or two `<br>` in a row."""

    __slots__ = (
        "after", "box", "emphasis_length", "images", "inline_classes", "inline_tag", "link_length",
        "pieces", "text",
    )  # fmt: skip
    text: str
    box: Box
    after: int
    """The node that the block follows. If that is `box.node`, the block begins after the node's
    start tag, and otherwise after its end."""
    link_length: int
    emphasis_length: int
    inline_tag: str
    """The tag of the inline element that the text opens with, if any."""
    inline_classes: str
    images: int
    """How many pictures stand in the block, or between it and the one before."""
    pieces: tuple[Any, ...]
    """The block's strings as they stand in the tree, each followed by the node that holds it. The
    tuple is empty if the block is one string, with no markup or inset."""

    @property
    def link_density(self) -> float:
        """The share of its text that stands in links."""
        return min(self.link_length / len(self.text), 1.0)

    @property
    def parts(self) -> list[tuple[str, int]]:
        """Its strings that are not blank, each with the node that holds it."""
        if not self.pieces:
            return [(self.text, self.box.node)]
        pairs = zip(self.pieces[::2], self.pieces[1::2], strict=True)
        return [pair for pair in pairs if pair[0] != " " and pair[0] != LINE_BREAK]


class Inset(NamedTuple):
    """An element without text that has a place in the text: media, a checkbox or an `<hr>`."""

    node: int
    box: Box
    after: int
    """The node that the inset follows, as in `TextBlock`. If a block has the same `box` and
    `after`, the inset stands inside that block."""
    position: int
    """The index of the block that the inset stands in, or else of the next block."""
    offset: int
    """The inset's index in the `pieces` of the block that it stands in."""

    @property
    def element(self) -> Element:
        return self.box.scan.nodes.element(self.node)


class Layout:
    """The text of a page, or of one element, in reading order."""

    def __init__(self, scan: Scan, node: int) -> None:
        self.scan, self.nodes, self.node = scan, scan.nodes, node
        self.blocks: list[TextBlock] = []
        self.boxes: list[Box] = []
        """The boxes that hold text, parents before their children. The first holds all the
        others."""
        self.insets: list[Inset] = []
        self.targets: dict[int, int] = {}
        """For each node with an id or a name, the index of the block that it starts in, or else of
        the next block."""
        self.skipped: list[int] = []
        """The nodes that were skipped together with their descendants, in document order."""
        self.formulas: set[int] = set()
        """The nodes whose whole subtree was read as one formula."""
        self.bulks: dict[int, Bulk] = {}
        """The unread rows of each long table, by the table's node."""

    @property
    def root(self) -> Element:
        return self.nodes.element(self.node)


@once_per_page
def page_layout(page: Page) -> Layout:
    """The page's blocks, without its menus, footers and dialogs."""
    if page.selectors("content"):  # A site rule may select any element, so nothing is skipped.
        return read_layout(page.scan, 0, page.removed)
    layout = _Walk(page.scan, 0).read_all(page.removed, skips_dialogs=True, skips_menus=True)
    for block in layout.blocks:
        if len(block.text) - block.link_length >= _SENTENCE:
            return layout
    # No block is as long as a sentence. An unclosed <nav> may have swallowed the page, so the page
    # is read again with its menus.
    return _Walk(page.scan, 0).read_all(page.removed, skips_dialogs=True, skips_menus=False)


def read_layout(scan: Scan, node: int = 0, removed: Collection[int] = ()) -> Layout:
    """All the blocks in an element. The element is read even if it is hidden itself."""
    return _Walk(scan, node).read_all(removed, skips_dialogs=False, skips_menus=False)


def layout_of(root: Element) -> Layout:
    """The blocks of a tree that is not the page's own."""
    nodes = Nodes(root)
    nodes.pin()
    return read_layout(Scan(nodes))


def shown_text(
    scan: Scan, node: int, skip: Callable[[int], object] | None = None, hidden: bool = False
) -> str:
    """The text that a small element, such as a headline or a byline, shows, on one line.

    The element itself is always read. Descendants for which `skip` is true are left out, and so are
    those that no reader sees, unless `hidden` is true.
    """
    if scan.nodes.is_leaf(node):
        return tidy(scan.nodes.text(node)[:_LONGEST_SHOWN])
    lines = shown_lines(scan, node, skip, hidden, False, MOST_SHOWN)
    return tidy(" ".join([line.text[:_LONGEST_SHOWN] for line in lines]))


def shown_lines(
    scan: Scan,
    node: int,
    skip: Callable[[int], object] | None = None,
    hidden: bool = False,
    onward: bool = False,
    most: int = -1,
) -> list[TextBlock]:
    """Like `shown_text`, but returns a block for each line. Even a single `<br>` ends a line.

    With `onward`, the lines go on past the element to the end of the page. The walk stops after
    `most` elements, if that is given.
    """
    return _Walk(scan, 0 if onward else node).read_lines(node, skip, hidden, most)


class _Walk:
    """Goes through the nodes in order, without recursion, and records what rendering will need."""

    def __init__(self, scan: Scan, top: int) -> None:
        self.scan, self.nodes, self.top = scan, scan.nodes, top
        self.layout = Layout(scan, top)
        self.removed: Collection[int] = ()
        self.overrides: dict[int, int] = {}
        self.skip: Callable[[int], object] | None = None
        self.skips_dialogs = self.skips_menus = self.by_lines = self.reads_hidden = False
        self.start = self.after = top
        self.bulk_start, self.depth = -1, 0
        self.box = self._new_box(top, "", None)
        # The remaining attributes describe the block that is being read.
        self.pieces: list[Any] = []
        self.texts: list[str] = []
        self.in_link = self.in_emphasis = self.link_length = self.emphasis_length = self.images = 0
        self.inline_classes = self.inline_tag = ""
        self.is_abutting = False  # An element has just ended, with no text after it.

    def read_all(self, removed: Collection[int], skips_dialogs: bool, skips_menus: bool) -> Layout:
        self.removed, self.skips_dialogs, self.skips_menus = removed, skips_dialogs, skips_menus
        self.overrides = dict.fromkeys(removed, SKIP)
        if self.nodes.first(("pre", "code", "tt"), self.top) >= 0:
            from ..elements.bare_code import code_roles

            self.overrides = code_roles(self.scan, self.top) | self.overrides
        self._run([], -1)
        return self.layout

    def read_lines(
        self, start: int, skip: Callable[[int], object] | None, hidden: bool, most: int
    ) -> list[TextBlock]:
        self.start, self.skip, self.reads_hidden, self.by_lines = start, skip, hidden, True
        around = [] if start == self.top else self.nodes.ancestors(start)
        self._run([_OPEN_BOX if self.scan.role(n) == BOX else INLINE for n in around[::-1]], most)
        return self.layout.blocks

    def _run(self, opened: list[int], most: int) -> None:
        """Walk from `self.start`, and stop after `most` elements unless `most` is -1.

        `opened` holds the role of each element that has been entered and not yet left.
        """
        nodes, node = self.nodes, self.start
        while most:
            most -= 1
            role = self._enter(node)
            if role == _BULK:
                node = nodes.children(nodes.parents[node])[-1]
            elif role < BREAK and not nodes.is_leaf(node):
                opened.append(role)
                node += 1
                continue
            while True:  # Leave the element, and each ancestor that ends with it.
                self._leave(node, role)
                if not opened:
                    most = 0
                    break
                parent, following = nodes.parents[node], nodes.ends[node]
                tail = nodes.tail_or_space(node)
                self.is_abutting = not tail
                if tail:
                    self._add(tail, parent)
                end = nodes.ends[parent]
                if following < end:
                    node = following
                    break
                node, role = parent, opened.pop()
        self._end_block()
        self.box.end = len(self.layout.blocks)

    def _enter(self, node: int) -> int:
        """Read the text before the element's first child, and return its role in this walk."""
        nodes, layout = self.nodes, self.layout
        tag = nodes.tags[node]
        is_unread = tag in _NO_TEXT_TAGS and tag != "script"
        traits = SKIP if is_unread else self.scan.traits(node)
        role = self._role(node, tag, traits)
        text = nodes.text_or_space(node) if role < BREAK else ""
        if role == BOX:
            role = self._open_box(node, tag, traits)
        elif role < BREAK:
            if role == LINK:
                self.in_link += 1
            elif role == EMPHASIS:
                self.in_emphasis += 1
            elif tag == "img":
                self.images += 1
            if not self.texts:
                if text:
                    self.inline_classes, self.inline_tag = self.scan.classes(node), tag
            elif tag == "sup" and is_exponent(nodes, node, "".join(self.texts[-3:])):
                self.texts.append("^")
            elif self.is_abutting and self._stands_apart(node, text):
                self._add(" ", nodes.parents[node])
        elif role == BREAK:
            self._break_line(node)
        elif role == CODE:
            self._add_code(node)
        elif role == FORMULA:
            text = formula_text(nodes.element(node))
            layout.formulas.add(node)
        if not self.by_lines:
            if tag in INSET_TAGS and node not in self.removed:
                position, offset = len(layout.blocks), len(self.pieces)
                layout.insets.append(Inset(node, self.box, self.after, position, offset))
            if role == SKIP:
                layout.skipped.append(node)
            elif traits & IS_TARGET and role != CODE:
                layout.targets[node] = len(layout.blocks)
        if text and (role < BREAK or role == FORMULA):
            self.is_abutting = False
            self._add(text, node)
        return role

    def _role(self, node: int, tag: str, traits: int) -> int:
        role = traits & ROLE_BITS
        if node == self.bulk_start:
            return _BULK
        if role == SKIP:
            role = INLINE if self.reads_hidden and tag not in _NO_TEXT_TAGS else SKIP
        elif self.overrides and node in self.overrides:
            role = self.overrides[node]
        elif role == LINK and self.texts and tag == "button" and self.box.tag in HEADINGS:
            role = SKIP
        elif role == INLINE and not self.texts and "-" in tag and self._wraps_boxes(node, tag):
            role = BOX
        # A layout keeps hidden boxes, since a script may reveal them.
        if traits & HIDES and not self.reads_hidden and (self.by_lines or role != BOX):
            role = SKIP
        if role != SKIP and self.skip is not None and node != self.start and self.skip(node):
            role = SKIP
        is_asked_for = node == self.start and not self.skips_dialogs
        return INLINE if role == SKIP and (is_asked_for or tag in _SWALLOWING_TAGS) else role

    def _wraps_boxes(self, node: int, tag: str) -> bool:
        """Whether a custom element, such as `<user-comment>`, is laid out as a box."""
        if self.nodes.is_leaf(node) or tag in INSET_TAGS:
            return False
        return TAG_ROLES.get(self.nodes.tags[node + 1]) == BOX

    def _stands_apart(self, node: int, text: str) -> bool:
        """Whether a style sheet probably separates this element from the one that it touches."""
        # A <label> is often the title of a tab.
        is_control = self.nodes.tags[node] in ("button", "label")
        if is_control or self.scan.traits(self.nodes.parents[node]) & IS_FLEX:
            return True
        # A capital after a small letter or a digit suggests a new word, as when a brand and a
        # product each stand in a <span> of their own.
        last = self.texts[-1][-1]
        return text[:1].isupper() and (last.islower() or last.isdigit())

    def _open_box(self, node: int, tag: str, traits: int) -> int:
        """Begin a box and return `BOX`, or else return `CODE` or `SKIP` for code or furniture."""
        nodes = self.nodes
        classes, labels = self.scan.classes(node), ""
        if traits & IS_LABELLED:
            for name in nodes.keys(node):
                if name == "id" or name == "role" or name == "itemprop":
                    labels += nodes.get(node, name) + " "
        if traits & MAY_BE_CODE and not self.by_lines and self._is_bare_code(node):
            self._add_code(node)
            return CODE
        is_suspect = traits & MAY_BE_FURNITURE or labels or tag in FURNITURE_TAGS
        may_be_skipped = self.skips_dialogs and is_suspect and not self.texts
        if may_be_skipped and is_furniture(self.scan, node, classes + labels, self.skips_menus):
            return SKIP
        self._end_block()
        self.after = node
        if self.depth == _DEEPEST:
            return BOX
        self.depth += 1
        self.box = box = self._new_box(node, tag, self.box)
        box.classes, box.labels = classes, labels
        box.hidden = box.hidden or traits & HIDES != 0
        end = nodes.ends[node]
        may_be_long = end - node > JUDGED_ROWS and not (self.by_lines or self.removed)
        if may_be_long and (bulk := table_bulk(self.scan, node)):
            self.layout.bulks[bulk.table], self.bulk_start = bulk, bulk.first
        return BOX

    def _is_bare_code(self, box: int) -> bool:
        """Whether the box is a code block. If a descendant is one, record that in `overrides`."""
        from ..elements.bare_code import bare_code

        code = bare_code(self.scan, box)
        if code > box:
            self.overrides.setdefault(code, CODE)
        return code == box

    def _new_box(self, node: int, tag: str, parent: Box | None) -> Box:
        box = Box.__new__(Box)
        box.scan, box.node, box.tag, box.parent = self.scan, node, tag, parent
        box.classes = box.labels = ""
        box.start = box.end = len(self.layout.blocks)
        box.hidden = parent is not None and parent.hidden
        box.number = len(self.layout.boxes)
        self.layout.boxes.append(box)
        return box

    def _leave(self, node: int, role: int) -> None:
        if role == BOX and node == self.box.node:
            box = self.box
            self.depth -= 1
            if box.tag == "td" and not self.texts and box.start == len(self.layout.blocks):
                self._add_icon_label(node)
            self._end_block()
            box.end = len(self.layout.blocks)
            if box.end == box.start:
                self.layout.boxes.pop()
            self.box, self.after = box.parent or box, node
        elif role == LINK:
            self.in_link -= 1
        elif role == EMPHASIS:
            self.in_emphasis -= 1
        elif role in (BOX, _OPEN_BOX):
            self._end_block()

    def _add(self, text: str, holder: int) -> None:
        if text == " " or text.isspace():
            if not self.texts or self.texts[-1] == LINE_BREAK:
                return
            text = " "
        elif self.in_link or self.in_emphasis:
            length = len(text.strip())
            self.link_length += length if self.in_link else 0
            self.emphasis_length += length if self.in_emphasis else 0
        self.texts.append(text)
        self.pieces.append(text)
        self.pieces.append(holder)

    def _break_line(self, node: int) -> None:
        if self.texts and (self.by_lines or self.texts[-1] == LINE_BREAK):
            self._end_block()
            self.after = node
        elif self.texts:
            self.texts.append(LINE_BREAK)
            self.pieces += LINE_BREAK, node

    def _add_code(self, node: int) -> None:
        from ..elements.code import code_text

        self._end_block()
        self.after = node
        if code := code_text(self.scan, node, self.removed):
            box = self._new_box(node, "pre", self.box)
            box.classes = self.scan.classes(node)
            self._new_block(code, box)
            box.end += 1

    def _add_icon_label(self, cell: int) -> None:
        """In a table with headers, give a cell that holds only an icon the icon's label."""
        nodes = self.nodes
        for node in range(cell + 1, min(nodes.ends[cell], cell + 5)):
            label = nodes.get(node, "aria-label") or nodes.get(node, "title")
            if nodes.tags[node] in ("a", "button", "input") or self.scan.hides(node):
                return
            if nodes.tags[node] == "img":
                width = nodes.get(node, "width")
                is_small = width.isdecimal() and len(width) < 3 and int(width) <= _WIDEST_ICON
                is_icon = is_small or nodes.get(node, "src").endswith(".svg")
                label = (nodes.get(node, "alt") or label) if is_icon else ""
            elif not label and nodes.tags[node] in ("title", "span"):
                is_named = nodes.tags[node] == "title" or "icon" not in self.scan.classes(node)
                label = nodes.text(node) if is_named and node not in self.removed else ""
            if 0 < len(label.strip()) <= _LONGEST_ICON_LABEL:
                table = nodes.closest(cell, ("table",))
                if table >= 0 and nodes.first(("th",), table) >= 0:
                    self._add(label, cell)
                return

    def _end_block(self) -> None:
        if not self.texts:
            return
        text = (self.texts[0] if len(self.texts) == 1 else "".join(self.texts)).strip()
        if LINE_BREAK in text:
            text = "\n".join(filter(None, map(tidy, text.split(LINE_BREAK))))
        elif not text.isprintable() or "  " in text:
            text = tidy(text)
        if text:
            block, insets = self._new_block(text, self.box), self.layout.insets
            block.link_length, block.emphasis_length = self.link_length, self.emphasis_length
            block.inline_tag, block.inline_classes = self.inline_tag, self.inline_classes
            block.images, self.images = self.images, 0
            has_markup = len(self.texts) > 1 or self.pieces[1] != self.box.node
            if has_markup or (insets and insets[-1].box is self.box):
                block.pieces = tuple(self.pieces)
        self.texts.clear()
        self.pieces.clear()
        self.link_length = self.emphasis_length = 0
        self.inline_classes = self.inline_tag = ""

    def _new_block(self, text: str, box: Box) -> TextBlock:
        block = TextBlock.__new__(TextBlock)
        block.text, block.box, block.after, block.pieces = text, box, self.after, ()
        block.link_length = block.emphasis_length = block.images = 0
        block.inline_tag = block.inline_classes = ""
        self.layout.blocks.append(block)
        return block
