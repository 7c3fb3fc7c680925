"""Defines the small, shallow tree from which both Markdown and HTML are written."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

from ..page.blocks import Box
from ..page.roles import HEADINGS

LISTS = ("ul", "ol")
LEAVES = HEADINGS | {"p", "pre", "dt", "summary", "header", "figcaption"}  # These hold no blocks.
# Most nodes share this dict, so `Node.set` makes a new dict and never changes the old one.
_NO_ATTRIBUTES: dict[str, str] = {}


class Node:
    """A node of the tree. Its tag is one of HTML's, or `math`, `callout`, `note` or `noteref`.

    `shown` is a leaf's plain text as it stands in `Document.text`, or None if that is unknown. It
    is empty for a caption, which `Document.text` omits. For a callout, it is the label, such as
    "Warning". `box` is where a heading stands on the page. `href` is a link's address. It is kept
    apart from `attributes`, so that a link needs no dict of its own.
    """

    __slots__ = ("attributes", "box", "children", "href", "shown", "tag")

    def __init__(
        self,
        tag: str,
        children: list[Child] | None = None,
        attributes: dict[str, str] | None = None,
        shown: str | None = None,
        box: Box | None = None,
        href: str = "",
    ) -> None:
        self.tag, self.shown, self.box, self.href = tag, shown, box, href
        self.children = [] if children is None else children
        self.attributes = attributes or _NO_ATTRIBUTES

    def get(self, name: str, default: str = "") -> str:
        return self.attributes.get(name, default)

    def set(self, name: str, value: str) -> None:
        self.attributes = {**self.attributes, name: value}

    @property
    def nodes(self) -> list[Node]:
        return [child for child in self.children if isinstance(child, Node)]

    @property
    def text(self) -> str:
        return "".join([each if isinstance(each, str) else each.text for each in self.children])

    def add(self, node: Node) -> Node:
        self.children.append(node)
        return node

    def resumed(self, index: int) -> Node:
        """Return an empty copy, to which the children from this index on can be added."""
        copy = Node(self.tag, [], self.attributes, None if self.shown else self.shown, self.box)
        if self.tag == "callout" and not index:
            copy.shown = self.shown
        elif self.tag == "table":
            copy.children = self.children[:1]
        elif self.tag == "tr":
            copy.children = [Node("td") for _ in range(index)]
        return copy

    def numbered(self) -> Iterator[tuple[int, Node]]:
        """Yield each child with the number that it has as an item of an ordered list."""
        number = 0
        for item in self.nodes:
            number = int(item.attributes.get("value", number + 1))
            yield number, item

    def last(self, *tags: str) -> Node | None:
        """Return the last child, if it has one of these tags."""
        child = self.children[-1] if self.children else None
        return child if isinstance(child, Node) and child.tag in tags else None


Child: TypeAlias = Node | str


def cells(row: Node) -> list[Node]:
    """Return a row's cells as nodes, even for a row that `is_bulk`."""
    if not is_bulk(row):
        return row.nodes
    return [Node("td", [Node("p", [text])] if text else []) for text in row.text.split("\t")]


def is_bulk(row: Node) -> bool:
    """Say whether a row is one string with tabs, as most rows of a long table are stored."""
    return row.tag == "tr" and bool(row.children) and isinstance(row.children[0], str)


def has_code_block(node: Node) -> bool:
    """Say whether a node holds several lines of code, which a line of a table cannot."""
    if node.tag == "table" and (last := node.last("tr")) and is_bulk(last):
        return False  # A code block is not worth breaking up a long table for.
    return "\n" in node.text if node.tag == "pre" else any(map(has_code_block, node.nodes))
