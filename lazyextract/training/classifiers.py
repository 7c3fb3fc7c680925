"""The classifiers that can be fitted, each exported to a `Forest`."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..content.model.forest import MOST_LEAVES, Forest
from ..content.model.hashing import Floats


class Split(NamedTuple):
    feature: int
    threshold: float
    left: "Tree"
    right: "Tree"


Tree: TypeAlias = Split | float


def boosted_trees(x: Floats, y: Floats, weights: Floats, count: int, seed: int) -> Forest:
    import lightgbm

    settings = {
        "objective": "cross_entropy",  # takes fractional labels
        "learning_rate": min(0.3, 15 / count),
        "num_leaves": 32,
        "max_depth": 8,
        "min_data_in_leaf": min(40, 1 + len(y) // 100),
        "min_data_in_bin": 1,
        "feature_fraction": 0.4,
        "lambda_l2": min(20, len(y) / 1000),
        "max_bin": 63,
        "use_missing": False,
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": 1,
        "seed": seed,
        "verbose": -1,
    }
    booster = lightgbm.train(settings, lightgbm.Dataset(x, y, weight=weights), count)

    def read(node: dict[str, Any]) -> Tree:
        if "leaf_value" in node:
            return float(node["leaf_value"])
        left, right = read(node["left_child"]), read(node["right_child"])
        return Split(node["split_feature"], node["threshold"], left, right)

    return _forest([read(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]])


def extra_trees(x: Floats, y: Floats, weights: Floats, count: int, seed: int) -> Forest:
    from sklearn.ensemble import ExtraTreesRegressor

    # A regressor, since a label is a share; its mean over the trees is the probability.
    fitted = ExtraTreesRegressor(
        count, max_leaf_nodes=MOST_LEAVES, max_features=0.3, random_state=seed
    ).fit(x, y, weights)

    def read(tree: Any, node: int) -> Tree:
        if tree.children_left[node] < 0:
            return float(tree.value[node, 0, 0]) / count
        left, right = read(tree, tree.children_left[node]), read(tree, tree.children_right[node])
        return Split(tree.feature[node], tree.threshold[node], left, right)

    return _forest([read(estimator.tree_, 0) for estimator in fitted.estimators_])


CLASSIFIERS: dict[str, Callable[[Floats, Floats, Floats, int, int], Forest]] = {
    "boosted_trees": boosted_trees,
    "extra_trees": extra_trees,
}


def _forest(trees: list[Tree]) -> Forest:
    flat = [_flatten(tree, 0) for tree in trees]
    width = max(2, *(len(leaves) for _, leaves in flat))
    features = np.zeros((width - 1, len(trees)), np.int32)
    thresholds = np.zeros(features.shape)
    left_leaves = np.zeros(features.shape, np.min_scalar_type(2**width - 1))
    values = np.zeros((len(trees), width), np.float32)
    for column, (splits, leaves) in enumerate(flat):
        values[column, : len(leaves)] = leaves
        for row, split in enumerate(splits):
            features[row, column], thresholds[row, column], left_leaves[row, column] = split
    # Rounded down, so that every float32 feature falls on the same side as before.
    rounded = thresholds.astype(np.float32)
    rounded = np.where(rounded > thresholds, np.nextafter(rounded, np.float32(-np.inf)), rounded)
    return Forest(features, rounded, left_leaves, values)


def _flatten(tree: Tree, first_leaf: int) -> tuple[list[tuple[int, float, int]], list[float]]:
    """The splits, each with the bits of the leaves on its left, and the leaves in order."""
    if not isinstance(tree, Split):
        return [], [tree]
    left_splits, left = _flatten(tree.left, first_leaf)
    right_splits, right = _flatten(tree.right, first_leaf + len(left))
    bits = (2 ** len(left) - 1) << first_leaf
    return [(tree.feature, tree.threshold, bits), *left_splits, *right_splits], left + right
