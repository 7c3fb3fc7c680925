"""Measures a page's layout, in ways that do not depend on its language.

A count must be an int and a share must be a float, because features.py picks thresholds by type.
"""

import re
from bisect import bisect_left
from collections import Counter
from itertools import accumulate

from ...page.blocks import Box, Layout, TextBlock, page_layout
from ...page.page import Page, once_per_page
from ...page.roles import HEADINGS
from ..headline import headline_index
from ..posts import find_discussion
from ..repeats import sibling_groups

SHORT_LINE = 80  # A block with fewer characters counts as a short line, and not as a paragraph.
# These sizes are in UTF-8 bytes, since a Chinese character says about as much as three letters.
_PARAGRAPH, _LONG_PARAGRAPH = 100, 300
_FAR = 999  # This is the distance, in blocks, to a kind of block that never follows the headline.
_FEWEST_CARDS = 4
_BLOCK_TAGS = ("p", "h1", "h2", "h3", "h4", "li", "td", "pre", "div", "dt", "blockquote")
_ELEMENTS = "article button code form img input section select svg table textarea time".split()
_PRICE = re.compile(
    r"[$€£¥₹₽₩₺₴₪₫฿￥] ?\d|\b(?:Rs?\.?|Rp|USD|CHF|EUR) ?\d"
    r"|\d ?(?:[$€£₽₺₴₪₫円元원]|(?:kr|zł|Kč|Ft|lei|TL|USD|EUR|руб|грн|đ)\b)"
)
_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")


@once_per_page
def headline_or_start(page: Page) -> int:
    """Return the index of the headline's block, or 0 if the page has no headline."""
    return headline_index(page, page_layout(page)) or 0


def has_price(block: TextBlock) -> bool:
    return len(block.text) < SHORT_LINE and bool(_PRICE.search(block.text))


def paragraph_size(block: TextBlock) -> int:
    """Return the size in bytes of the block's text outside links, or 0 if it is too short."""
    size = len(block.text.encode(errors="replace"))
    size -= size * block.link_length // len(block.text)
    return size if size > _PARAGRAPH else 0


def measures(page: Page) -> dict[str, float]:
    layout, start = page_layout(page), headline_or_start(page)
    blocks, discussion = layout.blocks, find_discussion(page)
    prose = list(map(paragraph_size, blocks))
    texts = [block.text for block in blocks]
    lines = {
        "prices": list(map(has_price, blocks)),
        "dates": [len(text) < SHORT_LINE and bool(_YEAR.search(text)) for text in texts],
        "links": [2 * block.link_length > len(block.text) for block in blocks],
        "linked headings": [b.link_length > 0 and b.box.tag in HEADINGS for b in blocks],
        "pictures": [block.images > 0 for block in blocks],
        "linked pictures": [block.images > 0 and block.link_length > 0 for block in blocks],
        "questions": [text.endswith(("?", "？", "؟")) for text in texts],
        "cut summaries": [text.endswith(("...", "…", "…]")) for text in texts],
        "paragraphs": list(map(bool, prose)),
        "long paragraphs": [size > _LONG_PARAGRAPH for size in prose],
    }
    found: dict[str, float] = {
        "blocks": len(blocks),
        "distinct blocks": _share(len(set(texts)), len(texts)),
        "headline length": len("".join(texts[start : start + 1]).encode(errors="replace")),
        "threads": discussion.is_thread,
        "posts in a thread" if discussion.is_thread else "comments": len(discussion.posts),
        "comments sections": bool(discussion.section),
    }
    for name, flags in lines.items():
        places = [index for index, flag in enumerate(flags) if flag]
        following = places[bisect_left(places, start) :]
        found[name] = len(places)
        found[f"share of {name}"] = _share(len(places), len(flags))
        found[f"{name} below the headline"] = sum(flags[start : start + 40])
        found[f"blocks from headline to {name}"] = following[0] - start if following else _FAR
    tags = Counter([block.box.tag for block in blocks])
    found |= {f"<{tag}> blocks": tags[tag] for tag in _BLOCK_TAGS}
    found |= {f"share of <{tag}>": _share(tags[tag], len(blocks)) for tag in _BLOCK_TAGS}
    found |= {f"<{tag}> elements": len(page.nodes.find((tag,))) for tag in _ELEMENTS}
    return found | _prose(blocks, prose, start) | _cards(layout, prose, lines, start)


def _prose(blocks: list[TextBlock], prose: list[int], start: int) -> dict[str, float]:
    """Measure how much prose the page has, and whether it stands together as in an article."""
    by_parent: Counter[Box | None] = Counter()
    run = longest_run = 0
    for block, size in zip(blocks, prose, strict=True):
        if size:
            by_parent[block.box.parent] += size
            run += size
            longest_run = max(longest_run, run)
        elif block.link_length or block.box.tag == "div":
            run = 0
    most = max(by_parent.values(), default=0)
    return {
        "bytes of prose": sum(prose),
        "bytes of prose below the headline": sum(prose[start : start + 10]),
        "bytes of unbroken prose": longest_run,
        "bytes of prose in one box": most,
        "share of prose in one box": _share(most, sum(prose)),
        "boxes with prose": len(by_parent),
        "paragraphs a box": sum(map(bool, prose)) // max(1, len(by_parent)),
    }


def _cards(
    layout: Layout, prose: list[int], lines: dict[str, list[bool]], start: int
) -> dict[str, float]:
    """Measure the cards: the group of repeated boxes, such as products, with the most text."""
    ends = [0, *accumulate(len(block.text) for block in layout.blocks)]

    def length(boxes: list[Box]) -> int:
        return sum(ends[box.end] - ends[box.start] for box in boxes)

    groups = sibling_groups(box for box in layout.boxes if box.end > start)
    cards = max((one for one in groups if len(one) >= _FEWEST_CARDS), key=length, default=[])
    found: dict[str, float] = {
        "cards": len(cards),
        "card length": length(cards) // max(1, len(cards)),
        "share of text in cards": _share(length(cards), ends[-1]),
        "bytes of prose before cards": sum(prose[start : cards[0].start if cards else None]),
    }
    for name in ("prices", "dates", "links", "linked headings", "pictures", "paragraphs"):
        holders = sum(any(lines[name][card.start : card.end]) for card in cards)
        found[f"cards with {name}"] = _share(holders, len(cards))
    return found


def _share(part: int, whole: int) -> float:
    return part / max(1, whole)
