"""A product is read as declared, and as shown where that is missing or stale."""

import json
from decimal import Decimal

import pytest
from lxml import etree

from lazyextract import Document, Options, Product, Rules

BUTTON = "<button>Add to cart</button>"


def shop(inside, head="", lang="en", **keywords):
    html = f"""<html lang={lang}><title>Oak gate | Fen Timber</title>{head}<body>
        <header><a href=/>Fen Timber</a> <a href=/cart>Basket: $0.00</a></header>
        <main><h1>Oak gate</h1>{inside}</main>"""
    return Document(html, **keywords)


def declared(offers, **more):
    item = {"@type": "Product", "name": "Oak gate", "offers": offers, **more}
    return f"<script type=application/ld+json>{json.dumps(item)}</script>"


def teaser(price):
    return f"<div class=tile><a href=/p/{price}><img src=a.jpg>Latch</a><p>${price}</p></div>"


def test_a_declared_product():
    offer = {"price": 120.5, "priceCurrency": "GBP", "availability": "https://schema.org/InStock"}
    doc = shop("", declared(offer, sku=4471, brand={"name": "Fen &amp; Co"}))
    assert doc.product == Product("Oak gate", Decimal("120.5"), "GBP", True, "4471", "Fen & Co")
    assert doc.to_dict(["product"])["product"]["price"] == "120.5"


def test_a_product_that_is_only_shown():
    doc = shop(f"""<p>Brand new</p><p>Brand: Fen</p><p class=price>£120.50</p><p>In stock</p>{BUTTON}
        <table><tr><th>Product code<td>OG-4471</table>""")
    assert doc.product == Product("Oak gate", Decimal("120.50"), "GBP", True, "OG-4471", "Fen")


@pytest.mark.parametrize(
    ("written", "lang", "price", "currency"),
    [
        ("$1,299.50", "en", "1299.50", "USD"),
        ("$1,299", "en-CA", "1299", "CAD"),
        ("US $12.99", "en-AU", "12.99", "USD"),
        ("1.299,50 €", "de", "1299.50", "EUR"),
        ("1\u202f299,50\xa0€", "fr", "1299.50", "EUR"),
        ("12€99", "fr", "12.99", "EUR"),
        ("CHF 1'299.–", "de-CH", "1299", "CHF"),
        ("R$ 1.299,50", "pt-BR", "1299.50", "BRL"),
        ("$24.990", "es-CL", "24990", "CLP"),
        ("1 299 kr", "sv", "1299", "SEK"),
        ("499:-", "sv", "499", None),
        ("129,99 zł", "pl", "129.99", "PLN"),
        ("1 299 руб.", "ru", "1299", "RUB"),
        ("₹1,29,999", "en", "129999", "INR"),
        ("1,299円", "ja", "1299", "JPY"),
        ("¥1,299", "zh", "1299", "CNY"),
        ("R 1 299", "en-ZA", "1299", "ZAR"),
        ("KWD 12.500", "en", "12.500", "KWD"),
        ("١٢٩ ر.س", "ar", "129", "SAR"),
        ("£1.245 each", "en-GB", "1.245", "GBP"),
        ("£1,245", "en-GB", "1245", "GBP"),
        ("$3.459", "en", "3.459", "USD"),
        ("1,859 €", "de", "1.859", "EUR"),
        ("1.859 €", "de", "1859", "EUR"),
        ("€1.245", "en", "1245", "EUR"),
        ("€1,245", "en-NL", "1245", "EUR"),
        ("$1,299", "es", "1299", "USD"),
        ("$1.25 million", "en", "1250000", "USD"),
        ("£450k", "en-GB", "450000", "GBP"),
        ("£5 m", "en-GB", "5", "GBP"),
        ("1,2 Mio. €", "de", "1200000", "EUR"),
        ("2 millions d'euros", "fr", "2000000", "EUR"),
        ("R$ 350 mil", "pt-BR", "350000", "BRL"),
        ("12,5 млн ₽", "ru", "12500000", "RUB"),
        ("₹ 1.2 Cr", "en-IN", "12000000", "INR"),
        ("Rs. 8.49 Lakh", "en-IN", "849000", "INR"),
        ("Rp 1,5 juta", "id", "1500000", "IDR"),
        ("2tr5 ₫", "vi", "2500000", "VND"),
        ("38.5<small>万円</small>", "ja", "385000", "JPY"),
        ("1億2,980万円", "ja", "129800000", "JPY"),
        ("3万5000円", "ja", "35000", "JPY"),
        ("3만 5천원", "ko", "35000", "KRW"),
        ("38만 5,000원", "ko", "385000", "KRW"),
        ("1,5 triệu đồng", "vi", "1500000", "VND"),
        ("￥12.98万", "zh", "129800", "CNY"),
        ("<div>$</div><div>12</div><div>99</div>", "en", "12.99", "USD"),
        ("<span>$</span><b>12</b><sup>99</sup>", "en", "12.99", "USD"),
        ("<b>1.299</b><sup>,99</sup> <span>€</span>", "de", "1299.99", "EUR"),
    ],
)
def test_notations(written, lang, price, currency):
    found = shop(f"<p class=price>{written}</p>{BUTTON}", lang=lang).product
    assert (found.price, found.currency) == (Decimal(price), currency)


