"""A site's robots.txt, read as RFC 9309 says."""

import time

from ..errors import FetchError
from ..extras import needs_extra

MAX_BYTES = 512 * 1024  # the RFC's minimum; what follows is ignored
_LIFETIME = 24 * 3600
_FAILURE_LIFETIME = 60  # a site that was down gets another chance soon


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
        self._rules = Protego.parse(content.decode("utf-8-sig", "replace"))
        self._user_agent = user_agent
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
        return self._rules.crawl_delay(self._user_agent) or 0.0

    def check(self, url: str) -> None:
        if self._failure:
            raise FetchError(url, f"{self._failure}, while reading robots.txt")
        if not self._rules.can_fetch(url, self._user_agent):
            raise DisallowedError(url, "disallowed by robots.txt")
