"""A user's fields behave like the built-in ones."""

import datetime as dt
import enum
import functools
import json
import logging
import pickle
import sys
import threading
from collections import namedtuple
from decimal import Decimal
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from lazyextract import Document, Options, Product, Rules, RulesError, field
from lazyextract.fields import content_fields, exported_fields

ARTICLE = (Path(__file__).parents[2] / "examples/article.html").read_bytes()
TITLE = "River ferry returns after winter repairs"


class Story(Document):
    counted = 0

    @field(needs_content=True)
    def word_count(self) -> int:
        self.counted += 1
        return len(self.text.split())

    @field
    def title(self) -> str:
        return (super().title or "Untitled").upper()

    @field
    def first_link(self):
        return self.select("a")[0]


class Loud(Story):
    @field
    def title(self) -> str:
        return super().title + "!"

    @field
    def text(self) -> str:
        return super().text[:15]


def test_a_field_is_lazy_remembered_and_exported():
    doc = Story(ARTICLE)
    assert doc.counted == 0
    assert doc.to_dict(["word_count"]) == {"word_count": len(Document(ARTICLE).text.split())}
    assert doc.word_count and doc.counted == 1
    assert repr(doc) == "<Story: text, word_count computed>"


def test_no_field_joins_the_default_list_or_the_parent_class():
    assert list(Story(ARTICLE).to_dict()) == list(Document(ARTICLE).to_dict())
    assert len(Document(ARTICLE).to_dict()) == 20
    with pytest.raises(ValueError, match="unknown field 'word_count'"):
        Document(ARTICLE).to_dict(["word_count"])


def test_overrides_build_on_super_at_any_depth_and_in_any_order():
    doc = Loud(ARTICLE)
    assert super(Story, doc).title == TITLE
    assert doc.title == doc.to_dict()["title"] == TITLE.upper() + "!"
    assert super(Loud, doc).title == TITLE.upper()
    assert Story("<p>Hello</p>").title == "UNTITLED"
    assert {"text", "word_count"} <= set(content_fields(Loud))


@pytest.mark.parametrize("decorator", [property, functools.cached_property])
def test_an_ordinary_property_can_override_a_field(decorator):
    class Plain(Document):
        @decorator
        def title(self):
            return super().title.lower()

    doc = Plain(ARTICLE)
    assert doc.to_dict(["title"]) == {"title": TITLE.lower()} == {"title": doc.title}


def test_a_mixin_can_bring_fields():
    class Shouting:
        @field
        def shout(self):
            return self.title.upper()

    class Mixed(Shouting, Document):
        pass

    assert Mixed(ARTICLE).to_dict(["shout"]) == {"shout": TITLE.upper()}


def test_explain_agrees_with_an_override_and_keeps_the_sources():
    doc = Loud(ARTICLE)
    own, inherited, *_ = doc.explain("title").candidates
    assert (own.value, own.source, inherited.value) == (doc.title, "Loud.title", TITLE)
    assert doc.explain("text").value == doc.text == "The river ferry"
    assert doc.explain("word_count").value == 3


def test_the_card_shows_own_fields():
    doc = Story(ARTICLE)
    assert "word_count" in doc._repr_html_() and TITLE.upper() in doc._repr_html_()
    assert f">{doc.word_count}<" in doc._repr_html_()


def test_pickling_keeps_values_and_computes_elements_again():
    doc = Story(ARTICLE)
    count, link = doc.word_count, doc.first_link
    copy = pickle.loads(pickle.dumps(doc))
    assert (copy.word_count, copy.counted, copy.title) == (count, 1, TITLE.upper())
    assert copy.first_link.attrib == link.attrib


def test_pickling_while_another_thread_reads():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        for _ in range(15):
            doc = Document(ARTICLE, options=Options(rules=Rules.from_dict({"*": {"title": "h1"}})))
            reader = threading.Thread(target=doc.to_dict, args=[exported_fields(Document)])
            reader.start()
            while reader.is_alive():
                pickle.dumps(doc)
            assert pickle.loads(pickle.dumps(doc)).title == TITLE
    finally:
        sys.setswitchinterval(interval)


