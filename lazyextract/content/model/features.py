"""What the model knows about each block: rows of numbers, in named groups.

Saved models refer to these rows by position, so a change here needs a new model format.
"""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..posts import find_discussion
from .hashing import TABLE_SIZE, Strings
from .measures import CONTINUATION, DIGIT, STOP, Measures
from .vocabulary import NAME_FAMILIES, PAGE_FAMILIES, TEXT_FAMILIES, family_members

Rows: TypeAlias = list[NDArray[Any]]

WINDOW = 5  # blocks on either side that count as the neighbourhood
FAR = 9999  # the distance to something that is not there
_LONGEST_DECLARED = 20_000  # characters of a declared text that are compared with the blocks


def text(m: Measures) -> Rows:
    """The block by itself."""
    cues = np.bincount(family_members(m.outline.words, TEXT_FAMILIES)[1], minlength=m.count)
    return [
        *(m.words, m.link_density, m.emphasis, m.stopwords, m.length / m.words),
        *(m.tag, m.inline, m.ending, m.images, m.hidden),
        *m.bytes[DIGIT:CONTINUATION] / m.length,
        *(m.bytes[STOP], cues, cues / m.words),
    ]


def neighbours(m: Measures) -> Rows:
    """The blocks next to it, and the section that it stands in."""
    padded = np.full((4, m.count + 2), -1.0)
    padded[:, 1:-1] = m.words, m.link_density, m.tag, m.ending
    ahead = m.sums[:3].take(m.index + (WINDOW + 1), axis=1, mode="clip")
    words, linked, prose = ahead - m.sums[:3].take(m.index - WINDOW, axis=1, mode="clip")
    paragraphs = np.concatenate(([-FAR], m.prose.nonzero()[0], [m.count + FAR]))
    section_words = np.bincount(m.section, m.words).take(m.section)
    return [
        *padded[:, :-2],
        *padded[:, 2:],
        *(words, linked / words, prose),
        m.index - paragraphs.take(paragraphs.searchsorted(m.index) - 1),
        paragraphs.take(paragraphs.searchsorted(m.index, "right")) - m.index,
        *(m.index - m.section, m.tag.take(m.section), section_words),
        np.bincount(m.section, m.linked).take(m.section) / section_words,
    ]


def position(m: Measures) -> Rows:
    """Where it stands, in the page and from the headline."""
    headline = m.headline or 0
    prose_before, links_before, headings_before = m.sums[2, :-1], m.sums[4, :-1], m.sums[5, :-1]
    return [
        m.index / m.count,
        prose_before / m.all_prose,
        m.index - (-FAR if m.headline is None else headline),
        prose_before - prose_before[headline],
        links_before - links_before[headline],
        headings_before - headings_before[headline],
    ]


def gravity(m: Measures) -> Rows:
    """Its own gravity, and its kinship with the winner and the weightiest paragraph."""
    outline, start, end = m.outline, m.winner.start, m.winner.end
    depth = outline.inherited(np.ones(len(outline.box_starts)))
    shared = outline.inherited(1.0 * ((outline.box_starts <= m.best) & (outline.box_ends > m.best)))
    is_kin = outline.paths == outline.paths[m.best]
    kin_before = is_kin.cumsum()
    return [
        m.gravity / (m.gravity[m.best] + 1),
        m.index - np.minimum(np.maximum(m.index, start), end - 1),
        (m.index - start) / (end - start),
        *(depth - shared, depth[m.best] - shared, depth - depth[m.best]),
        *(is_kin, kin_before, kin_before[-1] - kin_before, m.index - m.best),
    ]


def containers(m: Measures) -> Rows:
    """What the groups around it hold."""
    outline = m.outline
    starts, ends = outline.group_starts, outline.group_ends
    totals = outline.group_totals(m.sums)
    blocks = ends - starts
    words, linked, _, weight = totals[:4]
    by_group = [words / m.all_words, blocks, linked / words, weight / m.all_gravity, words / blocks]
    headline = -1 if m.headline is None else m.headline
    by_group += [*totals[4:] / blocks, (starts <= headline) & (ends > headline)]
    return [
        *np.array(by_group).take(outline.containers, axis=1).reshape(-1, m.count),
        *m.index - starts.take(outline.containers[:2]),
        *ends.take(outline.containers[:2]) - m.index,
    ]


def paths(m: Measures) -> Rows:
    """What the blocks with the same tag path hold together."""
    total = m.outline.path_totals
    words, blocks = total(m.words), total(np.ones(m.count))
    linked, weight = total(m.linked), total(m.gravity)
    return [words / m.all_words, blocks, linked / words, weight / m.all_gravity, words / blocks]


