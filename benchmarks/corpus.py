"""The labelled corpus: sets that are each a folder of pages/ and labels.jsonl, or its archive."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from lazyextract.training.folders import ARCHIVE, LABELS, Label, is_set, labelled_pages


def sets() -> dict[str, Path]:
    """By name, from the folder that the environment variable LAZYEXTRACT_CORPUS names."""
    folder = os.environ.get("LAZYEXTRACT_CORPUS")
    paths = sorted(filter(is_set, Path(folder).glob("*"))) if folder else []
    if not paths:
        sys.exit(f"Set LAZYEXTRACT_CORPUS to a folder of NAME{ARCHIVE} or NAME/{LABELS} sets.")
    return {path.name.removesuffix(ARCHIVE): path for path in paths}


def pages(name: str) -> Iterator[tuple[Label, bytes]]:
    """Each page of one set as its label and raw bytes, in the order of labels.jsonl."""
    return labelled_pages(sets()[name])
