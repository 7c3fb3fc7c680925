"""Unpacks compressed files and replies in bounded pieces, and raises if they are damaged."""

import io
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from importlib import import_module
from itertools import chain
from typing import IO, Any

from ..errors import InputError, needs_extra

_PIECE = 2**16
_SIGNATURE = re.compile(
    rb"(?P<gzip>\x1f\x8b)|(?P<bzip2>BZh\d(?:1AY|\x17rE))|(?P<xz>\xfd7zXZ)"
    rb"|(?P<Zstandard>\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)"
)
_SIGNATURE_LENGTH = 8
_HTTP_CODINGS = {"gzip": "gzip", "deflate": "deflate", "br": "Brotli", "zstd": "Zstandard"}
_MOST_CODINGS = 5  # No real reply has more layers of compression than this.
_DICTIONARY_FRAME = b"\x5d\x2a\x4d\x18"  # A .warc.zst file may open with its dictionary.
_LARGEST_DICTIONARY = 2**25
_ZSTD_MODULE = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
_BROTLI_TAIL = 1024  # This many stray bytes may follow Brotli data.


def compression_of(start: bytes) -> str | None:
    """Name the compression that these first bytes show. Brotli and deflate have no signature."""
    match = _SIGNATURE.match(start)
    return match.lastgroup if match else None


def unpacked(stream: IO[bytes], name: str = "") -> io.BufferedReader:
    """Return the stream, unpacked if its first bytes or its name say that it is compressed."""
    start = stream.read(_SIGNATURE_LENGTH)
    pieces: Iterator[bytes] = chain([start], pieces_of(stream))
    if start.startswith(_DICTIONARY_FRAME):
        frame = stream.read(min(int.from_bytes(start[4:], "little"), _LARGEST_DICTIONARY))
        if compression_of(frame):
            frame = joined(_unpack([frame], "Zstandard"), _LARGEST_DICTIONARY)
        pieces = _unpack(pieces_of(stream), "Zstandard", dictionary=frame)
    elif method := compression_of(start) or (name.lower().endswith(".br") and "Brotli"):
        pieces = _unpack(pieces, method)
    return io.BufferedReader(_PieceReader(pieces))


def decompressed(pieces: Iterable[bytes], content_encoding: str) -> Iterator[bytes]:
    """Undo an HTTP body's `Content-Encoding`.

    Like browsers, this ignores an unknown coding, and whatever a server adds after the end.
    """
    codings = (coding.strip().removeprefix("x-") for coding in content_encoding.lower().split(","))
    methods = [_HTTP_CODINGS[coding] for coding in codings if coding in _HTTP_CODINGS]
    if len(methods) > _MOST_CODINGS:
        raise InputError(f"the reply names {len(methods):,} content codings, which is too many")
    for method in reversed(methods):
        pieces = _unpack(pieces, method, ignore_rest=True)
    return iter(pieces)


def readable_codings() -> list[str]:
    """List the codings for `Accept-Encoding`, which are those whose package is installed."""
    codings = ["gzip", "deflate"]
    for coding in ("br", "zstd"):
        with suppress(ImportError, TypeError):  # An old Brotli cannot limit its output.
            _decompressor(_HTTP_CODINGS[coding]).decompress(b"", 1)
            codings.append(coding)
    return codings


def pieces_of(stream: Any) -> Iterator[bytes]:
    """Yield the stream's bytes in pieces, each as soon as it arrives, since a pipe may be slow."""
    return iter(partial(getattr(stream, "read1", stream.read), _PIECE), b"")


def joined(pieces: Iterable[bytes], max_bytes: int) -> bytes:
    """Join at most `max_bytes` + 1 bytes. The extra byte shows that there were more."""
    kept, room = [], max_bytes + 1
    for piece in pieces:
        kept.append(piece[:room])
        if (room := room - len(piece)) <= 0:
            break
    return b"".join(kept)


def _unpack(
    pieces: Iterable[bytes], method: str, ignore_rest: bool = False, dictionary: bytes = b""
) -> Iterator[bytes]:
    """Unpack the pieces. They may hold several streams in a row, with padding between them."""
    decompressor, data = None, b""
    for arrived in chain(filter(None, pieces), [b""]):
        data += arrived
        while data or (decompressor and not (decompressor.eof or decompressor.needs_input)):
            if decompressor and decompressor.eof:
                data = data.lstrip(b"\0\r\n\t ")
                if not data or (arrived and len(data) < _SIGNATURE_LENGTH):
                    break  # More bytes are needed to tell what follows.
                if compression_of(data) != method:
                    if ignore_rest:
                        return
                    raise InputError(f"the {method} data is damaged: something else follows it")
                decompressor = None
            try:
                decompressor = decompressor or _decompressor(method, dictionary)
                piece = decompressor.decompress(data, _PIECE)
            except (MemoryError, ImportError):
                raise
            except Exception as error:  # Each library has an error class of its own.
                raise InputError(f"the {method} data is damaged") from error
            if piece:
                yield piece
            data = decompressor.unused_data if decompressor.eof else b""
    if decompressor and not decompressor.eof:
        raise InputError(f"the {method} data is damaged: it is cut off")


def _decompressor(method: str, dictionary: bytes = b"") -> Any:
    if method == "bzip2":
        return import_module("bz2").BZ2Decompressor()
    if method == "xz":
        return import_module("lzma").LZMADecompressor()
    with needs_extra("compression"):
        if method == "Zstandard":
            zstd = import_module(_ZSTD_MODULE)
            return zstd.ZstdDecompressor(zstd.ZstdDict(dictionary) if dictionary else None)
        return _Brotli() if method == "Brotli" else _Zlib(is_gzip=method == "gzip")


class _Zlib:
    """Gives zlib the interface that the decompressors of bz2, lzma and zstd share."""

    eof, needs_input, unused_data = False, True, b""

    def __init__(self, is_gzip: bool) -> None:
        self._inner = zlib.decompressobj(16 + zlib.MAX_WBITS) if is_gzip else None

    def decompress(self, data: bytes, max_length: int) -> bytes:
        if self._inner is None:  # Servers send "deflate" both with and without zlib's header.
            has_header = data[0] & 0x0F == zlib.DEFLATED
            self._inner = zlib.decompressobj(zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)
        piece = self._inner.decompress(self._inner.unconsumed_tail + data, max_length)
        self.eof, self.unused_data = self._inner.eof, self._inner.unused_data
        self.needs_input = len(piece) < max_length
        return piece


class _Brotli:
    """Gives Brotli the interface that the decompressors of bz2, lzma and zstd share."""

    eof, needs_input, unused_data = False, True, b""

    def __init__(self) -> None:
        self._inner = import_module("brotli").Decompressor()

    def decompress(self, data: bytes, max_length: int) -> bytes:
        waiting = self.unused_data + data
        output = bytearray()
        while len(output) < max_length and not self._inner.is_finished():
            # Brotli's decompressor fails if it is given a byte past the end of the data. So it gets
            # the last bytes one at a time, and only after it has handed out all its output.
            if not (piece := self._inner.process(b"", output_buffer_limit=max_length)):
                if not waiting:
                    break
                size = max(len(waiting) - _BROTLI_TAIL, 1)
                piece = self._inner.process(waiting[:size], output_buffer_limit=max_length)
                waiting = waiting[size:]
            output += piece
        self.eof, self.unused_data = self._inner.is_finished(), waiting
        self.needs_input = len(output) < max_length
        return bytes(output)


class _PieceReader(io.RawIOBase):
    """Presents an iterator of pieces as a file."""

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
