"""How a field gets its value: sources yield candidates, and the one with the best score wins."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from ..page.page import Page
from ..page.selectors import Origin, Selector
from ..schema.items import rule_values

if TYPE_CHECKING:
    from ..records import Candidate, Explanation

RULE_TRUST = 1.0
LONGEST_SNIPPET = 300
_SETTLED = 0.75  # A source is read no further once it gives a value of at least this weight.


class Found(NamedTuple):
    """A raw value, as a source found it."""

    raw: str | list[str]
    source: str | Origin
    """Where the value was found, written as a site rule that would select it."""
    weight: float = 1.0
    """The value's score is its source's trust times this weight, so 0 rejects it."""
    note: str = ""

    @property
    def snippet(self) -> str:
        return (self.raw if isinstance(self.raw, str) else "; ".join(self.raw))[:LONGEST_SNIPPET]

    def doubted(self, weight: float, note: str) -> Found:
        return self._replace(weight=self.weight * weight, note=note if self.weight else self.note)


Source = Callable[[Page], Iterable[Found]]


class Rejected(Exception):
    """Raised when a raw value is of no use. The message gives the reason."""


class Field:
    """A field that takes the best value from a table of sources.

    Each source has a trust from 0 to 1, and the user's site rules come first. `clean` turns a raw
    value into the field's value, or raises `Rejected`. `judge` may then lower the weight of a
    value, unless a site rule gave it. With `many`, the value is a list. `text_of` reads an element
    that a site rule selects, where its plain text is not the value.
    """

    def __init__(
        self,
        name: str,
        *sources: tuple[float, Source],
        clean: Callable[[Page, Any], Any],
        judge: Callable[[Page, Any, Found], Found] | None = None,
        many: bool = False,
        text_of: Callable[[Page, int], str] | None = None,
    ) -> None:
        self.text_of = text_of
        self.name, self.clean, self.judge, self.many = name, clean, judge, many
        self._built_in = sorted(sources, key=lambda row: -row[0])
        self.sources = sorted([*sources, (RULE_TRUST, self._ruled)], key=lambda row: -row[0])

    def read(self, page: Page) -> Any:
        return self.winner(page)[0]

    def winner(self, page: Page) -> tuple[Any, Found | None]:
        """The best value, and how it was found. A source that could no longer win is not read."""
        winner: tuple[Any, Found | None] = [] if self.many else None, None
        best = 0.0
        for trust, source in self.sources if page.options.rules else self._built_in:
            if best >= trust:
                break
            for score, cleaned, found in self._scored(page, trust, source):
                if score > best:
                    winner, best = (cleaned, found), score
                if score >= _SETTLED * trust:
                    break
        return winner

    def explain(self, page: Page) -> Explanation:
        """Every candidate, the best first, each with the reason why it won or lost."""
        from ..records import Candidate, Explanation  # These classes are slow to import.

        scored = [one for row in self.sources for one in self._scored(page, *row)]
        scored.sort(key=lambda one: -one[0])
        best, winner = scored[0][:2] if scored else (0, None)
        candidates: dict[tuple[str, str], Candidate] = {}
        for score, value, found in scored:
            if not candidates:
                verdict = "chosen"
            elif value == winner:
                verdict = "agrees with the winner"
            elif score < best:
                verdict = "outranked"
            else:
                verdict = "ties with the winner, which was found first"
            note = "; ".join(filter(None, (verdict if score else "", found.note)))
            key = str(found.source), found.snippet  # Two sources may find the same thing.
            candidates.setdefault(key, Candidate(value, *key, round(score, 3), note))
        winner = winner if best else [] if self.many else None
        return Explanation(self.name, winner, list(candidates.values()))

    def _scored(
        self, page: Page, trust: float, source: Source
    ) -> Iterator[tuple[float, Any, Found]]:
        # `read` leaves a source at its first value of weight `_SETTLED` or more. The scores of
        # later values are capped, so that `explain` names the same winner.
        ceiling = trust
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
                yield Found("", source, 0, "the site rule found nothing, so it is passed over")
            elif self.many:
                yield Found(values, source)
            else:
                yield from (Found(value, source) for value in values)

    def _values(self, page: Page, selector: Selector) -> list[str]:
        if self.text_of and not selector.attribute and (nodes := selector.nodes(page.nodes)):
            return [text for node in nodes if (text := self.text_of(page, node))]
        return rule_values(page, selector)


class Assembled(NamedTuple):
    """A field whose value is built from all its candidates, whereas a `Field` chooses one."""

    name: str
    read: Callable[[Page], Any]
    candidates: Callable[[Page], Iterable[Candidate]]

    def explain(self, page: Page) -> Explanation:
        from ..records import Explanation

        candidates = sorted(self.candidates(page), key=lambda candidate: -candidate.score)
        return Explanation(self.name, self.read(page), candidates)
