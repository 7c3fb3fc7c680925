"""The text and the language of a code block, whichever highlighter dressed it."""

import re
from functools import lru_cache
from itertools import islice

from lxml import etree

from ..page.languages import phrases
from ..page.roles import HEADINGS, SKIP, TAG_ROLES, class_role, is_hidden
from ..page.shown import shown_text
from ..source.tree import Element, tidy

_PREFORMATTED = ("pre", "listing", "xmp")
_LINE_TAGS = frozenset(("div", "li", "p", "pre", "tr"))
_TABLE_TAGS = frozenset(("table", "tbody", "tr", "td"))
_TOOL_TAGS = frozenset(("button", *(t for t, role in TAG_ROLES.items() if role == SKIP)))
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
_SAMPLE = 200  # elements that are enough to judge a subtree by
_HEADER_ELEMENTS, _HEADER_LENGTH = 20, 60  # the most in a bar above a listing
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


def code_text(element: Element) -> str:
    """The code with its own whitespace, without line numbers, buttons and blank lines around it."""
    if not len(element):
        code = _trimmed(element.text or "")
    elif placed := _placed_lines(element):
        code = _trimmed("\n".join("".join(line.itertext()) for line in placed))
    else:
        code = _trimmed(_read_lines(element))
    return "" if code[-1:].isdigit() and _is_gutter_column(element, code) else code


def is_line(element: Element) -> bool:
    """Whether a highlighter marks it as one line of code."""
    return _class_kind(element.get("class", "")) == _LINE or element.get("data-line") is not None


def counts_up(words: list[str]) -> bool:
    """Whether they could be the numbers of lines."""
    if not words or not all(word.isdecimal() and len(word) < 7 for word in words):
        return False
    return all(int(word) == number for number, word in enumerate(words, int(words[0])))


def named_language(header: Element) -> str | None:
    """The language, if its name is all that the element says besides its buttons."""
    inside = list(islice(header.iter("*"), _HEADER_ELEMENTS + 1))
    if len(inside) > _HEADER_ELEMENTS or _holds(header, "pre", "code", "p", "a", *HEADINGS):
        return None
    words = tidy(shown_text(header)[:_HEADER_LENGTH]).lower().partition(" ")
    is_alone = not words[2] or words[2] in phrases("copy")
    return words[0] if words[0] in _LANGUAGES and is_alone else None


def language_header(listing: Element) -> Element | None:
    """The bar just above a listing, in the same frame, that names its language."""
    for holder in (listing, *islice(listing.iterancestors(), 2)):
        before = list(islice(holder.itersiblings("*", preceding=True), 3))
        if before:
            is_bar = len(before) < 3 and not (before[0].tail or "").strip()
            bars = (
                bar for bar in before if is_bar and bar.tag not in ("td", "th", "dt", "summary")
            )
            return next((bar for bar in bars if named_language(bar)), None)
    return None


def _placed_lines(editor: Element) -> list[Element]:
    """An editor that reuses its lines keeps them in any order, and gives each its place."""
    if "top:" not in next(editor.iterchildren("*"), editor).get("style", ""):
        return []
    tops = {line: _TOP.search(line.get("style", "")) for line in editor.iterchildren("*")}
    places = {line: int(top[1]) for line, top in tops.items() if top}
    return sorted(places, key=places.__getitem__) if len(places) == len(tops) else []


def _trimmed(raw: str) -> str:
    code = _UNSEEN.sub("", raw.replace("\r\n", "\n").replace("\r", "\n")).replace("\xa0", " ")
    first_line = code.rfind("\n", 0, len(code) - len(code.lstrip())) + 1
    return code[first_line:].rstrip()


def code_language(element: Element) -> str | None:
    """The language that the block, its `<code>`, a close wrapper or a header names."""
    own = [*islice(element.iter("code"), 1), element]
    wrappers = (outer for outer in element.iterancestors() if outer.tag not in _TABLE_TAGS)
    for holder in (*own, *islice(wrappers, 3)):
        classes = holder.get("class", "")
        names = [holder.get(name) for name in _LANGUAGE_ATTRIBUTES]
        names += _LANGUAGE_CLASS.findall(classes)
        if holder in own or "highlight" in classes:
            bare = (holder.get("lang", ""), *classes.lower().split())
            names += [name for name in bare if name in _LANGUAGES]
        for name in (name.lower() for name in names if name):
            # Further out, two letters are more likely the language of the page.
            is_plausible = holder in own or len(name) > 2 or name in _LANGUAGES
            if is_plausible and name not in _NO_LANGUAGE and _LANGUAGE_NAME.fullmatch(name):
                return name
    bars = (bar for bar in islice(element.iter("div"), _HEADER_ELEMENTS) if _is_title_bar(bar))
    header = next(bars, None)
    header = language_header(element) if header is None else header
    return None if header is None else named_language(header)


