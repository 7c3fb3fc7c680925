"""Where a story ends, and what inside it is no part of it."""

import json

import pytest

from lazyextract import Document

STORY = [
    "The town's old lock gates will be lifted out next month and replaced with a pair of oak ones.",
    "Engineers found rot in both heel posts, and decided that patching would cost more than that.",
    "The towpath will stay open while the work goes on, although cyclists are asked to dismount.",
    "If the weather holds, the first boats should pass through the gates before the summer regatta.",
]
POOL = (
    "The council has voted to open swimming pool {} for longer, after a petition by its neighbours."
)


def paragraphs(texts):
    return "".join(f"<p>{text}</p>" for text in texts)


def story(middle="", end="", after="", texts=STORY, declared=None):
    data = json.dumps(declared or {"@type": "NewsArticle"})
    return Document(
        f"<html lang=en><title>New gates</title><script type=application/ld+json>{data}</script>"
        f"<main><article><h1>New gates</h1><p class=byline>By Ada Reed, 5 March 2024</p>"
        f"{paragraphs(texts[:2])}{middle}{paragraphs(texts[2:])}{end}</article>{after}</main>",
        url="https://example.com/gates",
    )


def several(template, count=5, length=3):
    bodies = (paragraphs(POOL.format(f"{n}{k}") for k in range(length)) for n in range(count))
    return "".join(template.format(n=n + 1, body=body) for n, body in enumerate(bodies))


TEASERS = several("<div><div><a href=/{n}>Pool {n} opens for longer</a></div>{body}</div>", 8, 2)
TERMS = "Jutun saa julkaista uudelleen, kunhan kirjoittaja ja lehti mainitaan eikä tekstiä muuteta."
PARTS = {
    "articles": {
        "after": several("<article><h1>Pool {n}</h1><p>By Li Wei</p>{body}</article>"),
    },
    "linked headlines": {"after": several("<div><h2><a href=/{n}>Pool {n}</a></h2>{body}</div>")},
    "flat stream": {"end": several("<h2>Pool {n}</h2><p>By Li Wei | {n} March 2024</p>{body}")},
    "teasers": {"after": f"<div>{TEASERS}</div>"},
    "gallery": {
        "end": f"<div class=gallery>{several('<div><img src={n}.jpg>{body}</div>', 9)}</div>"
    },
    "licence": {
        "end": "<div><h3>Reuse this story</h3><p>You are free to print this article under a"
        " Creative Commons licence, as long as you credit us and do not edit it.</p></div>"
    },
    "linked licence": {
        "end": f"<p>{TERMS} <a href=https://creativecommons.org/licenses/by/4.0/>Lisenssi</a></p>"
    },
    "terms with a copy": {
        "end": f"<div><p>{TERMS}</p><textarea>{' '.join(STORY)}</textarea></div>"
    },
    "note in small type": {"end": f"<p><small>{TERMS}</small></p>"},
    "note below a rule": {"end": f"<hr><p><em>{TERMS}</em></p>"},
    "player": {
        "middle": "<div><video src=a.mp4></video><p>This clip cannot be played in your browser,"
        " so please try again with a newer one.</p></div>"
    },
    "contents": {"middle": f"<ol>{several('<li><a href=#{n}>Part {n} of the work</a>')}</ol>"},
}


@pytest.mark.parametrize("name", PARTS)
def test_what_is_not_the_story_is_left_out(name):
    assert story(**PARTS[name]).text.split("\n\n") == STORY


def test_a_second_wording_of_the_headline_opens_no_other_story():
    notice = paragraphs([POOL.format(1), POOL.format(2), POOL.format(3)])
    doc = Document(
        "<meta property=article:published_time content=2024-03-05><h1>Town lock gets new gates</h1>"
        f"<div>{notice}</div><article><h2>Old town lock finally gets two new oak gates</h2>"
        f"<p class=byline>By Ada Reed, 5 March 2024</p>{paragraphs(STORY)}</article>"
    )
    assert "\n\n".join(STORY) in doc.text


@pytest.mark.parametrize(("site", "is_kept"), [("Town Forum", True), ("Town News", False)])
def test_on_a_forum_a_signed_section_is_a_reply_and_not_another_story(site, is_kept):
    reply = [POOL.format(1), POOL.format(2)]
    doc = Document(
        f"<meta property=og:site_name content='{site}'>"
        "<meta property=article:published_time content=2024-03-05>"
        f"<h1>Town lock gets new gates</h1><div>{paragraphs(STORY)}</div><section>"
        f"<h1>Swimming instead</h1><p>By Ada Reed</p><p>6 March 2024</p>{paragraphs(reply)}"
    )
    assert not doc.posts
    assert (reply[0] in doc.text) == is_kept


def test_one_paragraph_is_the_story_above_many_teasers():
    assert story(texts=STORY[:1], after=f"<div>{TEASERS}</div>").text == STORY[0]


@pytest.mark.parametrize(
    "template",
    [
        "<h2>{n}. <a href=https://pool{n}.example/>Pool number {n}</a></h2>{body}",
        "<div><time>1{n}:00</time><h2>Pool number {n}</h2>{body}</div>",
        "<section><h3>{n}. Pool number {n}</h3>{body}</section>",
    ],
    ids=["ranking", "live report", "chapters"],
)
def test_a_storys_own_sections_stay_with_their_headings(template):
    text = story(end=several(template)).text
    assert all(f"Pool number {n + 1}" in text and POOL.format(f"{n}2") in text for n in range(5))


@pytest.mark.parametrize("is_declared", [True, False])
def test_ingredients_are_kept_although_they_look_like_a_menu(is_declared):
    lines = ["2 leeks", "200 g flour", "1 tsp salt", "3 eggs"]
    items = "".join(f"<li><a href=/shop>{line}</a>" for line in lines)
    card = f"<aside><h3>{'You need' if is_declared else 'Ingredients'}</h3><ul>{items}</ul></aside>"
    declared = {"@type": "Recipe", "recipeIngredient": lines} if is_declared else None
    assert "\n".join(lines) in story(after=card, declared=declared).text


def test_a_recipes_declared_steps_are_kept_although_they_are_short():
    lines, steps = ["2 leeks", "200 g flour", "3 eggs"], ["Slice the leeks.", "Bake until brown."]
    lists = ("".join(f"<li>{line}" for line in part) for part in (lines, steps))
    declared = {"@type": "Recipe", "recipeIngredient": lines}
    declared["recipeInstructions"] = [{"@type": "HowToStep", "text": step} for step in steps]
    card = "<aside><ul>{}</ul></aside><aside class=widget><ol>{}</ol></aside>".format(*lists)
    assert "\n".join(steps) in story(after=card, declared=declared).text


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<pre>gates.open()</pre>", "gates.open()"),
        ("<p><script type='math/tex; mode=display'>h = 3</script></p>", "h = 3"),
        ("<div class=callout><p>Note</p><p hidden>" + POOL.format(1) + "</p></div>", "pool 1"),
        (f"<div hidden aria-labelledby=more><p>{POOL.format(2)}</p></div>", "pool 2"),
        (f"<hr><p><em>1. {POOL.format(3)}</em></p>", "pool 3"),
    ],
    ids=["listing", "formula", "folded callout", "folded panel", "footnote"],
)
def test_a_story_may_end_in_other_things_than_paragraphs(markup, expected):
    assert expected in story(end=markup).text
