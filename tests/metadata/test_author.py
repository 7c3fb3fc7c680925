"""Whose name is the author's, among all those on a page."""

import json

import pytest

from lazyextract import Document

STORY = "<p>The ferry is back in service, and it will run on every day of the week.</p>"


def page(under="", after="", head=""):
    return Document(
        f"<head><title>Ferry returns</title>{head}</head><body>"
        f"<article><h1>Ferry returns</h1>{under}{STORY}</article>{after}"
    )


def script(**item):
    return f"<script type=application/ld+json>{json.dumps({'@type': 'Article', **item})}</script>"


@pytest.mark.parametrize(
    "byline",
    [
        "<p>By Ada Reed</p>",
        "<p><b>By</b> <a href=/x>Ada Reed</a> <time>5 March 2024</time></p>",
        "<p><time>5 March 2024</time> by Ada Reed</p>",
        "<a rel=author href=/x>Ada Reed</a>",
        "<a href=/people/ada-reed>Ada Reed</a>",
        "<p itemprop=author><span itemprop=name>Ada Reed</span> sails a lot</p>",
        "<p class=byline><span class=role>Rivers</span><span>Ada Reed</span><span>Lisbon</span>",
        "<p>Reviewed by <a rel=author>Li Wei</a></p><p>Written by <a rel=author>Ada Reed</a></p>",
        "<p><img alt='Ada Reed' src=a.jpg><span>Ada Reed</span></p>",
        "<p>5.3.2024 - Ada Reed</p>",
        STORY * 200 + "<div class=author-box><h4 class=author-name>Ada Reed</h4>Sails.</div>",
    ],
    ids=lambda byline: byline[-70:],
)
def test_visible_bylines(byline):
    assert page(byline).author == ["Ada Reed"]


@pytest.mark.parametrize(
    "doc",
    [
        page("<p>By <a href=/author/1>Ada Reed</a> and <a href=/author/2>Li Wei</a></p>"),
        page("<ul><li><a rel=author>Ada Reed</a></li><li><a rel=author>Li Wei</a></li></ul>"),
        page("<p class=byline><a rel=author>Ada Reed</a>, <a href=/x>Li Wei</a></p>"),
        page("<p class=byline>By Ada Reed and <a rel=author>Li Wei</a></p>"),
        page(head='<meta name=author content="Ada Reed"><meta name=author content="Li Wei">'),
        page(head='<meta name=citation_author content="Reed, Ada; Wei, Li">'),
        page(head=script(author=["Ada Reed", {"givenName": "Li", "familyName": "Wei"}])),
        page(head=script(author=["Ada Reed &amp; Li Wei", "ADA REED"])),
    ],
)
def test_coauthors(doc):
    assert doc.author == ["Ada Reed", "Li Wei"]


@pytest.mark.parametrize(
    ("after", "reason"),
    [
        ("<div id=comments><b class=author>Li Wei</b></div>", "in a comment"),
        ("<div class=related><p>By Li Wei</p></div>", "among related stories"),
        ("<aside><a rel=author>Li Wei</a></aside>", "in a sidebar"),
        ("<article><h2>Lock shut</h2><p>By Li Wei</p></article>", "in another story"),
        ("<figure><figcaption>By Li Wei</figcaption></figure>", "in a caption"),
        ("<p>By Monday it runs again.</p>", "reads like a sentence"),
        ("<p>By hand</p>", "reads like a sentence"),
    ],
)
def test_other_names_are_rejected_with_the_reason(after, reason):
    doc = page(after=after)
    assert doc.author == []
    assert {c.note for c in doc.explain("author").candidates} == {reason} - {None}


def test_a_person_beats_the_site_and_an_account():
    site = '<meta property=og:site_name content="Reed & Sons">' + script(author="Reed & Sons")
    assert page(head=site).author == ["Reed & Sons"]
    assert page("<p>By Li Wei</p>", head=site).author == ["Li Wei"]
    assert page("<p>By Li Wei</p>", head=script(author="lwei")).author == ["Li Wei"]


def test_a_citation_gives_the_family_name_first():
    tag = '<meta name=citation_author content="{}">'.format
    doc = page(head=tag("Gil Vega, Ana María") + tag("Li Wei"))
    assert doc.author == ["Ana María Gil Vega", "Li Wei"]


def test_a_thread_is_by_its_first_poster():
    post = "<div class=post><a class=username>{}</a><time>5 March 2024</time>" + STORY + "</div>"
    assert page(post.format("otter7") + post.format("Li Wei")).author == ["otter7"]


def test_a_product_has_no_byline():
    shop = "<meta property=og:type content=product>"
    assert page("<p>By Reed Boats</p>", head=shop).author == []


def test_bylines_nested_without_end():
    assert page("<span class=author>" * 1500 + "Ada Reed").author in ([], ["Ada Reed"])


