"""`lazyextract [SOURCE]`: one page, to standard output."""

import argparse
import json
import logging
import sys
import time
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from ..document import Document
from ..names import CONTENT_FIELDS, HEAD_FIELDS, METADATA_FIELDS
from ..page.source import read_stream
from ..version import __version__
from .arguments import Parser, add_extraction_arguments, log_to_stderr, options_from
from .download import add_download_arguments, fetcher_from, page_record

logger = logging.getLogger(__name__)

_BODY_FIELDS = {"txt": "text", "markdown": "markdown", "html": "content_html"}
_DATE_FIELDS = ("date", "modified_date", "published_at", "modified_at")
_UNFLUFF_KEYS = """title softTitle date author publisher copyright favicon description keywords lang
    canonicalLink tags image videos links text""".split()
_UNFLUFF_RENAMED = {"softTitle": "soft_title", "canonicalLink": "canonical_link"}
_EPILOG = """other commands, each with its own --help:
  lazyextract batch SOURCE... -o OUT     files, folders, WARC files and URLs
  lazyextract feed SOURCE... -o OUT      the pages of a feed
  lazyextract sitemap SOURCE... -o OUT   the pages of a sitemap
  lazyextract train FOLDER               your own content model"""


def run(argv: Sequence[str]) -> int:
    parser = _parser()
    args = parser.parse_args(argv)
    if complaint := _complaint(args):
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
    add = parser.add_argument_group("output").add_argument
    add("--format", choices=("json", "unfluff", *_BODY_FIELDS), default="json")
    add("--front-matter", action="store_true", help="open Markdown with the metadata as YAML")
    add("--no-links", action="store_true", help="Markdown and HTML keep only a link's text")
    add("--no-images", action="store_true", help="leave images out of Markdown and HTML")
    add("--date-format", metavar="PATTERN", help="for strftime, such as %%d.%%m.%%Y")
    add(
        "--explain",
        choices=(*METADATA_FIELDS, "text"),
        metavar="FIELD",
        help="show where this field's value came from, and what it beat",
    )
    add_extraction_arguments(parser)
    add_download_arguments(parser)
    return parser


def _complaint(args: argparse.Namespace) -> str | None:
    """What is wrong with this combination of flags, if anything."""
    if args.source is None and sys.stdin.isatty():
        return "give a file or a URL, or pipe HTML in"
    if args.explain and (args.fields or args.format != "json"):
        return "--explain goes with neither --fields nor --format"
    if args.front_matter and args.format != "markdown":
        return "--front-matter needs --format markdown"
    if (args.no_links or args.no_images) and args.format not in ("markdown", "html"):
        return "--no-links and --no-images need --format markdown or html"
    if args.fields and args.format != "json" and not args.front_matter:
        return "--fields needs --format json or --front-matter"
    wanted = {args.explain, *(args.fields or ())}
    if args.head_only and (args.format != "json" or wanted.intersection(CONTENT_FIELDS)):
        return "--head-only gives metadata as JSON, and no content"
    return None


def _document(args: argparse.Namespace) -> Document:
    options = options_from(args)
    keywords = {"url": args.url, "lang": args.lang, "options": options}
    if args.source in (None, "-"):
        return Document(read_stream(sys.stdin.buffer, options.max_bytes), **keywords)
    if args.source.lower().startswith(("http://", "https://")):
        from ..web.fetcher import download_page

        response = download_page(args.source, fetcher_from(args), options)
        return Document.from_response(response, **keywords)
    return Document.from_file(args.source, **keywords)


def _output(doc: Document, args: argparse.Namespace) -> str:
    if args.explain:
        return repr(doc.explain(args.explain))
    if args.format == "json":
        return _json(_record(doc, args.fields, args))
    if args.format == "unfluff":
        return _json(_unfluff(_record(doc, None, args)))
    field = _BODY_FIELDS[args.format]
    described = (args.fields or HEAD_FIELDS) if args.front_matter else ()
    if args.no_links or args.no_images:
        body = _without_media(doc, args)
        record = _record(doc, described, args) if described else {}
    else:
        record = _record(doc, (*described, field), args)
        body = record.pop(field)
    if args.front_matter:
        from ..render.front_matter import front_matter

        return front_matter(record) + body
    return body


def _without_media(doc: Document, args: argparse.Namespace) -> str:
    """The Markdown or HTML without links or images, which no property of `Document` offers."""
    from ..render.html import render_html
    from ..render.markdown import render_markdown

    docs = [doc]
    if args.follow_pages:
        from ..web.pagination import follow_pages

        docs = follow_pages(doc, fetcher_from(args))
    render = render_markdown if args.format == "markdown" else render_html
    links, images = not args.no_links, not args.no_images
    return "\n\n".join(render(each._page, links=links, images=images) for each in docs)


def _record(
    doc: Document, fields: Sequence[str] | None, args: argparse.Namespace
) -> dict[str, Any]:
    record = page_record(doc, fields, args)
    for field in _DATE_FIELDS:
        if args.date_format and record.get(field):
            record[field] = datetime.fromisoformat(record[field]).strftime(args.date_format)
    return record


def _unfluff(record: dict[str, Any]) -> dict[str, Any]:
    """The record as node-unfluff spells it."""
    record["date"] = record["published_at"] or record["date"]
    record["keywords"] = ", ".join(record["keywords"]) or None
    return {key: record[_UNFLUFF_RENAMED.get(key, key)] for key in _UNFLUFF_KEYS}


def _json(record: dict[str, Any]) -> str:
    return json.dumps(record, ensure_ascii=False, indent=2 if sys.stdout.isatty() else None)
