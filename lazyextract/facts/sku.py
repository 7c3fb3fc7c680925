"""The code by which a shop knows its product."""

import re
from collections.abc import Iterator
from itertools import islice

from ..metadata.choice import Field, Found, Rejected
from ..metadata.sources import clean_text, meta
from ..page.page import Page
from ..page.selectors import Origin
from .labelled import labelled
from .offers import offers, product_item, variants
from .parts import stated
from .scripts import script_values

_LONGEST_CODE = 50  # characters
_CODE = re.compile(r"(?=[\w./-]{0,40}\d)[A-Za-z\d][A-Za-z\d_./-]{1,40}[A-Za-z\d]")
_ID_NAME = re.compile(r"sku|asin|pid|(?:products?|item|article)[-_]?(?:id|code|number|sku)", re.I)
_ID_IN_PATH = re.compile(
    r"(?<![A-Za-z\d])(?:[A-Za-z]?(\d{5,20})|(?=[A-Z]*+\d)[A-Z\d]{6,20}|[a-z\d]{1,8}[a-z](\d{7,20}))"
    r"(?![A-Za-z\d])"
)


def _in_offers(page: Page) -> Iterator[Found]:
    for item in (*variants(page), *offers(page)):
        if text := item.text("sku"):
            yield Found(text, item.source("sku"))


def _in_scripts(page: Page) -> Iterator[Found]:
    for code, script in islice(script_values(page, "sku|prodid|product_?(?:id|code)"), 1):
        if _CODE.fullmatch(code):
            yield Found(code, Origin(page, [script]))


def _in_address(page: Page) -> Iterator[Found]:
    path, _, query = (page.address or "")[:1000].partition("://")[2].partition("?")
    for name, _, value in (pair.partition("=") for pair in query.split("&")):
        if _ID_NAME.fullmatch(name) and _CODE.fullmatch(value):
            yield Found(value, "the page's address")
    for found in list(_ID_IN_PATH.finditer(path.partition("/")[2]))[-1:]:
        yield Found(found[1] or found[2] or found[0], "the page's address")


def shown_codes(page: Page) -> list[Found]:
    """Of several codes, such as the shop's and the maker's, the shop's is in the page's address."""
    found = labelled("sku", _CODE)(page)
    return sorted(found, key=lambda one: str(one.raw) not in (page.address or ""))


def _product_id(page: Page) -> Iterator[Found]:
    """Shops append a name to it, or put its scheme in front."""
    for found in stated(product_item, "productID")(page):
        if code := _CODE.search(str(found.raw)[:_LONGEST_CODE]):
            yield found._replace(raw=code[0])


def _code(page: Page, raw: str) -> str:
    code = re.sub(r"(?i)^sku ?[:#] ?", "", clean_text(page, raw))
    if not 0 < len(code) <= _LONGEST_CODE or code == "0":
        raise Rejected("not a code")
    return code


SKU = Field(
    "product.sku",
    (0.95, labelled("sku", _CODE, is_near=True)),
    (0.9, stated(product_item, "sku")),
    (0.8, shown_codes),
    (0.7, _in_offers),
    (0.6, _product_id),
    (0.6, meta("product:retailer_item_id", "product:sku", "og:sku", "sku")),
    (0.4, _in_address),
    (0.3, _in_scripts),
    clean=_code,
)
