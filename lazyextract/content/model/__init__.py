"""The trained model that tells content blocks from the rest."""

from __future__ import annotations

import zlib
from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby
from math import isfinite
from os import PathLike
from os.path import expanduser
from pathlib import Path
from typing import Any, Protocol

from ...errors import ModelError, needs_extra
from ..arrays import Array, read_arrays, write_arrays
from . import format_1
from .columns import Column
from .features import LEARNED, MEASURED, fill_rows, group_of
from .forest import DeepForest, Forest
from .measures import Measures
from .own_features import FeatureFunction, function_name, own_columns
from .word_scores import TABLES
from .words import TABLE_SIZE

FORMAT = 2
OWN = "own"  # This is the group of the features that users' functions give.
_WITHOUT_WEIGHTS = MEASURED | format_1.RETIRED
# A page with more than `_LONG_PAGE` blocks is scored `_PART` blocks at a time.
_LONG_PAGE, _PART = 8192, 1024


class Classifier(Protocol):
    def probabilities(self, rows: Any) -> Any:
        """Each block's probability, given a numpy array with a row for each feature."""


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A trained model. Get one from `Model.load` or `lazyextract.training.Extractor`."""

    features: tuple[str, ...]
    """The names of the features that it reads. Those from `functions` come last."""
    word_weights: Any
    """A numpy array of four tables. It is made when read, so that extraction needs no numpy."""
    classifier: Classifier
    keeps_comments: bool
    functions: tuple[FeatureFunction, ...] = ()

    def __setstate__(self, state: dict[str, Any]) -> None:
        # The property converts `word_weights`, which an earlier release pickled as a numpy array.
        for name, value in state.items():
            object.__setattr__(self, name, value)

    @classmethod
    def load(cls, path: str | PathLike[str], features: Iterable[FeatureFunction] = ()) -> Model:
        """Read a file written by `save`, or raise `ModelError`.

        A file holds no code: pass any feature functions of your own again, as `features`.
        """
        functions = {function_name(function): function for function in features}
        try:
            with open(expanduser(path), "rb") as file:
                return _from_arrays(read_arrays(file), functions)
        except ModelError as error:
            raise ModelError(f"{path} {error}") from None
        except OSError as error:
            raise ModelError(f"cannot read the model {path}: {error.strerror or error}") from error
        except Exception as error:  # zipfile, zlib and struct each fail in their own ways.
            raise ModelError(f"{path} is damaged, or not a lazyextract model") from error

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model as plain numpy arrays. No suffix is added to the path."""
        if not isinstance(self.classifier, Forest | DeepForest):
            raise ModelError(
                f"a model with {self.classifier} cannot be saved: only boosted_trees, extra_trees"
                " and scikit-learn's decision trees, random forests and extra trees can."
                " Pickle it instead"
            )
        names = [function_name(function) for function in self.functions]
        if len(set(names)) < len(names):
            raise ModelError(f"to be saved, feature functions need different names, not {names}")
        arrays = {
            "format": Array((), [FORMAT], "i8"),
            "features": Array((len(self.features),), self.features, "U"),
            "functions": Array((len(names),), names, "U"),
            "word_weights": Array((len(TABLES), TABLE_SIZE), flat_weights(self), "f4"),
            "keeps_comments": Array((), [self.keeps_comments], "b1"),
        }
        with open(expanduser(path), "wb") as file:
            write_arrays(file, arrays | self.classifier.arrays)

    @property
    def groups(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(group_of, self.features)))

    def __repr__(self) -> str:
        return f"<Model of {self.classifier} over {', '.join(self.groups)}>"


def _word_weights(model: Model) -> Any:
    with needs_extra("train"):
        import numpy as np
    return np.frombuffer(flat_weights(model), np.float32).reshape(len(TABLES), -1)


def _set_word_weights(model: Model, weights: Any) -> None:
    is_flat = isinstance(weights, array)
    vars(model)["word_weights"] = weights if is_flat else array("f", Array.of(weights).values)


Model.word_weights = property(_word_weights, _set_word_weights)


def flat_weights(model: Model) -> array[float]:
    weights: array[float] = vars(model)["word_weights"]
    return weights


