"""How much of a reply's body is read."""

from collections.abc import Iterator

from urllib3 import BaseHTTPResponse

from ..errors import InputError
from ..options import Options
from ..page.parse import head_end
from ..page.source import refuse_binary

_PIECE = 2**16
_HEAD_PIECE = 2**12  # smaller, so that little more than the head is read
_LONGEST_HEAD = 2**20  # past this, looking for its end again at every piece costs too much
_MAGIC_LENGTH = 64


def read_all(reply: BaseHTTPResponse, max_bytes: int) -> bytes:
    body = bytearray()
    for _ in growing(body, reply, max_bytes):
        pass
    return bytes(body)


def read_start(reply: BaseHTTPResponse, length: int) -> bytes:
    return reply.read(length)


def read_page(reply: BaseHTTPResponse, options: Options) -> bytes:
    """Stops at the first bytes of what is no page, and after the head if that is all we need."""
    body, checked = bytearray(), 0
    for _ in growing(body, reply, options.max_bytes, _HEAD_PIECE if options.head_only else _PIECE):
        if checked < _MAGIC_LENGTH:
            checked = len(body)
            refuse_binary(bytes(body[:_MAGIC_LENGTH]))
            _refuse_media_type(reply.headers.get("Content-Type", ""), body)
        if options.head_only and len(body) < _LONGEST_HEAD and (end := head_end(bytes(body))):
            return bytes(body[:end])
    return bytes(body)


def growing(
    body: bytearray, reply: BaseHTTPResponse, max_bytes: int, piece_size: int = _PIECE
) -> Iterator[None]:
    """Add the decompressed reply to `body`, pausing before each piece."""
    while len(body) <= max_bytes:
        yield
        if not (piece := reply.read1(piece_size, decode_content=True)):
            return
        body += piece
    raise InputError(f"the download is larger than max_bytes ({max_bytes:,} bytes)")


def _refuse_media_type(content_type: str, start: bytearray) -> None:
    media_type = content_type.partition(";")[0].strip().lower()
    # Servers mislabel pages, so a body that opens with a tag gets the benefit of the doubt.
    if media_type and "html" not in media_type and media_type != "text/plain":
        opening = start.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")
        if opening and not opening.startswith(b"<"):
            raise InputError(f"the server sent {media_type[:80]}, not HTML")
