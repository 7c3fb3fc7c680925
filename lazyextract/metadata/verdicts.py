"""A field's candidates as `explain` shows them, each with the reason why it won or lost."""

from collections.abc import Iterable
from typing import Any

from ..records import Candidate, Explanation


def explanation(field: str, candidates: Iterable[Candidate], empty: Any) -> Explanation:
    distinct: dict[tuple[str, str], Candidate] = {}
    for candidate in sorted(candidates, key=lambda candidate: -candidate.score):
        # Two sources may come upon the same thing.
        distinct.setdefault((candidate.source, candidate.snippet), candidate)
    ranked = list(distinct.values())
    if not ranked or not ranked[0].score:
        return Explanation(field, empty, ranked)
    winner, *others = ranked
    noted = [_noted(winner, "chosen"), *(_noted(c, _verdict(c, winner)) for c in others)]
    return Explanation(field, winner.value, noted)


def _verdict(loser: Candidate, winner: Candidate) -> str:
    if not loser.score:
        return ""
    if loser.value == winner.value:
        return "agrees"
    return "outranked" if loser.score < winner.score else "comes later"


def _noted(candidate: Candidate, verdict: str) -> Candidate:
    note = "; ".join(filter(None, (verdict, candidate.note)))
    return Candidate(
        candidate.value, candidate.source, candidate.snippet, round(candidate.score, 3), note
    )
