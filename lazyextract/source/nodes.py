"""A tree as a flat table, in which an element is a number. Such a number is called a node."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator

from .reader import Reader
from .sieve import Sieve

_FEW = 6  # Looking at this many nodes costs less than a search in the index of tags.


class Nodes(Reader):
    """The columns of `Reader`, with methods that search them and move between elements.

    A method that returns one node returns -1 if there is no such element.
    """

    def find(self, tags: Collection[str], within: int = 0) -> list[int]:
        """The nodes with one of these tags, in document order.

        Only `within` and its descendants are searched.
        """
        found: list[int] = []
        for tag in tags:
            nodes = self.by_tag.get(tag)
            if nodes is not None:
                found += nodes[bisect_left(nodes, within) : bisect_left(nodes, self.ends[within])]
        if len(tags) > 1:
            found.sort()
        return found

    def first(self, tags: Collection[str], within: int = 0) -> int:
        """The first node that `find` would give, without the cost of listing the others."""
        end = first = self.ends[within]
        if end - within <= _FEW:
            for node in range(within, end):
                if self.tags[node] in tags:
                    return node
            return -1
        for tag in tags:
            nodes = self.by_tag.get(tag)
            if nodes is not None:
                place = bisect_left(nodes, within)
                if place < len(nodes) and nodes[place] < first:
                    first = nodes[place]
        return first if first < end else -1

    def how_many(self, tag: str, within: int) -> int:
        """How many nodes `find` would give for this tag, without the cost of listing them."""
        nodes = self.by_tag.get(tag, ())
        return bisect_left(nodes, self.ends[within]) - bisect_left(nodes, within)

    def having(self, attribute: str) -> list[int]:
        """The nodes that have this attribute, in document order."""
        return [n for n in range(len(self.tags)) if self.get(n, attribute, None) is not None]

    def sifted(self, nodes: Iterable[int], attribute: str, sieve: Sieve) -> list[int]:
        """Those of the nodes whose value of this attribute passes the sieve."""
        return [node for node in nodes if sieve.passes(self.get(node, attribute))]

    def containing(self, fragment: str) -> list[int]:
        """The nodes whose text before their first child holds this fragment."""
        return [node for node in range(len(self.tags)) if fragment in self.text_or_space(node)]

    def holds(self, outer: int, inner: int) -> bool:
        """Whether `inner` is `outer` or one of its descendants."""
        return outer <= inner < self.ends[outer]

    def is_leaf(self, node: int) -> bool:
        end: int = self.ends[node]
        return end == node + 1

    def children(self, node: int) -> list[int]:
        found = []
        child, end = node + 1, self.ends[node]
        while child < end:
            found.append(child)
            child = self.ends[child]
        return found

    def next(self, node: int) -> int:
        """The next sibling."""
        return self.ends[node] if node and self.ends[node] < self.ends[self.parents[node]] else -1

    def previous(self, node: int) -> int:
        """The previous sibling."""
        parent, before = self.parents[node], node - 1
        if before == parent:
            return -1
        while self.parents[before] != parent:
            before = self.parents[before]
        return before

    def text_before(self, node: int) -> str:
        """The text just before the element, back to its previous sibling or its parent's start."""
        before = self.previous(node)
        return self.tail(before) if before >= 0 else self.text(node - 1) if node else ""

    def ancestors(self, node: int, most: int = -1) -> list[int]:
        """The node's ancestors from its parent upwards: all, or only the nearest `most`."""
        found: list[int] = []
        node = self.parents[node]
        while node >= 0 and len(found) != most:
            found.append(node)
            node = self.parents[node]
        return found

    def texts(self, node: int) -> Iterator[str]:
        """Every text in the element as it is written, whether a reader sees it or not."""
        opened: list[int] = []
        for inner in range(node, self.ends[node]):
            if text := self.text(inner):
                yield text
            opened.append(inner)
            while len(opened) > 1 and self.ends[opened[-1]] == inner + 1:
                if text := self.tail(opened.pop()):
                    yield text

    def closest(self, node: int, tags: Collection[str]) -> int:
        """The node itself or its nearest ancestor that has one of these tags."""
        while node >= 0 and self.tags[node] not in tags:
            node = self.parents[node]
        return node
