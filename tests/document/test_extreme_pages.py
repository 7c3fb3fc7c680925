"""Pages far outside the usual shapes still give their date and their whole story."""

import pytest

from lazyextract import Document

SENTENCE = "The ferry is back in service, and it will run on every day of the week from now on. "
LAST = "The last boat of the evening leaves the east bank at ten"
SELF = ", ".join(['{"@id": "#a"}'] * 10_000)


def page(head="", before="", inside=""):
    return f"""<!doctype html><html lang="en"><head>{head}<title>Ferry returns</title>
<meta property="article:published_time" content="2024-03-05"></head><body>{before}<article>
<h1>Ferry returns</h1>{inside}<p>{SENTENCE * 3}</p><p>{SENTENCE * 2}</p><p>{SENTENCE}{LAST}.</p>
</article></body></html>"""


def many(template, count):
    return "".join(template.format(number) for number in range(count))


def json_ld(text):
    return f'<script type="application/ld+json">{text}</script>'


PAGES = {
    "control characters": page(before="<div>a\0b\x01c</div>"),
    "after the end": page(before="</body></html>"),
    "nested 300 deep": page(before="<div>" * 300),
    "nested 2,000 deep": page(before="<div>" * 2000),
    "nested 10,000 deep": page(before="<div>" * 10_000),
    "unclosed fonts": page(before="<font size=2>" * 3000),
    "stray end tags": page(before="<div>" * 500 + "</span>" * 10_000),
    "many paragraphs": page(inside=many(f"<p>{SENTENCE}Stop {{}}.</p>", 3000)),
    "many links": page(before=f"<nav>{many('<a href=/{0}>Page {0}</a> ', 5000)}</nav>"),
    "long text": page(inside=f"<p>{SENTENCE * 5000}</p>"),
    "long attribute": page(before=f'<img src="data:image/png;base64,{"A" * 1_000_000}">'),
    "many attributes": page(before=f"<div {many('a{}=1 ', 10_000)}></div>"),
    "huge spans": page(inside="<table><tr><th colspan=1000000000 rowspan=1000000000>Fares</table>"),
    "long numbers": page(inside=f"<img src=a.jpg width={'9' * 5000}><ol start={'9' * 5000}></ol>"),
    "deep JSON-LD": page(head=json_ld("[" * 10_000 + "]" * 10_000)),
    "circular JSON-LD": page(
        head=json_ld("""{"@graph": [{"@type": "Article", "@id": "#a", "author": {"@id": "#b"}},
            {"@id": "#b", "name": {"@id": "#b"}, "author": {"@id": "#a"}}]}""")
    ),
    "wide circular JSON-LD": page(
        head=json_ld(
            f"""{{"@type": "Article", "@id": "#a", "author": [{SELF}], "name": [{SELF}]}}"""
        )
    ),
    "runs of spaces and digits": page(
        before=f"<p class=byline>By{' ' * 50_000}x{'a, ' * 10_000}</p><time>{'1' * 50_000}</time>"
    ),
}


@pytest.mark.parametrize("name", PAGES)
def test_nothing_is_lost(name):
    doc = Document(PAGES[name])
    assert doc.to_dict()["date"] == "2024-03-05"
    phrase = SENTENCE[:28]
    for rendering in (doc.text, doc.markdown, doc.content_html):
        assert LAST in rendering
        assert rendering.count(phrase) == PAGES[name].count(phrase)


def test_saving_memory_on_a_long_page_changes_no_value(monkeypatch):
    items = many('<li><a href="/stops/{0}?a&b">The boats at <b>stop</b> {0}</a></li>', 250)
    rows = many("<tr><td>Stop {0}</td><td>4 &lt; 5 | 6</td></tr>", 520)
    paragraphs = many(f"<p>{SENTENCE}Stop {{}}.</p>", 120)
    html = page(inside=f"{paragraphs}<ul>{items}</ul><table>{rows}</table>")

    def values():
        doc = Document(html)
        scores = [candidate.score for candidate in doc.explain("text").candidates]
        return scores, doc.markdown, doc.content_html, doc.links

    expected = values()
    assert expected[2].count("<li>") == 250 and expected[2].count("<tr>") == 520
    monkeypatch.setattr("lazyextract.content.model._LONG_PAGE", 0)
    monkeypatch.setattr("lazyextract.page.runs._MANY_STYLES", 0)
    monkeypatch.setattr("lazyextract.render.html._LONG_HTML", 0)
    assert values() == expected
