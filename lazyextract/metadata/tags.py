"""A story's tags: those that it declares, its tag links, or else a plain list of topics."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice

from ..page import vocabulary as kind
from ..page.headline import headline
from ..page.languages import pattern, phrases
from ..page.page import Page
from ..page.regions import ELSEWHERE, IN_STORY, main_part, region, region_name
from ..page.selectors import Origin
from ..page.shown import shown_text
from ..page.site import same_site
from ..source.tree import Element
from ..urls import host_of
from .choice import Field, Found, Rejected
from .sources import meta, terms

_MOST_TAG_LINKS = 200
_LARGEST_TAG_LIST = 30  # more links than this in one place are the whole site's tag cloud
_MOST_TAG_WORDS = 8
_LONGEST_LABEL = 40  # characters
_MOST_LISTS = 8
_MOST_CLIMB = 4  # steps up from the headline, to a box that holds the story's list as well
_MARKS = " :：#»›→>…."
_COUNT_OF_REST = re.compile(r"\+ ?\d")  # as in "+3 more"
_IN_STORY_TOO = kind.TAG_CLOUD | kind.MENU | kind.ASIDE  # what a story's own list may be called
_declared = meta(
    *"article:tag og:article:tag video:tag book:tag parsely-tags sailthru.tags".split(), many=True
)


def _tagged(page: Page) -> Iterator[Found]:
    """Tag metadata and tag links add up, where other fields' sources compete."""
    links = islice(_tag_links(page), _MOST_TAG_LINKS)
    own, rejected = _own_and_rejected(page, list(links))
    texts: list[str] = []
    elements: list[Element] = []
    for found in [*_declared(page), *own]:
        try:
            texts += terms(page, list(found.raw))
        except Rejected:
            continue
        elements += found.source.elements if isinstance(found.source, Origin) else ()
    if texts:
        yield Found(texts, Origin(page, elements))
    yield from rejected


def _listed(page: Page) -> Iterator[Found]:
    """Links side by side, under a label such as "Topics", or in a box or a folder named so."""
    lists = [holder for holder in _topic_lists(page) if _is_near_story(page, holder)]
    for holder in lists[:_MOST_LISTS]:
        own, rejected = _own_and_rejected(
            page, list(islice(holder.iter("a"), _MOST_TAG_LINKS)), kind.RELATED
        )
        is_index = sum(other.get("class") == holder.get("class") for other in lists) > 2
        yield from (one.doubted(0, "one of the site's lists") if is_index else one for one in own)
        yield from rejected


def _topic_lists(page: Page) -> Iterator[Element]:
    seen = set()
    for link in _story_box(page).iter("a"):
        item = link.getparent()
        if item is None or item in seen:
            continue
        is_wrapped = item.tag in ("li", "span", "dd") and len(item) == 1
        holder = item.getparent() if is_wrapped else item
        if holder is not None and holder not in seen:
            seen.add(holder)
            if _is_topic_list(holder, item if is_wrapped else link, link):
                yield holder


def _story_box(page: Page) -> Element:
    """The headline's outermost `<article>`, or a box some steps around it if that is wider."""
    if (start := headline(page)) is None:
        return page.tree
    box, main = start, main_part(page)
    for climb, element in enumerate(start.iterancestors(), 1):
        if climb <= _MOST_CLIMB or element.tag == "article":
            box = element
        if element is main:
            break
    return box


def _tag_links(page: Page) -> Iterator[Element]:
    is_tag_address = _tag_address().search
    for link in main_part(page).iter("a"):
        if (relations := link.get("rel")) and "tag" in (relations := relations.lower()).split():
            if "category" not in relations:
                yield link
        elif is_tag_address(link.get("href", "")):
            yield link


@cache
def _tag_address() -> re.Pattern[str]:
    return re.compile(rf"[/?&](?:(?<=/)(?:{'|'.join(sorted(phrases('tag folder')))})/[^/?#]|tag=)")


def _last_folder(link: Element) -> str:
    return link.get("href", "").rstrip("/").rpartition("/")[0].rpartition("/")[2]


