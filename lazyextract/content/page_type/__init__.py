"""Predicts a page's type with a linear model over named features of the page."""

from collections.abc import Iterator
from dataclasses import replace

from ...page.blocks import page_layout
from ...page.page import Page
from ...records import Candidate, Explanation
from ..declared_body import declared_body
from .features import head_features, page_features
from .weights import TYPES, shipped_weights
from .wording import in_plain_words


class PageTypeChooser:
    """Chooses the type by a site rule, or else by the model. A page without content has none."""

    def read(self, page: Page) -> str | None:
        return next(iter(self.chances(page)))

    def chances(self, page: Page) -> dict[str | None, float]:
        """Return the types that the page may have, with their scores. The winner comes first."""
        found: dict[str | None, float] = {}
        for candidate in _candidates(page, with_evidence=False):
            if candidate.score:
                found.setdefault(candidate.value, candidate.score)
            if candidate.score == 1:
                break
        return found

    def explain(self, page: Page) -> Explanation:
        winner, *others = sorted(_candidates(page), key=lambda found: -found.score)
        return Explanation("page_type", winner.value, [replace(winner, note="chosen"), *others])


PAGE_TYPE = PageTypeChooser()


def _candidates(page: Page, with_evidence: bool = True) -> Iterator[Candidate]:
    """Yield the candidates by priority. The first one that scores above 0 is the winner."""
    if page.refusal:
        yield Candidate(None, "response", page.refusal, 1.0)
        return
    for selector in page.selectors("page_type"):
        values = [selector.css] if selector.css in TYPES else selector.values(page.scan)
        name = next((name for name in map(str.lower, values) if name in TYPES), None)
        note = "" if name else "the site rule named no type, so it is passed over"
        yield Candidate(name, f"rule {selector}", name or "", 1.0 if name else 0.0, note)
    if reason := _why_no_type(page):
        yield Candidate(None, "page", reason, 1.0)
        return
    features = head_features(page) if page.options.head_only else page_features(page)
    weights = shipped_weights()
    for name, probability in weights.probabilities(features):
        strongest = weights.evidence(features, name) if with_evidence else []
        evidence = "; ".join(map(in_plain_words, strongest))
        yield Candidate(name, "model", evidence, round(probability, 3))


def _why_no_type(page: Page) -> str | None:
    """Return the reason why the page has no type, or None if it has one.

    A page with a paywall keeps its type. So does a page without text that declares its content.
    """
    from ..obstacles import NEEDS_JAVASCRIPT, declares_content, find_obstacle

    found = find_obstacle(page, paywalls=False)
    if found and not (found.name == NEEDS_JAVASCRIPT and declares_content(page)):
        return f"{found.name}: {found.sign}"
    is_textless = not (
        page.options.head_only or page_layout(page).blocks or declared_body(page, [])
    )
    return "it has no text" if is_textless and not declares_content(page) else None
