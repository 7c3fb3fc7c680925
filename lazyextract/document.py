"""The lazy facade. Content passes are imported where first read, to keep start-up short."""

from __future__ import annotations

import datetime as dt
from collections.abc import Iterable
from copy import deepcopy
from dataclasses import asdict, is_dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any, Self, TypedDict, Unpack, cast

from lxml import etree

from .errors import LazyExtractError
from .lazy import lazy
from .metadata import fields as metadata
from .names import DATA_FIELDS, METADATA_FIELDS, checked_fields
from .options import Options, checked_options
from .page.page import Page
from .page.response import read_response
from .page.source import Source, checked, read_file
from .page.tree import Element
from .records import Block, Comment, Explanation, Image, Link, Video

if TYPE_CHECKING:
    from .content.selection import Selection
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
        """Read a saved page, gzipped or not."""
        options = checked_options(keywords.get("options"))
        return cls(read_file(path, options.max_bytes), **keywords)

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
        """Read a response from requests, httpx, Scrapy or `Fetcher.get`."""
        body, url, charset = read_response(response)
        keywords["url"] = keywords.get("url") or url
        keywords["encoding"] = keywords.get("encoding") or charset
        return cls(body, **keywords)

    @property
    def url(self) -> str | None:
        """As given, or where the download ended."""
        return self._page.url

    @lazy
    def title(self) -> str | None:
        """The headline, without the site's name."""
        return cast("str | None", metadata.read(self._page, "title"))

    @lazy
    def soft_title(self) -> str | None:
        """The title that the page declares for sharing, with only the site's name removed."""
        return cast("str | None", metadata.read(self._page, "soft_title"))

    @lazy
    def author(self) -> list[str]:
        """The authors' names."""
        return list(metadata.read(self._page, "author"))

    @lazy
    def date(self) -> dt.date | None:
        """The day of first publication, as the publisher wrote it."""
        return cast("dt.date | None", metadata.read(self._page, "date"))

    @lazy
    def modified_date(self) -> dt.date | None:
        """The day of the last update."""
        return cast("dt.date | None", metadata.read(self._page, "modified_date"))

    @lazy
    def published_at(self) -> dt.datetime | None:
        """Only where the page gives a time; aware only where it gives a zone."""
        return cast("dt.datetime | None", metadata.read(self._page, "published_at"))

    @lazy
    def modified_at(self) -> dt.datetime | None:
        """Like `published_at`, for the last update."""
        return cast("dt.datetime | None", metadata.read(self._page, "modified_at"))

    @lazy
    def publisher(self) -> str | None:
        """The name of the site or publication."""
        return cast("str | None", metadata.read(self._page, "publisher"))

    @lazy
    def copyright(self) -> str | None:
        """Who holds the copyright."""
        return cast("str | None", metadata.read(self._page, "copyright"))

    @lazy
    def description(self) -> str | None:
        """The summary that the page declares."""
        return cast("str | None", metadata.read(self._page, "description"))

    @lazy
    def keywords(self) -> list[str]:
        """The declared keywords."""
        return list(metadata.read(self._page, "keywords"))

    @lazy
    def tags(self) -> list[str]:
        """The page's tag links and tag metadata."""
        return list(metadata.read(self._page, "tags"))

    @lazy
    def lang(self) -> str | None:
        """An ISO 639 code without region: as given, else as declared, else detected."""
        return cast("str | None", metadata.read(self._page, "lang"))

    @lazy
    def canonical_link(self) -> str | None:
        """The address that the page gives for itself."""
        return cast("str | None", metadata.read(self._page, "canonical_link"))

    @lazy
    def favicon(self) -> str | None:
        """The address of the site's icon, where the page declares one."""
        return cast("str | None", metadata.read(self._page, "favicon"))

    @lazy
    def image(self) -> str | None:
        """The lead image: the declared one, else the best one in or near the content."""
        declared: str | None = metadata.read(self._page, "image")
        return declared or cast("str | None", self.explain("image").value)

    @lazy
    def next_page(self) -> str | None:
        """The address of the next page of the same article or thread."""
        from .metadata.next_page import next_page

        return next_page(self._page)

    @lazy
    def json_ld(self) -> list[dict[str, Any]]:
        """The page's JSON-LD objects, with `@graph` flattened."""
        return deepcopy(self._page.json_ld)

    @lazy
    def text(self) -> str:
        """The main content, without headline, byline, captions and reader comments."""
        from .render.text import render_text

        return render_text(self._selection)

    @lazy
    def markdown(self) -> str:
        """The main content as GitHub-flavoured Markdown."""
        from .render.markdown import render_markdown

        return render_markdown(self._content_page)

    @lazy
    def content_html(self) -> str:
        """The main content as clean, sanitised HTML."""
        from .render.html import render_html

        return render_html(self._content_page)

    @lazy
    def links(self) -> list[Link]:
        """The links in the main content."""
        from .content.media import content_links

        return content_links(self._content_page)

    @lazy
    def images(self) -> list[Image]:
        """The images in the main content, without icons, avatars and tracking pixels."""
        from .content.media import content_images

        return content_images(self._content_page)

    @lazy
    def videos(self) -> list[Video]:
        """The videos in the main content."""
        from .content.media import content_videos

        return content_videos(self._content_page)

    @lazy
    def comments(self) -> list[Comment]:
        """Reader comments, or a thread's replies."""
        from .content.comments import read_comments

        return read_comments(self._content_page)

    @lazy
    def blocks(self) -> list[Block]:
        """The main content piece by piece, for your own formatter."""
        from .render.text import public_blocks

        return public_blocks(self._selection)

    @lazy
    def confidence(self) -> float:
        """How likely it is that `text` is right, from 0 to 1."""
        from .content.confidence import confidence

        return confidence(self._content_page)

    @lazy
    def tree(self) -> Element:
        """The parsed page. Every property reads it, so do not change it."""
        return self._page.tree

    @lazy
    def top_node(self) -> Element | None:
        """The container of the main content."""
        return self._selection.top_node

    def select(self, css: str) -> list[Element]:
        """The elements that match a CSS selector, in document order."""
        from .page.css import select

        return select(self.tree, css)

    def explain(self, field: str) -> Explanation:
        """Where the value of `text` or a metadata field came from, and what it beat."""
        if field == "text":
            from .content.explain import text_candidates

            return Explanation(field, self.text, text_candidates(self._page, self.text))
        if field not in METADATA_FIELDS:
            raise ValueError(f"cannot explain {field!r}; try text, {', '.join(METADATA_FIELDS)}")
        found = metadata.explain(self._page, field)
        if field == "image" and not found.value and not self._page.options.head_only:
            from .content.lead_image import lead_image_candidates

            if shown := lead_image_candidates(self._page):
                return Explanation(field, shown[0].value, [*shown, *found.candidates])
        return found

    def to_dict(self, fields: Iterable[str] | None = None) -> dict[str, Any]:
        """A fresh dict, ready for JSON, that computes only the named fields."""
        names = checked_fields(fields, self._page.options.head_only)
        return {name: _plain(getattr(self, name)) for name in names}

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
        computed = ", ".join(name for name in DATA_FIELDS if name in vars(self)) or "nothing"
        return f"<Document{f' {self.url}' if self.url else ''}: {computed} computed>"

    def _repr_html_(self) -> str:
        from .render.notebook import card_html

        return card_html(self._page, self.title, self.author, self.date, self.publisher, vars(self))

    def __getstate__(self) -> dict[str, Any]:
        # Elements do not pickle; whatever holds them is computed again on demand.
        return {
            name: value for name, value in vars(self).items() if name in (*DATA_FIELDS, "_page")
        }


def extract(
    html: Source | etree._ElementTree,
    fields: Iterable[str] | None = None,
    **keywords: Unpack[_Keywords],
) -> dict[str, Any]:
    """The eager form of `Document`.

    >>> extract("<title>Ferry returns</title>", ["title"])
    {'title': 'Ferry returns'}
    """
    return Document(html, **keywords).to_dict(fields)


def _plain(value: Any) -> Any:
    if is_dataclass(value) and not isinstance(value, type):
        value = asdict(value)
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return value.isoformat() if isinstance(value, dt.date) else value
