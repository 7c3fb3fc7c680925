"""The flat table of a tree's elements, which must say what lxml says in either build."""

import gc

import pytest
from lxml import etree

from lazyextract.source.nodes import Nodes

HTML = "<div id=a class='x y'>one<p hidden>two<b>thrée</b>four</p>five<br><p>six</p></div>"
XML = b"""<!DOCTYPE r [<!ENTITY e "entity">]><r xmlns:n="urn:n" a="1&e;2" n:b="3">a<!--c-->b<?p i?>c&e;d<![CDATA[e]]><n:x/>f<!--c-->g<y/></r>"""


@pytest.fixture
def nodes():
    return Nodes(etree.HTML(HTML)[0][0])


def test_columns_follow_document_order(nodes):
    assert nodes.tags == ["div", "p", "b", "br", "p"]
    assert nodes.parents == [-1, 0, 1, 0, 0]
    assert nodes.ends == [5, 3, 3, 4, 5]
    assert [nodes.text(n) for n in range(5)] == ["one", "two", "thrée", "", "six"]
    assert [nodes.tail(n) for n in range(5)] == ["", "five", "four", "", ""]


def test_attributes(nodes):
    assert list(nodes.keys(0)) == ["id", "class"]
    assert (nodes.get(0, "class"), nodes.get(0, "href")) == ("x y", "")
    assert (nodes.get(1, "hidden", None), nodes.get(2, "hidden", None)) == ("", None)


def test_ways_between_elements(nodes):
    assert (nodes.find(["p", "b"]), nodes.find(["p", "b"], 1)) == ([1, 2, 4], [1, 2])
    assert (nodes.first(["br", "b"]), nodes.first(["br"], 1)) == (2, -1)
    assert nodes.children(0) == [1, 3, 4]
    assert [nodes.next(n) for n in range(5)] == [-1, 3, -1, 4, -1]
    assert [nodes.previous(n) for n in range(5)] == [-1, -1, -1, 1, 3]
    assert (nodes.ancestors(2), nodes.ancestors(2, 1)) == ([1, 0], [1])
    assert (nodes.closest(2, ["div"]), nodes.closest(2, ["body"])) == (0, -1)


def test_elements_and_numbers_correspond(nodes):
    assert [nodes.number(element) for element in nodes.root.iter()] == [0, 1, 2, 3, 4]
    assert nodes.element(2) is nodes.root[0][0]
    assert nodes.number(nodes.root.getparent()) == -1
    with pytest.raises(IndexError):
        nodes.text(5)


def test_a_callers_tree_may_hold_any_kind_of_node():
    nodes = Nodes(etree.fromstring(XML, etree.XMLParser(resolve_entities=False, strip_cdata=False)))
    assert nodes.tags == ["r", "{urn:n}x", "y"]
    assert (nodes.text(0), nodes.tail(1)) == ("abcde", "fg")
    assert (nodes.get(0, "a"), nodes.get(0, "{urn:n}b"), nodes.get(0, "b")) == ("1entity2", "3", "")
    assert Nodes(etree.Comment("alone")).tags == ["html"]


def test_pinned_elements_outlive_their_removal(nodes):
    nodes.pin()
    etree.strip_elements(nodes.root, "p", "br")
    gc.collect()
    assert (nodes.text(2), nodes.element(4).tag) == ("thrée", "p")
