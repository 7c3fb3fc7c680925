"""A file of records that a later run can carry on.

The records themselves say what is finished, so there is no second account to fall out of step
with them. A run that is killed leaves at most one incomplete record, at the end.
"""

import csv
import io
import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from ..jobs import RECORD_KEYS, Record
from ..settings import Settings
from ..state import Ledger, OutputError, State, beside

_LONGEST_REST = 2**20  # bytes of an incomplete record that are looked at


class RecordFile:
    def __init__(self, path: Path, settings: Settings) -> None:
        self.path = path
        self._lines_path = path
        self._keys = tuple(dict.fromkeys((*RECORD_KEYS, *settings.fields)))

    def open(self, settings: dict[str, Any], retry_failed: bool) -> None:
        """Raises `OutputError`, and changes nothing, unless this run can add to the output."""
        self._format = (Csv if self.path.suffix.lower() == ".csv" else JsonLines)(self._keys)
        self._retry_failed = retry_failed
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            self._state = State(self.path)
            if self._state.is_new:
                stack.callback(self._state.path.unlink)
            stack.callback(self._state.close)
            self.ledger = Ledger(self._state, self.path)
            end = 0
            if self.path.exists() and self.path.stat().st_size:
                self._state.resume(settings)
                end = self._read_earlier()
            self.ledger.begin(settings)
            if retry_failed and end:
                end = self._drop_failed()
            self._file = self._lines_path.open("ab")
            stack.pop_all()
        self._file.truncate(end)
        if not end:
            self._append(self._format.header)

    def owns(self, path: str) -> bool:
        """Whether this file is part of the output, and so no input, though `*` matches it."""
        return os.path.basename(path) == self.path.name and self._is_beside(path)

    def write(self, record: Record) -> Record:
        """Returns the record as it was written."""
        self._append(self._format.encode(record))
        self.ledger.count(record)
        return record

    def close(self) -> None:
        self._state.close()
        self._file.close()

    def _is_beside(self, path: str) -> bool:
        return Path(path).parent.resolve() == self.path.parent.resolve()

    def _append(self, data: bytes) -> None:
        self._file.write(data)
        self._file.flush()

    def _read_earlier(self) -> int:
        """Note the complete records, and return where they end."""
        header, end = self._format.header, 0
        with self._lines_path.open("rb") as file:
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
        is_ours = end or not self._state.is_new
        if rest and not (is_ours and self._format.could_begin(rest, first=not end)):
            raise self._foreign()
        return end

    def _note(self, record: Record) -> None:
        if not (record["error"] and self._retry_failed):
            self.ledger.add_earlier(record)

    def _drop_failed(self) -> int:
        """Replace the file with a copy that has no failed records, and return its length."""
        target = self._lines_path.resolve()  # a symbolic link stays one
        with copy_of(target) as new, target.open("rb") as old:
            for chunk in self._format.split(old):
                if chunk == self._format.header or not self._format.decode(chunk)["error"]:
                    new.write(chunk)
        return beside(target, "copy").replace(target).stat().st_size

    def _foreign(self) -> OutputError:
        return OutputError(
            f"{self.path} exists and is not this command's output, so it was left alone: "
            "choose another output"
        )


@contextmanager
def copy_of(path: Path) -> Iterator[BinaryIO]:
    """A new file, `beside(path, "copy")`, which is fit to replace `path` after the block."""
    copy = beside(path, "copy")
    try:
        with copy.open("wb") as file:
            if path.exists():
                shutil.copymode(path, copy)
            yield file
            file.flush()
            os.fsync(file.fileno())
    except BaseException:
        copy.unlink(missing_ok=True)
        raise


# A spreadsheet runs a cell that starts so. Leading apostrophes match too, to keep it reversible.
_FORMULA = re.compile(r"'*+(?:[\t\r\n]|\s*+[=+\-@＝＋－＠])")
_OPENING = b'{"source": '
_LINE_SEPARATORS = "\x85\u2028\u2029"  # JSON allows them, but many readers split lines there


class JsonLines:
    def __init__(self, keys: tuple[str, ...]) -> None:
        self.keys = keys
        self.header = b""

    def encode(self, record: Record) -> bytes:
        line = json.dumps(record, ensure_ascii=False)
        for separator in _LINE_SEPARATORS:
            line = line.replace(separator, f"\\u{ord(separator):04x}")
        return f"{line}\n".encode(errors="backslashreplace")

    def split(self, lines: Iterable[bytes]) -> Iterator[bytes]:
        """The complete records."""
        return (line for line in lines if line.endswith(b"\n"))

    def could_begin(self, rest: bytes, first: bool) -> bool:
        """Whether an interrupted write could have left this at the end of the file."""
        try:
            self.decode(rest)
        except (json.JSONDecodeError, UnicodeDecodeError):
            return _OPENING.startswith(rest[: len(_OPENING)])
        except ValueError:
            return False
        return True

    def decode(self, line: bytes) -> Record:
        record = json.loads(line)
        if not isinstance(record, dict) or tuple(record) != self.keys:
            raise ValueError("other keys")
        return record


class Csv:
    """Every cell is quoted, so that no choice of separator can split one into a formula."""

    def __init__(self, keys: tuple[str, ...]) -> None:
        self.keys = keys
        self.header = self.encode({key: key for key in keys})

    def encode(self, record: Record) -> bytes:
        row = io.StringIO()
        csv.writer(row, quoting=csv.QUOTE_ALL).writerow(map(_cell, record.values()))
        return row.getvalue().encode(errors="backslashreplace")

    def split(self, lines: Iterable[bytes]) -> Iterator[bytes]:
        """The complete records. A line ends one unless it leaves a quote open."""
        pending, quotes = [], 0
        for line in lines:
            pending.append(line)
            quotes += line.count(b'"')
            if quotes % 2 == 0 and line.endswith(b"\n"):
                yield b"".join(pending)
                pending.clear()

    def could_begin(self, rest: bytes, first: bool) -> bool:
        return self.header.startswith(rest) if first else rest.startswith(b'"')

    def decode(self, row: bytes) -> Record:
        csv.field_size_limit(max(csv.field_size_limit(), len(row)))
        try:
            cells = next(csv.reader([row.decode()]))
        except csv.Error as error:
            raise ValueError(error) from error
        plain = (cell.removeprefix("'") if _FORMULA.match(cell) else cell for cell in cells)
        return dict(zip(self.keys, plain, strict=True))


def _cell(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = "; ".join(value)
    if not isinstance(value, str):
        value = "" if value is None else json.dumps(value, ensure_ascii=False)
    return f"'{value}" if _FORMULA.match(value) else str(value)
