"""Reads the title, address, summary, picture, date and price of each entry of a listing.

A card is the part of the page that shows one entry.
"""

import datetime as dt
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from math import exp

from ..content.listing import (
    MOST_NODES,
    Card,
    declared_entries,
    is_in_heading,
    link_groups,
    own_links,
    why_no_listing,
    with_siblings,
)
from ..content.posts.parts import has_date
from ..content.ruled_groups import UNUSED_RULE, RuledParts, group_selector, ruled_boxes
from ..elements.pictures import read_image
from ..lazy import lazy
from ..metadata.choice import Assembled
from ..metadata.dates import parse_date
from ..page import vocabulary as kind
from ..page.blocks import TextBlock, shown_lines, shown_text
from ..page.page import Page
from ..page.roles import HEADINGS, LINK, SKIP
from ..records import Candidate, Entry
from ..schema.items import Item
from ..source.tree import tidy
from ..urls import leads_away
from .money import (
    EDGE,
    NUMBER,
    PLAIN_PRICE,
    Amount,
    Locale,
    currency_of,
    has_price,
    may_have_price,
    price_in,
)
from .offers import locale_of
from .prices import price_among

_SHORTEST_SUMMARY, _LONGEST_DATE_LINE = 50, 100  # bytes of UTF-8, and characters
_LONGEST_CURRENCY = 3  # letters
_GROUPS_SHOWN = 8
_TITLE = kind.TITLE | kind.NAME
# An element's rank as the title gets `_LINKED` if it is in a link, `_HEADING` if it is a heading,
# and 1 if its class name says "title".
_LINKED, _HEADING = 3, 3
_BEFORE_DASH = re.compile(r"(.{6,25}?) [–—·-] ")
_ADDRESS = re.compile(r"[!-~]++(?:$| [›>] )")
_BOXES = ("div", "p", "li", *HEADINGS)


def _read(page: Page) -> list[Entry]:
    """The entries of a site rule, else of the best group of links, else of a declared list."""
    for _, boxes in ruled_boxes(page, "entries"):
        if entries := _read_cards(page, _ruled_cards(page, boxes)):
            return entries
    if why_no_listing(page):
        return []
    groups = link_groups(page)
    return _read_cards(page, groups[0].cards) if groups else _read_declared(page)


def _ranked(page: Page) -> list[Candidate]:
    found = sorted(_candidates(page), key=lambda candidate: -candidate.score)
    return [replace(found[0], note="chosen"), *found[1:]] if found and found[0].score else found


ENTRIES = Assembled("entries", _read, _ranked)


def _candidates(page: Page) -> Iterator[Candidate]:
    def candidate(entries: list[Entry], source: str, score: float, note: str) -> Candidate:
        titles = "; ".join(entry.title for entry in entries[:3])
        return Candidate(entries, source, titles, score, note)

    for source, boxes in ruled_boxes(page, "entries"):
        entries = _read_cards(page, _ruled_cards(page, boxes))
        yield candidate(
            entries, source, float(bool(entries)), "outranked" if entries else UNUSED_RULE
        )
    reason, groups = why_no_listing(page), link_groups(page)[:_GROUPS_SHOWN]
    for group in groups:
        score = 0.0 if reason else max(0.001, round(0.9 * exp(group.score - groups[0].score), 3))
        source = group_selector(page, [card.start for card in group.cards])
        yield candidate(_read_cards(page, group.cards), source, score, reason or "outranked")
    if entries := _read_declared(page):
        score = 0.0 if reason or groups else 0.9
        yield candidate(entries, "json-ld ItemList", score, reason or "the page shows its entries")


def _ruled_cards(page: Page, boxes: list[int]) -> list[Card]:
    """Make cards of the boxes that a site rule selects.

    A card's link is the one from the best group of links that has one in the box, or else the box's
    first link.
    """
    nodes = page.nodes
    ranks: dict[int, int] = {}
    for rank, group in enumerate(link_groups(page)):
        ranks |= {card.link: rank for card in group.cards}
    links = [link for link in nodes.find(("a",)) if leads_away(nodes.get(link, "href"))]
    outermost: list[int] = []
    chosen = []
    for box in boxes:
        if not outermost or nodes.ends[outermost[-1]] <= box:
            inside = links[bisect_left(links, box) : bisect_left(links, nodes.ends[box])]
            around = [node for node in nodes.ancestors(box, 3) if nodes.tags[node] == "a"]
            outermost.append(box)
            chosen.append(min(inside or around or [box], key=lambda a: ranks.get(a, len(ranks))))
    return with_siblings(nodes, outermost, chosen) if boxes else []


def _read_cards(page: Page, cards: list[Card]) -> list[Entry]:
    """One entry for each address, from its first card."""
    reader = _CardReader(page, cards)
    entries: dict[str, Entry] = {}
    for card in cards:
        if entry := reader.entry(card):
            entries.setdefault(entry.url, entry)
    return list(entries.values())


