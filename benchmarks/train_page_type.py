"""Fit the weights of `page_type` on the corpus that LAZYEXTRACT_CORPUS names. Seeded.

Prints the accuracy out of fold, with no URL given, and then writes the weights of all folds.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from corpus import pages
from scipy.special import log_softmax
from sklearn.feature_extraction import DictVectorizer
from sklearn.svm import LinearSVC

from lazyextract import Document, Options
from lazyextract.content.obstacles import find_obstacle
from lazyextract.content.page_type.features import (
    WORD_GROUPS,
    Features,
    head_features,
    page_features,
)
from lazyextract.content.page_type.weights import SHIPPED, TYPES, Weights
from lazyextract.document import page_of

LABELLED = "wcxb"  # This set has every type, and is nearly all in English.
OF_ONE_TYPE = {"threads": "forum", "harvest": "forum", "products": "product"}
OF_ONE_TYPE |= dict.fromkeys(("fundus", "magic", "recipes", "trafilatura"), "article")
MOST_PAGES = 250  # This many pages of each such set are used, or articles would drown the rest.
WORDLESS = 0.8  # A copy of a page without its words has this weight.
FEWEST_SITES = 6  # A feature of fewer sites tells the site, and not the type.
MOST_FEATURES = 12_000  # More features are slightly more accurate, and make a larger file.
REGULARISATION = 0.03
FOLDS = range(5)


class Example(NamedTuple):
    source: str
    site: str
    fold: int
    page_type: str
    features: Features
    head: Features
    has_content: bool

    @property
    def wordless(self) -> Features:
        """The features that would be left in a language that the model has never seen."""
        return {k: v for k, v in self.features.items() if k.partition(":")[0] not in WORD_GROUPS}


def read_examples() -> Iterator[Example]:
    for source in (LABELLED, *OF_ONE_TYPE):
        for number, (label, html) in enumerate(pages(source)):
            if source != LABELLED and number == MOST_PAGES:
                break
            page = page_of(Document(html))
            head = head_features(page_of(Document(html, options=Options(head_only=True))))
            features = {sys.intern(name): value for name, value in page_features(page).items()}
            page_type = OF_ONE_TYPE.get(source) or label["type"]
            has_content = not find_obstacle(page, paywalls=False)
            yield Example(
                source, label["site"], label["fold"], page_type, features, head, has_content
            )


def fit(examples: list[Example]) -> Weights:
    """Words are learned from the one set alone: elsewhere, German would come to mean "article"."""
    examples = [example for example in examples if example.has_content]
    labelled = [example for example in examples if example.source == LABELLED]
    whole = _fit_view(
        [(example, example.features, 1.0) for example in labelled]
        + [(example, example.wordless, WORDLESS) for example in examples],
        MOST_FEATURES,
    )
    head = _fit_view(
        [(example, example.head, 1.0) for example in labelled], MOST_FEATURES // 6, 0.1
    )
    return Weights([*whole.starts, *head.starts], np.concatenate((whole.table, head.table)))


def _fit_view(
    rows: list[tuple[Example, Features, float]], most: int, c: float = REGULARISATION
) -> Weights:
    """Fit on the features of several sites, then again on the weightiest of them."""
    by_site = defaultdict(set)
    for example, features, _ in rows:
        by_site[example.site].update(features)
    sites = Counter(name for names in by_site.values() for name in names)
    vectorizer = DictVectorizer().fit([{k: 1 for k, n in sites.items() if n >= FEWEST_SITES}])
    matrix = vectorizer.transform([features for _, features, _ in rows])
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    types = np.array([TYPES.index(example.page_type) for example, _, _ in rows])
    weights = np.array([weight for _, _, weight in rows])
    totals = np.bincount(types, weights)
    weights *= (totals.mean() / totals)[types]  # Each type gets the same total weight.
    model = LinearSVC(C=c, dual=True, tol=0.05, fit_intercept=False, random_state=0)
    strengths = abs(model.fit(matrix, types, weights).coef_).max(axis=0)
    kept = np.sort((-strengths).argsort()[:most])
    table = model.fit(matrix[:, kept], types, weights).coef_.T
    return Weights([vectorizer.feature_names_[column] for column in kept], table.ravel())


def report(title: str, examples: list[Example], answers: list[str | None]) -> None:
    hits = defaultdict(list)
    for example, answer in zip(examples, answers, strict=True):
        names = (
            [example.source, example.page_type] if example.source == LABELLED else [example.source]
        )
        for name in names:
            hits[name].append(answer == example.page_type)
    figures = (f"{name} {np.mean(hits[name]):.3f}" for name in (LABELLED, *TYPES, *OF_ONE_TYPE))
    print(f"{title}:", ", ".join(figures))


def sharpness(examples: list[Example], models: list[Weights]) -> float:
    """The factor that turns the scores into the best probabilities out of fold."""
    rows = [example for example in examples if example.source == LABELLED and example.has_content]
    found = (dict(models[row.fold].probabilities(row.features)) for row in rows)
    scores = np.log([[probabilities[name] for name in TYPES] for probabilities in found])
    right = range(len(rows)), [TYPES.index(row.page_type) for row in rows]
    return max(np.arange(1, 10, 0.25), key=lambda x: log_softmax(x * scores, axis=1)[right].sum())


def main(examples: list[Example]) -> None:
    models = [fit([example for example in examples if example.fold != fold]) for fold in FOLDS]
    for title, view in ("whole", "features"), ("no known words", "wordless"), ("head only", "head"):
        answers = [
            models[example.fold].probabilities(getattr(example, view))[0][0]
            if example.has_content or view == "head"
            else None
            for example in examples
        ]
        report(title, examples, answers)
    weights = fit(examples)
    weights.table *= sharpness(examples, models)
    weights.save(SHIPPED)


if __name__ == "__main__":
    main(list(read_examples()))
