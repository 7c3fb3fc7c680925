import json
from dataclasses import replace
from itertools import pairwise

import lxml.html
import pytest

from lazyextract import Document, Options, Rules
from lazyextract.content.confidence import WEIGHTS, signs
from lazyextract.content.model.columns import Column
from lazyextract.content.selection import select_content
from lazyextract.content.stopwords import languages, stopword_densities
from lazyextract.document import page_of

STORY = [
    "The river ferry will return to service next week, after a winter in the boatyard.",
    "Crossings will run every twenty minutes, and the first boat will meet the early train.",
    "Fares are staying as they were, although bicycles will travel free for the first time.",
    "The landing stage has been widened so that wheelchairs can board without a ramp.",
]
TEXT = "\n\n".join(STORY)
MENU = "".join(f'<li><a href="/{n}">Section {n}</a></li>' for n in range(10))
TABLE = """<table><tr><th>Ticket<th>Price<tr><td>Adult<td>4<tr><td>Child<td>2
<tr><td>Dog<td>2</table>"""
THREAD_URL = "https://example.com/forum/thread/1"
METHODS = pytest.mark.parametrize("method", ["model", "gravity"])


def page(inside="", outside="", top="", paragraphs=STORY, lang="en"):
    parts = [f"<p>{text}</p>" for text in paragraphs]
    return (
        f'<html lang="{lang}"><title>Ferry returns</title><nav><ul>{MENU}</ul></nav>'
        f"<article><h1>Ferry returns</h1>{top}{''.join(parts[:2])}{inside}{''.join(parts[2:])}"
        f"</article>{outside}<footer>All rights reserved.</footer>"
    )


def text(html, **options):
    return Document(html, options=Options(**options)).text


@METHODS
@pytest.mark.parametrize(
    "extra",
    [
        {},
        {"top": '<p class="byline">Maren Oakhollow, 3 May 2024</p>'},
        {"top": "<p>By Maren Oakhollow</p>"},
        {"inside": "<p>Advertisement</p>"},
        {
            "inside": '<div class="hidden"><p>This is a spare paragraph that is not shown to anyone.</p></div>'
        },
        {
            "inside": "<noscript>Please turn on JavaScript to see the map of the two landing stages.</noscript>"
        },
        {"inside": f"<noscript><p>{STORY[0]}</p><p>{STORY[1]}</p></noscript>"},
        {
            "inside": "<div><p>We and our partners use cookies to see how the site is being used.</p><button>Accept all</button></div>"
        },
        {
            "inside": "<figure><img src=a.jpg><figcaption>The boat is in the yard.</figcaption></figure>"
        },
        {"inside": '<p class="wp-caption-text">The boat, as it was in the yard last winter.</p>'},
        {"inside": "<p hidden>This is a spare paragraph that is never shown to any reader.</p>"},
        {
            "outside": f'<div role="dialog">{"<p>We use cookies, and so do all of our partners in the trade.</p>" * 9}</div>'
        },
    ],
)
def test_only_the_story_is_kept(method, extra):
    assert text(page(**extra), method=method) == TEXT


@METHODS
def test_a_page_that_scripts_reveal_is_read(method):
    assert text(f'<div style="display: none">{page()}</div>', method=method) == TEXT


@METHODS
def test_a_closed_accordion_is_content(method):
    answer = "Dogs are welcome on the open deck, as long as they are kept on a lead."
    assert answer in text(page(f'<div class="accordion-body" hidden>{answer}</div>'), method=method)


@METHODS
def test_what_is_hidden_only_on_small_screens_is_content(method):
    line = "Dogs are welcome on the open deck, as long as they are kept on a lead."
    assert line in text(page(f'<p class="hidden md:block">{line}</p>'), method=method)


@METHODS
def test_an_unclosed_menu_does_not_swallow_the_page(method):
    html = f"<nav><ul>{MENU * 2}</ul><div>{''.join(f'<p>{line}</p>' for line in STORY)}</div>"
    assert text(html, method=method) == TEXT


@METHODS
def test_a_wrapper_that_is_named_like_a_menu_is_read(method):
    story = [f"{line} {other}" for line, other in pairwise(STORY)]
    html = f'<div class="has-nav"><ul>{MENU * 3}</ul><div>{"<br><br>".join(story)}</div></div>'
    notice = (
        "<footer>Everything on this site belongs to the ferry company and its partners.</footer>"
    )
    assert "\n\n".join(story) in text(html + notice, method=method)


@METHODS
def test_a_hidden_player_does_not_hide_what_follows(method):
    assert text(page('<embed src="tune.mid" hidden="true">'), method=method) == TEXT


