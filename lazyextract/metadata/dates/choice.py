"""Choosing among a page's dates: by site rule, else as declared, else by the best evidence."""

from collections.abc import Iterable
from math import inf
from typing import NamedTuple

from ...page.page import Page, once_per_page
from .declared import declared, ruled
from .shown import IN_SERIES, OUTSIDE_STORY, days_nearby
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
        return [seen for seen in found if not first or max(seen.local_days) >= first.day]

    if stated := [seen for seen in updates(glance(page)) if seen.kind == DECLARED]:
        return _confirmed(stated, glance(page)) or Choice(stated[0], "declared", glance(page))
    return Choice(_best(updates(search(page))), "the best evidence", search(page))


def _by_rule(page: Page, field: str, role: Role) -> Choice:
    """A rule for the day also serves the moment, and the reverse; the field's own comes first."""
    keys = sorted(RULE_FIELDS[role], key=lambda key: key != field)
    sightings = vetted(page, [seen for key in keys for seen in ruled(page, key, role)])
    winner = next((seen for seen in sightings if not seen.rejection), None)
    return Choice(winner, "site rule", sightings)


def _beyond_doubt(page: Page) -> Choice | None:
    """The usual case, which needs no weighing: all that is declared and shown is one day."""
    sightings = declared(page)
    if any(seen.stamp.swapped for seen in sightings):
        return None
    firsts = [
        seen for seen in vetted(page, sightings) if not seen.rejection and seen.role != "modified"
    ]
    winner = next((seen for seen in firsts if seen.kind == DECLARED), None)
    if winner is None or any(seen.day != winner.day for seen in firsts):
        return None
    # A dateline can move the day only back, or forward to the publisher's side of midnight.
    if any(day != winner.day and day <= max(winner.local_days) for day in days_nearby(page)):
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
    alike = (seen for seen in kept if seen is stated[0] or _same_moment(seen, stated[0]))
    return Choice(min(alike, key=lambda seen: len(seen.local_days)), "declared", sightings)


def _same_moment(one: Sighting, other: Sighting) -> bool:
    return one.has_zone and one.moment == other.moment


def _overrules(dateline: Sighting, stated: Sighting, sightings: list[Sighting]) -> bool:
    """Many sites declare the time of their last rebuild, and show the true date."""
    if dateline.score <= CONVINCING or dateline.day >= stated.day:
        return False
    if IN_SERIES in dateline.clues or OUTSIDE_STORY in dateline.clues:
        return False
    if dateline.role == "published" or dateline.kind == URL:
        return True
    # A site that declares a later update does keep the two times apart.
    updates = (seen for seen in sightings if seen.role == "modified" and seen.kind == DECLARED)
    return not any(_when(update) > _when(stated) for update in updates)


def _when(sighting: Sighting) -> str:
    # As text, a day and a moment with or without a zone can all be compared.
    return (sighting.moment or sighting.day).isoformat()


def _confirmed(stated: list[Sighting], sightings: list[Sighting]) -> Choice | None:
    """The declared date that readers are shown, which may be a day off where it is in UTC."""
    visible = [seen for seen in sightings if seen.kind in (TEXT, URL) and not seen.rejection]
    for seen in sorted(visible, key=lambda seen: -seen.score):
        if seen.score <= BELIEVABLE:
            break
        if same := next((other for other in stated if other.day == seen.day), None):
            return Choice(same, "declared, and shown to readers", sightings)
        if seen.day in stated[0].local_days and seen.role in ("", stated[0].role):
            return Choice(seen, "the publisher's own day for a time declared in UTC", sightings)
    return None


def _with_time(page: Page, choice: Choice, role: Role) -> Choice:
    """The sighting of the chosen day that says most about its time."""
    chosen = choice.winner
    if chosen is None or (role == "published" and chosen.role == "modified"):
        return choice._replace(winner=None)
    if chosen.has_zone or (chosen.moment and chosen.kind == RULED):
        return choice
    sightings = choice.sightings
    if not any(seen.has_zone and _tells_time_of(chosen, seen, role) for seen in sightings):
        sightings = [*(seen for seen in sightings if seen.kind == RULED), *search(page)]
    winner = max(
        (seen for seen in [*sightings, chosen] if _tells_time_of(chosen, seen, role)),
        key=lambda seen: (seen.has_zone, inf if seen.kind == DECLARED else seen.score),
        default=None,
    )
    return Choice(winner, "the fullest time on the chosen day", sightings)


def _tells_time_of(chosen: Sighting, seen: Sighting, role: Role) -> bool:
    known, time = chosen.stamp.time, seen.stamp.time
    if not time or seen.rejection or chosen.day not in seen.local_days:
        return False
    # One moment in two zones differs by whole quarters of an hour.
    if known and (known.minute - time.minute) % 15:
        return False
    is_trusted = seen.kind == DECLARED or seen.score > BELIEVABLE
    return is_trusted and (seen.role == "modified") == (role == "modified")


def _best(sightings: Iterable[Sighting]) -> Sighting | None:
    kept = (seen for seen in sightings if not seen.rejection and seen.score > BELIEVABLE)
    return max(kept, key=lambda seen: seen.score, default=None)
