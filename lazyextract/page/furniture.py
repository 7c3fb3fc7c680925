"""Menus, footers and dialogs: about half of a page's blocks, and next to none of its content."""

from itertools import islice

from ..source.tree import Element
from . import vocabulary as kind

FEWEST_LINKS = 8  # fewer may be a byline, or the buttons of a post
LINKS_PER_PARAGRAPH = 3
LONG_PARAGRAPH = 120  # characters
MOST_LONG_PARAGRAPHS = 1  # a footer may say who the publisher is; a wrapper says more
_SAMPLE = 24  # links and paragraphs; the rest of a menu is more of the same
_MENU_TAGS = frozenset(("nav", "header", "footer", "aside"))
FURNITURE_TAGS = _MENU_TAGS | {"dialog"}
_MENU = kind.MENU | kind.FOOTER


def may_name_furniture(names: str) -> bool:
    """Asked of every box, so a few letters sift its names before their meaning is looked up."""
    return _may_name_menu(names) or _may_name_dialog(names)


def is_furniture(element: Element, tag: str, names: str, skip_menus: bool) -> bool:
    may_be_menu = tag in _MENU_TAGS or _may_name_menu(names)
    may_be_dialog = tag == "dialog" or _may_name_dialog(names)
    return (
        (may_be_menu and skip_menus and _is_menu(element))
        or (may_be_dialog and _is_dialog(element))
    ) and next(element.iter("article", "body", "h1", "main", "pre"), None) is None


def _may_name_menu(names: str) -> bool:
    return "menu" in names or "nav" in names or "footer" in names


def _may_name_dialog(names: str) -> bool:
    return "dialog" in names or "ookie" in names or "onsent" in names


def _is_menu(element: Element) -> bool:
    tags = [found.tag for found in islice(element.iter("a", "p"), _SAMPLE)]
    links = tags.count("a")
    fewest = 1 if element.tag == "nav" else FEWEST_LINKS
    if links < max(fewest, LINKS_PER_PARAGRAPH * (len(tags) - links)):
        return False
    if element.tag not in _MENU_TAGS and not kind.meaning_of(element) & _MENU:
        return False
    texts = (found.text or found.tail or "" for found in element.iter("p", "br", "div"))
    return sum(len(text.strip()) > LONG_PARAGRAPH for text in texts) <= MOST_LONG_PARAGRAPHS


def _is_dialog(element: Element) -> bool:
    """Whether a box is a pop-up. "Cookie" alone is not enough, since it may be a recipe."""
    if element.tag == "dialog" or element.get("role") in ("dialog", "alertdialog"):
        return True
    names = f"{element.get('id', '')} {element.get('class', '')}".split()
    kinds = map(kind.meaning, names)
    return any(found & kind.CONSENT and found & (kind.DIALOG | kind.BANNER) for found in kinds)