@pytest.mark.parametrize(
    "html",
    [
        "<p><del>$50.00</del> <ins>$40.00</ins></p>",
        "<p><span style='text-decoration: line-through'>$50</span> $40</p>",
        "<p class=old-price>$50</p><p>Spring sale</p><p class=price>$40</p>",
        "<p>Was $50, now $40</p>",
        "<p>You save $10</p><p>$40</p>",
        "<p>Shipping: $12</p><p>Price: $40</p>",
        "<p>Free delivery on orders over $35</p><p>$40</p>",
        "<p>$12/month</p><p>$40</p>",
        "<p>$33.33 ex VAT $40 inc VAT</p>",
        "<p>$40 Shipping $5</p>",
        "<p>4 x $10</p><p>$40</p>",
        "<p class=regular-price>$40</p>",
        f"<div>{teaser(15)}{teaser(25)}</div><p>$40</p>",
        "<div class=related-products><p class=price>$15</p></div><p>$40</p>",
        "<p class=price hidden>$15</p><p>$40</p>",
    ],
)
def test_the_price_is_what_a_buyer_pays_now(html):
    assert shop(html + BUTTON).product.price == 40


@pytest.mark.parametrize(
    ("offers", "html"),
    [
        ({"price": "50"}, "<p><s>$50</s> $40</p>"),
        ({"price": "55"}, "<p class=price>$40</p>"),
        ({"price": "0"}, "<p>$40</p>"),
        ({"price": "40"}, "<p>Shipping: $5</p>"),
        ({"price": "40,00 €"}, ""),
        ({"price": 39.99999999999999}, ""),
        ([{"price": "60"}, {"price": "40"}], "<p class=price>$40</p>"),
        ([{"price": "60", "availability": "OutOfStock"}, {"price": "40"}], ""),
        ({"@type": "AggregateOffer", "lowPrice": 40, "highPrice": 60}, ""),
        ({"priceSpecification": [{"price": 50, "priceType": "ListPrice"}, {"price": 40}]}, ""),
    ],
)
def test_a_declared_price_holds_unless_it_is_stale(offers, html):
    assert shop(html, declared(offers)).product.price == 40


def specifications(count):
    return "<p>Sawn from oak.</p>" * count


@pytest.mark.parametrize("path", ["/oak-gate-44710", "/shop/12345?pid=44710", "/gate/p44710.html"])
def test_the_code_in_the_address(path):
    assert shop("", declared([]), url=f"https://example.com{path}").product.sku == "44710"


def test_the_currency_goes_with_the_price_that_won():
    doc = shop("<p class=price>€40</p>", declared({"price": 55, "priceCurrency": "USD"}))
    assert (doc.product.price, doc.product.currency) == (40, "EUR")


