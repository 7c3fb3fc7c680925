"""Detects a recipe's ingredients and steps, whose short lines would be taken for a menu."""

import re

from ..page import vocabulary as kind
from ..page.blocks import Box, Layout, page_layout
from ..page.languages import phrases
from ..page.page import Page, once_per_page
from ..schema.items import JSON_LD, of_type

FEWEST = 3  # A list under a heading needs this many lines with an amount.
LONGEST_LINE = 300  # An ingredient has fewer characters.
MATCHING = 0.7  # This share of a block's words must be among the declared ingredients.
FOUND = 0.4  # The page must show this share of the declared words.
STEPS_REACH = 80  # The steps stand within this many blocks after the ingredients.
_TITLE = 25  # The list's heading has fewer characters.
_WORD = re.compile(r"[^\W\d]++")
_AMOUNT = re.compile(r"[\d¼-¾⅐-⅞]")


@once_per_page
def recipe_blocks(page: Page) -> list[int]:
    """Return the blocks of the ingredients, and those that show the declared steps."""
    if not (found := ingredients(page)):
        return []
    steps: list[str] = []
    for recipe in of_type(page, "Recipe", syntaxes=JSON_LD):
        steps = steps or recipe.texts("recipeInstructions", ("text",))
    below = range(found.stop, found.stop + STEPS_REACH if steps else 0)
    return sorted({*found, *_showing(page_layout(page), steps, below)})


@once_per_page
def ingredients(page: Page) -> range:
    """Return the blocks that show the declared ingredients, or else those under their heading."""
    layout = page_layout(page)
    recipes = of_type(page, "Recipe", syntaxes=JSON_LD)
    declared = next(filter(None, (item.texts("recipeIngredient") for item in recipes)), [])
    found = declared and _showing(layout, declared, range(len(layout.blocks)))
    return found or _under_heading(layout)


def _showing(layout: Layout, lines: list[str], within: range) -> range:
    """Find the consecutive blocks in which the words of `lines` most outnumber the other words."""
    words = _WORD.findall(" ".join(lines).lower())
    wanted = set(words)
    best, best_score = range(0), FOUND * len(words)
    start = score = 0
    for index, block in enumerate(layout.blocks[within.start : within.stop], within.start):
        if block.box.hidden:
            continue
        shown = _WORD.findall(block.text[:LONGEST_LINE].lower())
        matches = sum(map(wanted.__contains__, shown))
        if score <= 0:
            start, score = index, 0
        score += matches if matches >= MATCHING * len(shown) else -len(shown)
        if score > best_score:
            best, best_score = range(start, index + 1), score
    if not best:
        return best
    # The first amount and the heading may have blocks of their own just above, so those are added.
    start = best.start
    while start and (
        _is_title(layout, start - 1) or (start == best.start and _is_amount(layout, start - 1))
    ):
        start -= 1
    return range(start, best.stop)


def _is_amount(layout: Layout, index: int) -> bool:
    text = layout.blocks[index].text
    return len(text) < _TITLE and bool(_AMOUNT.match(text))


def _is_title(layout: Layout, index: int) -> bool:
    return layout.blocks[index].text.lower().rstrip(":： ") in phrases("ingredients")


def _under_heading(layout: Layout) -> range:
    for index, block in enumerate(layout.blocks):
        if len(block.text) < _TITLE and not block.link_length and _is_title(layout, index):
            box = _list_after(layout, index)
            lines = layout.blocks[index + 1 : box.end] if box else []
            amounts = sum(bool(_AMOUNT.search(line.text)) for line in lines)
            if box and amounts >= FEWEST and all(len(line.text) < LONGEST_LINE for line in lines):
                return range(index, box.end)
            break
    return range(0)


def _list_after(layout: Layout, title: int) -> Box | None:
    """Find the first box just below the title that is a list, or is named for ingredients."""
    for box in layout.boxes:
        if title - 1 <= box.start <= title + 3 and box.end > title + FEWEST and not box.hidden:
            is_list = box.tag in ("ul", "ol", "dl", "table") and box.start > title
            if is_list or box.meaning & kind.INGREDIENTS:
                return box
    return None
