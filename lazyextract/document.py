"""The `Document` class. Each field imports its code when first read, to keep start-up short."""

from __future__ import annotations

import datetime as dt
from collections.abc import Callable, Iterable
from copy import deepcopy
from os import PathLike
from typing import TYPE_CHECKING, Any, Self, TypedDict, Unpack

from lxml import etree

from .errors import LazyExtractError
from .fields import (
    HEAD_FIELDS,
    Chooser,
    checked_fields,
    chosen,
    chosen_from_content,
    content_fields,
    exported_fields,
    field,
    json_ready,
)
from .options import Options, checked_options
from .page.page import Page
from .source.checks import Source, checked
from .source.loading import read_response
from .source.tree import Element

if TYPE_CHECKING:
    from .content.selection import Selection
    from .records import (
        Block,
        Comment,
        Entry,
        Explanation,
        Image,
        Link,
        Post,
        Product,
        Recipe,
        Section,
        Video,
    )
    from .web.fetcher import Fetcher


class _Settings(TypedDict, total=False):
    lang: str | None
    encoding: str | None
    options: Options | None


class _Keywords(_Settings, total=False):
    url: str | None


class Document:
    """A web page whose properties are computed when first read, then remembered.

    `encoding` is the charset from an HTTP header, and `lang` overrides the page's language.

    >>> doc = Document('<h1>Ferry returns</h1><meta name="author" content="Ada Reed">')
    >>> doc.to_dict(["title", "author"])
    {'title': 'Ferry returns', 'author': ['Ada Reed']}
    """

    def __init__(
        self,
        html: Source | etree._ElementTree,
        *,
        url: str | None = None,
        lang: str | None = None,
        encoding: str | None = None,
        options: Options | None = None,
    ) -> None:
        options = checked_options(options)
        source = checked(html, options.max_bytes)
        self._page = Page(source, str(url) if url else None, lang, encoding, options)

    @classmethod
    def from_file(cls, path: str | PathLike[str], **keywords: Unpack[_Keywords]) -> Self:
        """Read a saved page: HTML, MHTML or a .webarchive, compressed or not."""
        from .source.loading import read_page_file

        page = read_page_file(path, checked_options(keywords.get("options")).max_bytes)
        return cls(page.content, **_completed(keywords, page.url, page.encoding))

    @classmethod
    def from_url(
        cls, url: str, fetcher: Fetcher | None = None, **keywords: Unpack[_Settings]
    ) -> Self:
        """Download a page, or raise `FetchError`."""
        from .web.fetcher import download_page

        response = download_page(url, fetcher, checked_options(keywords.get("options")))
        return cls.from_response(response, **keywords)

    @classmethod
    def from_response(cls, response: object, **keywords: Unpack[_Keywords]) -> Self:
        """Read a response from requests, httpx, Scrapy or `Fetcher.get`.

        A response that `from_url` would refuse, such as a 404, is read with a logged warning.
        """
        body, url, charset, refusal = read_response(response)
        document = cls(body, **_completed(keywords, url, charset))
        if refusal:
            import logging

            logging.getLogger(__name__).warning("%s: %s", document.url or "response", refusal)
            document._page.refusal = refusal
        return document

    @property
    def url(self) -> str | None:
        """The page's address: the one that you gave, or the one at which the download ended."""
        return self._page.url

    @chosen
    def title(self) -> Chooser[str | None]:
        """The headline, without the site's name."""
        from .metadata.title import TITLE

        return TITLE

    @chosen
    def soft_title(self) -> Chooser[str | None]:
        """The title that the page declares for sharing, with only the site's name removed."""
        from .metadata.title import SOFT_TITLE

        return SOFT_TITLE

    @chosen
    def author(self) -> Chooser[list[str]]:
        """The authors' names."""
        from .metadata.author import AUTHOR

        return AUTHOR

    @chosen
    def date(self) -> Chooser[dt.date | None]:
        """The day of first publication, as the publisher wrote it."""
        from .metadata.dates import DATE

        return DATE

    @chosen
    def modified_date(self) -> Chooser[dt.date | None]:
        """The day of the last update."""
        from .metadata.dates import MODIFIED_DATE

        return MODIFIED_DATE

    @chosen
    def published_at(self) -> Chooser[dt.datetime | None]:
        """The time of first publication, if the page gives one, with any zone that it names."""
        from .metadata.dates import PUBLISHED_AT

        return PUBLISHED_AT

    @chosen
    def modified_at(self) -> Chooser[dt.datetime | None]:
        """The time of the last update, if the page gives one, with any zone that it names."""
        from .metadata.dates import MODIFIED_AT

        return MODIFIED_AT

    @chosen
    def publisher(self) -> Chooser[str | None]:
        """The name of the site or publication."""
        from .metadata.publisher import PUBLISHER

        return PUBLISHER

    @chosen
    def copyright(self) -> Chooser[str | None]:
        """Who holds the copyright."""
        from .metadata.publisher import COPYRIGHT

        return COPYRIGHT

    @chosen
    def description(self) -> Chooser[str | None]:
        """The summary that the page declares."""
        from .metadata.basics import DESCRIPTION

        return DESCRIPTION

    @chosen
    def keywords(self) -> Chooser[list[str]]:
        """The declared keywords."""
        from .metadata.basics import KEYWORDS

        return KEYWORDS

    @chosen
    def tags(self) -> Chooser[list[str]]:
        """The page's tags, from its tag links and its metadata."""
        from .metadata.tags import TAGS

        return TAGS

    @chosen
    def lang(self) -> Chooser[str | None]:
        """The language as an ISO 639 code: the one given, else declared, else detected."""
        from .metadata.lang import LANG

        return LANG

    @chosen
    def canonical_link(self) -> Chooser[str | None]:
        """The address that the page gives for itself."""
        from .metadata.basics import CANONICAL_LINK

        return CANONICAL_LINK

    @chosen
    def favicon(self) -> Chooser[str | None]:
        """The address of the site's icon, where the page declares one."""
        from .metadata.basics import FAVICON

        return FAVICON

    @chosen
    def image(self) -> Chooser[str | None]:
        """The lead image: the declared one, else the best one near the headline."""
        from .content.lead_image import LEAD_IMAGE

        return LEAD_IMAGE

    @chosen
    def next_page(self) -> Chooser[str | None]:
        """The address of the next page of the same article, thread or listing."""
        from .metadata.next_page import NEXT_PAGE

        return NEXT_PAGE

    @chosen
    def page_type(self) -> Chooser[str | None]:
        """The kind of page, such as "article", "forum" or "product". An error page has none."""
        from .content.page_type import PAGE_TYPE

        return PAGE_TYPE

    @chosen
    def obstacle(self) -> Chooser[str | None]:
        """Why the page does not show its content, such as "paywall" or "bot_check"."""
        from .content.obstacles import OBSTACLE

        return OBSTACLE

    @chosen
    def product(self) -> Chooser[Product | None]:
        """What the page sells, with the price that a buyer pays now."""
        from .facts.product import PRODUCT

        return PRODUCT

    @chosen
    def recipe(self) -> Chooser[Recipe | None]:
        """The page's recipe: ingredients, steps, time and servings."""
        from .facts.recipe import RECIPE

        return RECIPE

    @chosen
    def categories(self) -> Chooser[list[str]]:
        """The site's sections that the page is filed under."""
        from .metadata.categories import CATEGORIES

        return CATEGORIES

    @chosen
    def license(self) -> Chooser[str | None]:
        """The content's licence, as an address or a name."""
        from .metadata.previews import LICENSE

        return LICENSE

    @chosen
    def feeds(self) -> Chooser[list[str]]:
        """The addresses of the declared RSS, Atom and JSON feeds."""
        from .metadata.previews import FEEDS

        return FEEDS

    @chosen
    def icons(self) -> Chooser[list[Image]]:
        """The declared icons, the largest first."""
        from .metadata.previews import ICONS

        return ICONS

    @chosen
    def video(self) -> Chooser[str | None]:
        """The address of the page's own declared video: a file or a player."""
        from .metadata.previews import VIDEO

        return VIDEO

    @chosen
    def audio(self) -> Chooser[str | None]:
        """The address of the page's own declared sound: a file or a player."""
        from .metadata.previews import AUDIO

        return AUDIO

    @field
    def json_ld(self) -> list[dict[str, Any]]:
        """The page's JSON-LD objects, with `@graph` flattened."""
        return deepcopy(self._page.json_ld)

    @chosen
    def meta(self) -> Chooser[dict[str, list[str]]]:
        """Every `<meta>` value, by lower-case name or property."""
        from .metadata.structured import META

        return META

    @chosen
    def structured_data(self) -> Chooser[list[dict[str, Any]]]:
        """The schema.org items of JSON-LD, microdata and RDFa Lite, in JSON-LD's shape."""
        from .metadata.structured import STRUCTURED_DATA

        return STRUCTURED_DATA

    @chosen
    def main_entity(self) -> Chooser[dict[str, Any] | None]:
        """The item of `structured_data` that the page is about."""
        from .metadata.structured import MAIN_ENTITY

        return MAIN_ENTITY

    @chosen
    def extra(self) -> Chooser[dict[str, str]]:
        """The values that your site rules select under the key `extra`."""
        from .metadata.structured import EXTRA

        return EXTRA

    @field(needs_content=True)
    def text(self) -> str:
        """The main content, without headline, byline, captions and reader comments."""
        from .render.text import render_text

        return render_text(self._selection)

    @field(needs_content=True)
    def markdown(self) -> str:
        """The main content as GitHub-flavoured Markdown."""
        from .render.markdown import render_markdown

        return render_markdown(self._content_page)

    @field(needs_content=True)
    def content_html(self) -> str:
        """The main content as clean, sanitised HTML."""
        from .render.html import render_html

        return render_html(self._content_page)

    @field(needs_content=True)
    def sections(self) -> list[Section]:
        """The main content, cut at its headings."""
        from .render.sections import sections

        return sections(self._content_page)

    @field(needs_content=True)
    def links(self) -> list[Link]:
        """The links in the main content."""
        from .content.media import content_links

        return content_links(self._content_page)

    @field(needs_content=True)
    def images(self) -> list[Image]:
        """The images in the main content, without icons, avatars and tracking pixels."""
        from .content.media import content_images

        return content_images(self._content_page)

    @field(needs_content=True)
    def videos(self) -> list[Video]:
        """The videos in the main content."""
        from .content.media import content_videos

        return content_videos(self._content_page)

    @field(needs_content=True)
    def comments(self) -> list[Comment]:
        """Reader comments, or a thread's replies."""
        from .content.comments import read_comments

        return read_comments(self._content_page)

    @chosen_from_content
    def posts(self) -> Chooser[list[Post]]:
        """A thread's posts, the opening one first, or the reader comments under an article."""
        from .render.posts import POSTS

        return POSTS

    @chosen_from_content
    def entries(self) -> Chooser[list[Entry]]:
        """What a listing lists, such as a category's products. It is empty on an article."""
        from .facts.entries import ENTRIES

        return ENTRIES

    @field(needs_content=True, export=False)
    def blocks(self) -> list[Block]:
        """The main content piece by piece, for your own formatter."""
        from .render.text import public_blocks

        self._page.share_tree()
        return public_blocks(self._selection)

    @field(needs_content=True)
    def confidence(self) -> float:
        """How well `text` is expected to match the true content, from 0 to 1."""
        from .content.confidence import confidence

        return confidence(self._content_page)

    @field(export=False)
    def tree(self) -> Element:
        """The parsed page. Every property reads it, so do not change it."""
        return self._page.share_tree()

    @field(needs_content=True, export=False)
    def top_node(self) -> Element | None:
        """The container of the main content."""
        self._page.share_tree()
        return self._selection.top_node

    def to_markdown(
        self,
        *,
        title: bool = False,
        front_matter: bool = False,
        links: bool = True,
        images: bool = True,
        limit: int | None = None,
        measure: Callable[[str], int] = len,
    ) -> str:
        """Return `markdown`, optionally with title and front matter, or without links or images.

        With `limit`, the result is cut so that its `measure` fits, and is still valid Markdown.

        >>> doc = Document("<h1>Ferry</h1><p>It is back in service. It is four euros a day.</p>")
        >>> doc.to_markdown(title=True, limit=40)
        '# Ferry\\n\\nIt is back in service.'
        """
        from .render.front_matter import front_matter as as_yaml
        from .render.markdown import render_markdown, write_blocks
        from .render.nodes import Node
        from .render.structure import content_tree

        page = self._content_page
        front = as_yaml(self.to_dict(HEAD_FIELDS)) if front_matter else ""
        heading = [Node("h1", [self.title])] if title and self.title else []
        body = (
            self.markdown if links and images else render_markdown(page, links=links, images=images)
        )
        whole = front + "\n\n".join(filter(None, (write_blocks(heading), body)))
        if limit is None:
            return whole
        from .render.chunks import check_size, opening

        check_size("limit", limit, 0, measure)
        if measure(whole) <= limit:
            return whole
        return opening(front, heading + content_tree(page, links, images).nodes, limit, measure)

    def chunks(
        self, size: int = 2000, measure: Callable[[str], int] = len, *, overlap: int = 0
    ) -> list[Section]:
        """The sections, cut so that `measure(markdown)` is at most `size`; each is valid Markdown.

        `overlap` repeats up to that much of the previous chunk of the same section.

        >>> doc = Document("<h1>Ferry</h1><h2 id=fares>Fares</h2><p>It is four euros a day.</p>")
        >>> [(chunk.headings, chunk.anchor) for chunk in doc.chunks(500)]
        [(['Fares'], 'fares')]
        """
        from .render.chunks import chunks

        return chunks(self._content_page, size, measure, overlap)

    def select(self, css: str) -> list[Element]:
        """The elements that match a CSS selector, in document order."""
        from .page.selectors import select

        return select(self.tree, css)

    def explain(self, field: str) -> Explanation:
        """Show where a field's value came from, and which other candidates the page had."""
        from dataclasses import replace

        from .records import Candidate, Explanation

        if field not in (known := explained_fields(type(self))):
            raise ValueError(f"cannot explain {field!r}; try {', '.join(known)}")
        value, built_in = deepcopy(getattr(self, field)), vars(Document).get(field)
        found = Explanation(field, None, [])
        if field == "text":
            from .content.explain import explain_text

            found = explain_text(self._page, Document.text.__get__(self))
        elif isinstance(built_in, chosen):
            found = built_in.explain(self)
        if type(value) is type(found.value) and value == found.value:
            return replace(found, field=field, value=value)
        own = Candidate(value, f"{type(self).__name__}.{field}", score=1.0, note="computed")
        return Explanation(field, value, [own, *found.candidates])

    def to_dict(self, fields: Iterable[str] | None = None) -> dict[str, Any]:
        """Return a new dict that is ready for JSON. Only the named fields are computed."""
        record = {}
        for name in checked_fields(type(self), fields, self._page.options.head_only):
            value = getattr(self, name)
            try:
                record[name] = json_ready(value)
            except TypeError as error:
                raise TypeError(f"cannot export the field {name!r}: {error}") from None
        return record

    @property
    def _content_page(self) -> Page:
        if self._page.options.head_only:
            raise LazyExtractError("the content was not read, because head_only is set")
        return self._page

    @property
    def _selection(self) -> Selection:
        from .content.selection import select_content

        return select_content(self._content_page)

    def __repr__(self) -> str:
        computed = ", ".join(name for name in exported_fields(type(self)) if name in vars(self))
        address = f" {self.url}" if self.url else ""
        return f"<{type(self).__name__}{address}: {computed or 'nothing'} computed>"

    def _repr_html_(self) -> str:
        from .display import card_html

        return card_html(self, self._page)

    def __getstate__(self) -> dict[str, Any]:
        # The values are copied first, since another thread may be adding one. A value that does
        # not pickle, such as an element, is computed again on demand.
        values = vars(self).copy().items()
        return {name: value for name, value in values if name == "_page" or _pickles(value)}


