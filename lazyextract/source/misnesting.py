"""Quick signs that libxml2 has nested a page unlike a browser, and the quickest repairs."""

import re
from collections import deque
from collections.abc import Iterable, Mapping
from itertools import islice

from .nesting import (
    BLOCKS,
    CLOSED_BY_A_SIBLING,
    FOREIGN,
    FORMATTING,
    HEADINGS,
    ITEM_SCOPE,
    LEAVES_FOREIGN,
    OPTIONS,
    ROW_GROUPS,
    SPECIAL,
    TABLE_CHILDREN,
    TABLE_FRAME,
    TABLE_PARTS,
)
from .tree import Element

_IGNORED_END_TAG = re.compile(r"(?:Opening and ending tag (mismatch)|Unexpected end tag ): (\S+)")
_NEED_BALANCING = FORMATTING | FOREIGN | {"select", "template"}
_CLOSE_DIVS = SPECIAL - TABLE_PARTS - {"div", "p", "table"}
# These are seldom needed, and so are compiled then.
_WRONG_HEADING_END = rb"(?i)<h([1-6])(?:[^<]++|<(?!/?h[1-6]))*+</h(?!\1)"
_JOINS_WORDS = (
    rb"</[pP](?<=\S...)\s*+>(?=(?i:</?(?:[abiu]|em|font|span|strong)\b[^<>]*+>){0,4}+[^\s<])"
)
_BOX_TAG = rb"""(?isx) <(?: (/?)(div|table|%b)(?=[\s>]) | !--(?:-?>|.*?(?:-->|\Z))
    | script[\s>](?:[^<]++|<(?!/script))*+ | textarea[\s>](?:[^<]++|<(?!/textarea))*+ )"""
_LAST_BLOCK_TAG = rb"(?is).*<(/?(?:%b))\b[^<>]*+>" % "|".join(BLOCKS | TABLE_PARTS).encode()
_LINK_TAG = rb"<(/?)[aA][\s>]"
_LOOKED_BACK = 2000  # bytes, for the start of a paragraph
_MOST_OPEN_BOXES = 64  # compared with one end tag

_USUAL_PARENTS = {
    "li": {"ul", "ol"},
    "dd": {"dl"},
    "dt": {"dl"},
    "td": {"tr"},
    "th": {"tr"},
    "tr": {"table", *ROW_GROUPS},
    **{name: {"table"} for name in ("caption", *ROW_GROUPS)},
}
# What browsers close an element for, and libxml2 does not.
_CLOSERS = {
    "p": BLOCKS,
    "button": {"button"},
    "form": {"form"},
    "select": (LEAVES_FOREIGN | SPECIAL | {"a", "input", "textarea"}) - OPTIONS - {"button"},
    **dict.fromkeys(("rp", "rt"), frozenset(("rb", "rp", "rt"))),
    **dict.fromkeys(HEADINGS, HEADINGS),
    **dict.fromkeys(FOREIGN, LEAVES_FOREIGN),
}
# In SVG these hold tags, but for libxml2 they hold text up to their own end tag.
_RAW_IN_SVG = ("script", "style", "title")
WATCHED = (*_USUAL_PARENTS, *_CLOSERS, *_RAW_IN_SVG, "table")


def patched(data: bytes, messages: Iterable[str]) -> bytes | None:
    """The page with the end tags put right that libxml2 says it ignored, and browsers do not.

    One page in ten has such a tag. None where only `balanced`, which is far slower, can help.
    """
    ignored = {match.groups() for match in map(_IGNORED_END_TAG.match, messages) if match}
    blocked = {name for is_open, name in ignored if is_open}
    strays = {name for is_open, name in ignored if not is_open}
    if blocked & _NEED_BALANCING or strays & {"td", "th"}:
        return None
    if strays & HEADINGS and re.search(_WRONG_HEADING_END, data):
        return None
    if "br" in strays:
        data = re.sub(rb"</[bB][rR]\b", b"<br", data)
    if "p" in strays | blocked:
        data = re.sub(_JOINS_WORDS, _spaced_if_stray, data)
    return _with_divs_closed(data, blocked & _CLOSE_DIVS) if blocked & _CLOSE_DIVS else data


