"""Reads a shop's page: each line's distance from the product's name, and labelled values."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice

from ..metadata.choice import Found, Source
from ..page import vocabulary as kind
from ..page.blocks import TextBlock, shown_lines
from ..page.headline import headline
from ..page.languages import any_of, pattern, phrases
from ..page.page import Page, once_per_page
from ..page.regions import DISCUSSION, UNDER_HEADING, region, region_name
from .parts import first_lines, origin, page_lines

NEAR = 30  # This many lines below the product's name count as near it.
LONGEST_NOTICE = 60  # A button, or a line such as "In stock", has at most this many characters.

# In these regions, a price, a code or a button is not the product's own.
_OTHER_REGIONS = (
    kind.RELATED | kind.TEASER | kind.MENU | kind.MASTHEAD | kind.FOOTER | kind.DIALOG
) | (DISCUSSION | UNDER_HEADING)
_ABOVE = 4  # One line above the name counts as this many below it.
_UNKNOWN = 60  # Lines have at least this distance on a page where the name was not found.
_PAST_OTHERS = 200  # A heading such as "Related products" adds this distance to the lines after it.
_LONGEST_HEADING = 70  # characters
_LABELS = ("sku", "brand")
_LABEL_TAGS = ("b", "div", "dt", "label", "li", "p", "span", "strong", "td", "th")
_LONGEST_LABELLED = 120  # A line with a label and its value has at most this many characters.
_MOST_LABELS = 30
_LABEL_ELEMENTS = 30  # A label's value is sought in this many elements after it.
_SPACES = " \u200e\u200f"  # Shops put marks of text direction around the colon.

Placed = list[tuple[int, TextBlock]]
"""Lines, each with its distance from the product's name."""


@once_per_page
def near_lines(page: Page) -> Placed:
    """The line with the product's name, and the lines just below it."""
    if (name := headline(page)) < 0:
        return [(far, line) for far, line in all_lines(page) if far < NEAR]
    below = _below(first_lines(page, name, NEAR))
    return [(far, line) for far, line in below if far < NEAR]


visible_lines = once_per_page(page_lines)


@once_per_page
def all_lines(page: Page) -> Placed:
    lines, name = visible_lines(page), headline(page)
    inside = range(name, page.nodes.ends[name]) if name >= 0 else ()
    holders = (at for at, line in enumerate(lines) for _, node in line.parts if node in inside)
    start = next(holders, None if len(lines) > _UNKNOWN else 0)
    if start is None:
        return [(_UNKNOWN + at // _UNKNOWN, line) for at, line in enumerate(lines)]
    above = [(_ABOVE * (start - at), line) for at, line in enumerate(lines[:start])]
    return above + list(_below(lines[start:]))


def other_region(page: Page, node: int) -> str:
    """Why an element is not about the page's own product, such as "in a teaser", or else ""."""
    return region_name(region(page, node).kinds & _OTHER_REGIONS)


def labelled(label: str, value: re.Pattern[str], is_near: bool = False) -> Source:
    """A source for the value after a label such as "Product code:", on that line or the next."""

    def find(page: Page) -> Iterator[Found]:
        for run in [[line for _, line in near_lines(page)]] if is_near else _labelled_lines(page):
            for line, below in zip(run, [*run[1:], None], strict=False):
                if found := _value(page, label, value, line, below):
                    yield found

    return find


def _below(lines: list[TextBlock]) -> Iterator[tuple[int, TextBlock]]:
    extra = 0
    for at, line in enumerate(lines):
        is_heading = at and len(line.text) <= _LONGEST_HEADING and line.inline_tag != "a"
        if not extra and is_heading and pattern("other products").match(line.text.lower()):
            extra = _PAST_OTHERS
        yield at + extra, line


def _value(
    page: Page, name: str, value: re.Pattern[str], line: TextBlock, below: TextBlock | None
) -> Found | None:
    if len(line.text) > _LONGEST_LABELLED:
        return None
    parts = line.parts
    text = " ".join(" ".join(part for part, _ in parts).split())
    label = _label(name).search(text.lower())
    if not label or (label.start() and not label["colon"]):
        return None
    rest, node = text[label.end() :], parts[-1][1]
    if not rest and below:
        rest, node = below.text.lstrip(f":{_SPACES}"), below.parts[0][1]
    # "Brand new" names no brand, so a brand needs a colon or an element of its own.
    is_apart = name == "sku" or label.end() >= len(parts[0][0].strip())
    if not (found := value.match(rest)) or not (label["colon"] or (is_apart and found[0] == rest)):
        return None
    other = other_region(page, node)
    return Found(found[0], origin(page, node), 0 if other else 1, other)


@once_per_page
def _labelled_lines(page: Page) -> list[list[TextBlock]]:
    """The first two lines from each element that starts with a label, even in a closed tab."""
    nodes, openings, label = page.nodes, _openings(), _label(*_LABELS)
    found = (
        node
        for node in nodes.find(_LABEL_TAGS)
        if (text := nodes.text(node)) and (text := text.lstrip())[:2].lower() in openings
        if label.match(text[:_LONGEST_LABELLED].lower())
    )
    return [
        shown_lines(page.scan, node, onward=True, most=_LABEL_ELEMENTS)[:2]
        for node in islice(found, _MOST_LABELS)
    ]


@cache
def _openings() -> frozenset[str]:
    """The first two letters of each label. Testing these is much quicker than the pattern."""
    return frozenset(phrase[:2] for phrase in phrases(*_LABELS))


@cache
def _label(*names: str) -> re.Pattern[str]:
    return re.compile(rf"{any_of(*names)}[.{_SPACES}]*+(?P<colon>[:：#][#{_SPACES}]*+)?")
