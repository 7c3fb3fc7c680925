import json
import runpy
from pathlib import Path
from urllib.parse import urljoin

import pytest

from lazyextract import Document, FetchError, follow_pages
from lazyextract.cli import main
from tests.web.server import article, redirect

SITE = "https://example.com"


@pytest.mark.parametrize(
    ("here", "there", "markup"),
    [
        ("/story", "/story?page=2", '<link rel="next" href="{}">'),
        ("/story?utm_source=x", "/story?page=2", '<a href="{}">Next ›</a>'),
        ("/story?page=2", "?page=3", '<a href="?page=1">1</a><a href="{}">3</a>'),
        ("/story", "?page=1", '<a href="?page=2">3</a><a href="{}">2</a>'),
        ("/story", "?page=2", '<a href="?page=1">1</a><a href="{}">2</a>'),
        ("/2024/story/", "/2024/story/2/", '<a href="{}"><span>Page</span> 2</a>'),
        ("/ferry-returns/2/", "/ferry-returns/3/", '<a rel="next" href="{}">More</a>'),
        ("/story-4711.html", "/story-4711-2.html", '<a href="{}">Nächste Seite</a>'),
        ("/artikel", "/artikel/seite-2", '<a href="{}" aria-label="Weiter"><svg></svg></a>'),
        ("/threads/ferry.81/page-2", "/threads/ferry.81/page-3", '<a href="{}">Next</a>'),
        ("/viewtopic.php?t=7", "/viewtopic.php?t=7&start=20", '<a href="{}" rel="next">»</a>'),
        ("/news/123", "/news/123?p=2", '<a href="{}">次へ</a>'),
        ("/story/page1.html", "/story/page2.html", '<a href="{}">Next page</a>'),
        ("/gates.html", "/gates.html?p=2", '<a href="{}">Próximo</a>'),
        ("/gates", "/gates?sort=new&page=2", '<a href="{}">2</a>'),
        ("/s?q=oak&page=2&t=1", "/s?q=oak&page=3&t=2", '<a href="{}">▶</a>'),
        ("/blog/", "/blog/page/2/", '<a href="{}">Vanemad postitused</a>'),
        ("/forum/", "/forum/index2.html", '<a href="{}"><img src="a.gif" alt="Next"></a>'),
        (
            "/",
            "/list/b7",
            '<p><b>1</b> <a href="{0}">2</a> <a href="/list/c">3</a> <a href="{0}">»</a>',
        ),
        (
            "/x",
            "/y?page=5",
            '<ul><li class=active><a href="/y?page=4">4</a><li><a href="{}">5</a></ul>',
        ),
        ("/story", "/story-continued", '<a href="{}">Next page »</a>'),
    ],
)
def test_next_page(here, there, markup):
    doc = Document(article("Ferry", body=markup.format(there)), url=SITE + here)
    assert doc.next_page == urljoin(SITE + here, there)


@pytest.mark.parametrize(
    ("here", "markup"),
    [
        ("/ferry", '<link rel="next" href="/lighthouse" title="The lighthouse">'),
        ("/ferry", '<a rel="next" href="/lighthouse">Next</a>'),
        ("/ferry", '<a rel="next" href="/ferry-2">Next post</a>'),
        ("/ferry/", '<a rel="next" href="/ferry-2/">The ferry, a year later</a>'),
        ("/posts/2", '<a rel="next" href="/posts/3">Next</a>'),
        ("/?p=41", '<a rel="next" href="/?p=42">Next</a>'),
        ("/2024/05/06", '<a rel="next" href="/2024/05/07">Next</a>'),
        ("/ferry", '<a href="/ferry/comment-page-2/">Next</a>'),
        ("/ferry", '<a href="/ferry?comment_page=2">2</a>'),
        ("/ferry", '<a href="/category/page/2">Next page</a>'),
        ("/ferry", '<a href="https://example.org/ferry?page=2">Next page</a>'),
        ("/ferry", '<a href="#page-2">Next page</a><a href="javascript:go(2)">Next page</a>'),
        ("/ferry?page=3", '<a href="?page=2">2</a><a href="?page=3">3</a>'),
        ("/read?id=5", '<a rel="next" href="/read?id=6&page=1">Next</a>'),
        ("/read?id=5", '<a rel="next" href="/read?id=6&from=5">Next</a>'),
        ("/ferry", '<p>6 <a href="/2024/05/07">7</a> <a href="/2024/05/08">8</a></p>'),
        ("/ferry", '<div id=comments><p>1 <a href="/talk?page=2">2</a></p></div>'),
        ("/x", '<p><a href="/y?page=1">1</a> <a href="/y?page=2">2</a> <b>3</b></p>'),
        ("/ferry", '<a href="http://[oops">Next</a>'),
    ],
)
def test_no_next_page(here, markup):
    assert Document(article("Ferry", body=markup), url=SITE + here).next_page is None