def block_probabilities(model: Model, measures: Measures) -> Column:
    """For each block, how likely it is to be content."""
    if measures.count > _LONG_PAGE and isinstance(model.classifier, Forest) and not model.functions:
        return _probabilities_in_parts(model, model.classifier, measures)
    rows = measured_rows(measures, model.features, own_columns(model.functions, measures.layout))
    if not LEARNED.keys().isdisjoint(model.features):
        fill_rows(rows, model.features, LEARNED, measures.word_scores()(flat_weights(model)))
    if isinstance(model.classifier, Forest | DeepForest):
        return model.classifier.evaluate(rows, measures.count)
    with needs_extra("train"):
        import numpy as np
    table = np.frombuffer(rows, np.float32).reshape(-1, measures.count)
    return Column.of(np.asarray(model.classifier.probabilities(table), float).tolist())


def _probabilities_in_parts(model: Model, forest: Forest, measures: Measures) -> Column:
    """Save memory on a long page: compress the table of features, and unpack a part at a time."""
    parts: dict[int, list[bytes]] = {start: [] for start in range(0, measures.count, _PART)}
    word_scores = cache(lambda: measures.word_scores()(flat_weights(model)))
    for group, names in groupby(model.features, group_of):
        for name in names:
            row = measured_rows(measures, (name,), [])
            if group == "words":
                fill_rows(row, (name,), LEARNED, word_scores())
            for start, part in parts.items():
                part.append(zlib.compress(row[start : start + _PART], 1))
        measures.forget_totals()
    found: list[float] = []
    for part in parts.values():
        rows = array("f", b"".join(map(zlib.decompress, part)))
        found += forest.evaluate(rows, len(rows) // len(part)).tolist()
    return Column.of(found)


def measured_rows(
    measures: Measures, features: tuple[str, ...], own: list[list[Column]]
) -> array[float]:
    """A flat table with a row for each feature. Those that need word weights are left at 0."""
    rows = array("f", [0]) * (len(features) * measures.count)
    fill_rows(rows, features, _WITHOUT_WEIGHTS, measures)
    if columns := [column for columns in own for column in columns]:
        wanted = sum(group_of(name) == OWN for name in features)
        if len(columns) != wanted:
            raise ValueError(
                f"the feature functions gave {len(columns)} numbers for each block of this page,"
                f" and {wanted} for the first page that the model was trained on"
            )
        for row, column in enumerate(columns, len(features) - wanted):
            column.copy_to(rows, row)
    return rows


def _from_arrays(arrays: dict[str, Array], functions: dict[str, FeatureFunction]) -> Model:
    version = arrays["format"].item
    if version > FORMAT:
        raise ModelError(
            f"has model format {version}, and this release reads up to {FORMAT}:"
            " upgrade lazyextract"
        )
    if version == 1:
        features, needed = format_1.feature_names(arrays["groups"].values), []
    else:
        features, needed = list(arrays["features"].values), list(arrays["functions"].values)
    if missing := [name for name in needed if name not in functions]:
        raise ModelError(
            f"was trained with feature functions that are not in the file: pass"
            f" Model.load(path, features=[{', '.join(missing)}]) as the model"
        )
    for name in features:
        is_built_in = name in _WITHOUT_WEIGHTS or name in LEARNED
        if not (is_built_in or (needed and group_of(name) == OWN)):
            raise ModelError(f"uses the unknown feature {name!r}: upgrade lazyextract")

    forest: Forest | DeepForest
    if "roots" in arrays:
        names = ("roots", "children", "tested", "thresholds", "shares")
        forest = DeepForest(*(arrays[name] for name in names))
    else:
        forest = Forest(*(arrays[name] for name in ("cuts", "nodes", "leaves", "is_boosted")))
    weights = arrays["word_weights"]
    has_weights = weights.shape == (len(TABLES), TABLE_SIZE) and isfinite(sum(weights.values))
    if not has_weights or forest.features > len(features):
        raise ValueError("the arrays do not fit together")
    chosen = tuple(functions[name] for name in needed)
    return Model(
        tuple(features), array("f", weights.values), forest, arrays["keeps_comments"].item, chosen
    )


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
