"""Holds a weight for each feature and type of page. benchmarks/train_page_type.py fits them."""

from array import array
from collections.abc import Sequence
from functools import cache
from math import exp
from operator import mul
from pathlib import Path
from typing import Self

from ..arrays import Array, read_arrays, write_arrays
from .features import ANY_PAGE, Features

TYPES = ("article", "forum", "documentation", "product", "collection", "listing", "service")
SHIPPED = Path(__file__).with_name("weights.npz")
_EVIDENCE = 4  # `explain` shows at most this many features for each type.


class Weights:
    """The model's weights. `table` has a row for each feature, with a weight for each of `TYPES`.

    The rows lie end to end in one sequence, and `starts` gives the index at which each begins.
    """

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
        """Return each type with its probability. The likeliest type comes first."""
        rows = self._rows(features)
        values = [features[name] for name in rows]
        scores = [sum(map(mul, column, values)) for column in zip(*rows.values(), strict=True)]
        odds = [exp(score - max(scores)) for score in scores]
        found = zip(TYPES, [one / sum(odds) for one in odds], strict=True)
        return sorted(found, key=lambda pair: -pair[1])

    def evidence(self, features: Features, page_type: str) -> list[str]:
        """Return the features that most favour this type, at most one for each group or measure."""
        column = TYPES.index(page_type)
        leads = {
            name: features[name] * (row[column] - sum(row) / len(row))
            for name, row in self._rows(features).items()
            if not name.endswith(ANY_PAGE)  # The bias says nothing about this page.
        }
        strongest: dict[str, str] = {}
        for name in sorted(leads, key=leads.__getitem__, reverse=True):
            strongest.setdefault(name.partition(": ")[0], name)
        return [name for name in strongest.values() if leads[name] > 0][:_EVIDENCE]

    def _rows(self, features: Features) -> dict[str, Sequence[float]]:
        known = sorted(features.keys() & self.starts.keys())
        return {
            name: self.table[self.starts[name] : self.starts[name] + len(TYPES)] for name in known
        }


@cache
def shipped_weights() -> Weights:
    return Weights.load(SHIPPED)
