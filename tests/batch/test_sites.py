import gzip
import json
from pathlib import Path

import pytest

from lazyextract.web.feeds import PageList, parse_feed
from lazyextract.web.sitemaps import parse_sitemap
from tests.web.server import article

RSS = """<?xml version="1.0"?><rss version="2.0"><channel><title>Harbour</title><item>
    <title>Ferry &amp; crew</title><link>/a</link><pubDate>Tue, 05 Mar 2024 23:30:00 -0500</pubDate>
    </item><item><title>No link</title></item></channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><title>Harbour</title><entry>
    <title type="html">&lt;b>Ferry&lt;/b> &amp;amp; crew</title><link rel="edit" href="/edit"/>
    <link href="/a"/><updated>2024-03-05T23:30:00-05:00</updated></entry></feed>"""
ITEM = {"url": "/a", "title": "Ferry & crew", "date_published": "2024-03-05T23:30:00-05:00"}
JSON_FEED = json.dumps({"title": "Harbour", "items": [ITEM, {"url": 7}, None]})
LAUGHS = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


def sitemap(*urls, root="urlset", item="url"):
    items = "".join(
        f"<{item}><loc>{url}</loc><lastmod>2024-03-05</lastmod></{item}>" for url in urls
    )
    return f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{items}</{root}>'


def index(*urls):
    return sitemap(*urls, root="sitemapindex", item="sitemap")


@pytest.fixture
def run(cli, records, server):
    for name in "abc":
        server.add(f"/{name}", article(name.upper()))

    def command(line, status=0):
        assert cli(f"{line} -o out.jsonl --fields title --workers 1 --delay 0") == status
        return records()

    return command


@pytest.mark.parametrize("feed", [RSS, ATOM, JSON_FEED], ids=["rss", "atom", "json"])
def test_feed(server, run, feed):
    (record,) = run(f"feed {server.add('/news', feed)}")
    assert (record["source"], record["title"]) == (f"{server.url}/a", "A")
    assert record["feed_title"] == "Ferry & crew"
    assert record["feed_date"] == "2024-03-05T23:30:00-05:00"


@pytest.mark.parametrize("path", ["/declared", "/atom.xml"])
def test_feed_is_found_from_the_site(server, run, path):
    server.add(path, ATOM)
    server.add(
        "/", article("Home", '<link rel="alternate" type="application/atom+xml" href="declared">')
    )
    assert [record["title"] for record in run(f"feed {server.url}")] == ["A"]


def test_feed_again_takes_only_what_is_new(server, run):
    Path("feeds.txt").write_text(server.add("/news", RSS))
    run("feed feeds.txt")
    server.add("/news", RSS.replace("<item>", "<item><link>/b</link></item><item>", 1))
    assert [record["title"] for record in run("feed feeds.txt")] == ["A", "B"]
    assert server.paths.count("/a") == 1


def test_feed_entities_are_not_expanded():
    feed = RSS.replace("<rss", f"<!DOCTYPE rss [{LAUGHS}]><rss").replace("&amp;", "&e9;")
    (entry,) = parse_feed(PageList(feed.encode()))
    assert len(entry.title) < 30


@pytest.mark.parametrize("command", ["feed", "sitemap"])
def test_site_without_one(server, run, command):
    (record,) = run(f"{command} {server.add('/', article('Home'))}", status=1)
    assert command in record["error"]


def test_feed_or_sitemap_does_not_pass_for_a_page(server, run):
    Path("map.xml").write_text(sitemap("/a"))
    records = run(f"batch map.xml {server.add('/news', RSS)}", status=1)
    assert {record["error"] for record in records} == {
        "a sitemap, not a page: `lazyextract sitemap` reads its pages",
        "a feed, not a page: `lazyextract feed` reads its pages",
    }


def test_index_of_every_kind_that_lists_itself(server, run):
    parts = [
        server.add("/1.xml", sitemap(f"{server.url}/a", f"{server.url}/1.xml")),
        server.add("/2.xml.gz", gzip.compress(sitemap(f"{server.url}/b").encode())),
        server.add("/3.txt", f"\ufeff{server.url}/c\r\n\r\n{server.url}/a\r\n"),
        server.add("/4.xml", index(f"{server.url}/index.xml")),
    ]
    url = server.add("/index.xml", index(f"{server.url}/index.xml", *parts))
    server.add("/robots.txt", f"Sitemap: {url}")
    records = run(f"sitemap {server.url}")
    assert [record["title"] for record in records] == ["A", "B", "C", None]
    assert [record["lastmod"] for record in records[:3]] == ["2024-03-05", "2024-03-05", None]
    assert records[3]["skipped"] == f"duplicate of {server.url}/a"
    assert len(set(server.paths)) == len(server.paths)


def test_sitemap_at_the_usual_place(server, run):
    server.add("/sitemap_index.xml", sitemap("/a", "/b", "/c"))
    assert [record["title"] for record in run(f"sitemap {server.url}/ --limit 2")] == ["A", "B"]


def test_broken_part_has_a_record_and_the_rest_goes_on(server, run):
    server.add("/cut.xml", sitemap("/a", "/b/long/address").partition("/long")[0])
    records = run(f"sitemap {server.add('/i.xml', index('/gone.xml', '/cut.xml'))}", status=1)
    assert [record["error"] or record["title"] for record in records] == [
        "HTTP 404 Not Found",
        "A",
        "the sitemap is cut short or damaged",
    ]


def test_endless_indexes_end(server, run):
    urls = [server.add(f"/{n}.xml", index(f"/{n + 1}.xml")) for n in range(20)]
    assert "nest more than" in run(f"sitemap {urls[0]}", status=1)[0]["error"]


def test_entities_in_a_sitemap(server, run):
    secret = Path("secret.txt").absolute()
    secret.write_text("classified")
    dtd = f'<!DOCTYPE urlset [{LAUGHS}<!ENTITY file SYSTEM "{secret.as_uri()}">]>'
    server.add("/a?x=1&y=2", article("Query"))
    url = server.add("/s.xml", dtd + sitemap("/&e9;", "/&file;", "/a?x=1&amp;y=2"))
    records = run(f"sitemap {url}", status=1)
    assert ["not expanded" in record["error"] for record in records[:2]] == [True, True]
    assert records[2]["title"] == "Query"
    assert "classified" not in str([records, server.paths])


@pytest.mark.parametrize("loc", ["/?a=1&b=2", "/?a=1&#38;b=2", "\n <![CDATA[/?a=1&b=2]]> "])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_ampersands_survive(loc, encoding):
    image = '<i:image xmlns:i="urn:i"><i:loc>/a.png</i:loc></i:image><loc>'
    text = '\n<?xml version="1.0"?>' + sitemap(loc).replace("<loc>", image)
    assert [entry.url for entry in parse_sitemap(text.encode(encoding)).entries] == ["/?a=1&b=2"]


def test_public_sitemap_leads_neither_inside_nor_to_files(server, public_server, run, pages):
    file = Path("pages/0.html").absolute()
    url = public_server.add("/s.xml", sitemap(f"{server.url}/a", file.as_uri(), file))
    records = run(f"sitemap {url}", status=1)
    assert [bool(record["error"]) for record in records] == [True] * 3
    assert server.requests == []
