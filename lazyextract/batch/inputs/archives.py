"""Streams the pages out of ZIP, tar and WARC files, without unpacking them to disk."""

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
from ...source.checks import archive_format, has_end_tag, too_large
from ...source.compression import pieces_of, unpacked
from ...source.loading import read_page_stream
from ..jobs import Job
from ..seen import DiskMap
from . import files
from .files import PAGE_SUFFIX, WARC_SUFFIX, ReaderUpToDamage, suffix_of
from .warc import located_captures, streamed_captures

_TAR_DAMAGED = "the tar file is damaged or truncated"
_UTF8_NAME = 0x800  # This and `_ENCRYPTED` are bits in the flags of a ZIP member.
_ENCRYPTED = 0x1
_TAR_END = 2 * tarfile.BLOCKSIZE  # A tar file ends with this many zeros, and then its padding.

Member = tuple[str, Callable[[], Any]]
"""A member's name, and a function that opens it."""


def archive_jobs(
    name: str, max_bytes: int, executor: Executor | None = None, in_folder: bool = False
) -> Iterator[Job]:
    """Yield a job for each page, named `name#...`, and a failed job if the file is damaged.

    If there is an executor, its workers read a WARC file. An archive without pages is a failure,
    unless it was only found in a folder.
    """
    passed_over: Counter[str] = Counter()
    found = False
    try:
        for job in _pages(os.path.abspath(name), max_bytes, executor, passed_over):
            found = True
            yield replace(job, source=f"{name}#{job.source}")
        if not found and not in_folder:
            raise InputError(
                f"the archive holds no page: {files.tally(passed_over) or 'it is empty'}"
            )
    except (InputError, OSError) as error:
        yield Job(name).failed(error)


def _pages(
    path: str, max_bytes: int, executor: Executor | None, passed_over: Counter[str]
) -> Iterator[Job]:
    if executor and WARC_SUFFIX.search(path) and path.lower().endswith((".warc", ".gz")):
        yield from located_captures(path, executor, passed_over)
        return
    with files.open_unpacked(path) as file:
        reader = ReaderUpToDamage(file)
        kind = archive_format(reader.peek())
        if kind == "WARC" or (not kind and WARC_SUFFIX.search(path)):
            yield from streamed_captures(reader, max_bytes, passed_over)
            return
        is_zip = kind == "ZIP" or (not kind and path.lower().endswith(".zip"))
        members = _zip_members(path, max_bytes) if is_zip else _tar_members(reader)
        jobs = (job for member in members for job in _member_pages(*member, max_bytes, passed_over))
        names = DiskMap()
        for job in jobs if is_zip or _is_plain_tar(path) else _failing_garbled(jobs):
            # An archive that was appended to may hold two pages under one name.
            number = names.add(job.source)
            yield job if number == 1 else replace(job, source=f"{job.source}#{number}")


def _is_plain_tar(path: str) -> bool:
    if not os.path.isfile(path):  # A pipe cannot be opened a second time.
        return False
    with open(path, "rb") as file:
        return archive_format(file.read(tarfile.BLOCKSIZE)) == "tar"


def _failing_garbled(jobs: Iterator[Job]) -> Iterator[Job]:
    """Pass on the jobs of a compressed tar file, but fail the last page before any damage.

    Damaged data decompresses to garbage for a while, and the error shows only at the next header.
    So that page is trusted only if it has its end tag.
    """
    last = None
    try:
        for job in jobs:
            yield from [last] if last else []
            last = job
    except InputError as error:
        if last:
            page = last.content if isinstance(last.content, bytes) else b""
            yield (
                last if last.is_settled or has_end_tag(page.rstrip()[-16:]) else last.failed(error)
            )
        raise
    yield from [last] if last else []


def _member_pages(
    name: str, opener: Callable[[], Any], max_bytes: int, passed_over: Counter[str]
) -> Iterator[Job]:
    """Judge a member as a file in a folder is judged. If it fails, the others are still read."""
    name = name.removeprefix("./")
    job = Job(name, identity=name.encode(errors="backslashreplace").decode())
    kind = "page" if PAGE_SUFFIX.search(name) else None
    if any(part.startswith(".") and part.strip(".") for part in name.split("/")):
        passed_over["hidden"] += 1
        return
    try:
        reader = ReaderUpToDamage(unpacked(opener(), name))
        kind = kind or files.kind_by_start(name, reader.peek())
        if kind == "page":
            page = read_page_stream(cast(IO[bytes], reader), max_bytes)
            if reader.damage:
                raise reader.damage
            files.refuse_zeroed(page.content)
            yield replace(job, content=page.content, url=page.url, encoding=page.encoding)
        elif kind != "archive":
            passed_over[suffix_of(name)] += 1
        elif archive_format(reader.peek()) == "WARC":
            for capture in streamed_captures(reader, max_bytes, passed_over):
                yield replace(capture, source=f"{name}#{capture.source}")
        else:
            raise InputError("this is an archive inside an archive: unpack the outer one")
    except ImportError:
        raise
    except Exception as error:  # zipfile passes on whatever each decompressor raises.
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
            if not member.flag_bits & _UTF8_NAME:  # Many tools write UTF-8 without the flag.
                with suppress(UnicodeError):
                    name = name.encode("cp437").decode()
            if not member.is_dir():
                yield name, partial(_open_zip_member, archive, member, max_bytes)


def _open_zip_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, max_bytes: int) -> Any:
    if member.flag_bits & _ENCRYPTED:
        raise InputError("the ZIP file needs a password")
    # With the other methods, zipfile puts no limit on how much it unpacks at once.
    is_bounded = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if member.file_size > max_bytes and not is_bounded:
        raise too_large(max_bytes)
    return archive.open(member)


def _tar_members(reader: Any) -> Iterator[Member]:
    try:
        archive: Any = tarfile.open(fileobj=reader, mode="r|", tarinfo=_CheckedHeader)  # noqa: SIM115
        while member := archive.next():
            archive.members.clear()  # Otherwise memory would grow with each member.
            if member.isfile():
                yield member.name, partial(archive.extractfile, member)
    except tarfile.TarError as error:
        raise InputError(_TAR_DAMAGED) from error
    # A header of zeros marks the end. If data follows it, or more zeros than it takes to fill the
    # last record, then a member's header was overwritten. Reading on also verifies a checksum.
    has_more_data = any(piece.strip(b"\0") for piece in pieces_of(archive.fileobj))
    size = archive.fileobj.tell()
    record_size = max(tarfile.RECORDSIZE, size & -size)  # `tar -b` may set a larger power of two.
    if has_more_data or size - archive.offset > _TAR_END + record_size or reader.damage:
        raise InputError(_TAR_DAMAGED)


class _CheckedHeader(tarfile.TarInfo):
    """Raises at a damaged or missing header, which tarfile would take for the archive's end."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if isinstance(error, tarfile.EOFHeaderError):  # type: ignore[attr-defined]
                raise
            raise InputError(_TAR_DAMAGED) from error
