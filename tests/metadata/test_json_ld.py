"""JSON-LD is read however it is arranged, repaired where slightly broken, and always plain data."""

import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lazyextract import Document
from lazyextract.schema.json_ld import DEEPEST, salvage


def page(*scripts):
    return Document("".join(f"<script type=application/ld+json>{s}</script>" for s in scripts))


def test_arrays_and_graphs_are_flattened():
    doc = page('[{"a": 1}, [{"b": 2}], 3]', '{"@context": "x", "@graph": [{"c": 3}]}', "")
    assert doc.json_ld == [{"a": 1}, {"b": 2}, {"c": 3}]


def test_an_object_with_a_graph_keeps_its_own_keys():
    assert page('{"a": 1, "@graph": {"b": 2}}').json_ld == [{"a": 1}, {"b": 2}]


@pytest.mark.parametrize(
    "text",
    [
        '{"a": "x", "b": [1, 2,],}',
        '{"a": "x"\n "b": [1, 2]}',
        '{"a": "x" "b": [1, 2]}',
        "{a: 'x', b: [1, 2]};",
        '//<![CDATA[\n{"a": "x", /* old */ "b": [1, 2]} // new\n//]]>',
        '<!-- {"a": "x", "b": [1, 2]} -->',
        '{"a": "x", "c": , "b": [1, 2]}}',
        '{"a": "x", "b": [1, 2',
        "{&quot;a&quot;: &quot;x&quot;, &quot;b&quot;: [1, 2]}",
    ],
)
def test_repair(text):
    assert page(text).json_ld == [{"a": "x", "b": [1, 2]}]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ('The "Ada", our ferry', 'The "Ada", our ferry'),
        (r"\ud82d\ude0m", "\ufffd\\ude0m"),
        (r"It\'s 5 \% off", r"It's 5 \% off"),
        ("two\nlines, see https://example.com/", "two\nlines, see https://example.com/"),
        (r"\ud83d alone, \ud83d\ude00 paired, \\ud83d", "\ufffd alone, 😀 paired, \\ud83d"),
    ],
)
def test_strings(written, meant):
    assert page(f'{{"a": "{written}",}}').json_ld == [{"a": meant}]


def test_objects_in_a_row():
    assert page('{"a": 1}{"b": 2}, {"c": 3}').json_ld == [{"a": 1}, {"b": 2}, {"c": 3}]


def test_numbers_that_json_cannot_write_become_none():
    doc = page(f'{{"a": [NaN, -Infinity, 1e999, {"9" * 5000}, 1.5]}}')
    assert doc.json_ld == [{"a": [None, None, None, None, 1.5]}]


@pytest.mark.parametrize("depth", [DEEPEST - 2, 500, 100_000])
@pytest.mark.parametrize("closed", [True, False])
def test_depth_is_capped(depth, closed):
    doc = page('{"a":' * depth + "1" + "}" * depth * closed, '{"b": 2}')
    assert len(doc.to_dict(["json_ld"])["json_ld"]) == (2 if depth < DEEPEST else 1)
    assert pickle.loads(pickle.dumps(doc)).json_ld == doc.json_ld


def test_references_are_followed_across_scripts_and_cycles_end():
    story = '{"@type": ["Thing", "Article"], "author": [{"@id": "#a"}, {"@id": "#b"}]}'
    people = '[{"@id": "#a", "name": {"@id": "#a"}}, {"x": {"@id": "#b", "name": "Li Wei"}}]'
    assert page(story, people).author == ["Li Wei"]


def test_the_author_of_a_comment_is_not_the_pages():
    assert page('{"@type": "Comment", "author": "Li Wei"}').author == []


KEYS = st.sampled_from("@type @id @graph @value author name image mainEntity headline".split())
VALUES = st.recursive(
    st.none() | st.integers() | st.sampled_from(["Article", "#a", ""]) | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner),
    max_leaves=15,
)


@given(st.dictionaries(KEYS, VALUES))
def test_repair_leaves_sound_json_as_it_is(value):
    assert salvage(json.dumps(value)) == [value]


@given(VALUES, st.integers(0, 200))
def test_any_shape_cut_anywhere_gives_values_fit_for_json(value, cut):
    values = page(json.dumps(value)[:cut]).to_dict(["json_ld", "title", "author", "image"])
    assert json.loads(json.dumps(values, allow_nan=False, ensure_ascii=False).encode()) == values
