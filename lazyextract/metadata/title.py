"""The headline, and the title that the page declares for sharing."""

from collections.abc import Iterator

from ..page.page import Page
from ..page.tree import describe
from .choice import Field, Found, Source
from .headline import declared_titles, headings
from .site import is_site_name, without_site_name
from .sources import clean_text, json_ld, meta, plain

_SITE_NAME_WEIGHT = 0.3  # it is the title only of a page that has no other


def _in_headings(page: Page) -> Iterator[Found]:
    for element, text, weight, note in headings(page):
        yield Found(text, describe(element), weight, note)


def _bare(source: Source) -> Source:
    """The titles of a source, each without the site's name."""

    def find(page: Page) -> Iterator[Found]:
        for found in source(page):
            whole = plain(str(found.raw))
            title = without_site_name(page, whole)
            found = found._replace(raw=title, note="" if title == whole else f"cut from {whole!r}")
            yield (
                found.doubted(_SITE_NAME_WEIGHT, "the site's name")
                if is_site_name(page, title)
                else found
            )

    return find


def _of_news(page: Page) -> Iterator[Found]:
    """Newsrooms often fill the `<h1>` for search engines, and declare the headline itself."""
    return (found for found in json_ld("headline")(page) if "News" in found.source)


_for_libraries = meta("citation_title", "dc.title", "dcterms.title", "title")

TITLE = Field(
    "title",
    (0.95, _in_headings),
    (0.9, _bare(_of_news)),
    (0.5, _bare(json_ld("headline"))),
    (0.48, _bare(declared_titles)),
    (0.45, _bare(_for_libraries)),
    clean=clean_text,
)
SOFT_TITLE = Field(
    "soft_title",
    (0.9, _bare(declared_titles)),
    (0.7, _bare(_for_libraries)),
    (0.6, _bare(json_ld("headline"))),
    (0.2, _in_headings),
    clean=clean_text,
)
