"""How well `confidence` tracks the real F1, out of fold, on the set with page types.

python benchmarks/confidence.py "folds/{}.npz"
"""

import sys
from statistics import correlation, fmean

from accuracy import FOLDS
from corpus import pages
from figures import word_f1

from lazyextract import Document, Model, Options


def main(pattern: str) -> None:
    options = [Options(model=Model.load(pattern.format(fold))) for fold in range(FOLDS)]
    confidences, scores = [], []
    for label, html in pages("wcxb"):
        doc = Document(html, options=options[label["fold"]])
        confidences.append(doc.confidence)
        scores.append(word_f1(doc.text, label["text"]))
    print(f"Pearson correlation {correlation(confidences, scores):.3f}")
    print(f"mean confidence {fmean(confidences):.3f}, mean F1 {fmean(scores):.3f}")


if __name__ == "__main__":
    main(sys.argv[1])
