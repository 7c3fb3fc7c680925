"""Addresses are resolved as in a browser."""

import pytest

from lazyextract import Document

URL = "https://example.com/a//b/c?q=1#top"


def resolved(href, url=URL, head=""):
    return Document(f"{head}<link rel=icon href='{href}'>", url=url).favicon


@pytest.mark.parametrize(
    ("href", "expected"),
    [
        ("d", "https://example.com/a//b/d"),
        ("d//e", "https://example.com/a//b/d//e"),
        ("../d", "https://example.com/a//d"),
        ("../../../../../d", "https://example.com/d"),
        ("%2E%2e/d/.", "https://example.com/a//d/"),
        ("\\d\\e?f\\g", "https://example.com/d/e?f\\g"),
        ("\\\\other.example\\d", "https://other.example/d"),
        ("///other.example/d", "https://other.example/d"),
        ("https:d", "https://example.com/a//b/d"),
        ("http:/other.example/d/../e", "http://other.example/e"),
        ("?r=2", "https://example.com/a//b/c?r=2"),
        (" /d\n/e ", "https://example.com/d/e"),
        ("java\tscript:alert(1)", None),
        ("https://", None),
        ("//[broken/d", None),
    ],
)
def test_resolving(href, expected):
    assert resolved(href) == expected


def test_without_an_address_relative_ones_stay_as_written():
    assert resolved("../d", url=None) == "../d"


def test_a_base_that_is_only_a_path_still_counts():
    assert resolved("d", url=None, head="<base href='/shop/'>") == "/shop/d"


@pytest.mark.parametrize("tag", ["<base href='{}'>", "<link rel=canonical href='{}'>"])
def test_a_huge_base_is_ignored(tag):
    assert resolved("d", url=None, head=tag.format(f"https://example.com/{'a' * 5000}/")) == "d"
