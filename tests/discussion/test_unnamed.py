"""Comments and replies whose boxes do not say what they are."""

from datetime import date

import pytest

from lazyextract import Comment, Document

STORY = "The ferry is back in service, and it will run on every day of the week from now on. " * 3
QUESTION = "My starter has stopped rising, and I have not changed the flour. What should I try?"
POSTS = [
    ("Ada Reed", "2024-03-05", "Move the jar somewhere warmer, such as the top of the fridge."),
    ("rye_guy", "2024-03-06", "Try filtered water for a week, because chlorine can slow it down."),
    ("Noor", "2024-03-07", "Feed it twice a day until it doubles again, and then go back to once."),
]
COMMENTS = [Comment(text, name, date.fromisoformat(day)) for name, day, text in POSTS]
TEXTS = [text for *_, text in POSTS]
DECLARED = '<script type="application/ld+json">{"@type": "NewsArticle"}</script>'


def filled(template, posts=POSTS):
    return "".join(template.format(name=name, day=day, text=text) for name, day, text in posts)


def article(after, head=""):
    story = f"<article><h1>Ferry returns</h1><p>{STORY}</p><p>{STORY}</p></article>"
    return Document(f"<html lang=en>{head}<body><main>{story}{after}</main>")


DETAILS = "<details open><summary>{name} <time>{day}</time></summary><p>{text}</p>"
LISTS = {
    "details": filled(DETAILS + "</details>"),
    "closed details": filled("<details><summary>{name}, {day}</summary><p>{text}</p></details>"),
    "nested details": filled(DETAILS, POSTS[:2]) + "</details>" * 2 + filled(DETAILS, POSTS[2:]),
    "chain of details": filled(DETAILS),
    "list": "<ol>" + filled("<li><b>{name}</b> <small>{day}</small><p>{text}</p></li>"),
    "nested list": filled("<ul><li><div><a href=/user/1>{name}</a> {day}</div><p>{text}</p>"),
    "rows": "<table>" + filled("<tr><td>{name}</td><td>{day}</td><td>{text}</td></tr>"),
    "rows in turn": "<table>" + filled("<tr><th>{name}, {day}</th></tr><tr><td>{text}</td></tr>"),
    "terms": "<dl>" + filled("<dt>{name} wrote on {day}:</dt><dd>{text}</dd>"),
}
HEADINGS = [
    "<h2>3 comments</h2>",
    "<h3>Комментарии (3)</h3>",
    "<h2>What our readers think</h2>",
    "",
]


@pytest.mark.parametrize("head", ["", DECLARED], ids=["plain", "declared"])
@pytest.mark.parametrize("heading", HEADINGS, ids=["counted", "Russian", "unknown", "none"])
@pytest.mark.parametrize("kind", LISTS)
def test_signed_messages_under_a_story_are_its_comments(kind, heading, head):
    doc = article(f"<section>{heading}{LISTS[kind]}</section>", head)
    assert doc.comments == COMMENTS
    assert "ferry is back" in doc.text
    assert heading not in HEADINGS[:2] or not any(text in doc.text for text in TEXTS)


@pytest.mark.parametrize(
    "template",
    [
        "<div><h3><a href=/a>Gates to be lifted next month</a></h3><p>{day}</p><p>{text}</p></div>",
        "<li><b>Version 1.{day[9]}</b> {day}<p>{text}</p></li>",
        "<details><summary>What changed on {day}?</summary><p>{text}</p></details>",
        "<tr><td>Spring boat fair</td><td>{day}</td><td>{text}</td></tr>",
        "<li><time>{day}</time><p>{text}</p></li>",
    ],
    ids=["teasers", "versions", "questions", "events", "timeline"],
)
def test_other_dated_lists_are_no_comments(template):
    assert article(f"<table><td><div>{filled(template)}</div></table>").comments == []


