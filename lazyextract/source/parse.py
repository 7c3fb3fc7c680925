"""Parse a page into the tree that a browser would build.

libxml2 is fast and gets most pages right, so it goes first. Only a page that then shows a fault
is repaired and parsed again.
"""

import re
from contextlib import suppress

from lxml import etree

from ..errors import InputError
from ..lazy import lazy_pattern
from .decode import is_presumably_utf8, to_utf8
from .faults import has_ignored_end_tag, has_unclosed_element, may_have_crowded_tag
from .nodes import Nodes
from .shadow import attach_shadow_roots
from .tree import Element

_PAGE_END = re.compile(rb"</(?:body|html)\s*+>", re.IGNORECASE)
_LAST_BYTES = 4096
_MAX_LOGGED_ERRORS = 100  # libxml2 does not report any further ones.
_HEAD_LANDMARK = lazy_pattern(rb"<(?i:(!--)|(script|style)[\s>]|/head\s*+>|body[\s>])")
_RAW_TEXT_END = {
    b"!--": re.compile(rb"-->"),
    b"script": re.compile(rb"</(?i:script)"),
    b"style": re.compile(rb"</(?i:style)"),
}
_HTML_LANG = lazy_pattern(rb"""<html\s[^<>]{0,1000}?\blang=["']?([\w-]{2,35})""", re.IGNORECASE)


def parse(html: str | bytes, encoding: str | None = None) -> Element:
    """Return the root element, which is an empty `<html>` if the page has no element."""
    return parse_nodes(html, encoding).root


def parse_nodes(html: str | bytes, encoding: str | None = None) -> Nodes:
    """Parse the page, and return the table of its elements. The table's `root` is the tree."""
    if isinstance(html, bytes) and is_presumably_utf8(html, encoding):
        # libxml2 reports invalid UTF-8 itself, so no separate pass has to check the bytes.
        with suppress(UnicodeDecodeError):
            return _parse_utf8(html)
    return _parse_utf8(to_utf8(html, encoding))


def head_end(data: bytes) -> int | None:
    """Return the position where the head ends, or None if it does not end within `data`."""
    position = 0
    while landmark := _HEAD_LANDMARK.search(data, position):
        opener = landmark[1] or landmark[2]
        if not opener:
            return landmark.start()
        if not (closer := _RAW_TEXT_END[opener.lower()].search(data, landmark.end())):
            break
        position = closer.end()
    return None


def _parse_utf8(data: bytes) -> Nodes:
    """Parse the bytes, or raise UnicodeDecodeError if they are not valid UTF-8."""
    root = None if may_have_crowded_tag(data) else _parse_as_written(data)
    if root is None or has_unclosed_element(data, nodes := Nodes(root)):
        nodes = Nodes(_parse_repaired(data))
    root = nodes.root
    if attach_shadow_roots(nodes):
        nodes = Nodes(root)
    # Anything in front of <html> makes libxml2 invent a root and ignore the real one's attributes.
    if not root.attrib and (match := _HTML_LANG.search(data, 0, 20_000)):
        root.set("lang", match[1].decode())
    return nodes


def _parse_as_written(data: bytes) -> Element | None:
    """Parse with libxml2 alone. Return None if it gives up, or if the page needs repair."""
    # libxml2's default limit of 256 levels also bounds the time that each stray end tag takes.
    parser = _parser(huge_tree=False)
    root = etree.fromstring(_without_page_end(data) or b" ", parser)
    errors = list(parser.error_log)
    if root is None or len(errors) >= _MAX_LOGGED_ERRORS:
        return None
    if any(error.type == etree.ErrorTypes.ERR_INVALID_ENCODING for error in errors):
        data.decode()
    if any(error.level == etree.ErrorLevels.FATAL for error in errors):
        return None
    if _goes_on_after_body(root) or has_ignored_end_tag(data, [error.message for error in errors]):
        return None
    return root


def _parse_repaired(data: bytes) -> Element:
    from .repair import repaired

    data.decode()
    parser = _parser(huge_tree=True)
    root = etree.fromstring(repaired(data) or b" ", parser)
    if parser.error_log.filter_from_fatals():
        raise InputError("the page has too many misnested tags, too deeply nested")
    return etree.Element("html") if root is None else root


def _parser(huge_tree: bool) -> etree.HTMLParser:
    # Each page gets a new parser, because a shared one makes threads wait for each other.
    return etree.HTMLParser(
        encoding="utf-8",
        huge_tree=huge_tree,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )


def _without_page_end(data: bytes) -> bytes:
    """Remove the last `</body>` and `</html>`, so that what follows them stays in the body."""
    if (start := data.rfind(b"</body>")) < 0:
        start = max(0, len(data) - _LAST_BYTES)
    rest = _PAGE_END.sub(b"", data[start:])
    return data if rest.isspace() or not rest else b"".join((memoryview(data)[:start], rest))


def _goes_on_after_body(root: Element) -> bool:
    """Whether an earlier `</body>` or `</html>` has left something outside the body."""
    body = next(root.iterchildren("body"), None)
    is_followed = body is not None and (body.getnext() is not None or (body.tail or "").strip())
    return bool(is_followed) or root.getnext() is not None
