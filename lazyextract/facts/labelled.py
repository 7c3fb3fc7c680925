"""What follows a label such as "Product code:", on its line or in the next cell."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice

from ..metadata.choice import Found, Source
from ..page.languages import any_of, phrases
from ..page.lines import Line, following, lines
from ..page.page import Page, once_per_page
from ..page.regions import HIDDEN, region, region_name
from ..page.selectors import Origin
from .shop_lines import OTHER_REGIONS, is_unseen, near_lines

_KINDS = ("sku", "brand")
_LABEL_TAGS = ("b", "div", "dt", "label", "li", "p", "span", "strong", "td", "th")
_LONGEST_LINE = 120  # characters
_MOST_LABELS = 30
_OPENING = 2  # letters by which texts are sifted, before a pattern is tried
_MARKS = " \u200e\u200f"  # of direction, which shops put around the colon


def labelled(kind: str, value: re.Pattern[str], is_near: bool = False) -> Source:
    """Anywhere on the page, or only just below the product's name."""

    def find(page: Page) -> Iterator[Found]:
        for run in [[line for _, line in near_lines(page)]] if is_near else _after_labels(page):
            for line, below in zip(run, [*run[1:], None], strict=False):
                if found := _value(page, kind, value, line, below):
                    yield found

    return find


def _value(
    page: Page, kind: str, value: re.Pattern[str], line: Line, below: Line | None
) -> Found | None:
    if len(line.text) > _LONGEST_LINE:
        return None
    text = " ".join(" ".join(piece for piece, _ in line.pieces).split())
    label = _label(kind).search(text.lower())
    if not label or (label.start() and not label["colon"]):
        return None
    rest, element = text[label.end() :], line.pieces[-1][1]
    if not rest and below:
        rest, element = below.text.lstrip(f":{_MARKS}"), below.element
    # Without a colon, "Brand new" names no brand. A code is known by its digits.
    is_apart = kind == "sku" or label.end() >= len(line.pieces[0][0].strip())
    if not (found := value.match(rest)) or not (label["colon"] or (is_apart and found[0] == rest)):
        return None
    other = region(page, element).kinds & OTHER_REGIONS
    weight = 0 if other else 0.7 if region(page, element).kinds & HIDDEN else 1
    return Found(found[0], Origin(page, [element]), weight, region_name(other))


@once_per_page
def _after_labels(page: Page) -> list[list[Line]]:
    """The two lines from each element that opens with a label. Reading all lines costs far more."""
    openings, label = _openings(), _label(*_KINDS)
    found = (
        element
        for element in page.tree.iter(*_LABEL_TAGS)
        if (text := element.text) and (text := text.lstrip())[:_OPENING].lower() in openings
        if label.match(text[:_LONGEST_LINE].lower())
    )
    runs = (lines(following(e), is_unseen, tails=True) for e in islice(found, _MOST_LABELS))
    return [list(islice(run, 2)) for run in runs]


@cache
def _openings() -> frozenset[str]:
    return frozenset(phrase[:_OPENING] for phrase in phrases(*_KINDS))


@cache
def _label(*kinds: str) -> re.Pattern[str]:
    return re.compile(rf"{any_of(*kinds)}[.{_MARKS}]*+(?P<colon>[:：#][#{_MARKS}]*+)?")
