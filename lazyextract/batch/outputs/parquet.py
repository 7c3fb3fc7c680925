"""Writes one Parquet file, which is whole and readable at every moment.

A Parquet file cannot be appended to, so new records wait in a journal of JSON lines beside it. The
file is rewritten with them at the end of a run, and whenever they would double its rows, which
keeps the total work linear.
"""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import is_dataclass
from datetime import date, datetime
from decimal import Context, Decimal
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args, get_origin, get_type_hints, is_typeddict

from ...errors import LazyExtractError, needs_extra
from ..jobs import RECORD_KEYS, Record, emptied
from ..settings import Settings, without_none
from ..state import beside
from .records import RecordFile, copy_of

with needs_extra("parquet"):
    import pyarrow as pa
    import pyarrow.parquet as pq

_GROUP_BYTES = 4 * 2**20  # This is a row group's size in memory. Larger ones compress a bit better.
_JOURNAL_BYTES = 2**20  # This much of the journal is read at a time.
_DIGITS, _PLACES = 38, 9  # Readers accept at most 38 digits, and 9 places fit any price.
_LEDGER_KEYS = ["source", "url", "error", "skipped"]


class ParquetFile(RecordFile):
    def __init__(self, path: Path, settings: Settings) -> None:
        super().__init__(path, settings)
        self._columns = Columns(settings)
        self._target = path.resolve()  # If the output is a symbolic link, it stays one.
        self._lines_path = beside(self._target, "journal")
        self._ready = beside(self._target, "ready")
        self._stored = 0

    def open(self, settings: dict[str, Any], retry_failed: bool) -> None:
        super().open(settings, retry_failed)
        if not self._stored or retry_failed:
            self._rewrite(keep_failed=not retry_failed)

    def write(self, record: Record) -> Record:
        try:
            self._columns.row(record)
        except LazyExtractError as error:
            record = emptied(record, error=" ".join(str(error).split()))
        super().write(record)
        if self.ledger.counts.total() >= 2 * self._stored:
            self._rewrite()
        return record

    def close(self) -> None:
        try:
            self._finish_rewrite()
            if self._lines_path.stat().st_size:
                self._rewrite()
            self._file.close()
            self._lines_path.unlink()
        finally:
            super().close()

    def _read_earlier(self) -> tuple[int, bytes]:
        self._finish_rewrite()
        try:
            with pq.ParquetFile(self._target) as file:
                if not file.schema_arrow.equals(self._columns.schema):
                    raise self._foreign()
                self._stored = file.metadata.num_rows
                for group in range(file.num_row_groups):
                    for record in file.read_row_group(group, _LEDGER_KEYS).to_pylist():
                        self._note(record)
        except pa.ArrowException:
            raise self._foreign() from None
        return super()._read_earlier() if self._lines_path.exists() else (0, b"")

    def _rewrite(self, keep_failed: bool = True) -> None:
        schema = self._columns.schema
        with (
            copy_of(self._target) as file,
            pq.ParquetWriter(file, schema, compression="zstd", use_dictionary=False) as new,
        ):
            waiting, size = [], 0
            for table in self._tables():
                waiting.append(table if keep_failed else table.filter(table["error"].is_null()))
                if (size := size + table.nbytes) >= _GROUP_BYTES:
                    new.write_table(pa.concat_tables(waiting))
                    waiting, size = [], 0
            if waiting:
                new.write_table(pa.concat_tables(waiting))
        beside(self._target, "copy").replace(self._ready)
        self._finish_rewrite()
        self._stored = self.ledger.counts.total()

    def _finish_rewrite(self) -> None:
        """Replace the output with its finished rewrite, if any. This is safe to repeat."""
        if self._ready.exists():
            self._lines_path.write_bytes(b"")
            self._ready.replace(self._target)

    def _tables(self) -> Iterator[Any]:
        """Yield the rows of the file, then those of the journal."""
        if self._stored:
            with pq.ParquetFile(self._target) as file:
                for group in range(file.num_row_groups):
                    yield file.read_row_group(group, use_threads=False).cast(self._columns.schema)
        with self._lines_path.open("rb") as journal:
            while lines := journal.readlines(_JOURNAL_BYTES):
                records = (self._format.decode(line) for line in lines if line.endswith(b"\n"))
                rows = list(map(self._columns.row, records))
                yield pa.Table.from_pylist(rows, self._columns.schema)


