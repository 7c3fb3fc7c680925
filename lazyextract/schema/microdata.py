"""Microdata and RDFa Lite, read into the shape of JSON-LD."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..page.blocks import shown_lines
from ..page.page import Page, once_per_page
from ..source.nodes import Nodes
from ..source.tree import Element

# Without these limits, a page could make the work grow with the square of its size.
MOST_ITEMREFS = 100_000  # This many properties may be shared through `itemref`.
MOST_NESTED = 12  # Properties may nest this deep. Each repeats the text of those inside it.
_MOST_SHARED_NAMES = 8  # A property that several items share may have this many names.
_ADDRESS_ATTRIBUTES = {
    **dict.fromkeys(("a", "area", "link"), "href"),
    **dict.fromkeys(("audio", "embed", "iframe", "img", "source", "track", "video"), "src"),
    "object": "data",
}
_VALUE_ATTRIBUTES = {"data": "value", "meter": "value", "time": "datetime", "input": "value"}


class Syntax(NamedTuple):
    """A syntax's name, and its attributes for an item, its type, its `@id` and a property."""

    name: str
    scope: str
    type: str
    id: str
    property: str


MICRODATA = Syntax("microdata", "itemscope", "itemtype", "itemid", "itemprop")
RDFA = Syntax("rdfa", "typeof", "typeof", "resource", "property")


class Scope(dict[str, Any]):
    """One item. Each property is a list of scopes and elements, whose values are read on demand."""

    def __init__(self, element: Element, syntax: Syntax) -> None:
        self.element, self.syntax = element, syntax
        self.is_top = True
        if types := element.get(syntax.type, "").split():
            self["@type"] = types
        if identifier := element.get(syntax.id):
            self["@id"] = identifier


@once_per_page
def microdata_scopes(page: Page) -> dict[Element, Scope]:
    return _scopes(page.nodes, MICRODATA)


@once_per_page
def rdfa_scopes(page: Page) -> dict[Element, Scope]:
    return _scopes(page.nodes, RDFA)


def value_of(page: Page, element: Element, as_text: bool = False) -> str:
    """The value of a property's element. With `as_text`, a link gives its text if it has any."""
    key = value_of, element, as_text
    if key not in page.results:  # Many items and property names can share one long element.
        page.results[key] = _read_value(page, element, as_text)
    value: str = page.results[key]
    return value


def _read_value(page: Page, element: Element, as_text: bool) -> str:
    tag = str(element.tag)
    if (content := element.get("content")) is not None:
        return content.strip()
    if tag in _VALUE_ATTRIBUTES and (value := element.get(_VALUE_ATTRIBUTES[tag])):
        return value.strip()
    address = element.get("resource") or element.get(_ADDRESS_ATTRIBUTES.get(tag, "resource"))
    if address is None:
        return _text(page, element)
    text = _text(page, element) if as_text and tag == "a" else ""
    return text or page.absolute(address) or ""


def _text(page: Page, element: Element) -> str:
    """All the text in an element, hidden or not, with a line for each block."""
    lines = shown_lines(page.scan, page.nodes.number(element), hidden=True)
    return "\n".join(line.text for line in lines)


class _Owners(NamedTuple):
    """The items that own the properties inside an element."""

    end: int
    scope: Scope | None = None
    borrowers: Sequence[Scope] = ()
    """The items that name this element, or one around it, in their `itemref`."""
    depth: int = 0
    """The number of properties around this place."""


def _scopes(nodes: Nodes, syntax: Syntax) -> dict[Element, Scope]:
    """Every item by its element, in page order."""
    scopes = {node: Scope(nodes.element(node), syntax) for node in _having(nodes, syntax.scope)}
    if not scopes:
        return {}
    named = set(_having(nodes, syntax.property))
    borrowers = _borrowers(nodes, scopes)
    stack, spare = [_Owners(len(nodes.tags))], MOST_ITEMREFS
    for node in sorted({*scopes, *named, *borrowers}):
        while stack[-1].end <= node:
            stack.pop()
        _, scope, shared, depth = stack[-1]
        shared = borrowers.get(node, shared)
        if node in named and depth <= MOST_NESTED:
            owners = [] if scope is None else [scope]
            if spare > 0:
                owners += shared
                spare -= len(shared)
            value = scopes[node] if node in scopes else nodes.element(node)
            _add_property(owners, nodes.get(node, syntax.property), value)
        if node in scopes:
            stack.append(_Owners(nodes.ends[node], scopes[node], (), depth))
        else:
            stack.append(_Owners(nodes.ends[node], scope, shared, depth + (node in named)))
    return {scope.element: scope for scope in scopes.values()}


def _add_property(owners: list[Scope], names: str, value: Scope | Element) -> None:
    distinct = [name for name in dict.fromkeys(names.split()) if not name.startswith("@")]
    if len(owners) > 1:
        owners = list({id(owner): owner for owner in owners}.values())
        distinct = distinct[:_MOST_SHARED_NAMES]
    for owner in owners:
        for name in distinct if owner is not value else ():
            owner.setdefault(name, []).append(value)
            if isinstance(value, Scope):
                value.is_top = False


def _borrowers(nodes: Nodes, scopes: dict[int, Scope]) -> dict[int, list[Scope]]:
    """The elements that an `itemref` names, each with the items that name it."""
    by_id: dict[str, list[Scope]] = {}
    for node, scope in scopes.items():
        for identifier in nodes.get(node, "itemref").split():
            by_id.setdefault(identifier, []).append(scope)
    targets = _having(nodes, "id") if by_id else ()
    return {node: found for node in targets if (found := by_id.pop(nodes.get(node, "id"), None))}


def _having(nodes: Nodes, attribute: str) -> list[int]:
    """The elements with this attribute, except those in a `<template>`, which are not shown."""
    found = nodes.having(attribute)
    for template in nodes.find(("template",)) if found else ():
        del found[bisect_left(found, template) : bisect_left(found, nodes.ends[template])]
    return found
