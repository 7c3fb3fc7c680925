"""What may be given as a page."""

import gzip
import random
from pathlib import Path
from types import SimpleNamespace

import lxml.html
import pytest
from lxml import etree

from lazyextract import Document, InputError, Options

PAGE = "<html><head><title>Café reopens</title></head><body><p>It is open.</p></body></html>"
XHTML = PAGE.replace("<html>", '<html xmlns="http://www.w3.org/1999/xhtml">')


@pytest.mark.parametrize(
    "html",
    [
        PAGE,
        PAGE.encode(),
        bytearray(PAGE.encode()),
        lxml.html.fromstring(PAGE),
        etree.HTML(PAGE).getroottree(),
        etree.XML(XHTML),
    ],
    ids=lambda html: type(html).__name__,
)
def test_kinds_of_input(html):
    assert Document(html).title == "Café reopens"


@pytest.mark.parametrize("html", ["", b"", " \n", "<!-- nothing -->", "<html><body><div></div>"])
def test_a_page_without_text_gives_empty_values(html):
    doc = Document(html)
    values = doc.to_dict() | doc.to_dict(["markdown", "content_html", "images", "comments"])
    assert {name: value for name, value in values.items() if value not in (None, "", [])} == {}
    assert doc.top_node is None


@pytest.mark.parametrize(
    ("html", "cause"),
    [
        (b"%PDF-1.7\n1 0 obj", "a PDF"),
        ("%PDF-1.7\n1 0 obj", "a PDF"),
        (b"\x89PNG\r\n\x1a\n", "PNG"),
        (b"\xff\xd8\xff\xe0", "JPEG"),
        (b'<?xml version="1.0"?>\n<!-- logo -->\n<svg xmlns="">', "SVG"),
        (b"PK\x03\x04", "ZIP"),
        (gzip.compress(b"<p>", mtime=0), "gzip"),
        (random.Random(0).randbytes(2000), "binary or compressed"),
        ("https://example.com/story", "from_url"),
        (b"https://example.com/story\n", "from_url"),
        ("pages/story.html", "from_file"),
        ("C:\\pages\\story", "from_file"),
        (Path("story"), "from_file"),
        (None, "got NoneType"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_html_is_refused_by_name(html, cause):
    with pytest.raises(InputError, match=cause):
        Document(html)


def test_plain_text_is_a_page():
    assert "ferry" in Document("The ferry is back, see https://example.com for the times.").text


@pytest.mark.parametrize("kind", [str, str.encode])
def test_max_bytes_counts_bytes(kind):
    html = kind("<p>ééé")
    assert Document(html, options=Options(max_bytes=9)).tree.findtext(".//p") == "ééé"
    with pytest.raises(InputError, match="max_bytes"):
        Document(html, options=Options(max_bytes=8))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_from_file(tmp_path, pack):
    (tmp_path / "page").write_bytes(pack(PAGE.encode()))
    assert Document.from_file(tmp_path / "page").title == "Café reopens"


@pytest.mark.parametrize(
    ("data", "cause"),
    [(gzip.compress(b" " * 10**6), "max_bytes"), (gzip.compress(PAGE.encode())[:-9], "damaged")],
    ids=["bomb", "truncated"],
)
def test_a_bad_gzip_file(tmp_path, data, cause):
    (tmp_path / "page.gz").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        Document.from_file(tmp_path / "page.gz", options=Options(max_bytes=10_000))


@pytest.mark.parametrize(
    ("body", "content_type"),
    [("content", "text/html; charset=koi8-r"), ("body", b"text/html; charset=koi8-r")],
    ids=["requests and httpx", "Scrapy"],
)
def test_from_response(body, content_type):
    response = SimpleNamespace(url="https://example.com/a", headers={"Content-Type": content_type})
    setattr(response, body, "<title>Паром</title>".encode("koi8-r"))
    doc = Document.from_response(response)
    assert (doc.title, doc.url) == ("Паром", "https://example.com/a")


def test_the_encoding_that_requests_invents_is_ignored():
    headers = {"Content-Type": "text/html"}
    response = SimpleNamespace(content=PAGE.encode(), encoding="ISO-8859-1", headers=headers)
    assert Document.from_response(response).title == "Café reopens"


def test_something_that_is_no_response():
    with pytest.raises(InputError, match="got str"):
        Document.from_response(PAGE)
