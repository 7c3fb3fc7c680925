import datetime as dt
import json

import pytest

from lazyextract import Document, Options, Rules

FIELDS = ("date", "modified_date", "published_at", "modified_at")
STORY = "<p>The ferry is back in service, and it will run on every day of the week.</p>" * 3


def page(line="", *, head="", before="", after="", lang="en", url=None, **options):
    html = (
        f'<html lang="{lang}"><head><title>Ferry returns</title>{head}</head><body>{before}'
        f"<article><h1>Ferry returns</h1>{line}{STORY}</article>{after}</body></html>"
    )
    return Document(html, url=url, options=Options(**options))


def meta(kind, value):
    return f'<meta property="article:{kind}_time" content="{value}">'


def json_ld(**keys):
    return f'<script type="application/ld+json">{json.dumps({"@type": "Article", **keys})}</script>'


def values(doc):
    for field in FIELDS:
        explanation = doc.explain(field)
        assert explanation.value == getattr(doc, field)
        assert explanation.value is None or explanation.candidates[0].value == explanation.value
    return list(doc.to_dict(FIELDS).values())


@pytest.mark.parametrize("date_search", ["fast", "extensive"])
@pytest.mark.parametrize(
    "parts",
    [
        {"head": meta("published", "2024-03-15")},
        {"head": '<meta name="DC.date" content="2024-03-15">'},
        {"head": json_ld(datePublished=["2024-03-15"])},
        {"url": "https://example.com/2024/03/15/ferry"},
        {"url": "https://example.com/news/2024/mar/15/ferry"},
        {"line": '<time datetime="2024-03-15">last week</time>'},
        {"line": '<meta itemprop="datePublished" content="2024-03-15">'},
        {"line": '<span data-timestamp="1710500000">last week</span>'},
        {"line": "<p>Posted on <!-- -->March 15, 2024</p>"},
        {"line": '<div class="date"><div>15</div><div>Mar</div><div>2024</div></div>'},
        {"after": "<p>Published: 15 March 2024</p>"},
    ],
)
def test_each_source(parts, date_search):
    assert values(page(**parts, date_search=date_search))[0] == "2024-03-15"


def test_only_an_extensive_search_reads_bare_text_and_scripts():
    script = '<script>window.story = {"publishDate": "2024-03-15"}</script>'
    for parts in ({"line": "<p>15 March 2024</p>"}, {"head": script}):
        assert page(**parts).date == dt.date(2024, 3, 15)
        assert page(**parts, date_search="fast").date is None


@pytest.mark.parametrize(
    ("parts", "reason"),
    [
        ({"before": '<header><p class="date">Friday, 15 March 2024</p></header>'}, "masthead"),
        ({"after": '<aside><time datetime="2024-03-15">Fair</time></aside>'}, "sidebar"),
        ({"after": '<div id="sidebar">Posted 15 March 2024</div>'}, "sidebar"),
        ({"after": '<div class="comment"><time>15 March 2024</time> Good news</div>'}, "comment"),
        ({"after": '<ul class="related-posts"><li>15 March 2024</li></ul>'}, "related"),
        ({"after": "<footer>© 15 March 2024 The Post</footer>"}, "copyright"),
        ({"line": "<p>The old boat sank on 15 March 2004 and was never raised.</p>"}, "sentence"),
        ({"line": "<p>The novel was first published on 15 March 1998 and sold.</p>"}, "sentence"),
        ({"line": "<p>Valid until 15 March 2024</p>"}, "another kind"),
        ({"after": "<h2>3 Comments</h2><p><time>15 March 2024</time></p>"}, "under a heading"),
        ({"head": meta("published", "2999-01-01")}, "later than"),
        ({"head": meta("published", "0001-01-01T00:00:00Z")}, "older than"),
        ({"head": meta("published", "2024-03-15"), "max_date": dt.date(2024, 3, 14)}, "later than"),
    ],
)
def test_dates_that_are_never_the_answer(parts, reason):
    doc = page(**parts)
    assert values(doc) == [None] * 4
    assert reason in doc.explain("date").candidates[0].note


