"""URLs as a request needs them."""

from urllib.parse import quote

from urllib3.util import Url, parse_url

from ..errors import FetchError
from ..urls import absolute, host_of, is_web_url


def parse_target(url: str) -> Url:
    """Escaped, and without its fragment."""
    if not is_web_url(url):
        raise FetchError(url, "only http:// and https:// URLs can be downloaded")
    try:
        parsed = parse_url(_with_ascii_host(url))
    except ValueError:
        parsed = Url()
    if not parsed.host:
        raise FetchError(url, "not a valid URL")
    return parsed._replace(fragment=None, path=parsed.path or "/")


def redirect_target(url: str, location: str) -> str:
    # Headers arrive as Latin-1, but servers write UTF-8 into this one.
    raw = location.strip().encode("latin-1", "replace")
    if target := absolute(quote(raw, safe="%/:?#[]@!$&'()*+,;=~\\"), url):
        return target
    raise FetchError(url, "redirected to an invalid URL: only http:// and https:// are followed")


def is_same_site(home: str, url: Url) -> bool:
    """The same host and port, and no step down from https."""
    try:
        start = parse_target(home)
    except FetchError:
        return False
    return start.netloc == url.netloc and url.scheme in (start.scheme, "https")


def _with_ascii_host(url: str) -> str:
    host = host_of(url) or ""
    if host.isascii():
        return url
    start = url.lower().index(host)
    return url[:start] + host.encode("idna").decode() + url[start + len(host) :]