def test_the_variant_in_the_address_is_the_pages():
    variants = [{"url": f"/gate?size={n}", "offers": {"price": n}} for n in (30, 40)]
    head = declared([], hasVariant=variants, **{"@type": "ProductGroup"})
    assert shop("", head, url="https://example.com/gate?size=40").product.price == 40


def test_a_product_that_is_sold_out_takes_no_other_price():
    others = "<h2>Similar items</h2><p class=price>$15</p>"
    found = shop(f"<p>Sold out</p>{others}", declared([])).product
    assert (found.price, found.in_stock) == (None, False)


def test_a_story_that_names_a_price_is_no_product():
    story = "<p>The town will pay $40 for each hinge of the new gates, the council said.</p>" * 5
    doc = shop(story)
    assert doc.product is None
    assert doc.explain("product").value is None


def test_an_unmarked_amount_far_below_the_headline_costs_no_search(monkeypatch):
    monkeypatch.delattr("lazyextract.content.page_type.PAGE_TYPE")
    assert shop("<p>The gates are hung.</p>" * 40 + "<p>$40</p>").product is None


def test_the_head_is_enough():
    head = """<meta property=og:type content=product><meta property=product:price:amount content=40>
        <meta property=product:price:currency content=EUR></head>"""
    found = shop("<p class=price>$9</p>", head, options=Options(head_only=True)).product
    assert (found.price, found.currency) == (40, "EUR")


def test_rules_correct_each_part():
    rules = {"product.price": ".trade", "product.sku": "[data-code]::attr(data-code)"}
    options = Options(rules=Rules.from_dict({"*": rules}))
    html = "<p class=price>$50</p><p class=trade data-code=A7>40,00 €</p>"
    found = shop(html, declared({"price": 50, "priceCurrency": "USD"}), options=options).product
    assert (found.price, found.currency, found.sku) == (40, "EUR", "A7")


def test_explain_names_sources_that_work_as_rules():
    html, head = "<p><s>$50</s> <b>$40</b></p>", declared({"@type": "Offer", "price": 50})
    found = [
        c for c in shop(html, head).explain("product").candidates if c.note.startswith("price")
    ]
    assert found[0].value == 40
    assert "json-ld Offer.price" in [candidate.source for candidate in found]
    for candidate in found:
        options = Options(rules=Rules.from_dict({"*": {"product.price": candidate.source}}))
        assert shop(html, head, options=options).product.price == candidate.value


def offer(code, price, stock="InStock", **more):
    parts = {"sku": code, "price": price, "priceCurrency": "USD", "availability": stock}
    return {"@type": "Offer", **parts, **more}


def script(*items):
    return f"<script type=application/ld+json>{json.dumps(items)}</script>"


def variant(code, price, stock, **more):
    sold = offer(None, price, stock, url=f"/gate?size={code}")
    return {"@type": "Product", "name": f"Oak gate {code}", "sku": code, "offers": sold, **more}


def facts(doc):
    return doc.product.price, doc.product.currency, doc.product.in_stock, doc.product.sku


TWO = [offer("G-1", 30, url="/gate?size=G-1"), offer("G-2", 40, "SoldOut", url="/gate?size=G-2")]
GROUP = {"@type": "ProductGroup", "@id": "#g", "name": "Oak gate", "productGroupID": "G"}
SIZES = [("G-1", 30, "InStock"), ("G-2", 40, "SoldOut")]
MARKED = "".join(
    f"""<div itemprop=offers itemscope itemtype=https://schema.org/Offer>
    <meta itemprop=sku content={code}><meta itemprop=price content={price}>
    <meta itemprop=priceCurrency content=USD><link itemprop=url href="/gate?size={code}">
    <link itemprop=availability href=https://schema.org/{stock}></div>"""
    for code, price, stock in SIZES
)


