import pytest
import yaml

from lazyextract import Document
from lazyextract.render.front_matter import front_matter


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p>So:</p><ul><li>a<ol><li>b</ol><li><p>c</ul><ul><li>d</ul>", "So:\n\na\nb\nc\n\nd"),
        ("<table><tr><th>A<th>B<tr><td><td><p>b<p>c</table><p>So", "A\tB\n\tb c\n\nSo"),
        ("<table><tr><td rowspan=2>a<td>b<tr><td>c</table>", "a\tb\n\tc"),
        ("<table role=presentation><tr><td>a<td>b<tr><td>c<td>d</table>", "a\n\nb\n\nc\n\nd"),
        ("<h2>C#<a href='#c'>¶</a></h2>", "C#"),
        ("<p>Shell</p><div hidden id='S:1'><p>Streamed</p></div>", "Shell\n\nStreamed"),
    ],
)
def test_layout_of_text(kept, html, text):
    assert kept(html).text == text


def test_blocks_have_their_kind_and_element(kept):
    doc = kept(
        "<h2>a</h2><p>b</p><ul><li><p>c</ul><blockquote><p>d</blockquote><pre>e</pre>"
        "<table><tr><th>f<tr><td><p>g</table><table><tr><td>h</table>"
    )
    assert [(block.text, block.kind, block.element.tag) for block in doc.blocks] == [
        ("a", "heading", "h2"),
        ("b", "paragraph", "p"),
        ("c", "list_item", "p"),
        ("d", "quote", "p"),
        ("e", "code", "pre"),
        ("f", "table_cell", "th"),
        ("g", "table_cell", "p"),
        ("h", "paragraph", "td"),
    ]


def test_a_page_without_text_renders_as_nothing():
    doc = Document("<p><img src='a.jpg'></p>")
    assert (doc.text, doc.markdown, doc.content_html) == ("", "", "")
    assert doc.blocks == doc.links == doc.images == doc.videos == []


@pytest.mark.parametrize(
    "title", ["no", "a: b #c", "x\n---\ny", '"\\', "\x85\u2028😀", "<b>[a](b)"]
)
def test_front_matter_reads_back_as_given(title):
    text = front_matter({"title": title, "author": [title], "date": "2024-03-05", "tags": []})
    opening, fields, rest = text.split("---\n")
    record = yaml.safe_load(fields)
    assert (opening, rest) == ("", "\n")
    assert record.pop("date").isoformat() == "2024-03-05"
    assert record == {"title": title, "author": [title]}
    assert "<" not in text


@pytest.mark.parametrize("last", ["<td>a|b<td><td>*", "<td class=sum>a|b<td><td><b>*</b>"])
def test_a_long_table_is_whole_in_every_format(kept, last):
    rows = "".join(f"<tr><td>Pier {n}<td>{n}<td> 4\n" for n in range(600))
    doc = kept(f"<table><tr><th>Stop<th>Time<th>Fare{rows}<tr>{last}</table><p>Ends.</p>")
    lines = ["Stop\tTime\tFare", *(f"Pier {n}\t{n}\t4" for n in range(600)), "a|b\t\t*"]
    assert doc.text == doc.sections[0].text == "\n".join(lines) + "\n\nEnds."
    assert "| Pier 599 | 599 | 4 |\n| a\\|b |  | " in doc.markdown
    assert doc.content_html.count("<td>") == 3 * 601
    assert [block.text for block in doc.blocks[-4:]] == ["4", "a|b", "*", "Ends."]
    assert doc.blocks[-3].element.text == "a|b"
    chunks = [chunk.markdown for chunk in doc.chunks(4000)]
    assert sum(chunk.count("| Pier") for chunk in chunks) == 600
    assert all(chunk.startswith("| Stop |") for chunk in chunks)
