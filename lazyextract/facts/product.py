"""The product that a page sells. One offer is chosen, and it gives the price, stock and code."""

import re
from collections.abc import Iterator
from decimal import Decimal

from ..metadata.choice import Field, Found, Rejected, Source
from ..metadata.sources import clean_text, meta
from ..page import vocabulary as kind
from ..page.blocks import shown_text
from ..page.languages import pattern
from ..page.page import Page, once_per_page
from ..records import Product
from ..schema.items import JSON_LD, of_type, rule_values
from .money import currency_of, has_price, page_locale, possible_currencies, price_in
from .offers import (
    Offer,
    availability,
    declared_amount,
    locale_of,
    meta_currency,
    offers,
    product_group,
    product_item,
)
from .parts import Parts, origin, stated, title
from .prices import (
    LONGEST_PRICE_LINE,
    PLAUSIBLE,
    SURE,
    all_prices,
    is_named,
    near_prices,
    shown_prices,
)
from .shop import LONGEST_NOTICE, labelled, near_lines, other_region, visible_lines

_STALE = 0.2  # A declared price has this weight if the page contradicts it.
_UNSEEN = 0.8  # A declared price has this weight if the page neither shows nor contradicts it.
_BESIDE_NAME = 0.85  # A shown price of this weight can hardly be another product's.
# A shown price far from the name can be the product's, if it has this weight and is declared too.
_SEEN_APART = 0.1
_MAYBE_PRODUCT = 0.15  # If a price is shown, this probability of the page type "product" is enough.
_MOST_BUTTONS = 3  # A page with more buttons to buy sells several things.
_MOST_CONTROLS = 300
_MOST_WORDS_BEFORE = 3  # "In stock" may follow this many words, as in "Only 2 left in stock".
# An email field belongs to a stock notice if it follows within this many elements.
_FORM_REACH = 20
_LONGEST_CODE, _LONGEST_PRICE_LABEL = 50, 30  # characters
_BRAND = re.compile(r"[^|]{2,40}\Z")
_CLAUSE_END = re.compile(r"[,.;!|(–—]| - ")
_CODE = re.compile(r"(?=[\w./-]{0,40}\d)[A-Za-z\d][A-Za-z\d_./-]{1,40}[A-Za-z\d]")
_ID_NAME = re.compile(r"sku|asin|pid|(?:products?|item|article)[-_]?(?:id|code|number|sku)", re.I)
_ID_IN_PATH = re.compile(
    r"(?<![A-Za-z\d])(?:[A-Za-z]?(\d{5,20})|(?=[A-Z]*+\d)[A-Z\d]{6,20}|[a-z\d]{1,8}[a-z](\d{7,20}))"
    r"(?![A-Za-z\d])"
)


def _evidence(page: Page) -> str:
    """Why the page counts as a product's page, or "" if it does not."""
    if item := product_item(page):
        return f"declared as {item.selector()}"
    kind_of_page = (page.meta_content("og:type") or "").lower()
    if kind_of_page in ("product", "og:product", "product.item") and offers(page):
        return "declared in meta tags"
    if page.options.head_only or page.refusal or not _may_be_shop(page):
        return ""
    from ..content.page_type import PAGE_TYPE

    chances = PAGE_TYPE.chances(page)
    if next(iter(chances)) == "product":
        return "looks like a product's page" if _price(page) or SKU.read(page) else ""
    buttons = sum(1 for found in _buy_buttons(page) if found.weight)
    codes = {found.raw for found in _shown_codes(page) if found.weight}
    if chances.get("product", 0) >= _MAYBE_PRODUCT:
        reason = "may be a product's page, and shows a price"
    elif buttons <= _MOST_BUTTONS and (buttons or len(codes) == 1):
        reason = "shows a price, and a button to buy or one product code"
    else:
        return ""
    return reason if _price(page) else ""