def names(m: Measures) -> Rows:
    """The families of the names around it. A name counts less the more of the page it spans."""
    outline, width = m.outline, m.count + 1
    families, owners = family_members(outline.names, NAME_FAMILIES)
    starts = np.concatenate((outline.box_starts, m.index)).take(owners)
    ends = np.concatenate((outline.box_ends, m.index + 1)).take(owners)
    share = (m.sums[0].take(ends) - m.sums[0].take(starts)) / m.all_words
    weights = np.rint(10 * (1 - share) ** 2)  # whole numbers cancel exactly in the running sum
    rows, cells = families * width, len(NAME_FAMILIES) * width
    steps = np.bincount(rows + starts, weights, cells) - np.bincount(rows + ends, weights, cells)
    return list(steps.reshape(-1, width).cumsum(axis=1)[:, :-1])


def echoes(m: Measures) -> Rows:
    """How much of it is said elsewhere: earlier, later, in the winner, or in the metadata."""
    words = m.outline.words
    trigrams, size = words.trigrams(), np.maximum(words.counts, 1)
    holder = np.empty(TABLE_SIZE, np.int32)
    holder[trigrams[::-1]] = words.owners[::-1]
    earlier = holder.take(trigrams) < words.owners
    in_winner = (words.owners >= m.winner.start) & (words.owners < m.winner.end)
    stems = words.hashes >> 3  # a smaller table is counted sooner
    on_topic = np.bincount(stems, in_winner).take(stems) > in_winner
    first: dict[str, int] = {}
    firsts = np.array([first.setdefault(b.text, i) for i, b in enumerate(m.layout.blocks)])
    rows: Rows = [words.sums(earlier) / size, words.sums(on_topic) / size]
    rows += [firsts < m.index, np.bincount(firsts).take(firsts)]

    description = m.page.meta_content("description") or m.page.meta_content("og:description") or ""
    for declared in (_declared(m, "articleBody"), f"{description} {_declared(m, 'description')}"):
        if declared.strip():
            is_declared = np.zeros(TABLE_SIZE, bool)
            is_declared[Strings([declared[:_LONGEST_DECLARED]]).words().trigrams()] = True
            rows.append(words.sums(is_declared.take(trigrams)) / np.maximum(size - 2, 1))
        else:
            rows.append(np.full(m.count, -1.0))
    return rows


def posts(m: Measures) -> Rows:
    """Its part in a thread (above zero) or in reader comments (below)."""
    discussion = find_discussion(m.page)
    sign = 1 if discussion.is_thread else -1
    part, number, count = np.zeros((3, m.count))
    for ordinal, post in enumerate(discussion.posts, 1):
        part[post.start : post.end] = sign
        number[post.start : post.end] = ordinal
    part[[index for post in discussion.posts for index in post.body]] = 2 * sign
    return [part, number, count + sign * len(discussion.posts)]


def page(m: Measures) -> Rows:
    """The kind and size of the page: the same for all its blocks."""
    types = [item.get("@type") for item in m.page.json_ld] + [m.page.meta_content("og:type")]
    path = (m.page.address or "").split("/", 3)[3:]
    body = [box.classes for box in m.layout.boxes[:4] if box.tag == "body"]
    said = Strings([ascii(types), ascii(path + body)]).words()
    families, owners = family_members(said, PAGE_FAMILIES)
    kinds = np.bincount(2 * families + owners, minlength=2 * len(PAGE_FAMILIES))
    words, _, prose, weight = (m.sums[:4, m.winner.end] - m.sums[:4, m.winner.start]).tolist()
    values = [
        *np.minimum(kinds, 2).tolist(),
        *(m.count, m.all_prose, m.all_prose / m.all_words, *m.sums[5:7, -1].tolist()),
        *(prose, weight / m.all_gravity, words / m.all_words),
        *(len("".join(path)), 0 if m.headline is None else m.length[m.headline]),
        *(m.outline.texts.data.count(b"$"), m.bytes[DIGIT].sum() / m.all_words),
        "article:published_time" in m.page.meta,
    ]
    return list(np.array(values, np.float32)[:, None].repeat(m.count, axis=1))


GROUPS: dict[str, Callable[[Measures], Rows]] = {
    group.__name__: group
    for group in (
        text,
        neighbours,
        position,
        gravity,
        containers,
        paths,
        names,
        echoes,
        posts,
        page,
    )
}


def feature_rows(measures: Measures, groups: Iterable[str]) -> Rows:
    return [row for group in groups if group in GROUPS for row in GROUPS[group](measures)]


def _declared(m: Measures, key: str) -> str:
    values = (item.get(key) for item in m.page.json_ld)
    return " ".join(value for value in values if isinstance(value, str)).replace("\0", " ")
