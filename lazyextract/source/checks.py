"""Tells an input's format by its first bytes, and raises a clear error if it is not a page."""

import os
import re

from lxml import etree

from ..errors import InputError
from ..lazy import lazy_pattern
from .compression import compression_of
from .decode import signed_codec
from .tree import Element

Source = str | bytes | Element

_URL = lazy_pattern(r"(?:https?://|www\.)[^\s<]+", re.IGNORECASE)
_PATH = r"(?i)(?:file:|~?/|\.\.?[/\\]|[a-z]:\\)\S*|.*\.(?:[msx]?html?|mht|webarchive|gz)"
_LONGEST_ADDRESS = 4096
_LONGEST_MIME_HEAD = 2**18  # The headers hold the page's URL and title, which can be very long.
SNIFFED = 4096  # The format of a page is judged by this many of its first bytes or characters.
_OPENED_BY_FROM_FILE = "not HTML: Document.from_file opens it"
_OPENED_BY_BATCH = "`lazyextract batch` reads the pages in an archive"
_SIGNATURES = {
    rb"\s*+%PDF-": "a PDF",
    rb"\x89PNG\r\n": "a PNG image",
    rb"\xff\xd8\xff": "a JPEG image",
    rb"GIF8[79]a": "a GIF image",
    rb"RIFF....WEBP": "a WebP image",
    rb"II\*\x00|MM\x00\*": "a TIFF image",
    rb"BM....\x00{4}": "a BMP image",
    rb"\x00\x00\x01\x00": "an icon image",
    rb"<\?xml[^<>]*+>\s*+(?:<![^<>]*+>\s*+)*+<svg\s": "an SVG image",
    rb"\x00...ftyp": "a video or an AVIF or HEIC image",
    rb"RIFF....(?:WAVE|AVI )|OggS\x00|ID3[\x02-\x04]|\x1aE\xdf\xa3": "audio or video",
    rb"\xd0\xcf\x11\xe0|\{\\rtf1": "an office document",
    rb"filedesc://": "an ARC archive (`warcio recompress` makes a WARC file of it)",
    rb"7z\xbc\xaf|Rar!\x1a\x07": "a 7z or RAR archive",
}
_ANY_SIGNATURE = re.compile(b"|".join(b"(%b)" % start for start in _SIGNATURES), re.DOTALL)
_ARCHIVE = re.compile(
    rb"(?P<ZIP>PK\x03\x04|PK\x05\x06)|(?P<WARC>\s*+WARC/\d)|(?s:.{257})(?P<tar>ustar[\0 ])"
)
_MIME_HEADERS = re.compile(
    rb"""(?:\xef\xbb\xbf)?\s*+ (?:[\w-]++:.*+\n(?:[ \t].*+\n)*+)*?
    (?:MIME-Version:|Snapshot-Content-Location:|Content-Type:\s*+multipart/related)""",
    re.IGNORECASE | re.VERBOSE,
)
_PROPERTY_LIST = re.compile(rb"bplist00|<\?xml[^<>]*+>\s*+<(?:!DOCTYPE )?plist\s")
_FEED_OR_SITEMAP = re.compile(
    rb"""\s*+(?:(?:<!--.*?-->|<[?!][^<>]*+>)\s*+)*+
        <(?:\w++:)?(?:rss|feed|RDF|(urlset|sitemapindex))[\s>]
    | \s*+\{.{0,200}?"version"\s*+:\s*+"https?:[\\/]++jsonfeed\.org""",
    re.DOTALL | re.VERBOSE,
)
# This is the markup of "view source" in Firefox, Chrome and Safari.
_SOURCE_VIEW = re.compile(
    rb"""<(?:body\ [^<>]{0,200}?id="viewsource"
        | div\ class="(?:webkit-)?line-gutter-backdrop"
        | td\ class="(?:webkit-)?line-content">(?:<br>|<span\ class="(?:webkit-)?html-))""",
    re.VERBOSE,
)
_COMMON_TAG = lazy_pattern(rb"<(?:!doctype|html|head|body|meta|title|div|p>)", re.IGNORECASE)
# Text does not use these control characters, which are a tenth of all byte values.
_CONTROLS = bytes((*range(1, 9), *range(14, 27), *range(28, 32)))
_MOST_CONTROLS = 40  # In 1,024 bytes, compressed data has about 100 controls and text has none.


def checked(html: object, max_bytes: int) -> Source:
    """Return the page as given, after checking its type, size and first bytes."""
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
        raise too_large(max_bytes)
    start = html[:SNIFFED]
    if isinstance(start, str):
        start = start.removeprefix("\ufeff").encode("latin-1", "replace")
    refuse_binary(start)
    _refuse_other_text(start)
    if len(html) < _LONGEST_ADDRESS:
        _refuse_address(html)
    return html


def too_large(max_bytes: int) -> InputError:
    return InputError(f"the page is larger than max_bytes ({max_bytes:,} bytes)")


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
    # Only a str is tested as a path. Bytes may come from a server, which must not learn which files
    # exist.
    if isinstance(html, str) and (re.fullmatch(_PATH, text) or os.path.isfile(text)):
        raise InputError(f"{text!r} is a file path, not HTML: use Document.from_file")


def archive_format(start: bytes) -> str | None:
    """Return "ZIP", "tar" or "WARC" if these are the first bytes of such an archive."""
    match = _ARCHIVE.match(start)
    return match.lastgroup if match else None


def is_mhtml(start: bytes) -> bool:
    return _MIME_HEADERS.match(start, 0, _LONGEST_MIME_HEAD) is not None


def is_web_archive(start: bytes) -> bool:
    return _PROPERTY_LIST.match(start, 0, SNIFFED) is not None


def as_ascii(start: bytes) -> bytes:
    """Remove a byte-order mark and the zeros of UTF-16, so that tags can be searched for."""
    return start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")


def has_end_tag(page: bytes) -> bool:
    """Whether `</html>` stands near the end, which shows that the page was not cut off."""
    return b"</html" in as_ascii(page[-1024:]).lower()


def refuse_binary(start: bytes) -> None:
    """Raise if these are the first bytes of something other than text."""
    if (match := _ANY_SIGNATURE.match(start)) and match.lastindex:
        kind: str | None = list(_SIGNATURES.values())[match.lastindex - 1]
        raise InputError(f"the input is {kind}, not HTML")
    if method := compression_of(start):
        raise InputError(f"the input is {method} data, {_OPENED_BY_FROM_FILE}")
    if kind := archive_format(start):
        also = " or office document" if kind == "ZIP" else ""
        raise InputError(f"the input is a {kind} archive{also}, not HTML: {_OPENED_BY_BATCH}")
    if is_web_archive(start):
        raise InputError(f"the input is a web archive, {_OPENED_BY_FROM_FILE}")
    start = start[:1024]
    controls = len(start) - len(start.translate(None, _CONTROLS))
    if controls > _MOST_CONTROLS and not signed_codec(start) and not _COMMON_TAG.search(start):
        raise InputError("the input is binary or compressed data, not HTML")


def _refuse_other_text(start: bytes) -> None:
    """Raise if these are the first bytes of a text format that would give nonsense as HTML."""
    start = as_ascii(start)
    if is_mhtml(start):
        raise InputError(f"the input is MHTML, {_OPENED_BY_FROM_FILE}")
    if match := _FEED_OR_SITEMAP.match(start):
        kind = "sitemap" if match[1] else "feed"
        raise InputError(f"a {kind}, not a page: `lazyextract {kind}` reads its pages")
    if _SOURCE_VIEW.search(start):
        raise InputError('the input is a browser\'s "view source" display: save the page itself')
