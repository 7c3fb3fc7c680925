"""Finds the boxes that repeat with one template, such as posts, teasers and a shop's products.

There are two ways to find them. `sibling_groups` starts from the boxes, and groups the children of
one parent that look alike. `cards_around` starts from a part that each box has once, such as its
title or its date, and climbs from there to the whole box.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from ..page.blocks import Box, page_layout
from ..page.page import Page, once_per_page
from ..source.nodes import Nodes

# These class names give a box's place in its list, so they differ within one template.
_POSITIONS = frozenset(("odd", "even", "alt", "first", "last", "active", "clearfix"))
_UP_TO_NUMBER = re.compile(r"\D*+")
_NESTING_TAGS = ("li", "details", "article")  # A reply may stand inside the box that it answers.
_LONGEST_NAMES = 200  # This many characters of a class attribute are read.


@once_per_page
def find_repeats(page: Page) -> list[list[Box]]:
    """The page's groups of boxes with one template. An outer group comes before those inside it."""
    return sibling_groups(page_layout(page).boxes)


def sibling_groups(boxes: Iterable[Box]) -> list[list[Box]]:
    """The groups of two or more siblings that have one template and several blocks each.

    A list item that is nested in one of its own kind joins the outer item's group.
    """
    groups: dict[tuple[Box | None, str, str], list[Box]] = {}
    outermost: dict[tuple[str, str], Box] = {}
    for box in boxes:
        if (size := box.end - box.start) < 2:
            continue
        tag, parent = box.tag, box.parent
        if tag in _NESTING_TAGS:
            name = template_name(box.classes or box.labels)
            outer = outermost.get((tag, name))
            if outer is None or not outer.start < box.start < outer.end:
                outer = outermost[tag, name] = box
            groups.setdefault((outer.parent, tag, name), []).append(box)
        elif parent and parent.end - parent.start > size + 1:  # There is room for a sibling.
            name = template_name(box.classes or box.labels)
            groups.setdefault((parent, tag, name), []).append(box)
    return [group for group in groups.values() if len(group) > 1]


@lru_cache(maxsize=8192)
def template_name(classes: str) -> str:
    """The part of a class attribute that all the boxes of one template share.

    >>> template_name("odd post-17 sticky"), template_name("even post-18")
    ('post-', 'post-')
    """
    for name in classes[:_LONGEST_NAMES].split():
        if name not in _POSITIONS:
            return str(_UP_TO_NUMBER.findall(name)[0])
    return ""


def cards_around(nodes: Nodes, parts: list[int]) -> list[int]:
    """For each of `parts`, in page order, the largest element that holds it and no other part."""
    parents, ends = nodes.parents, nodes.ends
    cards = []
    for place, card in enumerate(parts):
        before = parts[place - 1] if place else 0
        after = parts[place + 1] if place + 1 < len(parts) else len(ends)
        while parents[card] > before and ends[parents[card]] <= after:
            card = parents[card]
        cards.append(card)
    return cards
