from dataclasses import replace

import pytest

from lazyextract import Document, Options
from lazyextract.content.selection import select_content

URL = "https://example.com/guide/page"


def _is_dropped(block):
    elements = (block.box.element, *block.box.element.iterancestors())
    return block.box.hidden or any(
        element.tag in ("h1", "figcaption", "title") or "data-drop" in element.attrib
        for element in elements
    )


@pytest.fixture(scope="session")
def kept():
    """Makes a Document that keeps all but the headline, captions and `data-drop` elements.

    So these tests are about rendering alone, whatever the model thinks of their tiny pages.
    """

    def document(body, url=URL, **keywords):
        html = f"<!doctype html><html><body><main>{body}</main>"
        doc = Document(html, url=url, options=Options(method="gravity", **keywords))
        selection = select_content(doc._page)
        blocks = selection.layout.blocks
        doc._page.results[select_content.__wrapped__] = replace(
            selection,
            kept=[index for index, block in enumerate(blocks) if not _is_dropped(block)],
            headline=next((i for i, block in enumerate(blocks) if block.box.tag == "h1"), None),
        )
        return doc

    return document
