"""Reads formulas from MathML, KaTeX, MathJax and MediaWiki, from text and from pictures."""

import json
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote, unquote_plus

from lxml import etree

from ..lazy import lazy_pattern
from ..source.nodes import Nodes
from ..source.tree import Element, tidy
from ..urls import LONGEST_URL, is_image_file

TEX_ATTRIBUTES = tuple(
    f"data-{name}" for name in "latex tex math formula equation expr expression katex".split()
)
# Some sites use the same attributes for settings. These values are settings, not TeX.
_NO_TEX = ("", "true", "false", "inline", "block", "display")
_DEEPEST = 20  # MathML that is nested deeper than this is read only as text.
_JOINTS = {
    "mfrac": "/",
    "msub": "_",
    "munder": "_",
    "msup": "^",
    "msubsup": "_^",
    "munderover": "_^",
}
_UNSEEN_OPERATORS = dict.fromkeys(range(0x2061, 0x2065))
# This matches TeX inside the JSON of a `data-attrs` attribute.
_PACKED_TEX = lazy_pattern(r'[eE]xpression":\s?("(?:[^"\\]|\\.)*+")')
_PREFIX = lazy_pattern(r"(</?)\w{1,8}:")
_ZERO = lazy_pattern(r"0(?:\.0*+)?[a-z]{0,2}")
_GLYPH = lazy_pattern(r"(?:mjx-c)?([0-9A-F]{2,5})\b")
_DISPLAY_CLASS = lazy_pattern(
    r"(?:katex|math|jax|svg|mjxc)[-_]{1,2}(?:element-)?(?:display|block)", re.I
)
_WRAPPED = lazy_pattern(r"\$\$(.+)\$\$|\$(.+)\$|\\\((.+)\\\)|\\\[(.+)\\\]")
_MATH_CLASS = lazy_pattern(
    r"(?<![a-z])(?:(?:la|ka|arithma)?tex|math(?:jax)?)(?![a-z])", re.IGNORECASE
)
_MODE_CLASS = lazy_pattern(r"inline|display|block")
_PICTURE_CLASSES = frozenset(
    "latex math tex texrender equation ql-img-inline-formula ql-img-displayed-equation".split()
)
_TYPESETTER = lazy_pattern(r"mathjax|katex|temml", re.IGNORECASE)
_DELIMITED = lazy_pattern(
    r"\\\((?P<inline>(?:(?!\\[()]).)++)\\\)"
    r"|(?<!\\)\\\[(?P<display>(?:\\\\|(?!\\[\[\]]).)++)\\\]"
    r"|\$\$(?P<dollars>[^$]++)\$\$"
    r"|(?P<bare>\\begin\{(?P<name>[a-zA-Z*]{1,20})\}"
    r"(?:(?:\\begin)?(?:(?!\\begin|\\end\{(?P=name)\}).)++){1,20}+\\end\{(?P=name)\})"
    r"|(?<![\\$])\$(?P<dollar>(?:\\.|[^$\\])++)\$(?!\d)",
    re.DOTALL,
)
_TEX_SIGN = lazy_pattern(r"\\[a-zA-Z]|[_^]\{|\^")
_SURELY_TEX = lazy_pattern(r"\\[a-zA-Z]{2,20}+[{_^]|[_^]\{")
_RELATION = lazy_pattern(r"[=+<>_]|^\w$")
_PROSE = lazy_pattern(
    r"^\s|\s$|[/:,(–—-]$|^[\d.,]++[a-zA-Z]?\b[^=<>]*?[a-zA-Z]{2}|(?:[a-zA-Z]{2,30} ){3}"
)
_RENDERER = lazy_pattern(r"latex|(?<![a-z])tex(?![a-z])|m[a-z]{3}tex|math|equation|formula|chart")
_TEX_PARAMETER = lazy_pattern(r"(?:^|&)(?:latex|tex|math|formula|eq|equation|from|chl)=([^&]++)")
_PICTURE_SETTINGS = lazy_pattern(
    r"^(?:\s*+\\(?:dpi\{\d++\}|bg[_{]\w++\}?|fn_\w++|inline|large|huge))++"
)
_EXPONENT = lazy_pattern(
    r"(?P<sign>[-−–+])?(?:\d{1,4}(?:[.,/]\d{1,3})?|\d?[kntx](?: ?[-−–+] ?\d)?)"
)
# This matches a number that may be the base of a power. A longer number is more likely a year, and
# one after a currency's sign is a price.
_NUMBER = lazy_pattern(r"(?<![\w$€£¥₹.,:/])(?<![$€£¥₹] )(?:\d[.,]\d{1,3}|\d{1,3}|\d ?[x×·] ?10)\Z")
_SYMBOL = lazy_pattern(r"(?:(?<![^\W\d])(?<!['’])(?:[a-zA-Zα-ω]|[cdkmµμ]m|ft|yd|mc)|[-+−] ?\w\))\Z")
_UNIT = lazy_pattern(r"(?<![^\W\d])[a-zA-Z]{1,3}\Z")
_CURRENCY = lazy_pattern(r"\s?[$€£¥₹]")
_REACH = 12  # This many characters before a `<sup>` may be its base.


