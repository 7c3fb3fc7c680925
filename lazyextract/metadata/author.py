"""Who wrote the page."""

from collections.abc import Iterable, Iterator

from ..page.languages import phrases
from ..page.page import Page, once_per_page
from ..page.site import is_masthead_name, is_site_name, letters
from ..schema.items import IN_MARKUP, JSON_LD, of_type
from ..schema.main_item import STORIES, subjects
from ..source.tree import plain
from . import byline
from .byline_words import LABEL
from .choice import Field, Found, Rejected, Source
from .people import given_name_first, is_organisation, looks_personal, names_in
from .sources import declared, meta

_SITE_WEIGHT = 0.5  # The site is the author only where nobody else is named.
_PARTIAL_WEIGHT = 0.75  # A whole byline is preferred to a user name, or to a part of the names.
_DUBLIN_CORE = ("dc.creator", "dcterms.creator", "dc.creator.personalname", "dc.contributor.author")
_CATALOGUES = ("citation_author", *_DUBLIN_CORE)
_NAME_METAS = (
    *("author", "authors", "article:author", "og:article:author", *_DUBLIN_CORE, "parsely-author"),
    *("sailthru.author", "cxenseparse:author", "shareaholic:article_author_name", "byl"),
    *("article:authors", "citation_authors"),
)


def _names(page: Page, bylines: list[str]) -> list[str]:
    names: dict[str, str] = {}
    for text in map(plain, bylines):
        # A site's name is kept whole, even if it has an "&" or a word that looks like a job title.
        is_whole = is_site_name(page, text) and " " in text
        for name in [text] if is_whole else names_in(text):
            names.setdefault(letters(name), name)
    if not names:
        is_address = any("://" in text for text in bylines)
        raise Rejected("an address, not a name" if is_address else "holds no name")
    found = list(names.values())
    if len(found) > 1:  # The site or a company beside a person is that person's employer.
        own = [name for name in found if not (is_site_name(page, name) or is_organisation(name))]
        own[1:] = (name for name in own[1:] if not is_masthead_name(page, name))
        return own if any(map(looks_personal, own)) else found
    return found


def _judge(page: Page, names: list[str], found: Found) -> Found:
    if all(is_site_name(page, name) for name in names):
        return found.doubted(
            _SITE_WEIGHT if _may_be_author(page, names[0]) else 0, "the site's name"
        )
    if not any(map(looks_personal, names)) and not _declares(page, "DiscussionForumPosting"):
        return found.doubted(_PARTIAL_WEIGHT, "not a full name")
    return found


def _declares(page: Page, *types: str) -> bool:
    return any(item.is_a(*types) for item in subjects(page, JSON_LD))


def _may_be_author(page: Page, site: str) -> bool:
    """Whether the site's name can be the author: on a story, or where it is a person's name."""
    is_story = page.meta_content("og:type") != "website" or _declares(page, *STORIES)
    is_personal = looks_personal(site) and not is_organisation(site)
    return (is_story or is_personal) and not _is_shop_or_list(page)


@once_per_page
def _is_shop_or_list(page: Page) -> bool:
    is_product = (page.meta_content("og:type") or "").lower().startswith("product")
    is_other = is_product or any(of_type(page, "Product", "CollectionPage", syntaxes=JSON_LD))
    return is_other and not _declares(page, *STORIES)


def _only_on_stories(source: Source) -> Source:
    """Turn a source off on shops and lists, where a byline belongs to a review or a teaser."""
    return lambda page: () if _is_shop_or_list(page) else source(page)


def _meta_text(page: Page, node: int) -> str:
    """The names in a meta tag.

    Citation and Dublin Core tags put the family name first, as in "Gil Vega, Ana María", so their
    names are reordered.
    """
    text, name = page.nodes.get(node, "content")[:2000], page.nodes.get(node, "name").lower()
    if name not in _CATALOGUES:
        return text
    # If the only such tag has a full name on each side of its comma, it more likely lists two
    # people.
    is_only_tag = len(page.meta.get(name, ())) == 1
    is_list = is_only_tag and ";" not in text and " " in text.partition(",")[2].strip()
    if is_list and all(map(looks_personal, text.split(","))):
        return text
    return "; ".join(map(given_name_first, text.split(";")))


def _text_of(page: Page, node: int) -> str:
    is_meta = page.nodes.tags[node] == "meta"
    return _meta_text(page, node) if is_meta else byline.text_of(page.scan, node)


def _in_json_ld(page: Page) -> Iterator[Found]:
    """The authors in JSON-LD. A lone name weighs less if the byline adds co-authors to it."""
    keys = ("author", "authors", "creator")
    for found in declared(*keys, inner=("name", "author"), many=True, syntaxes=JSON_LD)(page):
        name = plain(found.raw[0])
        if name.startswith(","):
            found = found.doubted(_PARTIAL_WEIGHT, "the name in front of the comma is missing")
        elif len(found.raw) == 1 and byline.names_coauthors(page, name):
            found = found.doubted(_PARTIAL_WEIGHT, "only the first of the byline's authors")
        yield found


def _in_labelled_meta(page: Page) -> Iterable[Found]:
    """The meta tags that are called "author" or "authors" in another language."""
    return meta(*sorted(phrases("author", "authors") & page.meta.keys()), many=True)(page)


def _in_twitter_card(page: Page) -> Iterator[Found]:
    if LABEL.match((page.meta_content("twitter:label1") or "")[:50]):
        yield from meta("twitter:data1", many=True)(page)


AUTHOR = Field(
    "author",
    (0.95, meta("citation_author", many=True, text_of=_meta_text)),
    (0.9, _in_json_ld),
    (0.85, _only_on_stories(byline.near_headline)),
    (0.8, meta(*_NAME_METAS, many=True, text_of=_meta_text)),
    (0.75, _in_labelled_meta),
    (0.7, _in_twitter_card),
    (0.65, declared("author", many=True, syntaxes=IN_MARKUP)),
    (0.6, _only_on_stories(byline.anywhere)),
    (0.5, _only_on_stories(byline.unmarked)),
    clean=_names,
    judge=_judge,
    many=True,
    text_of=_text_of,
)
