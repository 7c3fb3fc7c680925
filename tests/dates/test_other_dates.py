"""Dates that stand on a page, and are not the date of its publication."""

import datetime as dt
import json

import lxml.html
import pytest

from lazyextract import Document, ModelError, Rules
from lazyextract.metadata.dates import clues
from tests.dates.test_pages import STORY, json_ld, meta, page, values

DAY = dt.date(2024, 3, 15)
TIME = '<time datetime="2024-03-15">2024-03-15</time>'
OTHER = '<a href="/fair">The summer fair moves to the quay</a>'

OTHER_DATES = {
    "funding label": {"line": f"<p>Series B: {TIME}</p>"},
    "funding list": {"line": f"<dl><dt>Latest round</dt><dd>{TIME}</dd></dl>"},
    "funding table": {"line": f"<table><tr><th>Seed</th><td>{TIME}</td></tr></table>"},
    "funding line": {"line": "<div>Series A · $12M · March 15, 2024</div>"},
    "funding class": {"line": '<span class="funding-date">March 15, 2024</span>'},
    "funding in German": {"line": f"<p>Letzte Finanzierungsrunde: {TIME}</p>", "lang": "de"},
    "funding in Chinese": {"line": "<p>融资时间：2024年3月15日</p>", "lang": "zh"},
    "funding in a script": {
        "head": '<script>x = {"round": {"published_at": "2024-03-15"}}</script>'
    },
    "build": {"line": "<p>Build 2024.03.15</p>"},
    "build with a suffix": {"line": "<p>2024.03.15.1204</p>"},
    "version": {"line": "<p>v24.3.15</p>"},
    "build in a footer": {"after": "<footer>Built on 15 March 2024</footer>"},
    "build in a meta tag": {"head": '<meta name="build-date" content="2024-03-15">'},
    "build of an image": {"head": '<meta property="og:image" content="/a.png?v=20240315">'},
    "build in Russian": {"line": "<p>Сборка 15.03.2024</p>", "lang": "ru"},
    "event label": {"line": f"<p>When: {TIME}</p>"},
    "event date": {"line": f"<p>Event date: {TIME}</p>"},
    "event start": {"line": f"<p>Starts {TIME}</p>"},
    "event hours": {"line": "<p>Friday, 15 March 2024, 19:00 – 21:30</p>"},
    "event class": {"line": f'<div class="event-details"><p>{TIME}</p></div>'},
    "event microformat": {"line": '<time class="dtstart" datetime="2024-03-15">Friday</time>'},
    "event property": {"line": '<meta itemprop="startDate" content="2024-03-15">'},
    "event declared": {
        "line": TIME,
        "head": json_ld(**{"@type": "Event", "startDate": "2024-03-15"}),
    },
    "event in French": {"line": "<p>Début : 15 mars 2024</p>", "lang": "fr"},
    "event in Japanese": {"line": "<p>開催日：2024年3月15日</p>", "lang": "ja"},
    "teaser in a list": {"after": f"<div><ul><li>{OTHER} {TIME}</li></ul></div>"},
    "teaser in a box": {"after": f"<div><h3>{OTHER}</h3><p>Posted {TIME}</p><p>Stalls.</p></div>"},
    "teaser in a link": {"line": f'<a href="/fair"><h3>The fair moves to the quay</h3>{TIME}</a>'},
    "teaser in Chinese": {"after": f'<div><a href="/1">南堤路夜市下月开张</a>{TIME}</div>'},
    "comment in Polish": {"after": f'<div class="komentarze"><p>Ola {TIME}</p></div>'},
    "comment under a heading": {"after": f"<h3>Yorumlar</h3><p>Ali {TIME}</p>", "lang": "tr"},
    "comment declared": {"head": json_ld(**{"@type": "Comment", "dateCreated": "2024-03-15"})},
    "review": {
        "line": '<div itemscope itemtype="https://schema.org/Product"><p itemprop="review" itemscope'
        f' itemtype="https://schema.org/Review"><span itemprop="datePublished">{TIME}</span></div>'
    },
    "site updated": {"after": "<footer>Site last updated: 15 March 2024</footer>"},
    "site updated in German": {"after": "<p>Website aktualisiert am 15.03.2024</p>", "lang": "de"},
    "site updated in Spanish": {
        "after": "<footer>Última actualización del sitio: 15 de marzo de 2024</footer>",
        "lang": "es",
    },
    "site updated in Chinese": {"after": "<div>本站最后更新：2024年3月15日</div>", "lang": "zh"},
}


@pytest.mark.parametrize("parts", OTHER_DATES.values(), ids=OTHER_DATES)
def test_another_date_is_not_taken(parts):
    assert values(page(**parts)) == [None] * 4
    dated = parts | {"line": "<p>Published 2 April 2024</p>" + parts.get("line", "")}
    assert page(**dated).date == dt.date(2024, 4, 2)


