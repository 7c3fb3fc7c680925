"""The text and the language of a code block, whichever highlighter dressed it."""

import re
from functools import lru_cache
from itertools import islice

from lxml import etree

from .roles import HEADINGS, SKIP, TAG_ROLES, class_role, is_hidden
from .tree import Element

_PREFORMATTED = ("pre", "listing", "xmp")
_LINE_TAGS = frozenset(("div", "li", "p", "pre", "tr"))
_ONE_LINE_TAGS = HEADINGS | {"a", "th"}
_TABLE_TAGS = frozenset(("table", "tbody", "tr", "td"))
_TOOL_TAGS = frozenset(("button", "script", *(t for t, role in TAG_ROLES.items() if role == SKIP)))
_LINE_CLASSES = frozenset(("line", "code-line", "token-line", "highlight-line", "cm-line"))
_GUTTER_NAME = re.compile(r"gutter|line-?n[ou]|(?<![a-z])lnt?(?![a-z])", re.IGNORECASE)
_UNSELECTABLE = re.compile(r"select-none|user-select:\s?none|unselectable")
_POPUP_NAME = re.compile(r"tooltiptext|twoslash-popup")
_UNSEEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u200b\ufeff\ufffe\uffff]")
_SOURCE_BREAK = re.compile(r"\n[ \t\n]*+")
_NEWLINES = re.compile(r"\n++")
_SAMPLE = 200  # elements that are enough to judge a subtree by
_PLAIN, _LINE, _GUTTER, _TOOL = range(4)

_LANGUAGE_ATTRIBUTES = "data-language data-lang data-code-language data-enlighter-language".split()
_LANGUAGE_CLASS = re.compile(
    r"(?:^|\s)(?:(?:language|lang|highlight-source|highlight-text|highlight|mw-highlight-lang|src)-"
    r"|(?:brush|lang):\s?|sourceCode\s)([\w+#-]{1,30})"
)
_LANGUAGE_NAME = re.compile(r"[a-z][a-z0-9+#-]{0,19}")
# Bare class names count only if they are known languages.
_LANGUAGES = frozenset(
    """bash c clojure cpp csharp css dart diff dockerfile elixir go haskell html ini java javascript
    js json jsx julia kotlin lua makefile markdown mermaid nginx perl php powershell python r ruby
    rust scala scss sh shell sql swift toml ts tsx typescript xml yaml""".split()
)
_NO_LANGUAGE = frozenset(
    """auto block code container default height line lines none nohighlight override plain plaintext
    text txt undefined wrap wrapper""".split()
)


def is_listing(code: Element) -> bool:
    """Whether a `<code>` that opens a block, outside any `<pre>`, is several lines and no more."""
    if (code.tail or "").strip() or not (len(code) or "\n" in (code.text or "")):
        return False
    parent = code.getparent()
    if parent is None or parent.tag in _ONE_LINE_TAGS or _holds(code, "a"):
        return False
    if parent.tag == "td" and not (parent.getprevious() is None and parent.getnext() is None):
        return False  # a listing would break up the table
    # One newline that is not asked for may be no more than the wrapping of the page's source.
    is_meant = _holds(code, "br") or "white-space" in code.get("style", "")
    return code_text(code).count("\n") >= (1 if is_meant else 2)


def code_text(element: Element) -> str:
    """The code with its own whitespace, without line numbers, buttons and blank lines around it."""
    code = _trimmed(_read_lines(element) if len(element) else element.text or "")
    return "" if code[-1:].isdigit() and _is_gutter_column(element, code) else code


def _trimmed(raw: str) -> str:
    code = _UNSEEN.sub("", raw.replace("\r\n", "\n").replace("\r", "\n")).replace("\xa0", " ")
    first_line = code.rfind("\n", 0, len(code) - len(code.lstrip())) + 1
    return code[first_line:].rstrip()


def code_language(element: Element) -> str | None:
    """The language that the block, its `<code>` or a close wrapper names."""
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
    return None


def _read_lines(root: Element) -> str:
    marks_lines = next(root.iterdescendants("br", *_LINE_TAGS), None) is not None
    keeps_breaks = _holds(root, *_PREFORMATTED) or not marks_lines
    # Within <code>, spaces after a newline are the writer's; elsewhere they are the template's.
    source_break = _NEWLINES if root.tag == "code" else _SOURCE_BREAK
    pieces = ["\n"]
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
            pieces.append(text)
    return "".join(pieces)


def _kind(element: Element) -> int:
    kind = _class_kind(element.get("class", ""))
    if kind == _GUTTER:
        is_numbers = all(not text.strip("0123456789.:| \t\n\xa0") for text in element.itertext())
        kind = _TOOL if is_numbers else _PLAIN
    if element.tag in _TOOL_TAGS or is_hidden(element) or _is_unnamed_number(element):
        return _TOOL
    if element.tag == "div" and _is_title_bar(element):
        return _TOOL
    return kind or (_LINE if element.tag in _LINE_TAGS else _PLAIN)


def _holds(element: Element, *tags: str) -> bool:
    return next(element.iter(*tags), None) is not None


def _is_title_bar(element: Element) -> bool:
    """Whether it holds the copy button and perhaps the language's name, just above the code."""
    beside = element.getnext()
    if beside is None or element.getprevious() is not None:
        return False
    tags = {inner.tag for inner in islice(element.iter(), _SAMPLE)}
    return "button" in tags and "code" not in tags and _holds(beside, "code")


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
    if not _LINE_CLASSES.isdisjoint(classes.split()):
        return _LINE
    return _GUTTER if _GUTTER_NAME.search(classes) else _PLAIN


def _is_before_break(element: Element) -> bool:
    following = element.getnext()
    return following is not None and following.tag == "br"


def _is_gutter_column(element: Element, code: str) -> bool:
    """Whether the block only counts up, and stands beside another block."""
    numbers = code.split()
    if not all(number.isdecimal() and len(number) < 7 for number in numbers):
        return False
    if any(int(number) != expected for expected, number in enumerate(numbers, int(numbers[0]))):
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
