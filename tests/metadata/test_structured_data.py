"""JSON-LD, microdata and RDFa Lite come out in one shape, and one item is the page's."""

import json
import pickle

import pytest

from lazyextract import Document, Options, Rules

SCHEMA = "https://schema.org/"


def script(*items):
    return f"<script type=application/ld+json>{json.dumps({'@graph': items})}</script>"


def item(kind, **properties):
    return {"@type": kind, **properties}


def scope(kind, inside, attributes=""):
    return f"<div itemscope itemtype={SCHEMA}{kind} {attributes}>{inside}</div>"


def ruled(html, **rules):
    return Document(html, options=Options(rules=Rules.from_dict({"*": rules})))


GATE = item("Product", name="Oak gate", offers=item("Offer", price="12.50"))


@pytest.mark.parametrize(
    "html",
    [
        script(GATE),
        script(
            {
                "@type": "schema:Product",
                "schema:name": {"@value": "Oak gate"},
                f"{SCHEMA}offers": {"type": f"{SCHEMA}Offer", "price": "12.50"},
            }
        ),
        script({"@type": "s:Product", "s:name": "Oak gate", "s:offers": GATE["offers"]}),
        scope(
            "Product",
            "<b itemprop=name>Oak <i>gate</i></b>"
            + scope("Offer", "<b itemprop=price content=12.50>£12.50</b>", "itemprop=offers"),
        ),
        scope("Product", "", "itemref='name offer'")
        + "<p id=name><b itemprop=name>Oak gate</b></p>"
        + scope("Offer", "<data itemprop=price value=12.50></data>", "id=offer itemprop=offers"),
        f"""<div vocab={SCHEMA} typeof=Product><b property=name>Oak gate</b>
        <p property=offers typeof=Offer><meta property=schema:price content=12.50></p></div>""",
    ],
)
def test_every_syntax_gives_the_same_item(html):
    doc = Document(html)
    assert doc.structured_data == [GATE]
    assert doc.main_entity == GATE


def test_a_property_belongs_to_the_nearest_scope_and_may_repeat():
    review = scope("Review", "<b itemprop=name>Sturdy</b>", "itemprop=review")
    pictures = "<img itemprop=image src=a.jpg><a itemprop='image url' href=b.jpg>b</a>"
    doc = Document(scope("Product", review + pictures), url="https://example.com/")
    assert doc.structured_data == [
        item(
            "Product",
            review=item("Review", name="Sturdy"),
            image=["https://example.com/a.jpg", "https://example.com/b.jpg"],
            url="https://example.com/b.jpg",
        )
    ]


def test_other_vocabularies_are_left_out():
    html = "<p typeof=mw:Transclusion></p><p itemscope itemtype=http://example.com/Person></p>"
    assert Document(html).structured_data == []


def test_references_are_filled_in_and_lists_unwrapped():
    ada = {"@id": "#ada", **item("Person", name="Ada Reed")}
    story = item("Article", author={"@list": [{"@id": "#ada"}]}, editor={"@id": "#ada"})
    found = Document(script(story) + script(ada)).structured_data[0]
    assert found == item("Article", author=[ada], editor=ada)
    assert found["author"][0] is not found["editor"]


def test_a_cycle_ends_in_a_reference():
    a = {"@id": "#a", **item("Person", knows={"@id": "#b"})}
    b = {"@id": "#b", **item("Person", knows={"@id": "#a"})}
    assert Document(script(a, b)).structured_data[0] == a | {"knows": b}


def doubling(count):
    following = ([{"@id": f"#{n + 1}"}] * 2 for n in range(count))
    return script(*({"@id": f"#{n}", **item("Thing", x=x)} for n, x in enumerate(following)))


@pytest.mark.parametrize(
    "html",
    [
        doubling(60),
        script(*({"@id": f"#{n}", **item("Thing", x={"@id": f"#{n + 1}"})} for n in range(2000))),
        f"<div itemscope itemprop='a b' itemtype={SCHEMA}Thing>" * 1500,
        scope("Thing", "<div itemprop=a>word " * 1500),
        scope("Thing", "", "itemref=a")
        + scope("Thing", "", "id=a itemprop=x itemref='a b'")
        + scope("Thing", "", "id=b itemprop=x itemref='a b'"),
    ],
    ids=["doubling", "chain", "nested scopes", "nested properties", "itemref cycle"],
)
def test_tangled_items_stay_small(html):
    doc = Document(html)
    assert doc.structured_data
    assert len(json.dumps(doc.to_dict(["structured_data", "main_entity"]))) < 2_000_000
    assert pickle.loads(pickle.dumps(doc)).structured_data == doc.structured_data


SITE = [item("Organization", name="Fen Courier", description="A paper."), item("WebSite")]
STORY = item("NewsArticle", headline="Oak gate fitted")


