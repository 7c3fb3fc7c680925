"""The pages of an RSS, Atom or JSON feed."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from html import unescape
from io import BytesIO
from typing import Any
from urllib.parse import urljoin

from ..errors import FetchError, InputError
from ..extras import needs_extra
from ..page.decode import header_charset, to_utf8
from ..page.page import Page
from ..page.tree import tidy
from .entries import Entry, Listing, download_listing
from .fetcher import Fetcher

_ROOT = re.compile(rb"<(?:(html)|rss|(?:\w{1,20}:)?(?:feed|rdf))[\s>]", re.IGNORECASE)
_TAG = re.compile(r"<[a-zA-Z/][^<>]*+>")
_FEED_TYPES = ("rss+xml", "atom+xml", "rdf+xml", "feed+json")
_USUAL_PATHS = ("/feed", "/rss.xml", "/feed.xml", "/atom.xml", "/index.xml", "/feed.json", "/rss")
_MOST_DECLARED = 5


def feed_entries(listing: Listing, fetcher: Fetcher) -> list[Entry]:
    """The entries of this feed or, where it is a web page, of its site's feed."""
    if (entries := parse_feed(listing)) is not None:
        return entries
    for url in _likely_feeds(listing):
        with suppress(FetchError, InputError):
            found = download_listing(url, fetcher, listing.referrer)
            if (entries := parse_feed(found)) is not None:
                return entries
    raise InputError("not a feed, and none was found through it")


def parse_feed(listing: Listing) -> list[Entry] | None:
    """None where it is no feed."""
    data = to_utf8(listing.content, header_charset(listing.content_type)).lstrip()
    if data.startswith(b"{"):
        entries = _json_entries(data)
    else:
        root = _ROOT.search(data)
        # From the root on: without its DTD, a feed can declare no entities to expand.
        entries = _xml_entries(data[root.start() :], listing.url) if root and not root[1] else None
    return None if entries is None else list(listing.located(entries))


def _xml_entries(data: bytes, url: str | None) -> list[Entry]:
    with needs_extra("crawl"):
        import feedparser

    headers = {"content-type": "application/xml; charset=utf-8", "content-location": url or ""}
    try:
        feed = feedparser.parse(
            BytesIO(data),
            response_headers=headers,
            sanitize_html=False,
            resolve_relative_uris=False,
        )
    except Exception as error:  # its lenient parser has no error of its own
        raise InputError(f"the feed is damaged: {error}") from error
    if feed.bozo and not feed.entries:
        raise InputError("the feed is damaged")
    return [
        Entry(item.link, _title(item), _item_date(item))
        for item in feed.entries
        if item.get("link")
    ]


def _title(item: Any) -> str | None:
    title = item.get("title", "")
    if "html" in item.get("title_detail", {}).get("type", ""):
        title = unescape(_TAG.sub("", title))
    return tidy(title) or None


def _item_date(item: Any) -> str | None:
    for key in ("published", "updated"):
        if key in item:
            if as_written := _iso_date(item[key]):
                return as_written
            with suppress(TypeError, ValueError):
                return datetime(*item[f"{key}_parsed"][:6]).replace(tzinfo=UTC).isoformat()
    return None


def _json_entries(data: bytes) -> list[Entry] | None:
    try:
        items = json.loads(data).get("items")
    except (ValueError, RecursionError):
        return None
    if not isinstance(items, list):
        return None
    entries = []
    for item in items:
        pairs = item.items() if isinstance(item, dict) else ()
        text = {key: value for key, value in pairs if isinstance(value, str)}
        if url := text.get("url") or text.get("external_url"):
            date = _iso_date(text.get("date_published") or text.get("date_modified", ""))
            entries.append(Entry(url, tidy(text.get("title", "")) or None, date))
    return entries


def _iso_date(text: str) -> str | None:
    """In the feed's own time zone, which feedparser would drop."""
    text = text.strip()
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        with suppress(ValueError, OverflowError):
            moment = parse(text)
            return (moment if ":" in text else moment.date()).isoformat()
    return None


def _likely_feeds(listing: Listing) -> Iterator[str]:
    page = Page(listing.content, listing.url, encoding=header_charset(listing.content_type))
    declared = [
        url
        for link in page.link_tags.get("alternate", ())
        if any(kind in link.get("type", "").lower() for kind in _FEED_TYPES)
        and (url := page.absolute(link.get("href")))
    ]
    yield from sorted(declared, key=lambda url: "comments" in url)[:_MOST_DECLARED]
    if listing.url:
        yield from (urljoin(listing.url, path) for path in _USUAL_PATHS)
