"""The flags that every extracting command shares."""

import argparse
import logging
from datetime import date
from typing import NoReturn

from ..batch.export import DATE_FIELDS, JOINED_FIELDS, MARKUP_FIELDS, Export
from ..document import Document
from ..fields import checked_fields, content_fields
from ..options import CHOICES, Options
from ..rules import Rules

_DEFAULTS = Options()


class Parser(argparse.ArgumentParser):
    """Reports a wrong call in one line, with exit status 2."""

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {' '.join(message.split())} (see --help)\n")


def add_output_arguments(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    """Adds the flags that shape a record, and returns their group."""
    group = parser.add_argument_group("output")
    add = group.add_argument
    add("--fields", type=_fields, metavar="A,B", help="compute only these fields")
    add("--front-matter", action="store_true", help="open Markdown with the metadata as YAML")
    add("--no-links", action="store_true", help="Markdown and HTML keep only a link's text")
    add("--no-images", action="store_true", help="leave images out of Markdown and HTML")
    add("--date-format", metavar="PATTERN", help="for strftime, such as %%d.%%m.%%Y")
    return group


def add_extraction_arguments(parser: argparse.ArgumentParser) -> None:
    """Adds `--lang` and a flag for each setting of `Options`."""
    add = parser.add_argument_group("extraction").add_argument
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
        type=count,
        default=_DEFAULTS.max_bytes,
        metavar="N",
        help="refuse larger pages (default: %(default)s)",
    )


def conflict(args: argparse.Namespace, fields: tuple[str, ...]) -> str | None:
    """Which of the shared flags cannot have its effect on an output of these fields, if any."""
    wanted = set(fields)
    if args.head_only and (wanted.intersection(content_fields(Document)) or args.deduplicate):
        return "--head-only gives metadata, and no content"
    if args.model and args.method != "model":
        return "--model needs --method model"
    if (args.no_links or args.no_images) and wanted.isdisjoint(MARKUP_FIELDS):
        return "--no-links and --no-images need --format markdown or html, or one of their fields"
    if args.date_format and wanted.isdisjoint(DATE_FIELDS):
        return "--date-format needs a date field in the output"
    if args.follow_pages and wanted.isdisjoint(JOINED_FIELDS):
        return "--follow-pages needs content in the output"
    return None


def export_from(args: argparse.Namespace, fields: tuple[str, ...]) -> Export:
    return Export(fields, not args.no_links, not args.no_images, args.date_format)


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


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)


def _fields(text: str) -> tuple[str, ...]:
    try:
        return checked_fields(Document, text.replace(",", " ").split() or [text])
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a date like 2024-03-05") from None
