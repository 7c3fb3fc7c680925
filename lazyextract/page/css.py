"""Reading a page through CSS selectors."""

from ..rules import Rule
from ..source.tree import Element, tidy
from ..xpaths import xpaths
from .shown import shown_text

_VALUE_ATTRIBUTES = {"meta": "content", "link": "href", "img": "src"}  # these hold no text


def select(tree: Element, css: str) -> list[Element]:
    """The matching elements in document order; `ValueError` for a bad selector."""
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

    def values(self, tree: Element) -> list[str]:
        """What each matching element says, leaving out those that say nothing."""
        return [value for element in self.elements(tree) if (value := tidy(self._read(element)))]

    def _read(self, element: Element) -> str:
        if self.attribute:
            return dict(element.items()).get(self.attribute, "")
        if element.tag in _VALUE_ATTRIBUTES:
            return element.get(_VALUE_ATTRIBUTES[element.tag], "")
        return shown_text(element)
