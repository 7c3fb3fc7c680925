"""What a run needs in order to resume: the output's state file, and its finished inputs."""

from __future__ import annotations

import json
import os
import re
import sys
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..document import Document
from ..errors import LazyExtractError, ModelError
from .jobs import Job, Record, Result, digest, duplicate_of, emptied
from .seen import DiskMap, NearDuplicates
from .settings import Settings

FORMAT = "lazyextract-batch"
VERSION = 2  # The version covers the state file and the output that it describes.

_OPTIONS = ("deduplicate", "method", "focus", "date_search", "max_date", "head_only")
# Earlier releases did not store these flags, so a state file without one means that it was off.
_LATER_FLAGS = dict.fromkeys(
    "document chunks only_type near_duplicates skip_obstacles overlap title max_length".split()
)

# A file lock belongs to a whole process, so it does not stop another thread. This dict does.
_open_outputs: dict[Path, State] = {}


class OutputError(LazyExtractError):
    """The output cannot be used, and has been left as it was."""


class State:
    """The hidden file beside an output that says how it was made, and locks other runs out.

    It holds lines of JSON: a header with the version and the settings, then notes on pages. Lines
    are only ever appended, so a later header overrides an earlier one.
    """

    def __init__(self, output: Path) -> None:
        self._output, self._target = output, output.resolve()
        self.path, beside_target = beside(output, "state"), beside(self._target, "state")
        if not self.path.exists() and beside_target.exists():
            self.path = beside_target
        self.header: dict[str, Any] = {}
        busy = OutputError(f"another run is writing to {output}")
        if _open_outputs.setdefault(self._target, self) is not self:
            raise busy
        with ExitStack() as stack:
            stack.callback(_open_outputs.pop, self._target)
            self.is_new = not self.path.exists()
            self._file = stack.enter_context(self.path.open("a+b"))
            if sys.platform != "win32":
                import fcntl

                try:  # Unlike flock, lockf is not inherited by the workers.
                    fcntl.lockf(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except (BlockingIOError, PermissionError):
                    raise busy from None
                except OSError:
                    pass  # This file system has no locks.
            self.close = stack.pop_all().close

    def resume(self, settings: dict[str, Any]) -> None:
        """Raise `OutputError` unless the output was begun with these settings."""
        self._file.seek(0)
        if not self._file.readline().endswith(b"\n"):
            return
        try:
            self.header = [*filter(_is_header, self._lines())][-1]
            newer, earlier = self.header["version"] > VERSION, dict(self.header["settings"])
        except (ValueError, LookupError, TypeError):
            raise OutputError(f"{self.path} is damaged: delete it to resume") from None
        if newer:
            raise OutputError(f"{self._output} was written by a newer release of lazyextract")
        for name, begun in (_LATER_FLAGS | earlier).items():
            if change := _change(name, begun, settings.get(name, begun)):
                raise OutputError(f"{self._output} was begun {change}, or choose another output")

    def notes(self) -> Iterator[Any]:
        """Yield the notes of earlier runs."""
        if self.header:
            yield from (line for line in self._lines() if not _is_header(line))

    def begin(self, **header: Any) -> None:
        """Write the header. Call this only once it is known that the run may add to the output."""
        self._file.truncate(self._end if self.header else 0)
        header = {"format": FORMAT, "version": VERSION, **header}
        if header != self.header:
            self.note(header)

    def note(self, value: object) -> None:
        self._file.write(json.dumps(value).encode() + b"\n")
        self._file.flush()

    def _lines(self) -> Iterator[Any]:
        """Yield the whole lines. A last line without its newline is from an interrupted write."""
        self._end = self._file.seek(0)
        for number, line in enumerate(self._file, 1):
            if line.endswith(b"\n"):
                try:
                    yield json.loads(line)
                except ValueError:
                    cause = f"line {number} of {self.path} is damaged"
                    raise OutputError(f"{cause}: delete the line or the file to resume") from None
                self._end += len(line)


class Ledger:
    """Knows which inputs and which texts an output already holds.

    An output's relative paths all start from the folder in which it was begun. A run from any other
    folder writes absolute paths, so that one name never means two files.
    """

    def __init__(self, state: State, output: Path) -> None:
        self.counts: Counter[str] = Counter()
        """How many records are `done`, `skipped` and `failed`, those of earlier runs included."""
        self._state = state
        self._output = output
        self._output_folder = os.path.realpath(output.parent)
        self._here = os.getcwd()
        self._start: str | None = None
        self._real = lru_cache(maxsize=64)(os.path.realpath)
        self._is_file = lru_cache(maxsize=64)(os.path.isfile)
        self._finished = DiskMap()  # This maps a source's key to the URL in its record.
        self._repeats = DiskMap()
        self._identities = DiskMap()
        self._originals = DiskMap()
        self._similar = NearDuplicates()

    def add_earlier(self, record: Record) -> None:
        source = str(record["source"])
        if record["skipped"] == duplicate_of(source):
            self._repeats.add(self._key(source))
        else:
            self._finished.first(self._key(source), ascii(record["url"] or ""))
        self.count(record)

    def begin(self, settings: dict[str, Any]) -> None:
        """Load the state file's notes. Call this after `add_earlier`, and before any job."""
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
        outcome = "failed" if record["error"] else "skipped" if record["skipped"] else "done"
        self.counts[outcome] += 1

    def unfinished(self, jobs: Iterable[Job]) -> Iterator[Job]:
        """Yield the jobs that have no record yet. A source that is given again is skipped."""
        seen = DiskMap()
        for job in map(self._named, jobs):
            key = self._key(job.source)
            repeat = seen.add(key) - 1
            if not repeat and self._finished.get(key) is None:
                yield job
            elif repeat > self._repeats.count(key):
                yield replace(job, skipped=duplicate_of(job.source), error=None, content=None)

    def unless_duplicate(self, result: Result) -> Record:
        """Return the page's record, marked as skipped if an earlier page had the same text."""
        record, fingerprint, signature = result
        source = record["source"]
        # A page is never a duplicate of itself: a killed run may have noted its text without having
        # written its record.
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

    def _named(self, job: Job) -> Job:
        """Give the job a source that names this page and no other, in every run."""
        is_address = job.url in (job.source, f"https://{job.source}")
        if self._start != self._here and _is_path(job.source) and not is_address:
            path, member = self._split_member(job.source)
            job = replace(job, source=os.path.abspath(path) + member)
        if not job.identity:
            return job
        key = self._key(job.source)
        known = self._identities.get(key)
        # Version 1 stored no identities, so the URL in the record is compared instead.
        if not known and (is_address or self._finished.get(key) in (None, ascii(job.url or ""))):
            self._identities.first(key, job.identity)
            self._state.note({"identity": job.identity, "source": job.source})
            return job
        if known == job.identity:
            return job
        if is_address:  # This is another page in memory that has the same URL.
            return replace(job, source=f"{job.source} <{job.identity}>")
        raise OutputError(
            f"{job.source} is not the page that it was when {self._output} was begun: "
            "give the new file another name, or choose another output"
        )

    def _key(self, source: str) -> str:
        """Return a key that is the same however the source's path is spelled."""
        if not _is_path(source):
            return source
        if not os.path.isabs(source):
            self._start = self._start or self._earlier_start(source)
            source = os.path.join(self._start or self._here, source)
        path, member = self._split_member(source)
        folder, name = os.path.split(path.rstrip(os.sep))
        return os.path.join(self._real(folder), name) + member

    def _split_member(self, source: str) -> tuple[str, str]:
        """Split `pages.zip#a.html` at the "#". In an archive, `x//a` and `x/a` are two names."""
        marks = (mark.start() for mark in re.finditer("#", source))
        at = next((at for at in marks if self._is_file(source[:at])), len(source))
        return source[:at], source[at:]

    def _earlier_start(self, source: str) -> str | None:
        """Find the folder from which an earlier run's relative path starts, if that can be told."""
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
            f"if it was moved here, delete {self._state.path}; otherwise choose another output"
        )


