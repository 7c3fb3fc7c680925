"""The names of a Document's fields, by what they need."""

from collections.abc import Iterable

DATE_FIELDS = ("date", "modified_date", "published_at", "modified_at")
METADATA_FIELDS = (
    *("title", "soft_title", "author", *DATE_FIELDS),
    *("publisher", "copyright", "description", "keywords", "tags", "lang", "canonical_link"),
    *("favicon", "image"),
)
CONTENT_FIELDS = (
    *("text", "links", "videos", "markdown", "content_html", "images", "comments", "confidence"),
)
ELEMENT_FIELDS = ("tree", "top_node", "blocks")
DATA_FIELDS = ("url", *METADATA_FIELDS, "next_page", "json_ld", *CONTENT_FIELDS)
HEAD_FIELDS = ("url", *METADATA_FIELDS)
DEFAULT_FIELDS = (*HEAD_FIELDS, "text", "links", "videos")


def checked_fields(fields: Iterable[str] | None, head_only: bool = False) -> tuple[str, ...]:
    """The fields that `to_dict` gives when asked for `fields`."""
    if fields is None:
        return HEAD_FIELDS if head_only else DEFAULT_FIELDS
    names = (fields,) if isinstance(fields, str) else tuple(fields)
    for name in names:
        if name in ELEMENT_FIELDS:
            raise ValueError(f"{name!r} holds lxml elements, so it cannot be exported")
        if name not in DATA_FIELDS:
            raise ValueError(f"unknown field {name!r}; the fields are {', '.join(DATA_FIELDS)}")
    return names
