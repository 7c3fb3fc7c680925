"""Finds which of a page's links are the entries of a listing, and which box belongs to each.

Links that stand in the same markup form a group, and the box around each link is its card. Each
group is scored by what its cards hold and where they stand. The best group is the listing, if the
signs say that the page is a listing at all.
"""

import re
from bisect import bisect_left
from collections import Counter
from itertools import accumulate, pairwise
from math import log
from statistics import median_low
from typing import NamedTuple

from ..metadata.next_page import NEXT_PAGE
from ..page import vocabulary as kind
from ..page.blocks import page_layout
from ..page.page import Page, once_per_page
from ..page.roles import HEADINGS
from ..schema.items import JSON_LD, Item, of_type
from ..source.nodes import Nodes
from ..urls import leads_away
from .headline import headline_index
from .page_type import PAGE_TYPE
from .page_type.measures import has_price
from .posts import find_discussion
from .repeats import cards_around, template_name

# A group's score is the sum of its measures, each times its weight. The first four measures are
# logarithms, and most of the rest are shares of the group's cards. No script fits these weights.
WEIGHTS = {
    "addresses": 1.6,
    "share of the text": 1.4,
    "title length": 2.0,
    "elements": 2.0,
    "density": 1.2,
    "above a pager": 1.4,
    "heading": 1.7,
    "picture": 1.2,
    "first link": 0.7,
    "declared": 2.0,
    "same title": -2.2,
    "beside the content": -2.6,
    "in a menu": -2.5,
    "above the headline": -0.5,
    "in a sentence": -3.0,
    "to a member": -3.0,
}
# The page is a listing if the sum of its signs, each times its weight, is above zero. The weights
# come from a logistic regression. After a change to a sign or to `WEIGHTS`, fit them again with
# benchmarks/fit_listing_weights.py.
SIGN_WEIGHTS = {
    "any page": 7.5,
    "score of the cards": 0.42,
    "elements in a card": -0.78,
    "cards with headings": -0.9,
    "cards with prices": 1.31,
    "text in the cards": -0.41,
    "prose above the cards": -0.59,
    "length of the headline": -1.46,
    "title in the address": -1.55,
    "number in the address": -1.65,
    "list in the address": 1.47,
    "declared article": -1.6,
    "declared product": -1.93,
    "comments": -1.18,
    "code": -1.24,
    "next page": 2.3,
}
_TYPE_WEIGHT = 1.5  # The page's type adds this much to the sum, or takes it away. It is not fitted.
LISTING_TYPES, _SINGLE_TYPES = ("listing", "collection"), ("article", "documentation", "product")
# A group joins the best one if it scores nearly as much, and if these measures hardly differ.
_SAME_MEASURES = ("title length", "heading", "picture", "beside the content", "in a menu")
_MOST_SCORE_GAP, _MOST_MEASURE_GAP = 1.5, 0.3
_FEWEST_JOINED = 8  # A group needs this many cards to join the best one.
FEWEST_CARDS = 3
MOST_NODES = 400  # At most this many nodes of one card are read.
# A link's markup is the tags and classes of the link and its ancestors, until this many of them
# have had a class.
_NAMED_LEVELS = 2
_MOST_LEVELS = 12  # At most this many elements lie between a link and its card.
_SAMPLE = 6  # About this many cards of a group are measured.
_FULL_TITLE, _FULL_CARD = 60, 40  # More bytes in a title, or elements in a card, add no score.
# A paragraph has more bytes than `_PARAGRAPH`, and a sentence more characters than `_SENTENCE`.
_PARAGRAPH, _SENTENCE = 120, 60
_MOST_NEAR_LINKS = 100  # Only this many links below a group are searched for a pager.
_LONGEST_PATH = 300  # This many characters of an address are read.
_LIST_ADDRESS = re.compile(r"categor|collection|search|list|archive|/tags?/|page[/=]\d|[?&]q=")
_MEMBER_ADDRESS = re.compile(r"/(?:u|users?|members?)/[^/]++/?$|member(?:list)?\.php|[?&;]u=\d")
_BESIDE = kind.SIDEBAR | kind.ASIDE | kind.RELATED | kind.WIDGET
_MENU = kind.MENU | kind.FOOTER | kind.BREADCRUMB | kind.DIALOG


