"""What a run shows while it works, on a terminal or in a notebook."""

import logging
import sys
import warnings
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def is_watched() -> bool:
    return _in_notebook() or bool(sys.stderr and sys.stderr.isatty())


def log_to_stderr() -> None:
    """What `--verbose` does."""
    logging.basicConfig(format="%(name)s: %(message)s")
    logging.getLogger("lazyextract").setLevel(logging.DEBUG)


class Bar:
    def __init__(self, earlier: int, total: int | None) -> None:
        with warnings.catch_warnings(action="ignore"):  # without ipywidgets, a text bar will do
            from tqdm.auto import tqdm

        tqdm.monitor_interval = 0  # no thread of its own, since workers are about to fork
        stays = _in_notebook()  # on a terminal, the closing count takes its place
        self._bar = tqdm(initial=earlier, total=total, unit=" pages", leave=stays, miniters=1)

    def counted(self, jobs: Iterable[T]) -> Iterator[T]:
        """The same jobs. Once they have all been listed, the bar knows its end."""
        total = 0
        for job in jobs:
            total += 1
            yield job
        self._bar.total = total

    def advance(self, counts: str) -> None:
        self._bar.set_postfix_str(counts, refresh=False)
        self._bar.update()

    def clear(self) -> None:
        """Make room for a line of text. The next step draws the bar again."""
        self._bar.clear()

    def close(self) -> None:
        self._bar.close()


def _in_notebook() -> bool:
    return "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")
