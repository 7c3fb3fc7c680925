"""The product that a page declares, and the offers for it and for its variants."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from typing import NamedTuple
from urllib.parse import parse_qsl

from ..metadata.choice import Found
from ..metadata.sources import meta
from ..page.page import Page, once_per_page
from ..schema.items import Item, of_type
from ..schema.main_item import main_item, main_item_with
from .money import Locale, decimals, page_locale, possible_currencies, price_in

_MOST_OFFERS = 250
_MOST_PRICES = 20  # One offer may have a price for each quantity or kind of buyer.
_LONGEST_ADDRESS = 2000
_RATE = 0.3  # A price by the kilo, by the month or for a bulk order has this weight.
_ALSO_SOLD = ("Book", "SoftwareApplication", "Game", "MusicAlbum", "Movie")
_NOT_THE_PRICE = re.compile("(?i)list|strike|srp|regular|advertised|instal|downpayment|fee")
_ENUMERATIONS = ("availability", "priceType", "priceComponentType")
_WITH_POINT = re.compile(r"\d{1,12}\.\d{1,20}")
_AVAILABLE = "instock limitedavailability onlineonly instoreonly available"
_UNAVAILABLE = "outofstock oos soldout discontinued backorder preorder presale reserved madetoorder"
_IN_STOCK = dict.fromkeys(_AVAILABLE.split(), True) | dict.fromkeys(_UNAVAILABLE.split(), False)
_price_metas = meta("product:sale_price:amount", "product:price:amount", "og:price:amount", "price")
_currency_metas = meta("product:price:currency", "og:price:currency", "pricecurrency")


class Offer(NamedTuple):
    """One declared price, together with the items that say what it buys."""

    items: tuple[Item, ...]
    """The items around the price, from the innermost out to the product. A price in a `<meta>` tag
    has none."""
    price: Found | None
    value: Decimal | None
    currency: Found | None
    is_addressed: bool = False
    """Whether the page's address fits this offer better than other offers."""

    def stated(self, *keys: str) -> Found | None:
        return _stated(self.items, *keys)

    @property
    def sku(self) -> str:
        return str(found.raw).strip() if (found := self.stated("sku")) else ""

    @property
    def in_stock(self) -> bool | None:
        return availability(str(found.raw)) if (found := self.stated("availability")) else None


@once_per_page
def product_item(page: Page) -> Item | None:
    if found := main_item_with(page, "offers", "Product"):
        return found
    work = main_item(page)
    sold = work.items("offers") if work and work.is_a(*_ALSO_SOLD) else []
    if any(declared_amount(offer.text("price"), page_locale(page)) for offer in sold):
        return work
    # Products named unlike the page are usually teasers, but not if they are all of one group.
    products = list(islice(of_type(page, "Product"), _MOST_OFFERS))
    groups = [_group_names(product) for product in products]
    return products[0] if len(groups) > 1 and set.intersection(*groups) else None


def product_group(page: Page) -> Item | None:
    """The ProductGroup whose variant the page's product is."""
    product = product_item(page)
    groups = [*product.items("isVariantOf"), *_relatives(page, product)] if product else []
    return next((item for item in groups if item.is_a("ProductGroup") or not item.types), None)


@once_per_page
def offers(page: Page) -> list[Offer]:
    """The offers for the product, then those for its variants, then the prices in `<meta>` tags."""
    found = list(islice(_declared_offers(page), _MOST_OFFERS))
    fits = [_fit_to_address(page, offer) for offer in found]
    if len(set(fits)) > 1 and (best := max(fits)) > (0, 0):
        found = [
            one._replace(is_addressed=fit == best) for one, fit in zip(found, fits, strict=True)
        ]
    return found + [_offer(page, (), price) for price in islice(_price_metas(page), _MOST_PRICES)]


def locale_of(page: Page, offer: Offer | None = None) -> Locale:
    """The page's locale with the currency of this offer, or else of the first that has one."""
    declared = [one.currency for one in ([offer] if offer else []) + offers(page) if one.currency]
    return _with_currency(page, next(iter(declared), None) or meta_currency(page))


@once_per_page
def meta_currency(page: Page) -> Found | None:
    return next(iter(_currency_metas(page)), None)


def declared_amount(text: str, locale: Locale) -> Decimal | None:
    """Read a declared price. schema.org asks for a decimal point, but many shops ignore that."""
    places = decimals(locale.currency)
    if _WITH_POINT.fullmatch(text := text.strip()) and (text[-4:-3] != "." or places):
        # More decimals are noise, as in a float's 19.989999999999998 or a database's 19.9900.
        is_exact = len(text.partition(".")[2]) <= 3
        return Decimal(text) if is_exact else round(Decimal(text), places or 2)
    # A shop's software writes "1,299" with an English comma, whatever the page's language is.
    is_bare = text.replace(",", "").isdigit()
    found = price_in(text, locale._replace(language="en") if is_bare else locale)
    return found.value if found else None


def availability(text: str) -> bool | None:
    """Whether a value such as "https://schema.org/InStock" or "out of stock" means in stock."""
    name = re.split("[/:#]", text[-50:].strip().rstrip("/"))[-1]
    return _IN_STOCK.get(re.sub(r"[\W_]", "", name.lower()))


