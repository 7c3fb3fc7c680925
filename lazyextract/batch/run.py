"""A batch with an output: `extract_to`, and the commands `batch`, `feed` and `sitemap`."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .folder import SUFFIXES, Folder
from .jobs import Job, Record
from .output import RecordFile
from .progress import Bar, is_watched, log_to_stderr
from .runner import check_workers, run_jobs, watched
from .settings import DOWNLOAD_FLAGS, Settings, check_count, new_fetcher, taken
from .sources import Finder, Sources
from .state import stored
from .task import Task

if TYPE_CHECKING:
    from ..web.fetcher import Fetcher

_RECORD_SUFFIXES = (".jsonl", ".csv", ".parquet")
_OTHER_SUFFIXES = (
    *(".json", ".ndjson", ".tsv", ".md", ".txt", ".html", ".xml", ".xlsx", ".gz", ".zip", ".db"),
)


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
        from .sites import feed_jobs, sitemap_jobs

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
        from .parquet import ParquetFile

        return ParquetFile(path, settings)
    return RecordFile(path, settings)
