"""The amounts that a page shows, each weighed by how likely it is to be the price paid now."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from math import prod
from typing import NamedTuple

from ..page import vocabulary as kind
from ..page.blocks import TextBlock
from ..page.languages import pattern, phrases
from ..page.page import Page, once_per_page
from ..source.nodes import Nodes
from ..urls import leads_away
from .money import EDGE, NUMBER, Amount, amounts_in, may_have_price, possible_currencies
from .offers import locale_of
from .shop import Placed, all_lines, near_lines, other_region

SURE = 0.55  # A shown price of at least this weight overrules a declared price.
PLAUSIBLE = 0.18  # Below this weight, it is better to give no price at all.
_IN_ENTRY = 0.32  # In a listing's entry, an amount below this weight is usually not its price.
LONGEST_PRICE_LINE = 90  # A line with more characters is a sentence.

# A doubt is a factor by which an amount's weight is multiplied, and the reason for it.
Doubt = tuple[float, str]
_STRUCK = (0.1, "struck out")
_REPLACED = (0.1, "a former price")
_EXTRA = (0.1, "labelled as a saving, a fee or an instalment")
_ELSEWHERE = 0.15
# A price per unit may still be the price, if the product is sold only by the metre or the month.
_PER_UNIT = 0.3
_IN_PROSE = (0.4, "in a sentence")
_IN_LINK = (0.4, "in a link to another page")
_NO_SIGN = (0.6, "has no currency")
_UNNAMED = (0.75, "not called a price")
_UNDERCUT = (0.8, "a lower price stands beside it")
_RIVAL = 0.4  # An amount needs this share of a price's weight to count as its replacement.
_HALF_DISTANCE = 60  # At this many lines from the product's name, an amount has half its weight.

_MOST_PRICES = 200
_MOST_NUMBERS = 20  # Only this many numbers of a line are read.
_LONGEST_LABEL = 40  # This many characters on each side of an amount may describe it.
_LONGEST_PART = 3  # A line of up to this many characters may be a price's sign or its cents.
_OWN_DEPTH = 4  # The class names of this many elements around an amount may describe it.
_CARD_DEPTH = 10  # Any of this many elements around an amount may be a teaser.
_REACH = 6  # A former price stands within this many lines of the one that replaces it.
_NOTICE_LINES = 10  # A shop says "Sold out" within this many lines below the product's name.
# An amount below this share of a price is a fee, not a reduced price.
_DEEPEST_CUT = Decimal("0.15")
_DIGIT = re.compile(r"\d")
_OPERATOR = re.compile(r"(?:^|[\s(])[-−+]\Z|\d ?[x×] ?(?:de)?\Z")
_LAST_NUMBER = re.compile(r"[\d%](?! ?[x×])(?=\D*+\Z)")


class Shown(NamedTuple):
    """An amount in its place on the page."""

    amount: Amount
    around: list[int]
    """The node that holds the amount, followed by that node's nearest ancestors."""
    line: int
    label: str
    """The text in front of the amount, in lower case, back to the previous number."""
    after: str


class Price(NamedTuple):
    amount: Amount
    node: int
    weight: float
    note: str
    is_former: bool


@once_per_page
def near_prices(page: Page) -> list[Price]:
    """The prices just below the product's name, the likeliest first."""
    return _weighed(page, near_lines(page))


def shown_prices(page: Page) -> list[Price]:
    """The prices near the name if one weighs at least `SURE`, or else all the page's prices."""
    near = near_prices(page)
    notices = (line.text.lower().strip(".!") for _, line in near_lines(page)[:_NOTICE_LINES])
    # If the product is sold out, the prices further down belong to other products.
    is_gone = not phrases("sold out").isdisjoint(notices)
    return near if is_gone or (near and near[0].weight >= SURE) else all_prices(page)


@once_per_page
def all_prices(page: Page) -> list[Price]:
    """The prices of the whole page, the likeliest first."""
    return _weighed(page, all_lines(page))


