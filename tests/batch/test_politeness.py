import gzip
import threading
from itertools import pairwise
from pathlib import Path

import pytest

from lazyextract import Fetcher, Options, extract_many
from lazyextract.web import fetcher
from tests.web.server import article, raw, redirect, reply

ROBOTS = """\ufeffUser-agent: *
Disallow: /private
Allow: /private/open
Disallow: /*.php$

User-agent: harbour-bot
Disallow: /
"""


def serve(server, *paths):
    return [server.add(path, article(f"Story {path}")) for path in paths]


def read(urls, **settings):
    return list(extract_many(urls, fields=["title"], fetcher=Fetcher(**settings)))


def shortest_pause(server):
    return min(second.time - first.time for first, second in pairwise(server.requests))


def test_robots_are_obeyed_by_default(server):
    server.add("/robots.txt", ROBOTS)
    urls = serve(server, "/a", "/private/b", "/private/open", "/c.php")
    records = list(extract_many(urls, fields=["title"]))
    assert [record["skipped"] for record in records] == [None, "disallowed by robots.txt"] * 2
    assert server.paths == ["/robots.txt", "/a", "/private/open"]


def test_robots_go_by_user_agent_and_can_be_ignored(server, cli, records):
    server.add("/robots.txt", ROBOTS)
    (url,) = serve(server, "/a")
    assert read(url, user_agent="harbour-bot/2.0")[0]["skipped"]
    assert cli(f"batch {url} -o out.jsonl --user-agent harbour-bot --ignore-robots") == 0
    assert records()[0]["title"] == "Story /a"


def test_unreadable_robots_allow_nothing(server):
    server.add("/robots.txt", b"", 503)
    records = read(serve(server, "/a", "/b"), retries=0)
    assert records[1]["error"] == "HTTP 503 Service Unavailable, while reading robots.txt"
    assert server.paths == ["/robots.txt"]


def test_crawl_delay_outranks_a_shorter_delay(server):
    server.add("/robots.txt", "User-agent: *\nCrawl-delay: 0.2")
    records = read(serve(server, "/a", "/b", "/c"), delay=0)
    assert all(record["title"] for record in records)
    assert shortest_pause(server) >= 0.2


def test_endless_crawl_delay_is_a_failure(server):
    server.add("/robots.txt", "User-agent: *\nCrawl-delay: 86400")
    assert "86400 s between requests" in read(serve(server, "/a"))[0]["error"]


def test_delay_flag(server, cli):
    assert cli(f"batch {' '.join(serve(server, '/a', '/b'))} -o out.jsonl --delay 0.2") == 0
    assert shortest_pause(server) >= 0.2


def test_public_host_gets_a_pause_by_default(public_server, monkeypatch):
    monkeypatch.setattr(fetcher, "_BATCH_DELAY", 0.2)
    read(serve(public_server, "/a", "/b"))
    assert shortest_pause(public_server) >= 0.2


def test_further_pages_are_joined_and_obey_robots_too(server, cli, records):
    server.add("/robots.txt", "User-agent: *\nDisallow: /b?page=")
    for name in "ab":
        server.add(f"/{name}", article("Part 1", f'<link rel="next" href="/{name}?page=2">'))
        server.add(f"/{name}?page=2", article("Part 2"))
    assert cli(f"batch {server.url}/a {server.url}/b -o out.jsonl --follow-pages") == 1
    joined, halved = records()
    assert joined["title"] == "Part 1"
    assert "by now.\n\nThe story of Part 2" in joined["text"]
    assert halved["error"] == f"its page {server.url}/b?page=2: disallowed by robots.txt"
    assert server.paths == ["/robots.txt", "/a", "/a?page=2", "/b"]


def test_retry_after_holds_back_the_next_page_too(server):
    read([server.add("/a", b"", 429, Retry_After=1), *serve(server, "/b")], retries=0)
    assert server.requests[2].time - server.requests[1].time >= 1


def test_hosts_are_fetched_side_by_side_and_records_keep_their_order(server, start_server):
    other, last_was_asked = start_server(), threading.Event()
    first = server.add("/a", lambda h: reply(article(f"Waited {last_was_asked.wait(10)}"))(h))
    last = other.add("/b", lambda h: (last_was_asked.set(), reply(article("Last"))(h)))
    records = read([first, *serve(server, "/x", "/y", "/z"), last])
    assert [records[0]["title"], records[-1]["title"]] == ["Waited True", "Last"]


@pytest.mark.parametrize("workers", [None, 2])
def test_no_page_stops_the_run(server, workers):
    causes = {
        f"{server.url}/gone": "HTTP 404",
        server.add("/busy", b"", 429): "HTTP 429",
        server.add("/loop", redirect("/loop")): "redirects",
        server.add("/bomb", gzip.compress(b" " * 10**7), Content_Encoding="gzip"): "larger than",
        server.add("/paper", b"%PDF-1.7"): "a PDF",
    }
    Path("urls.txt").write_text("\n".join([*causes, *serve(server, "/a")]))
    options = Options(max_bytes=10**5)
    *failures, last = extract_many("urls.txt", fields=["title"], workers=workers, options=options)
    assert [record["source"] for record in failures] == list(causes)
    assert all(causes[record["source"]] in record["error"] for record in failures)
    assert last["title"] == "Story /a"


def test_dripping_page_fails_alone(server, pages):
    drip = server.add("/drip", raw(b"HTTP/1.1 200 OK\r\n\r\n", drip=b" "))
    failure, last = read([drip, "pages/0.html"], timeout=0.2, obey_robots=False)
    assert (failure["error"], last["title"]) == ("timed out after 0.2 s", "Story 0")
