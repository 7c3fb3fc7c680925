"""The command line. This module picks the command, and reports any error in one line."""

import io
import os
import sys
from collections.abc import Sequence

# Nothing slow is imported before `main` is ready for Ctrl-C.
from ..errors import ModelError, RulesError, describe

PAGE_FAILED, WRONG_CALL, INTERRUPTED = 1, 2, 130  # These are the exit statuses.


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        status = _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes standard output once more as it exits, which would report the broken pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (KeyboardInterrupt, Exception) as error:
        if _is_interruption(error):
            print(error_line("interrupted"), file=sys.stderr)
            return INTERRUPTED
        path = error.filename if isinstance(error, OSError) else None
        print(error_line((f"{path}: " if path else "") + describe(error)), file=sys.stderr)
        return WRONG_CALL if isinstance(error, RulesError | ModelError) else PAGE_FAILED
    return status


def error_line(message: str) -> str:
    """Format an error, without control characters by which a server could command the terminal."""
    return "lazyextract: " + "".join(c if c.isprintable() else " " for c in message)


def _run(argv: list[str]) -> int:
    import logging

    logging.captureWarnings(True)  # Dependencies' warnings then show only with --verbose.
    if argv[:1] != ["train"]:
        # If a model or a class imports numpy, its threads would only compete with the workers.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    match argv:
        case [("batch" | "feed" | "sitemap") as command, *rest]:
            from . import batch

            return batch.run(command, rest)
        case ["train", *rest]:
            from . import train

            return train.run(rest)
    from . import single

    return single.run(argv)


def _is_interruption(error: BaseException | None) -> bool:
    """Whether Ctrl-C caused this error. During an import, Python wraps it in another error."""
    while error and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    return error is not None
