"""`lazyextract [SOURCE]`: one page, to standard output."""

import argparse
import json
import logging
import os
import re
import sys
import time
from collections.abc import Sequence
from typing import Any

from ..batch.export import BODY_FIELDS
from ..document import Document, explained_fields
from ..errors import InputError
from ..fields import HEAD_FIELDS, checked_fields
from ..page.source import read_stream
from ..page.urls import is_web_url
from ..version import __version__
from .arguments import (
    Parser,
    add_extraction_arguments,
    add_output_arguments,
    conflict,
    export_from,
    log_to_stderr,
    options_from,
)
from .download import add_download_arguments, fetcher_from

logger = logging.getLogger(__name__)

_ADDRESS = re.compile(r"[a-z]++://|www\.|localhost[:/]|[\w-]++(?:\.[\w-]++)++[:/]", re.IGNORECASE)
_UNFLUFF_KEYS = """title softTitle date author publisher copyright favicon description keywords lang
    canonicalLink tags image videos links text""".split()
_UNFLUFF_RENAMED = {"softTitle": "soft_title", "canonicalLink": "canonical_link"}
_BATCH = "`lazyextract batch SOURCE... -o OUT`"
_EPILOG = """other commands, each with its own --help:
  lazyextract batch SOURCE... -o OUT     files, folders, WARC files and URLs
  lazyextract feed SOURCE... -o OUT      the pages of a feed
  lazyextract sitemap SOURCE... -o OUT   the pages of a sitemap
  lazyextract train FOLDER               your own content model"""


def run(argv: Sequence[str]) -> int:
    parser = _parser()
    args, unknown = parser.parse_known_args(argv)
    if complaint := _unwanted(unknown) or _complaint(args) or conflict(args, _fields(args)):
        parser.error(complaint)
    if args.verbose:
        log_to_stderr()
    started = time.perf_counter()
    doc = _document(args)
    logger.info("read %s in %.0f ms", args.source or "-", 1000 * (time.perf_counter() - started))
    started = time.perf_counter()
    output = _output(doc, args)
    logger.info("%r in %.0f ms", doc, 1000 * (time.perf_counter() - started))
    if output:
        print(output)
    return 0


def _parser() -> Parser:
    parser = Parser(
        prog="lazyextract",
        usage="%(prog)s [SOURCE] [options]",
        description="Print a web page's metadata and main content.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("source", nargs="?", metavar="SOURCE", help="a file or a URL (default: standard input)")
    add("--url", help="where the page came from, to make its links absolute")
    add("--verbose", action="store_true", help="log to standard error")
    add("--version", action="version", version=f"%(prog)s {__version__}")
    add = add_output_arguments(parser).add_argument
    add("--format", choices=("json", "unfluff", *BODY_FIELDS), default="json", help="default: json")
    add(
        "--explain",
        choices=explained_fields(Document),
        metavar="FIELD",
        help="show where this field's value came from, and what it beat",
    )
    add_extraction_arguments(parser)
    add = add_download_arguments(parser).add_argument
    add("--probe-images", action="store_true", help="choose the lead image by its real size")
    return parser


def _unwanted(arguments: list[str]) -> str | None:
    if not arguments:
        return None
    if arguments[0] in ("-o", "--output") or not arguments[0].startswith("-"):
        return f"this prints one page; for more, or for -o, use {_BATCH}"
    return f"unrecognized arguments: {' '.join(arguments)}"


def _complaint(args: argparse.Namespace) -> str | None:
    """What is wrong with this combination of flags, if anything."""
    if args.source is None and sys.stdin.isatty():
        return "give a file or a URL, or pipe HTML in"
    if args.source and os.path.isdir(args.source):
        return f"{args.source} is a folder: use {_BATCH}"
    if args.url and "://" not in args.url:
        return "--url needs a whole address, such as https://example.com/story"
    shaped = args.fields or args.date_format or args.follow_pages or args.probe_images
    if args.explain and (shaped or args.format != "json"):
        return "--explain shows one page's field as found, so no other output flag goes with it"
    if args.front_matter and args.format != "markdown":
        return "--front-matter needs --format markdown"
    if args.fields and args.format != "json" and not args.front_matter:
        return "--fields needs --format json or --front-matter"
    if args.probe_images and "image" not in _fields(args):
        return "--probe-images needs the image field in the output"
    return None


def _fields(args: argparse.Namespace) -> tuple[str, ...]:
    """What the output is made from."""
    if args.explain:
        return (args.explain,)
    if body := BODY_FIELDS.get(args.format):
        return (*(args.fields or HEAD_FIELDS), body) if args.front_matter else (body,)
    return checked_fields(Document, args.fields, args.head_only and args.format == "json")


def _document(args: argparse.Namespace) -> Document:
    options = options_from(args)
    keywords = {"url": args.url, "lang": args.lang, "options": options}
    if args.source in (None, "-"):
        return Document(read_stream(sys.stdin.buffer, options.max_bytes), **keywords)
    if is_web_url(args.source):
        from ..web.fetcher import download_page

        response = download_page(args.source, fetcher_from(args), options)
        return Document.from_response(response, **keywords)
    if _ADDRESS.match(args.source) and not os.path.exists(args.source):
        raise InputError(f"{args.source}: no such file, and no http:// or https:// URL")
    return Document.from_file(args.source, **keywords)


def _output(doc: Document, args: argparse.Namespace) -> str:
    if args.explain:
        return repr(doc.explain(args.explain))
    record = _record(doc, args)
    if args.format not in BODY_FIELDS:
        return _json(_unfluff(record) if args.format == "unfluff" else record)
    body: str = record.pop(BODY_FIELDS[args.format])
    if args.front_matter:
        from ..render.front_matter import front_matter

        return front_matter(record) + body
    return body


def _record(doc: Document, args: argparse.Namespace) -> dict[str, Any]:
    further = []
    if args.follow_pages:
        from ..web.pagination import follow_pages

        further = follow_pages(doc, fetcher_from(args))[1:]
    record = export_from(args, _fields(args)).record(doc, further)
    if args.probe_images:
        from ..web.probe import probe_image

        image = probe_image(doc, fetcher_from(args))
        record["image"] = image.src if image else None
    return record


def _unfluff(record: dict[str, Any]) -> dict[str, Any]:
    """The record as node-unfluff spells it."""
    record["date"] = record["published_at"] or record["date"]
    record["keywords"] = ", ".join(record["keywords"]) or None
    return {key: record[_UNFLUFF_RENAMED.get(key, key)] for key in _UNFLUFF_KEYS}


def _json(record: dict[str, Any]) -> str:
    return json.dumps(record, ensure_ascii=False, indent=2 if sys.stdout.isatty() else None)
