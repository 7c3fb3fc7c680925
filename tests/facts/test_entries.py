"""What a listing lists. The pages are model-written."""

import json
from datetime import date
from decimal import Decimal

import pytest

from lazyextract import Document, Entry, Options, Rules, RulesError, extract_to

URL = "https://shop.example/category/gates"
STORY = "The ferry is back in service, and it will run on every day of the week from now on. " * 4
WOODS = ["Oak", "Larch", "Cedar", "Chestnut", "Ash", "Pine"]
CARD = """<li class=card><a href=/p/{n}><img src=/i/{n}.jpg alt=""></a>
    <h3><a href=/p/{n}>{wood} field gate</a></h3>{rest}<a href=/basket/{n}>Add to basket</a></li>"""
MENU = "<div class=sidebar><ul>{}</ul></div>".format(
    "".join(f"<li><a href=/c/{n}>Shelf {chr(65 + n)}</a>" for n in range(20))
)


def cards(rest="<p class=price>£{n}9.50</p>", template=CARD):
    filled = template.replace("{rest}", rest)
    return "".join(filled.format(n=n, wood=wood) for n, wood in enumerate(WOODS, 1))


def shop(content, rules=None, head=""):
    options = Options(rules=rules and Rules.from_dict({"*": rules}))
    html = f"<html lang=en>{head}<body>{MENU}<main><h1>Gates</h1>{content}</main>"
    return Document(html, url=URL, options=options)


def declared(item):
    return f'<script type="application/ld+json">{json.dumps(item)}</script>'


def titles(doc):
    return [entry.title for entry in doc.entries]


GATES = [f"{wood} field gate" for wood in WOODS]


def test_each_card_is_an_entry():
    doc = shop(f"<ul>{cards()}</ul>")
    assert titles(doc) == GATES
    assert doc.entries[0] == Entry(
        "Oak field gate",
        "https://shop.example/p/1",
        image="https://shop.example/i/1.jpg",
        price=Decimal("19.50"),
        currency="GBP",
    )


@pytest.mark.parametrize(
    "price",
    [
        "<p><del>£120.00</del> <ins>£{n}9.50</ins></p>",
        "<p>Rated 4.5 by 12 buyers</p><p>£{n}9.50</p><p>Save £5</p>",
        "<p class=base-price>£{n}9.50</p>",
        "<p>£<b>{n}9</b><sup>50</sup></p>",
    ],
)
def test_the_price_is_what_a_buyer_pays_now(price):
    assert shop(f"<ul>{cards(price)}</ul>").entries[1].price == Decimal("29.50")


def test_a_number_is_no_price():
    assert {entry.price for entry in shop(f"<ul>{cards('<p>{n}4</p>')}</ul>").entries} == {None}


def test_stories_without_boxes_get_the_lines_under_their_titles():
    story = """<h2><a href=/news/{n}>The {wood} bridge opens again</a></h2><p>{n} March 2024</p>
        <p>Walkers can cross the {wood} bridge again, after a winter of repairs to its deck.</p>"""
    first, *_, last = shop(cards(template=story)).entries
    assert (first.date, last.date) == (date(2024, 3, 1), date(2024, 3, 6))
    assert last.summary.startswith("Walkers can cross the Pine bridge")


def test_a_date_in_the_link_is_no_part_of_the_title():
    row = """<li><a href=/p/{n} title="{wood} field gate"><img src=/i/{n}.jpg>
        <p><font>2024/03/0{n}</font> <font>{wood} field gate</font></p></a>"""
    assert titles(shop(f"<ul>{cards(template=row)}</ul>")) == GATES


def test_a_front_page_lists_the_stories_of_all_its_sections():
    def section(name):
        story = (
            "<div class={0}><h2><a href=/{0}/{1}>The {2} bridge opens again today</a></h2></div>"
        )
        return "".join(story.format(name, n, f"{name} {'old ' * (n % 2)}{n}") for n in range(9))

    doc = shop(f"<div class=top>{section('lead')}</div><div class=rest>{section('tile')}</div>")
    assert len(doc.entries) == 18


