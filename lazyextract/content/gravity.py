"""The gravity method, which takes as content the container that holds the most running prose."""

from collections import defaultdict
from dataclasses import dataclass

from ..page import vocabulary as kind
from ..page.blocks import Box, Layout, TextBlock
from ..page.page import Page
from .stopwords import stopword_densities

PARAGRAPH = 45  # A block with fewer characters is as likely a label as a sentence.
FULL_DENSITY = 0.3  # A higher density of stopwords scores no more.
DENSITY_FLOOR = 0.1  # Text without stopwords scores this, so that no language comes out empty.
LONGEST = 600  # This many characters of a block count, so a wall of legal text cannot win alone.
CONTINUITY = 1.3  # This is the factor for a paragraph that follows another.
BOTTOM_PENALTY = 0.6  # The last paragraph loses this share, since comments and teasers come last.
ASIDE_WEIGHT = 0.15  # This is the factor for text in a container that is named as something else.
# A paragraph's parent, grandparent and great-grandparent get these shares of its score.
SHARES = (1.0, 0.6, 0.3)
GOOD_SIBLING = 0.25  # A sibling with this share of the winner's score joins the winner.
LINK_HEAVY = 0.6  # A block with more of its text in links is dropped.

_ASIDE_NAMES = (
    kind.AD | kind.APPEAL | kind.AUTHOR | kind.BREADCRUMB | kind.CAPTION | kind.COMMENT
    | kind.COMMENTS | kind.CONSENT | kind.DIALOG | kind.FOOTER | kind.META | kind.RELATED
    | kind.SHARE | kind.SIDEBAR | kind.TEASER
)  # fmt: skip
_ASIDE_TAGS = _ASIDE_NAMES | kind.ASIDE | kind.MENU


@dataclass(frozen=True, slots=True)
class Gravity:
    """The winning container, and what each paragraph weighed."""

    winner: Box | None
    scores: dict[int, float]
    """Each paragraph's score, by the index of its block."""
    densities: list[float]
    """Each paragraph's density of stopwords, in the order of `scores`."""


def weigh(page: Page, layout: Layout) -> Gravity:
    paragraphs = {
        index: block
        for index, block in enumerate(layout.blocks)
        if len(block.text) - 2 * block.link_length > PARAGRAPH
    }
    if not paragraphs:
        return Gravity(None, {}, [])
    texts = [block.text for block in paragraphs.values()]
    lang = page.given_lang or page.tree.get("lang", "")
    densities = stopword_densities(texts, lang[:2].lower())

    is_aside = _AsideTest(layout)
    scores = {}
    totals: defaultdict[Box, float] = defaultdict(float)
    for rank, (index, block) in enumerate(paragraphs.items()):
        length = min(len(block.text) - block.link_length, LONGEST)
        score = length * (DENSITY_FLOOR + min(densities[rank], FULL_DENSITY))
        score *= CONTINUITY if index - 1 in paragraphs else 1
        score *= 1 - BOTTOM_PENALTY * (rank / len(paragraphs)) ** 2
        score *= ASIDE_WEIGHT if block.box.hidden or is_aside(block.box) else 1
        scores[index] = score
        box, size = block.box, 1
        for share in SHARES:
            box = _wider(box, size)
            size = box.end - box.start
            totals[box] += share * score
    return Gravity(max(totals, key=totals.__getitem__), scores, densities)


def gravity_blocks(layout: Layout, gravity: Gravity) -> list[int]:
    """Return the blocks of the winner and of its good siblings, without links and asides."""
    winner = gravity.winner
    if winner is None:
        return _tidy_blocks(layout, layout.boxes[0], range(len(layout.blocks)))
    parent = _wider(winner, winner.end - winner.start)

    def score(start: int, end: int) -> float:
        return sum(gravity.scores.get(index, 0.0) for index in range(start, end))

    enough = GOOD_SIBLING * score(winner.start, winner.end)
    indices = set(range(winner.start, winner.end))
    for box in layout.boxes:
        if box.parent is parent:
            is_paragraph = box.tag == "p" and box.start in gravity.scores
            if is_paragraph or score(box.start, box.end) >= enough:
                indices.update(range(box.start, box.end))
    return _tidy_blocks(layout, winner, sorted(indices))


def _tidy_blocks(layout: Layout, winner: Box, indices: range | list[int]) -> list[int]:
    is_aside = _AsideTest(layout, winner)

    def is_leftover(block: TextBlock) -> bool:
        is_link = block.link_length > LINK_HEAVY * len(block.text)
        return is_aside(block.box) or (is_link and block.box.tag != "td")

    return [index for index in indices if not is_leftover(layout.blocks[index])]


def _wider(box: Box, size: int) -> Box:
    """This box or its nearest ancestor with more than `size` blocks, which skips wrappers."""
    while box.parent and box.end - box.start <= size:
        box = box.parent
    return box


class _AsideTest:
    """Whether a box or one around it says by tag or name that it is not the content.

    The names of the boxes around the `trusted` box or the first `<h1>` are ignored.
    """

    def __init__(self, layout: Layout, trusted: Box | None = None) -> None:
        self._half_page = len(layout.blocks) / 2
        self._known: dict[Box | None, bool] = {None: False}
        for box in (trusted, next((box for box in layout.boxes if box.tag == "h1"), None)):
            while box:
                self._known[box] = False
                box = box.parent

    def __call__(self, box: Box) -> bool:
        unknown = []
        outer: Box | None = box
        while outer and outer not in self._known:
            unknown.append(outer)
            outer = outer.parent
        verdict = self._known[outer]
        for inner in reversed(unknown):
            # A large box's name is ignored, because the wrapper of a whole page is often named for
            # its parts, as in "sidebar-right".
            if not verdict and inner.end - inner.start <= self._half_page:
                verdict = _is_named_aside(inner)
            self._known[inner] = verdict
        return verdict


def _is_named_aside(box: Box) -> bool:
    return bool(kind.tag_meaning(box.tag) & _ASIDE_TAGS or box.meaning & _ASIDE_NAMES)
