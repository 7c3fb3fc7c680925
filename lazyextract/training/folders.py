"""Reads labelled pages from disk: sets with a labels.jsonl, and Dragnet's layout."""

import json
import tarfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeAlias

from ..errors import InputError
from ..source.decode import to_utf8
from .extractor import COMMENTS_LINE
from .labels import Segments

Label: TypeAlias = dict[str, Any]

LABELS = "labels.jsonl"
ARCHIVE = ".tar.xz"


def labelled_pages(path: Path) -> Iterator[tuple[Label, bytes]]:
    """Each page's label and bytes, from one set or from a folder of sets."""
    if not path.exists():
        raise InputError(f"{path} does not exist")
    sets = [path] if is_set(path) else sorted(filter(is_set, path.glob("*")))
    if not sets:
        raise InputError(f"{path} has neither a {LABELS} nor HTML/ and Corrected/ folders")
    for found in sets:
        if found.is_file():
            yield from _listed_pages(found, _unpacked(found).__getitem__)
        elif (found / LABELS).exists():
            yield from _listed_pages(found, lambda name: (found / name).read_bytes())  # noqa: B023
        else:
            yield from _dragnet_pages(found)


def is_set(path: Path) -> bool:
    return path.name.endswith(ARCHIVE) or (path / LABELS).exists() or (path / "Corrected").is_dir()


def right_text(label: Label) -> str | Segments | None:
    """What a label says about the page's content, in the form that `Extractor.fit` takes."""
    comments = label.get("comments") or []
    if "text" in label:
        lines = [comments] if isinstance(comments, str) else comments
        return "\n".join([label["text"] or "", COMMENTS_LINE, *lines])
    if "with" in label:
        return Segments(label["with"], label.get("without", ()), comments)
    return None


def _listed_pages(path: Path, read: Callable[[str], bytes]) -> Iterator[tuple[Label, bytes]]:
    for number, line in enumerate(to_utf8(read(LABELS)).splitlines(), 1):
        if not line.strip():
            continue
        try:
            label = json.loads(line)
            html = read(label["file"])
        except (ValueError, KeyError, TypeError, OSError) as error:
            cause = f"{error} is missing" if isinstance(error, KeyError) else error
            raise InputError(f"{path / LABELS}, line {number}: {cause}") from error
        yield label, html


def _dragnet_pages(folder: Path) -> Iterator[tuple[Label, bytes]]:
    for corrected in sorted(folder.glob("Corrected/*.corrected.txt")):
        page = folder / "HTML" / corrected.name.removesuffix(".corrected.txt")
        if not page.exists():
            raise InputError(f"{corrected} has no page: {page} is missing")
        text = to_utf8(corrected.read_bytes()).decode()
        yield {"file": f"HTML/{page.name}", "text": text}, page.read_bytes()


def _unpacked(archive: Path) -> dict[str, bytes]:
    try:
        with tarfile.open(archive) as tar:
            files = {m.name.removeprefix("./"): f.read() for m in tar if (f := tar.extractfile(m))}
    except (tarfile.TarError, EOFError) as error:
        raise InputError(f"{archive} is a damaged archive") from error
    if LABELS not in files:
        raise InputError(f"{archive} has no {LABELS}")
    return files
