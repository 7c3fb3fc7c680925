"""Inline nodes as Markdown, in which the page's text can only ever be text."""

import re
import string
import unicodedata
from itertools import groupby
from urllib.parse import quote

from .inline import merged
from .nodes import Child, Node

_HARD_BREAK = "  \n"

# An underscore within a word and a "<" before a space are harmless, and common enough to spare.
_SPECIAL = re.compile(
    r"[\\`*\[\]~<&_]"  # one class first, which the engine finds far faster than alternatives
    r"(?:(?<![<&_])|(?<=<)(?! )|(?<=&)(?=#?\w{1,32};)|(?<=_)(?:(?<![^\W_]_)|(?![^\W_])))"
)
_MAY_BE_SPECIAL = re.compile(r"[\\`*\[\]~<&_$|]")
_ENTITY = re.compile(r"&(?=#?\w{1,32};)")
_BLOCK_START = re.compile(r"\n(?:\d{1,9}(?=[.)](?: |$))|(?=[#>+=|:-]))")
_UNSAFE_IN_URL = re.compile(r"""[\s<>()\[\]\\`"|]""")
# TeX ignores spaces, so one defuses what a reader without math would take for a tag or a link.
_UNSAFE_IN_TEX = re.compile(r"<(?=\S)|\](?=[(\[:])|&(?=#?\w{1,32};)")
_PLAIN_ADDRESS = re.compile(r"https?://[\w./?=#+:@~-]++", re.ASCII)
# GitHub makes a link of all up to the next space, and reads no escapes in it.
_BARE_ADDRESS = re.compile(r"(?:(?<![a-z])(?:https?|ftp)://|(?<![^\s*_~(])www\.)(?=\w)\S++", re.I)
_ADDRESS_PROPER = re.compile(r"""(?:[^\s<>"`|\\()\[\]]|\([^\s<>"`|\\()]*+\)|\[\w*+\])++""")
_BARE_DOLLAR = re.compile(r"\\.|\$|\\$")
_BACKTICKS = re.compile(r"`++")
_DELIMITERS = {"strong": ("**", "__"), "em": ("*", "_"), "del": ("~~", "~~")}


def paragraph(children: list[Child]) -> str:
    text = line(children, _HARD_BREAK)
    if text[:1].isalpha() and "\n" not in text:
        return text
    return _BLOCK_START.sub(lambda found: found[0] + "\\", "\n" + text)[1:]


def line(children: list[Child], line_break: str) -> str:
    """The content of a heading or a cell, where no block can begin."""
    if len(children) == 1 and isinstance(text := children[0], str) and is_verbatim(text):
        return text
    written = _Writer(line_break, escapes_dollars=False).write(children, False)
    if "$" in written and _dollars(children) > 1:
        return _Writer(line_break, escapes_dollars=True).write(children, False)
    return written


def is_verbatim(text: str) -> bool:
    """Whether it needs no escape within a line, even in a table."""
    return not _MAY_BE_SPECIAL.search(text) and not _may_hold_address(text)


def marked(children: list[Child], mark: str) -> list[Child]:
    """The children as a whole within this mark, if one is given."""
    return [Node(mark, _without(children, mark))] if mark else children


def _may_hold_address(text: str) -> bool:
    return "://" in text or "www." in text


def _with_backslash(found: re.Match[str]) -> str:
    return "\\" + found[0]


def _code_span(code: str) -> str:
    ticks = backticks(code, at_least=1)
    padding = " " if "`" in (code[0], code[-1]) else ""
    return f"{ticks}{padding}{code}{padding}{ticks}"


def backticks(code: str, at_least: int) -> str:
    """A delimiter longer than any in the code."""
    return "`" * max([at_least, *(len(found) + 1 for found in _BACKTICKS.findall(code))])


def safe_tex(tex: str) -> str:
    tex = _BARE_DOLLAR.sub(lambda m: {"$": r"\$", "\\": ""}.get(m[0], m[0]), tex.replace("`", "‘"))
    return _UNSAFE_IN_TEX.sub(r"\g<0> ", tex).strip() or "{}"


