"""Makes a job for each page that a feed or a sitemap lists."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice

from ...errors import FetchError, InputError
from ...urls import is_web_url
from ...web.feeds import FeedEntry, feed_entries, open_page_list
from ...web.fetcher import Fetcher
from ...web.robots import DisallowedError
from ...web.sitemaps import sitemap_entries
from ..jobs import Job
from .files import kind_of
from .sources import listed_sources

_SITES_AT_ONCE = 16  # Each of these sites keeps one sitemap in memory.
_BARE_SITE = re.compile(r"(?:[\w-]+\.)+(?!(?:xml|txt|gz|json|rss|atom|html?)$)[a-z]{2,}(?:/.*)?")


def feed_jobs(sources: Iterable[str], fetcher: Fetcher) -> Iterator[Job]:
    def entries(source: str) -> list[FeedEntry]:
        return feed_entries(open_page_list(source, fetcher), fetcher)

    return _in_turns(_jobs(feed, entries) for source in sources for feed in _feeds_in(source))


def sitemap_jobs(sources: Iterable[str], fetcher: Fetcher) -> Iterator[Job]:
    return _in_turns(_jobs(source, lambda s: sitemap_entries(s, fetcher)) for source in sources)


def _feeds_in(source: str) -> list[str]:
    """Return the feeds that a text file lists, or else the source itself."""
    if source == "-" or (os.path.isfile(source) and kind_of(source) == "list"):
        lines = list(listed_sources(source))
        if lines and not lines[0].startswith("{"):
            return lines
    return [source]


def _jobs(source: str, entries: Callable[[str], Iterable[FeedEntry]]) -> Iterator[Job]:
    bare = _BARE_SITE.fullmatch(source) and not os.path.exists(source)
    try:
        yield from map(_job, entries(f"https://{source}" if bare else source))
    except (FetchError, InputError, OSError, ValueError) as error:
        yield _job(FeedEntry(source, failure=error))


def _job(entry: FeedEntry) -> Job:
    # The entry is always downloaded, so that a remote list can never name a local file.
    job = Job(entry.url, url=entry.url, referrer=entry.referrer)
    job = replace(job, feed_title=entry.title, feed_date=entry.date, lastmod=entry.lastmod)
    if isinstance(entry.failure, DisallowedError):
        return replace(job, skipped=entry.failure.cause)
    if entry.failure:
        return replace(job.failed(entry.failure), url=entry.url if is_web_url(entry.url) else None)
    return job


def _in_turns(sites: Iterator[Iterator[Job]]) -> Iterator[Job]:
    """Take one page of each site in turn, so that a large site does not delay the others."""
    active = deque(islice(sites, _SITES_AT_ONCE))
    while active:
        site = active.popleft()
        if job := next(site, None):
            yield job
            active.append(site)
        else:
            active.extend(islice(sites, 1))
