"""A layout's structure as columns, so that a sum over a container is a difference of two sums."""

from ...page.blocks import Layout
from .columns import NOTHING, Column, as_column, first_equals
from .words import Words

LEVELS = 3  # This many containers around a block describe it.


class Outline:
    """A page's boxes and blocks as columns. Nested boxes with the same blocks form one "group".

    It holds no part of the tree, so training can keep it for every page.
    """

    def __init__(self, layout: Layout) -> None:
        self.size = len(layout.blocks)
        self.index = Column.of(range(self.size))
        self._read_boxes(layout)
        self._read_words(layout)
        signatures = self.inherited(self.names.signatures().part(0, self.boxes))
        self.paths: Column = first_equals(signatures.tolist())
        """For each block, the index of the first block whose boxes have the same tags and names."""
        self.depth: Column = self.inherited(as_column(1, self.boxes))
        """For each block, the number of boxes around it."""

    def _read_words(self, layout: Layout) -> None:
        self.words = Words([block.text for block in layout.blocks])
        names = [f"{box.tag} {box.classes} {box.labels}" for box in layout.boxes]
        names += [f"{block.inline_tag} {block.inline_classes}" for block in layout.blocks]
        self.names = Words(names, True)
        """The names of each box, and then of the inline element that each block opens with."""

    def _read_boxes(self, layout: Layout) -> None:
        self.boxes = len(layout.boxes)
        self.box_starts, self.box_ends = Column(self.boxes), Column(self.boxes)
        self.group_of_box = Column(self.boxes)
        starts, ends, parents = [], [], []
        for box in layout.boxes:
            parent = box.parent or box
            if parent is box or box.end - box.start != parent.end - parent.start:
                starts.append(box.start)
                ends.append(box.end)
                parents.append(self.group_of_box.values[parent.number])
            self.box_starts.values[box.number] = box.start
            self.box_ends.values[box.number] = box.end
            self.group_of_box.values[box.number] = len(starts) - 1
        self.groups = len(starts)
        self.group_starts, self.group_ends = Column.of(starts), Column.of(ends)

        self.group_of = self.group_of_box.take(Column.of([b.box.number for b in layout.blocks]))
        self.is_alone = (self.group_ends - self.group_starts).take(self.group_of).equals(1)
        """For each block, whether its group holds no other."""
        above = Column.of(parents)
        self.containers = [
            self.group_of + (above.take(self.group_of) - self.group_of) * self.is_alone
        ]
        """For each level from the innermost, the group that holds each block and others too."""
        for _ in range(LEVELS - 1):
            self.containers.append(above.take(self.containers[-1]))

    def inherited(self, box_values: Column) -> Column:
        """For each block, the sum of the values of all boxes around it."""
        opened = box_values.sums_by(self.box_starts, self.size + 1)
        closed = box_values.sums_by(self.box_ends, self.size + 1)
        return (opened - closed).prefix_sums().part(1, self.size + 1)

    def group_totals(self, sums: Column) -> Column:
        """The sum over each group, given the prefix sums over the blocks."""
        return sums.between(self.group_starts, self.group_ends)

    def window(self, reach: int) -> tuple[Column, Column]:
        """For each block, the start and the end of the blocks within reach on either side."""
        return (self.index - reach).at_least(0), (self.index + (reach + 1)).at_most(self.size)

    def groups_around(self, start: int, end: int) -> tuple[Column, Column, Column]:
        """The starts and ends of the groups that hold these blocks, from the outermost.

        The third column says, for each block of the page, how many of those groups hold it too.
        """
        around = Column.of(
            ((self.group_starts < start + 1) * (self.group_ends > end - 1)).nonzero()
        )
        starts, ends = self.group_starts.take(around), self.group_ends.take(around)
        ones = as_column(1, around.size)
        steps = ones.sums_by(starts, self.size + 1) - ones.sums_by(ends, self.size + 1)
        return starts, ends, steps.prefix_sums().part(1, self.size + 1)

    def named_around(
        self, found: list[tuple[int, int, set[int]]], kinds: int, word_sums: Column
    ) -> list[Column]:
        """For each kind, score how strongly the names around each block say that it is that kind.

        A name counts less the more of the page's text its box holds. `found` is what a lexicon
        found in `names`. The lexicon's last family is the negations, such as "no" and "has", which
        cancel the next word.
        """
        steps: dict[int, Column] = {}
        total, negation = word_sums.values[self.size] + NOTHING, -2
        for owner, word, families in found:
            if owner < self.boxes:
                start, end = int(self.box_starts.values[owner]), int(self.box_ends.values[owner])
            else:
                start, end = owner - self.boxes, owner - self.boxes + 1
            rest = 1 - (word_sums.values[end] - word_sums.values[start]) / total
            # The weight is a whole number, so that adding and later subtracting it leaves no
            # rounding error in the running sum.
            weight = 0 if word == negation + 1 else int(10 * (rest * rest) + 0.5)
            for family in families:
                if family == kinds:
                    negation = word
                else:
                    if family not in steps:
                        steps[family] = Column(self.size + 1)
                    column = steps[family]
                    column.values[start] += weight
                    column.values[end] -= weight
        scores = [Column(self.size)] * kinds  # The kinds that no name mentions share one column.
        for family, column in steps.items():
            scores[family] = column.prefix_sums().part(1, self.size + 1)
        return scores
