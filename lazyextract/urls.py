"""Makes the addresses in a page absolute and safe.

They are resolved by https://url.spec.whatwg.org, as in a browser, but keep their spelling: no
letter is percent-encoded or put in lower case. `urljoin` follows an older standard and folds `//`.
"""

import re
from functools import lru_cache
from urllib.parse import urlsplit

from .lazy import lazy_pattern

LONGEST_URL = 4000  # Browsers and servers give up on addresses with many more characters.
_PARTS = re.compile(r"(?:([a-zA-Z][a-zA-Z0-9+.-]*+):)?([^?#]*+)(.*)", re.DOTALL)
# Most addresses match this: they are already absolute, or need only the base's origin in front.
_USUAL = re.compile(r"(https?://[a-z0-9.-]++)?/(?!/)[!-\[\]-~]*+")
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")  # Browsers ignore these, even inside "java\tscript:".
_C1_CONTROL = re.compile(r"[\x80-\x9f]")  # Terminals obey these, so they are percent-encoded.
_IMAGE_FILE = lazy_pattern(r"\.(?:jpe?g|png|gif|webp|avif|svg)(?![a-z])", re.IGNORECASE)
_SCHEMES_WITH_HOST = {"http", "https", "ftp"}
_OTHER_SAFE_SCHEMES = {"mailto", "tel"}
# Country domains that are sold to the whole world say nothing about a site's readers.
_GENERIC_DOMAINS = ("ai", "cc", "co", "fm", "io", "me", "tv")


def absolute(address: str | None, base: str | None) -> str | None:
    """Resolve an address against `base`. One that is empty, malformed or a script gives None."""
    address = address or ""
    if (usual := _USUAL.fullmatch(address)) and "/." not in address and "/%2" not in address:
        return address if usual[1] else _base_parts(base or "")[1] + address
    address = (address if address.isprintable() else _CONTROL.sub("", address)).strip()
    if not address:
        return None
    if not address.isascii():
        address = _C1_CONTROL.sub(lambda found: f"%C2%{ord(found[0]):X}", address)
    scheme, path, ending = _split(address)
    if scheme and scheme.lower() not in _SCHEMES_WITH_HOST:
        return address if scheme.lower() in _OTHER_SAFE_SCHEMES else None
    base_scheme, origin, base_path, base_query = _base_parts(base or "")
    if path.startswith("//") or (scheme and scheme.lower() != base_scheme):
        host, slash, path = path.lstrip("/").partition("/")
        if not host or ("[" in host) != ("]" in host):
            return None
        scheme = scheme or base_scheme
        origin, path = f"{scheme}://{host}" if scheme else f"//{host}", slash + path
    elif not origin and not base_path:
        return address
    elif not path:
        path, ending = base_path, ending if ending.startswith("?") else base_query + ending
    elif not path.startswith("/"):
        path = f"{base_path.rpartition('/')[0]}/{path}"
    return origin + _without_dot_segments(path) + ending


def _split(address: str) -> tuple[str, str, str]:
    """The scheme, what follows it, and the query with the fragment."""
    parts = _PARTS.match(address)
    assert parts, "every part is optional"
    return parts[1] or "", parts[2].replace("\\", "/"), parts[3]


@lru_cache(maxsize=64)
def _base_parts(base: str) -> tuple[str, str, str, str]:
    """The scheme, origin, path and query of a base. They are empty if it is not a usable one."""
    scheme, path, ending = _split(base.strip())
    if not path.startswith("//"):
        return "", "", path if path.startswith("/") and not scheme else "", ""
    host, slash, path = path[2:].partition("/")
    origin = f"{scheme}://{host}" if scheme else f"//{host}"
    return scheme.lower(), origin, slash + path, ending.partition("#")[0]


def _without_dot_segments(path: str) -> str:
    if "/." not in path and "/%2" not in path:
        return path
    kept: list[str] = []
    for segment in path.split("/")[1:]:
        dots = segment.lower().replace("%2e", ".")
        if dots == "..":
            del kept[-1:]
        elif dots != ".":
            kept.append(segment)
    return "/" + "/".join([*kept, ""] if dots in (".", "..") else kept)


def is_web_url(address: str | None) -> bool:
    return (address or "")[:8].lower().startswith(("http://", "https://"))


def leads_away(href: str) -> bool:
    """Whether a link opens another page."""
    return bool(href) and not href.startswith(("#", "javascript:", "mailto:", "tel:"))


def is_image_file(address: str) -> bool:
    return _IMAGE_FILE.search(address) is not None


@lru_cache(maxsize=64)
def host_of(url: str | None) -> str | None:
    try:
        return urlsplit(url or "").hostname
    except ValueError:
        return None


def country_domain(url: str | None) -> str:
    """The top-level domain if it stands for a country, and else an empty string."""
    domain = (host_of(url) or "").rpartition(".")[2]
    return domain if len(domain) == 2 and domain not in _GENERIC_DOMAINS else ""


def is_home_page(href: str) -> bool:
    """Whether a link leads to the root of a site."""
    return href == "/" or (
        is_web_url(href) and href.rstrip("/").count("/") == 2 and "?" not in href
    )
