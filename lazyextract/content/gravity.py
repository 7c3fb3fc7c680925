from collections import Counter

from ..page.blocks import Box, Layout


def gravity(layout: Layout) -> list[int]:
    scores: Counter[Box] = Counter()
    for block in layout.blocks:
        if block.box.parent and len(block.text) > 60 and not block.box.hidden:
            scores[block.box.parent] += len(block.text) - 2 * block.link_length
    if not scores:
        return []
    best = scores.most_common(1)[0][0]
    return [
        i
        for i in range(best.start, best.end)
        if layout.blocks[i].box.tag not in ("h1", "figcaption") and not layout.blocks[i].box.hidden
    ]
