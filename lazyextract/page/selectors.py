"""Finds the elements that a CSS selector matches, and makes a selector for given elements."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..rules import Rule, xpaths
from ..source.nodes import Nodes
from ..source.tree import Element, tidy

if TYPE_CHECKING:
    from .page import Page
    from .scan import Scan

TOO_DEEP = "(nested too deep for a selector)"
_MOST_STEPS = 100  # The selector's parser recurses once for each step.
# These tags hold no text, so an attribute gives their value.
_VALUE_ATTRIBUTES = {"meta": "content", "link": "href", "img": "src"}
_ATTRIBUTES = ("property", "name", "itemprop", "rel", "http-equiv")
# A class or id with a long number belongs to one post, and would not match the site's other pages.
_REUSABLE_NAME = re.compile(r"(?!.*\d{3})[A-Za-z_][\w-]{0,60}")
_PLAIN_VALUE = re.compile(r"[\w:. /-]{1,80}")
_PLAIN_TAG = re.compile(r"[a-z][a-z\d-]*+")


def select(tree: Element, css: str) -> list[Element]:
    """The matching elements, in document order. A bad selector raises `ValueError`."""
    # libxml2 takes quadratic time for an XPath union, so each selector of a list is run separately.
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
        from .blocks import shown_text  # blocks.py imports page.py, which imports this module.

        if attribute := self.attribute or _VALUE_ATTRIBUTES.get(scan.nodes.tags[node]):
            return dict(scan.nodes.element(node).items()).get(attribute, "")
        return shown_text(scan, node)


class Origin(NamedTuple):
    """The elements that gave a value. `str()` builds their selector, which is slow."""

    page: Page
    nodes: Sequence[int]
    attribute: str | None = None

    def __str__(self) -> str:
        return selector_for(self.page, *self.nodes, attribute=self.attribute)


def selector_for(page: Page, *nodes: int, attribute: str | None = None) -> str:
    """Return a selector for these elements and no others, such as `p.byline a[rel="author"]`."""
    index = page.results.get(_Index) or page.results.setdefault(_Index, _Index(page.nodes))
    wanted = sorted(set(nodes))
    parts = [shared] if (shared := index.shared(wanted)) else list(map(index.path, wanted))
    if TOO_DEEP in parts:
        return TOO_DEEP
    return ", ".join(parts) + (f"::attr({attribute})" if attribute else "")


class _Index:
    """Knows the elements that each name matches. It is built only for an explanation.

    A name is a selector without combinators, such as `p.byline`. An anchor is an element with a
    name that no other element has.
    """

    def __init__(self, nodes: Nodes) -> None:
        self.nodes = nodes
        self.names = [_names(nodes, node) for node in range(len(nodes.tags))]
        self.matches: dict[str, list[int]] = {}
        for node, names in enumerate(self.names):
            for name in names:
                self.matches.setdefault(name, []).append(node)
        self.anchors = {0: ":root"} | {
            found[0]: next(name for name in self.names[found[0]] if len(self.matches[name]) == 1)
            for found in self.matches.values()
            if len(found) == 1
        }
        self.steps: dict[int, str] = {}

    def shared(self, wanted: list[int]) -> str | None:
        """Return one selector that matches exactly these elements, or None.

        It is a name by itself if possible, and otherwise an anchor followed by a name.
        """
        names = [n for n in self.names[wanted[0]] if all(n in self.names[one] for one in wanted)]
        if whole := next((name for name in names if self.matches[name] == wanted), None):
            return whole
        for outer in self.nodes.ancestors(wanted[0], _MOST_STEPS):
            if outer in self.anchors and wanted[-1] < (end := self.nodes.ends[outer]):
                for name in names:
                    found = self.matches[name]
                    if bisect_left(found, end) - bisect_left(found, outer + 1) == len(wanted):
                        return f"{self.anchors[outer]} {name}"
                break
        return None

    def path(self, node: int) -> str:
        """Return the steps from the nearest anchor down to the element, child by child."""
        steps: list[str] = []
        while node not in self.anchors:
            if len(steps) == _MOST_STEPS:
                return TOO_DEEP
            if node not in self.steps:
                self._tell_children_apart(self.nodes.parents[node])
            steps.append(self.steps[node])
            node = self.nodes.parents[node]
        return " > ".join([self.anchors[node], *reversed(steps)])

    def _tell_children_apart(self, parent: int) -> None:
        children = self.nodes.children(parent)
        counts = Counter(name for child in children for name in self.names[child])
        for place, child in enumerate(children, 1):
            name = next(iter(self.names[child]), "*")
            self.steps[child] = name if counts[name] == 1 else f"{name}:nth-child({place})"


def _names(nodes: Nodes, node: int) -> list[str]:
    """Return the names that match an element, the most descriptive first and its bare tag last."""
    tag = nodes.tags[node]
    if not _PLAIN_TAG.fullmatch(tag):
        return []
    values = ((key, nodes.get(node, key)) for key in _ATTRIBUTES)
    marks = [f'[{key}="{value}"]' for key, value in values if _PLAIN_VALUE.fullmatch(value)]
    if _REUSABLE_NAME.fullmatch(identifier := nodes.get(node, "id")):
        marks.append(f"#{identifier}")
    classes = dict.fromkeys(re.split(r"[ \t\r\n]++", nodes.get(node, "class")))
    marks += [f".{name}" for name in classes if _REUSABLE_NAME.fullmatch(name)]
    return [*(tag + mark for mark in marks), tag]
