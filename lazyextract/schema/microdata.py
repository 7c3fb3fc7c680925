"""Microdata and RDFa Lite, read into the shape of JSON-LD."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ..page.lines import text_of
from ..page.page import Page, once_per_page
from ..source.tree import Element

MOST_ITEMREFS = 100_000  # properties shared through `itemref`, which could else be quadratic
MOST_NESTED = 12  # properties inside one another, each of which holds the text of the next
_ADDRESS_ATTRIBUTES = {
    **dict.fromkeys(("a", "area", "link"), "href"),
    **dict.fromkeys(("audio", "embed", "iframe", "img", "source", "track", "video"), "src"),
    "object": "data",
}
_VALUE_ATTRIBUTES = {"data": "value", "meter": "value", "time": "datetime", "input": "value"}


class Syntax(NamedTuple):
    """The attributes that open an item, and give its type, its `@id` and a property's name."""

    name: str
    scope: str
    type: str
    id: str
    property: str


MICRODATA = Syntax("microdata", "itemscope", "itemtype", "itemid", "itemprop")
RDFA = Syntax("rdfa", "typeof", "typeof", "resource", "property")


class Scope(dict[str, Any]):
    """One item. A property is a list of scopes, and of elements whose value is read on demand."""

    def __init__(self, element: Element, syntax: Syntax) -> None:
        self.element, self.syntax = element, syntax
        self.is_top = True
        if types := element.get(syntax.type, "").split():
            self["@type"] = types
        if identifier := element.get(syntax.id):
            self["@id"] = identifier


@once_per_page
def microdata_scopes(page: Page) -> dict[Element, Scope]:
    return _scopes(page.tree, MICRODATA)


@once_per_page
def rdfa_scopes(page: Page) -> dict[Element, Scope]:
    return _scopes(page.tree, RDFA)


def value_of(page: Page, element: Element, as_text: bool = False) -> str:
    """What a property's element says. With `as_text`, a link gives its text before its address."""
    tag = str(element.tag)
    if (content := element.get("content")) is not None:
        return content.strip()
    if tag in _VALUE_ATTRIBUTES and (value := element.get(_VALUE_ATTRIBUTES[tag])):
        return value.strip()
    address = element.get("resource") or element.get(_ADDRESS_ATTRIBUTES.get(tag, "resource"))
    if address is None:
        return text_of(element)
    text = text_of(element) if as_text and tag == "a" else ""
    return text or page.absolute(address) or ""


def _scopes(tree: Element, syntax: Syntax) -> dict[Element, Scope]:
    """Every item by its element, in the page's order."""
    scopes = {element: Scope(element, syntax) for element in _with(tree, syntax.scope)}
    if not scopes:
        return scopes
    named = dict.fromkeys(_with(tree, syntax.property))
    borrowers = _borrowers(tree, scopes)
    place_of = _places(scopes, named, borrowers)
    spare = MOST_ITEMREFS
    for element in named:
        place = place_of(element.getparent())
        owners = [place.scope] if place.scope is not None else []
        if spare > 0:
            owners += borrowers.get(element) or place.borrowers
            spare -= max(len(owners) - 1, 0)
        if place.depth > MOST_NESTED:
            continue
        value = scopes.get(element, element)
        for owner in {id(owner): owner for owner in owners if owner is not value}.values():
            for name in dict.fromkeys(element.get(syntax.property, "").split()):
                if not name.startswith("@"):
                    owner.setdefault(name, []).append(value)
                    if isinstance(value, Scope):
                        value.is_top = False
    return scopes


class _Place(NamedTuple):
    """Whom the properties inside an element belong to."""

    scope: Scope | None = None
    borrowers: tuple[Scope, ...] = ()
    depth: int = 0


def _places(
    scopes: dict[Element, Scope],
    named: dict[Element, None],
    borrowers: dict[Element, tuple[Scope, ...]],
) -> Callable[[Element | None], _Place]:
    """Each ancestor is visited once, so that deep pages take linear time."""
    known: dict[Element | None, _Place] = {None: _Place()}

    def place_of(element: Element | None) -> _Place:
        path = []
        while element is not None and element not in known:
            path.append(element)
            element = element.getparent()
        place = known[element]
        for step in reversed(path):
            if step in scopes:
                place = _Place(scopes[step], (), place.depth)
            elif step in borrowers or step in named:
                shared = borrowers.get(step, place.borrowers)
                place = _Place(place.scope, shared, place.depth + (step in named))
            known[step] = place
        return place

    return place_of


def _borrowers(tree: Element, scopes: dict[Element, Scope]) -> dict[Element, tuple[Scope, ...]]:
    """The elements that an `itemref` names, each with the items that name it."""
    by_id: dict[str, list[Scope]] = {}
    for element, scope in scopes.items():
        for identifier in element.get("itemref", "").split():
            by_id.setdefault(identifier, []).append(scope)
    if not by_id:
        return {}
    targets = (element for element in _with(tree, "id") if element.get("id") in by_id)
    return {element: tuple(by_id.pop(element.get("id", ""))) for element in targets}


def _with(tree: Element, attribute: str) -> Iterator[Element]:
    # Twice as fast as a predicate on elements.
    return (found.getparent() for found in tree.xpath(f"descendant-or-self::*/@{attribute}"))
