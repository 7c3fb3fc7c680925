"""Writes inline nodes as Markdown, so that a page's text can never become markup.

GitHub turns a bare address into a link that runs up to the next space, and reads no escapes or
delimiters in it. Two rules make that harmless. A "<" is written as an entity, which needs no
backslash in front. And an address stays bare only if nothing but plain text follows it in its word.
"""

import re
import string
import unicodedata
from itertools import accumulate, groupby
from urllib.parse import quote

from .inline import merged
from .nodes import Child, Node

_HARD_BREAK = "  \n"

# These characters need escaping. An underscore within a word and a "<" before a space are harmless
# and common, so they are left alone.
_SPECIAL = re.compile(
    r"[\\`*\[\]~<&_]"  # The regex engine finds one character class far faster than alternatives.
    r"(?:(?<![<&_])|(?<=<)(?! )|(?<=&)(?=#?\w{1,32};)|(?<=_)(?:(?<![^\W_]_)|(?![^\W_])))"
)
_ENTITY = re.compile(r"&(?=#?\w{1,32};)")
_BLOCK_START = re.compile(r"\n(?:\d{1,9}(?=[.)](?: |$))|(?=[#>+=|:-]))")
_UNSAFE_IN_URL = re.compile(r"""[\s<>()\[\]\\`"|]""")
# A Markdown reader without math would take these for the start of a tag, a link or an entity. A
# space after them prevents that, and TeX ignores spaces.
_UNSAFE_IN_TEX = re.compile(r"<(?=\S)|\[(?=\^)|\](?=[(\[:])|&(?=#?\w{1,32};)")
_PLAIN_ADDRESS = re.compile(r"https?://[\w./?=#+:@~-]++", re.ASCII)
_ADDRESS_SIGN = re.compile(r"(?=://)|(?<=www)(?=\.)", re.IGNORECASE)
_BARE_ADDRESS = re.compile(r"(?:(?<![a-z])(?:https?|ftp)://|(?<![^\s*_~(])www\.)(?=\w)\S++", re.I)
_ADDRESS_PROPER = re.compile(r"""(?:[^\s<>"`|\\()\[\]]|\([^\s<>"`|\\()]*+\)|\[\w*+\])++""")
_BARE_DOLLAR = re.compile(r"\\.|\$|\\$")
_TEX_BRACKET = re.compile(r"\\.|[\[\]]")
_MOST_BACKTICKS = 32  # Parsers stop counting the backticks of a delimiter at 80.
_BACKTICKS = re.compile(r"`++")
_DELIMITERS = {"strong": ("**", "__"), "em": ("*", "_"), "del": ("~~", "~~")}


def paragraph(children: list[Child]) -> str:
    text = line(children, _HARD_BREAK)
    if text[:1] not in "0123456789#>+=|:-" and "\n" not in text:
        return text
    return _BLOCK_START.sub(r"\g<0>\\", "\n" + text)[1:]


def line(children: list[Child], line_break: str) -> str:
    """Write the content of a heading or a cell, where no block can begin."""
    if len(children) == 1 and isinstance(text := children[0], str) and is_verbatim(text):
        return text
    written = _Writer(line_break, False).write(children, False, True)
    if "$" in written and _dollars(children) > 1:
        return _Writer(line_break, escapes_dollars=True).write(children, False, True)
    return written


def is_verbatim(text: str) -> bool:
    """Say whether a text needs no escape within a line, even in a table."""
    return not _has_special(text) and not _may_hold_address(text)


def marked(children: list[Child], mark: str) -> list[Child]:
    """Wrap all the children in this mark, if one is given."""
    return [Node(mark, _without(children, mark))] if mark else children


def _has_special(text: str) -> bool:
    for character in "\\`*[]~<&_$|":  # noqa: SIM110, since this is compiled
        if character in text:
            return True
    return False


def _may_hold_address(text: str) -> bool:
    return "://" in text or "w." in text or "W." in text


def _escape(found: re.Match[str]) -> str:
    return "&lt;" if found[0] == "<" else "\\" + found[0]


def backticks(code: str, at_least: int) -> str | None:
    """Return a delimiter longer than any in the code, or None if parsers could not count it."""
    count = max(at_least, max(map(len, _BACKTICKS.findall(code)), default=0) + 1)
    return "`" * count if count <= _MOST_BACKTICKS else None


def safe_tex(tex: str) -> str:
    """Change TeX so that it draws the same, but a reader without math finds no markup in it."""
    tex = _BARE_DOLLAR.sub(lambda m: {"$": r"\$", "\\": ""}.get(m[0], m[0]), tex.replace("`", "‘"))
    tex = _ADDRESS_SIGN.sub("{}", tex)
    return _UNSAFE_IN_TEX.sub(r"\g<0> ", tex).strip() or "{}"


def _with_paired_brackets(tex: str) -> str:
    """Write a formula's brackets as TeX commands, if they would end the link around it."""
    depths = list(accumulate({"[": 1, "]": -1}.get(s, 0) for s in _TEX_BRACKET.findall(tex)))
    if not depths or min(depths) == depths[-1] == 0:
        return tex
    return _TEX_BRACKET.sub(lambda m: {"[": r"\lbrack ", "]": r"\rbrack "}.get(m[0], m[0]), tex)


