"""Compressed files and replies, unpacked in bounded pieces. Damage never passes for the end."""

import io
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import IO, Any

from ..errors import InputError
from ..extras import needs_extra

_PIECE = 2**16
_SIGNATURE = re.compile(
    rb"(?P<gzip>\x1f\x8b)|(?P<bzip2>BZh\d(?:1AY|\x17rE))|(?P<xz>\xfd7zXZ)"
    rb"|(?P<Zstandard>\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)"
)
_SIGNATURE_LENGTH = 8
_HTTP_CODINGS = {
    "gzip": "gzip",
    "x-gzip": "gzip",
    "deflate": "deflate",
    "br": "Brotli",
    "zstd": "Zstandard",
}


def compression_of(start: bytes) -> str | None:
    """The name of the format with these first bytes. Brotli and deflate have no signature."""
    match = _SIGNATURE.match(start)
    return match.lastgroup if match else None


def unpacked(stream: IO[bytes], name: str = "") -> io.BufferedReader:
    """The stream, unpacked if its first bytes or its file's name say that it is compressed."""
    start = stream.read(_SIGNATURE_LENGTH)
    pieces: Iterator[bytes] = chain([start], pieces_of(stream))
    if method := compression_of(start) or (name.lower().endswith(".br") and "Brotli"):
        pieces = _unpack(pieces, method)
    return io.BufferedReader(_PieceReader(pieces))


def decompressed(pieces: Iterable[bytes], content_encoding: str) -> Iterator[bytes]:
    """An HTTP body without its `Content-Encoding`.

    Like browsers, this ignores an unknown coding, and whatever a server adds after the end.
    """
    for coding in reversed(content_encoding.lower().split(",")):
        if method := _HTTP_CODINGS.get(coding.strip()):
            pieces = _unpack(pieces, method, ignore_rest=True)
    return iter(pieces)


def readable_codings() -> list[str]:
    """For `Accept-Encoding`: those whose package is installed."""
    codings = ["gzip", "deflate"]
    for coding in ("br", "zstd"):
        with suppress(ImportError, TypeError):  # an old Brotli cannot limit its output
            _DECOMPRESSORS[_HTTP_CODINGS[coding]]().decompress(b"", 1)
            codings.append(coding)
    return codings


def pieces_of(stream: Any) -> Iterator[bytes]:
    """Each piece as soon as it has arrived, since a pipe may be slow."""
    return iter(partial(getattr(stream, "read1", stream.read), _PIECE), b"")


def joined(pieces: Iterable[bytes], max_bytes: int) -> bytes:
    """At most one byte more than `max_bytes`, by which the caller can tell that there were more."""
    kept, room = [], max_bytes + 1
    for piece in pieces:
        kept.append(piece[:room])
        if (room := room - len(piece)) <= 0:
            break
    return b"".join(kept)


def _unpack(pieces: Iterable[bytes], method: str, ignore_rest: bool = False) -> Iterator[bytes]:
    decompressor = None
    for data in filter(None, pieces):
        while True:
            if decompressor is not None and decompressor.eof:
                # Several streams may follow each other. Tools pad them with blank bytes.
                if not (data := data.lstrip(b"\0\r\n\t ")):
                    break
                if len(data) >= _SIGNATURE_LENGTH and compression_of(data) != method:
                    if ignore_rest:
                        return
                    raise InputError(f"the {method} data is damaged: something else follows it")
                decompressor = None
            decompressor = decompressor or _DECOMPRESSORS[method]()
            try:
                piece = decompressor.decompress(data, _PIECE)
            except MemoryError:
                raise
            except Exception as error:  # each library has an error class of its own
                raise InputError(f"the {method} data is damaged") from error
            if piece:
                yield piece
            data = decompressor.unused_data if decompressor.eof else b""
            if decompressor.needs_input and not decompressor.eof:
                break
    if decompressor is not None and not decompressor.eof:
        raise InputError(f"the {method} data is damaged: it is cut off")


class _Zlib:
    """zlib with the interface that the decompressors of bz2, lzma and zstd share."""

    eof, needs_input, unused_data = False, True, b""

    def __init__(self, is_gzip: bool) -> None:
        self._inner = zlib.decompressobj(16 + zlib.MAX_WBITS) if is_gzip else None

    def decompress(self, data: bytes, max_length: int) -> bytes:
        if self._inner is None:  # servers send "deflate" with and without zlib's header
            has_header = data[0] & 0x0F == zlib.DEFLATED
            self._inner = zlib.decompressobj(zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)
        piece = self._inner.decompress(self._inner.unconsumed_tail + data, max_length)
        self.eof, self.unused_data = self._inner.eof, self._inner.unused_data
        self.needs_input = len(piece) < max_length
        return piece


class _Brotli:
    """Brotli with the same interface."""

    eof, needs_input, unused_data = False, True, b""

    def __init__(self) -> None:
        with needs_extra("compression"):
            import brotli

        self._inner = brotli.Decompressor()

    def decompress(self, data: bytes, max_length: int) -> bytes:
        piece: bytes = self._inner.process(data, output_buffer_limit=max_length)
        self.eof = self._inner.is_finished()
        self.needs_input = not piece and self._inner.can_accept_more_data()
        return piece


def _bzip2() -> Any:
    import bz2

    return bz2.BZ2Decompressor()


def _xz() -> Any:
    import lzma

    return lzma.LZMADecompressor()


def _zstandard() -> Any:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        with needs_extra("compression"):
            import backports.zstd as zstd

    return zstd.ZstdDecompressor()


_DECOMPRESSORS: dict[str, Callable[[], Any]] = {
    "gzip": partial(_Zlib, is_gzip=True),
    "deflate": partial(_Zlib, is_gzip=False),
    "Brotli": _Brotli,
    "bzip2": _bzip2,
    "xz": _xz,
    "Zstandard": _zstandard,
}


class _PieceReader(io.RawIOBase):
    """Pieces as a file."""

    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._pieces = pieces
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        rest = self._rest or memoryview(next(self._pieces, b""))
        size = min(len(buffer), len(rest))
        buffer[:size], self._rest = rest[:size], rest[size:]
        return size
