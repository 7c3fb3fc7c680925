"""What the page declares, as plain data: `structured_data`, `main_entity` and `meta`."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from lxml import etree

from ..page.page import Page
from ..page.selectors import selector_for
from ..records import Candidate
from ..schema.items import SYNTAXES, Item, properties, rule_items, top_items
from ..schema.main_item import judged_items, main_item
from ..schema.microdata import value_of
from ..source.tree import Element
from .choice import LONGEST_SNIPPET, Assembled
from .sources import MOST_OF_A_KIND

DEEPEST = 30  # items inside one another; copying hundreds would overflow the stack
# Shared items and texts are copied for each use, so without a limit the output could explode.
MOST_REPEATED = 500_000  # characters
_SHORT_TEXT = 100  # characters of an element's text that may always be repeated
_VALUE_SIZE = 20  # characters that each value counts for, in addition to its text


def plain_items(items: Iterable[Item]) -> list[dict[str, Any]]:
    """The items as fresh dicts. A reference that cannot be filled in keeps its `@id` alone."""
    pending: deque[tuple[Item, dict[str, Any], tuple[object, ...]]] = deque()
    seen: set[object] = set()
    spare = MOST_REPEATED

    def plain(entry: Any, around: tuple[object, ...]) -> Any:
        nonlocal spare
        if isinstance(entry, Item):
            copy: dict[str, Any] = {}
            pending.append((entry, copy, around))
            return copy
        if not isinstance(entry, etree._Element):
            return entry
        text = value_of(item.page, entry)
        if entry in seen and len(text) > _SHORT_TEXT:
            if spare <= 0:
                return None
            spare -= len(text)
        seen.add(entry)
        return text

    found = [plain(item, ()) for item in items]
    while pending:  # Going level by level leaves only the deepest references unfilled.
        item, copy, around = pending.popleft()
        if item.identifier:
            copy["@id"] = item.identifier
        parts = {id(node) for node in (item.node, item.definition) if node}
        is_filled = item.definition and id(item.definition) not in around
        is_filled = is_filled and (spare > 0 or id(item.definition) not in seen)
        is_spent = spare <= 0 and id(item.node) in seen
        if len(around) > 2 * DEEPEST or id(item.node) in around or is_spent:
            continue
        if item.types and (is_filled or not item.is_reference or "@type" in item.node):
            copy["@type"] = item.types[0] if len(item.types) == 1 else list(item.types)
        written = properties(item.node)
        if is_filled:
            written |= {k: v for k, v in properties(item.definition).items() if k not in written}
        inside = (*around, id(item.node), id(item.definition))
        size = 0
        for name, value in written.items():
            copies = (plain(entry, inside) for entry in item.wrapped(value))
            values = [one for one in copies if one is not None]
            is_list = item.syntax == "json-ld" and _is_list(value)
            if values or is_list:
                copy[name] = values if is_list or len(values) > 1 else values[0]
            size += len(name) + sum(map(_size, values))
        if not seen.isdisjoint(parts):
            spare -= size
        seen |= parts
    return found


def _size(value: Any) -> int:
    return _VALUE_SIZE + (len(value) if isinstance(value, str) else 0)


def _is_list(value: Any) -> bool:
    return isinstance(value, list) or (isinstance(value, dict) and "@list" in value)


def _items(page: Page) -> list[Item]:
    ruled = (rule_items(page, selector) for selector in page.selectors("structured_data"))
    return next(filter(None, ruled), None) or list(top_items(page))


def _candidate(item: Item, score: float, note: str) -> Candidate:
    snippet = item.text("headline", "name")[:LONGEST_SNIPPET]
    return Candidate(" ".join(item.types) or None, item.selector(), snippet, score, note)


def _main_entity(page: Page) -> dict[str, Any] | None:
    item = main_item(page)
    return plain_items([item])[0] if item else None


def _main_candidates(page: Page) -> Iterator[Candidate]:
    main = main_item(page)
    ranked = [judged for syntax in SYNTAXES for judged in judged_items(page, syntax)]
    for item, score, reason in sorted(ranked, key=lambda judged: -judged.score):
        verdict = "chosen" if item is main else "outranked" if score else ""
        yield _candidate(item, score, "; ".join(filter(None, (verdict, reason))))


def _named_metas(page: Page) -> Iterator[tuple[str, Element]]:
    ruled = (selector.elements(page.tree) for selector in page.selectors("meta"))
    for element in next(filter(None, ruled), None) or page.elements("meta"):
        if element.get("content") is not None:
            names = [*element.get("property", "").split(), element.get("name", "").strip()]
            yield from ((name, element) for name in dict.fromkeys(map(str.lower, names)) if name)


def _meta(page: Page) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name, element in _named_metas(page):
        found.setdefault(name, []).append(element.get("content", "").strip())
    return found


def _meta_candidates(page: Page) -> Iterator[Candidate]:
    for name, element in islice(_named_metas(page), MOST_OF_A_KIND):
        source = selector_for(page, page.nodes.number(element))
        yield Candidate(element.get("content", "").strip(), source, name, 1, "chosen")


STRUCTURED_DATA = Assembled(
    "structured_data",
    lambda page: plain_items(_items(page)),
    lambda page: (_candidate(item, 1, "chosen") for item in _items(page)),
)
MAIN_ENTITY = Assembled("main_entity", _main_entity, _main_candidates)
META = Assembled("meta", _meta, _meta_candidates)
