"""The one pass that turns the tree into text blocks."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from ..elements.bare_code import bare_listing, listing_roles
from ..elements.code import code_text
from ..elements.formulas import TEX_ATTRIBUTES, formula_text, is_formula_holder
from ..elements.long_tables import JUDGED_ROWS, Bulk, table_bulk
from ..source.tree import Element, tidy
from .furniture import FURNITURE_TAGS, is_furniture, may_name_furniture
from .page import Page, once_per_page
from .roles import (
    BOX,
    BREAK,
    BULK,
    CODE,
    DOUBTFUL,
    EMPHASIS,
    FORMULA,
    HEADINGS,
    HIDDEN,
    INLINE,
    INSET_TAGS,
    LINK,
    MAYBE_CODE,
    SKIP,
    TAG_ROLES,
    class_role,
    is_hidden,
    is_permalink,
    may_style_code,
    settled_role,
)

LINE_BREAK = "\0"  # marks a <br> among the pieces of a block; no tree can hold this character
_SWALLOWING_TAGS = ("embed", "source", "track", "wbr")  # libxml2 puts what follows inside them
_SENTENCE = 60  # characters
_HIDING_ATTRIBUTES = frozenset(("hidden", "popover", "style"))
_TELLING_ATTRIBUTES = _HIDING_ATTRIBUTES | {"id", "itemprop", "name", "role", *TEX_ATTRIBUTES}
_COMMON_ROLES = {
    tag: TAG_ROLES.get(tag, INLINE)
    for tag in {*TAG_ROLES, "span", "code", "font", "small", "source", "sup", "time", "u"}
    - {*INSET_TAGS, *FURNITURE_TAGS, "button", "script"}
}
"""Of the tags that ask for no closer look."""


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
    pieces: Sequence[Any] = ()
    """Its strings as they stand in the tree, each followed by the element that holds it.
    Empty where the block is one string, with no markup or inset."""


class Inset(NamedTuple):
    """An element that has no text but a place in it: a picture, a player, a checkbox or a rule."""

    element: Element
    box: Box
    after: Element
    """As in `TextBlock`. The inset stands in the block with the same `box` and `after`, if any."""
    position: int
    """The index of that block, or of the next."""
    offset: int
    """In that block's `pieces`."""


