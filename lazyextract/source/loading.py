"""Pages as they are saved: compressed, as MHTML, or as Safari's web archive."""

import os
import re
from contextlib import suppress
from typing import IO, NamedTuple

from ..errors import InputError, LazyExtractError
from ..urls import is_web_url
from .checks import is_mhtml, is_web_archive, too_large
from .compression import decompressed, joined, pieces_of, unpacked
from .decode import header_charset


class SavedPage(NamedTuple):
    content: bytes
    url: str | None = None
    encoding: str | None = None


def read_page_file(path: str | os.PathLike[str], max_bytes: int) -> SavedPage:
    with open(os.path.expanduser(path), "rb") as file:
        return read_page_stream(file, max_bytes, os.fspath(path))


def read_page_stream(stream: IO[bytes], max_bytes: int, name: str = "") -> SavedPage:
    """Whatever its name, as downloads and pipes rarely have the right one."""
    data = joined(pieces_of(unpacked(stream, name)), max_bytes)
    if not data[:64].lstrip().startswith(b"<"):
        data = _as_brotli(data, max_bytes) or data
    if is_mhtml(data):
        return _read_mhtml(data, max_bytes)
    if len(data) > max_bytes:
        raise too_large(max_bytes)
    return _read_web_archive(data) if is_web_archive(data) else SavedPage(data)


def _as_brotli(data: bytes, max_bytes: int) -> bytes | None:
    """Brotli has no signature, so only trying tells."""
    with suppress(LazyExtractError):
        if b"<" in (page := joined(decompressed([data], "br"), max_bytes)):
            return page
    return None


def _read_mhtml(data: bytes, max_bytes: int) -> SavedPage:
    """Only the page has to fit in `max_bytes`, not the pictures that follow it."""
    import email
    from email.errors import CloseBoundaryNotFoundDefect

    try:
        message = email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip())
        parts = list(message.walk())
    except RecursionError as error:
        raise InputError("the MHTML file is damaged") from error
    pages = [part for part in parts if part.get_content_subtype() in ("html", "xhtml+xml")]
    start = message.get_param("start")  # names the main part, where frames may come first
    page = min(pages, key=lambda part: bool(start) and part["Content-ID"] != start, default=None)
    is_cut_off = any(isinstance(fault, CloseBoundaryNotFoundDefect) for fault in message.defects)
    if page is None or page is parts[-1]:
        if len(data) > max_bytes:
            raise too_large(max_bytes)
        if page is None or is_cut_off:
            raise InputError(f"the MHTML file {'is cut off' if is_cut_off else 'holds no page'}")
    content = page.get_payload(decode=True)
    assert isinstance(content, bytes)
    location = page["Content-Location"] or message["Snapshot-Content-Location"] or ""
    url = "".join(str(location).split())  # a long header is folded into lines
    return SavedPage(content, url if is_web_url(url) else None, page.get_content_charset())


def _read_web_archive(data: bytes) -> SavedPage:
    import plistlib

    try:
        main = plistlib.loads(data)["WebMainResource"]
        content = b"" + main["WebResourceData"]
    except Exception as error:  # plistlib raises whatever its parsing runs into
        raise InputError("the file is a damaged web archive, or another property list") from error
    url, encoding = (str(main.get(f"WebResource{key}", "")) for key in ("URL", "TextEncodingName"))
    return SavedPage(content, url if is_web_url(url) else None, encoding or None)


def read_response(response: object) -> tuple[bytes, str | None, str | None, str | None]:
    """The body, the URL, the header's charset, and why it is no page, if it is none."""
    bodies = (getattr(response, name, None) for name in ("content", "body", "data"))
    body = next((body for body in bodies if isinstance(body, bytes)), None)
    if body is None:
        raise InputError(f"expected a response with a body of bytes, got {type(response).__name__}")
    try:
        url = getattr(response, "url", None)
    except RuntimeError:  # httpx, for a response that was built without a request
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
    # From the header, since requests invents a charset for its `encoding`.
    return body, str(url) if url else None, header_charset(content_type), refusal


def is_partial(status: int | str, content_range: str | None) -> bool:
    """Some servers answer 206 Partial Content with the whole, which its range then shows."""
    span = re.search(r"\b0-(\d{1,18})/(\d{1,18})", content_range or "")
    return str(status) == "206" and not (span and int(span[1]) + 1 == int(span[2]))


def media_type_refusal(content_type: str, start: bytes | bytearray) -> str | None:
    """Why a reply with this Content-Type and these first bytes is no page."""
    media_type = content_type.partition(";")[0].strip().lower()
    # Servers mislabel pages, so a body that opens with a tag gets the benefit of the doubt.
    if media_type and "html" not in media_type and media_type != "text/plain":
        opening = start.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")
        if opening and not opening.startswith(b"<"):
            return f"the server sent {media_type[:80]}, not HTML"
    return None
