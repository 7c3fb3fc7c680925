"""The ingredients and steps that a page shows: under their headings, or in boxes named for them."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, islice
from typing import NamedTuple

from ..page import vocabulary as kind
from ..page.languages import pattern
from ..page.page import Page, once_per_page
from ..page.regions import heading_kind, region
from ..page.roles import HEADINGS
from .recipe_rows import (
    AMOUNT,
    LONGEST_INGREDIENT,
    SHORT,
    Row,
    has_amount,
    is_measured,
    page_rows,
)

_MOST_LISTS = 20  # of each kind
_MOST_ROWS = 200  # of one list
_MOST_CELLS = 5  # lines of one ingredient
_SENTENCE = 25  # characters of a line that is more than a label
_FIRST_SENTENCES = 8  # that say what shape the steps have
_FEWEST_MEASURES = 3  # in a list without a heading
_UNHEADED_INGREDIENTS, _UNHEADED_STEPS = 0.7, 0.4  # the weights of such lists
_HALF_DISTANCE = 100  # rows from the ingredients that halve the weight of steps
_BEFORE_INGREDIENTS = 30  # rows added for steps above them, which are mostly a post's telling
_BARE_AMOUNT = re.compile(rf"{AMOUNT}(?:{AMOUNT}|[ .,/⁄–-])*+(?:[^\W\d]{{1,12}}\.?)?")


class Listed(NamedTuple):
    rows: list[Row]
    weight: float
    note: str
    end: int
    """Where it ends among the page's rows."""


class _Section(NamedTuple):
    start: int
    end: int
    note: str
    weight: float = 1.0


@once_per_page
def ingredient_lists(page: Page) -> list[Listed]:
    """The likeliest first: a post may discuss its ingredients before it lists them with amounts."""
    every, found = page_rows(page), []
    sections = (*_sections(page, "ingredients", kind.INGREDIENTS), *_measured_runs(every))
    for start, end, note, weight in sections:
        if rows := _ingredients(_joined(every[start:end])):
            amounts = sum(has_amount(row.text) for row in rows)
            weight *= (amounts + 0.5) / (amounts + 3) * (1 + amounts / len(rows)) / 2
            last = max(at for at in range(start, end) if every[at].block is rows[-1].block)
            found.append(Listed(rows, weight, note, last + 1))
    return sorted(found, key=lambda listed: -listed.weight)


@once_per_page
def step_lists(page: Page) -> list[Listed]:
    """The likeliest first: a long one that follows the ingredients."""
    every, found = page_rows(page), []
    sections = list(_sections(page, "steps", kind.STEPS))
    if after := next((listed.end for listed in ingredient_lists(page)), 0):
        end = _section_end(every, after, "steps", None)
        sections.append(_Section(after, end, "follows the ingredients", _UNHEADED_STEPS))
    for start, end, note, weight in sections:
        if rows := _steps(every[start:end]):
            size = sum(len(row.text) for row in rows)
            distance = start - after if start >= after - 1 else _BEFORE_INGREDIENTS + after - start
            weight *= size / (size + 2 * SHORT) / (1 + distance / _HALF_DISTANCE)
            found.append(Listed(rows, weight, note, end))
    return sorted(found, key=lambda listed: -listed.weight)


def _ingredients(section: list[Row]) -> list[Row]:
    """The rows that are shaped like those with an amount; without any, the list items."""
    rows = [row for row in section if len(row.text) <= LONGEST_INGREDIENT and not _is_label(row)]
    if shapes := Counter(row.shape for row in rows if has_amount(row.text)):
        rows = [row for row in rows if 3 * shapes[row.shape] > max(shapes.values())]
    else:
        rows = [row for row in rows if row.item is not None]
    texts = [row.text for row in rows]
    if 3 * sum(bool(pattern("nutrients").match(text.lower())) for text in texts) > len(texts):
        return []
    half = len(rows) // 2  # a page may hold the list twice, for narrow and wide screens
    return rows[:half] if texts[:half] == texts[half:] else rows


