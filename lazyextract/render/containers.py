"""Where a box's content goes in the tree of nodes: in which list, quote, callout or cell."""

from dataclasses import dataclass
from itertools import islice

from ..content.runs import RunReader
from ..elements.tables import Table
from ..page.blocks import Box
from ..page.roles import HEADINGS
from ..source.tree import Element
from .callouts import callout_kind, is_callout_title
from .nodes import LISTS, Node, is_unclosed, meant_tag
from .tables import span

DEEPEST = 16  # nested nodes; Markdown parsers give up at about 20, so deeper ones are flattened

_LEAVES = HEADINGS | {"dt", "summary"}
_ITEMS = {"ul": "li", "ol": "li", "dl": "dd"}
_TICKS: dict[str | None, bool] = {"true": True, "false": False}
_SPANS = ("colspan", "rowspan")
_LONGEST_SPAN = 1000  # as in browsers


@dataclass(slots=True)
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
        self,
        reader: RunReader,
        root: Node,
        whole: range,
        tables: dict[Element, Table],
        ticks: dict[Box, bool],
    ) -> None:
        self.reader = reader
        self.root = Place(root)
        self.whole = whole
        """The blocks of the post or article. An item or a quote around them all is only a frame."""
        self.tables = tables
        self.ticks = ticks
        self.places: dict[Box | None, Place] = {None: self.root}
        self.cells: dict[Element, Node] = {}

    def place(self, box: Box) -> Place:
        if place := self.places.get(box):
            return place
        if (place := self.places.get(box.parent)) and not self._is_frame(box):
            place = self.places[box] = self._enter(box, place)
            return place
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
        if self.root.node.tag == "note":
            return True
        if self.root.node.tag != "article" and len(self.whole) == 1:
            return False
        return box.tag not in (*_ITEMS, "table", "tbody", "thead", "tr", "pre", *HEADINGS)

    def _enter(self, box: Box, place: Place) -> Place:
        tag, element = meant_tag(box), box.element
        if table := self.tables.get(element):
            return Place(self._cell(table, element, place), DEEPEST - 4)
        if box.end - box.start == 1 and is_callout_title(box, place.node):
            tag = "summary"
        if tag in _LEAVES and (tag != "dt" or place.node.tag == "dl"):
            return Place(place.node, place.depth, tag, box)
        if place.leaf != "p" and is_unclosed(box.parent):
            place = Place(place.node, place.depth)
        if tag == _ITEMS.get(place.node.tag):
            ticked = self.ticks.get(
                box, _TICKS.get(element.get("data-checked") or element.get("aria-checked"))
            )
            item = Node(tag, [], {} if ticked is None else {"task": " x"[ticked]})
            if place.node.tag == "ol" and box in self.reader.item_numbers:
                item.attributes["value"] = str(self.reader.item_numbers[box])
            return place.open(item)
        if place.depth + 2 > DEEPEST or box.start == box.end:
            return place
        if tag == "li":
            orphans = place.node.last("ul") or place.add(Node("ul"))
            return Place(orphans.add(Node("li")), place.depth + 2)
        if (box.classes or box.labels) and (kind := callout_kind(box)):
            if place.node.tag != "callout":
                return place.open(Node("callout", [], {"kind": kind}))
            if kind != "NOTE" and not place.node.children:  # the outer one was only its wrapper
                place.node.attributes["kind"] = kind
            return place
        if tag in (*LISTS, "dl", "blockquote"):
            return place.open(Node(tag))
        return place

    def interrupt(self, box: Box) -> None:
        """A note has left its list, so items that nothing refers to go on in a new one."""
        item = box if box.tag in ("li", "dd", "dt") else box.parent
        if item and item.parent and item.parent.tag in (*LISTS, "dl"):
            self.places.pop(item.parent, None)

    def _cell(self, table: Table, cell: Element, place: Place) -> Node:
        if cell not in self.cells:
            node, in_head = place.add(Node("table")), True
            for row in table.rows:
                in_head = in_head and bool(row) and _is_in_head(row[0])
                cells = [_cell_node(element, in_head) for element in row]
                self.cells.update(zip(row, cells, strict=True))
                node.add(Node("tr", [*cells]))
            if table.bulk:
                end = table.body_end
                node.children[end:end] = (Node("tr", [*texts]) for texts in table.bulk.rows)
        return self.cells[cell]


def _is_in_head(cell: Element) -> bool:
    return any(outer.tag == "thead" for outer in islice(cell.iterancestors(), 2))


def _cell_node(element: Element, in_head: bool) -> Node:
    if not (names := element.keys()):
        return Node("th" if in_head else str(element.tag))
    spans = {name: span(element, name) for name in names if name in _SPANS}
    attributes = {name: str(min(size, _LONGEST_SPAN)) for name, size in spans.items() if size > 1}
    return Node("th" if in_head else str(element.tag), [], attributes)
