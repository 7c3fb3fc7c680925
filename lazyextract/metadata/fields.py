"""Every metadata field by name."""

from typing import Any

from ..page.page import Page
from ..records import Explanation
from . import dates

DATE_FIELDS = ("date", "modified_date", "published_at", "modified_at")


def read(page: Page, field: str) -> Any:
    if field in DATE_FIELDS:
        return dates.read(page, field)
    return [] if field in ("author", "keywords", "tags") else None


def explain(page: Page, field: str) -> Explanation:
    if field in DATE_FIELDS:
        return dates.explain(page, field)
    return Explanation(field, read(page, field), [])
