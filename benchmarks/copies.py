"""Makes altered copies of a labelled page, so that the model meets what the corpus lacks.

Nearly all of the corpus is recent, much of it is English, and its stories and threads are long. The
copies teach the model to lean less on HTML5's elements, on metadata, on the words and class names
that it knows, on the length of the text, and on the posts that were found.
"""

from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate
from random import Random
from string import ascii_lowercase
from typing import TypeVar

from lxml import etree

from lazyextract.content.posts import Discussion, find_discussion
from lazyextract.page.blocks import page_layout
from lazyextract.page.page import Page
from lazyextract.source.tree import Element
from lazyextract.training.labels import Segments, label_blocks

Truth = TypeVar("Truth", str, Segments)

HTML5_BOXES = {"article", "main", "section", "header", "footer", "nav", "aside", "figure"}
NEW_ATTRIBUTES = ("aria-", "item", "data-", "role")
# Each habit is taken up by this share of the copies.
HABITS = {"no names": 0.25, "odd names": 0.4, "odd words": 0.5, "breaks": 0.35, "tables": 0.25}
HABITS |= {"no h1": 0.3}
SHORT_STORY = 300, 1500  # A shortened story ends at a random place between these many bytes.


def old_copy(html: str | bytes, truth: Truth, seed: str) -> tuple[str, Truth]:
    """Return the page as an older or a foreign site might have written it, and its right text."""
    random = Random(seed)
    habits = {habit for habit, share in HABITS.items() if random.random() < share}
    letters = "".join(random.sample(ascii_lowercase, len(ascii_lowercase)))
    cipher = str.maketrans(ascii_lowercase + ascii_lowercase.upper(), letters + letters.upper())
    tree = etree.HTML(etree.tostring(Page(html).tree, method="html", encoding="unicode"))
    etree.strip_elements(tree, "meta", "script", "style", with_tail=False)
    for element in list(tree.iter(etree.Element)):
        _rewrite_tag(element, habits)
        for name, value in element.items():
            is_name = name in ("class", "id")
            if name.startswith(NEW_ATTRIBUTES) or (is_name and "no names" in habits):
                del element.attrib[name]
            elif is_name and "odd names" in habits:
                element.set(name, value.translate(cipher))
        if "odd words" in habits:
            element.text = element.text and element.text.translate(cipher)
            element.tail = element.tail and element.tail.translate(cipher)
    page = etree.tostring(tree, method="html", encoding="unicode")
    page = page.replace("<x-cell", "<table><tr><td").replace("</x-cell>", "</td></tr></table>")
    return page, _translated(truth, cipher) if "odd words" in habits else truth


def _translated(truth: Truth, cipher: dict[int, int]) -> Truth:
    if isinstance(truth, str):
        return truth.translate(cipher)
    sides = truth.wanted, truth.unwanted
    return Segments(*([passage.translate(cipher) for passage in side] for side in sides))


def _rewrite_tag(element: Element, habits: set[str]) -> None:
    if element.tag in HTML5_BOXES or element.tag == "figcaption":
        element.set("class", f"{element.tag} {element.get('class', '')}")
        element.tag = "div"
    if element.tag == "div" and "tables" in habits and len(element) > 1:
        element.tag = "x-cell"
    elif element.tag == "time":
        element.tag = "span"
    elif element.tag == "h1" and "no h1" in habits:
        element.tag = "div"
    elif element.tag == "p" and "breaks" in habits:
        element.tag = "span"
        element.attrib.clear()
        element.extend((etree.Element("br"), etree.Element("br")))


def short_copy(html: bytes, text: str, seed: str) -> tuple[str, str] | None:
    """Return a story cut to a few paragraphs and its right text, or None if it is short already."""
    random, page = Random(seed), Page(html)
    blocks = page_layout(page).blocks
    shares = label_blocks([block.text for block in blocks], text)
    story = [index for index, share in enumerate(shares) if share and share > 0.5]
    sizes = accumulate(len(blocks[index].text.encode(errors="replace")) for index in story)
    count = bisect(list(sizes), random.uniform(*SHORT_STORY)) + 1
    if len(story) - count < 3:
        return None
    source, cleared = _without(page, set(range(story[count - 1] + 1, story[-1] + 1)))
    copy = source, "\n".join(blocks[index].text for index in story if index not in cleared)
    return _sometimes_old(*copy, seed + "short")


def thread_copies(html: bytes, text: str, url: str | None, seed: str) -> Iterator[tuple[Page, str]]:
    """Yield copies of a thread in which no posts are found, with their right texts.

    One copy is whole, one has a single reply, and one has none. A copy's right text is its
    messages, and those quotations that the page's own right text has.
    """
    whole = Page(html, url)
    thread, blocks = find_discussion(whole), page_layout(whole).blocks
    if not thread.is_thread or len(thread.posts) < 3:
        return
    shares = label_blocks([block.text for block in blocks], text)
    quoted = {i for post in thread.posts for i in post.quoted if (shares[i] or 0) > 0.5}
    opening, *replies = thread.posts
    for kept in thread.posts, [opening, Random(seed).choice(replies)], [opening]:
        gone = {i for post in replies if post not in kept for i in range(post.start, post.end)}
        source, _ = _without(Page(html, url), gone)
        content = quoted.union(*[post.body for post in kept]) - gone
        right = "\n".join(blocks[index].text for index in sorted(content))
        source, right = _sometimes_old(source, right, f"{seed}{len(kept)}")
        page = Page(source, url)
        page.results[find_discussion.__wrapped__] = Discussion()
        yield page, right


def _without(page: Page, gone: set[int]) -> tuple[str, set[int]]:
    """Empty the boxes that hold only these blocks. Return the markup and the blocks that went."""
    boxes = [box for box in page_layout(page).boxes if gone >= {*range(box.start, box.end)}]
    for element in [box.element for box in boxes]:
        element.clear(keep_tail=True)
    cleared = {index for box in boxes for index in range(box.start, box.end)}
    return etree.tostring(page.tree, method="html", encoding="unicode"), cleared


def _sometimes_old(html: str, text: str, seed: str) -> tuple[str, str]:
    return old_copy(html, text, seed + "old") if Random(seed).random() < 0.5 else (html, text)
