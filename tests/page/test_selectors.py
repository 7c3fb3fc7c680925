"""Every selector that `explain` prints selects exactly its elements when pasted into a rule."""

import random
from pathlib import Path

import pytest

from lazyextract import Document, Options, Rules
from lazyextract.content.selection import select_content
from lazyextract.document import explained_fields, page_of
from lazyextract.page.selectors import TOO_DEEP, selector_for

TAGS = "div div div p p section span a ul li x-card o:p my_tag svg table td é".split()
NAMES = [
    *"story story a a b A md:flex w-1/2 2col -1 -- a.b post-12345 größe 段落 a² [x] a,b".split(),
    *("a&quot;b", "a\\b", "a\xa0b", "a\fb", "a\tb", " a", "a  b", "a|b", "", "a::text"),
]
ATTRIBUTES = "class class class id name rel itemprop".split()


def random_markup(chance, depth=0):
    tag = chance.choice(TAGS)
    attributes = "".join(
        f' {key}="{" ".join(chance.choices(NAMES, k=chance.choice((1, 1, 2))))}"'
        for key in chance.sample(ATTRIBUTES, chance.randrange(3))
    )
    count = chance.randrange(4) if depth < 4 else 0
    inner = "<!-- -->".join(random_markup(chance, depth + 1) for _ in range(count))
    return f"<{tag}{attributes}>{inner or 'The ferry is back, and it runs on each day.'}</{tag}>"


def pasted(doc, selector):
    """The elements that a rule with this selector finds."""
    [rule] = Rules.from_dict({"*": {"title": selector}}).selectors(None, "title")
    return doc.select(rule.css)


@pytest.mark.parametrize("seed", range(20))
def test_any_elements_of_any_page(seed):
    chance = random.Random(seed)
    doc = Document("".join(random_markup(chance) for _ in range(3)))
    elements, page = list(doc.tree.iter("*")), page_of(doc)
    nodes = range(len(elements))
    groups = [sorted(chance.sample(nodes, 3)) for _ in range(5)]
    groups += [page.nodes.find((tag,), chance.choice(nodes)) for tag in TAGS]
    for group in [*([node] for node in nodes), *filter(None, groups)]:
        assert pasted(doc, selector_for(page, *group)) == [elements[node] for node in group]

    found, blocks = doc.explain("text"), select_content(page).layout.blocks
    for candidate, block in zip(found.candidates[1:], blocks, strict=True):
        assert pasted(doc, candidate.source) == [block.box.element]
    for start, end, selector in found.containers:
        [container] = pasted(doc, selector)
        inside = set(container.iter())
        assert [i for i, b in enumerate(blocks) if b.box.element in inside] == [*range(start, end)]
        assert f"┌ {selector}\n" in repr(found)


@pytest.mark.parametrize("path", sorted((Path(__file__).parents[2] / "examples").glob("*.html")))
def test_a_pasted_container_is_the_content(path):
    doc = Document.from_file(path)
    selector = doc.explain("text").candidates[0].snippet
    options = Options(rules=Rules.from_dict({"*": {"content": selector}}))
    ruled = Document.from_file(path, options=options)
    assert ruled.explain("text").candidates[0].source == f"site rule {selector}"
    assert doc.blocks[0].text in ruled.text
    for field in explained_fields(Document):
        found = doc.explain(field)
        sources = [] if field == "text" else [one.source for one in found.candidates]
        assert all(source in repr(found) for source in sources), "a selector was shortened"


def test_a_selector_that_could_not_be_parsed_is_not_offered():
    doc = Document("<div>" * 2000 + "<p>One</p><p>Two</p>")
    assert doc.explain("text").candidates[1].source == TOO_DEEP