def extract(
    html: Source | etree._ElementTree,
    fields: Iterable[str] | None = None,
    **keywords: Unpack[_Keywords],
) -> dict[str, Any]:
    """Return a page's fields as a dict. This is short for `Document(html).to_dict(fields)`.

    >>> extract("<title>Ferry returns</title>", ["title"])
    {'title': 'Ferry returns'}
    """
    return Document(html, **keywords).to_dict(fields)


def page_of(document: Document) -> Page:
    """Return a document's internal page, which batches and downloads need but users do not."""
    return document._page


def explained_fields(document: type[Document]) -> tuple[str, ...]:
    """The fields that `explain` accepts. `explain("text")` also covers `markdown` and the like."""
    views = set(content_fields(Document)) - {"text", "entries", "posts"}
    return tuple(name for name in exported_fields(document) if name not in views)


def _completed(keywords: _Keywords, url: str | None, encoding: str | None) -> _Keywords:
    """Add the URL and encoding that came with the page, unless the caller gave its own."""
    url, encoding = keywords.get("url") or url, keywords.get("encoding") or encoding
    return keywords | {"url": url, "encoding": encoding}


def _pickles(value: object) -> bool:
    import pickle

    try:
        pickle.dumps(value)
    except (TypeError, AttributeError, pickle.PicklingError):
        return False
    return True
