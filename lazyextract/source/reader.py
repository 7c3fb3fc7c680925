"""Reads a tree's elements by number, through lxml's objects.

This is the only module that is written twice. Where the package is compiled, reader.pyx takes its
place and reads libxml2's structs directly. Both must give the same answers.
"""

from collections.abc import Sequence
from typing import TypeVar, overload

from lxml import etree

from .tree import Element

COMPILED = False

T = TypeVar("T")


class Reader:
    """A table of a tree's elements, numbered in document order from 0 for the root.

    Comments, processing instructions and entities have no number, and the text around them is
    joined.
    """

    def __init__(self, root: Element) -> None:
        self.root = root if isinstance(root.tag, str) else etree.Element("html")
        self._elements = elements = list(self.root.iter("*"))
        self._numbers = numbers = dict(zip(elements, range(len(elements)), strict=True))
        self.tags: list[str] = [element.tag for element in elements]  # type: ignore[misc]
        self.parents = [numbers.get(element.getparent(), -1) for element in elements]  # type: ignore[arg-type]
        """The root's parent is -1."""
        self.ends = ends = list(range(1, len(elements) + 1))
        """The descendants of `node` are `range(node + 1, ends[node])`."""
        for node, parent in zip(range(len(ends) - 1, 0, -1), reversed(self.parents), strict=False):
            if ends[node] > ends[parent]:
                ends[parent] = ends[node]
        self.by_tag: dict[str, list[int]] = {tag: [] for tag in self.tags}
        """The nodes that have each tag, in document order."""
        for node, tag in enumerate(self.tags):
            self.by_tag[tag].append(node)
        others = self.root.iter(etree.Comment, etree.PI, etree.Entity)
        self._has_others = next(others, None) is not None

    def text(self, node: int) -> str:
        """The text between the element's start and its first child."""
        element = self._elements[node]
        text = element.text or ""
        return text + _text_after(next(iter(element), None)) if self._has_others else text

    def tail(self, node: int) -> str:
        """The text between the element's end and its next sibling."""
        if not node:
            return ""
        element = self._elements[node]
        text = element.tail or ""
        return text + _text_after(element.getnext()) if self._has_others else text

    # In reader.pyx, these two return " " for a text that is only whitespace. Most texts are, so few
    # strings have to be made.
    text_or_space, tail_or_space = text, tail

    def keys(self, node: int) -> Sequence[str]:
        """The names of the element's attributes."""
        return self._elements[node].keys()

    @overload
    def get(self, node: int, name: str) -> str: ...
    @overload
    def get(self, node: int, name: str, default: T) -> str | T: ...
    def get(self, node: int, name: str, default: object = "") -> object:
        """The value of an attribute. A missing one is empty, unless another default is given."""
        return self._elements[node].get(name, default)

    def element(self, node: int) -> Element:
        return self._elements[node]

    def number(self, element: Element) -> int:
        """The element's number, or -1 if it is not in this tree."""
        return self._numbers.get(element, -1)

    def pin(self) -> None:
        """Keep every element alive, even if a user deletes part of the tree.

        Call this before a user gets an element. This reader has nothing to do, because it holds a
        Python object for every element, and lxml never frees an element that has one.
        """


def _text_after(other: Element | None) -> str:
    """The text that follows `other` and its next siblings, as long as they are not elements."""
    texts = []
    while other is not None and not isinstance(other.tag, str):
        texts.append(other.tail or "")
        other = other.getnext()
    return "".join(texts)
