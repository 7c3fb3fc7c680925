"""What feeds and sitemaps have in common: each is a list of pages."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from email.utils import parsedate_to_datetime
from functools import partial
from io import BytesIO
from typing import BinaryIO

from ..errors import InputError
from ..metadata.dates.parse import parse_value
from ..metadata.dates.times import time_beside
from ..options import Options
from ..source.compression import joined, pieces_of, unpacked
from ..urls import absolute, is_web_url
from .addresses import Referrer
from .bodies import read_all
from .fetcher import Fetcher, fetch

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