@dataclass(slots=True, eq=False)
class Layout:
    """A page's text in reading order."""

    root: Element
    blocks: list[TextBlock] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)
    """Those that hold text, parents before their children."""
    insets: list[Inset] = field(default_factory=list)
    targets: dict[Element, int] = field(default_factory=dict)
    """For each element with an id or a name, the index of the block that it begins in or before."""
    skipped: set[Element] = field(default_factory=set)
    """Elements that gave no text, nor did their descendants."""
    formulas: set[Element] = field(default_factory=set)
    """Elements whose whole subtree was read as one string."""
    bulks: dict[Element, Bulk] = field(default_factory=dict)
    """By table."""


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
    """Walk the tree once, without recursion, and record all that rendering will need.

    This is the hottest code of the package, so it is one loop that calls as little as it can.
    """
    skip_dialogs, skip_menus = "dialogs" in skip, "menus" in skip
    layout = Layout(root)
    blocks, boxes, insets = layout.blocks, layout.boxes, layout.insets
    overrides = listing_roles(root) | dict.fromkeys(removed, SKIP)
    box = Box(root, "", "", None, 0)
    boxes.append(box)
    after = root
    pieces: list[Any] = []
    in_link = in_emphasis = link_length = emphasis_length = images = 0
    inline_classes = inline_tag = ""

    def flush() -> None:
        nonlocal link_length, emphasis_length, inline_classes, inline_tag, images
        is_simple = len(pieces) == 2
        text = (pieces[0] if is_simple else "".join(pieces[::2])).strip()
        if "  " in text or not text.isprintable():
            lines = text.split(LINE_BREAK)
            text = tidy(text) if len(lines) == 1 else "\n".join(filter(None, map(tidy, lines)))
        if text:
            has_insets = insets and insets[-1].box is box
            is_plain = is_simple and pieces[1] is box.element and not has_insets
            blocks.append(
                TextBlock(
                    text, box, after, link_length, emphasis_length, inline_classes, inline_tag,
                    images, () if is_plain else tuple(pieces),
                )
            )  # fmt: skip
            images = 0
        pieces.clear()
        link_length = emphasis_length = 0
        inline_classes = inline_tag = ""

    ancestors: list[tuple[Element, int]] = []
    element: Any = root
    parent: Any = None
    is_abutting = False  # whether an element has just ended, with no text after it
    while True:
        tag = element.tag
        role = _COMMON_ROLES.get(tag)
        is_rare = role is None
        if role is None:
            role = _rare_role(element, bool(pieces), box)
        classes = labels = ""
        hidden = is_target = is_suspect = False
        for name in element.keys() if role != SKIP else ():
            if name == "class":
                classes = element.get("class")
                named, is_suspect = _class_traits(classes)
                if not named:
                    continue
                if named == HIDDEN:
                    hidden = True
                elif named != MAYBE_CODE:
                    role = settled_role(element, role) if named == DOUBTFUL else named
                elif role == BOX:
                    overrides |= bare_listing(element)
            elif name not in _TELLING_ATTRIBUTES:
                continue
            elif name in _HIDING_ATTRIBUTES:
                hidden = hidden or is_hidden(element)
                if role == BOX and may_style_code(element.get("style", "")):
                    overrides |= bare_listing(element)
            elif name in TEX_ATTRIBUTES:
                role = FORMULA if is_formula_holder(element) else role
            elif name == "role" and element.get(name) == "math":
                role = FORMULA
            else:
                is_target = is_target or name == "id" or name == "name"
                if role == BOX and name != "name":
                    labels += element.get(name) + " "
        if element in overrides and role != SKIP:
            role = overrides[element]
        if role == SKIP or (hidden and role != BOX):
            is_read = tag in _SWALLOWING_TAGS or (element is root and skip == "nothing")
            role = INLINE if is_read else SKIP

        text = children = None
        if role == BOX:
            children = len(element)
            if (
                (is_suspect or is_rare or (labels and may_name_furniture(labels)))
                and children and skip_dialogs and not pieces
                and is_furniture(element, tag, classes + labels, skip_menus)
            ):  # fmt: skip
                role, children = SKIP, None
            else:
                if pieces:
                    flush()
                after, text = element, element.text
                box = Box(element, tag, classes, box, len(blocks), 0, hidden or box.hidden, labels)
                boxes.append(box)
                if children > JUDGED_ROWS and not removed and (long := table_bulk(element)):
                    table, layout.bulks[table] = long
                    overrides[layout.bulks[table].first] = BULK
        elif role < BREAK:
            text, children = element.text, len(element)
            if role == LINK:
                if (not text or len(text.strip()) < 3) and is_permalink(element):
                    role, text, children = SKIP, None, None
                else:
                    in_link += 1
            elif role == EMPHASIS:
                in_emphasis += 1
            elif tag == "img":
                images += 1
            if text and not pieces:
                inline_classes, inline_tag = classes, tag
            elif text and is_abutting and _are_two_words(pieces[-2], text):
                pieces += " ", parent  # the page leaves the gap to its style sheet
        elif role == BREAK:
            if pieces and pieces[-2] == LINE_BREAK:
                flush()
                after = element
            elif pieces:
                pieces += LINE_BREAK, element
        elif role == CODE:
            flush()
            after, is_target = element, False
            if code := code_text(element):
                count = len(blocks)
                boxes.append(Box(element, "pre", classes, box, count, count + 1, box.hidden))
                blocks.append(TextBlock(code, boxes[-1], element, 0, 0, ""))
        elif role == FORMULA:
            text = formula_text(element)
            layout.formulas.add(element)
        elif role == BULK:
            element = parent[-1]
        if is_rare and tag in INSET_TAGS and element not in removed:
            insets.append(Inset(element, box, after, len(blocks), len(pieces)))
        if role == SKIP:
            layout.skipped.add(element)
        elif is_target:
            layout.targets[element] = len(blocks)

        if text:
            is_abutting = False
            if not text.isspace():
                pieces += text, element
                if in_link:
                    link_length += len(text.strip())
                if in_emphasis:
                    emphasis_length += len(text.strip())
            elif pieces and pieces[-2] != LINE_BREAK:
                pieces += " ", element
        if children:
            ancestors.append((parent, role))
            parent = element
            element = element[0]
            continue

        while True:  # leave the element, and each around it of which it is the last child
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
            if parent is None:
                flush()
                box.end = len(blocks)
                return layout
            text = element.tail
            is_abutting = not text
            if text and not text.isspace():
                pieces += text, parent
                if in_link:
                    link_length += len(text.strip())
                if in_emphasis:
                    emphasis_length += len(text.strip())
            elif text and pieces and pieces[-2] != LINE_BREAK:
                pieces += " ", parent
            element = element.getnext()
            if element is not None:
                break
            element = parent
            parent, role = ancestors.pop()


def _rare_role(element: Element, is_in_text: bool, box: Box) -> int:
    """By its tag, where that is not enough or is not a usual one."""
    tag = element.tag
    if not isinstance(tag, str):  # comments have a function for a tag
        return SKIP
    if tag == "script":
        return FORMULA if element.get("type", "").startswith("math/") else SKIP
    if tag == "button" and is_in_text and box.tag in HEADINGS:
        return SKIP
    if "-" in tag and tag not in TAG_ROLES and not is_in_text and _wraps_boxes(element):
        return BOX
    return TAG_ROLES.get(tag, INLINE)


@lru_cache(maxsize=8192)
def _class_traits(classes: str) -> tuple[int, bool]:
    return class_role(classes), may_name_furniture(classes)


def _wraps_boxes(custom: Element) -> bool:
    """Whether a custom element, such as `<user-comment>`, is laid out as a box."""
    first = next(custom.iterchildren("*"), None)
    return (
        first is not None and TAG_ROLES.get(str(first.tag)) == BOX and custom.tag not in INSET_TAGS
    )


def _are_two_words(before: str, after: str) -> bool:
    """For neighbours such as a brand and a product, each in its own `<span>`."""
    return after[0].isupper() and (before[-1].islower() or before[-1].isdigit())