def test_a_forum_s_index_lists_its_threads_and_is_no_thread():
    row = """<div class=topic><h3><a href=/t/{n}>Does {wood} warp in a wet winter?</a></h3>
        <p class=author>user{n}</p><p class=date>{n} March 2024</p><p>{n}2 replies</p></div>"""
    doc = Document(f"<h1>Timber</h1>{cards(template=row)}", url="https://a.example/forum/timber/")
    assert titles(doc) == [f"Does {wood} warp in a wet winter?" for wood in WOODS]
    assert not doc.posts


@pytest.mark.parametrize(
    "around",
    [
        f"<section><h2>More from us</h2><ul>{cards('')}</ul></section>",
        cards(template=f"<p>{STORY} See <a href=/p/{{n}}>the {{wood}} field gate</a> too.</p>"),
    ],
    ids=["teasers", "links in sentences"],
)
def test_an_article_has_no_entries(around):
    doc = Document(
        f"<article><h1>The ferry is back in service after a year</h1>{f'<p>{STORY}</p>' * 4}{around}",
        url="https://news.example/2024/03/the-ferry-is-back-in-service",
    )
    assert doc.entries == []
    assert {candidate.score for candidate in doc.explain("entries").candidates} == {0}


ITEMS = [
    {"@type": "Product", "name": title, "url": f"/p/{n}", "offers": {"price": f"{n}.5"}}
    for n, title in enumerate(GATES, 1)
]
ITEM_LIST = declared({"@type": "ItemList", "itemListElement": [{"item": one} for one in ITEMS]})


def test_a_declared_list_counts_where_the_page_shows_none():
    doc = Document(f"<head>{ITEM_LIST}</head><body><div id=app></div>", url=URL)
    assert titles(doc) == GATES
    assert doc.explain("entries").candidates[0].source == "json-ld ItemList"


def test_a_declared_list_completes_the_cards():
    assert shop(f"<ul>{cards('')}</ul>", head=ITEM_LIST).entries[1].price == Decimal("2.5")


TWO_PRICES = "<ul>{}</ul>".format(
    cards("<p class=now>£{n}9.50</p><p class=trade data-x={n}>£9</p>")
)


def test_a_rule_names_the_box_and_its_parts():
    assert len(shop(TWO_PRICES, {"entries": ".sidebar li"}).entries) == 20
    doc = shop(TWO_PRICES, {"entries": ".card", "entries.price": ".trade::attr(data-x)"})
    assert [entry.price for entry in doc.entries] == [1, 2, 3, 4, 5, 6]
    assert doc.explain("entries").candidates[0].source == "rule .card"


def test_a_rule_that_finds_nothing_leaves_the_default():
    doc = shop(TWO_PRICES, {"entries": ".gone"})
    assert titles(doc) == GATES
    assert "found nothing" in doc.explain("entries").candidates[-1].note


@pytest.mark.parametrize(
    "toml",
    [
        '["shop.example"]\nentries = ".card"\nentries.price = ".now"',
        '["shop.example"]\n"entries.price" = ".now"\nentries = ".card"',
        '["shop.example"]\nentries = { box = ".card", price = ".now" }',
        '["shop.example".entries]\nbox = ".card"\nprice = ".now"',
    ],
)
def test_a_rules_file_may_write_the_parts_in_any_way(toml, tmp_path):
    (tmp_path / "rules.toml").write_text(toml)
    assert set(Rules.load(tmp_path / "rules.toml")) == {
        ("shop.example", "entries", ".card"),
        ("shop.example", "entries.price", ".now"),
    }


@pytest.mark.parametrize("rules", [{"entries.prize": "b"}, {"entries": "a::attr(href)"}])
def test_a_wrong_rule_is_refused(rules):
    with pytest.raises(RulesError, match="entries"):
        Rules.from_dict({"*": rules})


def test_each_competing_group_has_a_selector_that_works_in_a_rule():
    candidates = shop(TWO_PRICES).explain("entries").candidates
    assert candidates[0].note == "chosen"
    assert {len(candidate.value) for candidate in candidates} >= {6, 20}
    for candidate in candidates:
        assert len(shop(TWO_PRICES, {"entries": candidate.source}).entries) == len(candidate.value)


