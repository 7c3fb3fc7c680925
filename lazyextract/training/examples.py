"""Turns a labelled page into features, labels and weights."""

from __future__ import annotations

from array import array
from collections import defaultdict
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
from ..content.posts import find_discussion
from ..page.blocks import page_layout
from ..page.page import Page
from .labels import Segments, label_blocks

Floats: TypeAlias = NDArray[np.floating]

LONGEST = 400  # A block's weight is its word count, as in the F1, up to this limit.
# A page's weights are divided by the weight of its content plus this share of the weight of the
# rest.
BOILERPLATE_SHARE = 0.2
# One label of `Segments` weighs at most this much. A fully labelled page weighs about 1.5.
SEGMENT_WEIGHT = 0.1
LEAST_FOUND = 0.4  # A page that shows a smaller share of its right text is left out.
SHORTEST_COPY = 8  # A block with fewer words may repeat for a reason, as a card's button does.


@dataclass(frozen=True, eq=False)
class Example:
    """One labelled page, ready for fitting. Each array has a column for each block."""

    outline: Outline
    word_scores: Callable[[array[float]], WordScores]
    features: tuple[str, ...]
    rows: array[float]
    """A flat table with a row for each feature. Those that need word weights are still 0."""
    labels: Floats
    weights: Floats
    site: str
    """Pages of one site stay together when word weights are fitted out of fold."""
    teaches_words: bool = True
    """Whether the word weights learn from this page. Turn it off for a page of made-up words."""


def make_example(
    page: Page,
    truth: str | Segments,
    features: tuple[str, ...],
    site: str,
    weight: float = 1.0,
    functions: Sequence[FeatureFunction] = (),
) -> Example | None:
    """Make an example of the page, or return None if it has no usable labels."""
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
        _label_first_copies(measures, labels)
        weights = is_known * np.minimum(words, LONGEST)
        weights /= weights @ (labels + BOILERPLATE_SHARE * (1 - labels)) + 5
    # The headline is never kept, whatever the right text says, so it gets no weight.
    if measures.headline is not None:
        weights[measures.headline] = 0
    for post in find_discussion(page).posts:  # Nor is a quotation of an earlier post.
        weights[[index for index in post.quoted if index not in post.body]] = 0
    if not (weights := weights * weight).any():
        return None
    own = own_columns(functions, layout)
    for function, columns in zip(functions, own, strict=True):
        features += tuple(f"{OWN}.{function_name(function)}_{n}" for n in range(len(columns)))
    rows = measured_rows(measures, features, own)
    return Example(measures.outline, measures.word_scores(), features, rows, labels, weights, site)


def _label_first_copies(measures: Measures, labels: Floats) -> None:
    """Where a page repeats a text, move its label to the first copy that a reader sees.

    The alignment labels whichever copy fits best, which no model could predict.
    """
    copies = defaultdict(list)
    for index in (measures.words > SHORTEST_COPY - 1).nonzero():
        copies[measures.blocks[index].text].append(index)
    for same in copies.values():
        same.sort(key=lambda index: measures.blocks[index].box.hidden)
        labels[same] = sorted(labels[same], reverse=True)


def numbers(column: Column, kind: type = float) -> NDArray[Any]:
    return np.array(column.tolist()).astype(kind)
