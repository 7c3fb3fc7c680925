"""Loads a page with its URL and charset from a saved file, or from any client's HTTP response.

A file may be compressed, and may be MHTML or Safari's web archive.
"""

import os
import re
from contextlib import suppress
from io import BytesIO
from typing import IO, Any, NamedTuple

from ..errors import InputError, LazyExtractError
from ..lazy import lazy_pattern
from ..urls import is_web_url
from .checks import (
    SNIFFED,
    as_ascii,
    has_end_tag,
    is_mhtml,
    is_web_archive,
    refuse_binary,
    too_large,
)
from .compression import joined, pieces_of, unpacked
from .decode import header_charset, to_utf8

_HTML_START = lazy_pattern(
    rb"<(?:[!?]|(?:html|head|body|title|meta|link|script|style|div|p|br|h\d|table|main|article)\b)",
    re.IGNORECASE,
)


class SavedPage(NamedTuple):
    content: bytes
    url: str | None = None
    encoding: str | None = None


def read_page_file(path: str | os.PathLike[str], max_bytes: int) -> SavedPage:
    with open(os.path.expanduser(path), "rb") as file:
        return read_page_stream(file, max_bytes, os.fspath(path))


def read_page_stream(stream: IO[bytes], max_bytes: int, name: str = "") -> SavedPage:
    """Read a saved page. Its content decides the format, since file names are often wrong."""
    data = joined(pieces_of(unpacked(stream, name)), max_bytes)
    if not data[:64].lstrip().startswith(b"<"):
        data = _as_brotli(data, max_bytes) or data
    if is_mhtml(data):
        return _read_mhtml(data, max_bytes)
    if len(data) > max_bytes:
        raise too_large(max_bytes)
    return _read_web_archive(data) if is_web_archive(data) else SavedPage(data)


def _as_brotli(data: bytes, max_bytes: int) -> bytes | None:
    """The data unpacked as Brotli, or None. Brotli has no signature, so it must be tried."""
    with suppress(LazyExtractError):
        if b"<" in (page := joined(pieces_of(unpacked(BytesIO(data), ".br")), max_bytes)):
            return page
    return None


def _read_mhtml(data: bytes, max_bytes: int) -> SavedPage:
    """Read the page in an MHTML file. `max_bytes` limits the page, not the pictures after it."""
    import email
    from email.errors import CloseBoundaryNotFoundDefect

    try:
        message = email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip())
        parts = list(message.walk())
    except RecursionError as error:
        raise InputError("the MHTML file is damaged") from error
    pages = [part for part in parts if part.get_content_subtype() in ("html", "xhtml+xml")]
    # This parameter names the main page, which may come after the pages of its frames.
    start = message.get_param("start")
    page = min(pages, key=lambda part: bool(start) and part["Content-ID"] != start, default=None)
    is_cut_off = any(isinstance(fault, CloseBoundaryNotFoundDefect) for fault in message.defects)
    is_cut_off = is_cut_off or (page is message and _is_single_part_cut_off(message, data))
    if page is None or page is parts[-1]:
        if len(data) > max_bytes:
            raise too_large(max_bytes)
        if page is None or is_cut_off:
            raise InputError(f"the MHTML file {'is cut off' if is_cut_off else 'holds no page'}")
    content = page.get_payload(decode=True)
    assert isinstance(content, bytes)
    url = _url(page["Content-Location"] or message["Snapshot-Content-Location"] or "")
    return SavedPage(content, url if is_web_url(url) else None, page.get_content_charset())


def _is_single_part_cut_off(message: Any, data: bytes) -> bool:
    """Whether a one-part MHTML file is cut off.

    Such a file has no closing boundary, so only its content can show this.
    """
    page = as_ascii(message.get_payload(decode=True)).lower()
    is_base64 = "base64" in str(message["Content-Transfer-Encoding"]).lower()
    if b"</html" in page or (is_base64 and data.rstrip().endswith(b"=")):
        return False
    return b"<html" in page or (is_base64 and not data.endswith(b"\n"))


