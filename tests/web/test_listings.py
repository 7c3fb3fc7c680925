"""Feeds and sitemaps give all of their pages, or a failure beside the rest."""

import gzip
import json

import pytest

from lazyextract import Fetcher
from lazyextract.web.feeds import feed_entries, open_page_list
from lazyextract.web.sitemaps import sitemap_entries

A, B, C = PAGES = [f"https://example.com/{name}/story" for name in "abc"]
URLS = [f"<url><loc>{url}</loc><lastmod>2024-03-05</lastmod></url>" for url in PAGES]
ITEMS = [f"<item><title>Ferry</title><link>{url}</link></item>" for url in PAGES]


def urlset(*items):
    return f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{"".join(items)}</urlset>'


def rss(*items):
    return f'<rss version="2.0"><channel><title>Harbour</title>{"".join(items)}</channel></rss>'


def atom(*entries):
    inside = "".join(f"<entry>{entry}</entry>" for entry in entries)
    return f'<feed xmlns="http://www.w3.org/2005/Atom">{inside}</feed>'


def read_feed(source):
    return feed_entries(open_page_list(source, Fetcher()), Fetcher())


def read_sitemap(source):
    return list(sitemap_entries(source, Fetcher()))


def outcome(entries):
    return ["failure" if entry.failure else entry.url for entry in entries]


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "list").write_text(text)
        return str(tmp_path / "list")

    return save


@pytest.mark.parametrize(
    "text",
    [
        urlset(URLS[0], "</url>", *URLS[1:]),
        urlset(URLS[0], "</div></urlset>", *URLS[1:]),
        urlset(URLS[0]) + '\n<?xml version="1.0"?>' + urlset(*URLS[1:]),
        urlset(*URLS).replace("</url>", "", 1),
        urlset(*URLS).replace("</url><url>", "</url>", 1),
        urlset(*URLS).replace("</lastmod>", "\x01 & <br>"),
        urlset(URLS[0], "<!-- <url><loc>/old</loc></url> -->", *URLS[1:], "<url/>"),
        urlset(*URLS).replace("loc>", "loc\n>"),
        urlset(*URLS) + "<b>Warning</b>: out of memory",
        urlset(*URLS).replace("<", "<s:").replace("<s:/", "</s:").replace("xmlns", "xmlns:s"),
    ],
)
def test_sitemap_with_stray_markup_gives_every_page(saved, text):
    assert outcome(read_sitemap(saved(text))) == PAGES


def test_address_in_capitals_is_not_passed_over(saved):
    text = urlset(URLS[0], URLS[1].replace("loc>", "LOC>"), URLS[2])
    assert outcome(read_sitemap(saved(text))) == [A, C, "failure"]


@pytest.mark.parametrize("address", ["https://example.com/<b/story</loc>", "https://exam"])
def test_broken_address_is_a_failure(saved, address):
    text = urlset(URLS[0], f"<url><loc>{address}</url>", URLS[2])
    assert outcome(read_sitemap(saved(text))) == [A, C, "failure"]


@pytest.mark.parametrize(
    "text",
    [
        rss(ITEMS[0], "</item>", *ITEMS[1:]),
        rss(ITEMS[0]) + rss(*ITEMS[1:]),
        rss(*ITEMS).replace("</item>", "", 1),
        rss(*ITEMS).replace("</item><item>", "</item>", 1),
        rss(*ITEMS).replace("</title><link>", "<link>", 1),
        rss(*ITEMS).replace("</link>", "", 1),
        rss(ITEMS[0], "<!-- ", *ITEMS[1:]),
        rss(ITEMS[0], "<![CDATA[", *ITEMS[1:]),
    ],
)
def test_damaged_feed_gives_every_page_or_a_failure(saved, text):
    found = outcome(read_feed(saved(text)))
    assert found == PAGES or found[-1] == "failure"