class Card(NamedTuple):
    """The nodes from `start` to `end` are one entry: an element, or several siblings in a row."""

    start: int
    end: int
    link: int

    @property
    def nodes(self) -> range:
        """The nodes that are read. A huge card is cut short."""
        return range(self.start, min(self.end, self.start + MOST_NODES))


class Group(NamedTuple):
    cards: list[Card]
    measures: dict[str, float]
    score: float


@once_per_page
def link_groups(page: Page) -> list[Group]:
    """The groups of links that could be the listing, the likeliest first."""
    measurer = _Measurer(page)
    groups = (measurer.group(_cards(page.nodes, links)) for links in _links_by_markup(page))
    ranked = sorted(groups, key=lambda group: -group.score)
    for other in ranked[1:_SAMPLE]:
        if _continues(ranked[0], other):
            ranked[0] = ranked[0]._replace(cards=sorted(ranked[0].cards + other.cards))
    return ranked


def _continues(best: Group, other: Group) -> bool:
    """Whether a group lists more of the same in another template, as a front page's sections do."""
    if other.score < best.score - _MOST_SCORE_GAP or len(other.cards) < _FEWEST_JOINED:
        return False
    if any(abs(best.measures[n] - other.measures[n]) >= _MOST_MEASURE_GAP for n in _SAME_MEASURES):
        return False
    return all(a.end <= b.start for a, b in pairwise(sorted(best.cards + other.cards)))


@once_per_page
def why_no_listing(page: Page) -> str:
    """Say why the page is not a listing, in words for `explain`, or return "" if it is one."""
    groups = link_groups(page)
    if not groups and len(declared_entries(page)) < FEWEST_CARDS:
        return "the page has no list of links"
    if find_discussion(page).is_thread:
        return "the page is a thread"
    if not groups or page.refusal or page.selectors("page_type"):
        name = PAGE_TYPE.read(page)
        # A page that only scripts would fill has no type, but may declare its list.
        is_listing = name in LISTING_TYPES or not (name or groups or page.refusal)
        return "" if is_listing else f"the page's type is {name or 'unknown'}"
    total = sum(SIGN_WEIGHTS[name] * value for name, value in quick_signs(page, groups[0]).items())
    # The next page and the type take long to find, so each is sought only if it could matter.
    if -_TYPE_WEIGHT - SIGN_WEIGHTS["next page"] < total < _TYPE_WEIGHT:
        total += SIGN_WEIGHTS["next page"] * has_next_page(page, groups[0])
    if abs(total) < _TYPE_WEIGHT:
        name = PAGE_TYPE.read(page)
        total += _TYPE_WEIGHT * ((name in LISTING_TYPES) - (name in _SINGLE_TYPES))
    return "" if total > 0 else "the page is not a listing"


def has_next_page(page: Page, group: Group) -> bool:
    return bool(group.measures["above a pager"] or NEXT_PAGE.read(page))