def _may_be_shop(page: Page) -> bool:
    """A quick test that lets most pages skip the search for a price and the page type's model."""
    kind_of_page = page.meta_content("og:type") or ""
    if offers(page) or page.selectors("page_type") or "product" in kind_of_page:
        return True
    if any(found.weight for found in _buy_controls(page)):
        return True
    # A story often mentions prices, so it counts only with a button to buy, which was tested above.
    if next(of_type(page, "Article", "Question", syntaxes=JSON_LD), None):
        return False
    if "product" in (page.address or ""):
        return True
    # Unless a class name speaks of prices, only a label near the name can be the product's price.
    likely = page.nodes.sifted(range(len(page.nodes.tags)), "class", kind.sieve_for(kind.PRICE))
    names_prices = is_named(page, likely, kind.PRICE)
    lines = visible_lines(page) if names_prices else [line for _, line in near_lines(page)]
    longest = LONGEST_PRICE_LINE if names_prices else _LONGEST_PRICE_LABEL
    texts, locale = [line.text for line in lines], page_locale(page)
    if any(len(text) <= longest and has_price(text, locale) for text in texts):
        return True
    return any(map(_says_buy, texts)) or any(
        _shown_codes(page) if names_prices else _near_codes(page)
    )


@once_per_page
def _ranked_offers(page: Page) -> list[tuple[Offer, float, str]]:
    """Each offer with the weight of its price and the reason for it, the page's own offer first."""
    if not offers(page):
        return []
    product = product_item(page)
    codes = [found.raw for found in _near_codes(page)] if len(offers(page)) > 1 else []

    def rank(row: tuple[Offer, float, str]) -> tuple[float, ...]:
        offer, weight, _ = row
        is_shown, is_stale = weight > _UNSEEN, weight < _UNSEEN
        is_default = bool(product and offer.sku == product.text("sku") != "")
        own = (offer.is_addressed, offer.sku in codes, weight, bool(offer.items), is_default)
        return is_shown, not is_stale, *own, offer.in_stock is not False

    rows = [(offer, *_price_weight(page, offer)) for offer in offers(page)]
    return sorted(rows, key=rank, reverse=True)


def _price_weight(page: Page, offer: Offer) -> tuple[float, str]:
    """The weight of an offer's price, which depends on what the page shows near the name."""
    if not offer.price or not offer.value:
        return 0, ""
    near, currency = near_prices(page), locale_of(page, offer).currency
    equal = [price for price in near if price.amount.value == offer.value]
    same = next((one for one in equal if _sign_fits(one.amount.sign, currency)), None)
    if same and same.is_former and near[0].weight >= PLAUSIBLE:
        return _STALE, "the page shows it as a former price"
    if same and same.weight >= near[0].weight / 2:
        return _UNSEEN + (1 - _UNSEEN) * same.weight, "the page shows it too"
    if not near or near[0].weight < (PLAUSIBLE if equal and not same else SURE):
        return _UNSEEN * offer.price.weight, offer.price.note
    # The price near the name may be an accessory's, while the real one stands above or apart.
    others = all_prices(page) if near[0].weight < _BESIDE_NAME and not equal else []
    if any(one.amount.value == offer.value and one.weight >= _SEEN_APART for one in others):
        return _UNSEEN, "the page shows it too"
    return _STALE, "the page shows another price"


def _sign_fits(sign: str, currency: str) -> bool:
    return not sign or not currency or currency in possible_currencies(sign)


@once_per_page
def _own_offers(page: Page) -> list[Offer]:
    """The offer that the page sells. If that cannot be told, every offer that it could be."""
    ranked = [offer for offer, _, _ in _ranked_offers(page) if offer.items]
    priced = [offer for offer in ranked if offer.value and offer.value == _price(page)]
    # An AggregateOffer repeats the price of its cheapest offer, but only that offer has a code.
    members = [one for one in priced if one.items[1:2] == priced[0].items[:1] and one.sku]
    return (members or priced or [offer for offer in ranked if offer.is_addressed])[:1] or ranked


def _offered(*keys: str) -> Source:
    """A source for a property of the page's offer.

    If it is not known which offer that is, all the possible offers must agree.
    """

    def find(page: Page) -> Iterator[Found]:
        found = [one for offer in _own_offers(page) if (one := offer.stated(*keys))]
        if len({str(one.raw) for one in found}) == 1:
            yield found[0]

    return find


