import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin

from lazyextract import Document
from lazyextract.render.markdown import render_markdown

INLINE = [
    (
        "<span style='font-weight: 700'>a</span> <span style='font-style:italic'>b</span>",
        "**a** *b*",
    ),
    ("<code>f(<var>x</var>)</code>", "`f(x)`"),
    ("Yes <img class=emoji src='/1f600.png' alt='😀'>", "Yes 😀"),
    ("<b>Bold</b>, <i>slanted</i>, <del>gone</del>", "**Bold**, *slanted*, ~~gone~~"),
    ("A<b> spaced </b>word", "A **spaced** word"),
    ("<b>one </b><b>phrase <i>within</i></b>", "**one phrase _within_**"),
    ("<b>Note:</b>glued", "<strong>Note:</strong>glued"),
    ("H<sub>2</sub>O", "H<sub>2</sub>O"),
    ("<code>a</code> <code>`b`</code>", "`a` `` `b` ``"),
    ("<code><a href='api'>run()</a></code>", "[`run()`](https://example.com/guide/api)"),
    ("<a href='/a b(c)'>odd</a>", "[odd](https://example.com/a%20b%28c%29)"),
    ("Look!<a href='/a'>here</a>", "Look\\![here](https://example.com/a)"),
    ("<a href='#'>idle</a> <a name='x'>anchor</a>", "idle anchor"),
    ("one<br>two<br><br>three", "one  \ntwo\n\nthree"),
    ("snake_case costs $5 if a < b & c", "snake_case costs $5 if a < b & c"),
    ("1. *a* &lt;b> &amp;amp; [c]", "1\\. \\*a\\* &lt;b> \\&amp; \\[c\\]"),
    ("<ruby>駅<rp>(</rp><rt>えき</rt><rp>)</rp></ruby>です", "駅です"),
]
BLOCKS = [
    ("<div role=heading aria-level=3>Fares</div><p>Low</p>", "### Fares\n\nLow"),
    ("<div><p class=admonition-title>Note</p><p>Wet</p></div>", "**Note**\n\nWet"),
    ("<h2>1. Setup<a class='headerlink' href='#s'>¶</a></h2>", "## 1. Setup"),
    ("<h3><a href='#c'>#</a> <a href='#c'>Using C</a></h3>", "### Using C"),
    ("<h2><div>Wrapped</div></h2><p>Text</p>", "## Wrapped\n\nText"),
    ("<p>One</p><hr><p>Two</p><hr>", "One\n\n---\n\nTwo"),
    ("<ol start=9><li>a<ul><li>b<li>c</ul><li>d</ol>", "9. a\n   - b\n   - c\n10. d"),
    ("<ul><li>a</li><ul><li>b</li></ul><li>c</li></ul>", "- a\n  - b\n- c"),
    ("<ul><li>a<li>b</ul><ul><li>c</ul>", "- a\n- b\n\n+ c"),
    (
        "<ol><li><p>Run</p><pre>a\n b</pre><li>Wait</ol>",
        "1. Run\n\n   ```\n   a\n    b\n   ```\n\n2. Wait",
    ),
    ("<p>So</p><blockquote><p>a</p><blockquote>b</blockquote></blockquote>", "So\n\n> a\n>\n> > b"),
    (
        "<dl><dt>Ebb<dd>Falling tide<dt><b>Flood</b><dd>Rising</dl>",
        "**Ebb**\n\nFalling tide\n\n**Flood**\n\nRising",
    ),
    ("<details><summary>Why?</summary><p>Because</p></details>", "**Why?**\n\nBecause"),
    ("<ul><li><p>The whole</p><p>story</p></li></ul>", "The whole\n\nstory"),
    (
        "<p>So</p><figure><blockquote>Row!</blockquote><figcaption>The cox</figcaption></figure>",
        "So\n\n> Row!\n\n*The cox*",
    ),
]
TABLES = [
    ("<tr><th>A<th>B<tr><td>x|y<td>", "| A | B |\n| --- | --- |\n| x\\|y |  |"),
    ("<tr><td>a<td>b<tr><td>c<td>d", "|  |  |\n| --- | --- |\n| a | b |\n| c | d |"),
    (
        "<tr><th colspan=2>A<th>B<tr><td rowspan=2>a<td>b<td>c<tr><td>d<td>e",
        "| A |  | B |\n| --- | --- | --- |\n| a | b | c |\n|  | d | e |",
    ),
    (
        "<caption>Stops</caption><tr><th>A<th>B<tr><td><p>a<p>b<td><ul><li>c<li>d</ul>",
        "*Stops*\n\n| A | B |\n| --- | --- |\n| a<br>b | • c<br>• d |",
    ),
    ("<tr><th colspan=1000000000>A<tr><td>a<td>b", "| A |  |\n| --- | --- |\n| a | b |"),
    ("<tr><td>Only<td>one row", "Only\n\none row"),
    ("<tr><td><h2>Title</h2><td>a<tr><td>b<td>c", "## Title\n\na\n\nb\n\nc"),
    ("<tr><th>A<th>B<tr><td>a<td><pre>b\n c</pre>", "A\n\nB\n\na\n\n```\nb\n c\n```"),
]
MATH = [
    (
        "<mjx-container><mjx-c class='mjx-c1D449 TEX-I'></mjx-c><mjx-c class=mjx-c3D></mjx-c>"
        "<mjx-c class=mjx-c33></mjx-c></mjx-container>",
        "So $V=3$.",
    ),
    ("<mjx-container><svg><use data-c=1D465></use></svg></mjx-container>", "So $x$."),
    ("<mjx-container aria-label='x = 1'><svg></svg></mjx-container>", "So $x = 1$."),
    ("<math><mroot><mi>x</mi><mn>3</mn></mroot></math>", r"So $\sqrt[3]{x}$."),
    (
        "<math><mtext>if </mtext><mfenced><mi>a</mi><mi>b</mi></mfenced></math>",
        r"So $\text{if }\left(a,b\right)$.",
    ),
    (
        "<span class='katex'><span class='katex-mathml'><math><semantics><mi>x</mi><annotation "
        "encoding='application/x-tex'>x_1</annotation></semantics></math></span><span>x1</span></span>",
        "So $x_1$.",
    ),
    ("<span class='MathJax'>x1</span><script type='math/tex'>x_1</script>", "So $x_1$."),
    ("<span class='math notranslate'>\\(a*b\\)</span>", "So $a*b$."),
    ("<span class='math-container'>$a_1$</span>", "So $a_1$."),
    ("<img class='latex' src='/f.png' alt='\\pi r^2'>", "So $\\pi r^2$."),
    (
        "<span class='mwe-math-element'><span style='display:none'><math alttext='{\\displaystyle"
        " e^x}'><mi>e</mi></math></span><img src='/e.svg' alt='e^x'></span>",
        "So $e^x$.",
    ),
    (
        "<math><mfrac><mrow><mi>a</mi><mo>+1</mo></mrow><mn>2</mn></mfrac></math>",
        r"So $\frac{a+1}{2}$.",
    ),
    ("$5 or $6", "So \\$5 or \\$6."),
]


