"""A file of records that a later run can carry on.

The records themselves say what is finished, so there is no second account to fall out of step
with them. A run that is killed leaves at most one incomplete record, at the end.
"""

import os
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from .formats import Csv, JsonLines
from .jobs import Job, Record
from .memory import Table, duplicate_of
from .state import OutputError, State

_LONGEST_REST = 2**20  # bytes of an incomplete record that are looked at


class RecordFile:
    def __init__(
        self,
        path: Path,
        keys: tuple[str, ...],
        settings: dict[str, Any],
        retry_failed: bool = False,
    ) -> None:
        self.path = path
        self.counts: Counter[str] = Counter()
        """Of the records that are `done`, `skipped` and `failed`, earlier runs' included."""
        self._format = (Csv if path.suffix.lower() == ".csv" else JsonLines)(keys)
        self._retry_failed = retry_failed
        self._finished = Table()
        self._repeats = Table()
        state_path = path.with_name(f".{path.name}.state")
        known = state_path.exists()
        path.parent.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            self.state = State(state_path, path)
            if not known:
                stack.callback(state_path.unlink)
            stack.callback(self.state.close)
            self.state.begin(settings, resuming=path.exists() and path.stat().st_size > 0)
            end = self._read_earlier(known) if path.exists() else 0
            if retry_failed and end:
                end = self._drop_failed()
            self._file = path.open("ab")
            stack.pop_all()
        self._file.truncate(end)
        if not end:
            self._append(self._format.header)

    def unfinished(self, jobs: Iterable[Job]) -> Iterator[Job]:
        """The jobs that have no record yet. A source that comes again is not read again."""
        seen = Table()
        for job in jobs:
            key = _identity(job.source)
            repeat = seen.add(key) - 1
            if not repeat and not self._finished.count(key):
                yield job
            elif repeat > self._repeats.count(key):
                yield replace(job, skipped=duplicate_of(job.source), error=None, content=None)

    def owns(self, path: str) -> bool:
        """Whether this file is part of the output, and so no input, though `*` matches it."""
        return os.path.basename(path) == self.path.name and self._is_beside(path)

    def write(self, record: Record) -> None:
        self._append(self._format.encode(record))
        self.counts[_outcome(record)] += 1

    def close(self) -> None:
        self.state.close()
        self._file.close()

    def _is_beside(self, path: str) -> bool:
        return Path(path).parent.resolve() == self.path.parent.resolve()

    def _append(self, data: bytes) -> None:
        self._file.write(data)
        self._file.flush()

    def _read_earlier(self, known: bool) -> int:
        """Note the complete records, and return where they end."""
        header, end = self._format.header, 0
        with self.path.open("rb") as file:
            try:
                for chunk in self._format.split(file):
                    if end or not header:
                        self._note(self._format.decode(chunk))
                    elif chunk != header:
                        raise ValueError("other columns")
                    end += len(chunk)
            except ValueError:
                raise self._foreign() from None
            file.seek(end)
            rest = file.read(_LONGEST_REST).rstrip(b"\0")  # a power cut can leave zeros
        if rest and not ((end or known) and self._format.could_begin(rest, first=not end)):
            raise self._foreign()
        return end

    def _note(self, record: Record) -> None:
        if not (record["error"] and self._retry_failed):
            source = str(record["source"])
            repeated = record["skipped"] == duplicate_of(source)
            (self._repeats if repeated else self._finished).add(_identity(source))
            self.counts[_outcome(record)] += 1

    def _drop_failed(self) -> int:
        """Replace the file with a copy that has no failed records, and return its length."""
        copy = self.path.with_name(f".{self.path.name}.copy")
        with self.path.open("rb") as old, copy.open("wb") as new:
            for chunk in self._format.split(old):
                if chunk == self._format.header or not self._format.decode(chunk)["error"]:
                    new.write(chunk)
            new.flush()
            os.fsync(new.fileno())
        shutil.copymode(self.path, copy)
        return copy.replace(self.path).stat().st_size

    def _foreign(self) -> OutputError:
        return OutputError(
            f"{self.path} exists and is not this command's output, so it was left alone: "
            "choose another output"
        )


def _identity(source: str) -> str:
    """The same for `pages/a.html` and `./pages/a.html`."""
    return source if "://" in source else os.path.abspath(source)


def _outcome(record: Record) -> str:
    return "failed" if record["error"] else "skipped" if record["skipped"] else "done"
