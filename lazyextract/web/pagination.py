"""An article that is spread over several pages."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import urldefrag

from ..document import Document
from ..page.urls import host_of, is_web_url
from .addresses import referrer_of
from .fetcher import Fetcher, download_page

_JOINED_TEXT = ("text", "markdown", "content_html")
_JOINED_LISTS = ("links", "images", "videos", "comments")


def follow_pages(doc: Document, fetcher: Fetcher | None = None, limit: int = 20) -> list[Document]:
    """`doc` and the pages that its `next_page` leads to on the same site, `limit` in all.

    A page that cannot be downloaded raises `FetchError`, so that half an article never passes
    for the whole.
    """
    if limit < 1:
        raise ValueError(f"limit must be at least 1, not {limit!r}")
    fetcher = fetcher or Fetcher()
    first = doc._page
    site = _site(first.address or doc.next_page)
    pages = [doc]
    seen = {urldefrag(first.address or "").url}
    referrer = None
    while len(pages) < limit:
        url = pages[-1].next_page
        if not url or url in seen or not is_web_url(url) or _site(url) != site:
            break
        referrer = referrer or referrer_of(doc.url)
        response = download_page(url, fetcher, first.options, referrer)
        # Past the last page, sites redirect to the first or serve the last one again.
        repeated = response.url in seen or response.content == pages[-1]._page.source
        if repeated or _site(response.url) != site:
            break
        seen |= {url, response.url}
        referrer = response.as_referrer
        pages.append(Document.from_response(response, lang=first.given_lang, options=first.options))
    return pages


def join_pages(record: dict[str, Any], further: Iterable[Document]) -> dict[str, Any]:
    """The first page's record, with the content of the further pages added."""
    joined = dict(record)
    names = [name for name in (*_JOINED_TEXT, *_JOINED_LISTS) if name in record]
    for page in further:
        for name, value in page.to_dict(names).items():
            if name in _JOINED_LISTS:
                joined[name] = joined[name] + [item for item in value if item not in joined[name]]
            else:
                joined[name] = "\n\n".join(filter(None, (joined[name], value)))
    return joined


def _site(url: str | None) -> str:
    return (host_of(url) or "").removeprefix("www.")
