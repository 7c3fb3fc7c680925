"""The built-in classifiers, and their export to a `Forest`."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..content.model.forest import DEEPEST, Forest
from ..errors import needs_extra
from .examples import Floats

CLASSIFIERS = ("boosted_trees", "extra_trees")
CUTS = 31  # A feature is tested against at most this many values.
# Boosting starts from this share of a prior's log-odds, but the model adds them in full. So the
# trees can correct this share, and cannot cancel the rest.
CORRECTABLE = 0.75


class Split(NamedTuple):
    feature: int
    cut: int
    left: "Tree"
    right: "Tree"


Tree: TypeAlias = Split | float


def fit_forest(
    classifier: str,
    x: Floats,
    y: Floats,
    weights: Floats,
    count: int,
    seed: int,
    priors: dict[int, tuple[float, float]],
) -> Forest:
    """Fit the trees.

    `priors` maps a feature's index to the log-odds that are added where its value is 1, and 2.
    """
    cuts = np.array([_cuts(column) for column in x.T], np.float32)
    cuts[list(priors), :2] = 0.5, 1.5
    bins = np.array([row.searchsorted(column) for row, column in zip(cuts, x.T, strict=True)], "f4")
    if classifier == "extra_trees":
        trees = _extra_trees(bins.T, y, weights, count, seed)
    else:
        start = np.zeros(len(y))
        for feature, odds in priors.items():
            start += CORRECTABLE * np.take((0, *odds), x[:, feature].astype(int))
        trees = _boosted_trees(bins.T, y, weights, count, seed, start if priors else None)
        trees += [Split(f, 0, 0.0, Split(f, 1, *odds)) for f, odds in priors.items()]
    return Forest(cuts, *_as_full_trees(trees), is_boosted=classifier == "boosted_trees")


def _boosted_trees(
    bins: Floats, y: Floats, weights: Floats, count: int, seed: int, start: Floats | None
) -> list[Tree]:
    with needs_extra("train"):
        import lightgbm

    settings = {
        "objective": "cross_entropy",  # It takes fractional labels.
        "learning_rate": min(0.3, 28 / count),
        "num_leaves": 64,
        "max_depth": 6,
        "min_data_in_leaf": min(40, 1 + len(y) // 300),
        "min_data_in_bin": 1,
        "feature_fraction": 0.3,
        # Each split tries one random cut for each feature. The best cut would too often single out
        # one page, since page-wide features have one value for all the blocks of a page.
        "extra_trees": True,
        "lambda_l2": min(10, len(y) / 1000),
        "use_missing": False,
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": 1,
        "seed": seed,
        "verbose": -1,
    }
    booster = lightgbm.train(
        settings, lightgbm.Dataset(bins, y, weight=weights, init_score=start), count
    )

    def read(node: dict[str, Any]) -> Tree:
        if "leaf_value" in node:
            return float(node["leaf_value"])
        left, right = read(node["left_child"]), read(node["right_child"])
        return Split(node["split_feature"], int(node["threshold"]), left, right)

    return [read(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]]


def _extra_trees(bins: Floats, y: Floats, weights: Floats, count: int, seed: int) -> list[Tree]:
    from sklearn.ensemble import ExtraTreesRegressor

    # A label is a share, so this is a regressor. Its mean over the trees is the probability.
    forest = ExtraTreesRegressor(count, max_depth=DEEPEST, max_features=0.3, random_state=seed)

    def read(tree: Any, node: int) -> Tree:
        if tree.children_left[node] < 0:
            return float(tree.value[node, 0, 0]) / count
        left, right = read(tree, tree.children_left[node]), read(tree, tree.children_right[node])
        return Split(tree.feature[node], int(tree.threshold[node]), left, right)

    return [read(fitted.tree_, 0) for fitted in forest.fit(bins, y, weights).estimators_]


def _cuts(column: Floats) -> Floats:
    """Choose cuts between values, at even quantiles. A very common value takes only one bin."""
    values, counts = np.unique(column, return_counts=True)
    gaps = (values[:-1] + values[1:]) / 2
    if len(gaps) > CUTS:
        for _ in range(5):
            counts = np.minimum(counts, counts.sum() // (CUTS + 1))
        steps = np.linspace(0, counts.sum(), CUTS + 2)[1:-1]
        gaps = np.unique(gaps.take(counts.cumsum().searchsorted(steps), mode="clip"))
    return np.pad(gaps, (0, CUTS - len(gaps)), constant_values=np.inf)


def _as_full_trees(trees: list[Tree]) -> tuple[Any, Floats]:
    """Pad the trees to one depth, and list their nodes and leaves level by level."""
    nodes: list[list[int]] = []
    level = [trees]
    while not nodes or any(isinstance(tree, Split) for place in level for tree in place):
        splits = [
            [tree if isinstance(tree, Split) else Split(0, 0, tree, tree) for tree in place]
            for place in level
        ]
        nodes += [[split.feature * CUTS + split.cut for split in place] for place in splits]
        level = [[split.left for split in place] for place in splits]
        level += [[split.right for split in place] for place in splits]
    return np.array(nodes), np.array(level, np.float32).T.copy()
