"""The text and the language of a code block, whichever highlighter marked it up."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import islice

from ..page.blocks import shown_text
from ..page.languages import phrases
from ..page.roles import HEADINGS, SKIP
from ..page.scan import Scan
from ..source.nodes import Nodes

_PREFORMATTED = ("pre", "listing", "xmp")
_LINE_TAGS = frozenset(("div", "li", "p", "pre", "tr"))
_LABEL_TAGS = ("a", "div", "header", "label", "p")
_TABLE_TAGS = frozenset(("table", "tbody", "tr", "td"))
_LINE_NAME = re.compile(
    r"(?:^|\s)(?:(?:code|token|highlight|cm|ec|view|ace)[-_]?)?line(?:\s|$)", re.I
)
_TOP = re.compile(r"(?<![\w-])top:\s?(\d{1,9})")
_GUTTER_NAME = re.compile(r"gutter|line-?n[ou]|(?<![a-z])lnt?(?![a-z])", re.IGNORECASE)
_UNSELECTABLE = re.compile(r"select-none|user-select:\s?none|unselectable")
_POPUP_NAME = re.compile(r"tooltiptext|twoslash-popup")
_UNSEEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u200b\ufeff\ufffe\uffff]")
_SOURCE_BREAK = re.compile(r"\n[ \t\n]*+")
_NEWLINES = re.compile(r"\n++")
_SAMPLE = 200  # This many elements are enough to judge a subtree by.
# A title bar above the code has at most this many elements and characters.
_BAR_ELEMENTS, _BAR_LENGTH = 20, 60
# These are the kinds of element in a code block. A gutter holds line numbers. A tool is a button, a
# label or anything else that is not part of the code.
_PLAIN, _LINE, _GUTTER, _TOOL = range(4)

_LANGUAGE_ATTRIBUTES = "data-language data-lang data-code-language data-enlighter-language".split()
_LANGUAGE_CLASS = re.compile(
    r"(?:^|\s)(?:(?:language|lang|highlight-source|highlight-text|highlight|mw-highlight-lang|src)-"
    r"|(?:brush|lang):\s?|sourceCode\s)([\w+#-]{1,30})"
)
_LANGUAGE_NAME = re.compile(r"[a-z][a-z0-9+#-]{0,19}")
# Bare class names count only if they are known languages.
_LANGUAGES = frozenset(
    """bash c c# c++ clojure console cpp csharp css curl dart diff dockerfile elixir go graphql
    haskell html http ini java javascript js json jsx julia kotlin latex lean lua makefile markdown
    matlab mermaid nginx objective-c ocaml perl php powershell py python r ruby rust scala scss sh
    shell sql swift toml ts tsx typescript xml yaml zig zsh""".split()
)
_NO_LANGUAGE = frozenset(
    """auto block code container default height line lines none nohighlight override plain plaintext
    text txt undefined wrap wrapper""".split()
)


def code_text(scan: Scan, block: int, removed: Collection[int] = ()) -> str:
    """The code with its own whitespace, without line numbers, buttons and blank lines around it."""
    nodes = scan.nodes
    if nodes.is_leaf(block):
        code = nodes.text(block)
    elif placed := _placed_lines(nodes, block):
        code = "\n".join(["".join(nodes.texts(line)) for line in placed])
    else:
        code = _CodeReader(scan, block, removed).read()
    code = _UNSEEN.sub("", code.replace("\r\n", "\n").replace("\r", "\n")).replace("\xa0", " ")
    first_line = code.rfind("\n", 0, len(code) - len(code.lstrip())) + 1
    code = code[first_line:].rstrip()
    return "" if code[-1:].isdigit() and _is_gutter_column(scan, block, code) else code


def code_language(scan: Scan, block: int) -> str | None:
    """The code's language, as the block, its `<code>`, a near wrapper or a title bar names it."""
    nodes = scan.nodes
    own = [*nodes.find(("code",), block)[:1], block]
    wrappers = [
        outer for outer in nodes.ancestors(block, 8) if nodes.tags[outer] not in _TABLE_TAGS
    ]
    for holder in own + wrappers[:3]:
        classes = scan.classes(holder)
        names = [nodes.get(holder, name) for name in _LANGUAGE_ATTRIBUTES]
        names += _LANGUAGE_CLASS.findall(classes)
        if holder in own or "highlight" in classes:
            bare = (nodes.get(holder, "lang"), *classes.lower().split())
            names += [name for name in bare if name in _LANGUAGES]
        for name in map(str.lower, filter(None, names)):
            # On a wrapper, two letters are more likely a human language, as in `lang-en`.
            is_plausible = holder in own or len(name) > 2 or name in _LANGUAGES
            if is_plausible and name not in _NO_LANGUAGE and _LANGUAGE_NAME.fullmatch(name):
                return name
    bars = [bar for bar in nodes.find(("div",), block)[:_BAR_ELEMENTS] if _is_title_bar(scan, bar)]
    bars += [*_labels_beside_code(scan, block), language_bar(scan, block)]
    return next(filter(None, [_named_language(scan, bar) for bar in bars if bar >= 0]), None)