class Formula(NamedTuple):
    tex: str
    is_display: bool
    """Whether the formula stands on a line of its own."""


def formula_text(element: Element) -> str:
    """Return a formula's TeX if the page has it, and else its characters, as in `x^2`."""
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
    """Return a formula's TeX on one line, if the page has it."""
    is_source = element.tag in ("script", "d-math") and not len(element)
    tex = element.text if is_source else next(filter(None, _sources(element)), None)
    return None if "mml" in element.get("type", "") else clean_tex(tex or "") or None


def clean_tex(tex: str) -> str:
    """Put TeX on one line, without its comments and delimiters."""
    # Comments are removed first, since on one line a comment would swallow the rest of the formula.
    lines = (line.replace("\\%", "\0").partition("%")[0] for line in tex.splitlines())
    tex = tidy(" ".join(lines).replace("\0", "\\%"))
    if tex.startswith("{\\displaystyle ") and tex.endswith("}"):  # MediaWiki adds this.
        tex = tex.removeprefix("{\\displaystyle ")[:-1].strip()
    delimited = _WRAPPED.fullmatch(tex)
    return delimited[delimited.lastindex or 0].strip() if delimited else tex


def is_formula_holder(element: Element) -> bool:
    """Whether the element has TeX in an attribute, and holds only the rendering of that TeX."""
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


def _is_display(element: Element) -> bool:
    """Say whether the formula stands on a line of its own."""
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
    """Say whether an element is a fraction without a bar, as in a binomial coefficient."""
    return element.tag == "mfrac" and _ZERO.fullmatch(element.get("linethickness", "")) is not None


def drawn_formula(element: Element, text: str) -> Formula:
    """Return the formula of an element in `Layout.formulas`. `text` is its text in the layout."""
    if not (tex := formula_tex(element)):
        from .mathml import characters_tex, mathml_tex

        math = formula_mathml(element)
        tex = (mathml_tex(math) if math is not None else "") or characters_tex(text).strip()
    return Formula(tex, _is_display(element))


def split_tex(text: str, holder: Element, is_typeset: Callable[[], bool]) -> list[str | Formula]:
    """Cut a text into plain pieces and formulas.

    `is_typeset` says whether the page loads a library that draws TeX. It is called only at need.
    """
    names = f"{holder.tag!s} {holder.get('class', '')}"
    is_math = _MATH_CLASS.search(names) is not None
    pieces: list[str | Formula] = []
    end = position = 0
    while match := _DELIMITED.search(text, position):
        kind, position = match.lastgroup or "", match.end()
        if kind == "dollar" and _is_between_prices(match[kind]) and match[0] != text.strip():
            # The second dollar sign may open a formula, so the search resumes inside the match.
            position = match.start() + 1
        elif not (is_math or _SURELY_TEX.search(match[kind]) or is_typeset()):
            continue  # Nothing suggests TeX, so the delimiters are ordinary text.
        elif tex := clean_tex(match[kind]) if "\n" in match[kind] else tidy(match[kind].strip("`")):
            pieces += [text[end : match.start()], Formula(tex, kind not in ("inline", "dollar"))]
            end = position
    if not pieces and is_math and next(iter(holder), None) is None and (tex := clean_tex(text)):
        mode = _MODE_CLASS.search(names)
        if mode or _TEX_SIGN.search(tex) or _RELATION.search(tex):
            return [Formula(tex, mode[0] != "inline" if mode else holder.tag == "div")]
    return [*pieces, text[end:]]


