"""Finds where a box's content goes in the tree of nodes: in which list, quote, callout or cell."""

from ..elements.callouts import CALLOUT_NAMES, callout_kind
from ..elements.headings import is_unclosed, meant_tag
from ..elements.tables import Table, span
from ..page.blocks import Box
from ..page.roles import HEADINGS
from ..page.runs import RunReader
from .nodes import Node

DEEPEST = 16  # Markdown parsers give up at about 20 levels, so deeper nodes are flattened.

_LEAVES = HEADINGS | {"dt", "summary"}
_ITEMS = {"ul": "li", "ol": "li", "dl": "dd"}
_NEVER_WRAPPERS = HEADINGS | {*_ITEMS, "table", "tbody", "thead", "tr", "pre"}
_TICKS = {"true": True, "false": False}
_SPANS = ("colspan", "rowspan")
_LONGEST_SPAN = 1000  # Browsers have the same limit.


class Place:
    """A node that blocks are added to. Text added here gets the tag in `leaf`, such as "p"."""

    __slots__ = ("depth", "leaf", "leaf_box", "node")

    def __init__(self, node: Node, depth: int = 0, leaf: str = "p", box: Box | None = None) -> None:
        self.node, self.depth, self.leaf, self.leaf_box = node, depth, leaf, box

    def add(self, node: Node) -> Node:
        """Add a block. One that stands between a list's items joins the item before it."""
        parent, item = self.node, _ITEMS.get(self.node.tag)
        if item and node.tag not in (item, "dt"):
            parent = parent.last(item) or parent.add(Node(item))
        return parent.add(node)

    def open(self, node: Node) -> "Place":
        return Place(self.add(node), self.depth + 1)


class Containers:
    """Builds each container under `root` when it is first needed, so that none is empty.

    `whole` is the range of the blocks of the article, post or note.
    """

    def __init__(
        self,
        reader: RunReader,
        root: Node,
        whole: range,
        tables: dict[int, Table],
        ticks: dict[Box, bool],
    ) -> None:
        self.reader, self.nodes = reader, reader.layout.nodes
        self.root = Place(root)
        self.start, self.end = whole.start, whole.stop
        self.tables = tables
        self.ticks = ticks
        self.places: dict[Box | None, Place] = {}
        """The places of the boxes around the latest block, the outermost first."""
        self.cells: dict[int, Node] = {}

    def place(self, box: Box) -> Place:
        unknown = []
        outer: Box | None = box
        while outer and outer not in self.places and not self._is_wrapper(outer):
            unknown.append(outer)
            outer = outer.parent
        while self.places and next(reversed(self.places)) is not outer:
            self.places.popitem()  # That box has ended.
        place = self.places.get(outer, self.root)
        for inner in reversed(unknown):
            place = self.places[inner] = self._enter(inner, place)
        return place

    def _is_wrapper(self, box: Box) -> bool:
        """Say whether a box, such as an item or a quote, only wraps the whole content."""
        if box.start > self.start or box.end < self.end:
            return False
        if self.root.node.tag == "note":
            return True
        if self.root.node.tag != "article" and self.end - self.start == 1:
            return False
        return box.tag not in _NEVER_WRAPPERS

    def _enter(self, box: Box, place: Place) -> Place:
        tag, nodes = meant_tag(box) if "heading" in box.labels else box.tag, self.nodes
        if table := self.tables.get(box.node):
            return Place(self._cell(table, box.node, place), DEEPEST - 4)
        if box.classes and box.end - box.start == 1 and _is_callout_title(box, place.node):
            tag = "summary"
        if tag in _LEAVES and (tag != "dt" or place.node.tag == "dl"):
            return Place(place.node, place.depth, tag, box)
        if place.leaf != "p" and is_unclosed(box.parent):
            place = Place(place.node, place.depth)
        if tag == _ITEMS.get(place.node.tag):
            checked = nodes.get(box.node, "data-checked") or nodes.get(box.node, "aria-checked")
            ticked = self.ticks.get(box, _TICKS.get(checked))
            item = Node(tag, [], {} if ticked is None else {"task": " x"[ticked]})
            if place.node.tag == "ol" and box in self.reader.item_numbers():
                item.set("value", str(self.reader.item_numbers()[box]))
            return place.open(item)
        if place.depth + 2 > DEEPEST or box.start == box.end:
            return place
        if tag == "li":
            orphans = place.node.last("ul") or place.add(Node("ul"))
            return Place(orphans.add(Node("li")), place.depth + 2)
        may_be_callout = "note" in box.labels or (box.classes and CALLOUT_NAMES.passes(box.classes))
        if may_be_callout and (kind := callout_kind(box)):
            if place.node.tag != "callout":
                return place.open(Node("callout", [], {"kind": kind}))
            # A callout within a callout is a single one, whose outer box is only a wrapper.
            if kind != "NOTE" and not place.node.children:
                place.node.set("kind", kind)
            return place
        if tag in _ITEMS or tag == "blockquote":
            return place.open(Node(tag))
        return place

    def interrupt(self, box: Box) -> None:
        """End a list that a note was taken out of, so that later items go into a new one."""
        item = box if box.tag in ("li", "dd", "dt") else box.parent
        if item and item.parent and item.parent.tag in _ITEMS:
            self.places.pop(item.parent, None)

    def _cell(self, table: Table, cell: int, place: Place) -> Node:
        """Return the node for a cell. The whole table is built when its first cell is asked for."""
        if cell not in self.cells:
            node, in_head, tags = place.add(Node("table")), True, self.nodes.tags
            for row in table.rows:
                around = self.nodes.ancestors(row[0], 2) if in_head and row else []
                in_head = any(tags[outer] == "thead" for outer in around)
                line = node.add(Node("tr"))
                for each in row:
                    self.cells[each] = added = line.add(Node("th" if in_head else tags[each]))
                    for name in self.nodes.keys(each):
                        if name in _SPANS and (size := span(self.nodes.get(each, name))) > 1:
                            added.set(name, str(min(size, _LONGEST_SPAN)))
            if table.bulk:
                end = table.body_end
                node.children[end:end] = [Node("tr", [text]) for text in table.bulk.rows]
        return self.cells[cell]


def _is_callout_title(box: Box, around: Node) -> bool:
    """Say whether a box is named as a callout's title, or as any title if it opens a callout."""
    if around.tag == "callout" and not around.children:
        return "title" in box.classes.lower() or "heading" in box.classes.lower()
    return "admonition-title" in box.classes
