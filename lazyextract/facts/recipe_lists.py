"""The ingredients and steps that a page shows: under their headings, or in boxes named for them."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import chain, groupby, islice
from typing import NamedTuple

from ..page import vocabulary as kind
from ..page.blocks import TextBlock
from ..page.headline import headline
from ..page.languages import any_of, pattern, phrases
from ..page.page import Page, once_per_page
from ..page.regions import heading_kind, region
from ..page.roles import HEADINGS
from ..source.nodes import Nodes
from .parts import first_lines, page_lines

SHORT = 60  # A heading, or an ingredient without remarks, has at most this many characters.
_LONGEST_INGREDIENT = 200
# An amount that names no food, such as "4 oz", has at most this many characters.
_LONGEST_SIZE = 20
_TOP_LINES = 40  # Times are sought in this many lines below the headline.
_ROW_DEPTH = 6  # At most this many elements lie between a text and its list item.
_MOST_LISTS = 20  # At most this many candidate lists of each kind are read.
_MOST_ROWS = 200  # At most this many rows of one list are read.
_MOST_CELLS = 5  # One ingredient may be spread over this many lines.
_SENTENCE = 25  # A line with this many characters is more than a label.
_FIRST_SENTENCES = 8  # This many sentences decide which shape the steps have.
_FEWEST_MEASURES = 3  # A list without a heading needs this many lines with a measure.
_UNHEADED_INGREDIENTS, _UNHEADED_STEPS = 0.7, 0.4  # Lists without a heading have these weights.
_HALF_DISTANCE = 100  # Steps this many rows from the ingredients have half the weight.
_BEFORE_INGREDIENTS = 30  # This is added to the distance of steps above the ingredients.
_TEXT_TAGS = HEADINGS | set(
    """a b br button caption dd div dt em font i label legend li p small span strong summary td th
    u""".split()
)
_AMOUNT = r"[\d¼-¾⅐-⅞]"
_OPENS_WITH_AMOUNT = re.compile(rf"\W{{0,4}}{_AMOUNT}(?!\d?[.)] )")
_NAME_WITH_DIGIT = re.compile(r"\b[a-z]\d")  # The "L" of "L2" is not a litre.
_WORD = re.compile(r"[^\W\d]{2}|[^\W\x00-\xff]")
_AROUND_HEADING = re.compile(r"^[\W\d]++|\(.*|[\W\d]{1,20}+\Z")
_BARE_AMOUNT = re.compile(rf"{_AMOUNT}(?:{_AMOUNT}|[ .,/⁄–-])*+(?:[^\W\d]{{1,12}}\.?)?")


class Row(NamedTuple):
    """One line of the page."""

    text: str
    block: int
    """The node of the block-level element that holds the line."""
    tag: str
    item: int | None
    """The node of the list item or table row around the line."""
    shape: tuple[str, ...]
    """The line's tag and first class name. The rows of one list have the same shape."""
    heading: str
    """The part of a recipe that the line heads: "ingredients", "steps", "recipe notes" or ""."""


class Listed(NamedTuple):
    rows: list[Row]
    weight: float
    note: str
    end: int
    """The index after the list's last row in `page_rows`."""


class _Section(NamedTuple):
    start: int
    end: int
    note: str
    weight: float = 1.0


def may_show_recipe(page: Page) -> bool:
    """A quick test of whether the page has a heading of ingredients, or several measures.

    A measure is an amount with a unit, such as "200 g".
    """
    nodes, holders = page.nodes, page.nodes.find(_TEXT_TAGS)
    pairs = zip(map(nodes.text_or_space, holders), map(nodes.tail_or_space, holders), strict=True)
    strings = list(filter(None, map(str.strip, chain.from_iterable(pairs))))
    short = "\n".join([one if len(one) <= SHORT else one[:_LONGEST_SIZE] for one in strings])
    short = short.lower().replace("’", "'")
    if len(_measure().findall(short)) > 1:
        return True
    named = [word for phrase in phrases("ingredients") if (word := phrase.strip("*")) in short]
    lines = (line for word in named for line in short.split("\n") if word in line)
    return any(_heading(line, True, True) == "ingredients" for line in lines)


@cache
def _measure() -> re.Pattern[str]:
    return re.compile(rf"{_AMOUNT}\s?{any_of('measures')}")


@once_per_page
def page_rows(page: Page) -> list[Row]:
    """All the page's rows. Hidden lines are read too, since a recipe's parts are often in tabs."""
    return [_row(page.nodes, line) for line in page_lines(page, hidden=True)]


@once_per_page
def top_rows(page: Page) -> list[Row]:
    """The rows just below the headline."""
    lines = first_lines(page, headline(page), _TOP_LINES, hidden=True)
    return [_row(page.nodes, line) for line in lines]


def has_amount(text: str) -> bool:
    """Whether a line reads like an ingredient: "2 eggs", or "Flour, 200 g"."""
    if len(text) > _LONGEST_INGREDIENT or not _WORD.search(text):
        return False
    if len(text) <= _LONGEST_SIZE and not _WORD.search(pattern("measures").sub("", text.lower())):
        return False
    is_short = len(text) <= SHORT and not text.endswith(".")
    return bool(_OPENS_WITH_AMOUNT.match(text)) or (is_short and is_measured(text))


