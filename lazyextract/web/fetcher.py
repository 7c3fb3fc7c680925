"""Downloads pages within limits of time and size, and politely if there are many."""

import logging
import math
import re
import time
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from http.client import HTTPException
from http.cookiejar import CookieJar
from urllib.parse import quote, unquote_to_bytes
from urllib.request import Request

from urllib3 import BaseHTTPResponse, HTTPHeaderDict, make_headers
from urllib3.exceptions import HTTPError
from urllib3.util import Url, parse_url

from ..errors import FetchError, InputError
from ..options import Options
from ..page.page import Page
from ..source.compression import readable_codings
from ..source.decode import header_charset
from ..source.loading import media_type_refusal
from ..urls import absolute, host_of, is_web_url
from ..version import __version__
from . import failures, robots
from .addresses import Referrer, recent_public_hosts
from .failures import NotPublicError, PassingError, UnwantedBodyError
from .robots import Hosts, Robots
from .transport import Exchange, Transport, read_all, read_page, read_start

logger = logging.getLogger(__name__)

BodyReader = Callable[[BaseHTTPResponse], bytes]

_MAX_REDIRECTS = 10
_REDIRECTS = {301, 302, 303, 307, 308}
_REFRESH = re.compile(rb"""http-equiv\s*+=\s*+["']?\s*+refresh""", re.IGNORECASE)
_REFRESH_REACH = 2**17  # A `<meta>` refresh is looked for in this many bytes.
_FIRST_BACK_OFF = 0.5  # This wait, in seconds, doubles with each retry.
_BATCH_DELAY = 1.0  # A batch waits this many seconds between requests to one public host.
_LONGEST_CRAWL_DELAY = 600  # If robots.txt asks for more seconds than this, the pages fail.
_ANONYMOUS_HEADERS = ("user-agent", "accept", "accept-encoding", "accept-language", "from")


@dataclass(frozen=True, slots=True)
class Response:
    """A finished download. `url` is where it ended."""

    url: str
    status: int
    headers: Mapping[str, str]
    content: bytes = field(repr=False)
    as_referrer: Referrer = field(repr=False)


@dataclass
class _Download:
    """The state that the redirects and retries of one download share."""

    read: BodyReader
    obey_robots: bool
    time_left: float
    follows_refresh: bool = False
    retries_done: int = 0
    cookies: CookieJar = field(default_factory=CookieJar)