def beside(output: Path, suffix: str) -> Path:
    """Return the path of a hidden file that belongs to this output."""
    return output.with_name(f".{output.name}.{suffix}")


def stored(settings: Settings, flags: dict[str, Any]) -> dict[str, Any]:
    """Return the settings as a state file stores them. `flags` names the rules and model files."""
    options, document = settings.options, settings.document
    values = {name: getattr(settings, name) for name in Settings.__annotations__}
    values |= {name: getattr(options, name) for name in _OPTIONS}
    del values["options"]
    values |= {
        "document": document is not Document and f"{document.__module__}:{document.__qualname__}",
        "fallback": "of your own" if callable(options.fallback) else str(options.fallback).lower(),
        "no_tables": not options.include_tables,
        "rules": None,
        "model": None,
    }
    if options.rules:
        values["rules"] = _file(flags.get("rules"), digest(json.dumps(list(options.rules))))
    if options.model:
        model = flags.get("model") or options.model
        values["model"] = _file(model, digest(_model_bytes(model)))
    return dict(json.loads(json.dumps(values, default=str)))


def _model_bytes(model: Any) -> bytes:
    if isinstance(model, str | os.PathLike):
        from ..content.model import chosen_model

        chosen_model(model)  # This raises a clear error if the file is no model.
        return Path(model).expanduser().read_bytes()
    with TemporaryDirectory() as folder:
        try:
            model.save(path := Path(folder, "model"))
        except ModelError:  # A model with the user's own classifier or features cannot be saved.
            return repr(model).encode()
        return path.read_bytes()


def _is_header(line: object) -> bool:
    return isinstance(line, dict) and "version" in line


def _file(path: object, content: str) -> dict[str, str | None]:
    return {"file": os.fspath(path) if isinstance(path, str | Path) else None, "digest": content}


def _change(name: str, begun: Any, now: Any) -> str | None:
    """If a setting has changed since the output was begun, say what it was and what to do."""
    if isinstance(begun, dict):
        if isinstance(now, dict):
            same = begun["digest"] == now["digest"]
            return None if same else f"with --{name} of other content: restore that file"
        begun = begun["file"] or True
    elif isinstance(now, dict):  # Version 1 stored only the file's name.
        now = now["file"] or begun or True
    if (begun or None) == (now or None):
        return None
    flag = f"--{name.replace('_', '-')}"
    if not begun:
        return f"without {flag}: leave it out"
    value = ",".join(map(str, begun)) if isinstance(begun, list) else begun
    return f"with {flag}{'' if begun is True else f' {value}'}: give it again"


def _is_path(source: str) -> bool:
    return "://" not in source and not source.startswith("<") and "\0" not in source


def _moved(folder: str, old: str, new: str) -> str:
    """Return where `folder` is now, if it was moved along with a folder from `old` to `new`."""
    try:
        return os.path.normpath(os.path.join(new, os.path.relpath(folder, old)))
    except ValueError:  # The folders are on different drives.
        return folder
