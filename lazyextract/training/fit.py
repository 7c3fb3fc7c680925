"""From examples to a model."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ..content.model import WORDS, Model
from ..content.model.hashing import TABLE_SIZE, Floats
from ..content.model.word_scores import TABLES, word_rows
from .classifiers import fit_forest
from .examples import Example
from .word_weights import fit_word_weights, word_matrices

FOLDS = 5
MOST_BLOCKS = 150_000  # about; past this, light blocks are sampled and weigh more in return


def fit_model(
    examples: Sequence[Example],
    *,
    groups: tuple[str, ...],
    classifier: str,
    trees: int,
    keeps_comments: bool,
    seed: int,
) -> Model:
    random = np.random.default_rng(seed)
    all_weights = np.concatenate([example.weights for example in examples])
    known = np.count_nonzero(all_weights)
    mean = all_weights.sum() / known
    lightest = mean * known / MOST_BLOCKS if known > MOST_BLOCKS else 0.0
    chosen = [e.weights > lightest * random.random(len(e.weights)) for e in examples]
    is_chosen = np.concatenate(chosen)
    weights = np.maximum(all_weights[is_chosen], lightest) / mean
    labels = np.concatenate([example.labels for example in examples])[is_chosen]

    tables = [example.rows for example in examples]
    word_weights: Floats = np.zeros((len(TABLES), TABLE_SIZE), np.float32)
    if WORDS in groups:
        by_page = (
            [matrix[blocks] for matrix in word_matrices(example.outline)]
            for example, blocks in zip(examples, chosen, strict=True)
        )
        matrices = [sparse.vstack(parts).tocsr() for parts in zip(*by_page, strict=True)]
        word_weights = fit_word_weights(matrices, labels, weights)

        # The trees must see word scores as poor as they will be on a site that is new.
        sites = np.unique([example.site for example in examples], return_inverse=True)[1]
        folds = random.permutation(sites.max() + 1)[sites] % FOLDS
        block_folds = folds.repeat([blocks.sum() for blocks in chosen])
        for fold in np.unique(folds):
            rest = block_folds != fold
            unseen = fit_word_weights([m[rest] for m in matrices], labels[rest], weights[rest])
            for index in np.flatnonzero(folds == fold).tolist():
                example = examples[index]
                rows = word_rows(example.outline, example.words, example.section, unseen)
                tables[index] = np.vstack([example.rows, np.array(rows, np.float32)])

    x = np.vstack([table.T[blocks] for table, blocks in zip(tables, chosen, strict=True)])
    forest = fit_forest(classifier, x, labels, weights, trees, seed)
    return Model(groups, word_weights, forest, classifier == "boosted_trees", keeps_comments)
