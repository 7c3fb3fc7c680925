"""Finds code blocks without a `<pre>`, and the title bars and line numbers of any code block."""

import re
from collections.abc import Iterator
from itertools import islice

from ..page.roles import BOX, CODE, HEADINGS, SKIP, TAG_ROLES, is_named_code
from ..page.scan import Scan
from ..source.nodes import Nodes
from .code import code_text, counts_up, is_line, language_bar

_ONE_LINE_TAGS = HEADINGS | {"a", "th"}
_PROSE_TAGS = HEADINGS | {"pre", "p", "img", "ul", "dl", "input", "blockquote", "th"}
_FEWEST_TOKENS = 3  # This many coloured pieces show that a highlighter was at work.
_SAMPLE = 60  # This many elements are enough to judge a subtree by.
_TOKEN_NAME = re.compile(r"hljs-|token|mtk\d|syntax|keyword|(?:^|\s)(?:pl|cm|tok|sh)[-_]")
_CODE_SIGN = re.compile(r"[{}=]|\w\(|\);|</\w|\s--?[a-z]")
# Code has a `_CODE_SIGN` at least once in this many characters. Prose has far fewer.
_PER_SIGN = 80
_AS_BLOCK = re.compile(r"(?:^|\s)block(?:\s|$)|display:\s?block")
_AS_TYPED = re.compile(r"white-space:\s?pre|whitespace-pre")
_MONOSPACE = re.compile(r"monospace|courier|consolas|font-mono", re.IGNORECASE)


def code_roles(scan: Scan, root: int) -> dict[int, int]:
    """The roles that the walk must give to elements in and around code blocks.

    A code block that has `<code>` but no `<pre>` gets `CODE`. The title bar and the line numbers of
    any code block get `SKIP`.
    """
    roles: dict[int, int] = {}
    judged: set[int] = set()
    for node in scan.nodes.find(("pre", "code", "tt"), root):
        is_pre = scan.nodes.tags[node] == "pre"
        if (block := node if is_pre else _block_of(scan, node, judged)) >= 0:
            if not is_pre:
                roles[block] = CODE
            roles |= dict.fromkeys(_gutters(scan.nodes, block), SKIP)
            if (bar := language_bar(scan, block)) >= 0:
                roles[bar] = SKIP
    return roles


def bare_code(scan: Scan, box: int) -> int:
    """The node of the code block in a box whose class or style hints at code, or else -1."""
    nodes, looks = scan.nodes, _looks(scan, box)
    is_named = is_named_code(scan.classes(box))
    if nodes.tags[box] in ("body", "html", *HEADINGS) or not (is_named or _MONOSPACE.search(looks)):
        return -1
    inside = range(box + 1, nodes.ends[box])[:_SAMPLE]
    if any(nodes.tags[n] in _PROSE_TAGS and not _is_one_of_lines(scan, n) for n in inside):
        return -1
    if _AS_TYPED.search(looks) and (is_named or "monospace" in looks):
        return box
    for holder in (box, *inside):
        children = nodes.children(holder)[:_SAMPLE]
        is_lines = len(children) > 1 and all(is_line(scan, child) for child in children)
        is_highlighted = is_named and _is_highlighted(scan, holder, children)
        if is_lines or is_highlighted or _is_typed(scan, holder, children):
            return holder if _is_box_or_code(nodes, holder) else box
    return -1


def _is_box_or_code(nodes: Nodes, node: int) -> bool:
    return nodes.tags[node] == "code" or TAG_ROLES.get(nodes.tags[node]) == BOX


def _opening(nodes: Nodes, node: int) -> str:
    return "".join(islice(nodes.texts(node), _SAMPLE))[: _SAMPLE * _PER_SIGN]


def _looks(scan: Scan, node: int) -> str:
    return f"{scan.classes(node)} {scan.nodes.get(node, 'style')}"


def _is_one_of_lines(scan: Scan, node: int) -> bool:
    beside = (scan.nodes.previous(node), scan.nodes.next(node))
    return is_line(scan, node) and any(other >= 0 and is_line(scan, other) for other in beside)


def _gutters(nodes: Nodes, block: int) -> Iterator[int]:
    """The elements beside a block that hold the numbers of its lines."""
    for beside in (nodes.previous(block), nodes.next(block)):
        if beside >= 0 and nodes.tags[beside] in ("div", "span"):
            first = " ".join(islice(nodes.texts(beside), 4)).split(maxsplit=2)[:2]
            may_count = not first or counts_up(first)
            words = " ".join(nodes.texts(beside)).split() if may_count else []
            if len(words) > 1 and counts_up(words):
                yield beside