def is_measured(text: str) -> bool:
    text = _NAME_WITH_DIGIT.sub("", text.lower())
    return bool(re.search(_AMOUNT, text) and pattern("measures").search(text))


def without_copy(texts: list[str]) -> list[str]:
    """The list without its second half, if that half repeats the first.

    A page may hold a list twice, for narrow and for wide screens.
    """
    half = len(texts) // 2
    return texts[:half] if texts[:half] == texts[half:] else texts


@once_per_page
def ingredient_lists(page: Page) -> list[Listed]:
    """The lists that may be the ingredients. The one with the most amounts comes first."""
    every, found = page_rows(page), []
    sections = (*_sections(page, "ingredients", kind.INGREDIENTS), *_measured_runs(every))
    for start, end, note, weight in sections:
        if rows := _ingredients(_joined(every[start:end])):
            amounts = sum(has_amount(row.text) for row in rows)
            weight *= (amounts + 0.5) / (amounts + 3) * (1 + amounts / len(rows)) / 2
            last = max(at for at in range(start, end) if every[at].block == rows[-1].block)
            found.append(Listed(rows, weight, note, last + 1))
    return sorted(found, key=lambda listed: -listed.weight)


@once_per_page
def step_lists(page: Page) -> list[Listed]:
    """The lists that may be the steps. A long one just below the ingredients comes first."""
    every, found = page_rows(page), []
    sections = list(_sections(page, "steps", kind.STEPS))
    if after := next((listed.end for listed in ingredient_lists(page)), 0):
        end = _section_end(page.nodes, every, after, "steps")
        sections.append(_Section(after, end, "follows the ingredients", _UNHEADED_STEPS))
    for start, end, note, weight in sections:
        if rows := _steps(every[start:end]):
            size = sum(len(row.text) for row in rows)
            distance = start - after if start >= after - 1 else _BEFORE_INGREDIENTS + after - start
            weight *= size / (size + 2 * SHORT) / (1 + distance / _HALF_DISTANCE)
            found.append(Listed(rows, weight, note, end))
    return sorted(found, key=lambda listed: -listed.weight)


def _row(nodes: Nodes, line: TextBlock) -> Row:
    last = line.parts[-1][1]
    around = (last, *nodes.ancestors(last, _ROW_DEPTH))
    item = next((node for node in around if nodes.tags[node] in ("li", "tr")), None)
    block = line.box.node or last  # The first lines of a walk may have no box of their own.
    tag = nodes.tags[block]
    names = [name.rstrip("0123456789") for name in nodes.get(block, "class").split()[:1]]
    shape = (tag, *names) if item is None else (nodes.tags[item],)
    is_bold = len(line.parts) == 1 and nodes.tags[last] in ("b", "strong")
    return Row(line.text, block, tag, item, shape, _heading(line.text, tag in HEADINGS, is_bold))


def _heading(text: str, is_heading: bool, is_bold: bool) -> str:
    """The part of a recipe that a line heads. Headings may add words, such as "for 4 people"."""
    if len(text) > 2 * SHORT:
        return ""
    bare = _AROUND_HEADING.sub("", text.lower().replace("’", "'")).strip()
    for name in ("ingredients", "steps", "recipe notes"):
        if bare in phrases(name):
            return name
        if (is_heading or is_bold or text.endswith(":")) and (found := pattern(name).search(bare)):
            # A heading may have one word in front, such as "The" or "Recipe".
            words_before = len(bare[: found.start()].split())
            is_time = name == "steps" and pattern("total time", "minutes").search(bare)
            if words_before <= (is_heading and name != "recipe notes") and not is_time:
                return name
    return ""


def _ingredients(section: list[Row]) -> list[Row]:
    """The section's ingredients: the rows with the same shape as those that have an amount.

    If no row has an amount, the list items are taken.
    """
    rows = [row for row in section if len(row.text) <= _LONGEST_INGREDIENT and not _is_label(row)]
    if shapes := Counter(row.shape for row in rows if has_amount(row.text)):
        rows = [row for row in rows if 3 * shapes[row.shape] > max(shapes.values())]
    else:
        rows = [row for row in rows if row.item is not None]
    texts = [row.text for row in rows]
    if 3 * sum(bool(pattern("nutrients").match(text.lower())) for text in texts) > len(texts):
        return []
    # A list that repeats under different subheadings is not a copy: the recipe needs those
    # ingredients twice.
    labels = [row.text for row in section if _is_label(row) and not row.heading]
    is_needed_twice = len(labels) == len(set(labels)) > 1
    return rows if is_needed_twice else rows[: len(without_copy(texts))]