def _declared_name(page: Page) -> Iterator[Found]:
    """The chosen variant's name, unless the product is a group whose name covers all variants."""
    product, chosen = product_item(page), [offer.items[-1] for offer in _own_offers(page)]
    if product and len(chosen) == 1 and not product.entries("hasVariant"):
        product = product if product.is_a("ProductGroup") else chosen[0]
    yield from stated(lambda _: product, "name")(page)


@once_per_page
def _price(page: Page) -> Decimal | None:
    value: Decimal | None = PRICE.read(page)
    return value


def _clean_price(page: Page, raw: str) -> Decimal:
    if not (value := declared_amount(raw, locale_of(page))):
        raise Rejected("holds no amount")
    return value


def _declared_prices(page: Page) -> Iterator[Found]:
    for offer, weight, note in _ranked_offers(page):
        if offer.price:
            raw = f"{offer.value:f}" if offer.value else offer.price.raw
            yield Found(raw, offer.price.source, weight, note)


def _shown_prices(page: Page) -> Iterator[Found]:
    for amount, node, weight, note, _ in shown_prices(page):
        yield Found(f"{amount.value:f}", origin(page, node), weight * (weight >= PLAUSIBLE), note)


def _clean_currency(page: Page, raw: str) -> str:
    amount = price_in(raw, locale_of(page))
    if code := currency_of(amount.sign if amount else raw, locale_of(page)):
        return code
    # An unknown code may be that of a withdrawn currency.
    if re.fullmatch("[A-Z]{3}", code := raw.strip()):
        return code
    raise Rejected("names no currency")


def _currencies(page: Page) -> Iterator[Found]:
    """The currency of the chosen price, from the same rule, offer or text as the price itself."""
    for rule in page.selectors(PRICE.name):
        yield from (Found(text, f"rule {rule}") for text in rule_values(page, rule)[:1])
    value = _price(page)
    for offer, weight, _ in _ranked_offers(page):
        if offer.price and offer.value == value and weight > _STALE:
            if offer.currency and possible_currencies(str(offer.currency.raw)):
                yield offer.currency
            yield offer.price
    for price in shown_prices(page) if value else ():
        if price.amount.value == value and price.amount.sign:
            yield Found(price.amount.sign, origin(page, price.node))
    yield from (offer.currency for offer in _own_offers(page) if offer.currency)
    yield from filter(None, [meta_currency(page)])


def _clean_stock(page: Page, raw: str) -> bool:
    text = raw[:200].lower()
    if (known := availability(text)) is not None:
        return known
    if pattern("sold out").search(text) or pattern("pre-order").match(text):
        return False
    for clause in _CLAUSE_END.split(text):
        if found := pattern("in stock", "buy").search(clause):
            counts = re.findall(r"\d+", clause[: found.start()])
            return counts != ["0"] and not pattern("soon").search(clause)
    raise Rejected("says nothing of the stock")


def _stock_notices(page: Page) -> Iterator[Found]:
    for _, line in near_lines(page)[1:]:
        text = line.text.lower()
        if len(text) > LONGEST_NOTICE:
            continue
        notice = pattern("in stock", "sold out").search(text) or pattern("pre-order").match(text)
        if not notice:
            continue
        node, before = line.parts[0][1], _CLAUSE_END.split(text[: notice.start()])[-1]
        found, is_in_stock = Found(line.text, origin(page, node)), _clean_stock(page, text)
        is_plain = not before.strip() or before.rstrip().endswith(":") or re.search(r"\d", before)
        if other := other_region(page, node):
            yield found.doubted(0, other)
        elif is_in_stock and not is_plain and _asks_for_email(page, node):
            # Shops keep such a form even on pages of products that are in stock. So it weighs less
            # than a button to buy.
            yield found._replace(raw="out of stock").doubted(0.5, "offers a back-in-stock email")
        elif is_in_stock and not is_plain:
            yield found.doubted(0, "other words may change its meaning")
        elif len(before.split()) <= _MOST_WORDS_BEFORE:
            yield found


def _asks_for_email(page: Page, node: int) -> bool:
    nodes = page.nodes
    after = range(node, min(node + _FORM_REACH, len(nodes.tags)))
    return any(nodes.get(field, "type").lower() == "email" for field in after)