def price_among(page: Page, lines: list[TextBlock]) -> Amount | None:
    """The price that a buyer pays now, in the few lines of a listing's entry."""
    prices = _weighed(page, list(enumerate(lines)), is_entry=True)
    return prices[0].amount if prices and prices[0].weight >= _IN_ENTRY else None


def _weighed(page: Page, placed: Placed, is_entry: bool = False) -> list[Price]:
    every = islice(_amounts(page, placed), 10 * _MOST_PRICES)
    if not (amounts := sorted(every, key=lambda one: placed[one.line][0])[:_MOST_PRICES]):
        return []
    values: dict[int, set[Decimal]] = {}
    for one in amounts:
        for node in one.around:
            values.setdefault(node, set()).add(one.amount.value)
    # An element's class describes an amount only if the element holds no other amount.
    own = [[node for node in one.around[:_OWN_DEPTH] if len(values[node]) == 1] for one in amounts]
    doubts = [
        [
            *_by_words(page, one, nodes, placed[one.line][1].text),
            *(() if is_entry else _by_place(page, one, values)),
        ]
        for one, nodes in zip(amounts, own, strict=True)
    ]
    weights = [_weight(found) for found in doubts]
    prices = []
    for one, nodes, found, weight in zip(amounts, own, doubts, weights, strict=True):
        rivals = [a for a, other in zip(amounts, weights, strict=True) if other > _RIVAL * weight]
        found += _as_former(page, one, nodes, rivals)
        weight = _weight(found) / (1 + placed[one.line][0] / _HALF_DISTANCE)
        note, is_former = min(found, default=(1, ""))[1], _STRUCK in found or _REPLACED in found
        prices.append(Price(one.amount, one.around[0], weight, note, is_former))
    return sorted(prices, key=lambda price: -price.weight)


_locale = once_per_page(locale_of)


def _amounts(page: Page, placed: Placed) -> Iterator[Shown]:
    """Each number that has a currency's sign, or that stands alone and is marked as a price."""
    for line, parts in _with_numbers(placed):
        text, last = EDGE.join([part.strip().replace(EDGE, " ") for part, _ in parts]), None
        if not may_have_price(text) and not any(_is_bare_price(page, *part) for part in parts):
            continue
        for amount in islice(amounts_in(text, _locale(page)), _MOST_NUMBERS):
            number = NUMBER.search(text, amount.start)
            part, node = parts[text.count(EDGE, 0, number.start() if number else 0)]
            before = text[max(amount.start - _LONGEST_LABEL, 0) : amount.start].replace(EDGE, " ")
            after = " ".join(text[amount.end : amount.end + _LONGEST_LABEL].lower().split())
            is_price = amount.sign or (_is_bare_price(page, part, node) and after[:1] != "%")
            if not amount.value or not is_price:
                continue
            label = _LAST_NUMBER.split(before.lower())[-1].strip()
            # No fee exceeds its price, so in "£5 ex VAT £6" the words describe the first amount.
            if last and last.value < amount.value and pattern("per").match(label):
                label = ""
            last = amount
            around = [node, *page.nodes.ancestors(node, _CARD_DEPTH - 1)]
            yield Shown(amount, around, line, label, after)


def _with_numbers(placed: Placed) -> list[tuple[int, list[tuple[str, int]]]]:
    """The lines with a number, each joined to a label, sign or cents on a line beside it."""
    found: list[tuple[int, list[tuple[str, int]]]] = []
    for at, (_, line) in enumerate(placed):
        above = placed[at - 1][1] if at else None
        is_part = len(line.text) <= _LONGEST_PART and (
            line.text.lstrip(".,").isdigit() or possible_currencies(line.text)
        )
        if is_part and above and found and found[-1][0] == at - 1 and NUMBER.fullmatch(above.text):
            found[-1][1].extend(line.parts)
        elif _DIGIT.search(line.text):
            leads = above and (
                above.text.endswith((":", "："))
                or (len(above.text) <= _LONGEST_PART and possible_currencies(above.text))
            )
            found.append((at, [*(above.parts if above and leads else ()), *line.parts]))
    return found