class _Writer:
    def __init__(self, line_break: str, escapes_dollars: bool) -> None:
        self.line_break = line_break
        self.escapes_dollars = escapes_dollars
        self.in_link = False

    def write(self, children: list[Child], in_stars: bool, ends_line: bool = False) -> str:
        if len(children) == 1 and isinstance(only := children[0], str):
            return self._prose(only, not ends_line)
        pieces = [""]
        for index, child in enumerate(children, 1):
            following = children[index] if index < len(children) else ""
            if isinstance(child, str):
                is_break = isinstance(following, Node) and following.tag == "br"
                piece = self._prose(child, not is_break if following else not ends_line)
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

    def _prose(self, text: str, is_glued: bool) -> str:
        """Write text that may hold bare addresses. `is_glued` says that markup follows directly."""
        if self.in_link or not _may_hold_address(text):
            return self._text(text)
        pieces: list[str] = []
        end = 0
        for found in _BARE_ADDRESS.finditer(text):
            before, word = self._unlinked(text[end : found.start()]), found[0]
            if self._text(word) == word and not (is_glued and found.end() == len(text)):
                pieces += before, word
                end = found.end()
            elif (
                (proper := _ADDRESS_PROPER.match(word))
                and not before.endswith("&lt;")
                and _BARE_ADDRESS.match(address := proper[0].rstrip("?!.,:;*_~'"))
            ):
                before = f"{before[:-1]}\\{before[-1]}" if before.endswith(("!", "^")) else before
                pieces += before, self._address(address)
                end = found.start() + len(address)
            else:
                pieces += before, self._unlinked(word)
                end = found.end()
        return "".join([*pieces, self._unlinked(text[end:])])

    def _unlinked(self, text: str) -> str:
        """Write text in such a way that GitHub finds no address in it."""
        return _ADDRESS_SIGN.sub(r"\\", self._text(text))

    def _address(self, address: str) -> str:
        """Write an address as a link that every Markdown reader knows."""
        if _PLAIN_ADDRESS.fullmatch(address):
            return f"<{address}>"
        href = f"http://{address}" if address[:4].lower() == "www." else address
        return f"[{self._text(address)}]({_url(href)})"

    def _text(self, text: str) -> str:
        if not _has_special(text):
            return text
        text = _SPECIAL.sub(_escape, text)
        return text.replace("$", r"\$") if self.escapes_dollars else text

    def _node(self, node: Node, in_stars: bool) -> str:
        if node.tag == "a":
            href = node.href
            if node.children == [href] and _PLAIN_ADDRESS.fullmatch(href):
                return f"<{href}>"
            self.in_link = True
            text = self.write(node.children, in_stars)
            self.in_link = False
            return f"[{text}]({_url(href)})"
        if node.tag == "br":
            return self.line_break
        if node.tag == "img":
            return f"![{self._text(node.attributes['alt'])}]({_url(node.attributes['src'])})"
        if node.tag == "math":
            return f"${safe_tex(_with_paired_brackets(node.text) if self.in_link else node.text)}$"
        if node.tag == "noteref":
            return f"[^{node.text}]"
        # Code in a link is written as HTML if it holds "]:", which would make a link definition.
        is_code = node.tag == "code" and not (self.in_link and "]:" in node.text)
        if is_code and (ticks := backticks(code := node.text, at_least=1)):
            padding = " " if "`" in (code[0], code[-1]) else ""
            return f"{ticks}{padding}{code}{padding}{ticks}"
        return f"<{node.tag}>{self.write(node.children, in_stars)}</{node.tag}>"

    def _emphasis(self, node: Node, before: str, after: str, in_stars: bool) -> str:
        """Use delimiters where Markdown is sure to read them as such, and else HTML tags."""
        delimiter = _DELIMITERS[node.tag][in_stars]
        inner = self.write(node.children, in_stars or node.tag != "del")
        may_touch_words = delimiter[0] != "_"
        opens = _is_boundary(before) or (may_touch_words and inner[0].isalnum())
        closes = _is_boundary(after) or (may_touch_words and inner[-1].isalnum())
        is_read = before != delimiter[0] and opens and closes
        return f"{delimiter}{inner}{delimiter}" if is_read else f"<{node.tag}>{inner}</{node.tag}>"


def _is_boundary(character: str) -> bool:
    """Say whether a delimiter may touch this character. "" stands for the end or for markup."""
    return character in f"{string.punctuation} \n" or unicodedata.category(character)[0] == "P"


def _url(address: str) -> str:
    if "&" not in address and not _UNSAFE_IN_URL.search(address):
        return address
    return _ENTITY.sub("&amp;", _UNSAFE_IN_URL.sub(lambda m: quote(m[0]), address))


def _dollars(children: list[Child]) -> int:
    """Count the dollar signs that the paragraph will hold. One alone cannot open a formula."""
    return sum(
        child.count("$")
        if isinstance(child, str)
        else 2 * (child.tag == "math")
        + _dollars([*child.children, child.href, *child.attributes.values()])
        for child in children
    )


def _without(children: list[Child], mark: str) -> list[Child]:
    """Unwrap this mark in the children, and join the pieces of code that then touch."""
    flat: list[Child] = []
    for child in children:
        if isinstance(child, str) or not child.children:
            flat.append(child)
        elif child.tag == mark:
            flat += child.children
        else:
            inner = _without(child.children, mark)
            flat.append(Node(child.tag, inner, child.attributes, href=child.href))
    joined: list[Child] = []
    for is_code, group in groupby(flat, lambda child: getattr(child, "tag", "") == "code"):
        members = Node("code", list(group))
        joined += [Node("code", [members.text])] if is_code else members.children
    return merged(joined)
