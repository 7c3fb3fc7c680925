"""Which block is the headline."""

from ..page.blocks import Layout
from ..page.page import Page
from ..page.tree import tidy

_TAG_SCORES = {"h1": 0.55, "h2": 0.2, "h3": 0.1}
_ENOUGH = 0.5  # any visible <h1> passes, and so does a block that is most of the declared title


def headline_index(page: Page, layout: Layout) -> int | None:
    """Looks at blocks, not elements, and so costs `text` far less than the title pass would."""
    declared = [page.meta_content("og:title"), next(page.tree.iter("title"), page.tree).text]
    titles = [tidy(title[:500]) for title in declared if title]
    joined = "\0".join(titles)
    site = page.meta_content("og:site_name")
    best, best_score = None, _ENOUGH
    for index, block in enumerate(layout.blocks):
        text = block.text
        if block.box.tag == "h1" or text in joined:
            shares = [len(text) / len(title) for title in titles if text in title]
            score = max(shares, default=0) + _TAG_SCORES.get(block.box.tag, 0)
            score -= 0.2 * bool(block.link_length) + 0.5 * block.box.hidden + (text == site)
            if score > best_score:
                best, best_score = index, score
    return best
