"""The amounts that a page shows, each weighed as the price that a buyer pays now."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import reduce
from itertools import islice
from math import prod
from operator import or_
from typing import NamedTuple

from ..page import vocabulary as kind
from ..page.languages import pattern, phrases
from ..page.page import Page, once_per_page
from ..page.regions import region, region_name
from ..source.tree import Element
from .amounts import Amount, amounts_in
from .scripts import script_values
from .shop_lines import OTHER_REGIONS, Placed, all_lines, near_lines

SURE = 0.55  # the weight of a price that is believed against a declared one
PLAUSIBLE = 0.18  # below this, no price at all is the better answer

# What is left of an amount's weight, for each doubt.
_NOT_THE_PRICE = 0.1
_ELSEWHERE = 0.15
_PER_UNIT = 0.3  # which is still the price of what is only sold by the metre or the month
_IN_PROSE = 0.4
_NO_SIGN = 0.6
_UNNAMED = 0.75
_UNDERCUT = 0.8
_HALF_DISTANCE = 60  # lines from the name that halve it

_BORNE_OUT = 0.6  # the power that lifts the weight of an amount that a script names too
_FIRST_IN_SCRIPTS = 3  # prices; later ones are of other products
_DECIMAL = re.compile(r"\d{1,12}(?:\.\d++)?")

_MOST_PRICES = 200
_OWN_DEPTH = 4  # elements around an amount whose names may speak of it
_CARD_DEPTH = 10  # elements around an amount that may be a teaser
_LONGEST_PRICE_LINE = 90  # characters
_REACH = 6  # lines between a former price and the one that replaces it
_NOTICE_LINES = 10  # below the name, where a shop says that it has none left
_DEEPEST_CUT = Decimal("0.15")  # a smaller share of a price is a fee, and not its reduction
_OPERATOR = re.compile(r"(?:^|[\s(])[-−+]\Z|\d ?[x×] ?(?:de)?\Z")

Doubt = tuple[float, str]


class Price(NamedTuple):
    amount: Amount
    weight: float
    note: str
    is_former: bool


@once_per_page
def near_prices(page: Page) -> list[Price]:
    """Those just below the product's name, the likeliest first."""
    return _weighed(page, near_lines(page))


@once_per_page
def all_prices(page: Page) -> list[Price]:
    """Where the page's layout leaves doubt, its scripts may name the price."""
    written = (text for text, _ in script_values(page, "price") if _DECIMAL.fullmatch(text))
    named = set(islice(filter(None, map(Decimal, written)), _FIRST_IN_SCRIPTS))
    named |= {cents / 100 for cents in named}
    prices = (
        price._replace(weight=price.weight**_BORNE_OUT) if _is_among(price, named) else price
        for price in _weighed(page, all_lines(page))
    )
    return sorted(prices, key=lambda price: -price.weight)


def _is_among(price: Price, values: set[Decimal]) -> bool:
    return price.amount.value in values and price.note not in _NEVER_PAID


def shown_prices(page: Page) -> list[Price]:
    """The likeliest first. The rest of the page is read only if no sure one is near the name."""
    near = near_prices(page)
    notices = (line.text.lower().strip(".!") for _, line in near_lines(page)[:_NOTICE_LINES])
    is_gone = not phrases("sold out").isdisjoint(notices)  # the prices further on are of others
    return near if is_gone or (near and near[0].weight >= SURE) else all_prices(page)


def _weighed(page: Page, placed: Placed) -> list[Price]:
    every = amounts_in(page, [line for _, line in placed])
    amounts = sorted(islice(every, 10 * _MOST_PRICES), key=lambda one: placed[one.line][0])
    amounts = amounts[:_MOST_PRICES]
    values: dict[Element, set[Decimal]] = {}
    for one in amounts:
        for element in _around(one.element, _CARD_DEPTH):
            values.setdefault(element, set()).add(one.value)
    own = [[e for e in _around(one.element, _OWN_DEPTH) if len(values[e]) == 1] for one in amounts]
    doubts = [
        [*_by_words(one, elements, placed[one.line][1].text), *_by_place(page, one, values)]
        for one, elements in zip(amounts, own, strict=True)
    ]
    left = list(zip(amounts, map(_left, doubts), strict=True))
    prices = []
    for one, elements, found in zip(amounts, own, doubts, strict=True):
        rivals = [other for other, weight in left if weight > _IN_PROSE * _left(found)]
        found += _as_former(one, elements, rivals)
        weight = _left(found) / (1 + placed[one.line][0] / _HALF_DISTANCE)
        note = min(found, default=(1, ""))[1]
        prices.append(Price(one, weight, note, _STRUCK in found or _REPLACED in found))
    return sorted(prices, key=lambda price: -price.weight)