@pytest.mark.parametrize(
    "byline",
    [
        "By Ada Reed Transport Correspondent",
        "By Ada Reed, Head Gardener",
        "By Ada Reed, Washington Bureau Chief",
        "Par Ada Reed, envoyée spéciale",
        "Par Ada Reed, lundi 17 octobre 2022",
        "Por Ada Reed em 17 de outubro de 2022",
        "By Ada Reed two hours ago",
    ],
)
def test_a_job_or_date_after_the_name_is_left_out(byline):
    assert page(f"<p class=byline>{byline}</p>").author == ["Ada Reed"]


@pytest.mark.parametrize(
    "byline",
    [
        "Mardi 14 mars 2023",
        "Marzo 14, 2023",
        "First published 14 March 2023",
        "Geplaatst op 14 maart 2023",
        "<span>Mar</span> <span>14</span> <span>2023</span>",
        "example.com/author/ada",
        "/authors/ada-reed",
    ],
)
def test_a_date_or_address_alone_names_nobody(byline):
    assert page(f"<p class=byline>{byline}</p>").author == []


def test_a_single_name_before_a_date_needs_its_label():
    assert page("<p class=byline>By Ada, 14 March 2023</p>").author == ["Ada"]


@pytest.mark.parametrize(
    "byline",
    [
        "<p class=byline>Reed, Ada and Wei, Li</p>",
        "<p class=byline>By Ada Reed in Leeds and Li Wei in New York</p>",
        "<ul class=authors><li>Ada Reed<li>Li Wei</ul>",
    ],
)
def test_other_ways_to_list_two_authors(byline):
    assert page(byline).author == ["Ada Reed", "Li Wei"]


def test_a_suffix_follows_a_name_that_is_turned_round():
    assert page(head="<meta name=author content='Ash, Tom, Jr.'>").author == ["Tom Ash, Jr."]


@pytest.mark.parametrize(
    "wrapper",
    [
        "<div><h2>3 Responses</h2>{}</div>",
        "<div><h2>2 thoughts on “Ferry returns”</h2>{}</div>",
        "<div><h2>You may also like</h2>{}</div>",
        "<div class=reply>{}</div>",
        "<div itemprop=comment>{}</div>",
        "<div role=complementary>{}</div>",
    ],
)
def test_unnamed_comments_and_teasers_give_no_author_and_no_date(wrapper):
    doc = page(after=wrapper.format("<div><p>Posted by Bo Lund on 1 April 2023</p></div>"))
    assert (doc.author, doc.date) == ([], None)


@pytest.mark.parametrize(
    "author",
    [
        "#ada",
        "https://example.com/ferry#ada",
        {"@id": "https://example.com/ferry#ada"},
        {"@type": "Role", "author": {"@id": "#ada"}},
    ],
)
def test_any_form_of_reference_leads_to_the_person(author):
    person = script(**{"@type": "Person", "@id": "#ada", "name": "Ada Reed"})
    canonical = "<link rel=canonical href=https://example.com/ferry>"
    assert page(head=canonical + script(author=author) + person).author == ["Ada Reed"]


@pytest.mark.parametrize(
    ("byline", "names"),
    [
        ("By Centre for Canal Studies", ["Centre for Canal Studies"]),
        ("By the Institute for Fiscal Tides", ["Institute for Fiscal Tides"]),
        ("Von Institut für Wasserbau", ["Institut für Wasserbau"]),
        ("By Ada Reed for the Fen Courier", ["Ada Reed"]),
        ("Ada Reed | Fen Courier", ["Ada Reed"]),
        ("By Ada Reed, Acme Technologies", ["Ada Reed"]),
        ("記者王小明／台北報導", ["王小明"]),
    ],
)
def test_an_organisation_is_whole_as_the_author_and_left_out_as_the_employer(byline, names):
    html = f"<a href='/'>Fen Courier</a><h1>New gates for the lock</h1><p class=byline>{byline}</p>"
    assert Document(html).author == names


@pytest.mark.parametrize(
    ("markup", "name"),
    [
        ("<p class=byline>By Canal and River Trust</p>", "Canal and River Trust"),
        ("<p class=byline>By Walkers for the Valley</p>", "Walkers for the Valley"),
        ("<p class=byline>Par Ada Reed avec AFP</p>", "Ada Reed"),
        ("<a href=/profil/ada-reed>Ada Reed</a>", "Ada Reed"),
        ("<p class=byline>【作者】王小明</p>", "王小明"),
        ("<meta name=DC.contributor.author content='Reed, Ada'>", "Ada Reed"),
        ("<p>Photo: Li Wei</p><p class=byline>By Ada Reed</p>", "Ada Reed"),
        ("<figure><img src=a.jpg>Photo: Li Wei</figure><p class=byline>Ada Reed</p>", "Ada Reed"),
    ],
)
def test_one_whole_name(markup, name):
    assert page(markup).author == [name]


