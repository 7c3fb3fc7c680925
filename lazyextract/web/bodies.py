"""How much of a reply's body is read."""

from collections.abc import Iterator
from functools import partial

from urllib3 import BaseHTTPResponse

from ..errors import InputError
from ..extras import MissingExtraError
from ..options import Options
from ..source.compression import decompressed, joined
from ..source.formats import refuse_binary
from ..source.parse import head_end
from ..source.response import is_partial, media_type_refusal

_PIECE = 2**16
_HEAD_PIECE = 2**12  # smaller, so that little more than the head is read
_LONGEST_HEAD = 2**20  # past this, looking for its end again at every piece costs too much
_MAGIC_LENGTH = 64


def read_all(reply: BaseHTTPResponse, max_bytes: int) -> bytes:
    body = read_start(reply, max_bytes)
    _refuse_size(body, max_bytes)
    return body


def read_start(reply: BaseHTTPResponse, length: int) -> bytes:
    """At most one byte more than `length`, which shows that the body goes on."""
    return joined(body_pieces(reply), length)


def read_page(reply: BaseHTTPResponse, options: Options) -> bytes:
    """Stops at the first bytes of what is no page, and after the head if that is all we need."""
    body = bytearray()
    for piece in body_pieces(reply, _HEAD_PIECE if options.head_only else _PIECE):
        body += piece
        if len(body) - len(piece) < _MAGIC_LENGTH:
            refuse_binary(bytes(body[:_MAGIC_LENGTH]))
            if refusal := media_type_refusal(reply.headers.get("Content-Type", ""), body):
                raise InputError(refusal)
        if options.head_only and len(body) < _LONGEST_HEAD and (end := head_end(bytes(body))):
            _refuse_size(body[:end], options.max_bytes)
            return bytes(body[:end])
        _refuse_size(body, options.max_bytes)
    return bytes(body)


def body_pieces(reply: BaseHTTPResponse, size: int = _PIECE) -> Iterator[bytes]:
    """The body as it arrives. urllib3's own decompression takes a cut-off stream for complete."""
    if is_partial(reply.status, reply.headers.get("Content-Range")):
        raise InputError("the server sent only a part (HTTP 206)")
    pieces = iter(partial(reply.read1, size, decode_content=False), b"")
    try:
        yield from decompressed(pieces, reply.headers.get("Content-Encoding", ""))
    except InputError as error:
        raise InputError(f"the compressed reply is damaged ({error})") from error
    except MissingExtraError as error:  # a coding that we did not ask for fails only this page
        raise InputError(f"the compressed reply cannot be read: {error}") from error


def _refuse_size(body: bytes | bytearray, max_bytes: int) -> None:
    if len(body) > max_bytes:
        raise InputError(f"the download is larger than max_bytes ({max_bytes:,} bytes)")
