"""When a page was published and last updated.

`parse` reads dates in strings. `declared` and `shown` find a page's candidates, `clues` and
`doubts` weigh them, and `choice` picks one. This module gives the four fields, and explains them.
"""

import datetime as dt
from collections.abc import Iterator
from math import exp
from typing import Any

from ...page.page import Page
from ...page.selectors import Origin
from ...records import Candidate, Explanation
from ...schema.items import rule_values
from .candidates import DateCandidate, checked, language
from .choice import BELIEVABLE, FIELDS, all_dates, choose
from .clues import CLUES, weights
from .parse import LONGEST_VALUE, parse_value
from .text import Role

_CLUES_SHOWN = 3


class DateField:
    def __init__(self, role: Role, *, with_time: bool) -> None:
        self.role, self.with_time, self.name = role, with_time, FIELDS[role][with_time]

    def read(self, page: Page) -> Any:
        winner = choose(page, self.role, with_time=self.with_time).winner
        if winner and self.name == "modified_date":
            # An update that is given in UTC may seem to fall on the day before publication, which
            # is in the publisher's zone. The day of publication is then returned.
            first = choose(page, "published", with_time=False).winner
            if first and first.day > winner.day and first.day in winner.local_days:
                return first.day
        return self._value(winner)

    def explain(self, page: Page) -> Explanation:
        """List the winner, any site rules that found nothing, and then the rest by score."""
        winner, reason, dates = choose(page, self.role, with_time=self.with_time)
        # The choice may have stopped early, so the dates that it never needed are added.
        others = {(d.source, d.snippet, d.day): d for d in (*dates, *all_dates(page))}
        found = []
        if winner:
            others.pop((winner.source, winner.snippet, winner.day), None)
            is_stated = winner.kind in ("declared", "rule")
            reason += "" if is_stated else f": {_strongest_clues(winner, 1)}"
            if winner.role == "modified" and self.role == "published":
                reason += "; the last update stands in for the first publication"
            found.append(self._shown(page, winner, reason, 1.0 if is_stated else _chance(winner)))
        losers = [
            self._shown(page, date, date.rejection or self._why_not(date, winner), _chance(date))
            for date in others.values()
        ]
        found += [*self._empty_rules(page), *sorted(losers, key=lambda loser: -loser.score)]
        return Explanation(self.name, self.read(page), found)

    def _value(self, date: DateCandidate | None) -> dt.date | None:
        return None if date is None else date.moment if self.with_time else date.day

    def _shown(self, page: Page, date: DateCandidate, note: str, score: float) -> Candidate:
        source = date.source
        if not isinstance(source, str):
            source = str(Origin(page, [source], date.attribute))
        return Candidate(self._value(date) or date.day, source, date.snippet, score, note)

    def _empty_rules(self, page: Page) -> Iterator[Candidate]:
        for selector in (selector for key in FIELDS[self.role] for selector in page.selectors(key)):
            values = rule_values(page, selector)
            if not any(parse_value(value, language(page)) for value in values):
                snippet = values[0][:LONGEST_VALUE] if values else ""
                lack = "no date" if values else "nothing"
                note = f"the rule found {lack}, so it is passed over"
                yield Candidate(None, f"rule {selector}", snippet, note=note)

    def _why_not(self, date: DateCandidate, winner: DateCandidate | None) -> str:
        if date.doubts and date.score <= BELIEVABLE:
            return ", ".join(CLUES[doubt] for doubt in date.doubts)
        if self.role == "modified" and date.role != "modified":
            return "not marked as an update"
        if self.with_time and not date.moment:
            return "gives no time"
        if winner and self._value(date) == self._value(winner):
            return "agrees with the winner"
        if self.role == "published" and date.role == "modified":
            return "marks an update, not the first publication"
        if date.score <= BELIEVABLE and date.kind != "declared":
            return f"its score is too low: {_strongest_clues(date, -1)}"
        if winner is None:
            return "does not agree with the day of publication"
        return "a site rule comes first" if winner.kind == "rule" else "outranked"


DATE = DateField("published", with_time=False)
PUBLISHED_AT = DateField("published", with_time=True)
MODIFIED_DATE = DateField("modified", with_time=False)
MODIFIED_AT = DateField("modified", with_time=True)


def parse_date(text: str, page: Page) -> dt.date | None:
    """The first date in a short string or a `datetime` attribute, if it is a believable one."""
    if not (stamp := parse_value(text, language(page))):
        return None
    (date,) = checked(page, [DateCandidate(stamp, "text", "", text)])
    return None if date.rejection else date.day


def _chance(date: DateCandidate) -> float:
    return 0.0 if date.rejection else round(1 / (1 + exp(-date.score)), 3)


def _strongest_clues(date: DateCandidate, sign: int) -> str:
    """The clues that speak most for the date or, if `sign` is -1, against it."""
    strength = {clue: sign * weights()[clue] for clue in date.clues}
    strongest = sorted(strength, key=lambda clue: -strength[clue])[:_CLUES_SHOWN]
    return ", ".join(CLUES[clue] for clue in strongest if strength[clue] > 0)
