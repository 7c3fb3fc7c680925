"""The fields that give plain data: `structured_data`, `main_entity`, `meta` and `extra`."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from lxml import etree

from ..page.page import Page
from ..page.selectors import selector_for
from ..records import Candidate
from ..schema.items import SYNTAXES, Item, properties, rule_items, rule_values, top_items
from ..schema.main_item import judged_items, main_item
from ..schema.microdata import value_of
from .choice import LONGEST_SNIPPET, Assembled
from .sources import MOST_OF_A_KIND

DEEPEST = 30  # Items may nest this deep, since copying hundreds of levels would overflow the stack.
# Shared items and texts are copied for each use, which could make the output huge. So only this
# much may be repeated.
MOST_REPEATED = 500_000  # characters
_SHORT_TEXT = 100  # An element's text with at most this many characters is always repeated.
_VALUE_SIZE = 20  # Each value counts as this many characters, in addition to its text.


def plain_items(items: Iterable[Item]) -> list[dict[str, Any]]:
    """The items as new dicts, with each reference replaced by the item that it refers to.

    A reference that cannot be replaced keeps only its `@id`.
    """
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
    # Items are copied level by level, so that a limit leaves only the deepest references unfilled.
    while pending:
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


def _named_metas(page: Page) -> Iterator[tuple[str, str, int]]:
    """Each `<meta>` tag's name, content and node. A tag with several names comes once for each."""
    nodes = page.nodes
    ruled = (selector.nodes(nodes) for selector in page.selectors("meta"))
    for node in next(filter(None, ruled), None) or nodes.find(("meta",)):
        if (content := nodes.get(node, "content", None)) is not None:
            names = [*nodes.get(node, "property").split(), nodes.get(node, "name").strip()]
            for name in filter(None, dict.fromkeys(map(str.lower, names))):
                yield name, content.strip(), node


def _meta(page: Page) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name, content, _ in _named_metas(page):
        found.setdefault(name, []).append(content)
    return found


def _meta_candidates(page: Page) -> Iterator[Candidate]:
    for name, content, node in islice(_named_metas(page), MOST_OF_A_KIND):
        yield Candidate(content, selector_for(page, node), name, 1, "chosen")


def _extra(page: Page) -> dict[str, str]:
    found = (candidate.value or {} for candidate in _extra_candidates(page))
    return {name: text for value in found for name, text in value.items()}


def _extra_candidates(page: Page) -> Iterator[Candidate]:
    for name in page.options.rules.extra_names if page.options.rules else ():
        for selector in page.selectors(f"extra.{name}"):
            if values := rule_values(page, selector):
                yield Candidate({name: values[0]}, f"rule {selector}", values[0], 1.0, "chosen")
                break
            yield Candidate(None, f"rule {selector}", note=f"the rule for {name} found nothing")


STRUCTURED_DATA = Assembled(
    "structured_data",
    lambda page: plain_items(_items(page)),
    lambda page: (_candidate(item, 1, "chosen") for item in _items(page)),
)
MAIN_ENTITY = Assembled("main_entity", _main_entity, _main_candidates)
META = Assembled("meta", _meta, _meta_candidates)
EXTRA = Assembled("extra", _extra, _extra_candidates)