class _Writer:
    def __init__(self, line_break: str, escapes_dollars: bool) -> None:
        self.line_break = line_break
        self.escapes_dollars = escapes_dollars
        self.in_link = False

    def write(self, children: list[Child], in_stars: bool) -> str:
        if len(children) == 1 and isinstance(only := children[0], str):
            return self.prose(only)
        pieces = [""]
        for child, following in zip(children, [*children[1:], ""], strict=False):
            if isinstance(child, str):
                is_glued = isinstance(following, Node) and following.tag != "br"
                piece = self.prose(child, is_glued)
            elif child.tag in _DELIMITERS:
                after = following[:1] if isinstance(following, str) else ""
                piece = self._emphasis(child, pieces[-1][-1:], after, in_stars)
            else:
                piece = self._node(child, in_stars)
            joint = pieces[-1][-1:] + piece[:1]
            if joint in ("![", "^["):
                pieces[-1] = f"{pieces[-1][:-1]}\\{joint[0]}"
            elif joint in ("](", "]:"):
                piece = "\\" + piece
            pieces.append(piece)
        return "".join(pieces)

    def prose(self, text: str, is_glued: bool = False) -> str:
        """Text that may hold bare addresses. It `is_glued` if markup follows it directly."""
        if self.in_link or not _may_hold_address(text):
            return self._text(text)
        pieces, end, position = [], 0, 0
        while found := _BARE_ADDRESS.search(text, position):
            start, position = found.span()
            if self._text(found[0]) == found[0] and not (is_glued and position == len(text)):
                continue
            before = self._text(text[end:start])
            proper = _ADDRESS_PROPER.match(found[0])
            address = proper[0].rstrip("?!.,:;*_~'") if proper else ""
            if text[start - 1 : start] == "<" or not _BARE_ADDRESS.match(address):
                address = ""
            pieces.append(before[:-1] + "\\!" if before.endswith("!") else before)
            pieces.append(self._address(address) if address else "")
            # What is left of the word must not become a link of its own, with escapes in it.
            rest = self._text(found[0][len(address) :]).replace("://", "\\://")
            pieces.append(rest.replace("www.", "www\\."))
            end = position
        return "".join([*pieces, self._text(text[end:])])

    def _address(self, address: str) -> str:
        """As a link that every reader knows."""
        if _PLAIN_ADDRESS.fullmatch(address):
            return f"<{address}>"
        href = f"http://{address}" if address[:4].lower() == "www." else address
        return f"[{self._text(address)}]({_url(href)})"

    def _text(self, text: str) -> str:
        text = _SPECIAL.sub(_with_backslash, text)
        return text.replace("$", r"\$") if self.escapes_dollars else text

    def _node(self, node: Node, in_stars: bool) -> str:
        match node.tag:
            case "br":
                return self.line_break
            case "code" if not (self.in_link and "]:" in node.text):  # that reads as a definition
                return _code_span(node.text)
            case "math":
                return f"${safe_tex(node.text)}$"
            case "noteref":
                return f"[^{node.text}]"
            case "img":
                return f"![{self._text(node.attributes['alt'])}]({_url(node.attributes['src'])})"
            case "a" if _is_bare_address(node):
                return f"<{node.text}>"
            case "a":
                self.in_link = True
                text = self.write(node.children, in_stars)
                self.in_link = False
                return f"[{text}]({_url(node.attributes['href'])})"
        return f"<{node.tag}>{self.write(node.children, in_stars)}</{node.tag}>"

    def _emphasis(self, node: Node, before: str, after: str, in_stars: bool) -> str:
        """With delimiters where Markdown is sure to read them as such, else with HTML tags."""
        delimiter = _DELIMITERS[node.tag][in_stars]
        inner = self.write(node.children, in_stars or node.tag != "del")
        may_touch_words = delimiter[0] != "_"
        is_read = before != delimiter[0] and all(
            _is_boundary(outside) or (may_touch_words and inside.isalnum())
            for outside, inside in ((before, inner[0]), (after, inner[-1]))
        )
        return f"{delimiter}{inner}{delimiter}" if is_read else f"<{node.tag}>{inner}</{node.tag}>"


def _is_boundary(character: str) -> bool:
    """Also true of "", which stands for the paragraph's end or for other markup."""
    return character in f"{string.punctuation} \n" or unicodedata.category(character)[0] == "P"


def _is_bare_address(link: Node) -> bool:
    href = link.attributes["href"]
    return link.children == [href] and _PLAIN_ADDRESS.fullmatch(href) is not None


def _url(address: str) -> str:
    if "&" not in address and not _UNSAFE_IN_URL.search(address):
        return address
    return _ENTITY.sub("&amp;", _UNSAFE_IN_URL.sub(lambda m: quote(m[0]), address))


def _dollars(children: list[Child]) -> int:
    """How many dollar signs the paragraph will hold; one alone cannot open a formula."""
    return sum(
        child.count("$")
        if isinstance(child, str)
        else 2 * (child.tag == "math") + _dollars([*child.children, *child.attributes.values()])
        for child in children
    )


def _without(children: list[Child], mark: str) -> list[Child]:
    """The children with this mark unwrapped, and the pieces of code that then touch joined."""
    flat: list[Child] = []
    for child in children:
        if isinstance(child, str) or not child.children:
            flat.append(child)
        elif child.tag == mark:
            flat += child.children
        else:
            flat.append(Node(child.tag, _without(child.children, mark), child.attributes))
    joined: list[Child] = []
    for is_code, group in groupby(flat, lambda child: getattr(child, "tag", "") == "code"):
        members = Node("code", list(group))
        joined += [Node("code", [members.text])] if is_code else members.children
    return merged(joined)
