"""The content of a page that shows it only through scripts, but declares it in JSON-LD."""

import html
import re

from lxml import etree

from ..page.blocks import Layout, TextBlock, read_layout
from ..page.page import Page
from ..page.parse import parse
from ..page.tree import Element, without_invisible

SHORTEST = 100  # characters
LONGER = 2  # times the shown content, which has the structure that a declared body lacks
_MARKUP = re.compile(r"</(?:p|div|li|h\d)>|<br\s?/?>")


def declared_body(page: Page, shown: list[TextBlock]) -> Layout | None:
    """The declared text, where it has much more to say than the `shown` content."""
    body = max(_bodies(page), key=len, default="")
    enough = max(SHORTEST, LONGER * sum(len(block.text) for block in shown))
    if len(body) < enough:
        return None
    layout = read_layout(_tree(body))
    return layout if sum(len(block.text) for block in layout.blocks) >= enough else None


def _tree(body: str) -> Element:
    if _MARKUP.search(body):
        return parse(body.encode(errors="replace"))
    root = etree.Element("div")
    for line in html.unescape(body).splitlines():
        etree.SubElement(root, "p").text = without_invisible(line)
    return root


def _bodies(page: Page) -> list[str]:
    found = []
    for item in page.json_ld:
        kind = str(item.get("@type"))
        found.append(item.get("articleBody"))
        if "Product" in kind or "JobPosting" in kind:
            found.append(item.get("description"))
        elif "Posting" in kind:
            found.append(item.get("text"))
    return [body for body in found if isinstance(body, str)]
