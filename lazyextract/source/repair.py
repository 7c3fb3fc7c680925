"""Repair broken markup with lexbor, a parser that builds the tree as browsers do.

lexbor's tree is written out as well-formed markup, which libxml2 then reads without going wrong.
Before that, one pass over the tags takes out what would stall either parser, and closes the
elements in which a browser would hide text that the page's author meant to show.
"""

import re
from collections import defaultdict

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from ..errors import InputError
from .faults import ATTRIBUTE, FORMATTING

MAX_DEPTH = 512  # Chrome has the same limit.
MAX_ATTRIBUTES = 200
MAX_STRAY_END_TAGS = 250_000


def _tags(names: bytes) -> frozenset[bytes]:
    return frozenset(names.split())


_VOID = _tags(b"""area base basefont bgsound br col embed frame hr image img input keygen link meta
    param source track wbr""")
_FORMATTING = frozenset(map(str.encode, FORMATTING))
# These elements are closed when their parent is. Otherwise a browser would extend an unclosed link,
# for example, over the text that follows.
_ALWAYS_CLOSED = _FORMATTING | _tags(b"math svg")
_PAGE_PARTS = _tags(b"body frameset head html")
_SELECT_CONTENT = _tags(b"hr optgroup option script template")
# For each start tag, the open elements that it closes because their end tags are optional.
_IMPLIED_ENDS = {
    b"p": _tags(b"p"),
    b"li": _tags(b"li p"),
    b"option": _tags(b"option"),
    b"tr": _tags(b"tr td th p"),
    **dict.fromkeys((b"td", b"th"), _tags(b"td th p")),
    **dict.fromkeys((b"dd", b"dt"), _tags(b"dd dt p")),
}

# This matches any text and comments, and the tag that follows them.
_NEXT_TAG = re.compile(
    rb"""( (?: [^<]++ | <(?![a-zA-Z/!?])
        | <!--(?:-?>|.*?(?:--!?>|\Z)) | <(?:[!?]|/(?![a-zA-Z]))[^>]*+ )*+ )
    ( <(/?) ([^\s/>]++)
        (?: [^>=/]++ | =\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+) | /(?!>) )*+ (/?)> )""",
    re.DOTALL | re.VERBOSE,
)
# These match the content of the elements in which tags are only text.
_RAW_TEXT = {
    name: re.compile(rb"(?:[^<]++|<(?!/(?i:%b)[\s/>]))*+" % name)
    for name in _tags(b"iframe noembed noframes style textarea title xmp")
}
# Within a comment in a script, "<script>" turns the next "</script>" into text.
_RAW_TEXT[b"script"] = re.compile(
    rb"""(?x) (?: [^<]++
    | <!(?=--) (?: [^<-]++ | -(?!->) | <(?!/?%(name)b)
        | <%(name)b (?:[^<-]++|-(?!->)|<(?!/%(name)b))*+ (?:</%(name)b)?+ )*+
    | <(?!/%(name)b) )*+"""
    % {b"name": rb"(?i:script)[\s/>]"}
)
_FIRST_ATTRIBUTES = re.compile(rb"</?[^\s/>]++(?:[\s/]*+%b){%d}" % (ATTRIBUTE, MAX_ATTRIBUTES))
_SELECT_TAG = re.compile(rb"(?i)<(/?)select[\s/>]")
# libxml2 does not know that these elements are empty, and would nest what follows in them.
_NEWER_VOID_TAG = re.compile(rb"(<(?:bgsound|embed|keygen|source|track|wbr)(?: [^<>]*+)?)(?<!/)>")

# Each misnested element may stay open in lexbor, in addition to the MAX_DEPTH elements that
# `_Guard` counts. After this many, `_Guard` closes misnested elements itself.
_MAX_MISNESTED = 500
# Browsers copy an open formatting tag into each later block, which can multiply the page's size.
_MAX_COPIED_BYTES = 10_000_000
# By the HTML standard, a formatting element stays open if its end tag stands inside this many
# nested blocks.
_MAX_BLOCKS_CROSSED = 8
# The parser merges the attributes of each repeated <html> or <body> into the first one, which takes
# quadratic time. So only this many tags of `_PAGE_PARTS` are kept.
_MAX_PAGE_PARTS = 12


def repaired(data: bytes) -> bytes:
    """Return the page with no stray, missing or misnested tag, and within libxml2's limits."""
    guard = _Guard()
    data = guard.rewrite(data)
    if guard.copied_bytes <= _MAX_COPIED_BYTES:
        tree = LexborHTMLParser(data, options=LexborDocumentOptions.WO_EVENTS)
        data = (tree.html or "").encode().removesuffix(b"</body></html>")
    return _NEWER_VOID_TAG.sub(rb"\1/>", data)


