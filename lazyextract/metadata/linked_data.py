"""Finding values in JSON-LD: which objects describe the page, and what `@id` refers to."""

import re
from typing import Any

from ..page.page import Page, once_per_page

Item = dict[str, Any]

_MOST_SUBJECTS = 8
_MOST_VALUES = 500  # in one list; a paper may have hundreds of authors
_MOST_HOPS = 4  # from a reference to its text, which also ends any cycle
_STORY = re.compile(r"Article|Posting|Report|Recipe|HowTo|Question|News(?!Media)|Blog", re.I)
_WORK = re.compile(r"Page$|^Review|Episode|CreativeWork|Product$|Course|^Thing", re.I)


@once_per_page
def subjects(page: Page) -> list[Item]:
    """The objects that describe the page or what it is about, a story before any other."""
    inner = (_listed(item.get("mainEntity")) for item in page.json_ld)
    items = [*page.json_ld, *(one[0] for one in inner if len(one) == 1)]
    told, others = [], []
    for item in items:
        if isinstance(item, dict):
            if _STORY.search(name := kind(item)):
                told.append(item)
            elif _WORK.search(name):
                others.append(item)
    return [*told, *others][:_MOST_SUBJECTS]


def stories(page: Page) -> list[Item]:
    return [item for item in subjects(page) if _STORY.search(kind(item))]


def of_kind(page: Page, *endings: str) -> list[Item]:
    return [item for item in page.json_ld if kind(item).endswith(endings)][:_MOST_SUBJECTS]


def kind(item: Item) -> str:
    """The object's type without its vocabulary; of several types, a story's."""
    declared = item.get("@type")
    if isinstance(declared, list):
        names = [name for name in declared if isinstance(name, str)]
        declared = next(filter(_STORY.search, names), names[0] if names else None)
    return declared.rpartition("/")[2][:50] if isinstance(declared, str) else "Thing"


def texts(page: Page, value: Any, inner: tuple[str, ...] = ("name",)) -> list[str]:
    """The text of each entry in a value: itself, or one of its `inner` keys."""
    return [text for entry in _listed(value) if (text := _text(page, entry, inner)).strip()]


def _text(page: Page, value: Any, inner: tuple[str, ...]) -> str:
    for _ in range(_MOST_HOPS):
        if isinstance(value, list):
            value = value[0] if value else None
        if isinstance(value, str) and "name" in inner and value.startswith(("#", "http")):
            value = _by_id(page).get(_key(page, value), value)
        if not isinstance(value, dict):
            break
        if (own := _own(value, inner)) is None and isinstance(value.get("@id"), str):
            own = _own(_by_id(page).get(_key(page, value["@id"]), {}), inner)
        value = own
    return value if isinstance(value, str) else ""


def _own(item: Item, inner: tuple[str, ...]) -> Any:
    for key in (*inner, "@value"):
        if item.get(key):
            return item[key]
    parts = [item.get("givenName"), item.get("familyName")] if "name" in inner else []
    return " ".join(part for part in parts if isinstance(part, str)) or None


@once_per_page
def _by_id(page: Page) -> dict[str, Item]:
    """Everything that the page says about each `@id`, at any depth."""
    found: dict[str, Item] = {}
    pending: list[Any] = list(page.json_ld)
    for value in pending:
        if isinstance(value, dict):
            if len(value) > 1 and isinstance(identifier := value.get("@id"), str):
                found.setdefault(_key(page, identifier), {}).update(value)
            value = value.values()
        pending += [child for child in value if isinstance(child, (dict, list))]
    return found


def _key(page: Page, identifier: str) -> str:
    """An `@id` may be relative to the page."""
    return f"{page.address or ''}{identifier}" if identifier.startswith("#") else identifier


def _listed(value: Any) -> list[Any]:
    return value[:_MOST_VALUES] if isinstance(value, list) else [value]
