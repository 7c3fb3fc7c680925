"""Downloads what a document links to: its further pages, and the first bytes of its images."""

import logging
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from urllib.parse import urldefrag

from urllib3 import BaseHTTPResponse

from ..content.lead_image import LEAD_IMAGE
from ..document import Document, page_of
from ..errors import FetchError, needs_extra
from ..metadata.basics import IMAGE
from ..records import Image
from ..urls import host_of, is_web_url
from .addresses import Referrer, referrer_of
from .fetcher import Fetcher, download_page, fetch
from .transport import body_pieces

logger = logging.getLogger(__name__)
_MOST_PROBES = 10  # This many declared images are tried, and as many of the content's.
_PIECE = 4096
_LONGEST_HEADER = 2**19  # A JPEG may open with a thumbnail and a colour profile.
_SHORTEST_SIDE = 120  # An image with fewer pixels on a side is an icon, an avatar or a button.
_WIDEST_RATIO = 3.5  # This lies between a panorama (3) and the squarest common banner (970 x 250).
_DECORATION_NAME = re.compile(r"(?<![a-z])(?:logo|favicon|sprite|avatar|placeholder)s?(?![a-z])")


def follow_pages(doc: Document, fetcher: Fetcher | None = None, limit: int = 20) -> list[Document]:
    """Return `doc` and the pages that `next_page` leads to on its site, at most `limit` in all.

    A page that cannot be downloaded raises `FetchError`, so that half an article never passes
    for the whole. Each page has its own `text`, `entries` and `posts`.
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
        page = type(doc).from_response(response, lang=first.given_lang, options=first.options)
        pages.append(page)
    return pages


def _site(url: str | None) -> str:
    return (host_of(url) or "").removeprefix("www.")


def probe_image(doc: Document, fetcher: Fetcher | None = None) -> Image | None:
    """Return the lead image with its real size, or None. Only each image's start is downloaded.

    A declared image wins unless it is a logo, a banner, tiny or gone. Otherwise the largest of the
    content's images wins, with a preference for early ones.
    """
    with needs_extra("crawl"):
        import imagesize  # noqa: F401

    fetcher = fetcher or Fetcher()
    page, referrer = page_of(doc), referrer_of(doc.url)
    shown = {} if page.options.head_only else {image.src: image for image in doc.images}
    declared = _worth_probing(found.value for found in IMAGE.explain(page).candidates)
    for src in declared:
        if image := _measured(shown.get(src, Image(src)), fetcher, referrer):
            return image
    if page.options.head_only:
        return None
    nearby = [*(one.value for one in LEAD_IMAGE.explain(page).candidates if one.score), *shown]
    best, best_score = None, 0.0
    for rank, src in enumerate(_worth_probing(s for s in nearby if s not in declared), 1):
        if image := _measured(shown.get(src, Image(src)), fetcher, referrer):
            score = (image.width or 0) * (image.height or 0) / rank
            if score > best_score:
                best, best_score = image, score
    return best


def _worth_probing(sources: Iterable[str]) -> list[str]:
    return [
        src
        for src in dict.fromkeys(sources)
        if is_web_url(src) and not _DECORATION_NAME.search(src.rpartition("/")[2].lower())
    ][:_MOST_PROBES]


def _measured(image: Image, fetcher: Fetcher, referrer: Referrer) -> Image | None:
    """Return the image with its real size, unless it is too small, too narrow or missing."""
    try:
        size = _size(fetch(image.src, fetcher, _read_header, referrer).content)
    except FetchError as error:
        logger.info("%s", error)
        return None
    if not size or min(size) < _SHORTEST_SIDE or max(size) > _WIDEST_RATIO * min(size):
        return None
    return replace(image, width=size[0], height=size[1])


def _read_header(reply: BaseHTTPResponse) -> bytes:
    start = bytearray()
    for piece in body_pieces(reply, _PIECE):
        start += piece
        if len(start) > _LONGEST_HEADER or (len(start) >= _PIECE and _size(bytes(start))):
            break
    return bytes(start)


def _size(start: bytes) -> tuple[int, int] | None:
    import imagesize

    # imagesize raises a different error for each format that is cut short.
    with suppress(Exception):
        width, height = imagesize.get(BytesIO(start))
        if width > 0 and height > 0:
            return int(width), int(height)
    return None
