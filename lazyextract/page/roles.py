"""What a tag, a class attribute or a style says about an element's part in the text."""

import re
from functools import lru_cache

from ..lazy import lazy_pattern
from ..source.sieve import Sieve

# An element has one of these roles. `DOUBTFUL` stands for a class name that decides the role only
# together with the element's content.
INLINE, BOX, LINK, EMPHASIS, BREAK, SKIP, CODE, FORMULA, DOUBTFUL = range(9)
ROLE_BITS = 15
# These are the flags. An element's role and flags share one int, which is called its traits.
HIDES = 1 << 4
MAY_BE_CODE = 1 << 5
MAY_BE_FURNITURE = 1 << 6  # The element's class hints at a menu, a footer or a dialog.
IS_FLEX = 1 << 7  # The element's children are shown apart, even with no space in the markup.
IS_TARGET = 1 << 8  # The element has an id or a name, to which a link may point.
IS_LABELLED = 1 << 9  # The element has an `id`, `role` or `itemprop` attribute.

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

# A class overrides the tag's role, so list only classes that no site gives to a wrapper.
_FOR_SCREEN_READERS = """sr-only visually-hidden visuallyhidden screen-reader-text
    screen-reader-only show-for-sr u-visually-hidden govuk-visually-hidden element-invisible"""
# The text of such an element is the name of an icon, and is not shown.
_ICONS = "material-icons material-icons-outlined material-symbols-outlined"
_ANCHORS = """headerlink hash-link anchorjs-link doc-anchor mw-editsection footnote-backref
    footnote-back footnote-return reversefootnote data-footnote-backref mw-cite-backlink
    ltx_note_type"""
_CODE_TOOLS = """linenos linenodiv rouge-gutter line-numbers-rows line-numbers-wrapper blob-num
    crayon-nums crayon-toolbar urvanov-syntax-highlighter-nums CodeMirror-gutter-wrapper
    CodeMirror-gutters CodeMirror-measure cm-gutters md-clipboard btn-clipboard language-name
    ace_gutter MathJax_Preview copybtn copy-to-clipboard-button"""
# Code editors and Doxygen use these classes for code, but themes use them for wrappers. So they
# count only if the element holds lines of code.
EDITOR_CLASSES = frozenset(("cm-content", "view-lines", "ace_text-layer", "fragment"))
_CLASSES = {
    SKIP: f"{_ICONS} {_ANCHORS} {_CODE_TOOLS}",
    DOUBTFUL: f"{_FOR_SCREEN_READERS} anchor drop-cap dropcap rt {' '.join(EDITOR_CLASSES)}",
    # These highlighters build a code block from a table, or from one <div> for each line.
    CODE: """syntaxhighlighter crayon-pre urvanov-syntax-highlighter-pre CodeMirror-code
        js-file-line-container w3-code""",
    FORMULA: """katex mwe-math-element MathJax MathJax_CHTML MathJax_SVG MathJax_MathML
        mjx-math latex-rendered""",
}
_CLASS_ROLES = {name: role for role, names in _CLASSES.items() for name in names.split()}
_HIDING_CLASSES = frozenset(("d-none", "hidden", "hide", "is-hidden"))
_TELLING_CLASSES = frozenset((*_CLASS_ROLES, *_HIDING_CLASSES))
# Each framework puts its own prefix in front of these, as in "d-flex", "md:grid" and "rt-Flex".
_FLEX_ENDINGS = ("flex", "Flex", "grid", "Grid", "stack", "Stack", "Stack-root")
_CODE_STEMS = ("code", "highlight", "language-", "hljs", "syntax", "mono", "verbatim", "lstlisting")
_OTHER_STEMS = (*_FLEX_ENDINGS, "copy", "menu", "nav", "footer", "dialog", "cookie", "consent")
_MAY_HAVE_TRAITS = Sieve([*_CODE_STEMS, *_OTHER_STEMS, *[f" {name}" for name in _TELLING_CLASSES]])
_CODE_NAME = lazy_pattern(
    r"(?<![a-z])(?:(?:source|block)?code(?:block|box|mirror)?|hljs|highlight(?:er)?|language|syntax"
    r"|verbatim|lstlisting)(?![a-z])"
    r"|(?<=[a-z])(?-i:Code)",
    re.IGNORECASE,
)
_COPY_BUTTON = lazy_pattern(r"(?:^|\s)(?:code-?)?copy-?(?:code-?)?(?:btn|button)(?:\s|$)")
# An element of the class "hidden md:block" or "d-none d-lg-flex" is shown on a wider screen.
_SHOWN_AGAIN = re.compile(r"(?:(?<!dark):|d-\w\w-)(?:block|flex|grid|inline|table|contents)")
_HIDING_STYLE = re.compile(r"display:none|visibility:(?:hidden|collapse)|(?:left|top):-\d{4}")

HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
PERMALINK_SIGNS = frozenset("¶#§🔗⚓↩↑")


def class_traits(classes: str, may_be_box: bool) -> int:
    """The flags that these class names set, and any role that overrides the tag's role."""
    if not _MAY_HAVE_TRAITS.passes(classes):
        return INLINE
    lowered = classes.lower() if may_be_box else ""
    is_suspect = may_be_box and (may_name_menu(classes) or may_name_dialog(classes))
    role, flags = INLINE, MAY_BE_FURNITURE if is_suspect else 0
    for name in classes.split():
        if name in _TELLING_CLASSES:
            role = max(role, _CLASS_ROLES.get(name, INLINE))
            if name in _HIDING_CLASSES and not _SHOWN_AGAIN.search(classes):
                flags |= HIDES
        elif name.endswith(_FLEX_ENDINGS):
            flags |= IS_FLEX
    if role:
        return role | flags & ~HIDES
    if "copy" in classes and _COPY_BUTTON.search(classes):
        return SKIP
    for stem in _CODE_STEMS if may_be_box else ():
        if stem in lowered and not flags & HIDES:
            return flags | MAY_BE_CODE
    return flags


def style_traits(style: str) -> int:
    """The flags that a style attribute sets."""
    style = style.lower().replace(" ", "").replace("\n", "").replace("\t", "")
    if "animation" in style:  # The element fades in when the reader scrolls to it.
        style = style.replace("visibility:hidden", "")
    may_hide = "display:n" in style or "visibility:" in style or ":-" in style
    flags = HIDES if may_hide and _HIDING_STYLE.search(style) else 0
    if "display:flex" in style or "display:inline-flex" in style or "display:grid" in style:
        flags |= IS_FLEX
    if "mono" in style or "space:pre" in style or "courier" in style or "consolas" in style:
        flags |= MAY_BE_CODE
    return flags


@lru_cache(maxsize=256)
def is_named_code(classes: str) -> bool:
    return _CODE_NAME.search(classes) is not None


def may_name_menu(names: str) -> bool:
    return "menu" in names or "nav" in names or "footer" in names


def may_name_dialog(names: str) -> bool:
    lowered = names.lower()
    return "dialog" in names or "cookie" in lowered or "consent" in lowered
