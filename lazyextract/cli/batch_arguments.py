"""The flags of `batch`, `feed` and `sitemap`."""

import argparse
import os
import re
from pathlib import Path

from .arguments import Parser, add_extraction_arguments, add_output_arguments, count
from .download import add_download_arguments, seconds

_SOURCES = {
    "batch": "a file, folder, glob, WARC file or URL, or a text file that lists them (- for stdin)",
    "feed": "an RSS, Atom or JSON feed, a site's address, or a text file that lists them",
    "sitemap": "a sitemap or a site's address",
}
_RECORD_SUFFIXES = (".jsonl", ".csv")
_OTHER_SUFFIXES = (
    *(".json", ".ndjson", ".tsv", ".md", ".txt", ".html", ".xml", ".xlsx", ".parquet"),
    *(".gz", ".zip", ".db"),
)


def batch_parser(command: str) -> Parser:
    parser = Parser(
        prog=f"lazyextract {command}",
        usage="%(prog)s SOURCE... -o OUT [options]",
        description="Extract many pages. Run the same command again to resume.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("sources", nargs="+", metavar="SOURCE", help=_SOURCES[command])
    add("--verbose", action="store_true", help="log to standard error")
    add = add_output_arguments(parser).add_argument
    add("-o", "--output", required=True, metavar="OUT", help="a .jsonl or .csv file, or a folder")
    add(
        "--format",
        choices=("markdown", "txt", "html", "json"),
        help="of a folder's files (default: markdown)",
    )
    add("--retry-failed", action="store_true", help="in resuming, try the failed pages again")
    add = parser.add_argument_group("filters").add_argument
    add("--only-lang", type=_languages, default=(), metavar="A,B", help="skip other languages")
    add("--has-metadata", action="store_true", help="skip pages that lack a title, URL or date")
    add("--limit", type=count, metavar="N", help="take only the first N inputs")
    add = parser.add_argument_group("workers").add_mutually_exclusive_group().add_argument
    add("--workers", type=count, metavar="N", help="processes (default: one for each core)")
    add("--dask", metavar="ADDRESS", help="extract on the Dask cluster with this scheduler")
    add_extraction_arguments(parser)
    add = add_download_arguments(parser).add_argument
    add(
        "--delay",
        type=seconds,
        metavar="SECONDS",
        help="the pause between requests to one host (default: 1; none on a private network)",
    )
    add("--ignore-robots", action="store_true", help="for your own site: disregard robots.txt")
    return parser


def is_folder(output: str) -> bool:
    return output.endswith(("/", os.sep)) or Path(output).suffix.lower() not in _RECORD_SUFFIXES


def complaint(args: argparse.Namespace) -> str | None:
    """What is wrong with this combination of flags, if anything."""
    output = args.output
    if not is_folder(output):
        if args.format or args.front_matter:
            return "--format and --front-matter are for a folder; a file takes --fields markdown"
        return f"{output} is a folder" if os.path.isdir(output) else None
    if not os.path.isdir(output):
        looks_like_file = output.lower().endswith(_OTHER_SUFFIXES)
        if os.path.exists(output) or looks_like_file or output in ("", "-"):
            return f"OUT must be a .jsonl or .csv file, or a folder, and {output!r} is none of them"
    if args.front_matter and args.format != "markdown":
        return "--front-matter needs --format markdown"
    if args.head_only and args.format != "json":
        return "--head-only gives no content: write to .jsonl or .csv, or add --format json"
    return None


def _languages(text: str) -> tuple[str, ...]:
    codes = [re.split("[-_]", code)[0] for code in text.lower().replace(",", " ").split()]
    if not codes or not all(re.fullmatch("[a-z]{2,3}", code) for code in codes):
        raise argparse.ArgumentTypeError(f"{text!r} is not a list of language codes, like en,de")
    return tuple(sorted(codes))
