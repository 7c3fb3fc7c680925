"""What GitHub's own parser makes of callouts, task lists, tables and bare addresses."""

from html import escape
from urllib.parse import unquote

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree


def on_github(markdown):
    html = cmarkgfm.github_flavored_markdown_to_html(markdown, Options.CMARK_OPT_UNSAFE)
    return etree.HTML(f"<body>{html}</body>")


@pytest.mark.parametrize(
    ("html", "opening"),
    [
        ("<div class='admonition note'><p class=admonition-title>Note</p>{}</div>", "[!NOTE]"),
        ("<div class='alert alert-danger' role=alert>{}</div>", "[!CAUTION]"),
        ("<div class=callout data-callout=tip><div class=callout-content>{}</div></div>", "[!TIP]"),
        ("<div class='custom-block warning'>{}</div>", "[!WARNING]"),
        ("<aside class='starlight-aside starlight-aside--tip'>{}</aside>", "[!TIP]"),
        ("<div role=note>{}</div>", "[!NOTE]"),
        ("<blockquote><p>[!important]</p>{}</blockquote>", "[!IMPORTANT]"),
        ("<details class=tip><summary>Boots</summary>{}</details>", "[!TIP]\n> **Boots**\n>"),
    ],
)
def test_callouts(kept, html, opening):
    doc = kept("<p>Walk.</p>" + html.format("<p>It is wet.</p>"))
    assert doc.markdown == f"Walk.\n\n> {opening}\n> It is wet."
    assert '<aside class="callout ' in doc.content_html
    assert doc.sections[0].text == doc.text.replace("[!important]\n\n", "")


@pytest.mark.parametrize("name", ["no-callout", "has-warning", "release-notes", "legal-notice"])
def test_other_boxes_are_no_callouts(kept, name):
    assert kept(f"<p>Walk.</p><div class={name}><p>Wet.</p></div>").markdown == "Walk.\n\nWet."


@pytest.mark.parametrize(
    "items",
    [
        "<li><input type=checkbox checked> Oars<li><input type=checkbox> Rope",
        "<li><p><label><input type=checkbox checked> Oars</label><li><p><input type=checkbox>Rope",
        "<li data-checked=true>Oars<li data-checked=false>Rope",
    ],
)
def test_task_lists(kept, items):
    doc = kept(f"<ul>{items}</ul>")
    assert doc.markdown == "- [x] Oars\n- [ ] Rope"
    for tree in (on_github(doc.markdown), etree.HTML(doc.content_html)):
        assert ["checked" in box.attrib for box in tree.iter("input")] == [True, False]


def test_a_table_with_a_table_in_a_cell_stays_a_table(kept):
    inner = "<table><tr><td>Adult<td>4<tr><td>Child<td>2</table>"
    doc = kept(f"<table><tr><th>Boat<th>Fares<tr><td>Ferry<td>{inner}<tr><td>Taxi<td>9</table>")
    rows = [[list(cell.itertext()) for cell in row] for row in on_github(doc.markdown).iter("tr")]
    assert rows == [[["Boat"], ["Fares"]], [["Ferry"], ["Adult; 4", "Child; 2"]], [["Taxi"], ["9"]]]
    assert doc.content_html.count("<table>") == 2


@pytest.mark.parametrize("path", ["_a_/b_", "~ada/*x*/y", "a?b[]=1&c=2", "a_(b)_c", "a$b$c"])
def test_a_bare_address_still_leads_to_its_page(kept, path):
    address = f"https://example.com/{path}/z"
    (link,) = on_github(kept(f"<p>See {escape(address)}, or *ask*.</p>").markdown).iter("a")
    assert link.text == address
    assert unquote(link.get("href")) == address


PIECES = ["https://a.org/", "www.a.org", "a@b.org", " ", "x", *"_*~[]()<>&\\`!.$|", "&amp;"]


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join))
def test_text_around_bare_addresses_reads_back_unchanged(kept, text):
    doc = kept(f"<p>{escape(text)}</p>")
    assert "".join(on_github(doc.markdown).itertext()).strip() == doc.text


def test_headings_keep_their_ids_made_safe(kept):
    html = kept("<h2 id=location>A</h2><h2 id='a\" b'>B</h2><h2 id=location>C</h2>").content_html
    ids = [heading.get("id") for heading in etree.HTML(html).iter("h2")]
    assert ids == ["user-content-location", "user-content-a-b", None]


