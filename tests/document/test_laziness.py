"""A property pays only for itself, and no value depends on what was read before."""

import gc
import pickle
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from lazyextract import Document, InputError, LazyExtractError, Options
from lazyextract.fields import HEAD_FIELDS, exported_fields
from lazyextract.lazy import lazy
from lazyextract.page import page as page_module

DATA_FIELDS = exported_fields(Document)
ROOT = Path(__file__).parents[2]
ARTICLE = (ROOT / "examples/article.html").read_bytes()
PAGES = [ARTICLE, *(path.read_bytes() for path in sorted(ROOT.glob("tests/cases/*.html")))]
DECLARED = """<html lang=en><title>Café reopens</title><meta property=og:image content=/a.jpg>
<h1>Café reopens</h1><p>By Ada Reed, 5 March 2024</p><p>The café is open again.</p>"""


@pytest.fixture
def parses(monkeypatch):
    calls, parse = [], page_module.parse_nodes

    def counted(data, encoding):
        calls.append(data)
        return parse(data, encoding)

    monkeypatch.setattr(page_module, "parse_nodes", counted)
    return calls


def test_nothing_is_parsed_before_the_first_read(parses):
    doc = Document(ARTICLE, url="https://example.com/")
    assert "nothing computed" in repr(doc)
    assert "title" in dir(doc)
    assert doc.url == "https://example.com/"
    assert not parses


def test_one_parse_whatever_is_read(parses):
    doc = Document(ARTICLE)
    assert doc.to_dict(DATA_FIELDS)["text"]
    assert doc.blocks and doc.select("p") and doc.explain("text").candidates
    assert len(parses) == 1


def test_metadata_scores_no_content_and_imports_nothing_heavy():
    script = f"""
import sys, lazyextract
assert lazyextract.extract({DECLARED.encode()!r}, {HEAD_FIELDS!r})["title"] == "Café reopens"
print(*sys.modules)"""
    output = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, check=True, cwd=ROOT
    )
    heavy = {
        "numpy",
        "selectolax",
        "langdetect",
        "chardet",
        "urllib3",
        "nh3",
        "lazyextract.content.selection",
    }
    assert not heavy.intersection(output.stdout.decode().split())


def test_head_only_parses_the_head_and_refuses_content(parses):
    doc = Document(ARTICLE, options=Options(head_only=True))
    assert tuple(doc.to_dict()) == HEAD_FIELDS
    assert b"<body" not in parses[0]
    with pytest.raises(LazyExtractError, match="head_only"):
        _ = doc.text


@settings(max_examples=40)
@given(st.sampled_from(PAGES), st.permutations(DATA_FIELDS))
def test_any_order_gives_the_same_values_and_leaves_the_tree_unchanged(page, order):
    doc = Document(page)
    before = etree.tostring(doc.tree)
    assert doc.to_dict(order) == Document(page).to_dict(DATA_FIELDS)
    assert etree.tostring(doc.tree) == before


@pytest.mark.parametrize("field", ["author", "keywords", "tags", "json_ld", "links", "blocks"])
def test_changing_a_list_changes_no_other_value(field):
    doc = Document(ARTICLE)
    getattr(doc, field).clear()
    others = [name for name in DATA_FIELDS if name != field]
    assert doc.to_dict(others) == Document(ARTICLE).to_dict(others)


MARKUP = """<p> </p> <div> </div> <h1> <title> <a\thref=" "> <table> <td> <li> <pre> <br> <!-- -->
<script\ttype=application/ld+json> </script> {"author": <meta\tcharset= utf-16 <img\tsrcset= <time>
<div\tclass=comment> <span\tclass=author> 2024-03-05 the\tferry\tis\tback. &#0; </html>""".split(
    " "
)
PIECES = st.sampled_from([piece.encode() for piece in MARKUP]) | st.binary(max_size=8)


@settings(max_examples=200)
@given(st.binary() | st.lists(PIECES, max_size=40).map(b"".join))
def test_arbitrary_bytes_raise_nothing_but_input_error(data):
    try:
        values = Document(data).to_dict(DATA_FIELDS)
    except InputError:
        return
    assert isinstance(values["text"], str)


@pytest.mark.parametrize("read_first", [(), ("title", "text", "tree", "top_node", "blocks")])
@pytest.mark.parametrize("source", [ARTICLE, Document(ARTICLE).tree], ids=["bytes", "tree"])
def test_pickling(source, read_first):
    doc = Document(source, url="https://example.com/a", options=Options(focus="recall"))
    for field in read_first:
        getattr(doc, field)
    copy = pickle.loads(pickle.dumps(doc))
    assert copy.to_dict(DATA_FIELDS) == doc.to_dict(DATA_FIELDS)
    assert copy.top_node.tag == doc.top_node.tag


def test_threads_that_share_a_document_get_the_same_objects():
    doc, start = Document(ARTICLE), threading.Barrier(8)

    def read(_):
        start.wait(timeout=60)
        return doc.tree, doc.links, doc.to_dict(DATA_FIELDS)

    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(read, range(8)))
    expected = Document(ARTICLE).to_dict(DATA_FIELDS)
    for tree, links, values in results:
        assert tree is doc.tree and links is doc.links and values == expected


def test_threads_do_not_queue_for_the_same_property_of_different_objects():
    both_inside = threading.Barrier(2)

    class Slow:
        @lazy
        def value(self):
            return both_inside.wait(timeout=60)

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(lambda slow: slow.value, (Slow(), Slow()))) == [0, 1]


def test_no_cache_keeps_a_document_alive():
    doc = Document(ARTICLE)
    doc.to_dict(DATA_FIELDS)
    references = weakref.ref(doc), weakref.ref(doc._page)
    del doc
    gc.collect()
    assert [reference() for reference in references] == [None, None]


def test_an_attribute_error_inside_a_property_is_not_swallowed(monkeypatch):
    monkeypatch.setattr(page_module, "parse_nodes", lambda data, _: data.missing)
    with pytest.raises(AttributeError, match="missing"):
        Document(ARTICLE).to_dict(["title"])
