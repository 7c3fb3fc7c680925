"""Values of the user's own, which site rules name."""

from collections.abc import Iterator

from ..page.items import rule_values
from ..page.page import Page
from ..records import Candidate, Explanation


class _Extra:
    def read(self, page: Page) -> dict[str, str]:
        values: dict[str, str] = {}
        for candidate in _candidates(page):
            values |= candidate.value or {}
        return values

    def explain(self, page: Page) -> Explanation:
        candidates = sorted(_candidates(page), key=lambda candidate: -candidate.score)
        return Explanation("extra", self.read(page), candidates)


def _candidates(page: Page) -> Iterator[Candidate]:
    for name in page.options.rules.extra_names if page.options.rules else ():
        for selector in page.selectors(f"extra.{name}"):
            if values := rule_values(page, selector):
                yield Candidate({name: values[0]}, f"rule {selector}", values[0], 1.0, "chosen")
                break
            yield Candidate(None, f"rule {selector}", note=f"the rule for {name} found nothing")


EXTRA = _Extra()
