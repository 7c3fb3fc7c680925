"""Reads the pages in a WARC file, either as a stream or by their offsets on a cluster."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from dataclasses import replace
from itertools import chain, islice
from typing import Any, NamedTuple

from ...errors import InputError, needs_extra
from ...source.checks import as_ascii, has_end_tag, too_large
from ...source.compression import decompressed, joined, pieces_of
from ...source.decode import header_charset
from ...source.loading import is_partial
from ..jobs import Job, digest
from .files import ReaderUpToDamage, refuse_zeroed

_SLICE = 500  # One task on a cluster scans this many records.
_MOST_STRAY_BYTES = 16  # This many stray bytes may follow a record.
_CHUNK_SIZE = re.compile(rb"([\da-fA-F]{1,12})[ \t]*+(?:;.*+)?\r?\n")
_IDENTIFYING = "WARC-Record-ID WARC-Target-URI WARC-Date WARC-Block-Digest Content-Length".split()
_DAMAGED = "the WARC file is damaged or truncated"
_CUT_OFF = "the archived reply is cut off"
_TEXT_RECORDS = "records of extracted text"

# Without a handler, Python would print a line for each URL that warcio repairs.
logging.getLogger("warcio").addHandler(logging.NullHandler())


class _WarcRecord(NamedTuple):
    offset: int
    kind: str
    """What the record holds, in words for a message."""
    job: Job | None = None
    """This is None for requests, metadata, redirects, images and all else that is not a page."""
    is_numbered: bool = False
    """Whether the record is a reply whose first headers declare HTML, or no type."""


def streamed_captures(
    reader: ReaderUpToDamage, max_bytes: int, passed_over: Counter[str]
) -> Iterator[Job]:
    yield from _numbered(_read(reader, max_bytes), passed_over)
    if reader.damage:
        raise InputError(_DAMAGED)


def located_captures(path: str, executor: Executor, passed_over: Counter[str]) -> Iterator[Job]:
    """Let the workers scan the file. Each job holds an offset instead of the page."""
    return _numbered(_located(path, executor), passed_over)


def load_capture(job: Job, max_bytes: int) -> Job:
    with open(job.path or "", "rb") as file:
        file.seek(job.offset or 0)
        _classified(record := next(_records(file)))  # This also reads past interim replies.
        return _with_content(job, record, max_bytes)


def _numbered(records: Iterable[_WarcRecord], passed_over: Counter[str]) -> Iterator[Job]:
    """Name each page by a number.

    The replies that declare HTML are numbered 1, 2 and so on. Any other pages after reply 2 are
    2.1, 2.2 and so on. Outputs of earlier releases hold these numbers, so they must not change.
    """
    number = addition = 0
    for record in records:
        if record.job or record.is_numbered:
            number, addition = (number + 1, 0) if record.is_numbered else (number, addition + 1)
        if record.job:
            yield replace(record.job, source=f"{number}.{addition}" if addition else str(number))
        else:
            passed_over[record.kind] += 1
    if passed_over[_TEXT_RECORDS] and not number and not addition:
        raise InputError("a WET file holds extracted text, not pages: give its WARC file instead")


def _located(path: str, executor: Executor) -> Iterator[_WarcRecord]:
    start: int | None = 0
    while start is not None:
        records, start, failure = executor.submit(_locate, path, start).result()
        for record in records:
            job = record.job and replace(record.job, path=path, offset=record.offset)
            yield record._replace(job=job)
        if failure:
            raise failure


def _locate(path: str, start: int) -> tuple[list[_WarcRecord], int | None, Exception | None]:
    """Return the next slice of records, the offset of the one after it, and any error."""
    records: list[_WarcRecord] = []
    try:
        with open(path, "rb") as file:
            file.seek(start)
            records.extend(islice(_read(file, None), _SLICE + 1))
    except (InputError, OSError) as error:
        return records, None, error
    return records[:_SLICE], records[_SLICE].offset if len(records) > _SLICE else None, None


def _read(file: Any, max_bytes: int | None) -> Iterator[_WarcRecord]:
    """Yield every record. If `max_bytes` is None, the pages' content is not loaded."""
    records = _records(file)
    end = records.offset
    try:
        for record in records:
            kind, job, is_numbered = _classified(record)
            if job and max_bytes and not job.is_settled:
                job = _with_content(job, record, max_bytes)
            offset = records.get_record_offset()  # This reads the record to its end.
            end = offset + records.get_record_length()
            length = record.rec_headers.get_header("Content-Length", "")
            if not length.isdecimal() or record.raw_stream.limit > 0:
                raise InputError(_DAMAGED)
            if job and len(records.stray.strip()) > _MOST_STRAY_BYTES:
                job = job.failed(InputError("the record is damaged: it goes on past its length"))
            yield _WarcRecord(offset, kind, job, is_numbered)
        # If the file is cut off among a record's headers, warcio reports a normal end.
        if min(records.offset, end + _MOST_STRAY_BYTES) < records.fh.tell():
            raise InputError(_DAMAGED)
    except (InputError, OSError, ImportError, MemoryError):
        raise
    except Exception as error:  # warcio raises errors of many kinds.
        if "non-chunked gzip" in str(error):
            raise InputError("the file is gzipped as a whole: run `warcio recompress`") from error
        raise InputError(_DAMAGED) from error


