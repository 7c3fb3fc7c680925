# cython: wraparound=False, nonecheck=False, cpow=True
"""The words of many strings as hashes, and what can be counted with those."""

from __future__ import annotations

import re
from array import array
from collections.abc import Iterable
from itertools import pairwise
from struct import Struct, unpack

from ...source.reader import COMPILED
from .columns import Column

TABLE_SIZE = 2**16  # A hash is below this.
_STEM_BITS = 64  # Only a word's first eight bytes are hashed, which also serves as a crude stemmer.
_MULTIPLIER = 0x9E3779B97F4A7C15
# Letters become lower case, digits become "0", other scripts stay, and the rest becomes NUL.
_WORD_BYTES = bytes(
    byte if byte > 127 else ord("0") if chr(byte).isdigit() else (byte | 32) * chr(byte).isalpha()
    for byte in range(256)
)
_NAME_BYTES = _WORD_BYTES.replace(b"0", b"\0")
_CAMEL_HUMP = re.compile(rb"(?<=[a-\xff])(?=[A-Z])")


class Words:
    """The words of string `i` have the indices from `firsts[i]` up to `firsts[i + 1]`.

    In class names, a digit or a capital in camelCase also separates words.
    """

    def __init__(self, strings: list[str], are_names: bool = False) -> None:
        self.size = len(strings)
        self.data = ("\0".join(strings) + "\0").encode(errors="replace")
        # This is room for the most words possible, as in the names "aA aA" or the text "a a".
        self.stems = array("Q", [0]) * (len(self.data) * (4 if are_names else 3) // 6 + 2)
        self.firsts = array("q", [0]) * (self.size + 1)
        self.offsets = array("q", [0]) * (self.size + 1)
        """Where each string begins in `data`."""
        self.count = self._split(are_names) if COMPILED else self._split_in_bulk(are_names)
        self.hashes = array("H", [0]) * (self.count + 1)
        self.runs = array("H", [0]) * (self.count + 1)
        """A hash of each word together with the words on either side."""
        self._hash(are_names)

    def _split_in_bulk(self, are_names: bool) -> int:
        """What `_split` does, but faster where nothing is compiled."""
        table, stems = (_NAME_BYTES if are_names else _WORD_BYTES).replace(b"\0", b" "), []
        for i, string in enumerate(self.data.split(b"\0")[: self.size], 1):
            words = (_CAMEL_HUMP.sub(b" ", string) if are_names else string).translate(table)
            stems += words.split()
            self.firsts[i], self.offsets[i] = len(stems), self.offsets[i - 1] + len(string) + 1
        padded = Struct("8s" * len(stems)).pack(*stems)  # This also cuts the longer words.
        self.stems = array("Q", unpack(f"<{len(stems)}Q", padded))
        return len(stems)

    def _split(self, are_names: bool) -> int:
        """Fill `stems`, `firsts` and `offsets`, and return the number of words."""
        data, letters = self.data, self.data.translate(_NAME_BYTES if are_names else _WORD_BYTES)
        stem = shift = count = string = 0
        for position, letter in enumerate(letters):
            if shift and (
                not letter or (are_names and 65 <= data[position] <= 90 and data[position - 1] > 96)
            ):
                self.stems[count] = stem
                count += 1
                stem = shift = 0
            if letter:
                if shift < _STEM_BITS:
                    wide = letter  # In compiled code, a byte must be widened to be shifted.
                    stem |= wide << shift
                    shift += 8
            elif not data[position]:
                string += 1
                self.firsts[string], self.offsets[string] = count, position + 1
        return count

    def _hash(self, are_names: bool) -> None:
        stems, hashes, runs, before = self.stems, self.hashes, self.runs, 0
        for word in range(self.count):
            hashes[word] = stems[word] * _MULTIPLIER >> 48 & 0xFFFF
        for word in range(0 if are_names else self.count):
            own = hashes[word]
            runs[word] = (7 * before + 31 * own + hashes[word + 1]) & 0xFFFF
            before = own

    def sizes(self) -> Column:
        """The number of bytes in each string, with one more for its end."""
        return Column.of([self.offsets[i + 1] - self.offsets[i] for i in range(self.size)])

    def byte_counts(self, kinds: bytes) -> list[Column]:
        """Count each string's bytes by kind. `kinds` gives the kind of each of the 256 bytes."""
        size, data, count = self.size, self.data, max(kinds) + 1
        if not COMPILED:  # Plain Python is slow to take bytes one by one.
            strings = [data[a:b].translate(kinds) for a, b in pairwise(self.offsets)]
            return [Column.of([string.count(kind) for string in strings]) for kind in range(count)]
        table = Column(count * size)
        for i in range(size):
            for position in range(self.offsets[i], self.offsets[i + 1]):
                table.values[kinds[data[position]] * size + i] += 1
        return [table.part(kind * size, (kind + 1) * size) for kind in range(count)]

    def scores(self, weights: array[float], table: int) -> Column:
        """The sum of each string's weights in one table, divided by the root of its word count."""
        result, base = Column(self.size), table * TABLE_SIZE
        for i in range(self.size):
            start, end, total = self.firsts[i], self.firsts[i + 1], 0.0
            for code in self.hashes[start:end]:
                total += weights[base + code]
            result.values[i] = total / (end - start) ** 0.5 if end - start > 1 else total
        return result

    def signatures(self) -> Column:
        """A number for each string, which is the same for strings with the same words."""
        result = Column(self.size)
        for i in range(self.size):
            total = 0.0
            for code in self.hashes[self.firsts[i] : self.firsts[i + 1]]:
                total += code
            result.values[i] = total
        return result

    def edges(self, i: int) -> tuple[int, int, int, int]:
        """Hashes of a string's first two words, and of its first and last bytes."""
        first, count = self.firsts[i], self.firsts[i + 1] - self.firsts[i]
        opening, closing = self.data[self.offsets[i]], self.data[self.offsets[i + 1] - 2]
        return (
            self.hashes[first] if count else 0,
            ((self.hashes[first + 1] if count > 1 else 0) + 1) % TABLE_SIZE,
            (opening if opening < 97 else 0) * 251 + 2,
            closing * 241 + 3,
        )

    def edge_scores(self, weights: array[float], table: int) -> Column:
        """The sum of the weights of each string's `edges` in one table."""
        result, base = Column(self.size), table * TABLE_SIZE
        for i in range(self.size):
            first, second, opening, closing = self.edges(i)
            total = weights[base + first]
            result.values[i] = (
                total + weights[base + second] + weights[base + opening] + weights[base + closing]
            )
        return result

    def share_said_earlier(self) -> Column:
        """The share of each string's three-word runs that an earlier string has."""
        result, is_said = Column(self.size), bytearray(TABLE_SIZE)
        for i in range(self.size):
            start, end, said = self.firsts[i], self.firsts[i + 1], 0
            for run in self.runs[start:end]:
                said += is_said[run]
            for run in self.runs[start:end]:
                is_said[run] = 1
            result.values[i] = said / max(end - start, 1)
        return result

    def share_said_in(self, other: Words) -> Column:
        """The share of each string's three-word runs that the other words have."""
        result, is_said = Column(self.size), bytearray(TABLE_SIZE)
        for run in other.runs[: other.count]:
            is_said[run] = 1
        for i in range(self.size):
            start, end, said = self.firsts[i], self.firsts[i + 1], 0
            for run in self.runs[start:end]:
                said += is_said[run]
            result.values[i] = said / max(end - start - 2, 1)
        return result

    def share_said_within(self, first: int, last: int) -> Column:
        """The share of each string's words that also stand elsewhere in a range of the strings."""
        result, mentions = Column(self.size), bytearray(TABLE_SIZE >> 3)
        for code in self.hashes[self.firsts[first] : self.firsts[last]]:
            mentions[code >> 3] = 2 if mentions[code >> 3] else 1
        for i in range(self.size):
            start, end, said = self.firsts[i], self.firsts[i + 1], 0
            own = 1 if first <= i < last else 0
            for code in self.hashes[start:end]:
                said += mentions[code >> 3] > own
            result.values[i] = said / max(end - start, 1)
        return result


class Lexicon:
    """Families of words, which may overlap. A word matches by its stem, not just by its hash."""

    def __init__(self, families: Iterable[Iterable[str]]) -> None:
        words = Words([" ".join(family) for family in families])
        self._has_hash = bytearray(TABLE_SIZE)
        self._families: dict[int, set[int]] = {}
        for family in range(words.size):
            for word in range(words.firsts[family], words.firsts[family + 1]):
                self._has_hash[words.hashes[word]] = 1
                self._families.setdefault(words.stems[word], set()).add(family)

    def find(self, words: Words) -> list[tuple[int, int, set[int]]]:
        """For each of the words that is in a family: its string, its index and its families."""
        found = []
        for i in range(words.size):
            for word in range(words.firsts[i], words.firsts[i + 1]):
                is_likely = self._has_hash[words.hashes[word]]
                if is_likely and (families := self._families.get(words.stems[word])):
                    found.append((i, word, families))
        return found
