"""Runs a batch, for `extract_many`, `extract_to` and the commands that write an output."""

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
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..document import Document
from ..options import Options
from .execution.runner import check_workers, monitored, run_jobs
from .inputs.sources import Finder, Sources
from .jobs import Job, Record, duplicate_of, emptied
from .outputs.folder import SUFFIXES, Folder
from .outputs.records import RecordFile
from .seen import DiskMap
from .settings import DOWNLOAD_FLAGS, Settings, check_count, log_to_stderr, new_fetcher, taken
from .state import OutputError, stored
from .task import Task

if TYPE_CHECKING:
    from ..web.fetcher import Fetcher

_RECORD_SUFFIXES = (".jsonl", ".csv", ".parquet")
_OTHER_SUFFIXES = tuple(".json .ndjson .tsv .md .txt .html .xml .xlsx .gz .zip .db".split())
logger = logging.getLogger(__name__)
_FLAG = re.compile(r"(?<!\S)--([a-z-]+)")


def extract_many(
    sources: Sources,
    *,
    fields: Iterable[str] | None = None,
    document: type[Document] = Document,
    chunks: int | None = None,
    overlap: int = 0,
    options: Options | None = None,
    fetcher: Fetcher | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Iterator[dict[str, Any]]:
    """Yield one record for each page, in input order, computed as you iterate.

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
        flags = {"fields": fields, "document": document, "chunks": chunks, "options": options}
        task = Task(Settings.from_flags(**flags, overlap=overlap))
        check_workers(task, workers, executor)

    def records() -> Iterator[Record]:
        finder, originals = Finder(task.settings.options.max_bytes), DiskMap()
        with monitored(task, executor) as pool:
            jobs = finder.jobs(sources, pool)
            with closing(run_jobs(jobs, task, _polite_fetcher(fetcher), workers, pool)) as results:
                for record, fingerprint, _ in results:
                    original = fingerprint and originals.first(fingerprint, record["source"])
                    yield emptied(record, skipped=duplicate_of(original)) if original else record
        if finder.no_page_message:
            logger.warning("%s", finder.no_page_message)

    return records()


def extract_to(output: str | os.PathLike[str], sources: Sources, **keywords: Any) -> Counts:
    """Write a record for each page to a .jsonl, .csv or .parquet file, or to a folder.

    This is the `batch` command: the same call again resumes, and its flags are the keywords, such
    as `fields`, `limit`, `only_lang` and `retry_failed`. It also takes the sources and keywords of
    `extract_many`, and `progress=False` hides the progress bar.

    It returns the output's counts: `.done`, `.skipped` and `.failed`.
    """
    with _flags_as_keywords():
        batch = Batch(output, **keywords)
    with _flags_as_keywords(OutputError):
        counts = batch.run(sources)
    if batch.finder.no_page_message:
        logger.warning("%s", batch.finder.no_page_message)
    return counts


@dataclass(frozen=True)
class Counts:
    """How many of an output's records had each outcome, those of earlier runs included."""

    done: int
    skipped: int
    failed: int
    path: Path
    """The file that holds the records. For a folder, this is its index."""

    def __str__(self) -> str:
        return f"{self.done} done, {self.skipped} skipped, {self.failed} failed"


class Batch:
    """A run that writes an output. Its keywords are the command's flags.

    A wrong call raises in the constructor, before anything is written.
    """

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
        # None means that a flag was not given, except that `fallback=None` turns the fallback off.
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
        self._fetcher = _polite_fetcher(fetcher, **download)
        is_interactive = _in_notebook() or bool(sys.stderr and sys.stderr.isatty())
        self._progress = is_interactive if progress is None else progress
        self.finder = Finder(settings.options.max_bytes, self._output.owns)
        self.earlier: int | None = None
        """The number of records from earlier runs. It is None until the output has been opened."""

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
            executor = stack.enter_context(monitored(self._task, self._executor, self._dask))
            self._output.open(self._stored, self._retry_failed)
            output = stack.enter_context(closing(self._output))
            self.earlier = output.ledger.counts.total()
            jobs: Iterable[Job] = islice(self._jobs(command, sources, executor), self._limit)
            bar = None
            if self._progress:
                total = self.finder.count(sources) if command == "batch" else None
                total = total and min(total, self._limit or total)
                bar = stack.enter_context(_progress_bar(self.earlier, total))
                jobs = _setting_total(bar, jobs)
            jobs = output.ledger.unfinished(jobs)
            results = run_jobs(jobs, self._task, self._fetcher, self._workers, executor, False)
            for result in stack.enter_context(closing(results)):
                record = output.write(output.ledger.unless_duplicate(result))
                if record["error"] and on_failure:
                    if bar is not None:
                        bar.clear()
                    on_failure(record)
                if bar is not None:
                    bar.set_postfix_str(str(self.counts), refresh=False)
                    bar.update()
        return self.counts

    def _jobs(self, command: str, sources: Any, executor: Executor | None) -> Iterator[Job]:
        if command == "batch":
            return self.finder.jobs(sources, executor)
        from .inputs.sites import feed_jobs, sitemap_jobs

        return (feed_jobs if command == "feed" else sitemap_jobs)(sources, self._fetcher())


def _checked_format(output: str, format: str | None, front_matter: bool | None) -> str | None:
    """Return the format of a folder's files, or None if the output is a single file."""
    if output.lower().endswith(_RECORD_SUFFIXES):
        if format or front_matter:
            raise ValueError("--format and --front-matter need a folder; try --fields markdown")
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


def _polite_fetcher(fetcher: Fetcher | None, **flags: Any) -> Callable[[], Fetcher]:
    """Return a function that makes the fetcher, so that local pages never import the HTTP stack."""

    def make() -> Fetcher:
        from ..web.fetcher import for_batch

        return for_batch(fetcher or new_fetcher(**flags))

    return cache(make)


@contextmanager
def _flags_as_keywords(kind: type[Exception] = ValueError) -> Iterator[None]:
    """Reword errors for Python callers, so that a flag such as `--only-lang` reads `only_lang`."""
    try:
        yield
    except kind as error:
        error.args = (_FLAG.sub(lambda flag: flag[1].replace("-", "_"), str(error)),)
        raise


def _progress_bar(earlier: int, total: int | None) -> Any:
    with warnings.catch_warnings(action="ignore"):  # Without ipywidgets, a text bar will do.
        from tqdm.auto import tqdm

    # tqdm must not start a thread, because the workers are about to be forked.
    tqdm.monitor_interval = 0
    # On a terminal, the closing count replaces the bar.
    return tqdm(initial=earlier, total=total, unit=" pages", leave=_in_notebook(), miniters=1)


def _setting_total(bar: Any, jobs: Iterable[Job]) -> Iterator[Job]:
    """Pass the jobs on, and tell the bar their number once they have all been listed."""
    total = 0
    for job in jobs:
        total += 1
        yield job
    bar.total = total


def _in_notebook() -> bool:
    return "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")
