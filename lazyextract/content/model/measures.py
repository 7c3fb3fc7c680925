"""The basic measures of each block, from which the features are made."""

import string

import numpy as np

from ...page.blocks import Layout
from ...page.page import Page
from ..gravity import weigh
from ..headline import headline_index
from .outline import Outline, prefix_sums

PROSE = 80  # bytes outside links from which a block counts as running text
BYTES_PER_WORD = 12  # at most: Chinese, Japanese and Thai have no spaces to count
ALL_LINK = 0.8  # the link density from which a block is just a link

# Kinds are ordered so that one threshold parts the likely from the unlikely.
_TAGS = ("p", "pre blockquote", "td th dd dt", "li", "h4 h5 h6", "h3", "h2", "h1", "figcaption")
_TAG_KINDS = {tag: kind for kind, tags in enumerate(_TAGS) for tag in tags.split()}
_INLINE_TAGS = ("strong b", "em i", "span", "a", "small", "time", "label", "button")
_INLINE_KINDS = {tag: kind for kind, tags in enumerate(_INLINE_TAGS) for tag in tags.split()}
_ENDINGS = ("…]", ")", ":", '"”“»」', "!?", ".。।")
_ENDING_KINDS = {sign: kind for kind, signs in enumerate(_ENDINGS) for sign in signs}

_BYTES = (
    b" \n\0",
    string.digits.encode(),
    string.ascii_uppercase.encode(),
    b",;",
    b".!?",
    b"#$%&()*+/:<=>@[\\]^_`{|}~",
    bytes(range(0x80, 0xC0)),
)
SPACE, DIGIT, UPPER, COMMA, STOP, SYMBOL, CONTINUATION, LETTER = range(len(_BYTES) + 1)
_BYTE_KINDS = bytes(
    next((kind for kind, members in enumerate(_BYTES) if byte in members), LETTER)
    for byte in range(256)
)


class Measures:
    """Arrays with one value for each block of a layout that has at least one."""

    def __init__(self, page: Page, layout: Layout) -> None:
        blocks = layout.blocks
        self.page, self.layout = page, layout
        self.outline = Outline(layout)
        self.count = count = len(blocks)
        self.index = np.arange(count)
        self.headline = headline_index(page, layout)

        columns = [block.link_length for block in blocks]
        columns += [block.emphasis_length for block in blocks]
        columns += [block.images for block in blocks]
        columns += [block.box.hidden for block in blocks]
        columns += [_TAG_KINDS.get(block.box.tag, -1) for block in blocks]
        columns += [_INLINE_KINDS.get(block.inline_tag, -1) for block in blocks]
        columns += [_ENDING_KINDS.get(block.text[-1], -1) for block in blocks]
        table = np.fromiter(columns, np.intp, len(columns)).reshape(-1, count).astype(float)
        link, emphasis, self.images, self.hidden, self.tag, self.inline, self.ending = table
        self.is_heading = (self.tag >= _TAG_KINDS["h4"]) & (self.tag <= _TAG_KINDS["h1"])

        texts = self.outline.texts
        size = texts.edges[1:] - texts.edges[:-1]
        cells = (self.index * (LETTER + 1)).repeat(size)
        cells += np.frombuffer(texts.data.translate(_BYTE_KINDS), np.uint8)
        self.bytes = np.bincount(cells, minlength=count * (LETTER + 1)).reshape(count, -1).T
        """For each kind of byte, and each block: how many."""
        self.length = size - self.bytes[CONTINUATION]
        self.words = np.maximum(self.bytes[SPACE], size / BYTES_PER_WORD)
        self.link_density = np.minimum(link / self.length, 1)
        self.emphasis = emphasis / self.length
        self.linked = self.words * self.link_density
        self.prose = (self.words - self.linked) * (size * (1 - self.link_density) > PROSE)

        gravity = weigh(page, layout)
        self.winner = gravity.winner or layout.boxes[0]
        self.gravity, self.stopwords = scored = np.zeros((2, count))
        scored[:, list(gravity.scores)] = list(gravity.scores.values()), gravity.densities
        self.best = int(self.gravity.argmax())
        """The weightiest paragraph."""

        summed = [self.words, self.linked, self.prose, self.gravity, self.link_density > ALL_LINK]
        summed += [self.is_heading, self.images, self.tag == _TAG_KINDS["p"]]
        self.sums = prefix_sums(np.array(summed))
        """Prefix sums of words, linked words, prose, gravity, links, headings, images and `<p>`."""
        self.all_words, _, self.all_prose, self.all_gravity = (self.sums[:4, -1] + 1e-6).tolist()
        self.section = np.maximum.accumulate(self.index * self.is_heading)
        """The nearest heading at or above each block."""
