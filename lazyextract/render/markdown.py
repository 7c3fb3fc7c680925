"""Writes the content as GitHub-flavoured Markdown."""

import re
from itertools import groupby

from ..elements.tables import WIDEST, grid
from ..page.page import Page
from ..page.roles import HEADINGS
from .inline import merged
from .markdown_inline import backticks, is_verbatim, line, marked, paragraph, safe_tex
from .nodes import LISTS, Child, Node, cells, has_code_block, is_bulk
from .structure import content_tree

_MARKED_LEAVES = {
    "p": "",
    "dt": "strong",
    "summary": "strong",
    "header": "strong",
    "figcaption": "em",
}
# Markdown reads only a list's first number, so a list must end where its numbers jump.
_LIST_BREAK = "<!-- -->"
_CELL_END = "\0"  # No page can hold this character.
_CLOSING_HASHES = re.compile(r"(?<![^ ])(?=#++$)")
_LIKE_A_DEFINITION = re.compile(r"<|\S++ *+(?:$|[\"'(])", re.MULTILINE)
_LONE_ADDRESS = re.compile(r"<https?://[^\s>]++>")


def render_markdown(page: Page, *, links: bool = True, images: bool = True) -> str:
    return write_blocks(content_tree(page, links, images).nodes)


def write_blocks(nodes: list[Node], is_tight: bool = False, is_nested: bool = False) -> str:
    """Write blocks. They are nested if they stand in a list, a quote, a callout or a footnote."""
    pieces: list[str] = []
    previous, alternate = "", False
    for node in _flattened(nodes):
        # Two lists in a row stay apart only if their markers differ.
        is_second = node.tag == previous and not alternate
        if not (text := _list(node, is_second) if node.tag in LISTS else _block(node, is_nested)):
            continue
        if pieces and "article" in (node.tag, previous) and "hr" not in (node.tag, previous):
            pieces.append("---")
        pieces.append(text)
        previous, alternate = node.tag, is_second
    return ("\n" if is_tight else "\n\n").join(pieces)


def _flattened(nodes: list[Node]) -> list[Node]:
    """Unwrap what Markdown cannot hold: figures, definition lists and tables with code blocks."""
    flat: list[Node] = []
    for node in nodes:
        is_open = node.tag in ("figure", "dl", "dd", "tr", "td", "th")
        if is_open or (node.tag == "table" and has_code_block(node)):
            flat += _flattened(node.nodes)
        else:
            flat.append(node)
    return flat


def _block(node: Node, is_nested: bool) -> str:
    if node.tag == "p":
        has_formula = True in [_is_display(child) for child in node.children]
        return _with_formulas_apart(node.children) if has_formula else paragraph(node.children)
    if node.tag in HEADINGS:
        text = line(node.children, " ")
        text = _CLOSING_HASHES.sub(r"\\", text) if text.endswith("#") else text
        return f"{'#' * int(node.tag[1])} {text}"
    if node.tag in _MARKED_LEAVES:
        return paragraph(marked(node.children, _MARKED_LEAVES[node.tag]))
    if node.tag == "callout":
        kind = node.get("kind")  # GitHub renders an alert only at the top level.
        label = f"**{kind.capitalize()}**\n" if is_nested else f"[!{kind}]"
        text = f"{label}\n{write_blocks(node.nodes, False, True)}"
        return _prefixed(text, "> ", "> ") if node.children else ""
    if node.tag == "pre":
        if fence := backticks(node.text, at_least=3):
            return f"{fence}{node.get('language')}\n{node.text}\n{fence}"
        return f"<pre><code>{node.text.replace('&', '&amp;').replace('<', '&lt;')}</code></pre>"
    if node.tag == "blockquote":
        return _prefixed(write_blocks(node.nodes, False, True), "> ", "> ")
    if node.tag == "note":
        return _note(node)
    if node.tag == "table":
        return _table(node)
    return write_blocks(node.nodes) if node.tag == "article" else "---"


def _with_formulas_apart(children: list[Child]) -> str:
    """Write a paragraph, cut so that each display formula is a paragraph of its own."""
    pieces = []
    for is_formula, group in groupby(children, _is_display):
        members = list(group)
        if is_formula:
            pieces += [f"$${safe_tex(tex.text)}$$" for tex in Node("p", members).nodes]
        else:
            pieces.append(paragraph(_stripped(members)))
    return "\n\n".join(filter(None, pieces))


def _is_display(child: Child) -> bool:
    return isinstance(child, Node) and child.tag == "math" and "display" in child.attributes


def _stripped(children: list[Child]) -> list[Child]:
    """Remove the spaces and breaks at both ends."""
    for end, strip in ((0, str.lstrip), (-1, str.rstrip)):
        if children and isinstance(child := children[end], str) and strip(child):
            children[end] = strip(child)
        elif children and (isinstance(child, str) or child.tag == "br"):
            del children[end]
    return children


def _item(item: Node, is_tight: bool) -> str:
    text = write_blocks(item.nodes, is_tight, True)
    is_task = text and "task" in item.attributes and item.nodes[0].tag == "p"
    return f"[{item.get('task')}] {text}" if is_task else text