def _is_bare_price(page: Page, text: str, node: int) -> bool:
    """Whether the text is only a number, and either ends like "19.–" or has a price's class."""
    if not NUMBER.fullmatch(text := text.strip().strip(" *")):
        return False
    around = [node, *page.nodes.ancestors(node, 1)]
    return not text[-1].isdigit() or is_named(page, around, kind.PRICE)


def _by_words(page: Page, one: Shown, own: list[int], line: str) -> Iterator[Doubt]:
    """The doubts that come from an amount's label, the words after it, and its class names."""
    near = one.around[:_OWN_DEPTH]
    if not one.amount.sign:
        yield _NO_SIGN
    elif not pattern("price").search(one.label) and not is_named(page, near, kind.PRICE):
        yield _UNNAMED
    if len(line) > LONGEST_PRICE_LINE and not is_named(page, own, kind.PRICE):
        yield _IN_PROSE
    after = one.after.lstrip(" *)")
    if any(_is_struck(page.nodes, node) for node in own):
        yield _STRUCK
    elif _OPERATOR.search(one.label) or pattern("other amount").search(one.label.split("!")[-1]):
        yield _EXTRA
    elif after.startswith("/") or pattern("per").match(after):
        yield _PER_UNIT, "a rate, a fee or a saving"
    elif is_named(page, own, kind.OTHER_AMOUNT):
        yield _PER_UNIT, "named as another amount"


def _by_place(page: Page, one: Shown, priced: dict[int, set[Decimal]]) -> Iterator[Doubt]:
    if other := other_region(page, one.around[0]):
        yield _ELSEWHERE, other
    elif any(_is_priced_card(page.nodes, node, priced) for node in one.around):
        yield _ELSEWHERE, "in one of a row of teasers"
    elif any(leads_away(page.nodes.get(node, "href")) for node in one.around):
        yield _IN_LINK


def _as_former(page: Page, one: Shown, own: list[int], rivals: list[Shown]) -> Iterator[Doubt]:
    """The doubts that come from a lower price nearby, which may have replaced this one.

    A label such as "regular" is not enough, because shops use it for prices that are not reduced
    too.
    """
    value, sign = one.amount.value, one.amount.sign
    lower = (
        o for o in rivals if o.amount.sign == sign and _DEEPEST_CUT * value < o.amount.value < value
    )
    gap = min((abs(other.line - one.line) for other in lower), default=_REACH + 1)
    if gap <= _REACH and (
        is_named(page, own, kind.FORMER) or pattern("former price").search(one.label)
    ):
        yield _REPLACED
    elif gap <= 1:
        yield _UNDERCUT


def _is_priced_card(nodes: Nodes, node: int, priced: dict[int, set[Decimal]]) -> bool:
    """Whether this is a box with a price, a picture and a link, next to another like it."""
    twins = (twin for twin in (nodes.previous(node), nodes.next(node)) if node and twin in priced)
    if not any(_shape(nodes, twin) == _shape(nodes, node) for twin in twins):
        return False
    if nodes.first(("img",), node) < 0 or nodes.first(("h1",), node) >= 0:
        return False
    return any(leads_away(nodes.get(link, "href")) for link in nodes.find(("a",), node))


def _shape(nodes: Nodes, node: int) -> list[str]:
    return [nodes.tags[node], *nodes.get(node, "class").split()[:1]]


def _is_struck(nodes: Nodes, node: int) -> bool:
    styles = nodes.get(node, "style") + nodes.get(node, "class")
    return nodes.tags[node] in ("s", "del", "strike") or "line-through" in styles


def is_named(page: Page, nodes: list[int], meaning: int) -> bool:
    """Whether the class names of one of these elements have this meaning."""
    return any(page.scan.meaning(node) & meaning for node in nodes)


def _weight(doubts: list[Doubt]) -> float:
    return prod(factor for factor, _ in doubts)
