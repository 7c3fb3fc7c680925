"""Addresses found in a page, made absolute and safe."""

import re
from urllib.parse import urljoin, urlsplit

_SCHEME = re.compile(r"([a-zA-Z][a-zA-Z0-9+.-]*+):")
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")  # browsers ignore these, even inside "java\tscript:"
_SAFE_SCHEMES = {"http", "https", "ftp", "mailto", "tel"}


def absolute(address: str | None, base: str | None) -> str | None:
    """The address resolved against `base`; None if it is empty, malformed or could run script."""
    address = _CONTROL.sub("", address or "").strip()
    if not address:
        return None
    if scheme := _SCHEME.match(address):
        return address if scheme[1].lower() in _SAFE_SCHEMES else None
    try:
        return urljoin(base or "", address)
    except ValueError:
        return None


def is_web_url(address: str | None) -> bool:
    return (address or "")[:8].lower().startswith(("http://", "https://"))


def host_of(url: str | None) -> str | None:
    try:
        return urlsplit(url or "").hostname
    except ValueError:
        return None


def is_home_page(href: str) -> bool:
    """Whether a link leads to the root of a site."""
    return href == "/" or (
        is_web_url(href) and href.rstrip("/").count("/") == 2 and "?" not in href
    )