class Fetcher:
    """Downloads over http and https. Threads may share one.

    `timeout` is the deadline in seconds for a whole download, with its redirects and retries.
    `delay` is the pause between requests to one host. With `obey_robots` and `delay` left at
    None, a batch obeys robots.txt and pauses for a second, while a single download does neither.
    `public_only` refuses loopback and private addresses, for URLs that come from strangers.
    """

    def __init__(
        self,
        *,
        timeout: float = 30.0,
        user_agent: str | None = None,
        headers: Mapping[str, str] | None = None,
        retries: int = 2,
        delay: float | None = None,
        obey_robots: bool | None = None,
        verify: bool = True,
        public_only: bool = False,
    ) -> None:
        if not 0 < timeout < math.inf:
            raise ValueError(f"timeout must be a positive number of seconds, not {timeout!r}")
        if retries < 0 or not 0 <= (delay or 0) < math.inf:
            raise ValueError(f"retries and delay must be 0 or more, not {retries!r} and {delay!r}")
        self._timeout = timeout
        self._retries = retries
        self._delay = delay
        self._obey_robots = obey_robots
        self._public_only = public_only
        self._in_batch = False
        self._headers = HTTPHeaderDict(make_headers(accept_encoding=readable_codings()))
        self._headers["User-Agent"] = f"lazyextract/{__version__}"
        self._headers["Accept"] = "text/html,application/xhtml+xml,*/*;q=0.8"
        self._headers.update(headers or {})
        if user_agent:
            self._headers["User-Agent"] = user_agent
        self._transport = Transport(verify, public_only)
        self._hosts = Hosts()

    def get(self, url: str) -> Response:
        """Download anything of up to 64 MB, or raise `FetchError`."""
        read = partial(read_all, max_bytes=Options.max_bytes)
        return fetch(url, self, read, follows_refresh=True)

    def _robots(self, url: str, referrer: Referrer | None) -> Robots:
        target = parse_target(url)
        known = self._hosts.of(target.url).robots
        if target.scheme not in known or known[target.scheme].stale:
            address = target._replace(path="/robots.txt", query=None).url
            known[target.scheme] = self._download_robots(address, referrer)
        return known[target.scheme]

    def _download_robots(self, url: str, referrer: Referrer | None) -> Robots:
        user_agent = self._headers["User-Agent"]
        download = _Download(partial(read_start, length=robots.MAX_BYTES), False, self._timeout)
        try:
            response = self._follow(url, referrer, download)
        except NotPublicError:
            raise  # This is not remembered, because the user may later name the host directly.
        except FetchError as error:
            # A client error or endless redirects mean that the site has no rules.
            unknown = not error.status or error.status >= 500 or error.status == 429
            return Robots(b"", user_agent, failure=error.cause if unknown else None)
        return Robots(response.content, user_agent, private=response.as_referrer.private)

    def _follow(self, url: str, referrer: Referrer | None, download: _Download) -> Response:
        address = url = str(url).strip()
        try:
            for _ in range(_MAX_REDIRECTS + 1):
                response = self._retrying(parse_target(address), referrer, download)
                if response.status in _REDIRECTS:
                    address = _redirect_target(response.url, response.headers["Location"])
                elif download.follows_refresh and (target := _refresh_target(response)):
                    address = target
                else:
                    return response
                referrer = response.as_referrer
        except FetchError as error:
            where = f" (redirected to {address[:200]!r})" if address != url else ""
            raise type(error)(url, error.cause + where, error.status) from error.__cause__
        raise FetchError(url, f"more than {_MAX_REDIRECTS} redirects", response.status)

    def _retrying(self, url: Url, referrer: Referrer | None, download: _Download) -> Response:
        crawl_delay = 0.0
        if download.obey_robots:
            rules = self._robots(url.url, referrer)
            rules.check(url._replace(auth=None).url)
            crawl_delay = rules.crawl_delay
        while True:
            try:
                with self._turn(url.url, crawl_delay):
                    return self._request(url, referrer, download)
            except PassingError as error:
                wait = max(error.retry_after, _FIRST_BACK_OFF * 2**download.retries_done)
                if download.retries_done >= self._retries or wait >= download.time_left:
                    held = min(error.retry_after, self._timeout)
                    self._hosts.of(url.url).busy_until = time.monotonic() + held
                    raise
                logger.info("%s; trying again in %.1f s", error, wait)
                download.retries_done += 1
                download.time_left -= wait
                time.sleep(wait)

    @contextmanager
    def _turn(self, url: str, crawl_delay: float) -> Iterator[None]:
        """Wait until the host may be asked again. This does not count towards the deadline."""
        if not (self._in_batch or self._delay or crawl_delay):
            yield
            return
        if crawl_delay > _LONGEST_CRAWL_DELAY:
            raise FetchError(url, f"robots.txt asks for {crawl_delay:.0f} s between requests")
        host = self._hosts.of(url)
        with host.turn:
            usual = _BATCH_DELAY if self._in_batch and host.public else 0.0
            delay = usual if self._delay is None else self._delay
            time.sleep(host.wait_needed(max(delay, crawl_delay)))
            yield

    def _request(self, url: Url, referrer: Referrer | None, download: _Download) -> Response:
        login, url = url.auth, url._replace(auth=None)
        home = referrer.home if referrer else url.url
        headers = self._headers_for(url, home)
        if login:
            headers["Authorization"] = f"Basic {b64encode(unquote_to_bytes(login)).decode()}"
        request = Request(url.url)
        download.cookies.add_cookie_header(request)
        if cookies := request.get_header("Cookie"):
            headers["Cookie"] = "; ".join([*headers.getlist("Cookie"), cookies])
        allow_private = not self._public_only and (referrer is None or referrer.private)
        exchange = Exchange(time.monotonic() + download.time_left, allow_private)
        try:
            with self._transport.request(url, headers, exchange) as reply:
                logger.debug("GET %s: %d", url, reply.status)
                # Some sites redirect until they see the cookie that they have just set.
                download.cookies.extract_cookies(reply, request)  # type: ignore[arg-type]
                if reply.status in _REDIRECTS and "Location" in reply.headers:
                    content = b""
                elif 200 <= reply.status < 300:
                    content = download.read(reply)
                else:
                    raise failures.status_failure(url.url, reply)
        except InputError as error:
            raise UnwantedBodyError(url.url, str(error)) from None
        except (HTTPError, HTTPException, OSError, ValueError) as error:
            if exchange.expired:
                raise FetchError(url.url, f"timed out after {self._timeout:g} s") from error
            raise failures.network_failure(url.url, error) from error
        finally:
            download.time_left = exchange.time_left
            host = self._hosts.of(url.url)
            host.last_request, host.public = time.monotonic(), exchange.public
        if exchange.public:
            recent_public_hosts.append(host_of(url.url))
        as_referrer = Referrer(home, private=not exchange.public)
        return Response(url.url, reply.status, reply.headers, content, as_referrer)

    def _headers_for(self, url: Url, home: str) -> HTTPHeaderDict:
        """Only the site that the user named gets the user's own headers, which may be secrets."""
        if _is_same_site(home, url):
            return self._headers.copy()
        pairs = self._headers.items()
        return HTTPHeaderDict({k: v for k, v in pairs if k.lower() in _ANONYMOUS_HEADERS})


