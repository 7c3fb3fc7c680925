"""Markup on which libxml2 alone would lose text."""

import pytest

from lazyextract import Document, InputError
from lazyextract.page.blocks import layout_of
from lazyextract.source import repair
from lazyextract.source.parse import head_end, parse


def texts(html):
    return [block.text for block in layout_of(parse(html.encode())).blocks if not block.box.hidden]


@pytest.mark.parametrize(
    "before",
    ["<div>" * 300, "<font>" * 3000, "<div>" * 5000, "</i>" * 200 + "<div>" * 3000],
    ids=["past 256", "unclosed fonts", "past 2,048", "after the error log is full"],
)
def test_deep_nesting(before):
    assert texts(f"{before}<p>one <b>whole</b> paragraph</p><p>end") == [
        "one whole paragraph",
        "end",
    ]


def test_the_capped_tree_climbs_back_out():
    tree = parse(f"<html lang=de><main>{'<div>' * 3000}in{'</div>' * 3000}<p>out".encode())
    assert tree.get("lang") == "de"
    assert tree.find(".//p").getparent().tag == "main"
    leaves = (div for div in tree.iter("div") if not len(div))
    assert max(len(list(div.iterancestors())) for div in leaves) <= repair.MAX_DEPTH


def test_the_capped_tree_takes_names_and_characters_that_xml_forbids():
    assert texts(f"{'<div>' * 3000}<o:p @click='\x01' :x=1>a\x02b</o:p>") == ["ab"]


@pytest.mark.parametrize("shape", ["<p>{}</p>", "<img alt='{}'>", "<!--{}-->"])
def test_a_node_over_ten_megabytes(shape):
    assert parse(f"{shape.format('x' * 10_500_000)}<h2>end".encode()).findtext(".//h2") == "end"


@pytest.mark.parametrize("shape", ["a{}=1", 'a{}="<"', "a{} = '<b>'", "a<{}", 'a{}="<i x=\'>"'])
def test_a_tag_with_thousands_of_attributes_keeps_the_first(shape):
    attributes = " ".join(map(shape.format, range(20_000)))
    div = parse(f"<div id=first {attributes}>text</div>".encode()).find(".//div")
    assert (div.get("id"), div.text, len(div.attrib)) == ("first", "text", repair.MAX_ATTRIBUTES)


@pytest.mark.parametrize("stray", ["</span>", "<br></x>"])
def test_a_flood_of_stray_end_tags_is_refused_at_the_first_read(stray, monkeypatch):
    monkeypatch.setattr(repair, "MAX_STRAY_END_TAGS", 1000)
    doc = Document("<div>" * 2000 + stray * 1001)
    with pytest.raises(InputError, match="end tags that close nothing"):
        _ = doc.title


@pytest.mark.parametrize(
    "opening",
    [
        "<span><div></span>",
        "<div/>",
        "<wbr>",
        "<table><td>",
        "<rt>",
        "<li><div>",
        "<b><p></b>",
        "<svg><g>",
    ],
)
def test_every_way_to_nest_deeply_keeps_the_rest_of_the_page(opening):
    assert parse(f"{opening * 5000}<h2>end").findtext(".//h2") == "end"


@pytest.mark.parametrize(
    "html",
    [
        f'<a href="{"x" * 100_000}">' + ("<div>" * 9 + "</a>") * 100,
        "<p>" + "".join(f"<b id={number}>" for number in range(400)) + "<p>x" * 5000,
        "<p>" + "<a href='" + "x" * 100_000 + "'>" + "<p>x" * 5000 + "</br>y",
    ],
    ids=["a long link around blocks", "many bold tags", "a long link before paragraphs"],
)
def test_copies_of_formatting_tags_do_not_multiply_the_page(html):
    assert len(repair.repaired(html.encode())) < 3 * len(html)


@pytest.mark.parametrize("inner", ["<input>", "<option>", "<g><![CDATA[></g>]]>"])
def test_svg_cannot_nest_past_the_guard(inner):
    markup = repair._Guard().rewrite(f"<svg>{inner * 3000}<g id=last>".encode())
    node, depth = repair.LexborHTMLParser(markup).css_first("#last"), 0
    while node := node.parent:
        depth += 1
    assert depth <= repair.MAX_DEPTH + 2


def test_repair_adds_no_end_tags_to_plaintext():
    assert texts("<h2>a</h3><div><plaintext>b <i>") == ["a", "b <i>"]


def test_repeated_body_tags_do_not_pile_up_attributes():
    html = "".join(f"<body a{number}=1>" for number in range(1000)) + "text"
    body = parse(html).find("body")
    assert (body.text, body.get("a0"), body.get("a999")) == ("text", "1", None)


@pytest.mark.parametrize("end", ["</body>", "</html>", "</BODY ></HTML>", "</html><html><body>"])
def test_text_after_the_end_of_the_page(end):
    tree = parse(f"<html><body><div><p>one</p>{end}<p>two</p></div>".encode())
    assert [p.text for p in tree.iterfind("body/div/p")] == ["one", "two"]


@pytest.mark.parametrize("tag", ["main", "article", "my-app"])
def test_an_element_left_in_the_head(tag):
    assert texts(f"<head><title>t</title><{tag}><p>story</p>") == ["story"]


def test_a_div_in_the_head_does_not_hide_the_meta_tags():
    doc = Document("<head><div></div><meta name=description content='A ferry story'></head>")
    assert doc.description == "A ferry story"


def test_text_before_the_root_does_not_cost_its_language():
    assert Document("Warning: x<br><html class=a lang='de'><p>The ferry is back").lang == "de"


@pytest.mark.parametrize("tag", ["wbr", "source", "embed", "track"])
def test_void_elements_that_swallow_what_follows(tag):
    assert texts(f"<div>ferry <{tag}>returns<p>today</p></div>") == ["ferry returns", "today"]


def test_text_that_only_looks_like_the_pages():
    html = "<svg><title>icon</title></svg><template><p>no</template><iframe><p>no</iframe><p>yes"
    assert texts(html) == ["yes"]
    assert Document(html).soft_title is None


@pytest.mark.parametrize("stray", ["</p>", "</P >", "</br>"])
@pytest.mark.parametrize("after", ["two", "<b>two</b>"])
def test_a_stray_end_tag_does_not_glue_words(stray, after):
    assert " ".join(texts(f"<div>one{stray}{after}</div>")).split() == ["one", "two"]


def test_control_characters_leave_the_text():
    assert texts("<p>a\x01b\x7fc") == ["abc"]


@pytest.mark.parametrize("data", [b"", b" ", b"<!-- nothing -->", b"<!doctype html>", b"</html>"])
def test_an_empty_page_has_a_root(data):
    assert parse(data).tag == "html"


@pytest.mark.parametrize(
    "head", [b"<title>t</title>", b"<script>'</head>'</script>", b"<!-- <body> --><style></style>"]
)
@pytest.mark.parametrize("rest", [b"</head><p>", b"<BODY class=a>"])
def test_head_end(head, rest):
    assert head_end(head + rest) == len(head)
    assert head_end(head) is None
