"""What a model can know about each block: every feature by its name, which is `group.feature`.

A saved model refers to these names. So a new meaning needs a new name, and no name may go.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np

from ...schema.items import JSON_LD, of_type
from . import echoes
from .centre import NOTHING, Centre
from .cues import NAME_KINDS, PAGE_KINDS
from .hashing import Floats
from .measures import FAR, Measures
from .outline import LEVELS, after, before, mean_by
from .word_scores import EDGES, WordScores

T = TypeVar("T")
Table: TypeAlias = dict[str, Callable[[T], Any]]
"""Each function gives a number for each block, or one for the whole page."""


def _each(keys: Sequence[Any], table: Mapping[str, Callable[[Any, Any], Any]]) -> Table[Any]:
    """A feature for each of the keys, which fills the `{}` in its name."""

    def bound(compute: Callable[[Any, Any], Any], key: Any) -> Callable[[Any], Any]:
        return lambda source: compute(source, key)

    return {name.format(key): bound(table[name], key) for name in table for key in keys}


def _of_centre(prefix: str) -> Table[Any]:
    """For a source with a `centre`."""

    def bound(compute: Callable[[Centre], Any]) -> Callable[[Any], Any]:
        return lambda source: compute(source.centre)

    return {prefix + name: bound(compute) for name, compute in _CENTRE.items()}


_LEVELS = range(LEVELS)  # of containers, from the innermost
_REACH = 3  # blocks on either side whose word scores are summed
_WINDOW = np.ones(2 * _REACH + 1)

_TEXT: Table[Measures] = {
    "words": lambda m: m.words,
    "word_length": lambda m: m.length / m.words,
    "link_density": lambda m: m.link_density,
    "emphasis": lambda m: m.column([b.emphasis_length for b in m.layout.blocks]) / m.length,
    "stopwords": lambda m: m.by_paragraph(m.gravity.densities),
    "tag": lambda m: m.tag,
    "inline_tag": lambda m: m.inline,
    "ending": lambda m: m.ending,
    "images": lambda m: m.images,
    "hidden": lambda m: m.column([block.box.hidden for block in m.layout.blocks]),
    "digit_density": lambda m: m.bytes.digits / m.length,
    "capital_density": lambda m: m.bytes.capitals / m.length,
    "comma_density": lambda m: m.bytes.commas / m.length,
    "stop_density": lambda m: m.bytes.stops / m.length,
    "symbol_density": lambda m: m.bytes.symbols / m.length,
    "extra_bytes": lambda m: m.bytes.continuations / m.length,
    "stops": lambda m: m.bytes.stops,
    "cues": lambda m: m.cues,
    "cue_density": lambda m: m.cues / m.words,
}

_NEIGHBOURS: Table[Measures] = {
    "previous_words": lambda m: before(m.words, -1),
    "previous_link_density": lambda m: before(m.link_density, -1),
    "previous_tag": lambda m: before(m.tag, -1),
    "previous_ending": lambda m: before(m.ending, -1),
    "next_words": lambda m: after(m.words, -1),
    "next_link_density": lambda m: after(m.link_density, -1),
    "next_tag": lambda m: after(m.tag, -1),
    "next_ending": lambda m: after(m.ending, -1),
    "window_words": lambda m: m.window.words,
    "window_link_density": lambda m: m.window.linked / m.window.words,
    "window_prose": lambda m: m.window.prose,
    "since_prose": lambda m: m.index - m.prose_blocks[m.prose_blocks.searchsorted(m.index) - 1],
    "until_prose": lambda m: m.prose_blocks[m.prose_blocks.searchsorted(m.index + 1)] - m.index,
    "since_heading": lambda m: m.index - m.section,
    "heading_tag": lambda m: m.tag.take(m.section),
    "heading_link_density": lambda m: m.link_density.take(m.section),
    "section_words": lambda m: m.section_totals(m.words),
    "section_link_density": lambda m: m.section_totals(m.linked) / m.section_totals(m.words),
}

_POSITION: Table[Measures] = {
    "by_blocks": lambda m: m.index / m.count,
    "by_prose": lambda m: m.sums.prose[:-1] / m.all.prose,
    "depth": lambda m: m.outline.depth,
    "blocks_since_headline": lambda m: m.index - (-FAR if m.headline is None else m.headline),
    "prose_since_headline": lambda m: m.since_headline(m.sums.prose),
    "links_since_headline": lambda m: m.since_headline(m.sums.links),
    "headings_since_headline": lambda m: m.since_headline(m.sums.headings),
    "climb_from_headline": lambda m: len(m.headline_prose[0]) - m.headline_prose[1],
    # Much prose that stands nearer to the headline is the story, and this block is then not.
    "nearer_prose": lambda m: np.take(*m.headline_prose),
    "nearer_prose_share": lambda m: np.take(*m.headline_prose) / m.all.prose,
}

_CENTRE: Table[Centre] = {
    "weight": lambda c: c.weights / (c.weights[c.best] + 1),
    "weight_before": lambda c: c.sums[:-1] / c.total,
    "page_weight": lambda c: c.total,
    "path_share": lambda c: c.path_weights / c.total,
    "path_rank": lambda c: c.path_weights / (c.path_weights.max() + NOTHING),
    **_each(_LEVELS, {"container_share_{}": lambda c, level: c.container_shares[level]}),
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
}

_GRAVITY: Table[Measures] = {
    **_of_centre(""),
    "winner_prose": lambda m: m.sums.prose[m.centre.end] - m.sums.prose[m.centre.start],
    "winner_words": lambda m: m.words[m.centre.start : m.centre.end].sum() / m.all.words,
}

_BY_LEVEL: dict[str, Callable[[Measures, int], Any]] = {
    "word_share_{}": lambda m, n: m.containers[n].words / m.all.words,
    "blocks_{}": lambda m, n: m.containers[n].blocks,
    "link_density_{}": lambda m, n: m.containers[n].linked / m.containers[n].words,
    "words_per_block_{}": lambda m, n: m.containers[n].words / m.containers[n].blocks,
    "link_rate_{}": lambda m, n: m.containers[n].links / m.containers[n].blocks,
    "heading_rate_{}": lambda m, n: m.containers[n].headings / m.containers[n].blocks,
    "image_rate_{}": lambda m, n: m.containers[n].images / m.containers[n].blocks,
    "paragraph_rate_{}": lambda m, n: m.containers[n].paragraphs / m.containers[n].blocks,
    "holds_headline_{}": lambda m, n: (
        m.headline is not None
        and (m.container_starts[n] <= m.start) & (m.container_ends[n] > m.start)
    ),
    "since_start_{}": lambda m, n: m.index - m.container_starts[n],
    "until_end_{}": lambda m, n: m.container_ends[n] - m.index,
    "opening_link_density_{}": lambda m, n: m.link_density.take(m.container_starts[n]),
}

_CONTAINERS: Table[Measures] = {
    **_each(_LEVELS, _BY_LEVEL),
    "sibling_prose": lambda m: (
        np.bincount(m.outline.containers[0], m.prose).take(m.outline.containers[0]) / m.all.prose
    ),
}

_PATHS: Table[Measures] = {
    "word_share": lambda m: m.path_words / m.all.words,
    "prose_share": lambda m: m.outline.path_totals(m.prose) / m.all.prose,
    "blocks": lambda m: m.path_blocks,
    "link_density": lambda m: m.outline.path_totals(m.linked) / m.path_words,
    "words_per_block": lambda m: m.path_words / m.path_blocks,
    "image_rate": lambda m: m.outline.path_totals(m.images > 0) / m.path_blocks,
    "repeat_rate": lambda m: m.outline.path_totals(m.first_copies < m.index) / m.path_blocks,
    "prose_before_first": lambda m: m.since_headline(m.sums.prose).take(m.outline.path_starts),
    "mean_ending": lambda m: m.outline.path_totals(m.ending) / m.path_blocks,
    # Near 1 for the summaries of teasers, and near 0 for the paragraphs of a story.
    "scatter": lambda m: (
        m.outline.path_totals(m.outline.containers[0] != before(m.outline.containers[0], -1))
        / m.path_blocks
    ),
}

_ECHOES: Table[Measures] = {
    "earlier": echoes.said_earlier,
    "in_winner": lambda m: echoes.said_within(m, m.centre.start, m.centre.end),
    "path_in_headline": lambda m: (
        m.outline.path_totals(echoes.said_within(m, m.start, m.start + 1) * m.words) / m.path_words
    ),
    "is_repeat": lambda m: m.first_copies < m.index,
    "copies": lambda m: np.bincount(m.first_copies).take(m.first_copies),
    "in_declared_body": lambda m: echoes.said_in(m, echoes.declared_text(m.page, "articleBody")),
    "in_description": lambda m: echoes.said_in(m, echoes.description(m.page)),
}

_POSTS: Table[Measures] = {
    "part": lambda m: m.posts[0],
    "number": lambda m: m.posts[1],
    "count": lambda m: m.posts[2],
}

_PAGE: Table[Measures] = {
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
    "dollar_signs": lambda m: m.outline.texts.data.count(b"$"),
    "digit_density": lambda m: m.bytes.digits.sum() / m.all.words,
    "is_shared_as_article": lambda m: m.page.meta_content("og:type") == "article",
    "is_declared_article": lambda m: any(of_type(m.page, "Article", syntaxes=JSON_LD)),
    "is_declared_product": lambda m: any(of_type(m.page, "Product", syntaxes=JSON_LD)),
    "is_dated": lambda m: "article:published_time" in m.page.meta,
}

_WORDS_BY_LEVEL: dict[str, Callable[[WordScores, int], Any]] = {
    "container_names_{}": lambda s, n: s.containers[n],
    "container_inherited_{}": lambda s, n: np.bincount(s.outline.group_of_box, s.by_box).take(
        s.outline.containers[n]
    ),
    "container_text_{}": lambda s, n: s.group_text.take(s.outline.containers[n]),
}

_WORDS: Table[WordScores] = {
    "own_names": lambda s: s.own,
    "near_names": lambda s: s.near,
    "previous_names": lambda s: before(s.near, 0),
    "next_names": lambda s: after(s.near, 0),
    "inherited": lambda s: s.inherited,
    "inherited_from_best": lambda s: s.inherited - s.inherited.max(),
    "inherited_from_mean": lambda s: s.inherited - s.inherited @ s.words / s.words.sum(),
    "inherited_against": lambda s: s.outline.inherited(np.minimum(s.by_box, 0)),
    "text": lambda s: s.text,
    "previous_text": lambda s: before(s.text, 0),
    "next_text": lambda s: after(s.text, 0),
    "heading_text": lambda s: s.text.take(s.section),
    "page_text": lambda s: s.group_text[0],
    "window_text": lambda s: np.convolve(s.text, _WINDOW)[_REACH:-_REACH],
    "path_text": lambda s: mean_by(s.outline.paths, s.text, s.words),
    "path_guess": lambda s: mean_by(s.outline.paths, s.first_guess, s.words),
    "section_guess": lambda s: mean_by(s.section, s.first_guess, s.words),
    "edges": lambda s: s.weights[EDGES].take(s.outline.edges).sum(axis=0),
    "first_guess": lambda s: s.first_guess,
    **_each(_LEVELS, _WORDS_BY_LEVEL),
    **_of_centre("centre_"),
    "centre_winner_words": lambda s: s.words[s.centre.start : s.centre.end].sum() / s.words.sum(),
}

_MEASURED_GROUPS: dict[str, Table[Measures]] = {
    "text": _TEXT,
    "neighbours": _NEIGHBOURS,
    "position": _POSITION,
    "gravity": _GRAVITY,
    "containers": _CONTAINERS,
    "paths": _PATHS,
    "names": _each(list(NAME_KINDS), {"{}": lambda m, kind: m.names[kind]}),
    "echoes": _ECHOES,
    "posts": _POSTS,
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


def fill_rows(rows: Floats, names: Sequence[str], table: Table[T], source: T) -> None:
    """Compute the row of each name that is in the table, and no other feature."""
    for number, name in enumerate(names):
        if compute := table.get(name):
            rows[number] = compute(source)