def _steps(section: list[Row]) -> list[Row]:
    """The rows that are shaped like the first few sentences; a list item counts for more."""
    rows = [row for row in section if not row.heading and any(map(str.isalpha, row.text))]
    sentences = (row for row in rows if _is_sentence(row) and row.block.tag not in HEADINGS)
    sizes: dict[tuple[object, ...], float] = {}
    for place, row in enumerate(islice(sentences, _FIRST_SENTENCES), 3):
        size = len(row.text) * (1 if row.item is None else 3) / place
        sizes[row.shape] = sizes.get(row.shape, 0) + size
    shape = max(sizes, key=sizes.__getitem__, default=None)
    return list({row.text: row for row in rows if row.shape == shape}.values())


def _sections(page: Page, heading: str, name: int) -> Iterator[_Section]:
    rows = page_rows(page)
    for at in islice((at for at, row in enumerate(rows) if row.heading == heading), _MOST_LISTS):
        yield _Section(at + 1, _section_end(rows, at + 1, heading, rows[at]), "under its heading")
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


def _section_end(rows: list[Row], start: int, part: str, opener: Row | None) -> int:
    """At the next heading, or at the end of the box that holds its own and the first rows."""
    first, box = rows[start - 1], None
    for at in range(start, end := min(start + _MOST_ROWS, len(rows))):
        row, around = rows[at], set(islice(rows[at].block.iterancestors(), 50))
        if row.heading == part and opener and row.shape == opener.shape and row.text != opener.text:
            first, box = row, None  # "Method for the sauce" goes on from "Method for the filling"
        elif box is None:
            if row.heading not in ("", part, "recipe notes") or heading_kind(row.text):
                return at
            if _is_member(row, part):
                box = next(
                    (e for e in (first.block, *first.block.iterancestors()) if e in around), None
                )
        elif box in around and row.item is not None and row.item is rows[at - 1].item:
            continue  # a step may hold a tip or a teaser, with its heading
        elif box not in around or row.heading not in ("", part) or heading_kind(row.text):
            return at
    return end


def _is_member(row: Row, part: str) -> bool:
    if part == "steps":
        return len(row.text) >= 2 * _SENTENCE
    return has_amount(row.text) and not _is_label(row)


def _measured_runs(rows: list[Row]) -> Iterator[_Section]:
    """Neighbours of one shape, many of them with a measure."""
    start = 0
    for _, group in groupby(
        rows, lambda row: (row.shape, row.heading or len(row.text) > 2 * SHORT)
    ):
        texts = [row.text for row in group]
        measured = sum(has_amount(text) and is_measured(text) for text in texts)
        if measured >= max(_FEWEST_MEASURES, len(texts) / 4):
            yield _Section(start, start + len(texts), "a run of measures", _UNHEADED_INGREDIENTS)
        start += len(texts)


def _joined(rows: list[Row]) -> list[Row]:
    """An ingredient's amount, unit and name may each have a cell or a box of their own."""
    found: list[Row] = []
    for _, group in groupby(rows, lambda row: row.block if row.item is None else row.item):
        cells = list(group)
        is_one = len(cells) == len({cell.block for cell in cells}) <= _MOST_CELLS
        found += [_one(cells, cells[-1])] if is_one else cells
    bare = [at for at, row in enumerate(found) if _is_bare_amount(row)]
    if len(bare) < max(2, len(found) / 4):
        return found
    # The amounts follow their names if the list ends with one.
    step = -1 if bare[-1] == len(found) - 1 else 1
    pairs = {
        at + step: at for at in bare if at + step not in bare and at + step in range(len(found))
    }
    return [
        _one([found[pairs[at]], row][::step], row) if at in pairs else row
        for at, row in enumerate(found)
        if at not in pairs.values()
    ]


def _one(cells: list[Row], name: Row) -> Row:
    return name._replace(text=" ".join(cell.text for cell in cells))


def _is_bare_amount(row: Row) -> bool:
    """Such as "2" or "200 g"."""
    found = row.item is None and _BARE_AMOUNT.fullmatch(row.text)
    return bool(found) and not has_amount(row.text)


def _is_sentence(row: Row) -> bool:
    return len(row.text) >= _SENTENCE or row.text.endswith("。")


def _is_label(row: Row) -> bool:
    """A subheading, a time or the number of servings."""
    is_heading = row.block.tag in HEADINGS and row.item is None and not has_amount(row.text)
    is_fact = len(row.text) <= _SENTENCE and pattern("servings", "minutes").search(row.text.lower())
    return bool(row.heading or row.text.endswith(":") or is_heading or is_fact)
