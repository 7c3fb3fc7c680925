"""Which blocks are the main content."""

from dataclasses import dataclass

from ..page.blocks import Layout, TextBlock, page_layout
from ..page.page import Page, once_per_page
from ..page.tree import Element
from .gravity import gravity_blocks, weigh


@dataclass(frozen=True, slots=True)
class Selection:
    """The main content: the blocks of `layout` at the ascending indices `kept`."""

    layout: Layout
    kept: list[int]
    method: str
    headline: int | None = None
    """The index of the headline's block, which is never kept."""

    @property
    def blocks(self) -> list[TextBlock]:
        return [self.layout.blocks[index] for index in self.kept]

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
    layout = page_layout(page)
    return Selection(layout, [i for i in gravity_blocks(layout, weigh(layout, page.tree.get("lang", "")[:2])) if layout.blocks[i].box.tag != "h1"], "gravity")
