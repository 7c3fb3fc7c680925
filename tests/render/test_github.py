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
