"""The pages of an RSS, Atom or JSON feed."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from html import unescape
from io import BytesIO
from typing import Any
from urllib.parse import urljoin

from ..errors import FetchError, InputError
from ..extras import needs_extra
from ..page.page import Page
from ..source.decode import header_charset, to_utf8
from ..source.tree import tidy
from ..urls import is_web_url
from .entries import Entry, Listing, download_listing, iso_date, without_hidden_markup
from .fetcher import Fetcher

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
