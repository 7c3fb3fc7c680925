"""The schema.org items that a page declares, in any syntax. Nothing is read until asked for.

In this module, a `Node` is the dict of one item's properties, which JSON-LD calls a node object. It
is not the number of an element.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, TypeAlias
from weakref import ProxyType, proxy

from lxml import etree

from ..lazy import lazy
from ..page.page import Page, once_per_page
from ..page.selectors import Selector
from ..source.tree import Element
from .json_ld import read_json_ld
from .microdata import MICRODATA, RDFA, Scope, microdata_scopes, rdfa_scopes, value_of
from .types import LONGEST_NAME, is_schema, lineage, split_name, type_name

JSON_LD = ("json-ld",)
IN_MARKUP = ("microdata", "rdfa")
SYNTAXES = (*JSON_LD, *IN_MARKUP)
MOST_VALUES = 500  # This many values of a property are read. A paper may have hundreds of authors.
# A text is looked for through at most this many nested items. The limit also ends any cycle.
_MOST_HOPS = 4
_MOST_TYPES = 4  # This many of an item's types are read.
_ALIASES = ("type", "id")  # schema.org lets these stand for "@type" and "@id".
_PATH = r"(json-ld|microdata|rdfa) (\w++(?:\.\w++)*+)"

Node = dict[str, Any]
Value: TypeAlias = "Item | Element | str | float"
_NOTHING: Node = {}


class Item:
    """One item, such as an Article or its author. Get it from `item_of`.

    Ask for a property by its name without a prefix. Case does not matter.
    """

    def __init__(self, page: Page, node: Node) -> None:
        # The reference is weak, since a cycle would keep the page's tree in memory for longer.
        self.page: Page = page if isinstance(page, ProxyType) else proxy(page)
        self.node = node
        self.syntax = "json-ld"
        self.element: Element | None = None
        if isinstance(node, Scope):
            self.syntax, self.element = node.syntax.name, node.element
        self.identifier = _identifier(node)
        self.types = _types(node)
        if not self.types and self.identifier:
            self.types = _types(self.definition)
        self._lineage = lineage(*self.types)

    @lazy
    def definition(self) -> Node:
        """The merged properties of all the nodes that have this item's `@id`."""
        found = _defined(self.page, self.syntax, self.identifier) if self.identifier else None
        return found if found and (self.is_reference or _agree(found, self.node)) else _NOTHING

    @property
    def is_reference(self) -> bool:
        return self.node.keys() <= {"@id", "@type"}

    @lazy
    def _own(self) -> Node:
        node = self.node
        if "@type" not in node or ":" in "".join(node):  # Few nodes use aliases or prefixes.
            node = properties(node)
        return {name.lower(): value for name, value in node.items()}

    def is_a(self, *types: str) -> bool:
        """Whether the item has one of these types, or a subtype of one."""
        return not self._lineage.isdisjoint(types)

    def has(self, key: str) -> bool:
        """Whether the item may have this property.

        This is quick, because the `@id` is not looked up: a bare reference always gives True.
        """
        return key.lower() in self._own or self.is_reference

    def entries(self, key: str) -> list[Value]:
        """A property's values as one flat list. A value in the markup is given as its element."""
        return list(self._each(key))

    def _each(self, key: str) -> Iterator[Value]:
        """Yield a property's values one by one.

        An item may be referred to many times, and each caller may want only the first value.
        """
        key = key.lower()
        value = self._own.get(key)
        if value in (None, "", []) and self.identifier and self.definition:
            value = item_of(self.page, self.definition)._own.get(key)
        if value is None or type(value) is str:
            return iter(() if value is None else (value,))
        return islice(self.wrapped(value), MOST_VALUES)

    def wrapped(self, value: Any) -> Iterator[Value]:
        """The members of a property's value, with an `Item` in place of each node."""
        return (item_of(self.page, one) if isinstance(one, dict) else one for one in _flat(value))

    def items(self, key: str) -> list["Item"]:
        return [entry for entry in self.entries(key) if isinstance(entry, Item)]

    def elements(self, key: str) -> list[Element]:
        """The elements that hold a property. JSON-LD has none."""
        found = (one.element if isinstance(one, Item) else one for one in self.entries(key))
        return [element for element in found if isinstance(element, etree._Element)]

    def texts(self, key: str, inner: tuple[str, ...] = ("name",)) -> list[str]:
        """The text of each of a property's values.

        The text of a nested item is taken from the first of the `inner` properties that it has.
        """
        found = (self._text(entry, inner) for entry in self._each(key))
        return [text for text in found if text.strip()]

    def text(self, *keys: str, inner: tuple[str, ...] = ("name",)) -> str:
        """The first text of the first of these properties that has one."""
        for key in keys:
            for entry in self._each(key):
                if (text := self._text(entry, inner)).strip():
                    return text
        return ""

    def source(self, key: str) -> str:
        """How `explain` and site rules name a property: `json-ld Article.author`."""
        return f"{self.selector()}.{key}"

    def selector(self) -> str:
        return f"{self.syntax} {split_name(self.types[0])[1] if self.types else 'Thing'}"

    def _text(self, entry: Any, inner: tuple[str, ...]) -> str:
        wants_name = "name" in inner
        if type(entry) is str and not entry.startswith(("#", "http")):
            return entry
        for _ in range(_MOST_HOPS):
            if wants_name and isinstance(entry, str) and entry.startswith(("#", "http")):
                found = _defined(self.page, self.syntax, entry)
                entry = item_of(self.page, found) if found else entry
            if not isinstance(entry, Item):
                break
            item, values = entry, (one for key in inner for one in entry._each(key))
            entry = next(filter(lambda one: one != "", values), None)
            if entry is None and wants_name and item.is_reference:
                # The item may be only its text, as in `<span itemprop=author itemscope>Ada
                # Reed</span>`.
                entry = item.element
            if entry is None and wants_name:
                names = (islice(item._each(key), 1) for key in ("givenName", "familyName"))
                parts = [one for name in names for one in name if not isinstance(one, Item)]
                return " ".join(self._text(part, ()) for part in parts)
        if isinstance(entry, etree._Element):
            return value_of(self.page, entry, as_text=wants_name)
        return str(entry) if type(entry) in (str, int, float) else ""


