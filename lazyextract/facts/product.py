"""The product that a page sells: as declared, and as shown where that is missing or stale."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice

from ..metadata.choice import Field, Found, Rejected
from ..metadata.sources import clean_text, meta
from ..page import vocabulary as kind
from ..page.languages import pattern
from ..page.page import Page, once_per_page
from ..page.regions import region, region_name
from ..page.selectors import Origin
from ..page.shown import shown_text
from ..records import Product
from ..schema.items import rule_values
from .labelled import labelled
from .money import currency_of, meanings, sign_in
from .offers import (
    availability,
    declared_amount,
    declared_currencies,
    declared_currency,
    declared_prices,
    offers,
    product_item,
)
from .parts import Parts, stated, title
from .prices import PLAUSIBLE, SURE, all_prices, near_prices, shown_prices
from .shop_lines import LONGEST_NOTICE, MOST_BUTTONS, OTHER_REGIONS, near_lines, says_buy
from .sku import SKU, shown_codes

_STALE = 0.2  # the weight of a declared price that the page contradicts
_UNSEEN = 0.8  # and of one that it neither shows nor contradicts
_BESIDE_NAME = 0.85  # a shown price with this weight can hardly be another product's
_SEEN_APART = 0.1  # and one with this weight can be the product's, if it is declared too
_MOST_LABEL_WORDS = 3  # in front of it, as in "Only 2 left in stock"
_MOST_CONTROLS = 300
_MAYBE_PRODUCT = 0.15  # the chance of that page type which is enough, where a price is shown
_BRAND = re.compile(r"[^|]{2,40}\Z")


def _evidence(page: Page) -> str:
    if item := product_item(page):
        return f"declared as {item.selector()}"
    kind_of_page = (page.meta_content("og:type") or "").lower()
    if kind_of_page in ("product", "og:product", "product.item") and any(declared_prices(page)):
        return "declared in meta tags"
    if page.options.head_only or page.refusal:
        return ""
    from ..content.page_type import PAGE_TYPE  # which loads numpy

    types, price = PAGE_TYPE.explain(page), PRICE.read(page)
    if types.value == "product" and (price or SKU.read(page)):
        return "looks like a product's page"
    if not price:
        return ""
    if any(one.value == "product" and one.score >= _MAYBE_PRODUCT for one in types.candidates):
        return "may be a product's page, and shows a price"
    buttons = sum(1 for found in _buy_buttons(page) if found.weight)
    if buttons <= MOST_BUTTONS and len({one.raw for one in shown_codes(page) if one.weight}) == 1:
        return "shows a price, and one product code"
    return "shows a price, and a button to buy" if 0 < buttons <= MOST_BUTTONS else ""


def _price(page: Page, raw: str) -> Decimal:
    currency = currency_of(page, sign_in(raw)) or declared_currency(page)
    if not (value := declared_amount(raw, currency)):
        raise Rejected("holds no amount")
    return value


@once_per_page
def _declared_prices(page: Page) -> list[Found]:
    """Of several offers, the one that the page shows most plainly comes first."""
    found = [(_support(page, str(one.raw)), one) for one in declared_prices(page)]
    found.sort(key=lambda pair: -pair[0][0])
    return [one._replace(weight=weight, note=note) for (weight, note), one in found]


def _support(page: Page, raw: str) -> tuple[float, str]:
    """How far the page bears out a declared price."""
    value, near = declared_amount(raw, declared_currency(page)), near_prices(page)
    same = next((price for price in near if price.amount.value == value), None)
    if same and same.is_former and near[0].weight >= PLAUSIBLE:
        return _STALE, "the page shows it as a former price"
    if same and same.weight >= near[0].weight / 2:
        return _UNSEEN + (1 - _UNSEEN) * same.weight, "the page shows it too"
    if not near or near[0].weight < SURE:
        return _UNSEEN, ""
    # The price beside the name may be an accessory's, where the real one stands above or apart.
    others = (price for price in all_prices(page) if price.amount.value == value)
    if near[0].weight < _BESIDE_NAME and any(price.weight >= _SEEN_APART for price in others):
        return _UNSEEN, "the page shows it too"
    return _STALE, "the page shows another price"


def _shown_prices(page: Page) -> Iterator[Found]:
    for amount, weight, note, _ in shown_prices(page):
        written = f"{amount.value:f} {amount.sign}".strip()
        yield Found(written, Origin(page, [amount.element]), weight * (weight >= PLAUSIBLE), note)


def _currency(page: Page, raw: str) -> str:
    if code := currency_of(page, sign_in(raw) or raw):
        return code
    if re.fullmatch("[A-Z]{3}", code := raw.strip()):  # one that has been withdrawn
        return code
    raise Rejected("names no currency")


def _sign_of_price(page: Page) -> Iterator[Found]:
    """The sign at the chosen price, unless it could stand for the declared currency."""
    declared = declared_currency(page)
    return (
        found for found in _signs(page) if found.raw and declared not in meanings(str(found.raw))
    )


def _signs(page: Page) -> Iterator[Found]:
    for rule in page.selectors(PRICE.name):
        yield from (Found(sign_in(text), f"rule {rule}") for text in rule_values(page, rule)[:1])
    if declared_currency(page) and any(found.weight >= _UNSEEN for found in _declared_prices(page)):
        return
    value = PRICE.read(page)
    for price in shown_prices(page):
        if price.amount.value == value:
            yield Found(price.amount.sign, Origin(page, [price.amount.element]))
    yield from (found._replace(raw=sign_in(str(found.raw))) for found in declared_prices(page))


def _in_stock(page: Page, raw: str) -> bool:
    text = raw[:200].lower()
    if (known := availability(text)) is not None:
        return known
    if pattern("sold out").search(text):
        return False
    if pattern("in stock", "buy").search(text):
        return True
    raise Rejected("says nothing of the stock")


def _stock_in_offers(page: Page) -> Iterator[Found]:
    for offer in offers(page):
        references = (item.identifier for item in offer.items("availability"))
        if text := offer.text("availability") or next(references, ""):
            yield Found(text, offer.source("availability"))


def _stock_notices(page: Page) -> Iterator[Found]:
    for _, line in near_lines(page)[1:]:
        text = line.text.lower()
        notice = len(text) <= LONGEST_NOTICE and pattern("in stock", "sold out").search(text)
        if notice and len(text[: notice.start()].split()) <= _MOST_LABEL_WORDS:
            found = Found(line.text, Origin(page, [line.element]))
            kinds = region(page, line.element).kinds
            # Some shops print "Sold out" beside every price, and leave it to a style to hide it.
            is_doubtful = kinds & OTHER_REGIONS or (
                kinds & kind.PRICE and not _in_stock(page, text)
            )
            yield found.doubted(0.5, region_name(kinds & OTHER_REGIONS)) if is_doubtful else found


def _buy_buttons(page: Page) -> Iterator[Found]:
    """Buttons anywhere, and near the name whatever is styled as one."""
    for element in islice(page.tree.iter("button", "input"), _MOST_CONTROLS):
        text = element.get("value", "") if element.tag == "input" else shown_text(element)
        if says_buy(text):
            found = Found(text, Origin(page, [element]))
            if other := region(page, element).kinds & OTHER_REGIONS:
                found = found.doubted(0, region_name(other))
            yield found if element.get("disabled") is None else found.doubted(0, "disabled")
    for _, line in near_lines(page):
        around = (line.element, *islice(line.element.iterancestors(), 3))
        if says_buy(line.text) and all(element.tag != "button" for element in around):
            yield Found(line.text, Origin(page, [line.element]))


PRICE = Field("product.price", (0.9, _declared_prices), (0.7, _shown_prices), clean=_price)
PRODUCT = Parts(
    "product",
    Product,
    _evidence,
    Field("product.name", (0.9, stated(product_item, "name")), (0.7, title), clean=clean_text),
    PRICE,
    Field("product.currency", (0.9, _sign_of_price), (0.8, declared_currencies), clean=_currency),
    Field(
        "product.in_stock",
        (0.9, _stock_in_offers),
        (0.8, meta("product:availability", "og:availability", "availability")),
        (0.6, _stock_notices),
        (0.5, _buy_buttons),
        clean=_in_stock,
    ),
    SKU,
    Field(
        "product.brand",
        (0.9, stated(product_item, "brand", "manufacturer")),
        (0.8, meta("product:brand", "og:brand", "brand")),
        (0.6, labelled("brand", _BRAND)),
        clean=clean_text,
    ),
)