def language_bar(scan: Scan, block: int) -> int:
    """The bar just above a code block that names its language, or -1 if there is none."""
    nodes = scan.nodes
    for holder in (block, *nodes.ancestors(block, 2)):
        if (last := nodes.previous(holder)) < 0:
            continue
        first = nodes.previous(last)
        if nodes.tail(last).strip() or (first >= 0 and nodes.previous(first) >= 0):
            break
        for bar in (last, first) if first >= 0 else (last,):
            if nodes.tags[bar] not in ("td", "th", "dt", "summary") and _named_language(scan, bar):
                return bar
        break
    return -1


def is_line(scan: Scan, node: int) -> bool:
    """Whether a highlighter marks the element as one line of code."""
    is_named = _class_kind(scan.classes(node)) == _LINE
    return is_named or scan.nodes.get(node, "data-line", None) is not None


def counts_up(words: list[str]) -> bool:
    """Whether the words are consecutive numbers, as line numbers are."""
    if not words or not all([word.isdecimal() and len(word) < 7 for word in words]):
        return False
    return list(map(int, words)) == list(range(int(words[0]), int(words[0]) + len(words)))


class _CodeReader:
    """Reads a code block's text.

    It puts a newline wherever a browser would start a line, and leaves out whatever is not code.
    """

    def __init__(self, scan: Scan, block: int, removed: Collection[int]) -> None:
        self.scan, self.nodes, self.block = scan, scan.nodes, block
        self.removed, self.labels = removed, set(_labels_beside_code(scan, block))
        marks_lines = self.nodes.find(("br", *_LINE_TAGS), block) not in ([], [block])
        self.keeps_breaks = self.nodes.first(_PREFORMATTED, block) >= 0 or not marks_lines
        self.pieces = ["\n"]
        self.numbers: list[int] = []
        """The indices of the pieces that are a number at the start of a line."""

    def read(self) -> str:
        nodes, pieces = self.nodes, self.pieces
        # This holds each open element, with the index of its first piece if it is a line, or else
        # -1.
        opened: list[tuple[int, int]] = []
        node = self.block
        while node < nodes.ends[self.block]:
            kind = self._kind(node) if opened else _PLAIN
            opened.append((node, -1 if kind == _TOOL else self._enter(node, kind)))
            node = nodes.ends[node] if kind == _TOOL else node + 1
            while len(opened) > 1 and nodes.ends[opened[-1][0]] == node:
                closed, line_start = opened.pop()
                self._leave(closed, line_start)
        # Numbers that count up and touch the first word of their line are line numbers. Only a
        # style sheet separates them from the code, so they are removed.
        is_touching = any(["".join(pieces[i + 1 : i + 2])[:1].isalpha() for i in self.numbers])
        numbers = [pieces[index].strip() for index in self.numbers]
        if is_touching and len(numbers) > 1 and counts_up(numbers):
            for index in self.numbers:
                pieces[index] = ""
        return "".join(pieces)

    def _enter(self, node: int, kind: int) -> int:
        """Read an element's start. Return the index of its first piece if it is a line, else -1."""
        nodes, pieces = self.nodes, self.pieces
        if nodes.tags[node] == "br" or (kind == _LINE and not pieces[-1].endswith("\n")):
            pieces.append("\n")
        line_start, text = len(pieces) if kind == _LINE else -1, nodes.text(node)
        if text.isspace() and not nodes.is_leaf(node) and nodes.tags[node + 1] in _LINE_TAGS:
            text = ""
        if text := self._without_source_breaks(text, node):
            if pieces[-1].endswith("\n") and text.strip().isdecimal():
                self.numbers.append(len(pieces))
            pieces.append(text)
        return line_start

    def _leave(self, node: int, line_start: int) -> None:
        nodes, pieces = self.nodes, self.pieces
        text = nodes.tail(node)
        if line_start >= 0:
            is_box = nodes.tags[node] in _LINE_TAGS
            text = "" if is_box and text.isspace() else text
            is_open = line_start == len(pieces) or not pieces[-1].endswith("\n")
            # After a box, a <br> is a blank line. After anything else, it ends the line.
            is_before_break = not is_box and _has_tag(nodes, nodes.next(node), "br")
            if is_open and not text and not is_before_break:
                pieces.append("\n")
        if text := self._without_source_breaks(text, node):
            pieces.append(text)

    def _without_source_breaks(self, text: str, node: int) -> str:
        if self.keeps_breaks or not text:
            return text
        # In <code>, spaces after a newline indent the code. Elsewhere they only indent the HTML.
        source_break = _NEWLINES if self.nodes.tags[self.block] == "code" else _SOURCE_BREAK
        text = source_break.sub("" if self.pieces[-1].endswith("\n") else " ", text)
        return "" if text == " " and self.nodes.tags[node] in ("td", "tr") else text

    def _kind(self, node: int) -> int:
        scan, nodes = self.scan, self.nodes
        tag, classes = nodes.tags[node], scan.classes(node)
        is_unseen = scan.role(node) == SKIP or scan.hides(node) or tag == "button"
        if is_unseen or node in self.removed or node in self.labels:
            return _TOOL
        kind = _class_kind(classes)
        if kind == _GUTTER:
            texts = islice(nodes.texts(node), _SAMPLE)
            kind = _PLAIN if "".join(texts).strip("0123456789.:| \t\n\xa0") else _TOOL
        if _is_unnamed_number(scan, node) or (tag == "div" and _is_title_bar(scan, node)):
            return _TOOL
        is_own_line = tag in _LINE_TAGS or (tag == "code" and _is_one_of_codes(scan, node))
        return kind or (_LINE if is_own_line or (tag == "span" and is_line(scan, node)) else _PLAIN)


