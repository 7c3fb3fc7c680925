"""The pages of a sitemap: XML, text, gzipped, or an index of others."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from io import BytesIO
from urllib.parse import urljoin, urlsplit

from lxml import etree

from ..errors import FetchError, InputError
from ..page.decode import to_utf8
from ..page.urls import is_web_url
from .addresses import Referrer
from .entries import Entry, Listing, download_listing, open_listing
from .feeds import parse_feed
from .fetcher import Fetcher
from .robots import DisallowedError

_ROOT = re.compile(rb"<((?:\w{1,20}:)?(?:urlset|(sitemapindex)))[\s/>]")
_CDATA_OR_BARE_AMPERSAND = re.compile(
    rb"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[\da-fA-F]{1,6});)",
    re.DOTALL,
)
_ENTITY = re.compile(r"&[\w.-]++;")
_USUAL_PATHS = (
    *("/sitemap.xml", "/sitemap_index.xml", "/sitemap.xml.gz", "/wp-sitemap.xml", "/sitemap.txt"),
)
_DEEPEST_INDEX = 5  # the protocol allows 1; a server can invent new ones for ever


@dataclass
class Sitemap:
    entries: list[Entry] = field(default_factory=list)
    is_index: bool = False
    damaged: bool = False


def sitemap_entries(source: str, fetcher: Fetcher) -> Iterator[Entry]:
    """The pages of the sitemap at this URL or path or, given a site's address, of its sitemaps."""
    walk = _Walk(fetcher, seen={source})
    if not is_web_url(source) or urlsplit(source)[2:4] not in (("", ""), ("/", "")):
        listing = open_listing(source, fetcher)
        if sitemap := _read(listing):
            return walk.pages(source, listing, sitemap)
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
    sitemap = Sitemap(is_index=bool(root[2]))
    declares_entities = b"<!ENTITY" in data[: root.start()]
    # From the root on: without its DTD, a sitemap can declare no entities to expand.
    data = data[root.start() :]
    if b"</" + root[1] not in data and b"loc>" in data:
        sitemap.damaged = True
        data = data[: data.rfind(b"</")]  # or half an address would pass for a whole one
    # Left to recover from a bare ampersand, lxml would drop the parameter's name after it.
    data = _CDATA_OR_BARE_AMPERSAND.sub(lambda match: match[1] or b"&amp;", data)
    items = etree.iterparse(
        BytesIO(data),
        tag=("{*}url", "{*}sitemap"),
        recover=True,
        huge_tree=True,
        resolve_entities=False,
    )
    try:
        for _, item in items:
            url, lastmod = ((item.findtext(tag) or "").strip() for tag in ("{*}loc", "{*}lastmod"))
            item.clear()
            if declares_entities and _ENTITY.search(url):
                failure = InputError("the sitemap's own XML entities are not expanded")
                sitemap.entries.append(Entry(url, failure=failure))
            elif url:
                sitemap.entries.append(Entry(url, lastmod=lastmod or None))
    except etree.XMLSyntaxError:
        sitemap.damaged = True
    return sitemap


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
        robots = self.fetcher._robots(url)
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
            with suppress(InputError):
                if sitemap := _read(listing):
                    yield from self.pages(urljoin(url, path), listing, sitemap)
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
            yield from self.pages(entry.url, listing, sitemap, depth)

    def pages(
        self, name: str, listing: Listing, sitemap: Sitemap, depth: int = 0
    ) -> Iterator[Entry]:
        self.seen |= {name, listing.url or name}
        for entry in listing.located(sitemap.entries):
            if sitemap.is_index and not entry.failure:
                yield from self.listed(entry, depth + 1)
            elif entry.url not in (name, listing.url):
                yield entry
        if sitemap.damaged:
            yield Entry(name, failure=InputError("the sitemap is cut short or damaged"))
