"""Choosing among a page's dates: by site rule, else as declared, else by the best evidence."""

import datetime as dt
from collections.abc import Iterable
from math import inf
from typing import NamedTuple

from ...page.page import Page, once_per_page
from .declared import declared, ruled
from .order import locale
from .parse import find_stamps
from .shown import surroundings
from .sighting import DECLARED, RULED, TEXT, URL, Role, Sighting
from .survey import glance, search, vetted

# A lower score finds more dates, and gives one to more pages that have none.
BELIEVABLE = -2.5
# The score at which an earlier date is preferred to an update that scores higher.
LIKELY = 0.5
# The score at which a dateline outweighs a later date that the markup declares.
CONVINCING = 2.0
# The score at which a dateline is taken without reading the rest of the page.
DECISIVE = 4.0
# Nearly all publishers' clocks run between these two distances from UTC.
_ZONE_SPAN = (dt.timedelta(hours=-8), dt.timedelta(hours=12))
RULE_FIELDS = {"published": ("date", "published_at"), "modified": ("modified_date", "modified_at")}


class Choice(NamedTuple):
    winner: Sighting | None
    reason: str
    sightings: list[Sighting]
    """All that were weighed."""


def choose(page: Page, field: str) -> Choice:
    role: Role = "published" if field in RULE_FIELDS["published"] else "modified"
    by_rule = _by_rule(page, field, role)
    if by_rule.winner:
        choice = by_rule
    else:
        choice = published(page) if role == "published" else modified(page)
        choice = choice._replace(sightings=[*by_rule.sightings, *choice.sightings])
    return _with_time(page, choice, role) if field.endswith("_at") else choice


@once_per_page
def published(page: Page) -> Choice:
    if choice := _beyond_doubt(page) or _as_declared(glance(page)):
        return choice
    dateline = _best(glance(page))
    if dateline and dateline.score > DECISIVE and dateline.role != "modified":
        return Choice(dateline, "the headline's dateline", glance(page))
    sightings = search(page)
    best = _best(sightings)
    if best and best.role == "modified":
        earlier = _best(
            seen for seen in sightings if seen.role != "modified" and seen.day <= best.day
        )
        if earlier and earlier.score > LIKELY:
            best = earlier
    return Choice(best, "the best evidence", sightings)


@once_per_page
def modified(page: Page) -> Choice:
    first = choose(page, "date").winner

    def updates(sightings: list[Sighting]) -> list[Sighting]:
        found = [seen for seen in sightings if seen.role == "modified" and not seen.rejection]
        return [seen for seen in found if not first or max(_local_days(seen)) >= first.day]

    if stated := [seen for seen in updates(glance(page)) if seen.kind == DECLARED]:
        return _confirmed(stated, glance(page)) or Choice(stated[0], "declared", glance(page))
    return Choice(_best(updates(search(page))), "the best evidence", search(page))


def _by_rule(page: Page, field: str, role: Role) -> Choice:
    """A rule for the day also serves the moment, and the reverse; the field's own comes first."""
    keys = sorted(RULE_FIELDS[role], key=lambda key: key != field)
    sightings = vetted(page, [seen for key in keys for seen in ruled(page, key, role)])
    return Choice(
        next((seen for seen in sightings if not seen.rejection), None), "site rule", sightings
    )


def _beyond_doubt(page: Page) -> Choice | None:
    """The usual case, which needs no weighing: all that is declared and shown is one day."""
    sightings = vetted(page, declared(page))
    firsts = [seen for seen in sightings if not seen.rejection and seen.role != "modified"]
    winner = next((seen for seen in firsts if seen.kind == DECLARED), None)
    if winner is None or any(seen.day != winner.day for seen in firsts):
        return None
    # A dateline can move the day only back, or forward to the publisher's side of midnight.
    rivals = (stamp.day for stamp in find_stamps(surroundings(page).text, locale(page)[0]))
    if any(day != winner.day and day <= max(_local_days(winner)) for day in rivals):
        return None
    return Choice(winner, "declared", sightings)