# These functions are not methods, because they would then be part of the public interface.


def for_batch(fetcher: Fetcher) -> Fetcher:
    """Return a copy that shares connections and hosts, and is polite unless the user opted out."""
    view = copy(fetcher)
    view._in_batch = True
    view._obey_robots = fetcher._obey_robots is not False
    return view


def fetch(
    url: str,
    fetcher: Fetcher,
    read: BodyReader,
    referrer: Referrer | None = None,
    follows_refresh: bool = False,
) -> Response:
    """Download a URL, and let the function `read` take as much of the body as it needs.

    `referrer` is the page that supplied the URL, or None if the user gave it.
    """
    download = _Download(read, bool(fetcher._obey_robots), fetcher._timeout, follows_refresh)
    return fetcher._follow(url, referrer, download)


def robots_of(url: str, fetcher: Fetcher) -> Robots:
    """Return the robots.txt of a site that the user named."""
    return fetcher._robots(url, None)


def download_page(
    url: str, fetcher: Fetcher | None, options: Options, referrer: Referrer | None = None
) -> Response:
    """Like `Fetcher.get`, but accept only HTML, and read only as much as `options` ask for."""
    read = partial(read_page, options=options)
    return fetch(url, fetcher or Fetcher(), read, referrer, follows_refresh=True)


def parse_target(url: str) -> Url:
    """Return the URL as a request needs it: escaped, and without its fragment."""
    if not is_web_url(url):
        raise FetchError(url, "only http:// and https:// URLs can be downloaded")
    try:
        parsed = parse_url(_with_ascii_host(url))
    except ValueError:
        parsed = Url()
    if not parsed.host:
        raise FetchError(url, "not a valid URL")
    return parsed._replace(fragment=None, path=parsed.path or "/")


def _redirect_target(url: str, location: str) -> str:
    # Headers arrive as Latin-1, but servers write UTF-8 into this one.
    raw = location.strip().encode("latin-1", "replace")
    if target := absolute(quote(raw, safe="%/:?#[]@!$&'()*+,;=~\\"), url):
        return target
    raise FetchError(url, "redirected to an invalid URL: only http:// and https:// are followed")


def _refresh_target(response: Response) -> str | None:
    """Return the address to which a `<meta>` refresh sends the browser at once, if any."""
    start = response.content[:_REFRESH_REACH]
    content_type = response.headers.get("Content-Type", "")
    if not _REFRESH.search(start) or media_type_refusal(content_type, start):
        return None
    from ..content.obstacles import refresh

    found = refresh(Page(start, response.url, encoding=header_charset(content_type)))
    return found[1] if found and not found[0] and is_web_url(found[1]) else None


def _is_same_site(home: str, url: Url) -> bool:
    """Whether the URL has the same host and port as `home`, and does not go from https to http."""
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
