"""The trained model that tells content blocks from the rest."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from os import PathLike
from os.path import expanduser
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from ...errors import ModelError
from . import format_1
from .features import LEARNED, MEASURED, fill_rows, group_of
from .forest import DeepForest, Forest
from .hashing import TABLE_SIZE, Floats
from .measures import Measures
from .own_features import FeatureFunction, function_name, own_rows
from .word_scores import TABLES

FORMAT = 2
OWN = "own"  # the group of the features that users' functions give


class Classifier(Protocol):
    def probabilities(self, rows: Floats) -> Floats:
        """For each block, given a row for each feature and a column for each block."""


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A trained model. Get one from `Model.load` or `lazyextract.training.Extractor`."""

    features: tuple[str, ...]
    """The names of all that it reads of a block. Those from `functions` come last."""
    word_weights: Floats
    classifier: Classifier
    keeps_comments: bool
    functions: tuple[FeatureFunction, ...] = ()

    @classmethod
    def load(cls, path: str | PathLike[str], features: Iterable[FeatureFunction] = ()) -> Model:
        """Read a file written by `save`, or raise `ModelError`.

        A file holds no code: pass any feature functions of your own again, as `features`.
        """
        functions = {function_name(function): function for function in features}
        try:
            with open(expanduser(path), "rb") as file, np.load(file, allow_pickle=False) as stored:
                return _from_arrays(dict(stored), functions)
        except ModelError as error:
            raise ModelError(f"{path} {error}") from None
        except OSError as error:
            raise ModelError(f"cannot read the model {path}: {error.strerror or error}") from error
        except Exception as error:  # numpy, zipfile and zlib each fail in their own ways
            raise ModelError(f"{path} is damaged, or not a lazyextract model") from error

    def save(self, path: str | PathLike[str]) -> None:
        """Write plain numpy arrays, to exactly this path."""
        if not isinstance(self.classifier, Forest | DeepForest):
            raise ModelError(
                f"a model with {self.classifier} cannot be saved: only boosted_trees, extra_trees"
                " and scikit-learn's decision trees, random forests and extra trees can."
                " Pickle it instead"
            )
        names = [function_name(function) for function in self.functions]
        if len(set(names)) < len(names):
            raise ModelError(f"to be saved, feature functions need different names, not {names}")
        with open(expanduser(path), "wb") as file:
            np.savez_compressed(
                file,
                format=FORMAT,
                features=self.features,
                functions=np.array(names, str),
                word_weights=self.word_weights.astype(np.float16),
                keeps_comments=self.keeps_comments,
                **vars(self.classifier),
            )

    @property
    def groups(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(group_of, self.features)))

    def __repr__(self) -> str:
        return f"<Model of {self.classifier} over {', '.join(self.groups)}>"


def block_probabilities(model: Model, measures: Measures) -> Floats:
    """For each block, how likely it is to be content."""
    rows = measured_rows(measures, model.features, own_rows(model.functions, measures.layout))
    if not LEARNED.keys().isdisjoint(model.features):
        fill_rows(rows, model.features, LEARNED, measures.word_scores()(model.word_weights))
    return model.classifier.probabilities(rows)


def measured_rows(measures: Measures, features: tuple[str, ...], own: list[Floats]) -> Floats:
    """A row for each feature. Those that need word weights are left at 0."""
    rows = np.zeros((len(features), measures.count), np.float32)
    fill_rows(rows, features, MEASURED, measures)
    fill_rows(rows, features, format_1.RETIRED, measures)
    if own:
        given, wanted = sum(map(len, own)), sum(group_of(name) == OWN for name in features)
        if given != wanted:
            raise ValueError(
                f"the feature functions gave {given} numbers for each block of this page,"
                f" and {wanted} for the first page that the model was trained on"
            )
        rows[-wanted:] = np.concatenate(own)
    return rows


def _from_arrays(arrays: dict[str, Any], functions: dict[str, FeatureFunction]) -> Model:
    version = int(arrays["format"])
    if version > FORMAT:
        raise ModelError(
            f"has model format {version}, and this release reads up to {FORMAT}:"
            " upgrade lazyextract"
        )
    if version == 1:
        features, needed = format_1.feature_names(arrays["groups"].tolist()), []
    else:
        features, needed = arrays["features"].tolist(), arrays["functions"].tolist()
    if missing := [name for name in needed if name not in functions]:
        raise ModelError(
            f"was trained with feature functions that are not in the file: pass"
            f" Model.load(path, features=[{', '.join(missing)}]) as the model"
        )
    for name in features:
        is_built_in = name in MEASURED or name in LEARNED or name in format_1.RETIRED
        if not (is_built_in or (needed and group_of(name) == OWN)):
            raise ModelError(f"uses the unknown feature {name!r}: upgrade lazyextract")

    kind = DeepForest if "roots" in arrays else Forest
    forest = kind(*(arrays[name] for name in kind.__match_args__))
    weights = arrays["word_weights"].astype(np.float32)
    has_weights = weights.shape == (len(TABLES), TABLE_SIZE) and np.isfinite(weights).all()
    if not (has_weights and forest.is_whole(len(features))):
        raise ValueError("the arrays do not fit together")
    forest.probabilities(np.zeros((len(features), 1), np.float32))  # fail now, not in a batch
    chosen = tuple(functions[name] for name in needed)
    return Model(tuple(features), weights, forest, bool(arrays["keeps_comments"]), chosen)


def chosen_model(choice: object) -> Model:
    """The model that `Options.model` names; a file is read again only when it has changed."""
    if choice is None:
        return _shipped_model()
    if isinstance(choice, Model):
        return choice
    if not isinstance(choice, str | PathLike):
        raise TypeError(f"model must be a Model or a file's path, not {choice!r}")
    path = Path(expanduser(choice)).absolute()
    return _saved_model(path, path.stat().st_mtime_ns) if path.exists() else Model.load(choice)


@cache
def _shipped_model() -> Model:
    return Model.load(Path(__file__).with_name("shipped.npz"))


@lru_cache(maxsize=8)
def _saved_model(path: Path, modified: int) -> Model:
    return Model.load(path)
