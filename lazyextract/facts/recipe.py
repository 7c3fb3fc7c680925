"""Reads a page's recipe from its structured data.

A part that is missing there is read from the page's text.
"""

import re
from collections.abc import Callable, Iterator
from html import unescape

from lxml import etree

from ..metadata.choice import Field, Found, Rejected, Source
from ..metadata.sources import clean_text
from ..page.blocks import layout_of
from ..page.languages import any_of
from ..page.page import Page, once_per_page
from ..records import Recipe
from ..schema.items import MOST_VALUES, Item, of_type
from ..schema.main_item import main_item_with
from ..schema.microdata import value_of
from ..source.parse import parse
from ..source.tree import tidy
from .durations import PLUS, minutes_in, shown_servings, shown_times
from .parts import Parts, origin, stated, title
from .recipe_lists import (
    Listed,
    Row,
    has_amount,
    ingredient_lists,
    is_measured,
    may_show_recipe,
    page_rows,
    step_lists,
    top_rows,
    without_copy,
)

_LONGEST_STEP = 20_000
# A page may show a heading for the ingredients and one for the steps. The fewer of the two it
# shows, the more its list must look like ingredients. For each number of headings, this gives how
# many lines need an amount, and how many of those need a unit of measure.
_NEEDED = {2: (1, 0), 1: (3, 2), 0: (5, 4)}
_MEMBERS = ("itemListElement", "steps", "item")
_TEXTS = ("text", "description", "name")
_RANGE = ("maxValue", "value", "minValue")
_BARE_NAMES = 0.5  # Declared ingredients without amounts have this weight, so shown ones can win.
_TAG = re.compile(r"</?[a-zA-Z][a-zA-Z\d]*+(?:\s[^<>]*+)?/?>")
_LONG_WORD = re.compile(r"[^\W\d]{4,20}")
_BULLET = re.compile(r"[-–•*·▢☐□]\s*+")


@once_per_page
def recipe_item(page: Page) -> Item | None:
    """The page's main recipe, or else the first that has steps, since a teaser has none."""
    whole = (item for item in of_type(page, "Recipe") if item.entries("recipeInstructions"))
    return main_item_with(page, "recipeIngredient", "Recipe") or next(whole, None)


def _evidence(page: Page) -> str:
    if item := recipe_item(page):
        return f"declared as {item.selector()}"
    if page.refusal or not may_show_recipe(page):
        return ""
    if not ingredient_lists(page) or not step_lists(page):
        return ""
    texts = [row.text for row in ingredient_lists(page)[0].rows]
    amounts = [text for text in texts if has_amount(text)]
    measured = sum(map(is_measured, amounts))
    headings = {row.heading for row in page_rows(page)} & {"ingredients", "steps"}
    steps = " ".join(row.text for row in step_lists(page)[0].rows).lower()
    used = sum(any(word in steps for word in _LONG_WORD.findall(text.lower())) for text in texts)
    # The steps use too few of the items, so this is a list of sizes followed by prose.
    if not headings and 2 * used <= len(texts):
        return ""
    fewest_amounts, fewest_measured = _NEEDED[len(headings)]
    is_recipe = len(amounts) >= fewest_amounts and measured >= fewest_measured and len(texts) > 1
    return "shows ingredients with amounts, and steps" if is_recipe else ""


def _plain_lines(page: Page, texts: list[str]) -> list[str]:
    """The lines of the texts, without markup or bullets.

    A declared text may be HTML that is escaped once or twice, and may hold several lines.
    """
    found: list[str] = []
    for text in texts:
        text = unescape(unescape(text[:_LONGEST_STEP]))
        if _TAG.search(text):
            layout = layout_of(parse(f"<div>{text}".encode(errors="replace")))
            text = "\n".join(block.text for block in layout.blocks)
        for line in map(tidy, text.splitlines()):
            bullet = _BULLET.match(line)
            found.append(line[bullet.end() :] if bullet else line)
    if not (found := [line for line in found if any(map(str.isalnum, line))]):
        raise Rejected("empty")
    return found


def _ingredient_lines(page: Page, texts: list[str]) -> list[str]:
    """One line for each ingredient.

    If there are several texts, each is one ingredient, even if it has line breaks.
    """
    return _plain_lines(page, texts if len(texts) == 1 else [tidy(text) for text in texts])


def _step_lines(page: Page, texts: list[str]) -> list[str]:
    number = re.compile(rf"(?i)(?:{any_of('step')} ?\d{{1,2}}[.:)]?|\d{{1,2}}[.)])(?: |\Z)")
    bare = (
        line[found.end() :] if (found := number.match(line)) else line
        for line in _plain_lines(page, texts)
    )
    if not (steps := [step for step in bare if any(map(str.isalpha, step))]):
        raise Rejected("empty")
    return steps


