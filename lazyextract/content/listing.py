"""Which of a page's links are the entries of a listing, and which box belongs to each.

Links that stand in the same markup form a group. Each group is scored by what its boxes hold and
where they stand. The best group is the listing, if the page is a listing at all.
"""

from bisect import bisect_left
from collections import Counter
from itertools import accumulate, pairwise
from math import log
from statistics import median_low
from typing import NamedTuple

from ..page import vocabulary as kind
from ..page.blocks import page_layout
from ..page.page import Page, once_per_page
from ..page.roles import HEADINGS
from ..schema.items import JSON_LD, Item, of_type
from ..source.nodes import Nodes
from ..urls import leads_away
from .headline import headline_index
from .repeats import cards_around, template_name

# A group's score is the sum of its measures, each times its weight. A logarithm is taken of the
# first four, and the rest are shares of the group's cards.
WEIGHTS = {
    "addresses": 1.4,
    "share of the text": 1.5,
    "title length": 1.4,
    "elements": 1.2,
    "heading": 1.3,
    "picture": 1.2,
    "declared": 2.0,
    "same title": -2.0,
    "beside the content": -2.0,
    "in a menu": -2.0,
    "above the headline": -0.5,
}
FEWEST_CARDS = 3
_NAMED_LEVELS = 2  # A link's markup is its tags, up to this many elements that have a class.
_MOST_LEVELS = 12  # At most this many elements lie between a link and its card.
_SAMPLE = 6  # About this many cards of a group are measured.
_FULL_TITLE, _FULL_CARD = 60, 40  # More bytes in a title, or elements in a card, add no score.
_PARAGRAPH = 120  # bytes
_BESIDE = kind.SIDEBAR | kind.ASIDE | kind.RELATED | kind.WIDGET
_MENU = kind.MENU | kind.FOOTER | kind.BREADCRUMB | kind.DIALOG


class Card(NamedTuple):
    """The nodes from `start` to `end` are one entry: an element, or several siblings in a row."""

    start: int
    end: int
    link: int


class Group(NamedTuple):
    cards: list[Card]
    measures: dict[str, float]
    score: float


@once_per_page
def link_groups(page: Page) -> list[Group]:
    """The groups of links that could be the listing, the likeliest first."""
    measurer = _Measurer(page)
    groups = (measurer.group(_cards(page.nodes, links)) for links in _links_by_markup(page))
    return sorted(groups, key=lambda group: -group.score)


def prose_outside(page: Page, cards: list[Card]) -> float:
    """The bytes in the paragraphs outside these cards, for each byte of text inside them."""
    starts = [card.start for card in cards]
    inside = outside = 0
    for block in page_layout(page).blocks:
        node, size = block.parts[0][1], len(block.text.encode())
        place = bisect_left(starts, node + 1) - 1
        if place >= 0 and node < cards[place].end:
            inside += min(size, 2 * _PARAGRAPH)
            outside += max(0, size - 2 * _PARAGRAPH)
        elif size > _PARAGRAPH and block.link_density < 0.5:
            outside += size
    return outside / max(1, inside)


@once_per_page
def declared_entries(page: Page) -> dict[str, Item]:
    """The items of the page's longest schema.org `ItemList`, by their addresses."""
    lists = list(of_type(page, "ItemList", syntaxes=JSON_LD))
    for whole in of_type(page, "CollectionPage", "SearchResultsPage", syntaxes=JSON_LD):
        lists += whole.items("mainEntity")
    longest: dict[str, Item] = {}
    for items in (one.items("itemListElement") for one in lists if not one.is_a("BreadcrumbList")):
        found = {}
        for outer in items:
            item = next(iter(outer.items("item")), outer)
            address = item.text("url") or outer.text("url", "item", inner=("@id",))
            if address := page.absolute(address) or "":
                found[address] = item if item.text("name", "headline") else outer
        longest = max(longest, found, key=len)
    return longest


def with_siblings(nodes: Nodes, boxes: list[int], links: list[int]) -> list[Card]:
    """A card for each box. Where the boxes take turns with other siblings, it takes those too.

    That is how a heading gets the paragraph under it, and a `<dt>` its `<dd>`.
    """
    parents, ends = nodes.parents, nodes.ends
    gaps = sum(parents[a] == parents[b] and ends[a] < b for a, b in pairwise(boxes))
    if 2 * gaps < len(boxes):
        return [Card(box, ends[box], link) for box, link in zip(boxes, links, strict=True)]
    cards, longest = [], 0
    for box, following, link in zip(boxes, [*boxes[1:], 0], links, strict=True):
        end = ends[box]
        if parents[box] == parents[following]:
            end, longest = following, max(longest, following - box)
        while end < min(box + longest, ends[parents[box]]) and not end <= following < ends[end]:
            end = ends[end]
        cards.append(Card(box, end, link))
    return cards