@METHODS
@pytest.mark.parametrize("html", ["<p>Closed today.</p>", "Closed today.", "<b>Closed</b> today."])
def test_the_only_text_of_a_page_is_its_content(method, html):
    assert text(html, method=method) == "Closed today."


SENTENCES = {
    "zh": "镇上的图书馆将在下个月重新开放，新馆增加了阅览座位，还专门为孩子们准备了一间故事室，欢迎大家来看看。",
    "ja": "町の図書館は来月から再び開館します。新しい建物には閲覧席が増え、子どものための部屋も用意されています。",
    "ko": "마을 도서관은 다음 달에 다시 문을 연다. 그리고 새 건물에는 열람석이 늘었고 아이들을 위한 방도 있다.",
    "th": "ห้องสมุดของเมืองจะเปิดอีกครั้งในเดือนหน้า และมีห้องใหม่สำหรับเด็กที่มาอ่านหนังสือกับครอบครัว",
    "ar": "تفتح مكتبة المدينة أبوابها من جديد في الشهر المقبل بعد أن استمرت أعمال الترميم أكثر من عام.",
    "de": "Die Bücherei wird im nächsten Monat wieder öffnen, und es gibt auch einen Raum für die Kinder.",
}


@pytest.mark.parametrize("lang", SENTENCES)
@pytest.mark.parametrize("declared", ["own", "en", "xx", ""])
def test_stopwords_work_whatever_language_is_declared(lang, declared):
    declared = lang if declared == "own" else declared
    assert stopword_densities([SENTENCES[lang]], declared)[0] > 0.1
    paragraphs = [f"{SENTENCES[lang]} {number}." for number in range(4)]
    for method in ("model", "gravity"):
        found = text(page(paragraphs=paragraphs, lang=declared), method=method)
        assert found == "\n\n".join(paragraphs)


def test_a_language_without_stopwords_still_has_text():
    paragraphs = [
        f"Qqarrux vellmwyr ttokkavash {n} brrindquell ozzmaruth kwellinzar." for n in "1234"
    ]
    assert text(page(paragraphs=paragraphs), method="gravity") == "\n\n".join(paragraphs)
    assert len(languages()) >= 40


@METHODS
def test_tables_can_be_left_out(method):
    assert "Adult\t4" in text(page(TABLE), method=method)
    assert text(page(TABLE), method=method, include_tables=False) == TEXT


def test_a_layout_table_is_not_left_out():
    cell = "".join(f"<p>{line}</p>" for line in STORY * 4)
    html = f"<table><tr><td>Home<td>About<tr><td colspan=2>{cell}</table>"
    assert STORY[0] in text(html, include_tables=False)


@pytest.mark.parametrize(
    ("part", "expected"),
    [
        ("<pre>x = 1</pre>", "x = 1"),
        ("<div><code>if x:<br>&nbsp;&nbsp;y()</code></div>", "if x:\n  y()"),
        (
            '<div class="fragment"><div class="line">if (x)</div><div class="line">  y();</div></div>',
            "if (x)\n  y();",
        ),
        (
            '<div style="white-space: pre; font-family: monospace">if x:\n    y()</div>',
            "if x:\n    y()",
        ),
        (TABLE, "Ticket\tPrice\nAdult\t4\nChild\t2\nDog\t2"),
        (
            '<p>There are two forms that you will have to fill in:</p><ul><li><a href="/a">Day pass</a>'
            '<li><a href="/b">Season pass</a></ul>',
            "Day pass\nSeason pass",
        ),
    ],
)
def test_code_tables_and_promised_lists_inside_the_story_are_kept_whole(part, expected):
    assert f"\n\n{expected}\n\n" in text(page(part))


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<h2>Fares<button>Copy link</button></h2>", "Fares"),
        ('<h2>Fares<a class="anchor" href="#f" aria-hidden="true">Link to this</a></h2>', "Fares"),
        ('<h2><a class="anchor" href="#f">Fares</a><span class="anchor">¶</span></h2>', "Fares"),
        ('<p>At <span class="ruby">港<span class="rt">みなと</span></span></p>', "At 港"),
        ('<p>Some <span class="sr-only"><math><mn>318</mn></math></span></p>', "Some 318"),
        ('<p>Done<span class="sr-only">, opens a window</span></p>', "Done"),
    ],
)
def test_the_block_pass_reads_what_a_reader_sees(markup, expected):
    assert Document(markup).explain("text").candidates[1].value == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (
            "<span>Day ticket</span><span>Valid until midnight</span>",
            "Day ticket Valid until midnight",
        ),
        ("<span>T</span><span>ickets</span> by <span>e</span>Mail", "Tickets by eMail"),
        ('<div class="dropcap">T</div>ickets are sold on board', "Tickets are sold on board"),
    ],
)
def test_words_are_neither_glued_nor_split(markup, expected):
    doc = Document(f"<div>{markup}</div>")
    assert doc.text == doc.markdown == expected