REMARK = """<li class=comment><span class=comment-copy>Did that work for {name}?</span> –
    <a class=comment-user href=/users/2>Sam</a> <span class=comment-date>{day}</span></li>"""


@pytest.mark.parametrize(
    "remark",
    [REMARK, "<li class=comment><p>Did that work for {name}?</p><p class=author>Sam</p></li>"],
    ids=["one line", "two lines"],
)
def test_remarks_under_answers_are_comments_but_not_text(remark):
    answer = """<div class=answer><div class=vote>3</div><div class=post-text><p>{text}</p></div>
        <div class=author>{name}</div><time>{day}</time><ul class=comments>%s</ul></div>"""
    question = f"<div class=question><div class=post-text><p>{QUESTION}</p></div></div>"
    doc = Document(
        f"<h1>Flat starter</h1>{question}<div id=answers>{filled(answer % remark)}</div>",
        url="https://example.com/questions/7/flat-starter",
    )
    assert doc.text.split("\n\n") == [QUESTION, *TEXTS]
    assert doc.comments[::2] == COMMENTS
    remarks = [(comment.author, comment.text[:13]) for comment in doc.comments[1::2]]
    assert remarks == [("Sam", "Did that work")] * 3


COMMENT = "<div class=comment><div><a href={link}>{{name}}</a> {{day}}</div><p>{{text}}</p></div>"
REPLY = "<div class=reply><div class=author>{name}</div><time>{day}</time><p>{text}</p></div>"


@pytest.mark.parametrize(
    ("title", "box", "link", "template"),
    [
        ("Flat starter - Bakers' Forum", "main", "/x", None),
        ("Flat starter - 面包论坛", "main", "/x", None),
        ("Flat starter", "topic-detail", "/x", None),
        ("Flat starter", "main", "/member/7", None),
        ("Flat starter", "main", "/x", REPLY),
    ],
    ids=["the site's name", "in Chinese", "the topic's box", "members", "replies"],
)
def test_a_topic_keeps_its_replies(title, box, link, template):
    replies = filled(template or COMMENT.format(link=link))
    doc = Document(
        f"""<title>{title}</title><div class=banner><p>{STORY[:84]}</p></div>
        <div class={box}><h1>Flat starter</h1><div><a href={link}>Sam</a> 2024-03-04</div>
        <div class=content>{QUESTION}</div></div><div>{replies}</div>"""
    )
    assert doc.text.split("\n\n") == [QUESTION, *TEXTS]
    assert doc.comments == COMMENTS


def test_a_chinese_board_in_tables():
    texts = [
        "酵母不发了，面粉没有换过，请问应该怎么办？",
        "放到暖和一点的地方。",
        "2020年我也遇到过，换了水就好了。",
    ]
    post = """<div id=post_{day}><table><tr><td class=pls><div class=authi>
        <a href=home.php?mod=space&uid=1>{name}</a></div><p>积分 120</p></td><td class=plc>
        <div class=authi><em>发表于 {day} 10:30</em> | <a href=#>只看该作者</a></div>
        <table><tr><td class=t_f id=postmessage_1>{text}</td></tr></table></td></tr>
        <tr><td><a href=#>回复</a></td></tr></table></div>"""
    posts = [(name, day, text) for (name, day, _), text in zip(POSTS, texts, strict=True)]
    doc = Document(f"<title>酵母不发 - 面包论坛</title><h1>酵母不发</h1>{filled(post, posts)}")
    assert doc.text.split("\n\n") == texts
    assert [comment.author for comment in doc.comments] == ["rye_guy", "Noor"]


def test_a_thread_saved_after_its_scripts_ran_has_each_post_once():
    posts = filled("<div class=post><p class=author>{name}</p><p>{text}</p></div>")
    html = f"<h1>Flat starter</h1><div>{posts}</div><noscript>{posts}</noscript>"
    assert Document(html, url="https://example.com/t/7").comments == [
        Comment(text, name) for name, _, text in POSTS[1:]
    ]
