"""The command `lazyextract train`, which fits a content model to folders of labelled pages."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from ..content.model.features import FEATURE_GROUPS
from ..errors import InputError
from ..options import Options
from ..source.checks import checked
from .arguments import Parser

if TYPE_CHECKING:
    from ..training.folders import Label


def run(argv: list[str]) -> int:
    parser = _parser()
    args = parser.parse_args(argv)
    if unknown := set(args.features) - set(FEATURE_GROUPS):
        parser.error(f"unknown feature group {min(unknown)!r}; try {', '.join(FEATURE_GROUPS)}")
    if args.trees < 1 or args.seed < 0:
        parser.error("--trees must be at least 1, and --seed at least 0")
    if args.output.is_dir() or not args.output.parent.is_dir():
        parser.error(f"cannot write the model to {args.output}")

    from ..training import Extractor
    from ..training.folders import labelled_pages, right_text

    found = [page for folder in args.folders for page in labelled_pages(folder)]
    pages, texts, test_pages, test_texts = [], [], [], []
    for position, (label, html) in enumerate(found):
        if (text := right_text(label)) is None or not _is_readable(label, html):
            continue
        if label.get("fold", position % 5) != args.test_fold:
            pages.append(html)
            texts.append(text)
        elif isinstance(text, str):
            test_pages.append(html)
            test_texts.append(text)
    if not pages:
        raise InputError("none of the pages to train on is labelled with its right text")

    print(f"Training on {len(pages)} pages", file=sys.stderr)
    extractor = Extractor(
        comments=args.comments,
        feature_groups=args.features,
        classifier=args.classifier,
        trees=args.trees,
        random_state=args.seed,
    )
    extractor.fit(pages, texts).save(args.output)
    print(f"Wrote {args.output}", file=sys.stderr)
    if test_pages:
        precision, recall, f1 = extractor.evaluate(test_pages, test_texts)
        scores = f"precision {precision:.3f}, recall {recall:.3f}, F1 {f1:.3f}"
        print(f"On {len(test_pages)} held-out pages: {scores}")
    return 0


def _is_readable(label: "Label", html: bytes) -> bool:
    try:
        checked(html, Options.max_bytes)
    except InputError as error:
        print(f"Skipping {label['file']}: {error}", file=sys.stderr)
        return False
    return True


def _parser() -> argparse.ArgumentParser:
    parser = Parser(
        prog="lazyextract train", description="Fit a content model, for use with --model."
    )
    add = parser.add_argument
    folder = "a folder with labels.jsonl and its pages, or with Dragnet's HTML/ and Corrected/"
    add("folders", metavar="FOLDER", nargs="+", type=Path, help=folder)
    add(
        "-o",
        "--output",
        type=Path,
        default="model.npz",
        help="the model file to write (default: model.npz)",
    )
    add("-c", "--comments", action="store_true", help="count reader comments as content")
    kinds = ("boosted_trees", "extra_trees")
    add("--classifier", choices=kinds, default=kinds[0], help="what to fit (default: %(default)s)")
    add("-n", "--trees", type=int, default=200, metavar="N", help="trees to grow (default: 200)")
    add(
        "-f",
        "--features",
        type=lambda names: [name.strip() for name in names.split(",")],
        default=FEATURE_GROUPS,
        metavar="A,B",
        help=f"the feature groups to use, from {', '.join(FEATURE_GROUPS)} (default: all)",
    )
    add("-s", "--seed", type=int, default=0, metavar="N", help="the random seed (default: 0)")
    add(
        "-t",
        "--test-fold",
        type=int,
        choices=range(5),
        help="leave this fifth of the pages out of training, and report scores on it",
    )
    return parser
