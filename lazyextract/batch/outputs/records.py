"""Writes records as JSON lines or CSV, in a file that a later run can resume.

The records themselves show which inputs are finished, so there is no separate log that could
disagree with them. A run that is killed leaves at most one incomplete record, at the end.
"""

import csv
import io
import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from ..jobs import RECORD_KEYS, Record
from ..settings import Settings
from ..state import Ledger, OutputError, State, beside

# A spreadsheet runs a cell that starts like this as a formula. Leading apostrophes match too, so
# that the escaping can be undone.
_FORMULA = re.compile(r"'*+(?:[\t\r\n]|\s*+[=+\-@＝＋－＠])")
_OPENING = b'{"source": '
_LINE_SEPARATORS = "\x85\u2028\u2029"  # JSON allows these, but many readers split lines at them.


class RecordFile:
    def __init__(self, path: Path, settings: Settings) -> None:
        self.path = path
        self._lines_path = path
        self._keys = tuple(dict.fromkeys((*RECORD_KEYS, *settings.fields)))

    def open(self, settings: dict[str, Any], retry_failed: bool) -> None:
        """If this run cannot add to the output, raise `OutputError` and change nothing."""
        self._format = (Csv if self.path.suffix.lower() == ".csv" else JsonLines)(self._keys)
        self._retry_failed = retry_failed
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            self._state = State(self.path)
            if self._state.is_new:
                stack.callback(self._state.path.unlink)
            stack.callback(self._state.close)
            self.ledger = Ledger(self._state, self.path)
            end, missing = 0, b""
            if self.path.exists() and self.path.stat().st_size:
                self._state.resume(settings)
                end, missing = self._read_earlier()
            self.ledger.begin(settings)
            with self._lines_path.open("ab") as file:
                file.truncate(end)
                file.write(missing if end else self._format.header)
            if retry_failed and end:
                self._drop_failed()
            self._file = self._lines_path.open("ab")
            stack.pop_all()

    def owns(self, path: str) -> bool:
        """Whether a file is part of the output. It is then no input, even if a glob matches it."""
        return os.path.basename(path) == self.path.name and self._is_beside(path)

    def write(self, record: Record) -> Record:
        """Return the record as it was written."""
        self._file.write(self._format.encode(record))
        self._file.flush()
        self.ledger.count(record)
        return record

    def close(self) -> None:
        with closing(self._state):
            self._file.close()

    def _is_beside(self, path: str) -> bool:
        return Path(path).parent.resolve() == self.path.parent.resolve()

    def _read_earlier(self) -> tuple[int, bytes]:
        """Read the complete records. Return where they end, and any newline that the last lacks.

        Anything after that end must be the remains of an interrupted write.
        """
        header, newline = self._format.header, self._format.newline
        end, line, missing = 0, 1, b""
        with self._lines_path.open("rb") as file:
            try:
                for row, is_ended in self._format.split(file):
                    if not is_ended:
                        row = row.rstrip(b"\0")  # A power cut can leave zeros.
                        is_ours = end or not self._state.is_new
                        if not row or (is_ours and self._format.is_unfinished(row, not end)):
                            break
                        missing = b"\n" if row.endswith(b"\r") else newline
                    if end or not header:
                        self._note(self._format.decode(row + missing))
                    elif row + missing != header:
                        raise ValueError("other columns")
                    end, line = end + len(row), line + row.count(b"\n")
            except ValueError:
                raise self._foreign(line) from None
        return end, missing

    def _note(self, record: Record) -> None:
        if not (record["error"] and self._retry_failed):
            self.ledger.add_earlier(record)

    def _drop_failed(self) -> None:
        """Replace the file with a copy that has no failed records."""
        target = self._lines_path.resolve()  # If the output is a symbolic link, it stays one.
        with copy_of(target) as new, target.open("rb") as old:
            for row, _ in self._format.split(old):
                if row == self._format.header or not self._format.decode(row)["error"]:
                    new.write(row)
        beside(target, "copy").replace(target)

    def _foreign(self, line: int | None = None) -> OutputError:
        where = f"line {line} of {self._lines_path}" if line else self.path
        advice = "repair that line, or choose another output" if line else "choose another output"
        cause = f"{where} is not what this command writes"
        return OutputError(f"{cause}, so the file was left alone: {advice}")


