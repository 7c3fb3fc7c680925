"""Menus and footers: about half of a page's blocks, and next to none of its content."""

from itertools import islice

from .tree import Element

MENU_TAGS = frozenset(("nav", "header", "footer", "aside"))
FEWEST_LINKS = 8  # fewer may be a byline, or the buttons of a post
LINKS_PER_PARAGRAPH = 3
_SAMPLE = 32  # links and paragraphs; the rest of a menu is more of the same
_NEVER_IN_MENUS = ("article", "h1", "main", "pre")


def is_menu(element: Element) -> bool:
    """Whether a box that is named like a menu also looks like one."""
    tags = [found.tag for found in islice(element.iter("a", "p"), _SAMPLE)]
    links = tags.count("a")
    return (
        links >= (1 if element.tag == "nav" else FEWEST_LINKS)
        and links >= LINKS_PER_PARAGRAPH * (len(tags) - links)
        and next(element.iter(*_NEVER_IN_MENUS), None) is None
    )
