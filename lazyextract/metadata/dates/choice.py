"""Chooses among a page's dates.

A site rule comes first, then a declared date, and then the date with the best score.
"""

import datetime as dt
from collections.abc import Iterable
from math import inf
from typing import NamedTuple

from ...page.page import Page, once_per_page
from .candidates import DateCandidate, checked
from .clues import scored
from .declared import declared, hinted, ruled
from .shown import days_by_headline, shown, shows_update
from .text import Role

# A date needs this score. A lower threshold would find more dates, but would also give a date to
# more pages that have none.
BELIEVABLE = -2.0
# An update needs only this score, since the weights were fitted to dates of first publication.
BELIEVABLE_UPDATE = -3.5
# Above this score, an earlier date is preferred to an update that scores higher.
LIKELY = 1.5
# Above this score, a dateline (the date by the headline) outweighs a later, declared date.
CONVINCING = 1.0
# Above this score, a dateline is taken without reading the rest of the page.
DECISIVE = 4.0
FIELDS = {"published": ("date", "published_at"), "modified": ("modified_date", "modified_at")}
_VISIBLE = ("text", "url")

Dates = list[DateCandidate]


class Choice(NamedTuple):
    winner: DateCandidate | None
    reason: str
    dates: Dates
    """All the dates that were weighed."""


def choose(page: Page, role: Role, *, with_time: bool) -> Choice:
    # A rule for `date` also serves `published_at`, and the reverse. The field's own rule comes
    # first.
    keys = FIELDS[role][:: -1 if with_time else 1]
    by_rule = [d for key in keys for d in ruled(page, key, role)] if page.options.rules else []
    if by_rule and (kept := [date for date in checked(page, by_rule) if not date.rejection]):
        choice = Choice(kept[0], "site rule", by_rule)
    else:
        choice = _published(page) if role == "published" else _modified(page)
        choice = choice._replace(dates=[*by_rule, *choice.dates]) if by_rule else choice
    return _with_time(page, choice, role) if with_time else choice


@once_per_page
def nearest_dates(page: Page) -> Dates:
    """The dates that the page declares, and those that it shows around its headline."""
    return scored(page, [*declared(page), *shown(page, whole=False)])


@once_per_page
def all_dates(page: Page) -> Dates:
    """Every date on the page that `date_search` allows."""
    hints = hinted(page) if page.options.date_search == "extensive" else ()
    return scored(page, [*declared(page), *shown(page, whole=True), *hints])


@once_per_page
def _published(page: Page) -> Choice:
    """Choose the date of publication. Each step reads more of the page than the one before."""
    if choice := _unanimous(page) or _as_declared(nearest_dates(page)):
        return choice
    dateline = _best(nearest_dates(page))
    # The rest of the page may tell whether 03/10/2023 is in March or in October.
    is_sure = dateline and dateline.score > DECISIVE and dateline.stamp.form != "numeric"
    if dateline and is_sure and dateline.role != "modified":
        return Choice(dateline, "the date beside the headline", nearest_dates(page))
    dates = all_dates(page)
    best = _best(dates)
    if best and best.role == "modified":
        earlier = _best(date for date in _first_dates(dates) if date.day <= best.day)
        if earlier and earlier.score > LIKELY:
            best = earlier
    return Choice(best, "the best evidence", dates)


@once_per_page
def _modified(page: Page) -> Choice:
    first, dates = choose(page, "published", with_time=False).winner, checked(page, declared(page))

    def updates(dates: Dates) -> Dates:
        found = [date for date in dates if date.role == "modified" and not date.rejection]
        return [date for date in found if not first or max(date.local_days) >= first.day]

    if stated := [date for date in updates(dates) if date.kind == "declared"]:
        # The date is settled, unless the headline's surroundings or the URL show another declared
        # day, or another day that a time in UTC may fall on.
        others = {*stated[0].local_days, *(date.day for date in stated)} - {stated[0].day}
        is_sure = not others or others.isdisjoint([*days_by_headline(page), *_url_days(dates)])
        if is_sure and not any(date.stamp.form in ("numeric", "dotted") for date in dates):
            return Choice(stated[0], "declared", dates)
        nearest = nearest_dates(page)
        if stated := [date for date in updates(nearest) if date.kind == "declared"]:
            return _confirmed(stated, nearest) or Choice(stated[0], "declared", nearest)
    if not updates(dates) and not shows_update(page):
        return Choice(None, "", dates)
    found = updates(all_dates(page))
    likely = (d for d in found if d.score > (BELIEVABLE if d.doubts else BELIEVABLE_UPDATE))
    best = max(likely, key=lambda date: date.score, default=None)
    return Choice(best, "the best evidence", all_dates(page))


def _url_days(dates: Dates) -> list[dt.date]:
    return [date.day for date in dates if date.kind == "url"]


