"""The measures of each block, from which features are made. Most wait until one is asked for."""

import string
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...lazy import lazy
from ...page.blocks import Layout
from ...page.page import Page
from ..gravity import Gravity, weigh
from ..headline import headline_index
from ..posts import find_discussion
from .centre import NOTHING, Centre
from .cues import NAME_KINDS, PAGE_KINDS, count_cues, named_around, page_kinds
from .hashing import Floats, Ints
from .outline import Outline, prefix_sums
from .word_scores import WordScores

PROSE = 80  # bytes outside links from which a block counts as running text
BYTES_PER_WORD = 12  # at most: Chinese, Japanese and Thai have no spaces to count
ALL_LINK = 0.8  # the link density from which a block is just a link
WINDOW = 5  # blocks on either side that count as the neighbourhood
FAR = 9999  # the distance to something that is not there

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
_BYTE_KINDS = bytes(
    next((kind for kind, members in enumerate(_BYTES) if byte in members), len(_BYTES))
    for byte in range(256)
)


class ByteCounts(NamedTuple):
    """For each block, how many of its bytes are of each kind."""

    spaces: Ints
    digits: Ints
    capitals: Ints
    commas: Ints
    stops: Ints
    symbols: Ints
    continuations: Ints
    letters: Ints


class Totals(NamedTuple):
    """Sums over some blocks: those of the page, of a container, or all before a block."""

    blocks: Any
    words: Any
    linked: Any
    """Words in links."""
    prose: Any
    """Words of running text."""
    links: Any
    """Blocks that are just a link."""
    headings: Any
    images: Any
    paragraphs: Any


