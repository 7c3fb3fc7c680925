"""Selects the blocks that are the main content."""

import sys
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from lxml import etree

from ..elements.tables import data_tables
from ..page.blocks import Layout, TextBlock, layout_of, page_layout
from ..page.page import Page, once_per_page
from ..source.parse import parse
from ..source.tree import Element, tidy
from .declared_body import declared_body
from .draft import Draft
from .exclusions import Reason, exclusions
from .gravity import gravity_blocks, weigh
from .headline import headline_index
from .posts import find_discussion
from .recipes import recipe_blocks

LEAST_POST = 0.03  # A post stays if any of its blocks is likelier than this.


@dataclass(frozen=True, slots=True)
class Selection:
    """The main content: the blocks of `layout` at the ascending indices `kept`."""

    layout: Layout
    kept: list[int]
    method: str
    headline: int | None = None
    """The index of the headline's block, which is never kept."""
    excluded: dict[int, str] = field(default_factory=dict)
    """The dropped blocks for which a rule or a detector gives a reason, each with that reason."""
    probabilities: Sequence[float] = ()
    """Each block's probability of being content, if the model chose."""
    expected_f1: float | None = None
    threshold: float | None = None
    """The lowest probability at which the model keeps a block on this page."""

    @property
    def blocks(self) -> list[TextBlock]:
        return [self.layout.blocks[index] for index in self.kept]

    def count_kept(self, start: int, end: int) -> int:
        return bisect_left(self.kept, end) - bisect_left(self.kept, start)

    @property
    def top_node(self) -> Element | None:
        """The innermost element that holds every kept block."""
        if not self.kept:
            return None
        box = self.layout.blocks[self.kept[0]].box
        while box.parent and box.end <= self.kept[-1]:
            box = box.parent
        return box.element


@once_per_page
def select_content(page: Page) -> Selection:
    selection = _by_site_rule(page) or _by_method(page)
    # logging is slow to import, and no handler can exist until someone has imported it.
    if logging := sys.modules.get("logging"):
        logging.getLogger(__name__).debug(
            "%s kept %d blocks", selection.method, len(selection.kept)
        )
    return _without_repeats(selection) if page.options.deduplicate else selection


def _by_site_rule(page: Page) -> Selection | None:
    for selector in page.selectors("content"):
        selection = _within(page, selector.elements(page.tree), f"site rule {selector}")
        if selection.kept:
            return selection
    return None


def _by_method(page: Page) -> Selection:
    options = page.options
    if options.method == "gravity":
        return _by_gravity(page)
    selection = _by_model(page)
    if declared := declared_body(page, selection.blocks):
        return _all_of(*declared)
    if selection.kept or options.fallback is None:
        return selection
    if not callable(options.fallback):
        return replace(_by_gravity(page), method="gravity, as the fallback")
    return _by_function(page, options.fallback(page.share_tree()))


def _by_function(page: Page, found: object) -> Selection:
    """Select what the fallback returned: part of the tree, or a cleaned copy like Readability's."""
    method = "the fallback function"
    if isinstance(found, str):
        found = parse(found.encode(errors="replace"))
    if found is None:
        return _within(page, [], method)
    if not etree.iselement(found):
        raise TypeError(
            f"fallback must return an element, HTML or None, not {type(found).__name__}"
        )
    if found is page.tree or page.tree in found.iterancestors():
        return _within(page, [found], method)
    return _all_of(layout_of(found), method)


