"""The headline and the title for sharing."""

import pytest

from lazyextract import Document

SITE = '<meta property=og:site_name content="Valley Post">'
TITLE = "<title>Ferry returns | Valley Post</title>"


@pytest.mark.parametrize(
    "html",
    [
        "<h1>Ferry returns</h1>",
        "<h1>Ferry <em>re</em>turns<a class=headerlink href=#top>¶</a></h1>",
        "<h1>Ferry<br>returns</h1>",
        TITLE,
        f"{TITLE}<h1><a href=/>Valley Post</a></h1><h2>Ferry returns</h2>",
        f"{TITLE}<h1>Sign in to read on</h1><h1>Ferry returns</h1>",
        f"{TITLE}<h1><span>Transport</span><span>Ferry returns</span></h1>",
        f"{TITLE}<nav><h1>Ferry returns to the river: all we know</h1></nav>",
        f"{TITLE}<div class=cookie-box><h1>We value your privacy</h1></div>",
        f"{SITE}<h1>Ferry returns – Valley Post</h1>",
        "<title>All about the cable ferry | Valley Post</title><h1>Ferry returns</h1>",
        "<svg><title>Close</title></svg><meta name=dc.title content='Ferry returns'>",
        "<meta property=og:title content='Ferry returns'><h1>Your river, your news</h1>",
        '<script type=application/ld+json>{"@type": "Article", "headline": "Ferry returns"}</script>',
    ],
)
def test_title(html):
    assert Document(html).title == "Ferry returns"


@pytest.mark.parametrize(
    ("html", "title"),
    [
        ("<title>Ferry: why it stalls – and how</title>", "Ferry: why it stalls – and how"),
        (f"{SITE}<title>Ferry - a history - Valley Post</title>", "Ferry - a history"),
        (f"{SITE}<title>Valley Post » Ferry returns</title>", "Ferry returns"),
        (f"{SITE}<title>Valley Post: our first year</title>", "Valley Post: our first year"),
        (f"{SITE}<title>Valley Post</title>", "Valley Post"),
        ("<title>Ferry returns - Alder</title><a href=/>Alder</a>", "Ferry returns"),
        ("<title>Ferry returns - Alder</title><h1>Ferry returns</h1>", "Ferry returns"),
        ("<title>Ferry - Alder</title><link rel=canonical href=https://alder.example/>", "Ferry"),
        ("<title>渡船复航_河谷新闻网</title>", "渡船复航"),
        ("<title>Using snake_case</title>", "Using snake_case"),
        ("<title>The &lt;br&gt; tag</title>", "The <br> tag"),
        ("<meta property=og:title content='Fish &amp;amp; chips'><h1>Food</h1>", "Fish & chips"),
        ("<meta property=og:title content='{{title}}'><title>Ferry</title>", "Ferry"),
    ],
)
def test_soft_title(html, title):

    assert Document(html).soft_title == title


def test_no_title():
    doc = Document("<h1> </h1><svg><title>Close</title></svg><p>The ferry is back.</p>")
    assert (doc.title, doc.soft_title) == (None, None)


@pytest.mark.parametrize("shared", ["{} - Alder Post", "{} · Alder Post", "Alder Post » {}"])
def test_the_headline_shows_which_part_of_a_shared_title_is_an_undeclared_site(shared):
    title = "The ferry returns to the river"
    doc = Document(f"<meta property=og:title content='{shared.format(title)}'><h1>{title}</h1>")
    assert doc.soft_title == title


@pytest.mark.parametrize(
    ("title", "markup"),
    [
        ("Untitled Document", "<div class=titulo>{}</div><div>5 March 2024</div>"),
        ("Home", "<span class=entry-title>{}</span>"),
        ("Home", "<div role=heading aria-level=1>{}</div>"),
    ],
)
def test_a_named_element_beats_a_stock_title(title, markup):
    headline = "New oak gates for the town lock"
    assert Document(f"<title>{title}</title>{markup.format(headline)}").title == headline