def _list(node: Node, is_second: bool) -> str:
    is_tight = all(map(_is_simple, node.nodes))
    items: list[str] = []
    expected = 0
    for number, item in node.numbered():
        if text := _item(item, is_tight):
            marker = f"{number}{'.)'[is_second]} " if node.tag == "ol" else f"{'-+'[is_second]} "
            if items and node.tag == "ol" and number != expected:
                items.append(_LIST_BREAK)
            items.append(_prefixed(text, marker, " " * len(marker)))
            expected = number + 1
    return ("\n" if is_tight else "\n\n").join(items)


def _is_simple(item: Node) -> bool:
    """Say whether an item needs no blank line.

    That holds for one block, and for a paragraph followed by a list that may interrupt it.
    """
    blocks = item.nodes
    if len(blocks) == 2 and blocks[0].tag == "p" and blocks[1].tag in LISTS:
        return next(blocks[1].numbered(), (1,))[0] == 1
    return len(_flattened(blocks)) <= 1


def _note(node: Node) -> str:
    text = write_blocks(node.nodes, False, True)
    label = f"[^{node.attributes['label']}]:"
    # A Markdown reader that does not know footnotes would take "[^1]: Ibid." for a link's
    # definition, and hide it. A note that is only an address is safe: such a reader turns the
    # footnote mark into a link to it.
    is_hidden = _LIKE_A_DEFINITION.match(text) and not _LONE_ADDRESS.fullmatch(text)
    if is_hidden or not node.children or node.nodes[0].tag != "p":
        return f"{label}\n\n{_prefixed(text, '    ', '    ')}".rstrip()
    return _prefixed(text, f"{label} ", "    ")


def squared(table: Node) -> Node:
    """Return the table as Markdown can hold it: with a header row, perhaps blank, and no spans."""
    placed = grid([cells(row) for row in table.nodes], Node.get)
    rows = [row for row in placed if any(cell and cell.children for cell in row)]
    has_header = rows and all(cell is None or _is_header(cell) for cell in rows[0])
    rows = rows if has_header else [[], *rows]
    rows[0] += [None] * (max(map(len, rows)) - len(rows[0]))
    return Node(
        "table",
        [
            Node("tr", [Node("td" if i else "th", cell.children if cell else []) for cell in row])
            for i, row in enumerate(rows)
        ],
    )


def _table(node: Node) -> str:
    rows = grid([row.nodes for row in node.nodes if not is_bulk(row)], Node.get)
    lines = [[_cell(cell) if cell else "" for cell in row] for row in rows]
    first = next((row for row, texts in zip(rows, lines, strict=True) if any(texts)), None)
    if first is None:
        return ""
    # One string for a row takes far less memory than a list of cells.
    placed = map(_CELL_END.join, lines)
    body = [_bulk_row(row.text) if is_bulk(row) else next(placed) for row in node.nodes]
    body = [text for text in body if text.strip(_CELL_END)]
    width = max([text.count(_CELL_END) for text in body]) + 1
    header = body.pop(0) if all(cell is None or _is_header(cell) for cell in first) else ""
    table = [_padded(header, width), _CELL_END.join(["---"] * width)]
    table += [_padded(text, min(width, WIDEST)) for text in body]
    return "| " + " |\n| ".join(table).replace(_CELL_END, " | ") + " |"


def _padded(row: str, width: int) -> str:
    return row + _CELL_END * (width - 1 - row.count(_CELL_END))


def _bulk_row(text: str) -> str:
    texts = text.split("\t")
    return _CELL_END.join(texts if is_verbatim(text) else [_in_cell([one]) for one in texts])


def _is_header(cell: Node) -> bool:
    is_bold = all(
        block.tag in HEADINGS or (len(block.children) == 1 and block.last("strong"))
        for block in cell.nodes
    )
    return cell.tag == "th" or is_bold


def _cell(node: Node) -> str:
    only = node.last("p") if len(node.children) == 1 else None
    return _in_cell(only.children if only else merged(_on_one_line(node)))


def _in_cell(children: list[Child]) -> str:
    return line(children, "<br>").replace("|", r"\|")


def _on_one_line(node: Node) -> list[Child]:
    """Turn a cell's blocks into inline nodes, since a cell in Markdown can hold no blocks.

    Line breaks separate the blocks, and semicolons separate the cells of an inner table.
    """
    if node.tag == "pre":
        return [Node("code", [node.text.strip()])]
    if node.tag in HEADINGS or node.tag in _MARKED_LEAVES:
        return marked(node.children, _MARKED_LEAVES.get(node.tag, "strong"))
    children: list[Child] = []
    joint: Child = "; " if node.tag == "tr" else Node("br")
    for number, block in (Node("tr", [*cells(node)]) if node.tag == "tr" else node).numbered():
        if part := _on_one_line(block):
            children += [joint, *{"ol": [f"{number}. "], "ul": ["• "]}.get(node.tag, []), *part]
    return children[1:]


def _prefixed(text: str, first: str, rest: str) -> str:
    if "\n" not in text:
        return text and first + text
    head, *lines = text.split("\n")
    tail = [rest + each if each else rest.rstrip() for each in lines]
    return "\n".join([first + head, *tail])
