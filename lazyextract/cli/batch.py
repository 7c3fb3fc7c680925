"""The commands `batch`, `feed` and `sitemap`, which write many pages to one output."""

import logging
import os
import sys
from collections.abc import Sequence
from itertools import count

from ..batch.jobs import Record
from ..batch.outputs.folder import SUFFIXES
from ..batch.run import Batch
from ..batch.state import OutputError
from ..errors import needs_extra
from . import INTERRUPTED, PAGE_FAILED, WRONG_CALL, arguments, error_line
from .arguments import Parser, given, positive, seconds

_SOURCES = {
    "batch": "a file, folder, glob, archive or URL, or a text file that lists them (- for stdin)",
    "feed": "an RSS, Atom or JSON feed, a site's address, or a text file that lists them",
    "sitemap": "a sitemap or a site's address",
}
_FAILURES_SHOWN = 10  # Only this many failures are printed. The output holds them all.


def run(command: str, argv: Sequence[str]) -> int:
    parser = _parser(command)
    flags = given(parser.parse_intermixed_args(argv))
    sources = flags.pop("sources")
    if "dask" not in flags:
        flags.setdefault("workers", _cores())
    elif "verbose" not in flags:
        # Dask logs a traceback for each task that is cancelled.
        with needs_extra("dask"):
            import distributed  # noqa: F401  # Importing it resets its loggers' levels.
        for name in ("distributed", "distributed.client", "tornado.application"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        batch = Batch(**flags)
    except ValueError as error:
        parser.error(str(error))
    failures = count()

    def show(record: Record) -> None:
        if next(failures) < _FAILURES_SHOWN:
            _say(error_line(f"{record['source'][:200]}: {record['error']}"))

    try:
        counts = batch.run(sources, command, show)
    except OutputError as error:
        _say(error_line(str(error)))
        return WRONG_CALL
    except BaseException as error:
        if batch.earlier is None:
            raise
        _say(f"stopped at {_summary(batch)}; run the same command again to resume")
        if isinstance(error, KeyboardInterrupt):
            return INTERRUPTED
        raise
    if batch.finder.no_page_message:
        _say(error_line(batch.finder.no_page_message))
    advice = "; --retry-failed tries the earlier failures again"
    _say(_summary(batch) + (advice if counts.failed > next(failures) else ""))
    all_passed_over = (
        batch.finder.no_page_message and batch.finder.passed_over and not batch.earlier
    )
    return PAGE_FAILED if counts.failed or all_passed_over else 0


def _parser(command: str) -> Parser:
    pages = "many pages" if command == "batch" else f"the pages of a {command}"
    parser = Parser(
        prog=f"lazyextract {command}",
        usage="%(prog)s SOURCE... -o OUT [options]",
        description=f"Extract {pages}. Run the same command again to resume.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("sources", nargs="+", metavar="SOURCE", help=_SOURCES[command])
    add("-v", "--verbose", action="store_true", help="log to standard error")
    add = arguments.add_output_arguments(parser).add_argument
    add("-o", "--output", required=True, metavar="OUT", help="a folder, .jsonl, .csv or .parquet")
    add("-f", "--format", choices=SUFFIXES, help="format of a folder's files (default: markdown)")
    add("--retry-failed", action="store_true", help="when resuming, try the failed pages again")
    add = parser.add_argument_group("filters").add_argument
    add("--only-lang", metavar="A,B", help="keep only pages in these languages")
    add("--only-type", metavar="A,B", help="keep only these page types, such as article,forum")
    add("--has-metadata", action="store_true", help="skip pages that lack a title, URL or date")
    add("--skip-obstacles", action="store_true", help="skip paywalls, login walls, errors and such")
    add("--near-duplicates", action="store_true", help="skip near copies of an earlier page's text")
    add("-n", "--limit", type=positive, metavar="N", help="take only the first N inputs")
    add = parser.add_argument_group("workers").add_mutually_exclusive_group().add_argument
    add(
        "-j",
        "-w",
        "--workers",
        type=positive,
        metavar="N",
        help="number of worker processes (default: all cores)",
    )
    add("--dask", metavar="ADDRESS", help="extract on the Dask cluster with this scheduler")
    arguments.add_extraction_arguments(parser)
    add = arguments.add_download_arguments(parser).add_argument
    pause = "pause between requests to one host (default: 1, or 0 on a private network)"
    add("--delay", type=seconds, metavar="SECONDS", help=pause)
    add("--ignore-robots", action="store_true", help="ignore robots.txt (for your own site)")
    return parser


def _summary(batch: Batch) -> str:
    earlier = f" ({batch.earlier} of them from an earlier run)" if batch.earlier else ""
    return f"{batch.counts} in {batch.counts.path}{earlier}"


def _say(line: str) -> None:
    print(line, file=sys.stderr)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
