"""Tells whether a file is a page, an archive or a list, and reads it up to any damage."""

import io
import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from ...errors import InputError, LazyExtractError
from ...source.checks import (
    archive_format,
    as_ascii,
    has_end_tag,
    is_mhtml,
    is_web_archive,
    refuse_binary,
)
from ...source.compression import unpacked

Kind = Literal["page", "archive", "list", "other"]

# A server's warnings before the markup can be long, so this many bytes are examined.
SAMPLE = 2**16

_PACKED = r"(?:\.(?:gz|bz2|xz|br|zstd?))?$"
PAGE_SUFFIX = re.compile(rf"\.(?:[msx]?html?|mht|webarchive){_PACKED}", re.IGNORECASE)
WARC_SUFFIX = re.compile(rf"\.warc{_PACKED}", re.IGNORECASE)
_ARCHIVE_SUFFIX = re.compile(rf"\.(?:warc|zip|tar|tgz){_PACKED}", re.IGNORECASE)
TABLE_SUFFIX = re.compile(rf"\.[ct]sv{_PACKED}", re.IGNORECASE)
# Files of these types may quote HTML, or be ZIP files inside, but they hold no page.
_OTHER_SUFFIX = re.compile(
    r"\.(?:[cm]?js|jsonl?|css|md|rst|py|eml|ipynb|docx|xlsx|pptx|od[tsp]|jar|whl|npz)"
    rf"(?:\.download)?{_PACKED}",
    re.IGNORECASE,
)
_FIRST_TAG = re.compile(rb"<(?:!doctype\s++)?([a-z][\w:]*+)")
_HTML_TAGS = b"html head body title meta link script style article main div p h1".split()
_DOCUMENT_START = re.compile(rb"""(?<!["'`])<(?:!doctype\s++html|html|head|body)[\s>]""")
_TAG = re.compile(
    rb"</[a-z][a-z\d]*+>|<(?:html|body|p|br|hr|div|img|meta|title|h[1-6]|a(?=\s))[\s/>]"
)
_LIST_COMMENT = re.compile(rb"(?:^|\s)#.{0,200}+$", re.MULTILINE)


def kind_of(path: str) -> Kind:
    """Judge by the file's name if that is enough, and otherwise by its first bytes."""
    if PAGE_SUFFIX.search(path):
        return "page"
    if os.path.exists(path) and not os.path.isfile(path):  # A pipe can be read only once.
        return "archive" if WARC_SUFFIX.search(path) else "list"
    if _ARCHIVE_SUFFIX.search(path):
        return "archive"
    try:
        with open_unpacked(path) as file:
            reader = ReaderUpToDamage(file)
            start = reader.peek()
    except (OSError, LazyExtractError):
        return "other"
    return "other" if reader.damage and not start else kind_by_start(path, start)


def kind_by_start(name: str, start: bytes) -> Kind:
    """Judge a file by its first bytes.

    A file that holds markup never counts as a list, because its URLs would be downloaded.
    """
    is_unlikely = _OTHER_SUFFIX.search(name) is not None
    if archive_format(start):
        return "other" if is_unlikely else "archive"
    if is_mhtml(start) or (is_web_archive(start) and b"WebMainResource" in start):
        return "other" if is_unlikely else "page"
    text = as_ascii(start).lstrip().lower()
    opens_with_tag = text.startswith(b"<") and not text.startswith(b"<http")
    if TABLE_SUFFIX.search(name) and not opens_with_tag:  # A table's cells may hold markup.
        return "list"
    try:
        refuse_binary(start)
    except InputError:
        return "other"
    if opens_with_tag and (first := _FIRST_TAG.search(text)):
        if first[1] in _HTML_TAGS:
            return "page"
        if text.startswith(b"<?xml"):
            return "other"
    text = _LIST_COMMENT.sub(b"", text)
    if _DOCUMENT_START.search(text) and not is_unlikely:
        return "page"
    is_binary = b"\0" in start and text_encoding(start) == "utf-8"
    has_markup = opens_with_tag or _TAG.search(text)
    return "other" if is_binary or has_markup else "list"


def refuse_zeroed(page: bytes) -> None:
    """Raise if part of an archived page is zeros, as a failed download or disk leaves it."""
    text = page.rstrip(b"\0")
    # It takes four zeros to show damage, because a page in UTF-32 may start or end with three.
    lacks_end = page.endswith(bytes(4)) and not has_end_tag(text)
    if lacks_end or page.startswith(bytes(4)) or bytes(512) in text:
        raise InputError("the page is damaged: part of it has been replaced by zeros")


def suffix_of(name: str) -> str:
    return os.path.splitext(name)[1].lower()[:20] or "without a suffix"


def tally(kinds: Counter[str]) -> str:
    """List the five commonest kinds with their counts.

    >>> tally(Counter(map(suffix_of, ["a.png", "b.PNG", "c.css"])))
    '2 .png, 1 .css'
    """
    named = [f"{count:,} {kind}" for kind, count in kinds.most_common(5)]
    return ", ".join(named) + (" and others" if len(kinds) > len(named) else "")


@contextmanager
def open_unpacked(path: str) -> Iterator[io.BufferedReader]:
    """Open a file that may be compressed. The path `-` means standard input."""
    with open(0 if path == "-" else path, "rb", closefd=path != "-") as file:
        yield unpacked(file, path)


class ReaderUpToDamage:
    """Treats damaged data as the end of the file, and keeps the error in `damage`.

    Raising at once would lose the last good page, because archive readers read ahead.
    """

    def __init__(self, file: io.BufferedReader) -> None:
        self._file = file
        self._ahead = b""
        self.damage: InputError | None = None

    def peek(self) -> bytes:
        """Return the first `SAMPLE` bytes. `read` will return them again."""
        while (missing := SAMPLE - len(self._ahead)) > 0 and (piece := self._next(missing)):
            self._ahead += piece
        return self._ahead

    def read(self, size: int) -> bytes:
        piece, self._ahead = self._ahead[:size], self._ahead[size:]
        return piece or self._next(size)

    def _next(self, size: int) -> bytes:
        try:
            return b"" if self.damage else self._file.read1(size)
        except InputError as error:
            self.damage = error
            return b""


def text_encoding(start: bytes) -> str:
    if start.startswith((b"\xff\xfe", b"\xfe\xff")):
        return "utf-32" if start.startswith(b"\xff\xfe\0\0") else "utf-16"
    if len(start) >= 4 and start[0] and start[2] and not start[1] and not start[3]:
        return "utf-16-le"
    return "utf-8"
