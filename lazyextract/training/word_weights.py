"""Logistic regressions over hashed words, whose scores become features of the trees."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from ..content.model.outline import Outline
from ..content.model.word_scores import CONTAINER_SHARE
from ..content.model.words import TABLE_SIZE, Words
from .examples import Floats, numbers

# These are the L2 penalties of the `word_matrices`. Lower ones would overfit to sites.
PENALTIES = (30, 100, 15, 15)
STEPS = 25


def word_matrices(outline: Outline) -> list[Any]:
    """For each of the four `TABLES` of word weights, a sparse matrix of counts by block."""
    names = _matrix(outline.names)
    boxes, ends = outline.boxes, numbers(outline.box_ends, int)
    by_box, inline = names[:boxes], names[boxes:]
    by_group = _ones(numbers(outline.group_of_box, int), np.arange(boxes)) @ by_box
    own = sparse.diags(numbers(outline.is_alone)) @ by_group[numbers(outline.group_of, int)]
    near = own + inline + CONTAINER_SHARE * by_group[numbers(outline.containers[0], int)]

    sizes = ends - numbers(outline.box_starts, int)
    blocks = np.arange(sizes.sum()) + (ends - sizes.cumsum()).repeat(sizes)
    inherited = _ones(blocks, np.arange(boxes).repeat(sizes)) @ by_box
    hashes = np.array([outline.words.edges(block) for block in range(outline.size)])
    owners = np.arange(outline.size).repeat(hashes.shape[1])
    edges = _ones(owners, hashes.ravel(), (outline.size, TABLE_SIZE))
    return [m.astype(np.float32) for m in (near, inherited, _matrix(outline.words), edges)]


def fit_word_weights(matrices: list[Any], labels: Floats, weights: Floats) -> Floats:
    fitted = [
        _logistic(matrix, labels, weights, penalty)
        for matrix, penalty in zip(matrices, PENALTIES, strict=True)
    ]
    # The weights are rounded to 16 bits, so that they compress well.
    return np.array(fitted, np.float16).astype(np.float32)


def _logistic(matrix: Any, labels: Floats, weights: Floats, penalty: float) -> Floats:
    """Fit a logistic regression. scikit-learn's takes no fractional labels, and is slower here."""
    matrix = sparse.hstack([matrix, np.ones((len(labels), 1), np.float32)]).tocsr()
    scale = 1 / np.sqrt(0.15 * (matrix.power(2).T @ weights) + penalty)

    def loss(scaled: Floats) -> tuple[float, Floats]:
        coefficients = scaled * scale
        odds = matrix @ coefficients.astype(np.float32)
        value = weights @ (np.logaddexp(0, odds) - labels * odds)
        slope = matrix.T @ (weights * (expit(odds) - labels)).astype(np.float32)
        value += penalty / 2 * coefficients @ coefficients
        return value, (slope + penalty * coefficients) * scale

    start = np.zeros(matrix.shape[1])
    found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": STEPS})
    coefficients: Floats = (found.x * scale)[:-1]
    return coefficients


def _matrix(words: Words) -> Any:
    counts = np.diff(words.firsts)
    owners, hashes = np.arange(words.size).repeat(counts), np.asarray(words.hashes)[: words.count]
    values = 1 / np.sqrt(counts[owners])
    return sparse.csr_matrix((values, (owners, hashes.astype(int))), (words.size, TABLE_SIZE))


def _ones(rows: Any, columns: Any, shape: tuple[int, int] | None = None) -> Any:
    return sparse.csr_matrix((np.ones(len(rows)), (rows, columns)), shape)
