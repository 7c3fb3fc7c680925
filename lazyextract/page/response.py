"""HTTP responses of any client library, by duck typing."""

from ..errors import InputError
from .decode import header_charset


def read_response(response: object) -> tuple[bytes, str | None, str | None]:
    """The body, the URL and the header's charset (requests invents one for its `encoding`)."""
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
    return body, str(url) if url else None, header_charset(content_type)
