"""Reads the pages that a sitemap lists. It may be XML, text, gzipped, or an index of others."""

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
    FeedEntry,
    PageList,
    download_page_list,
    iso_date,
    open_page_list,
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
_USUAL_PATHS = "/sitemap.xml /sitemap_index.xml /sitemap.xml.gz /wp-sitemap.xml /sitemap.txt"
# The protocol allows an index only one level deep. Some limit is needed, because a server could
# invent further indexes for ever.
_DEEPEST_INDEX = 5


@dataclass
class Sitemap:
    entries: list[FeedEntry] = field(default_factory=list)
    sitemaps: list[FeedEntry] = field(default_factory=list)
    """The further sitemaps that an index lists."""
    damaged: bool = False


def sitemap_entries(source: str, fetcher: Fetcher) -> Iterator[FeedEntry]:
    """Yield the pages of the sitemap at this URL or path, or of all the sitemaps of this site."""
    walk = _Walk(fetcher, seen={source})
    if not is_web_url(source) or urlsplit(source)[2:4] not in (("", ""), ("/", "")):
        file = open_page_list(source, fetcher)
        if sitemap := _read(file):
            return walk.pages(file, sitemap)
        if not file.url:
            raise InputError("not a sitemap")
    return walk.site(source)


def parse_sitemap(content: bytes) -> Sitemap | None:
    """Return None if this is not a sitemap."""
    data = to_utf8(content)
    if root := _ROOT.search(data):
        return _parse_xml(data, root)
    lines = map(str.strip, data.decode().splitlines())
    urls = [line for line in lines if line and not line.startswith("#")]
    return Sitemap([FeedEntry(url) for url in urls]) if urls and is_web_url(urls[0]) else None


def _parse_xml(data: bytes, root: re.Match[bytes]) -> Sitemap:
    """Parse each item separately, so that damage in one does not lose the others."""
    declares_entities = b"<!ENTITY" in data[: root.start()]
    # The DTD is left out, so that the sitemap cannot declare entities to expand.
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
                sitemap.entries.append(FeedEntry(entry.url, failure=failure))
            else:
                (sitemap.sitemaps if is_index else sitemap.entries).append(entry)
    sitemap.damaged |= open_roots > 0 or (bool(before) and b"/>" not in before)
    return sitemap


def _item_entries(inside: bytes, parser: etree.XMLParser) -> list[FeedEntry] | None:
    """Return what one `<url>` or `<sitemap>` lists, or None if its address is damaged."""
    item = etree.fromstring(b"<item>%b</item>" % inside, parser)
    locations = _children(item, "loc")
    # An address that is cut off, or has a tag in it, must not be taken for a whole one.
    if not locations or any(map(len, locations)) or len(_LOC_END.findall(inside)) < len(locations):
        return None
    news = _children(item, "news")
    title, date = (_text(news[0], name) if news else "" for name in ("title", "publication_date"))
    details = tidy(title) or None, iso_date(date), _text(item, "lastmod") or None
    return [FeedEntry(url, *details) for loc in locations if (url := (loc.text or "").strip())]


def _children(parent: Element, name: str) -> list[Element]:
    """Return the children with this local name. Items are parsed alone, without namespaces."""
    return [child for child in parent if str(child.tag).split("}")[-1].split(":")[-1] == name]


def _text(parent: Element, name: str) -> str:
    return next(((child.text or "").strip() for child in _children(parent, name)), "")


def _read(file: PageList) -> Sitemap | None:
    if sitemap := parse_sitemap(file.content):
        return sitemap
    feed = parse_feed(file)  # The protocol accepts a feed as a sitemap.
    return None if feed is None else Sitemap(feed)


@dataclass
class _Walk:
    """Reads each sitemap once, however the indexes point at each other."""

    fetcher: Fetcher
    seen: set[str]

    def site(self, url: str) -> Iterator[FeedEntry]:
        robots = robots_of(url, self.fetcher)
        if declared := robots.sitemaps:
            robots_file = PageList(b"", url, referrer=Referrer(url, robots.private))
            for entry in robots_file.located(map(FeedEntry, declared)):
                yield from self.listed(entry, depth=0)
            return
        for path in _USUAL_PATHS.split():
            try:
                file = download_page_list(urljoin(url, path), self.fetcher, None)
            except FetchError as error:
                if error.status or isinstance(error, DisallowedError):
                    continue
                raise
            if sitemap := _read(file):
                yield from self.pages(file, sitemap)
                return
        raise InputError(f"no sitemap in robots.txt, nor at {_USUAL_PATHS.replace(' ', ', ')}")

    def listed(self, entry: FeedEntry, depth: int) -> Iterator[FeedEntry]:
        """Yield the pages of a sitemap that robots.txt or an index names."""
        if entry.url in self.seen:
            return
        self.seen.add(entry.url)
        try:
            if depth > _DEEPEST_INDEX:
                raise InputError(f"sitemap indexes nest more than {_DEEPEST_INDEX} deep")
            file = download_page_list(entry.url, self.fetcher, entry.referrer)
            if not (sitemap := _read(file)):
                raise InputError("not a sitemap")
        except (FetchError, InputError) as error:
            yield FeedEntry(entry.url, failure=error)
        else:
            yield from self.pages(file, sitemap, depth)

    def pages(self, file: PageList, sitemap: Sitemap, depth: int = 0) -> Iterator[FeedEntry]:
        own_names = {file.source, file.url or file.source}
        self.seen |= own_names
        for entry in file.located(sitemap.entries):
            if entry.failure or entry.url not in own_names:
                yield entry
        for entry in file.located(sitemap.sitemaps):
            yield from self.listed(entry, depth + 1)
        if sitemap.damaged:
            yield file.damage("sitemap")
