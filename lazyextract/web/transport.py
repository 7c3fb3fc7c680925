"""Makes one HTTP request, with a firm deadline and a check of the address, and reads its body.

urllib3 has no public hook between looking a name up and connecting, so two of its private methods
are overridden here. That is why setup.cfg bounds its version: run tests/web before raising it.
"""

import http.client
import re
import socket
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import Any, cast
from urllib.parse import unquote
from urllib.request import getproxies, proxy_bypass

import urllib3
from urllib3 import BaseHTTPResponse
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.util import Url, parse_url

from ..errors import InputError, MissingExtraError
from ..options import Options
from ..source.checks import refuse_binary
from ..source.compression import decompressed, joined
from ..source.loading import is_partial, media_type_refusal
from ..source.parse import head_end
from . import addresses
from .failures import NotPublicError

_PIECE = 2**16
_HEAD_PIECE = 2**12  # With smaller pieces, little more than the head is read.
_LONGEST_HEAD = 2**20  # Beyond this, searching each piece for the head's end costs too much.
_CHECKED_START = 1024  # A body's type is judged by at most this many bytes.


@dataclass
class Exchange:
    """The limits on one request, and what was learned about its connection."""

    deadline: float
    allow_private: bool
    proxied: bool = False
    public: bool = True
    wire: socket.socket | None = None

    @property
    def time_left(self) -> float:
        return max(self.deadline - time.monotonic(), 0.001)

    @property
    def expired(self) -> bool:
        return time.monotonic() >= self.deadline

    def watch(self, connected: socket.socket) -> None:
        # The socket is duplicated, because TLS takes the original over.
        if self.wire is None:
            self.wire = socket.fromfd(connected.fileno(), socket.AF_INET, socket.SOCK_STREAM)
        if self.expired:
            self.cut()

    def cut(self) -> None:
        """End a read in another thread. A socket's own timeout would restart with every byte."""
        if self.wire:
            with suppress(OSError):
                self.wire.shutdown(socket.SHUT_RDWR)


_exchange: ContextVar[Exchange] = ContextVar("exchange")


class _HeadReader:
    """Reads a reply's status line, and repairs the header lines that follow it.

    The standard library stops at the first malformed header, and would miss a Content-Length or
    Transfer-Encoding after it.
    """

    def __init__(self, file: Any) -> None:
        self._file, self.close = file, file.close
        self._in_headers = False

    def readline(self, limit: int) -> bytes:
        line: bytes = self._file.readline(limit)
        is_status, self._in_headers = not self._in_headers, line not in (b"\r\n", b"\n")
        if is_status or not self._in_headers or not line.endswith(b"\n"):
            return line
        line = line.replace(b"\r", b" ").rstrip() or b" "
        if not line.startswith((b" ", b"\t")):  # An indented line continues the one before it.
            header = re.fullmatch(rb"([!-9;-~]++)\s*+:(.*)", line)
            line = b"%b:%b" % (header.groups() if header else (b"Malformed-Header", line))
        return line + b"\r\n"


class _FinalResponse(http.client.HTTPResponse):
    """Skips every interim reply, such as 103 Early Hints. The base class skips only 100."""

    def begin(self) -> None:
        file, self.fp = self.fp, cast(Any, _HeadReader(self.fp))
        try:
            super().begin()
            while http.HTTPStatus.SWITCHING_PROTOCOLS < self.status < http.HTTPStatus.OK:
                self.headers = cast(Any, None)  # Otherwise begin() would do nothing.
                super().begin()
        finally:
            self.fp = self.fp and file  # It is None if begin() has closed the connection.


class _Connection(HTTPConnection):
    response_class = _FinalResponse
    public = True

    def _new_conn(self) -> socket.socket:
        exchange = _exchange.get()
        found = addresses.resolve(self.host, self.port, exchange.time_left)
        allowed = [a for a in found if a.public or exchange.allow_private or exchange.proxied]
        failure: Exception = _not_public(self.host, found[0].ip)
        for tried, address in enumerate(allowed):
            self.public = address.public
            if not exchange.proxied:
                exchange.public = address.public
            # Connect to the address that was checked, because a second lookup could give another.
            share = exchange.time_left / min(len(allowed) - tried, 3)
            try:
                connected = socket.create_connection((address.ip, self.port), share)
            except OSError as error:
                failure = error
                continue
            connected.settimeout(exchange.time_left)
            connected.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            exchange.watch(connected)
            return connected
        raise failure

    def getresponse(self) -> Any:
        exchange = _exchange.get()
        exchange.watch(self.sock)
        if not exchange.proxied:
            exchange.public = self.public
        return super().getresponse()


class _TLSConnection(_Connection, HTTPSConnection):
    pass


class _Pool(urllib3.HTTPConnectionPool):
    ConnectionCls = _Connection


class _TLSPool(urllib3.HTTPSConnectionPool):
    ConnectionCls = _TLSConnection

    def _validate_conn(self, conn: Any) -> None:
        # The inherited method also warns at each unverified request. The warning is left out,
        # because the user has asked not to verify.
        if conn.is_closed:
            conn.connect()


