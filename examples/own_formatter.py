"""Write a page for the terminal, with a formatter of your own built on `doc.blocks`.

python examples/own_formatter.py [FILE]
"""

import sys
import textwrap
from itertools import groupby
from pathlib import Path

from lazyextract import Block, Document


def formatted(block: Block) -> str:
    match block.kind:
        case "heading":
            return f"{block.text}\n{'-' * len(block.text)}"
        case "code":
            return textwrap.indent(block.text, "    ")
        case "list_item":
            return textwrap.fill(block.text, initial_indent="  * ", subsequent_indent="    ")
        case "quote":
            return textwrap.fill(block.text, initial_indent="  | ", subsequent_indent="  | ")
    return textwrap.fill(block.text)


def row_of(block: Block) -> object:
    """Return a cell's table row, so that its cells are grouped. Any other block stands alone."""
    return next(block.element.iterancestors("tr")) if block.kind == "table_cell" else block


doc = Document.from_file(sys.argv[1] if sys.argv[1:] else Path(__file__).with_name("article.html"))
print((doc.title or "").upper())
for _, blocks in groupby(doc.blocks, row_of):
    print("\n" + " / ".join(map(formatted, blocks)))