def item_of(page: Page, node: Node) -> Item:
    """The `Item` for a node. It is cached, so a node with many references is read only once."""
    key = Item, id(node)
    item: Item = page.results.get(key) or page.results.setdefault(key, Item(page, node))
    return item


def top_items(page: Page, syntaxes: tuple[str, ...] = SYNTAXES) -> Iterator[Item]:
    """The items that are not inside another. A syntax is read only when the caller gets to it."""
    for syntax in syntaxes:
        yield from _TOP_ITEMS[syntax](page)


def of_type(page: Page, *types: str, syntaxes: tuple[str, ...] = SYNTAXES) -> Iterator[Item]:
    return (item for item in top_items(page, syntaxes) if item.is_a(*types))


def item_around(page: Page, node: int) -> Item | None:
    """The microdata or RDFa item of which this element is a schema.org property, or None."""
    nodes = page.nodes
    if nodes.get(node, "itemprop"):
        syntax, scopes = MICRODATA, microdata_scopes
    elif (name := nodes.get(node, "property")) and ":" not in name.removeprefix("schema:"):
        syntax, scopes = RDFA, rdfa_scopes
    else:
        return None
    around = (n for n in nodes.ancestors(node) if nodes.get(n, syntax.scope, None) is not None)
    scope = scopes(page).get(nodes.element(one)) if (one := next(around, -1)) >= 0 else None
    return None if scope is None else item_of(page, scope)


def rule_items(page: Page, selector: Selector) -> list[Item]:
    """The items that a site rule selects.

    The rule is a path such as `json-ld Product`, or a CSS selector for scripts and scopes.
    """
    if path := re.fullmatch(_PATH, selector.css):
        kind, *steps = path[2].split(".")
        parts = (part for item in _of_kind(page, path[1], kind) for part in _follow(item, steps))
        return list(islice(parts, MOST_VALUES))
    scopes = microdata_scopes(page) | rdfa_scopes(page)
    nodes: list[Node] = []
    covered: set[Element] = set()
    for element in selector.elements(page.tree):
        if element in scopes:
            nodes.append(scopes[element])
        elif element not in covered:
            covered.update(inside := list(element.iter()))
            nodes += read_json_ld(page.nodes, page.nodes.number(element))
            nodes += [scopes[e] for e in inside if e in scopes and scopes[e].is_top]
    return [item_of(page, node) for node in {id(node): node for node in nodes}.values()]


def rule_values(page: Page, selector: Selector) -> list[str]:
    """The texts that a site rule selects.

    The rule is a path such as `json-ld Product.offers.price`, or a CSS selector.
    """
    if not (path := re.fullmatch(_PATH, selector.css)) or "." not in path[2]:
        return selector.values(page.scan)
    kind, *steps, key = path[2].split(".")
    is_address = re.search("image|url|logo|license|video|audio", key, re.IGNORECASE)
    inner = ("contentUrl", "embedUrl", "url") if is_address else ("name", "text", "item")
    found = (
        [text for part in _follow(item, steps) for text in part.texts(key, inner)][:MOST_VALUES]
        for item in _of_kind(page, path[1], kind)
    )
    return next(filter(None, found), [])


