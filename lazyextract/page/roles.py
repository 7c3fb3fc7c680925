"""What a tag or class name means to the block pass."""

import re
from functools import lru_cache

from ..source.tree import Element, tidy

INLINE, BOX, LINK, EMPHASIS, BREAK, SKIP, CODE, FORMULA, BULK = range(9)
HIDDEN, DOUBTFUL, MAYBE_CODE = 9, 10, 11  # what only a class can say

_TAGS = {
    BOX: """address article aside blockquote body caption center dd details dialog dir div dl dt
        fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html legend
        li main menu nav noscript ol p section summary table tbody td tfoot th thead tr ul""",
    LINK: "a button label",
    EMPHASIS: "b strong em i",
    BREAK: "br",
    SKIP: """audio canvas clipboard-copy datalist iframe link meta noembed noframes object rp rt rtc
        script select style svg template textarea title video""",
    CODE: "listing pre xmp",
    FORMULA: "math m:math mml:math mjx-container d-math",
}
TAG_ROLES = {tag: role for role, tags in _TAGS.items() for tag in tags.split()}
INSET_TAGS = frozenset(
    """hr input img amp-img iframe amp-iframe embed object video amp-video lite-youtube amp-youtube
    lite-vimeo amp-vimeo""".split()
)

# A class overrides the tag, so each of these must be one that no site gives to a wrapper.
_FOR_SCREEN_READERS = """sr-only visually-hidden visuallyhidden screen-reader-text
    screen-reader-only show-for-sr u-visually-hidden govuk-visually-hidden element-invisible"""
_ICONS = "material-icons material-icons-outlined material-symbols-outlined"  # their text is a name
_ANCHORS = """headerlink hash-link anchorjs-link doc-anchor mw-editsection footnote-backref
    footnote-back footnote-return reversefootnote data-footnote-backref mw-cite-backlink
    ltx_note_type"""
_CODE_TOOLS = """linenos linenodiv rouge-gutter line-numbers-rows line-numbers-wrapper blob-num
    crayon-nums crayon-toolbar urvanov-syntax-highlighter-nums CodeMirror-gutter-wrapper
    CodeMirror-gutters CodeMirror-measure cm-gutters md-clipboard btn-clipboard language-name
    ace_gutter MathJax_Preview copybtn copy-to-clipboard-button"""
# Editors and Doxygen. Themes use the same names for wrappers, so lines must follow.
_OF_LINES = frozenset(("cm-content", "view-lines", "ace_text-layer", "fragment"))
_CLASSES = {
    SKIP: f"{_ICONS} {_ANCHORS} {_CODE_TOOLS}",
    DOUBTFUL: f"{_FOR_SCREEN_READERS} anchor drop-cap dropcap rt {' '.join(_OF_LINES)}",
    # Highlighters that build a listing from a table or from one <div> a line.
    CODE: """syntaxhighlighter crayon-pre urvanov-syntax-highlighter-pre CodeMirror-code
        js-file-line-container w3-code""",
    FORMULA: """katex mwe-math-element MathJax MathJax_CHTML MathJax_SVG MathJax_MathML
        mjx-math latex-rendered""",
    HIDDEN: "d-none hidden hide is-hidden",
}
_CLASS_ROLES = {name: role for role, names in _CLASSES.items() for name in names.split()}
_LINE = re.compile(r"(?<![a-z])line(?![a-z])")
_COPY_BUTTON = re.compile(r"(?:^|\s)(?:code-?)?copy-?(?:code-?)?(?:btn|button)(?:\s|$)")
# As in "hidden md:block" or "d-none d-lg-flex": shown on a wider screen.
_SHOWN_AGAIN = re.compile(r"(?:(?<!dark):|d-\w\w-)(?:block|flex|grid|inline|table|contents)")
_HIDING_STYLE = re.compile(r"display:none|visibility:(?:hidden|collapse)|(?:left|top):-\d{4}")

HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
PERMALINK_SIGNS = frozenset("¶#§🔗⚓↩↑")


def class_role(classes: str) -> int:
    """The role that overrides the tag's, or 0."""
    names = classes.split()
    if _CLASS_ROLES.keys().isdisjoint(names):
        if "copy" in classes and _COPY_BUTTON.search(classes):
            return SKIP
        return MAYBE_CODE if _may_name_code(classes) else 0
    roles = {_CLASS_ROLES.get(name, 0) for name in names}
    is_hiding = roles <= {0, HIDDEN} and not _SHOWN_AGAIN.search(classes)
    return HIDDEN if is_hiding else max(roles - {HIDDEN}, default=0)


def _may_name_code(classes: str) -> bool:
    """Most class names are seen once, and plain searches cost less than a pattern."""
    return (
        "ode" in classes
        or "ighlight" in classes
        or "language-" in classes
        or "hljs" in classes
        or "yntax" in classes
        or "mono" in classes
        or "erbatim" in classes
        or "lstlisting" in classes
    )


def may_style_code(style: str) -> bool:
    return "mono" in style or "pre" in style or "ourier" in style or "onsolas" in style


def settled_role(element: Element, role: int) -> int:
    """For an element with a `DOUBTFUL` class, which means something only with a closer look."""
    names = element.get("class", "").split()
    if _OF_LINES.intersection(names):
        first = next(element.iterchildren("*"), None)
        return CODE if first is not None and _LINE.search(first.get("class", "")) else role
    if "dropcap" in names or "drop-cap" in names:  # the letter itself, or its whole paragraph
        return INLINE if not len(element) and len((element.text or "").strip()) < 3 else role
    if "anchor" in names:
        is_sign = (element.text or "").strip() in PERMALINK_SIGNS and not len(element)
        return SKIP if is_sign or element.get("aria-hidden") == "true" else role
    if "rt" in names:  # a ruby reading, made of spans
        return (
            SKIP
            if any("ruby" in e.get("class", "") for e in element.iterancestors("span"))
            else role
        )
    # Text for screen readers repeats what is shown, unless that is a picture of a formula.
    return FORMULA if len(element) and element[0].tag == "math" else SKIP


def role_of(element: Element) -> int:
    """By its tag and class alone."""
    role, named = TAG_ROLES.get(str(element.tag), INLINE), class_role(element.get("class", ""))
    if named == DOUBTFUL:
        return settled_role(element, role)
    return role if named in (0, HIDDEN, MAYBE_CODE) else named


def is_unseen(element: Element) -> bool:
    """Whether an attribute or a class hides it."""
    return is_hidden(element) or class_role(element.get("class", "")) == HIDDEN


def is_hidden(element: Element) -> bool:
    if element.get("hidden") not in (None, "until-found"):
        # React streams the late parts of a page as hidden elements, and then moves them into view.
        return not element.get("id", "").startswith("S:")
    return element.get("popover") is not None or _is_hiding(element.get("style", ""))


@lru_cache(maxsize=1024)
def _is_hiding(style: str) -> bool:
    return _HIDING_STYLE.search("".join(style.split()).lower()) is not None


def is_permalink(link: Element) -> bool:
    """Whether a link is only a sign, such as ¶, that points to a place on the page."""
    if "#" not in link.get("href", ""):
        return False
    text = link[0].text if len(link) == 1 and not link.text else link.text
    sign = tidy(text or "").rstrip("\ufe0e\ufe0f")
    return sign in PERMALINK_SIGNS and not (len(link) and (len(link) > 1 or link[0].tail))