def under_headline(markup):
    story = "<p>The ferry is back in service, and it will run on every day of the week.</p>"
    return Document(f"<title>Ferry</title><article><h1>Ferry</h1>{markup}{story * 3}</article>")


@pytest.mark.parametrize(
    "markup",
    [
        "<dl><dt>Authors<dd>Ada Reed<dd>Li Wei<dt>Topic<dd>River Boats</dl>",
        "<div><h4>Auteurs</h4><ul><li>Ada Reed<li>Li Wei</ul></div>",
        '<div><span>Yazarlar</span><a href="/a">Ada Reed</a><a href="/b">Li Wei</a></div>',
        "<p>Kirjoittajat: Ada Reed ja Li Wei</p>",
        '<ul class="autoren"><li>Ada Reed<li>Li Wei</ul>',
        '<meta name="autores" content="Ada Reed, Li Wei">',
        '<p class="byline">By Ada Reed and Li Wei / AP</p>',
        '<p class="byline">By Ada Reed and Li Wei<span hidden> and Tom Ash</span></p>',
        '<script type="application/ld+json">{"@type": "Article", "author": "Ada Reed"}</script>'
        "<p>By Ada Reed and Li Wei</p>",
    ],
)
def test_all_the_authors_and_no_others(markup):
    assert under_headline(markup).author == ["Ada Reed", "Li Wei"]


@pytest.mark.parametrize(
    "markup",
    [
        "<p>By Ada Reed The Valley Press</p>",
        "<p>By Ada Reed, Valley environment and transport reporter</p>",
        '<p class="byline"><a rel="author" hidden>Li Wei</a><a rel="author">Ada Reed</a></p>',
        '<script type="application/ld+json">{"@type": "Article", "author": ", Valley Daily"}'
        "</script><p>By Ada Reed</p>",
    ],
)
def test_an_employer_or_a_hidden_name_is_no_author(markup):
    assert under_headline(markup).author == ["Ada Reed"]


@pytest.mark.parametrize(
    ("label", "names"),
    [
        ("作者", ["王小明", "李大华"]),
        ("저자", ["김민수", "이서연"]),
        ("Penulis", ["Budi Santoso", "Siti Rahma"]),
        ("Autor:innen", ["Anna Weber", "Jonas Koch"]),
    ],
)
@pytest.mark.parametrize(
    "markup",
    [
        "<dl><dt>{}</dt><dd>{}</dd><dd>{}</dd></dl>",
        "<div><h4>{}</h4><ul><li>{}</li><li>{}</li></ul></div>",
        "<div><span>{}:</span> <a href=/x/1>{}</a> <a href=/x/2>{}</a></div>",
        "<table><tr><th>{}</th><td>{}<br>{}</td></tr></table>",
    ],
)
def test_a_label_without_a_plural_may_head_several_names(markup, label, names):
    assert page(markup.format(label, *names)).author == names


@pytest.mark.parametrize(
    "markup",
    [
        "<dl><dt>저자</dt><dd>김민수</dd><dt>출판사</dt><dd>한빛</dd></dl>",
        "<div><span>저자</span> <a href=/x/1>김민수</a> <a href=/report>신고</a></div>",
    ],
)
def test_the_next_label_or_button_is_no_coauthor(markup):
    assert page(markup).author == ["김민수"]


@pytest.mark.parametrize(
    "line",
    [
        "Last Tuesday, the council agreed its budget for 2024.",
        "据了解，该馆2023年共接待读者三十万人次。",
        "공고번호 제2023-11-14호",
    ],
)
def test_a_sentence_or_a_number_with_a_year_is_no_byline(line):
    assert page(f"<p>{line}</p>").author == []


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("2024年3月5日 9時12分 文：山田花子", "山田花子"),
        ("文・山田花子", "山田花子"),
        ("كتبت - سارة الخطيب", "سارة الخطيب"),
    ],
)
def test_other_marks_after_a_label(line, name):
    assert page(f"<div>{line}</div>").author == [name]


@pytest.mark.parametrize(
    ("label", "names"), [("Autoren", ["Jonas Keller", "Mia Brandt"]), ("作者", ["王晓明", "李华"])]
)
def test_a_label_above_a_box_for_each_author(label, names):
    items = "".join(f"<div class=field__item>{name}</div>" for name in names)
    assert (
        page(f"<div><div class=field__label>{label}</div><div>{items}</div></div>").author == names
    )


def test_the_opening_post_signs_a_thread_whose_posts_are_all_called_replies():
    posts = "".join(
        f"<div class=reply><a class=author href=/u/{name}>{name}</a>"
        f"<time>2024-03-0{day}</time><p>{'Is it running again? ' * 5}</p></div>"
        for day, name in enumerate(["heron", "coot"], 1)
    )
    doc = Document(f"<h1>Ferry returns</h1><div class='forums replies'>{posts}</div>")
    assert (doc.author, str(doc.date)) == (["heron"], "2024-03-01")
