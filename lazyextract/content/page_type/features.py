"""Turns a page into the features from which its type is predicted.

A feature is either a word in a group, such as `title: sale`, or a threshold that a measure reaches,
such as `prices: 4 or more`. The weights are stored under these names, so run
benchmarks/train_page_type.py after any change. wording.py says how `explain` shows each name.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from ...page.blocks import Box, page_layout
from ...page.page import Page
from ...schema.main_item import main_item
from .measures import SHORT_LINE, headline_or_start, measures

Features = dict[str, float]

ANY_PAGE = "any page"  # Every page has this feature, so its weights are the model's bias.
# These groups hold words of the page's text, so they help only in the training set's language.
WORD_GROUPS = ("title", "description", "line near headline", "line", "paragraph")
# The features of `WORD_GROUPS` and those of thresholds have these values, and all others have 1.
# The value of a feature in a group is then divided by the square root of the group's size.
_WORDS, _THRESHOLD = 1.5, 0.15
_SHARE_THRESHOLDS = (2, 5, 10, 20, 35, 50, 70, 90)  # percent
_BEFORE, _AFTER = 3, 25  # This many blocks before and after the headline count as near it.
_OPENING = 400  # Only this many characters of a text, an address or a box's names are read.
_MOST_BLOCKS = 2000
_MANY = 3  # A page that declares this many items of one type probably lists them.
_SLUG = 3  # With this many words, the last part of an address is a title, not a section's name.
_NAME_WORD = re.compile(r"[A-Z]?[a-z]{2,}+")
_WORD = re.compile(r"[^\W\d_]{2,}+")


def page_features(page: Page) -> Features:
    layout = page_layout(page)
    blocks, start = layout.blocks[:_MOST_BLOCKS], headline_or_start(page)
    near = range(max(0, start - _BEFORE), start + _AFTER)
    nearby = [block.text for block in layout.blocks[near.start : near.stop]]
    every_name = _names(layout.boxes) | {block.inline_classes for block in blocks}
    groups = _declared(page) | {
        "name": _name_words(every_name),
        "name around headline": _name_words(_names(_around(page, start))),
        "name near headline": _name_words(_names(b for b in layout.boxes if b.start in near)),
        "line near headline": _words(text for text in nearby if len(text) < SHORT_LINE),
        "line": _words(block.text for block in blocks if len(block.text) < SHORT_LINE),
        "paragraph": _words(block.text for block in blocks if len(block.text) >= SHORT_LINE),
    }
    return _features(groups, _address_measures(page) | measures(page))


def head_features(page: Page) -> Features:
    """Return the features for `head_only`. A prefix on their names gives them separate weights."""
    features = _features(_declared(page), _address_measures(page))
    return {f"head {name}": value for name, value in features.items()}


def _features(groups: dict[str, set[str]], measured: dict[str, float]) -> Features:
    """Make a feature of each word in a group, and of each threshold that a measure reaches."""
    features = {ANY_PAGE: 1.0}
    for group, words in groups.items():
        value = (_WORDS if group in WORD_GROUPS else 1) / max(1, len(words)) ** 0.5
        features |= dict.fromkeys([f"{group}: {word}" for word in words], value)
    for name, amount in measured.items():
        if isinstance(amount, float):
            passed = [f"{percent}%" for percent in _SHARE_THRESHOLDS if 100 * amount >= percent]
        else:
            passed = [str(2**power) for power in range(amount.bit_length())]
        features |= dict.fromkeys([f"{name}: {least} or more" for least in passed], _THRESHOLD)
    return features


def _declared(page: Page) -> dict[str, set[str]]:
    """Return the groups that come from the page's address and metadata."""
    host, *folders, last = _address_parts(page)
    slug = _words([last])
    address = _words(folders) | {f"/{word}" for word in slug}
    address |= slug if len(slug) < _SLUG else set()
    address |= {host.partition(".")[0] + "."} if host.count(".") > 1 else set()
    generator = _WORD.findall((page.meta_content("generator") or "").lower())[:1]
    title = page.nodes.first(("title",))
    description = page.meta_content("description") or page.meta_content("og:description") or ""
    return {
        "address": address,
        "type": _declared_types(page),
        "meta": {*page.meta, *page.link_tags, *generator},
        "title": _words(
            [page.nodes.text(title) if title >= 0 else "", page.meta_content("og:title") or ""]
        ),
        "description": _words([description]),
    }


def _declared_types(page: Page) -> set[str]:
    written = [item.get("@type") for item in page.json_ld]
    names = [name for one in written for name in (one if isinstance(one, list) else [one])]
    names += [page.nodes.get(node, "itemtype") for node in page.nodes.having("itemtype")]
    counts = Counter(name.rpartition("/")[2] for name in names if isinstance(name, str))
    # The count misses a product that is declared in RDFa, or with a subtype such as `Car`.
    if "Product" not in counts and main_item(page, "Product"):
        counts["Product"] = 1
    types = {name if count < _MANY else f"many {name}" for name, count in counts.items()}
    return types | {f"og:{page.meta_content('og:type') or 'none'}".lower()}


def _address_parts(page: Page) -> list[str]:
    """Return the host, followed by the parts of the path, of which there is at least one."""
    address = (page.address or "")[:_OPENING].lower().partition("//")[2]
    host, _, path = re.split("[?#]", address)[0].partition("/")
    return [host, *path.strip("/").split("/")]


def _address_measures(page: Page) -> dict[str, float]:
    host, *path = _address_parts(page)
    return {
        "addresses": bool(host),
        "parts of the path": sum(map(bool, path)),
        "words that end the path": len(_WORD.findall(path[-1])),
        "digits in the path": sum(map(str.isdigit, "".join(path))),
    }


def _around(page: Page, index: int) -> Iterator[Box]:
    """Yield the boxes around the block with this index, from the innermost outwards."""
    box = next((block.box for block in islice(page_layout(page).blocks, index, None)), None)
    while box:
        yield box
        box = box.parent


def _names(boxes: Iterable[Box]) -> set[str]:
    return {f"{box.tag} {box.classes} {box.labels}" for box in boxes}


def _name_words(names: set[str]) -> set[str]:
    joined = " ".join([name[:_OPENING] for name in names])
    return set(map(str.lower, set(_NAME_WORD.findall(joined))))


def _words(texts: Iterable[str]) -> set[str]:
    return set(_WORD.findall(" ".join([text[:_OPENING] for text in texts]).lower()))