@lru_cache(maxsize=1024)
def _class_kind(classes: str) -> int:
    if _POPUP_NAME.search(classes):
        return _TOOL
    if _LINE_NAME.search(classes):
        return _LINE
    return _GUTTER if _GUTTER_NAME.search(classes) else _PLAIN


def _named_language(scan: Scan, bar: int) -> str | None:
    """The programming language that the element names, if it has no other text but buttons."""
    nodes = scan.nodes
    is_small = nodes.ends[bar] - bar <= _BAR_ELEMENTS
    if not is_small or nodes.first(("pre", "code", "p", "a", *HEADINGS), bar) >= 0:
        return None
    name, _, rest = _text_beside_buttons(scan, bar)[:_BAR_LENGTH].lower().partition(" ")
    return name if name in _LANGUAGES and (not rest or rest in phrases("copy")) else None


def _text_beside_buttons(scan: Scan, node: int) -> str:
    return shown_text(scan, node, scan.nodes.find(("button",), node).__contains__)


def _labels_beside_code(scan: Scan, block: int) -> Iterator[int]:
    """Yield the labels inside a `<pre>`: short boxes and links outside its only `<code>`.

    If there is no `<code>`, only the first child can be a label. It must name a programming
    language, and it or an element in it must have "lang" in its class.
    """
    nodes = scan.nodes
    codes = nodes.find(("code",), block)
    if not codes and not nodes.is_leaf(block) and not nodes.text(block).strip():
        names = map(scan.classes, range(block + 1, nodes.ends[block + 1])[:_BAR_ELEMENTS])
        if any(["lang" in name for name in names]) and _named_language(scan, block + 1):
            yield block + 1
    if len(codes) != 1 or codes[0] == block:
        return
    for parent in nodes.ancestors(codes[0], 3):
        for node in nodes.children(parent) if parent >= block else ():
            if nodes.holds(node, codes[0]) or is_line(scan, node):
                continue
            is_box = nodes.tags[node] in _LABEL_TAGS or nodes.get(node, "role") == "button"
            if _named_language(scan, node) or (
                is_box and len(shown_text(scan, node)) < _BAR_LENGTH
            ):
                yield node


