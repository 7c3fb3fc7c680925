"""Who wrote the page."""

from collections.abc import Iterator

from ..page.page import Page, once_per_page
from ..page.site import is_site_name, letters
from . import byline, linked_data
from .byline_words import LABEL
from .choice import Field, Found, Rejected, Source
from .people import looks_personal, names_in
from .sources import json_ld, meta, plain

_SITE_WEIGHT = 0.5  # the site is the author only where nobody else is named
_HANDLE_WEIGHT = 0.75  # lets a full name in the byline beat the name of an account
_NAME_METAS = """author article:author og:article:author dc.creator dcterms.creator parsely-author
    sailthru.author cxenseparse:author shareaholic:article_author_name byl""".split()


def _names(page: Page, bylines: list[str]) -> list[str]:
    names: dict[str, str] = {}
    for text in map(plain, bylines):
        # A site's name keeps its "&" and its words that look like a job title.
        is_whole = is_site_name(page, text) and " " in text
        for name in [text] if is_whole else names_in(text):
            names.setdefault(letters(name), name)
    if not names:
        is_address = any("://" in text for text in bylines)
        raise Rejected("an address, not a name" if is_address else "holds no name")
    return list(names.values())


def _judge(page: Page, names: list[str], found: Found) -> Found:
    if all(is_site_name(page, name) for name in names):
        return found.doubted(0 if _is_shop_or_list(page) else _SITE_WEIGHT, "the site's name")
    if not any(map(looks_personal, names)) and not str(found.source).startswith(
        "json-ld Discussion"
    ):
        return found.doubted(_HANDLE_WEIGHT, "not a full name")
    return found


@once_per_page
def _is_shop_or_list(page: Page) -> bool:
    is_product = (page.meta_content("og:type") or "").lower().startswith("product")
    is_other = is_product or bool(linked_data.of_kind(page, "Product", "CollectionPage"))
    return is_other and not linked_data.stories(page)


def _on_stories(source: Source) -> Source:
    """In a shop or a list, a byline belongs to a product, a review or a teaser."""
    return lambda page: () if _is_shop_or_list(page) else source(page)


def _in_citation(page: Page) -> Iterator[Found]:
    """Each tag is one person, so a comma follows the family name, however many words that has."""
    for found in meta("citation_author", many=True)(page):
        if len(found.raw) > 1:
            found = found._replace(raw=[_given_name_first(name) for name in found.raw])
        yield found


def _given_name_first(name: str) -> str:
    family, _, given = name.partition(",")
    return name if "," in given or given.strip(" .") in ("Jr", "Sr") else f"{given} {family}"


def _in_twitter_card(page: Page) -> Iterator[Found]:
    label, name = page.meta_content("twitter:label1"), page.meta_content("twitter:data1")
    if label and name and LABEL.fullmatch(label[:50]):
        yield Found([name], "meta[name=twitter:data1]")


AUTHOR = Field(
    "author",
    (0.95, _in_citation),
    (0.9, json_ld("author", "creator", inner=("name", "author"), many=True)),
    (0.85, _on_stories(byline.near_headline)),
    (0.8, meta(*_NAME_METAS, many=True)),
    (0.7, _in_twitter_card),
    (0.6, _on_stories(byline.anywhere)),
    (0.5, _on_stories(byline.unmarked)),
    clean=_names,
    judge=_judge,
    many=True,
)
