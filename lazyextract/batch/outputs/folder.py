"""Writes a folder with one file for each page, and an index of all the records."""

import json
import os
import re
import unicodedata
from html import escape
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ...urls import is_web_url
from ..inputs.files import PAGE_SUFFIX
from ..jobs import Record, digest
from ..seen import DiskMap
from ..settings import BODY_FIELDS, Settings
from .records import RecordFile

INDEX = "records.jsonl"
SUFFIXES = {"markdown": ".md", "txt": ".txt", "html": ".html", "json": ".json"}
_UNFINISHED = ".lazyextract-part"
_LONGEST_STEM = 120  # File systems allow 255 bytes, and Windows allows 260 for the whole path.
_SCHEME_AND_LOGIN = re.compile(r"^https?://(?:[^/]*@)?(?:www\.)?")


class Folder(RecordFile):
    """The index holds each record without its content, and the name of its `file`."""

    def __init__(self, path: Path, settings: Settings) -> None:
        super().__init__(path / INDEX, settings)
        if "file" in settings.fields:
            raise ValueError("a folder's index has a key 'file': give the field another name")
        self._folder = path
        self._kind = settings.format or "markdown"
        self._settings = settings
        in_file = settings.content_fields if self._kind == "json" else (BODY_FIELDS[self._kind],)
        self._index_keys = [key for key in self._keys if key not in in_file]
        self._keys = (*self._index_keys, "file")
        self._last_file: str | None = None
        self._files = DiskMap()

    def open(self, settings: dict[str, Any], retry_failed: bool) -> None:
        super().open(settings, retry_failed)
        for unfinished in self._folder.glob(f".*{_UNFINISHED}"):
            if self._last_file and unfinished == self._unfinished(self._last_file):
                unfinished.replace(self._folder / self._last_file)
            else:
                unfinished.unlink()

    def owns(self, path: str) -> bool:
        written = self._files.count(os.path.basename(path))
        return self._is_beside(path) if written else super().owns(path)

    def write(self, record: Record) -> Record:
        entry = {key: record[key] for key in self._index_keys}
        if record["error"] or record["skipped"]:
            return super().write(entry | {"file": None})
        # The page is written under a temporary name, then indexed, then renamed. In this order, the
        # next run can recover if this one is killed between any two steps.
        name = self._free_name(record)
        self._files.add(name)
        self._unfinished(name).write_bytes(self._content(record).encode(errors="backslashreplace"))
        super().write(entry | {"file": name})
        self._unfinished(name).replace(self._folder / name)
        return record

    def _note(self, record: Record) -> None:
        super()._note(record)
        self._last_file = record["file"]
        if record["file"]:
            self._files.add(record["file"])

    def _unfinished(self, name: str) -> Path:
        return self._folder / f".{name}{_UNFINISHED}"

    def _free_name(self, record: Record) -> str:
        stem, suffix = file_stem(record["source"], record["url"]), SUFFIXES[self._kind]
        names = (f"{stem}-{n}{suffix}" if n > 1 else stem + suffix for n in count(1))
        return next(name for name in names if not os.path.lexists(self._folder / name))

    def _content(self, record: Record) -> str:
        if self._kind == "json":
            return json.dumps(record, ensure_ascii=False, indent=2) + "\n"
        opening = ""
        if self._kind == "html":
            title = escape(str(record.get("title") or record["source"]))
            opening = f'<!doctype html>\n<meta charset="utf-8">\n<title>{title}</title>\n'
        elif self._settings.front_matter:
            from ...render.front_matter import front_matter

            metadata = {key: record[key] for key in self._index_keys}
            opening = front_matter(metadata, iso_dates=not self._settings.date_format)
        return f"{opening}{record[BODY_FIELDS[self._kind]]}\n"


def file_stem(source: str, url: str | None = None) -> str:
    """Make a file name of letters, digits and hyphens that is different for each source.

    >>> file_stem("https://www.example.com/news/../Ferry%20returns.html")
    'example-com-news-ferry-returns-89e06eb3'
    """
    name = source if is_web_url(source) else url or os.path.basename(source)
    name = unicodedata.normalize("NFKC", unquote(name)).lower()
    name = PAGE_SUFFIX.sub("", _SCHEME_AND_LOGIN.sub("", name))
    # Marks (M) are kept, because they are the vowels of Indic scripts.
    words = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in name).split()
    readable = "-".join(words).encode()[:_LONGEST_STEM].decode(errors="ignore").rstrip("-")
    return f"{readable or 'page'}-{digest(source, 4)}"
