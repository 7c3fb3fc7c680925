"""HTML5's tree building, as a rewriting of the markup.

libxml2 reads tags as browsers do, but nests them by older rules. Given markup in which every
element is closed where a browser would close it, it builds the browser's tree. The rules are those
of https://html.spec.whatwg.org/multipage/parsing.html#tree-construction, except where text would
be lost: `/>` closes any element, and an unclosed `<select>` ends with its options. Bold and links
that a block's end has closed are not opened again.
"""

import re
from collections import defaultdict
from collections.abc import Set
from functools import lru_cache

from ..errors import InputError
from .limits import (
    MAX_ATTRIBUTES,
    MAX_COMPARISONS,
    MAX_DEPTH,
    MAX_STRAY_END_TAGS,
    with_few_attributes,
)
from .nesting import (
    BLOCKS,
    CELLS,
    CLOSED_BY_A_SIBLING,
    FOREIGN,
    FORMATTING,
    HEADINGS,
    HOLDS_HTML,
    ITEM_SCOPE,
    LEAVES_FOREIGN,
    OPTIONS,
    RAW_TEXT,
    ROW_GROUPS,
    SCOPE,
    SPECIAL,
    TABLE_CHILDREN,
    TABLE_FRAME,
    TABLE_PARTS,
    VOID,
)

# Text and comments, then a tag. It always matches, so that no byte is looked at twice.
_TOKEN = re.compile(
    rb"""( (?: [^<]++ | <(?![a-zA-Z/!?])
        | <!--(?:-?>|.*?(?:--!?>|\Z)) | <(?:[!?]|/(?![a-zA-Z]))[^>]*+ )*+ )
    (?: ( <(/?) ([^\s/>]++)
        (?: [^>=/]++ | =\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+) | /(?!>) )*+ (/?)> ) | .* )""",
    re.DOTALL | re.VERBOSE,
)
_RAW_TEXT_ENDS = {name: re.compile(rb"</%b[\s/>]" % name.encode(), re.I) for name in RAW_TEXT}
# In a script, "<!-- <script>" makes the next "</script>" mere text.
_RAW_TEXT_ENDS["script"] = re.compile(rb"<(?:/script[\s/>]|(!--))", re.I)
_IN_SCRIPT_COMMENT = re.compile(rb"-->|<(/?)script[\s/>]", re.I)
_SELECT_TAG = re.compile(rb"<(/?)select[\s/>]", re.I)
_UP_TO_TAG = re.compile(rb"(?s)(?:[^<]++|<!\[CDATA\[.*?(?:\]\]>|\Z)|<(?![a-zA-Z/]))*+")
_COMMENT = re.compile(rb"<!--.*?(?:-->|\Z)", re.DOTALL)
_PARAGRAPH_SCOPE = SCOPE | {"button", "select"}
_LIST_SCOPE = SCOPE | {"ol", "ul"}
_TABLE_SCOPE = frozenset(("table", "template"))
_PAGE_PARTS = frozenset(("html", "head", "body", "frameset"))
_CLOSERS = BLOCKS | TABLE_PARTS | _PAGE_PARTS | {"a", "nobr", "select", *CLOSED_BY_A_SIBLING}
_ENDS_SELECT = TABLE_PARTS | {"input", "select", "table", "textarea"}
_MOST_BLOCKS_LEFT = 8  # by one misplaced inline end tag; the standard's own limit


def balanced(data: bytes) -> bytes:
    """The same page with no stray, missing or misnested tag, and within the limits of libxml2."""
    return _Balancer(data).run()


