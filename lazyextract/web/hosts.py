"""What politeness needs to remember about each host."""

import threading
import time
from collections import OrderedDict
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from .robots import Robots

_REMEMBERED = 2000  # hosts; a forgotten one is asked for its robots.txt again


@dataclass
class Host:
    turn: threading.Lock = field(default_factory=threading.Lock)
    """Held during a polite request, so that the host gets one at a time."""
    last_request: float = float("-inf")
    busy_until: float = float("-inf")
    """As the host said itself, with Retry-After."""
    public: bool = True
    robots: dict[str | None, Robots] = field(default_factory=dict)
    """By scheme."""

    def wait_needed(self, pause: float) -> float:
        return max(0, max(self.last_request + pause, self.busy_until) - time.monotonic())


class Hosts:
    """The most recently used hosts."""

    def __init__(self) -> None:
        self._hosts: OrderedDict[str, Host] = OrderedDict()
        self._lock = threading.Lock()

    def of(self, url: str) -> Host:
        key = host_key(url)
        with self._lock:
            host = self._hosts[key] = self._hosts.pop(key) if key in self._hosts else Host()
            if len(self._hosts) > _REMEMBERED:
                self._hosts.popitem(last=False)
        return host


def host_key(url: str) -> str:
    """The host's name, and its port where the URL has one."""
    try:
        return urlsplit(url).netloc.rpartition("@")[2].lower()
    except ValueError:
        return ""
