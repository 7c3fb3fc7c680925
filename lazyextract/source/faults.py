"""Quick tests for pages that would stall libxml2, or that it nests differently from a browser.

A repair costs several times as much as parsing, so the tests ignore faults that cannot change what
is extracted.
"""

import re
from collections.abc import Iterable

from .nodes import Nodes


def _tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


# These groups follow https://html.spec.whatwg.org/multipage/parsing.html#tree-construction.
FORMATTING = _tags("a b big code em font i nobr s small strike strong tt u")
_HEADINGS = _tags("h1 h2 h3 h4 h5 h6")
_BLOCKS = _HEADINGS | _tags("""address article aside blockquote center dd details dialog dir div dl
    dt fieldset figcaption figure footer form header hgroup hr li listing main menu nav ol p
    plaintext pre search section summary table ul xmp""")
_CELLS = _tags("caption td th")
_ROW_GROUPS = _tags("tbody tfoot thead")
_TABLE_PARTS = _CELLS | _ROW_GROUPS | _tags("col colgroup tr")
_HTML_WITHIN_FOREIGN = _tags("annotation-xml desc foreignobject mi mn mo ms mtext")
# A tag inside one of these elements never closes an element outside that one.
_SCOPES = _CELLS | _HTML_WITHIN_FOREIGN | _tags("applet marquee object table template")
_CONTAINERS = _BLOCKS | _SCOPES | _TABLE_PARTS | _tags("button noscript select")
_NEVER_FOREIGN = _HEADINGS | _tags("""b big blockquote br center code dd div dl dt em embed hr i
    img li listing menu meta nobr ol p pre ruby s small span strike strong sub sup table tt u ul var
    td th tr""")

# ----- Before parsing -----

ATTRIBUTE = rb"""[^\s/>][^\s/>=]*+(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|(?!["'])[^\s>]*+)|(?!\s*+=))"""
_MANY_ATTRIBUTES = re.compile(rb"(?:[\s/]*+%b){5000}" % ATTRIBUTE)
_OPENS_VALUE = re.compile(rb"=\s*+\Z")
_WINDOW = 32_768  # A tag that is not much longer than this has too few attributes to be slow.
_LONGEST_LOOK = 2**20


def may_have_crowded_tag(data: bytes) -> bool:
    """Whether a tag seems to have thousands of attributes, which libxml2 reads in quadratic time.

    Only one place in each `_WINDOW` bytes is tested. A script there may be mistaken for a tag.
    """
    for end in range(_WINDOW, len(data), _WINDOW):
        last = data.rfind(b"<", end - _WINDOW, end)
        if last < 0:
            continue
        # This "<" may open the tag, but it may also be inside an attribute's name or value. In case
        # it is inside a quoted value, the search also starts after that value.
        starts = [last]
        for quote in (b'"', b"'"):
            opening = data.rfind(quote, max(0, last - _WINDOW), last)
            if opening > 0 and _OPENS_VALUE.search(data, max(0, opening - 8), opening):
                starts.append(data.find(quote, last, last + _LONGEST_LOOK) + 1)
        for start in starts:
            if _MANY_ATTRIBUTES.match(data, start, start + _LONGEST_LOOK):
                return True
    return False


# ----- In libxml2's error messages -----

