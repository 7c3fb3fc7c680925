"""Remembers the names and texts that a run has seen, on disk so that memory does not grow."""

import sqlite3
from collections.abc import Iterable

from .minhash import HASHES, similarity


class Database:
    """A temporary database with one table, `t`. It is deleted when the process ends."""

    def __init__(self, columns: str) -> None:
        self._connection = sqlite3.connect("", check_same_thread=False)
        self.execute = self._connection.execute
        self.execute("PRAGMA cache_size = -512")  # The unit is kilobytes.
        self.execute(f"CREATE TABLE t ({columns}) WITHOUT ROWID")

    def __del__(self) -> None:
        self._connection.close()


class DiskMap(Database):
    """Maps strings to strings or counts. Keys are escaped, as a path may not be valid Unicode."""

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
        """Return the value that `key` already has, or else store `value` and return None."""
        if (known := self.get(key)) is None:
            self.execute("INSERT INTO t VALUES (?, ?)", (ascii(key), value))
        return known


_SIMILAR = 0.6  # A lower threshold finds heavier edits, but confuses stories from one template.
_BAND = 6  # Two signatures are compared only if they share a run of this many bytes.
_MOST_IN_BAND = 8  # This limit keeps a text from being compared with very many others.


class NearDuplicates:
    """Finds texts that are almost the same, by MinHash with locality-sensitive hashing.

    The similarity of two texts is the share of their word pairs that both have (the Jaccard index).
    A signature estimates it. An index of the signatures' bands, which are short runs of bytes,
    finds the few texts that are worth comparing.
    """

    def __init__(self) -> None:
        self._texts = Database("number PRIMARY KEY, source, signature")
        self._bands = Database("band, number, PRIMARY KEY (band, number)")
        self._count = 0

    def first(self, signature: bytes, source: str) -> str | None:
        """Return the source of the most similar earlier text. If there is none, store this one."""
        bands = [
            int.from_bytes(signature[at : at + _BAND]) * HASHES + at
            for at in range(0, HASHES, _BAND)
        ]
        room, numbers = dict.fromkeys(bands, _MOST_IN_BAND), set()
        for band, number in self._bands.execute(f"SELECT * FROM t WHERE {_among('band', bands)}"):
            room[band] -= 1
            numbers.add(number)
        texts = self._texts.execute(f"SELECT * FROM t WHERE {_among('number', numbers)}")
        scores = {known: similarity(signature, other) for _, known, other in texts}
        if scores and max(scores.values()) >= _SIMILAR:
            return str(max(scores, key=scores.__getitem__))
        self._count += 1
        self._texts.execute("INSERT INTO t VALUES (?, ?, ?)", (self._count, source, signature))
        if rows := ",".join(f"({band}, {self._count})" for band in bands if room[band]):
            self._bands.execute(f"INSERT INTO t VALUES {rows}")
        return None


def _among(column: str, numbers: Iterable[int]) -> str:
    return f"{column} IN ({','.join(map(str, numbers))})"
