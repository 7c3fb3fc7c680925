"""Saying why one date won and the others lost."""

import datetime as dt
from collections.abc import Iterator

from ...page.page import Page
from ...records import Candidate
from .choice import BELIEVABLE, RULE_FIELDS, Choice
from .declared import DECLARED
from .parse import LONGEST_VALUE, parse_value
from .order import locale
from .ranking import weights
from .sighting import Sighting
from .survey import search

_CLUES_SHOWN = 3


def value_of(sighting: Sighting | None, field: str) -> dt.date | None:
    return sighting and (sighting.moment if field.endswith("_at") else sighting.day)


def candidates(page: Page, field: str, choice: Choice) -> list[Candidate]:
    """The winner, the rules that found nothing, then every other date, the likeliest first."""
    winner = choice.winner
    # The choice may have stopped early, so the dates that it never needed are added.
    others = {_identity(seen): seen for seen in (*search(page), *choice.sightings)}
    found = []
    if winner:
        del others[_identity(winner)]
        note = (
            choice.reason
            if DECLARED in winner.clues or "site rule" in winner.clues
            else f"{choice.reason}: {_telling(winner, 1)}"
        )
        if winner.role == "modified" and field == "date":
            note += "; the last update stands in for the first publication"
        found.append(_candidate(winner, field, note))
    found += _empty_rules(page, field)
    for seen in sorted(others.values(), key=lambda seen: (bool(seen.rejection), -seen.score)):
        found.append(_candidate(seen, field, seen.rejection or _why_not(seen, field, choice)))
    return found


def _identity(sighting: Sighting) -> tuple[object, ...]:
    return sighting.source, sighting.snippet, sighting.day


def _candidate(seen: Sighting, field: str, note: str) -> Candidate:
    value = value_of(seen, field) or seen.day
    return Candidate(value, seen.source, seen.snippet, round(seen.score, 2), note)


def _empty_rules(page: Page, field: str) -> Iterator[Candidate]:
    keys = next(keys for keys in RULE_FIELDS.values() if field in keys)
    for selector in (selector for key in keys for selector in page.selectors(key)):
        values = selector.values(page.tree)
        if not any(parse_value(value, locale(page)[0]) for value in values):
            snippet = values[0][:LONGEST_VALUE] if values else ""
            note = f"the rule found {'no date' if values else 'nothing'}, so the default applies"
            yield Candidate(None, f"rule {selector}", snippet, note=note)


def _why_not(seen: Sighting, field: str, choice: Choice) -> str:
    winner = choice.winner
    if field in RULE_FIELDS["modified"] and seen.role != "modified":
        return "not marked as an update"
    if field.endswith("_at") and not seen.moment:
        return "gives no time"
    if winner and value_of(seen, field) == value_of(winner, field):
        return "agrees with the winner"
    if field in RULE_FIELDS["published"] and seen.role == "modified":
        return "marks an update, not the first publication"
    if seen.score <= BELIEVABLE and DECLARED not in seen.clues:
        return f"too doubtful: {_telling(seen, -1)}"
    if winner is None:
        return "does not fit the day of publication"
    if "site rule" in winner.clues:
        return "a site rule comes first"
    return f"outranked by {winner.source}"


def _telling(sighting: Sighting, sign: int) -> str:
    """The clues that speak most for the sighting, or with a sign of -1 against it."""
    strength = {clue: sign * weights().get(clue, 0) for clue in sighting.clues}
    strongest = sorted(strength, key=lambda clue: -strength[clue])[:_CLUES_SHOWN]
    return ", ".join(clue for clue in strongest if strength[clue] > 0)
