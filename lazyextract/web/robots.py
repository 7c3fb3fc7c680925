"""What a polite crawler knows of each host: its robots.txt (RFC 9309) and its last request."""

import re
import threading
import time
from dataclasses import dataclass, field
from functools import lru_cache
from urllib.parse import urlsplit

from ..errors import FetchError, needs_extra

MAX_BYTES = 512 * 1024  # The RFC asks for at least this much to be read. The rest is ignored.
_MOST_HOSTS = 2000  # Beyond this, the oldest host is forgotten, along with its robots.txt.
_LIFETIME = 24 * 3600
_FAILURE_LIFETIME = 60  # A site that was down is asked again soon.
_OURS, _OTHERS = "ours", "others"
_TOKEN = re.compile(r"[\w.-]*+")
_GROUP_LINE = re.compile(r"\s*+user\s*+-?agent\s*+:?\s*+(\*(?![^\s#])|[\w.-]*+)", re.IGNORECASE)
_COMPATIBLE = re.compile(r"compatible;\s*+([\w.-]++)", re.IGNORECASE)
_COMMENT = re.compile(r"\([^()]*+\)")
# A crawler's User-Agent names these products only to look like a browser.
_BROWSERS = frozenset(
    "mozilla applewebkit gecko chrome chromium safari firefox version mobile edg opr msie".split()
)


class DisallowedError(FetchError):
    """robots.txt forbids the URL."""


class Robots:
    """The rules for one user agent. With a `failure`, they are unknown and nothing is allowed."""

    def __init__(
        self, content: bytes, user_agent: str, *, private: bool = False, failure: str | None = None
    ) -> None:
        with needs_extra("crawl"):
            from protego import Protego

        self.private = private
        """Whether the file came from a private host."""
        token = _product_token(user_agent)
        self._rules = Protego.parse("\n".join(_renamed(line, token) for line in _lines(content)))
        self._failure = failure
        self._expiry = time.monotonic() + (_FAILURE_LIFETIME if failure else _LIFETIME)

    @property
    def stale(self) -> bool:
        return time.monotonic() > self._expiry

    @property
    def sitemaps(self) -> list[str]:
        return list(self._rules.sitemaps)

    @property
    def crawl_delay(self) -> float:
        return self._rules.crawl_delay(_OURS) or 0.0

    def check(self, url: str) -> None:
        if self._failure:
            raise FetchError(url, f"{self._failure}, while reading robots.txt")
        if not self._rules.can_fetch(url, _OURS):
            raise DisallowedError(url, "disallowed by robots.txt")


def _product_token(user_agent: str) -> str:
    """Return the crawler's name in a User-Agent header, in lower case.

    >>> _product_token("Mozilla/5.0 (compatible; Harbour-Bot/1.0)")
    'harbour-bot'
    """
    products = [*_COMPATIBLE.findall(user_agent), *_COMMENT.sub(" ", user_agent).split()]
    names = (_TOKEN.findall(product.lower())[0] for product in products)
    return next((name for name in names if name and name not in _BROWSERS), "lazyextract")


def _lines(content: bytes) -> list[str]:
    """Return the whole lines within the size limit. Half a line would be a different rule."""
    lines = content[: MAX_BYTES + 1].splitlines(keepends=True)
    if len(content) > MAX_BYTES and not lines[-1].endswith((b"\n", b"\r")):
        lines.pop()
    return [line.decode("utf-8-sig", "replace") for line in lines]


def _renamed(line: str, token: str) -> str:
    """Rewrite a User-agent line to say only whether it names this crawler.

    Protego matches names loosely, and would apply the rules for "lazy" to "lazyextract".
    """
    if not (group := _GROUP_LINE.match(line)) or group[1] == "*":
        return "User-agent: *" if group else line
    return f"User-agent: {_OURS if group[1].lower() == token else _OTHERS}"


@dataclass
class Host:
    turn: threading.Lock = field(default_factory=threading.Lock)
    """This is held during a polite request, so that the host gets one at a time."""
    last_request: float = float("-inf")
    busy_until: float = float("-inf")
    """The host asked with Retry-After not to be contacted before this time."""
    public: bool = True
    robots: dict[str | None, Robots] = field(default_factory=dict)
    """The rules for each scheme, http or https."""

    def wait_needed(self, pause: float) -> float:
        return max(0, max(self.last_request + pause, self.busy_until) - time.monotonic())


class Hosts:
    """The most recently used hosts."""

    def __init__(self) -> None:
        self._host = lru_cache(_MOST_HOSTS)(lambda key: Host())
        self._lock = threading.Lock()

    def of(self, url: str) -> Host:
        with self._lock:
            return self._host(host_key(url))


def host_key(url: str) -> str:
    """Return the host's name, with its port if the URL has one."""
    try:
        return urlsplit(url).netloc.rpartition("@")[2].lower()
    except ValueError:
        return ""
