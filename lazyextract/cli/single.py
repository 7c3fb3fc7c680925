"""The command `lazyextract [SOURCE]`, which prints one page."""

from __future__ import annotations

import argparse
import json
import logging
import os
import re
import sys
import time
from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from ..batch.settings import (
    BODY_FIELDS,
    DOWNLOAD_FLAGS,
    Settings,
    exported,
    log_to_stderr,
    new_fetcher,
    taken,
)
from ..document import Document, explained_fields
from ..errors import InputError
from ..fields import DEFAULT_FIELDS
from ..source.loading import read_page_stream
from ..source.reader import COMPILED
from ..urls import is_web_url
from ..version import __version__
from . import arguments
from .arguments import Parser, given

if TYPE_CHECKING:
    from ..web.fetcher import Fetcher

logger = logging.getLogger(__name__)

_ADDRESS = re.compile(r"[a-z]++://|www\.|localhost[:/]|[\w-]++(?:\.[\w-]++)++[:/]", re.IGNORECASE)
_UNFLUFF_KEYS = """title softTitle date author publisher copyright favicon description keywords lang
    canonicalLink tags image videos links text""".split()
_UNFLUFF_RENAMED = {"softTitle": "soft_title", "canonicalLink": "canonical_link"}
_BATCH = "`lazyextract batch SOURCE... -o OUT`"
_EPILOG = """other commands, each with its own --help:
  lazyextract batch SOURCE... -o OUT     files, folders, archives and URLs
  lazyextract feed SOURCE... -o OUT      the pages of a feed
  lazyextract sitemap SOURCE... -o OUT   the pages of a sitemap
  lazyextract train FOLDER               your own content model"""


def run(argv: Sequence[str]) -> int:
    parser = _parser()
    args, unknown = parser.parse_known_args(argv)
    if problem := _problem(args, unknown):
        parser.error(problem)
    flags = given(args)
    download = taken(flags, DOWNLOAD_FLAGS)
    fetcher = cache(lambda: new_fetcher(**download))
    try:
        settings = _settings(args, flags)
    except ValueError as error:
        parser.error(str(error))
    if args.verbose:
        log_to_stderr()
    started = time.perf_counter()
    doc = _document(args, settings, fetcher)
    logger.info("read %s in %.0f ms", args.source or "-", 1000 * (time.perf_counter() - started))
    started = time.perf_counter()
    output = _output(doc, args, settings, fetcher)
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
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("source", nargs="?", metavar="SOURCE", help="a file or a URL (default: standard input)")
    add("-u", "--url", help="where the page came from, to make its links absolute")
    add("-v", "--verbose", action="store_true", help="log to standard error")
    build = "compiled" if COMPILED else "not compiled"
    add("-V", "--version", action="version", version=f"%(prog)s {__version__} ({build})")
    add = arguments.add_output_arguments(parser).add_argument
    formats = ("json", "unfluff", *BODY_FIELDS)
    add("-f", "--format", choices=formats, default="json", help="what to print (default: json)")
    add("-e", "--explain", metavar="FIELD", help="show the candidates for this field's value")
    arguments.add_extraction_arguments(parser)
    add = arguments.add_download_arguments(parser).add_argument
    add("--probe-images", action="store_true", help="choose the lead image by its real size")
    return parser


def _problem(args: argparse.Namespace, unknown: list[str]) -> str | None:
    """Say what is wrong with these arguments, if anything."""
    if unknown and (unknown[0] in ("-o", "--output") or not unknown[0].startswith("-")):
        return f"this prints one page; for more, or for -o, use {_BATCH}"
    if unknown:
        return f"unrecognized arguments: {' '.join(unknown)}"
    if args.source is None and sys.stdin.isatty():
        return "give a file or a URL, or pipe HTML in"
    if args.source and os.path.isdir(args.source):
        return f"{args.source} is a folder: use {_BATCH}"
    if args.url and "://" not in args.url:
        return "--url needs a whole address, such as https://example.com/story"
    output_flags = args.fields, args.date_format, args.chunks, args.follow_pages, args.probe_images
    if args.explain and (any(output_flags) or args.format != "json"):
        return "--explain cannot be combined with flags that change the output"
    if (args.fields is not None or args.chunks) and args.format != "json" and not args.front_matter:
        return "--fields and --chunks need --format json or --front-matter"
    return None


def _settings(args: argparse.Namespace, flags: dict[str, Any]) -> Settings:
    taken(flags, ("source", "url", "verbose", "explain", "probe_images"))
    if args.explain:
        if args.explain not in (known := explained_fields(args.document or Document)):
            raise ValueError(f"cannot explain {args.explain!r}; try {', '.join(known)}")
        flags["fields"] = [args.explain]
    elif args.format == "unfluff":
        flags["fields"] = DEFAULT_FIELDS
    elif args.format in BODY_FIELDS and not args.front_matter:
        flags["fields"] = []
    settings = Settings.from_flags(**flags)
    settings.refuse_conflicts()
    if args.probe_images and "image" not in settings.fields:
        raise ValueError("--probe-images needs the image field in the output")
    return settings


def _document(
    args: argparse.Namespace, settings: Settings, fetcher: Callable[[], Fetcher]
) -> Document:
    kind, options = settings.document, settings.options
    keywords = {"url": args.url, "lang": args.lang, "options": options}
    if args.source in (None, "-"):
        saved = read_page_stream(sys.stdin.buffer, options.max_bytes)
        keywords["url"] = args.url or saved.url
        return kind(saved.content, encoding=saved.encoding, **keywords)
    if is_web_url(args.source):
        from ..web.fetcher import download_page

        return kind.from_response(download_page(args.source, fetcher(), options), **keywords)
    if _ADDRESS.match(args.source) and not os.path.exists(args.source):
        raise InputError(f"{args.source}: no such file, and no http:// or https:// URL")
    return kind.from_file(args.source, **keywords)


def _output(
    doc: Document, args: argparse.Namespace, settings: Settings, fetcher: Callable[[], Fetcher]
) -> str:
    if args.explain:
        return repr(doc.explain(args.explain))
    further = []
    if args.follow_pages:
        from ..web.linked import follow_pages

        further = follow_pages(doc, fetcher())[1:]
    known = {}
    if args.probe_images:
        from ..web.linked import probe_image

        image = probe_image(doc, fetcher())
        known["image"] = image.src if image else None
    values = exported(settings, doc, further, known)
    record = {name: values[name] for name in settings.fields}
    if args.format not in BODY_FIELDS:
        return _json(_unfluff(record) if args.format == "unfluff" else record)
    body: str = record.pop(BODY_FIELDS[args.format])
    if args.front_matter:
        from ..render.front_matter import front_matter

        return front_matter(record, iso_dates=not args.date_format) + body
    return body


def _unfluff(record: dict[str, Any]) -> dict[str, Any]:
    """Return the record with node-unfluff's keys and value formats."""
    record["date"] = record["published_at"] or record["date"]
    record["keywords"] = ", ".join(record["keywords"]) or None
    return {key: record[_UNFLUFF_RENAMED.get(key, key)] for key in _UNFLUFF_KEYS}


def _json(record: dict[str, Any]) -> str:
    return json.dumps(record, ensure_ascii=False, indent=2 if sys.stdout.isatty() else None)
