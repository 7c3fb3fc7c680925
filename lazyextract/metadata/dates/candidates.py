"""A date that may be the page's, and the checks that reject impossible dates before scoring."""

import datetime as dt
import re
from dataclasses import dataclass, field
from typing import Literal

from ...page.page import Page, once_per_page
from ...urls import country_domain
from .calendars import OF_HONG_KONG, TAIWANESE
from .parse import Stamp
from .text import Context, Role

Kind = Literal[
    "rule", "declared", "meta", "header", "other_item", "url", "image_url", "script",
    "datetime", "attribute", "text",
]  # fmt: skip

# Earlier days are a system's zero date or a date in the story: the web had no pages yet.
_EARLIEST = dt.date(1991, 1, 1)
# Nearly all publishers' time zones lie between these two offsets from UTC.
_ZONE_SPAN = (dt.timedelta(hours=-8), dt.timedelta(hours=12))
_MONTH_FIRST_REGIONS = ("", "us", "ph")
_LOCALE = re.compile(r"\s*([a-z]{2,3})\b(?:-han[st])?(?:-([a-z]{2})\b)?")


@dataclass(slots=True, eq=False)
class DateCandidate:
    stamp: Stamp
    kind: Kind
    """The kind of source. "declared" means that the markup plainly calls it this page's date."""
    source: str | int
    """The node that holds the date, or else a site rule that would select it."""
    snippet: str
    role: Role = ""
    """"published" or "modified" if the page says which the date is, and otherwise ""."""
    attribute: str | None = None
    context: Context | None = None
    rejection: str = ""
    """Why the date cannot be the answer, whatever its score."""
    doubts: tuple[str, ...] = ()
    """The names of the clues which suggest that the date belongs to something else."""
    clues: list[str] = field(default_factory=list)
    score: float = 0.0
    """The log-odds that this is the page's date, rather than that the page has none."""

    def copy(self) -> "DateCandidate":
        """A copy of the date as it was found, without its score, clues and rejection."""
        found = self.stamp, self.kind, self.source, self.snippet, self.role, self.attribute
        return DateCandidate(*found, doubts=self.doubts)

    @property
    def day(self) -> dt.date:
        return self.stamp.day

    @property
    def moment(self) -> dt.datetime | None:
        return dt.datetime.combine(self.day, self.stamp.time) if self.stamp.time else None

    @property
    def has_zone(self) -> bool:
        return bool(self.stamp.time and self.stamp.time.tzinfo)

    @property
    def local_days(self) -> set[dt.date]:
        """The days that the date may fall on in the publisher's zone.

        A time in UTC may fall on more than one.
        """
        moment = self.moment
        if moment is None or moment.utcoffset() != dt.timedelta():
            return {self.day}
        return {self.day, *((moment + shift).date() for shift in _ZONE_SPAN)}


def checked(page: Page, dates: list[DateCandidate]) -> list[DateCandidate]:
    """Settle the order of day and month in each ambiguous date, and reject impossible dates."""
    latest = page.options.max_date or dt.date.today() + dt.timedelta(days=1)
    latest = latest.date() if isinstance(latest, dt.datetime) else latest
    if any(date.stamp.swapped for date in dates):
        _settle_order(page, dates, latest)
    for date in dates:
        if date.day > latest:
            date.rejection = f"later than {latest}"
        elif date.day < _EARLIEST:
            date.rejection = "older than the web"
    return dates


def _settle_order(page: Page, dates: list[DateCandidate], latest: dt.date) -> None:
    sure = [date for date in dates if not date.stamp.swapped]
    updated = max((date.day for date in sure if date.role == "modified"), default=latest)
    days, forms = {date.day for date in sure}, [date.stamp.form for date in sure]
    usual_order = forms.count("month-first") - forms.count("day-first")
    for date in dates:
        if swapped := date.stamp.swapped:
            is_dotted = date.stamp.form == "dotted"
            # A piece of evidence is positive for month-first, and negative for day-first. The first
            # one that is not 0 decides.
            evidence = (
                (swapped in days) - (date.day in days),
                usual_order,
                (date.day > latest) - (swapped > latest),
                not is_dotted and (date.day > updated) - (swapped > updated),
                not is_dotted and _writes_month_first(page),
            )
            day = swapped if next(filter(None, evidence), 0) > 0 else date.day
            date.stamp = date.stamp._replace(day=day, swapped=None)


@once_per_page
def locale(page: Page) -> tuple[str, str]:
    """The page's language and region, as given or declared.

    The language is not detected, because that would take longer than finding the date.
    """
    tags = (
        page.given_lang,
        page.nodes.get(0, "lang") or page.nodes.get(0, "xml:lang"),
        page.meta_content("content-language"),
        page.meta_content("og:locale"),
    )
    matches = (_LOCALE.match(tag.lower().replace("_", "-")) for tag in tags if tag)
    found = [(match[1], match[2] or "") for match in matches if match]
    lang = found[0][0] if found else ""
    return lang, next((region for other, region in found if region and other == lang), "")


@once_per_page
def language(page: Page) -> str:
    """The language in which dates are read. Taiwan and Hong Kong have codes of their own."""
    lang = locale(page)[0]
    regional = {"tw": TAIWANESE, "hk": OF_HONG_KONG}
    return regional.get(_country(page), lang) if lang in ("zh", "") else lang


def _writes_month_first(page: Page) -> bool:
    return locale(page)[0] in ("en", "fil", "") and _country(page) in _MONTH_FIRST_REGIONS


def _country(page: Page) -> str:
    """The page's country.

    The domain is preferred, since the language tag is often a default en-US.
    """
    return country_domain(page.address) or locale(page)[1]
