"""What a run has seen so far, kept on disk so that memory stays flat however long it is."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator

from .jobs import RECORD_KEYS, Record, Result

_CACHE_KB = 512


class Table:
    """A mapping of strings in a temporary database, which vanishes with the process.

    Keys are stored escaped, since a path need not be valid Unicode.
    """

    def __init__(self) -> None:
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.execute(f"PRAGMA cache_size = -{_CACHE_KB}")
        self._db.execute("CREATE TABLE t (key PRIMARY KEY, value) WITHOUT ROWID")

    def __del__(self) -> None:
        self._db.close()

    def count(self, key: str) -> int:
        return int(self._get(key) or 0)

    def add(self, key: str) -> int:
        """Count `key` once more, and return its count."""
        total = self.count(key) + 1
        self._db.execute("REPLACE INTO t VALUES (?, ?)", (ascii(key), total))
        return total

    def first(self, key: str, value: str) -> str | None:
        """The value that `key` already had. If it had none, it gets this one."""
        if (known := self._get(key)) is None:
            self._db.execute("INSERT INTO t VALUES (?, ?)", (ascii(key), value))
        return known

    def _get(self, key: str) -> str | None:
        row = self._db.execute("SELECT value FROM t WHERE key = ?", (ascii(key),)).fetchone()
        return row[0] if row else None


def duplicate_of(source: str) -> str:
    return f"duplicate of {source}"


def without_duplicates(
    results: Iterable[Result], first_with: Callable[[str, str], str | None]
) -> Iterator[Record]:
    """`first_with(fingerprint, source)` names the earlier page with the same text, if any."""
    for record, fingerprint in results:
        if fingerprint and (original := first_with(fingerprint, record["source"])):
            record = {key: value if key in RECORD_KEYS else None for key, value in record.items()}
            record["skipped"] = duplicate_of(original)
        yield record
