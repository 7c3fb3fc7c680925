"""The field `posts`, and the site rules for it. The pages are model-written."""

import json
from datetime import date

import pytest

from lazyextract import Comment, Document, Options, Post, Rules, extract_to

URL = "https://bakers.example/forum/t/12"
STORY = "The ferry is back in service, and it will run on every day of the week from now on. " * 3
NAMES = ["mara", "Ada Reed", "rye_guy", "mara"]
TEXTS = [
    "My starter has stopped rising, and I have not changed the flour. What should I try?",
    "Move the jar somewhere warmer, such as the top of the fridge or a sunny shelf.",
    "I had the same last spring, and a week of filtered water was all that it took.",
    "Thanks, that did it!",
]
POST = """<div class=post id=post{n}0001><a class=author href=/u/{n}>{name}</a>
    <p class=date>{n} March 2024</p><div class=content><p>{text}</p></div></div>"""


def filled(template=POST, texts=TEXTS):
    rows = enumerate(zip(NAMES, texts, strict=True), 1)
    return "".join(
        template.format(
            n=n, name=name, initial=name[:2].upper(), text=text, year=2015 + len(name) % 3
        )
        for n, (name, text) in rows
    )


def thread(content, rules=None, url=URL):
    options = Options(rules=rules and Rules.from_dict({"*": rules}))
    return Document(f"<html lang=en><h1>Flat starter</h1>{content}", url=url, options=options)


def declared(item):
    return f'<script type="application/ld+json">{json.dumps(item)}</script>'


def test_a_thread_s_posts_begin_with_the_opening_one():
    doc = thread(filled())
    assert doc.posts[0] == Post(TEXTS[0], TEXTS[0], "mara", date(2024, 3, 1), f"{URL}#post10001")
    assert [post.text for post in doc.posts] == TEXTS
    assert [comment.text for comment in doc.comments] == TEXTS[1:]


def test_an_article_s_posts_are_its_comments():
    comments = filled(POST.replace("class=post", "class=comment"))
    doc = thread(f"<p>{STORY}</p><section id=comments>{comments}</section>", url=None)
    assert [(p.text, p.author) for p in doc.posts] == [(c.text, c.author) for c in doc.comments]
    assert [post.author for post in doc.posts] == NAMES


def test_a_post_s_markdown_keeps_its_structure_and_escapes_its_text():
    rich = """Use <a href=/rye>rye</a> and *not* wheat.</p><ul><li>Warm it<li>Feed it</ul>
        <pre>feed(2)</pre><img src=/jar.jpg alt=Jar width=600 height=400><p>That is all."""
    assert thread(filled(texts=[TEXTS[0], rich, *TEXTS[2:]])).posts[1].markdown.split("\n\n") == [
        r"Use [rye](https://bakers.example/rye) and \*not\* wheat.",
        "- Warm it\n- Feed it",
        "```\nfeed(2)\n```",
        "![Jar](https://bakers.example/jar.jpg)",
        "That is all.",
    ]


def test_a_quotation_stays_in_its_post_but_is_not_repeated_in_the_text():
    reply = f"</p><blockquote>{TEXTS[0]}</blockquote><p>{TEXTS[1]}"
    doc = thread(filled(texts=[TEXTS[0], reply, *TEXTS[2:]]))
    assert doc.posts[1].markdown == f"> {TEXTS[0]}\n\n{TEXTS[1]}"
    assert doc.text.split("\n\n") == TEXTS


def test_parts_without_names_are_told_by_what_varies():
    row = """<table><tr><td><b>{name}</b><p>Senior member</p><p>1 May {year}</p></td>
        <td><div>{n} March 2024</div></td><td>{text}</td></tr></table>"""
    found = [(post.author, post.date.year, post.text) for post in thread(filled(row)).posts]
    assert found == [(name, 2024, text) for name, text in zip(NAMES, TEXTS, strict=True)]


def test_a_permalink_is_preferred_to_a_button_with_the_post_s_number():
    links = "<a href=/quote/{n}0001>Quote</a> <a href=/p/{n}0001>#{n}</a><p class=date>"
    doc = thread(filled(POST.replace("<p class=date>", links)))
    assert doc.posts[1].url == "https://bakers.example/p/20001"


def test_a_date_that_a_script_would_show_is_read_from_its_attribute():
    empty = "<span class=timeago title=2024-03-0{n}T10:00:00Z></span>"
    doc = thread(filled(POST.replace("{n} March 2024", empty)))
    assert [post.date.day for post in doc.posts] == [1, 2, 3, 4]


