"""What may be given as a page, and clear refusals for the rest."""

import io
import os
import re
import zlib
from typing import BinaryIO

from lxml import etree

from ..errors import InputError
from .decode import signed_codec
from .tree import Element

Source = str | bytes | Element

_MAGIC = {
    rb"\s*%PDF-": "a PDF",
    rb"\x89PNG\r\n": "a PNG image",
    rb"\xff\xd8\xff": "a JPEG image",
    rb"GIF8[79]a": "a GIF image",
    rb"RIFF....WEBP": "a WebP image",
    rb"II\*\x00|MM\x00\*": "a TIFF image",
    rb"BM....\x00{4}": "a BMP image",
    rb"\x00\x00\x01\x00": "an icon image",
    rb"\x00...ftyp": "a video or an AVIF or HEIC image",
    rb"RIFF....(?:WAVE|AVI )|OggS\x00|ID3[\x02-\x04]|\x1aE\xdf\xa3": "audio or video",
    rb"PK\x03\x04": "a ZIP archive or office document",
    rb"\xd0\xcf\x11\xe0": "an office document",
    rb"<\?xml[^<>]*+>\s*+(?:<![^<>]*+>\s*+)*+<svg\s": "an SVG image",
    rb"\xfd7zXZ|\x28\xb5\x2f\xfd|BZh\d1AY|7z\xbc\xaf": "compressed data",
    rb"\x1f\x8b\x08": "gzip data (Document.from_file unpacks it)",
}
_ANY_MAGIC = re.compile(b"|".join(b"(%b)" % magic for magic in _MAGIC), re.DOTALL)
_URL = re.compile(r"(?:https?://|www\.)[^\s<]+", re.IGNORECASE)
_PATH = re.compile(r"(?:file:|~?/|\.\.?[/\\]|[a-z]:\\)\S*|.*\.(?:[sx]?html?|gz)", re.IGNORECASE)
_COMMON_TAG = re.compile(rb"<(?:!doctype|html|head|body|meta|title|div|p>)", re.IGNORECASE)
_CONTROLS = bytes((*range(1, 9), *range(14, 27), *range(28, 32)))  # a tenth of all bytes
_SNIFFED = 1024  # bytes
_MOST_CONTROLS = 40  # among the sniffed bytes; compressed data has about 100, and text none
_LONGEST_ADDRESS = 4096
_READ_SIZE = 2**20


def checked(html: object, max_bytes: int) -> Source:
    """The page as given, once its type, size and first bytes are those of HTML."""
    if isinstance(html, etree._ElementTree):
        html = html.getroot()
    if isinstance(html, etree._Element):
        return html
    if isinstance(html, os.PathLike):
        raise InputError(f"{html} is a path, not HTML: use Document.from_file")
    if isinstance(html, bytearray | memoryview):
        html = bytes(html)
    if not isinstance(html, str | bytes):
        raise InputError(f"expected HTML as str, bytes or an lxml tree, got {type(html).__name__}")
    if _is_larger(html, max_bytes):
        raise InputError(f"the page is larger than max_bytes ({max_bytes:,} bytes)")
    start = html[:_SNIFFED]
    refuse_binary(start if isinstance(start, bytes) else start.encode("latin-1", "replace"))
    if len(html) < _LONGEST_ADDRESS:
        _refuse_address(html)
    return html


def refuse_binary(start: bytes) -> None:
    """Raise if these are the first bytes of a format other than HTML."""
    if (match := _ANY_MAGIC.match(start)) and match.lastindex:
        raise InputError(f"the input is {list(_MAGIC.values())[match.lastindex - 1]}, not HTML")
    start = start[:_SNIFFED]
    controls = len(start) - len(start.translate(None, _CONTROLS))
    if controls > _MOST_CONTROLS and not signed_codec(start) and not _COMMON_TAG.search(start):
        raise InputError("the input is binary or compressed data, not HTML")


def read_file(path: str | os.PathLike[str], max_bytes: int) -> bytes:
    """The file's bytes, unpacked if gzipped; at most one more than `max_bytes` of them."""
    with open(os.path.expanduser(path), "rb") as file:
        return read_stream(file, max_bytes, os.fspath(path))


def read_stream(stream: BinaryIO, max_bytes: int, name: str = "the input") -> bytes:
    """Like `read_file`, for a stream that is already open."""
    data = _read_up_to(stream, max_bytes + 1)
    if not data.startswith(b"\x1f\x8b") or len(data) > max_bytes:
        return data
    import gzip

    try:
        return _read_up_to(gzip.GzipFile(fileobj=io.BytesIO(data)), max_bytes + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{name} is a damaged gzip file: {error}") from error


def _read_up_to(stream: BinaryIO | io.BufferedIOBase, limit: int) -> bytes:
    # In pieces, because read(limit) would allocate the whole limit for even the smallest page.
    pieces = []
    while piece := stream.read(min(limit, _READ_SIZE)):
        pieces.append(piece)
        limit -= len(piece)
    return b"".join(pieces)


def _is_larger(html: str | bytes, max_bytes: int) -> bool:
    if isinstance(html, str) and len(html) <= max_bytes < 4 * len(html):
        html = html.encode(errors="replace")
    return len(html) > max_bytes


def _refuse_address(html: str | bytes) -> None:
    text = (html if isinstance(html, str) else html.decode(errors="replace")).strip()
    if "<" in text:
        return
    if _URL.fullmatch(text):
        raise InputError(f"{text!r} is a URL, not HTML: use Document.from_url")
    # Bytes may come from a stranger's server, who must not learn which files exist here.
    if isinstance(html, str) and (_PATH.fullmatch(text) or os.path.isfile(text)):
        raise InputError(f"{text!r} is a file path, not HTML: use Document.from_file")