class Measures:
    """Arrays with one value for each block of a layout that has at least one."""

    def __init__(self, page: Page, layout: Layout) -> None:
        blocks = layout.blocks
        self.page, self.layout = page, layout
        self.outline = Outline(layout)
        self.count, self.index = len(blocks), self.outline.index
        self.headline = headline_index(page, layout)
        self.start = self.headline or 0
        """The headline, or without one the first block."""

        texts = self.outline.texts
        size = texts.edges[1:] - texts.edges[:-1]
        kinds = len(ByteCounts._fields)
        cells = (self.index * kinds).repeat(size)
        cells += np.frombuffer(texts.data.translate(_BYTE_KINDS), np.uint8)
        self.bytes = ByteCounts(*np.bincount(cells, None, self.count * kinds).reshape(-1, kinds).T)
        self.length = size - self.bytes.continuations
        self.words = np.maximum(self.bytes.spaces, size / BYTES_PER_WORD)
        link_length = self.column([block.link_length for block in blocks])
        self.link_density = np.minimum(link_length / self.length, 1)
        self.linked = self.words * self.link_density
        self.prose = (self.words - self.linked) * (size * (1 - self.link_density) > PROSE)
        self.images = self.column([block.images for block in blocks])
        self.tag = self.column([_TAG_KINDS.get(block.box.tag, -1) for block in blocks])
        self.is_heading = (self.tag >= _TAG_KINDS["h4"]) & (self.tag <= _TAG_KINDS["h1"])
        self.section = np.maximum.accumulate(self.index * self.is_heading)
        """The nearest heading at or above each block."""

        counted = Totals(
            blocks=np.ones(self.count),
            words=self.words,
            linked=self.linked,
            prose=self.prose,
            links=self.link_density > ALL_LINK,
            headings=self.is_heading,
            images=self.images,
            paragraphs=self.tag == _TAG_KINDS["p"],
        )
        self._sums = prefix_sums(np.array(counted))
        self.sums = Totals(*self._sums)
        """Before each block, and last after all of them."""
        self.all = Totals(*(self._sums[:, -1] + NOTHING).tolist())

    def column(self, values: list[Any]) -> Floats:
        return np.fromiter(values, float, self.count)

    def word_scores(self) -> Callable[[Floats], WordScores]:
        """For any word weights. It holds no tree, so training can keep it for every page."""
        running = self.length * (1 - 2 * self.link_density)
        return partial(WordScores, self.outline, self.words, running, self.section)

    def since_headline(self, sums: Floats) -> Floats:
        """Of some prefix sums: below zero above the headline."""
        since: Floats = sums[:-1] - sums[self.start]
        return since

    def section_totals(self, values: Floats) -> NDArray[Any]:
        return np.bincount(self.section, values).take(self.section)

    @lazy
    def inline(self) -> Floats:
        """The kind of the inline element that a block opens with."""
        return self.column([_INLINE_KINDS.get(b.inline_tag, -1) for b in self.layout.blocks])

    @lazy
    def ending(self) -> Floats:
        """The kind of a block's last character."""
        return self.column([_ENDING_KINDS.get(b.text[-1], -1) for b in self.layout.blocks])

    @lazy
    def containers(self) -> list[Totals]:
        """What each block's container holds, for each level from the innermost."""
        totals = self.outline.group_totals(self._sums)
        return [Totals._make(totals[:, groups]) for groups in self.outline.containers]

    @lazy
    def container_starts(self) -> Ints:
        starts: Ints = self.outline.group_starts.take(self.outline.containers)
        return starts

    @lazy
    def container_ends(self) -> Ints:
        ends: Ints = self.outline.group_ends.take(self.outline.containers)
        return ends

    @lazy
    def window(self) -> Totals:
        """What the blocks near each block hold."""
        ahead = self._sums.take(self.index + (WINDOW + 1), axis=1, mode="clip")
        return Totals(*ahead - self._sums.take(self.index - WINDOW, axis=1, mode="clip"))

    @lazy
    def prose_blocks(self) -> Ints:
        return np.concatenate(([-FAR], self.prose.nonzero()[0], [self.count + FAR]))

    @lazy
    def path_words(self) -> Floats:
        return self.outline.path_totals(self.words)

    @lazy
    def path_blocks(self) -> Floats:
        return self.outline.path_totals(None)

    @lazy
    def headline_prose(self) -> tuple[Floats, Ints]:
        """The prose of each group around the headline, from the outermost and with 0 at the end.

        Second, for each block: the first of those groups that does not hold it.
        """
        starts, ends, shared = self.outline.groups_around(self.start, self.start + 1)
        prose = self.sums.prose.take(ends) - self.sums.prose.take(starts)
        return np.concatenate((prose, (0,))), shared

    @lazy
    def first_copies(self) -> Ints:
        """For each block, the index of the first with the same text."""
        first: dict[str, int] = {}
        return np.fromiter(map(first.setdefault, self.outline.lines, range(self.count)), np.intp)

    @lazy
    def cues(self) -> Ints:
        return count_cues(self.outline.words)

    @lazy
    def names(self) -> dict[str, Floats]:
        rows = named_around(self.outline, self.sums.words, tuple(NAME_KINDS.values()))
        return dict(zip(NAME_KINDS, rows, strict=True))

    @lazy
    def path(self) -> str:
        """Of the page's address."""
        return "".join((self.page.address or "").split("/", 3)[3:])

    @lazy
    def page_kinds(self) -> dict[str, list[int]]:
        return dict(zip(PAGE_KINDS, page_kinds(self.page, self.layout, self.path), strict=True))

    @lazy
    def gravity(self) -> Gravity:
        return weigh(self.page, self.layout)

    def by_paragraph(self, values: list[float]) -> Floats:
        """Values in the order of gravity's paragraphs, with 0 for the other blocks."""
        spread = np.zeros(self.count)
        spread[list(self.gravity.scores)] = values
        return spread

    @lazy
    def centre(self) -> Centre:
        """By gravity."""
        weights = self.by_paragraph(list(self.gravity.scores.values()))
        winner = self.gravity.winner or self.layout.boxes[0]
        return Centre(self.outline, weights, range(winner.start, winner.end), int(weights.argmax()))

    @lazy
    def posts(self) -> tuple[Floats, Floats, int]:
        """Each block's part in its post, that post's number, and the number of posts.

        The first and last are above zero in a thread, and below zero for reader comments.
        """
        discussion = find_discussion(self.page)
        sign = 1 if discussion.is_thread else -1
        part, number = np.zeros((2, self.count))
        for ordinal, post in enumerate(discussion.posts, 1):
            part[post.start : post.end] = sign
            number[post.start : post.end] = ordinal
            part[post.body] = 2 * sign
        return part, number, sign * len(discussion.posts)