def test_entries_make_a_table(tmp_path):
    pandas, parquet = pytest.importorskip("pandas"), pytest.importorskip("pyarrow.parquet")
    doc = shop(TWO_PRICES)
    assert list(pandas.DataFrame(doc.entries)["title"]) == GATES
    extract_to(
        tmp_path / "out.parquet",
        [f"<base href={URL}><h1>Gates</h1><ul>{cards()}".encode()],
        fields=["entries"],
    )
    (row,) = parquet.read_table(tmp_path / "out.parquet").to_pylist()
    assert [(one["title"], Decimal(one["price"])) for one in row["entries"]][:1] == [
        ("Oak field gate", Decimal("19.50"))
    ]


def test_the_notebook_card_shows_the_entries_once_they_are_read():
    doc = shop(TWO_PRICES)
    assert "Oak field gate" not in doc._repr_html_()
    assert doc.entries
    assert "6 found: Oak field gate" in doc._repr_html_()


PLAIN_LISTS = {
    "a button in the title's markup": (
        "<p><a href=/p/{n}>{wood} field gate</a> {n} May 2024 <a href=/add/{n}>Add to basket</a>"
    ),
    "a writer in the title's markup": (
        "<div><p><a href=/p/{n}>{wood} field gate</a><p>by <a href=/w/{n}>{wood} and Sons</a>"
        "<p>{n} May 2024</div>"
    ),
    "a table with several links in a row": (
        "<tr><td><a href=/p/{n}>{wood} field gate</a><td><a href=/w/{n}>{wood}</a><td>{n} May 2024"
    ),
    "a date in a second row": (
        "<tr><td class=title><a href=/p/{n}>{wood} field gate</a>"
        "<tr><td><time datetime=2024-05-0{n}>a while ago</time>"
    ),
    "a date in the term before": "<dt>{n} May 2024<dd><a href=/p/{n}>{wood} field gate</a></dd>",
    "a date before a bare link": "2024-05-0{n} <a href=/p/{n}>{wood} field gate</a><br>",
    "a date after a bare link": "<a href=/p/{n}>{wood} field gate</a> 2024-05-0{n}<br>",
    "another date in the summary": (
        "<div><h3><a href=/p/{n}>{wood} field gate</a></h3>"
        "<p>We first hung a gate of {wood} on 2 June 2019, and it still stands<p>{n} May 2024</div>"
    ),
}


@pytest.mark.parametrize("template", PLAIN_LISTS.values(), ids=PLAIN_LISTS)
def test_a_list_in_plain_markup_has_its_titles_and_dates(template):
    tag = {"<tr": "table", "<dt": "dl"}.get(template[:3], "div")
    doc = shop(f"<{tag}>{cards(template=template)}</{tag}>")
    assert titles(doc) == GATES
    assert [entry.date for entry in doc.entries] == [date(2024, 5, n) for n in range(1, 7)]


def test_a_search_result_s_address_is_not_its_summary():
    summary = (
        "A gate of {wood} lasts for thirty years, if it hangs well clear of the ground and dries."
    )
    address = "https://gates.example/advice/timber/how-long-does-a-gate-last-{n}"
    rest = f"<p>{address}<p>May {{n}}, 2024 — {summary}</p>"
    entry = shop(f"<ul>{cards(rest)}</ul>").entries[0]
    assert entry.summary == summary.format(wood="Oak")
    assert entry.date == date(2024, 5, 1)


QUESTION = """<div class=question><div><p>{n} votes<p>{n} answers<p>{n}0 views</div>
    <h3><a href=/questions/{n}>How do I hang a {wood} gate</a></h3>
    <p>My gate of {wood} drags on the ground, however often I move the hinges.
    <p class=user-info><a href=/users/{n}>{wood}er</a> asked May {n}, 2024</div>"""
BOARD = """<tr><td><a href=/forum/{n}>{wood}</a><br>All about growing, felling and drying {wood}.
    <td>{n}12<td>{n} May 2024 10:15<br><a href=/u/{n}>{wood} grower</a>"""


@pytest.mark.parametrize(
    ("content", "path"),
    [(cards(template=QUESTION), "questions"), (f"<table>{cards(template=BOARD)}</table>", "forum")],
    ids=["questions", "boards"],
)
def test_a_forum_s_index_is_no_thread(content, path):
    url = f"https://gates.example/{path}/"
    doc = Document(f"<html lang=en><h1>Timber</h1>{content}", url=url)
    assert [entry.url for entry in doc.entries] == [f"{url}{n}" for n in range(1, 7)]
    assert doc.posts == []