def pictured_tex(image: Element) -> Formula | None:
    """Return the formula that a picture shows, if its address or its `alt` holds the TeX."""
    if image.tag != "img":
        return None
    alt, src = image.get("alt", "").strip(), image.get("src", "")[:LONGEST_URL]
    is_named = not _PICTURE_CLASSES.isdisjoint(image.get("class", "").split())
    if not (is_named or "?" in src or "%" in src or any(map(alt.__contains__, "\\^_$"))):
        return None
    is_drawn = _TEX_SIGN.search(alt) and (_RENDERER.search(src[:100]) or _SURELY_TEX.search(alt))
    is_tex = is_named or is_drawn or _DELIMITED.fullmatch(alt)
    tex = _addressed_tex(src) or (alt if is_tex else "")
    return Formula(tex, alt.startswith(("$$", "\\["))) if tex and (tex := clean_tex(tex)) else None


def loads_typesetter(nodes: Nodes) -> bool:
    """Say whether the page loads a library that looks for TeX in its text."""
    return any(
        _TYPESETTER.search(" ".join(nodes.get(node, name) for name in ("src", "href", "type")))
        or "MathJax" in (opening := nodes.text(node)[:1000])
        or "renderMathInElement" in opening
        for node in nodes.find(("script", "link"))
    )


def _is_between_prices(text: str) -> bool:
    return not _TEX_SIGN.search(text) and _PROSE.search(text[:1000]) is not None


def _addressed_tex(src: str) -> str:
    """Read the TeX in the address of a service that draws formulas."""
    service, _, query = src.partition("?")
    last = service.rpartition("/")[2]
    if not (query or "%" in last) or is_image_file(last) or not _RENDERER.search(service):
        return ""
    if _TEX_SIGN.search(tex := unquote(unquote(last))):
        return tex
    if not query:
        return ""
    if "chart" in service and "cht=tx" not in query:
        return ""
    if named := _TEX_PARAMETER.search(query):
        return unquote_plus(named[1])
    tex = unquote(query).replace("&space;", " ").replace("&plus;", "+")
    is_tex = "tex" in service or _TEX_SIGN.search(tex)
    return _PICTURE_SETTINGS.sub("", tex) if is_tex else ""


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
    # On any other element, `aria-label` holds the formula as it is read aloud.
    if "mjx-math" in element.get("class", ""):
        found.append(element.get("aria-label"))
    text = "" if len(element) else tidy(element.text or "")
    return [*found, text] if _WRAPPED.fullmatch(text) else found


def _is_drawn_from_script(element: Element) -> bool:
    """Whether MathJax 2 drew the element from the script after it.

    The script is then read in place of the element.
    """
    if "MathJax" not in element.get("class", ""):
        return False
    for holder in (element, *islice(element.iterancestors(), 1)):
        if (following := holder.getnext()) is not None:
            return following.tag == "script" and following.get("type", "").startswith("math/")
    return False


def _glyphs(element: Element) -> str:
    """Read the characters that MathJax 3 drew, whose code points stand in its attributes."""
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


def is_exponent(nodes: Nodes, sup: int, before: str) -> bool:
    """Whether a `<sup>` is an exponent of the text `before` it.

    It could also be a footnote's mark, the ending of an ordinal, or cents.
    """
    before = before[-_REACH:]
    if nodes.ends[sup] > sup + 3 or nodes.first(("a",), sup) >= 0 or nodes.get(sup, "class"):
        return False
    exponent = _EXPONENT.fullmatch("".join(nodes.texts(sup)).strip())
    if not exponent or nodes.tags[nodes.parents[sup]] == "a" or _CURRENCY.match(nodes.tail(sup)):
        return False
    has_base = _NUMBER.search(before) or _SYMBOL.search(before)
    return bool(has_base or (exponent["sign"] and _UNIT.search(before)))
