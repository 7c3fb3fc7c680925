"""From what the user names to one job for each page."""

import glob
import os
import re
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from typing import NamedTuple

from ..errors import InputError
from ..page.urls import is_web_url
from .archives import archive_jobs
from .files import kind_of, listed_sources
from .jobs import Job

_SCHEME = re.compile(r"[a-z][a-z\d+.-]+://", re.IGNORECASE)
_HOST_AND_PATH = re.compile(r"www\.[\w.-]+(?:[/?].*)?", re.IGNORECASE)


class Archive(NamedTuple):
    name: str


def page_jobs(
    sources: Iterable[str | os.PathLike[str]],
    max_bytes: int,
    executor: Executor | None = None,
    is_output: Callable[[str], bool] = lambda path: False,
) -> Iterator[Job]:
    for found in _Finder(is_output).find_all(sources):
        if isinstance(found, Archive):
            yield from archive_jobs(found.name, max_bytes, executor)
        else:
            yield found


def count_pages(sources: list[str], is_output: Callable[[str], bool]) -> int | None:
    """None where only the run itself can tell: a pipe is read once, and an archive slowly."""
    named = [source for source in sources if source == "-" or os.path.exists(source)]
    if not all(os.path.isfile(source) or os.path.isdir(source) for source in named):
        return None
    total = 0
    for found in _Finder(is_output).find_all(sources):
        if isinstance(found, Archive):
            return None
        total += 1
    return total


class _Finder:
    """Looks through folders, globs and lists, but never into the run's own output."""

    def __init__(self, is_output: Callable[[str], bool]) -> None:
        self._is_output = is_output

    def find_all(self, sources: Iterable[str | os.PathLike[str]]) -> Iterator[Job | Archive]:
        for source in sources:
            if not isinstance(source, str | os.PathLike):
                raise TypeError(f"a source is a path, a glob or a URL, not {type(source).__name__}")
            yield from self._find(os.fspath(source), in_list=False)

    def _find(self, source: str, in_list: bool) -> Iterator[Job | Archive]:
        path = source if "\0" in source else os.path.expanduser(source)
        try:
            if _SCHEME.match(source.strip()):
                yield Job(source.strip(), url=source.strip())
            elif os.path.isdir(path):
                yield from self._folder(path)
            elif os.path.exists(path) or (path == "-" and not in_list):
                yield from self._file(path, in_list)
            elif _HOST_AND_PATH.fullmatch(source):
                yield Job(source, url=f"https://{source}")
            elif source.lstrip().startswith("<"):
                raise InputError("this is HTML, not a path or a URL: use extract or Document")
            else:
                yield from self._matches(path, in_list)
        except (OSError, ValueError) as error:
            yield Job(source).failed(error)

    def _file(self, path: str, in_list: bool) -> Iterator[Job | Archive]:
        if self._is_output(path):
            return
        kind = "list" if path == "-" else kind_of(path)
        if kind == "archive":
            yield Archive(path)
        elif kind != "list":
            yield Job(path, path=os.path.abspath(path))
        elif in_list:
            raise InputError("neither a page nor a WARC file, and a list cannot name other lists")
        else:
            for entry in listed_sources(path):
                yield from self._find(_beside(path, entry), in_list=True)

    def _matches(self, pattern: str, in_list: bool) -> Iterator[Job | Archive]:
        if glob.escape(pattern) == pattern:
            raise InputError("no such file or folder, and no http:// or https:// URL")
        if not (paths := sorted(glob.iglob(pattern, recursive=True))):
            raise InputError("no file matches the pattern")
        for path in paths:
            # `**` matches a folder's files as well as the folder.
            if not ("**" in pattern and os.path.isdir(path)):
                yield from self._find(path, in_list)

    def _folder(self, top: str) -> Iterator[Job | Archive]:
        """Its pages and archives, without the styles, scripts and images saved beside them."""
        unreadable: list[OSError] = []
        for folder, subfolders, names in os.walk(top, onerror=unreadable.append):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            for name in sorted(names):
                path = os.path.join(folder, name)
                if not name.startswith(".") and kind_of(path) in ("page", "archive"):
                    yield from self._file(path, in_list=False)
        yield from (Job(error.filename).failed(error) for error in unreadable)


def _beside(list_path: str, entry: str) -> str:
    """A relative path is tried from the working directory, then from the list's folder."""
    if is_web_url(entry) or os.path.exists(entry):
        return entry
    nearby = os.path.join(os.path.dirname(list_path), entry)
    return nearby if os.path.exists(nearby) else entry
