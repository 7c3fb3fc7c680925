"""The content as plain text."""

from ..content.selection import Selection


def render_text(selection: Selection) -> str:
    return "\n\n".join(block.text for block in selection.blocks)
