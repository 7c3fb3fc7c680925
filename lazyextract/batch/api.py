"""`extract_many` and `extract_to`."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from contextlib import closing, contextmanager
from os import PathLike
from typing import TYPE_CHECKING, Any

from ..document import Document
from ..options import Options
from .jobs import duplicate_of, emptied
from .run import Batch, Counts
from .runner import check_workers, run_jobs, watched
from .settings import Settings, new_fetcher
from .sources import Finder, Sources
from .state import OutputError
from .table import Table
from .task import Task

if TYPE_CHECKING:
    from ..web.fetcher import Fetcher

logger = logging.getLogger(__name__)

_FLAG = re.compile(r"(?<!\S)--([a-z-]+)")


def extract_many(
    sources: Sources,
    *,
    fields: Iterable[str] | None = None,
    document: type[Document] = Document,
    chunks: int | None = None,
    options: Options | None = None,
    fetcher: Fetcher | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Iterator[dict[str, Any]]:
    """One record for each page, in input order, computed as you iterate.

    A source is a file, a folder, a glob, an archive, a URL, or a text file that lists them; or a
    page in memory: `bytes`, a `Document`, or a pair `(html, url)`. Every record has the keys
    `source`, `url`, `error`, `skipped`, `feed_title`, `feed_date` and `lastmod`, then the fields.
    A page that fails has its cause in `error`; it never raises.

    Pages are read in this process, unless you give a number of `workers` or an `executor`.

    >>> pages = [("<title>Ferry returns</title>", "https://example.com/ferry")]
    >>> [(record["url"], record["title"]) for record in extract_many(pages, fields=["title"])]
    [('https://example.com/ferry', 'Ferry returns')]
    """
    with _flags_as_keywords():
        task = Task(
            Settings.from_flags(fields=fields, document=document, chunks=chunks, options=options)
        )
        check_workers(task, workers, executor)
    return _records(sources, task, fetcher, workers, executor)


def extract_to(output: str | PathLike[str], sources: Sources, **keywords: Any) -> Counts:
    """Write a record for each page to a .jsonl, .csv or .parquet file, or to a folder.

    This is the `batch` command: the same call again resumes, and its flags are the keywords, such
    as `fields`, `limit`, `only_lang` and `retry_failed`. It also takes the sources and keywords of
    `extract_many`, and `progress=False` hides the progress bar.

    Returns the output's counts: `.done`, `.skipped` and `.failed`.
    """
    with _flags_as_keywords():
        batch = Batch(output, **keywords)
    with _flags_as_keywords(OutputError):
        counts = batch.run(sources)
    _warn_of_no_page(batch.finder)
    return counts


def _records(
    sources: Sources,
    task: Task,
    fetcher: Fetcher | None,
    workers: int | None,
    executor: Executor | None,
) -> Iterator[dict[str, Any]]:
    finder, originals = Finder(task.settings.options.max_bytes), Table()
    with watched(task, executor) as executor:
        jobs = finder.jobs(sources, executor)
        results = run_jobs(jobs, task, lambda: fetcher or new_fetcher(), workers, executor)
        with closing(results):
            for record, fingerprint, _ in results:
                original = fingerprint and originals.first(fingerprint, record["source"])
                yield emptied(record, skipped=duplicate_of(original)) if original else record
    _warn_of_no_page(finder)


def _warn_of_no_page(finder: Finder) -> None:
    if finder.complaint:
        logger.warning("%s", finder.complaint)


@contextmanager
def _flags_as_keywords(kind: type[Exception] = ValueError) -> Iterator[None]:
    """Messages are worded for the command line: make `--only-lang` read `only_lang`."""
    try:
        yield
    except kind as error:
        error.args = (_FLAG.sub(lambda flag: flag[1].replace("-", "_"), str(error)),)
        raise
