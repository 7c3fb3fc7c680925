"""Listings that have no `<pre>`, and the bars and gutters around any listing."""

import re
from collections.abc import Iterator
from itertools import islice

from ..page.roles import BOX, CODE, HEADINGS, SKIP, TAG_ROLES
from ..source.tree import Element
from .code import code_text, counts_up, is_line, language_header

_ONE_LINE_TAGS = HEADINGS | {"a", "th"}
_PROSE_TAGS = ("pre", "p", "img", "ul", "dl", "input", "blockquote", "th", *HEADINGS)
_FEWEST_TOKENS = 3  # coloured pieces that show a highlighter at work
_SAMPLE = 60  # elements that are enough to judge a subtree by
_CODE_NAME = re.compile(
    r"(?<![a-z])(?:(?:source|block)?code(?:block|box|mirror)?|hljs|highlight(?:er)?|language|syntax"
    r"|verbatim|lstlisting)(?![a-z])"
    r"|(?<=[a-z])(?-i:Code)",
    re.IGNORECASE,
)
_TOKEN_NAME = re.compile(r"hljs-|token|mtk\d|syntax|keyword|(?:^|\s)(?:pl|cm|tok|sh)[-_]")
_CODE_SIGN = re.compile(r"[{}=]|\w\(|\);|</\w|\s--?[a-z]")
_PER_SIGN = 80  # characters; prose has far fewer signs of code
_AS_BLOCK = re.compile(r"(?:^|\s)block(?:\s|$)|display:\s?block")
_AS_TYPED = re.compile(r"white-space:\s?pre|whitespace-pre")
_MONOSPACE = re.compile(r"monospace|courier|consolas|font-mono", re.IGNORECASE)


def listing_roles(root: Element) -> dict[Element, int]:
    """`CODE` for each listing made of `<code>` alone, and `SKIP` for what stands around one."""
    roles: dict[Element, int] = {}
    judged: set[Element] = set()
    for element in root.iter("pre", "code", "tt"):
        listing = element if element.tag == "pre" else _listing_of(element, judged)
        if listing is not None:
            if element.tag != "pre":
                roles[listing] = CODE
            roles |= dict.fromkeys(_gutters(listing), SKIP)
            if (header := language_header(listing)) is not None:
                roles[header] = SKIP
    return roles


def bare_listing(box: Element) -> dict[Element, int]:
    """`CODE` for the listing in a box whose class or style hints at one, if there is any."""
    looks = _looks(box)
    is_named, is_monospace = _CODE_NAME.search(box.get("class", "")), _MONOSPACE.search(looks)
    if box.tag in ("body", "html", *HEADINGS) or not (is_named or is_monospace):
        return {}
    inside = list(islice(box.iterdescendants("*"), _SAMPLE))
    if any(inner.tag in _PROSE_TAGS and not _is_one_of_lines(inner) for inner in inside):
        return {}
    if _AS_TYPED.search(looks) and (is_named or "monospace" in looks or _has_lines(box, inside)):
        return {box: CODE}
    for holder in (box, *inside):
        lines = list(islice(holder.iterchildren("*"), _SAMPLE))
        is_lines = len(lines) > 1 and all(map(is_line, lines))
        if is_lines or (is_named and _is_highlighted(holder, lines)) or _is_typed(holder, lines):
            is_inline = TAG_ROLES.get(str(holder.tag)) != BOX and holder.tag != "code"
            return {box if is_inline else holder: CODE}
    return {}


def _has_lines(box: Element, inside: list[Element]) -> bool:
    tags = [inner.tag for inner in inside]
    return "br" in tags or tags.count("div") > 1 or "\n" in _opening(box).strip()


def _opening(element: Element) -> str:
    return "".join(islice(element.itertext(), _SAMPLE))[: _SAMPLE * _PER_SIGN]


def _is_one_of_lines(element: Element) -> bool:
    beside = (element.getprevious(), element.getnext())
    return is_line(element) and any(other is not None and is_line(other) for other in beside)


def _gutters(listing: Element) -> Iterator[Element]:
    """The numbers of its lines, where they stand beside it."""
    for beside in (listing.getprevious(), listing.getnext()):
        if beside is not None and beside.tag in ("div", "span"):
            first = " ".join(islice(beside.itertext(), _SAMPLE)).split(maxsplit=2)[:2]
            if (
                len(first) > 1
                and counts_up(first)
                and counts_up(" ".join(beside.itertext()).split())
            ):
                yield beside


