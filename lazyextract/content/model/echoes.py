"""How much of each block is also said elsewhere."""

import numpy as np

from ...page.page import Page
from .hashing import TABLE_SIZE, Floats, Strings
from .measures import Measures

_LONGEST_DECLARED = 20_000  # characters of a declared text that are compared with the blocks


def said_earlier(m: Measures) -> Floats:
    """The share of its three-word runs that an earlier block has."""
    words = m.outline.words
    trigrams = words.trigrams()
    first_holder = np.empty(TABLE_SIZE, np.int32)
    first_holder[trigrams[::-1]] = words.owners[::-1]
    return words.sums(first_holder.take(trigrams) < words.owners) / np.maximum(words.counts, 1)


def said_within(m: Measures, start: int, end: int) -> Floats:
    """The share of its words that also stand elsewhere in these blocks."""
    words = m.outline.words
    is_within = (words.owners >= start) & (words.owners < end)
    short_hashes = words.hashes >> 3  # a smaller table is counted sooner
    is_shared = np.bincount(short_hashes, is_within).take(short_hashes) > is_within
    return words.sums(is_shared) / np.maximum(words.counts, 1)


def said_in(m: Measures, declared: str) -> Floats | float:
    """The share of its three-word runs that a declared text has, or -1 if there is none."""
    if not declared.strip():
        return -1
    words = m.outline.words
    is_declared = np.zeros(TABLE_SIZE, bool)
    is_declared[Strings([declared[:_LONGEST_DECLARED]]).words().trigrams()] = True
    return words.sums(is_declared.take(words.trigrams())) / np.maximum(words.counts - 2, 1)


def description(page: Page) -> str:
    meta = page.meta_content("description") or page.meta_content("og:description") or ""
    return f"{meta} {declared_text(page, 'description')}"


def declared_text(page: Page, key: str) -> str:
    values = (item.get(key) for item in page.json_ld)
    return " ".join(value for value in values if isinstance(value, str)).replace("\0", " ")
