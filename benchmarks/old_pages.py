"""Rewrites a labelled page as an older or a foreign site might have written it.

Nearly all of the corpus is recent, and much of it is English. A model that also learns from these
copies leans less on HTML5's elements, on metadata, and on the words and class names that it knows.
Copies of threads teach it in the same way to lean less on the posts that were found.
"""

from collections.abc import Iterator
from dataclasses import replace
from random import Random
from string import ascii_lowercase

from lxml import etree

from lazyextract.content.posts import PostBlocks, find_discussion
from lazyextract.page.blocks import page_layout
from lazyextract.page.page import Page
from lazyextract.source.tree import Element

HTML5_BOXES = {"article", "main", "section", "header", "footer", "nav", "aside", "figure"}
NEW_ATTRIBUTES = ("aria-", "item", "data-", "role")
# Each habit is taken up by this share of the copies.
HABITS = {"no names": 0.25, "odd names": 0.4, "odd words": 0.5, "breaks": 0.35, "tables": 0.25}
HABITS |= {"no h1": 0.3}


def old_copy(html: bytes, text: str, seed: str) -> tuple[str, str]:
    """Return the rewritten page and its right text."""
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
    return page, text.translate(cipher) if "odd words" in habits else text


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


def thread_copies(html: bytes, url: str | None, seed: str) -> Iterator[tuple[Page, str]]:
    """Yield copies of a thread with their right texts: two are misread, and four are shortened."""
    random, whole = Random(seed), Page(html, url)
    thread, blocks = find_discussion(whole), page_layout(whole).blocks
    if not thread.is_thread or len(thread.posts) < 3:
        return

    def text_of(posts: list[PostBlocks]) -> str:
        return "\n".join(blocks[index].text for post in posts for index in post.body)

    for _ in range(2):
        page = Page(html, url)
        page.results[find_discussion.__wrapped__] = replace(
            thread, posts=_misread(thread.posts, random)
        )
        yield page, text_of(thread.posts)
    for replies in 0, 1, 2, 1:
        kept = thread.posts[:1] + random.sample(thread.posts[1:], replies)
        gone = {i for post in thread.posts if post not in kept for i in range(post.start, post.end)}
        page = Page(html, url)
        boxes = page_layout(page).boxes
        for element in [box.element for box in boxes if gone >= {*range(box.start, box.end)}]:
            element.clear()
        source = etree.tostring(page.tree, method="html", encoding="unicode")
        copy = source.encode(errors="replace"), text_of(kept)
        source, text = old_copy(*copy, seed + str(replies)) if random.random() < 0.5 else copy
        yield Page(source, url), text


def _misread(posts: list[PostBlocks], random: Random) -> list[PostBlocks]:
    """The posts with one of the faults that the search for them makes on a new site."""
    start = random.randrange(len(posts) - 1)
    any_line = [replace(one, body=[random.randrange(one.start, one.end)]) for one in posts]
    one_paragraph = [replace(one, body=[random.choice(one.body)]) for one in posts]
    return random.choice((posts[1:], posts[::2], posts[start : start + 2], one_paragraph, any_line))
