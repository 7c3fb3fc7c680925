"""The element that shows the page's headline."""

from ..page.page import Page, once_per_page
from ..page.tree import Element


@once_per_page
def headline(page: Page) -> Element | None:
    return next(page.tree.iter("h1"), None)