_IGNORED_END_TAG = re.compile(
    r"(?:Opening and ending tag mismatch|Unexpected end tag ): (\S+)(?: and (\S+))?"
)
# libxml2 ignores the end tag of one of these elements while a <div> inside it is still open. A
# browser closes both the <div> and the element.
_CLOSE_INNER_ELEMENTS = (
    (_CONTAINERS - _TABLE_PARTS - _tags("div p table")) | FORMATTING | _tags("math svg")
)
# These patterns are seldom needed, so they are compiled at first use.
_WRONG_HEADING_END = rb"(?i)<h([1-6])(?:[^<]++|<(?!/?h[1-6]))*+</h(?!\1)"
_INLINE_TAG = rb"(?i:</?(?:[abiu]|em|font|span|strong)\b[^<>]*+>)"
_END_P_BETWEEN_WORDS = rb"</[pP](?<=\S...)\s*+>(?=%b{0,4}+[^\s<])" % _INLINE_TAG
_END_BR_BEFORE_TEXT = rb"</[bB][rR](?<!<br>....)\s*+/?>(?:\s*+%b){0,4}+\s*+[^<]" % _INLINE_TAG
_LAST_BLOCK_TAG = rb"(?is).*<(/?(?:%b))\b[^<>]*+>" % "|".join(_BLOCKS | _TABLE_PARTS).encode()
_LOOK_BACK = 2000  # The start of a paragraph is looked for within this many bytes.


def has_ignored_end_tag(data: bytes, messages: Iterable[str]) -> bool:
    """Whether libxml2 reports that it ignored an end tag which a browser would act on."""
    blocked: set[str] = set()
    strays: set[str] = set()
    for message in messages:
        # In an open table, a browser ignores the end tag too.
        if (match := _IGNORED_END_TAG.match(message)) and match[2] not in _TABLE_FRAME:
            (blocked if match[2] else strays).add(match[1])
    return bool(
        blocked & _CLOSE_INNER_ELEMENTS
        or strays & {"td", "th"}
        or (strays & _HEADINGS and re.search(_WRONG_HEADING_END, data))
        or ("br" in strays and re.search(_END_BR_BEFORE_TEXT, data))
        or ("p" in strays | blocked and _has_stray_p_between_words(data))
    )


def _has_stray_p_between_words(data: bytes) -> bool:
    """Whether a `</p>` that closes nothing stands between words. A browser starts a line there."""
    for end_tag in re.finditer(_END_P_BETWEEN_WORDS, data):
        end = end_tag.start()
        last = re.match(_LAST_BLOCK_TAG, data[max(0, end - _LOOK_BACK) : end])
        if not last or (last[1].lower() != b"p" and last.end() != last.endpos):
            return True
    return False


# ----- In the tree -----

# Each rule has three columns: the elements that libxml2 leaves open, the start tags at which a
# browser closes them, and the elements inside which those start tags do not close them.
_CLOSING_RULES = (
    (_tags("p"), _BLOCKS, _SCOPES | _tags("button select")),
    (_tags("a"), _tags("a"), _SCOPES),
    (_tags("li"), _tags("li"), _CONTAINERS - _tags("address div p")),
    (_tags("dd dt"), _tags("dd dt"), _CONTAINERS - _tags("address div p")),
    (_tags("button"), _tags("button"), _SCOPES),
    (_tags("form"), _tags("form"), _tags("template")),
    (_tags("rp rt"), _tags("rb rp rt"), _tags("ruby")),
    (_HEADINGS, _HEADINGS, _SCOPES),
    (_tags("math svg"), _NEVER_FOREIGN, _HTML_WITHIN_FOREIGN),
    (
        _tags("select"),
        (_NEVER_FOREIGN | _CONTAINERS | _tags("a input textarea")) - _tags("button hr template"),
        _tags("template"),
    ),
)
_PARAGRAPH, _LINK, _ITEMS = 1, 2, 4 | 8  # The bits of the first four rules.

_TABLE_PARENTS = {
    **dict.fromkeys(("td", "th"), _tags("tr template")),
    "tr": _ROW_GROUPS | _tags("table template"),
    **dict.fromkeys(("caption", *_ROW_GROUPS), _tags("table template")),
}
_TABLE_FRAME = _ROW_GROUPS | _tags("table tr")
_TABLE_CHILDREN = _TABLE_PARTS | _tags("script style template")
_HIDING_TAGS = _tags("audio canvas datalist rp rt rtc svg video")
_HIDING_WORD = re.compile(r"hid|none|-only|invisible|screen-reader|icons|symbols|-\d{4}")


