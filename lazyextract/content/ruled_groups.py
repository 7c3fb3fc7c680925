"""Site rules for repeated boxes: reading the parts that they name, and suggesting a selector."""

import re
from bisect import bisect_left

from ..page.blocks import shown_text
from ..page.page import Page
from ..page.selectors import select, selector_for
from ..records import Candidate
from ..source.tree import tidy

_MOST_STEPS = 5  # of a suggested selector
# A name with a long number in it belongs to one box, and is of no use on the site's other pages.
_REUSABLE_NAME = re.compile(r"(?!.*\d{3})[A-Za-z_][\w-]{0,60}", re.ASCII)


def ruled_boxes(page: Page, key: str) -> list[tuple[str, list[int]]]:
    """For each of the site's rules for this key, its name in `explain` and the nodes it finds."""
    return [
        (f"rule {rule}", [page.nodes.number(element) for element in rule.elements(page.tree)])
        for rule in page.selectors(key)
    ]


def unused_rule(source: str) -> Candidate:
    return Candidate([], source, note="the site rule found nothing, so the default applies")


class RuledParts:
    """Reads what rules such as `entries.price` find within each box."""

    def __init__(self, page: Page, field: str) -> None:
        self.page, self.field = page, field
        self._found: dict[str, list[tuple[str | None, list[int]]]] = {}

    def nodes(self, part: str, start: int, end: int) -> tuple[str | None, list[int]]:
        """The attribute to read and the nodes in this range, of the first rule that finds any."""
        page = self.page
        if part not in self._found:
            self._found[part] = [
                (rule.attribute, [page.nodes.number(one) for one in rule.elements(page.tree)])
                for rule in page.selectors(f"{self.field}.{part}")
            ]
        for attribute, found in self._found[part]:
            if inside := found[bisect_left(found, start) : bisect_left(found, end)]:
                return attribute, inside
        return None, []

    def text(self, part: str, start: int, end: int) -> str:
        """The first value in this range of nodes, or "" if no rule finds one."""
        attribute, found = self.nodes(part, start, end)
        nodes = self.page.nodes
        usual = {"url": ("href",), "image": ("src",), "date": ("datetime",)}.get(part, ())
        for node in found:
            names = (attribute,) if attribute else (*usual, "content")
            value = next(filter(None, (nodes.get(node, name) for name in names)), "")
            if value := tidy(value or ("" if attribute else shown_text(self.page.scan, node))):
                return value
        return ""


def group_selector(page: Page, boxes: list[int]) -> str:
    """A selector that matches these boxes and no others, such as `ul.results > li`."""
    nodes = page.nodes
    wanted = [nodes.element(box) for box in boxes]
    css, level = "", boxes
    for _ in range(_MOST_STEPS):
        css = f"{_shared_step(page, level)} > {css}" if css else _shared_step(page, level)
        if select(page.tree, css) == wanted:
            return css
        if not all(level):
            break
        level = [nodes.parents[node] for node in level]
    return selector_for(page, *boxes)


def _shared_step(page: Page, level: list[int]) -> str:
    """The tag of these nodes, with an id or the first two class names that they all have."""
    nodes = page.nodes
    tag = nodes.tags[level[0]]
    step = (
        tag if _REUSABLE_NAME.fullmatch(tag) and all(nodes.tags[n] == tag for n in level) else "*"
    )
    if len(set(level)) == 1 and _REUSABLE_NAME.fullmatch(name := nodes.get(level[0], "id")):
        return f"{step}#{name}"
    names = [nodes.get(node, "class").split() for node in level]
    shared = [n for n in names[0] if _REUSABLE_NAME.fullmatch(n) and all(n in o for o in names)]
    return ".".join([step, *shared[:2]])