def test_what_stands_around_a_thread_is_not_its_text():
    doc = Document(f"<p>{STORY}</p><h1>Flat starter</h1>{filled()}<p>{STORY}</p>", url=URL)
    assert doc.text.split("\n\n") == TEXTS


REPLY = {"@type": "Comment", "text": "<p>Keep it <b>warm</b>.</p>", "author": {"name": "Noor"}}


def test_declared_posts_count_where_the_page_shows_none():
    topic = {"@type": "DiscussionForumPosting", "text": TEXTS[0], "datePublished": "2024-03-01"}
    doc = thread(declared(topic | {"comment": [REPLY | {"url": "#c2"}]}))
    assert doc.posts == [
        Post(TEXTS[0], TEXTS[0], date=date(2024, 3, 1)),
        Post("Keep it warm.", "Keep it warm.", "Noor", url=f"{URL}#c2"),
    ]
    assert doc.comments == [Comment("Keep it warm.", "Noor")]
    assert doc.explain("posts").candidates[0].source == "json-ld"


def test_a_declared_post_completes_a_shown_one():
    reply = REPLY | {"text": TEXTS[1], "datePublished": "2024-04-09"}
    head = declared({"@type": "DiscussionForumPosting", "comment": reply})
    assert thread(head + filled(POST.replace("{n} March 2024", ""))).posts[1].date.day == 9


def test_a_shop_s_questions_and_answers_are_no_posts():
    question = {"@type": "Question", "name": "Why?", "acceptedAnswer": {"text": "Because."}}
    assert thread(declared({"@type": "FAQPage", "mainEntity": [question]})).posts == []


def test_comments_that_refer_to_each_other_are_read_once():
    looped = REPLY | {"@id": "#a", "comment": {"@id": "#a"}}
    assert [post.text for post in thread(declared(looped)).posts] == ["Keep it warm."]


ODD = filled(
    """<div class=k><div class=m>{text}</div><div class=s>Bread is life, says baker {n}.</div>
    <p><i class=w data-id={n}>{name}</i> <i class=d data-day=2024-03-0{n}></i></p></div>"""
)
RULES = {
    "posts": ".k",
    "posts.text": ".m",
    "posts.author": ".w",
    "posts.date": ".d::attr(data-day)",
}


def test_a_rule_names_the_posts_of_a_thread():
    doc = thread(ODD, RULES, url=None)
    assert [(post.text, post.author, post.date.day) for post in doc.posts] == list(
        zip(TEXTS, NAMES, range(1, 5), strict=True)
    )
    assert doc.text.split("\n\n") == TEXTS
    assert len(doc.comments) == 3
    assert doc.explain("posts").candidates[0].source == "rule .k"


def test_a_rule_corrects_the_comments_under_a_story():
    doc = thread(f"<p>{STORY}</p>{ODD}", RULES, url=None)
    assert [(one.text, one.author) for one in doc.comments] == list(zip(TEXTS, NAMES, strict=True))
    assert doc.text == STORY.strip()


def test_a_rule_may_name_only_the_messages_or_only_the_bylines():
    assert [post.text for post in thread(ODD, {"posts.text": ".m"}).posts] == TEXTS
    lines = filled("<p class=by>{name} wrote on {n} March 2024:</p><p>{text}</p>")
    assert [post.text for post in thread(lines, {"posts": ".by"}).posts] == TEXTS


def test_a_rule_that_finds_nothing_leaves_the_default():
    winner, unused, *_ = thread(filled(), {"posts": ".gone"}).explain("posts").candidates
    assert (len(winner.value), unused.source) == (4, "rule .gone")


def test_the_explanation_s_selector_works_in_a_rule():
    doc = thread(filled())
    source = doc.explain("posts").candidates[0].source
    assert source == "div.post"
    assert thread(filled(), {"posts": source}).posts == doc.posts


def test_only_short_posts_share_a_section_or_a_chunk():
    doc = thread(filled(texts=[STORY.strip(), *TEXTS[1:]]))
    expected = [STORY.strip(), "\n\n".join(TEXTS[1:])]
    assert [section.text for section in doc.sections] == expected
    assert [chunk.text for chunk in doc.chunks()] == expected


def test_posts_make_a_table(tmp_path):
    pandas, parquet = pytest.importorskip("pandas"), pytest.importorskip("pyarrow.parquet")
    assert list(pandas.DataFrame(thread(filled()).posts)["author"]) == NAMES
    extract_to(tmp_path / "out.parquet", [f"<h1>Flat</h1>{filled()}".encode()], fields=["posts"])
    (row,) = parquet.read_table(tmp_path / "out.parquet").to_pylist()
    assert [post["date"] for post in row["posts"]] == [date(2024, 3, n) for n in range(1, 5)]