@pytest.mark.parametrize(
    "parts",
    [
        {"line": f"<p>Date: {TIME}</p>"},
        {"line": f"<dl><dt>Published</dt><dd>{TIME}</dd></dl>"},
        {"line": f'<p><a href="/people/a">Annabelle Featherstonehaugh</a> {TIME}</p>'},
        {"line": f'<p class="text-start"><span class="icon-calendar">{TIME}</span></p>'},
        {"line": "<p>Imechapishwa: 15 Machi 2024</p>", "lang": "sw"},
        {"line": "<p>来源：青溪日报 时间：2024-03-15</p>", "lang": "zh"},
        {"after": "<footer>This page was last edited on 15 March 2024, at 10:32.</footer>"},
    ],
)
def test_a_dateline_that_looks_like_one_is_taken(parts):
    assert page(**parts).date == DAY


@pytest.mark.parametrize("note", ["<!-- cached -->", "<?php echo 1 ?>"])
def test_a_callers_tree_with_comments(note):
    body = f"{note}<h1>Ferry</h1>{note}<p>Posted {note}15 March 2024 09:30</p>{note}{STORY}"
    html = f"{note}<html>{note}<body>{body}</body>{note}</html>{note}"
    doc = Document(lxml.html.document_fromstring(html))
    assert values(doc) == ["2024-03-15", None, "2024-03-15T09:30:00", None]


@pytest.mark.parametrize(
    "parts",
    [
        {"head": meta("published", "2024-03-15")},
        {"head": json_ld(datePublished="2024-03-15")},
        {"line": '<p><time datetime="2024-03-15">last week</time></p>'},
        {"line": "<div><span>Harbour</span> <span>15 March 2024</span></div>"},
    ],
)
def test_a_source_can_be_pasted_into_a_rule(parts):
    parts = parts | {
        "before": '<nav><span>1 May 2020</span><time datetime="2020-05-01"></time></nav>'
    }
    rules = Rules.from_dict({"*": {"date": page(**parts).explain("date").candidates[0].source}})
    winner = page(**parts, rules=rules).explain("date").candidates[0]
    assert (winner.value, winner.note) == (DAY, "site rule")


@pytest.mark.parametrize("name", ["caption", "unheard_of"])
def test_a_missing_or_unknown_weight_is_an_error(name, tmp_path, monkeypatch):
    stored = dict.fromkeys(clues.CLUES.keys() ^ {name}, 0)
    (tmp_path / "weights.json").write_text(json.dumps(stored))
    monkeypatch.setattr(clues, "WEIGHTS_FILE", tmp_path / "weights.json")
    clues.weights.cache_clear()
    with pytest.raises(ModelError, match=name):
        page(TIME).explain("date")


def test_a_teaser_in_an_aside_under_the_headline():
    teaser = "<a href=/locks>New gates for the old lock</a> <time datetime=2021-03-05>Friday</time>"
    assert Document(f"<article><h1>Ferry returns</h1><aside>{teaser}</aside>").date is None


@pytest.mark.parametrize(
    "parts",
    [
        {"line": "<p>Case KB-2024-03-15</p>"},
        {"line": "<p>2024-03-15/0042</p>"},
        {"line": "<p>Bescheid Nr. 15/03/2024</p>", "lang": "de"},
        {"line": "<p>Приказ № 15-03-2024</p>", "lang": "ru"},
        {"line": "<p>第2024-03-15号</p>", "lang": "ja"},
        {"url": "https://example.com/view.php?id=20240315"},
        {"url": "https://example.com/product/20240315"},
        {"url": "https://example.com/produkt/20240315.html"},
        {"line": "<p>品番 2024-03-15</p>", "lang": "ja"},
        {"head": '<script>x = {"publisherId": "1710500000"}</script>'},
        {"head": '<script>x = {"publication_id": 20240315}</script>'},
    ],
)
def test_an_identifier_is_no_date(parts):
    assert page(**parts).date is None


@pytest.mark.parametrize(
    "parts",
    [
        {"line": "<p>15.03.2024-10:30</p>"},
        {"line": "<p>2024-03-15/Ada Reed</p>"},
        {"url": "https://example.com/news/20240315/ferry"},
        {"url": "https://example.com/view.php?date=20240315"},
    ],
)
def test_a_date_that_only_resembles_an_identifier(parts):
    assert page(**parts).date == DAY


def test_the_address_can_outweigh_a_doubt():
    sidebar = '<div id="sidebar">15 March 2024</div>'
    assert page(after=sidebar).date is None
    doc = page(after=sidebar, url="https://example.com/2024/03/15/ferry")
    (shown,) = (one for one in doc.explain("date").candidates if one.source != "url")
    assert shown.note == "agrees with the winner"


@pytest.mark.parametrize(
    "heading",
    [
        '<h2 class="date-header"><span>Friday, March 15, 2024</span></h2>',
        "<h2>15. März 2024</h2>",
        '<div class="day"><h3><span>2024年3月15日</span></h3></div>',
    ],
)
def test_a_blogs_heading_for_the_day_is_no_masthead(heading):
    assert page(before=heading).date == DAY


