import lxml.html
import pytest

ATTACKS = [
    "javascript:alert(1)",
    " JaVa&#9;Script:alert(1)",
    "&#1;javascript:alert(1)",
    "vbscript:alert(1)",
    "data:text/html,<script>alert(1)</script>",
]


@pytest.mark.parametrize(
    ("html", "clean"),
    [
        (
            "<div class=a style='x:y' onclick=f()>A <b onmouseover=f()>b</b> <a href=c>c</a></div>",
            '<p>A <strong>b</strong> <a href="https://example.com/guide/c">c</a></p>',
        ),
        (
            "<p>&lt;script>f()&lt;/script><script>f()</script>",
            "<p>&lt;script&gt;f()&lt;/script&gt;</p>",
        ),
        ("<pre class=lang-c>a &lt; b</pre>", '<pre><code class="language-c">a &lt; b</code></pre>'),
        ("<ol start=3><li>a<li>b</ol>", '<ol start="3"><li>a</li><li>b</li></ol>'),
        ("<dl><dt>a<dd>b</dl>", "<dl><dt>a</dt><dd>b</dd></dl>"),
        (
            "<table><caption>c</caption><tr><th colspan=2>A<tr><td>a<td></table>",
            '<table><caption>c</caption><tbody><tr><th colspan="2">A</th></tr>'
            "<tr><td>a</td><td></td></tr></tbody></table>",
        ),
        (
            "<p>a</p><figure><img src=/b.jpg onerror=f() alt='\"x'><figcaption>c</figure>",
            '<p>a</p><figure><img src="https://example.com/b.jpg" alt="&quot;x">'
            "<figcaption>c</figcaption></figure>",
        ),
        (
            "<p>a<sup><a href=#n>1</a></sup></p><p id=n>1. Note</p>",
            '<p>a<sup><a href="#fn-1">1</a></sup></p>'
            '<aside id="fn-1" role="doc-footnote"><sup>1</sup><p>Note</p></aside>',
        ),
    ],
)
def test_clean_html(kept, html, clean):
    assert kept(html).content_html.replace("\n", "") == clean


@pytest.mark.parametrize("address", ATTACKS)
@pytest.mark.parametrize("url", [None, "https://example.com/"])
def test_no_address_that_runs_script_survives(kept, address, url):
    doc = kept(
        f'<p><a href="{address}">Go</a><img src="{address}" data-src="{address}"></p>'
        f'<iframe class=video src="{address}"></iframe><video src="{address}"></video><p>On</p>',
        url=url,
    )
    assert doc.markdown == "Go\n\nOn"
    assert doc.content_html == "<p>Go</p>\n<p>On</p>"
    assert doc.links == doc.images == doc.videos == []


def test_an_entity_in_an_address_is_not_decoded_twice(kept):
    doc = kept('<p><a href="javascript&amp;colon;f">Go</a></p>', url=None)
    assert doc.markdown == "[Go](javascript&amp;colon;f)"


def test_the_rows_of_a_long_table_stay_text_and_in_order(kept):
    rows = "".join(f"<tr><td>{n}</td><td>&lt;img src=x&gt;</td></tr>" for n in range(900))
    table = lxml.html.fromstring(kept(f"<table>{rows}</table>").content_html)
    assert [[cell.text for cell in row] for row in table.iter("tr")] == [
        [str(n), "<img src=x>"] for n in range(900)
    ]
    assert not table.xpath("//img | //@rowspan")
