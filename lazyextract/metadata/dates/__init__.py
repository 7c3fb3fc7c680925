"""When a page was published and last updated."""

import datetime as dt

from ...page.page import Page
from ...records import Candidate, Explanation
from .parse import parse_value


def read(page: Page, field: str) -> dt.date | None:
    value: dt.date | None = explain(page, field).value
    return value


def explain(page: Page, field: str) -> Explanation:
    kind = "modified" if field.startswith("modified") else "published"
    values = [page.meta_content(f"article:{kind}_time")]
    values += [item.get(f"date{kind.title()}") for item in page.json_ld]
    for raw in values:
        if isinstance(raw, str) and (stamp := parse_value(raw)):
            value: dt.date | None = stamp.day
            if field.endswith("_at"):
                value = stamp.time and dt.datetime.combine(stamp.day, stamp.time)
            return Explanation(field, value, [Candidate(value, "markup", raw)])
    return Explanation(field, None, [])


def parse_date(text: str, page: Page) -> dt.date | None:
    """The first date in a short string or a `datetime` attribute."""
    stamp = parse_value(text, page.tree.get("lang", "")[:2].lower())
    return stamp.day if stamp else None
