"""Weighing dates by their clues. benchmarks/fit_date_weights.py fits a weight to each clue's name.

Each table gives a clue's name, the words that `explain` shows for it, and when it holds.
"""

import json
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from ...errors import ModelError
from ...page import regions
from ...page import vocabulary as kind
from ...page.page import Page
from ...schema.items import JSON_LD, of_type
from .candidates import DateCandidate, checked
from .shown import BYLINE
from .text import Context

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
_MONTH_IN_ADDRESS = re.compile(r"/((?:19|20)\d\d)[-/]?(\d\d)/")


class _Peers:
    """A page's dates, for comparing one of them with the rest."""

    def __init__(self, page: Page, dates: list[DateCandidate]) -> None:
        self.kinds: dict[object, set[str]] = {}
        series: dict[object, list[DateCandidate]] = {}
        for date in dates:
            self.kinds.setdefault(date.day, set()).add(date.kind)
            if date.context:
                look = ((page.nodes.tags[n], page.scan.classes(n)) for n in date.context.around[:2])
                series.setdefault((date.attribute, date.role, *look), []).append(date)
        lists = [alike for alike in series.values() if len({date.day for date in alike}) > 1]
        self.listed = {date for alike in lists for date in alike}
        self.later = {date for alike in lists for date in alike[1:]}
        self.openers = {one[0] for one in lists if one == sorted(one, key=lambda date: date.day)}
        self.days = sorted({date.day for date in dates})
        self.in_scripts = sum(date.kind == "script" for date in dates)
        below = (date.day for date in dates if date.context and date.context.distance >= 0)
        self.first_below = next(below, None)
        updates = (d.day for d in dates if d.role == "modified" and d.kind == "declared")
        self.last_update = max(updates, default=self.days[-1])
        self.month, self.image_month = map(_month_in, (page.address, page.meta_content("og:image")))
        self.type = (page.meta_content("og:type") or "").lower()
        if any(of_type(page, "Product", syntaxes=JSON_LD)):
            self.type = "product"


def _month_in(address: str | None) -> str | None:
    """The month in an address such as /2024/03/ferry."""
    found = _MONTH_IN_ADDRESS.search(address or "")
    return f"{found[1]}-{found[2]}" if found else None


def _is_date_published(context: Context) -> bool:
    """By microdata or RDFa. Dates of other items, such as reviews, are rejected earlier."""
    get, node = context.page.nodes.get, context.node
    return "datePublished" in get(node, "itemprop") + get(node, "property")


def _steps(
    name: str, text: str, bounds: tuple[int, ...], measure: Callable[[Context], int]
) -> dict[str, tuple[str, Callable[[Context], Any]]]:
    """A clue for each range of a measure. A negative measure is in none."""

    def between(low: float, high: float) -> Callable[[Context], bool]:
        return lambda context: low < measure(context) <= high

    clues = {f"{name}_far": (text.format(f"over {bounds[-1]}"), between(bounds[-1], float("inf")))}
    for low, high in zip((-1, *bounds), bounds, strict=False):
        clues[f"{name}_{high}"] = text.format(f"up to {high}"), between(low, high)
    return clues


