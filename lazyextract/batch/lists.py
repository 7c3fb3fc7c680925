"""The entries of a text file or a table that lists sources."""

import csv
import io
import os
import re
from collections.abc import Iterator
from itertools import chain, islice

from ..errors import InputError
from ..urls import is_web_url
from .files import TABLE_SUFFIX, kind_by_start, open_unpacked, text_encoding

_COMMENT = re.compile(r"(?:^|\s)#")
_BEFORE_URL = re.compile(r'([\t;|,]) *+"?https?://', re.IGNORECASE)
_PADDING = " \t\r\n\xa0\ufeff\u200b\x1a"
_QUOTES = {'""', "''", "<>", "“”", "‘’"}
_LINES_AWAITED = 3  # of a pipe, before any is used; few, since its writer may be slow
_MOST_LINES_AWAITED = 1000  # where those are not all sources, as in a page that opens with warnings


def listed_sources(path: str) -> Iterator[str]:
    """The lines of a list, without blank ones and comments; of a table, each row's first URL."""
    try:
        with open_unpacked(path) as file:
            text = io.TextIOWrapper(file, text_encoding(file.peek(4)), errors="surrogateescape")
            lines = map(_repaired, text)
            if TABLE_SUFFIX.search(path):
                yield from _table_urls(lines)
            else:
                yield from _entries(lines if os.path.isfile(path) else _unless_page(lines))
    except (UnicodeError, csv.Error) as error:
        raise InputError(f"the list is damaged: {error}") from error


def _unless_page(lines: Iterator[str]) -> Iterator[str]:
    """The lines of a pipe, whose kind nobody could tell beforehand."""
    ahead = list(islice(lines, _LINES_AWAITED))
    are_sources = [is_web_url(entry) or os.path.exists(entry) for entry in _entries(iter(ahead))]
    if not (are_sources and all(are_sources)):
        ahead += islice(lines, _MOST_LINES_AWAITED)
    if kind_by_start("", "".join(ahead).encode(errors="replace")) != "list":
        raise InputError("a page or other data, not a list of sources: give it as a file")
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
    """From a table's lines up to the first with a URL."""
    if before := _BEFORE_URL.search(head[-1]):
        return before[1]
    # Commas also occur inside URLs, so one counts only if the header has it too.
    lines = [line for line in head if line.strip(_PADDING)][-2:]
    return next((mark for mark in "\t;|," if all(mark in line for line in lines)), "\t")


def _repaired(line: str) -> str:
    """A line that is not UTF-8 is a file's raw name, or else was saved by Windows."""
    if line.isascii():
        return line
    raw = line.encode(errors="surrogateescape")
    try:
        if os.path.exists(raw.strip()):
            return os.fsdecode(raw)
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("cp1252", "replace")
