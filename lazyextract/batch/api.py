"""`extract_many`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from os import PathLike
from typing import TYPE_CHECKING, Any

from ..document import Document
from ..fields import checked_fields
from ..options import Options, checked_options
from .export import Export
from .memory import Table, without_duplicates
from .runner import run_jobs
from .sources import page_jobs
from .task import Task

if TYPE_CHECKING:
    from ..web.fetcher import Fetcher


def extract_many(
    sources: str | PathLike[str] | Iterable[str | PathLike[str]],
    *,
    fields: Iterable[str] | None = None,
    options: Options | None = None,
    fetcher: Fetcher | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Iterator[dict[str, Any]]:
    """One record for each page, in input order, computed as you iterate.

    A source is a file, a folder, a glob, a WARC file, a URL, or a text file that lists them.
    Every record has the keys `source`, `url`, `error`, `skipped`, `feed_title`, `feed_date` and
    `lastmod`, then the fields. A page that fails has its cause in `error`; it never raises.

    Pages are read in this process, unless you give a number of `workers` or an `executor`.
    """
    options = checked_options(options)
    task = Task(Export(checked_fields(Document, fields, options.head_only)), options)
    if workers is not None and executor is not None:
        raise ValueError("give workers or an executor, not both")
    if workers is not None and workers < 1:
        raise ValueError(f"workers must be at least 1, not {workers!r}")
    if isinstance(sources, str | PathLike):
        sources = [sources]
    return _records(sources, task, fetcher, workers, executor)


def _records(
    sources: Iterable[str | PathLike[str]],
    task: Task,
    fetcher: Fetcher | None,
    workers: int | None,
    executor: Executor | None,
) -> Iterator[dict[str, Any]]:
    with ExitStack() as stack:
        if type(executor).__module__ == "distributed.cfexecutor":
            from .cluster import Cluster

            executor = stack.enter_context(Cluster(executor))
        jobs = page_jobs(sources, task.options.max_bytes, executor)
        results = run_jobs(
            jobs, task, lambda: fetcher or _default_fetcher(), workers=workers, executor=executor
        )
        yield from without_duplicates(stack.enter_context(closing(results)), Table().first)


def _default_fetcher() -> Fetcher:
    from ..web.fetcher import Fetcher

    return Fetcher()