def _read_lines(root: Element) -> str:
    marks_lines = next(root.iterdescendants("br", *_LINE_TAGS), None) is not None
    keeps_breaks = _holds(root, *_PREFORMATTED) or not marks_lines
    # Within <code>, spaces after a newline are the writer's; elsewhere they are the template's.
    source_break = _NEWLINES if root.tag == "code" else _SOURCE_BREAK
    pieces = ["\n"]
    openers: list[int] = []  # the pieces that are a number at the start of a line
    starts: list[int | None] = []  # for each open element that is a line, where its pieces begin
    walker = etree.iterwalk(root, events=("start", "end", "comment", "pi"))
    for event, element in walker:
        text = element.text if event == "start" else element.tail
        if event == "start":
            kind = _kind(element) if starts else _PLAIN
            if kind == _TOOL:
                walker.skip_subtree()
                text = None
            elif element.tag == "br" or (kind == _LINE and not pieces[-1].endswith("\n")):
                pieces.append("\n")
            starts.append(len(pieces) if kind == _LINE else None)
            if len(element) and element[0].tag in _LINE_TAGS and text and text.isspace():
                text = None
        elif event == "end":
            start = starts.pop()
            if not starts:
                break
            if start is not None:
                if element.tag in _LINE_TAGS and text and text.isspace():
                    text = None
                is_open = start == len(pieces) or not pieces[-1].endswith("\n")
                if is_open and not text and not _is_before_break(element):
                    pieces.append("\n")
        if text and not keeps_breaks:
            text = source_break.sub("" if pieces[-1].endswith("\n") else " ", text)
            text = text if text != " " or element.tag not in ("td", "tr") else None
        if text:
            if event == "start" and pieces[-1].endswith("\n") and text.strip().isdecimal():
                openers.append(len(pieces))
            pieces.append(text)
    # Numbers that count up and touch the first word are set apart by a style sheet alone.
    is_touching = any("".join(pieces[i + 1 : i + 2])[:1].isalpha() for i in openers)
    if is_touching and len(openers) > 1 and counts_up([pieces[i].strip() for i in openers]):
        for index in openers:
            pieces[index] = ""
    return "".join(pieces)


def _kind(element: Element) -> int:
    kind = _class_kind(element.get("class", ""))
    is_token = element.tag == "span" and not kind and element.keys() == ["class"]
    if is_token and not (element.text or "").strip().isdecimal():
        return _PLAIN  # as most elements are
    if kind == _GUTTER:
        texts = islice(element.itertext(), _SAMPLE)
        is_numbers = all(not text.strip("0123456789.:| \t\n\xa0") for text in texts)
        kind = _TOOL if is_numbers else _PLAIN
    if element.tag in _TOOL_TAGS or is_hidden(element) or _is_unnamed_number(element):
        return _TOOL
    if element.tag == "div" and _is_title_bar(element):
        return _TOOL
    is_own_line = element.tag in _LINE_TAGS or _is_one_of_codes(element)
    return kind or (
        _LINE if is_own_line or (element.tag == "span" and is_line(element)) else _PLAIN
    )


def _is_one_of_codes(element: Element) -> bool:
    """Whether a listing has one `<code>` for each line, which a style sheet sets apart."""
    if element.tag != "code" or (element.tail or "").strip():
        return False
    siblings = (element.getprevious(), element.getnext())
    is_beside_code = any(other is not None and other.tag == "code" for other in siblings)
    # SyntaxHighlighter has one for each token, within a box for each line.
    parent = element.getparent()
    return is_beside_code and parent is not None and not is_line(parent) and parent.tag != "td"


def _holds(element: Element, *tags: str) -> bool:
    return next(element.iter(*tags), None) is not None


def _is_title_bar(element: Element) -> bool:
    """Whether it holds the copy button and perhaps the language's name, just above the code."""
    beside = element.getnext()
    if beside is None or element.getprevious() is not None:
        return False
    tags = {inner.tag for inner in islice(element.iter(), _SAMPLE)}
    if "button" not in tags or "code" in tags or is_line(element):
        return False
    return _holds(beside, "code") or (
        len(shown_text(element)) < _HEADER_LENGTH and element.get("class") != beside.get("class")
    )


def _is_unnamed_number(element: Element) -> bool:
    """Whether it is a number that opens a line, and is either unselectable or beside a column."""
    if not (element.text or "").strip().isdecimal() or len(element):
        return False
    if _UNSELECTABLE.search(f"{element.get('class')} {element.get('style')}"):
        return True
    beside = element.getnext()
    if element.tail or element.tag in _LINE_TAGS or beside is None:
        return False
    is_first = all(before.tag == "style" for before in element.itersiblings(preceding=True))
    return is_first and beside.tag in ("div", "td")


@lru_cache(maxsize=1024)
def _class_kind(classes: str) -> int:
    if class_role(classes) == SKIP or _POPUP_NAME.search(classes):
        return _TOOL
    if _LINE_NAME.search(classes):
        return _LINE
    return _GUTTER if _GUTTER_NAME.search(classes) else _PLAIN


def _is_before_break(element: Element) -> bool:
    """After a box, a `<br>` is a blank line; after anything else, it ends the line."""
    following = element.getnext()
    return following is not None and following.tag == "br" and element.tag not in _LINE_TAGS


def _is_gutter_column(element: Element, code: str) -> bool:
    """Whether the block only counts up, and stands beside another block."""
    if not counts_up(code.split()):
        return False
    for holder in (element, *islice(element.iterancestors(), 3)):
        is_column = _opens_only_row(holder) or _GUTTER_NAME.search(holder.get("class", ""))
        if is_column and (beside := holder.getnext()) is not None:
            return _holds(beside, "pre")
    return False


def _opens_only_row(cell: Element) -> bool:
    row = cell.getparent()
    if cell.tag != "td" or row is None:
        return False
    return cell.getprevious() is None and row.getprevious() is None and row.getnext() is None