def _as_declared(sightings: list[Sighting]) -> Choice | None:
    kept = [seen for seen in sightings if not seen.rejection and seen.role != "modified"]
    stated = [seen for seen in kept if seen.kind == DECLARED]
    if not stated:
        return None
    if choice := _confirmed(stated, sightings):
        return choice
    dateline = _best(seen for seen in kept if seen.kind in (TEXT, URL))
    if dateline and _overrules(dateline, stated[0], sightings):
        return Choice(dateline, "shown to readers, and earlier than the declared date", sightings)
    # Of two notations of one moment, the one that is not in UTC has the publisher's day.
    alike = [seen for seen in stated if seen.moment and seen.moment == stated[0].moment] or stated[
        :1
    ]
    return Choice(min(alike, key=lambda seen: len(_local_days(seen))), "declared", sightings)


def _overrules(dateline: Sighting, stated: Sighting, sightings: list[Sighting]) -> bool:
    """Many sites declare the time of their last rebuild, and show the true date."""
    if dateline.score <= CONVINCING or dateline.day >= stated.day:
        return False
    if dateline.role == "published" or dateline.kind == URL:
        return True
    # A site that declares a later update does keep the two times apart.
    updates = (seen for seen in sightings if seen.role == "modified" and seen.kind == DECLARED)
    return not any(_clock(update) > _clock(stated) for update in updates)


def _clock(sighting: Sighting) -> str:
    return (sighting.moment or sighting.day).isoformat()


def _confirmed(stated: list[Sighting], sightings: list[Sighting]) -> Choice | None:
    """The declared date that readers are shown, which may be a day off where it is in UTC."""
    visible = [seen for seen in sightings if seen.kind in (TEXT, URL) and not seen.rejection]
    for seen in sorted(visible, key=lambda seen: -seen.score):
        if seen.score <= BELIEVABLE:
            break
        if same := next((other for other in stated if other.day == seen.day), None):
            return Choice(same, "declared, and shown to readers", sightings)
        if seen.day in _local_days(stated[0]) and seen.role in ("", stated[0].role):
            return Choice(seen, "the publisher's own day for a time declared in UTC", sightings)
    return None


def _with_time(page: Page, choice: Choice, role: Role) -> Choice:
    """The sighting of the chosen day that says most about its time."""
    chosen = choice.winner
    if chosen is None or (role == "published" and chosen.role == "modified"):
        return choice._replace(winner=None)
    if _has_zone(chosen) or (chosen.moment and chosen.kind == RULED):
        return choice
    sightings = choice.sightings
    if not any(_has_zone(seen) and _tells_time_of(chosen, seen, role) for seen in sightings):
        sightings = [*(seen for seen in sightings if seen.kind == RULED), *search(page)]
    winner = max(
        (seen for seen in [*sightings, chosen] if _tells_time_of(chosen, seen, role)),
        key=lambda seen: (_has_zone(seen), inf if seen.kind == DECLARED else seen.score),
        default=None,
    )
    return Choice(winner, "the fullest time on the chosen day", sightings)


def _tells_time_of(chosen: Sighting, seen: Sighting, role: Role) -> bool:
    known, time = chosen.stamp.time, seen.stamp.time
    if not time or seen.rejection or chosen.day not in _local_days(seen):
        return False
    # One moment in two zones differs by whole quarters of an hour.
    if known and (known.minute - time.minute) % 15:
        return False
    is_trusted = seen.kind == DECLARED or seen.score > BELIEVABLE
    return is_trusted and (seen.role == "modified") == (role == "modified")


def _has_zone(sighting: Sighting) -> bool:
    return bool(sighting.stamp.time and sighting.stamp.time.tzinfo)


def _local_days(sighting: Sighting) -> set[dt.date]:
    moment = sighting.moment
    if moment is None or moment.utcoffset() != dt.timedelta():
        return {sighting.day}
    return {sighting.day, *((moment + shift).date() for shift in _ZONE_SPAN)}


def _best(sightings: Iterable[Sighting]) -> Sighting | None:
    kept = (seen for seen in sightings if not seen.rejection and seen.score > BELIEVABLE)
    return max(kept, key=lambda seen: seen.score, default=None)