def _unanimous(page: Page) -> Choice | None:
    """The declared date, if the other dates agree with it. This usual case needs no scoring."""
    dates = declared(page)
    if any(date.stamp.swapped for date in dates):
        return None
    firsts = [date for date in _first_dates(checked(page, dates)) if not date.doubts]
    winner = next((date for date in firsts if date.kind == "declared"), None)
    if winner is None or any(date.day != winner.day for date in firsts):
        return None
    # The text is read only if the declared date could be the time at which the site was rebuilt, or
    # could fall on another day in the publisher's zone.
    is_local = any(len(date.local_days) == 1 for date in firsts)
    if not _url_days(firsts) and not (is_local and _is_updated(winner, dates)):
        # A dateline can overrule the declared day only with an earlier day, or with the next day if
        # the publisher's zone had passed midnight.
        latest = max(winner.local_days)
        if any(winner.day != day <= latest for day in days_by_headline(page)):
            return None
    return Choice(winner, "declared", dates)


def _as_declared(dates: Dates) -> Choice | None:
    firsts = _first_dates(dates)
    if not (stated := [date for date in firsts if date.kind == "declared"]):
        return None
    first, dateline = stated[0], _best(date for date in firsts if date.kind in _VISIBLE)
    confirmed = _confirmed(stated, dates)
    if dateline and _overrules(dateline, first, dates):
        # A page may declare the date of its update as its publication, and show both dates. So a
        # dateline labelled as published wins even if the declared date is shown too.
        is_labelled = (
            "labelled_published" in dateline.clues and dateline.day not in first.local_days
        )
        if is_labelled or not confirmed:
            return Choice(dateline, "shown to readers, and earlier than the declared date", dates)
    if confirmed:
        return confirmed
    # If one moment is declared both in UTC and in another zone, the other zone gives the
    # publisher's day.
    alike = (d for d in firsts if d is first or (d.has_zone and d.moment == first.moment))
    return Choice(min(alike, key=lambda date: len(date.local_days)), "declared", dates)


def _overrules(dateline: DateCandidate, stated: DateCandidate, dates: Dates) -> bool:
    """Whether the dateline beats the declared date, which may be the site's last rebuild."""
    if dateline.score <= CONVINCING or dateline.day >= stated.day:
        return False
    if not {"in_series", "outside_story", "line_120", "line_far"}.isdisjoint(dateline.clues):
        return False
    return dateline.role == "published" or dateline.kind == "url" or not _is_updated(stated, dates)


def _is_updated(stated: DateCandidate, dates: Dates) -> bool:
    """Whether a later update is declared, so that `stated` cannot be the time of a rebuild."""
    updates = (date for date in dates if date.role == "modified" and date.kind == "declared")
    # Dates are compared as strings, because Python cannot compare a day with a moment, or a moment
    # that has a zone with one that has none.
    return any(str(one.moment or one.day) > str(stated.moment or stated.day) for one in updates)


def _confirmed(stated: Dates, dates: Dates) -> Choice | None:
    """Choose a declared date that the page also shows to readers, if there is one.

    If the declared time is in UTC, the day shown may differ by one, and is then preferred.
    """
    for date in _ranked(date for date in dates if date.kind in _VISIBLE):
        if same := next((other for other in stated if other.day == date.day), None):
            return Choice(same, "declared, and shown to readers", dates)
        if date.day in stated[0].local_days and date.role in ("", stated[0].role):
            return Choice(date, "the publisher's own day for a time declared in UTC", dates)
    return None


def _with_time(page: Page, choice: Choice, role: Role) -> Choice:
    """Among the candidates for the chosen day, choose the one that gives the time most exactly."""
    chosen, _, dates = choice
    if chosen is None or (role == "published" and chosen.role == "modified"):
        return choice._replace(winner=None)
    if chosen.has_zone or (chosen.moment and chosen.kind == "rule"):
        return choice
    if not any(date.has_zone and _tells_time_of(chosen, date, role) for date in dates):
        dates = [*(date for date in dates if date.kind == "rule"), *all_dates(page)]
    winner = max(
        (date for date in [*dates, chosen] if _tells_time_of(chosen, date, role)),
        key=lambda date: (date.has_zone, inf if date.kind == "declared" else date.score),
        default=None,
    )
    return Choice(winner, "the most exact time on the chosen day", dates)


def _tells_time_of(chosen: DateCandidate, date: DateCandidate, role: Role) -> bool:
    known, time = chosen.stamp.time, date.stamp.time
    if not time or date.rejection or chosen.day not in date.local_days:
        return False
    # Time zones differ by whole quarters of an hour, so any other difference means another moment.
    if known and (known.minute - time.minute) % 15:
        return False
    is_same_element = date.context is not None and date.source == chosen.source
    is_trusted = date.kind == "declared" or date.score > BELIEVABLE or is_same_element
    return is_trusted and (date.role == "modified") == (role == "modified")


def _first_dates(dates: Dates) -> Dates:
    """The dates that could be that of the first publication."""
    return [date for date in dates if not date.rejection and date.role != "modified"]


def _ranked(dates: Iterable[DateCandidate]) -> Dates:
    believable = (date for date in dates if not date.rejection and date.score > BELIEVABLE)
    return sorted(believable, key=lambda date: -date.score)


def _best(dates: Iterable[DateCandidate]) -> DateCandidate | None:
    return next(iter(_ranked(dates)), None)
