"""Defines lazyextract's errors, and describes other errors so that a user can act on them."""

from collections.abc import Iterator
from contextlib import contextmanager


class LazyExtractError(Exception):
    """The base class of every error that lazyextract raises on purpose."""


class InputError(LazyExtractError, ValueError):
    """The input is not HTML, is damaged, or exceeds a limit such as `max_bytes`."""


class RulesError(LazyExtractError):
    """A site rules file cannot be used."""


class ModelError(LazyExtractError):
    """A model file is missing, damaged, or newer than this release."""


class MissingExtraError(LazyExtractError, ImportError):
    """A feature needs a package that only an optional extra installs."""


class FetchError(LazyExtractError):
    """The download of `url` failed because of `cause`; `status` is the HTTP status, if any."""

    def __init__(self, url: str, cause: str, status: int | None = None) -> None:
        super().__init__(url, cause, status)
        self.url = url
        self.cause = cause
        self.status = status

    def __str__(self) -> str:
        return f"{self.url}: {self.cause}"


def describe(error: BaseException) -> str:
    """Return the cause of any error in words for a user, without the name of a file."""
    # When memory runs out, lxml reports an "unknown error" and gives the cause only in its log.
    last = getattr(getattr(error, "error_log", None), "last_error", None)
    if isinstance(error, MemoryError) or getattr(last, "type_name", "") == "ERR_NO_MEMORY":
        return "ran out of memory"
    if isinstance(error, LazyExtractError | OSError):
        return getattr(error, "strerror", None) or str(error)
    return f"{type(error).__name__}: {error}"


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import inside the block into advice on what to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        package = (error.name or "a package").partition(".")[0]
        raise MissingExtraError(
            f'{package} is not installed: run pip install ".[{extra}]" in the lazyextract clone'
        ) from error
