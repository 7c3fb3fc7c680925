"""What a batch says on standard error: a progress bar, the first failures and a closing count."""

import sys
from collections.abc import Iterable, Iterator
from typing import Any, Self

from ..batch.jobs import Job, Record
from ..batch.output import RecordFile
from ..batch.sources import count_pages
from . import error_line

_FAILURES_SHOWN = 10  # the output has them all


class Report:
    def __init__(self, output: RecordFile, limit: int | None) -> None:
        self._output = output
        self._limit = limit
        self._earlier = output.counts.total()
        self._failures = 0
        self._bar: Any = None
        if sys.stderr.isatty():
            from tqdm import tqdm

            tqdm.monitor_interval = 0  # no thread of its own, since workers are about to fork
            self._bar = tqdm(initial=self._earlier, unit=" pages", leave=False, miniters=1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()
        line = f"{self._counts()} in {self._output.path}"
        if self._earlier:
            line += f" ({self._earlier} of them from an earlier run)"
        if error_type:
            line = f"stopped at {line}; run the same command again to resume"
        elif self._output.counts["failed"] > self._failures:
            line += "; --retry-failed tries the earlier failures again"
        print(line, file=sys.stderr)

    def count_ahead(self, sources: list[str]) -> None:
        if self._bar is not None and (total := count_pages(sources, self._output.owns)):
            self._bar.total = min(total, self._limit or total)
            self._bar.refresh()

    def counted(self, jobs: Iterable[Job]) -> Iterator[Job]:
        """The same jobs. Once they have all been listed, the bar knows its end."""
        total = 0
        for job in jobs:
            total += 1
            yield job
        if self._bar is not None:
            self._bar.total = total

    def add(self, record: Record) -> None:
        self._failures += bool(record["error"])
        if record["error"] and self._failures <= _FAILURES_SHOWN:
            line = error_line(f"{record['source'][:200]}: {record['error']}")
            (print if self._bar is None else self._bar.write)(line, file=sys.stderr)
        if self._bar is not None:
            self._bar.set_postfix_str(self._counts(), refresh=False)
            self._bar.update()

    def _counts(self) -> str:
        counts = self._output.counts
        return f"{counts['done']} done, {counts['skipped']} skipped, {counts['failed']} failed"
