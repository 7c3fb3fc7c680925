# cython: wraparound=False, nonecheck=False
"""A column of numbers, mostly one for each block, with the arithmetic that features need.

A page has about a hundred blocks, and at that size numpy's cost for each call outweighs its speed.
An index or a truth value is held as a float too, so one class is enough.

>>> (Column.of([1, 2, 3]) * 2 > 3).prefix_sums().tolist()
[0.0, 0.0, 1.0, 2.0]
"""

from __future__ import annotations

from array import array
from collections.abc import MutableSequence, Sequence
from itertools import repeat
from math import tanh
from operator import setitem

from ...source.reader import COMPILED

NOTHING = 1e-6  # This is added to a divisor, so that it is never 0.
# C needs an array, while plain Python reads a list faster.
_ZERO = array("d", [0.0]) if COMPILED else [0.0]
_STOCK = 4096  # This many values are allocated at a time.
_spare = _ZERO[:]


class Column:
    """Arithmetic and comparisons go value by value, with a number or with another column."""

    def __init__(self, size: int) -> None:
        global _spare
        self.size = size
        if not COMPILED or size >= _STOCK:
            self.values: MutableSequence[float] = _ZERO * size
            return
        # In compiled code, a slice of `_spare` shares its memory, and costs less than a new array.
        if len(_spare) <= size:
            _spare = _ZERO * _STOCK
        self.values, _spare = _spare[:size], _spare[size:]

    @staticmethod
    def of(numbers: Sequence[float]) -> Column:
        column = Column(len(numbers))
        for i in range(column.size):
            column.values[i] = float(numbers[i])
        return column

    def tolist(self) -> list[float]:
        return [self.values[i] for i in range(self.size)]

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, index: int) -> float:
        return self.at(index + self.size if index < 0 else index)

    def at(self, index: int) -> float:
        return self.values[index]

    def __add__(self, other: Column | float) -> Column:
        a, b, result = self.values, as_column(other, self.size).values, Column(self.size)
        for i in range(self.size):
            result.values[i] = a[i] + b[i]
        return result

    def __sub__(self, other: Column | float) -> Column:
        a, b, result = self.values, as_column(other, self.size).values, Column(self.size)
        for i in range(self.size):
            result.values[i] = a[i] - b[i]
        return result

    def __rsub__(self, other: float) -> Column:
        return as_column(other, self.size) - self

    def __mul__(self, other: Column | float) -> Column:
        a, b, result = self.values, as_column(other, self.size).values, Column(self.size)
        for i in range(self.size):
            result.values[i] = a[i] * b[i]
        return result

    def __truediv__(self, other: Column | float) -> Column:
        a, b, result = self.values, as_column(other, self.size).values, Column(self.size)
        for i in range(self.size):
            result.values[i] = a[i] / b[i]
        return result

    def __gt__(self, other: Column | float) -> Column:
        a, b, result = self.values, as_column(other, self.size).values, Column(self.size)
        for i in range(self.size):
            result.values[i] = 1.0 if a[i] > b[i] else 0.0
        return result

    def __lt__(self, other: Column | float) -> Column:
        return as_column(other, self.size) > self

    def equals(self, other: Column | float) -> Column:
        a, b, result = self.values, as_column(other, self.size).values, Column(self.size)
        for i in range(self.size):
            result.values[i] = 1.0 if a[i] == b[i] else 0.0
        return result

    def at_least(self, other: Column | float) -> Column:
        a, b, result = self.values, as_column(other, self.size).values, Column(self.size)
        for i in range(self.size):
            result.values[i] = a[i] if a[i] > b[i] else b[i]
        return result

    def at_most(self, other: Column | float) -> Column:
        a, b, result = self.values, as_column(other, self.size).values, Column(self.size)
        for i in range(self.size):
            result.values[i] = a[i] if a[i] < b[i] else b[i]
        return result

    def logistic(self) -> Column:
        """The probabilities for which these values are the log-odds."""
        result = Column(self.size)
        for i in range(self.size):
            result.values[i] = (1 + tanh(self.values[i] / 2)) / 2
        return result

    def sum(self) -> float:
        total = 0.0
        for i in range(self.size):
            total += self.values[i]
        return total

    def max(self) -> float:
        return self.values[self.argmax()]

    def argmax(self) -> int:
        """The index of the first of the greatest values."""
        best = 0
        for i in range(self.size):
            if self.values[i] > self.values[best]:
                best = i
        return best

    def nonzero(self) -> list[int]:
        """The indices of the values that are not 0."""
        return [i for i in range(self.size) if self.values[i]]

    def part(self, start: int, end: int) -> Column:
        result = Column(0)
        result.values = self.values[start:end]
        result.size = len(result.values)
        return result

    def shifted(self, steps: int, missing: float) -> Column:
        """The value that stands `steps` further on, or `missing` where that is past either end."""
        a, size, result = self.values, self.size, Column(self.size)
        for i in range(size):
            result.values[i] = a[i + steps] if 0 <= i + steps < size else missing
        return result

    def take(self, indices: Column) -> Column:
        """The value at each of the indices."""
        a, at, result = self.values, indices.values, Column(indices.size)
        for i in range(indices.size):
            index = int(at[i])
            result.values[i] = a[index]
        return result

    def prefix_sums(self) -> Column:
        """The sum of the values before each one, and last the sum of all."""
        result, total = Column(self.size + 1), 0.0
        for i in range(self.size):
            total += self.values[i]
            result.values[i + 1] = total
        return result

    def between(self, starts: Column, ends: Column) -> Column:
        """The sum of the values in each range. This column must hold their prefix sums."""
        a, lows, highs, result = self.values, starts.values, ends.values, Column(starts.size)
        for i in range(starts.size):
            start, end = int(lows[i]), int(highs[i])
            result.values[i] = a[end] - a[start]
        return result

    def sums_by(self, groups: Column, count: int) -> Column:
        """For each of `count` groups, the sum of the values whose entry in `groups` names it."""
        a, at, result = self.values, groups.values, Column(count)
        for i in range(self.size):
            group = int(at[i])
            result.values[group] += a[i]
        return result

    def totals_by(self, groups: Column) -> Column:
        """For each value, the total of its group. A group's number is the index of a member."""
        return self.sums_by(groups, self.size).take(groups)

    def last_nonzero(self, missing: float) -> Column:
        """For each value, the index of the nearest one up to it that is not 0, or `missing`."""
        result, last = Column(self.size), missing
        for i in range(self.size):
            last = float(i) if self.values[i] else last
            result.values[i] = last
        return result

    def next_nonzero(self, missing: float) -> Column:
        """As `last_nonzero`, looking forwards."""
        result, following = Column(self.size), missing
        for i in range(self.size - 1, -1, -1):
            following = float(i) if self.values[i] else following
            result.values[i] = following
        return result

    def copy_to(self, table: array[float], row: int) -> None:
        """Write the values, rounded to 32 bits, to one row of a flat table."""
        start = row * self.size
        if not COMPILED:
            setitem(table, slice(start, start + self.size), array("f", self.values))
            return
        for i in range(self.size):
            table[start + i] = self.values[i]


def as_column(value: Column | float, size: int) -> Column:
    """Return a column unchanged, or make one by repeating a number."""
    if isinstance(value, Column):
        return value
    result, number = Column(size), float(value)
    if not COMPILED:
        result.values = list(repeat(number, size))
        return result
    for i in range(size if number else 0):
        result.values[i] = number
    return result


def first_equals(keys: Sequence[object]) -> Column:
    """For each key, the index of the first that equals it."""
    first: dict[object, int] = {}
    return Column.of([first.setdefault(key, index) for index, key in enumerate(keys)])
