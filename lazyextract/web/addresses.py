"""Which addresses are on the public internet, and who may lead us to the others."""

import ipaddress
import socket
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import Any, NamedTuple, TypeVar

from ..urls import host_of

# IPv6 addresses that stand for the IPv4 address in their last 32 bits: mapped, and NAT64.
_IPV4_CARRIERS = [ipaddress.ip_network(net) for net in ("::ffff:0:0/96", "64:ff9b::/96")]
_IPV6_UNICAST = ipaddress.ip_network("2000::/3")
_PROTOCOL_ASSIGNMENTS = ipaddress.ip_network("192.0.0.0/24")  # public to older Pythons
_LOOKUP_TIMEOUT = 10.0

# A host that has served us from a public address stays public, whatever its DNS says next.
recent_public_hosts: deque[str | None] = deque(maxlen=1024)


class Address(NamedTuple):
    ip: str
    public: bool


class Referrer(NamedTuple):
    """How we came by a URL that a remote page supplied."""

    home: str
    """The URL that the user gave. No other site is sent the user's credentials."""
    private: bool
    """Whether the supplying page is on a private host, and so may lead to others."""


def is_public(ip: str) -> bool:
    """Whether this IP address is an ordinary one on the internet.

    >>> is_public("10.0.0.1"), is_public("::ffff:127.0.0.1")
    (False, False)
    """
    address = ipaddress.ip_address(ip)
    if isinstance(address, ipaddress.IPv6Address):
        if any(address in carrier for carrier in _IPV4_CARRIERS):
            address = ipaddress.IPv4Address(address.packed[-4:])
        elif address.sixtofour:
            address = address.sixtofour
        elif address not in _IPV6_UNICAST:
            return False
    return address.is_global and not address.is_multicast and address not in _PROTOCOL_ASSIGNMENTS


def resolve(host: str, port: int | None, timeout: float) -> list[Address]:
    # The system's resolver takes no timeout, so it is left behind in its thread.
    lookup = in_thread(socket.getaddrinfo, host.strip("[]"), port, 0, socket.SOCK_STREAM)
    ips = dict.fromkeys(str(found[4][0]) for found in lookup.result(timeout))
    return [Address(ip, is_public(ip)) for ip in ips]


def referrer_of(url: str | None) -> Referrer:
    """The standing of a page that came from `url`. One of unknown origin counts as public."""
    host = host_of(url)
    if not url or not host or host in recent_public_hosts:
        return Referrer(url or "", private=False)
    try:
        found = resolve(host, None, _LOOKUP_TIMEOUT)
    except (OSError, ValueError):
        return Referrer(url, private=False)
    return Referrer(url, private=not any(address.public for address in found))


T = TypeVar("T")


def in_thread(function: Callable[..., T], *args: Any) -> Future[T]:
    """Like `ThreadPoolExecutor.submit`, whose threads Ctrl-C would have to wait for."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(function(*args))
        except BaseException as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return future
