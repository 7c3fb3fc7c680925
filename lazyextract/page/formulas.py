"""The text of a formula from MathML, KaTeX, MathJax or MediaWiki."""

import re
import unicodedata
from itertools import islice

from .tree import Element, tidy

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
_GLYPH = re.compile(r"(?:mjx-c)?([0-9A-F]{2,5})\b")
_DISPLAY_CLASSES = ("katex-display", "MathJax_Display", "mwe-math-element-block", "math-display")


def formula_text(element: Element) -> str:
    """The formula's TeX where the page has it, else its characters on one line, as in `x^2`."""
    if _is_drawn_from_script(element):
        return ""
    if tex := formula_tex(element):
        return tex
    math = next(element.iter("math"), None)
    if math is not None:
        text = _linear(math, _DEEPEST)
    else:
        text = "".join(element.itertext()).strip() or _glyphs(element)
        text = text or element.get("aria-label", "")
    return tidy(text.translate(_UNSEEN_OPERATORS))


def formula_tex(element: Element) -> str | None:
    """The formula's source on one line, if the page has it."""
    tex = element.text if element.tag == "script" else next(filter(None, _sources(element)), None)
    # On one line, a comment would swallow the rest of the formula.
    lines = (line.replace("\\%", "\0").partition("%")[0] for line in (tex or "").splitlines())
    tex = tidy(" ".join(lines).replace("\0", "\\%"))
    if tex.startswith("{\\displaystyle ") and tex.endswith("}"):  # MediaWiki's wrapping
        tex = tex.removeprefix("{\\displaystyle ")[:-1].strip()
    return tex or None


def is_display(element: Element) -> bool:
    """Whether the formula stands on a line of its own."""
    if element.tag == "script":
        return "mode=display" in element.get("type", "")
    holders = (element, *islice(element.iterancestors(), 1), *islice(element.iter("math"), 1))
    return any(
        holder.get("display") in ("block", "true")
        or any(name in holder.get("class", "") for name in _DISPLAY_CLASSES)
        for holder in holders
    )


def _sources(element: Element) -> list[str | None]:
    found = [element.get("data-latex"), element.get("data-tex")]
    for inner in element.iter("math", "annotation", "img"):
        if inner.tag != "annotation":
            found += [inner.get("alttext"), inner.get("data-latex"), inner.get("alt")]
        elif "tex" in inner.get("encoding", "tex").lower().replace("text", ""):
            source = inner.text or ""
            found.insert(0, source.removeprefix("<![CDATA[").removesuffix("]]>"))
    return found


def _is_drawn_from_script(element: Element) -> bool:
    """MathJax 2 leaves the source in a script after its drawing; the script is read instead."""
    if "MathJax" not in element.get("class", ""):
        return False
    for holder in (element, *islice(element.iterancestors(), 1)):
        if (following := holder.getnext()) is not None:
            return following.tag == "script" and following.get("type", "").startswith("math/tex")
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
    joints = _JOINTS.get(element.tag, "")
    if joints and len(parts) == len(joints) + 1:
        return "".join(map(str.__add__, ("", *joints), map(_grouped, parts)))
    return {"mtable": "; ", "mtr": " "}.get(element.tag, "").join(parts)


def _grouped(text: str) -> str:
    is_one_term = len(text) <= 1 or text.isalnum() or (text[0] == "(" and text.count(")") == 1)
    return text if is_one_term else f"({text})"