@pytest.mark.parametrize(
    ("value", "exported"),
    [
        (Product(price=Decimal("1E+3")), dict.fromkeys(Product.__slots__) | {"price": "1000"}),
        ((1, {"b", "a"}), [1, ["a", "b"]]),
        (namedtuple("Point", "x y")(1, 2), {"x": 1, "y": 2}),
        ({dt.date(2024, 3, 5): dt.timedelta(minutes=1)}, {"2024-03-05": 60}),
        (enum.Enum("Mood", {"GLAD": "glad"}).GLAD, "glad"),
        (np.array([0.5, 1]), [0.5, 1]),
        (Path("a.html"), "a.html"),
    ],
)
def test_values_are_made_ready_for_json(value, exported):
    class Own(Document):
        own = field(lambda self: value)

    assert json.loads(json.dumps(Own("<p>").to_dict(["own"]))) == {"own": exported}


def test_a_value_that_is_no_data_is_refused_by_name():
    with pytest.raises(TypeError, match=r"'first_link'.*_Element"):
        Story(ARTICLE).to_dict(["first_link"])


SHOP = "<h1>Kettle</h1><b class=price> 24.50 </b><a class=maker href=/acme>Acme</a>"


def test_extra_values_come_from_the_most_specific_rule_that_finds_one():
    rules = Rules.from_dict(
        {
            "*": {"extra": {"price": "h1", "maker": ".maker::attr(href)", "stock": ".stock"}},
            "example.com": {"extra": {"price": [".sale", ".price"], "title": ".maker"}},
        }
    )
    doc = Document(SHOP, url="https://shop.example.com/", options=Options(rules=rules))
    assert doc.to_dict(["extra", "title"]) == {
        "extra": {"price": "24.50", "maker": "/acme", "title": "Acme"},
        "title": "Kettle",
    }
    assert "found nothing" in doc.explain("extra").candidates[-1].note
    assert Document(SHOP, options=Options(rules=rules)).extra["price"] == "Kettle"
    assert Document(SHOP).extra == {}


def test_a_file_and_a_mapping_give_the_same_rules(tmp_path):
    path = tmp_path / "rules.toml"
    path.write_text(
        '["example.com".extra]\nprice = ".price"\n[www.extra.cz]\ntitle = "b"\n[my.video]\ntitle = "i"'
    )
    sites = {
        "example.com": {"extra": {"price": ".price"}},
        "www.extra.cz": {"title": "b"},
        "my.video": {"title": "i"},
    }
    assert Rules.load(path) == Rules.from_dict(sites)


@pytest.mark.parametrize(
    ("sites", "message"),
    [
        ([], "mapping of sites"),
        ({"title": "h1"}, "belongs under a site"),
        ({"*": {"autor": "b"}}, "key 'autor': unknown key"),
        ({"*": {"extra": ".price"}}, r"extra\.NAME"),
        ({"*": {"extra": {"price": 3}}}, r"extra\.price.*expected a selector"),
        ({1: {"title": "b"}}, "strings"),
    ],
)
def test_a_wrong_mapping_is_refused_with_its_cause(sites, message):
    with pytest.raises(RulesError, match=message):
        Rules.from_dict(sites)


def test_the_constructor_points_to_from_dict():
    with pytest.raises(TypeError, match="from_dict"):
        Rules({"*": {"title": "h1"}})


@pytest.mark.parametrize(
    ("status", "media_type", "body", "warning"),
    [
        (200, "text/html", ARTICLE, ""),
        (404, "text/html", ARTICLE, "HTTP 404"),
        (200, "application/json", b'{"error": "slow down"}', "application/json"),
    ],
    ids=["page", "error", "json"],
)
def test_a_response_that_is_no_page_is_read_with_a_warning(
    status, media_type, body, warning, caplog
):
    headers = {"Content-Type": media_type}
    response = SimpleNamespace(
        content=body, status_code=status, headers=headers, url="https://example.com/"
    )
    with caplog.at_level(logging.WARNING):
        doc = Document.from_response(response)
    assert doc.title == Document(body).title
    assert warning in caplog.text and bool(caplog.text) == bool(warning)


def test_an_array_with_nan_is_explained_and_exported():
    class Measured(Document):
        @field
        def shares(self):
            return np.array([0.5, np.nan])

    doc = Measured("<p>Ferry")
    assert "Measured.shares" in repr(doc.explain("shares"))
    assert "Measured.shares" in doc.explain("shares")._repr_html_()
    assert doc.to_dict(["shares"]) == {"shares": [0.5, None]}