def test_a_heading_in_the_type_of_a_caption_is_no_caption():
    assert "\n\nFares\n\n" in text(page('<h2 class="text-caption">Fares</h2>'))


def test_deduplicate_drops_repeated_blocks_but_no_cells():
    html = page(f"{TABLE}<p>{STORY[0]}</p>")
    assert text(html, method="gravity").count(STORY[0]) == 2
    found = text(html, method="gravity", deduplicate=True)
    assert found.count(STORY[0]) == 1
    assert "Child\t2\nDog\t2" in found


def test_focus_trades_precision_for_recall():
    doubtful = """<p>Advertisement</p><p><a href="/a">Read more about the bridge</a></p>
    <p>Photo: the boatyard</p><p><em>Subscribe to our newsletter for more.</em></p>
    <div class="box"><h3>In brief</h3><p>Share this story</p></div>"""
    precise, balanced, full = (
        set(text(page(doubtful), focus=focus).split("\n\n"))
        for focus in ("precision", "balanced", "recall")
    )
    assert set(STORY) <= precise <= balanced <= full
    assert precise < full


def test_the_fallback_runs_where_the_model_finds_nothing(monkeypatch):
    monkeypatch.setattr("lazyextract.content.model.verdict.LEAST", 2)
    assert text(page()) == TEXT
    assert text(page(), fallback=None) == ""
    assert text(page(), fallback=lambda tree: None) == ""
    doc = Document(page(), options=Options(fallback=lambda tree: tree.find(".//footer")))
    assert doc.text == doc.markdown == "All rights reserved."
    assert doc.top_node.tag == "footer"
    cleaned = "<div><p>From a <a href=/copy>copy</a>.</p></div>"
    for found in (cleaned, lxml.html.fromstring(cleaned)):
        options = Options(fallback=lambda tree, found=found: found)
        doc = Document(page(), url="https://example.com/", options=options)
        assert doc.markdown == "From a [copy](https://example.com/copy)."
        assert doc.to_dict()["text"] == "From a copy."
    assert text(page(), fallback=lambda tree: "") == ""
    with pytest.raises(TypeError, match="an element, HTML or None, not list"):
        text(page(), fallback=lambda tree: tree.findall(".//footer"))


@pytest.mark.parametrize("body", ["\n".join(STORY), "".join(f"<p>{line}</p>" for line in STORY)])
def test_a_body_that_is_only_declared_is_read(body):
    data = json.dumps({"@type": "NewsArticle", "articleBody": body})
    script = f'<script type="application/ld+json">{data}</script>'
    doc = Document(f"{script}<h1>Ferry returns</h1><div id=app>Loading</div>")
    assert doc.text == doc.markdown == TEXT
    assert doc.explain("text").candidates[0].source == "JSON-LD"
    assert Document(script + page()).explain("text").candidates[0].source == "model"


def test_a_shell_page_is_read_from_its_script_data_with_low_confidence():
    data = json.dumps({"body": "".join(f"<p>{line}</p>" for line in STORY)}).replace("<", "\\u003c")
    script = f"<script>window.state = {data};</script>"
    doc = Document(f"<div id=app></div>{script}")
    assert doc.text == TEXT
    assert doc.confidence < 0.3
    assert Document(page(paragraphs=STORY[:2]) + script).text == "\n\n".join(STORY[:2])


def ruled(html, rules, tmp_path):
    path = tmp_path / "rules.toml"
    path.write_text(f'["example.com"]\n{rules}')
    return Document(html, url="https://www.example.com/", options=Options(rules=Rules.load(path)))


@pytest.mark.parametrize("tag", ["div", "span", "nav"])
def test_a_site_rule_names_the_content(tag, tmp_path):
    html = page(outside=f'<{tag} class="note">Closed on <a href="/s">Sunday</a>.</{tag}>')
    assert ruled(html, 'content = ".note"', tmp_path).text == "Closed on Sunday."


def test_a_site_rule_removes_parts_from_every_rendering(tmp_path):
    promo = '<p class="promo">The crew are glad to be back, <a href="/x">and so are we</a>.</p>'
    assert "crew" in text(page(promo))
    doc = ruled(page(promo), 'remove = [".promo"]', tmp_path)
    assert doc.text == doc.markdown == TEXT
    assert doc.links == []


