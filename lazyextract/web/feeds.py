"""Reads the pages that an RSS, Atom or JSON feed lists. Sitemaps share its types and helpers."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from email.utils import parsedate_to_datetime
from functools import partial
from html import unescape
from io import BytesIO
from typing import Any, BinaryIO
from urllib.parse import urljoin

from ..errors import FetchError, InputError, needs_extra
from ..metadata.dates.parse import parse_value
from ..metadata.dates.times import time_beside
from ..metadata.previews import FEEDS
from ..options import Options
from ..page.page import Page
from ..source.compression import joined, pieces_of, unpacked
from ..source.decode import header_charset, to_utf8
from ..source.tree import tidy
from ..urls import absolute, is_web_url
from .addresses import Referrer
from .fetcher import Fetcher, fetch
from .transport import read_all

_ROOT = re.compile(rb"<(?:(?P<html>html)|rss|(?:\w{1,20}:)?(?:feed|rdf))[\s>]", re.IGNORECASE)
_STRUCTURE = re.compile(
    rb"<(?P<end>/)?(?:(?P<item>item|(?:atom:)?entry)|(?P<link>link(?=>))|rss|(?:\w{1,20}:)?(?:feed|rdf))"
    rb"(?:\s[^<>]*+)?(?<!/)>",
    re.IGNORECASE,
)
_TAG = re.compile(r"<[a-zA-Z/][^<>]*+>")
_USUAL_PATHS = ("/feed", "/rss.xml", "/feed.xml", "/atom.xml", "/index.xml", "/feed.json", "/rss")
_MOST_DECLARED = 5
_MAX_BYTES = Options.max_bytes  # This is a little more than the 50 MB that a sitemap may have.
_HIDDEN_MARKUP = re.compile(
    rb"<!\[CDATA\[(.*?)(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|&(?![a-zA-Z]\w{0,31}+;|#\w{1,8}+;)", re.DOTALL
)
_CLOCK = re.compile(r"\d\d?:\d\d")


@dataclass(frozen=True, slots=True)
class FeedEntry:
    """A page in a feed or sitemap. If `failure` is set, it reports an unreadable list instead."""

    url: str
    title: str | None = None
    date: str | None = None
    lastmod: str | None = None
    referrer: Referrer | None = None
    failure: Exception | None = None


@dataclass(frozen=True, slots=True)
class PageList:
    """A feed or a sitemap, unpacked but not yet parsed."""

    content: bytes
    url: str | None = None
    content_type: str = ""
    referrer: Referrer | None = None
    source: str = ""
    """The URL or path by which it was asked for."""

    def damage(self, kind: str) -> FeedEntry:
        """Return a failure for the lost entries, so that a partial list never looks complete."""
        return FeedEntry(self.source, failure=InputError(f"the {kind} is cut short or damaged"))

    def located(self, entries: Iterable[FeedEntry]) -> Iterator[FeedEntry]:
        """Yield the entries with absolute URLs, and with this list as their referrer."""
        for entry in entries:
            url = absolute(entry.url, self.url) or entry.url
            yield replace(entry, url=url, referrer=self.referrer)


def open_page_list(source: str, fetcher: Fetcher) -> PageList:
    """Read the list at a URL or path that the user gave."""
    if is_web_url(source):
        return download_page_list(source, fetcher, None)
    with open(os.path.expanduser(source), "rb") as file:
        return PageList(_unpacked(file, source), source=source)


def download_page_list(url: str, fetcher: Fetcher, referrer: Referrer | None) -> PageList:
    response = fetch(url, fetcher, partial(read_all, max_bytes=_MAX_BYTES), referrer)
    content = _unpacked(BytesIO(response.content))
    content_type = response.headers.get("Content-Type", "")
    return PageList(content, response.url, content_type, response.as_referrer, url)


def feed_entries(feed: PageList, fetcher: Fetcher) -> list[FeedEntry]:
    """Return the entries of this feed. If it is a web page, use its site's feed."""
    if (entries := parse_feed(feed)) is not None:
        return entries
    for url in _likely_feeds(feed):
        try:
            found = download_page_list(url, fetcher, feed.referrer)
        except InputError as error:  # The feed exists, but is damaged or too large.
            return [FeedEntry(url, failure=error)]
        except FetchError:
            continue
        if (entries := parse_feed(found)) is not None:
            return entries
    raise InputError("not a feed, and none was found through it")


def parse_feed(feed: PageList) -> list[FeedEntry] | None:
    """Return None if this is not a feed. If entries were lost, the last one is a failure."""
    data = to_utf8(feed.content, header_charset(feed.content_type)).lstrip()
    if data.startswith(b"{"):
        return _json_entries(data, feed)
    root = _ROOT.search(data)
    # The DTD is left out, so that the feed cannot declare entities to expand.
    return _xml_entries(data[root.start() :], feed) if root and not root["html"] else None