def _placed_lines(nodes: Nodes, editor: int) -> list[int]:
    """The lines of an embedded editor, from top to bottom, or [] for any other element.

    Such an editor keeps its lines in any order, and positions them with CSS.
    """
    if "top:" not in nodes.get(editor + 1, "style"):
        return []
    tops = {line: _TOP.search(nodes.get(line, "style")) for line in nodes.children(editor)}
    places = {line: int(top[1]) for line, top in tops.items() if top}
    return sorted(places, key=places.__getitem__) if len(places) == len(tops) else []


def _has_tag(nodes: Nodes, node: int, tag: str) -> bool:
    return node >= 0 and nodes.tags[node] == tag


def _is_one_of_codes(scan: Scan, code: int) -> bool:
    """Whether this `<code>` is one line of a block that has a `<code>` for each line.

    Only a style sheet breaks such lines.
    """
    nodes = scan.nodes
    siblings = (nodes.previous(code), nodes.next(code))
    if nodes.tail(code).strip() or not any([_has_tag(nodes, other, "code") for other in siblings]):
        return False
    # SyntaxHighlighter has a <code> for each token instead, inside a box for each line.
    parent = nodes.parents[code]
    return not is_line(scan, parent) and nodes.tags[parent] != "td"


def _is_title_bar(scan: Scan, node: int) -> bool:
    """Whether the element is a title bar just above the code.

    Such a bar holds the copy button, and perhaps the name of the language.
    """
    nodes = scan.nodes
    beside = nodes.next(node)
    if beside < 0 or nodes.parents[node] != node - 1 or nodes.first(("button",), node) < 0:
        return False
    if nodes.first(("code",), node) >= 0 or is_line(scan, node):
        return False
    is_short = len(_text_beside_buttons(scan, node)) < _BAR_LENGTH
    is_different = scan.classes(node) != scan.classes(beside)
    return nodes.first(("code",), beside) >= 0 or (is_short and is_different)


def _is_unnamed_number(scan: Scan, node: int) -> bool:
    """Whether the element is a line number that no class name marks as one.

    The number must be unselectable, or else open its line and be followed by a `<div>` or `<td>`.
    """
    nodes = scan.nodes
    if not nodes.is_leaf(node) or not nodes.text(node).strip().isdecimal():
        return False
    if _UNSELECTABLE.search(f"{scan.classes(node)} {nodes.get(node, 'style')}"):
        return True
    beside, before = nodes.next(node), nodes.previous(node)
    if nodes.tail(node) or nodes.tags[node] in _LINE_TAGS or beside < 0:
        return False
    return (before < 0 or nodes.tags[before] == "style") and nodes.tags[beside] in ("div", "td")


def _is_gutter_column(scan: Scan, block: int, code: str) -> bool:
    """Whether the block holds only the line numbers of a code block that stands beside it."""
    nodes = scan.nodes
    for holder in (block, *nodes.ancestors(block, 3)) if counts_up(code.split()) else ():
        row = nodes.parents[holder]
        opens_row = nodes.tags[holder] == "td" and row == holder - 1 and row >= 0
        opens_only_row = opens_row and nodes.previous(row) < 0 and nodes.next(row) < 0
        is_column = opens_only_row or _GUTTER_NAME.search(scan.classes(holder))
        if is_column and (beside := nodes.next(holder)) >= 0:
            return nodes.first(("pre",), beside) >= 0
    return False
