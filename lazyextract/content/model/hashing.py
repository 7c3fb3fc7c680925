"""The words of many strings as numbers, with no Python loop over words."""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.intp]
Floats: TypeAlias = NDArray[np.floating]

_HASH_BITS = 16
TABLE_SIZE = 2**_HASH_BITS
_PREFIX = 8  # bytes of a word that are hashed: one machine word, and a crude stemmer
_MASKS = np.array([2 ** (8 * size) - 1 for size in range(_PREFIX + 1)], np.uint64)
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
# Letters in lower case, digits as "0", the bytes of other scripts as they are, the rest as NUL.
_WORD_BYTES = bytes(
    byte if byte > 127 else ord("0") if chr(byte).isdigit() else (byte | 32) * chr(byte).isalpha()
    for byte in range(256)
)
_NAME_BYTES = _WORD_BYTES.replace(b"0", b"\0")


class Words(NamedTuple):
    """The words of some strings."""

    owners: Ints
    """For each word: the index of the string that holds it."""
    stems: NDArray[np.uint64]
    """For each word: its first eight bytes."""
    hashes: Ints
    counts: Ints
    """For each string: its number of words."""

    @property
    def scale(self) -> Floats:
        """What a word of each string weighs, so that long strings do not dominate."""
        return 1 / np.sqrt(np.maximum(self.counts, 1))

    def sums(self, values: NDArray[Any]) -> Floats:
        """For each string, the sum of its words' values."""
        return np.bincount(self.owners, values, len(self.counts)).astype(float, copy=False)

    def trigrams(self) -> Ints:
        """For each word, a hash of it with the words on either side."""
        mixed = self.hashes * 31
        mixed[1:] += self.hashes[:-1] * 7
        mixed[:-1] += self.hashes[1:]
        mixed &= TABLE_SIZE - 1
        return mixed


class Strings:
    """Many strings in one buffer of UTF-8, each ended by a NUL."""

    def __init__(self, strings: list[str]) -> None:
        self.data = ("\0".join(strings) + "\0").encode(errors="replace")
        self.bytes = np.frombuffer(self.data, np.uint8)
        self.edges = np.concatenate(([-1], (self.bytes == 0).nonzero()[0])) + 1

    def words(self) -> Words:
        return self._hashed(self.data.translate(_WORD_BYTES), None)

    def names(self) -> Words:
        """Like `words`, but without digits, and with camelCase split."""
        is_upper = self.bytes - np.uint8(ord("A")) < 26
        humps = is_upper[1:] & (self.bytes[:-1] >= ord("a"))
        return self._hashed(self.data.translate(_NAME_BYTES), humps)

    def _hashed(self, letters: bytes, splits: NDArray[np.bool_] | None) -> Words:
        padded = np.frombuffer(b"\0" + letters + bytes(_PREFIX), np.uint8)
        inside = padded != 0
        is_edge = inside[1:] != inside[:-1]
        if splits is None:
            edges = is_edge.nonzero()[0]
            starts, ends = edges[::2], edges[1::2]
        else:
            is_edge[1 : len(letters)] |= splits
            edges = is_edge.nonzero()[0]
            opening = inside[1:].take(edges).nonzero()[0]
            starts, ends = edges.take(opening), edges.take(opening + 1)
        windows = np.ndarray(len(letters), "<u8", padded, offset=1, strides=(1,))
        stems = windows[starts] & _MASKS.take(ends - starts, mode="clip")
        hashes = (stems * _MULTIPLIER >> np.uint64(64 - _HASH_BITS)).view(np.int64)
        firsts = starts.searchsorted(self.edges)
        counts = firsts[1:] - firsts[:-1]
        return Words(np.arange(len(counts)).repeat(counts), stems, hashes, counts)


class Lexicon:
    """Families of words, which may overlap. A word matches by its stem, not just by its hash."""

    def __init__(self, families: Iterable[Iterable[str]]) -> None:
        words = Strings([" ".join(family) for family in families]).words()
        self._stems = np.sort(words.stems)
        self._has_hash = np.zeros(TABLE_SIZE, bool)
        self._has_hash[words.hashes] = True
        self._members = np.zeros((len(self._stems), len(words.counts)), bool)
        self._members[self._stems.searchsorted(words.stems), words.owners] = True

    def find(self, words: Words) -> tuple[Ints, Ints]:
        """For each time that a word is in a family: the word's index, and the family's."""
        likely = self._has_hash.take(words.hashes).nonzero()[0]
        stems = words.stems.take(likely)
        places = self._stems.searchsorted(stems)
        is_found = self._stems.take(places, mode="clip") == stems
        members = self._members.take(places[is_found], axis=0)
        found, families = divmod(members.ravel().nonzero()[0], members.shape[1])
        return likely[is_found].take(found), families
