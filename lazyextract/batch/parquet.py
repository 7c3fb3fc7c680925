"""One Parquet file, which is whole and readable at every moment.

Parquet cannot be added to, so new records wait in a journal of JSON lines beside it. The file is
written anew with them at the end of a run, and whenever they would double it, which keeps the work
linear.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import LazyExtractError
from ..extras import needs_extra
from .columns import Columns
from .jobs import Record, describe, emptied
from .output import RecordFile, copy_of
from .settings import Settings
from .state import beside

with needs_extra("parquet"):
    import pyarrow as pa
    import pyarrow.parquet as pq

_GROUP_BYTES = 4 * 2**20  # of a row group in memory; larger ones compress and scan a little better
_JOURNAL_BYTES = 2**20  # read at once
_LEDGER_KEYS = ["source", "url", "error", "skipped"]


class ParquetFile(RecordFile):
    def __init__(self, path: Path, settings: Settings) -> None:
        super().__init__(path, settings)
        self._columns = Columns(settings)
        self._target = path.resolve()  # a symbolic link stays one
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
            record = emptied(record, error=describe(error))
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

    def _read_earlier(self) -> int:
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
        return super()._read_earlier() if self._lines_path.exists() else 0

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
        """A file that is `ready` has the journal's records, however often this is interrupted."""
        if self._ready.exists():
            self._lines_path.write_bytes(b"")
            self._ready.replace(self._target)

    def _tables(self) -> Iterator[Any]:
        """The rows of the file, then those of the journal."""
        if self._stored:
            with pq.ParquetFile(self._target) as file:
                for group in range(file.num_row_groups):
                    yield file.read_row_group(group, use_threads=False).cast(self._columns.schema)
        with self._lines_path.open("rb") as journal:
            while lines := journal.readlines(_JOURNAL_BYTES):
                records = map(self._format.decode, self._format.split(lines))
                rows = list(map(self._columns.row, records))
                yield pa.Table.from_pylist(rows, self._columns.schema)
