"""Menus, footers and dialogs: about half of a page's blocks, and next to none of its content."""

import re
from itertools import islice

from .tree import Element

MENU_TAGS = frozenset(("nav", "header", "footer", "aside"))
FEWEST_LINKS = 8  # fewer may be a byline, or the buttons of a post
LINKS_PER_PARAGRAPH = 3
_SAMPLE = 32  # links and paragraphs; the rest of a menu is more of the same
_CONSENT_NAME = re.compile(
    r"(?:cookies?|consent)[-_]{0,2}(?:ban|bar\b|consent|dialog|law|manager|modal|noti|overlay|pop|sdk|wall)",
    re.IGNORECASE,
)


def is_menu(element: Element) -> bool:
    """Whether a box that is named like a menu also looks like one."""
    tags = [found.tag for found in islice(element.iter("a", "p"), _SAMPLE)]
    links = tags.count("a")
    return (
        links >= (1 if element.tag == "nav" else FEWEST_LINKS)
        and links >= LINKS_PER_PARAGRAPH * (len(tags) - links)
        and not _may_hold_content(element)
    )


def is_dialog(element: Element, names: str) -> bool:
    """Whether a box is a pop-up, such as one that asks for consent to cookies."""
    is_marked = element.tag == "dialog" or element.get("role") in ("dialog", "alertdialog")
    return (is_marked or _CONSENT_NAME.search(names) is not None) and not _may_hold_content(element)


def _may_hold_content(element: Element) -> bool:
    if element.tag in ("html", "body", "main", "article"):
        return True
    return next(element.iter("article", "h1", "main", "pre"), None) is not None
