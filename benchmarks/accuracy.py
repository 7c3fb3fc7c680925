"""Scores an extractor on the labelled corpus. A crash counts as no answer.

python benchmarks/accuracy.py                          # the shipped model, which saw these pages
python benchmarks/accuracy.py --models "folds/{}.npz"  # out of fold: 0.npz never saw fold 0
python benchmarks/accuracy.py --extractor trafilatura --sets wcxb --fields text

The extractor gets raw bytes. It gets the page's URL only where the labels hold addresses.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from statistics import fmean, harmonic_mean
from typing import Any

from corpus import Label, pages, sets
from figures import given_url, is_judged, marks
from peers import PEERS

from lazyextract import Document, Model, Options

FIELDS = (
    *("text", "title", "author", "date", "published_at", "comments"),
    *("page_type", "product", "recipe", "markdown", "posts", "entries", "next_page"),
)
FOLDS = 5
Extractor = Callable[[bytes, Label, Collection[str]], dict[str, Any]]
"""Takes a page, its label and the fields wanted, and returns them as `to_dict` would."""


def lazyextract_with(options: Sequence[Options] = (Options(),) * FOLDS) -> Extractor:
    """Return lazyextract as an extractor that has its own options for each fold."""

    def extract(html: bytes, label: Label, fields: Collection[str]) -> dict[str, Any]:
        return Document(html, url=given_url(label), options=options[label["fold"]]).to_dict(fields)

    return extract


def score(
    name: str,
    extract: Extractor | None = None,
    fields: Collection[str] = FIELDS,
    fold: int | None = None,
) -> dict[str, float]:
    """Return the figures of one set, such as `text`, `text.forum`, `date` and `crashes`."""
    extract = extract or lazyextract_with()
    marked: dict[str, list[float]] = defaultdict(list)
    crashes = 0
    for label, html in pages(name):
        wanted = [field for field in fields if is_judged(field, label)]
        if not wanted or fold not in (None, label["fold"]):
            continue
        try:
            answers = extract(html, label, wanted)
        except Exception:
            answers = {}
            crashes += 1
        for field in wanted:
            for figure, mark in marks(field, answers.get(field), label, name):
                marked[figure].append(mark)
    figures = {figure: fmean(values) for figure, values in marked.items()}
    for whole in [
        figure.removesuffix(".recall") for figure in marked if figure.endswith(".recall")
    ]:
        precision = figures.setdefault(f"{whole}.precision", 0.0)
        figures[whole] = harmonic_mean([precision, figures[f"{whole}.recall"]])
    return dict(sorted(figures.items())) | {"crashes": crashes}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--extractor", choices=("lazyextract", *PEERS), default="lazyextract")
    parser.add_argument("--method", choices=("model", "gravity"), default="model")
    parser.add_argument("--models", metavar="PATTERN", help="a path with {} for the fold")
    parser.add_argument("--sets", nargs="+", metavar="NAME")
    parser.add_argument("--fields", nargs="+", choices=FIELDS, default=FIELDS)
    parser.add_argument("--fold", type=int, choices=range(FOLDS), help="score only this fold")
    args = parser.parse_args()
    if args.extractor in PEERS:
        readers = PEERS[args.extractor]()
        args.fields = [field for field in args.fields if field in readers]

        def extract(html: bytes, label: Label, fields: Collection[str]) -> dict[str, Any]:
            return {field: readers[field](html) for field in fields}
    else:
        models = [args.models and Model.load(args.models.format(fold)) for fold in range(FOLDS)]
        extract = lazyextract_with([Options(method=args.method, model=model) for model in models])
    for name in args.sets or sets():
        for figure, value in score(name, extract, args.fields, args.fold).items():
            print(f"{name + '.' + figure:36}{round(value, 4):g}", flush=True)


if __name__ == "__main__":
    main()
