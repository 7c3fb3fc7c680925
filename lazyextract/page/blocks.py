"""The one pass that turns the tree into text blocks."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, Literal

from .code import code_text, is_listing
from .formulas import formula_text
from .furniture import is_furniture
from .page import Page, once_per_page
from .roles import (
    BOX,
    BREAK,
    CODE,
    DOUBTFUL,
    EMPHASIS,
    FORMULA,
    HEADINGS,
    HIDDEN,
    INLINE,
    LINK,
    PERMALINK_SIGNS,
    SCRIPT,
    SKIP,
    TAG_ROLES,
    class_role,
    is_hidden,
    is_permalink,
    is_styled_as_code,
    settled_role,
)
from .tree import Element, tidy

_LINE_BREAK = "\0"  # marks a <br> among the pieces of a block; no tree can hold this character
_SWALLOWING_TAGS = ("embed", "source", "track", "wbr")  # libxml2 puts what follows inside them
_SENTENCE = 60  # characters
_TELLING_ATTRIBUTES = frozenset(("class", "hidden", "id", "itemprop", "role", "style"))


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
    """Those of the inline element that the text opens with."""
    inline_tag: str = ""
    images: int = 0
    """How many stand in the block, or between it and the one before."""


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
    spaced: set[Element] = field(default_factory=set)
    """Elements that got a space in front, which the page leaves to its style sheet."""


@once_per_page
def page_layout(page: Page) -> Layout:
    if page.selectors("content"):  # a rule may point to anything
        return read_layout(page.tree, page.removed)
    layout = read_layout(page.tree, page.removed, "menus and dialogs")
    if all(len(block.text) - block.link_length < _SENTENCE for block in layout.blocks):
        # An unclosed <nav> may have swallowed the page.
        return read_layout(page.tree, page.removed, "dialogs")
    return layout


def read_layout(
    root: Element,
    removed: Collection[Element] = (),
    skip: Literal["nothing", "dialogs", "menus and dialogs"] = "nothing",
) -> Layout:
    """Walk the tree once, without recursion.

    This is the hottest code of the package, so it is one loop that calls as little as it can.
    """
    skip_dialogs, skip_menus = "dialogs" in skip, "menus" in skip
    layout = Layout(root)
    blocks, boxes = layout.blocks, layout.boxes
    box = Box(root, "", "", None, 0)
    boxes.append(box)
    after = root
    pieces: list[str] = []
    in_link = in_emphasis = link_length = emphasis_length = images = 0
    inline_classes = inline_tag = ""

    def flush() -> None:
        nonlocal link_length, emphasis_length, inline_classes, inline_tag, images
        text = "".join(pieces).strip()
        if "  " in text or not text.isprintable():
            lines = text.split(_LINE_BREAK)
            text = tidy(text) if len(lines) == 1 else "\n".join(filter(None, map(tidy, lines)))
        if text:
            marks = link_length, emphasis_length, inline_classes, inline_tag, images
            blocks.append(TextBlock(text, box, after, *marks))
            images = 0
        pieces.clear()
        link_length = emphasis_length = 0
        inline_classes = inline_tag = ""

    ancestors: list[tuple[Element, int]] = []
    element: Any = root
    is_entering = True
    is_abutting = False  # whether an element has just ended, with no text after it
    while True:
        if is_entering:
            tag = element.tag
            role = TAG_ROLES.get(tag, INLINE)
            classes = labels = ""
            hidden = False
            if role == SKIP or tag.__class__ is not str:  # comments have a function for a tag
                role = SKIP
            elif role == SCRIPT:
                role = FORMULA if element.get("type", "").startswith("math/tex") else SKIP
            else:
                for name in element.keys():  # noqa: SIM118 (an element iterates over its children)
                    if name not in _TELLING_ATTRIBUTES:
                        continue
                    if name == "class":
                        classes = element.get("class")
                        if (named := class_role(classes)) == HIDDEN:
                            hidden = True
                        elif named:
                            role = settled_role(element, role) if named == DOUBTFUL else named
                    elif name == "style" or name == "hidden":
                        hidden = hidden or is_hidden(element)
                        role = CODE if role == BOX and is_styled_as_code(element) else role
                    elif role == BOX:
                        labels += element.get(name) + " "
            if tag == "code" and not pieces and role == INLINE:
                is_block = element.getparent() is box.element and is_listing(element)
                role = CODE if is_block and code_text(element) else role
            elif tag == "button" and pieces and box.tag in HEADINGS:
                role = SKIP
            if (hidden and role != BOX) or (removed and element in removed):
                role = INLINE if tag in _SWALLOWING_TAGS else SKIP
            children = role < BREAK and len(element)
            may_skip = role == BOX and children and skip_dialogs and not pieces
            if may_skip and is_furniture(element, tag, classes + labels, skip_menus):
                role = SKIP

            text = element.text if role < BREAK else None
            if role == BOX:
                if pieces:
                    flush()
                after = element
                box = Box(element, tag, classes, box, len(blocks), 0, hidden or box.hidden, labels)
                boxes.append(box)
            elif role < BREAK:
                if role == LINK:
                    if (not text or text[0] in PERMALINK_SIGNS) and is_permalink(element):
                        role = SKIP
                    else:
                        in_link += 1
                elif role == EMPHASIS:
                    in_emphasis += 1
                elif tag == "img":
                    images += 1
                if text and not pieces:
                    inline_classes, inline_tag = classes, tag
                elif text and is_abutting and _are_two_words(pieces[-1], text):
                    layout.spaced.add(element)
                    pieces.append(" ")
            elif role == BREAK:
                if pieces and pieces[-1] == _LINE_BREAK:
                    flush()
                    after = element
                elif pieces:
                    pieces.append(_LINE_BREAK)
            elif role == CODE:
                flush()
                after = element
                if code := code_text(element):
                    count = len(blocks)
                    boxes.append(Box(element, "pre", classes, box, count, count + 1, box.hidden))
                    blocks.append(TextBlock(code, boxes[-1], element, 0, 0, ""))
            elif role == FORMULA:
                text = layout.formulas[element] = formula_text(element)
            if role == SKIP:
                text = None
                layout.skipped.add(element)

            if children and role != SKIP:
                ancestors.append((element, role))
                element = element[0]
            else:
                is_entering = False
        else:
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
            if not ancestors:
                break
            text = element.tail
            is_abutting = not text
            element = element.getnext()
            if element is None:
                element, role = ancestors.pop()
            else:
                is_entering = True

        if not text:
            continue
        is_abutting = False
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


def _are_two_words(before: str, after: str) -> bool:
    """For neighbours such as a brand and a product, each in its own `<span>`."""
    return after[0].isupper() and (before[-1].islower() or before[-1].isdigit())
