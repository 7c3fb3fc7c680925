"""Every metadata field by name. Its module is imported at first need, to keep start-up short."""

from functools import cache
from importlib import import_module
from typing import Any

from ..names import DATE_FIELDS
from ..page.page import Page
from ..records import Explanation
from .choice import Field

_MODULES = {
    **dict.fromkeys(("title", "soft_title"), "title"),
    **dict.fromkeys(("publisher", "copyright"), "publisher"),
    **dict.fromkeys(("description", "keywords", "tags"), "topics"),
    **dict.fromkeys(("canonical_link", "favicon", "image"), "addresses"),
    "author": "author",
    "lang": "lang",
}


def read(page: Page, field: str) -> Any:
    if field in DATE_FIELDS:
        from . import dates

        return dates.read(page, field)
    return _table(field).read(page)


def explain(page: Page, field: str) -> Explanation:
    if field in DATE_FIELDS:
        from . import dates

        return dates.explain(page, field)
    return _table(field).explain(page)


@cache
def _table(field: str) -> Field:
    table: Field = getattr(import_module(f".{_MODULES[field]}", __package__), field.upper())
    return table
