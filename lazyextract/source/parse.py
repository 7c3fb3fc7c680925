"""A page's markup as the tree that a browser would build."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

from lxml import etree

from .decode import is_presumably_utf8, to_utf8
from .limits import has_crowded_tag
from .misnesting import WATCHED, needs_balancing, patched
from .shadow import attach_shadow_roots, is_shadow_root
from .tree import Element

_INDEXED = (*WATCHED, "base", "link", "meta", "template")
_PAGE_END = re.compile(rb"</(?:body|html)\s*+>", re.IGNORECASE)
_LAST_BYTES = 4096
_MOST_LOGGED = 100  # errors; libxml2 keeps quiet about the rest
_HEAD_LANDMARK = re.compile(rb"<(?i:(!--)|(script|style)[\s>]|/head\s*+>|body[\s>])")
_RAW_TEXT_END = {
    b"!--": re.compile(rb"-->"),
    b"script": re.compile(rb"</(?i:script)"),
    b"style": re.compile(rb"</(?i:style)"),
}
_HTML_LANG = re.compile(rb"""<html\s[^<>]{0,1000}?\blang=["']?([\w-]{2,35})""", re.IGNORECASE)


class Parsed(NamedTuple):
    root: Element
    by_tag: dict[str, list[Element]]
    """The elements with the `_INDEXED` tags. One scan for all costs little more than for one."""


def parse(html: str | bytes, encoding: str | None = None) -> Element:
    """The root element; an empty `<html>` where the page has none."""
    return parse_indexed(html, encoding).root


def parse_indexed(html: str | bytes, encoding: str | None = None) -> Parsed:
    if isinstance(html, bytes) and is_presumably_utf8(html, encoding):
        with suppress(UnicodeDecodeError):
            return _parse_utf8(html, is_valid=False)
    return _parse_utf8(to_utf8(html, encoding), is_valid=True)


def indexed(root: Element) -> Parsed:
    by_tag: dict[Any, list[Element]] = {tag: [] for tag in _INDEXED}
    for element in root.iter(_INDEXED):
        by_tag[element.tag].append(element)
    return Parsed(root, by_tag)


def head_end(data: bytes) -> int | None:
    """Where the head ends, or None if it has not ended within `data`."""
    position = 0
    while landmark := _HEAD_LANDMARK.search(data, position):
        opener = landmark[1] or landmark[2]
        if not opener:
            return landmark.start()
        if not (closer := _RAW_TEXT_END[opener.lower()].search(data, landmark.end())):
            break
        position = closer.end()
    return None


def _parse_utf8(data: bytes, is_valid: bool) -> Parsed:
    """libxml2 is right about most pages, so the slow repair waits for signs of need."""
    root = None if has_crowded_tag(data) else _parse_as_written(data, is_valid)
    if root is None or needs_balancing(data, *(parsed := indexed(root))):
        parsed = indexed(_parse_balanced(data, is_valid))
    if any(map(is_shadow_root, parsed.by_tag["template"])):
        attach_shadow_roots(parsed.root)
        parsed = indexed(parsed.root)
    # Anything in front of <html> makes libxml2 invent a root and ignore the real one's attributes.
    if not parsed.root.attrib and (match := _HTML_LANG.search(data, 0, 20_000)):
        parsed.root.set("lang", match[1].decode())
    return parsed


def _parse_as_written(data: bytes, is_valid: bool) -> Element | None:
    """None where libxml2 gave up, or reports markup that no quick patch puts right."""
    # Its limit of 256 levels also bounds the time that each stray end tag can take.
    parser = _parser(huge_tree=False)
    data = _without_page_end(data) or b" "
    root = etree.fromstring(data, parser)
    errors = list(parser.error_log)
    if root is None or len(errors) >= _MOST_LOGGED:
        return None
    for error in errors:
        if error.type == etree.ErrorTypes.ERR_INVALID_ENCODING and not is_valid:
            data.decode()
        elif error.level == etree.ErrorLevels.FATAL:
            return None
    if _is_cut_short(root) or not (better := patched(data, (error.message for error in errors))):
        return None
    return root if better == data else etree.fromstring(better, _parser(huge_tree=True))


def _parse_balanced(data: bytes, is_valid: bool) -> Element:
    from .balance import balanced

    if not is_valid:
        data.decode()
    root = etree.fromstring(balanced(data) or b" ", _parser(huge_tree=True))
    return etree.Element("html") if root is None else root


def _parser(huge_tree: bool) -> etree.HTMLParser:
    # A new one for each page: a shared parser makes threads wait for each other.
    return etree.HTMLParser(
        encoding="utf-8",
        huge_tree=huge_tree,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )


def _without_page_end(data: bytes) -> bytes:
    """libxml2 puts what follows `</body>` or `</html>` out of reach, and many pages go on."""
    if (start := data.rfind(b"</body>")) < 0:
        start = max(0, len(data) - _LAST_BYTES)
    rest = _PAGE_END.sub(b"", data[start:])
    return data if rest.isspace() or not rest else b"".join((memoryview(data)[:start], rest))


def _is_cut_short(root: Element) -> bool:
    """Whether an earlier `</body>` or `</html>` has left something outside the body."""
    body = next(root.iterchildren("body"), None)
    is_followed = body is not None and (body.getnext() is not None or (body.tail or "").strip())
    return bool(is_followed) or root.getnext() is not None