def test_a_site_rule_that_finds_nothing_falls_back_and_says_so(tmp_path):
    doc = ruled(page(), 'content = "div.story"', tmp_path)
    assert doc.text == TEXT
    assert "div.story found nothing" in doc.explain("text").candidates[0].note


def test_explain_lists_the_method_the_container_and_every_block():
    winner, *blocks = Document(page()).explain("text").candidates
    assert (winner.value, winner.source, winner.snippet) == (TEXT, "model", "article")
    assert [block.note for block in blocks] == ["dropped: headline", *["kept"] * 4, "dropped"]


def test_confidence_is_high_on_a_plain_article():
    assert Document(page()).confidence > 0.75


def test_confidence_falls_where_a_rule_drops_likely_text():
    whole = select_content(page_of(Document(page())))
    cut = replace(whole, kept=whole.kept[:2], excluded=dict.fromkeys(whole.kept[2:], "caption"))
    assert signs(whole)["overruled"] < 0.1 < signs(cut)["overruled"]
    assert WEIGHTS["overruled"] < 0


@pytest.mark.parametrize(
    "html",
    [
        "",
        '<div id="root"></div><script src="app.js"></script>',
        '<noscript>You need to enable JavaScript to run this app.</noscript><div id="root"></div>',
        "<h1>Page not found</h1><p>We are sorry, but the page that you asked for is not here. It "
        "may have been moved, or the address may have been typed wrongly.</p>",
        "<h1>Sign in</h1><p>Enter the address and the password that you chose when you first made "
        "an account with us.</p><form><input name=user><input type=password></form>",
        "<h1>Velkommen tilbake</h1><p>Skriv inn adressen og passordet som du valgte da du opprettet "
        "kontoen din hos oss.</p><form><input name=user><input type=password></form>",
    ],
)
def test_confidence_is_low_on_error_login_and_empty_pages(html):
    assert Document(html).confidence < 0.3


def test_a_short_story_stays_beside_thousands_of_short_lines():
    lines = "".join(f"<p>word {number}</p>" for number in range(3000))
    paragraphs = [" ".join(STORY[:2]), " ".join(STORY[2:])]
    found = text(page(outside=f"<div>{lines}</div>", paragraphs=paragraphs))
    assert found.startswith("\n\n".join(paragraphs))


def test_a_labelled_link_to_another_story_is_dropped_whatever_the_label():
    line = '<p>Pro tip: <a href="/news/bridge">The old bridge is to close for the summer</a></p>'
    assert select_content(page_of(Document(page(line)))).excluded[3] == "another story"
    assert text(page(line)) == TEXT


def post(name, message, more=""):
    return (
        f'<div class="post"><div class="author"><a href="/members/{name}">{name}</a></div>'
        f'<time>3 May 2024</time><div class="post-body">{message}</div>{more}</div>'
    )


def test_paragraphs_that_were_taken_for_the_frame_of_a_post_are_weighed():
    missed = [
        "I took the boat on most days last year, and in my view it was only ever late when the fog "
        "lay so thick that nobody could see the far bank.",
        "My neighbour, who worked in the yard, says that both engines were taken out and rebuilt, "
        "so we should hear far less of that rattle than we used to.",
        "If you bring a car, come early on market days, because there is room for just six of them "
        "and the queue soon reaches all the way back to the church.",
    ]
    more = "".join(f"<p>{paragraph}</p>" for paragraph in missed)
    posts = [post(name, line * 2) for name, line in zip(("Ann", "Bo", "Cy"), STORY, strict=False)]
    html = f"<h1>The ferry</h1>{''.join(posts)}{post('Di', STORY[3] * 2, more)}"
    doc = Document(html, url=THREAD_URL)
    assert len(doc.posts) == 4
    assert all(paragraph in doc.text for paragraph in missed)


def with_probabilities(monkeypatch, html, doubts, url=None):
    """The text when the model is sure of every block, but for those that open with a key."""

    def probabilities(model, measures):
        measures.detected("detected.small_print")
        texts = [block.text for block in measures.blocks]
        return Column.of([doubts.get(text.split()[0], 0.95) for text in texts])

    monkeypatch.setattr("lazyextract.content.model.block_probabilities", probabilities)
    return Document(html, url=url).text


def test_a_doubtful_paragraph_stays_among_its_kind_but_not_in_a_box_of_its_own(monkeypatch):
    paragraphs = [f"{line} {line}" for line in STORY]
    tip = f"<div class=tip><p>Tip: {paragraphs[0]}</p></div>"
    html = page(tip, paragraphs=paragraphs)
    found = with_probabilities(monkeypatch, html, {"Fares": 0.25, "Tip:": 0.25, "All": 0})
    assert found == "\n\n".join(paragraphs)