@pytest.mark.parametrize(("html", "markdown"), INLINE)
def test_inline_markup(kept, html, markdown):
    assert kept(f"<p>{html}</p>").markdown == markdown


@pytest.mark.parametrize(("html", "markdown"), BLOCKS)
def test_blocks(kept, html, markdown):
    assert kept(html).markdown == markdown


@pytest.mark.parametrize(("html", "markdown"), TABLES)
def test_tables(kept, html, markdown):
    assert kept(f"<table>{html}</table>").markdown == markdown


@pytest.mark.parametrize(("html", "markdown"), MATH)
def test_math(kept, html, markdown):
    assert kept(f"<p>So {html}.</p>").markdown == markdown


def test_tex_in_plain_text_is_math_only_where_the_page_typesets_it(kept):
    formula = "<p>\\[ a_1 \\]</p>"
    assert kept(f"<script src='/mathjax.js'></script>{formula}").markdown == "$$a_1$$"
    assert kept(formula).markdown == "\\\\\\[ a_1 \\\\\\]"


def test_a_footnote_outside_the_content_is_added(kept):
    between = "<p data-drop>Share this</p>" * 9
    doc = kept(
        "<article><p>Old<sup><a href='#fn1'>1</a></sup></p><p>Busy<sup><a href='#talk'>2</a></sup>"
        f"</p></article>{between}<ol data-drop><li id=fn1>See <i>the records</i>.<li>Unused</ol>"
        "<p data-drop id=talk>Two comments</p>",
        url=None,
    )
    assert doc.markdown == "Old[^1]\n\nBusy<sup>[2](#talk)</sup>\n\n[^1]: See *the records*."
    assert doc.text == "Old1\n\nBusy2"


