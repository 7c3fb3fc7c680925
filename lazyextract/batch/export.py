"""From an article's pages to its record, for the one-page command and batches alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from ..document import Document

BODY_FIELDS = {"txt": "text", "markdown": "markdown", "html": "content_html"}
"""The field that each of these formats holds."""
DATE_FIELDS = ("date", "modified_date", "published_at", "modified_at")
MARKUP_FIELDS = ("markdown", "content_html")
JOINED_FIELDS = (*BODY_FIELDS.values(), "links", "images", "videos", "comments")


@dataclass(frozen=True)
class Export:
    """Which fields a record has, and how they are written."""

    fields: tuple[str, ...]
    links: bool = True
    images: bool = True
    date_format: str | None = None

    def record(self, first: Document, further: Sequence[Document] = ()) -> dict[str, Any]:
        """The content of all the pages, and the other fields of the first."""
        record = {name: self._value(first, name) for name in self.fields}
        for page in further:
            for name in record.keys() & JOINED_FIELDS:
                record[name] = _joined(record[name], self._value(page, name))
        return record

    def _value(self, doc: Document, name: str) -> Any:
        if name in MARKUP_FIELDS and not (self.links and self.images):
            from ..render.html import render_html
            from ..render.markdown import render_markdown

            render = render_markdown if name == "markdown" else render_html
            return render(doc._page, links=self.links, images=self.images)
        value = doc.to_dict([name])[name]
        if value and name in DATE_FIELDS and self.date_format:
            return datetime.fromisoformat(value).strftime(self.date_format)
        return value


def _joined(old: Any, new: Any) -> Any:
    if isinstance(old, list):
        return old + [item for item in new if item not in old]
    return "\n\n".join(filter(None, (old, new)))