def _by_model(page: Page) -> Selection:
    layout = page_layout(page)
    if not layout.blocks:
        return Selection(layout, [], "model")
    from .model import block_probabilities, chosen_model
    from .model.measures import Measures
    from .model.verdict import decide, likely_blocks, missed_messages

    model = chosen_model(page.options.model)
    measures = Measures(page, layout)
    probabilities = block_probabilities(model, measures).tolist()
    headline = measures.headline
    draft = Draft(page, layout, headline, likely_blocks(probabilities))
    excluded = exclusions(draft, model.features, model.keeps_comments)
    for index in missed_messages(measures, probabilities, excluded):
        del excluded[index]
    kept, f1, threshold = decide(measures, draft, probabilities, excluded, page.options.focus)
    kept += _formulas_after(layout, kept)
    if "detected.recipe" not in model.features:
        kept += recipe_blocks(page)
    # Only a model with features for posts may reject a post, such as a copy or a row of links.
    weighed = probabilities if "posts.part" in model.features else ()
    kept = _allowed(kept + _thread_blocks(page, weighed), excluded)
    if found := measures.findings.keys() - kept:
        excluded = {index: measures.findings[index] for index in found} | excluded
    return Selection(layout, kept, "model", headline, excluded, probabilities, f1, threshold)


def _formulas_after(layout: Layout, kept: list[int]) -> list[int]:
    """A displayed formula has no words to score, and belongs to the text that leads up to it."""
    found: list[int] = []
    for index, following in pairwise([*kept, len(layout.blocks)]):
        while (index := index + 1) < following and _is_formula(layout, layout.blocks[index]):
            found.append(index)
    return found


def _is_formula(layout: Layout, block: TextBlock) -> bool:
    is_drawn = block.pieces and block.pieces[1] in layout.formulas
    return bool(is_drawn) or block.text.startswith(("\\[", "$$\\"))


def _all_of(layout: Layout, method: str) -> Selection:
    return Selection(layout, list(range(len(layout.blocks))), method)


def _by_gravity(page: Page) -> Selection:
    layout = page_layout(page)
    found = _thread_blocks(page) or gravity_blocks(layout, weigh(page, layout))
    return _selection(page, found, "gravity")


def _within(page: Page, containers: list[Element], method: str) -> Selection:
    """Select all the text of these elements."""
    inside: set[Element] = set()
    for container in containers:
        if container not in inside:
            inside.update(container.iter())
    blocks = page_layout(page).blocks
    found = [index for index, block in enumerate(blocks) if block.box.element in inside]
    if not found:  # An inline element, such as a <span>, selects the block that it stands in.
        around = {ancestor for container in containers for ancestor in container.iterancestors()}
        texts = [text for container in containers if (text := _opening_text(container))]
        found = [
            index
            for index, block in enumerate(blocks)
            if block.box.element in around and any(text in block.text for text in texts)
        ]
    return _selection(page, found, method)


def _opening_text(element: Element) -> str:
    return next(filter(None, map(tidy, map(str, element.itertext()))), "")


def _selection(page: Page, found: list[int], method: str) -> Selection:
    layout = page_layout(page)
    headline = headline_index(page, layout)
    excluded = exclusions(Draft(page, layout, headline, found))
    return Selection(layout, _allowed(found, excluded), method, headline, excluded)


def _thread_blocks(page: Page, probabilities: Sequence[float] = ()) -> list[int]:
    """The messages of a thread, less those in which every block has a very low probability."""
    discussion = find_discussion(page)
    bodies = [post.body for post in discussion.posts if discussion.is_thread]
    if probabilities:
        bodies = [body for body in bodies if any(probabilities[i] > LEAST_POST for i in body)]
    return [index for body in bodies for index in body]


def _allowed(indices: Iterable[int], excluded: dict[int, str]) -> list[int]:
    return sorted(set(indices).difference(excluded))


def _without_repeats(selection: Selection) -> Selection:
    """Drop repeated blocks, except table cells, since a table with holes would mislead."""
    tables = (table.box for table in data_tables(selection.layout))
    cells = {index for table in tables for index in range(table.start, table.end)}
    first: dict[str, int] = {}
    repeats = {
        index: Reason.REPEATED
        for index, block in zip(selection.kept, selection.blocks, strict=True)
        if index not in cells and first.setdefault(block.text, index) != index
    }
    excluded = selection.excluded | repeats
    return replace(selection, kept=_allowed(selection.kept, excluded), excluded=excluded)
