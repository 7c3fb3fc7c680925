"""Fits a model to examples."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ..content.model import Classifier, Model
from ..content.model.features import LEARNED, fill_rows
from ..content.model.own_features import FeatureFunction
from ..content.model.word_scores import TABLES
from ..content.model.words import TABLE_SIZE
from ..errors import InputError
from .classifiers import fit_forest
from .estimators import fit_estimator
from .examples import Example, Floats
from .word_weights import fit_word_weights, word_matrices

FOLDS = 5
MOST_BLOCKS = 550_000  # Above this, blocks of low weight are sampled, and those drawn weigh more.
# A detector's finding adds these log-odds, on weak and on strong evidence. Boosting partly corrects
# them where the pages disagree. Without them, a rare finding would count for nothing.
PRIORS = {
    "detected.other_story": (-3.0, -9.5),
    "detected.small_print": (-3.0, -9.5),
    "detected.notice": (-6.5, -8.5),
    "detected.hidden": (-11.0, -11.0),
    "detected.recipe": (8.0, 8.0),
}


def fit_model(
    examples: Sequence[Example],
    *,
    classifier: Any = "boosted_trees",
    trees: int = 200,
    keeps_comments: bool = False,
    functions: Sequence[FeatureFunction] = (),
    seed: int = 0,
) -> Model:
    """Fit a model. `classifier` names a built-in classifier, or is one of scikit-learn's."""
    if not examples:
        raise InputError("none of the right texts was found in its page: are they in order?")
    features = examples[0].features
    if any(example.features != features for example in examples):
        raise ValueError("a feature function must give the same number of features on every page")
    random = np.random.default_rng(seed)
    all_weights = np.concatenate([example.weights for example in examples])
    known = np.count_nonzero(all_weights)
    mean = all_weights.sum() / known
    lightest = mean * known / MOST_BLOCKS if known > MOST_BLOCKS else 0.0
    chosen = [e.weights > lightest * random.random(len(e.weights)) for e in examples]
    is_chosen = np.concatenate(chosen)
    weights = np.maximum(all_weights[is_chosen], lightest) / mean
    labels = np.concatenate([example.labels for example in examples])[is_chosen]

    tables = [example.rows for example in examples]
    word_weights: Floats = np.zeros((len(TABLES), TABLE_SIZE), np.float32)
    if not LEARNED.keys().isdisjoint(features):
        taught = [blocks & e.teaches_words for e, blocks in zip(examples, chosen, strict=True)]
        part = np.concatenate(taught)[is_chosen]
        word_weights, tables = _with_word_scores(
            examples, taught, labels[part], weights[part], random
        )
    x = np.vstack(
        [
            np.asarray(table).reshape(len(features), -1).T[blocks]
            for table, blocks in zip(tables, chosen, strict=True)
        ]
    )
    fitted: Classifier
    if isinstance(classifier, str):
        priors = {features.index(name): odds for name, odds in PRIORS.items() if name in features}
        fitted = fit_forest(classifier, x, labels, weights, trees, seed, priors)
    else:
        fitted = fit_estimator(classifier, x, labels, weights, seed)
    return Model(features, word_weights, fitted, keeps_comments, tuple(functions))


def _with_word_scores(
    examples: Sequence[Example],
    chosen: list[NDArray[np.bool_]],
    labels: Floats,
    weights: Floats,
    random: np.random.Generator,
) -> tuple[Floats, list[array[float]]]:
    """The word weights, and each example's rows as filled in by weights that never saw its site.

    The classifier must learn from word scores that are as unreliable as those on an unseen site.
    """
    by_page = (
        [matrix[blocks] for matrix in word_matrices(example.outline)]
        for example, blocks in zip(examples, chosen, strict=True)
    )
    matrices = [sparse.vstack(parts).tocsr() for parts in zip(*by_page, strict=True)]
    tables = [example.rows[:] for example in examples]
    sites = np.unique([example.site for example in examples], return_inverse=True)[1]
    folds = random.permutation(sites.max() + 1)[sites] % FOLDS
    block_folds = folds.repeat([blocks.sum() for blocks in chosen])
    for fold in np.unique(folds):
        rest = block_folds != fold
        fitted = fit_word_weights([m[rest] for m in matrices], labels[rest], weights[rest])
        unseen = array("f", fitted.tobytes())
        for index in np.flatnonzero(folds == fold).tolist():
            example = examples[index]
            fill_rows(tables[index], example.features, LEARNED, example.word_scores(unseen))
    return fit_word_weights(matrices, labels, weights), tables
