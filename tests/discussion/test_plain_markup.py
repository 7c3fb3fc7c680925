"""Comments and threads in plain markup, with no telling address; on model-written pages."""

import pytest

from lazyextract import Document
from lazyextract.content.posts import find_discussion
from lazyextract.page.blocks import page_layout

STORY = "The ferry is back in service, and it will run on every day of the week from now on. " * 3
POSTS = [
    ("mara", "My starter has stopped rising, and I have not changed the flour. What should I try?"),
    ("Ada Reed", "Move the jar somewhere warmer, such as the top of the fridge or a sunny shelf."),
    ("rye_guy", "I had the same in March 2020, and a week of filtered water was all that it took."),
    ("mara", "Thanks, that did it!"),
]
FOOTER = "<footer><p>Everything here belongs to the people who wrote it, and may not be copied.</p>"
DAY = "3 March 2021"


def filled(template, posts=POSTS):
    return "".join(template.format(name=name, text=text, day=DAY) for name, text in posts)


def article(after):
    story = f"<article><h1>Ferry returns</h1><p>{STORY}</p><p>{STORY}</p></article>"
    return Document(f"<html lang=en><body><main>{story}{after}</main>{FOOTER}")


def page(content):
    return Document(f"<html lang=en><body><main><h1>Flat starter</h1>{content}</main>{FOOTER}")


def texts(doc, indices):
    blocks = page_layout(doc._page).blocks
    return " ".join(blocks[index].text for index in indices)


def bodies(doc):
    return [texts(doc, post.body) for post in find_discussion(doc._page).posts]


SECTIONS = {
    "named": "<section id=comments><h2>Comments</h2>{}</section>",
    "titled": "<div><h2>4 responses</h2>{}</div>",
    "bare heading": "<h2>Comments</h2>{}",
}
APART = {
    "inline author": "<div class=comment><span class=author>{name}</span><p>{text}</p></div>",
    "linked author": "<div><span class=author><a href=/x>{name}</a></span><p>{text}</p></div>",
    "bold and time": "<div class=comment><b>{name}</b> <time>3 March</time><p>{text}</p></div>",
    "heading and date": "<article><h4>{name}</h4><small>{day}</small><p>{text}</p></article>",
    "microdata": """<div itemprop=comment><span itemprop=author>{name}</span>
        <div itemprop=text>{text}</div></div>""",
    "short date": "<div class=comment><div>{name}</div><div>20h</div><p>{text}</p></div>",
    "says": "<div><p>{name} says:</p><p>{text}</p></div>",
    "signed below": "<div class=comment><p>{text}</p><footer>{name}, {day}</footer></div>",
    "no boxes": "<p><b>{name}</b> on {day}</p><p>{text}</p>",
    "table": "<table><tr><td>{name}<br>{day}</td><td>{text}</td></tr></table>",
}
TOGETHER = {
    "marked name": "<div class=comment><p><span class=comment-author>{name}</span> {text}</div>",
    "bold name": "<li><b>{name}</b>: {text}</li>",
    "name above": "<p><strong>{name}</strong><br>{text}</p>",
}


@pytest.mark.parametrize("count", [1, 4])
@pytest.mark.parametrize("section", SECTIONS)
@pytest.mark.parametrize("kind", [*APART, *TOGETHER])
def test_signed_comments_are_found_and_stay_out_of_the_text(kind, section, count):
    posts = POSTS[:count]
    doc = article(SECTIONS[section].format(filled((APART | TOGETHER)[kind], posts)))
    assert len(doc.comments) == count
    for comment, (_, text) in zip(doc.comments, posts, strict=True):
        assert comment.text == text if kind in APART else comment.text.endswith(text)
        assert text not in doc.text
    assert "ferry is back" in doc.text


@pytest.mark.parametrize(
    ("around", "template"),
    [
        ("<ul>{}</ul>", "<li>{text}</li>"),
        ("<dl>{}</dl>", "<dt>{name}</dt><dd>{text}</dd>"),
        ("{}", "<h4>{name}</h4><p>{text}</p>"),
        ("{}", "<div class=comment>{text}</div>"),
    ],
)
def test_a_plain_list_in_the_comments_section(around, template):
    doc = article(SECTIONS["named"].format(around.format(filled(template))))
    assert bodies(doc) == [text for _, text in POSTS]


