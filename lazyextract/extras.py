"""Imports of packages that only an optional extra installs."""

from collections.abc import Iterator
from contextlib import contextmanager

from .errors import LazyExtractError


class MissingExtraError(LazyExtractError, ImportError):
    """A feature needs a package that is not installed."""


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
