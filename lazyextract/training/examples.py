"""A labelled page as numbers."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..content.model import OWN, measured_rows
from ..content.model.columns import Column
from ..content.model.measures import Measures
from ..content.model.outline import Outline
from ..content.model.own_features import FeatureFunction, function_name, own_columns
from ..content.model.word_scores import WordScores
from ..page.blocks import page_layout
from ..page.page import Page
from .labels import Segments, label_blocks

Floats: TypeAlias = NDArray[np.floating]

LENGTH_POWER = 0.8  # a block weighs almost as its words do, so that short ones are still learned
LONGEST = 150  # words of one block that count
BOILERPLATE_SHARE = 0.2  # how much a page's boilerplate, beside its content, thins its weights
SEGMENT_WEIGHT = 0.1  # of one sparse label, where a fully labelled page weighs about 1.5
LEAST_FOUND = 0.4  # a page that shows less of its right text would teach that content is not


@dataclass(frozen=True, eq=False)
class Example:
    """Each array has a column for each block."""

    outline: Outline
    word_scores: Callable[[array[float]], WordScores]
    features: tuple[str, ...]
    rows: array[float]
    """A flat table with a row for each feature. Those that need word weights are still 0."""
    labels: Floats
    weights: Floats
    site: str
    """Pages of one site stay together when word weights are fitted out of fold."""


def make_example(
    page: Page,
    truth: str | Segments,
    features: tuple[str, ...],
    site: str,
    weight: float = 1.0,
    functions: Sequence[FeatureFunction] = (),
) -> Example | None:
    """None where the page can teach nothing."""
    layout = page_layout(page)
    if not layout.blocks:
        return None
    measures = Measures(page, layout)
    words = numbers(measures.words)
    shares = np.array(label_blocks([block.text for block in layout.blocks], truth), float)
    is_known, labels = ~np.isnan(shares), np.nan_to_num(shares)
    if isinstance(truth, Segments):
        weights = is_known * min(SEGMENT_WEIGHT, 6 * SEGMENT_WEIGHT / max(is_known.sum(), 1))
    elif labels @ words <= LEAST_FOUND * len(truth.split()):
        return None
    else:
        weights = is_known * np.minimum(words, LONGEST) ** LENGTH_POWER
        weights /= weights @ (labels + BOILERPLATE_SHARE * (1 - labels)) + 5
    if not (weights := weights * weight).any():
        return None
    own = own_columns(functions, layout)
    for function, columns in zip(functions, own, strict=True):
        features += tuple(f"{OWN}.{function_name(function)}_{n}" for n in range(len(columns)))
    rows = measured_rows(measures, features, own)
    return Example(measures.outline, measures.word_scores(), features, rows, labels, weights, site)


def numbers(column: Column, kind: type = float) -> NDArray[Any]:
    return np.array(column.tolist()).astype(kind)
