"""The flags that every extracting command shares."""

import argparse
import logging
from datetime import date
from typing import NoReturn

from ..names import checked_fields
from ..options import CHOICES, Options
from ..rules import Rules

_DEFAULTS = Options()


class Parser(argparse.ArgumentParser):
    """Reports a wrong call in one line, with exit status 2."""

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {' '.join(message.split())} (see --help)\n")


def add_extraction_arguments(parser: argparse.ArgumentParser) -> None:
    """Adds `--fields`, `--lang` and a flag for each setting of `Options`."""
    add = parser.add_argument_group("extraction").add_argument
    add("--fields", type=_fields, metavar="A,B", help="compute only these fields")
    add("--lang", metavar="CODE", help="the page's language, whatever it declares")
    add(
        "--method",
        choices=CHOICES["method"],
        default=_DEFAULTS.method,
        help="what selects the main content (default: %(default)s)",
    )
    add("--model", metavar="FILE", help="your own model, from `lazyextract train`")
    add(
        "--fallback",
        choices=("gravity", "none"),
        default=_DEFAULTS.fallback,
        help="what is used where the model finds nothing (default: %(default)s)",
    )
    add(
        "--focus",
        choices=CHOICES["focus"],
        default=_DEFAULTS.focus,
        help="drop doubtful blocks (precision) or keep them (recall)",
    )
    add("--no-tables", action="store_true", help="leave tables out of the content")
    add("--deduplicate", action="store_true", help="drop repeated text")
    add(
        "--date-search",
        choices=CHOICES["date_search"],
        default=_DEFAULTS.date_search,
        help="fast reads markup and precise patterns only (default: %(default)s)",
    )
    add(
        "--max-date",
        type=_day,
        metavar="YYYY-MM-DD",
        help="the latest believable date (default: tomorrow)",
    )
    add("--rules", metavar="FILE", help="site rules, in TOML")
    add("--head-only", action="store_true", help="read only the page's head: metadata, no content")
    add(
        "--max-bytes",
        type=_size,
        default=_DEFAULTS.max_bytes,
        metavar="N",
        help="refuse larger pages (default: %(default)s)",
    )


def options_from(args: argparse.Namespace) -> Options:
    """Loads the rules and the model now, so that a bad file stops the run before any page."""
    model = None
    if args.model:
        from ..content.model import Model

        model = Model.load(args.model)
    return Options(
        method=args.method,
        model=model,
        fallback=None if args.fallback == "none" else args.fallback,
        focus=args.focus,
        include_tables=not args.no_tables,
        deduplicate=args.deduplicate,
        date_search=args.date_search,
        max_date=args.max_date,
        rules=Rules.load(args.rules) if args.rules else None,
        head_only=args.head_only,
        max_bytes=args.max_bytes,
    )


def log_to_stderr() -> None:
    """What `--verbose` does."""
    logging.basicConfig(format="%(name)s: %(message)s")
    logging.getLogger("lazyextract").setLevel(logging.DEBUG)


def _fields(text: str) -> tuple[str, ...]:
    try:
        return checked_fields(text.replace(",", " ").split() or [text])
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a date like 2024-03-05") from None


def _size(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive number of bytes")
    return int(text)