def quick_signs(page: Page, group: Group) -> dict[str, float]:
    """The measures that tell a listing from a page that only has teasers around its own content."""
    layout, cards = page_layout(page), group.cards
    starts, headline = [card.start for card in cards], headline_index(page, layout)
    inside, above, priced = 0, 0, set()
    for index, block in enumerate(layout.blocks):
        node, size = block.pieces[1] if block.pieces else block.box.node, len(block.text.encode())
        place = bisect_left(starts, node + 1) - 1
        if place >= 0 and node < cards[place].end:
            inside += min(size, 2 * _PARAGRAPH)
            if place < _SAMPLE and has_price(block):
                priced.add(place)
        elif place < 0 and (headline is None or index > headline) and block.link_density < 0.5:
            above += size if size > _PARAGRAPH else 0
    title = "" if headline is None else layout.blocks[headline].text
    address = (page.address or "").partition("//")[2].partition("/")[2][:_LONGEST_PATH]
    path = address.partition("?")[0].strip("/")
    return {
        "any page": 1,
        "score of the cards": group.score,
        "elements in a card": group.measures["elements"],
        "cards with headings": group.measures["heading"],
        "cards with prices": len(priced) / min(len(cards), _SAMPLE),
        "text in the cards": log(100 + inside),
        "prose above the cards": log(200 + above),
        "length of the headline": log(20 + len(title.encode())),
        "title in the address": min(len(re.findall("[-_]", path.rpartition("/")[2])) / 6, 1),
        "number in the address": bool(re.search(r"\d{4}", path)),
        "list in the address": bool(_LIST_ADDRESS.search(f"/{address}")),
        "declared article": any(of_type(page, "Article", syntaxes=JSON_LD)),
        "declared product": len([*of_type(page, "Product", "Recipe", syntaxes=JSON_LD)]) == 1,
        "comments": bool((talk := find_discussion(page)).section or talk.posts),
        "code": page.nodes.first(("pre",)) >= 0,
    }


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
    """Make a card of each box. If other siblings alternate with the boxes, the cards include them.

    That is how a heading gets the paragraph under it, and a `<dt>` its `<dd>`.
    """
    parents, ends = nodes.parents, nodes.ends
    gaps = sum(parents[a] == parents[b] and ends[a] < b for a, b in pairwise(boxes))
    if 2 * gaps < len(boxes):
        return [Card(box, ends[box], link) for box, link in zip(boxes, links, strict=True)]
    if _are_introduced(nodes, boxes):
        return [Card(nodes.previous(b), ends[b], a) for b, a in zip(boxes, links, strict=True)]
    cards, longest = [], 0
    for box, following, link in zip(boxes, [*boxes[1:], 0], links, strict=True):
        end = ends[box]
        if parents[box] == parents[following]:
            end, longest = following, min(max(longest, following - box), MOST_NODES)
        while end < min(box + longest, ends[parents[box]]) and not end <= following < ends[end]:
            end = ends[end]
        cards.append(Card(box, end, link))
    return cards


def _are_introduced(nodes: Nodes, boxes: list[int]) -> bool:
    """Whether each box follows a sibling of one kind, as a `<dd>` follows its `<dt>`."""
    before = [nodes.previous(box) for box in boxes]
    if min(before) < 0 or not set(before).isdisjoint(boxes):
        return False
    kinds = {(nodes.tags[node], nodes.get(node, "class")) for node in before}
    after = nodes.next(boxes[-1])
    is_followed = after >= 0 and (nodes.tags[after], nodes.get(after, "class")) in kinds
    is_paired = all(nodes.ends[box] == node for box, node in zip(boxes, before[1:], strict=False))
    return len(kinds) == 1 and is_paired and not is_followed


def own_links(nodes: Nodes, card: Card) -> list[int]:
    """The card's links that lead to its entry, such as the title's and the picture's."""
    address, tags = nodes.get(card.link, "href"), nodes.tags
    links = [n for n in card.nodes if tags[n] == "a" and nodes.get(n, "href") == address]
    return links or [card.link]


def is_in_heading(nodes: Nodes, node: int, levels: int) -> bool:
    return not HEADINGS.isdisjoint([nodes.tags[outer] for outer in nodes.ancestors(node, levels)])


def _links_by_markup(page: Page) -> list[list[int]]:
    """The links outside menus and footers, grouped by the tags and class names around them."""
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
            tag, name = nodes.tags[node], template_name(scan.classes(node))
            markup += f"{tag}.{name or (_column(nodes, node) if tag == 'td' else '')} "
            if (named := named + bool(name)) == _NAMED_LEVELS:
                break
        links = groups.setdefault(markup, [])
        if not links or (nodes.get(links[-1], "href") != address and nodes.ends[links[-1]] <= link):
            links.append(link)
    return [_without_side_links(nodes, one) for one in groups.values() if len(one) >= FEWEST_CARDS]


def _column(nodes: Nodes, cell: int) -> int:
    """The cell's index in its row, or 0 if no cell is plain text, as in a grid of cards."""
    row = nodes.parents[cell]
    cells = nodes.children(row) if nodes.ends[row] - row <= MOST_NODES else [cell]
    has_plain_cell = any(nodes.is_leaf(one) and nodes.text(one).strip() for one in cells)
    return cells.index(cell) if has_plain_cell else 0


