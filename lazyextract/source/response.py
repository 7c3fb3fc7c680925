"""HTTP responses of any client library, by duck typing."""

import re

from ..errors import InputError
from .decode import header_charset


def read_response(response: object) -> tuple[bytes, str | None, str | None, str | None]:
    """The body, the URL, the header's charset, and why it is no page, if it is none."""
    bodies = (getattr(response, name, None) for name in ("content", "body", "data"))
    body = next((body for body in bodies if isinstance(body, bytes)), None)
    if body is None:
        raise InputError(f"expected a response with a body of bytes, got {type(response).__name__}")
    try:
        url = getattr(response, "url", None)
    except RuntimeError:  # httpx, for a response that was built without a request
        url = None
    headers = getattr(response, "headers", None) or {}
    content_type = headers.get("Content-Type") or headers.get("content-type")
    if isinstance(content_type, bytes):
        content_type = content_type.decode("latin-1")
    status = getattr(response, "status_code", None) or getattr(response, "status", None)
    if isinstance(status, int) and not 200 <= status < 300:
        refusal: str | None = f"the server answered with HTTP {status}, not with the page"
    else:
        refusal = media_type_refusal(content_type or "", body)
    # From the header, since requests invents a charset for its `encoding`.
    return body, str(url) if url else None, header_charset(content_type), refusal


def is_partial(status: int | str, content_range: str | None) -> bool:
    """Some servers answer 206 Partial Content with the whole, which its range then shows."""
    span = re.search(r"\b0-(\d{1,18})/(\d{1,18})", content_range or "")
    return str(status) == "206" and not (span and int(span[1]) + 1 == int(span[2]))


def media_type_refusal(content_type: str, start: bytes | bytearray) -> str | None:
    """Why a reply with this Content-Type and these first bytes is no page."""
    media_type = content_type.partition(";")[0].strip().lower()
    # Servers mislabel pages, so a body that opens with a tag gets the benefit of the doubt.
    if media_type and "html" not in media_type and media_type != "text/plain":
        opening = start.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")
        if opening and not opening.startswith(b"<"):
            return f"the server sent {media_type[:80]}, not HTML"
    return None