def _steps(section: list[Row]) -> list[Row]:
    """The section's steps: the rows with the shape that prevails in the first few sentences.

    A sentence in a list item counts for more.
    """
    rows = [row for row in section if not row.heading and any(map(str.isalpha, row.text))]
    sentences = (row for row in rows if _is_sentence(row) and row.tag not in HEADINGS)
    sizes: dict[tuple[str, ...], float] = {}
    for place, row in enumerate(islice(sentences, _FIRST_SENTENCES), 3):
        size = len(row.text) * (1 if row.item is None else 3) / place
        sizes[row.shape] = sizes.get(row.shape, 0) + size
    shape = max(sizes, key=sizes.__getitem__, default=None)
    rows = [row for row in rows if row.shape == shape]
    return rows[: len(without_copy([row.text for row in rows]))]


def _sections(page: Page, heading: str, name: int) -> Iterator[_Section]:
    rows = page_rows(page)
    for at in islice((at for at, row in enumerate(rows) if row.heading == heading), _MOST_LISTS):
        yield _Section(at + 1, _section_end(page.nodes, rows, at + 1, heading), "under its heading")
    runs: list[list[int]] = []
    for at in (at for at, row in enumerate(rows) if region(page, row.block).kinds & name):
        if runs and at - runs[-1][1] <= _MOST_CELLS:
            runs[-1][1] = at + 1
        else:
            runs.append([at, at + 1])
    for start, end in runs[:_MOST_LISTS]:
        if rows[start].heading != heading:
            others = (at for at in range(start, end) if rows[at].heading not in ("", heading))
            end = next(others, min(end, start + _MOST_ROWS))
            yield _Section(start, end, f"in a box named for {heading}")


def _section_end(nodes: Nodes, rows: list[Row], start: int, part: str) -> int:
    """The index of the row after the section.

    A section ends at the next heading, or at the end of the box that holds its heading and its
    first row.
    """
    opener, box = rows[start - 1].block, None
    for at in range(start, end := min(start + _MOST_ROWS, len(rows))):
        row = rows[at]
        if box is None:
            if row.heading not in ("", part, "recipe notes") or heading_kind(row.text):
                return at
            if _is_member(row, part):
                around = (opener, *nodes.ancestors(opener))
                box = next((n for n in around if n < row.block < nodes.ends[n]), 0)
        elif not nodes.holds(box, row.block):
            return at
        elif row.item is not None and row.item == rows[at - 1].item:
            continue  # A step may hold a tip or a teaser that has a heading.
        elif row.heading not in ("", part) or heading_kind(row.text):
            return at
    return end


def _is_member(row: Row, part: str) -> bool:
    if part == "steps":
        return len(row.text) >= 2 * _SENTENCE
    return has_amount(row.text) and not _is_label(row)


def _measured_runs(rows: list[Row]) -> Iterator[_Section]:
    """Yield the runs of rows that share one shape, if many of their rows have a measure."""
    start = 0
    for _, group in groupby(rows, lambda r: (r.shape, r.heading or len(r.text) > 2 * SHORT)):
        texts = [row.text for row in group]
        measured = sum(has_amount(text) and is_measured(text) for text in texts)
        if measured >= max(_FEWEST_MEASURES, len(texts) / 4):
            yield _Section(start, start + len(texts), "rows with measures", _UNHEADED_INGREDIENTS)
        start += len(texts)


def _joined(rows: list[Row]) -> list[Row]:
    """Join an ingredient's amount, unit and name where each has a cell or box of its own."""
    found: list[Row] = []
    for _, group in groupby(rows, lambda row: row.block if row.item is None else row.item):
        cells = list(group)
        is_one = len(cells) == len({cell.block for cell in cells}) <= _MOST_CELLS
        found += [_merged(cells, cells[-1])] if is_one else cells
    bare = [at for at, row in enumerate(found) if _is_bare_amount(row)]
    if len(bare) < max(2, len(found) / 4):
        return found
    # If the list ends with an amount, each amount follows its ingredient's name.
    step = -1 if bare[-1] == len(found) - 1 else 1
    pairs = {
        at + step: at for at in bare if at + step not in bare and at + step in range(len(found))
    }
    return [
        _merged([found[pairs[at]], row][::step], row) if at in pairs else row
        for at, row in enumerate(found)
        if at not in pairs.values()
    ]


def _merged(cells: list[Row], name: Row) -> Row:
    return name._replace(text=" ".join(cell.text for cell in cells))


def _is_bare_amount(row: Row) -> bool:
    """Whether a row is only an amount, such as "2" or "200 g"."""
    found = row.item is None and _BARE_AMOUNT.fullmatch(row.text)
    return bool(found) and not has_amount(row.text)


def _is_sentence(row: Row) -> bool:
    return len(row.text) >= _SENTENCE or row.text.endswith("。")


def _is_label(row: Row) -> bool:
    """Whether a row is a subheading, a time or the number of servings."""
    is_heading = row.tag in HEADINGS and row.item is None and not has_amount(row.text)
    is_fact = len(row.text) <= _SENTENCE and pattern("servings", "minutes").search(row.text.lower())
    return bool(row.heading or row.text.endswith(":") or is_heading or is_fact)
