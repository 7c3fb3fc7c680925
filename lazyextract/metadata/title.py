"""The headline, and the title that the page declares for sharing."""

from collections.abc import Iterator

from ..page import headline
from ..page.headline import headings
from ..page.page import Page
from ..page.site import is_site_name, letters, split_title, without_site_name
from ..page.tree import describe
from .choice import Field, Found, Source
from .sources import clean_text, json_ld, meta, plain

_SITE_NAME_WEIGHT = 0.3  # it is the title only of a page that has no other
_MOST_NAME_WORDS = 4  # a longer part of a title is its subtitle
_in_json_ld = json_ld("headline")
_for_libraries = meta("citation_title", "dc.title", "dcterms.title", "title")


def declared_titles(page: Page) -> list[Found]:
    return [Found(text, describe(element)) for text, element in headline.declared_titles(page)]


def bare_title(page: Page, found: Found) -> str:
    """A declared title without the site's name: a known one, or what the headline leaves over."""
    whole = plain(str(found.raw))
    title = without_site_name(page, whole)
    if title == whole and (cuts := list(_cuts(page, whole, str(found.source)))):
        others = [heading.text for heading in headings(page)]
        others += [str(other.raw) for other in declared_titles(page)]
        keys = set(map(letters, others))
        return next((shorter for shorter in cuts if letters(shorter) in keys), title)
    return title


def _cuts(page: Page, title: str, source: str) -> Iterator[str]:
    """The title without a first or last part that could be the site's name."""
    if len(parts := split_title(title)) == 1:
        return
    before, after = "".join(parts[:-2]), "".join(parts[2:])
    if parts[-2] != ": " and (source == "title" or _could_be_name(parts[-1], before)):
        yield before
    is_own_mark = parts[1].strip() in ":-–—"
    if is_site_name(page, parts[0]) or (not is_own_mark and _could_be_name(parts[0], after)):
        yield after


def _could_be_name(part: str, rest: str) -> bool:
    return len(part) < len(rest) and len(part.split()) <= _MOST_NAME_WORDS and part.istitle()


def _bare(source: Source) -> Source:
    def find(page: Page) -> Iterator[Found]:
        for found in source(page):
            if (title := bare_title(page, found)) != plain(str(found.raw)):
                found = Found(title, found.source, note=f"cut from {found.raw[:200]!r}")
            is_site = is_site_name(page, title)
            yield found.doubted(_SITE_NAME_WEIGHT, "the site's name") if is_site else found

    return find


def _in_headings(page: Page) -> Iterator[Found]:
    for element, text, weight, note in headings(page):
        yield Found(text, describe(element), weight, note)


def _of_news(page: Page) -> Iterator[Found]:
    """Newsrooms often fill the `<h1>` for search engines, and declare the headline itself."""
    return (found for found in _in_json_ld(page) if "News" in str(found.source))


TITLE = Field(
    "title",
    (0.95, _in_headings),
    (0.9, _bare(_of_news)),
    (0.5, _bare(_in_json_ld)),
    (0.48, _bare(declared_titles)),
    (0.45, _bare(_for_libraries)),
    clean=clean_text,
)
SOFT_TITLE = Field(
    "soft_title",
    (0.9, _bare(declared_titles)),
    (0.7, _bare(_for_libraries)),
    (0.6, _bare(_in_json_ld)),
    (0.2, _in_headings),
    clean=clean_text,
)
