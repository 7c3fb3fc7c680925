"""Declares the flags that all the extracting commands share."""

import argparse
import math
from contextlib import suppress
from datetime import date
from typing import Any, NoReturn

from ..batch.settings import document_class
from ..document import Document
from ..fields import DEFAULT_FIELDS, declarations, exported_fields
from ..options import CHOICES, Options


class Parser(argparse.ArgumentParser):
    """Reports a wrong call in one line, with exit status 2."""

    def __init__(self, **keywords: Any) -> None:
        keywords.setdefault("formatter_class", argparse.RawDescriptionHelpFormatter)
        super().__init__(**keywords)
        self.document: type[Document] | None = None
        """The class whose fields --help lists."""

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {' '.join(message.split())} (see --help)\n")

    def format_help(self) -> str:
        return super().format_help() + (_fields_help(self.document) if self.document else "")


def given(args: argparse.Namespace) -> dict[str, Any]:
    """Return the flags that the user typed."""
    return {name: v for name, v in vars(args).items() if v is not None and v is not False}


def add_output_arguments(parser: Parser) -> argparse._ArgumentGroup:
    """Add the flags that shape a record, and return their group."""

    def document(name: str) -> type[Document]:
        try:
            parser.document = document_class(name)
        except ValueError as error:
            parser.error(str(error))
        return parser.document

    parser.document = Document
    group = parser.add_argument_group("output")
    add = group.add_argument
    add("-F", "--fields", metavar="A,B", help="compute only these fields, from the list below")
    add("--document", type=document, metavar="MODULE:CLASS", help="use this Document subclass")
    add(
        "--chunks",
        type=positive,
        metavar="SIZE",
        help="add the field chunks: the content in pieces of at most SIZE characters",
    )
    add("--overlap", type=_count, metavar="N", help="repeat up to N characters of the chunk before")
    add("--title", action="store_true", help="start the Markdown with the title as a heading")
    add("--max-length", type=positive, metavar="N", help="cut Markdown to at most N characters")
    add("--front-matter", action="store_true", help="start the Markdown with the metadata as YAML")
    add("--no-links", action="store_true", help="in Markdown and HTML, write links as text")
    add("--no-images", action="store_true", help="leave images out of Markdown and HTML")
    add("--date-format", metavar="PATTERN", help="write dates with strftime, as in %%d.%%m.%%Y")
    return group


def add_extraction_arguments(parser: argparse.ArgumentParser) -> None:
    """Add `--lang`, and a flag for each setting of `Options`."""
    add = parser.add_argument_group("extraction").add_argument

    def add_choice(name: str, meaning: str) -> None:
        choices = CHOICES.get(name, ("gravity", "none"))
        meaning += f" (default: {getattr(Options, name)})"
        add(f"--{name.replace('_', '-')}", choices=choices, help=meaning)

    add("-l", "--lang", metavar="CODE", help="use this language, whatever the page declares")
    add_choice(
        "method", "choose the content by a trained model, or by where most prose is (gravity)"
    )
    add("-m", "--model", metavar="FILE", help="use your own model, from `lazyextract train`")
    add_choice("fallback", "what to use if the model finds no content")
    add_choice("focus", "drop doubtful blocks (precision) or keep them (recall)")
    add("--no-tables", action="store_true", help="leave tables out of the content")
    add(
        "--deduplicate",
        action="store_true",
        help="drop repeated blocks, and in a batch repeated pages",
    )
    add_choice(
        "date_search",
        "fast reads only markup, the URL and labelled dates; extensive reads all text",
    )
    add(
        "--max-date",
        type=_day,
        metavar="YYYY-MM-DD",
        help="ignore dates after this day (default: tomorrow)",
    )
    add("-r", "--rules", metavar="FILE", help="apply the site rules in this TOML file")
    add("--head-only", action="store_true", help="read only the metadata in the page's head")
    add("--max-bytes", type=positive, metavar="N", help="refuse larger pages (default: 64 MiB)")


def add_download_arguments(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    """Add the flags that govern downloads, and return their group."""
    group = parser.add_argument_group("downloads")
    add = group.add_argument
    add(
        "-t",
        "--timeout",
        type=_timeout,
        metavar="SECONDS",
        help="time limit for each download (default: 30)",
    )
    add("-A", "--user-agent", type=_header, metavar="NAME", help="send this User-Agent header")
    add("-k", "--insecure", action="store_true", help="do not verify TLS certificates")
    add("--public-only", action="store_true", help="refuse loopback and private addresses")
    add("--follow-pages", action="store_true", help="download the next pages too, and join them")
    return group


def seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) < math.inf:
            return float(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds")


def _timeout(text: str) -> float:
    if not seconds(text):
        raise argparse.ArgumentTypeError("must be more than 0 seconds")
    return seconds(text)


def _header(text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        raise argparse.ArgumentTypeError(f"{text!r} is not one line of ASCII")
    return text


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)


def _count(text: str) -> int:
    return 0 if text == "0" else positive(text)


def _fields_help(document: type[Document]) -> str:
    lines = ["", "fields (* marks those given by default):"]
    for name in exported_fields(document):
        members = declarations(document, name) or [getattr(document, name)]
        meaning = next((member.__doc__ for member in members if member.__doc__), "")
        label = f"{name} *" if name in DEFAULT_FIELDS else name
        lines.append(f"  {label:<17} {meaning.strip().partition(chr(10))[0]}".rstrip())
    return "\n".join(lines) + "\n"


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a date like 2024-03-05") from None