@pytest.mark.parametrize(
    "notice",
    [
        "<p>Comments are closed, because this story is more than a month old.</p>",
        "<h3>Your opinion</h3><p>Loading the form, which may take a moment.</p>",
        "<div><p>House rules</p><ol><li>Be kind to others.</li><li>Stay on topic.</li></ol></div>",
    ],
)
def test_a_notice_is_in_the_section_but_is_no_comment(notice):
    doc = article(SECTIONS["named"].format(notice))
    assert doc.comments == []
    assert texts(doc, find_discussion(doc._page).section).startswith("Comments ")


@pytest.mark.parametrize(
    "chapter", ["<section id={0}><h2>{1}</h2>{2}</section>", "<h2>{1}</h2>{2}"]
)
def test_a_chapter_about_comments_is_no_comments_section(chapter):
    rules = f"<p>{STORY}</p><ul><li><b>Line</b>: from a hash on.</li><li><b>Block</b>: none.</ul>"
    doc = page("".join(chapter.format(t.lower(), t, rules) for t in ("Names", "Comments")))
    assert doc.comments == []
    assert not find_discussion(doc._page).section


@pytest.mark.parametrize(
    "template",
    [
        """<form><div class=post><div class=author>{name}</div><div class=date>{day}</div>
        <div class=content>{text}</div><button>Quote</button></div></form>""",
        """<table><tr><td class=user><a href=/member.php?u=1>{name}</a><br>Posts: 12</td>
        <td class=msg>{text}</td></tr></table>""",
        """<article class=message><h4><a href=/members/x>{name}</a></h4><time>Mar 3</time>
        <p>{text}</p></article>""",
        "<div class=reply><p>{name} wrote on {day}:</p><div class=md><p>{text}</p></div></div>",
        "<div><div><a href=/users/7>{name}</a> {day}</div><p>{text}</p></div>",
        """<div class=post><p class=author>{name}</p><div class=content><p>{text}</p>
        <p>Edited August 26 by {name}</p></div></div>""",
        "<div class=post><b>{name}</b><div>{day}</div><p>{text}</p></div>",
        "<div class=post><p>{text}</p><p class=author>{name}</p></div>",
        """<div class=post><h3>Re: Flat starter</h3><p class=author>{name}</p>
        <div class=content>{text}</div></div>""",
    ],
)
def test_signed_messages_that_fill_the_page_are_a_thread(template):
    doc = page(filled(template))
    assert find_discussion(doc._page).is_thread
    assert doc.text.split("\n\n") == [text for _, text in POSTS]


@pytest.mark.parametrize(
    "template",
    [
        """<article class=post><h2><a href=/a>Rye</a></h2><p class=author>{name}</p>
        <time>{day}</time><p>{text}</p></article>""",
        """<div class=post><a href=/a>What we baked over the long weekend</a>
        <p class=author>{name}</p><p>{text}</p></div>""",
        "<div class=review><p class=author>{name}</p><time>{day}</time><p>{text}</p></div>",
        "<div><p class=author>{name}</p><p>★★★★☆</p><time>{day}</time><p>{text}</p></div>",
        "<div class=card><h4 class=name>{name}</h4><p>{text}</p></div>",
        "<div class=event><p class=name>{name}</p><p class=date>{day}</p><p>{text}</p></div>",
        "<div class=saying><p>{text}</p><p class=author>{name}</p></div>",
    ],
    ids=["blog index", "teasers", "reviews", "stars", "team", "events", "sayings"],
)
def test_other_lists_are_no_threads(template):
    assert not find_discussion(page(filled(template))._page).is_thread


def test_a_count_of_comments_above_an_article_opens_no_section():
    parts = filled("<h4>{name}</h4><p>{text}</p>") + f"<p>{STORY}</p>" * 3
    doc = page(f"<p>{STORY}</p><h3>4 comments</h3>{parts}")
    assert doc.comments == []
    assert not find_discussion(doc._page).section


def test_a_long_opening_post_with_one_reply_is_a_thread():
    post = "<div class=post><p class=author>{name}</p>{text}</div>"
    doc = page(filled(post, [("mara", f"<p>{STORY}</p>" * 12), POSTS[1]]))
    assert [comment.text for comment in doc.comments] == [POSTS[1][1]]


def test_messages_under_an_article_are_no_thread():
    doc = article(
        filled("<div class=post><p class=author>{name}</p><p>{text}</p></div>", POSTS * 9)
    )
    assert not find_discussion(doc._page).is_thread
