"""Expands the files, folders, globs, lists and URLs that the user names into jobs."""

import csv
import glob
import io
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from itertools import chain, islice
from typing import Any, NamedTuple

from lxml import etree

from ...document import Document, page_of
from ...errors import InputError
from ...urls import is_web_url
from ..jobs import Job, digest
from .archives import archive_jobs
from .files import (
    TABLE_SUFFIX,
    kind_by_start,
    kind_of,
    open_unpacked,
    suffix_of,
    tally,
    text_encoding,
)

Source = str | os.PathLike[str] | bytes | Document | tuple[str | bytes, str | None]
Sources = str | os.PathLike[str] | bytes | Document | Iterable[Source]

_SCHEME = re.compile(r"[a-z][a-z\d+.-]+://", re.IGNORECASE)
_HOST_AND_PATH = re.compile(r"www\.[\w.-]+(?:[/?].*)?", re.IGNORECASE)
_MARKUP = re.compile(r"\A[\s\ufeff]*+<|</[a-zA-Z]\w*+>")
_BYTES = (bytes, bytearray, memoryview)
_COMMENT = re.compile(r"(?:^|\s)#")
_BEFORE_URL = re.compile(r'([\t;|,]) *+"?https?://', re.IGNORECASE)
_PADDING = " \t\r\n\xa0\ufeff\u200b\x1a"
_QUOTES = {'""', "''", "<>", "“”", "‘’"}
_LINES_CHECKED = 3  # Few lines of a pipe are checked before use, as its writer may be slow.
# If those first lines are not all sources, this many more are checked, because the input may be a
# page that opens with a server's warnings.
_MOST_LINES_CHECKED = 1000


class Archive(NamedTuple):
    name: str
    in_folder: bool = False


class Finder:
    """Finds the pages in folders, globs and lists, but never those in the run's own output."""

    def __init__(self, max_bytes: int, is_output: Callable[[str], bool] | None = None) -> None:
        self._max_bytes = max_bytes
        self._is_output = is_output or (lambda path: False)
        self.passed_over: Counter[str] = Counter()
        """Counts the files in folders that are not pages, by suffix."""
        self.no_page_message: str | None = None
        """This is set if all the sources have been read and no page was found."""

    def jobs(self, sources: Sources, executor: Executor | None = None) -> Iterator[Job]:
        self.passed_over.clear()
        job = None
        for found in self._find_all(sources):
            for job in self._pages(found, executor):
                yield job
        if job is None:
            files = tally(self.passed_over)
            self.no_page_message = "found no page" + (
                files and f"; passed over these files: {files}"
            )

    def count(self, sources: Sources) -> int | None:
        """Count the pages. Return None for a pipe, which can be read only once, or an archive."""
        if not isinstance(sources := _as_iterable(sources), Sequence):
            return None
        names = [source for source in sources if isinstance(source, str | os.PathLike)]
        existing = (name for name in names if name == "-" or os.path.exists(name))
        if not all(os.path.isfile(name) or os.path.isdir(name) for name in existing):
            return None
        total = len(sources) - len(names)
        for found in self._find_all(names):
            if isinstance(found, Archive):
                return None
            total += 1
        return total

    def _pages(self, found: Job | Archive, executor: Executor | None) -> Iterable[Job]:
        if isinstance(found, Job):
            return [found]
        # This count is shown only if no page is found at all.
        self.passed_over[suffix_of(found.name)] += 1
        return archive_jobs(found.name, self._max_bytes, executor, found.in_folder)

    def _find_all(self, sources: Sources) -> Iterator[Job | Archive]:
        for source in _as_iterable(sources):
            if isinstance(source, str | os.PathLike):
                yield from self._find(os.fspath(source), in_list=False)
            else:
                yield _in_memory(source)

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
            elif _is_html(source):
                raise InputError("this is HTML, not a path or a URL: give bytes or (html, url)")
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
            raise InputError("neither a page nor an archive, and a list cannot name other lists")
        else:
            for entry in listed_sources(path):
                yield from self._find(_listed_path(path, entry), in_list=True)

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
        """Yield the pages and archives, but not the styles, scripts and images beside them."""
        unreadable: list[OSError] = []
        for folder, subfolders, names in os.walk(top, onerror=unreadable.append):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            for name in sorted(names):
                path = os.path.join(folder, name)
                if name.startswith(".") or self._is_output(path):
                    continue
                if (kind := kind_of(path)) == "page":
                    yield Job(path, path=os.path.abspath(path))
                elif kind == "archive":
                    yield Archive(path, in_folder=True)
                else:
                    self.passed_over[suffix_of(name)] += 1
        yield from (Job(error.filename).failed(error) for error in unreadable)


def _as_iterable(sources: Any) -> Iterable[Source]:
    # Iterating over an open binary file would make a page of each line.
    if isinstance(sources, io.BufferedIOBase | io.RawIOBase):
        raise TypeError("an open binary file is no source: give its path, or its bytes")
    is_one = _is_pair(sources) or isinstance(sources, (str, os.PathLike, Document, *_BYTES))
    return [sources] if is_one else sources


