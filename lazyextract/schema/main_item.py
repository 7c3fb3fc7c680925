"""Chooses the declared item that the page is about.

Other items may describe the site, its breadcrumbs, teasers or reviews.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from ..page.blocks import shown_text
from ..page.page import Page, once_per_page
from ..page.site import title_words
from ..source.tree import Element
from .items import SYNTAXES, Item, item_around, rule_items, top_items
from .types import lineage

STORIES = ("Article", "HowTo", "Question", "Blog")
"""The types of written works, as opposed to shops and lists."""
# The first row that fits an item's type gives its rank: how likely the page is to be about it.
# Rank 0 means never. An item ranked below `_PAGE` counts only if its name is the headline.
_RANKS = (
    (8, ("Recipe", "JobPosting")),
    (7, ("Product",)),
    (6, ("Article", "Question")),
    (3, ("WebPage", "Blog")),
    (0, ("WebSite", "WebPageElement", "BreadcrumbList", "Comment", "Action", "StructuredValue")),
    (0, ("Rating", "Offer", "ListItem", "Brand", "EntryPoint", "SpeakableSpecification")),
    (1, ("ImageObject", "Organization", "Person", "Place")),
    (4, ("Review", "MediaObject")),
    (5, ("CreativeWork", "Event")),
    (2, ("Thing",)),
)
_PAGE = 3
# An item is named like the page if one of the page's titles has this share of the words in its
# name.
_NAMED_LIKE_PAGE = 0.6
_MOST_ITEMS = 200
_MOST_SUBJECTS = 8
_MOST_HOPS = 3  # A WebPage's main entity is looked for through this many nested items.
_LONGEST_NAME = 300


class Judged(NamedTuple):
    """An item and its score. If it does not describe the page, the score is 0, with a reason."""

    item: Item
    score: float
    reason: str


def subjects(page: Page, syntaxes: tuple[str, ...] = SYNTAXES) -> Iterator[Item]:
    """The items that describe the page, syntax by syntax. Each syntax gives its best first."""
    for syntax in syntaxes:
        for item, score, _ in judged_items(page, syntax)[:_MOST_SUBJECTS]:
            if score:
                yield item


def main_item(page: Page, *types: str) -> Item | None:
    """The item that the page is most likely about, in any syntax.

    With `types`, only items of those types count.
    """
    if ruled := ruled_item(page):
        return ruled if not types or ruled.is_a(*types) else None
    found = [judged for syntax in SYNTAXES for judged in judged_items(page, syntax) if judged.score]
    fitting = (judged for judged in found if not types or judged.item.is_a(*types))
    best = max(fitting, key=lambda judged: judged.score, default=None)
    return best.item if best else None


def main_item_with(page: Page, key: str, *types: str) -> Item | None:
    """Like `main_item`, but prefers an item that has the property `key`.

    Plug-ins often add a second copy of an item, which lacks some of its properties.
    """
    whole = (item for item in subjects(page) if item.is_a(*types) and item.entries(key))
    return (None if ruled_item(page) else next(whole, None)) or main_item(page, *types)


def describes_other(page: Page, node: int) -> bool:
    """Whether this node is a microdata or RDFa property of an item that the page is not about.

    An example is the author of a review.
    """
    item = item_around(page, node)
    if item is None or not item.types:
        return False
    return not any(item.node is subject.node for subject in subjects(page, (item.syntax,)))


@once_per_page
def ruled_item(page: Page) -> Item | None:
    """The main entity according to the user's site rules."""
    for selector in page.selectors("main_entity"):
        if items := rule_items(page, selector):
            return _ranked(page, items)[0].item
    return None


def judged_items(page: Page, syntax: str) -> list[Judged]:
    """The top-level items of one syntax with their scores, best first."""
    if (judged_items, syntax) not in page.results:
        ranked = _ranked(page, top_items(page, (syntax,)))
        if (ruled := ruled_item(page)) and ruled.syntax == syntax:
            others = [judged for judged in ranked if judged.item is not ruled]
            ranked = [Judged(ruled, 1, "named by a site rule"), *others]
        page.results[judged_items, syntax] = ranked
    found: list[Judged] = page.results[judged_items, syntax]
    return found


def _ranked(page: Page, top: Iterable[Item]) -> list[Judged]:
    if not (items := list(_with_main_parts(islice(top, _MOST_ITEMS)))):
        return []
    ranks = [_rank(item) for item, _ in items]
    shared = {rank for rank, count in Counter(ranks).items() if count > 1 and rank > _PAGE}
    names = {(r, _name(item)) for r, (item, _) in zip(ranks, items, strict=True) if r in shared}
    distinct_names = Counter(rank for rank, name in names if name)
    has_story = any(item.is_a("Article") for item, _ in items)
    found = []
    for rank, (item, is_main) in zip(ranks, items, strict=True):
        reason = _why_not_subject(page, item, rank, is_main, distinct_names[rank] > 1, has_story)
        if reason:
            found.append(Judged(item, 0, reason))
        else:
            # An item of low rank that has passed the checks outranks the bare WebPage.
            found.append(Judged(item, (rank if rank >= _PAGE else _PAGE + 0.5) / 10, ""))
    return sorted(found, key=lambda judged: -judged.score)


