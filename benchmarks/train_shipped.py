"""Train the shipped model on the corpus that LAZYEXTRACT_CORPUS names. Seeded.

With --folds DIR, also write DIR/0.npz to DIR/4.npz, each trained without that fold.
"""

import argparse
from pathlib import Path

from corpus import pages

from lazyextract.training import Extractor
from lazyextract.training.folders import right_text

SHIPPED = Path(__file__).resolve().parents[1] / "lazyextract" / "content" / "model" / "shipped.npz"
# The few news pages have the strictest labels: the body and nothing else.
SET_WEIGHTS = {"wcxb": 1.0, "trafilatura": 1.0, "fundus": 4.0}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folds", type=Path, metavar="DIR")
    folds = parser.parse_args().folds

    # What `Extractor.fit` does, in two steps, so that six models read the pages once.
    extractor = Extractor()
    labelled = ((*page, weight) for name, weight in SET_WEIGHTS.items() for page in pages(name))
    examples = [
        (label["fold"], example)
        for number, (label, html, weight) in enumerate(labelled)
        if (example := extractor._example(number, html, right_text(label), weight, label["site"]))
    ]
    extractor._fit_examples([example for _, example in examples]).save(SHIPPED)
    for held_out in range(5) if folds else ():
        folds.mkdir(parents=True, exist_ok=True)
        rest = [example for fold, example in examples if fold != held_out]
        extractor._fit_examples(rest).save(folds / f"{held_out}.npz")


if __name__ == "__main__":
    main()
