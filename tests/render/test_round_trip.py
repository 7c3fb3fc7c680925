"""Whatever the page, its Markdown reads back as the same words and no markup of the page's text."""

import re
from collections import Counter
from html import escape
from itertools import count

from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from lxml import etree
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

READER = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(dollarmath_plugin)
READER.validateLink = lambda url: True  # the reader's own filter must not hide a fault
SEEDED = settings(
    derandomize=True,
    deadline=None,
    max_examples=300,
    database=None,
    phases=[Phase.generate, Phase.shrink],
    report_multiple_bugs=False,
)

TRAPS = [
    *"*_`~#>-+=|:![]()<&\\$^\"'.",
    *("**", "__", "```", "~~~", "---", "===", "1.", "2)", "# ", "- ", "    ", " ", " ", "\n"),
    *("<b>", "</p>", "<script>", "<!--", "<?", "&amp;", "&#60;", "[x](javascript:y)", "![x](y)"),
    *(
        "[x]: y",
        "[^a]",
        "<http://x.y>",
        "| a | b |",
        "$x$",
        "ferry",
        "a_b",
        "図",
        "。",
        "\xa0",
        "€",
    ),
]
INLINE = ["b", "i", "s", "code", "sup", "span", "a href='/to_(a)*b*'", "a href='/other'"]
BLOCKS = ["p", "div", "h2", "blockquote", "pre", "li"]
SAME_TAG = {"b": "strong", "i": "em", "del": "s"}

texts = st.lists(st.sampled_from(TRAPS), min_size=1, max_size=5).map("".join).map(escape)


def wrapped(tags, content):
    return st.builds(
        lambda tag, inner: f"<{tag}>{inner}</{tag.split()[0]}>", st.sampled_from(tags), content
    )


def several(content):
    return st.lists(content, min_size=1, max_size=3).map("".join)


def containers(content):
    items = several(wrapped(["li"], content))
    rows = st.lists(
        wrapped(["tr"], several(wrapped(["td", "th"], content))), min_size=2, max_size=3
    )
    return st.one_of(
        wrapped(BLOCKS, several(content)),
        wrapped(["ul", "ol", "ol start=7"], items),
        wrapped(["dl"], several(wrapped(["dt", "dd"], content))),
        wrapped(["table"], rows.map("".join)),
    )


inlines = several(
    st.recursive(texts | st.just("<br>"), lambda c: wrapped(INLINE, several(c)), max_leaves=6)
)
pages = several(st.recursive(inlines, containers, max_leaves=5))


def parsed(markup):
    return etree.HTML(f"<html><body>{markup}</body></html>")


def characters(text):
    return "".join(text.split())


def marked_characters(tree):
    """Each character with the inline tags around it."""
    return [
        (character, {SAME_TAG.get(tag, tag) for tag in tags} & {"strong", "em", "s", "a", "code"})
        for text in tree.xpath("//text()")
        for holder in [text.getparent().getparent() if text.is_tail else text.getparent()]
        for tags in [[element.tag for element in (holder, *holder.iterancestors())]]
        for character in characters(text)
    ]


@SEEDED
@given(pages)
def test_every_rendering_has_the_characters_of_text_in_order(kept, body):
    doc = kept(body)
    wanted = characters(doc.text)
    assert characters("".join(parsed(doc.content_html).itertext())) == wanted
    read_back = characters("".join(parsed(READER.render(doc.markdown)).itertext()))
    if "<table" in doc.content_html:  # a list in a cell gets its markers as text
        remaining = iter(read_back)
        assert all(character in remaining for character in wanted)
    else:
        assert read_back == wanted


@SEEDED
@given(st.lists(several(texts | st.just("<br>")), min_size=1, max_size=3))
def test_plain_paragraphs_read_back_as_plain_paragraphs(kept, paragraphs):
    doc = kept("".join(f"<p>{text}</p>" for text in paragraphs))
    tree = parsed(READER.render(doc.markdown))
    assert {element.tag for element in tree.iter()} <= {"html", "body", "p", "br"}
    assert "\n\n".join("".join(p.itertext()) for p in tree.iter("p")) == doc.text


