"""The content of a page that shows it only through scripts, but carries it as data."""

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress

from lxml import etree

from ..page.blocks import Layout, TextBlock, layout_of
from ..page.page import Page
from ..source.parse import parse
from ..source.tree import Element, without_invisible

SHORTEST = 100  # characters
LONGER = 2  # times the shown content, which has the structure that a declared body lacks
TEASER = 2000  # characters of content, above which the page shows its whole story itself
SHELL = 150  # characters of content, below which a page is only a shell for its scripts
FEWEST_PARAGRAPHS = 3  # in a script's string; fewer are a message of the interface
JSON_LD, SCRIPT_DATA = "JSON-LD", "script data"
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?')
_PARAGRAPH_END = re.compile(r"(?:<|\\u003[cC])(?:\\?/|\\u002[fF])p(?:>|\\u003[eE])")
_MARKUP = re.compile(r"</(?:p|div|li|h\d)>|<br\s?/?>")


def declared_body(page: Page, shown: list[TextBlock]) -> tuple[Layout, str] | None:
    """The text in the page's data and its source, where it says much more than is `shown`."""
    shown_length = sum(len(block.text) for block in shown)
    enough = max(SHORTEST, LONGER * shown_length)
    for source, bodies in (
        (JSON_LD, _bodies(page) if shown_length < TEASER else ()),
        (SCRIPT_DATA, _markup_in_scripts(page) if shown_length < SHELL else ()),
    ):
        if len(body := max(bodies, key=len, default="")) >= enough:
            layout = layout_of(_tree(body))
            if sum(len(block.text) for block in layout.blocks) >= enough:
                return layout, source
    return None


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


def _markup_in_scripts(page: Page) -> Iterator[str]:
    """The strings of HTML paragraphs that a framework would put on the page."""
    for script in page.elements("script"):
        if script.text and _PARAGRAPH_END.search(script.text):
            for string in _STRING.findall(script.text):
                if len(_PARAGRAPH_END.findall(string)) >= FEWEST_PARAGRAPHS:
                    with suppress(ValueError):
                        yield json.loads(string)
