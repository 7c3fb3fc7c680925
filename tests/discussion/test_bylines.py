"""Who wrote a post and when, from the lines around it. The pages are model-written."""

from datetime import date

import pytest

from lazyextract import Comment, Document

MESSAGE = "Feed the starter twice a day until it doubles again, and then go back to once."
STORY = "The ferry is back in service, and it will run on every day of the week from now on. " * 3
BODY = f"<div class=comment-content><p>{MESSAGE}</p></div>"
WHEN = "<div class=date>5 March 2024</div>"
FRAMES = {
    "a status named for the poster": "<div><h4><a href=/x>Ada Reed</a></h4>"
    f"<p class=poster_ip>Report</p></div>{WHEN}{BODY}",
    "an unnamed line": f"<h2>#1 2024-03-05 10:30</h2><div><b>Ada Reed</b></div>{BODY}",
    "one line with a button": "<div class=comment-author>Ada Reed 5 March 2024 - "
    f"<a href=#>Reply</a></div>{BODY}",
    "a signature with a dash": f"{BODY}<div><cite>— Ada Reed, 5 March 2024</cite></div>",
    "a date in a title": "<div class=author>Ada Reed</div>"
    f"<div><a class=timeago title=2024-03-05T10:00:00Z>then</a></div>{BODY}",
    "a bold name beside a time": "<b>Ada Reed</b> <time datetime=2024-03-05>5 March</time>" + BODY,
    "microdata": "<div><b itemprop=author><meta itemprop=name content='Ada Reed'></b>"
    f"<span class=group-name>Premium</span></div>{WHEN}{BODY}",
    "an editor first": f"{BODY}<div><div>edited 9 April 2024</div><div class=author>Noor</div></div>"
    f"<div>{WHEN}<div class=author>Ada Reed</div></div>",
    "a quotation first": "<blockquote><div class=author>Noor</div></blockquote>"
    f"<div class=author>Ada Reed</div>{WHEN}{BODY}",
}


@pytest.mark.parametrize("name", FRAMES)
def test_the_author_and_date_are_the_post_s_own(name):
    comments = "<section id=comments>" + f"<div class=comment>{FRAMES[name]}</div>" * 3
    doc = Document(f"<html lang=en><article><h1>Ferry</h1><p>{STORY}</p></article>{comments}")
    assert [(c.author, c.date) for c in doc.comments] == [("Ada Reed", date(2024, 3, 5))] * 3


@pytest.mark.parametrize(
    "name", ["<b>{}</b>:", "<b>{}:</b>", "<b>{}</b><br>", "<span class=author>{}</span>"]
)
def test_a_name_that_runs_into_the_message_is_no_part_of_it(name):
    names = ["Ada Reed", "Noor", "rye_guy"]
    items = "".join(f"<li class=comment>{name.format(each)} {MESSAGE}</li>" for each in names)
    doc = Document(f"<article><h1>Ferry</h1><p>{STORY}</p></article><ul id=comments>{items}</ul>")
    assert doc.comments == [Comment(MESSAGE, each, None) for each in names]
