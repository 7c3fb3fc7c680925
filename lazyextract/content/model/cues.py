"""Counts listed words, whose meaning the model need not learn from its training pages.

The words come from page/vocabulary.py and page/languages.txt, but are looked up for all blocks at
once: asking `vocabulary.meaning` about every box would take longer than the rest of the model.
"""

from functools import cache

from ...page import vocabulary
from ...page.blocks import Layout
from ...page.languages import phrases
from ...page.page import Page
from ...page.roles import TAG_ROLES
from .columns import Column
from .outline import Outline
from .words import Lexicon, Words

NAME_KINDS = {
    name: vocabulary.KINDS[name]
    for name in """story body summary figure caption callout collapsed author meta info post comment
    review menu footer sidebar aside widget related teaser ad appeal share dialog legal control card
    list box signature""".split()
}

# These words tell the kind of a page in its address, its declared types and its body's classes.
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


def count_cues(words: Words) -> Column:
    """Count the words in each string that are typical of appeals, credits and small print."""
    counts = [0] * words.size
    for string, _, _ in _cue_lexicon().find(words):
        counts[string] += 1
    return Column.of(counts)


def named_around(outline: Outline, word_sums: Column, kinds: tuple[int, ...]) -> list[Column]:
    """For each of the vocabulary's `kinds`, a column as `Outline.named_around` describes it."""
    return outline.named_around(_name_lexicon(kinds).find(outline.names), len(kinds), word_sums)


def page_kinds(page: Page, layout: Layout, path: str) -> list[list[int]]:
    """Count the words of each of `PAGE_KINDS` in two places.

    The first is the declared types. The second is the address's path and the body's classes.
    """
    types = [item.get("@type") for item in page.json_ld] + [page.meta_content("og:type")]
    body = [box.classes for box in layout.boxes[:4] if box.tag == "body"]
    counts = [[0, 0] for _ in PAGE_KINDS]
    for string, _, families in _page_lexicon().find(Words([ascii(types), ascii([path, body])])):
        for family in families:
            counts[family][string] = min(counts[family][string] + 1, _MOST_MENTIONS)
    return counts


@cache
def _cue_lexicon() -> Lexicon:
    return Lexicon([phrases("cue")])


@cache
def _name_lexicon(kinds: tuple[int, ...]) -> Lexicon:
    """Make a lexicon with a family of words for each kind, and a last one for negations."""
    known = [*vocabulary.known_words().items()]
    known += [(tag, vocabulary.tag_meaning(tag)) for tag in TAG_ROLES]
    families = [[word for word, meaning in known if meaning & kind] for kind in kinds]
    return Lexicon([*families, vocabulary.NEGATIONS])


@cache
def _page_lexicon() -> Lexicon:
    return Lexicon(map(str.split, PAGE_KINDS.values()))