def _of_kind(page: Page, syntax: str, kind: str) -> Iterator[Item]:
    """The items of a type, at any depth."""
    every = (item_of(page, node) for node in _nodes(page, syntax))
    found = (
        one for one in every if one.is_a(type_name(kind)) or one.selector().endswith(f" {kind}")
    )
    return islice(found, MOST_VALUES)


def _follow(item: Item, steps: list[str]) -> list[Item]:
    items = [item]
    for step in steps:
        items = list(islice((part for one in items for part in one.items(step)), MOST_VALUES))
    return items


def properties(node: Node) -> Node:
    """A node's properties, without its keywords, and without schema.org's prefix."""
    found: Node = {}
    for key, value in node.items():
        if ":" in key:
            vocabulary, name = split_name(key)
            if is_schema(vocabulary) or any(t.startswith(vocabulary) for t in _written_types(node)):
                key = name
        if not key.startswith("@") and (key not in _ALIASES or not _uses_aliases(node)):
            found[key] = [found[key], value] if key in found else value
    return found


def _flat(value: Any) -> Iterator[Any]:
    """Yield the values in nested lists, `@list`, `@set` and `@value`.

    The recursion is safe, because json_ld.py limits the depth of the data.
    """
    if isinstance(value, list):
        for member in value:
            yield from _flat(member)
    elif isinstance(value, dict) and ("@list" in value or "@set" in value or "@value" in value):
        yield from _flat(value.get("@list", value.get("@set", value.get("@value"))))
    elif value is not None:
        yield value


def _uses_aliases(node: Node) -> bool:
    return "@type" not in node and "type" in node and not isinstance(node, Scope)


def _written_types(node: Node) -> list[str]:
    written = node.get("type" if _uses_aliases(node) else "@type")
    names = written[:_MOST_TYPES] if isinstance(written, list) else [written]
    return [name for name in names if isinstance(name, str) and 0 < len(name) <= LONGEST_NAME]


def _types(node: Node) -> list[str]:
    if type(written := node.get("@type")) is str and 0 < len(written) <= LONGEST_NAME:
        return [type_name(written)]
    return [type_name(name) for name in _written_types(node)]


def _identifier(node: Node) -> str:
    identifier = node.get("id" if _uses_aliases(node) else "@id")
    return identifier if isinstance(identifier, str) else ""


def _agree(one: Node, other: Node) -> bool:
    """Whether two nodes with one `@id` have types that could describe the same thing.

    Some sites give a product and their shop the same `@id`.
    """
    ours, theirs = _types(one), _types(other)
    related = (a in lineage(b) or b in lineage(a) for a in ours for b in theirs)
    return not ours or not theirs or any(related)


def _defined(page: Page, syntax: str, identifier: str) -> Node | None:
    return _definitions(page, syntax).get(_key(page, identifier))


def _key(page: Page, identifier: str) -> str:
    """An `@id` in absolute form, since it may be written relative to the page."""
    return f"{page.address or ''}{identifier}" if identifier.startswith("#") else identifier


def _definitions(page: Page, syntax: str) -> dict[str, Node]:
    if (_definitions, syntax) not in page.results:
        found: dict[str, Node] = {}
        for node in _nodes(page, syntax):
            if (identifier := _identifier(node)) and not node.keys() <= {"@id", "@type"}:
                known = found.setdefault(_key(page, identifier), {})
                if not known or _agree(known, node):
                    known.update({key: value for key, value in node.items() if key not in known})
        page.results[_definitions, syntax] = found
    definitions: dict[str, Node] = page.results[_definitions, syntax]
    return definitions


def _nodes(page: Page, syntax: str) -> list[Node]:
    """Every node at any depth. In JSON-LD, outer nodes come first."""
    if syntax in IN_MARKUP:
        return list((rdfa_scopes if syntax == "rdfa" else microdata_scopes)(page).values())
    pending: list[Any] = list(page.json_ld)
    for value in pending:
        children = value.values() if isinstance(value, dict) else value
        pending += [child for child in children if isinstance(child, (dict, list))]
    return [value for value in pending if isinstance(value, dict)]


@once_per_page
def _in_json_ld(page: Page) -> list[Item]:
    return [item_of(page, node) for node in page.json_ld]


@once_per_page
def _in_microdata(page: Page) -> list[Item]:
    return _schema_items(page, microdata_scopes(page))


@once_per_page
def _in_rdfa(page: Page) -> list[Item]:
    return _schema_items(page, rdfa_scopes(page))


def _schema_items(page: Page, scopes: dict[Element, Scope]) -> list[Item]:
    items = (item_of(page, scope) for scope in scopes.values() if scope.is_top)
    # A type that names schema.org counts even if it is newer than our table of types.
    return [
        item
        for item in items
        if item.is_a("Thing") or any("schema.org" in name for name in _written_types(item.node))
    ]


_TOP_ITEMS = {"json-ld": _in_json_ld, "microdata": _in_microdata, "rdfa": _in_rdfa}