@pytest.mark.parametrize(
    "head",
    [
        declared(TWO, sku="G-1"),
        declared(TWO, sku="G-0"),
        declared({"@type": "AggregateOffer", "lowPrice": 30, "offers": TWO}),
        script({**GROUP, "hasVariant": [variant(*size) for size in SIZES]}),
        script(GROUP, *(variant(*size, isVariantOf={"@id": "#g"}) for size in SIZES)),
        script(*(variant(*size, inProductGroupWithID="G") for size in SIZES)),
        f"<div itemscope itemtype=https://schema.org/Product>{MARKED}</div>",
    ],
)
def test_every_part_comes_from_one_offer(head):
    address = "https://example.com/gate?utm_source=mail&size=G-2&colour=oak"
    assert facts(shop("", head, url=address)) == (40, "USD", False, "G-2")
    assert facts(shop("<p class=price>$40</p>", head)) == (40, "USD", False, "G-2")
    assert facts(shop("", head)) == (30, "USD", True, "G-1")


def test_a_price_that_no_offer_has_takes_only_what_all_offers_agree_on():
    assert facts(shop("<p class=price>$55</p>", declared(TWO))) == (55, "USD", None, None)


def test_a_shown_code_tells_offers_of_one_price_apart():
    head = declared([offer("G-1", 40), offer("G-2", 40, "SoldOut")])
    assert facts(shop("<p>SKU: G-2</p><p>$40</p>", head)) == (40, "USD", False, "G-2")


@pytest.mark.parametrize("dollars", [9, 10])
def test_the_shown_currency_chooses_the_offer(dollars):
    head = declared([offer("US-1", dollars), offer("EU-1", 9, "SoldOut", priceCurrency="EUR")])
    assert facts(shop("<p class=price>€9.00</p>", head)) == (9, "EUR", False, "EU-1")


def test_a_variant_takes_its_groups_brand():
    group = {**GROUP, "brand": {"name": "Fen"}}
    assert shop("", script(variant(*SIZES[0], isVariantOf=group))).product.brand == "Fen"


@pytest.mark.parametrize(
    ("stock", "expected"),
    [
        ("schema:InStock", True),
        ({"@id": "schema:OutOfStock"}, False),
        ("https://schema.org/Reserved", False),
        ("https://schema.org/MadeToOrder", False),
        ("http://schema.org/LimitedAvailability", True),
    ],
)
def test_declared_availability(stock, expected):
    assert shop(BUTTON, declared(offer("G-1", 40, stock))).product.in_stock is expected


@pytest.mark.parametrize(
    "other",
    [
        {"referenceQuantity": {"value": 1, "unitCode": "KGM"}},
        {"priceComponentType": "https://schema.org/Installment"},
        {"billingDuration": 12},
        {"eligibleQuantity": {"minValue": 10}},
    ],
)
def test_a_rate_or_an_instalment_is_not_the_price(other):
    rate = {"price": 5, **other}
    assert shop("", declared({"priceSpecification": [rate, {"price": 40}]})).product.price == 40
    assert shop("<p>$40</p>", declared({"priceSpecification": rate})).product.price == 40


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<p>Only 2 left in stock</p>", True),
        ("<p>Availability: in stock</p>", True),
        ("<p>In stock, ships soon</p>", True),
        ("<p>0 in stock</p>", False),
        (f"<p>Back in stock soon</p>{BUTTON}", False),
        ("<p>Bald wieder auf Lager</p>", False),
        ("<p>Bientôt de retour en stock</p>", False),
        ("<p>Volverá a estar en stock en unas semanas</p>", False),
        ("<p>Mail mij zodra weer op voorraad</p><input type=email>", False),
        (f"<p>Tell me when it is in stock</p><input type=email>{BUTTON}", True),
        ("<p>Nicht mehr auf Lager</p>", None),
        ("<button>Pre-order now</button>", False),
    ],
)
def test_shown_stock(html, expected):
    assert shop(html, declared({"price": 40})).product.in_stock is expected


def test_a_callers_tree_with_entities():
    html = """<!DOCTYPE html SYSTEM "x.dtd"><html><body><h1>Gate</h1>&nbsp;
        <p class="price">$40&nbsp;</p><button>Add to cart</button></body></html>"""
    doc = Document(etree.fromstring(html, etree.XMLParser(resolve_entities=False)))
    assert (doc.product.price, doc.recipe) == (40, None)
