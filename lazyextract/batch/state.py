"""The small file beside an output that says how it was made, and keeps a second run out."""

from __future__ import annotations

import json
import os
import sys
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..document import Document
from ..errors import LazyExtractError, ModelError
from .jobs import Job, Record, Result, digest, duplicate_of, emptied
from .seen import NearDuplicates, Table
from .settings import Settings

FORMAT = "lazyextract-batch"
VERSION = 2  # of this file, and of the output that it describes

_OPTIONS = ("deduplicate", "method", "focus", "date_search", "max_date", "head_only")
_NEW_IN_VERSION_2 = dict.fromkeys(("document", "chunks", "only_type", "near_duplicates"))


class OutputError(LazyExtractError):
    """The output cannot be used, and has been left as it was."""


class State:
    """Lines of JSON: a header with the version and the settings, then notes on pages.

    The file is only ever added to, so a later header takes the place of an earlier one.
    """

    def __init__(self, output: Path) -> None:
        self._output = output
        self.path, beside_target = (beside(path, "state") for path in (output, output.resolve()))
        if not self.path.exists() and beside_target.exists():
            self.path = beside_target
        self.is_new = not self.path.exists()
        self.header: dict[str, Any] = {}
        self._file = self.path.open("a+b")
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.lockf(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)  # workers do not inherit it
            except (BlockingIOError, PermissionError):
                self.close()
                raise OutputError(f"another run is writing to {output}") from None
            except OSError:
                pass  # a file system without locks

    def resume(self, settings: dict[str, Any]) -> None:
        """Raises unless the output was begun with these settings."""
        self._file.seek(0)
        if not self._file.readline().endswith(b"\n"):
            return
        try:
            self.header = [*filter(_is_header, self._lines())][-1]
            newer, earlier = self.header["version"] > VERSION, dict(self.header["settings"])
        except (ValueError, LookupError, TypeError):
            raise OutputError(f"{self.path} is damaged: delete it to carry on") from None
        if newer:
            raise OutputError(f"{self._output} was written by a newer release of lazyextract")
        for name, begun in (_NEW_IN_VERSION_2 | earlier).items():
            if change := _change(name, begun, settings.get(name, begun)):
                raise OutputError(f"{self._output} was begun {change}, or choose another output")

    def notes(self) -> Iterator[Any]:
        """Of earlier runs. What a killed run left after the last whole one is dropped."""
        if self.header:
            yield from (line for line in self._lines() if not _is_header(line))

    def begin(self, **header: Any) -> None:
        """Call this once the output is known to be ours."""
        self._file.truncate(self._end if self.header else 0)
        header = {"format": FORMAT, "version": VERSION, **header}
        if header != self.header:
            self.note(header)

    def note(self, value: object) -> None:
        self._file.write(json.dumps(value).encode() + b"\n")
        self._file.flush()

    def close(self) -> None:
        self._file.close()

    def _lines(self) -> Iterator[Any]:
        self._end = self._file.seek(0)
        for line in self._file:
            try:
                yield json.loads(line[: line.index(b"\n")])
            except ValueError:
                return
            self._end += len(line)


def beside(output: Path, suffix: str) -> Path:
    """A hidden file that belongs to this output."""
    return output.with_name(f".{output.name}.{suffix}")


def stored(settings: Settings, flags: dict[str, Any]) -> dict[str, Any]:
    """The settings as a state file has them. The `flags` name the rules and model files."""
    options, document = settings.options, settings.document
    values = {name: getattr(settings, name) for name in Settings.__annotations__}
    values |= {name: getattr(options, name) for name in _OPTIONS}
    del values["options"]
    values |= {
        "document": document is not Document and f"{document.__module__}:{document.__qualname__}",
        "fallback": _fallback(options.fallback),
        "no_tables": not options.include_tables,
        "rules": None,
        "model": None,
    }
    if options.rules:
        values["rules"] = _file(flags.get("rules"), digest(json.dumps(list(options.rules))))
    if options.model:
        model = flags.get("model") or options.model
        values["model"] = _file(model, digest(_model_bytes(model)))
    as_read_back: dict[str, Any] = json.loads(json.dumps(values, default=str))
    return as_read_back


def _model_bytes(model: Any) -> bytes:
    if isinstance(model, str | os.PathLike):
        from ..content.model import chosen_model

        chosen_model(model)  # for its errors
        return Path(model).expanduser().read_bytes()
    with TemporaryDirectory() as folder:
        try:
            model.save(path := Path(folder, "model"))
        except ModelError:  # one with the user's own classifier or features
            return repr(model).encode()
        return path.read_bytes()


def _is_header(line: object) -> bool:
    return isinstance(line, dict) and "version" in line


def _fallback(fallback: object) -> str:
    return "of your own" if callable(fallback) else str(fallback).lower()


def _file(path: object, content: str) -> dict[str, str | None]:
    return {"file": os.fspath(path) if isinstance(path, str | Path) else None, "digest": content}


def _change(name: str, begun: Any, now: Any) -> str | None:
    """How to get back to the setting that an output was begun with, if it differs."""
    if isinstance(begun, dict):
        if isinstance(now, dict):
            same = begun["digest"] == now["digest"]
            return None if same else f"with --{name} of other content: restore that"
        begun = begun["file"] or True
    elif isinstance(now, dict):  # version 1 knows a file by its name alone
        now = now["file"] or begun or True
    if (begun or None) == (now or None):
        return None
    flag = f"--{name.replace('_', '-')}"
    if not begun:
        return f"without {flag}: repeat that"
    value = ",".join(map(str, begun)) if isinstance(begun, list) else begun
    return f"with {flag}: repeat that" if begun is True else f"with {flag} {value}: repeat that"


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
        self._similar = NearDuplicates()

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
