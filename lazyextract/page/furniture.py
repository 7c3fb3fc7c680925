"""Recognises a page's furniture: its menus, footers and dialogs.

They hold about half of a page's blocks, and hardly ever any content.
"""

from . import vocabulary as kind
from .roles import may_name_dialog, may_name_menu
from .scan import Scan

FEWEST_LINKS = 8  # A box with fewer links may be a byline, or the buttons of a post.
LINKS_PER_PARAGRAPH = 3
LONG_PARAGRAPH = 120  # characters
# A footer may have one long paragraph, about the publisher. More of them suggest content.
MOST_LONG_PARAGRAPHS = 1
_SAMPLE = 24  # A box is judged by this many of its first links and paragraphs.
_MENU_TAGS = frozenset(("nav", "header", "footer", "aside"))
FURNITURE_TAGS = _MENU_TAGS | {"dialog"}


def is_furniture(scan: Scan, node: int, names: str, skips_menus: bool) -> bool:
    """Whether a box with these names is a dialog or, with `skips_menus`, a menu or footer."""
    tag = scan.nodes.tags[node]
    may_be_menu = skips_menus and (tag in _MENU_TAGS or may_name_menu(names))
    may_be_dialog = tag == "dialog" or may_name_dialog(names)
    if scan.nodes.is_leaf(node):
        return False
    is_named = (may_be_menu and _is_menu(scan, node)) or (may_be_dialog and _is_dialog(scan, node))
    return is_named and scan.nodes.first(("article", "body", "h1", "main", "pre"), node) < 0


def _is_menu(scan: Scan, box: int) -> bool:
    nodes = scan.nodes
    links = paragraphs = 0
    for node in range(box, nodes.ends[box]):
        links += nodes.tags[node] == "a"
        paragraphs += nodes.tags[node] == "p"
        if links + paragraphs == _SAMPLE:
            break
    fewest = 1 if nodes.tags[box] == "nav" else FEWEST_LINKS
    if links < max(fewest, LINKS_PER_PARAGRAPH * paragraphs):
        return False
    if nodes.tags[box] not in _MENU_TAGS and not scan.meaning(box) & (kind.MENU | kind.FOOTER):
        return False
    long_paragraphs = 0
    for node in nodes.find(("p", "br", "div"), box):
        text = nodes.text_or_space(node) or nodes.tail_or_space(node)
        long_paragraphs += len(text) > LONG_PARAGRAPH and len(text.strip()) > LONG_PARAGRAPH
        if long_paragraphs > MOST_LONG_PARAGRAPHS:
            return False
    return True


def _is_dialog(scan: Scan, box: int) -> bool:
    """Whether a box is a pop-up. A class "cookie" is not enough, since a recipe may have it."""
    nodes = scan.nodes
    if nodes.tags[box] == "dialog" or nodes.get(box, "role") in ("dialog", "alertdialog"):
        return True
    for name in f"{nodes.get(box, 'id')} {scan.classes(box)}".split():
        found = kind.meaning(name)
        if found & kind.CONSENT and found & (kind.DIALOG | kind.BANNER):
            return True
    return False
