"""What feeds and sitemaps have in common: each is a list of pages."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from io import BytesIO

from ..errors import InputError
from ..options import Options
from ..page.source import read_file, read_stream
from ..page.urls import absolute, is_web_url
from .addresses import Referrer
from .bodies import read_all
from .fetcher import Fetcher

_MAX_BYTES = Options.max_bytes  # a little more than the 50 MB that the sitemap protocol allows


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

    def located(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """The entries with absolute URLs, each marked as supplied by this listing."""
        for entry in entries:
            url = absolute(entry.url, self.url) or entry.url
            yield replace(entry, url=url, referrer=self.referrer)


def open_listing(source: str, fetcher: Fetcher) -> Listing:
    """From a URL or a path that the user gave."""
    if is_web_url(source):
        return download_listing(source, fetcher, None)
    return Listing(_checked(read_file(source, _MAX_BYTES)))


def download_listing(url: str, fetcher: Fetcher, referrer: Referrer | None) -> Listing:
    response = fetcher._fetch(url, partial(read_all, max_bytes=_MAX_BYTES), referrer)
    content = _checked(read_stream(BytesIO(response.content), _MAX_BYTES, "the download"))
    content_type = response.headers.get("Content-Type", "")
    return Listing(content, response.url, content_type, response.as_referrer)


def _checked(content: bytes) -> bytes:
    if len(content) > _MAX_BYTES:
        raise InputError(f"the list is larger than {_MAX_BYTES:,} bytes")
    return content
