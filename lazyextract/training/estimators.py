"""Lets any scikit-learn classifier serve as a model's classifier."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.base import clone
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.validation import has_fit_parameter

from ..content.model import Classifier
from ..content.model.forest import DeepForest
from ..errors import InputError
from .examples import Floats

MARGIN_ODDS = 4  # A block on a support vector machine's margin has these log-odds.


@dataclass(frozen=True)
class Fitted:
    """A classifier that stays a scikit-learn object, and so cannot be saved as plain arrays."""

    estimator: Any

    def __str__(self) -> str:
        return type(self.estimator).__name__

    def probabilities(self, rows: Floats) -> Floats:
        if hasattr(self.estimator, "predict_proba"):
            found = self.estimator.predict_proba(rows.T)[:, 1]
        elif hasattr(self.estimator, "decision_function"):
            found = expit(MARGIN_ODDS * self.estimator.decision_function(rows.T))
        else:
            found = self.estimator.predict(rows.T)
        return np.asarray(found, float)


def fit_estimator(estimator: Any, x: Floats, y: Floats, weights: Floats, seed: int) -> Classifier:
    """Fit a copy of the estimator. A block counts as content if most of its words are."""
    classes = (y > 0.5).astype(int)
    if classes.all() or not classes.any():
        raise InputError("a classifier needs both blocks that are content and blocks that are not")
    estimator = clone(estimator)
    unseeded = (name for name, value in estimator.get_params().items() if value is None)
    estimator.set_params(**{name: seed for name in unseeded if name.endswith("random_state")})
    if has_fit_parameter(estimator, "sample_weight"):
        estimator.fit(x, classes, sample_weight=weights)
    else:
        drawn = np.random.default_rng(seed).choice(len(y), len(y), p=weights / weights.sum())
        estimator.fit(x[drawn], classes[drawn])
    if isinstance(estimator, RandomForestClassifier | ExtraTreesClassifier):
        return _exported([fitted.tree_ for fitted in estimator.estimators_])
    if isinstance(estimator, DecisionTreeClassifier):
        return _exported([estimator.tree_])
    return Fitted(estimator)


def _exported(trees: list[Any]) -> DeepForest:
    sizes = [tree.node_count for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]])
    children = np.hstack([(tree.children_left, tree.children_right) for tree in trees]).T
    itself = np.arange(len(children))[:, None]
    counts = np.concatenate([tree.value[:, 0] for tree in trees])
    return DeepForest(
        roots,
        np.where(children < 0, itself, children + roots.repeat(sizes)[:, None]),
        np.concatenate([tree.feature for tree in trees]).clip(0),
        np.concatenate([tree.threshold for tree in trees]),
        counts[:, 1] / counts.sum(axis=1),
    )
