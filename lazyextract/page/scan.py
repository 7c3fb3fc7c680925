"""What each element of a page is: its role in the text, whether it is hidden, what its names mean.

These questions are answered here and nowhere else. blocks.py reads the text.
"""

import re

from ..elements.formulas import TEX_ATTRIBUTES, is_formula_holder
from ..source.nodes import Nodes
from ..source.tree import tidy
from .roles import (
    BOX,
    CODE,
    DOUBTFUL,
    EDITOR_CLASSES,
    FORMULA,
    HIDES,
    INLINE,
    IS_LABELLED,
    IS_TARGET,
    LINK,
    MAY_BE_CODE,
    PERMALINK_SIGNS,
    ROLE_BITS,
    SKIP,
    TAG_ROLES,
    class_traits,
    style_traits,
)
from .vocabulary import meaning, role_meaning, tag_meaning

_LINE = re.compile(r"(?<![a-z])line(?![a-z])")
_TELLING_ATTRIBUTES = frozenset(
    ("class", "hidden", "id", "itemprop", "name", "popover", "role", "style", *TEX_ATTRIBUTES)
)


class Scan:
    """Adds columns to the table of nodes. Each value is worked out when it is first asked for."""

    def __init__(self, nodes: Nodes) -> None:
        self.nodes = nodes
        count = len(nodes.tags)
        self._traits = [-1] * count
        self._classes = [""] * count
        self._meanings = [-1] * count
        self._hidden = [-1] * count
        self._box_classes: dict[str, int] = {}  # These three cache traits by attribute value.
        self._other_classes: dict[str, int] = {}
        self._style_traits: dict[str, int] = {}

    def role(self, node: int) -> int:
        """How the element takes part in the text: `BOX`, `LINK`, `SKIP` and so on."""
        return self.traits(node) & ROLE_BITS

    def classes(self, node: int) -> str:
        self.traits(node)
        return self._classes[node]

    def hides(self, node: int) -> bool:
        """Whether the element's own attribute, style or class hides it."""
        return self.traits(node) & HIDES != 0

    def is_hidden(self, node: int) -> bool:
        """Whether the element or one of its ancestors is hidden."""
        unknown = []
        while node >= 0 and self._hidden[node] < 0:
            unknown.append(node)
            node = self.nodes.parents[node]
        is_hidden = node >= 0 and self._hidden[node] == 1
        for node in reversed(unknown):
            is_hidden = is_hidden or self.hides(node)
            self._hidden[node] = 1 if is_hidden else 0
        return is_hidden

    def meaning(self, node: int) -> int:
        """What the element's tag, class, id, itemprop and role mean, as bits of vocabulary.py."""
        found = self._meanings[node]
        if found < 0:
            nodes = self.nodes
            found = tag_meaning(nodes.tags[node])
            if classes := self.classes(node):
                found |= meaning(classes)
            if self.traits(node) & IS_LABELLED:
                found |= meaning(nodes.get(node, "id")) | meaning(nodes.get(node, "itemprop"))
                found |= role_meaning(nodes.get(node, "role"))
            self._meanings[node] = found
        return found

    def traits(self, node: int) -> int:
        """The element's role, together with the flags of roles.py."""
        found = self._traits[node]
        if found < 0:
            found = self._traits[node] = self._read_traits(node)
        return found

    def _read_traits(self, node: int) -> int:
        nodes = self.nodes
        tag = nodes.tags[node]
        role = tag_role = TAG_ROLES.get(tag, INLINE)
        flags = 0
        if role == SKIP and tag == "script" and nodes.get(node, "type").startswith("math/"):
            return FORMULA
        for name in nodes.keys(node):
            if name not in _TELLING_ATTRIBUTES:
                continue
            if name == "class":
                classes = self._classes[node] = nodes.get(node, "class")
                may_be_box = tag_role == BOX or "-" in tag
                known = self._box_classes if may_be_box else self._other_classes
                named = known.get(classes, -1)
                if named < 0:
                    named = known[classes] = class_traits(classes, may_be_box)
                flags |= named & ~ROLE_BITS
                if named & ROLE_BITS == DOUBTFUL:
                    role = self._settled_role(node, role)
                elif named & ROLE_BITS:
                    role = named & ROLE_BITS
            elif name == "id":
                flags |= IS_TARGET | IS_LABELLED
            elif name == "style":
                style = nodes.get(node, "style")
                if style not in self._style_traits:
                    self._style_traits[style] = style_traits(style)
                flags |= self._style_traits[style]
            elif name == "name":
                flags |= IS_TARGET
            elif name == "role" and nodes.get(node, "role") == "math":
                role = FORMULA
            elif name == "role" or name == "itemprop":
                flags |= IS_LABELLED
            elif name == "popover" or name == "hidden":
                flags |= HIDES if name == "popover" or self._is_meant_hidden(node) else 0
            elif is_formula_holder(nodes.element(node)):
                role = FORMULA
        if tag_role == SKIP or (role == LINK and self._is_permalink(node)):
            role = SKIP
        return role | (flags if role == BOX else flags & ~MAY_BE_CODE)

    def _is_meant_hidden(self, node: int) -> bool:
        # React streams the late parts of a page as hidden elements, and then moves them into view.
        is_streamed = self.nodes.get(node, "id").startswith("S:")
        return not is_streamed and self.nodes.get(node, "hidden") != "until-found"

    def _settled_role(self, node: int, role: int) -> int:
        """The role of an element whose class means something only together with its content."""
        nodes = self.nodes
        names, is_leaf = self._classes[node].split(), nodes.is_leaf(node)
        if not EDITOR_CLASSES.isdisjoint(names):
            return CODE if not is_leaf and _LINE.search(nodes.get(node + 1, "class")) else role
        if "dropcap" in names or "drop-cap" in names:  # The class may mark a whole paragraph.
            return INLINE if is_leaf and len(nodes.text(node).strip()) < 3 else role
        if "anchor" in names:
            is_sign = is_leaf and nodes.text(node).strip() in PERMALINK_SIGNS
            return SKIP if is_sign or nodes.get(node, "aria-hidden") == "true" else role
        if "rt" in names:  # Some sites build ruby readings from spans.
            for outer in nodes.ancestors(node, 3):
                if "ruby" in nodes.get(outer, "class"):
                    return SKIP
            return role
        # The remaining classes mark text for screen readers, which repeats what is shown and is
        # skipped. MathML is kept, because what is shown is only a picture of the formula.
        return FORMULA if not is_leaf and nodes.tags[node + 1] == "math" else SKIP

    def _is_permalink(self, link: int) -> bool:
        """Whether a link is only a sign, such as ¶, that points to a place on the page."""
        nodes = self.nodes
        if "#" not in nodes.get(link, "href"):
            return False
        text = nodes.text(link)
        if not nodes.is_leaf(link):
            if nodes.next(link + 1) >= 0 or nodes.tail(link + 1):
                return False
            text = text or nodes.text(link + 1)
        return tidy(text).rstrip("\ufe0e\ufe0f") in PERMALINK_SIGNS
