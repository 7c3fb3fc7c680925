"""Words that mean the same on any site, however rare each is in the training pages.

They come from the vocabulary and the languages, but are looked up for all blocks at once: asking
`vocabulary.meaning` about every box would take longer than the rest of the model.
"""

from functools import cache

import numpy as np

from ...page import vocabulary
from ...page.blocks import Layout
from ...page.languages import phrases
from ...page.page import Page
from ...page.roles import TAG_ROLES
from .centre import NOTHING
from .hashing import Floats, Ints, Lexicon, Strings, Words
from .outline import Outline

NAME_KINDS = {
    name: vocabulary.KINDS[name]
    for name in """story body summary figure caption callout collapsed author meta info post comment
    review menu footer sidebar aside widget related teaser ad appeal share dialog legal control card
    list box""".split()
}

# What kind of page its address, its declared types and its body's classes speak of.
PAGE_KINDS = {
    "article": "article blog blogposting news newsarticle post single story published",
    "product": "product products offer dp item itm sku price",
    "listing": """archive catalog categories category collection collections itemlist list listing
        search shop tag best top""",
    "forum": """community discussion forum forums qapage question questions thread threads topic
        viewtopic""",
    "manual": "api doc docs documentation guide learn manual reference techarticle tutorial wiki",
    "service": "service services solutions pricing features localbusiness home faqpage",
}
_MOST_MENTIONS = 2


def count_cues(words: Words) -> Ints:
    """For each string, its words of appeals to the reader, of credits and of small print."""
    found, _ = _cue_lexicon().find(words)
    return np.bincount(words.owners.take(found), minlength=len(words.counts))


def named_around(outline: Outline, word_sums: Floats, kinds: tuple[int, ...]) -> Floats:
    """For each kind and block: the names around it, which count less the more they span."""
    found, families = _name_lexicon(kinds).find(outline.names)
    follows_negation = np.zeros(len(outline.names.owners) + 1, bool)
    follows_negation[found[families == len(kinds)] + 1] = True

    owners = outline.names.owners.take(found)
    starts = np.concatenate((outline.box_starts, outline.index)).take(owners)
    ends = np.concatenate((outline.box_ends, outline.index + 1)).take(owners)
    share = (word_sums.take(ends) - word_sums.take(starts)) / (word_sums[-1] + NOTHING)
    weights = np.rint(10 * (1 - share) ** 2)  # whole numbers cancel exactly in the running sum
    weights[follows_negation.take(found)] = 0
    width = outline.size + 1
    rows, cells = families * width, (len(kinds) + 1) * width
    steps = np.bincount(rows + starts, weights, cells) - np.bincount(rows + ends, weights, cells)
    return steps.cumsum(dtype=float).reshape(-1, width)[:-1, :-1]


def page_kinds(page: Page, layout: Layout, path: str) -> list[list[int]]:
    """For each kind: its mentions in the declared types, and in the path or the body's classes."""
    types = [item.get("@type") for item in page.json_ld] + [page.meta_content("og:type")]
    body = [box.classes for box in layout.boxes[:4] if box.tag == "body"]
    said = Strings([ascii(types), ascii([path, body])]).words()
    found, families = _page_lexicon().find(said)
    mentions = np.bincount(2 * families + said.owners.take(found), minlength=2 * len(PAGE_KINDS))
    counts: list[list[int]] = np.minimum(mentions, _MOST_MENTIONS).reshape(-1, 2).tolist()
    return counts


@cache
def _cue_lexicon() -> Lexicon:
    return Lexicon([phrases("cue")])


@cache
def _name_lexicon(kinds: tuple[int, ...]) -> Lexicon:
    """A family for each of the kinds, and last the negations."""
    known = [*vocabulary.known_words().items()]
    known += [(tag, vocabulary.tag_meaning(tag)) for tag in TAG_ROLES]
    families = [[word for word, meaning in known if meaning & kind] for kind in kinds]
    return Lexicon([*families, vocabulary.NEGATIONS])


@cache
def _page_lexicon() -> Lexicon:
    return Lexicon(map(str.split, PAGE_KINDS.values()))