def _rule_bits() -> dict[str, tuple[int, int, int]]:
    """Map each tag to three bit sets, one for each column of `_CLOSING_RULES`.

    A bit is set if the tag stands in that column of the rule with that number.
    """
    bits: dict[str, list[int]] = {}
    for row, rule in enumerate(_CLOSING_RULES):
        for column, tags in enumerate(rule):
            for tag in tags:
                bits.setdefault(tag, [0, 0, 0])[column] |= 1 << row
    return {tag: (opens, closes, shields) for tag, (opens, closes, shields) in bits.items()}


_RULE_BITS = _rule_bits()


def has_unclosed_element(data: bytes, nodes: Nodes) -> bool:
    """Whether the tree shows a missing end tag, which libxml2 does not report."""
    tags, parents = nodes.tags, nodes.parents
    open_rules = [0] * len(tags)
    has_nested_link = False
    for node in range(1, len(tags)):
        parent = parents[node]
        rules = open_rules[parent]
        bits = _RULE_BITS.get(tags[node])
        if bits is not None:
            opens, closes, shields = bits
            broken = rules & closes
            if broken & ~(_PARAGRAPH | _LINK):
                return True
            if broken & _PARAGRAPH and _is_hidden_by_paragraph(nodes, parent):
                return True
            if broken & _LINK:
                has_nested_link = True
            rules &= ~(closes | shields)
            if opens & (_PARAGRAPH | _LINK | _ITEMS) or (opens and _may_be_unclosed(nodes, node)):
                rules |= opens
        open_rules[node] = rules
    return (
        _has_broken_table(nodes)
        or _has_swallowed_svg_end(nodes)
        or (has_nested_link and _has_unclosed_link(data))
    )


def _may_be_unclosed(nodes: Nodes, node: int) -> bool:
    """Whether nothing follows the element in its parent, as when its end tag is missing."""
    return nodes.next(node) < 0 and not nodes.tail(node)


def _is_hidden_by_paragraph(nodes: Nodes, node: int) -> bool:
    """Whether a block that libxml2 wrongly put inside a `<p>` may be hidden there.

    `node` is the block's parent. It and its ancestors up to the `<p>` are checked for hiding.
    """
    while True:
        tag = nodes.tags[node]
        if tag in _HIDING_TAGS or "hidden" in nodes.keys(node):
            return True
        if _HIDING_WORD.search(nodes.get(node, "class") + nodes.get(node, "style")):
            return True
        if tag == "p":
            return False
        node = nodes.parents[node]


def _has_broken_table(nodes: Nodes) -> bool:
    """Whether a part of a table is out of place, or a table has content outside its cells."""
    tags, parents, ends = nodes.tags, nodes.parents, nodes.ends
    for node in nodes.find(_TABLE_PARENTS):
        if tags[parents[node]] not in _TABLE_PARENTS[tags[node]]:
            return True
    for node in nodes.find(_TABLE_FRAME):
        if nodes.text(node).strip():
            return True
        for child in nodes.children(node):
            is_stray = tags[child] not in _TABLE_CHILDREN
            if is_stray and (ends[child] > child + 1 or nodes.text(child).strip()):
                return True
            if nodes.tail(child).strip():
                return True
    return False


def _has_swallowed_svg_end(nodes: Nodes) -> bool:
    """Whether libxml2 read `</svg>` as the text of an unclosed script, style or title."""
    end = 0
    for svg in nodes.find(("svg",)):
        if svg >= end:
            end = nodes.ends[svg]
            for node in range(svg + 1, end):
                if nodes.tags[node] in ("script", "style", "title") and "</svg" in nodes.text(node):
                    return True
    return False


def _has_unclosed_link(data: bytes) -> bool:
    """Whether a link lacks its end tag. Nested links that are both closed do no harm."""
    # Start and end tags are counted in the raw markup. A link in a script or a comment adds one of
    # each, so it does not change the result.
    slashes = re.findall(rb"<(/?)[aA][\s>]", data)
    return 2 * slashes.count(b"/") < len(slashes)