def test_a_short_title_beats_a_box_that_has_no_date():
    html = "<title>Opening hours</title><div class=post-title>What else to see in the town</div>"
    assert Document(html).title == "Opening hours"


@pytest.mark.parametrize("section", ["Local news", "Press releases and statements", "新闻中心"])
@pytest.mark.parametrize(
    "declared",
    [
        '<meta property=og:title content="Ferry returns">',
        '<script type=application/ld+json>{"@type":"Article","headline":"Ferry returns"}</script>',
    ],
)
def test_titles_that_agree_beat_a_sections_name(section, declared):
    html = f"{TITLE}{declared}<div class=post><h1>{section}</h1></div>"
    assert Document(html).title == "Ferry returns"


def test_a_headline_under_a_foreign_class_name():
    html = "<title>Aktuelles</title><div class=ueberschrift>Neue Tore für die alte Schleuse</div>"
    assert Document(f"{html}<p>05.03.2024</p>").title == "Neue Tore für die alte Schleuse"


def test_channels_after_a_full_width_dash():
    assert Document("<title>渡轮十年后重返大河－社会－河谷网</title>").title == "渡轮十年后重返大河"


@pytest.mark.parametrize(
    ("declared", "markup"),
    [
        ("Новости - Вестник", '<div class="zag">{}</div><div>24.06.2022</div>'),
        ("Noticias", "<p><font size=5><b>{}</b></font></p>"),
        ("Haberler", '<div style="font-size: 28px">{}</div>'),
        ("뉴스", "<table><tr><td>{}</td></tr><tr><td>2022-06-24</td></tr></table>"),
        ("お知らせ", "<table><tr><th>{}</th></tr><tr><td>2022年6月24日</td></tr></table>"),
        ("Press releases | Valley Town Council", "<div>24 June 2022</div><div>{}</div>"),
        ("보도자료", "<dl><dt>{}</dt><dd>2022.06.24</dd></dl>"),
        ("Новости", "<div><strong>{}</strong><span>24.06.2022</span></div>"),
        ("Ferry", "<h1>{}<span hidden> draft</span></h1>"),
    ],
)
def test_a_headline_in_a_plain_box(declared, markup):
    headline = "The old bridge is open again"
    story = (
        "<p>The masons replaced thirty cracked slabs, and they strengthened both of the piers.</p>"
    )
    menu = '<nav><a href="/press">Press releases</a></nav>'
    html = f"<title>{declared}</title>{menu}<div>{markup.format(headline)}{story * 3}</div>"
    assert Document(html).title == headline


def test_a_declared_headline_that_was_cut_short_gives_way():
    whole = "The old bridge is open again after two years of repairs"
    item = '{"@type": "NewsArticle", "headline": "The old bridge is open again after..."}'
    head = f'<meta property="og:title" content="Bridge opens"><title>{whole}</title>'
    html = f'{head}<script type="application/ld+json">{item}</script><h1>{whole}</h1>'
    assert Document(html).title == whole


def test_a_dated_box_in_a_link_is_a_teaser_and_no_headline():
    teaser = "<div><div>The winter timetable has been published</div><div>2024-03-05</div></div>"
    assert Document(f"<title>Fen Ferries</title><a href=/news>{teaser}</a>").title == "Fen Ferries"
    assert Document(f"<title>Fen Ferries</title>{teaser}").title.startswith("The winter")


@pytest.mark.parametrize(
    "title", ["{} - Valley Post", "{} | Roads | Valley Post", "Valley Post - {}"]
)
def test_a_plain_headline_is_found_beside_an_undeclared_site_name(title):
    headline, story = "The old bridge is open again", "The masons replaced thirty slabs. " * 9
    doc = Document(f"<title>{title.format(headline)}</title><div><p>{headline}<p>{story}</div>")
    assert doc.text == story.strip()