@pytest.mark.parametrize(("probability", "is_kept"), [(0.05, True), (0.02, False)])
def test_a_post_stays_unless_the_model_is_sure_that_it_is_none(monkeypatch, probability, is_kept):
    posts = "".join(map(post, ("Ann", "Bo", "Cy", "Di"), STORY))
    html, doubts = f"<h1>Ferry</h1>{posts}", {"Fares": probability}
    found = with_probabilities(monkeypatch, html, doubts, THREAD_URL)
    assert STORY[1] in found
    assert (STORY[2] in found) == is_kept


@pytest.mark.parametrize(("name", "is_kept"), [("more", True), ("signature", False)])
def test_one_long_line_of_a_frame_is_weighed_unless_it_is_a_signature(monkeypatch, name, is_kept):
    line = "I took the boat on most days last year, and in my view it was only ever late when the "
    line += "fog lay so thick that nobody could see the far bank."
    posts = "".join(map(post, ("Ann", "Bo", "Cy"), STORY))
    html = f"<h1>Ferry</h1>{posts}{post('Di', STORY[3], f'<p class={name}>{line}</p>')}"
    assert (line in with_probabilities(monkeypatch, html, {}, THREAD_URL)) == is_kept


def test_once_messages_were_missed_a_doubtful_line_among_them_stays_too(monkeypatch):
    lines = [
        " ".join(letter * 3 + other for other in "efghijklmnopqrstuvwxyz") for letter in "abcd"
    ]
    more = "".join(f"<p>{line}</p>" for line in lines)
    messages = [f"{line} {line}" for line in STORY]
    posts = "".join(map(post, ("Ann", "Bo", "Cy", "Di"), messages, ("", "", "", more)))
    found = with_probabilities(monkeypatch, f"<h1>Ferry</h1>{posts}", {"ddde": 0.4}, THREAD_URL)
    assert lines[3] not in Document(posts, url=THREAD_URL).posts[3].text
    assert all(line in found for line in lines)


def test_a_long_line_below_a_thread_is_not_taken_for_a_missed_message(monkeypatch):
    line = " ".join(f"word{n}" for n in range(60))
    posts = "".join(map(post, ("Ann", "Bo", "Cy", "Di"), [f"{line} {line}" for line in STORY]))
    html = f'<h1>Ferry</h1>{posts}<p class="about">{line}</p>'
    found = with_probabilities(monkeypatch, html, {}, THREAD_URL)
    assert STORY[3] in found
    assert line not in found


@pytest.mark.parametrize(("opening", "is_kept"), [("Disclaimer:", False), ("Besides:", True)])
def test_a_doubtful_notice_goes_where_an_ordinary_line_stays(monkeypatch, opening, is_kept):
    line = f"{opening} the views in this story are those of the writer alone."
    doubts = {one.split()[0]: 0.6 for one in STORY} | {opening: 0.45}
    found = with_probabilities(monkeypatch, page(f"<div>{line}</div>"), doubts)
    assert (line in found) == is_kept


def test_a_line_that_most_posts_have_is_a_signature_whatever_its_class(monkeypatch):
    mottos = [
        " ".join(["Motto", *(one * 3 + x for x in "efghijklmnopqrstuvwxyz")]) for one in "abcd"
    ]
    lines = [f"<div class=firma>{motto}</div>" for motto in mottos]
    html = "<h1>Ferry</h1>" + "".join(map(post, ("Ann", "Bo", "Cy", "Di"), STORY, lines))
    assert "Motto" not in with_probabilities(monkeypatch, html, {}, THREAD_URL)
    doubts = {line.split()[0]: 0.2 for line in STORY}
    assert "Motto" in with_probabilities(monkeypatch, html, doubts, THREAD_URL)


def test_a_doubtful_question_stays_with_its_answer(monkeypatch):
    html = page(paragraphs=[STORY[0], "Why now?", *STORY[1:]])
    assert "Why now?" in with_probabilities(monkeypatch, html, {"Why": 0.35})


@pytest.mark.parametrize(("tag", "is_kept"), [("h2", True), ("p", False)])
def test_a_doubtful_closing_list_stays_under_its_heading(monkeypatch, tag, is_kept):
    html = f"<h1>Ferry</h1><p>{STORY[0]}<{tag}>Days</{tag}><ul><li>On Monday<li>On Friday</ul>"
    assert ("On Monday" in with_probabilities(monkeypatch, html, {"On": 0.35})) == is_kept
