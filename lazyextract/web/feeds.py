"""The pages of an RSS, Atom or JSON feed."""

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

from ..errors import FetchError, InputError
from ..extras import needs_extra
from ..metadata.dates.parse import parse_value
from ..metadata.dates.times import time_beside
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
_FEED_TYPES = ("rss+xml", "atom+xml", "rdf+xml", "feed+json")
_USUAL_PATHS = ("/feed", "/rss.xml", "/feed.xml", "/atom.xml", "/index.xml", "/feed.json", "/rss")
_MOST_DECLARED = 5
_MAX_BYTES = Options.max_bytes  # a little more than the 50 MB that the sitemap protocol allows
_HIDDEN_MARKUP = re.compile(
    rb"<!\[CDATA\[(.*?)(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|&(?![a-zA-Z]\w{0,31}+;|#\w{1,8}+;)", re.DOTALL
)
_CLOCK = re.compile(r"\d\d?:\d\d")


@dataclass(frozen=True, slots=True)
class Entry:
    """A listed page or, with a `failure`, a list that could not be read."""

    url: str
    title: str | None = None
    date: str | None = None
    lastmod: str | None = None
    referrer: Referrer | None = None
    failure: Exception | None = None


@dataclass(frozen=True, slots=True)
class Listing:
    """A feed or a sitemap, unpacked but not yet parsed."""

    content: bytes
    url: str | None = None
    content_type: str = ""
    referrer: Referrer | None = None
    source: str = ""
    """The URL or path by which it was asked for."""

    def damage(self, kind: str) -> Entry:
        """Stands for the entries that were lost, so that the rest never pass for all of them."""
        return Entry(self.source, failure=InputError(f"the {kind} is cut short or damaged"))

    def located(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """The entries with absolute URLs, each marked as supplied by this listing."""
        for entry in entries:
            url = absolute(entry.url, self.url) or entry.url
            yield replace(entry, url=url, referrer=self.referrer)


def open_listing(source: str, fetcher: Fetcher) -> Listing:
    """From a URL or a path that the user gave."""
    if is_web_url(source):
        return download_listing(source, fetcher, None)
    with open(os.path.expanduser(source), "rb") as file:
        return Listing(_unpacked(file, source), source=source)


def download_listing(url: str, fetcher: Fetcher, referrer: Referrer | None) -> Listing:
    response = fetch(url, fetcher, partial(read_all, max_bytes=_MAX_BYTES), referrer)
    content = _unpacked(BytesIO(response.content))
    content_type = response.headers.get("Content-Type", "")
    return Listing(content, response.url, content_type, response.as_referrer, url)


def feed_entries(listing: Listing, fetcher: Fetcher) -> list[Entry]:
    """The entries of this feed or, where it is a web page, of its site's feed."""
    if (entries := parse_feed(listing)) is not None:
        return entries
    for url in _likely_feeds(listing):
        try:
            found = download_listing(url, fetcher, listing.referrer)
        except InputError as error:  # it is there, but damaged or too large
            return [Entry(url, failure=error)]
        except FetchError:
            continue
        if (entries := parse_feed(found)) is not None:
            return entries
    raise InputError("not a feed, and none was found through it")


def parse_feed(listing: Listing) -> list[Entry] | None:
    """None where it is no feed. A feed that has lost entries ends with a failure."""
    data = to_utf8(listing.content, header_charset(listing.content_type)).lstrip()
    if data.startswith(b"{"):
        return _json_entries(data, listing)
    root = _ROOT.search(data)
    # From the root on: without its DTD, a feed can declare no entities to expand.
    return _xml_entries(data[root.start() :], listing) if root and not root["html"] else None


def _xml_entries(data: bytes, listing: Listing) -> list[Entry]:
    with needs_extra("crawl"):
        import feedparser

    data = without_hidden_markup(data)
    tags = Counter(
        (tag["end"] or b"") + (b"item" if tag["item"] else b"link" if tag["link"] else b"root")
        for tag in _STRUCTURE.finditer(data)
    )
    is_cut = tags[b"root"] > tags[b"/root"] or b">" not in data
    if is_cut:  # half an address must not pass for a whole one
        data = data[: data.rfind(b">") + 1]
    try:
        items = feedparser.parse(
            BytesIO(data),
            response_headers={"content-type": "application/xml; charset=utf-8"},
            sanitize_html=False,
            resolve_relative_uris=False,
        ).entries
    except Exception:  # its lenient parser has no error of its own
        return [listing.damage("feed")]
    entries = [Entry(url, _title(item), _item_date(item)) for item in items if (url := _link(item))]
    # feedparser objects to harmless faults too, so the tags have to show whether anything is lost.
    has_lost = len(items) < max(tags[b"item"], tags[b"/item"]) or tags[b"link"] > tags[b"/link"]
    return [*listing.located(entries), *([listing.damage("feed")] if is_cut or has_lost else [])]


def _link(item: Any) -> str | None:
    """feedparser gives the id of an entry without a link, even where that is no address."""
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


def _json_entries(data: bytes, listing: Listing) -> list[Entry] | None:
    try:
        items = json.loads(data).get("items")
    except (ValueError, RecursionError):
        return [listing.damage("feed")] if b"jsonfeed" in data or b'"items"' in data else None
    if not isinstance(items, list):
        return None
    entries = []
    for item in items:
        pairs = item.items() if isinstance(item, dict) else ()
        text = {key: value for key, value in pairs if isinstance(value, str)}
        if url := text.get("url") or text.get("external_url"):
            date = iso_date(text.get("date_published") or text.get("date_modified", ""))
            entries.append(Entry(url, tidy(text.get("title", "")) or None, date))
    return list(listing.located(entries))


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


def without_hidden_markup(xml: bytes) -> bytes:
    """Without comments, and with CDATA and bare ampersands escaped, so that each "<" opens a tag.

    Left to recover from a bare ampersand, a parser drops the name of the parameter after it.
    """

    def plain(found: re.Match[bytes]) -> bytes:
        text = b"&" if found[0] == b"&" else found[1] or b""
        return text.replace(b"&", b"&amp;").replace(b"<", b"&lt;").replace(b">", b"&gt;")

    return _HIDDEN_MARKUP.sub(plain, xml)


def iso_date(text: str) -> str | None:
    """In the time zone that it was written in. None where day and month could be either way."""
    text = text.strip()
    clock = _CLOCK.search(text)
    with suppress(ValueError):
        moment = datetime.fromisoformat(text)
        return (moment if clock else moment.date()).isoformat()
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(text)
        # The standard library knows only American zones, and no colon in an offset.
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