def test_a_layout_class_does_not_make_a_sidebar():
    wrapper = '<div class="sidebar-right comments-open">'
    assert page("<p>15 March 2024</p>", before=wrapper).date == dt.date(2024, 3, 15)


@pytest.mark.parametrize(
    "line",
    [
        "<p>Published 15 March 2024, 09:30 | Updated 2 April 2024, 17:05</p>",
        "<p>Last updated: 2 April 2024, 17:05</p><p>First published: 15 March 2024, 09:30</p>",
        "<p>15.03.2024 09:30, aktualisiert am 02.04.2024 17:05</p>",
        '<time class="updated" datetime="2024-04-02T17:05"></time>'
        '<time class="published" datetime="2024-03-15T09:30"></time>',
    ],
)
def test_publication_and_update_are_told_apart(line):
    expected = ["2024-03-15", "2024-04-02", "2024-03-15T09:30:00", "2024-04-02T17:05:00"]
    assert values(page(line)) == expected


def test_an_update_stands_in_for_the_day_but_not_for_the_moment():
    doc = page(head=meta("modified", "2024-04-02T17:05:00"))
    assert values(doc) == ["2024-04-02", "2024-04-02", None, "2024-04-02T17:05:00"]


def test_an_update_cannot_precede_publication():
    doc = page(head=meta("published", "2024-03-15") + meta("modified", "2020-01-01"))
    assert values(doc) == ["2024-03-15", None, None, None]


def test_a_shown_update_does_not_replace_the_declared_publication():
    head = json_ld(datePublished="2022-10-17", dateModified="2024-03-15")
    assert values(page("<p>15 March 2024</p>", head=head))[:2] == ["2022-10-17", "2024-03-15"]


def test_the_publishers_day_beats_the_day_in_utc():
    doc = page("<p>March 15, 2024</p>", head=meta("published", "2024-03-16T02:10:00Z"))
    assert values(doc)[::2] == ["2024-03-15", "2024-03-16T02:10:00+00:00"]


def test_a_dateline_beats_the_time_of_a_rebuild_only():
    line = '<p class="date">March 15, 2022</p>'
    rebuilt = json_ld(datePublished="2024-06-01", dateModified="2024-06-01")
    updated = json_ld(datePublished="2024-06-01", dateModified="2024-07-01")
    assert page(line, head=rebuilt).date == dt.date(2022, 3, 15)
    assert page(line, head=updated).date == dt.date(2024, 6, 1)


def test_the_zone_comes_from_whichever_source_has_it():
    line = '<time datetime="2024-03-15T09:30:00+01:00">today</time>'
    doc = page(line, head=meta("published", "2024-03-15 09:30"))
    assert doc.published_at.isoformat() == "2024-03-15T09:30:00+01:00"


@pytest.mark.parametrize(
    ("parts", "month"),
    [
        ({"lang": "en-US"}, 3),
        ({"lang": "en-GB"}, 8),
        ({"lang": "fr"}, 8),
        ({"lang": "en-US", "url": "https://example.co.uk/ferry"}, 8),
        ({"lang": "en-US", "after": "<aside>Fair: 25/08/2023</aside>"}, 8),
        ({"lang": "fr", "max_date": dt.date(2023, 4, 1)}, 3),
    ],
)
def test_day_and_month_order(parts, month):
    assert page('<p class="date">03/08/2023</p>', **parts).date.month == month


def test_head_only_does_not_see_the_body():
    assert page("<time>15 March 2024</time>", head_only=True).date is None
    assert page(head=meta("published", "2024-03-15"), head_only=True).date == dt.date(2024, 3, 15)