def _xml_entries(data: bytes, feed: PageList) -> list[FeedEntry]:
    with needs_extra("crawl"):
        import feedparser

    data = without_hidden_markup(data)
    tags = Counter(
        (tag["end"] or b"") + (b"item" if tag["item"] else b"link" if tag["link"] else b"root")
        for tag in _STRUCTURE.finditer(data)
    )
    is_cut = tags[b"root"] > tags[b"/root"] or b">" not in data
    if is_cut:  # A URL that is cut off must not be taken for a whole one.
        data = data[: data.rfind(b">") + 1]
    parse = partial(feedparser.parse, sanitize_html=False, resolve_relative_uris=False)
    headers = {"content-type": "application/xml; charset=utf-8"}
    try:
        items = parse(BytesIO(data), response_headers=headers).entries
    except Exception:  # feedparser's lenient parser has no error class of its own.
        return [feed.damage("feed")]
    entries = [
        FeedEntry(url, _title(item), _item_date(item)) for item in items if (url := _link(item))
    ]
    # feedparser also reports harmless faults, so counting tags tells whether anything was lost.
    has_lost = len(items) < max(tags[b"item"], tags[b"/item"]) or tags[b"link"] > tags[b"/link"]
    return [*feed.located(entries), *([feed.damage("feed")] if is_cut or has_lost else [])]


def _link(item: Any) -> str | None:
    """Return an entry's link. feedparser substitutes the id for a missing one, even a non-URL."""
    link: str = item.get("link", "")
    is_linked = any(other.get("href") == link for other in item.get("links", ()))
    return link if is_linked or is_web_url(link) or link.startswith("/") else None


def _title(item: Any) -> str | None:
    title = item.get("title", "")
    if "html" in item.get("title_detail", {}).get("type", ""):
        title = unescape(_TAG.sub("", title))
    return tidy(title) or None


def _item_date(item: Any) -> str | None:
    dates = (iso_date(item[key]) for key in ("published", "updated") if key in item)
    return next(filter(None, dates), None)


def _json_entries(data: bytes, feed: PageList) -> list[FeedEntry] | None:
    try:
        items = json.loads(data).get("items")
    except (ValueError, RecursionError):
        return [feed.damage("feed")] if b"jsonfeed" in data or b'"items"' in data else None
    if not isinstance(items, list):
        return None
    entries = []
    for item in items:
        pairs = item.items() if isinstance(item, dict) else ()
        text = {key: value for key, value in pairs if isinstance(value, str)}
        if url := text.get("url") or text.get("external_url"):
            date = iso_date(text.get("date_published") or text.get("date_modified", ""))
            entries.append(FeedEntry(url, tidy(text.get("title", "")) or None, date))
    return list(feed.located(entries))


def _likely_feeds(feed: PageList) -> Iterator[str]:
    page = Page(feed.content, feed.url, encoding=header_charset(feed.content_type))
    yield from sorted(FEEDS.read(page), key=lambda url: "comments" in url)[:_MOST_DECLARED]
    if feed.url:
        yield from (urljoin(feed.url, path) for path in _USUAL_PATHS)


def without_hidden_markup(xml: bytes) -> bytes:
    """Remove comments, and escape CDATA and bare ampersands, so that each "<" opens a tag.

    A parser that recovers from a bare ampersand drops the name of the URL parameter after it.
    """

    def plain(found: re.Match[bytes]) -> bytes:
        text = b"&" if found[0] == b"&" else found[1] or b""
        return text.replace(b"&", b"&amp;").replace(b"<", b"&lt;").replace(b">", b"&gt;")

    return _HIDDEN_MARKUP.sub(plain, xml)


def iso_date(text: str) -> str | None:
    """Return the date in ISO 8601, in its own zone. Return None if day and month are ambiguous."""
    text = text.strip()
    clock = _CLOCK.search(text)
    with suppress(ValueError):
        moment = datetime.fromisoformat(text)
        return (moment if clock else moment.date()).isoformat()
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(text)
        # The standard library knows only American zone names, and no offset with a colon.
        time = clock and time_beside(text, clock.start(), clock.start(), moment.date())
        return moment.replace(tzinfo=(time and time.tzinfo) or moment.tzinfo).isoformat()
    if not (stamp := parse_value(text)) or stamp.swapped:
        return None
    return (datetime.combine(stamp.day, stamp.time) if stamp.time else stamp.day).isoformat()


def _unpacked(stream: BinaryIO, name: str = "") -> bytes:
    content = joined(pieces_of(unpacked(stream, name)), _MAX_BYTES)
    if len(content) > _MAX_BYTES:
        raise InputError(f"the list is larger than {_MAX_BYTES:,} bytes")
    return content
