"""How a field gets its value: sources yield candidates, and the one with the best score wins."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from ..page.css import Selector
from ..page.items import rule_values
from ..page.page import Page
from ..page.selectors import Origin
from ..page.tree import Element
from ..records import Candidate, Explanation

RULE_TRUST = 1.0
LONGEST_SNIPPET = 300
_SETTLED = 0.75  # a source is not read past its first value of this weight


class Found(NamedTuple):
    """A raw value, as a source saw it."""

    raw: str | list[str]
    source: str | Origin
    """What a site rule would say to get this value."""
    weight: float = 1.0
    """The share of its source's trust that it earns; 0 rejects it."""
    note: str = ""

    def doubted(self, weight: float, note: str) -> "Found":
        return self._replace(weight=self.weight * weight, note=note if self.weight else self.note)


Source = Callable[[Page], Iterable[Found]]


class Rejected(Exception):
    """A raw value is of no use, for the reason given."""


class Field:
    """A table of sources, each with the trust that it deserves, after the user's site rules.

    `clean` turns a raw value into the field's value, or raises `Rejected`. `judge` may then lower
    the weight of a value, unless it is the user's own. A field of `many` values is a list.
    `text_of` reads an element that a rule selects, where the sources do more than take its text.
    """

    def __init__(
        self,
        name: str,
        *sources: tuple[float, Source],
        clean: Callable[[Page, Any], Any],
        judge: Callable[[Page, Any, Found], Found] | None = None,
        many: bool = False,
        text_of: Callable[[Page, Element], str] | None = None,
    ) -> None:
        self.text_of = text_of
        self.name, self.clean, self.judge, self.many = name, clean, judge, many
        self.sources = sorted([*sources, (RULE_TRUST, self._ruled)], key=lambda row: -row[0])

    def read(self, page: Page) -> Any:
        """The winner's value. A source that could no longer win is not read."""
        value: Any = [] if self.many else None
        best = 0.0
        for trust, source in self.sources:
            if best >= trust:
                break
            for score, cleaned, _ in self._scored(page, trust, source):
                if score > best:
                    value, best = cleaned, score
                if score >= _SETTLED * trust:
                    break
        return value

    def explain(self, page: Page) -> Explanation:
        candidates = [_candidate(*one) for row in self.sources for one in self._scored(page, *row)]
        candidates.sort(key=lambda candidate: -candidate.score)
        distinct: dict[tuple[str, str], Candidate] = {}
        for candidate in candidates:  # two sources may come upon the same thing
            distinct.setdefault((candidate.source, candidate.snippet), candidate)
        candidates = list(distinct.values())
        if not candidates or not candidates[0].score:
            return Explanation(self.name, [] if self.many else None, candidates)
        winner, *others = candidates
        ranked = [_noted(winner, "chosen"), *(_noted(c, _verdict(c, winner)) for c in others)]
        return Explanation(self.name, winner.value, ranked)

    def _scored(
        self, page: Page, trust: float, source: Source
    ) -> Iterator[tuple[float, Any, Found]]:
        ceiling = trust  # `read` stops at a settled value, so in `explain` no later one may win
        for found in source(page):
            value = None
            try:
                value = self.clean(page, found.raw)
            except Rejected as reason:
                found = found.doubted(0, str(reason))
            if self.judge and found.weight and trust < RULE_TRUST:
                found = self.judge(page, value, found)
            score = trust * found.weight
            ceiling = min(ceiling, score) if score >= _SETTLED * trust else ceiling
            yield min(score, ceiling), value, found

    def _ruled(self, page: Page) -> Iterator[Found]:
        for selector in page.selectors(self.name):
            source = f"rule {selector}"
            if not (values := self._values(page, selector)):
                yield Found("", source, 0, "the site rule found nothing, so the default applies")
            elif self.many:
                yield Found(values, source)
            else:
                yield from (Found(value, source) for value in values)

    def _values(self, page: Page, selector: Selector) -> list[str]:
        if self.text_of and not selector.attribute and (elements := selector.elements(page.tree)):
            return [text for element in elements if (text := self.text_of(page, element))]
        return rule_values(page, selector)


class Assembled(NamedTuple):
    """A field whose value is put together from its candidates, where a `Field` chooses one."""

    name: str
    read: Callable[[Page], Any]
    candidates: Callable[[Page], Iterable[Candidate]]

    def explain(self, page: Page) -> Explanation:
        candidates = sorted(self.candidates(page), key=lambda candidate: -candidate.score)
        return Explanation(self.name, self.read(page), candidates)


def _candidate(score: float, value: Any, found: Found) -> Candidate:
    snippet = found.raw if isinstance(found.raw, str) else "; ".join(found.raw)
    return Candidate(value, str(found.source), snippet[:LONGEST_SNIPPET], score, found.note)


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
