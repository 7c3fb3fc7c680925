"""The trained model that tells content blocks from the rest."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, lru_cache
from os import PathLike
from os.path import expanduser
from pathlib import Path

import numpy as np

from ...errors import ModelError
from .features import GROUPS, feature_rows
from .forest import Forest
from .hashing import TABLE_SIZE, Floats
from .measures import Measures
from .word_scores import TABLES, word_rows

FORMAT = 1
WORDS = "words"  # the feature group that needs learned weights
FEATURE_GROUPS = (*GROUPS, WORDS)


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A trained model. Get one from `Model.load` or `lazyextract.training.Extractor`."""

    _groups: tuple[str, ...]
    _word_weights: Floats
    _forest: Forest
    _is_boosted: bool
    """Whether the leaves add up to log-odds, and not to a probability."""
    _keeps_comments: bool

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Model:
        """Read a file written by `save`, or raise `ModelError`."""
        try:
            with open(expanduser(path), "rb") as file, np.load(file, allow_pickle=False) as stored:
                arrays = dict(stored)
            version = int(arrays["format"])
            if version > FORMAT:
                raise ModelError(
                    f"{path} has model format {version}, and this release reads up to {FORMAT}:"
                    " upgrade lazyextract"
                )
            model = cls(
                tuple(arrays["groups"].tolist()),
                arrays["word_weights"].astype(np.float32),
                Forest(*(arrays[name] for name in Forest.__match_args__)),
                bool(arrays["is_boosted"]),
                bool(arrays["keeps_comments"]),
            )
            model._check()
        except ModelError:
            raise
        except OSError as error:
            raise ModelError(f"cannot read the model {path}: {error.strerror or error}") from error
        except Exception as error:  # numpy, zipfile and zlib each fail in their own ways
            raise ModelError(f"{path} is damaged, or not a lazyextract model") from error
        return model

    def save(self, path: str | PathLike[str]) -> None:
        """Write plain numpy arrays, to exactly this path."""
        with open(expanduser(path), "wb") as file:
            np.savez_compressed(
                file,
                format=FORMAT,
                groups=self._groups,
                word_weights=self._word_weights.astype(np.float16),
                is_boosted=self._is_boosted,
                keeps_comments=self._keeps_comments,
                **vars(self._forest),
            )

    def __repr__(self) -> str:
        return f"<Model of {len(self._forest.leaves)} trees over {', '.join(self._groups)}>"

    def _probabilities(self, measures: Measures) -> Floats:
        rows = feature_rows(measures, self._groups)
        if WORDS in self._groups:
            rows += word_rows(
                measures.outline, measures.words, measures.section, self._word_weights
            )
        total = self._forest.total(np.array(rows, np.float32)).astype(float)
        return (1 + np.tanh(total / 2)) / 2 if self._is_boosted else total

    def _check(self) -> None:
        """Run on a small page, so that arrays that do not fit together fail now, not in a batch."""
        from ...page.blocks import page_layout
        from ...page.page import Page

        page = Page("<p>Check</p>")
        nodes, trees = self._forest.nodes.shape
        if not (
            set(self._groups) <= set(FEATURE_GROUPS)
            and self._word_weights.shape == (len(TABLES), TABLE_SIZE)
            and self._forest.leaves.shape == (trees, nodes + 1)
            and np.isfinite(self._forest.leaves).all()
            and np.isfinite(self._word_weights).all()
        ):
            raise ValueError("the arrays do not fit together")
        self._probabilities(Measures(page, page_layout(page)))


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
