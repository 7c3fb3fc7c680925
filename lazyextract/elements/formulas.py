"""The text of a formula from MathML, KaTeX, MathJax, MediaWiki or a data attribute."""

import json
import re
import unicodedata
from contextlib import suppress
from itertools import islice

from lxml import etree

from ..source.tree import Element, tidy

TEX_ATTRIBUTES = tuple(
    f"data-{name}" for name in "latex tex math formula equation expr expression katex".split()
)
_NO_TEX = ("", "true", "false", "inline", "block", "display")  # settings, under the same names
_DEEPEST = 20  # levels of MathML that are read for their structure
_JOINTS = {
    "mfrac": "/",
    "msub": "_",
    "munder": "_",
    "msup": "^",
    "msubsup": "_^",
    "munderover": "_^",
}
_UNSEEN_OPERATORS = dict.fromkeys(range(0x2061, 0x2065))
_PACKED_TEX = re.compile(r'[eE]xpression":\s?("(?:[^"\\]|\\.)*+")')  # among settings in JSON
_PREFIX = re.compile(r"(</?)\w{1,8}:")
_ZERO = re.compile(r"0(?:\.0*+)?[a-z]{0,2}")
_GLYPH = re.compile(r"(?:mjx-c)?([0-9A-F]{2,5})\b")
_DISPLAY_CLASS = re.compile(
    r"(?:katex|math|jax|svg|mjxc)[-_]{1,2}(?:element-)?(?:display|block)", re.I
)
_DELIMITED = re.compile(r"\$\$(.+)\$\$|\$(.+)\$|\\\((.+)\\\)|\\\[(.+)\\\]")


def formula_text(element: Element) -> str:
    """The formula's TeX where the page has it, else its characters on one line, as in `x^2`."""
    if _is_drawn_from_script(element):
        return ""
    if tex := formula_tex(element):
        return tex
    if (math := formula_mathml(element)) is not None:
        text = _linear(math, _DEEPEST)
    else:
        text = "".join(element.itertext()).strip() or _glyphs(element)
        text = text or element.get("aria-label", "")
    return tidy(text.translate(_UNSEEN_OPERATORS))


def formula_tex(element: Element) -> str | None:
    """The formula's source on one line, if the page has it."""
    is_source = element.tag in ("script", "d-math") and not len(element)
    tex = element.text if is_source else next(filter(None, _sources(element)), None)
    return None if "mml" in element.get("type", "") else clean_tex(tex or "") or None


def clean_tex(tex: str) -> str:
    """On one line, without comments or delimiters."""
    # On one line, a comment would swallow the rest of the formula.
    lines = (line.replace("\\%", "\0").partition("%")[0] for line in tex.splitlines())
    tex = tidy(" ".join(lines).replace("\0", "\\%"))
    if tex.startswith("{\\displaystyle ") and tex.endswith("}"):  # MediaWiki's wrapping
        tex = tex.removeprefix("{\\displaystyle ")[:-1].strip()
    delimited = _DELIMITED.fullmatch(tex)
    return delimited[delimited.lastindex or 0].strip() if delimited else tex


def is_formula_holder(element: Element) -> bool:
    """Whether an attribute holds TeX, and the element no more than what is drawn from it."""
    is_wrapper = next(element.iter("p", "li", "td", "a", "input", "button", "h2", "h3"), None)
    return is_wrapper is None and any(_attribute_sources(element))


def formula_mathml(element: Element) -> Element | None:
    math = next(element.iter("math"), None)
    source = element.text if element.tag == "script" else element.get("data-mathml")
    if str(element.tag).endswith(":math"):
        source = _PREFIX.sub(r"\1", etree.tostring(element, encoding="unicode", with_tail=False))
    if math is None and source and "<math" in source:
        tree = etree.HTML(source.encode(errors="replace"), etree.HTMLParser(encoding="utf-8"))
        return None if tree is None else next(tree.iter("math"), None)
    return math