def _is_typed(scan: Scan, holder: int, children: list[int]) -> bool:
    """Whether the element has several lines, and the punctuation of code."""
    nodes = scan.nodes
    tags = {nodes.tags[child] for child in children}
    own = "".join([nodes.text(holder), *map(nodes.tail, children)]).strip()
    is_rows = len(children) > 1 and not own and tags in ({"li"}, {"tr"}, {"div"})
    if is_rows and tags == {"div"} and len(set(map(scan.classes, children))) > 1:
        return False  # Rows with different classes are a title bar and the code under it.
    if not (is_rows or "br" in tags or "\n" in own):
        return False
    text = _opening(nodes, holder)
    return len(_CODE_SIGN.findall(text)) * _PER_SIGN > len("".join(text.split()))


def _is_highlighted(scan: Scan, holder: int, children: list[int]) -> bool:
    """Whether the element holds coloured tokens."""
    nodes = scan.nodes
    if nodes.tags[holder] in ("span", "code"):
        return False
    names = (scan.classes(child) for child in children if nodes.tags[child] == "span")
    return sum(bool(_TOKEN_NAME.search(name)) for name in names) >= _FEWEST_TOKENS


def _block_of(scan: Scan, code: int, judged: set[int]) -> int:
    """The code block that this `<code>` makes up or opens, or -1 if it is inline code."""
    nodes = scan.nodes
    if (parent := nodes.parents[code]) < 0 or nodes.tail(code).strip():
        return -1
    tag, before = nodes.tags[parent], nodes.previous(code)
    if tag in _ONE_LINE_TAGS or TAG_ROLES.get(tag) != BOX:
        return -1
    if (nodes.text(parent) if before < 0 else nodes.tail(before)).strip():
        return -1
    if tag == "td" and (nodes.previous(parent) >= 0 or nodes.next(parent) >= 0):
        return -1  # A code block would break up the table.
    for holder in reversed(nodes.ancestors(code, 2)) if before < 0 else ():
        if holder not in judged:
            judged.add(holder)
            if _has_a_code_for_each_line(scan, holder):
                return holder
    opens_block = before < 0 or _is_box_or_code(nodes, before)
    return code if opens_block and _is_block(scan, code, tag) else -1


def _is_block(scan: Scan, code: int, parent_tag: str) -> bool:
    nodes = scan.nodes
    tags = nodes.tags[code + 1 : min(nodes.ends[code], code + 1 + _SAMPLE)]
    if "pre" in tags:
        return False
    is_set_apart = _AS_BLOCK.search(_looks(scan, code)) or tags.count("span") >= _FEWEST_TOKENS
    is_last_on_line = (following := nodes.next(code)) < 0 or _is_box_or_code(nodes, following)
    if is_set_apart and is_last_on_line and parent_tag not in ("p", "li", "dt", "dd", "summary"):
        return True
    if "a" in tags or not (tags or "\n" in nodes.text(code)):
        return False
    # A single newline may be only a line wrap in the HTML source. So two are needed, unless a <br>
    # or a style shows that the break is meant.
    is_meant = "br" in tags or "white-space" in nodes.get(code, "style")
    return code_text(scan, code).count("\n") >= (1 if is_meant else 2)


def _has_a_code_for_each_line(scan: Scan, box: int) -> bool:
    nodes = scan.nodes
    if nodes.tags[box] not in ("div", "p", "blockquote", "figure") or nodes.text(box).strip():
        return False
    codes = breaks = 0
    for line in nodes.children(box):
        has_one_child = not nodes.is_leaf(line) and nodes.next(line + 1) < 0
        is_wrapped = nodes.tags[line] == "div" and has_one_child and not nodes.text(line).strip()
        inner = line + is_wrapped
        if (
            nodes.tags[inner] not in ("code", "br")
            or (nodes.tail(line) + nodes.tail(inner)).strip()
        ):
            return False
        if nodes.first(("a", "pre"), inner) >= 0 or "\n" in nodes.text(inner).strip():
            return False
        codes += nodes.tags[inner] == "code"
        breaks += is_wrapped or nodes.tags[inner] == "br" or is_line(scan, inner)
    is_named = is_named_code(scan.classes(box)) or _AS_TYPED.search(_looks(scan, box))
    return codes > 1 and (breaks >= codes - 1 or bool(is_named))