def _is_typed(holder: Element, children: list[Element]) -> bool:
    """Whether it has several lines, and the punctuation of code."""
    tags = {child.tag for child in children}
    own = "".join(filter(None, (holder.text, *(child.tail for child in children)))).strip()
    is_rows = len(children) > 1 and not own and tags in ({"li"}, {"tr"}, {"div"})
    if is_rows and tags == {"div"} and len({child.get("class") for child in children}) > 1:
        return False  # a bar, and the listing under it
    if not (is_rows or "br" in tags or "\n" in own):
        return False
    text = _opening(holder)
    return len(_CODE_SIGN.findall(text)) * _PER_SIGN > len("".join(text.split()))


def _looks(element: Element) -> str:
    return f"{element.get('class', '')} {element.get('style', '')}"


def _is_highlighted(holder: Element, children: list[Element]) -> bool:
    """Whether it holds tokens, or nothing but lines of them."""
    if len(children) > 1 and all(child.tag == "div" for child in children):
        if len({child.get("class") for child in children}) > 1:
            return False  # a bar, and the listing under it
        children = [token for line in children for token in islice(line.iter("span"), _SAMPLE)]
    elif holder.tag in ("span", "code"):
        return False
    tokens = (span for span in children if span.tag == "span")
    return sum(bool(_TOKEN_NAME.search(span.get("class", ""))) for span in tokens) >= _FEWEST_TOKENS


def _listing_of(code: Element, judged: set[Element]) -> Element | None:
    """This `<code>` if it is a listing by itself, or the box in which it is the first line."""
    if (code.tail or "").strip() or (parent := code.getparent()) is None:
        return None
    before = code.getprevious()
    if parent.tag in _ONE_LINE_TAGS or TAG_ROLES.get(str(parent.tag)) != BOX:
        return None
    if ((parent.text if before is None else before.tail) or "").strip():
        return None
    if parent.tag == "td" and not (parent.getprevious() is None and parent.getnext() is None):
        return None  # a listing would break up the table
    if before is None:
        for holder in (*islice(parent.iterancestors(), 1), parent):
            if holder not in judged:
                judged.add(holder)
                if _is_code_a_line(holder):
                    return holder
    opens_block = before is None or before.tag == "code" or TAG_ROLES.get(str(before.tag)) == BOX
    return code if opens_block and _is_listing(code, parent) else None


def _is_listing(code: Element, parent: Element) -> bool:
    tags = [inner.tag for inner in islice(code.iterdescendants(), _SAMPLE)]
    if "pre" in tags:
        return False
    is_set_apart = _AS_BLOCK.search(_looks(code)) or tags.count("span") >= _FEWEST_TOKENS
    if is_set_apart and parent.tag not in ("p", "li", "dt", "dd", "summary"):
        following = code.getnext()
        is_alone = (
            following is None or following.tag == "code" or TAG_ROLES.get(str(following.tag)) == BOX
        )
        if is_alone:
            return True
    if "a" in tags or not (tags or "\n" in (code.text or "")):
        return False
    # One newline that is not asked for may be no more than the wrapping of the page's source.
    is_meant = "br" in tags or "white-space" in code.get("style", "")
    return code_text(code).count("\n") >= (1 if is_meant else 2)


def _is_code_a_line(box: Element) -> bool:
    """Whether the box holds nothing but lines, each of which is one `<code>`."""
    if box.tag not in ("div", "p", "blockquote", "figure") or (box.text or "").strip():
        return False
    codes = breaks = 0
    for line in box.iterchildren("*"):
        is_wrapped = line.tag == "div" and len(line) == 1 and not (line.text or "").strip()
        inner = line[0] if is_wrapped else line
        if inner.tag not in ("code", "br") or f"{line.tail or ''}{inner.tail or ''}".strip():
            return False
        if next(inner.iter("a", "pre"), None) is not None or "\n" in (inner.text or "").strip():
            return False
        codes += inner.tag == "code"
        breaks += is_wrapped or inner.tag == "br" or is_line(inner)
    is_named = _CODE_NAME.search(box.get("class", "")) or _AS_TYPED.search(_looks(box))
    return codes > 1 and (breaks >= codes - 1 or bool(is_named))
