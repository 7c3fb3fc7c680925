"""What `product` and `recipe` share: a record that is chosen part by part, and common sources."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from ..metadata.choice import Field, Found, Source
from ..metadata.title import TITLE
from ..page.blocks import TextBlock, shown_lines
from ..page.page import Page
from ..page.selectors import Origin
from ..records import Candidate, Explanation
from ..schema.items import Item, rule_values

_MOST_LINES = 5000  # Only this many lines of a page are searched for a product or a recipe.
_NEAR_ELEMENTS = 600  # The lines below the headline are sought in this many elements.


class Parts:
    """A field whose value is a record, with a `Field` for each part.

    `evidence` returns why the page has such a record, or "" if it has none. The page also has a
    record if a site rule finds one of the parts.
    """

    def __init__(
        self, name: str, record: Callable[..., Any], evidence: Callable[[Page], str], *parts: Field
    ) -> None:
        self.name, self.record, self.evidence = name, record, evidence
        self.parts = {part.name.rpartition(".")[2]: part for part in parts}

    def read(self, page: Page) -> Any:
        if not self._reason(page):
            return None
        return self.record(**{name: part.read(page) for name, part in self.parts.items()})

    def explain(self, page: Page) -> Explanation:
        """The record, then each part's candidates with the part's name in their note."""
        if not (reason := self._reason(page)):
            note = f"neither declares nor shows a {self.name}"
            return Explanation(self.name, None, [Candidate(None, "html", note=note)])
        value = self.read(page)
        candidates = [Candidate(value, "html", reason, 1.0, "chosen")]
        for name, part in self.parts.items():
            found = part.explain(page).candidates
            candidates += (replace(one, note=f"{name}: {one.note}") for one in found)
        return Explanation(self.name, value, candidates)

    def _reason(self, page: Page) -> str:
        for part in self.parts.values():
            if any(rule_values(page, selector) for selector in page.selectors(part.name)):
                return f"the site rule for {part.name} applies"
        return self.evidence(page)


def stated(item_of: Callable[[Page], Item | None], *keys: str) -> Source:
    """A source for these properties of the item that `item_of` returns."""

    def find(page: Page) -> Iterator[Found]:
        if item := item_of(page):
            yield from (Found(text, item.source(key)) for key in keys if (text := item.text(key)))

    return find


def origin(page: Page, *nodes: int) -> Origin:
    return Origin(page, nodes)


def page_lines(
    page: Page, start: int = -1, hidden: bool = False, most: int = -1
) -> list[TextBlock]:
    """The lines outside menus and captions, from `start` or the body to the end of the page."""
    # The walk starts at the body, so that a body that is hidden until a script has run is still
    # read.
    if start < 0:
        start = max(page.nodes.first(("body",)), 0)
    skipped = set(page.nodes.find(("nav", "noscript", "figcaption")))
    return shown_lines(page.scan, start, skipped.__contains__, hidden, True, most)[:_MOST_LINES]


def first_lines(page: Page, start: int, count: int, hidden: bool = False) -> list[TextBlock]:
    """The first `count` lines from `start` on.

    A short walk is tried first, and is usually enough.
    """
    lines = page_lines(page, start, hidden, 4 * count)
    if len(lines) <= count:
        lines = page_lines(page, start, hidden, _NEAR_ELEMENTS)
    return lines[:count]


def title(page: Page) -> Iterator[Found]:
    value, found = TITLE.winner(page)
    if found:
        yield Found(value, found.source)