def _spaced_if_stray(end_tag: re.Match[bytes]) -> bytes:
    """A `</p>` that closes nothing still parts words. Any change costs a second parse."""
    data, end = end_tag.string, end_tag.start()
    last = re.match(_LAST_BLOCK_TAG, data[max(0, end - _LOOKED_BACK) : end])
    is_parted = last and (last[1].lower() == b"p" or last.end() == last.endpos)
    return end_tag[0] if is_parted else b"</p> "


def _with_divs_closed(data: bytes, names: set[str]) -> bytes:
    """libxml2 ignores `</section>` and its like while a `<div>` within is open."""
    pieces: list[bytes] = []
    copied = 0
    opened: deque[bytes] = deque(maxlen=_MOST_OPEN_BOXES)  # innermost first
    for tag in re.finditer(_BOX_TAG % "|".join(sorted(names)).encode(), data):
        if not (name := tag[2] and tag[2].lower()):
            continue
        if not tag[1]:
            opened.appendleft(name)
        elif opened and opened[0] == name:
            opened.popleft()
        elif name in opened and b"table" not in islice(opened, opened.index(name)):
            within = [opened.popleft() for _ in range(opened.index(name) + 1)][:-1]
            pieces += data[copied : tag.start()], b"</div>" * within.count(b"div")
            copied = tag.start()
    return b"".join([*pieces, data[copied:]])


def needs_balancing(data: bytes, root: Element, by_tag: Mapping[str, list[Element]]) -> bool:
    """Whether the `WATCHED` elements show a missing end tag, which libxml2 does not report."""
    for tag, usual in _USUAL_PARENTS.items():
        parents = {element.getparent(): element for element in by_tag[tag]}
        for parent, element in parents.items():
            if parent is not None and parent.tag not in usual and _is_misplaced(element):
                return True
    return (
        any(_has_stray_content(row, 0) for row in by_tag["tr"])
        or any(_has_stray_content(table, end) for table in by_tag["table"] for end in (0, -1))
        or any(_has_swallowed_svg_end(inner) for tag in _RAW_IN_SVG for inner in by_tag[tag])
        or any(_holds_closer(tag, by_tag[tag]) for tag in _CLOSERS if by_tag[tag])
        or _has_unclosed_link(data, root)
    )


def _has_unclosed_link(data: bytes, root: Element) -> bool:
    """A link within a link does no harm if both are closed, as in many teasers."""
    # Links are too many to index. In a predicate, the search stops at the first match.
    if not root.xpath("self::*[descendant::a/descendant::a]"):
        return False
    # Both are counted in the markup, so that the links in scripts and comments cancel out.
    tags = re.findall(_LINK_TAG, data)
    return 2 * tags.count(b"/") < len(tags)


def _has_swallowed_svg_end(element: Element) -> bool:
    return next(element.iterancestors("svg"), None) is not None and "</svg" in (element.text or "")


def _holds_closer(tag: str, elements: list[Element]) -> bool:
    searched: set[Element] = set()
    for element in filter(len, elements):
        # What is left open holds all that follows. A block closes even a <p> with an end tag.
        may_be_open = tag == "p" or (element.tail is None and element.getnext() is None)
        if may_be_open and element not in searched:
            inner = {descendant.tag for descendant in element.iterdescendants()}
            if not inner.isdisjoint(_CLOSERS[tag]) and (tag != "p" or _hides_elements(element)):
                return True
            if tag in inner:
                searched.update(element.iter(tag))
    return False


def _is_misplaced(element: Element) -> bool:
    """For a list item or a part of a table that does not have its usual parent."""
    if not (siblings := CLOSED_BY_A_SIBLING.get(str(element.tag))):
        return True
    nearest = next(element.iterancestors(*ITEM_SCOPE), None)
    return nearest is not None and nearest.tag in siblings


def _has_stray_content(element: Element, index: int) -> bool:
    """Whether a table has something outside its cells, at its start (0) or at its end (-1)."""
    while element.tag in TABLE_FRAME:
        if (element.text or "").strip():
            return True
        if not len(element):
            break
        element = element[index]
        if element.tag not in TABLE_CHILDREN or (element.tail or "").strip():
            return True
    return False


def _hides_elements(paragraph: Element) -> bool:
    """Many pages have blocks in a paragraph. That does no harm unless something there hides."""
    from ..page.roles import SKIP, TAG_ROLES, class_role, is_hidden

    return any(
        TAG_ROLES.get(str(element.tag)) == SKIP
        or class_role(element.get("class", ""))
        or is_hidden(element)
        for element in filter(len, paragraph.iter())
    )