_STRUCK = (_NOT_THE_PRICE, "struck out")
_REPLACED = (_NOT_THE_PRICE, "a former price")
_EXTRA = (_NOT_THE_PRICE, "labelled as a saving, a fee or an instalment")
_NEVER_PAID = (_STRUCK[1], _REPLACED[1], _EXTRA[1])


def _by_words(one: Amount, own: list[Element], line: str) -> Iterator[Doubt]:
    """By what its label, the words after it and the names of its elements say."""
    names = _names(own)
    label = pattern("price").search(one.before)
    if not one.sign:
        yield _NO_SIGN, "has no currency"
    elif not label and not _names(_around(one.element, _OWN_DEPTH)) & kind.PRICE:
        yield _UNNAMED, "not called a price"
    if len(line) > _LONGEST_PRICE_LINE and not names & kind.PRICE:
        yield _IN_PROSE, "in a sentence"
    after = one.after.lstrip(" *)")
    if any(map(_is_struck, own)):
        yield _STRUCK
    elif _OPERATOR.search(one.before) or pattern("other amount").search(
        one.before.rpartition("!")[2]
    ):
        yield _EXTRA
    elif after.startswith("/") or pattern("per").match(after):
        yield _PER_UNIT, "a rate, a fee or a saving"
    elif names & kind.OTHER_AMOUNT:
        yield _PER_UNIT, "named as another amount"


def _by_place(page: Page, one: Amount, values: dict[Element, set[Decimal]]) -> Iterator[Doubt]:
    around = _around(one.element, _CARD_DEPTH)
    if elsewhere := region(page, one.element).kinds & OTHER_REGIONS:
        yield _ELSEWHERE, region_name(elsewhere)
    elif any(_is_teaser(element, values) for element in around):
        yield _ELSEWHERE, "in one of a row of teasers"
    elif any(map(_leads_away, around)):
        yield _IN_PROSE, "in a link to another page"


def _as_former(one: Amount, own: list[Element], rivals: list[Amount]) -> Iterator[Doubt]:
    """Shops call a price "regular" whether or not it is reduced, so a lower one must be near."""
    gaps = [
        abs(other.line - one.line)
        for other in rivals
        if _DEEPEST_CUT * one.value < other.value < one.value and other.sign == one.sign
    ]
    gap = min(gaps, default=_REACH + 1)
    if gap <= _REACH and (_names(own) & kind.FORMER or pattern("former price").search(one.before)):
        yield _REPLACED
    elif gap <= 1:
        yield _UNDERCUT, "a lower price stands beside it"


def _is_teaser(element: Element, values: dict[Element, set[Decimal]]) -> bool:
    """A box with a price, a picture and a link, next to another like it."""
    twins = (element.getprevious(), element.getnext())
    if not any(e in values and _shape(e) == _shape(element) for e in twins if e is not None):
        return False
    has_picture = next(element.iter("img"), None) is not None
    return (
        has_picture and any(map(_leads_away, element.iter("a"))) and element.find(".//h1") is None
    )


def _shape(element: Element) -> tuple[object, ...]:
    return element.tag, *element.get("class", "").split()[:1]


def _leads_away(element: Element) -> bool:
    return element.tag == "a" and not element.get("href", "#").startswith(("#", "javascript:"))


def _is_struck(element: Element) -> bool:
    styles = f"{element.get('style')} {element.get('class')}"
    return element.tag in ("s", "del", "strike") or "line-through" in styles


def _left(doubts: list[Doubt]) -> float:
    return prod(weight for weight, _ in doubts)


def _names(elements: list[Element]) -> int:
    return reduce(or_, map(kind.meaning_of, elements), 0)


def _around(element: Element, depth: int) -> list[Element]:
    return [element, *islice(element.iterancestors(), depth - 1)]
