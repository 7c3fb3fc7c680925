"""The pages of a sitemap: XML, text, gzipped, or an index of others."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import urljoin, urlsplit

from lxml import etree

from ..errors import FetchError, InputError
from ..source.decode import to_utf8
from ..source.tree import Element, tidy
from ..urls import is_web_url
from .addresses import Referrer
from .feeds import (
    Entry,
    Listing,
    download_listing,
    iso_date,
    open_listing,
    parse_feed,
    without_hidden_markup,
)
from .fetcher import Fetcher, robots_of
from .robots import DisallowedError

_ROOT = re.compile(rb"<(?P<prefix>\w{1,20}:)?(?:urlset|sitemapindex)[\s/>]")
_TAG_END = rb"(?:\s[^<>]*+)?(?<!/)>"
_MENTIONS_LOC = re.compile(rb"loc\s*+>", re.IGNORECASE)
_LOC_END = re.compile(rb"</(?:\w{1,20}:)?loc\s*+>")
_OWN_ENTITY = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[\da-fA-F]{1,6});)")
_ENTITY = re.compile(r"&[\w.-]++;")
_USUAL_PATHS = (
    *("/sitemap.xml", "/sitemap_index.xml", "/sitemap.xml.gz", "/wp-sitemap.xml", "/sitemap.txt"),
)
_DEEPEST_INDEX = 5  # the protocol allows 1; a server can invent new ones for ever


@dataclass
class Sitemap:
    entries: list[Entry] = field(default_factory=list)
    sitemaps: list[Entry] = field(default_factory=list)
    """The further sitemaps that an index lists."""
    damaged: bool = False


def sitemap_entries(source: str, fetcher: Fetcher) -> Iterator[Entry]:
    """The pages of the sitemap at this URL or path or, given a site's address, of its sitemaps."""
    walk = _Walk(fetcher, seen={source})
    if not is_web_url(source) or urlsplit(source)[2:4] not in (("", ""), ("/", "")):
        listing = open_listing(source, fetcher)
        if sitemap := _read(listing):
            return walk.pages(listing, sitemap)
        if not listing.url:
            raise InputError("not a sitemap")
    return walk.site(source)


def parse_sitemap(content: bytes) -> Sitemap | None:
    """None where it is no sitemap."""
    data = to_utf8(content)
    if root := _ROOT.search(data):
        return _parse_xml(data, root)
    lines = map(str.strip, data.decode().splitlines())
    urls = [line for line in lines if line and not line.startswith("#")]
    return Sitemap([Entry(url) for url in urls]) if urls and is_web_url(urls[0]) else None


def _parse_xml(data: bytes, root: re.Match[bytes]) -> Sitemap:
    """Parses each item by itself, so that damage in one cannot take the others with it."""
    declares_entities = b"<!ENTITY" in data[: root.start()]
    # From the root on: without its DTD, a sitemap can declare no entities to expand.
    data = _OWN_ENTITY.sub(b"&amp;", without_hidden_markup(data[root.start() :]))
    prefix = root["prefix"] or b""
    structure = re.compile(rb"<(/?)%b(urlset|sitemapindex|url|sitemap)%b" % (prefix, _TAG_END))
    parser = etree.XMLParser(recover=True, huge_tree=True, resolve_entities=False)
    sitemap, is_index, open_roots = Sitemap(), False, 0
    # Splitting gives the text before the first tag, then a tag's two groups and the text after it.
    before, *parts = structure.split(data)
    for closes, name, inside in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        if name in (b"urlset", b"sitemapindex"):
            open_roots += -1 if closes else 1
            is_index = name == b"sitemapindex"
        if not _MENTIONS_LOC.search(inside):
            continue
        entries = _item_entries(inside, parser)
        sitemap.damaged |= entries is None
        for entry in entries or ():
            if declares_entities and _ENTITY.search(entry.url):
                failure = InputError("the sitemap's own XML entities are not expanded")
                sitemap.entries.append(Entry(entry.url, failure=failure))
            else:
                (sitemap.sitemaps if is_index else sitemap.entries).append(entry)
    sitemap.damaged |= open_roots > 0 or (bool(before) and b"/>" not in before)
    return sitemap


def _item_entries(inside: bytes, parser: etree.XMLParser) -> list[Entry] | None:
    """What one `<url>` or `<sitemap>` lists, or None where its address cannot be trusted."""
    item = etree.fromstring(b"<item>%b</item>" % inside, parser)
    locations = _children(item, "loc")
    # An address that is cut off, or has a tag in it, must not pass for a whole one.
    if not locations or any(map(len, locations)) or len(_LOC_END.findall(inside)) < len(locations):
        return None
    news = _children(item, "news")
    title, date = (_text(news[0], name) if news else "" for name in ("title", "publication_date"))
    details = tidy(title) or None, iso_date(date), _text(item, "lastmod") or None
    return [Entry(url, *details) for loc in locations if (url := (loc.text or "").strip())]


def _children(parent: Element, name: str) -> list[Element]:
    """By local name. Out of its file, an item's prefixes are undeclared and stay in the tags."""
    return [child for child in parent if str(child.tag).split("}")[-1].split(":")[-1] == name]


def _text(parent: Element, name: str) -> str:
    return next(((child.text or "").strip() for child in _children(parent, name)), "")


def _read(listing: Listing) -> Sitemap | None:
    if sitemap := parse_sitemap(listing.content):
        return sitemap
    feed = parse_feed(listing)  # the protocol accepts a feed as a sitemap
    return None if feed is None else Sitemap(feed)


@dataclass
class _Walk:
    """Reads each sitemap once, however the indexes point at each other."""

    fetcher: Fetcher
    seen: set[str]

    def site(self, url: str) -> Iterator[Entry]:
        robots = robots_of(url, self.fetcher)
        if declared := robots.sitemaps:
            robots_file = Listing(b"", url, referrer=Referrer(url, robots.private))
            for entry in robots_file.located(map(Entry, declared)):
                yield from self.listed(entry, depth=0)
            return
        for path in _USUAL_PATHS:
            try:
                listing = download_listing(urljoin(url, path), self.fetcher, None)
            except FetchError as error:
                if error.status or isinstance(error, DisallowedError):
                    continue
                raise
            if sitemap := _read(listing):
                yield from self.pages(listing, sitemap)
                return
        raise InputError(f"no sitemap in robots.txt, nor at {', '.join(_USUAL_PATHS)}")

    def listed(self, entry: Entry, depth: int) -> Iterator[Entry]:
        """The pages of a sitemap that robots.txt or an index names."""
        if entry.url in self.seen:
            return
        self.seen.add(entry.url)
        try:
            if depth > _DEEPEST_INDEX:
                raise InputError(f"sitemap indexes nest more than {_DEEPEST_INDEX} deep")
            listing = download_listing(entry.url, self.fetcher, entry.referrer)
            if not (sitemap := _read(listing)):
                raise InputError("not a sitemap")
        except (FetchError, InputError) as error:
            yield Entry(entry.url, failure=error)
        else:
            yield from self.pages(listing, sitemap, depth)

    def pages(self, listing: Listing, sitemap: Sitemap, depth: int = 0) -> Iterator[Entry]:
        own_names = {listing.source, listing.url or listing.source}
        self.seen |= own_names
        for entry in listing.located(sitemap.entries):
            if entry.failure or entry.url not in own_names:
                yield entry
        for entry in listing.located(sitemap.sitemaps):
            yield from self.listed(entry, depth + 1)
        if sitemap.damaged:
            yield listing.damage("sitemap")
