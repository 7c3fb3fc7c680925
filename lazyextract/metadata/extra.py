"""Values of the user's own, which site rules name."""

from collections.abc import Iterator

from ..page.page import Page
from ..records import Candidate
from ..schema.items import rule_values
from .choice import Assembled


def _values(page: Page) -> dict[str, str]:
    return {name: text for one in _candidates(page) for name, text in (one.value or {}).items()}


def _candidates(page: Page) -> Iterator[Candidate]:
    for name in page.options.rules.extra_names if page.options.rules else ():
        for selector in page.selectors(f"extra.{name}"):
            if values := rule_values(page, selector):
                yield Candidate({name: values[0]}, f"rule {selector}", values[0], 1.0, "chosen")
                break
            yield Candidate(None, f"rule {selector}", note=f"the rule for {name} found nothing")


EXTRA = Assembled("extra", _values, _candidates)
