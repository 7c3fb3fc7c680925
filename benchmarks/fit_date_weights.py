"""Fit the weights that rank a page's dates, and print their accuracy out of fold.

python benchmarks/fit_date_weights.py

A label gives `fold` and `date`. One without a date is left out, unless it has a `type`: that set
labels every date there is.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from statistics import mean
from typing import NamedTuple

import numpy as np
from corpus import Label, pages, sets
from scipy.optimize import minimize
from scipy.sparse import csr_array

from lazyextract.metadata.dates import DATE, clues
from lazyextract.metadata.dates.choice import all_dates
from lazyextract.metadata.dates.doubts import DOUBTS
from lazyextract.metadata.dates.shown import shown
from lazyextract.page.page import Page

# This keeps the weights of rare clues small.
PENALTY = 1.0
# A doubt weighs this much at most. The manual promises that a doubted date is not taken unless
# something confirms it, and the labels hold too few such pages to teach that.
WEAKEST_DOUBT = -3.0
# This is added to the chance of the labelled answer, so that a wrong label does little harm.
NOISE = 0.1
# A page without a date counts for this much, and so does one whose declared dates were hidden.
UNDATED, MASKED = 0.3, 0.3


class Example(NamedTuple):
    fold: str
    weight: float
    options: list[tuple[list[str], bool]]
    """The clues of each answer and whether it is right. Giving no date has no clues."""


def labelled() -> Iterator[tuple[str, Label, Page]]:
    for name in sets():
        for label, html in pages(name):
            if "date" in label or "type" in label:
                yield name, label, Page(html)


def example(label: Label, page: Page) -> Example:
    day, dates = label.get("date"), all_dates(page)
    weight = 1.0 if day else UNDATED
    if any(date.kind == "declared" and date.role == "published" for date in dates):
        # The weights would not be asked here, but the rest of the page still teaches.
        weight, dates = weight * MASKED, clues.scored(page, shown(page, whole=True))
    options = [(date.clues, str(date.day) == day) for date in dates if not date.rejection]
    return Example(str(label["fold"]), weight, [([], day is None), *options])


def fit(examples: list[Example]) -> dict[str, float]:
    """A softmax over each page's answers, in which all candidates of the right day count."""
    examples = [one for one in examples if any(right for _, right in one.options)]
    options = [option for one in examples for option in one.options]
    names = sorted(clues.CLUES)
    column = {name: index for index, name in enumerate(names)}
    cells = [(row, column[clue]) for row, (held, _) in enumerate(options) for clue in held]
    has_clue = csr_array((np.ones(len(cells)), np.transpose(cells)), (len(options), len(names)))
    is_right = np.array([right for _, right in options])
    page = np.repeat(range(len(examples)), [len(one.options) for one in examples])
    importance = np.array([one.weight for one in examples])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(has_clue @ weights)
        total, right = np.bincount(page, odds), np.bincount(page, odds * is_right)
        chance = right / total
        slope = odds * (chance[page] - is_right) * (importance / total / (chance + NOISE))[page]
        value = PENALTY * weights @ weights / 2 - importance @ np.log(chance + NOISE)
        return value, has_clue.T @ slope + PENALTY * weights

    bounds = [
        (None, WEAKEST_DOUBT if name in (*DOUBTS, "not_the_subject") else None) for name in names
    ]
    found = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", bounds=bounds).x
    return {name: round(float(weight), 2) for name, weight in zip(names, found, strict=True)}


def main() -> None:
    # The stored weights may be those of other clues, and finding the clues needs none.
    weights = dict.fromkeys(clues.CLUES, 0.0)
    clues.weights = lambda: weights
    examples = [example(label, page) for _, label, page in labelled()]
    folds = {one.fold for one in examples}
    unseen = {fold: fit([one for one in examples if one.fold != fold]) for fold in folds}
    clues.WEIGHTS_FILE.write_text(json.dumps(fit(examples), indent=0) + "\n", encoding="utf-8")
    results = defaultdict(list)
    for name, label, page in labelled():
        weights.update(unseen[str(label["fold"])])
        day = DATE.read(page)
        figure = f"{name} {'date' if 'date' in label else 'silent'}"
        results[figure].append((day and str(day)) == label.get("date"))
    for figure, right in results.items():
        print(f"{figure:32}{mean(right):.3f}")


if __name__ == "__main__":
    main()