def _declared_offers(page: Page) -> Iterator[Offer]:
    if not (product := product_item(page)):
        return
    family = [product, *product.items("isVariantOf")[:1], *_relatives(page, product)]
    members = (one for item in family for one in (item, *item.items("hasVariant")))
    variants = list(dict.fromkeys(islice(members, _MOST_OFFERS)))
    for variant in variants:
        own = [*variant.items("offers"), *variant.items("offer")]
        # A template may close the product's scope too early, which leaves its offer outside it.
        if not own and len(variants) == 1:
            apart = list(islice(of_type(page, "Offer"), 2))
            own = apart if len(apart) == 1 else []
        if not own and (len(variants) == 1 or not variant.is_a("ProductGroup")):
            yield from _priced(page, (variant,))
        for offer in own:
            yield from _priced(page, (offer, variant))
            for member in offer.items("offers"):
                yield from _priced(page, (member, offer, variant))


def _relatives(page: Page, product: Item) -> list[Item]:
    """The group and the other variants, where the page declares them beside the product."""
    names = _group_names(product)
    others = islice(of_type(page, "Product"), _MOST_OFFERS if names else 0)
    return [item for item in others if item is not product and names & _group_names(item)]


def _group_names(item: Item) -> set[str]:
    """The identifiers of the group that this item is, or is a variant of."""
    groups = [item] if item.is_a("ProductGroup") else item.items("isVariantOf")[:1]
    names = {item.text("inProductGroupWithID"), item.text("isVariantOf", inner=())}
    for group in groups:
        names |= {group.identifier, group.text("productGroupID"), group.text("name")}
    return names - {""}


def _priced(page: Page, items: tuple[Item, ...]) -> Iterator[Offer]:
    """One `Offer` for each price of `items[0]`, or a single one without a price."""
    details = filter(_is_paid_by_all, items[0].items("priceSpecification")[:_MOST_PRICES])
    prices = [
        (chain, price.doubted(_RATE, "a price by the unit") if _is_rate(chain[0]) else price)
        for chain in (items, *((detail, *items) for detail in details))
        if (price := _stated(chain[:1], "price", "lowPrice", "minPrice"))
    ]
    whole = [(chain, price) for chain, price in prices if price.weight == 1]
    yield from (_offer(page, chain, price) for chain, price in whole or prices)
    if not prices:
        yield _offer(page, items, None)


def _offer(page: Page, items: tuple[Item, ...], price: Found | None) -> Offer:
    details = items[0].items("priceSpecification")[:1] if items else []
    currency = _stated((*items, *details), "priceCurrency", "currency") or meta_currency(page)
    value = declared_amount(str(price.raw), _with_currency(page, currency)) if price else None
    return Offer(items, price, value or None, currency)


def _with_currency(page: Page, currency: Found | None) -> Locale:
    codes = possible_currencies(str(currency.raw)[:20]) if currency else []
    return page_locale(page)._replace(currency=codes[0] if len(codes) == 1 else "")


def _stated(items: tuple[Item, ...], *keys: str) -> Found | None:
    """The first of these properties in the first item that has one."""
    for item in items:
        for key in keys:
            # A value of an enumeration may be written as a reference: {"@id": "schema:InStock"}.
            references = item.items(key)[:1] if key in _ENUMERATIONS else []
            if text := item.text(key) or "".join(one.identifier for one in references):
                return Found(text, item.source(key))
    return None


def _is_paid_by_all(detail: Item) -> bool:
    """Whether a price specification is the current price, for buyers who are not members."""
    is_fee = detail.is_a("DeliveryChargeSpecification", "PaymentChargeSpecification")
    kinds = (_stated((detail,), key) for key in ("priceType", "priceComponentType"))
    is_other = any(_NOT_THE_PRICE.search(str(kind.raw)[-50:]) for kind in kinds if kind)
    return not (is_fee or is_other or detail.entries("validForMemberTier"))


def _is_rate(detail: Item) -> bool:
    """Whether a price is for a measure, a period or a bulk order, and not for one product."""
    # With a `valueReference`, the quantity is the product's own size, so the price is for one
    # product.
    for quantity in detail.items("referenceQuantity")[:1]:
        is_piece = (
            quantity.text("unitCode") in ("C62", "H87", "EA") and quantity.text("value") == "1"
        )
        if not is_piece and not quantity.entries("valueReference"):
            return True
    fewest = (quantity.text("minValue") for quantity in detail.items("eligibleQuantity")[:1])
    is_bulk = any(count not in ("", "0", "1") for count in fewest)
    return is_bulk or any(map(detail.entries, ("billingDuration", "billingIncrement")))


def _fit_to_address(page: Page, offer: Offer) -> tuple[int, int]:
    """How well an offer's address fits the page's, as a key for sorting.

    The key grows with what the two share, and then falls with each parameter that only the offer
    has.
    """
    path, parameters = _address_parts(page.address)
    shared = int(bool(offer.sku) and offer.sku in parameters.values())
    url = offer.stated("url")
    own_path, own = _address_parts(page.absolute(str(url.raw)) if url else None)
    if not url or own_path != path or any(parameters.get(key, own[key]) != own[key] for key in own):
        return 2 * shared, 0
    common = len(own.keys() & parameters.keys())
    return 1 + 2 * shared + common, common - len(own)


def _address_parts(address: str | None) -> tuple[str, dict[str, str]]:
    """The last part of the path, and the parameters. The fragment counts as a parameter."""
    rest, _, fragment = (address or "")[:_LONGEST_ADDRESS].partition("#")
    path, _, query = rest.partition("?")
    return path.rstrip("/").rpartition("/")[2], dict(parse_qsl(f"{query}&%23={fragment}"))
