"""The product that a page declares, and the offers for it."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice

from ..metadata.choice import Found
from ..metadata.sources import meta
from ..page.page import Page, once_per_page
from ..schema.items import Item, of_type
from ..schema.main_item import main_item, main_item_with
from .money import NUMBER, amount, decimals, meanings

_MOST_OFFERS = 100
_MOST_DETAILS = 20  # prices of one offer, for each quantity or kind of buyer
_ALSO_SOLD = ("Book", "SoftwareApplication", "Game", "MusicAlbum", "Movie")
_NOT_PAID_NOW = re.compile("list|strike|msrp|srp|installment|regular|advertised", re.IGNORECASE)
_WITH_POINT = re.compile(r"\d{1,12}\.\d{1,20}")
_IN_STOCK = {
    **dict.fromkeys("instock limitedavailability onlineonly instoreonly available".split(), True),
    **dict.fromkeys(
        "outofstock oos soldout discontinued backorder preorder presale".split(), False
    ),
}
_price_metas = meta("product:sale_price:amount", "product:price:amount", "og:price:amount", "price")
_currency_metas = meta("product:price:currency", "og:price:currency", "pricecurrency")


@once_per_page
def product_item(page: Page) -> Item | None:
    if found := main_item_with(page, "offers", "Product"):
        return found
    work = main_item(page)
    offers = work.items("offers") if work and work.is_a(*_ALSO_SOLD) else []
    return work if any(declared_amount(offer.text("price")) for offer in offers) else None


@once_per_page
def variants(page: Page) -> list[Item]:
    """The product, then its variants. The one that the page's address names comes first."""
    product = product_item(page)
    return _own_first(page, [product, *product.items("hasVariant")]) if product else []


@once_per_page
def offers(page: Page) -> list[Item]:
    """The page's own first, then those in stock. A summary of offers comes before its members."""
    found = (
        one for item in variants(page) for one in (*item.items("offers"), *item.items("offer"))
    )
    if not (outer := list(islice(found, _MOST_OFFERS))) and variants(page):
        # A template may close the product's scope too early.
        apart = list(islice(of_type(page, "Offer"), 2))
        outer = apart if len(apart) == 1 else variants(page)[:1]
    every = [one for offer in outer for one in (offer, *offer.items("offers")[:_MOST_OFFERS])]
    every.sort(key=lambda offer: availability(offer.text("availability")) is False)
    return _own_first(page, every[:_MOST_OFFERS])


def declared_prices(page: Page) -> Iterator[Found]:
    for offer in offers(page):
        details = offer.items("priceSpecification")[:_MOST_DETAILS]
        for item in (offer, *filter(_is_paid_now, details)):
            keys = ("price", "lowPrice", "minPrice")
            yield from (Found(text, item.source(key)) for key in keys if (text := item.text(key)))
    yield from _price_metas(page)


def declared_currencies(page: Page) -> Iterator[Found]:
    for offer in offers(page):
        for item in (offer, *offer.items("priceSpecification")[:1]):
            if text := item.text("priceCurrency", "currency"):
                yield Found(text, item.source("priceCurrency"))
    yield from _currency_metas(page)


@once_per_page
def declared_currency(page: Page) -> str | None:
    codes = (meanings(str(found.raw)) for found in declared_currencies(page))
    return next((found[0] for found in codes if len(found) == 1), None)


def declared_amount(text: str, currency: str | None = None) -> Decimal | None:
    """schema.org asks for a decimal point, but many shops write what they show."""
    if _WITH_POINT.fullmatch(text := text.strip()) and (text[-4:-3] != "." or decimals(currency)):
        value = Decimal(text)  # maybe a float's 19.989999999999998, or a database's 19.9900
        return value if len(text.partition(".")[2]) <= 3 else round(value, decimals(currency) or 2)
    number = NUMBER.search(text[:200])
    return amount(number[0], currency) if number else None


def availability(text: str) -> bool | None:
    """Of "https://schema.org/InStock" or "out of stock"."""
    return _IN_STOCK.get(re.sub(r"[\W_]", "", text[-50:].rstrip("/").rpartition("/")[2].lower()))


def _is_paid_now(detail: Item) -> bool:
    is_for_some = detail.entries("validForMemberTier") or detail.is_a("DeliveryChargeSpecification")
    return not is_for_some and not _NOT_PAID_NOW.search(detail.text("priceType"))


def _own_first(page: Page, items: list[Item]) -> list[Item]:
    """A variant's address differs from the product's by its query."""
    query = (page.address or "").partition("?")[2]
    if not query:
        return items[:_MOST_OFFERS]
    return sorted(items[:_MOST_OFFERS], key=lambda item: not item.text("url").endswith(f"?{query}"))