def _is_pair(sources: object) -> bool:
    """Whether this is one pair `(html, url)`. Read as two sources, its URL would be downloaded."""
    if not isinstance(sources, tuple) or len(sources) != 2:
        return False
    html, url = sources
    is_address = url is None or (isinstance(url, str) and is_web_url(url))
    return _is_html(html) or (isinstance(html, _BYTES) and is_address)


def _is_html(text: object) -> bool:
    return isinstance(text, str) and _MARKUP.search(text) is not None


def _in_memory(source: Any) -> Job:
    """Name the page by its URL or else its hash, so that the order of inputs does not matter."""
    page: Any
    markup: Any
    if isinstance(source, Document):
        page, url, markup = source, source.url, page_of(source).source
    elif isinstance(source, _BYTES):
        page, url, markup = source, None, source
    elif isinstance(source, Sequence) and len(source) == 2:
        page, url, markup = source[0], source[1], source[0]
    else:
        raise TypeError(
            "a source is a path, a glob, a URL, bytes, a Document or a pair (html, url), "
            f"not {type(source).__name__}"
        )
    if _is_html(url):
        raise TypeError("a pair is (html, url), and this one has the HTML second")
    # A table holds None, NaN or NA where a value is missing.
    url = str(url) if url is not None and str(url) not in ("", "nan", "<NA>") else None
    if isinstance(markup, _BYTES):
        markup = bytes(markup)
        page = page if isinstance(page, Document) else markup
    elif isinstance(page, Document) and isinstance(markup, etree._Element):
        markup = etree.tostring(markup)
    elif not isinstance(markup, str):
        cause = InputError(f"expected HTML as str or bytes, got {markup!r:.40}")
        return Job(url or "<no page>", url=url).failed(cause)
    identity = digest(markup, 8)
    return Job(url or f"<{identity}>", url=url, content=page, identity=identity if url else None)


def _listed_path(list_path: str, entry: str) -> str:
    """A relative path is tried from the working directory, then from the list's folder."""
    if is_web_url(entry) or os.path.exists(entry):
        return entry
    nearby = os.path.join(os.path.dirname(list_path), entry)
    return nearby if os.path.exists(nearby) else entry


def listed_sources(path: str) -> Iterator[str]:
    """Yield a list's lines without blanks and comments, or the first URL in each row of a table."""
    try:
        with open_unpacked(path) as file:
            text = io.TextIOWrapper(file, text_encoding(file.peek(4)), errors="surrogateescape")
            lines = map(_decoded_line, text)
            if TABLE_SUFFIX.search(path):
                yield from _table_urls(lines)
            else:
                yield from _entries(lines if os.path.isfile(path) else _unless_page(lines))
    except (UnicodeError, csv.Error) as error:
        raise InputError(f"the list is damaged: {error}") from error


def _unless_page(lines: Iterator[str]) -> Iterator[str]:
    """Pass on the lines of a pipe, unless its first lines show that it is not a list."""
    ahead = list(islice(lines, _LINES_CHECKED))
    are_sources = [is_web_url(entry) or os.path.exists(entry) for entry in _entries(iter(ahead))]
    if not (are_sources and all(are_sources)):
        ahead += islice(lines, _MOST_LINES_CHECKED)
    if kind_by_start("", "".join(ahead).encode(errors="replace")) != "list":
        raise InputError("this is not a list of sources: to read a page, give it as a file")
    return chain(ahead, lines)


def _entries(lines: Iterator[str]) -> Iterator[str]:
    for line in lines:
        line = line.strip(_PADDING)
        if not line or line.startswith("#"):
            continue
        if is_web_url(line.lstrip("\"'<“‘")):
            line = _COMMENT.split(line)[0].partition("\t")[0].strip(_PADDING)
        if line[0] + line[-1] in _QUOTES:
            line = line[1:-1].strip(_PADDING)
        if line:
            yield line


def _table_urls(lines: Iterator[str]) -> Iterator[str]:
    head = []
    for line in lines:
        head.append(line)
        if "://" in line:
            break
    else:
        raise InputError("the table holds no http:// or https:// URL")
    for row in csv.reader(chain(head, lines), delimiter=_separator(head), skipinitialspace=True):
        cells = [cell.strip(_PADDING) for cell in row]
        if cells and not cells[0].startswith("#"):
            yield from [cell for cell in cells if is_web_url(cell) or cell[:4] == "www."][:1]


def _separator(head: list[str]) -> str:
    """Guess a table's separator from its lines, up to the first one that holds a URL."""
    if before := _BEFORE_URL.search(head[-1]):
        return before[1]
    # Commas also occur inside URLs, so one counts only if the header has it too.
    lines = [line for line in head if line.strip(_PADDING)][-2:]
    return next((mark for mark in "\t;|," if all(mark in line for line in lines)), "\t")


def _decoded_line(line: str) -> str:
    """A line that is not UTF-8 is either a file name's raw bytes or text in Windows-1252."""
    if line.isascii():
        return line
    raw = line.encode(errors="surrogateescape")
    try:
        if os.path.exists(raw.strip()):
            return os.fsdecode(raw)
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("cp1252", "replace")
