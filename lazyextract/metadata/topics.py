"""What a page says that it is about: its description, keywords and tags."""

import re
from collections.abc import Iterator
from itertools import islice

from ..page.page import Page
from ..page.regions import elsewhere
from ..page.shown import shown_text
from ..page.tree import Element
from ..page.urls import host_of
from .choice import Field, Found, Rejected
from .sources import clean_text, json_ld, meta, plain

_LONGEST_TERM = 100  # characters; anything longer is a sentence
_MOST_TAG_LINKS = 200
_LARGEST_TAG_LIST = 30  # more links than this in one place are the whole site's tag cloud
_SEPARATOR = re.compile(r"[,;，、；،|]")
_TAG_ADDRESS = re.compile(r"/(?:tags?|tagged|schlagwort|etiquetas?|search/label)/[^/?#]|[?&]tag=")
_declared_tags = meta(
    "article:tag",
    "og:article:tag",
    "video:tag",
    "book:tag",
    "parsely-tags",
    "sailthru.tags",
    many=True,
)


def _terms(page: Page, raw: list[str]) -> list[str]:
    """Without repeats. A list that comes as one text is split."""
    texts = [plain(text) for text in raw]
    terms: dict[str, str] = {}
    for term in _SEPARATOR.split(texts[0]) if len(set(texts)) == 1 else texts:
        term = term.strip(" ,").removeprefix("#").strip()
        if len(term) <= _LONGEST_TERM and any(map(str.isalnum, term)):
            terms.setdefault(term.casefold(), term)
    if not terms:
        raise Rejected("empty")
    return list(terms.values())


def _all_tags(page: Page) -> Iterator[Found]:
    """Tag metadata and tag links add up, where other fields' sources compete."""
    own, foreign = _tag_links(page)
    parts = [*_declared_tags(page), *own]
    if parts:
        terms = [term for part in parts for term in _terms_or_none(page, part)]
        yield Found(terms, " + ".join(str(part.source) for part in parts))
    yield from foreign


def _terms_or_none(page: Page, found: Found) -> list[str]:
    try:
        return _terms(page, list(found.raw))
    except Rejected:
        return []


def _tag_links(page: Page) -> tuple[list[Found], list[Found]]:
    """The story's own tag links, and those of the rest of the page."""
    links = list(islice(filter(_is_tag_link, page.tree.iter("a")), _MOST_TAG_LINKS))
    by_region: dict[str, list[str]] = {}
    for link in links:
        region = elsewhere(page, link) or _stray(page, link)
        by_region.setdefault(region, []).append(shown_text(link))
    own = by_region.pop("", [])
    if len(set(own)) > _LARGEST_TAG_LIST:
        by_region["too many for one story"], own = own, []
    foreign = [Found(texts, "tag links", 0, region) for region, texts in by_region.items()]
    return [Found(own, "tag links")] if own else [], foreign


def _is_tag_link(link: Element) -> bool:
    relations = link.get("rel", "").lower().split()
    if "tag" in relations:
        return "category" not in relations
    return bool(_TAG_ADDRESS.search(link.get("href", "")))


def _stray(page: Page, link: Element) -> str:
    host, own = host_of(link.get("href")), host_of(page.address)
    if host and own and host.split(".")[-2:] != own.split(".")[-2:]:
        return "on another site"
    if "cloud" in link.get("class", ""):
        return "in a tag cloud"
    in_sentence = len((link.tail or "").split()) > 2
    return "in a sentence" if in_sentence and "tag" not in link.get("rel", "") else ""


DESCRIPTION = Field(
    "description",
    (0.9, meta("description")),
    (0.8, meta("og:description", "twitter:description")),
    (0.7, meta("dc.description", "dcterms.description", "dcterms.abstract", "citation_abstract")),
    (0.6, json_ld("description", "abstract")),
    clean=clean_text,
)
KEYWORDS = Field(
    "keywords",
    (0.9, meta("keywords", "news_keywords", "citation_keywords", many=True)),
    (0.8, json_ld("keywords", many=True)),
    (0.7, meta("dc.subject", "dcterms.subject", "dc.keywords", many=True)),
    clean=_terms,
    many=True,
)
TAGS = Field("tags", (0.9, _all_tags), clean=_terms, many=True)
