"""Where a box's content goes in the tree of nodes: in which list, quote, note or cell."""

from dataclasses import dataclass, replace
from itertools import islice

from ..page.blocks import Box
from ..page.roles import HEADINGS
from ..page.tables import Table
from ..page.tree import Element
from .nodes import LISTS, Node, is_unclosed, meant_tag
from .tables import span

DEEPEST = 16  # nested nodes; Markdown parsers give up at about 20, so deeper ones are flattened

_LEAVES = HEADINGS | {"dt", "summary"}
_ITEMS = {"ul": "li", "ol": "li", "dl": "dd"}
_SPANS = ("colspan", "rowspan")
_LONGEST_SPAN = 1000  # as in browsers


@dataclass(frozen=True, slots=True)
class Place:
    node: Node
    depth: int = 0
    leaf: str = "p"
    """The tag for text here."""
    leaf_box: Box | None = None

    def add(self, node: Node) -> Node:
        """Add a block; one that strayed between a list's items joins the item before."""
        parent, item = self.node, _ITEMS.get(self.node.tag)
        if item and node.tag not in (item, "dt"):
            parent = parent.last(item) or parent.add(Node(item))
        return parent.add(node)

    def open(self, node: Node) -> "Place":
        return Place(self.add(node), self.depth + 1)


class Containers:
    """Builds each container under `root` when first asked, so that none is empty."""

    def __init__(
        self, root: Node, whole: range, tables: dict[Element, Table], notes: dict[Box, str]
    ) -> None:
        self.root = Place(root)
        self.whole = whole
        """The blocks of the post or article. An item or a quote around them all is only a frame."""
        self.tables = tables
        self.notes = notes
        self.places: dict[Box | None, Place] = {None: self.root}
        self.cells: dict[Element, Node] = {}
        self.resumed: dict[Box, str | None] = {}

    def place(self, box: Box) -> Place:
        unknown = []
        outer: Box | None = box
        while outer and outer not in self.places and not self._is_frame(outer):
            unknown.append(outer)
            outer = outer.parent
        place = self.places.get(outer, self.root)
        for inner in reversed(unknown):
            place = self.places[inner] = self._enter(inner, place)
        return place

    def _is_frame(self, box: Box) -> bool:
        if box.start > self.whole.start or box.end < self.whole.stop:
            return False
        if self.root.node.tag != "article" and len(self.whole) == 1:
            return False
        return box.tag not in (*_ITEMS, "table", "tbody", "thead", "tr", "pre", *HEADINGS)

    def _enter(self, box: Box, place: Place) -> Place:
        tag, element = meant_tag(box), box.element
        if table := self.tables.get(element):
            return Place(self._cell(table, element, place), DEEPEST - 4)
        if box in self.notes:
            return self._note(box)
        if tag in _LEAVES and (tag != "dt" or place.node.tag == "dl"):
            return replace(place, leaf=tag, leaf_box=box)
        if place.leaf != "p" and is_unclosed(box.parent):
            place = replace(place, leaf="p")
        if tag == _ITEMS.get(place.node.tag):
            if tag == "li" and not place.node.children and (value := _number(element, "value")):
                place.node.attributes["start"] = value
            return place.open(Node(tag))
        if place.depth + 2 > DEEPEST or box.start == box.end:
            return place
        if tag == "li":
            orphans = place.node.last("ul") or place.add(Node("ul"))
            return Place(orphans.add(Node("li")), place.depth + 2)
        if tag in (*LISTS, "dl", "blockquote"):
            start = tag == "ol" and (self.resumed.get(box) or _number(element, "start"))
            return place.open(Node(tag, [], {"start": start} if start else {}))
        return place

    def _note(self, box: Box) -> Place:
        """A note leaves its list; items that nothing refers to go on in a new one after it."""
        label = self.notes[box]
        if box.parent and box.parent.tag in (*LISTS, "dl"):
            self.places.pop(box.parent, None)
            self.resumed[box.parent] = str(int(label) + 1) if label.isdecimal() else None
        return self.root.open(Node("note", [], {"label": label}))

    def _cell(self, table: Table, cell: Element, place: Place) -> Node:
        if cell not in self.cells:
            node = place.add(Node("table"))
            for row in table.rows:
                in_head = bool(row) and _is_in_head(row[0])
                self.cells.update({element: _cell_node(element, in_head) for element in row})
                node.add(Node("tr", [self.cells[element] for element in row]))
        return self.cells[cell]


def _is_in_head(cell: Element) -> bool:
    return any(outer.tag == "thead" for outer in islice(cell.iterancestors(), 2))


def _cell_node(element: Element, in_head: bool) -> Node:
    spans = {name: span(element, name) for name in element.attrib if name in _SPANS}
    attributes = {name: str(min(size, _LONGEST_SPAN)) for name, size in spans.items() if size > 1}
    return Node("th" if in_head else str(element.tag), [], attributes)


def _number(element: Element, name: str) -> str | None:
    value = element.get(name, "").strip()
    return value if value.isascii() and value.isdigit() and len(value) < 9 else None
