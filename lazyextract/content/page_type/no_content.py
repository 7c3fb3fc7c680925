"""Pages that stand in for the one that was asked for: errors, login walls and empty shells."""

import re

from ...page.blocks import page_layout
from ...page.page import Page
from .measures import has_price, paragraph_size

_STATUS = re.compile(r"(?<![\w.,])(?:40[134]|50[234])(?![\w.,])")


def why_no_content(page: Page) -> str | None:
    if page.options.head_only:
        return None
    blocks = page_layout(page).blocks
    if not blocks:
        return "an empty shell"
    if sum(map(paragraph_size, blocks)) > 600 or any(map(has_price, blocks)):
        return None
    if _STATUS.search(page.tree.findtext(".//title") or ""):
        return "an error page"
    return None
