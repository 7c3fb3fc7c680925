"""The content as plain text, and as blocks for a formatter of one's own."""

from itertools import islice

from ..content.selection import Selection
from ..page.blocks import Box, TextBlock
from ..page.roles import PERMALINK_SIGNS, is_permalink
from ..records import Block
from .tables import Table, data_tables, grid

_VARIATIONS = "\ufe0e\ufe0f"  # follow a sign to choose between its plain and its emoji form
_SIGN_EDGES = PERMALINK_SIGNS | set(_VARIATIONS)
_KINDS = {"pre": "code", "li": "list_item", "blockquote": "quote"}
_KINDS |= dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), "heading")


def render_text(selection: Selection) -> str:
    """A blank line between blocks; one line for each list item or row, and tabs between cells."""
    blocks = selection.layout.blocks
    texts = _kept_texts(selection)
    for table in data_tables(selection):
        _gather_table(table, texts, blocks)
    pieces = []
    list_end = 0
    for index, text in texts.items():
        if text:
            outer = _list_of(blocks[index].box)
            pieces += ["\n" if outer and index < list_end else "\n\n", text]
            list_end = max(list_end, outer.end) if outer else 0
    return "".join(pieces[1:])


def public_blocks(selection: Selection) -> list[Block]:
    blocks = selection.layout.blocks
    cells = {cell for table in data_tables(selection) for cell in table.texts}
    kinds: dict[Box | None, str] = {None: "paragraph"}
    for box in selection.layout.boxes:
        kind = "table_cell" if box.element in cells else _KINDS.get(box.tag)
        if kind in ("list_item", "quote") and is_wrapper(box, selection):
            kind = None
        inherited = kinds.get(box.parent, "paragraph")
        if inherited == "heading" and box.parent and box.parent.end - box.parent.start > 2:
            inherited = "paragraph"  # the heading was never closed
        kinds[box] = kind or inherited
    return [
        Block(text, kinds[blocks[index].box], blocks[index].box.element)
        for index, text in _kept_texts(selection).items()
        if text
    ]


def is_wrapper(box: Box, selection: Selection) -> bool:
    """Whether a list item or a quote holds the whole content, and so is only its frame."""
    kept = selection.kept
    return len(kept) > 1 and box.start <= kept[0] and kept[-1] < box.end


def _kept_texts(selection: Selection) -> dict[int, str]:
    return {
        index: _without_permalink(block) if block.link_length else block.text
        for index, block in zip(selection.kept, selection.blocks, strict=True)
    }


def _without_permalink(block: TextBlock) -> str:
    text = block.text
    if text[0] not in _SIGN_EDGES and text[-1] not in _SIGN_EDGES:
        return text
    if block.box.end - block.box.start > 3:
        return text  # which link belongs to this block is not worth finding out
    for link in filter(is_permalink, islice(block.box.element.iter("a"), 50)):
        sign = "".join(link.itertext()).strip()
        text = (
            text.removeprefix(sign) if text.startswith(sign) else text.removesuffix(sign)
        ).strip()
    return text


def _gather_table(table: Table, texts: dict[int, str], blocks: list[TextBlock]) -> None:
    """Move the text of all cells to the first one's place, unless it has lines of code."""
    indices = [index for cell in table.texts.values() for index in cell if index in texts]
    if not indices or any(blocks[i].box.tag == "pre" and "\n" in texts[i] for i in indices):
        return
    cells = {
        cell: " ".join(texts[i] for i in within if texts.get(i)).replace("\n", " ")
        for cell, within in table.texts.items()
    }
    lines = (
        "\t".join("" if cell is None else cells.get(cell, "") for cell in row).rstrip()
        for row in grid(table.rows)
    )
    texts.update(dict.fromkeys(indices, ""))
    texts[indices[0]] = "\n".join(filter(None, lines))


def _list_of(box: Box) -> Box | None:
    """The list in which this box is an item, or an item's only paragraph."""
    item = box.parent
    if box.tag == "li":
        return item
    if item and item.tag == "li" and item.end - item.start == 1 and box.tag != "pre":
        return item.parent
    return None
