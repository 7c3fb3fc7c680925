"""The scikit-learn estimator that trains, applies and scores a model."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import inf
from numbers import Integral
from os import PathLike
from statistics import fmean
from typing import NamedTuple, Self, TypeVar

from numpy.random import RandomState
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from ..content.model import Model
from ..content.model.features import FEATURE_GROUPS, FEATURES, group_of
from ..content.model.forest import Forest
from ..content.model.own_features import FeatureFunction
from ..content.selection import select_content
from ..errors import InputError
from ..options import Options
from ..page.page import Page
from ..render.text import render_text
from ..source.checks import Source, checked
from ..urls import host_of
from .classifiers import CLASSIFIERS
from .examples import make_example
from .fit import fit_model
from .labels import Segments, words_of

T = TypeVar("T")

COMMENTS_LINE = "!@#$%^&*()  COMMENTS"
_COMMENTS_LINE = re.compile(r"!@#\$%\^&\*\(\)\s++COMMENTS")


class Scores(NamedTuple):
    """Each score is taken over a page's bag of words, and averaged over the pages."""

    precision: float
    recall: float
    f1: float


class Extractor(BaseEstimator):  # type: ignore[misc]
    """A scikit-learn estimator from pages (str, bytes or trees) to their main text.

    A page's "right text" is what should be extracted from it. Reader comments may follow in it,
    after a line of `!@#$%^&*()  COMMENTS`. They count as content if `comments` is true.

    `feature_groups` names built-in groups or single features, and defaults to all of them.
    `features` are functions of your own, from a page's list of `Block`s to a number, or a row of
    numbers, for each. `classifier` is `boosted_trees`, `extra_trees` or one of scikit-learn's.
    """

    def __init__(
        self,
        *,
        comments: bool = False,
        feature_groups: Sequence[str] | None = None,
        features: Sequence[FeatureFunction] = (),
        classifier: str | BaseEstimator = "boosted_trees",
        trees: int = 200,
        random_state: int | RandomState | None = 0,
    ) -> None:
        self.comments = comments
        self.feature_groups = feature_groups
        self.features = features
        self.classifier = classifier
        self.trees = trees
        self.random_state = random_state

    def fit(
        self,
        pages: Iterable[Source],
        texts: Iterable[str | Segments],
        sample_weight: Iterable[float] | None = None,
    ) -> Self:
        """Learn from pages and their right texts, and set `model_`."""
        self._check_settings()
        names, seed = self._feature_names(), self._seed()
        pages, texts = _paired(pages, texts)
        weights = _page_weights(sample_weight, len(pages))
        examples = []
        for number, (html, text, weight) in enumerate(zip(pages, texts, weights, strict=True)):
            page = _page(number, html, Options())
            if isinstance(text, Segments) and self.comments:
                text = replace(text, wanted=[*text.wanted, *text.comments])
            truth = text if isinstance(text, Segments) else self._wanted(text)
            site = host_of(page.address) or f"page {number}"
            if example := make_example(page, truth, names, site, weight, self.features):
                examples.append(example)
        self.model_ = fit_model(
            examples,
            classifier=self.classifier,
            trees=self.trees,
            keeps_comments=self.comments,
            functions=self.features,
            seed=seed,
        )
        return self

    def predict(self, pages: Iterable[Source]) -> list[str]:
        """Each page's `text` under the fitted model."""
        check_is_fitted(self)
        options = Options(model=self.model_)
        return [render_text(select_content(_page(n, p, options))) for n, p in enumerate(pages)]

    def score(
        self,
        pages: Iterable[Source],
        texts: Iterable[str],
        sample_weight: Iterable[float] | None = None,
    ) -> float:
        """The mean token-level F1."""
        return self.evaluate(pages, texts, sample_weight).f1

    def evaluate(
        self,
        pages: Iterable[Source],
        texts: Iterable[str],
        sample_weight: Iterable[float] | None = None,
    ) -> Scores:
        """Token-level precision, recall and F1."""
        pages, texts = _paired(pages, texts)
        weights = _page_weights(sample_weight, len(pages))
        by_page = map(token_scores, self.predict(pages), map(self._wanted, texts))
        return Scores(*(fmean(scores, weights) for scores in zip(*by_page, strict=True)))

    def save(self, path: str | PathLike[str]) -> None:
        """Write `model_`, for `Extractor.load`, `Model.load` or `Options(model=path)`."""
        check_is_fitted(self)
        self.model_.save(path)

    @classmethod
    def load(cls, path: str | PathLike[str], features: Iterable[FeatureFunction] = ()) -> Self:
        """A fitted estimator around a saved model, given any feature functions that it needs."""
        model = Model.load(path, features)
        extractor = cls(
            comments=model.keeps_comments,
            feature_groups=tuple(group for group in FEATURE_GROUPS if group in model.groups),
            features=model.functions,
        )
        if isinstance(forest := model.classifier, Forest):
            extractor.classifier = "boosted_trees" if forest.is_boosted else "extra_trees"
            extractor.trees = forest.count
        extractor.model_ = model
        return extractor

    def _check_settings(self) -> None:
        classifier: object = self.classifier
        is_estimator = hasattr(classifier, "fit") and not isinstance(classifier, type)
        if not (classifier in CLASSIFIERS if isinstance(classifier, str) else is_estimator):
            raise ValueError(
                f"classifier must be one of {', '.join(CLASSIFIERS)}, or a scikit-learn classifier"
                f" such as LogisticRegression(), not {classifier!r}"
            )
        if self.trees < 1:
            raise ValueError(f"trees must be at least 1, not {self.trees!r}")
        if not isinstance(self.features, Sequence) or not all(map(callable, self.features)):
            raise ValueError(
                f"features must be a list of functions, not {self.features!r};"
                " built-in features are named in feature_groups"
            )

    def _feature_names(self) -> tuple[str, ...]:
        chosen = FEATURE_GROUPS if self.feature_groups is None else self.feature_groups
        if not (chosen or self.features) or not set(chosen) <= {*FEATURE_GROUPS, *FEATURES}:
            known = ", ".join(FEATURE_GROUPS)
            raise ValueError(f"feature groups must be some of {known}, not {chosen!r}")
        return tuple(name for name in FEATURES if name in chosen or group_of(name) in chosen)

    def _seed(self) -> int:
        if isinstance(self.random_state, Integral):
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31 - 1))

    def _wanted(self, text: str) -> str:
        parts = _COMMENTS_LINE.split(text)
        return "\n".join(parts) if self.comments else parts[0]


