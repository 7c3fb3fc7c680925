"""Looks up host names, and tells public internet addresses from private ones."""

import ipaddress
import socket
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import Any, NamedTuple, TypeVar

from ..urls import host_of

# These IPv6 addresses (mapped and NAT64) stand for the IPv4 address in their last 32 bits.
_IPV4_CARRIERS = [ipaddress.ip_network(net) for net in ("::ffff:0:0/96", "64:ff9b::/96")]
_IPV6_UNICAST = ipaddress.ip_network("2000::/3")
_PROTOCOL_ASSIGNMENTS = ipaddress.ip_network("192.0.0.0/24")  # Older Pythons call it public.
_LOOKUP_TIMEOUT = 10.0

# A host that has answered from a public address counts as public, even if its DNS changes.
recent_public_hosts: deque[str | None] = deque(maxlen=1024)
T = TypeVar("T")


class Address(NamedTuple):
    ip: str
    public: bool


class Referrer(NamedTuple):
    """Describes the remote page that supplied a URL."""

    home: str
    """The URL that the user gave. No other site is sent the user's credentials."""
    private: bool
    """Whether the supplying page is on a private host, and so may lead to other private hosts."""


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
    # The system's resolver takes no timeout, so it runs in a thread that can be abandoned.
    lookup = in_thread(socket.getaddrinfo, host.strip("[]"), port, 0, socket.SOCK_STREAM)
    ips = dict.fromkeys(str(found[4][0]) for found in lookup.result(timeout))
    return [Address(ip, is_public(ip)) for ip in ips]


def referrer_of(url: str | None) -> Referrer:
    """Describe the page at `url` as a referrer. A page of unknown origin counts as public."""
    host = host_of(url)
    if not url or not host or host in recent_public_hosts:
        return Referrer(url or "", private=False)
    try:
        found = resolve(host, None, _LOOKUP_TIMEOUT)
    except (OSError, ValueError):
        return Referrer(url, private=False)
    return Referrer(url, private=not any(address.public for address in found))


def in_thread(function: Callable[..., T], *args: Any) -> Future[T]:
    """Like `ThreadPoolExecutor.submit`, but Ctrl-C does not have to wait for the thread."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(function(*args))
        except BaseException as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return future
