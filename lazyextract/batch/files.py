"""What kind of input a file is, and the lines of one that lists others."""

import csv
import gzip
import io
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Literal

from ..errors import InputError
from ..page.source import refuse_binary
from ..page.urls import is_web_url

Kind = Literal["page", "archive", "list", "other"]

_PAGE_NAME = re.compile(r"\.[sx]?html?(?:\.gz)?$", re.IGNORECASE)
_ARCHIVE_NAME = re.compile(r"\.warc(?:\.gz)?$", re.IGNORECASE)
_TABLE_NAME = re.compile(r"\.[ct]sv(?:\.gz)?$", re.IGNORECASE)
_FIRST_TAG = re.compile(rb"<(?:!doctype\s++)?([a-z][\w:]*+)")
_HTML_TAGS = b"html head body title meta link script style article main div p h1".split()
_SAMPLE = 4096
_BYTE_ORDER_MARKS = b"\xef\xbb\xbf\xff\xfe"
_COMMENT = re.compile(r"(?:^|\s)#")
_BEFORE_URL = re.compile(r'([\t;|,]) *+"?https?://', re.IGNORECASE)
_PADDING = " \t\r\n\xa0\ufeff\u200b\x1a"
_QUOTES = {'""', "''", "<>", "“”", "‘’"}


def kind_of(path: str) -> Kind:
    """By its name where that settles it, else by its first bytes."""
    if _PAGE_NAME.search(path):
        return "page"
    if _ARCHIVE_NAME.search(path):
        return "archive"
    is_pipe = os.path.exists(path) and not os.path.isfile(path)  # it can be read only once
    if is_pipe or _TABLE_NAME.search(path):
        return "list"
    try:
        with open_unpacked(path) as file:
            start = file.read(_SAMPLE)
        refuse_binary(start)
    except (OSError, EOFError, ValueError, zlib.error):
        return "other"
    text = start.replace(b"\0", b"").lstrip(_BYTE_ORDER_MARKS).lstrip().lower()
    if text.startswith(b"warc/"):
        return "archive"
    if text.startswith(b"<") and not text.startswith(b"<http"):
        tag = _FIRST_TAG.search(text)
        return "page" if tag and tag[1] in _HTML_TAGS else "other"
    return "other" if b"\0" in start and _encoding(start) == "utf-8" else "list"


@contextmanager
def open_unpacked(path: str) -> Iterator[io.BufferedReader | gzip.GzipFile]:
    """`-` is standard input."""
    with open(0 if path == "-" else path, "rb", closefd=path != "-") as file:
        yield gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file


def listed_sources(path: str) -> Iterator[str]:
    """The lines of a list, without blank ones and comments; of a table, each row's first URL."""
    try:
        with open_unpacked(path) as file:
            text = io.TextIOWrapper(file, _encoding(file.peek(4)), errors="surrogateescape")
            lines = map(_repaired, text)
            yield from _table_urls(lines) if _TABLE_NAME.search(path) else _entries(lines)
    except (EOFError, UnicodeError, zlib.error, csv.Error) as error:
        raise InputError(f"the list is damaged: {error}") from error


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


def _encoding(start: bytes) -> str:
    if start.startswith((b"\xff\xfe", b"\xfe\xff")):
        return "utf-32" if start.startswith(b"\xff\xfe\0\0") else "utf-16"
    if len(start) >= 4 and start[0] and start[2] and not start[1] and not start[3]:
        return "utf-16-le"
    return "utf-8"


def _repaired(line: str) -> str:
    """A line that is not UTF-8 is a file's raw name, or else was saved by Windows."""
    if line.isascii() or os.path.exists(line.strip()):
        return line
    raw = line.encode(errors="surrogateescape")
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("cp1252", "replace")