def token_scores(found: str, right: str) -> Scores:
    ours, theirs = Counter(words_of(found)), Counter(words_of(right))
    if not ours or not theirs:
        return Scores(*[float(ours == theirs)] * 3)
    shared = (ours & theirs).total()
    f1 = 2 * shared / (ours.total() + theirs.total())
    return Scores(shared / ours.total(), shared / theirs.total(), f1)


def _page(number: int, html: Source, options: Options) -> Page:
    try:
        return Page(checked(html, options.max_bytes), options=options)
    except InputError as error:
        raise InputError(f"page {number}: {error}") from error


def _paired(pages: Iterable[Source], texts: Iterable[T]) -> tuple[list[Source], list[T]]:
    if isinstance(pages, str | bytes) or isinstance(texts, str):
        raise ValueError("pass a list of pages and a list of texts, not a single one")
    pages, texts = list(pages), list(texts)
    if len(pages) != len(texts) or not pages:
        raise ValueError(f"need one text for each page; got {len(texts)} for {len(pages)}")
    return pages, texts


def _page_weights(sample_weight: Iterable[float] | None, count: int) -> list[float]:
    weights = [1.0] * count if sample_weight is None else list(map(float, sample_weight))
    if len(weights) != count:
        raise ValueError(f"need one sample_weight for each page; got {len(weights)} for {count}")
    if not all(0 <= weight < inf for weight in weights) or not any(weights):
        raise ValueError("each sample_weight must be finite and at least 0, and one above 0")
    return weights
