"""A link-preview service: an ASGI application that answers /?url=... with JSON.

    pip install httpx uvicorn
    uvicorn link_preview:app             # Run this in the examples folder.
    python link_preview.py URL...        # This prints previews without a server.

It fetches whatever address it is given. Before you open it to others, put it behind a proxy that
refuses your private network.
"""

import asyncio
import json
import sys
from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import parse_qs

import httpx

from lazyextract import Document, LazyExtractError, Options

FIELDS = ["url", "title", "description", "publisher", "image", "icons", "video", "audio"]
MOST_BYTES = 1_000_000  # A page's head is far shorter than this.
SECONDS = 10


async def preview(client: httpx.AsyncClient, url: str) -> dict[str, Any]:
    """Return the page's preview, or the reason why there is none."""
    try:
        async with asyncio.timeout(SECONDS):
            response = await beginning_of(client, url)
        doc = Document.from_response(response, options=Options(head_only=True))
        # Parsing would hold up the other requests, so it runs in a thread.
        return await asyncio.to_thread(doc.to_dict, FIELDS)
    except (httpx.HTTPError, httpx.InvalidURL, TimeoutError, LazyExtractError) as error:
        return {"url": url, "error": str(error) or type(error).__name__}


async def beginning_of(client: httpx.AsyncClient, url: str) -> httpx.Response:
    """Download only the start of the body, because a link may lead to a huge file."""
    async with client.stream("GET", url, follow_redirects=True) as response:
        response.raise_for_status()
        media_type = response.headers.get("content-type", "text/html")
        if "html" not in media_type:
            raise httpx.HTTPError(f"not a web page, but {media_type}")
        body = b""
        async for piece in response.aiter_bytes():
            body += piece
            if len(body) >= MOST_BYTES:
                break
    headers = {"content-type": media_type}
    return httpx.Response(200, headers=headers, content=body[:MOST_BYTES], request=response.request)


async def app(
    scope: dict[str, Any], receive: object, send: Callable[[dict[str, Any]], Awaitable[None]]
) -> None:
    if scope["type"] != "http":
        return
    url = parse_qs(scope["query_string"].decode(errors="replace")).get("url", [""])[0]
    async with httpx.AsyncClient() as client:
        found = await preview(client, url)
    status, headers = 422 if "error" in found else 200, [(b"content-type", b"application/json")]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": json.dumps(found).encode()})


async def main(urls: list[str]) -> None:
    async with httpx.AsyncClient() as client:
        for found in await asyncio.gather(*(preview(client, url) for url in urls)):
            print(json.dumps(found, ensure_ascii=False))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1:]))
