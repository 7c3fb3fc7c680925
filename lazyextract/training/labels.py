"""Finds the blocks of a page that belong to its right text."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from ..source.tree import tidy

# Chinese, Japanese and Thai count character by character, as they have no spaces to split on.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+")
SHINGLE = 4  # A shingle is a run of this many words. A shorter shared run may be chance.
MOST_PLACES = 8  # A shingle is tried in this many places, which bounds the work on repetitive text.
NEAR = 3  # A short block is matched only within this many blocks of a labelled one.


@dataclass(frozen=True)
class Segments:
    """Sparse labels: a few passages that belong to the content, and a few that do not."""

    wanted: Sequence[str]
    unwanted: Sequence[str]
    comments: Sequence[str] = ()


def words_of(text: str) -> list[str]:
    return _WORD.findall(tidy(text).lower())


def label_blocks(blocks: Sequence[str], truth: str | Segments) -> list[float | None]:
    """For each block, the share of its words that is content; None where that is unknown."""
    if isinstance(truth, Segments):
        return _label_segments(blocks, truth)
    block_words = [words_of(block) for block in blocks]
    page = [word for words in block_words for word in words]
    lines = [words_of(line) for line in truth.splitlines()]
    in_page, in_truth = _align(page, [word for words in lines for word in words])
    shares = _shares(in_page, block_words)

    # Headings, cells and list items are too short for a shingle, so they match as whole lines.
    left_over = {
        tuple(line)
        for line, share in zip(lines, _shares(in_truth, lines), strict=True)
        if line and share < 0.5
    }
    for index, words in enumerate(block_words):
        if tuple(words) in left_over and any(shares[max(0, index - NEAR) : index + NEAR + 1]):
            shares[index] = 1.0
            left_over.remove(tuple(words))
    return [share if words else None for share, words in zip(shares, block_words, strict=True)]


def _align(page: list[str], truth: list[str]) -> tuple[bytearray, bytearray]:
    """Mark the shared words on both sides, longest runs first, so a copied passage counts once."""
    places = defaultdict(list)
    for position in range(len(truth) - SHINGLE + 1):
        places[tuple(truth[position : position + SHINGLE])].append(position)
    runs = []
    for start in range(len(page) - SHINGLE + 1):
        for position in places.get(tuple(page[start : start + SHINGLE]), [])[:MOST_PLACES]:
            if start and position and page[start - 1] == truth[position - 1]:
                continue
            length, limit = SHINGLE, min(len(page) - start, len(truth) - position)
            while length < limit and page[start + length] == truth[position + length]:
                length += 1
            runs.append((-length, start, position))
    in_page, in_truth = bytearray(len(page)), bytearray(len(truth))
    for negative_length, start, position in sorted(runs):
        free = [
            step
            for step in range(-negative_length)
            if not in_page[start + step] and not in_truth[position + step]
        ]
        if len(free) >= SHINGLE:
            for step in free:
                in_page[start + step] = in_truth[position + step] = 1
    return in_page, in_truth


def _shares(marked: bytearray, groups: list[list[str]]) -> list[float]:
    edges = accumulate(map(len, groups), initial=0)
    return [sum(marked[start:end]) / max(end - start, 1) for start, end in pairwise(edges)]


def _label_segments(blocks: Sequence[str], segments: Segments) -> list[float | None]:
    flat = [tidy(block) for block in blocks]
    labels: list[float | None] = [None] * len(blocks)
    for segment in map(tidy, segments.unwanted):
        for index, block in enumerate(flat):
            if segment in block:
                labels[index] = 0.0
    for segment in map(tidy, segments.wanted):
        holders = [index for index, block in enumerate(flat) if segment in block]
        if holders:  # A teaser may repeat the passage, but it is seldom the longer block.
            labels[max(holders, key=lambda index: len(flat[index]))] = 1.0
    return labels
