"""Reads the content from JSON-LD or a script's data, if the HTML itself shows little of it."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from lxml import etree

from ..page.blocks import Layout, TextBlock, layout_of
from ..page.page import Page
from ..source.parse import parse
from ..source.tree import Element, without_invisible

SHORTEST = 100  # A declared body needs this many characters.
# A declared body must be this many times as long as the shown content to replace it, because the
# shown content has the better structure.
LONGER = 2
TEASER = 2000  # A page that shows this many characters of content shows its whole story.
SHELL = 150  # A page that shows fewer characters of content is only a shell for its scripts.
FEWEST_PARAGRAPHS = 3  # A script's string with fewer paragraphs is a message of the interface.
JSON_LD, SCRIPT_DATA = "JSON-LD", "script data"
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?')
_PARAGRAPH_END = re.compile(r"(?:<|\\u003[cC])(?:\\?/|\\u002[fF])p(?:>|\\u003[eE])")
_MARKUP = re.compile(r"</(?:p|div|li|h\d)>|<br\s?/?>")


def declared_body(page: Page, shown: list[TextBlock]) -> tuple[Layout, str] | None:
    """Return the declared text and the name of its source, if it is much longer than `shown`."""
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
    from html import unescape  # The table of entities is slow to load, and seldom needed.

    if _MARKUP.search(body):
        return parse(body.encode(errors="replace"))
    root = etree.Element("div")
    for line in unescape(body).splitlines():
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
    """The strings in scripts that hold several `<p>` elements, which a framework would show."""
    for script in page.elements("script"):
        if script.text and _PARAGRAPH_END.search(script.text):
            for string in _STRING.findall(script.text):
                if len(_PARAGRAPH_END.findall(string)) >= FEWEST_PARAGRAPHS:
                    with suppress(ValueError):
                        yield json.loads(string)
