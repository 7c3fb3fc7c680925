"""Reader comments and forum threads, on model-written pages."""

from datetime import date

import pytest

from lazyextract import Comment, Document
from lazyextract.content.posts import find_discussion
from lazyextract.page.blocks import page_layout

STORY = "The ferry is back in service, and it will run on every day of the week from now on. " * 3
QUESTION = "My starter has stopped rising, and I have not changed the flour. What should I try?"
POSTS = [
    ("Ada Reed", "2024-03-05", "Move the jar somewhere warmer, such as the top of the fridge."),
    ("rye_guy", "2024-03-06", "Try filtered water for a week, because chlorine can slow it down."),
    ("Noor", "2024-03-07", "Feed it twice a day until it doubles again, and then go back to once."),
]
COMMENTS = [Comment(text, name, date.fromisoformat(day)) for name, day, text in POSTS]
FORUM_POST = """<div class="post" id="p{day}"><dl class="postprofile">
<dt><a class="username" href="/u/1">{name}</a></dt><dd>Joined: 2011-01-01</dd>
<dd>Posts: 12</dd></dl>
<div class="postbody"><p class="meta">{day} 10:30</p><div class="content">{text}</div>
<div class="signature">Baking badly since the day I could reach the oven door.</div>
<ul class="buttons"><li><a href="#">Quote</a></li></ul></div></div>"""


def filled(template, posts=POSTS):
    return "".join(template.format(name=name, day=day, text=text) for name, day, text in posts)


def article(after, **keywords):
    story = f"<article><h1>Ferry returns</h1><p>{STORY}</p><p>{STORY}</p></article>"
    return Document(f"<html lang=en><body>{story}{after}", **keywords)


def thread(posts, **keywords):
    return Document(f"<html lang=en><body><h1>Flat starter</h1><div>{posts}</div>", **keywords)


def bodies(doc):
    blocks = page_layout(doc._page).blocks
    return [
        " ".join(blocks[i].text for i in post.body) for post in find_discussion(doc._page).posts
    ]


@pytest.mark.parametrize(
    "template",
    [
        """<li class="comment"><article class="comment-body"><footer class="comment-meta">
        <b class="fn">{name}</b> says: <time datetime="{day}">some time ago</time></footer>
        <div class="comment-content"><p>{text}</p></div><div class="reply"><a>Reply</a></div>
        </article></li>""",
        "<li id=comment-7><cite>{name}</cite> on {day}<p>{text}</p><p><a href=#>Reply</a></p></li>",
        """<dt class=comment><b class=comment_author>{name}</b> {day}</dt>
        <dd class=comment><p>{text}</p></dd>""",
        """<div class=KommentarItem><div class=autor>{name}</div><div class=datum>{day}</div>
        <div class=kommentartext>{text}</div></div>""",
        "<div class=x1><div><a href=/users/7>{name}</a> {day}</div><p class=x2>{text}</p></div>",
    ],
    ids=["named parts", "bare parts", "byline in front", "German", "unnamed siblings"],
)
def test_comments_come_with_author_and_date_and_stay_out_of_the_text(template):
    doc = article(f"<section id=comments><h2>Comments</h2>{filled(template)}</section>")
    assert doc.comments == COMMENTS
    assert "ferry is back" in doc.text
    assert not any(comment.text in doc.text for comment in COMMENTS)


def test_a_nested_reply_is_a_comment_of_its_own():
    opened = "<ul><li class=comment><div class=author>{name}</div><time>{day}</time><p>{text}</p>"
    assert article(filled(opened)).comments == COMMENTS


def test_replies_nested_past_the_recursion_limit():
    reply = "<div class=comment><div class=author>Noor</div><p>I agree with that.</p>"
    assert len(article(reply * 1500).comments) == 1500


@pytest.mark.parametrize(
    "after",
    [
        """<div id=comments><form><div class=comment-form-comment><p>Your address stays private.</p>
        <p class=comment-form-author>Name</p><textarea></textarea></div></form></div>""",
        filled("<li class=recentcomments><span class=author>{name}</span><p>{text}</p></li>"),
        filled("<div class='post category-comment'><time>{day}</time><p>{text}</p></div>"),
    ],
    ids=["the form", "a sidebar", "teasers"],
)
def test_what_is_no_comment(after):
    assert article(after).comments == []


def test_many_comments_do_not_make_an_article_a_thread():
    comment = "<div class=comment><p class=author>{name}</p><p>{text}</p></div>"
    doc = article(filled(comment, POSTS * 20), url="https://example.com/topic/ferries")
    assert len(doc.comments) == 60
    assert not find_discussion(doc._page).is_thread


def test_a_thread_keeps_every_post_and_its_replies_are_the_comments():
    doc = thread(filled(FORUM_POST, [("Sam", "2024-03-04", QUESTION), *POSTS]))
    assert doc.text.split("\n\n") == [QUESTION, *(text for *_, text in POSTS)]
    assert doc.comments == COMMENTS


def test_a_question_with_a_template_of_its_own_opens_the_thread():
    answer = "<div class=answer><div class=text>{text}</div><p class=author>{name}</p></div>"
    declared = '<script type="application/ld+json">{"@type": "QAPage"}</script>'
    doc = thread(f"{declared}<div class=question-body>{QUESTION}</div>{filled(answer)}")
    assert bodies(doc) == [QUESTION, *(text for *_, text in POSTS)]


def test_a_forum_address_finds_posts_whose_names_say_nothing():
    posts = filled("<div class=a1><div>{name} {day}</div><div class=b2>{text}</div></div>")
    assert bodies(thread(posts)) == []
    assert bodies(thread(posts, url="https://example.com/forum/7")) == [text for *_, text in POSTS]


def test_only_quotations_of_earlier_posts_are_dropped():
    echo = f"<blockquote><div>Sam wrote:</div><div>{QUESTION}</div></blockquote>Wait."
    book = "<blockquote>A starter is happiest at the warmth of a summer day.</blockquote>So do I."
    posts = [("Sam", "2024-03-04", text) for text in (QUESTION, echo, book)]
    assert bodies(thread(filled(FORUM_POST, posts))) == [
        QUESTION,
        "Wait.",
        "A starter is happiest at the warmth of a summer day. So do I.",
    ]


def test_a_quotation_that_is_mostly_new_stays_though_one_sentence_was_said_before():
    new = [f"On day {day} the jar should be fed with rye flour." for day in range(1, 5)]
    guide = f"<blockquote><p>{QUESTION}</p><p>{' '.join(new)}</p></blockquote>Try that."
    posts = [("Sam", "2024-03-04", text) for text in (QUESTION, guide, "Thank you, I will.")]
    assert all(sentence in thread(filled(FORUM_POST, posts)).text for sentence in new)
