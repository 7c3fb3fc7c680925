"""Measures each block, so that features can be computed. Most measures are taken at first need."""

from __future__ import annotations

import string
from array import array
from collections.abc import Callable, Collection
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from ...lazy import lazy
from ...page.blocks import Layout
from ...page.page import Page
from ..draft import Draft
from ..exclusions import DETECTORS, detect
from ..gravity import Gravity, weigh
from ..headline import headline_index
from ..posts import find_discussion
from ..repeats import find_repeats
from .columns import NOTHING, Column, as_column, first_equals
from .cues import NAME_KINDS, PAGE_KINDS, count_cues, named_around, page_kinds
from .outline import Outline
from .traits import TAG_KINDS, Traits, cards, elements_before, surroundings
from .word_scores import Centre, WordScores
from .words import Words

T = TypeVar("T")

PROSE = 80  # A block with this many bytes outside links counts as running text.
BYTES_PER_WORD = 12  # In scripts without spaces, this many bytes count as a word.
SHORT_LINE = 12  # A short line has fewer words.
ALL_LINK = 0.8  # A block with a higher link density is just a link.
WINDOW = 5  # This many blocks on either side count as the neighbourhood.
NAMED = 5  # A block counts as named for a kind if its `names` feature is at least this.
FAR = 9999  # This is the distance to something that is not there.
_LONGEST_DECLARED = 20_000  # This many characters of a declared text are compared with the blocks.

_FURNITURE = ("comment", "menu", "footer", "sidebar", "dialog", "related", "caption")
_BYTE_KINDS = {
    "spaces": b" \n\0",
    "digits": string.digits.encode(),
    "capitals": string.ascii_uppercase.encode(),
    "commas": b",;",
    "stops": b".!?",
    "symbols": b"#$%&()*+/:<=>@[\\]^_`{|}~",
    "continuations": bytes(range(0x80, 0xC0)),
    "others": bytes(range(256)),
}
_KIND_OF_BYTE = bytes(
    [byte in members for members in _BYTE_KINDS.values()].index(True) for byte in range(256)
)


class Totals(NamedTuple, Generic[T]):
    """Sums over some blocks: those of the page, of a container, or all before a block."""

    blocks: T
    words: T
    linked: T
    """Words in links."""
    prose: T
    """Words of running text."""
    links: T
    """Blocks that are just a link."""
    headings: T
    images: T
    paragraphs: T


class Held:
    """For each block, the `Totals` of a range of blocks. Each column is summed at first need."""

    def __init__(self, sums: Totals[Column], starts: Column, ends: Column) -> None:
        self.sums, self.starts, self.ends = sums, starts, ends

    def __getattr__(self, total: str) -> Column:
        column: Column = getattr(self.sums, total).between(self.starts, self.ends)
        setattr(self, total, column)
        return column


class Cards(NamedTuple):
    """The columns that `traits.cards` describes."""

    counts: Column
    firsts: Column


