"""Which inputs an output already holds, and which texts."""

from __future__ import annotations

import os
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..lazy import lazy
from .jobs import Job, Record, Result, duplicate_of, emptied
from .state import OutputError, State
from .table import Table

if TYPE_CHECKING:
    from .near_duplicates import NearDuplicates


class Ledger:
    """An output's relative paths all start from one folder, the one in which it was begun.

    A run from any other folder writes absolute paths, so that one name never means two files.
    """

    def __init__(self, state: State, output: Path) -> None:
        self.counts: Counter[str] = Counter()
        """Of the records that are `done`, `skipped` and `failed`, earlier runs' included."""
        self._state = state
        self._output = output
        self._output_folder = os.path.realpath(output.parent)
        self._here = os.getcwd()
        self._start: str | None = None
        self._real = lru_cache(maxsize=64)(os.path.realpath)
        self._finished = Table()  # a source's key, and its record's URL
        self._repeats = Table()
        self._identities = Table()
        self._originals = Table()

    def add_earlier(self, record: Record) -> None:
        source = str(record["source"])
        if record["skipped"] == duplicate_of(source):
            self._repeats.add(self._key(source))
        else:
            self._finished.first(self._key(source), ascii(record["url"] or ""))
        self.count(record)

    def begin(self, settings: dict[str, Any]) -> None:
        """Call this after `add_earlier`, and before any job."""
        for note in self._state.notes():
            match note:
                case [fingerprint, source]:
                    self._originals.first(fingerprint, source)
                case {"signature": signature, "source": source}:
                    self._similar.first(b64decode(signature), source)
                case {"identity": identity, "source": source}:
                    self._identities.first(self._key(source), identity)
        self._start = self._start or self._here
        self._state.begin(settings=settings, folder=self._start, output_folder=self._output_folder)

    def count(self, record: Record) -> None:
        self.counts[
            "failed" if record["error"] else "skipped" if record["skipped"] else "done"
        ] += 1

    def unfinished(self, jobs: Iterable[Job]) -> Iterator[Job]:
        """The jobs that have no record yet. A source that comes again is not read again."""
        seen = Table()
        for job in map(self._named, jobs):
            key = self._key(job.source)
            repeat = seen.add(key) - 1
            if not repeat and self._finished.get(key) is None:
                yield job
            elif repeat > self._repeats.count(key):
                yield replace(job, skipped=duplicate_of(job.source), error=None, content=None)

    def unless_duplicate(self, result: Result) -> Record:
        """The page's record, skipped if an earlier page had its text."""
        record, fingerprint, signature = result
        source = record["source"]
        # A run that was killed may have noted the page itself, and not yet its record.
        if fingerprint:
            if not (original := self._originals.first(fingerprint, source)):
                self._state.note([fingerprint, source])
            elif self._key(original) != self._key(source):
                return emptied(record, skipped=duplicate_of(original))
        if signature:
            if not (original := self._similar.first(signature, source)):
                self._state.note({"signature": b64encode(signature).decode(), "source": source})
            elif self._key(original) != self._key(source):
                return emptied(record, skipped=f"near-{duplicate_of(original)}")
        return record

    @lazy
    def _similar(self) -> NearDuplicates:
        from .near_duplicates import NearDuplicates

        return NearDuplicates()

    def _named(self, job: Job) -> Job:
        """With a source that means this page and no other, in all runs."""
        is_address = job.url in (job.source, f"https://{job.source}")
        if self._start != self._here and _is_path(job.source) and not is_address:
            job = replace(job, source=os.path.abspath(job.source))
        if not job.identity:
            return job
        key = self._key(job.source)
        known = self._identities.get(key)
        # Version 1 noted no identities, but a record has its URL.
        if not known and (is_address or self._finished.get(key) in (None, ascii(job.url or ""))):
            self._identities.first(key, job.identity)
            self._state.note({"identity": job.identity, "source": job.source})
            return job
        if known == job.identity:
            return job
        if is_address:  # another page in memory from the same address
            return replace(job, source=f"{job.source} <{job.identity}>")
        raise OutputError(
            f"{job.source} is another page than when {self._output} was begun: "
            "give the new file another name, or choose another output"
        )

    def _key(self, source: str) -> str:
        """The same for every way to spell a path."""
        if not _is_path(source):
            return source
        if not os.path.isabs(source):
            self._start = self._start or self._earlier_start(source)
            source = os.path.join(self._start or self._here, source)
        folder, name = os.path.split(source.rstrip(os.sep))
        return os.path.join(self._real(folder), name)

    def _earlier_start(self, source: str) -> str | None:
        """Where this relative path of an earlier run starts; None if that cannot be told."""
        header = self._state.header
        if "folder" not in header:
            folders = (self._here, self._output_folder, *map(str, Path(self._here).parents))
            names = (source, source.rpartition("#")[0] or source)
            return next(
                (f for f in folders if any(os.path.exists(os.path.join(f, n)) for n in names)), None
            )
        # The output may have been moved since, with its inputs or without them.
        begun: str = header["folder"]
        moved = _moved(begun, header["output_folder"], self._output_folder)
        if self._here in (begun, moved):
            return self._here
        if found := next(filter(os.path.isdir, (moved, begun)), None):
            return found
        raise OutputError(
            f"{self._output} was begun in {begun}, which is gone: "
            f"if that is this folder now, delete {self._state.path}; else choose another output"
        )


def _is_path(source: str) -> bool:
    return "://" not in source and not source.startswith("<") and "\0" not in source


def _moved(folder: str, old: str, new: str) -> str:
    """Where `folder` is now, if it went along with another from `old` to `new`."""
    try:
        return os.path.normpath(os.path.join(new, os.path.relpath(folder, old)))
    except ValueError:  # they are on different drives
        return folder
