"""The pages in a WARC file."""

import gzip
import io
import logging
import os
import zlib
from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import replace
from itertools import count, islice
from typing import Any

from ..errors import InputError
from ..extras import needs_extra
from ..page.decode import header_charset
from .files import open_unpacked
from .jobs import Job

_SLICE = 500  # pages that one task on a cluster locates
_PIECE = 2**16
_BLANK_LINES = 16  # bytes that may follow the last record
_DAMAGED = "the WARC file is damaged or truncated"

# Or Python would print a line for each URL that warcio repairs.
logging.getLogger("warcio").addHandler(logging.NullHandler())


def archive_jobs(name: str, max_bytes: int, executor: Executor | None = None) -> Iterator[Job]:
    """A job for each page, named `name#1` and so on; then a failed one if the file is damaged.

    With an executor, the workers read the file: jobs hold an offset in place of the page.
    """
    path = os.path.abspath(name)
    numbers = count(1)
    try:
        for job in _located(path, executor) if executor else _streamed(path, max_bytes):
            yield replace(job, source=f"{name}#{next(numbers)}")
    except (InputError, OSError) as error:
        yield Job(name).failed(error)


def load_capture(job: Job, max_bytes: int) -> Job:
    with open(job.path or "", "rb") as file:
        file.seek(job.offset or 0)
        return _with_content(job, next(_records(file)), max_bytes)


def _streamed(path: str, max_bytes: int) -> Iterator[Job]:
    # Unpacked here: warcio cannot read a file that was gzipped as a whole.
    with open_unpacked(path) as file:
        reader = _ReaderUpToDamage(file)
        yield from (job for job, _ in _pages(reader, max_bytes))
        if reader.damaged:
            raise InputError(_DAMAGED)


def _located(path: str, executor: Executor) -> Iterator[Job]:
    start: int | None = 0
    while start is not None:
        jobs, start, failure = executor.submit(_locate, path, start).result()
        yield from jobs
        if failure:
            raise failure


def _locate(path: str, start: int) -> tuple[list[Job], int | None, Exception | None]:
    """The next slice of pages, where the one after it starts, and what ended this one early."""
    jobs = []
    try:
        with open(path, "rb") as file:
            file.seek(start)
            for job, offset in islice(_pages(file, None), _SLICE + 1):
                jobs.append(replace(job, path=path, offset=offset))
    except (InputError, OSError) as error:
        return jobs, None, error
    return jobs[:_SLICE], jobs[_SLICE].offset if len(jobs) > _SLICE else None, None


def _pages(file: Any, max_bytes: int | None) -> Iterator[tuple[Job, int]]:
    """Each page and its offset; without its content if `max_bytes` is None."""
    records = _records(file)
    end = records.offset
    try:
        for record in records:
            job = _job(record)
            if job and max_bytes and not job.settled:
                job = _with_content(job, record, max_bytes)
            offset = records.get_record_offset()  # reads the record to its end
            end = offset + records.get_record_length()
            if not record.rec_headers.get_header("Content-Length") or record.raw_stream.limit > 0:
                raise InputError(_DAMAGED)
            if job:
                yield job, offset
        # warcio takes a record that ends among its headers for the end of the file.
        if min(records.offset, end + _BLANK_LINES) < records.fh.tell():
            raise InputError(_DAMAGED)
    except (InputError, OSError):
        raise
    except Exception as error:  # warcio raises whatever its parsing runs into
        if "non-chunked gzip" in str(error):
            raise InputError("gzipped as a whole: `warcio recompress` lets workers seek") from error
        raise InputError(_DAMAGED) from error


def _records(file: Any) -> Any:
    with needs_extra("crawl"):
        from warcio.archiveiterator import WARCIterator

    records = WARCIterator(file)
    records.INC_RECORD = ""  # a warning that it would print where a length is slightly off
    return records


def _job(record: Any) -> Job | None:
    """None for requests, metadata, redirects, images and whatever else is no page."""
    http = record.http_headers
    status = http.get_statuscode() if http else "200"
    content_type = (http.get_header("Content-Type") if http else record.content_type) or ""
    is_html = "html" in content_type.lower() or (http and not content_type)
    if record.rec_type not in ("response", "resource") or not is_html or status.startswith("3"):
        return None
    return Job(
        "",
        url=record.rec_headers.get_header("WARC-Target-URI"),
        encoding=header_charset(content_type),
        error=None if status.startswith("2") else f"archived with HTTP status {status}",
    )


def _with_content(job: Job, record: Any, max_bytes: int) -> Job:
    from urllib3 import HTTPResponse
    from urllib3.exceptions import HTTPError
    from warcio.bufferedreaders import ChunkedDataReader

    header = record.http_headers.get_header if record.http_headers else lambda name: None
    stream = record.raw_stream
    if "chunked" in (header("Transfer-Encoding") or "").lower():
        stream = ChunkedDataReader(stream)
    body = _read_up_to(stream, max_bytes + 1)
    if coding := header("Content-Encoding"):
        # urllib3 unpacks in bounded pieces, which warcio does not.
        packed = HTTPResponse(io.BytesIO(body), {"Content-Encoding": coding}, preload_content=False)
        try:
            body = _read_up_to(packed, max_bytes + 1)
        except HTTPError as error:
            if b"<" not in body[:16]:  # some crawlers unpack the body and keep the header
                return job.failed(error)
    return replace(job, content=body)


def _read_up_to(stream: Any, limit: int) -> bytes:
    body = bytearray()
    while len(body) < limit and (piece := stream.read(_PIECE)):
        body += piece
    return bytes(body)


class _ReaderUpToDamage:
    """Ends where gzip data is damaged. Raising would lose the last page, as warcio reads ahead."""

    def __init__(self, file: io.BufferedIOBase) -> None:
        self._file = file
        self.damaged = False

    def read(self, size: int) -> bytes:
        try:
            return b"" if self.damaged else self._file.read1(size)
        except (EOFError, gzip.BadGzipFile, zlib.error):
            self.damaged = True
            return b""
