"""Lists every feature that a model can read of a block. Each is named `group.feature`.

A saved model refers to these names. So a new meaning needs a new name, and no name may go.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

from ...schema.items import JSON_LD, of_type
from ...urls import host_of
from ..exclusions import DETECTORS
from ..recipes import recipe_blocks
from .columns import NOTHING, Column, as_column
from .cues import NAME_KINDS, PAGE_KINDS
from .measures import FAR, Measures
from .outline import LEVELS
from .traits import fields_before, link_targets
from .word_scores import Centre, WordScores

T = TypeVar("T")
Features: TypeAlias = dict[str, Callable[[T], Column | float]]
"""Each function gives a number for each block, or one for the whole page."""


def _each(keys: Sequence[Any], table: Mapping[str, Callable[[Any, Any], Any]]) -> Features[Any]:
    """Make each feature of the table once for each key, which fills the `{}` in its name."""

    def bound(compute: Callable[[Any, Any], Any], key: Any) -> Callable[[Any], Any]:
        return lambda source: compute(source, key)

    return {name.format(key): bound(table[name], key) for name in table for key in keys}


def _of_centre(prefix: str) -> Features[Any]:
    """Make the `_CENTRE` features for any source that has a `centre` attribute."""

    def bound(compute: Callable[[Centre], Any]) -> Callable[[Any], Any]:
        return lambda source: compute(source.centre)

    return {prefix + name: bound(compute) for name, compute in _CENTRE.items()}


_LEVELS = range(LEVELS)  # These are the levels of containers, from the innermost.
_REACH = 3  # The word scores of this many blocks on either side are summed.
_WIDEST_GAP = 50  # Gaps are capped at this many elements, so that one cannot dominate a mean.

_TEXT: Features[Measures] = {
    "words": lambda m: m.words,
    "word_length": lambda m: m.length / m.words,
    "link_density": lambda m: m.link_density,
    "emphasis": lambda m: m.traits.emphasis / m.length,
    "stopwords": lambda m: m.by_paragraph(m.gravity.densities),
    "tag": lambda m: m.tag,
    "inline_tag": lambda m: m.traits.inline,
    "ending": lambda m: m.ending,
    "images": lambda m: m.images,
    "hidden": lambda m: m.traits.hidden,
    "digit_density": lambda m: m.bytes("digits") / m.length,
    "capital_density": lambda m: m.bytes("capitals") / m.length,
    "comma_density": lambda m: m.bytes("commas") / m.length,
    "stop_density": lambda m: m.bytes("stops") / m.length,
    "symbol_density": lambda m: m.bytes("symbols") / m.length,
    "extra_bytes": lambda m: m.bytes("continuations") / m.length,
    "stops": lambda m: m.bytes("stops"),
    "cues": lambda m: m.cues,
    "cue_density": lambda m: m.cues / m.words,
    "any_ending": lambda m: m.traits.any_ending,
    "link_target": lambda m: link_targets(m.layout, host_of(m.page.address) or ""),
}

_NEIGHBOURS: Features[Measures] = {
    "previous_words": lambda m: m.words.shifted(-1, -1),
    "previous_link_density": lambda m: m.link_density.shifted(-1, -1),
    "previous_tag": lambda m: m.tag.shifted(-1, -1),
    "previous_ending": lambda m: m.ending.shifted(-1, -1),
    "next_words": lambda m: m.words.shifted(1, -1),
    "next_link_density": lambda m: m.link_density.shifted(1, -1),
    "next_tag": lambda m: m.tag.shifted(1, -1),
    "next_ending": lambda m: m.ending.shifted(1, -1),
    "window_words": lambda m: m.window.words,
    "window_link_density": lambda m: m.window.linked / m.window.words,
    "window_prose": lambda m: m.window.prose,
    "since_prose": lambda m: m.index - m.prose.last_nonzero(-FAR).shifted(-1, -FAR),
    "until_prose": lambda m: (
        m.prose.next_nonzero(m.count + FAR).shifted(1, m.count + FAR) - m.index
    ),
    "since_heading": lambda m: m.index - m.section,
    "heading_tag": lambda m: m.tag.take(m.section),
    "heading_link_density": lambda m: m.link_density.take(m.section),
    "section_words": lambda m: m.words.totals_by(m.section),
    "section_link_density": lambda m: m.linked.totals_by(m.section) / m.words.totals_by(m.section),
    # Widgets take many elements for little text, and the paragraphs of a story take few.
    "gap": lambda m: m.gaps,
    "until_field": lambda m: fields_before(m.layout).next_nonzero(m.count + FAR) - m.index,
    "section_cues": lambda m: m.cues.totals_by(m.section) / m.words.totals_by(m.section),
}

_POSITION: Features[Measures] = {
    "by_blocks": lambda m: m.index / m.count,
    "by_prose": lambda m: m.sums.prose.part(0, m.count) / m.all.prose,
    "depth": lambda m: m.outline.depth,
    "blocks_since_headline": lambda m: m.index - (-FAR if m.headline is None else m.headline),
    "prose_since_headline": lambda m: m.since_headline(m.sums.prose),
    "links_since_headline": lambda m: m.since_headline(m.sums.links),
    "headings_since_headline": lambda m: m.since_headline(m.sums.headings),
    "numbers_since_headline": lambda m: m.since_headline(m.is_number.prefix_sums()),
    # A block beyond a skipped footer or menu is seldom content.
    "skipped_since_headline": lambda m: m.since_headline(m.elements_before[1]),
    "climb_from_headline": lambda m: m.from_headline[0],
    # If much prose stands nearer to the headline than this block, that prose is the story.
    "nearer_prose": lambda m: m.from_headline[1],
    "nearer_prose_share": lambda m: m.from_headline[1] / m.all.prose,
    "surrounding_tag": lambda m: m.surroundings[0],
    "article": lambda m: m.surroundings[1],
}

_CENTRE: Features[Centre] = {
    "weight": lambda c: c.weights / (c.weights[c.best] + 1),
    "weight_before": lambda c: c.sums.part(0, c.outline.size) / c.total,
    "page_weight": lambda c: c.total,
    "path_share": lambda c: c.path_weights / c.total,
    "path_rank": lambda c: c.path_weights / (c.path_weights.max() + NOTHING),
    **_each(
        _LEVELS,
        {"container_share_{}": lambda c, level: c.group_shares.take(c.outline.containers[level])},
    ),
    "winner_share": lambda c: (c.sums[c.end] - c.sums[c.start]) / c.total,
    "distance_from_winner": Centre.distance,
    "climb_from_winner": Centre.climb,
    "place_in_winner": lambda c: (c.outline.index - c.start) / (c.end - c.start),
    "blocks_since_best": lambda c: c.outline.index - c.best,
    "climb_to_best": lambda c: c.outline.depth - c.shared_depth,
    "climb_from_best": lambda c: c.outline.depth[c.best] - c.shared_depth,
    "depth_below_best": lambda c: c.outline.depth - c.outline.depth[c.best],
    "is_kin": lambda c: c.is_kin,
    "kin_before": lambda c: c.kin_so_far,
    "kin_after": lambda c: c.kin_so_far[-1] - c.kin_so_far,
    "since_kin": lambda c: c.outline.index - c.is_kin.last_nonzero(-FAR),
    "until_kin": lambda c: c.is_kin.next_nonzero(c.outline.size + FAR) - c.outline.index,
    "weight_left_in_winner": lambda c: c.sums[c.end] - c.sums.part(1, c.outline.size + 1),
}

_GRAVITY: Features[Measures] = {
    **_of_centre(""),
    "winner_prose": lambda m: m.sums.prose[m.centre.end] - m.sums.prose[m.centre.start],
    "winner_words": lambda m: m.words.part(m.centre.start, m.centre.end).sum() / m.all.words,
}

_BY_LEVEL: dict[str, Callable[[Measures, int], Any]] = {
    "word_share_{}": lambda m, n: m.containers[n].words / m.all.words,
    "blocks_{}": lambda m, n: m.containers[n].blocks,
    "link_density_{}": lambda m, n: m.containers[n].linked / m.containers[n].words,
    "words_per_block_{}": lambda m, n: m.containers[n].words / m.containers[n].blocks,
    "link_rate_{}": lambda m, n: m.containers[n].links / m.containers[n].blocks,
    "heading_rate_{}": lambda m, n: m.containers[n].headings / m.containers[n].blocks,
    "image_rate_{}": lambda m, n: m.containers[n].images / m.containers[n].blocks,
    "element_rate_{}": lambda m, n: (
        m.elements_in(m.containers[n]) / (m.containers[n].blocks - 1).at_least(1)
    ),
    "elements_per_word_{}": lambda m, n: m.elements_in(m.containers[n]) / m.containers[n].words,
    "paragraph_rate_{}": lambda m, n: m.containers[n].paragraphs / m.containers[n].blocks,
    "repeat_rate_{}": lambda m, n: (
        m.is_repeat.prefix_sums().between(m.containers[n].starts, m.containers[n].ends)
        / m.containers[n].blocks
    ),
    "holds_headline_{}": lambda m, n: (
        m.headline is not None
        and (m.containers[n].starts < m.start + 1) * (m.containers[n].ends > m.start)
    ),
    "since_start_{}": lambda m, n: m.index - m.containers[n].starts,
    "until_end_{}": lambda m, n: m.containers[n].ends - m.index,
    "opening_link_density_{}": lambda m, n: m.link_density.take(m.containers[n].starts),
}

_CONTAINERS: Features[Measures] = {
    **_each(_LEVELS, _BY_LEVEL),
    "sibling_prose": lambda m: (
        m.prose.sums_by(m.outline.containers[0], m.outline.groups).take(m.outline.containers[0])
        / m.all.prose
    ),
}

_PATHS: Features[Measures] = {
    "word_share": lambda m: m.path_words / m.all.words,
    "prose_share": lambda m: m.by_path(m.prose) / m.all.prose,
    "blocks": lambda m: m.path_blocks,
    "link_density": lambda m: m.by_path(m.linked) / m.path_words,
    "words_per_block": lambda m: m.path_words / m.path_blocks,
    "image_rate": lambda m: m.by_path(m.images > 0) / m.path_blocks,
    "repeat_rate": lambda m: m.by_path(m.is_repeat) / m.path_blocks,
    "prose_before_first": lambda m: m.since_headline(m.sums.prose).take(m.outline.paths),
    "prose_paths_before": lambda m: m.since_headline(
        (m.outline.paths.equals(m.index) * (m.by_path(m.prose) > 0)).prefix_sums()
    ).take(m.outline.paths),
    # This is 1 where a template gives every block one length, and more for running text.
    "spread": lambda m: m.by_path(m.words * m.words) * m.path_blocks / m.path_words / m.path_words,
    "mean_gap": lambda m: m.by_path(m.gaps.at_most(_WIDEST_GAP)) / m.path_blocks,
    "mean_ending": lambda m: m.by_path(m.ending) / m.path_blocks,
    # This is near 1 for the summaries of teasers, and near 0 for the paragraphs of a story.
    "scatter": lambda m: (
        m.by_path(1 - m.outline.containers[0].equals(m.outline.containers[0].shifted(-1, -1)))
        / m.path_blocks
    ),
}

_CARDS: Features[Measures] = {
    "count": lambda m: m.cards.counts,
    "word_share": lambda m: m.by_cards(m.words) / m.all.words,
    "words_each": lambda m: m.by_cards(m.words) / m.cards.counts.at_least(1),
    "link_density": lambda m: m.by_cards(m.linked) / m.by_cards(m.words),
    "repeat_rate": lambda m: m.by_cards(m.is_repeat) / m.by_cards(m.ones),
    "prose_before": lambda m: m.since_headline(m.sums.prose).take(m.cards.firsts),
}

_DETECTED: Features[Measures] = {
    **_each(
        [name.partition(".")[2] for name in DETECTORS],
        {"{}": lambda m, name: m.detected(f"detected.{name}")},
    ),
    "share": Measures.detected_share,
    "recipe": lambda m: m.marking(recipe_blocks(m.page)),
}

_ECHOES: Features[Measures] = {
    "earlier": lambda m: m.outline.words.share_said_earlier(),
    "in_winner": lambda m: m.outline.words.share_said_within(m.centre.start, m.centre.end),
    "path_in_headline": lambda m: (
        m.by_path(m.outline.words.share_said_within(m.start, m.start + 1) * m.words) / m.path_words
    ),
    "is_repeat": lambda m: m.is_repeat,
    "copies": lambda m: m.ones.totals_by(m.first_copies),
    "in_declared_body": lambda m: m.said_in(m.declared("articleBody")),
    "in_description": lambda m: m.said_in(m.description),
}

_POSTS: Features[Measures] = {
    "part": lambda m: m.posts[0],
    "number": lambda m: m.posts[1],
    "count": lambda m: m.posts[2],
    # A message that the search for posts has missed shares its path with those that it found.
    "path_share": lambda m: (
        m.by_path((m.posts[0].equals(2) - m.posts[0].equals(-2)) * m.words) / m.path_words
    ),
}

_PAGE: Features[Measures] = {
    **_each(list(PAGE_KINDS), {"declared_{}": lambda m, kind: m.page_kinds[kind][0]}),
    **_each(list(PAGE_KINDS), {"called_{}": lambda m, kind: m.page_kinds[kind][1]}),
    "blocks": lambda m: m.count,
    "prose": lambda m: m.all.prose,
    "prose_share": lambda m: m.all.prose / m.all.words,
    "link_density": lambda m: m.all.linked / m.all.words,
    "headings": lambda m: m.sums.headings[-1],
    "images": lambda m: m.sums.images[-1],
    "path_length": lambda m: len(m.path),
    "headline_length": lambda m: 0 if m.headline is None else m.length[m.headline],
    "dollar_signs": lambda m: m.outline.words.data.count(b"$"),
    "digit_density": lambda m: m.bytes("digits").sum() / m.all.words,
    "number_rate": lambda m: m.is_number.sum() / m.count,
    "is_shared_as_article": lambda m: m.page.meta_content("og:type") == "article",
    "is_declared_article": lambda m: any(of_type(m.page, "Article", syntaxes=JSON_LD)),
    "is_declared_product": lambda m: any(of_type(m.page, "Product", syntaxes=JSON_LD)),
    "is_dated": lambda m: "article:published_time" in m.page.meta,
}

_WORDS_BY_LEVEL: dict[str, Callable[[WordScores, int], Any]] = {
    "container_names_{}": lambda s, n: s.containers[n],
    "container_inherited_{}": lambda s, n: s.group_names.take(s.outline.containers[n]),
    "container_text_{}": lambda s, n: s.group_text.take(s.outline.containers[n]),
}

_WORDS: Features[WordScores] = {
    "own_names": lambda s: s.own,
    "near_names": lambda s: s.near,
    "previous_names": lambda s: s.near.shifted(-1, 0),
    "next_names": lambda s: s.near.shifted(1, 0),
    "inherited": lambda s: s.inherited,
    "inherited_from_best": lambda s: s.inherited - s.inherited.max(),
    "inherited_from_mean": lambda s: s.inherited - (s.inherited * s.words).sum() / s.words.sum(),
    "inherited_against": lambda s: s.outline.inherited(s.by_box.at_most(0)),
    "text": lambda s: s.text,
    "previous_text": lambda s: s.text.shifted(-1, 0),
    "next_text": lambda s: s.text.shifted(1, 0),
    "heading_text": lambda s: s.text.take(s.section),
    "page_text": lambda s: s.group_text[0],
    "window_text": lambda s: s.text.prefix_sums().between(*s.outline.window(_REACH)),
    "path_text": lambda s: s.mean_by(s.outline.paths, s.text),
    "path_guess": lambda s: s.mean_by(s.outline.paths, s.first_guess),
    "section_guess": lambda s: s.mean_by(s.section, s.first_guess),
    "edges": WordScores.edges,
    "first_guess": lambda s: s.first_guess,
    "previous_guess": lambda s: s.first_guess.shifted(-1, 0),
    "next_guess": lambda s: s.first_guess.shifted(1, 0),
    "centre_path_echo": lambda s: s.mean_by(
        s.outline.paths, s.outline.words.share_said_within(s.centre.start, s.centre.end)
    ),
    "text_from_page": lambda s: s.text - s.group_text[0],
    **_each(_LEVELS, _WORDS_BY_LEVEL),
    **_of_centre("centre_"),
    "centre_winner_words": lambda s: (
        s.words.part(s.centre.start, s.centre.end).sum() / s.words.sum()
    ),
}

_MEASURED_GROUPS: dict[str, Features[Measures]] = {
    "text": _TEXT,
    "neighbours": _NEIGHBOURS,
    "position": _POSITION,
    "gravity": _GRAVITY,
    "containers": _CONTAINERS,
    "paths": _PATHS,
    "names": _each(list(NAME_KINDS), {"{}": lambda m, kind: m.names[kind]}),
    "echoes": _ECHOES,
    "posts": _POSTS,
    "cards": _CARDS,
    "detected": _DETECTED,
    "page": _PAGE,
}

MEASURED = {
    f"{group}.{name}": table[name] for group, table in _MEASURED_GROUPS.items() for name in table
}
LEARNED = {f"words.{name}": compute for name, compute in _WORDS.items()}
"""The features that need a model's word weights."""
FEATURES = (*MEASURED, *LEARNED)
FEATURE_GROUPS = (*_MEASURED_GROUPS, "words")


def group_of(feature: str) -> str:
    return feature.partition(".")[0]


def fill_rows(rows: array[float], names: Sequence[str], features: Features[T], source: T) -> None:
    """In a flat table with a row for each name, compute the rows of these features."""
    count = len(rows) // len(names)
    for number, name in enumerate(names):
        if compute := features.get(name):
            as_column(compute(source), count).copy_to(rows, number)
