"""A page's lines as a recipe's reader needs them: their shape, and which are its headings."""

import re
from itertools import islice
from typing import NamedTuple

from ..page.headline import headline
from ..page.languages import pattern, phrases
from ..page.lines import Line, following, lines
from ..page.page import Page, once_per_page
from ..page.roles import BOX, HEADINGS, TAG_ROLES
from ..source.tree import Element

SHORT = 60  # characters of a heading, or of an ingredient without remarks
LONGEST_INGREDIENT = 200
AMOUNT = r"[\d¼-¾⅐-⅞]"

_LONGEST_SIZE = 20  # characters of an amount that names nothing, as "4 oz" does
_MOST_LINES, _TOP_LINES = 5000, 40
_ROW_DEPTH = 6  # elements between a text and its list item
_OPENS_WITH_AMOUNT = re.compile(rf"\W{{0,4}}{AMOUNT}(?!\d?[.)] )")
_NAME_WITH_DIGIT = re.compile(r"\b[a-z]\d")  # "L2" is no litre
_WORD = re.compile(r"[^\W\d]{2}|[^\W\x00-\xff]")
_AROUND_HEADING = re.compile(r"^[\W\d]++|\(.*|[\W\d]{1,20}+\Z")


class Row(NamedTuple):
    """A line, with the block that holds it and the list item or table row around that."""

    text: str
    block: Element
    item: Element | None
    heading: str = ""
    """The part of a recipe that it heads: "ingredients", "steps" or "recipe notes"."""

    @property
    def shape(self) -> tuple[object, ...]:
        """What the rows of one list have in common."""
        if self.item is not None:
            return (self.item.tag,)
        names = self.block.get("class", "").split()[:1]
        return self.block.tag, *(name.rstrip("0123456789") for name in names)


@once_per_page
def page_rows(page: Page) -> list[Row]:
    return [_row(line) for line in islice(lines([page.tree], _is_aside), _MOST_LINES)]


@once_per_page
def top_rows(page: Page) -> list[Row]:
    """Those just below the headline."""
    start = headline(page)
    found = lines([page.tree] if start is None else following(start), _is_aside, tails=True)
    return [_row(line) for line in islice(found, _TOP_LINES)]


def has_amount(text: str) -> bool:
    """Whether a line reads like an ingredient: "2 eggs", or "Flour, 200 g"."""
    if len(text) > LONGEST_INGREDIENT or not _WORD.search(text):
        return False
    if len(text) <= _LONGEST_SIZE and not _WORD.search(pattern("measures").sub("", text.lower())):
        return False
    is_short = len(text) <= SHORT and not text.endswith(".")
    return bool(_OPENS_WITH_AMOUNT.match(text)) or (is_short and is_measured(text))


def is_measured(text: str) -> bool:
    text = _NAME_WITH_DIGIT.sub("", text.lower())
    return bool(re.search(AMOUNT, text) and pattern("measures").search(text))


def _is_aside(element: Element) -> bool:
    """What is hidden is read, since a recipe's parts are often in tabs."""
    is_aside = element.tag in ("nav", "title", "noscript", "figcaption")
    return is_aside or "sr-only" in element.get("class", "")


def _row(line: Line) -> Row:
    last = line.pieces[-1][1]
    around = [last, *islice(last.iterancestors(), _ROW_DEPTH)]
    block = next((e for e in around if TAG_ROLES.get(str(e.tag)) == BOX), around[-1])
    item = next((e for e in around if e.tag in ("li", "tr")), None)
    is_link = any(e.tag == "a" and e.get("href") for e in around[:2])
    return Row(line.text, block, item, "" if is_link else _heading(line, block))


def _heading(line: Line, block: Element) -> str:
    """A heading or a bold line may say more than its phrase: "Ingredients for 4 people"."""
    if len(line.text) > 2 * SHORT:
        return ""
    text = line.text.lower().replace("’", "'")
    bare = _AROUND_HEADING.sub("", text).strip()
    is_bold = len(line.pieces) == 1 and line.element.tag in ("b", "strong")
    is_marked = block.tag in HEADINGS or is_bold or text.endswith(":")
    for name in ("ingredients", "steps", "recipe notes"):
        if bare in phrases(name):
            return name
        if is_marked and (found := pattern(name).search(bare)):
            words_before = len(bare[: found.start()].split())  # an article, or "Recipe"
            is_time = pattern("total time", "minutes").search(bare) and name == "steps"
            if words_before <= (block.tag in HEADINGS and name != "recipe notes") and not is_time:
                return name
    return ""
