"""Formulas as nodes: from markup, from TeX left in the text, and from pictures of them."""

import re
from urllib.parse import unquote, unquote_plus

from ..elements.formulas import clean_tex, formula_mathml, formula_tex, is_display
from ..elements.pictures import LONGEST_URL, is_image_file
from ..page.page import Page, once_per_page
from ..source.tree import Element, tidy
from .nodes import Child, Node

_MATH_CLASS = re.compile(
    r"(?<![a-z])(?:(?:la|ka|arithma)?tex|math(?:jax)?)(?![a-z])", re.IGNORECASE
)
_MODE_CLASS = re.compile(r"inline|display|block")
_PICTURE_CLASSES = frozenset(
    "latex math tex texrender equation ql-img-inline-formula ql-img-displayed-equation".split()
)
_TYPESETTER = re.compile(r"mathjax|katex|temml", re.IGNORECASE)
_DELIMITED = re.compile(
    r"\\\((?P<inline>(?:(?!\\[()]).)++)\\\)"
    r"|(?<!\\)\\\[(?P<display>(?:\\\\|(?!\\[\[\]]).)++)\\\]"
    r"|\$\$(?P<dollars>[^$]++)\$\$"
    r"|(?P<bare>\\begin\{(?P<name>[a-zA-Z*]{1,20})\}"
    r"(?:(?:\\begin)?(?:(?!\\begin|\\end\{(?P=name)\}).)++){1,20}+\\end\{(?P=name)\})"
    r"|(?<![\\$])\$(?P<dollar>(?:\\.|[^$\\])++)\$(?!\d)",
    re.DOTALL,
)
_TEX_SIGN = re.compile(r"\\[a-zA-Z]|[_^]\{|\^")
_SURELY_TEX = re.compile(r"\\[a-zA-Z]{2,20}+[{_^]|[_^]\{")
_RELATION = re.compile(r"[=+<>_]|^\w$")
_PROSE = re.compile(
    r"^\s|\s$|[/:,(–—-]$|^[\d.,]++[a-zA-Z]?\b[^=<>]*?[a-zA-Z]{2}|(?:[a-zA-Z]{2,30} ){3}"
)
_RENDERER = re.compile(r"latex|(?<![a-z])tex(?![a-z])|m[a-z]{3}tex|math|equation|formula|chart")
_TEX_PARAMETER = re.compile(r"(?:^|&)(?:latex|tex|math|formula|eq|equation|from|chl)=([^&]++)")
_PICTURE_SETTINGS = re.compile(
    r"^(?:\s*+\\(?:dpi\{\d++\}|bg[_{]\w++\}?|fn_\w++|inline|large|huge))++"
)


def math_node(tex: str, is_display: bool) -> Node:
    return Node("math", [tex], {"display": "block"} if is_display else {})


def drawn_formula(element: Element, text: str) -> Node:
    """For an element that the block pass read as a formula with this text."""
    if not (tex := formula_tex(element)):
        from ..elements.mathml import characters_tex, mathml_tex

        math = formula_mathml(element)
        tex = (mathml_tex(math) if math is not None else "") or characters_tex(text).strip()
    return math_node(tex, is_display(element))


def may_hold_tex(text: str, holder: Element) -> bool:
    return (
        "\\" in text
        or "$" in text
        or "math" in (names := holder.get("class", ""))
        or "atex" in names
    )


def split_tex(page: Page, text: str, holder: Element) -> list[Child]:
    """The text with each formula in it as a node."""
    names = f"{holder.tag!s} {holder.get('class', '')}"
    is_math = _MATH_CLASS.search(names) is not None
    pieces: list[Child] = []
    end = position = 0
    while match := _DELIMITED.search(text, position):
        kind, position = match.lastgroup or "", match.end()
        if kind == "dollar" and _is_between_prices(match[kind]) and match[0] != text.strip():
            position = match.start() + 1  # a formula may open after its first dollar
        elif not (is_math or _SURELY_TEX.search(match[kind]) or is_typeset(page)):
            continue  # a library that is bundled with other scripts cannot be seen
        elif tex := clean_tex(match[kind]) if "\n" in match[kind] else tidy(match[kind].strip("`")):
            pieces += [text[end : match.start()], math_node(tex, kind not in ("inline", "dollar"))]
            end = position
    if not pieces and is_math and next(iter(holder), None) is None and (tex := clean_tex(text)):
        mode = _MODE_CLASS.search(names)
        if mode or _TEX_SIGN.search(tex) or _RELATION.search(tex):
            return [math_node(tex, mode[0] != "inline" if mode else holder.tag == "div")]
    return [*pieces, text[end:]]


def pictured_tex(image: Element) -> Node | None:
    """The formula that a picture shows, where its address or its `alt` is the source."""
    if image.tag != "img":
        return None
    alt, src = image.get("alt", "").strip(), image.get("src", "")[:LONGEST_URL]
    is_named = not _PICTURE_CLASSES.isdisjoint(image.get("class", "").split())
    is_drawn = _TEX_SIGN.search(alt) and _RENDERER.search(src[:100])
    is_tex = is_named or is_drawn or _DELIMITED.fullmatch(alt) or _SURELY_TEX.search(alt)
    tex = _addressed_tex(src) or (alt if is_tex else "")
    return (
        math_node(tex, alt.startswith(("$$", "\\["))) if tex and (tex := clean_tex(tex)) else None
    )


@once_per_page
def is_typeset(page: Page) -> bool:
    """Whether the page loads a library that looks for TeX in its text."""
    return any(
        _TYPESETTER.search(f"{tag.get('src')} {tag.get('href')} {tag.get('type')}")
        or "MathJax" in (opening := (tag.text or "")[:1000])
        or "renderMathInElement" in opening
        for tag in (*page.elements("script"), *page.elements("link"))
    )


def _is_between_prices(text: str) -> bool:
    return not _TEX_SIGN.search(text) and _PROSE.search(text[:1000]) is not None


def _addressed_tex(src: str) -> str:
    """From the address of a service that draws the TeX in it."""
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