def is_display(element: Element) -> bool:
    """Whether the formula stands on a line of its own."""
    if element.tag == "script":
        return "mode=display" in element.get("type", "")
    if element.tag == "div" or element.get("block") is not None:
        return True
    holders = (element, *islice(element.iterancestors(), 1), *islice(element.iter("math"), 1))
    return any(
        holder.get("display") in ("block", "true") or _DISPLAY_CLASS.search(holder.get("class", ""))
        for holder in holders
    )


def is_stack(element: Element) -> bool:
    """Whether it is a fraction without a bar, as in a binomial coefficient."""
    return element.tag == "mfrac" and _ZERO.fullmatch(element.get("linethickness", "")) is not None


def _attribute_sources(element: Element) -> list[str | None]:
    found = [element.get(name, "") for name in TEX_ATTRIBUTES]
    if packed := _PACKED_TEX.search(element.get("data-attrs", "")):
        with suppress(ValueError):
            found.append(json.loads(packed[1]))
    return [tex for tex in found if tex.strip() not in _NO_TEX]


def _sources(element: Element) -> list[str | None]:
    found = _attribute_sources(element)
    for inner in element.iter("math", "mjx-math", "annotation", "img"):
        if inner.tag != "annotation":
            found += [inner.get("alttext"), inner.get("data-latex"), inner.get("alt")]
        elif "tex" in inner.get("encoding", "tex").lower().replace("text", ""):
            source = inner.text or ""
            found.insert(0, source.removeprefix("<![CDATA[").removesuffix("]]>"))
    if "mjx-math" in element.get("class", ""):  # elsewhere, a label is the formula read aloud
        found.append(element.get("aria-label"))
    text = "" if len(element) else tidy(element.text or "")
    return [*found, text] if _DELIMITED.fullmatch(text) else found


def _is_drawn_from_script(element: Element) -> bool:
    """MathJax 2 leaves the source in a script after its drawing; the script is read instead."""
    if "MathJax" not in element.get("class", ""):
        return False
    for holder in (element, *islice(element.iterancestors(), 1)):
        if (following := holder.getnext()) is not None:
            return following.tag == "script" and following.get("type", "").startswith("math/")
    return False


def _glyphs(element: Element) -> str:
    """MathJax 3 draws each character, and names its code point in a class or an attribute."""
    drawn = element.iter("mjx-c", "use", "path")
    names = (glyph.get("data-c") or glyph.get("class", "") for glyph in drawn)
    text = "".join(chr(int(code[1], 16)) for code in map(_GLYPH.match, names) if code)
    return "".join(filter(str.isprintable, unicodedata.normalize("NFKC", text)))


def _linear(element: Element, depth: int) -> str:
    if not isinstance(element.tag, str) or element.tag.startswith("annotation"):
        return ""
    if not depth or not len(element):
        text = "".join(element.itertext())
        return text if element.tag == "mtext" else text.strip()
    parts = [_linear(child, depth - 1) for child in element]
    if element.tag == "msqrt":
        return "√" + _grouped("".join(parts))
    if element.tag == "mroot" and len(parts) == 2:
        return f"{_grouped(parts[0])}^(1/{_grouped(parts[1])})"
    if element.tag == "mfenced":
        return element.get("open", "(") + ",".join(parts) + element.get("close", ")")
    if is_stack(element) and len(parts) == 2:
        return " choose ".join(map(_grouped, parts))
    joints = _JOINTS.get(element.tag, "")
    if joints and len(parts) == len(joints) + 1:
        return "".join(map(str.__add__, ("", *joints), map(_grouped, parts)))
    return {"mtable": "; ", "mtr": " "}.get(element.tag, "").join(parts)


def _grouped(text: str) -> str:
    is_one_term = len(text) <= 1 or text.isalnum() or (text[0] == "(" and text.count(")") == 1)
    return text if is_one_term else f"({text})"
