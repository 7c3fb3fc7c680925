"""The small, shallow tree from which both Markdown and HTML are written."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

from ..page.blocks import Box
from ..page.roles import HEADINGS

HEADING_BLOCKS = 2  # a heading that holds more was never closed
LISTS = ("ul", "ol")
LEAVES = HEADINGS | {"p", "pre", "dt", "summary", "header", "figcaption"}  # they hold no blocks


@dataclass(slots=True, eq=False)
class Node:
    """Tags are HTML's, and also `math`, `callout`, `note` (a footnote) and `noteref`."""

    tag: str
    children: list[Child] = field(default_factory=list)
    attributes: dict[str, str] = field(default_factory=dict)
    shown: str | None = None
    """For a leaf, what `text` has of it, where that is known: nothing, for a caption.
    For a callout, the line that only gave its kind."""
    box: Box | None = None
    """For a heading, where it stands on the page."""

    def get(self, name: str, default: str = "") -> str:
        return self.attributes.get(name, default)

    @property
    def nodes(self) -> list[Node]:
        return [child for child in self.children if isinstance(child, Node)]

    @property
    def text(self) -> str:
        return "".join(child if isinstance(child, str) else child.text for child in self.children)

    def add(self, node: Node) -> Node:
        self.children.append(node)
        return node

    def resumed(self, index: int) -> Node:
        """A copy to which the children from this index on can be added."""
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
        """The last child, if it has one of these tags."""
        child = self.children[-1] if self.children else None
        return child if isinstance(child, Node) and child.tag in tags else None


Child: TypeAlias = Node | str


def meant_tag(box: Box) -> str:
    """The box's tag, or the one that its role or class stands in for."""
    if "heading" in box.labels and box.tag not in HEADINGS and box.element.get("role") == "heading":
        tag = f"h{box.element.get('aria-level')}"
        return tag if tag in HEADINGS else "h2"
    return box.tag


def is_unclosed(heading: Box | None) -> bool:
    return heading is not None and heading.end - heading.start > HEADING_BLOCKS