def test_page_without_an_address():
    assert Document('<a rel="next" href="/a?page=2">Next</a>').next_page == "/a?page=2"
    assert Document('<a rel="next" href="/lighthouse">Next</a>').next_page is None


def serve_story(server, count):
    for number in range(1, count + 1):
        link = f'<link rel="next" href="/story?page={number + 1}">' if number < count else ""
        server.add(f"/story?page={number}", article(f"Part {number}", link))
    return f"{server.url}/story?page=1"


def test_follow_pages_up_to_the_limit(server):
    doc = Document.from_url(serve_story(server, 3))
    assert (doc.next_page, len(server.requests)) == (f"{server.url}/story?page=2", 1)
    assert [page.title for page in follow_pages(doc)] == ["Part 1", "Part 2", "Part 3"]
    assert [page.title for page in follow_pages(doc, limit=2)] == ["Part 1", "Part 2"]


def test_loop_ends(server):
    url = serve_story(server, 4)
    server.add("/story?page=3", redirect("/story?page=1"))
    assert len(follow_pages(Document.from_url(url))) == 2


def test_missing_page_is_an_error(server):
    url = serve_story(server, 2)
    del server.routes["/story?page=2"]
    with pytest.raises(FetchError, match="404"):
        follow_pages(Document.from_url(url))


def test_command_line_joins_the_content(server, capsys):
    assert main([serve_story(server, 2), "--follow-pages", "--fields", "title,text"]) == 0
    record = json.loads(capsys.readouterr().out)
    assert record["title"] == "Part 1"
    assert "by now.\n\nThe story of Part 2" in record["text"]


def serve_shop(server):
    """Three pages of six gates. The first gate is pinned to every page."""
    card = """<li class=product-card><a href=/gate/{0}><img src=/{0}.jpg><h3>Oak gate {0}</h3></a>
        <div class=price>€1{0}.50</div></li>"""
    for number in range(3):
        cards = "".join(map(card.format, [0, *range(5 * number + 1, 5 * number + 6)]))
        pager = f"<a href='/gates?page={number + 2}'>Next</a>" if number < 2 else ""
        html = f"<title>Gates</title><h1>Gates</h1><ul class=product-grid>{cards}</ul>{pager}"
        server.add(f"/gates?page={number + 1}", html)
    return f"{server.url}/gates?page=1"


def test_command_line_joins_the_entries(server, capsys):
    assert main([serve_shop(server), "--follow-pages", "--fields", "entries"]) == 0
    entries = json.loads(capsys.readouterr().out)["entries"]
    assert [entry["title"] for entry in entries] == [f"Oak gate {n}" for n in range(16)]


def test_command_line_joins_the_posts(server, capsys):
    post = """<div class=post id=p{0}><a class=username href=/u/{0}>user{0}</a>
        <time>2024-03-0{0} 10:30</time><div class=content>The outboard stalled {0} times on the
        way to the island, and I do not know why it does that.</div></div>"""
    for number, posts in enumerate([(1, 2, 3), (1, 4, 5)], 1):
        pager = "<a href='/topic?page=2'>2</a>"
        server.add(
            f"/topic?page={number}", f"<h1>Why?</h1>{''.join(map(post.format, posts))}{pager}"
        )
    assert main([f"{server.url}/topic?page=1", "--follow-pages", "--fields", "posts"]) == 0
    posts = json.loads(capsys.readouterr().out)["posts"]
    assert [post["author"] for post in posts] == [f"user{n}" for n in range(1, 6)]


def test_a_length_limits_the_joined_markdown(server, capsys):
    flags = "--follow-pages -f markdown --title --max-length 520".split()
    assert main([serve_story(server, 3), *flags]) == 0
    markdown = capsys.readouterr().out
    assert markdown.count("# ") == 1
    assert markdown.count("The story of") == 2
    assert len(markdown) <= 521


def test_the_example_turns_a_category_into_a_table(server, capsys, monkeypatch):
    monkeypatch.setattr("sys.argv", ["shop_to_table.py", serve_shop(server)])
    runpy.run_path(str(Path(__file__).parents[2] / "examples" / "shop_to_table.py"))
    header, *rows = capsys.readouterr().out.splitlines()
    assert header == "title,price,currency,url"
    assert rows == [f"Oak gate {n},1{n}.50,EUR,{server.url}/gate/{n}" for n in range(16)]