def _without_side_links(nodes: Nodes, links: list[int]) -> list[int]:
    """Drop every second link if those all have one text, or all follow the same text.

    Examples are "Add to basket" after each product, and an author's link after "by".
    """
    if len(links) < 2 * FEWEST_CARDS:
        return links
    for read in (nodes.text, nodes.text_before):
        for kept, dropped in ((links[::2], links[1::2]), (links[1::2], links[::2])):
            label = read(dropped[0]).strip()
            is_label = label and label != read(kept[-1]).strip()
            if is_label and all(read(link).strip() == label for link in dropped):
                return kept
    return links


def _cards(nodes: Nodes, links: list[int]) -> list[Card]:
    """Return the card around each link. No card lies more levels above its link than is usual."""
    paths = [[link] for link in links]
    for path, box in zip(paths, cards_around(nodes, links), strict=True):
        while path[-1] > box and len(path) <= _MOST_LEVELS:
            path.append(nodes.parents[path[-1]])
    usual = Counter(map(len, paths)).most_common(1)[0][0]
    return with_siblings(nodes, [path[:usual][-1] for path in paths], links)


def _is_page_number(nodes: Nodes, link: int) -> bool:
    text = nodes.text(link if nodes.is_leaf(link) else link + 1).strip()
    return text in ("2", "3", "4", "5") or "next" in nodes.get(link, "rel")


class _Measurer:
    """Takes the measures that `WEIGHTS` names. A size is a number of bytes of text."""

    def __init__(self, page: Page) -> None:
        self.page, self.nodes = page, page.nodes
        layout = page_layout(page)
        sizes = [0] * len(self.nodes.tags)
        self.in_sentences: set[int] = set()
        for block in layout.blocks:
            for text, node in block.parts:
                sizes[node] += len(text.strip().encode())
            if block.link_length and len(block.text) - block.link_length > _SENTENCE:
                self.in_sentences.update(node for _, node in block.parts[1:])
        self.links = self.nodes.find(("a",))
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
            "first link": sum(
                nodes.first(("a",), sample[n].start) in own for n, own in enumerate(links)
            ),
            "to a member": sum(map(self._leads_to_member, sample)),
            "in a sentence": sum(self._is_in_sentence(card.link) for card in sample),
        }
        measures = {name: count / len(sample) for name, count in counts.items()} | {
            "density": size / (1 + self._size(cards[0].start, cards[-1].end)),
            "above a pager": self._is_above_pager(cards[-1].end),
            "addresses": log(len({nodes.get(card.link, "href") for card in cards})),
            "share of the text": log(0.01 + size / (1 + self.bytes_before[-1])),
            "title length": log(5 + min(median_low(titles), _FULL_TITLE)),
            "elements": log(min(median_low(c.end - c.start for c in sample), _FULL_CARD)),
        }
        return Group(cards, measures, sum(WEIGHTS[name] * measures[name] for name in WEIGHTS))

    def _is_above_pager(self, end: int) -> bool:
        """Whether a link to another page of the list follows, with little text in between."""
        limit = bisect_left(self.bytes_before, self.bytes_before[end] + _PARAGRAPH)
        near = self.links[bisect_left(self.links, end) : bisect_left(self.links, limit)]
        return any(_is_page_number(self.nodes, link) for link in near[:_MOST_NEAR_LINKS])

    def _address(self, card: Card) -> str | None:
        return self.page.absolute(self.nodes.get(card.link, "href"))

    def _size(self, start: int, end: int) -> int:
        return self.bytes_before[end] - self.bytes_before[start]

    def _is_in_sentence(self, link: int) -> bool:
        """Whether the link stands in running text, and does not open it."""
        nodes = self.nodes
        before = nodes.text_before(link).strip()
        return bool(before) and not self.in_sentences.isdisjoint((link, link + 1))

    def _leads_to_member(self, card: Card) -> bool:
        return bool(_MEMBER_ADDRESS.search(self.nodes.get(card.link, "href")[:_LONGEST_PATH]))

    def _is_heading(self, link: int) -> bool:
        return is_in_heading(self.nodes, link, 2) or self.nodes.first(HEADINGS, link) >= 0

    def _region(self, node: int) -> int:
        """The vocabulary's kinds that the element and its ancestors are named as."""
        unknown = []
        while node not in self.regions:
            unknown.append(node)
            node = self.nodes.parents[node]
        found = self.regions[node]
        for node in reversed(unknown):
            found = self.regions[node] = found | self.page.scan.meaning(node)
        return found
