"""Fit the weights of `confidence`, and measure how well it tracks the real F1 out of fold.

python benchmarks/confidence.py "folds/{}.npz"

The printed weights belong in lazyextract/content/confidence.py.
"""

import sys
from collections.abc import Iterator

import numpy as np
from accuracy import FOLDS
from corpus import pages
from sklearn.linear_model import LogisticRegression

from lazyextract import Document, Model, Options
from lazyextract.content.confidence import OBSTACLE_FACTOR, WEIGHTS, signs
from lazyextract.content.selection import select_content
from lazyextract.document import page_of
from lazyextract.training.extractor import token_scores

# These sets have whole texts. Only the first is fitted to, since it has pages of every type, and
# people have reviewed its labels.
SETS = ("wcxb", "fundus", "magic", "news", "turing", "threads", "harvest")
LOST = 0.5  # A page with a lower recall has lost its text.
LOST_WEIGHT = 3  # Such a page weighs this much, because trusting it does the most harm.


def measured_pages(pattern: str) -> Iterator[list[float]]:
    """For each page: its set, fold, F1, recall, highest possible confidence, and signs."""
    options = [Options(model=Model.load(pattern.format(fold))) for fold in range(FOLDS)]
    for number, name in enumerate(SETS):
        for label, html in pages(name):
            doc = Document(html, options=options[label["fold"]])
            scores = token_scores(doc.text, label["text"])
            values = signs(select_content(page_of(doc))) if doc.text else dict.fromkeys(WEIGHTS, 0)
            limit = bool(doc.text) * (OBSTACLE_FACTOR if doc.obstacle else 1)
            yield [number, label["fold"], scores.f1, scores.recall, limit, *values.values()]


def fit(table: np.ndarray) -> LogisticRegression:
    """A page counts as right with the weight of its F1, and as wrong with the rest."""
    table = table[(table[:, 0] == 0) & (table[:, 4] == 1)]
    f1, recall, x = table[:, 2], table[:, 3], table[:, 5:]
    weights = np.array((f1, 1 - f1)) * np.where(recall < LOST, LOST_WEIGHT, 1)
    regression = LogisticRegression(C=10, fit_intercept=False, max_iter=1000)
    return regression.fit(np.vstack((x, x)), np.repeat([1, 0], len(x)), weights.ravel())


def main(pattern: str) -> None:
    table = np.array(list(measured_pages(pattern)))
    (sets, folds, f1, recall, limits), x = table.T[:5], table[:, 5:]
    found = limits.copy()
    for fold in range(FOLDS):
        found[folds == fold] *= fit(table[folds != fold]).predict_proba(x[folds == fold])[:, 1]
    for name, chosen in (SETS[0], sets == 0), ("all sets", sets >= 0):
        lost = chosen & (recall < LOST)
        print(
            f"{name}: Pearson correlation {np.corrcoef(found[chosen], f1[chosen])[0, 1]:.3f},"
            f" mean confidence {found[chosen].mean():.3f}, mean F1 {f1[chosen].mean():.3f},"
            f" mean confidence of the {lost.sum()} pages that lose their text"
            f" {found[lost].mean():.3f}"
        )
    print(dict(zip(WEIGHTS, fit(table).coef_[0].round(2).tolist(), strict=True)))


if __name__ == "__main__":
    main(sys.argv[1])
