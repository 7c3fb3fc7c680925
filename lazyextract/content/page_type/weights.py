"""Holds a weight for each feature and type of page. benchmarks/train_page_type.py fits them."""

from array import array
from collections.abc import Sequence
from functools import cache
from heapq import nlargest
from math import exp
from operator import mul
from pathlib import Path
from typing import Self

from ..arrays import Array, read_arrays, write_arrays
from .features import Features

TYPES = ("article", "forum", "documentation", "product", "collection", "listing", "service")
SHIPPED = Path(__file__).with_name("weights.npz")
_EVIDENCE = 4  # `explain` shows this many features for each type.


class Weights:
    """`table` is flat. It has a row for each name, with a weight for each of the `TYPES`."""

    def __init__(self, names: list[str], table: Sequence[float]) -> None:
        self.starts = dict(zip(names, range(0, len(table), len(TYPES)), strict=True))
        self.table = table

    @classmethod
    def load(cls, path: Path) -> Self:
        with open(path, "rb") as file:
            stored = read_arrays(file)
        names, step = bytes(stored["names"].values).decode().split("\n"), stored["step"].item
        return cls(names, array("f", [steps * step for steps in stored["steps"].values]))

    def save(self, path: Path) -> None:
        """Write the weights, each rounded to fit in one byte."""
        step, names = max(map(abs, self.table)) / 127, "\n".join(self.starts).encode()
        steps = [round(weight / step) for weight in self.table]
        arrays = {
            "names": Array((len(names),), names, "u1"),
            "steps": Array((len(self.starts), len(TYPES)), steps, "i1"),
            "step": Array((), [step], "f8"),
        }
        with open(path, "wb") as file:
            write_arrays(file, arrays)

    def probabilities(self, features: Features) -> list[tuple[str, float]]:
        """Each type with its probability, the likeliest first."""
        rows = self._rows(features)
        values = [features[name] for name in rows]
        scores = [sum(map(mul, column, values)) for column in zip(*rows.values(), strict=True)]
        odds = [exp(score - max(scores)) for score in scores]
        found = zip(TYPES, [one / sum(odds) for one in odds], strict=True)
        return sorted(found, key=lambda pair: -pair[1])

    def evidence(self, features: Features, page_type: str) -> list[str]:
        """The features that speak most for this type and against the others."""
        column = TYPES.index(page_type)
        leads = {
            name: features[name] * (row[column] - sum(row) / len(row))
            for name, row in self._rows(features).items()
        }
        return [name for name in nlargest(_EVIDENCE, leads, leads.__getitem__) if leads[name] > 0]

    def _rows(self, features: Features) -> dict[str, Sequence[float]]:
        known = sorted(features.keys() & self.starts.keys())
        return {
            name: self.table[self.starts[name] : self.starts[name] + len(TYPES)] for name in known
        }


@cache
def shipped_weights() -> Weights:
    return Weights.load(SHIPPED)