def _read_declared(page: Page) -> list[Entry]:
    entries = (_declared_entry(page, url, item) for url, item in declared_entries(page).items())
    return [entry for entry in entries if entry.title]


def _declared_entry(page: Page, url: str, item: Item) -> Entry:
    offer = next(iter(item.items("offers")), item)
    # Declared numbers have a decimal point in every country.
    amount = price_in(offer.text("price", "lowPrice"), Locale())
    return Entry(
        item.text("name", "headline"),
        url,
        item.text("description") or None,
        page.absolute(item.text("image", inner=("url",))),
        parse_date(item.text("datePublished", "startDate"), page),
        amount.value if amount else None,
        currency_of(offer.text("priceCurrency"), locale_of(page)) if amount else None,
    )


class _CardReader:
    """Reads the entry in each card. A text that most cards share is a label, and is ignored."""

    def __init__(self, page: Page, cards: list[Card]) -> None:
        self.page, self.nodes, self.scan = page, page.nodes, page.scan
        self.ruled, self.declared = RuledParts(page, "entries"), declared_entries(page)
        self._read_date = cache(partial(parse_date, page=page))
        self.lines = {card: self._lines(card) for card in cards}
        counts = Counter(t for lines in self.lines.values() for t in {line.text for line in lines})
        self.labels = {text for text, count in counts.items() if count > max(2, len(cards) // 2)}

    @lazy
    def locale(self) -> Locale:
        return locale_of(self.page)

    def entry(self, card: Card) -> Entry | None:
        page = self.page

        def ruled(part: str) -> str:
            return self.ruled.text(part, range(card.start, card.end)) if page.options.rules else ""

        url = page.absolute(ruled("url") or self.nodes.get(card.link, "href"))
        title = ruled("title") or self._title(card)
        if not url or not title:
            return None
        lines = [line for line in self.lines[card] if line.text != title]
        amount = price_in(text, self.locale) if (text := ruled("price")) else None
        amount = amount or self._price(lines)
        currency = currency_of(text, self.locale) if (text := ruled("currency")) else None
        entry = Entry(
            title,
            url,
            ruled("summary") or self._summary(lines, title),
            page.absolute(ruled("image") or None) or self._image(card),
            self._date(card, lines, ruled("date")),
            amount.value if amount else None,
            currency or (amount.currency if amount else None),
        )
        if item := self.declared.get(url):
            declared = _declared_entry(page, url, item)
            missing = [name for name in Entry.__slots__ if getattr(entry, name) is None]
            return replace(entry, **{name: getattr(declared, name) for name in missing})
        return entry

    def _lines(self, card: Card) -> list[TextBlock]:
        lines, node, end = [], card.start, card.nodes.stop
        while node < end:
            if node == card.start or self.scan.role(node) != SKIP:
                lines += shown_lines(self.scan, node, most=MOST_NODES)
            node = self.nodes.ends[node]
        return lines

    def _title(self, card: Card) -> str:
        """The text of the element that is most like a title, or else a description of the link."""
        links = own_links(self.nodes, card)
        best = self._best_text(self._title_holders(card, links), links)
        best = best or self._best_text([(1, n) for n in card.nodes if self._is_named(n)], links)
        # The best text may hold a date beside the title. The link's description then gives the
        # title alone.
        for text in self._descriptions(links) if has_date(best) else ():
            if len(best) < 3 * len(text) and text in best and has_date(best.replace(text, "")):
                return text
        return best or self._unlinked_title(card, links)

    def _best_text(self, ranked: list[tuple[int, int]], links: list[int]) -> str:
        """The text of the best element. Of two links with the same rank, the longer one wins."""
        nodes, best, best_rank = self.nodes, "", (0.0, 0)
        for rank, node in sorted(ranked, key=lambda pair: -pair[0]):
            if rank < best_rank[0]:
                break
            lines = self._texts(node)
            if texts := list(filter(self._may_be_title, lines)):
                is_whole = len(lines) == 1 or nodes.first(_BOXES, node) < 0 or rank > _LINKED + 1
                text = " ".join(texts) if is_whole else _first_long(texts)
                found = (rank if is_whole else rank - 0.5, len(text) * (node in links))
                if found > best_rank:
                    best, best_rank = text, found
        return best

    def _title_holders(self, card: Card, links: list[int]) -> list[tuple[int, int]]:
        """The rank and node of each element that may hold the title.

        These are the links, the headings, and the elements inside a link whose class says "title".
        """
        nodes, tags = self.nodes, self.nodes.tags
        linked = {node for link in links for node in range(link, nodes.ends[link])[:MOST_NODES]}
        ranked = []
        for node in [node for node in card.nodes if node in linked or tags[node] in HEADINGS]:
            is_heading, is_named = tags[node] in HEADINGS, self._is_named(node)
            if node in links:
                is_heading = is_in_heading(nodes, node, 3)
                is_named = is_named or bool(self.scan.meaning(nodes.parents[node]) & _TITLE)
            if node in links or is_heading or is_named:
                ranked.append((_LINKED * (node in linked) + _HEADING * is_heading + is_named, node))
        return ranked

    def _is_named(self, node: int) -> bool:
        return bool(self.scan.classes(node) and self.scan.meaning(node) & _TITLE)

    def _texts(self, node: int) -> list[str]:
        if self.nodes.is_leaf(node) and self.scan.role(node) == LINK:
            return list(filter(None, [tidy(self.nodes.text(node))]))
        return [line.text for line in shown_lines(self.scan, node, most=MOST_NODES)]

    def _descriptions(self, links: list[int]) -> list[str]:
        """What the links' attributes, and the `alt` of their pictures, say."""
        nodes = self.nodes
        found = [nodes.get(link, name) for link in links for name in ("title", "aria-label")]
        found += [nodes.get(image, "alt") for a in links for image in nodes.find(("img",), a)]
        return list(map(tidy, found))

    def _unlinked_title(self, card: Card, links: list[int]) -> str:
        lines = list(filter(self._may_be_title, (line.text for line in self.lines[card])))
        shown = _first_long(lines) if lines else shown_text(self.scan, card.link)
        return next(filter(self._may_be_title, self._descriptions(links)), shown)

    def _may_be_title(self, text: str) -> bool:
        is_figure = len(text) < 25 and (self._has_price(text) or has_date(text))
        return bool(text) and text not in self.labels and not is_figure

    def _summary(self, lines: list[TextBlock], title: str) -> str | None:
        texts = (_split_date(line.text)[1] for line in lines if line.text not in self.labels)
        prose = (text for text in texts if _is_prose(text) and not _ADDRESS.match(text))
        return next(
            (t for t in prose if title not in t[: len(title) + 20] and not self._is_detail(t)), None
        )

    def _is_detail(self, text: str) -> bool:
        return len(text) <= _LONGEST_DATE_LINE and (has_date(text) or self._has_price(text))

    def _image(self, card: Card) -> str | None:
        nodes = self.nodes
        pictures = (node for node in card.nodes if nodes.tags[node] == "img")
        images = (read_image(self.page, nodes.element(node)) for node in pictures)
        return next((image.src for image in images if image), None)

    def _date(self, card: Card, lines: list[TextBlock], ruled: str) -> dt.date | None:
        """A date that has a line to itself is preferred to one that opens a longer line."""
        nodes = self.nodes
        marked = [nodes.get(node, "datetime") for node in card.nodes if nodes.tags[node] == "time"]
        texts = [line.text for line in lines] or [self._beside(card)]
        short = (text for text in texts if len(text) <= _LONGEST_DATE_LINE and has_date(text))
        openings = (_split_date(text)[0] for text in texts)
        found = chain((ruled, *marked), sorted(short, key=_is_prose), openings)
        return next(filter(None, map(self._read_date, filter(None, found))), None)

    def _beside(self, card: Card) -> str:
        """The text beside a link that is a whole card, where its date may be.

        This is the text before the link if the first card has a date there, and otherwise the text
        after it.
        """
        nodes, first = self.nodes, next(iter(self.lines))
        side = (
            nodes.text_before
            if has_date(nodes.text_before(first.link)[-_LONGEST_DATE_LINE:])
            else nodes.tail
        )
        return tidy(side(card.link))

    def _price(self, lines: list[TextBlock]) -> Amount | None:
        """The card's price.

        If no amount is clearly the price, one that has a line to itself is taken.
        """
        priced = {line.text: line for line in lines if may_have_price(line.text)}
        if not priced and not any(NUMBER.match(p.strip()) for one in lines for p, _ in one.parts):
            return None
        texts = [EDGE.join([part.strip() for part, _ in line.parts]) for line in priced.values()]
        # One plain price needs no weighing.
        if len(texts) == 1 and PLAIN_PRICE.fullmatch(texts[0]):
            return price_in(texts[0], self.locale)
        alone = (text for text in priced if sum(map(str.isalpha, text)) <= _LONGEST_CURRENCY)
        amounts = (price_in(text, self.locale) for text in alone if has_price(text, self.locale))
        return price_among(self.page, lines) or next(amounts, None)

    def _has_price(self, text: str) -> bool:
        # The quick test comes first, because the locale is slow to find.
        return may_have_price(text) and has_price(text, self.locale)


def _split_date(text: str) -> tuple[str, str]:
    """Split a line such as "May 1, 2024 — Gates of oak" into its date and the rest.

    The date is "" if the line does not open with one.
    """
    found = _BEFORE_DASH.match(text)
    return (found[1], text[found.end() :]) if found and has_date(found[1]) else ("", text)


def _is_prose(text: str) -> bool:
    return len(text.encode()) >= _SHORTEST_SUMMARY


def _first_long(texts: list[str]) -> str:
    """The first line that is not much shorter than the longest.

    This skips a badge or a category.
    """
    enough = min(max(map(len, texts)) // 2, 20)
    return next(text for text in texts if len(text) >= enough)
