"""The pages inside ZIP, tar and WARC files, streamed and never unpacked to disk."""

import os
import tarfile
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import IO, Any, Self, cast

from ...errors import InputError
from ...source.checks import archive_format, too_large
from ...source.compression import pieces_of, unpacked
from ...source.loading import read_page_stream
from ..jobs import Job
from ..seen import Table
from .files import (
    PAGE_SUFFIX,
    WARC_SUFFIX,
    ReaderUpToDamage,
    kind_by_start,
    open_unpacked,
    suffix_of,
    tally,
)
from .warc import located_captures, streamed_captures

_TAR_DAMAGED = "the tar file is damaged or truncated"
_UTF8_NAME = 0x800  # a flag of a ZIP member
_ENCRYPTED = 0x1

Member = tuple[str, Callable[[], Any]]
"""Its name, and a function that opens it."""


def archive_jobs(
    name: str, max_bytes: int, executor: Executor | None = None, in_folder: bool = False
) -> Iterator[Job]:
    """A job for each page, named `name#...`; then a failed one if the file is damaged.

    With an executor, its workers read a WARC file. An archive without pages is a failure,
    unless it merely lies in a folder.
    """
    passed_over: Counter[str] = Counter()
    found = False
    try:
        for job in _pages(os.path.abspath(name), max_bytes, executor, passed_over):
            found = True
            yield replace(job, source=f"{name}#{job.source}")
        if not found and not in_folder:
            raise InputError(f"the archive holds no page: {tally(passed_over) or 'it is empty'}")
    except (InputError, OSError) as error:
        yield Job(name).failed(error)


def _pages(
    path: str, max_bytes: int, executor: Executor | None, passed_over: Counter[str]
) -> Iterator[Job]:
    if executor and WARC_SUFFIX.search(path) and path.lower().endswith((".warc", ".gz")):
        yield from located_captures(path, executor, passed_over)
        return
    with open_unpacked(path) as file:
        reader = ReaderUpToDamage(file)
        kind = archive_format(reader.peek())
        if kind == "WARC" or (not kind and WARC_SUFFIX.search(path)):
            yield from streamed_captures(reader, max_bytes, passed_over)
            return
        is_zip = kind == "ZIP" or (not kind and path.lower().endswith(".zip"))
        names = Table()
        for member, opener in _zip_members(path, max_bytes) if is_zip else _tar_members(reader):
            for job in _member_pages(member, opener, max_bytes, passed_over):
                # An archive that was added to may hold a name twice, with two pages.
                number = names.add(job.source)
                yield job if number == 1 else replace(job, source=f"{job.source}#{number}")


def _member_pages(
    name: str, opener: Callable[[], Any], max_bytes: int, passed_over: Counter[str]
) -> Iterator[Job]:
    """A member is judged as a file in a folder is, and fails alone."""
    name = name.removeprefix("./")
    job = Job(name, identity=name.encode(errors="backslashreplace").decode())
    kind = "page" if PAGE_SUFFIX.search(name) else None
    if any(part.startswith(".") and part.strip(".") for part in name.split("/")):
        passed_over["hidden"] += 1
        return
    try:
        reader = ReaderUpToDamage(unpacked(opener(), name))
        kind = kind or kind_by_start(name, reader.peek())
        if kind == "page":
            page = read_page_stream(cast(IO[bytes], reader), max_bytes)
            if reader.damage:
                raise reader.damage
            yield replace(job, content=page.content, url=page.url, encoding=page.encoding)
        elif kind != "archive":
            passed_over[suffix_of(name)] += 1
        elif archive_format(reader.peek()) == "WARC":
            for capture in streamed_captures(reader, max_bytes, passed_over):
                yield replace(capture, source=f"{name}#{capture.source}")
        else:
            raise InputError("an archive inside an archive: unpack the outer one")
    except ImportError:
        raise
    except Exception as error:  # zipfile lets through whatever each decompressor raises
        if kind or not suffix_of(name).startswith("."):
            is_clear = isinstance(error, InputError)
            yield job.failed(error if is_clear else InputError(f"the file is damaged: {error}"))
        else:
            passed_over[suffix_of(name)] += 1


def _zip_members(path: str, max_bytes: int) -> Iterator[Member]:
    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise InputError("the ZIP file is damaged or truncated") from error
    with archive:
        for member in archive.infolist():
            name = member.filename
            if not member.flag_bits & _UTF8_NAME:  # many tools write UTF-8 without the flag
                with suppress(UnicodeError):
                    name = name.encode("cp437").decode()
            if not member.is_dir():
                yield name, partial(_open_zip_member, archive, member, max_bytes)


def _open_zip_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, max_bytes: int) -> Any:
    if member.flag_bits & _ENCRYPTED:
        raise InputError("the ZIP file needs a password")
    # zipfile unpacks the other methods without a bound.
    is_bounded = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if member.file_size > max_bytes and not is_bounded:
        raise too_large(max_bytes)
    return archive.open(member)


def _tar_members(reader: Any) -> Iterator[Member]:
    try:
        with tarfile.open(fileobj=reader, mode="r|", tarinfo=_CheckedHeader) as archive:
            while member := archive.next():
                archive.members.clear()  # type: ignore[attr-defined]  # or memory would grow
                if member.isfile():
                    yield member.name, partial(archive.extractfile, member)
    except tarfile.TarError as error:
        raise InputError(_TAR_DAMAGED) from error
    for _ in pieces_of(reader):  # to the checksum of a compressed file
        pass
    if reader.damage:
        raise InputError(_TAR_DAMAGED)


class _CheckedHeader(tarfile.TarInfo):
    """tarfile takes a damaged or missing header for the end of the archive."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if isinstance(error, tarfile.EOFHeaderError):  # type: ignore[attr-defined]
                raise
            raise InputError(_TAR_DAMAGED) from error
