"""A weight for each feature and type of page. benchmarks/train_page_type.py fits them."""

from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from .features import Features

TYPES = ("article", "forum", "documentation", "product", "collection", "listing", "service")
SHIPPED = Path(__file__).with_name("weights.npz")
_EVIDENCE = 4  # features shown for each type


class Weights:
    """`table` has a row for each name, and a column for each of the `TYPES`."""

    def __init__(self, names: list[str], table: NDArray[np.floating]) -> None:
        self.rows = {name: row for row, name in enumerate(names)}
        self.table = table

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as stored:
            names = stored["names"].tobytes().decode().split("\n")
            return cls(names, stored["steps"] * stored["step"])

    def save(self, path: Path) -> None:
        """In one byte a weight."""
        step = abs(self.table).max() / np.iinfo(np.int8).max
        steps = np.rint(self.table / step).astype(np.int8)
        names = np.frombuffer("\n".join(self.rows).encode(), np.uint8)
        np.savez_compressed(path, names=names, steps=steps, step=step)

    def probabilities(self, features: Features) -> list[tuple[str, float]]:
        """Of each type, the likeliest first."""
        scores = self._terms(features)[1].sum(axis=0)
        odds = np.exp(scores - scores.max())
        return sorted(zip(TYPES, (odds / odds.sum()).tolist(), strict=True), key=lambda x: -x[1])

    def evidence(self, features: Features, page_type: str) -> list[str]:
        """The features that speak most for this type and against the others."""
        names, terms = self._terms(features)
        leads = terms[:, TYPES.index(page_type)] - terms.mean(axis=1)
        return [names[row] for row in (-leads).argsort()[:_EVIDENCE] if leads[row] > 0]

    def _terms(self, features: Features) -> tuple[list[str], NDArray[np.floating]]:
        names = sorted(features.keys() & self.rows.keys())
        values = np.array([features[name] for name in names])
        return names, self.table[[self.rows[name] for name in names]] * values[:, None]


@cache
def shipped_weights() -> Weights:
    return Weights.load(SHIPPED)
