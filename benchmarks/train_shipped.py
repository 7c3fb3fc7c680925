"""Train the shipped model on the corpus that LAZYEXTRACT_CORPUS names. Seeded.

With --folds DIR, also write DIR/0.npz to DIR/4.npz, each trained without that fold.
"""

import argparse
from pathlib import Path

from corpus import pages

from lazyextract.content.model.features import FEATURES
from lazyextract.page.page import Page
from lazyextract.training.examples import make_example
from lazyextract.training.fit import fit_model
from lazyextract.training.folders import right_text

SHIPPED = Path(__file__).resolve().parents[1] / "lazyextract" / "content" / "model" / "shipped.npz"
# The few news pages have the strictest labels: the body and nothing else.
SET_WEIGHTS = {"wcxb": 1.0, "trafilatura": 1.0, "fundus": 4.0}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folds", type=Path, metavar="DIR")
    folds = parser.parse_args().folds

    # What `Extractor.fit` does, in two steps, so that six models read the pages once.
    examples = [
        (label["fold"], example)
        for name, weight in SET_WEIGHTS.items()
        for label, html in pages(name)
        if (example := make_example(Page(html), right_text(label), FEATURES, label["site"], weight))
    ]
    fit_model([example for _, example in examples]).save(SHIPPED)
    for held_out in range(5) if folds else ():
        folds.mkdir(parents=True, exist_ok=True)
        rest = [example for fold, example in examples if fold != held_out]
        fit_model(rest).save(folds / f"{held_out}.npz")


if __name__ == "__main__":
    main()