@pytest.mark.parametrize(
    "parts",
    [
        {"head": json_ld(**{"@type": "JobPosting", "datePosted": "2024-03-15"})},
        {
            "before": '<div itemscope itemtype="https://schema.org/JobPosting">',
            "line": '<meta itemprop="datePosted" content="2024-03-15">',
        },
        {"line": "<p>發布日期：113/03/15</p>", "lang": ""},
        {"line": "<p>113.03.15</p>", "lang": "zh-TW"},
        {"line": "<p>113年3月15日</p>", "lang": "zh-Hant"},
        {"head": '<meta name="DC.Date" content="113-03-15">', "lang": "zh-TW"},
    ],
)
def test_a_jobs_date_and_years_of_the_republic_of_china(parts):
    assert page(**parts).date == DAY


@pytest.mark.parametrize(
    ("lang", "written", "day"),
    [
        ("zh-TW", "99年3月5日", "2010-03-05"),
        ("zh-Hant-TW", "99/03/05", "2010-03-05"),
        ("zh", "中華民國 99 年 3 月 5 日", "2010-03-05"),
        ("zh-CN", "99年3月5日", "1999-03-05"),
        ("zh-HK", "21/05/24", "2024-05-21"),
        ("ja", "R6.5.21", "2024-05-21"),
        ("ko", "24.05.21 10:30", "2024-05-21"),
        ("de", "24.05.21", "2021-05-24"),
        ("th", "21 พ.ค. 67", "2024-05-21"),
    ],
)
def test_a_short_year_is_read_as_the_country_writes_it(lang, written, day):
    assert str(page(f"<div>{written}</div>", lang=lang).date) == day


@pytest.mark.parametrize(
    ("before", "day"),
    [
        ("<div><div class=q7>Friday, March 15, 2024</div>", DAY),
        ("<div><header><time>vendredi 15 mars 2024</time></header>", DAY),
        ("<nav><a href=/>Post</a></nav><p>2024年3月15日</p>", DAY),
        ("<div><div>Friday, March 15, 2024</div><nav><a href=/>Post</a></nav>", None),
        ("<div><div>15 March 2024 · Sunny, 12 °C · Log in · Contact the editors</div>", None),
    ],
)
def test_a_bare_date_right_above_the_article_is_its_own(before, day):
    assert page(before=before).date == day


def test_three_digits_are_a_year_only_in_chinese():
    assert page("<p>113/03/15</p>").date is None


PROSE = f"<div><p>{'The ferry is back in service. ' * 10}</p></div>"


def test_a_posts_own_header_is_no_masthead():
    header = "<header class=post-head><p>martes, 5 de marzo de 2024</p></header>"
    # After a bare <title>, libxml2 leaves the <header> in the <head>.
    html = f"<title>Vuelve el ferri</title>{header}<div><h1>Vuelve el ferri</h1>{PROSE}</div>"
    assert str(Document(html).date) == "2024-03-05"


@pytest.mark.parametrize(
    "written",
    ["15 March 2024", "15.3.24", "15-Mar-24", "March 15, '24", "113年3月15日", "١٥ مارس ٢٠٢٤"],
)
def test_a_date_and_its_label_are_found_far_below_the_headline(written):
    dateline = f"<div><b>Updated:</b></div><div>{written}</div>"
    assert Document(f"<h1>Ferry</h1>{PROSE * 40}{dateline}{PROSE * 9}").modified_date == DAY


def test_text_without_dates_counts_towards_the_distance():
    def score(paragraphs):
        doc = Document(f"<h1>Ferry</h1>{PROSE * paragraphs}<p>15 March 2024</p>")
        return doc.explain("date").candidates[0].score

    assert score(9) > score(60)


def test_the_rest_of_the_page_settles_the_order_of_day_and_month():
    html = f"<h1>Ferry</h1><p class=date>03/10/2023</p>{PROSE * 40}"
    assert str(Document(html).date) == "2023-03-10"
    assert str(Document(f"{html}<aside>25/12/2023</aside>").date) == "2023-10-03"


def test_a_months_full_name_in_the_address():
    assert page(url="https://example.com/blog/2024/march/15/ferry").date == DAY


def test_an_update_in_utc_is_not_before_the_publishers_first_day():
    doc = Document(
        '<meta property="article:published_time" content="2024-03-16T08:00:00+09:00">'
        '<meta property="article:modified_time" content="2024-03-15T23:30:00Z">'
    )
    assert (str(doc.date), str(doc.modified_date)) == ("2024-03-16", "2024-03-16")


@pytest.mark.parametrize(
    "title",
    [
        "Council agrees its 2025 budget",
        "The nearest branch is an hour by bus",
        "我市发布财政预算草案",
    ],
)
def test_a_year_or_a_label_in_another_storys_title_makes_no_dateline(title):
    row = f"<ul><li><a href=/other>{title}</a> <span>2024-03-15</span></li></ul>"
    assert Document(f"<div><h1>Ferry returns</h1>{STORY * 6}</div><div>{row}</div>").date is None