class Measures:
    """Holds columns with one value for each block. The layout must have at least one block."""

    def __init__(self, page: Page, layout: Layout) -> None:
        self.page, self.layout, self.blocks = page, layout, layout.blocks
        self.outline = Outline(layout)
        self.count, self.index = self.outline.size, self.outline.index
        self.headline = headline_index(page, layout)
        self.start = self.headline or 0
        """The index of the headline, or 0 if there is none."""

        self.findings: dict[int, str] = {}
        """For each block that a detector has found so far, the reason that it gives."""
        self._detected: dict[str, Column] = {}
        counts = self.outline.words.byte_counts(_KIND_OF_BYTE)
        self._byte_counts = dict(zip(_BYTE_KINDS, counts, strict=True))
        size = self.outline.words.sizes()
        self.length = size - self.bytes("continuations")
        self.words = self.bytes("spaces").at_least(size / BYTES_PER_WORD)
        self.traits = traits = Traits(layout)
        self.tag, self.images, self.ending = traits.tag, traits.images, traits.ending
        self.link_density = (traits.link_length / self.length).at_most(1)
        self.linked = self.words * self.link_density
        self.prose = (self.words - self.linked) * (size * (1 - self.link_density) > PROSE)
        self.is_heading = (self.tag > TAG_KINDS["li"]) * (self.tag < TAG_KINDS["figcaption"])
        self.section = self.is_heading.last_nonzero(0)
        """The nearest heading at or above each block."""
        self.ones = as_column(1, self.count)

        counted = Totals(
            blocks=self.ones,
            words=self.words,
            linked=self.linked,
            prose=self.prose,
            links=self.link_density > ALL_LINK,
            headings=self.is_heading,
            images=self.images,
            paragraphs=self.tag.equals(TAG_KINDS["p"]),
        )
        self.sums = Totals(*[column.prefix_sums() for column in counted])
        """The sums before each block, and last those of all blocks."""
        self.all = Totals(*[sums[-1] + NOTHING for sums in self.sums])

    def bytes(self, kind: str) -> Column:
        """How many of each block's bytes are of one kind, such as "digits"."""
        return self._byte_counts[kind]

    def word_scores(self) -> Callable[[array[float]], WordScores]:
        """Return a function from word weights to scores. Training keeps it, as it holds no tree."""
        running = self.length * (1 - self.link_density * 2)
        return partial(WordScores, self.outline, self.words, running, self.section)

    def since_headline(self, sums: Column) -> Column:
        """Turn prefix sums into sums from the headline to each block, negative above it."""
        return sums.part(0, self.count) - sums[self.start]

    def by_path(self, values: Column) -> Column:
        """For each block, the sum over the blocks whose boxes have the same tags and names."""
        return values.totals_by(self.outline.paths)

    def by_cards(self, values: Column) -> Column:
        """For each block, the sum over its group of cards."""
        return values.totals_by(self.cards.firsts)

    def said_in(self, declared: str) -> Column | float:
        """The share of each block that a declared text has too, or -1 if there is none."""
        if not declared.strip():
            return -1
        text = declared[:_LONGEST_DECLARED].replace("\0", " ")
        return self.outline.words.share_said_in(Words([text]))

    def declared(self, key: str) -> str:
        """The texts that the page's JSON-LD gives under one key."""
        values = (item.get(key) for item in self.page.json_ld)
        return " ".join(value for value in values if isinstance(value, str))

    @lazy
    def description(self) -> str:
        meta = self.page.meta_content("description") or self.page.meta_content("og:description")
        return f"{meta or ''} {self.declared('description')}"

    @lazy
    def draft(self) -> Draft:
        """The blocks that are neither links nor named as furniture, for the detectors to read."""
        is_likely = self.link_density < 0.5
        for name in _FURNITURE:
            is_likely *= self.names[name] < NAMED
        return Draft(self.page, self.layout, self.headline, is_likely.nonzero())

    def detected(self, feature: str) -> Column:
        """It is 1 for the blocks that this feature's detectors find, and 2 on strong evidence."""
        if feature not in self._detected:
            self.findings.update(found := detect(self.draft, feature))
            self._detected[feature] = self.marking([index for index, _ in found]).at_most(2)
        return self._detected[feature]

    def marking(self, indices: Collection[int]) -> Column:
        return as_column(1, len(indices)).sums_by(Column.of(list(indices)), self.count)

    def detected_share(self) -> Column:
        """For each detected block, the share of the page's prose that the same feature detects."""
        shares = Column(self.count)
        for found in map(self.detected, DETECTORS):
            if found.sum():
                shares = shares.at_least((found > 0) * ((found > 0) * self.prose).sum())
        return shares / self.all.prose

    @lazy
    def surroundings(self) -> tuple[Column, Column]:
        return surroundings(self.layout, -1 if self.headline is None else self.headline)

    @lazy
    def elements_before(self) -> tuple[Column, Column]:
        return elements_before(self.layout)

    @lazy
    def gaps(self) -> Column:
        """For each block, how many elements have begun since the previous block began."""
        begun = self.elements_before[0]
        return begun - begun.shifted(-1, 0)

    def elements_in(self, held: Held) -> Column:
        """How many elements begin between the first and the last block of each range."""
        return self.elements_before[0].between(held.starts, held.ends - 1)

    @lazy
    def cards(self) -> Cards:
        return Cards(*cards(find_repeats(self.page), self.count))

    @lazy
    def containers(self) -> list[Held]:
        """What each block's container holds, for each level from the innermost."""
        starts, ends = self.outline.group_starts, self.outline.group_ends
        return [Held(self.sums, starts.take(at), ends.take(at)) for at in self.outline.containers]

    @lazy
    def window(self) -> Held:
        """What the blocks near each block hold."""
        return Held(self.sums, *self.outline.window(WINDOW))

    def forget_totals(self) -> None:
        """Free the many columns that only one group of features reads."""
        for name in ("containers", "window"):
            vars(self).pop(name, None)

    @lazy
    def path_words(self) -> Column:
        return self.by_path(self.words)

    @lazy
    def path_blocks(self) -> Column:
        return self.by_path(self.ones)

    @lazy
    def from_headline(self) -> tuple[Column, Column]:
        """For each block, how many groups one must climb from the headline to reach it.

        The second column has the prose of the largest group around the headline without the block.
        """
        starts, ends, shared = self.outline.groups_around(self.start, self.start + 1)
        prose = Column.of([*self.sums.prose.between(starts, ends).tolist(), 0])
        return len(prose) - shared, prose.take(shared)

    @lazy
    def first_copies(self) -> Column:
        """For each block, the index of the first with the same text."""
        return first_equals([block.text for block in self.blocks])

    @lazy
    def is_repeat(self) -> Column:
        return self.first_copies < self.index

    @lazy
    def is_number(self) -> Column:
        """Whether a block is a short line with a digit, such as a price, a date or a count."""
        return (self.bytes("digits") > 0) * (self.words < SHORT_LINE)

    @lazy
    def cues(self) -> Column:
        return count_cues(self.outline.words)

    @lazy
    def names(self) -> dict[str, Column]:
        columns = named_around(self.outline, self.sums.words, tuple(NAME_KINDS.values()))
        return dict(zip(NAME_KINDS, columns, strict=True))

    @lazy
    def path(self) -> str:
        """The path of the page's address."""
        return "".join((self.page.address or "").split("/", 3)[3:])

    @lazy
    def page_kinds(self) -> dict[str, list[int]]:
        return dict(zip(PAGE_KINDS, page_kinds(self.page, self.layout, self.path), strict=True))

    @lazy
    def gravity(self) -> Gravity:
        return weigh(self.page, self.layout)

    def by_paragraph(self, values: list[float]) -> Column:
        """Values in the order of gravity's paragraphs, with 0 for the other blocks."""
        return Column.of(values).sums_by(Column.of(list(self.gravity.scores)), self.count)

    @lazy
    def centre(self) -> Centre:
        """The centre that gravity finds."""
        weights = self.by_paragraph(list(self.gravity.scores.values()))
        winner = self.gravity.winner or self.layout.boxes[0]
        return Centre(self.outline, weights, range(winner.start, winner.end), weights.argmax())

    @lazy
    def posts(self) -> tuple[Column, Column, int]:
        """Each block's part in its post, that post's number, and the number of posts.

        The part is 1 in a frame and 2 in a message. The part and the number of posts are negated
        for reader comments.
        """
        discussion = find_discussion(self.page)
        sign = 1 if discussion.is_thread else -1
        part, number = [0] * self.count, [0] * self.count
        for ordinal, post in enumerate(discussion.posts, 1):
            for index in range(post.start, post.end):
                part[index], number[index] = sign, ordinal
            for index in post.body:
                part[index] = 2 * sign
        return Column.of(part), Column.of(number), sign * len(discussion.posts)