def own_links(nodes: Nodes, card: Card) -> list[int]:
    """The card's links that lead to its entry, such as the title's and the picture's."""
    address = nodes.get(card.link, "href")
    return [link for link in nodes.find(("a",), card.start) if nodes.get(link, "href") == address]


def _links_by_markup(page: Page) -> list[list[int]]:
    nodes, scan = page.nodes, page.scan
    skipped = iter([*page_layout(page).skipped, len(nodes.tags)])
    gap = next(skipped)
    groups: dict[str, list[int]] = {}
    for link in nodes.find(("a",)):
        while gap < link and nodes.ends[gap] <= link:
            gap = next(skipped)
        if link >= gap or not leads_away(address := nodes.get(link, "href")):
            continue
        markup, named = "", 0
        for node in (link, *nodes.ancestors(link, _MOST_LEVELS // 2)):
            name = template_name(scan.classes(node))
            markup += f"{nodes.tags[node]}.{name} "
            if (named := named + bool(name)) == _NAMED_LEVELS:
                break
        links = groups.setdefault(markup, [])
        if not links or (nodes.get(links[-1], "href") != address and nodes.ends[links[-1]] <= link):
            links.append(link)
    return [links for links in groups.values() if len(links) >= FEWEST_CARDS]


def _cards(nodes: Nodes, links: list[int]) -> list[Card]:
    """A link that is alone in its part of the page gets no larger a card than most links have."""
    paths = [
        [link, *(node for node in nodes.ancestors(link, _MOST_LEVELS) if node >= box)]
        for link, box in zip(links, cards_around(nodes, links), strict=True)
    ]
    usual = Counter(map(len, paths)).most_common(1)[0][0]
    return with_siblings(nodes, [path[:usual][-1] for path in paths], links)


class _Measurer:
    def __init__(self, page: Page) -> None:
        self.page, self.nodes = page, page.nodes
        layout = page_layout(page)
        sizes = [0] * len(self.nodes.tags)
        for block in layout.blocks:
            for text, node in block.parts:
                sizes[node] += len(text.strip().encode())
        self.bytes_before = [0, *accumulate(sizes)]
        headline = headline_index(page, layout)
        self.headline = 0 if headline is None else layout.blocks[headline].box.node
        # A box around the headline is no sidebar or menu, whatever it is called.
        self.regions = dict.fromkeys([-1, self.headline, *self.nodes.ancestors(self.headline)], 0)

    def group(self, cards: list[Card]) -> Group:
        nodes, declared = self.nodes, declared_entries(self.page)
        sample = cards[:: 1 + len(cards) // _SAMPLE]
        links = [own_links(nodes, card) for card in sample]
        titles = [max(self._size(link, nodes.ends[link]) for link in own) for own in links]
        regions = [self._region(nodes.parents[card.start]) for card in sample]
        size = sum(self._size(card.start, card.end) for card in cards)
        counts = {
            "heading": sum(any(map(self._is_heading, own)) for own in links),
            "picture": sum(nodes.first(("img",), card.start) >= 0 for card in sample),
            "declared": sum(self._address(card) in declared for card in sample) if declared else 0,
            "same title": len(sample) * (len(set(titles)) == 1),
            "beside the content": sum(bool(region & _BESIDE) for region in regions),
            "in a menu": sum(bool(region & _MENU) for region in regions),
            "above the headline": sum(card.end <= self.headline for card in sample),
        }
        measures = {name: count / len(sample) for name, count in counts.items()} | {
            "addresses": log(len({nodes.get(card.link, "href") for card in cards})),
            "share of the text": log(0.01 + size / (1 + self.bytes_before[-1])),
            "title length": log(5 + min(median_low(titles), _FULL_TITLE)),
            "elements": log(min(median_low(c.end - c.start for c in sample), _FULL_CARD)),
        }
        return Group(cards, measures, sum(WEIGHTS[name] * measures[name] for name in measures))

    def _address(self, card: Card) -> str | None:
        return self.page.absolute(self.nodes.get(card.link, "href"))

    def _size(self, start: int, end: int) -> int:
        return self.bytes_before[end] - self.bytes_before[start]

    def _is_heading(self, link: int) -> bool:
        nodes = self.nodes
        is_inside = any(nodes.tags[outer] in HEADINGS for outer in nodes.ancestors(link, 2))
        return is_inside or nodes.first(HEADINGS, link) >= 0

    def _region(self, node: int) -> int:
        """The meanings of the element and its ancestors."""
        unknown = []
        while node not in self.regions:
            unknown.append(node)
            node = self.nodes.parents[node]
        found = self.regions[node]
        for node in reversed(unknown):
            found = self.regions[node] = found | self.page.scan.meaning(node)
        return found
