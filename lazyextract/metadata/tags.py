"""A story's tags: those that it declares, its tag links, or else a plain list of topics."""

import re
from collections.abc import Iterator
from functools import cache

from ..page import vocabulary as kind
from ..page.blocks import shown_text
from ..page.headline import headline
from ..page.languages import pattern, phrases
from ..page.page import Page
from ..page.regions import ELSEWHERE, IN_STORY, main_part, region, region_name
from ..page.selectors import Origin
from ..page.site import same_site
from ..source.nodes import Nodes
from ..source.sieve import Sieve
from ..urls import host_of
from .choice import Field, Found, Rejected
from .sources import meta, terms

_MOST_TAG_LINKS = 200
_LARGEST_TAG_LIST = 30  # More links than this in one place are the whole site's tag cloud.
_MOST_TAG_WORDS = 8
_LONGEST_LABEL = 40  # characters
_MOST_LISTS = 8
_MOST_CLIMB = 4  # The story's tags are looked for up to this many levels above the headline.
_MARKS = " :：#»›→>…."
_COUNT_OF_REST = re.compile(r"\+ ?\d")  # This matches "+3 more".
# A tag link may stand in one of these regions if it is also inside the story.
_IN_STORY_TOO = kind.TAG_CLOUD | kind.MENU | kind.ASIDE
_declared = meta(
    *"article:tag og:article:tag video:tag book:tag parsely-tags sailthru.tags".split(), many=True
)


def _tagged(page: Page) -> Iterator[Found]:
    """The declared tags and the tag links, merged into one list so that they do not compete."""
    own, rejected = _own_and_rejected(page, _tag_links(page))
    texts: list[str] = []
    nodes: list[int] = []
    for found in [*_declared(page), *own]:
        try:
            texts += terms(page, list(found.raw))
        except Rejected:
            continue
        nodes += found.source.nodes if isinstance(found.source, Origin) else ()
    if texts:
        yield Found(texts, Origin(page, nodes))
    yield from rejected


def _listed(page: Page) -> Iterator[Found]:
    """Yield the rows of links that are called "topics" or the like.

    The word may be in a label, in a class, or in the path of the links.
    """
    lists = [holder for holder in _topic_lists(page) if _is_near_story(page, holder)]
    classes = list(map(page.scan.classes, lists))
    for holder in lists[:_MOST_LISTS]:
        own, rejected = _own_and_rejected(page, page.nodes.find(("a",), holder), kind.RELATED)
        is_index = classes.count(page.scan.classes(holder)) > 2
        yield from (one.doubted(0, "one of several such lists") if is_index else one for one in own)
        yield from rejected


def _topic_lists(page: Page) -> Iterator[int]:
    nodes, seen = page.nodes, {-1}
    parents, ends = nodes.parents, nodes.ends
    for link in nodes.find(("a",), _story_box(page)):
        if (item := parents[link]) in seen:
            continue
        is_only_child = link == item + 1 and ends[link] == ends[item]
        first = item if is_only_child and nodes.tags[item] in ("li", "span", "dd") else link
        if (holder := parents[first]) not in seen:
            seen.add(holder)
            if _is_topic_list(nodes, holder, first, link):
                yield holder


def _story_box(page: Page) -> int:
    """The box that is searched for lists of topics.

    It is the headline's outermost `<article>`, or its ancestor `_MOST_CLIMB` levels up if that is
    larger.
    """
    box, main = max(headline(page), 0), main_part(page)
    for climb, node in enumerate(page.nodes.ancestors(box), 1):
        if node >= main and (climb <= _MOST_CLIMB or page.nodes.tags[node] == "article"):
            box = node
    return box


def _tag_links(page: Page) -> list[int]:
    nodes, get, is_tag_address, found = page.nodes, page.nodes.get, _tag_address().search, []
    links = nodes.find(("a",), main_part(page))
    likely = nodes.sifted(links, "rel", _tag_sieve()) + nodes.sifted(links, "href", _tag_sieve())
    for link in sorted(set(likely)):
        if (relations := get(link, "rel").lower()) and "tag" in relations.split():
            found += [] if "category" in relations else [link]
        elif is_tag_address(get(link, "href")):
            found.append(link)
    return found


@cache
def _tag_sieve() -> Sieve:
    return Sieve(["tag", *phrases("tag folder")])


@cache
def _tag_address() -> re.Pattern[str]:
    return re.compile(rf"[/?&](?:(?<=/)(?:{'|'.join(sorted(phrases('tag folder')))})/[^/?#]|tag=)")