def _declared_list(*keys: str) -> Source:
    def find(page: Page) -> Iterator[Found]:
        if item := recipe_item(page):
            for key in keys:
                if texts := list(_texts(item, key)):
                    # Microdata and RDFa may hold a list twice, for two screen sizes. In JSON-LD, a
                    # repeat is intended.
                    is_markup = item.element is not None
                    yield Found(without_copy(texts) if is_markup else texts, item.source(key))

    return find


def _declared_ingredients(page: Page) -> Iterator[Found]:
    for found in _declared_list("recipeIngredient", "ingredients", "recipeIngredients")(page):
        is_bare = 4 * sum(map(has_amount, found.raw)) < len(found.raw)
        yield found.doubted(_BARE_NAMES, "gives no amounts") if is_bare else found


def _texts(recipe: Item, key: str) -> Iterator[str]:
    """The texts in a property, through sections and lists at any depth."""
    pending = recipe.entries(key)[::-1]
    followed: set[str] = set()
    for _ in range(4 * MOST_VALUES):
        if not pending:
            return
        entry = pending.pop()
        if isinstance(entry, etree._Element):
            yield value_of(recipe.page, entry, as_text=True)
        elif not isinstance(entry, Item):
            yield entry if isinstance(entry, str) else ""
        elif entry.is_reference and entry.identifier in followed:
            continue  # This section has been read, and may even hold itself.
        elif entry.is_a("PropertyValue"):
            yield " ".join(map(entry.text, ("value", "unitText", "name")))
        else:
            # A section's own text is only its heading or its summary, so its members come first.
            keys = (*(() if entry.is_a("HowToSection") else ["text"]), *_MEMBERS, *_TEXTS)
            parts = next((one for one in map(entry.entries, keys) if one not in ([], [""])), [])
            if entry.identifier and any(isinstance(part, Item) for part in parts):
                followed.add(entry.identifier)
            pending += parts[::-1] or ([] if entry.element is None else [entry.element])


def _shown(lists: Callable[[Page], list[Listed]]) -> Source:
    def find(page: Page) -> Iterator[Found]:
        for rows, weight, note, _ in lists(page):
            nodes = dict.fromkeys(row.block if row.item is None else row.item for row in rows)
            yield Found([row.text for row in rows], origin(page, *nodes), weight, note)

    return find


def _label_rows(page: Page) -> list[Row]:
    """The rows to search for times and servings.

    If the ingredients are declared, these are only the rows just below the headline.
    """
    item = recipe_item(page)
    return top_rows(page) if item and item.entries("recipeIngredient") else page_rows(page)


def _minutes(page: Page, raw: str) -> int:
    if not (total := sum(minutes_in(part) or 0 for part in raw[:1000].split(PLUS))):
        raise Rejected("holds no duration")
    return total


def _declared_time(page: Page, *parts: str) -> Iterator[Found]:
    if item := recipe_item(page):
        texts = {key: item.text(key, inner=_RANGE) for key in parts}
        if keys := [key for key, text in texts.items() if text]:
            yield Found(PLUS.join(texts[key] for key in keys), item.source(keys[-1]))


def _declared_servings(page: Page) -> Iterator[Found]:
    """Yield the declared servings, the longest first, since "4 servings" says more than "4"."""
    if item := recipe_item(page):
        texts = item.texts("recipeYield", ("value", "name")) or item.texts("yield", ("value",))
        for text in sorted(texts, key=len, reverse=True):
            yield Found(text, item.source("recipeYield"))


INGREDIENTS = Field(
    "recipe.ingredients",
    (0.9, _declared_ingredients),
    (0.89, _shown(ingredient_lists)),
    clean=_ingredient_lines,
    many=True,
)
STEPS = Field(
    "recipe.steps",
    (0.9, _declared_list("recipeInstructions", "step", "instructions")),
    (0.7, _shown(step_lists)),
    clean=_step_lines,
    many=True,
)
RECIPE = Parts(
    "recipe",
    Recipe,
    _evidence,
    Field(
        "recipe.name",
        (0.9, stated(recipe_item, "name", "headline")),
        (0.7, title),
        clean=clean_text,
    ),
    INGREDIENTS,
    STEPS,
    Field(
        "recipe.minutes",
        (0.9, lambda page: _declared_time(page, "totalTime")),
        (0.8, lambda page: _declared_time(page, "prepTime", "cookTime")),
        (0.7, lambda page: shown_times(page, _label_rows(page))),
        clean=_minutes,
    ),
    Field(
        "recipe.servings",
        (0.9, _declared_servings),
        (0.7, lambda page: shown_servings(page, _label_rows(page))),
        clean=clean_text,
    ),
)