@pytest.mark.parametrize(
    ("items", "kind"),
    [
        ([*SITE, item("BreadcrumbList")], None),
        ([*SITE, item("WebPage"), STORY], "NewsArticle"),
        ([item("ItemPage", mainEntity=item("Book", name="Locks"))], "Book"),
        ([STORY, item("Recipe", name="Oat cakes")], "Recipe"),
        ([item("VideoObject", name="Oak gate fitted"), STORY], "NewsArticle"),
        ([item("VideoObject", name="Subscribe today"), item("WebPage")], "WebPage"),
        ([item("Product", name="Brass hinge"), STORY], "NewsArticle"),
        ([item("Product", name="Brass hinge"), item("Product", name="Latch")], None),
        ([item("Product", name="Hinge"), item("Vehicle", name="Oak gate fitted")], "Vehicle"),
        ([item("Review", author="Bram Oude"), item("Comment", text="Fine")], None),
        ([*SITE, item("Restaurant", name="Oak Gate Fitted")], "Restaurant"),
    ],
)
def test_main_entity(items, kind):
    found = Document(script(*items) + "<h1>Oak gate fitted</h1>").main_entity
    assert (found and found["@type"]) == kind


@pytest.mark.parametrize("kind", ["VideoObject", "Thesis", "SportsArticle"])
def test_any_work_describes_its_page(kind):
    doc = Document(script(item(kind, author="Ada Reed", description="Of the lock.")))
    assert (doc.author, doc.description) == (["Ada Reed"], "Of the lock.")


def test_the_description_of_an_organization_is_not_the_pages():
    in_markup = scope("Organization", "<meta itemprop=description content='A paper.'>")
    assert Document(script(*SITE) + in_markup).description is None


def test_the_file_of_an_image_beats_its_page():
    image = item("ImageObject", url="https://example.com/a", contentUrl="https://example.com/a.jpg")
    assert Document(script(item("Article", image=image))).image == "https://example.com/a.jpg"


def test_meta():
    html = """<meta charset=utf-8><meta property=OG:Type name=og:type content=article>
        <meta name=tag content=a><meta name=Tag content=" b ">"""
    assert Document(html).meta == {"og:type": ["article"], "tag": ["a", "b"]}


def test_changing_a_value_changes_no_other():
    doc = Document(script(item("Article", author=[item("Person", name="Ada Reed")])))
    doc.structured_data[0]["author"][0].clear()
    doc.main_entity["author"].clear()
    assert doc.author == ["Ada Reed"]


def test_rules_pick_the_elements_to_read():
    html = script(STORY) + scope("Book", "<b itemprop=name>Locks</b>", "id=book")
    html += "<meta name=a content=1><meta name=b content=2>"
    doc = ruled(html, structured_data="script", main_entity="#book", meta="[name=b]")
    assert doc.structured_data == [STORY]
    assert doc.main_entity == item("Book", name="Locks")
    assert doc.meta == {"b": ["2"]}


def test_a_source_from_explain_works_as_a_rule():
    html = script(STORY, *SITE)
    chosen, loser, _ = Document(html).explain("main_entity").candidates
    assert (chosen.source, loser.source) == ("json-ld NewsArticle", "json-ld Organization")
    assert ruled(html, main_entity=loser.source).main_entity == SITE[0]


@pytest.mark.parametrize("prefix", ["", "schema:"])
def test_a_review_in_rdfa_does_not_speak_for_the_page(prefix):
    said = {"author": "Wei", "description": "Bad", "datePublished": "2021-03-05", "image": "/a.jpg"}
    review = "".join(f"<meta property={prefix}{key} content={said[key]}>" for key in said)
    doc = Document(
        f"<div vocab={SCHEMA} typeof={prefix}Product><h1 property={prefix}name>Gate</h1>"
        f"<div property={prefix}review typeof={prefix}Review>{review}</div></div>"
    )
    assert (doc.author, doc.description, doc.date, doc.image) == ([], None, None, None)


def test_a_path_through_a_list_gives_every_value():
    html = script(item("Book", editor=[{"name": "Ada Reed"}, {"name": "Li Wei"}]))
    assert ruled(html, author="json-ld Book.editor.name").author == ["Ada Reed", "Li Wei"]


@pytest.mark.parametrize("kind", ["Product", "Car", "schema:Product"])
def test_the_pages_type_knows_the_hierarchy(kind):
    declared = script(item(kind, name="Oak cart", offers=item("Offer", price=5)))
    shown = (
        "<h1>Oak cart</h1><p>£5</p><p>A fine cart, made by hand.</p><button>Add to cart</button>"
    )
    assert Document(f"<title>Oak cart | Shop</title>{declared}{shown}").page_type == "product"


@pytest.mark.parametrize(
    "item",
    [
        "<div itemscope itemtype=https://schema.org/Product><b itemprop=name>{{name}}</b></div>",
        "<div vocab=https://schema.org/ typeof=Product><b property=name>{{name}}</b></div>",
        '<script type=application/ld+json>{"@type": "Product", "name": "{{name}}"}</script>',
    ],
)
def test_a_template_declares_nothing(item):
    html = f"""<div itemscope itemtype=https://schema.org/Article>
        <template><template></template>{item}<i itemprop=author>{{{{author}}}}</i></template>
        <h1 itemprop=headline>Gates</h1></div>"""
    doc = Document(html)
    assert doc.structured_data == [{"@type": "Article", "headline": "Gates"}]
    assert doc.product is None


def test_a_text_that_many_items_share_is_repeated_only_up_to_a_limit():
    offers = "<div itemscope itemtype=https://schema.org/Offer itemref='d p'></div>" * 200
    shared = f"<p id=d itemprop=description>{'word ' * 2000}</p><p id=p itemprop=price>5</p>"
    items = Document(offers + shared).structured_data
    assert [item["price"] for item in items] == ["5"] * 200
    assert 40 < sum("description" in item for item in items) < 60