LIVE = "&lt;img src=x onerror=alert(1)>"
WORDS = [LIVE, LIVE, "http://a.b/", "www.a.b", "WWW.", "ftp://", "a@b.c", " ", "x", "`" * 90]
WORDS += [*"[]()\\`*_|!^$:", "&#13;", "&#27;", "&#x81;"]
SHAPES = [f"<{tag}>{{}}</{tag}>" for tag in ("b", "i", "del", "code", "code", "sup")]
SHAPES += ["<a href='https://e.test/'>{}</a>", "{}<br>"]
ATTRIBUTES = ["{}", "{}", '<math alttext="{}"><mi>x</mi></math>', '<img src=/a.jpg alt="{}">']
ATTRIBUTES += ["<math><mtext>{}</mtext></math>", '<a href="/{}">x</a>']
FRAMES = ["<p>{}</p>", "<h2>{}</h2>", "<ul><li>{}</ul>", "<blockquote><pre>{}</pre></blockquote>"]
FRAMES += ["<table><tr><th>A<th>B<tr><td>{}<td>C</table>"]


def one_of(shapes, content):
    return st.builds(str.format, st.sampled_from(shapes), content)


def several(content):
    return st.lists(content, min_size=1, max_size=3).map("".join)


mixes = st.recursive(
    one_of(ATTRIBUTES, several(st.sampled_from(WORDS))),
    lambda content: one_of(SHAPES, several(content)),
    max_leaves=5,
)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(one_of(FRAMES, several(mixes)), st.integers(30, 120))
def test_no_mix_of_marks_addresses_and_formulas_carries_html(kept, body, size):
    doc = kept(body)
    for markdown in (doc.markdown, *(chunk.markdown for chunk in doc.chunks(size))):
        assert not on_github(markdown).xpath("//*[@onerror]"), markdown
        assert markdown.replace("\n", "").isprintable()


@pytest.mark.parametrize("after", [LIVE, f"<code>{LIVE}</code>"])
@pytest.mark.parametrize(
    "before",
    [
        "<b>see http://a.b/</b>",
        "<i>www.a.b</i>",
        "www.<i>a</i>",
        "<math alttext='http://a.b/'><mi>x</mi></math>",
        "<a href='/to'>a <math alttext='x]'><mi>x</mi></math> www.a.b</a>",
    ],
)
def test_a_tag_in_the_text_stays_text_after_an_address(kept, before, after):
    tree = on_github(kept(f"<p>{before}{after}</p>").markdown)
    assert "".join(tree.itertext()).strip().endswith("<img src=x onerror=alert(1)>")


def test_more_backticks_than_a_parser_counts(kept):
    code = f"{'`' * 300}\n<img src=x>"
    tree = on_github(kept(f"<pre>{escape(code)}</pre>").markdown)
    assert tree.findtext(".//code") == code


def test_a_control_character_in_an_address_is_encoded(kept):
    doc = kept("<p><a href='/x\x9b2J'>link</a></p>", url=None)
    assert (doc.markdown, doc.links[0].href) == ("[link](/x%C2%9B2J)", "/x%C2%9B2J")


@pytest.mark.parametrize(
    ("html", "numbers"),
    [
        ("<ol><li value=4>A<li value=9>B<li>C</ol>", [4, 9, 10]),
        ("<ol reversed><li>A<li>B<li>C</ol>", [3, 2, 1]),
        ("<ol reversed start=10><li>A<li hidden>X<li>B<li value=2>C</ol>", [10, 9, 2]),
        ("<ul><li>Rules<ol><li>A<li value=5>B</ol></ul>", [1, 5]),
    ],
)
def test_items_keep_their_numbers(kept, html, numbers):
    doc = kept(f"<p>Read.</p>{html}")
    chunks = "\n\n<!-- -->\n\n".join(chunk.markdown for chunk in doc.chunks(25))
    for tree in (on_github(doc.markdown), on_github(chunks), etree.HTML(doc.content_html)):
        shown = []
        for ordered in tree.iter("ol"):
            number = int(ordered.get("start", 1)) - 1
            shown += [number := int(item.get("value", number + 1)) for item in ordered]
        assert shown == numbers


@pytest.mark.parametrize("count", [2, 600])
def test_a_table_has_its_head_first_and_its_foot_last(kept, count):
    rows = "".join(f"<tr><td>Pier<td>{number}" for number in range(count))
    parts = f"<tfoot><tr><td>Sum<td>9</tfoot><thead><tr><th>Stop<th>Fare</thead><tbody>{rows}"
    doc = kept(f"<table>{parts}</table>")
    wanted = ["Stop", *["Pier"] * count, "Sum"]
    assert [line.split("\t")[0] for line in doc.text.split("\n")] == wanted
    for tree in (on_github(doc.markdown), etree.HTML(doc.content_html)):
        assert [row[0].text for row in tree.iter("tr")] == wanted


@pytest.mark.parametrize("frame", ["<ul><li>{}</ul>", "<blockquote>{}</blockquote>"])
def test_a_nested_callout_is_a_quote_with_a_label(kept, frame):
    doc = kept("<p>Go.</p>" + frame.format("<p>Walk.</p><div class=warning><p>Wet.</p></div>"))
    assert on_github(doc.markdown).findtext(".//blockquote/p/strong") == "Warning"
    assert "[!" not in doc.markdown