def _buy_controls(page: Page) -> Iterator[Found]:
    nodes = page.nodes
    for node in nodes.find(("button", "input"))[:_MOST_CONTROLS]:
        is_input = nodes.tags[node] == "input"
        text = nodes.get(node, "value") if is_input else shown_text(page.scan, node, hidden=True)
        if _says_buy(text):
            is_disabled = nodes.get(node, "disabled", None) is not None
            doubt = "disabled" if is_disabled else other_region(page, node)
            yield Found(text, origin(page, node), 0 if doubt else 1, doubt)


def _buy_buttons(page: Page) -> Iterator[Found]:
    """The buttons to buy anywhere on the page, and the links near the name that say the same."""
    yield from _buy_controls(page)
    for _, line in near_lines(page):
        if _says_buy(line.text) and page.nodes.closest(line.parts[0][1], ("button",)) < 0:
            yield Found(line.text, origin(page, line.parts[0][1]))


def _says_buy(text: str) -> bool:
    return len(text) <= LONGEST_NOTICE and pattern("buy").match(text.lower()) is not None


_near_codes = labelled("sku", _CODE, is_near=True)


def _shown_codes(page: Page) -> list[Found]:
    """The product codes that the page shows.

    There may be both the shop's and the maker's, so a code that is in the page's address comes
    first.
    """
    found = labelled("sku", _CODE)(page)
    return sorted(found, key=lambda one: str(one.raw) not in (page.address or ""))


def _variant_code(page: Page) -> Iterator[Found]:
    """The offer's own code, if its price or the page's address sets it apart from other offers."""
    own = _own_offers(page)[0] if _own_offers(page) else None
    others = [one for one in offers(page) if own and one.sku not in ("", own.sku)]
    if own and others and (own.is_addressed or all(one.value != own.value for one in others)):
        yield from _offered("sku")(page)


def _codes_in_address(page: Page) -> Iterator[Found]:
    path, _, query = (page.address or "")[:1000].partition("://")[2].partition("?")
    for name, _, value in (pair.partition("=") for pair in query.split("&")):
        if _ID_NAME.fullmatch(name) and _CODE.fullmatch(value):
            yield Found(value, "the page's address")
    for found in list(_ID_IN_PATH.finditer(path.partition("/")[2]))[-1:]:
        yield Found(found[1] or found[2] or found[0], "the page's address")


def _clean_code(page: Page, raw: str) -> str:
    code = re.sub(r"(?i)^sku ?[:#] ?", "", clean_text(page, raw))
    if not 0 < len(code) <= _LONGEST_CODE or code == "0":
        raise Rejected("not a code")
    return code


def _reject_other_offers(page: Page, code: str, found: Found) -> Found:
    own, every = ({offer.sku for offer in some} for some in (_own_offers(page), offers(page)))
    return found.doubted(0, "the code of another offer") if code in every - own else found


PRICE = Field("product.price", (0.9, _declared_prices), (0.7, _shown_prices), clean=_clean_price)
SKU = Field(
    "product.sku",
    (0.95, _near_codes),
    (0.92, _variant_code),
    (0.9, stated(product_item, "sku")),
    (0.8, _shown_codes),
    (0.7, _offered("sku")),
    (0.6, meta("product:retailer_item_id", "product:sku", "og:sku", "sku")),
    (0.4, _codes_in_address),
    clean=_clean_code,
    judge=_reject_other_offers,
)
PRODUCT = Parts(
    "product",
    Product,
    _evidence,
    Field(
        "product.name",
        (0.9, _declared_name),
        (0.8, stated(product_group, "name")),
        (0.7, title),
        clean=clean_text,
    ),
    PRICE,
    Field("product.currency", (0.9, _currencies), clean=_clean_currency),
    Field(
        "product.in_stock",
        (0.9, _offered("availability")),
        (0.8, meta("product:availability", "og:availability", "availability")),
        (0.6, _stock_notices),
        (0.5, _buy_buttons),
        clean=_clean_stock,
    ),
    SKU,
    Field(
        "product.brand",
        (0.92, _offered("brand")),
        (0.9, stated(product_item, "brand", "manufacturer")),
        (0.85, stated(product_group, "brand", "manufacturer")),
        (0.8, meta("product:brand", "og:brand", "brand")),
        (0.6, labelled("brand", _BRAND)),
        clean=clean_text,
    ),
)
