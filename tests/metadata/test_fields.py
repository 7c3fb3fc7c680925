"""The smaller fields, and what `explain` says of every field."""

from pathlib import Path

import lxml.html
import pytest

from lazyextract import Document
from lazyextract.fields import HEAD_FIELDS

URL = "https://example.com/news/ferry"
CASES = sorted((Path(__file__).parents[1] / "cases").glob("*.html"))


def script(text):
    return f"<script type=application/ld+json>{text}</script>"


@pytest.mark.parametrize(
    ("field", "html", "value"),
    [
        ("publisher", "<meta property=og:site_name content=Post>", "Post"),
        ("publisher", script('{"@type": "Article", "publisher": {"name": "Post"}}'), "Post"),
        ("publisher", script('{"@type": "WebSite", "name": "Post"}'), "Post"),
        ("publisher", "<title>Ferry returns | Post</title>", "Post"),
        ("publisher", "<title>Ferry returns - at last</title>", None),
        ("publisher", "<meta property=article:publisher content=https://example.org/p>", None),
        ("copyright", "<p>© 2019–2024 Valley Post. All rights reserved.", "Valley Post"),
        ("copyright", "<p>Valley Post &copy; 2024 | Privacy", "Valley Post"),
        ("copyright", "<p><span>Copyright 2024</span> <a>A. Reed</a></p>", "A. Reed"),
        ("copyright", "<p>© 2024 Valley Post</p><p>Forum software © 2020 Boardy", "Valley Post"),
        ("copyright", "<meta name=copyright content='(c) Valley Post'>", "Valley Post"),
        ("copyright", "<figure><figcaption>© 2024 Li Wei</figcaption></figure>", None),
        ("copyright", "<p>Copyright law is changing.</p><script>/* © 2020 Lib */</script>", None),
        ("description", "<meta name=Description content=' Back\non Monday '>", "Back on Monday"),
        ("description", "<meta property=og:description content='<p>Back</p>'>", "Back"),
        ("description", "<p>The ferry is back.</p>", None),
        ("keywords", "<meta name=keywords content='ferry, river;Ferry,,'>", ["ferry", "river"]),
        ("keywords", "<meta name=keywords content=渡船，河流>", ["渡船", "河流"]),
        ("keywords", script('{"@type": "Article", "keywords": ["a, b", "c"]}'), ["a, b", "c"]),
        ("tags", "<meta property=article:tag content=a><a rel=tag href=/x>#b</a>", ["a", "b"]),
        ("tags", "<a href=/tag/a>a</a><aside><a href=/tag/b>b</a></aside>", ["a"]),
        ("tags", "<a href=https://example.org/tag/a>a</a>", []),
        ("tags", "".join(f"<a rel=tag>t{number}</a>" for number in range(40)), []),
        ("canonical_link", "<link rel=Canonical href=/a>", "https://example.com/a"),
        ("canonical_link", "<meta property=og:url content=//example.org>", "https://example.org"),
        ("canonical_link", "<link rel=canonical href='javascript:go()'>", None),
        ("favicon", "<link rel='shortcut icon' href=/i.ico>", "https://example.com/i.ico"),
        ("favicon", "<link rel=icon href=data:,>", None),
        ("favicon", "<p>Ferry</p>", None),
        ("image", "<meta name=twitter:image content=a.jpg>", "https://example.com/news/a.jpg"),
        ("image", "<meta property=og:image content=undefined>", None),
        (
            "image",
            "<meta property=og:image content=/logo.png><meta name=twitter:image content=/a.jpg>",
            "https://example.com/a.jpg",
        ),
        (
            "image",
            script('{"@type": "Article", "image": [{"url": "/a.jpg"}, "/b.jpg"]}'),
            "https://example.com/a.jpg",
        ),
    ],
)
def test_values(field, html, value):
    assert getattr(Document(html, url=URL), field) == value


def test_explain_gives_the_winner_first_and_why_the_others_lost():
    doc = Document(
        "<meta name=author content='Li Wei'><meta property=article:author content=https://a.example>"
        "<h1>Ferry returns</h1><p class=byline>By Ada Reed, Editor</p>"
    )
    winner, *others = doc.explain("author").candidates
    assert (winner.value, winner.source) == (["Ada Reed"], "p.byline")
    assert winner.snippet == "By Ada Reed, Editor"
    notes = {candidate.source: candidate.note for candidate in others}
    assert notes['meta[name="author"]'] == "outranked"
    assert notes['meta[property="article:author"]'] == "an address, not a name"


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_explain_agrees_with_the_value(path):
    doc = Document.from_file(path)
    for field in set(HEAD_FIELDS) - {"url", "lang"}:
        assert doc.explain(field).value == getattr(doc, field)


def test_changing_an_explanation_changes_no_value():
    doc = Document("<meta name=author content='Li Wei'>")
    doc.explain("author").value.clear()
    assert doc.author == ["Li Wei"]


def test_a_tree_of_the_callers_may_hold_comments():
    doc = Document(
        lxml.html.document_fromstring(
            "<h1>Ferry<!-- a --> returns</h1><p><!-- b --><a rel=author>Ada Reed</a></p>"
            "<p>© 2024<!-- c --> Valley Post</p><!-- © 2020 Theme Shop -->"
        )
    )
    assert (doc.title, doc.author, doc.copyright) == ("Ferry returns", ["Ada Reed"], "Valley Post")