def test_a_notice_under_the_thread_s_byline_is_no_opening_post():
    top = "<p class=author>mara</p><div class=status-message>Not open for further replies.</div>"
    assert [post.text for post in thread(top + filled()).posts] == TEXTS


DAYS = [date(2024, 3, n) for n in range(1, 5)]
MESSAGE = "<div class=content>{text}</div>"
TEMPLATES = {
    "rows in turn": "<tr><td><b>{name}</b><td>{n} March 2024 10:15<tr><td colspan=2>{text}",
    "terms": "<dt>{n}: <b>{name}</b>: 2024/03/0{n} 10:15<dd>{text}",
    "mail headers": "<p><b>From:</b> {name}<br><b>Date:</b> {n} March 2024 10:15<p>{text}<hr>",
    "the date first": f"<div class=post><p>{{n}} March 2024 10:15 | {{name}}</p>{MESSAGE}</div>",
    "a subject first": (
        f"<div class=post><h3>Starter</h3><p>by {{name}} » {{n}} March 2024</p>{MESSAGE}</div>"
    ),
    "a badge first": (
        "<div class=post><p><span class=badge>Staff</span> <span class=username>{name}</span>"
        f" <a href=/p/{{n}}><time datetime=2024-03-0{{n}}>{{n}}d</time></a></p>{MESSAGE}</div>"
    ),
    "the last visit first": (
        "<div class=post><div><a href=/u/{n}>{name}</a><div>Last seen: 9 April 2024 11:00</div>"
        f"</div><div><div>{{n}} March 2024 10:15</div>{MESSAGE}</div></div>"
    ),
    "a signature without a box": POST.replace("{text}", "{text}<br>" + "_" * 17 + "<br>Bake on!"),
}


def assert_all_read(doc):
    found = [(post.author, post.date, post.text, post.markdown) for post in doc.posts]
    assert found == list(zip(NAMES, DAYS, TEXTS, TEXTS, strict=True))


@pytest.mark.parametrize("template", TEMPLATES.values(), ids=TEMPLATES)
def test_each_kind_of_byline_is_read(template):
    tag = {"<tr": "table", "<dt": "dl"}.get(template[:3], "div")
    assert_all_read(thread(f"<{tag}>{filled(template)}</{tag}>"))


@pytest.mark.parametrize(
    "byline",
    [
        "<span>{initial}</span> <span>{name}</span>",
        "<a href=/u/{n}><span class=avatar>{initial}</span><span>{name}</span></a>",
    ],
)
def test_the_initial_in_place_of_a_picture_is_not_the_name(byline):
    template = f"<div class=post><p>{byline} <time>{{n}} March 2024</time></p>{MESSAGE}</div>"
    assert_all_read(thread(filled(template)))


def test_the_member_who_is_answered_is_not_the_writer():
    template = (
        f"<div class=post><p><a href=/u/{{n}}>{{name}}</a> {{n}} March 2024</p>{MESSAGE}</div>"
    )
    answer = "<span>In reply to <a href=/u/2>Ada Reed</a></span> <a href=/u/3>"
    assert_all_read(thread(filled(template).replace("<a href=/u/3>", answer)))


def test_column_titles_are_no_post():
    titles = "<div class=list-header><div class=post-author>Author</div><div class=post>Posts</div></div>"
    assert_all_read(thread(titles + filled()))


def test_the_opening_post_s_byline_may_stand_above_the_headline():
    replies = filled().split("</div></div>", 1)[1]
    byline = "<p><a href=/u/1>mara</a> · <time datetime=2024-03-01>1 March</time></p>"
    opening = f"<section>{byline}<h1>Flat starter</h1><div class=body>{TEXTS[0]}</div></section>"
    assert_all_read(Document(f"<html lang=en>{opening}{replies}", url=URL))


@pytest.mark.parametrize("menu", ["", "<p>Menu</p>"])
def test_a_line_under_the_headline_is_no_frame_even_if_the_headline_opens_the_page(menu):
    html = f"{menu}<h1>Flat starter</h1><p>Which one is it?</p>{filled()}"
    blocks = Document(html, url=URL).explain("text").candidates
    (question,) = [block for block in blocks if block.value == "Which one is it?"]
    assert "around a post" not in question.note