_OF_KIND = {
    "declared": "declared for this page",
    "meta": "a meta tag's date",
    "header": "an HTTP header's date",
    "other_item": "declared for a thing on this page",
    "url": "the address's date",
    "image_url": "the date in the image's address",
    "script": "in a script",
    "datetime": "in a datetime attribute",
    "attribute": "in another attribute",
    "text": "in the text",
}
_OF_REGION = {
    "caption": ("in a caption", kind.CAPTION | kind.FIGURE),
    "card": ("in a card", kind.CARD | kind.CAROUSEL),
    "footer": ("in a footer", kind.FOOTER),
    "hidden": ("hidden", regions.HIDDEN | kind.DIALOG),
    "quote": ("in a quotation", kind.QUOTE | kind.EMBED),
    "references": ("in references", kind.REFERENCES),
    "teaser": ("in a teaser", kind.TEASER | kind.ONWARD),
}
_DISTANCES = (150, 400, 1000, 3000, 10000)
_OF_CONTEXT: dict[str, tuple[str, Callable[[Context], Any]]] = {
    "named_published": ("named as published", lambda c: c.named & kind.PUBLISHED),
    "property": ("marked up as datePublished", _is_date_published),
    "named_modified": ("named as modified", lambda c: c.named & kind.MODIFIED),
    "named_date": ("named as a date", lambda c: c.named & kind.DATE),
    "named_byline": ("named as a byline", lambda c: c.named & BYLINE),
    "labelled_published": ("labelled as published", lambda c: c.label == "published"),
    "labelled_modified": ("labelled as modified", lambda c: c.label == "updated"),
    "labelled_date": ("labelled as a date", lambda c: c.label == "date"),
    "in_list": ("in a list", lambda c: "li" in c.tags),
    "in_table": ("in a table", lambda c: "td" in c.tags),
    "opens_line": ("opens its line", lambda c: not c.before),
    "follows_word": ("follows a word", lambda c: c.before[-2:-1].islower()),
    "outside_story": ("outside the headline's article", lambda c: c.is_outside_story),
    **_steps(
        "line", "on a line of {} characters", (3, 25, 60, 120), lambda c: len(c.before + c.after)
    ),
}
_BY_HEADLINE = {
    **_steps("below", "{} characters below the headline", _DISTANCES, lambda c: c.distance),
    **_steps("above", "{} characters above the headline", (150, 1000), lambda c: -c.distance - 1),
    **_steps("climb", "{} levels from the headline", (0, 1, 2, 4), lambda c: c.climb),
}
_WITHOUT_HEADLINE = _steps("top", "{} characters from the top", _DISTANCES, lambda c: c.distance)
_AMONG_PEERS: dict[str, tuple[str, Callable[[DateCandidate, _Peers], Any]]] = {
    "update": ("an update", lambda d, p: d.role == "modified"),
    "has_time": ("has a time", lambda d, p: d.stamp.time),
    "has_zone": ("has a zone", lambda d, p: d.has_zone),
    "rival_scripts": (
        "one of several in scripts",
        lambda d, p: d.kind == "script" and p.in_scripts > 1,
    ),
    "agreed": ("another kind of source agrees", lambda d, p: len(p.kinds[d.day]) > 1),
    "only": ("the only date", lambda d, p: len(p.days) == 1),
    "one_of_many": ("one of many dates", lambda d, p: len(p.days) > 5),
    "much_older": (
        "five years older than the newest",
        lambda d, p: p.days[-1].year - d.day.year > 5,
    ),
    "after_update": ("after the last update", lambda d, p: d.day > p.last_update),
    "first_below": ("first below the headline", lambda d, p: d.context and d.day == p.first_below),
    "in_series": ("in a series", lambda d, p: d in p.listed),
    "opens_thread": ("first in a rising series", lambda d, p: d in p.openers),
    "later_in_series": ("later in a series", lambda d, p: d in p.later),
    "url_day": ("on the address's day", lambda d, p: "url" in p.kinds[d.day]),
    "url_month": ("in the address's month", lambda d, p: str(d.day)[:7] == p.month),
    "image_month": ("in the image's month", lambda d, p: str(d.day)[:7] == p.image_month),
    "article_page": ("on an article's page", lambda d, p: p.type == "article"),
    "product_page": ("on a product's page", lambda d, p: p.type.startswith("product")),
}
_TABLES = (_OF_REGION, _OF_CONTEXT, _BY_HEADLINE, _WITHOUT_HEADLINE, _AMONG_PEERS)
CLUES = _OF_KIND | {name: row[0] for table in _TABLES for name, row in table.items()}
"""The words for each clue, by its name."""


def scored(page: Page, dates: list[DateCandidate]) -> list[DateCandidate]:
    """The dates, each either rejected or with its clues and its score."""
    if kept := [date for date in checked(page, dates) if not date.rejection]:
        peers, weight = _Peers(page, kept), weights()
        for date in kept:
            clues = [name for name, (_, holds) in _AMONG_PEERS.items() if holds(date, peers)]
            if context := date.context:
                tests = _OF_CONTEXT | (_BY_HEADLINE if context.has_headline else _WITHOUT_HEADLINE)
                clues += [name for name, (_, holds) in tests.items() if holds(context)]
                clues += [name for name, (_, kinds) in _OF_REGION.items() if context.kinds & kinds]
            date.clues = [date.kind, *clues]
            date.score = sum(weight[clue] for clue in date.clues)
    return dates


@cache
def weights() -> dict[str, float]:
    table: dict[str, float] = json.loads(WEIGHTS_FILE.read_bytes())
    if odd := sorted(table.keys() ^ CLUES.keys()):
        raise ModelError(f"{WEIGHTS_FILE} has a missing or unknown weight for {', '.join(odd)}")
    return table
