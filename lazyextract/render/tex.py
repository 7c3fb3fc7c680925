"""TeX that a page leaves in its text or in a picture's `alt`, for the browser to typeset."""

import re

from ..page.page import Page, once_per_page
from ..page.tree import Element, tidy
from .nodes import Child, Node

_MATH_CLASS = re.compile(r"(?<![a-z])(?:(?:la|arithma)?tex|math(?:jax)?)(?![a-z])", re.IGNORECASE)
_PICTURE_CLASSES = frozenset(
    "latex math tex ql-img-inline-formula ql-img-displayed-equation".split()
)
_TYPESETTER = re.compile(r"mathjax|katex", re.IGNORECASE)
_BRACKETED = (
    r"\\\((?P<inline>(?:(?!\\[()]).)++)\\\)"
    r"|\\\[(?P<display>(?:\\\\|(?!\\[\[\]]).)++)\\\]"
    r"|\$\$(?P<dollars>[^$]++)\$\$"
)
# Single dollars are prices, unless an element says that it holds a formula.
_ANYWHERE = re.compile(_BRACKETED, re.DOTALL)
_IN_MATH = re.compile(_BRACKETED + r"|\$(?P<dollar>[^$]++)\$|^(?P<bare>\\begin\{.*+)", re.DOTALL)


def math_node(tex: str, is_display: bool) -> Node:
    return Node("math", [tex], {"display": "block"} if is_display else {})


def split_tex(page: Page, text: str, holder: Element) -> list[Child]:
    """The text with each formula in it as a node."""
    if "\\" not in text and "$" not in text:
        return [text]
    is_math = text == holder.text and _MATH_CLASS.search(holder.get("class", ""))
    if not is_math and not _is_typeset(page):
        return [text]
    pieces: list[Child] = []
    end = 0
    for match in (_IN_MATH if is_math else _ANYWHERE).finditer(text):
        kind = match.lastgroup or ""
        if tex := tidy(match[kind]):
            pieces += [text[end : match.start()], math_node(tex, kind not in ("inline", "dollar"))]
            end = match.end()
    return [*pieces, text[end:]]


def pictured_tex(image: Element) -> Node | None:
    """The formula that a picture shows, where its `alt` is the source."""
    tex = tidy(image.get("alt", "")).strip("$ ")
    is_named = not _PICTURE_CLASSES.isdisjoint(image.get("class", "").split())
    is_math = is_named or ("\\" in tex and "latex" in image.get("src", "")[:100])
    return math_node(tex, is_display=False) if tex and is_math else None


@once_per_page
def _is_typeset(page: Page) -> bool:
    return any(
        _TYPESETTER.search(f"{tag.get('src')} {tag.get('href')} {tag.get('type')}")
        or "MathJax" in (tag.text or "")[:500]
        for tag in page.tree.iter("script", "link")
    )