def test_explain_names_source_snippet_and_losers():
    head = meta("published", "2024-03-15T09:30") + meta("modified", "2024-04-02")
    winner, loser = page(head=head).explain("date").candidates
    assert winner.source == 'meta[property="article:published_time"]::attr(content)'
    assert winner.snippet == "2024-03-15T09:30"
    assert (loser.value, "update" in loser.note) == (dt.date(2024, 4, 2), True)


@pytest.fixture
def rules(tmp_path):
    path = tmp_path / "rules.toml"
    path.write_text('["*"]\ndate = "aside b::attr(data-when)"')
    return Rules.load(path)


def test_a_rule_for_the_day_also_gives_the_moment(rules):
    after = '<aside><b data-when="2021-05-04T08:00Z"></b></aside>'
    doc = page(head=meta("published", "2024-03-15T09:30Z"), after=after, rules=rules)
    assert values(doc)[::2] == ["2021-05-04", "2021-05-04T08:00:00+00:00"]


def test_a_rule_that_finds_nothing_falls_back(rules):
    doc = page(head=meta("published", "2024-03-15"), rules=rules)
    assert doc.date == dt.date(2024, 3, 15)
    assert "found nothing" in doc.explain("date").candidates[1].note


def test_a_thread_is_dated_by_its_first_post():
    posts = "".join(f"<div><time>{day} March 2024</time>{STORY}</div>" for day in (15, 16, 18))
    assert page(posts).date == dt.date(2024, 3, 15)


def test_deep_nesting_and_long_runs_of_digits():
    before = "<div>" * 1500 + f'<time class="date">{"1" * 20_000} {"1 " * 20_000}</time>'
    assert page("<p>15 March 2024</p>", before=before).date == dt.date(2024, 3, 15)


def test_a_date_outside_the_story_does_not_overrule_the_declared_one():
    doc = page(head=meta("published", "2024-03-15"), after="<p><time>2 January 2020</time></p>")
    assert doc.date == dt.date(2024, 3, 15)


def test_an_unnamed_masthead_is_known_by_standing_above_the_article():
    assert page(before="<div><span class=date>Saturday, 1 April 2023</span></div>").date is None


def test_an_aside_beside_the_article_is_a_sidebar_even_within_main():
    aside = "<aside><p>Published 1 April 2023</p></aside>"
    assert page(before="<main>", after=f"{aside}</main>").date is None
    assert page(aside).date == dt.date(2023, 4, 1)


def test_day_and_month_are_read_so_that_the_update_comes_later():
    doc = page("<p>Posted 03/08/2023</p>", lang="en-GB", head=meta("modified", "2023-03-20"))
    assert doc.date == dt.date(2023, 3, 8)


def test_a_time_element_gives_the_zone_of_a_moment_declared_in_utc():
    local = "2023-03-21T22:45:00-07:00"
    doc = page(
        f"<time datetime={local}>Last night</time>", head=meta("published", "2023-03-22T05:45:00Z")
    )
    assert values(doc) == ["2023-03-21", None, local, None]


@pytest.mark.parametrize(
    ("line", "day"), [("15 | 03 | 2024", dt.date(2024, 3, 15)), ("10 | 11 | 12", None)]
)
def test_bars_make_a_date_only_with_a_full_year(line, day):
    assert page(f"<p>{line}</p>").date == day


def test_the_time_comes_from_the_element_whose_text_gave_the_day():
    story = "<p>The ferry is back in service, and it will run on every day of the week.</p>" * 200
    stamp = '<time datetime="2024-03-05T19:59:21Z">Mar 5, 2024</time>'
    note = (
        f"<p class=last-modified>This page was last modified on {stamp} by one of its editors.</p>"
    )
    note = f"<footer>{note}</footer>"
    doc = Document(
        f"<div><div><div><div><div><h1>Ferry</h1></div></div></div></div></div>{story}{note}"
    )
    assert doc.modified_at.isoformat() == "2024-03-05T19:59:21+00:00"
