"""Scores each date by adding up the weights of its clues.

benchmarks/fit_date_weights.py fits the weights. Each table below gives a clue's name, the words
that `explain` shows for it, and the test for it.
"""

import json
import re
from bisect import bisect_left
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from ...errors import ModelError
from ...page import vocabulary as kind
from ...page.page import Page
from ...schema.items import JSON_LD, of_type
from .candidates import DateCandidate, checked
from .doubts import DOUBTS
from .text import BYLINE, Context

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
_MONTH_IN_ADDRESS = re.compile(r"/((?:19|20)\d\d)[-/]?(\d\d)/")
_Dates = set[DateCandidate]


class _Peers:
    """What a page's dates have in common, for comparing one of them with the rest."""

    def __init__(self, page: Page, dates: list[DateCandidate]) -> None:
        dates = [date for date in dates if not date.doubts] or dates
        self.kinds: dict[object, set[str]] = {}
        series: dict[object, list[DateCandidate]] = {}
        for date in dates:
            self.kinds.setdefault(date.day, set()).add(date.kind)
            if date.context:
                look = ((page.nodes.tags[n], page.scan.classes(n)) for n in date.context.around[:2])
                series.setdefault((date.attribute, date.role, *look), []).append(date)
        lists = [alike for alike in series.values() if len({date.day for date in alike}) > 1]
        self.listed: _Dates = {date for alike in lists for date in alike}
        self.later: _Dates = {date for alike in lists for date in alike[1:]}
        self.openers: _Dates = {one[0] for one in lists if one == sorted(one, key=lambda d: d.day)}
        self.scripts: int = sum(date.kind == "script" for date in dates)
        self.month: str | None = _month_in(page.address)
        self.image_month: str | None = _month_in(page.meta_content("og:image"))
        self.type: str = (page.meta_content("og:type") or "").lower()
        if any(of_type(page, "Product", syntaxes=JSON_LD)):
            self.type = "product"


def _month_in(address: str | None) -> str | None:
    """The month in an address such as /2024/03/ferry."""
    found = _MONTH_IN_ADDRESS.search(address or "")
    return f"{found[1]}-{found[2]}" if found else None


def _ranges(name: str, text: str, bounds: tuple[int, ...]) -> dict[str, str]:
    """Make a clue for each range between the `bounds`, and return the words of each by its name."""
    clues = {}
    for low, high in zip((-1, *bounds), bounds, strict=False):
        words = f"at most {high}" if low < 0 else f"{low + 1} to {high}" if high > low + 1 else high
        clues[f"{name}_{high}"] = text.format(words)
    return clues | {f"{name}_far": text.format(f"over {bounds[-1]}")}


def _range_clues(c: Context) -> list[str]:
    measures = {"line": len(c.before) + len(c.after)}
    if c.has_headline:
        measures |= {"below": c.distance} if c.distance >= 0 else {"above": -c.distance - 1}
        measures["climb"] = c.climb
    return [
        f"{name}_{(*_BOUNDS[name], 'far')[bisect_left(_BOUNDS[name], value)]}"
        for name, value in measures.items()
    ]


