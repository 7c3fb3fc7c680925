"""The one pass that turns the tree into text blocks."""

from collections.abc import Collection
from dataclasses import dataclass, field

from lxml import etree

from .code import code_text
from .formulas import formula_text
from .page import Page, once_per_page
from .roles import (
    BOX,
    BREAK,
    CODE,
    EMPHASIS,
    FORMULA,
    INLINE,
    LINK,
    SCRIPT,
    TAG_ROLES,
    class_role,
    is_hidden,
)
from .tree import Element, tidy

_LINE_BREAK = "\0"  # marks a <br> among the pieces of a block; no tree can hold this character
_NEVER_IN_MENUS = ("article", "h1", "main", "pre")
_SENTENCE = 60  # characters
_LABELS = frozenset(("id", "role", "itemprop"))


@dataclass(slots=True, eq=False)
class Box:
    """A block-level element. It holds `layout.blocks[start:end]`, its descendants' included."""

    element: Element
    tag: str
    classes: str
    parent: "Box | None"
    start: int
    end: int = 0
    hidden: bool = False
    labels: str = ""
    """Its id, role and itemprop."""


@dataclass(slots=True, eq=False)
class TextBlock:
    """A run of text between two boundaries: a box's start or end, or two `<br>` in a row."""

    text: str
    box: Box
    after: Element
    """The run begins at the start of this element if it is `box.element`, else at its end."""
    link_length: int
    emphasis_length: int
    inline_classes: str


@dataclass(slots=True, eq=False)
class Layout:
    """A page's text in reading order."""

    root: Element
    blocks: list[TextBlock] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)
    """Those that hold text, parents before their children."""
    skipped: set[Element] = field(default_factory=set)
    """Elements that gave no text, nor did their descendants."""
    formulas: dict[Element, str] = field(default_factory=dict)
    """Elements whose whole subtree was read as this one string."""


@once_per_page
def page_layout(page: Page) -> Layout:
    removed = {found for rule in page.selectors("remove") for found in rule.elements(page.tree)}
    # Menus hold a quarter of a page's blocks and next to none of its content.
    menus = {nav for nav in page.tree.iter("nav") if next(nav.iter(*_NEVER_IN_MENUS), None) is None}
    layout = read_layout(page.tree, removed | menus)
    if menus and all(len(block.text) - block.link_length < _SENTENCE for block in layout.blocks):
        return read_layout(page.tree, removed)  # an unclosed <nav> may have swallowed the page
    return layout


def read_layout(root: Element, removed: Collection[Element] = ()) -> Layout:
    """Walk the tree once, without recursion. This loop is the hottest code of the package."""
    layout = Layout(root)
    blocks, boxes = layout.blocks, layout.boxes
    box = Box(root, "", "", None, 0)
    boxes.append(box)
    after = root
    pieces: list[str] = []
    roles: list[int] = []
    in_link = in_emphasis = link_length = emphasis_length = 0
    inline_classes = ""

    def flush() -> None:
        nonlocal link_length, emphasis_length, inline_classes
        text = "".join(pieces)
        if _LINE_BREAK in text:
            text = "\n".join(filter(None, map(tidy, text.split(_LINE_BREAK))))
        else:
            text = tidy(text)
        if text:
            blocks.append(TextBlock(text, box, after, link_length, emphasis_length, inline_classes))
        pieces.clear()
        link_length = emphasis_length = 0
        inline_classes = ""

    walker = etree.iterwalk(root, events=("start", "end", "comment", "pi"))
    for event, element in walker:
        if event == "start":
            tag = element.tag
            role = TAG_ROLES.get(tag, INLINE)
            classes = ""
            hidden = False
            if names := element.keys():
                if "class" in names:
                    classes = element.get("class")
                    role = class_role(classes) or role
                if "style" in names or "hidden" in names:
                    hidden = is_hidden(element)
            if role == SCRIPT and element.get("type", "").startswith("math/tex"):
                role = FORMULA
            if (hidden and role != BOX) or (removed and element in removed):
                role = SCRIPT
            text = element.text
            if role == BOX:
                if pieces:
                    flush()
                box = Box(element, tag, classes, box, len(blocks), 0, hidden or box.hidden)
                boxes.append(box)
                after = element
                if names and not _LABELS.isdisjoint(names):
                    box.labels = " ".join([element.get(name) for name in names if name in _LABELS])
            elif role <= EMPHASIS:
                if role == LINK:
                    in_link += 1
                elif role == EMPHASIS:
                    in_emphasis += 1
                if classes and not pieces:
                    inline_classes = classes
            elif role == BREAK:
                if pieces and pieces[-1] == _LINE_BREAK:
                    flush()
                    after = element
                elif pieces:
                    pieces.append(_LINE_BREAK)
            else:
                walker.skip_subtree()
                text = None
                if role == CODE:
                    flush()
                    if code := code_text(element):
                        count = len(blocks)
                        boxes.append(
                            Box(element, "pre", classes, box, count, count + 1, box.hidden)
                        )
                        blocks.append(TextBlock(code, boxes[-1], element, 0, 0, ""))
                    after = element
                elif role == FORMULA:
                    text = layout.formulas[element] = formula_text(element)
                else:
                    layout.skipped.add(element)
            roles.append(role)
        elif event == "end":
            role = roles.pop()
            if role == BOX:
                if pieces:
                    flush()
                box.end = len(blocks)
                if box.end == box.start:
                    boxes.pop()
                box = box.parent or box
                after = element
            elif role == LINK:
                in_link -= 1
            elif role == EMPHASIS:
                in_emphasis -= 1
            text = element.tail if roles else None
        else:
            text = element.tail
        if not text:
            continue
        if not text.isspace():
            pieces.append(text)
            if in_link:
                link_length += len(text.strip())
            if in_emphasis:
                emphasis_length += len(text.strip())
        elif pieces and pieces[-1] != _LINE_BREAK:
            pieces.append(" ")
    flush()
    box.end = len(blocks)
    return layout
