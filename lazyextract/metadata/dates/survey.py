"""Gathering a page's dates, in a quick look or a full one."""

import datetime as dt

from ...page.page import Page, once_per_page
from .declared import declared, hinted
from .order import settled
from .ranking import compare, score
from .shown import shown
from .sighting import TEXT, Sighting

# Earlier days are a system's zero date or a date in the story: the web had no pages yet.
EARLIEST = dt.date(1991, 1, 1)
_PRECISE = frozenset(
    (
        *("labelled published", "labelled modified", "labelled date"),
        *("named as published", "named as modified", "named as a date", "named as a byline"),
    )
)


@once_per_page
def glance(page: Page) -> list[Sighting]:
    """What the page declares, and what it shows around its headline."""
    return scored(page, [*declared(page), *shown(page, whole=False)])


@once_per_page
def search(page: Page) -> list[Sighting]:
    """Every date on the page that `date_search` allows."""
    sightings = [*declared(page), *shown(page, whole=True)]
    if page.options.date_search == "extensive":
        sightings += hinted(page)
    return scored(page, sightings)


def latest(page: Page) -> dt.date:
    limit = page.options.max_date or dt.date.today() + dt.timedelta(days=1)
    return limit.date() if isinstance(limit, dt.datetime) else limit


def vetted(page: Page, sightings: list[Sighting]) -> list[Sighting]:
    """The sightings with day and month in order, and the impossible ones rejected."""
    limit = latest(page)
    sure = [seen for seen in sightings if not seen.stamp.swapped]
    stamps = [seen.stamp for seen in sure]
    updated = max((seen.day for seen in sure if seen.role == "modified"), default=limit)
    for seen in sightings:
        seen.stamp = settled(seen.stamp, page, stamps, limit, updated)
        if seen.day > limit:
            seen.rejection = f"later than {limit}"
        elif seen.day < EARLIEST:
            seen.rejection = "older than the web"
    return sightings


def scored(page: Page, sightings: list[Sighting]) -> list[Sighting]:
    if page.options.date_search == "fast":
        for seen in sightings:
            if seen.kind == TEXT and _PRECISE.isdisjoint(seen.clues):
                seen.rejection = seen.rejection or "bare text, which a fast search leaves out"
    kept = [seen for seen in vetted(page, sightings) if not seen.rejection]
    compare(page, kept)
    for seen in kept:
        seen.score = score(seen)
    return sightings