@contextmanager
def copy_of(path: Path) -> Iterator[BinaryIO]:
    """Open `beside(path, "copy")`. After the block it is on disk, ready to replace `path`."""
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


class JsonLines:
    header, newline = b"", b"\n"

    def __init__(self, keys: tuple[str, ...]) -> None:
        self.keys = keys

    def encode(self, record: Record) -> bytes:
        line = json.dumps(record, ensure_ascii=False)
        for separator in _LINE_SEPARATORS:
            line = line.replace(separator, f"\\u{ord(separator):04x}")
        return f"{line}\n".encode(errors="backslashreplace")

    def split(self, lines: Iterable[bytes]) -> Iterator[tuple[bytes, bool]]:
        """Yield each record's bytes, and whether they end with a line ending."""
        return ((line, line.endswith(b"\n")) for line in lines)

    def is_unfinished(self, tail: bytes, is_first: bool) -> bool:
        """Whether these last bytes of the file are the start of a record, and not a whole one."""
        try:
            json.loads(tail.decode(errors="ignore"))
        except json.JSONDecodeError as error:
            # The only fault allowed is that the text ends early, in a string, a word or a number.
            in_word = re.fullmatch(r"[\w.+\\-]*", error.doc[error.pos :])
            is_cut = error.msg.startswith("Unterminated") or (in_word and error.msg != "Extra data")
            return bool(is_cut) and _OPENING.startswith(tail[: len(_OPENING)])
        return False

    def decode(self, line: bytes) -> Record:
        record = json.loads(line)
        if not isinstance(record, dict) or tuple(record) != self.keys:
            raise ValueError("other keys")
        return record


class Csv:
    """Every cell is quoted, so that no choice of separator can split one into a formula."""

    newline = b"\r\n"

    def __init__(self, keys: tuple[str, ...]) -> None:
        self.keys = keys
        self.header = self.encode({key: key for key in keys})

    def encode(self, record: Record) -> bytes:
        row = io.StringIO()
        csv.writer(row, quoting=csv.QUOTE_ALL).writerow(map(_cell, record.values()))
        return row.getvalue().encode(errors="backslashreplace")

    def split(self, lines: Iterable[bytes]) -> Iterator[tuple[bytes, bool]]:
        """Like `JsonLines.split`. A line ends its row unless it leaves a quote open."""
        pending, quotes = [], 0
        for line in lines:
            pending.append(line)
            quotes += line.count(b'"')
            if quotes % 2 == 0 and line.endswith(b"\n"):
                yield b"".join(pending), True
                pending.clear()
        if pending:
            yield b"".join(pending), False

    def is_unfinished(self, tail: bytes, is_first: bool) -> bool:
        """Like `JsonLines.is_unfinished`. Raises `ValueError` if the bytes are neither."""
        if is_first:
            return self.header.startswith(tail)
        text, last = rb'(?:[^"]++|"")*+', len(self.keys) - 1
        if whole := re.fullmatch(rb'(?:"%b",){%d}"(%b)"(\r?)' % (text, last, text), tail):
            # The final quote may be the first half of a doubled one, inside the last cell.
            cell = b"" if whole[2] else whole[1].replace(b'\\""', b"")
            is_in_quotation, is_json = cell.count(b'""') % 2 == 1, cell.startswith((b"[{", b'{"'))
            if re.fullmatch(rb"[\s(\[{=\\]", cell[-1:]) or (is_json and is_in_quotation):
                return True
            if not is_in_quotation:
                return False
        elif re.fullmatch(rb'(?:"%b",){0,%d}(?:"%b"?)?(?<!\r\n)' % (text, last, text), tail):
            return True
        raise ValueError("a quote is out of place")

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
