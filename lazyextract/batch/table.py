"""What a run has seen so far, kept on disk so that memory stays flat however long it is."""

import sqlite3

_CACHE_KB = 512


class Database:
    """A temporary database of one table, which vanishes with the process."""

    def __init__(self, columns: str) -> None:
        self._connection = sqlite3.connect("", check_same_thread=False)
        self.execute = self._connection.execute
        self.execute(f"PRAGMA cache_size = -{_CACHE_KB}")
        self.execute(f"CREATE TABLE t ({columns}) WITHOUT ROWID")

    def __del__(self) -> None:
        self._connection.close()


class Table(Database):
    """A mapping of strings. Keys are stored escaped, since a path need not be valid Unicode."""

    def __init__(self) -> None:
        super().__init__("key PRIMARY KEY, value")

    def get(self, key: str) -> str | None:
        row = self.execute("SELECT value FROM t WHERE key = ?", (ascii(key),)).fetchone()
        return row[0] if row else None

    def count(self, key: str) -> int:
        return int(self.get(key) or 0)

    def add(self, key: str) -> int:
        """Count `key` once more, and return its count."""
        total = self.count(key) + 1
        self.execute("REPLACE INTO t VALUES (?, ?)", (ascii(key), total))
        return total

    def first(self, key: str, value: str) -> str | None:
        """The value that `key` already had. If it had none, it gets this one."""
        if (known := self.get(key)) is None:
            self.execute("INSERT INTO t VALUES (?, ?)", (ascii(key), value))
        return known
