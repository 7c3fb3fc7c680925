"""The classifiers that can be fitted, each exported to a `Forest`."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..content.model.forest import DEEPEST, Forest
from ..content.model.hashing import Floats
from ..extras import needs_extra


class Split(NamedTuple):
    feature: int
    threshold: float
    left: "Tree"
    right: "Tree"


TRIAL = {}
Tree: TypeAlias = Split | float


def boosted_trees(x: Floats, y: Floats, weights: Floats, count: int, seed: int) -> Forest:
    with needs_extra("train"):
        import lightgbm

    settings = {
        "objective": "cross_entropy",  # takes fractional labels
        "learning_rate": min(0.3, 15 / count),
        "num_leaves": 48,
        "max_depth": 6,
        "min_data_in_leaf": min(40, 1 + len(y) // 100),
        "min_data_in_bin": 1,
        "feature_fraction": 0.4,
        "lambda_l2": min(20, len(y) / 1000),
        "max_bin": 31,
        "use_missing": False,
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": 1,
        "seed": seed,
        "verbose": -1,
    }
    booster = lightgbm.train(settings | TRIAL, lightgbm.Dataset(x, y, weight=weights), count)

    def read(node: dict[str, Any]) -> Tree:
        if "leaf_value" in node:
            return float(node["leaf_value"])
        left, right = read(node["left_child"]), read(node["right_child"])
        return Split(node["split_feature"], node["threshold"], left, right)

    return _forest([read(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]])


def extra_trees(x: Floats, y: Floats, weights: Floats, count: int, seed: int) -> Forest:
    from sklearn.ensemble import ExtraTreesRegressor

    # A regressor, since a label is a share; its mean over the trees is the probability.
    fitted = ExtraTreesRegressor(count, max_depth=DEEPEST, max_features=0.3, random_state=seed).fit(
        x, y, weights
    )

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
    """Level by level. A leaf that comes early becomes a split with itself on both sides."""
    tests: dict[tuple[int, float], int] = {(0, 0.0): 0}
    nodes: list[list[int]] = []
    level = [trees]
    while not nodes or any(isinstance(tree, Split) for place in level for tree in place):
        splits = [
            [tree if isinstance(tree, Split) else Split(0, 0.0, tree, tree) for tree in place]
            for place in level
        ]
        nodes += [[tests.setdefault(split[:2], len(tests)) for split in place] for place in splits]
        level = [[split.left for split in place] for place in splits]
        level += [[split.right for split in place] for place in splits]
    features, thresholds = map(np.array, zip(*tests, strict=True))
    # Rounded down, so that every float32 feature falls on the same side as before.
    rounded = thresholds.astype(np.float32)
    rounded = np.where(rounded > thresholds, np.nextafter(rounded, np.float32(-np.inf)), rounded)
    return Forest(features, rounded, np.array(nodes), np.array(level, np.float32).T.copy())
