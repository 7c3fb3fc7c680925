"""What kind of page this is, by a linear model over the page's named features."""

from collections.abc import Iterator
from dataclasses import replace

from ...page.page import Page
from ...records import Candidate, Explanation
from .features import head_features, page_features
from .no_content import why_no_content
from .weights import TYPES, shipped_weights


class PageTypeTable:
    """A site rule decides; else the model does, if the page has anything to show."""

    def read(self, page: Page) -> str | None:
        value: str | None = next(found for found in _candidates(page) if found.score).value
        return value

    def explain(self, page: Page) -> Explanation:
        winner, *others = sorted(_candidates(page), key=lambda found: -found.score)
        return Explanation("page_type", winner.value, [replace(winner, note="chosen"), *others])


PAGE_TYPE = PageTypeTable()


def _candidates(page: Page) -> Iterator[Candidate]:
    """In order of rank. One that was rejected scores 0."""
    if page.refusal:
        yield Candidate(None, "response", page.refusal, 1.0)
        return
    for selector in page.selectors("page_type"):
        values = [selector.css] if selector.css in TYPES else selector.values(page.scan)
        name = next((name for name in map(str.lower, values) if name in TYPES), None)
        note = "" if name else "the site rule named no type, so the default applies"
        yield Candidate(name, f"rule {selector}", name or "", 1.0 if name else 0.0, note)
    if reason := why_no_content(page):
        yield Candidate(None, "page", reason, 1.0)
        return
    features = head_features(page) if page.options.head_only else page_features(page)
    weights = shipped_weights()
    for name, probability in weights.probabilities(features):
        evidence = "; ".join(weights.evidence(features, name))
        yield Candidate(name, "model", evidence, round(probability, 3))