class Transport:
    """Keeps connections open between requests. Any number of threads may share it."""

    def __init__(self, verify: bool, public_only: bool) -> None:
        self._verify = verify
        self._public_only = public_only
        self._proxies = getproxies()
        self._managers: dict[tuple[str | None, bool], urllib3.PoolManager] = {}

    @contextmanager
    def request(
        self, url: Url, headers: Mapping[str, str], exchange: Exchange
    ) -> Iterator[urllib3.BaseHTTPResponse]:
        """Yield the reply with its body unread. Raises `TimeoutError` at the deadline."""
        proxy = self._proxy_for(url)
        timer = threading.Timer(exchange.time_left, exchange.cut)
        timer.daemon = True
        timer.start()
        token = _exchange.set(exchange)
        reply = None
        try:
            if proxy:
                self._check_behind_proxy(url, exchange)
            reply = self._manager(proxy, exchange.allow_private).urlopen(
                "GET",
                url.url,
                headers=headers,
                timeout=exchange.time_left,
                retries=False,
                redirect=False,
                preload_content=False,
            )
            yield reply
        finally:
            timer.cancel()
            _exchange.reset(token)
            if exchange.wire:
                exchange.wire.close()
            if reply:
                reply.close()  # If the reply was read to its end, the connection stays in the pool.
                reply.release_conn()
        if exchange.expired:  # If a body has no declared length, being cut off looks like its end.
            raise TimeoutError

    def _proxy_for(self, url: Url) -> str | None:
        proxy = self._proxies.get(url.scheme or "") or self._proxies.get("all")
        if not proxy or proxy_bypass(url.netloc or ""):
            return None
        return proxy if "://" in proxy else f"http://{proxy}"

    def _check_behind_proxy(self, url: Url, exchange: Exchange) -> None:
        """The proxy makes the connection, so only a local lookup of the name can be checked."""
        exchange.proxied = True
        try:
            found = addresses.resolve(url.host or "", url.port, exchange.time_left)
        except socket.gaierror:
            if self._public_only:
                raise
            return  # Many networks with a proxy can resolve only their own private names.
        exchange.public = any(address.public for address in found)
        if not exchange.allow_private and (private := [a.ip for a in found if not a.public]):
            raise _not_public(url.url, private[0])

    def _manager(self, proxy: str | None, allow_private: bool) -> urllib3.PoolManager:
        # The pools are separate, so that a restricted request never reuses an unchecked connection.
        key = (proxy, allow_private)
        if key not in self._managers:
            checks = "CERT_REQUIRED" if self._verify else "CERT_NONE"
            settings: dict[str, Any] = {"num_pools": 64, "cert_reqs": checks}
            if proxy:
                login = parse_url(proxy).auth
                headers = urllib3.make_headers(proxy_basic_auth=login and unquote(login))
                settings |= {"proxy_url": proxy, "proxy_headers": headers}
            manager = (urllib3.ProxyManager if proxy else urllib3.PoolManager)(**settings)
            manager.pool_classes_by_scheme = {"http": _Pool, "https": _TLSPool}
            self._managers[key] = manager
        return self._managers[key]


def _not_public(target: str, ip: str) -> NotPublicError:
    return NotPublicError(target, f"{ip} is not a public address")


def read_all(reply: BaseHTTPResponse, max_bytes: int) -> bytes:
    body = read_start(reply, max_bytes)
    _refuse_size(body, max_bytes)
    return body


def read_start(reply: BaseHTTPResponse, length: int) -> bytes:
    """Return at most `length` + 1 bytes. The extra byte shows that the body goes on."""
    return joined(body_pieces(reply), length)


def read_page(reply: BaseHTTPResponse, options: Options) -> bytes:
    """Stop at the first bytes if they are not HTML, and after the head if only that is needed."""
    body = bytearray()
    for piece in body_pieces(reply, _HEAD_PIECE if options.head_only else _PIECE):
        body += piece
        if len(body) - len(piece) < _CHECKED_START:
            refuse_binary(bytes(body[:64]))
            if refusal := media_type_refusal(reply.headers.get("Content-Type", ""), body):
                raise InputError(refusal)
        if options.head_only and len(body) < _LONGEST_HEAD and (end := head_end(bytes(body))):
            _refuse_size(body[:end], options.max_bytes)
            return bytes(body[:end])
        _refuse_size(body, options.max_bytes)
    return bytes(body)


def body_pieces(reply: BaseHTTPResponse, size: int = _PIECE) -> Iterator[bytes]:
    """Yield the body as it arrives. urllib3's decompression would accept a cut-off stream."""
    if is_partial(reply.status, reply.headers.get("Content-Range")):
        raise InputError("the server sent only a part (HTTP 206)")
    pieces = iter(partial(reply.read1, size, decode_content=False), b"")
    try:
        yield from decompressed(pieces, reply.headers.get("Content-Encoding", ""))
    except InputError as error:
        raise InputError(f"the compressed reply is damaged ({error})") from error
    except MissingExtraError as error:  # This coding was not requested, so only this page fails.
        raise InputError(f"the compressed reply cannot be read: {error}") from error


def _refuse_size(body: bytes | bytearray, max_bytes: int) -> None:
    if len(body) > max_bytes:
        raise InputError(f"the download is larger than max_bytes ({max_bytes:,} bytes)")
