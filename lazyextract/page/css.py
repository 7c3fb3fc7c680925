"""Reading a page through CSS selectors."""

from ..rules import Rule
from ..source.nodes import Nodes
from ..source.tree import Element, tidy
from ..xpaths import xpaths
from .scan import Scan

# These tags hold no text, so an attribute gives their value.
_VALUE_ATTRIBUTES = {"meta": "content", "link": "href", "img": "src"}


def select(tree: Element, css: str) -> list[Element]:
    """The matching elements, in document order. A bad selector raises `ValueError`."""
    # libxml2 takes quadratic time for a union, so the parts run one by one.
    matches: list[list[Element]] = [tree.xpath(path) for path in xpaths(css)]
    if len(matches) == 1:
        return matches[0]
    matched = set().union(*matches)
    return [element for element in tree.iter() if element in matched]


class Selector(Rule):
    """A site rule, applied to a tree."""

    def elements(self, tree: Element) -> list[Element]:
        return select(tree, self.css)

    def nodes(self, nodes: Nodes) -> list[int]:
        return list(map(nodes.number, self.elements(nodes.root)))

    def values(self, scan: Scan) -> list[str]:
        """The text or attribute of each matching element, unless it is empty."""
        values = (tidy(self._read(scan, node)) for node in self.nodes(scan.nodes))
        return list(filter(None, values))

    def _read(self, scan: Scan, node: int) -> str:
        from .blocks import shown_text  # It imports `Page`, which imports this module.

        if attribute := self.attribute or _VALUE_ATTRIBUTES.get(scan.nodes.tags[node]):
            return dict(scan.nodes.element(node).items()).get(attribute, "")
        return shown_text(scan, node)
