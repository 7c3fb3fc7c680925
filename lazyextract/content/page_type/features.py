"""Describes a page for the model of page types, as features that are named `group: word`.

The weights are stored by these names, so run benchmarks/train_page_type.py after any change.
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

# These groups help only on pages in the language of the training set.
WORD_GROUPS = ("title", "description", "line near headline", "line", "paragraph")
# A group of markup has the value 1. These are the values of a group of words, and of each
# threshold that a measure passes.
_WORDS, _THRESHOLD = 1.5, 0.15
_SHARE_THRESHOLDS = (2, 5, 10, 20, 35, 50, 70, 90)  # percent
_BEFORE, _AFTER = 3, 25  # This many blocks before and after the headline count as near it.
_OPENING = 400  # This many characters are read of a paragraph, an address or a box's names.
_MOST_BLOCKS = 2000
_MANY = 3  # A page that declares this many items of one type is listing them.
_SLUG = 3  # The last part of an address is a title, and not a section, if it has this many words.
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
    """The features for `head_only` have names of their own, so that they get their own weights."""
    features = _features(_declared(page), _address_measures(page))
    return {f"head {name}": value for name, value in features.items()}


def _features(groups: dict[str, set[str]], measured: dict[str, float]) -> Features:
    """Scale each group by its size, and give a measure a feature for each threshold it passes."""
    features = {"any page": 1.0}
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
    if "Product" not in counts and main_item(page, "Product"):  # It may be a subtype, or in RDFa.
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
