"""Weighing sightings by their clues. benchmarks/fit_date_weights.py fits the weights."""

import json
from functools import cache
from pathlib import Path

from ...page.page import Page
from .declared import month_in
from .sighting import DECLARED, URL, Sighting

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
_YEAR = 365


def compare(page: Page, sightings: list[Sighting]) -> None:
    """Add the clues that come from the page's other dates."""
    kinds: dict[object, set[str]] = {}
    for seen in sightings:
        kinds.setdefault(seen.day, set()).add(seen.kind)
    days = sorted({seen.day for seen in sightings})
    own_month, image_month = month_in(page.address), month_in(page.meta_content("og:image"))
    updates = [seen.day for seen in sightings if seen.role == "modified" and seen.kind == DECLARED]
    first_days = [seen.day for seen in sightings if seen.role == "published"]
    page_type = (page.meta_content("og:type") or "").lower()
    for seen in sightings:
        month, age = (seen.day.year, seen.day.month), (days[-1] - seen.day).days
        facts = {
            "another kind of source agrees": len(kinds[seen.day]) > 1,
            "the only date": len(days) == 1,
            "one of many dates": len(days) > 5,
            "the newest date": len(days) > 1 and not age,
            "the oldest date": len(days) > 1 and seen.day == days[0],
            "a year older than the newest": age > _YEAR,
            "five years older than the newest": age > 5 * _YEAR,
            "in the address's month": month == own_month,
            "outside the address's month": own_month and month != own_month,
            "in the image's month": month == image_month,
            "after the last update": updates and seen.day > max(updates),
            "an update": seen.role == "modified",
            "an update of an earlier date": seen.role == "modified"
            and first_days
            and min(first_days) < seen.day,
            "on an article page": page_type == "article",
            "on a product page": page_type.startswith("product"),
            "in the address": URL in kinds[seen.day],
            "has a time": seen.stamp.time,
            "has a zone": seen.has_zone,
        }
        seen.clues += [clue for clue, holds in facts.items() if holds]


def score(sighting: Sighting) -> float:
    """The log-odds that this is the page's date, against its having none."""
    table = weights()
    return sum(table.get(clue, 0.0) for clue in sighting.clues)


@cache
def weights() -> dict[str, float]:
    table: dict[str, float] = json.loads(WEIGHTS_FILE.read_bytes())
    return table