def _url(header: Any) -> str:
    """The URL in a MIME header, which may be folded, in raw UTF-8, or encoded by RFC 2047."""
    from email.errors import HeaderParseError
    from email.header import decode_header

    with suppress(HeaderParseError):
        parts = (part for part, _ in decode_header(header))
        header = b"".join(p.encode() if isinstance(p, str) else p for p in parts)
        header = to_utf8(header).decode()
    return "".join(str(header).split())


def _read_web_archive(data: bytes) -> SavedPage:
    import plistlib

    try:
        main = plistlib.loads(data)["WebMainResource"]
        content = b"" + main["WebResourceData"]
    except Exception as error:  # plistlib raises errors of many kinds.
        raise InputError("the file is a damaged web archive, or another property list") from error
    url, encoding = (str(main.get(f"WebResource{key}", "")) for key in ("URL", "TextEncodingName"))
    return SavedPage(content, url if is_web_url(url) else None, encoding or None)


def read_response(response: object) -> tuple[bytes, str | None, str | None, str | None]:
    """Return the body, the URL, the header's charset, and why the response is not a page.

    Each of the last three may be None.
    """
    bodies = (getattr(response, name, None) for name in ("content", "body", "data"))
    body = next((body for body in bodies if isinstance(body, bytes)), None)
    if body is None:
        raise InputError(f"expected a response with a body of bytes, got {type(response).__name__}")
    try:
        url = getattr(response, "url", None)
    except RuntimeError:  # httpx raises this for a response that was built without a request.
        url = None
    headers = getattr(response, "headers", None) or {}
    content_type = headers.get("Content-Type") or headers.get("content-type")
    if isinstance(content_type, bytes):
        content_type = content_type.decode("latin-1")
    status = getattr(response, "status_code", None) or getattr(response, "status", None)
    if isinstance(status, int) and not 200 <= status < 300:
        refusal: str | None = f"the server answered with HTTP {status}, not with the page"
    else:
        refusal = media_type_refusal(content_type or "", body)
    # The charset comes from the header, because requests invents one for its `encoding`.
    charset, media_type = header_charset(content_type), (content_type or "").lower()
    if media_type.startswith("text/plain") and media_type_refusal(media_type, body):
        body, charset = _plain_text_as_html(body, charset), "utf-8"
    return body, str(url) if url else None, charset, refusal


def _plain_text_as_html(body: bytes, charset: str | None) -> bytes:
    """Escape plain text, so that `List<int>` survives. Text that ends in `</html>` stays HTML."""
    refuse_binary(body[:SNIFFED])
    text = to_utf8(body, charset)
    if has_end_tag(text):
        return text
    return b"<pre>" + text.replace(b"&", b"&amp;").replace(b"<", b"&lt;")


def is_partial(status: int | str, content_range: str | None) -> bool:
    """Whether a reply is only part of a page. Some servers send a whole page with status 206."""
    span = re.search(r"\b0-(\d{1,18})/(\d{1,18})", content_range or "")
    return str(status) == "206" and not (span and int(span[1]) + 1 == int(span[2]))


def media_type_refusal(content_type: str, start: bytes | bytearray) -> str | None:
    """Return why a reply with this Content-Type and these first bytes is not a page, or None."""
    media_type = content_type.partition(";")[0].strip().lower()
    opening = as_ascii(bytes(start[:SNIFFED])).lstrip()
    # Servers mislabel pages, so a body that opens with a tag is accepted. Plain text may open
    # with "<" too, so its tag must be one of HTML's, unless too little has arrived to tell.
    is_markup = opening.startswith(b"<") and (
        media_type != "text/plain" or _HTML_START.match(opening) or opening[1:].isalnum()
    )
    if media_type and "html" not in media_type and opening not in (b"", b"<") and not is_markup:
        return f"the server sent {media_type[:80]}, not HTML"
    return None