@pytest.mark.parametrize(
    "title", ["Ferry &nbsp;& crew", "<![CDATA[<item> </rss>]]>", "<!-- <item> -->"]
)
def test_untidy_feed_is_not_damaged(saved, title):
    assert outcome(read_feed(saved(rss(*ITEMS).replace("Ferry", title)))) == PAGES


@pytest.mark.parametrize(
    ("read", "text"),
    [
        (read_sitemap, urlset(*URLS)),
        (read_sitemap, rss(*ITEMS)),
        (read_feed, rss(*ITEMS)),
        (read_feed, atom(*(f'<link href="{url}"/>' for url in PAGES))),
        (read_feed, json.dumps({"items": [{"url": url} for url in PAGES]})),
    ],
    ids=["sitemap", "feed as sitemap", "rss", "atom", "json"],
)
def test_every_cut_is_a_failure_and_gives_no_half_address(saved, read, text):
    # Every cut of the last item; the earlier ones differ in nothing.
    for length in (*range(10, len(text) * 2 // 3, 7), *range(len(text) * 2 // 3, len(text))):
        *pages, last = outcome(read(saved(text[:length])))
        assert (pages, last) == (PAGES[: len(pages)], "failure"), text[:length]


@pytest.mark.parametrize("text", ["<urlset/>", urlset(), '<feed xmlns="urn:a"/>', rss()])
def test_empty_list_is_not_damaged(saved, text):
    assert read_sitemap(saved(text)) == []


def test_damaged_feed_of_a_site_is_not_passed_over(server):
    server.add("/feed", gzip.compress(rss(*ITEMS).encode())[:-20])
    server.add("/rss.xml", rss(ITEMS[0]))
    assert outcome(read_feed(server.add("/", "<html><p>Home"))) == ["failure"]


def test_an_id_is_a_link_only_where_it_is_an_address(server):
    text = atom("<id>urn:uuid:1</id>", "<id>tag:example.com,2024:1</id>", f"<id>{A}</id>")
    assert outcome(read_feed(server.add("/atom", text))) == [A]
    text = rss("<item><guid>1234</guid></item>", "<item><guid>1</guid><link>b</link></item>")
    assert outcome(read_feed(server.add("/rss", text))) == [f"{server.url}/b"]


@pytest.mark.parametrize(
    ("zone", "offset"),
    [
        *(("CET", "+01:00"), ("CEST", "+02:00"), ("JST", "+09:00"), ("CST", "-06:00")),
        *(("+01:00", "+01:00"), ("-03:30", "-03:30"), ("+0530", "+05:30"), ("+01", "+01:00")),
        *(("GMT+0100", "+01:00"), ("GMT", "+00:00"), ("", "")),
    ],
)
def test_zone_of_a_feed_date(saved, zone, offset):
    item = f"<item><link>{A}</link><pubDate>Tue, 05 Mar 2024 23:30:00 {zone}</pubDate></item>"
    assert read_feed(saved(rss(item)))[0].date == f"2024-03-05T23:30:00{offset}"


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("2024-03-05 10:00:00 CET", "2024-03-05T10:00:00+01:00"),
        ("Di, 05 Mär 2024 10:00:00 +0100", "2024-03-05T10:00:00+01:00"),
        ("5 March 2024", "2024-03-05"),
        ("05/03/2024", None),
    ],
)
def test_feed_date_in_another_form(saved, written, date):
    item = f"<item><link>{A}</link><pubDate>{written}</pubDate></item>"
    assert read_feed(saved(rss(item)))[0].date == date


def test_news_sitemap_gives_title_and_date(saved):
    item = f"""<url><loc>{A}</loc><image:image><image:title>Pier</image:title></image:image>
        <n:news><n:publication><n:name>Harbour</n:name></n:publication>
        <n:publication_date>2024-03-05T23:30+01:00</n:publication_date>
        <n:title><![CDATA[Ferry & crew]]></n:title></n:news></url>"""
    (entry,) = read_sitemap(saved(urlset(item)))
    assert (entry.title, entry.date) == ("Ferry & crew", "2024-03-05T23:30:00+01:00")
