"""Pages as they are saved: compressed, as MHTML, or as Safari's web archive."""

import os
from contextlib import suppress
from typing import IO, NamedTuple

from ..errors import InputError, LazyExtractError
from ..urls import is_web_url
from .checks import too_large
from .compression import decompressed, joined, pieces_of, unpacked
from .formats import is_mhtml, is_web_archive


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