def _records(file: Any) -> Any:
    with needs_extra("crawl"):
        from warcio.archiveiterator import WARCIterator

    records = WARCIterator(file)
    records._consume_blanklines = lambda: _skip_to_next_record(records)
    return records


def _skip_to_next_record(records: Any) -> tuple[bytes | None, int]:
    """Return the next record's first line, and how many bytes came before it.

    This replaces warcio's method, which always drops the first line after a record. That loses the
    next record where there are no blank lines in between, as in the Internet Archive's files.
    """
    stray, skipped = b"", 0
    while (line := records.reader.readline(2**16)) and not line.startswith(b"WARC/"):
        if line.strip() and skipped:
            break
        stray, skipped = stray or line, skipped + len(line)
    # A declared length that is slightly wrong leaves one short stray line. Anything more means that
    # the record itself may end in garbage, as damaged compressed data does.
    records.stray = stray
    ends_file = not line and stray.endswith(b"\n") and skipped <= _MOST_STRAY_BYTES
    if not (b"\r\n".startswith(stray) or line.startswith(b"WARC/") or ends_file):
        raise InputError(_DAMAGED)
    return line or None, skipped


def _classified(record: Any) -> tuple[str, Job | None, bool]:
    """Return what the record holds, its job if it is a page, and whether it takes a number."""
    kind, job, is_numbered = _classified_reply(record)
    # Interim replies, such as 100 Continue and 103 Early Hints, come before the real one.
    while record.http_headers and record.http_headers.get_statuscode() in ("100", "102", "103"):
        from warcio.statusandheaders import StatusAndHeadersParser

        if not record.raw_stream.limit:
            break
        record.http_headers = StatusAndHeadersParser([], False).parse(record.raw_stream)
        kind, job, _ = _classified_reply(record)
    return kind, job, is_numbered


def _classified_reply(record: Any) -> tuple[str, Job | None, bool]:
    header, http = record.rec_headers.get_header, record.http_headers
    is_revisit = record.rec_type == "revisit"
    if record.rec_type not in ("response", "resource", "revisit"):
        is_text = record.rec_type == "conversion"
        return _TEXT_RECORDS if is_text else f"{record.rec_type} records", None, False
    status = http.get_statuscode() if http else "200"
    if status.startswith("3") and not (is_revisit and status == "304"):
        return "redirects", None, False
    is_reply = bool(http) or is_revisit  # A revisit may leave the HTTP headers out.
    declared = (http and http.get_header("Content-Type")) or ""
    declared = (declared if is_reply else record.content_type or "").lower()
    says_html = "html" in declared or (is_reply and not declared)
    if not says_html and "html" not in header("WARC-Identified-Payload-Type", "").lower():
        return declared.partition(";")[0][:40] or "without a type", None, False

    identity = digest(repr([header(name) for name in _IDENTIFYING]))
    job = Job("", header("WARC-Target-URI"), identity=identity, encoding=header_charset(declared))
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
        if is_short and not has_end_tag(body):
            raise InputError(_CUT_OFF)
        refuse_zeroed(body)
        if "\0" * _MOST_STRAY_BYTES in str(record.http_headers):
            raise InputError("the reply is damaged: its headers have been replaced by zeros")
    except InputError as error:
        return job.failed(error)
    return replace(job, content=body)


def _unchunked(stream: Any) -> Iterator[bytes]:
    """Join a chunked body. warcio's own reader would take a missing chunk for the end."""
    line = stream.readline(256)
    if not _CHUNK_SIZE.fullmatch(line):  # The crawler has already joined the chunks.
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
