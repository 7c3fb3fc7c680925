"""Which blocks give a story's author or date."""

from ..metadata.byline_words import YEAR, opens_byline
from ..page import vocabulary as kind
from ..page.blocks import TextBlock
from ..page.languages import pattern
from .draft import meaning_of_box

LONGEST = 120  # characters
SENTENCE_WORDS = 9  # with as many, and a full stop, a line is running text
_NAMES = kind.AUTHOR | kind.DATE | kind.PUBLISHED | kind.META


def is_byline(block: TextBlock) -> bool:
    """By its names, or by a label such as "By" or "Published"."""
    text, box = block.text, block.box
    if not _is_short_line(block):
        return False
    if block.inline_tag == "time" or kind.meaning(block.inline_classes) & _NAMES:
        return True
    if box.end - box.start <= 2 and meaning_of_box(box) & _NAMES:
        return True
    is_dated = any(map(str.isdigit, text)) and pattern("published", "updated").match(text.lower())
    return bool(is_dated) or opens_byline(text)


def is_dateline(block: TextBlock) -> bool:
    """Whether it is a short line with a year and another number."""
    text = block.text
    return (
        _is_short_line(block)
        and any(map(str.isdigit, YEAR.sub("", text, 1)))
        and bool(YEAR.search(text))
    )


def _is_short_line(block: TextBlock) -> bool:
    text = block.text
    is_sentence = text[-1] == "。" or (text[-1] == "." and text.count(" ") >= SENTENCE_WORDS)
    return len(text) <= LONGEST and block.box.tag != "pre" and not is_sentence
