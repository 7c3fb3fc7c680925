"""An article that is spread over several pages."""

from urllib.parse import urldefrag

from ..document import Document, page_of
from ..urls import host_of, is_web_url
from .addresses import referrer_of
from .fetcher import Fetcher, download_page


def follow_pages(doc: Document, fetcher: Fetcher | None = None, limit: int = 20) -> list[Document]:
    """`doc` and the pages that its `next_page` leads to on the same site, `limit` in all.

    A page that cannot be downloaded raises `FetchError`, so that half an article never passes
    for the whole.
    """
    if limit < 1:
        raise ValueError(f"limit must be at least 1, not {limit!r}")
    fetcher = fetcher or Fetcher()
    first = page_of(doc)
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
        repeated = response.url in seen or response.content == page_of(pages[-1]).source
        if repeated or _site(response.url) != site:
            break
        seen |= {url, response.url}
        referrer = response.as_referrer
        pages.append(
            type(doc).from_response(response, lang=first.given_lang, options=first.options)
        )
    return pages


def _site(url: str | None) -> str:
    return (host_of(url) or "").removeprefix("www.")