@SEEDED
@given(inlines)
def test_markdown_and_html_mark_the_same_characters(kept, body):
    doc = kept(f"<p>{body}</p>")
    from_markdown = marked_characters(parsed(READER.render(doc.markdown)))
    assert from_markdown == marked_characters(parsed(doc.content_html))


@SEEDED
@given(texts, texts, texts)
def test_attributes_and_formulas_cannot_smuggle_markup(kept, tex, alt, address):
    doc = kept(
        f'<p>See <a href="{address}">this</a> <img src="/a.png{address}" alt="{alt}">'
        f'<math alttext="{tex}"><mi>x</mi></math> and <code>&lt;script></code></p>',
        url=None,
    )
    for reader in (READER, MarkdownIt("commonmark")):
        tree = parsed(reader.render(doc.markdown))
        tags = {element.tag for element in tree.iter()} - {"em", "strong"}
        assert tags <= {"html", "body", "p", "a", "img", "span", "code"}
        assert [link.text for link in tree.iter("a")] in (["this"], [])


@settings(SEEDED, max_examples=200)
@given(
    pages,
    st.integers(4, 120),
    st.sampled_from([len, lambda text: len(re.findall(r"\w+|\S", text))]),
)
def test_chunks_fit_and_lose_nothing(kept, body, size, measure):
    doc = kept(body)
    chunks = doc.chunks(size, measure)
    assert all(0 < measure(chunk.markdown) <= size for chunk in chunks)
    read_back = ("".join(parsed(READER.render(chunk.markdown)).itertext()) for chunk in chunks)
    for found in ("".join(read_back), "".join(chunk.text for chunk in chunks)):
        if "<table" in body:  # headers are repeated
            assert not Counter(characters(doc.text)) - Counter(found)
        else:
            assert characters(found) == characters(doc.text)


# Each W becomes a word that stands nowhere else, and each N the number of a note.
LEAVES = [
    "W",
    "W W. W",
    "W<sup><a href=#nN>N</a></sup>",
    "W<sup>N</sup>",
    "W<span class=sidenote>W W</span>",
    "W <math><mi>W</mi></math>",
    "<span class='math display'>W</span>",
    "<a href=/to>W</a> <img src=/N.jpg>",
    "<pre>W\n  W</pre>",
    "<h2 id=a>W</h2>",
    "<hr>",
]
FRAMES = [
    "<p>{}</p>",
    "<div class='admonition tip'><p class=admonition-title>W</p>{}</div>",
    "<ul><li><input type=checkbox checked> W<div>{}</div></li><li>W</li></ul>",
    "<table><tr><th>W</th><th>W</th></tr><tr><td>W</td><td>{}</td></tr></table>",
    "<blockquote>{}</blockquote>",
    "<ol><li id=nN>{}</li><li id=nN>W</li></ol>",
    "<p><sup>N</sup> {}</p>",
]
technical_pages = several(
    st.recursive(
        st.sampled_from(LEAVES).map(" {} ".format),
        lambda content: st.builds(str.format, st.sampled_from(FRAMES), several(content)),
        max_leaves=8,
    )
)


@settings(SEEDED, max_examples=150)
@given(technical_pages, st.integers(30, 200), st.randoms(use_true_random=False))
def test_notes_callouts_and_formulas_lose_no_word(kept, template, size, random):
    numbers = count(100)
    body = re.sub("W", lambda _: f"word{next(numbers)}", template)
    doc = kept(re.sub("N", lambda _: random.choice("12"), body))
    chunks = [chunk.markdown for chunk in doc.chunks(size)]
    sections = [section.markdown for section in doc.sections]
    wanted = set(re.findall(r"word\d{3}", body))
    for written in (doc.markdown, doc.content_html, " ".join(sections), " ".join(chunks)):
        assert set(re.findall(r"word\d{3}", written)) == wanted
    assert all(len(chunk) <= size for chunk in chunks)
    for markdown in (doc.markdown, *sections):
        assert set(re.findall(r"\[\^(\w+)\]", markdown)) == set(
            re.findall(r"\[\^(\w+)\]:", markdown)
        )
