"""The small, shallow tree from which both Markdown and HTML are written."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TypeAlias

from ..page.tree import Element

HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
HEADING_BLOCKS = 2  # a heading that holds more was never closed
LISTS = ("ul", "ol")


@dataclass(slots=True, eq=False)
class Node:
    """Tags are HTML's, and also `math`, `note` (a footnote) and `noteref` (a reference to one)."""

    tag: str
    children: list[Child] = field(default_factory=list)
    attributes: dict[str, str] = field(default_factory=dict)
    cell: Element | None = None
    """For a table cell, its element."""

    @property
    def nodes(self) -> list[Node]:
        return [child for child in self.children if isinstance(child, Node)]

    @property
    def text(self) -> str:
        return "".join(child if isinstance(child, str) else child.text for child in self.children)

    def add(self, node: Node) -> Node:
        self.children.append(node)
        return node

    def last(self, *tags: str) -> Node | None:
        """The last child, if it has one of these tags."""
        child = self.children[-1] if self.children else None
        return child if isinstance(child, Node) and child.tag in tags else None


Child: TypeAlias = Node | str
