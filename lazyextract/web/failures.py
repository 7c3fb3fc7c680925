"""Describes why a request failed. Users' pickles name these classes, so they must stay here."""

import socket
import ssl
from contextlib import suppress
from http import HTTPStatus
from http.client import IncompleteRead, RemoteDisconnected

from urllib3 import BaseHTTPResponse, Retry, exceptions

from ..errors import FetchError, InputError

_TEMPORARY_STATUSES = {408, 429, 500, 502, 503, 504}


class PassingError(FetchError):
    """A temporary failure, after which the request is worth trying again."""

    retry_after = 0.0


class NotPublicError(FetchError):
    """The host is on a private network, where this request may not go."""


class UnwantedBodyError(FetchError, InputError):
    """The server sent something that is not HTML, is damaged, or is too large."""


def status_failure(url: str, reply: BaseHTTPResponse) -> FetchError:
    try:
        cause = f"HTTP {reply.status} {HTTPStatus(reply.status).phrase}"
    except ValueError:
        cause = f"HTTP {reply.status}"
    if reply.status not in _TEMPORARY_STATUSES:
        return FetchError(url, cause, reply.status)
    wait = 0.0
    with suppress(exceptions.InvalidHeader, ValueError, OverflowError):
        wait = Retry().get_retry_after(reply) or 0.0
    cause += f", retry after {wait:.0f} s" if wait else ""
    failure = PassingError(url, cause, reply.status)
    failure.retry_after = wait
    return failure


def network_failure(url: str, error: BaseException) -> FetchError:
    prefix = "proxy: " if isinstance(error, exceptions.ProxyError) else ""
    while inner := next((arg for arg in error.args if isinstance(arg, Exception)), None):
        error = inner
    match error:
        case ssl.SSLCertVerificationError():
            return FetchError(url, f"{prefix}TLS certificate not trusted: {error.verify_message}")
        case ssl.SSLError():
            return FetchError(url, f"{prefix}TLS failed: {error.reason or error}")
        case socket.gaierror():
            kind = PassingError if error.errno == socket.EAI_AGAIN else FetchError
            return kind(url, f"{prefix}host name not found")
        case IncompleteRead() | RemoteDisconnected() | exceptions.ProtocolError():
            return PassingError(url, f"{prefix}the connection closed before the reply was complete")
        case OSError():
            return PassingError(url, f"{prefix}{error.strerror or error}")
    return FetchError(url, f"{prefix}{type(error).__name__}: {str(error)[:200]!r}")
