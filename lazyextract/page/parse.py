"""UTF-8 bytes to a tree that holds the whole page."""

import re
from typing import Any

from lxml import etree

from .limits import CappedBuilder, has_crowded_tag, refuse_stray_end_tags
from .tree import Element

# libxml2 puts what follows </body> or </html> out of reach, and drops a stray </p> or </br>
# without a trace, which glues two words together.
_TROUBLESOME_END_TAG = re.compile(
    rb"""</(?=[BHPbhp])(?i:
        (body|html|br)\s*+>
        | (p)\s*+>(?!\s|\Z|</?(?:p|div|h\d|li|[ou]l|td|blockquote|figure|section)[\s>])
    )""",
    re.VERBOSE,
)
_REPLACEMENTS = {b"body": b"", b"html": b"", b"br": b"<br>", b"p": b"</p> "}
_HEAD_LANDMARK = re.compile(rb"<(?i:(!--)|(script|style)[\s>]|/head\s*+>|body[\s>])")
_RAW_TEXT_END = {
    b"!--": re.compile(rb"-->"),
    b"script": re.compile(rb"</(?i:script)"),
    b"style": re.compile(rb"</(?i:style)"),
}
_HTML_LANG = re.compile(rb"""<html\s[^<>]{0,1000}?\blang=["']?([\w-]{2,35})""", re.IGNORECASE)


def parse(data: bytes) -> Element:
    """The root element; an empty `<html>` where the page has none."""
    refuse_stray_end_tags(data)
    data = _TROUBLESOME_END_TAG.sub(lambda tag: _REPLACEMENTS[(tag[1] or tag[2]).lower()], data)
    root = None if has_crowded_tag(data) else _parse_directly(data)
    if root is None:
        root = _parse_capped(data)
    # Anything in front of <html> makes libxml2 invent a root and ignore the real one's attributes.
    if not root.attrib and (match := _HTML_LANG.search(data, 0, 20_000)):
        root.set("lang", match[1].decode())
    return root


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


def _parse_directly(data: bytes) -> Element | None:
    """None where the page is empty, or nested too deep for libxml2's own tree builder."""
    # A new parser for each page: a shared one makes threads wait for each other.
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True, collect_ids=False
    )
    root = etree.fromstring(data or b" ", parser)
    gave_up = any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log)
    return None if gave_up else root


def _parse_capped(data: bytes) -> Element:
    target: Any = CappedBuilder()  # lxml's stubs ask for methods that a target may leave out
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, target=target)
    root: Element = etree.fromstring(data or b" ", parser)
    return root
