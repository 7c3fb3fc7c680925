"""What may be given as a page."""

import os
import re

from lxml import etree

from ..errors import InputError
from .formats import SNIFFED, refuse_binary, refuse_other_text
from .tree import Element

Source = str | bytes | Element

_URL = re.compile(r"(?:https?://|www\.)[^\s<]+", re.IGNORECASE)
_PATH = r"(?i)(?:file:|~?/|\.\.?[/\\]|[a-z]:\\)\S*|.*\.(?:[msx]?html?|mht|webarchive|gz)"
_LONGEST_ADDRESS = 4096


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
        raise too_large(max_bytes)
    start = html[:SNIFFED]
    if isinstance(start, str):
        start = start.removeprefix("\ufeff").encode("latin-1", "replace")
    refuse_binary(start)
    refuse_other_text(start)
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
    # Bytes may come from a stranger's server, who must not learn which files exist here.
    if isinstance(html, str) and (re.fullmatch(_PATH, text) or os.path.isfile(text)):
        raise InputError(f"{text!r} is a file path, not HTML: use Document.from_file")