_OF_KIND = {
    "declared": "declared for this page",
    "meta": "in a meta tag",
    "header": "in a copy of an HTTP header",
    "other_item": "declared for a product, a video or the like",
    "not_the_subject": "declared for another item, such as a teaser or a comment",
    "url": "in the page's address",
    "image_url": "in the image's address",
    "script": "in a script",
    "datetime": "in a datetime attribute",
    "attribute": "in another attribute",
    "text": "in the text",
}
_BOUNDS = {
    "line": (3, 25, 60, 120),
    "below": (150, 400, 1000, 3000, 10000),
    "above": (150,),
    "climb": (1, 2, 4),
}
_OF_RANGE = {
    **_ranges("line", "with {} other characters on its line", _BOUNDS["line"]),
    **_ranges("below", "{} characters below the headline", _BOUNDS["below"]),
    **_ranges("above", "{} characters above the headline", _BOUNDS["above"]),
    **_ranges("climb", "{} levels of nesting away from the headline", _BOUNDS["climb"]),
    "line_3": "alone on its line",
    "climb_1": "in the same box as the headline",
}
_OF_CONTEXT: dict[str, tuple[str, Callable[[Context], Any]]] = {
    "named_published": ("its class says published", lambda c: c.named & kind.PUBLISHED),
    "named_modified": ("its class says modified", lambda c: c.named & kind.MODIFIED),
    "named_date": ("its class or tag says date", lambda c: c.named & kind.DATE),
    "named_byline": ("in a byline", lambda c: c.named & BYLINE),
    "labelled_published": ("labelled as published", lambda c: c.label == "published"),
    "labelled_modified": ("labelled as modified", lambda c: c.label == "updated"),
    "opens_line": ("opens its line", lambda c: not c.before),
    "caption": ("in a caption", lambda c: c.kinds & (kind.CAPTION | kind.FIGURE)),
    "outside_story": ("outside the headline's article", lambda c: c.is_outside_story),
}
_PeerClues = dict[str, tuple[str, Callable[[DateCandidate, _Peers], Any]]]
_PLAUSIBILITY: _PeerClues = {
    "has_time": ("has a time of day", lambda d, p: d.stamp.time),
    "has_zone": ("has a time zone", lambda d, p: d.has_zone),
    "only": ("the only date on the page", lambda d, p: len(p.kinds) == 1),
    "article_page": ("on an article's page", lambda d, p: p.type == "article"),
}
_CONFIRMATION: _PeerClues = {
    "update": ("marks an update", lambda d, p: d.role == "modified"),
    "rival_scripts": (
        "one of several dates in scripts",
        lambda d, p: d.kind == "script" and p.scripts > 1,
    ),
    "agreed": ("another kind of source agrees", lambda d, p: len(p.kinds.get(d.day, ())) > 1),
    "one_of_many": ("one of many dates", lambda d, p: len(p.kinds) > 5),
    "in_series": ("one of several dates with the same markup", lambda d, p: d in p.listed),
    "opens_thread": ("the first and earliest date of a list", lambda d, p: d in p.openers),
    "later_in_series": ("follows another date with the same markup", lambda d, p: d in p.later),
    "url_day": ("the address has the same day", lambda d, p: "url" in p.kinds.get(d.day, ())),
    "url_month": ("the address has the same month", lambda d, p: str(d.day)[:7] == p.month),
    "image_month": (
        "the image's address has that month",
        lambda d, p: str(d.day)[:7] == p.image_month,
    ),
    "product_page": ("on a product's page", lambda d, p: p.type.startswith("product")),
}
_TABLES = (DOUBTS, _OF_CONTEXT, _PLAUSIBILITY, _CONFIRMATION)
CLUES = _OF_KIND | _OF_RANGE | {name: row[0] for table in _TABLES for name, row in table.items()}
"""The words that `explain` shows for each clue, by the clue's name."""


def scored(page: Page, dates: list[DateCandidate]) -> list[DateCandidate]:
    """The dates, each either rejected or with its clues and its score."""
    if not (kept := [date for date in checked(page, dates) if not date.rejection]):
        return dates
    for date in kept:
        if date.context:
            date.context.locate()
            date.doubts = tuple(_passed(DOUBTS, date.context))
    peers, weight = _Peers(page, kept), weights()
    for date in kept:
        date.clues = [*date.doubts, *_passed(_CONFIRMATION, date, peers)]
        # A date with doubts gets no credit for its place or form, because the date of an event, for
        # example, can have the same place and form.
        if not date.doubts:
            date.clues += date.kind, *_passed(_PLAUSIBILITY, date, peers)
            if context := date.context:
                date.clues += *_passed(_OF_CONTEXT, context), *_range_clues(context)
        date.score = sum(weight[clue] for clue in date.clues)
    return dates


def _passed(table: Mapping[str, tuple[str, Callable[..., object]]], *about: object) -> list[str]:
    """The names of the table's clues whose tests pass."""
    return [name for name, (_, holds) in table.items() if holds(*about)]


@cache
def weights() -> dict[str, float]:
    table: dict[str, float] = json.loads(WEIGHTS_FILE.read_bytes())
    if odd := sorted(table.keys() ^ CLUES.keys()):
        raise ModelError(f"{WEIGHTS_FILE} has a missing or unknown weight for {', '.join(odd)}")
    return table
