"""Pages as browsers and tools save them."""

import base64
import bz2
import gzip
import lzma
import plistlib
import quopri

import brotli
import pytest

from lazyextract import Document, InputError
from lazyextract.source.loading import read_page_file

URL = "https://example.com/news/ferry"
PAGE = "<title>Паром</title><p>Паром снова ходит через реку.".encode("koi8-r")


def part(body, kind="text/html; charset=koi8-r", coding="quoted-printable", more=""):
    body = base64.encodebytes(body) if coding == "base64" else quopri.encodestring(body)
    head = f"Content-Type: {kind}\r\nContent-Transfer-Encoding: {coding}\r\n{more}"
    return f"{head}Content-Location: {URL[:20]}\r\n\t{URL[20:]}\r\n\r\n".encode() + body


def mhtml(*parts, more=""):
    head = f"""From: <Saved by Blink>\r\nSubject: Ferry\r\n returns\r\nMIME-Version: 1.0\r
Content-Type: multipart/related;\r\n\ttype="text/html";{more}\r\n\tboundary="--edge"\r\n"""
    return b"\r\n----edge\r\n".join([head.encode(), *parts]) + b"\r\n----edge--\r\n"


def web_archive(form=plistlib.FMT_BINARY):
    main = {"Data": PAGE, "URL": URL, "TextEncodingName": "KOI8-R", "MIMEType": "text/html"}
    main = {f"WebResource{key}": value for key, value in main.items()}
    return plistlib.dumps({"WebMainResource": main, "WebSubresources": []}, fmt=form)


PICTURE = part(bytes(5000), "image/png", "base64")
SAVES = {
    "MHTML": mhtml(part(PAGE), PICTURE, part(b"<title>Frame</title>")),
    "MHTML in base64": mhtml(part(PAGE, coding="base64")),
    "MHTML with a frame first": mhtml(
        part(b"<title>Frame"), part(PAGE, more="Content-ID: <main>\r\n"), more=' start="<main>";'
    ),
    "MHTML of one part": b"MIME-Version: 1.0\r\n" + part(PAGE),
    "MHTML gzipped": gzip.compress(mhtml(part(PAGE))),
    "web archive": web_archive(),
    "web archive in XML": web_archive(plistlib.FMT_XML),
}


@pytest.fixture
def read(tmp_path):
    def read(data, name="page", max_bytes=2**20):
        (tmp_path / name).write_bytes(data)
        return read_page_file(tmp_path / name, max_bytes)

    return read


@pytest.mark.parametrize("name", SAVES)
def test_a_save_gives_the_page_with_its_url_and_charset(read, name):
    content, url, encoding = read(SAVES[name])
    assert (content, url, encoding.lower()) == (PAGE, URL, "koi8-r")


@pytest.mark.parametrize("module", [gzip, bz2, lzma, brotli])
@pytest.mark.parametrize("name", ["page", "page.html"])
def test_a_compressed_page_whatever_its_name(read, module, name):
    assert read(module.compress(PAGE), name).content == PAGE


@pytest.mark.parametrize("coding", ["base64", "quoted-printable"])
def test_mhtml_of_one_part_is_whole_or_fails(read, coding):
    page = b"<html>" + PAGE * 3 + b"</html>"
    whole = b"MIME-Version: 1.0\r\n" + part(page, coding=coding)
    assert read(whole).content == page
    for length in range(whole.index(b"\r\n\r\n") + 14, len(whole) - 12):
        with pytest.raises(InputError, match="cut off"):
            read(whole[:length])


@pytest.mark.parametrize(
    ("written", "url"),
    [
        (f"{URL}?{'a' * 9000}", f"{URL}?{'a' * 9000}"),
        (f"{URL}/café/渡船", f"{URL}/café/渡船"),
        (
            "=?utf-8?Q?https://example.com/caf=C3=A9?=\r\n =?utf-8?Q?/a?=",
            "https://example.com/café/a",
        ),
    ],
    ids=["long", "UTF-8", "encoded words"],
)
def test_address_of_an_mhtml_file(read, written, url):
    page = f"Content-Type: text/html\r\nContent-Location: {written}\r\n\r\n".encode() + PAGE
    saved = read(f"Snapshot-Content-Location: {written}\r\n".encode() + mhtml(page))
    assert (saved.content, saved.url) == (PAGE, url)


def test_only_the_page_of_an_mhtml_file_has_to_fit(read):
    assert read(SAVES["MHTML"], max_bytes=2000).content == PAGE
    with pytest.raises(InputError, match="max_bytes"):
        read(SAVES["MHTML"], max_bytes=350)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (mhtml(part(PAGE))[:-40], "cut off"),
        (mhtml(PICTURE), "holds no page"),
        (web_archive()[:-40], "damaged web archive"),
        (plistlib.dumps({"Setting": 1}), "property list"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_save(read, data, cause):
    with pytest.raises(InputError, match=cause):
        read(data)


@pytest.mark.parametrize(
    ("html", "cause"),
    [
        (SAVES["MHTML"], "MHTML.*from_file"),
        (web_archive(), "web archive.*from_file"),
        (bz2.compress(PAGE), "bzip2.*from_file"),
        ("WARC/1.1\r\nWARC-Type: warcinfo", "WARC.*batch"),
        ('<?xml version="1.0"?>\n<!-- by <me> -->\n<rss version="2.0">', "a feed"),
        ('<feed xmlns="http://www.w3.org/2005/Atom">'.encode("utf-16"), "a feed"),
        ('\ufeff<rdf:RDF xmlns="http://purl.org/rss/1.0/">', "a feed"),
        ('{\n  "version": "https://jsonfeed.org/version/1.1"}', "a feed"),
        ("<urlset><url><loc>", "a sitemap"),
        ('<html><body><div class="line-gutter-backdrop"></div><table>', "view source"),
        ('<td class="line-content"><span class="html-doctype">&lt;!DOCTYPE', "view source"),
        ('<title>x</title><body id="viewsource" class="highlight"><pre>&lt;html', "view source"),
    ],
    ids=range(12),
)
def test_what_would_pass_for_a_page_is_refused_by_name(html, cause):
    with pytest.raises(InputError, match=cause):
        Document(html)


def test_a_page_about_feeds_and_mail_is_a_page():
    html = "Notice: x\n<title>Formats</title><pre>\nMIME-Version: 1.0\n<rss version=2></pre>"
    assert Document(html).title == "Formats"
