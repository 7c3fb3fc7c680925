"""The flags that govern downloads. The HTTP stack is imported only once one is needed."""

from __future__ import annotations

import argparse
import math
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..web.fetcher import Fetcher


def add_download_arguments(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    """Adds the flags that every command has, and returns their group."""
    group = parser.add_argument_group("downloads")
    add = group.add_argument
    add(
        "--timeout",
        type=_positive_seconds,
        default=30.0,
        metavar="SECONDS",
        help="the deadline for one whole download (default: 30)",
    )
    add("--user-agent", type=_header, metavar="NAME", help="how to introduce ourselves to servers")
    add("--insecure", action="store_true", help="do not verify TLS certificates")
    add("--public-only", action="store_true", help="refuse loopback and private addresses")
    add("--follow-pages", action="store_true", help="download and join an article's further pages")
    return group


def fetcher_from(args: argparse.Namespace, **settings: Any) -> Fetcher:
    from ..web.fetcher import Fetcher

    return Fetcher(
        timeout=args.timeout,
        user_agent=args.user_agent,
        verify=not args.insecure,
        public_only=args.public_only,
        **settings,
    )


def seconds(text: str) -> float:
    try:
        if 0 <= float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds")


def _positive_seconds(text: str) -> float:
    if not seconds(text):
        raise argparse.ArgumentTypeError("must be more than 0 seconds")
    return seconds(text)


def _header(text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        raise argparse.ArgumentTypeError(f"{text!r} is not one line of ASCII")
    return text