class Column(NamedTuple):
    type: Any
    from_json: Callable[[Any], Any]

    def convert(self, value: Any) -> Any:
        return None if value is None else self.from_json(value)


class Columns:
    """The Parquet type of each field, from its annotation, and how its JSON value is converted.

    A time takes two columns: its clock time as the page gives it, and NAME_offset, which is null if
    the page names no zone.
    """

    def __init__(self, settings: Settings) -> None:
        self._columns = {key: (key, _SCALARS[str]) for key in RECORD_KEYS}
        for name in (name for name in settings.fields if name != "url"):
            annotation = settings.value_type(name)
            if settings.date_format and name in settings.date_fields:
                annotation = str
            if annotation is datetime:
                if (offset := f"{name}_offset") in settings.fields:
                    raise ValueError(f"{offset} is the column for {name}'s zone: rename the field")
                self._columns |= {name: (name, _CLOCK), offset: (name, _OFFSET)}
            else:
                self._columns[name] = (name, _column(annotation))
        self.schema = pa.schema([(name, found.type) for name, (_, found) in self._columns.items()])

    def row(self, record: Record) -> dict[str, Any]:
        row = {}
        for name, (key, column) in self._columns.items():
            try:
                row[name] = column.convert(record[key])
            except (TypeError, ValueError, ArithmeticError, AttributeError) as error:
                raise LazyExtractError(
                    f"the field {key} is {record[key]!r:.80}, and its column holds {column.type}"
                ) from error
        return row


def _column(annotation: Any, outer: tuple[Any, ...] = ()) -> Column:
    """Return the column for a type.

    `outer` lists the enclosing record types, because a record may contain its own type.
    """
    annotation = without_none(annotation)
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Literal and len(kinds := set(map(type, arguments))) == 1:
        return _column(kinds.pop())
    if isinstance(origin, type) and issubclass(origin, Sequence | Set) and arguments:
        is_uniform = set(arguments) - {...} == {arguments[0]}
        if is_uniform and (item := _column(arguments[0], outer)) is not _JSON:
            return Column(pa.list_(item.type), lambda v: list(map(item.convert, _checked(list, v))))
    elif annotation not in outer and (hints := _annotations_of(annotation)):
        parts = {name: _column(hint, (*outer, annotation)) for name, hint in hints.items()}
        return Column(
            pa.struct([(name, part.type) for name, part in parts.items()]),
            lambda value: {name: part.convert(value.get(name)) for name, part in parts.items()},
        )
    return _SCALARS.get(annotation, _JSON)


def _annotations_of(annotation: Any) -> Mapping[str, Any]:
    """Return the annotations of a dataclass, a named tuple or a typed dict."""
    if not (is_dataclass(annotation) or is_typeddict(annotation) or hasattr(annotation, "_fields")):
        return {}
    try:
        return get_type_hints(annotation)
    except (NameError, TypeError):
        return {}


def _checked(kind: Any, value: Any) -> Any:
    if not isinstance(value, kind):
        raise TypeError(value)
    return value


def _text(value: Any) -> str:
    return str.encode(value, errors="backslashreplace").decode()


def _integer(value: Any) -> int:
    if not -(2**63) <= _checked(int, value) < 2**63:
        raise OverflowError(value)
    return int(value)


def _decimal(value: Any) -> Decimal:
    if not (number := Decimal(str(value))).is_finite():
        raise ValueError(value)
    return number.quantize(Decimal(f"1e-{_PLACES}"), context=Context(_DIGITS))


def _offset(value: str) -> int | None:
    offset = datetime.fromisoformat(value).utcoffset()
    return None if offset is None else int(offset.total_seconds())


_JSON = Column(pa.string(), lambda value: _text(json.dumps(value, ensure_ascii=False)))
_CLOCK = Column(pa.timestamp("us"), lambda v: datetime.fromisoformat(v).replace(tzinfo=None))
_OFFSET = Column(pa.int32(), _offset)
_SCALARS = {
    str: Column(pa.string(), _text),
    bool: Column(pa.bool_(), lambda value: _checked(bool, value)),
    int: Column(pa.int64(), _integer),
    float: Column(pa.float64(), lambda value: float(_checked(int | float, value))),
    Decimal: Column(pa.decimal128(_DIGITS, _PLACES), _decimal),
    date: Column(pa.date32(), date.fromisoformat),
    datetime: Column(pa.string(), _text),  # Inside a list or record, a time has only one column.
}
