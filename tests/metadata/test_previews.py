"""Feeds, icons, media, categories and the licence, as far as possible from the head alone."""

import json

import pytest

from lazyextract import Document, Image, Options, Rules

SITE = "https://example.com"
LICENCE = "https://creativecommons.org/licenses/by/4.0/"


def page(head="", body="", **options):
    html = f"<head><title>Oak gates</title>{head}</head><body><h1>Oak gates</h1>{body}"
    return Document(html, url=f"{SITE}/news/gates", options=Options(**options))


def head(html):
    return page(html, head_only=True)


def script(kind, **properties):
    return f"<script type=application/ld+json>{json.dumps({'@type': kind, **properties})}</script>"


def test_a_page_that_declares_nothing():
    found = page().to_dict(["feeds", "icons", "video", "audio", "categories", "license"])
    assert list(found.values()) == [[], [], None, None, [], None]


def test_feeds():
    doc = head("""<link rel=alternate type=application/rss+xml href=/rss>
        <link rel=alternate type="application/atom+xml; charset=utf-8" href=atom>
        <link rel=alternate type=application/feed+json href=/feed.json>
        <link rel=alternate type=application/rss+xml href=/rss>
        <link rel=alternate type=application/rss+xml href="javascript:go()">
        <link rel=alternate type=application/json href=/wp-json/wp/v2/posts/1>
        <link rel=alternate type=text/xml+oembed href=/embed><link rel=alternate href=/de>""")
    assert doc.feeds == [f"{SITE}/rss", f"{SITE}/news/atom", f"{SITE}/feed.json"]


def test_icons_come_largest_first():
    doc = head("""<link rel="shortcut icon" href=/a.ico sizes=any>
        <link rel=icon href=/b.png sizes="16x16 32x32">
        <link rel=apple-touch-icon href=/c.png sizes=180x180><link rel=icon href=/d.svg sizes=any>""")
    assert doc.icons == [
        Image(f"{SITE}/d.svg"),
        Image(f"{SITE}/c.png", width=180, height=180),
        Image(f"{SITE}/b.png", width=32, height=32),
        Image(f"{SITE}/a.ico"),
    ]


@pytest.mark.parametrize(
    ("html", "video", "audio"),
    [
        ("<meta property=og:video content=/a><meta property=og:audio content=/b>", "/a", "/b"),
        (script("VideoObject", embedUrl="/player", contentUrl="/a"), "/a", None),
        (script("Article", video={"@type": "VideoObject", "embedUrl": "/a"}), "/a", None),
        (script("Article", audio={"contentUrl": "/b"}), None, "/b"),
        (
            script(
                "PodcastEpisode", associatedMedia={"@type": "MediaObject", "contentUrl": "/b.mp3"}
            ),
            None,
            "/b.mp3",
        ),
        ("<meta name=twitter:player content=/a>", "/a", None),
        ("<meta name=twitter:player:stream content=/b.mp3>", None, "/b.mp3"),
        (
            script("VideoObject", name="One", contentUrl="/1") + script("VideoObject", name="Two"),
            None,
            None,
        ),
    ],
)
def test_media(html, video, audio):
    doc = head(html)
    assert (doc.video, doc.audio) == (video and SITE + video, audio and SITE + audio)


CRUMBS = [("Fen Courier", "/"), ("News", "/news"), ("Canals", "/canals"), ("Oak gates", None)]
TRAIL = [{"position": at, "name": name, "item": to} for at, (name, to) in enumerate(CRUMBS)]


@pytest.mark.parametrize(
    "html",
    [
        "<meta property=article:section content=News><meta property=article:section content=Canals>",
        script("Article", articleSection=["News", "Canals", "Uncategorized"]),
        script("Product", category="News > Canals"),
        script("BreadcrumbList", itemListElement=TRAIL[::-1]),
    ],
)
def test_declared_categories(html):
    assert head(html).categories == ["News", "Canals"]


@pytest.mark.parametrize(
    "html",
    [
        "<nav aria-label=Breadcrumb><a href=/>Start</a> › <a href=/news>News</a> › "
        "<a href=/canals>Canals</a> › <a href=/news/gates>This story</a></nav>",
        "<a rel='category tag' href=/1>News</a> <a rel=category href=/2>Canals</a>"
        "<div class=sidebar><a rel=category href=/3>Sport</a></div>",
    ],
)
def test_shown_categories(html):
    assert page(body=html).categories == ["News", "Canals"]


@pytest.mark.parametrize(
    ("in_head", "in_body", "licence"),
    [
        ("<link rel=license href=terms>", "", f"{SITE}/news/terms"),
        (script("Article", license=LICENCE), "", LICENCE),
        ("<meta name=dc.rights content='CC BY 4.0'>", "", "CC BY 4.0"),
        ("<meta name=dc.rights content='© Fen Courier'>", "", None),
        ("", f"<a rel=license href={LICENCE}>Licence</a>", LICENCE),
        ("", f"<footer><a href={LICENCE}>Some rights reserved</a></footer>", LICENCE),
        ("", f"<figure><figcaption><a rel=license href={LICENCE}>CC</a></figure>", None),
        ("", f"<p>The museum chose <a href={LICENCE}>a free licence</a>.</p>", None),
    ],
)
def test_licence(in_head, in_body, licence):
    assert page(in_head, in_body).license == licence


@pytest.mark.parametrize(
    ("name", "html"),
    [
        ("video", script("Article", video={"name": "Locks", "embedUrl": "/a"})),
        (
            "categories",
            "<meta property=og:site_name content='Fen Courier'>"
            + script("BreadcrumbList", itemListElement=TRAIL),
        ),
        (
            "categories",
            "<p class=crumbs><a href=/>Start</a><a href=/news>News</a><a href=#>Here</a>",
        ),
    ],
)
def test_explain_names_a_source_that_works_as_a_rule(name, html):
    winner = page(body=html).explain(name).candidates[0]
    ruled = page(body=html, rules=Rules.from_dict({"*": {name: winner.source}})).explain(name)
    assert (ruled.value, ruled.candidates[0].score) == (winner.value, 1)


def test_rules_correct_them():
    rules = {"feeds": "a::attr(href)", "icons": "img", "video": "video::attr(src)"}
    rules |= {"audio": "a::attr(href)", "categories": "b", "license": "i"}
    body = "<a href=/rss>Feed</a><img src=/a.png><video src=/v></video><b>News</b><i>MIT</i>"
    doc = page(body=body, rules=Rules.from_dict({"*": rules}))
    assert (doc.feeds, doc.icons) == ([f"{SITE}/rss"], [Image(f"{SITE}/a.png")])
    assert (doc.video, doc.audio) == (f"{SITE}/v", f"{SITE}/rss")
    assert (doc.categories, doc.license) == (["News"], "MIT")


@pytest.mark.parametrize(
    "broken",
    [
        "undefined//example.com/a.jpg",
        "https://example.comundefined",
        "/img/undefined",
        "https:undefined",
        "null/a.jpg",
        "https://example.museumundefined",
        "/og/undefined-1200x630.png",
        "https://example.com/None",
        "https://example.com/{{ image }}",
        "https://example.com/",
        "https://example.comhttps://cdn.example.com/a.jpg",
        "http://localhost:3000/a.jpg",
    ],
)
def test_an_image_built_from_a_missing_value_gives_way(broken):
    sound = "https://example.com/undefined-behaviour.jpg"
    html = f'<meta property="og:image" content="{broken}"><meta name=twitter:image content={sound}>'
    assert Document(html, url="https://example.com/a").image == sound
