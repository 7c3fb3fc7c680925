"""Threads that only their structure shows, and pages that resemble them; on model-written pages."""

import pytest

from lazyextract import Document
from lazyextract.content.posts import find_discussion

POSTS = [
    ("mara", "My starter has stopped rising, and I have not changed the flour. What should I try?"),
    ("Ada Reed", "Move the jar somewhere warmer, such as the top of the fridge or a sunny shelf."),
    ("rye_guy", "I had the same last spring, and a week of filtered water was all that it took."),
    ("mara", "Thanks, that did it! It doubled overnight and smells of apples again."),
]
TEXTS = [text for _, text in POSTS]
NOTICE = "You are reading as a guest, so some parts of this site are closed to you. " * 2
FORUM = "https://bakers.example/forum/7"
BOXED = """<div class=k1><div class=k2><a href=/x/{name}>{name}</a> {day}</div>
    <div class=k3>{text}</div><div class=k4><a href=/r>Hozzászólok</a></div></div>"""
NAMED = "<div class=post><p class=author>{name}</p><time>{day}</time>{extra}<p>{text}</p></div>"


def each(template, extra=""):
    return [
        template.format(name=name, text=text, day=f"{n}.03.2021 09:1{n}", n=n, extra=extra)
        for n, (name, text) in enumerate(POSTS, 1)
    ]


def page(*parts, url=None):
    return Document(f"<html lang=en><body><h1>Flat starter</h1>{''.join(parts)}", url=url)


def messages(doc):
    assert find_discussion(doc._page).is_thread
    return [post.text for post in doc.posts]


@pytest.mark.parametrize(
    "content",
    [
        "".join(each(BOXED)),
        "".join(each("<h5><a href=/x/{name}>{name}</a> <i>{day}</i></h5><p>{text}</p>")),
        "<table>{}</table>".format(
            "".join(
                each(
                    """<tr><td class=a><b>{name}</b><td class=b>{day}<tr><td class=c>{text}
                    <tr><td class=d><a href=/r>Hozzászólok</a>"""
                )
            )
        ),
    ],
    ids=["boxes", "no boxes", "rows"],
)
def test_a_thread_needs_no_known_name_or_address(content):
    doc = page(content)
    assert messages(doc) == TEXTS
    assert doc.text.split("\n\n") == TEXTS


@pytest.mark.parametrize(
    "template",
    [
        "<div><p><b>{name}</b> <a href=#t>00:1{n}:30</a></p><p>{text}</p></div>",
        "<div><p><b>{name}</b> {day}</p><p>{text}</p></div>",
        "<div><p><a href=/v/{n}>1.{n}.0</a> {day}</p><p>{text}</p></div>",
        "<div><h2>Bake {n}</h2><p><a href=/u/{name}>{name}</a> {day}</p><p>{text}</p></div>",
        BOXED.replace("<div class=k2>", "<h4>Jazz night {n}</h4><div class=k2>"),
        BOXED.replace("<div class=k3>", "<p><b>Ward {n} has voted</b></p><div class=k3>"),
        BOXED.replace("<div class=k2>", "<p>The council closes road {n} for a week</p><div>"),
    ],
    ids=["transcript", "minutes", "changes", "blog", "events", "live report", "news"],
)
def test_dated_entries_are_no_thread(template):
    doc = page(*each(template))
    assert not find_discussion(doc._page).is_thread


@pytest.mark.parametrize(
    "above",
    [
        f"<p>{NOTICE}</p>",
        "<p>Whisk, then fry.</p><h2>Comments</h2>",
        "<ul><li>200 g of rye flour<li>2 large eggs, beaten<li>a pinch of salt<li>some warm milk</ul>",
    ],
)
def test_turns_under_a_story_are_no_thread(above):
    assert not find_discussion(page(above, *each(BOXED))._page).is_thread


def test_a_long_text_without_a_headline_is_a_story():
    doc = Document(f"<p>Home</p><p>{NOTICE * 2}</p>{''.join(each(NAMED) * 3)}")
    assert not find_discussion(doc._page).is_thread


def test_a_timeline_at_a_forum_s_address_keeps_its_dates():
    doc = page(*each("<h3>{n} March 2021</h3><p>{text}</p>"), url=FORUM)
    assert "2 March 2021" in doc.text


def test_a_notice_above_a_post_with_the_headline_as_its_subject_is_no_story():
    posts = each(NAMED, "<p class=title>Flat starter</p>")
    doc = page(f"<p>{NOTICE}</p>", *posts)
    assert messages(doc)[-4:] == TEXTS
    assert all(text in doc.text for text in TEXTS)


def test_the_last_of_loose_posts_ends_where_the_others_do():
    post = "<b>Posted by {name} on {day}</b><blockquote>{text}</blockquote><a href=/r>Up</a><hr>"
    assert messages(page(*each(post), f"<h3>House rules</h3>{NOTICE}", url=FORUM)) == TEXTS


def test_nested_replies_are_posts_of_their_own():
    first, second, third, fourth = each(BOXED)
    tree = f"<div class=n>{first}<div class=k>{second}<div class=k>{third}</div></div></div>"
    assert messages(page(tree, f"<div class=n>{fourth}</div>", url=FORUM)) == TEXTS


def test_a_column_of_the_layout_is_no_post():
    side = f"<td><p>Updated 1 March 2021</p><p>{NOTICE}</p></td>"
    doc = Document(f"<table><tr>{side}<td><h1>Flat</h1>{''.join(each(BOXED))}</table>", url=FORUM)
    assert messages(doc) == TEXTS


def test_an_opening_message_keeps_its_greeting_and_its_last_line():
    lines = ["Hello all,", " ".join(TEXTS[:2]), "Any ideas?"]
    opening = "<p>mara, 1 March 2021</p><div>" + "".join(f"<p>{x}</p>" for x in lines) + "</div>"
    doc = page(opening, *each(NAMED)[1:], url=FORUM)
    assert messages(doc)[0] == "\n\n".join(lines)


def test_comments_on_a_story_in_a_forum_s_box_are_replies():
    comment = """<div class=comment><p class=submitted>{name}, {day}</p>
        <div class=field-name-comment-body>{text}</div></div>"""
    opening = f"<p>mara, 1 March 2021</p><p>{NOTICE * 2}</p>"
    doc = page(f"<div class=node-forum>{opening}{''.join(each(comment))}</div>")
    assert messages(doc)[1:] == TEXTS


def test_a_message_keeps_the_paragraph_in_front_of_its_inner_box():
    post = """<div class=post><p class=author>{name}</p><time>{day}</time><div class=body>
        <p>{n}. {text} {text}</p><div class=more-content>{text} {extra}</div></div></div>"""
    found = messages(page(*each(post, NOTICE * 3), url=FORUM))
    assert [text[:2] for text in found] == ["1.", "2.", "3.", "4."]
