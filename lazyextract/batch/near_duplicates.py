"""Texts that are almost the same, found by MinHash with locality-sensitive hashing.

Two texts are as similar as the share of their word pairs that both have (the Jaccard index). A
signature estimates that share, and an index of its bands finds the few texts worth comparing.
"""

import re
from collections.abc import Iterable
from hashlib import shake_128
from zlib import crc32

import numpy as np

from .table import Database

_SIMILAR = 0.6  # lower finds heavier edits; higher keeps apart stories from one template
_HASHES = 384  # one byte each; the estimate is off by about 0.025
_BAND = 6  # bytes that two signatures must share in a row; longer bands give fewer candidates
_MOST_IN_BAND = 8  # texts listed under one band, so that no text is compared with very many
_PAIRS_AT_ONCE = 1024

# Scripts without spaces have a word for each character. Other words may hold combining marks.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W{_UNSPACED}]|[\u0300-\u036f\u0900-\u0dff])++")
# From a hash and not a random generator, since stored signatures must mean the same for good.
_FACTORS = np.frombuffer(shake_128(b"lazyextract").digest(8 * _HASHES), "<u8") | np.uint64(1)


def signature(text: str) -> bytes | None:
    """None for a text without words."""
    if not (words := _WORD.findall(text.casefold())):
        return None
    pairs = {crc32(f"{a} {b}".encode()) for a, b in zip(words, [*words[1:], ""], strict=True)}
    hashes = np.fromiter(pairs, np.uint64)[:, None]
    pieces = (hashes[at : at + _PAIRS_AT_ONCE] for at in range(0, len(hashes), _PAIRS_AT_ONCE))
    least = np.min([(piece * _FACTORS).min(axis=0) for piece in pieces], axis=0)
    # A byte from the middle: the top of a minimum is nearly always zero.
    return bytes((least >> np.uint64(32)).astype(np.uint8))


def similarity(one: bytes, other: bytes) -> float:
    return float(np.mean(np.frombuffer(one, np.uint8) == np.frombuffer(other, np.uint8)))


class NearDuplicates:
    """The signatures of the texts that were kept."""

    def __init__(self) -> None:
        self._texts = Database("number PRIMARY KEY, source, signature")
        self._bands = Database("band, number, PRIMARY KEY (band, number)")
        self._count = 0

    def first(self, signature: bytes, source: str) -> str | None:
        """The source of the most similar text, if any is similar. If none is, this one is kept."""
        bands = [
            int.from_bytes(signature[at : at + _BAND]) * _HASHES + at
            for at in range(0, _HASHES, _BAND)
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