class _Balancer:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._names = [""]
        """The open elements, outermost first."""
        self._counts: defaultdict[str, int] = defaultdict(int)
        """How many of each are open, which spares most tags a search."""
        self._places: list[tuple[list[bytes], int, bytes]] = [([], 0, b"")]
        """For each, the pieces of markup that it is written to, its index there, and its tag.

        A table has its own pieces, since what does not belong in it is put in front of it.
        """
        self._folded: list[str] = []
        """Elements that were closed early, to make room under `MAX_DEPTH`."""
        self._strays = self._comparisons = 0
        self._select_is_unclosed = False

    def run(self) -> bytes:
        data, names, places, counts = self._data, self._names, self._places, self._counts
        tokens = _TOKEN.finditer(data)
        while True:
            token = next(tokens)
            text, tag, is_end, raw_name, is_empty = token.groups()
            parent, pieces = names[-1], places[-1][0]
            if text:
                is_misplaced = parent in TABLE_FRAME and _COMMENT.sub(b"", text).strip()
                (self._before_table() if is_misplaced else pieces).append(text)
            if not tag:
                break
            name = _name(raw_name)
            if not is_end:
                if (end := self._start(name, tag, bool(is_empty), token.end())) is not None:
                    tokens = _TOKEN.finditer(data, end)
            elif name == parent and name != "table":
                del names[-1], places[-1]
                counts[name] -= 1
                pieces.append(tag)
            else:
                self._end(name)
        self._close_from(1)
        return b"".join(places[0][0])

    def _start(self, name: str, tag: bytes, is_empty: bool, position: int) -> int | None:
        """Open an element. If it holds raw text, copy that, and say where it ends."""
        names, counts = self._names, self._counts
        if len(names) >= MAX_DEPTH:
            # Closing many at once leaves room for what follows to keep its own structure.
            parent, parent_tag = names[-1], self._places[-1][2]
            self._folded += names[MAX_DEPTH // 2 : -1]
            self._close_from(MAX_DEPTH // 2)
            self._start(parent, parent_tag, is_empty=False, position=position)
        is_foreign = (counts["svg"] or counts["math"]) > 0 and self._stays_foreign(name)
        needs_room = name in _CLOSERS or counts["select"]
        if needs_room and not is_foreign and not self._make_room(name, position):
            self._places[-1][0].append(tag if name in _PAGE_PARTS else b" ")
            return None
        is_misplaced = names[-1] in TABLE_FRAME and name not in TABLE_CHILDREN
        pieces = self._before_table() if is_misplaced else self._places[-1][0]
        if len(tag) > 2 * MAX_ATTRIBUTES:
            tag = with_few_attributes(tag)
        if is_empty or name in VOID:
            pieces.append(tag if is_empty else tag[:-1] + b" />")
        elif name in RAW_TEXT:
            end = self._raw_text_end(name, position, is_foreign)
            pieces += tag, self._data[position:end], _end_tag(name)
            return end
        else:
            pieces = [] if name == "table" else pieces
            names.append(name)
            counts[name] += 1
            self._places.append((pieces, len(pieces), tag))
            pieces.append(tag)
        return None

    def _stays_foreign(self, name: str) -> bool:
        """Whether the tag is SVG or MathML. One that only HTML has ends those instead."""
        while (start := self._find(FOREIGN, HOLDS_HTML)) and name in LEAVES_FOREIGN:
            self._close_from(start)
        return bool(start)

    def _make_room(self, name: str, position: int) -> bool:
        """Close what this start tag closes. False if browsers ignore it."""
        names = self._names
        if name in _PAGE_PARTS:
            return False
        may_end_select = name in _ENDS_SELECT or (self._select_is_unclosed and name not in OPTIONS)
        if may_end_select and self._close({"select"}, {"template"}):
            is_stray = name == "table" and not self._select_is_unclosed
            if is_stray or name == "select":  # browsers take that for a mistyped end tag
                return False
        if name in TABLE_PARTS:
            return self._make_room_in_table(name)
        if name == "form" and (names[-1] in TABLE_FRAME or self._find({"form"}, {"template"})):
            return False
        if siblings := CLOSED_BY_A_SIBLING.get(name):
            self._close(siblings, SCOPE if name == "button" else ITEM_SCOPE)
        if name in BLOCKS and self._counts["p"]:
            self._close({"p"}, _PARAGRAPH_SCOPE)
        if name in HEADINGS and names[-1] in HEADINGS:
            self._close_from(len(names) - 1)
        elif name in ("a", "nobr"):
            self._end_formatting(name)
        elif name == "table":
            self._close({"table"}, CELLS | {"template"})
        elif name == "select":
            following = _SELECT_TAG.search(self._data, position)
            self._select_is_unclosed = not (following and following[1])
        return True

    def _make_room_in_table(self, name: str) -> bool:
        parents = {"tr", *ROW_GROUPS} if name in ("td", "th") else set()
        parents |= ROW_GROUPS if name == "tr" else {"colgroup"} if name == "col" else set()
        if parent := self._find(parents | _TABLE_SCOPE):
            self._close_from(parent + 1)
            if name in ("td", "th") and self._names[-1] not in ("tr", "template"):
                self._start("tr", b"<tr>", is_empty=False, position=0)
        return bool(parent)

    def _end(self, name: str) -> None:
        if self._folded and len(self._names) <= MAX_DEPTH // 2 and name == self._folded[-1]:
            self._folded.pop()
            return
        if name in HEADINGS:
            is_matched = self._close(HEADINGS, SCOPE)
        elif not self._counts.get(name):
            is_matched = False
        elif name in FORMATTING:
            is_matched = self._end_formatting(name)
        else:
            is_matched = self._close({name}, _end_tag_scope(name))
        if is_matched or name in RAW_TEXT:
            return
        if name == "br":
            self._start(name, b"<br>", is_empty=False, position=0)
        elif name in ("p", "head"):
            self._places[-1][0].append(b" " if name == "p" else b"</head>")
        self._strays += 1
        if self._strays > MAX_STRAY_END_TAGS:
            raise InputError(
                f"the page has over {MAX_STRAY_END_TAGS:,} end tags that close nothing"
            )

    def _end_formatting(self, name: str) -> bool:
        """The standard's "adoption agency": `<a><p>x</a>y` becomes `<a></a><p><a>x</a>y`."""
        names, places = self._names, self._places
        if not (start := self._find({name}, SCOPE)):
            return False
        for _ in range(_MOST_BLOCKS_LEFT):
            block = next((i for i in range(start + 1, len(names)) if names[i] in SPECIAL), 0)
            if not block:
                self._close_from(start)
                break
            (pieces, index, block_tag), tag = places[block], places[start][2]
            ends = b"".join(map(_end_tag, reversed(names[start:block])))
            ahead, block_tag, behind = pieces[index].partition(block_tag)
            pieces[index] = ahead + ends + block_tag + tag + behind
            for closed in names[start + 1 : block]:
                self._counts[closed] -= 1
            names[start : block + 1] = names[block], name
            places[start : block + 1] = places[block], (pieces, index, tag)
            start += 1
        return True

    def _raw_text_end(self, name: str, start: int, is_foreign: bool) -> int:
        data = self._data
        if is_foreign and (text := _UP_TO_TAG.match(data, start)):  # nothing is raw text there
            return text.end()
        while end_tag := name != "plaintext" and _RAW_TEXT_ENDS[name].search(data, start):
            if not end_tag.lastindex:
                return end_tag.start()
            is_nested, start = False, len(data)
            for mark in _IN_SCRIPT_COMMENT.finditer(data, end_tag.start() + 2):
                if mark[1] is None or (mark[1] and not is_nested):
                    start = mark.start()
                    break
                is_nested = not mark[1]
        return len(data)

    def _find(self, wanted: Set[str], boundaries: Set[str] = frozenset()) -> int:
        """The depth of the innermost of these open elements; 0 if a boundary comes first."""
        if not any(map(self._counts.get, wanted)):
            return 0
        depth = len(self._names) - 1
        while (name := self._names[depth]) not in wanted and name not in boundaries:
            depth -= 1
        self._comparisons += len(self._names) - depth
        if self._comparisons > MAX_COMPARISONS:
            raise InputError("the page has too many misnested tags, too deeply nested")
        return depth if name in wanted else 0

    def _close(self, wanted: Set[str], boundaries: Set[str]) -> bool:
        if depth := self._find(wanted, boundaries):
            self._close_from(depth)
        return bool(depth)

    def _close_from(self, depth: int) -> None:
        while len(self._names) > depth:
            name, pieces = self._names.pop(), self._places.pop()[0]
            pieces.append(_end_tag(name))
            self._counts[name] -= 1
            if name == "table":
                self._places[-1][0].append(b"".join(pieces))

    def _before_table(self) -> list[bytes]:
        return self._places[max(0, self._find(_TABLE_SCOPE) - 1)][0]


@lru_cache(maxsize=256)
def _name(raw: bytes) -> str:
    return raw.lower().decode("latin-1")


def _end_tag(name: str) -> bytes:
    return f"</{name}>".encode("latin-1")


def _end_tag_scope(name: str) -> Set[str]:
    """The open elements that an end tag cannot reach past."""
    if name == "table" or name in TABLE_PARTS:
        return _TABLE_SCOPE
    if name in ("select", "template"):
        return {"template"}
    if name in FOREIGN:
        return SPECIAL & LEAVES_FOREIGN
    if name in ("p", "li"):
        return _PARAGRAPH_SCOPE if name == "p" else _LIST_SCOPE
    return SCOPE if name in SPECIAL else SPECIAL
