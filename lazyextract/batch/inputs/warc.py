"""The pages in a WARC file."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from dataclasses import replace
from hashlib import blake2b
from itertools import chain, islice
from typing import Any, NamedTuple

from ...errors import InputError
from ...extras import needs_extra
from ...source.checks import as_ascii, too_large
from ...source.compression import decompressed, joined, pieces_of
from ...source.decode import header_charset
from ...source.loading import is_partial
from ..jobs import Job
from .files import ReaderUpToDamage

_SLICE = 500  # records that one task on a cluster looks at
_BLANK_LINES = 16  # bytes that may follow the last record
_CHUNK_SIZE = re.compile(rb"([\da-fA-F]{1,12})[ \t]*+(?:;.*+)?\r?\n")
_IDENTIFYING = (
    "WARC-Record-ID",
    "WARC-Target-URI",
    "WARC-Date",
    "WARC-Block-Digest",
    "Content-Length",
)
_DAMAGED = "the WARC file is damaged or truncated"
_CUT_OFF = "the archived reply is cut off"
_TEXT_RECORDS = "records of extracted text"

# Or Python would print a line for each URL that warcio repairs.
logging.getLogger("warcio").addHandler(logging.NullHandler())


class _Record(NamedTuple):
    offset: int
    kind: str
    """What it holds, for a message."""
    job: Job | None = None
    """None for requests, metadata, redirects, images and whatever else is no page."""
    is_numbered: bool = False
    """Whether it is a reply that calls itself HTML."""


def streamed_captures(
    reader: ReaderUpToDamage, max_bytes: int, passed_over: Counter[str]
) -> Iterator[Job]:
    yield from _numbered(_read(reader, max_bytes), passed_over)
    if reader.damage:
        raise InputError(_DAMAGED)


def located_captures(path: str, executor: Executor, passed_over: Counter[str]) -> Iterator[Job]:
    """Workers read the file, and each job holds an offset in place of the page."""
    return _numbered(_located(path, executor), passed_over)


def load_capture(job: Job, max_bytes: int) -> Job:
    with open(job.path or "", "rb") as file:
        file.seek(job.offset or 0)
        return _with_content(job, next(_records(file)), max_bytes)


def _numbered(records: Iterable[_Record], passed_over: Counter[str]) -> Iterator[Job]:
    """Stored outputs count the replies that call themselves HTML: 1, 2. Others are 2.1, 2.2."""
    number = addition = 0
    for record in records:
        if record.job:
            number, addition = (number + 1, 0) if record.is_numbered else (number, addition + 1)
            yield replace(record.job, source=f"{number}.{addition}" if addition else str(number))
        else:
            passed_over[record.kind] += 1
    if passed_over[_TEXT_RECORDS] and not number and not addition:
        raise InputError("a WET file holds extracted text, not pages: give its WARC file instead")


def _located(path: str, executor: Executor) -> Iterator[_Record]:
    start: int | None = 0
    while start is not None:
        records, start, failure = executor.submit(_locate, path, start).result()
        for record in records:
            yield record._replace(
                job=record.job and replace(record.job, path=path, offset=record.offset)
            )
        if failure:
            raise failure


def _locate(path: str, start: int) -> tuple[list[_Record], int | None, Exception | None]:
    """The next slice of records, where the one after it starts, and what ended this one early."""
    records: list[_Record] = []
    try:
        with open(path, "rb") as file:
            file.seek(start)
            records.extend(islice(_read(file, None), _SLICE + 1))
    except (InputError, OSError) as error:
        return records, None, error
    return records[:_SLICE], records[_SLICE].offset if len(records) > _SLICE else None, None


def _read(file: Any, max_bytes: int | None) -> Iterator[_Record]:
    """Pages come without their content if `max_bytes` is None."""
    records = _records(file)
    end = records.offset
    try:
        for record in records:
            kind, job, is_numbered = _classified(record)
            if job and max_bytes and not job.settled:
                job = _with_content(job, record, max_bytes)
            offset = records.get_record_offset()  # reads the record to its end
            end = offset + records.get_record_length()
            if not record.rec_headers.get_header("Content-Length") or record.raw_stream.limit > 0:
                raise InputError(_DAMAGED)
            yield _Record(offset, kind, job, is_numbered)
        # warcio takes a record that ends among its headers for the end of the file.
        if min(records.offset, end + _BLANK_LINES) < records.fh.tell():
            raise InputError(_DAMAGED)
    except (InputError, OSError, ImportError, MemoryError):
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


def _classified(record: Any) -> tuple[str, Job | None, bool]:
    """What the record holds; its job, if it is a page; and whether that page is numbered."""
    header, http = record.rec_headers.get_header, record.http_headers
    is_revisit = record.rec_type == "revisit"
    if record.rec_type == "conversion":
        return _TEXT_RECORDS, None, False
    if record.rec_type not in ("response", "resource", "revisit"):
        return f"{record.rec_type} records", None, False
    status = http.get_statuscode() if http else "200"
    if status.startswith("3") and not (is_revisit and status == "304"):
        return "redirects", None, False
    is_reply = bool(http) or is_revisit  # a revisit may leave the HTTP headers out
    declared = (http and http.get_header("Content-Type")) or ""
    declared = (declared if is_reply else record.content_type or "").lower()
    identified = header("WARC-Identified-Payload-Type", "").lower()
    says_html = "html" in declared or (is_reply and not declared)
    if not says_html and "html" not in identified:
        return declared.partition(";")[0][:40] or "without a type", None, False

    identity = repr([header(name) for name in _IDENTIFYING]).encode()
    job = Job(
        "",
        url=header("WARC-Target-URI"),
        identity=blake2b(identity, digest_size=16).hexdigest(),
        encoding=header_charset(declared),
    )
    if is_revisit:
        earlier = header("WARC-Refers-To-Target-URI") or job.url
        job = replace(job, skipped=f"revisit: the same as an earlier capture of {earlier}")
    elif not status.startswith("2"):
        job = replace(job, error=f"archived with HTTP status {status}")
    elif http and is_partial(status, http.get_header("Content-Range")):
        job = replace(job, error="archived only in part: HTTP status 206")
    elif reason := header("WARC-Truncated") or (header("WARC-Segment-Number") and "segmented"):
        job = replace(job, error=f"archived only in part: the record is truncated ({reason})")
    return "pages", job, says_html and not is_revisit


def _with_content(job: Job, record: Any, max_bytes: int) -> Job:
    header = record.http_headers.get_header if record.http_headers else lambda name, empty: empty
    is_chunked = "chunked" in header("Transfer-Encoding", "").lower()
    try:
        body = joined((_unchunked if is_chunked else pieces_of)(record.raw_stream), max_bytes)
        if len(body) > max_bytes:
            raise too_large(max_bytes)
        promised = header("Content-Length", "")[:18]
        is_short = not is_chunked and promised.isdecimal() and len(body) < int(promised)
        # Some crawlers unpack the body, or change it, and keep the headers as they were.
        try:
            body = joined(decompressed([body], header("Content-Encoding", "")), max_bytes)
        except InputError:
            if not as_ascii(body[:1024]).lstrip().startswith(b"<"):
                raise
        if is_short and b"</html" not in body[-1024:].lower():
            raise InputError(_CUT_OFF)
    except InputError as error:
        return job.failed(error)
    return replace(job, content=body)


def _unchunked(stream: Any) -> Iterator[bytes]:
    """warcio's own reader takes a missing chunk for the end."""
    line = stream.readline(256)
    if not _CHUNK_SIZE.fullmatch(line):  # the crawler has joined the chunks
        yield from chain([line], pieces_of(stream))
        return
    while size_line := _CHUNK_SIZE.fullmatch(line):
        if not (size := int(size_line[1], 16)):
            return
        while size and (piece := stream.read(min(size, 2**16))):
            size -= len(piece)
            yield piece
        stream.readline(2)
        line = stream.readline(256)
    raise InputError(_CUT_OFF)