def _with_main_parts(top: Iterable[Item]) -> Iterator[tuple[Item, bool]]:
    """Yield each item, and the main parts that a WebPage or a similar item names.

    With each comes whether another item calls it its `mainEntity`.
    """
    for item in top:
        yield item, False
        for _ in range(_MOST_HOPS):
            if not item.is_a("WebPage", "WebPageElement", "WebSite", "Blog"):
                break
            keys = filter(item.has, ("mainEntity", "mainContentOfPage", "blogPost"))
            parts = [(part, key == "mainEntity") for key in keys for part in item.items(key)]
            if len(parts) != 1 or item.is_a("FAQPage"):
                break
            yield parts[0]
            item = parts[0][0]


def _rank(item: Item) -> int:
    return _rank_of(*item.types) if item.types else _PAGE


@lru_cache(maxsize=1024)
def _rank_of(*names: str) -> int:
    return next((rank for rank, types in _RANKS if not lineage(*names).isdisjoint(types)), 0)


def _why_not_subject(
    page: Page, item: Item, rank: int, is_main: bool, has_rivals: bool, has_story: bool
) -> str:
    """Why the page is not about this item, or "" if it may be."""
    if not rank:
        return "a part of the site or of another item"
    if is_main or rank == _PAGE:
        return ""
    if rank < _PAGE:
        if has_story:  # Beside an article, such an item is its author, publisher or picture.
            return "describes the story's author, publisher or picture"
        name = _words(_name(item))
        is_subject = name and name in _headlines(page)
        return "" if is_subject and not _is_site(page, item) else "its name is not the headline"
    # A declared article or recipe is usually the page's own, but a video or product often is not.
    is_trusted = item.is_a("Article", "Question", "Recipe", "JobPosting") or (
        item.is_a("Product") and not has_story
    )
    if is_trusted and not has_rivals and not _has_other_address(page, item):
        return ""
    if not _titles(page) or not (_name(item) or has_rivals or item.is_a("Review")):
        return ""
    return "" if _is_named_like_page(page, item) else "a teaser, or its name is unlike the title"


def _name(item: Item) -> str:
    return item.text(*filter(item.has, ("headline", "name", "title")))[:_LONGEST_NAME]


def _has_other_address(page: Page, item: Item) -> bool:
    own = _last_segment(item.text("url", inner=())) if item.has("url") else ""
    return bool(own and page.address and own not in page.address.lower())


def _last_segment(address: str) -> str:
    """The end of the path, which stays the same when the scheme, host or query varies."""
    path = address.partition("#")[0].partition("?")[0].rstrip("/")
    return path.rpartition("/")[2].lower()


def _is_named_like_page(page: Page, item: Item) -> bool:
    if item.element is not None and _holds_headline(page, item.element):
        return True
    name = _words(_name(item))
    return bool(name) and any(
        len(name & title) >= _NAMED_LIKE_PAGE * len(name) and 2 * len(name & title) >= len(title)
        for title in _titles(page)
    )


def _is_site(page: Page, item: Item) -> bool:
    name = _words(_name(item))
    sites = [site.text("name") for site in top_items(page, (item.syntax,)) if site.is_a("WebSite")]
    is_home = item.text("url", inner=()).rstrip("/").count("/") == 2 and item.is_a("Organization")
    return (is_home and not item.is_a("LocalBusiness")) or any(
        name == _words(site) for site in (*sites, page.meta_content("og:site_name") or "")
    )


def _holds_headline(page: Page, element: Element) -> bool:
    """Whether the element holds the page's only `<h1>`.

    If the page has several, each may be the heading of a teaser.
    """
    found = page.nodes.find(("h1",))
    return len(found) == 1 and page.nodes.holds(page.nodes.number(element), found[0])


@once_per_page
def _headlines(page: Page) -> list[set[str]]:
    return [_words(shown_text(page.scan, node)) for node in page.nodes.find(("h1",))[:2]]


@once_per_page
def _titles(page: Page) -> list[set[str]]:
    """The words of each of the page's titles, whole and part by part."""
    texts = [page.nodes.text(title) for title in page.nodes.find(("title",))[:1]]
    texts.append(page.meta_content("og:title") or "")
    parts = [part for text in texts for part in re.split(r" [-–—] |[|:]", text[:_LONGEST_NAME])]
    return list(filter(None, (*map(_words, (*texts, *parts)), *_headlines(page))))


def _words(text: str) -> set[str]:
    return title_words(text[:_LONGEST_NAME])
