"""Reads what the markup says about each block into columns."""

from ...page.blocks import Box, Layout
from .columns import Column

# The kinds are ordered so that one threshold can separate likely content from the rest.
_TAGS = ("p", "pre blockquote", "td th dd dt", "li", "h4 h5 h6", "h3", "h2", "h1", "figcaption")
TAG_KINDS = {tag: kind for kind, tags in enumerate(_TAGS) for tag in tags.split()}
_INLINE_TAGS = ("strong b", "em i", "span", "a", "small", "time", "label", "button")
_INLINE_KINDS = {tag: kind for kind, tags in enumerate(_INLINE_TAGS) for tag in tags.split()}
_ENDINGS = ("…]", ")", ":", '"”“»」', "!?", ".。।")
_ENDING_KINDS = {sign: kind for kind, signs in enumerate(_ENDINGS) for sign in signs}
_WIDE_ENDINGS = dict(zip("）：！？．؟۔։", "):!?.?..", strict=True))
_SURROUNDINGS = ("blockquote", "table", "dl details", "ul ol", "figure", "form", "header", "footer")
_SURROUNDING_KINDS = {tag: k for k, tags in enumerate(_SURROUNDINGS, 1) for tag in tags.split()}
_FEWEST_CARDS = 3


class Traits:
    """Each attribute is a column with one value for each block."""

    def __init__(self, layout: Layout) -> None:
        size = len(layout.blocks)
        self.link_length, self.emphasis, self.images = Column(size), Column(size), Column(size)
        self.hidden, self.tag, self.inline = Column(size), Column(size), Column(size)
        self.ending = Column(size)
        """The kind of the block's last character, as an index into `_ENDINGS`, or -1."""
        self.any_ending = Column(size)
        """The same, counting the punctuation of other scripts too."""
        self._read(layout.blocks)

    def _read(self, blocks: list) -> None:  # type: ignore[type-arg]
        for i, block in enumerate(blocks):
            text = block.text
            self.link_length.values[i] = block.link_length
            self.emphasis.values[i] = block.emphasis_length
            self.images.values[i], self.hidden.values[i] = block.images, block.box.hidden
            self.tag.values[i] = TAG_KINDS.get(block.box.tag, -1)
            self.inline.values[i] = _INLINE_KINDS.get(block.inline_tag, -1)
            last = text[len(text) - 1 :]
            self.ending.values[i] = _ENDING_KINDS.get(last, -1)
            last = "…" if text.endswith("...") else _WIDE_ENDINGS.get(last, last)
            self.any_ending.values[i] = _ENDING_KINDS.get(last, -1)


def surroundings(layout: Layout, headline: int) -> tuple[Column, Column]:
    """Return two columns about the elements around each block.

    The first says which of `_SURROUNDINGS` is nearest. The second is 2 in the `<article>` that
    holds the headline, -1 in any other `<article>`, 1 elsewhere in `<main>`, and otherwise 0.
    """
    kinds, articles = Column(len(layout.boxes)), Column(len(layout.boxes))
    for box in layout.boxes:
        above = box.parent.number if box.parent else 0
        kinds.values[box.number] = _SURROUNDING_KINDS.get(box.tag) or kinds.values[above]
        article = articles.values[above]
        if box.tag == "article":
            article = 2 if box.start <= headline < box.end else -1
        articles.values[box.number] = 1 if box.tag == "main" and not article else article
    boxes = Column.of([block.box.number for block in layout.blocks])
    return kinds.take(boxes), articles.take(boxes)


def link_targets(layout: Layout, host: str) -> Column:
    """Where the first link in each block's box leads.

    It is 1 for a place on the page, 2 for another site, 3 for this site, and 4 for no page at all.
    """
    result, nodes = Column(len(layout.blocks)), layout.nodes
    for i, block in enumerate(layout.blocks):
        if block.link_length:
            link = nodes.first(("a",), block.box.node)
            address = nodes.get(link, "href") if link >= 0 else "/"
            if address.startswith(("http", "//")):
                result.values[i] = 3 if host and address.find(host, 0, 99) > 0 else 2
            elif len(address) < 2 or address.startswith(("mailto:", "javascript:")):
                result.values[i] = 3 if address == "/" else 4
            else:
                result.values[i] = 1 if address.startswith("#") else 3
    return result


def fields_before(layout: Layout) -> Column:
    """For each block, the number of form fields between it and the block before."""
    size, tags = len(layout.blocks), layout.nodes.tags
    fields = Column(size + 1)
    for inset in layout.insets:
        if tags[inset.node] == "input":
            position = inset.position
            fields.values[position] += 1
    return fields.part(0, size)


def elements_before(layout: Layout) -> tuple[Column, Column]:
    """For each block, how many elements begin before it, and how many of those were skipped."""
    ends, skipped = layout.nodes.ends, layout.skipped
    begun, unread = Column(len(layout.blocks)), Column(len(layout.blocks))
    passed = total = 0
    for i, block in enumerate(layout.blocks):
        node = block.after + 1 if block.after == block.box.node else ends[block.after]
        while passed < len(skipped) and skipped[passed] < node:
            total += ends[skipped[passed]] - skipped[passed]
            passed += 1
        begun.values[i], unread.values[i] = node, total
    return begun, unread


def cards(groups: list[list[Box]], size: int) -> tuple[Column, Column]:
    """For each block, the number of cards in its innermost group, and the group's first block.

    A card is a box that repeats with one template. A block outside any card has a count of 0.
    """
    counts, firsts = Column(size), Column.of(range(size))
    for group in groups:
        if len(group) >= _FEWEST_CARDS:
            first = group[0].start
            for box in group:
                for i in range(box.start, box.end):
                    counts.values[i], firsts.values[i] = len(group), first
    return counts, firsts
