"""One answer to what an element shows, whether the content or the metadata asks."""

import threading

import pytest
from lxml import etree

from lazyextract import Document, Options, Rules
from lazyextract.page import vocabulary as kind
from lazyextract.page.blocks import page_layout, shown_lines, shown_text
from lazyextract.page.page import Page

STORY = "<p>The river ferry will return to service next week, after a winter in the boatyard.</p>"


def blocks(html):
    return [block.text for block in page_layout(Page(html)).blocks]


def at(html, tag):
    scan = Page(html).scan
    return scan, scan.nodes.first([tag])


def test_columns_say_what_an_element_is():
    scan, link = at("<div style='display: none'><a id=byline class=date>x</a></div>", "a")
    assert (scan.hides(link), scan.is_hidden(link), scan.hides(link - 1)) == (False, True, True)
    assert scan.meaning(link) & kind.AUTHOR and scan.meaning(link) & kind.DATE


def test_shown_text_leaves_out_what_no_reader_sees():
    html = "<h1>Ferry <b>returns</b><span hidden> draft</span><i class=sr-only> too</i><script>x</script><div class=d-none>soon</div></h1>"
    scan, heading = at(html, "h1")
    assert shown_text(scan, heading) == "Ferry returns"
    assert shown_text(scan, heading, hidden=True) == "Ferry returns draft too soon"
    assert shown_text(scan, heading, lambda node: scan.nodes.tags[node] == "b") == "Ferry"
    assert shown_text(scan, heading + 2) == "draft"


def test_lines_may_go_on_past_the_element():
    scan, bold = at("<div>a<p>b<b>c</b> d<br>e</p>f</div><p>g</p><p>h</p>", "b")
    assert [line.text for line in shown_lines(scan, bold, onward=True)] == ["c d", *"efgh"]
    assert [line.text for line in shown_lines(scan, bold, onward=True, most=3)] == ["c d", *"efg"]
    assert shown_lines(scan, bold, onward=True)[0].parts == [("c", bold), (" d", bold - 1)]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("about 10<sup>6</sup> cells", "about 10^6 cells"),
        ("1.5×10<sup>−3</sup> g", "1.5×10^−3 g"),
        ("40 km<sup>2</sup>", "40 km^2"),
        ("<i>x</i><sup><i>n</i></sup> and mol<sup>-1</sup>", "x^n and mol^-1"),
        ("(a+b)<sup>2</sup>", "(a+b)^2"),
        ("the 1<sup>st</sup>, le 2<sup>e</sup>", "the 1st, le 2e"),
        ("as Reed found<sup>2</sup> in 2019<sup>3</sup>", "as Reed found2 in 20193"),
        ("of 12<sup><a href=#n>3</a></sup>", "of 123"),
        ("$19<sup>99</sup> or 19<sup>99</sup> €", "$1999 or 1999 €"),
    ],
)
def test_an_exponent_is_set_off_from_its_base(html, text):
    assert blocks(f"<p>{html}</p>") == [text]


@pytest.mark.parametrize(
    "box",
    [
        "class='flex gap-2'",
        "class=d-flex",
        "class=md:grid",
        "class=MuiStack-root",
        "style='display: flex'",
        "style=display:grid",
    ],
)
def test_the_children_of_a_flex_box_stand_apart(box):
    assert blocks(f"<div {box}><code>timeout</code><span>number</span></div>") == ["timeout number"]


@pytest.mark.parametrize("tag", ["button", "label"])
def test_the_labels_of_tabs_stand_apart(tag):
    assert blocks(f"<div><{tag}>macOS</{tag}><{tag}>npm</{tag}></div>") == ["macOS npm"]


def test_an_element_that_fades_in_is_not_hidden():
    assert blocks("<p>a <span style='visibility: hidden; animation-name: none'>b</span>") == ["a b"]
    assert blocks("<p>a <span style='visibility: hidden'>b</span>") == ["a"]


@pytest.mark.parametrize(
    ("icon", "label"),
    [
        ("<svg role=img aria-label=Ja><path/></svg>", ["Ja"]),
        ("<svg><title>Ja</title></svg>", ["Ja"]),
        ("<i class='fa fa-check' title=Ja></i>", ["Ja"]),
        ("<svg></svg><span class=sr-only>Ja</span>", ["Ja"]),
        ("<img src=tick.png width=16 alt=Ja>", ["Ja"]),
        ("<img src=boat.jpg alt=Boot>", []),
        ("<button aria-label=Löschen><svg></svg></button>", []),
    ],
)
def test_a_cell_that_is_an_icon_has_its_label(icon, label):
    assert blocks(f"<table><tr><th>Sauna<td>{icon}</table>") == ["Sauna", *label]


def test_labels_and_removed_elements_inside_pre_are_no_code():
    code = "<pre><span>rust</span><code>let a = 1;<b class=run>Ausführen</b></code><a href=/p>Öffnen</a></pre>"
    options = Options(rules=Rules.from_dict({"*": {"remove": ".run"}}))
    doc = Document(f"<article>{STORY}{code}{STORY}</article>", options=options)
    assert "```rust\nlet a = 1;\n```" in doc.markdown


def test_changing_a_tree_that_was_handed_out_is_safe():
    doc = Document(f"<h1>Ferry returns</h1><article>{STORY * 50}</article>")
    assert doc.title == "Ferry returns"
    doc.tree.clear()
    assert isinstance(doc.text, str)


def test_a_callers_tree_of_any_depth_is_read_and_freed_on_a_small_stack():
    elements = [etree.Element("html")]
    for _ in range(20_000):
        elements.append(etree.SubElement(elements[-1], "div"))
    elements[-1].text, elements[-1].tail = "Inside", "After"
    found = []
    usual = threading.stack_size(256 * 1024)
    reader = threading.Thread(target=lambda: found.extend(blocks(elements[0])))
    reader.start()
    threading.stack_size(usual)
    reader.join()
    while elements:  # lxml frees them in quadratic time in any other order.
        elements.pop()
    assert found == ["Inside", "After"]
