"""From an article's pages to its record, for the one-page command and batches alike."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from ..document import Document, page_of
from ..plain import plain
from .settings import JOINED_FIELDS, MARKUP_FIELDS, Settings


def exported(settings: Settings, first: Document, further: Sequence[Document]) -> dict[str, Any]:
    """The content of all the pages, and the other fields of the first."""
    record = {name: _value(settings, first, name) for name in settings.fields}
    for page in further:
        for name in record.keys() & JOINED_FIELDS:
            record[name] = _joined(record[name], _value(settings, page, name))
    return record


def _value(settings: Settings, doc: Document, name: str) -> Any:
    if name == "chunks" and settings.chunks:
        return plain(doc.chunks(settings.chunks))
    if name in MARKUP_FIELDS and (settings.no_links or settings.no_images):
        from ..render.html import render_html
        from ..render.markdown import render_markdown

        render = render_markdown if name == "markdown" else render_html
        return render(page_of(doc), links=not settings.no_links, images=not settings.no_images)
    value = doc.to_dict([name])[name]
    if value and settings.date_format and name in settings.date_fields:
        return datetime.fromisoformat(value).strftime(settings.date_format)
    return value


def _joined(old: Any, new: Any) -> Any:
    if isinstance(old, list):
        return old + [item for item in new if item not in old]
    return "\n\n".join(filter(None, (old, new)))
