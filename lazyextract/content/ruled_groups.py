"""Site rules for repeated boxes: reading the parts that they name, and suggesting a selector."""

import re
from bisect import bisect_left

from ..page.blocks import page_layout, shown_text
from ..page.page import Page
from ..page.selectors import select, selector_for
from ..source.tree import tidy
from .repeats import template_name

UNUSED_RULE = "the site rule found nothing, so it is passed over"
# For these parts, the attribute is preferred to the element's text.
_ATTRIBUTES = {"url": "href", "image": "src", "date": "datetime"}
_MOST_STEPS = 5  # A suggested selector has at most this many steps.
# A name with a long number in it belongs to one box, and is of no use on the site's other pages.
_REUSABLE_NAME = re.compile(r"(?!.*\d{3})[A-Za-z_][\w-]{0,60}", re.ASCII)


def ruled_boxes(page: Page, key: str) -> list[tuple[str, list[int]]]:
    """For each of the site's rules for this key, its name in `explain` and the nodes it finds."""
    return [(f"rule {rule}", rule.nodes(page.nodes)) for rule in page.selectors(key)]


def ruled_spans(page: Page, key: str) -> list[range]:
    """The blocks of each element that a rule finds, up to the next such element inside it."""
    nodes, blocks = page.nodes, page_layout(page).blocks
    for _, found in ruled_boxes(page, key):
        owners = {node: node for node in (-1, *found)}
        for node, parent in enumerate(nodes.parents):
            owners.setdefault(node, owners[parent])
        spans: dict[int, range] = {}
        for index, block in enumerate(blocks):
            owner = max(owners[node] for _, node in block.parts)
            if (span := spans.setdefault(owner, range(index, index))).stop == index:
                spans[owner] = range(span.start, index + 1)
        spans.pop(-1, None)
        if spans:
            return list(spans.values())
    return []


class RuledParts:
    """Reads what rules such as `entries.price` find within each box."""

    def __init__(self, page: Page, field: str) -> None:
        self.page, self.field = page, field
        self._found: dict[str, list[tuple[str | None, list[int]]]] = {}

    def text(self, part: str, box: range) -> str:
        """The first value in this range of nodes, or "" if no rule finds one."""
        page, nodes = self.page, self.page.nodes
        if part not in self._found:
            rules = page.selectors(f"{self.field}.{part}")
            self._found[part] = [(rule.attribute, rule.nodes(nodes)) for rule in rules]
        for attribute, found in self._found[part]:
            names = (attribute,) if attribute else (_ATTRIBUTES.get(part, "content"), "content")
            for node in found[bisect_left(found, box.start) : bisect_left(found, box.stop)]:
                value = next(filter(None, (nodes.get(node, name) for name in names)), "")
                if value := tidy(value or ("" if attribute else shown_text(page.scan, node))):
                    return value
        return ""


def group_selector(page: Page, boxes: list[int]) -> str:
    """A selector that matches these boxes and no others, such as `ul.results > li`."""
    if css := _shared_path(page, boxes):
        return css
    templates: dict[tuple[str, str], list[int]] = {}
    for box in boxes:
        template = page.nodes.tags[box], template_name(page.scan.classes(box))
        templates.setdefault(template, []).append(box)
    if len(templates) > _MOST_STEPS:
        return selector_for(page, *boxes)
    parts = (_shared_path(page, own) or selector_for(page, *own) for own in templates.values())
    return ", ".join(parts)


def _shared_path(page: Page, boxes: list[int]) -> str:
    nodes, level = page.nodes, boxes
    steps: list[str] = []
    wanted = [nodes.element(box) for box in boxes]
    while all(level) and len(steps) < _MOST_STEPS:
        steps.insert(0, _shared_step(page, level))
        if select(page.tree, css := " > ".join(steps)) == wanted:
            return css
        level = [nodes.parents[node] for node in level]
    return ""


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
