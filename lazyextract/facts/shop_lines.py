"""The lines that a shop's page shows, by their distance from the product's name."""

from collections.abc import Iterable, Iterator
from itertools import islice

from ..page import vocabulary as kind
from ..page.headline import headings, headline
from ..page.languages import pattern
from ..page.lines import Line, following, lines
from ..page.page import Page, once_per_page
from ..page.regions import DISCUSSION, UNDER_HEADING, region
from ..page.shown import is_hidden
from ..source.tree import Element
from .offers import product_item

NEAR = 30  # lines below the name; reading more would cost a page that declares its price a parse
OTHER_REGIONS = (
    kind.RELATED | kind.TEASER | kind.MENU | kind.MASTHEAD | kind.FOOTER | kind.DIALOG
) | (DISCUSSION | UNDER_HEADING)
"""Where a price, a code or a button is not the product's own."""

LONGEST_NOTICE = 40  # characters of a button, or of a line such as "In stock"
MOST_BUTTONS = 3  # to buy with; a page with more sells several things

_MOST_LINES = 5000
_BUTTON = 10  # lines from the name that the button to buy counts as, at most
_ABOVE = 4  # a line above the name counts as this many below it
_UNKNOWN = 60  # the distance of a line where the name was not found
_PAST_OTHERS = 200  # lines that the heading of other products counts for
_LONGEST_HEADING = 70  # characters
_CONFIRMED = 0.6  # the weight of a heading that a declared title bears out
_HIDING_CLASSES = frozenset(("hidden", "hide", "d-none", "is-hidden"))

Placed = list[tuple[int, Line]]


@once_per_page
def near_lines(page: Page) -> Placed:
    """The name's line and those just below it."""
    if (name := _name_element(page)) is None:
        return [(far, line) for far, line in all_lines(page) if far < NEAR]
    below = _below(lines(following(name), is_unseen, tails=True))
    return [(far, line) for far, line in islice(below, NEAR) if far < NEAR]


@once_per_page
def all_lines(page: Page) -> Placed:
    found = list(islice(lines([page.tree], is_unseen), _MOST_LINES))
    name = _name_element(page)
    inside = set() if name is None else set(name.iter())
    holders = (at for at, line in enumerate(found) for _, e in line.pieces if e in inside)
    start = next(holders, None if len(found) > _UNKNOWN else 0)
    if start is None:
        placed = [(_UNKNOWN + at // _UNKNOWN, line) for at, line in enumerate(found)]
    else:
        placed = [(_ABOVE * (start - at), line) for at, line in enumerate(found[:start])]
        placed += _below(found[start:])
    # The box to buy from may stand far from the name, as in a column of its own.
    buttons = [at for at, line in enumerate(found) if _is_own_button(page, line)]
    if not 0 < len(buttons) <= MOST_BUTTONS:
        return placed
    button = min(buttons, key=lambda at: placed[at][0])
    return [
        (min(far, _BUTTON + _ABOVE * abs(button - at)), line)
        for at, (far, line) in enumerate(placed)
    ]


def says_buy(text: str) -> bool:
    return len(text) <= LONGEST_NOTICE and pattern("buy").match(text.lower()) is not None


def _is_own_button(page: Page, line: Line) -> bool:
    return says_buy(line.text) and not region(page, line.element).kinds & OTHER_REGIONS


def _below(found: Iterable[Line]) -> Iterator[tuple[int, Line]]:
    extra = 0
    for at, line in enumerate(found):
        is_heading = at and len(line.text) <= _LONGEST_HEADING and line.element.tag != "a"
        if not extra and is_heading and pattern("other products").match(line.text.lower()):
            extra = _PAST_OTHERS
        yield at + extra, line


@once_per_page
def _name_element(page: Page) -> Element | None:
    if (found := headings(page)) and found[0].weight >= _CONFIRMED:
        return found[0].element
    product = product_item(page)
    marked = (e for e in (product.elements("name") if product else ()) if e.tag != "meta")
    return next(marked, headline(page))


def is_unseen(element: Element) -> bool:
    if (tag := element.tag) in ("nav", "title", "noscript"):
        return True
    if tag in ("html", "body"):  # some hide until their script has run
        return False
    if (element.get("style") or element.get("hidden") is not None) and is_hidden(element):
        return True
    names = element.get("class", "")
    # "hidden md:block" and "d-none d-md-block" show on a wide screen.
    is_hiding = ("hid" in names or "none" in names) and not _HIDING_CLASSES.isdisjoint(
        names.split()
    )
    return is_hiding and not any(mark in names for mark in (":", "-block", "-flex"))
