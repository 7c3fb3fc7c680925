"""Scores an extractor on the labelled corpus. It gets raw bytes and no URL; a crash is no answer.

python benchmarks/accuracy.py                          # the shipped model, which saw these pages
python benchmarks/accuracy.py --models "folds/{}.npz"  # out of fold: 0.npz never saw fold 0
python benchmarks/accuracy.py --extractor trafilatura --sets wcxb --fields text
"""

import argparse
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from datetime import datetime
from statistics import fmean, harmonic_mean

from corpus import Label, pages, sets

from lazyextract import Document, Options

FIELDS = ("text", "title", "author", "date", "published_at", "comments")
FOLDS = 5
Answers = dict[str, str | None]
Extractor = Callable[[bytes, Collection[str], int], Answers]
"""From a page, the fields wanted and the page's fold to each field as one string."""

_WORD = re.compile(r"\w+")
_NOT_NAMES = {"and", "und", "et", "y", "by"}


def lazyextract_with(options: Sequence[Options] = (Options(),) * FOLDS) -> Extractor:
    """lazyextract, with settings for each fold."""

    def extract(html: bytes, fields: Collection[str], fold: int) -> Answers:
        record = Document(html, options=options[fold]).to_dict(fields)
        return record | {
            "author": "; ".join(record.get("author", ())),
            "comments": "\n".join(comment["text"] for comment in record.get("comments", ())),
        }

    return extract


def trafilatura_peer() -> Extractor:
    """trafilatura with its fallbacks, and htmldate's extensive search."""
    import trafilatura
    from htmldate import find_date

    stamp = "%Y-%m-%dT%H:%M:%S%z"
    readers = {
        "text": lambda html: trafilatura.extract(html, include_comments=False),
        "title": lambda html: trafilatura.extract_metadata(html, extensive=False).title,
        "author": lambda html: trafilatura.extract_metadata(html, extensive=False).author,
        "date": lambda html: find_date(html, original_date=True),
        "published_at": lambda html: find_date(html, original_date=True, outputformat=stamp),
        "comments": lambda html: getattr(trafilatura.bare_extraction(html), "comments", None),
    }
    return lambda html, fields, fold: {field: readers[field](html) for field in fields}


def score(
    labelled: Iterable[tuple[Label, bytes]],
    extract: Extractor | None = None,
    fields: Collection[str] = FIELDS,
) -> dict[str, float]:
    """The figures for pages of one set, such as `text`, `text.forum`, `date` and `crashes`."""
    extract = extract or lazyextract_with()
    marks: dict[str, list[float]] = defaultdict(list)
    crashes = 0
    for label, html in labelled:
        wanted = [field for field in fields if _is_judged(field, label)]
        try:
            answers = extract(html, wanted, label.get("fold", 0))
        except Exception:
            answers = {}
            crashes += 1
        for field in wanted:
            for figure, mark in _marks(field, answers.get(field) or "", label):
                marks[figure].append(mark)
    figures = {figure: fmean(values) for figure, values in marks.items()}
    if "text.recall" in figures:
        precision = figures.setdefault("text.precision", 0.0)
        figures["text"] = harmonic_mean([precision, figures["text.recall"]])
    return dict(sorted(figures.items())) | {"crashes": crashes}


def _is_judged(field: str, label: Label) -> bool:
    if field == "text":
        return "text" in label or "with" in label
    # The set with page types labels every author and date, so silence can be judged there.
    return field in label or (field in ("author", "date") and "type" in label)


def _marks(field: str, answer: str, label: Label) -> Iterator[tuple[str, float]]:
    """What one answer adds to each figure that is a mean."""
    if field == "text":
        yield from _text_marks(answer, label)
    elif field not in label:
        yield f"{field}.silent", not answer
    elif field == "comments":
        yield field, fmean(_contained(label[field], answer))
    elif field == "title":
        yield field, _words(answer) == _words(label[field])
    elif field == "author":
        yield field, {*_words(answer)} - _NOT_NAMES == {*_words(label[field])} - _NOT_NAMES
    elif field == "date":
        yield field, answer == label[field]
    else:
        yield field, _is_same_minute(answer, label[field])


def _text_marks(text: str, label: Label) -> Iterator[tuple[str, float]]:
    """Each set's text is judged as its own benchmark judges it."""
    if "with" in label:
        right, wrong = _contained(label["with"], text), _contained(label["without"], text)
        yield from (("text.recall", found) for found in right)
        yield from (("text.precision", 1) for found in right if found)
        yield from (("text.precision", 0) for found in wrong if found)
    elif "type" in label:
        f1 = word_f1(text, label["text"])
        yield from (("text", f1), (f"text.{label['type']}", f1))
    else:
        ours, theirs = _shingles(text), _shingles(label["text"])
        for figure, whole in (("text.precision", ours), ("text.recall", theirs)):
            if whole:
                yield figure, (ours & theirs).total() / whole.total()


def word_f1(found: str, right: str) -> float:
    ours, theirs = (Counter(_WORD.findall(text.lower())) for text in (found, right))
    total = ours.total() + theirs.total()
    return 2 * (ours & theirs).total() / total if total else 1.0


def _contained(segments: list[str], text: str) -> list[bool]:
    text = " ".join(text.split())
    return [" ".join(segment.split()) in text for segment in segments]


def _shingles(text: str) -> Counter[tuple[str, ...]]:
    words = _WORD.findall(text)
    starts = range(max(1, len(words) - 3) if words else 0)
    return Counter(tuple(words[start : start + 4]) for start in starts)


def _words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def _is_same_minute(answer: str, truth: str) -> bool:
    try:
        gap = datetime.fromisoformat(answer) - datetime.fromisoformat(truth)
    except (ValueError, TypeError):  # no time, or no zone
        return False
    return abs(gap.total_seconds()) < 60


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--extractor", choices=("lazyextract", "trafilatura"), default="lazyextract"
    )
    parser.add_argument("--method", choices=("model", "gravity"), default="model")
    parser.add_argument("--models", metavar="PATTERN", help="a path with {} for the fold")
    parser.add_argument("--sets", nargs="+", metavar="NAME")
    parser.add_argument("--fields", nargs="+", choices=FIELDS, default=FIELDS)
    parser.add_argument("--fold", type=int, choices=range(FOLDS), help="score only this fold")
    args = parser.parse_args()
    if args.extractor == "trafilatura":
        extract = trafilatura_peer()
    else:
        from lazyextract import Model

        models = [args.models and Model.load(args.models.format(fold)) for fold in range(FOLDS)]
        extract = lazyextract_with([Options(method=args.method, model=model) for model in models])
    for name in args.sets or sets():
        labelled = (page for page in pages(name) if args.fold in (None, page[0].get("fold")))
        for figure, value in score(labelled, extract, args.fields).items():
            print(f"{name + '.' + figure:32}{round(value, 4):g}", flush=True)


if __name__ == "__main__":
    main()
