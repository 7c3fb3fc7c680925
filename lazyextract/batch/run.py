"""A batch with an output: `extract_to`, and the commands `batch`, `feed` and `sitemap`."""

from __future__ import annotations

import logging
import os
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..document import Document
from ..options import Options
from .execution.runner import check_workers, run_jobs, watched
from .inputs.sources import Finder, Sources
from .jobs import Job, Record, duplicate_of, emptied
from .outputs.folder import SUFFIXES, Folder
from .outputs.records import RecordFile
from .seen import Table
from .settings import DOWNLOAD_FLAGS, Settings, check_count, log_to_stderr, new_fetcher, taken
from .state import OutputError, stored
from .task import Task

if TYPE_CHECKING:
    from ..web.fetcher import Fetcher

_RECORD_SUFFIXES = (".jsonl", ".csv", ".parquet")
_OTHER_SUFFIXES = (
    *(".json", ".ndjson", ".tsv", ".md", ".txt", ".html", ".xml", ".xlsx", ".gz", ".zip", ".db"),
)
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


@dataclass(frozen=True)
class Counts:
    """Of all the records in an output, those of earlier runs included."""

    done: int
    skipped: int
    failed: int
    path: Path
    """The file of records; for a folder, its index."""

    def __str__(self) -> str:
        return f"{self.done} done, {self.skipped} skipped, {self.failed} failed"


class Batch:
    """Takes the command's flags. A wrong call raises here, before anything is written."""

    def __init__(
        self,
        output: str | os.PathLike[str],
        *,
        limit: int | None = None,
        retry_failed: bool = False,
        workers: int | None = None,
        executor: Executor | None = None,
        dask: str | None = None,
        fetcher: Fetcher | None = None,
        progress: bool | None = None,
        verbose: bool = False,
        **flags: Any,
    ) -> None:
        # None leaves a flag out, but as a fallback it means none, as it does in Options.
        flags = {name: v for name, v in flags.items() if v is not None or name == "fallback"}
        if verbose:
            log_to_stderr()
        check_count("--limit", limit)
        if executor and dask:
            raise ValueError("give executor or dask, not both")
        if (download := taken(flags, DOWNLOAD_FLAGS)) and fetcher:
            raise ValueError(f"give {min(download)} to the fetcher itself")
        output = os.path.expanduser(output)
        flags["format"] = _checked_format(output, flags.get("format"), flags.get("front_matter"))
        settings = Settings.from_flags(**flags)
        settings.refuse_conflicts()
        self._task = Task(settings)
        check_workers(self._task, workers, executor or dask)
        self._stored = stored(settings, flags)
        self._output = _output(Path(output), settings)
        self._limit, self._retry_failed = limit, retry_failed
        self._workers, self._executor, self._dask = workers, executor, dask
        self._fetcher = cache(lambda: fetcher or new_fetcher(**download))
        self._progress = is_watched() if progress is None else progress
        self.finder = Finder(settings.options.max_bytes, self._output.owns)
        self.earlier: int | None = None
        """How many records the output had; None until it is open."""

    @property
    def counts(self) -> Counts:
        counts = self._output.ledger.counts
        return Counts(counts["done"], counts["skipped"], counts["failed"], self._output.path)

    def run(
        self,
        sources: Sources,
        command: str = "batch",
        on_failure: Callable[[Record], None] | None = None,
    ) -> Counts:
        with ExitStack() as stack:
            executor = stack.enter_context(watched(self._task, self._executor, self._dask))
            self._output.open(self._stored, self._retry_failed)
            output = stack.enter_context(closing(self._output))
            self.earlier = output.ledger.counts.total()
            jobs: Iterable[Job] = islice(self._jobs(command, sources, executor), self._limit)
            bar = None
            if self._progress:
                total = self.finder.count(sources) if command == "batch" else None
                total = total and min(total, self._limit or total)
                bar = stack.enter_context(closing(Bar(self.earlier, total)))
                jobs = bar.counted(jobs)
            jobs = output.ledger.unfinished(jobs)
            results = run_jobs(jobs, self._task, self._fetcher, self._workers, executor, False)
            for result in stack.enter_context(closing(results)):
                record = output.write(output.ledger.unless_duplicate(result))
                if record["error"] and on_failure:
                    if bar:
                        bar.clear()
                    on_failure(record)
                if bar:
                    bar.advance(str(self.counts))
        return self.counts

    def _jobs(self, command: str, sources: Any, executor: Executor | None) -> Iterator[Job]:
        if command == "batch":
            return self.finder.jobs(sources, executor)
        from ..web.fetcher import for_batch
        from .inputs.sites import feed_jobs, sitemap_jobs

        listed = feed_jobs if command == "feed" else sitemap_jobs
        return listed(sources, for_batch(self._fetcher()))


def _checked_format(output: str, format: str | None, front_matter: bool | None) -> str | None:
    """Of a folder's files; None if the output is one file."""
    if output.lower().endswith(_RECORD_SUFFIXES):
        if format or front_matter:
            raise ValueError(
                "--format and --front-matter are for a folder; a file takes --fields markdown"
            )
        if os.path.isdir(output):
            raise ValueError(f"{output} is a folder")
        return None
    is_file = os.path.exists(output) or output.lower().endswith(_OTHER_SUFFIXES)
    if not os.path.isdir(output) and (is_file or output in ("", "-")):
        raise ValueError(
            f"the output must be a .jsonl, .csv or .parquet file, or a folder, and not {output!r}"
        )
    if format not in (None, *SUFFIXES):
        raise ValueError(f"--format must be one of {', '.join(SUFFIXES)}, not {format!r}")
    return format or "markdown"


def _output(path: Path, settings: Settings) -> RecordFile:
    if settings.format:
        return Folder(path, settings)
    if path.suffix.lower() == ".parquet":
        from .outputs.parquet import ParquetFile

        return ParquetFile(path, settings)
    return RecordFile(path, settings)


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


def is_watched() -> bool:
    return _in_notebook() or bool(sys.stderr and sys.stderr.isatty())


class Bar:
    def __init__(self, earlier: int, total: int | None) -> None:
        with warnings.catch_warnings(action="ignore"):  # without ipywidgets, a text bar will do
            from tqdm.auto import tqdm

        tqdm.monitor_interval = 0  # no thread of its own, since workers are about to fork
        stays = _in_notebook()  # on a terminal, the closing count takes its place
        self._bar = tqdm(initial=earlier, total=total, unit=" pages", leave=stays, miniters=1)

    def counted(self, jobs: Iterable[Job]) -> Iterator[Job]:
        """The same jobs. Once they have all been listed, the bar knows its end."""
        total = 0
        for job in jobs:
            total += 1
            yield job
        self._bar.total = total

    def advance(self, counts: str) -> None:
        self._bar.set_postfix_str(counts, refresh=False)
        self._bar.update()

    def clear(self) -> None:
        """Make room for a line of text. The next step draws the bar again."""
        self._bar.clear()

    def close(self) -> None:
        self._bar.close()


def _in_notebook() -> bool:
    return "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")
