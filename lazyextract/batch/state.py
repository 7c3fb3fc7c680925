"""The small file beside an output that says how it was made, and keeps a second run out."""

import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..document import Document
from ..errors import LazyExtractError, ModelError
from .jobs import digest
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