def _is_topic_list(holder: Element, first: Element, link: Element) -> bool:
    after = first.getnext()
    if after is not None and after.tag == first.tag and len(holder) <= _LARGEST_TAG_LIST:
        folder, outer = _last_folder(link), holder.getparent()
        names = f"{holder.get('class', '')} {'' if outer is None else outer.get('class', '')}"
        if kind.may_mean(names, kind.TAGS) and kind.meaning(names) & kind.TAGS:
            return True
        if _is_topic_folder(folder):
            return all(f"/{folder}" in other.get("href", "") for other in holder.iter("a"))
    elif link.text is None and after is None:
        return False  # a picture or a button, as most lone links are
    return (
        _is_label(holder.text)
        or _ends_in_label(first.getprevious())
        or _ends_in_label(holder.getprevious())
    )


def _is_topic_folder(folder: str) -> bool:
    words = kind.known_words()
    return bool((words.get(folder, 0) | words.get(f"{folder}s", 0)) & kind.TAGS)


def _ends_in_label(element: Element | None) -> bool:
    if element is None or element.tag == "a":
        return False
    inner = element[0] if len(element) == 1 and element[0].tag != "a" else element
    return _is_label(element.tail) or _is_label(element.text) or _is_label(inner.text)


def _is_label(text: str | None) -> bool:
    if not text or text.isspace():
        return False
    return text.strip()[:_LONGEST_LABEL].lower().strip(_MARKS) in phrases("tags")


def _is_near_story(page: Page, holder: Element) -> bool:
    kinds = region(page, holder).kinds
    return bool(kinds & IN_STORY) or not kinds & (kind.FOOTER | kind.MENU)


def _own_and_rejected(
    page: Page, links: list[Element], ignored: int = 0
) -> tuple[list[Found], list[Found]]:
    """The story's own tags, and the other links grouped by the reason against them."""
    by_reason: dict[str, list[Element]] = {}
    for link in links:
        kinds = region(page, link).kinds
        kinds &= ELSEWHERE & ~ignored & ~(_IN_STORY_TOO if kinds & IN_STORY else 0)
        by_reason.setdefault(region_name(kinds) or _stray(page, link), []).append(link)
    found = {
        reason: Found([shown_text(link) for link in group], Origin(page, group), not reason, reason)
        for reason, group in by_reason.items()
    }
    if "" in found and len(set(found[""].raw)) > _LARGEST_TAG_LIST:
        return [], [one.doubted(0, "too many for one story") for one in found.values()]
    return [found.pop("")] if "" in found else [], list(found.values())


def _stray(page: Page, link: Element) -> str:
    href = link.get("href", "")
    host = host_of(href) if "//" in href else None
    if host and (own := host_of(page.address)) and not same_site(host, own):
        return "on another site"
    text = shown_text(link).lower()
    words = text.strip(_MARKS).split()
    is_onward = text.endswith(("»", "›", "→", ">", "…", "...")) or _is_label(text)
    if (
        is_onward
        or _COUNT_OF_REST.match(text)
        or (pattern("more").match(text) and _is_about_more(words))
    ):
        return "leads to more tags"
    is_marked = "tag" in link.get("rel", "")
    if not is_marked and (len(words) > _MOST_TAG_WORDS or (text[-1:] in ".!。" and len(words) > 3)):
        return "a sentence"
    if "://" in text:
        return "an address"
    if (parent := link.getparent()) is not None and parent.tag in ("b", "strong", "em", "i"):
        link = parent
    previous, parent = link.getprevious(), link.getparent()
    before = (parent.text if parent is not None else "") if previous is None else previous.tail
    is_prose = len((link.tail or "").split()) > 2 or len((before or "").split()) > 5
    return "in a sentence" if is_prose and not is_marked else ""


def _is_about_more(words: list[str]) -> bool:
    """Tells "All topics" and "More on ferries" from a tag such as "All Saints"."""
    text = " ".join(words)
    return text in phrases("more") or bool(pattern("tags", "more of").search(text))


TAGS = Field("tags", (0.9, _tagged), (0.6, _listed), clean=terms, many=True)