def test_footnotes(kept):
    markdown = kept(
        "<p>Tides<sup><a href='#n1'>[1]</a></sup> turn<sup><a href='#n3'>3</a></sup>.</p><ol>"
        "<li id='n1'>Twice a day. <a class='footnote-backref' href='#r1'>↩</a></li>"
        "<li id='n2'>Nothing refers here.</li><li id='n3'>Ibid.</li></ol>"
    ).markdown
    assert markdown == (
        "Tides[^1] turn[^3].\n\n[^1]: Twice a day.\n\n2. Nothing refers here.\n\n[^3]:\n\n    Ibid."
    )
    assert MarkdownIt().use(footnote_plugin).render(markdown).count('class="footnote-item"') == 2
    assert "Ibid." in MarkdownIt().render(markdown)


def test_a_footnote_loses_its_own_number(kept):
    doc = kept(
        "<p>Tides<a href='#_ftn1' name='_ftnref1'>[1]</a></p>"
        "<p><a href='#_ftnref1' name='_ftn1'>[1]</a> Twice a day.</p>"
    )
    assert doc.markdown == "Tides[^1]\n\n[^1]: Twice a day."


def test_a_reference_to_a_dropped_note_stays_a_link(kept):
    doc = kept("<p>Tides<sup><a href='#n'>1</a></sup></p><p id='n' data-drop>Twice.</p>")
    assert doc.markdown == "Tides<sup>[1](https://example.com/guide/page#n)</sup>"


def test_links_and_images_can_be_left_out(kept):
    page = kept(
        "<p>See <a href='/map'>the map</a></p>"
        "<figure><img src='/a.jpg' alt='Quay'><figcaption>At dawn</figcaption></figure>"
    )._page
    figure = "![Quay](https://example.com/a.jpg)\n\n*At dawn*"
    assert render_markdown(page, links=False) == f"See the map\n\n{figure}"
    assert render_markdown(page, images=False) == "See [the map](https://example.com/map)"


def test_deep_nesting_is_flattened_to_what_a_reader_can_follow(kept):
    doc = kept("<p>Top</p>" + "<ul><li>level <blockquote>" * 600)
    assert MarkdownIt().render(doc.markdown).count("level") == 600
    assert doc.content_html.count("level") == 600


def test_forum_posts_are_set_apart_with_their_authors():
    messages = {
        "heron": "My outboard stalls whenever the engine is cold, and I have already cleaned it.",
        "coot": "Look at the choke first, since that is what it was on mine after the winter.",
        "grebe": "If it is not the choke, then the fuel in the tank may simply be too old to use.",
    }
    posts = "".join(
        f"<li class='post'><a class='username' href='/u/{name}'>{name}</a>"
        f"<div class='post-body'><p>{text}</p></div></li>"
        for name, text in messages.items()
    )
    doc = Document(f"<h1>Outboard stalls</h1><ol>{posts}</ol>", url="https://example.com/threads/1")
    wanted = (f"**{name}**\n\n{text}" for name, text in messages.items())
    assert doc.markdown == "\n\n---\n\n".join(wanted)
    assert doc.content_html.count("<article>\n<header>") == 3
