"""The small file beside an output that says how it was made, and keeps a second run out."""

import json
import sys
from pathlib import Path
from typing import Any

from ..errors import LazyExtractError
from .memory import Table

FORMAT = "lazyextract-batch"
VERSION = 1  # of this file, and of the output that it describes


class OutputError(LazyExtractError):
    """The output cannot be used, and has been left as it was."""


class State:
    """A line of JSON with the version and the settings; then, with `--deduplicate`, one
    `[fingerprint, source]` line for each distinct text."""

    def __init__(self, path: Path, output: Path) -> None:
        self._path = path
        self._output = output
        self._originals = Table()
        self._file = path.open("a+b")
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.lockf(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)  # workers do not inherit it
            except (BlockingIOError, PermissionError):
                self.close()
                raise OutputError(f"another run is writing to {output}") from None
            except OSError:
                pass  # a file system without locks

    def begin(self, settings: dict[str, Any], resuming: bool) -> None:
        settings = json.loads(json.dumps(settings, default=str))  # as they will read back
        self._file.seek(0)
        header = self._file.readline()
        if resuming and header.endswith(b"\n"):
            self._check(header, settings)
            self._load_fingerprints()
        else:
            self._file.truncate(0)
            self._append({"format": FORMAT, "version": VERSION, "settings": settings})

    def first_with(self, fingerprint: str, source: str) -> str | None:
        """The earlier page with this text, if there is one."""
        original = self._originals.first(fingerprint, source)
        if original is None:
            self._append([fingerprint, source])
        # A run that was killed may have noted the page itself, and not yet its record.
        return None if original == source else original

    def close(self) -> None:
        self._file.close()

    def _check(self, line: bytes, settings: dict[str, Any]) -> None:
        try:
            header = json.loads(line)
            newer, earlier = header["version"] > VERSION, dict(header["settings"])
        except (ValueError, KeyError, TypeError):
            raise OutputError(f"{self._path} is damaged: delete it to carry on") from None
        if newer:
            raise OutputError(f"{self._output} was written by a newer release of lazyextract")
        for name, value in settings.items():
            if earlier.get(name, value) != value:
                raise OutputError(
                    f"{self._output} was begun {_as_typed(name, earlier[name])}: "
                    "repeat that, or choose another output"
                )

    def _load_fingerprints(self) -> None:
        end = self._file.tell()
        for line in self._file:
            try:
                fingerprint, source = json.loads(line[: line.index(b"\n")])
            except ValueError:
                break
            self._originals.first(fingerprint, source)
            end += len(line)
        self._file.truncate(end)

    def _append(self, value: object) -> None:
        self._file.write(json.dumps(value).encode() + b"\n")
        self._file.flush()


def _as_typed(name: str, value: Any) -> str:
    flag = f"--{name.replace('_', '-')}"
    if isinstance(value, list):
        value = ",".join(map(str, value))
    if not value:
        return f"without {flag}"
    return f"with {flag}" if value is True else f"with {flag} {value}"
