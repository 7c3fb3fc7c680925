"""Records as lines of JSON or rows of CSV, and back as far as resuming needs."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from .jobs import Record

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