class _Guard:
    """Rewrites a page so that it cannot stall a parser or hide text by mistake.

    It takes linear time, because it tracks only roughly which elements are open.
    """

    def __init__(self) -> None:
        self.copied_bytes = 0
        """An upper estimate of how many bytes of formatting tags lexbor would copy."""
        self._output = bytearray()
        self._open = [(b"", b"", 0, b"")]
        """For each open element: its name, its start tag, the length of all the formatting tags
        open at that point, and the name of the innermost element that is not a formatting one."""
        self._open_count: defaultdict[bytes, int] = defaultdict(int)
        self._folded: list[tuple[bytes, int]] = []
        """For each element closed early to stay within MAX_DEPTH: its name and the new depth."""
        self._lingering_bytes = 0
        """The bytes of the formatting tags that stay open in lexbor in spite of their end tags."""
        self._misnested = self._strays = self._page_parts = 0
        self._in_unclosed_select = False

    def rewrite(self, data: bytes) -> bytes:
        output, opened, open_count = self._output, self._open, self._open_count
        position = 0
        while token := _NEXT_TAG.match(data, position):
            text, tag, is_end, name, is_empty = token.groups()
            name, position = name.lower(), token.end()
            # Within SVG and MathML, no element is void or raw text, and no end tag is implied.
            is_foreign = open_count[b"svg"] or open_count[b"math"]
            # There, lexbor would read a CDATA section as text, and so miss end tags that this loop
            # counts. The section is therefore turned into a comment.
            output.extend(text.replace(b"<![CDATA[", b"<!") if is_foreign else text)
            if len(tag) > 2 * MAX_ATTRIBUTES and (first := _FIRST_ATTRIBUTES.match(tag)):
                tag = first[0] + b">"
            if self._in_unclosed_select and name not in _SELECT_CONTENT:
                self._in_unclosed_select = False
                self._end(b"select", b"</select>")
            if is_end and name == opened[-1][0]:
                del opened[-1]
                open_count[name] -= 1
                output.extend(tag)
                continue
            if is_end or name not in _FORMATTING:
                self.copied_bytes += opened[-1][2] + self._lingering_bytes
            if is_end:
                self._end(name, tag)
            elif name in _VOID:
                output.extend(tag[:-1] + b" />" if is_foreign else tag)
            elif name in _PAGE_PARTS:
                self._page_parts += 1
                # A browser drops all the text of a page that has a frameset.
                if self._page_parts <= _MAX_PAGE_PARTS and name != b"frameset":
                    output.extend(tag)
            elif is_empty:
                # A browser ignores the slash, so `<script/>` would swallow the rest of the page.
                output.extend(b"%b></%b>" % (tag[:-1].removesuffix(b"/"), name))
            else:
                # <plaintext> never ends, so later end tags would become text.
                if name == b"plaintext":
                    name, tag = b"xmp", b"<xmp>"
                if name in _IMPLIED_ENDS and not is_foreign:
                    self._close_implied(name)
                self._start(name, tag)
                if name == b"select":
                    following = _SELECT_TAG.search(data, position)
                    self._in_unclosed_select = not (following and following[1])
                elif name in _RAW_TEXT and not is_foreign:
                    raw_text = _RAW_TEXT[name].match(data, position)
                    assert raw_text
                    output.extend(raw_text[0])
                    position = raw_text.end()
        output.extend(data[position:])
        return bytes(output)

    def _close_implied(self, name: bytes) -> None:
        while self._open[-1][3] in _IMPLIED_ENDS[name]:
            if (inner := self._pop()) in _FORMATTING:
                self._output.extend(b"</%b>" % inner)

    def _start(self, name: bytes, tag: bytes) -> None:
        opened = self._open
        if len(opened) >= MAX_DEPTH:
            self._fold()
        _, _, formatting_bytes, container = opened[-1]
        if name in _FORMATTING:
            opened.append((name, tag, formatting_bytes + len(tag), container))
        else:
            opened.append((name, tag, formatting_bytes, name))
        self._open_count[name] += 1
        self._output.extend(tag)

    def _fold(self) -> None:
        """Close half of the open elements, so that what follows has room for its own structure."""
        # A <template> may be a shadow root, so it must stay with its parent. The two are closed
        # together, and reopened together.
        depth = MAX_DEPTH // 2 - (self._open[MAX_DEPTH // 2][0] == b"template")
        closed = self._open[depth:]
        self._output.extend(b"".join([b"</%b>" % self._pop() for _ in closed]))
        reopened = 2 if closed[-1][0] == b"template" else 1
        self._folded += [(element[0], depth) for element in closed[:-reopened]]
        for name, tag, _, _ in closed[-reopened:]:
            self._start(name, tag)

    def _end(self, name: bytes, tag: bytes) -> None:
        opened = self._open
        if self._folded and self._folded[-1] == (name, len(opened)):
            self._folded.pop()
            return
        if self._open_count[name]:
            depth = len(opened)
            while opened[-1][0] != name:
                inner = self._pop()
                if (
                    inner in _ALWAYS_CLOSED
                    or name == b"select"
                    or self._misnested >= _MAX_MISNESTED
                ):
                    self._output.extend(b"</%b>" % inner)
                else:
                    self._misnested += 1
            if name in _FORMATTING and depth - len(opened) >= _MAX_BLOCKS_CROSSED:
                self._lingering_bytes += len(opened[-1][1])
            self._pop()
        else:
            self._strays += 1
            if self._strays > MAX_STRAY_END_TAGS:
                raise InputError(
                    f"the page has over {MAX_STRAY_END_TAGS:,} end tags that close nothing"
                )
        if name not in (b"body", b"html"):
            self._output.extend(tag)

    def _pop(self) -> bytes:
        name = self._open.pop()[0]
        self._open_count[name] -= 1
        return name
