"""What a tag or class name means to the block pass."""

from functools import lru_cache

from .tree import Element

INLINE, BOX, LINK, EMPHASIS, BREAK, SKIP, CODE, FORMULA, SCRIPT = range(9)

_TAGS = {
    BOX: """address article aside blockquote body caption center dd details dialog dir div dl dt
        fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html legend
        li main menu nav noscript ol p section summary table tbody td tfoot th thead tr ul""",
    LINK: "a button label",
    EMPHASIS: "b strong em i",
    BREAK: "br",
    SKIP: """audio canvas datalist iframe link meta noembed noframes object rp rt select style svg
        template textarea title video""",
    CODE: "pre xmp",
    FORMULA: "math mjx-container",
    SCRIPT: "script",
}
TAG_ROLES = {tag: role for role, tags in _TAGS.items() for tag in tags.split()}

_CLASSES = {
    SKIP: """sr-only visually-hidden visuallyhidden screen-reader-text headerlink mw-editsection
        MathJax_Preview""",
    FORMULA: "katex",
}
_CLASS_ROLES = {name: role for role, names in _CLASSES.items() for name in names.split()}


@lru_cache(maxsize=8192)
def class_role(classes: str) -> int:
    """The role that overrides the tag's, or 0."""
    return max((_CLASS_ROLES.get(name, 0) for name in classes.split()), default=0)


def is_hidden(element: Element) -> bool:
    if element.get("hidden") not in (None, "until-found"):
        return True
    style = element.get("style", "").replace(" ", "").lower()
    return "display:none" in style or "visibility:hidden" in style
