"""The names of schema.org, and its hierarchy of types."""

import os
from functools import cache, lru_cache

LONGEST_NAME = 100  # A type's name has at most this many characters, with its vocabulary.
# Sites make up types such as "SportsArticle". An unknown type whose name ends with one of these
# counts as a subtype of that one.
_OPEN_TYPES = ("NewsArticle", "Article", "BlogPosting", "WebPage", "Organization", "Product")
_OWN_PREFIXES = ("schema:", "schema.org/", "schema.org#", "data-vocabulary.org/")


def split_name(name: str) -> tuple[str, str]:
    """Split a name into its vocabulary, which is a URL or a prefix, and the rest.

    >>> split_name("https://schema.org/Product"), split_name("s:name")
    (('https://schema.org/', 'Product'), ('s:', 'name'))
    """
    name = name.strip().rstrip("/")
    start = max(map(name.rfind, "/#:")) + 1
    return name[:start], name[start:]


def is_schema(vocabulary: str) -> bool:
    """Whether the vocabulary is schema.org, or its predecessor data-vocabulary.org."""
    return not vocabulary or vocabulary.lower().endswith(_OWN_PREFIXES)


@lru_cache(maxsize=1024)
def type_name(written: str) -> str:
    """The plain name of a type of schema.org. A type of another vocabulary stays as written."""
    vocabulary, name = split_name(written)
    known = _hierarchy().get(name.lower())
    # A page may give schema.org any prefix.
    if known and (is_schema(vocabulary) or "/" not in vocabulary):
        return known[0]
    return name if is_schema(vocabulary) else written


@lru_cache(maxsize=1024)
def lineage(*names: str) -> frozenset[str]:
    """These types and all their supertypes.

    >>> sorted(lineage("Recipe"))
    ['CreativeWork', 'HowTo', 'Recipe', 'Thing']
    """
    found = list(names)
    for name in names:
        if name.lower() not in _hierarchy() and name.isalnum():
            found += [known for known in _OPEN_TYPES if name.endswith(known)][:1]
    for each in found:
        found += _hierarchy().get(each.lower(), ())[1:]
    return frozenset(found)


@cache
def _hierarchy() -> dict[str, list[str]]:
    """Maps a type's lower-case name to its proper name, followed by its direct supertypes."""
    found = {"thing": ["Thing"]}
    with open(os.path.splitext(__file__)[0] + ".txt", encoding="utf-8") as table:
        for parent, *children in (line.split() for line in table if not line.startswith("#")):
            for child in children:
                found.setdefault(child.lower(), [child]).append(parent)
    return found
