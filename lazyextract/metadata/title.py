"""The headline, and the title that the page declares for sharing."""

from collections.abc import Iterator

from ..page.headline import declared_titles, heading_text, headings
from ..page.languages import phrases
from ..page.page import Page
from ..page.selectors import Origin
from ..page.site import is_site_name, letters, split_title, without_site_name
from ..schema.items import JSON_LD
from ..schema.main_item import subjects
from ..source.tree import plain
from .choice import Field, Found, Source
from .sources import clean_text, declared, meta

_SITE_NAME_WEIGHT = 0.3  # The site's name is the title only if the page has no other.
_MOST_NAME_WORDS = 4  # A part with more words is a subtitle, and not the site's name.
_CUT_LENGTH = 100  # A declared headline with this many characters may have been cut short.
_in_json_ld = declared("headline", syntaxes=JSON_LD)
_in_citation_tags = meta("citation_title", "dc.title", "dcterms.title", "title")


def bare_title(page: Page, whole: str) -> str:
    """A declared title without the site's name.

    If no such name is found, a first or last part is still cut if the rest equals a heading or
    another declared title.
    """
    title = without_site_name(page, whole)
    if title == whole and (cuts := list(_cuts(page, whole))):
        others = [heading.text for heading in headings(page)]
        others += [other for other, _ in declared_titles(page)]
        keys = set(map(letters, others))
        return next((shorter for shorter in cuts if letters(shorter) in keys), title)
    return title


def _cuts(page: Page, title: str) -> Iterator[str]:
    """Yield the title without its last part, and then without its first.

    Each part is cut only if it could be the site's name.
    """
    if len(parts := split_title(title)) == 1:
        return
    before, after = "".join(parts[:-2]), "".join(parts[2:])
    tags = [page.nodes.tags[node] for text, node in declared_titles(page) if text == title]
    if parts[-2] != ": " and ("title" in tags or _could_be_name(parts[-1], before)):
        yield before
    is_own_mark = parts[1].strip() in ":-–—"
    if is_site_name(page, parts[0]) or (not is_own_mark and _could_be_name(parts[0], after)):
        yield after


def _could_be_name(part: str, rest: str) -> bool:
    return len(part) < len(rest) and len(part.split()) <= _MOST_NAME_WORDS and part.istitle()


def _bare(source: Source) -> Source:
    def find(page: Page) -> Iterator[Found]:
        for found in source(page):
            whole = plain(str(found.raw))
            if (title := bare_title(page, whole)) != whole:
                found = found._replace(raw=title, note=found.note or f"cut from {whole[:200]!r}")
            is_site = is_site_name(page, title) or title.lower() in phrases("home")
            yield found.doubted(_SITE_NAME_WEIGHT, "the site's name") if is_site else found

    return find


def _in_head(page: Page) -> Iterator[Found]:
    return (Found(text, Origin(page, [node])) for text, node in declared_titles(page))


def _in_headings(page: Page) -> Iterator[Found]:
    for node, text, weight, note in headings(page):
        yield Found(text, Origin(page, [node]), weight, note)


def _of_news(page: Page) -> Iterator[Found]:
    """A NewsArticle's declared headline.

    It is trusted, since the `<h1>` may be written for search engines.
    """
    for item in subjects(page, JSON_LD):
        if item.is_a("NewsArticle") and (text := item.text("headline")):
            found, start = Found(text, item.source("headline")), letters(plain(text))
            # Search engines once allowed only 110 characters here, so many sites cut the headline.
            is_cut = text.rstrip().endswith(("...", "…")) or len(text) >= _CUT_LENGTH
            if is_cut and any(_goes_on(heading.text, start) for heading in headings(page)):
                found = found.doubted(0, "the headline, cut short")
            yield found


def _goes_on(text: str, start: str) -> bool:
    return letters(text) != start and letters(text).startswith(start)


def _text_of(page: Page, node: int) -> str:
    if page.nodes.tags[node] in ("meta", "title"):
        return bare_title(page, plain(page.nodes.get(node, "content") or page.nodes.text(node)))
    return heading_text(page, node)


TITLE = Field(
    "title",
    (0.95, _in_headings),
    (0.9, _bare(_of_news)),
    (0.5, _bare(_in_json_ld)),
    (0.48, _bare(_in_head)),
    (0.45, _bare(_in_citation_tags)),
    clean=clean_text,
    text_of=_text_of,
)
SOFT_TITLE = Field(
    "soft_title",
    (0.9, _bare(_in_head)),
    (0.7, _bare(_in_citation_tags)),
    (0.6, _bare(_in_json_ld)),
    (0.2, _in_headings),
    clean=clean_text,
    text_of=_text_of,
)