def _is_topic_list(nodes: Nodes, holder: int, first: int, link: int) -> bool:
    """Whether `holder` is a list of topics.

    `link` is its first link, and `first` is the child of `holder` that is or wraps that link.
    """
    after = nodes.next(first)
    is_row = after >= 0 and nodes.tags[after] == nodes.tags[first]
    if is_row and len(nodes.children(holder)) <= _LARGEST_TAG_LIST:
        names = f"{nodes.get(holder, 'class')} {nodes.get(max(nodes.parents[holder], 0), 'class')}"
        if kind.means(names, kind.TAGS):
            return True
        folder = nodes.get(link, "href").rstrip("/").rpartition("/")[0].rpartition("/")[2]
        words = kind.known_words()
        if (words.get(folder, 0) | words.get(f"{folder}s", 0)) & kind.TAGS:
            return all(f"/{folder}" in nodes.get(a, "href") for a in nodes.find(("a",), holder))
    elif after < 0 and not nodes.text(link):
        return False  # A lone link without text is usually a picture or a button.
    return (
        _is_label(nodes.text(holder))
        or _ends_in_label(nodes, nodes.previous(first))
        or _ends_in_label(nodes, nodes.previous(holder))
    )


def _ends_in_label(nodes: Nodes, node: int) -> bool:
    if node < 0 or nodes.tags[node] == "a":
        return False
    wraps_one = not nodes.is_leaf(node) and nodes.next(node + 1) < 0 and nodes.tags[node + 1] != "a"
    is_inside = wraps_one and _is_label(nodes.text(node + 1))
    return is_inside or _is_label(nodes.tail(node)) or _is_label(nodes.text(node))


def _is_label(text: str) -> bool:
    if not text or text.isspace():
        return False
    return text.strip()[:_LONGEST_LABEL].lower().strip(_MARKS) in phrases("tags")


def _is_near_story(page: Page, holder: int) -> bool:
    kinds = region(page, holder).kinds
    return bool(kinds & IN_STORY) or not kinds & (kind.FOOTER | kind.MENU)


def _own_and_rejected(
    page: Page, links: list[int], ignored: int = 0
) -> tuple[list[Found], list[Found]]:
    """The story's own tags, and the other links grouped by the reason for rejecting them."""
    by_reason: dict[str, list[int]] = {}
    texts = {link: shown_text(page.scan, link) for link in links[:_MOST_TAG_LINKS]}
    for link, text in texts.items():
        kinds = region(page, link).kinds
        kinds &= ELSEWHERE & ~ignored & ~(_IN_STORY_TOO if kinds & IN_STORY else 0)
        reason = region_name(kinds) or _why_not_tag(page, link, text.lower())
        by_reason.setdefault(reason, []).append(link)
    found = {
        reason: Found([texts[link] for link in group], Origin(page, group), not reason, reason)
        for reason, group in by_reason.items()
    }
    if "" in found and len(set(found[""].raw)) > _LARGEST_TAG_LIST:
        return [], [one.doubted(0, "too many for one story") for one in found.values()]
    return [found.pop("")] if "" in found else [], list(found.values())


def _why_not_tag(page: Page, link: int, text: str) -> str:
    nodes = page.nodes
    href = nodes.get(link, "href")
    host = host_of(href) if "//" in href else None
    if host and (own := host_of(page.address)) and not same_site(host, own):
        return "on another site"
    words = text.strip(_MARKS).split()
    is_onward = text.endswith(("»", "›", "→", ">", "…", "...")) or _is_label(text)
    is_more = _COUNT_OF_REST.match(text) or (pattern("more").match(text) and _is_about_more(words))
    if is_onward or is_more:
        return "leads to more tags"
    is_marked = "tag" in nodes.get(link, "rel")
    if not is_marked and (len(words) > _MOST_TAG_WORDS or (text[-1:] in ".!。" and len(words) > 3)):
        return "a sentence"
    if "://" in text:
        return "an address"
    if link and nodes.tags[nodes.parents[link]] in ("b", "strong", "em", "i"):
        link = nodes.parents[link]
    is_prose = len(nodes.tail(link).split()) > 2 or len(nodes.text_before(link).split()) > 5
    return "in a sentence" if is_prose and not is_marked else ""


def _is_about_more(words: list[str]) -> bool:
    """Whether the words are like "All topics" or "More on ferries", and not like "All Saints"."""
    text = " ".join(words)
    return text in phrases("more") or bool(pattern("tags", "more of").search(text))


TAGS = Field("tags", (0.9, _tagged), (0.6, _listed), clean=terms, many=True)
