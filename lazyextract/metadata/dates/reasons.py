"""Saying why one date won and the others lost."""

import datetime as dt
from collections.abc import Iterator
from math import exp

from ...page.page import Page
from ...records import Candidate
from .choice import BELIEVABLE, RULE_FIELDS, Choice
from .order import locale
from .parse import LONGEST_VALUE, parse_value
from .ranking import weights
from .sighting import DECLARED, RULED, Sighting
from .survey import search

_CLUES_SHOWN = 3


def value_of(sighting: Sighting | None, field: str) -> dt.date | None:
    if sighting is None:
        return None
    return sighting.moment if field.endswith("_at") else sighting.day


def candidates(page: Page, field: str, choice: Choice) -> list[Candidate]:
    """The winner, the rules that found nothing, then every other date, the likeliest first."""
    # The choice may have stopped early, so the dates that it never needed are added.
    others = {_identity(seen): seen for seen in (*choice.sightings, *search(page))}
    found = []
    if winner := choice.winner:
        others.pop(_identity(winner), None)
        found.append(_winning(winner, field, choice.reason))
    found += _empty_rules(page, field)
    losers = [
        _candidate(seen, field, _chance(seen), seen.rejection or _why_not(seen, field, choice))
        for seen in others.values()
    ]
    return found + sorted(losers, key=lambda loser: -loser.score)


def _winning(winner: Sighting, field: str, reason: str) -> Candidate:
    if winner.kind == DECLARED or winner.kind == RULED:
        chance = 1.0
    else:
        chance, reason = _chance(winner), f"{reason}: {_telling(winner, 1)}"
    if winner.role == "modified" and field == "date":
        reason += "; the last update stands in for the first publication"
    return _candidate(winner, field, chance, reason)


def _chance(sighting: Sighting) -> float:
    return 0.0 if sighting.rejection else round(1 / (1 + exp(-sighting.score)), 3)


def _identity(sighting: Sighting) -> tuple[object, ...]:
    return sighting.source, sighting.snippet, sighting.day


def _candidate(seen: Sighting, field: str, chance: float, note: str) -> Candidate:
    value = value_of(seen, field) or seen.day
    return Candidate(value, seen.source, seen.snippet, chance, note)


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
    if seen.score <= BELIEVABLE and seen.kind != DECLARED:
        return f"too doubtful: {_telling(seen, -1)}"
    if winner is None:
        return "does not fit the day of publication"
    if winner.kind == RULED:
        return "a site rule comes first"
    return f"outranked by {winner.source}"


def _telling(sighting: Sighting, sign: int) -> str:
    """The clues that speak most for the sighting, or with a sign of -1 against it."""
    strength = {clue: sign * weights().get(clue, 0) for clue in sighting.clues}
    strongest = sorted(strength, key=lambda clue: -strength[clue])[:_CLUES_SHOWN]
    return ", ".join(clue for clue in strongest if strength[clue] > 0)
