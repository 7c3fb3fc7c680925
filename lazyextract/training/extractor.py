"""The estimator."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike
from statistics import fmean
from typing import NamedTuple, Self, TypeVar

from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from ..content.model import FEATURE_GROUPS, Model
from ..content.selection import select_content
from ..errors import InputError
from ..options import Options
from ..page.page import Page
from ..page.source import Source, checked
from ..page.urls import host_of
from ..render.text import render_text
from .classifiers import CLASSIFIERS
from .examples import Example, make_example
from .fit import fit_model
from .labels import Segments, words_of

T = TypeVar("T")

COMMENTS_LINE = "!@#$%^&*()  COMMENTS"
_COMMENTS_LINE = re.compile(r"!@#\$%\^&\*\(\)\s++COMMENTS")


class Scores(NamedTuple):
    """Over the bag of words of each page, averaged over the pages."""

    precision: float
    recall: float
    f1: float


class Extractor(BaseEstimator):  # type: ignore[misc]
    """A scikit-learn estimator from pages (str, bytes or trees) to their main text.

    A right text may go on with reader comments after a line of `!@#$%^&*()  COMMENTS`. They
    count as content if `comments` is true. `feature_groups` defaults to all of them, and
    `classifier` is `boosted_trees` or `extra_trees`.
    """

    def __init__(
        self,
        *,
        comments: bool = False,
        feature_groups: Sequence[str] | None = None,
        classifier: str = "boosted_trees",
        trees: int = 200,
        random_state: int = 0,
    ) -> None:
        self.comments = comments
        self.feature_groups = feature_groups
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
        pages, texts = _paired(pages, texts)
        weights = [1.0] * len(pages) if sample_weight is None else list(sample_weight)
        labelled = enumerate(zip(pages, texts, weights, strict=True))
        examples = (self._example(number, *parts) for number, parts in labelled)
        return self._fit_examples([example for example in examples if example])

    def predict(self, pages: Iterable[Source]) -> list[str]:
        """Each page's `text` under the fitted model."""
        check_is_fitted(self)
        options = Options(model=self.model_)
        return [render_text(select_content(_page(n, p, options))) for n, p in enumerate(pages)]

    def score(self, pages: Iterable[Source], texts: Iterable[str]) -> float:
        """The mean token-level F1."""
        return self.evaluate(pages, texts).f1

    def evaluate(self, pages: Iterable[Source], texts: Iterable[str]) -> Scores:
        """Token-level precision, recall and F1."""
        pages, texts = _paired(pages, texts)
        by_page = map(token_scores, self.predict(pages), map(self._wanted, texts))
        return Scores(*map(fmean, zip(*by_page, strict=True)))

    def save(self, path: str | PathLike[str]) -> None:
        """Write `model_`, for `Extractor.load`, `Model.load` or `Options(model=path)`."""
        check_is_fitted(self)
        self.model_.save(path)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """A fitted estimator around a saved model."""
        model = Model.load(path)
        extractor = cls(
            comments=model._keeps_comments,
            feature_groups=model._groups,
            classifier="boosted_trees" if model._is_boosted else "extra_trees",
            trees=len(model._forest.leaves),
        )
        extractor.model_ = model
        return extractor

    def _example(
        self, number: int, html: Source, text: str | Segments, weight: float, site: str = ""
    ) -> Example | None:
        page = _page(number, html, Options())
        if isinstance(text, Segments) and self.comments:
            text = replace(text, wanted=[*text.wanted, *text.comments])
        truth = text if isinstance(text, Segments) else self._wanted(text)
        site = site or host_of(page.address) or f"page {number}"
        return make_example(page, truth, self._checked_groups(), site, weight)

    def _fit_examples(self, examples: list[Example]) -> Self:
        if not examples:
            raise InputError("none of the right texts was found in its page: are they in order?")
        self.model_ = fit_model(
            examples,
            groups=self._checked_groups(),
            classifier=self.classifier,
            trees=self.trees,
            keeps_comments=self.comments,
            seed=self.random_state,
        )
        return self

    def _checked_groups(self) -> tuple[str, ...]:
        """The chosen feature groups, once all the settings are known to be valid."""
        if self.classifier not in CLASSIFIERS:
            known = ", ".join(CLASSIFIERS)
            raise ValueError(f"classifier must be one of {known}, not {self.classifier!r}")
        if self.trees < 1:
            raise ValueError(f"trees must be at least 1, not {self.trees!r}")
        chosen = FEATURE_GROUPS if self.feature_groups is None else self.feature_groups
        if not chosen or not set(chosen) <= set(FEATURE_GROUPS):
            known = ", ".join(FEATURE_GROUPS)
            raise ValueError(f"feature groups must be some of {known}, not {chosen!r}")
        return tuple(group for group in FEATURE_GROUPS if group in chosen)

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
