"""Reads labelled pages: sets that are each a folder of pages/ and labels.jsonl, or its archive."""

import json
import os
import sys
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Label = dict[str, Any]
_ARCHIVE = ".tar.xz"
_LABELS = "labels.jsonl"


def corpus_folder() -> Path:
    """The folder that the environment variable LAZYEXTRACT_CORPUS names."""
    folder = os.environ.get("LAZYEXTRACT_CORPUS")
    if not folder or not set_names(Path(folder)):
        sys.exit(f"Set LAZYEXTRACT_CORPUS to a folder of NAME{_ARCHIVE} or NAME/{_LABELS} sets.")
    return Path(folder)


def set_names(folder: Path | None = None) -> list[str]:
    folder = folder or corpus_folder()
    archives = {path.name.removesuffix(_ARCHIVE) for path in folder.glob(f"*{_ARCHIVE}")}
    return sorted(archives | {path.parent.name for path in folder.glob(f"*/{_LABELS}")})


def pages(name: str) -> Iterator[tuple[Label, bytes]]:
    """Each page of one set as its label and raw bytes, in the order of labels.jsonl."""
    folder = corpus_folder() / name
    if (folder / _LABELS).exists():
        for label in map(json.loads, (folder / _LABELS).read_bytes().splitlines()):
            yield label, (folder / label["file"]).read_bytes()
    else:
        files = _unpacked(folder.with_name(name + _ARCHIVE))
        for label in map(json.loads, files[_LABELS].splitlines()):
            yield label, files[label["file"]]


def sample(every: int) -> list[bytes]:
    """Every nth page of each set."""
    return [html for name in set_names() for _, html in list(pages(name))[::every]]


def _unpacked(archive: Path) -> dict[str, bytes]:
    with tarfile.open(archive, "r:xz") as tar:
        return {
            member.name.removeprefix("./"): file.read()
            for member in tar
            if (file := tar.extractfile(member))
        }
