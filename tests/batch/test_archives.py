"""ZIP and tar files, and what kind of input a file is."""

import bz2
import gzip
import io
import lzma
import random
import tarfile
import zipfile
from pathlib import Path

import brotli
import pytest

from lazyextract import Document, Options, extract_many
from lazyextract.batch.inputs.files import kind_of
from tests.batch.test_warc import capture, joined
from tests.page.test_saved import SAVES, URL
from tests.web.server import article

FERRY = article("Ferry").encode()


def as_zip(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def as_tar(members):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w") as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(f"./{name}")
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return file.getvalue()


ARCHIVES = {
    "a.zip": as_zip,
    "zip-without-suffix": as_zip,
    "a.tar": as_tar,
    "a.tgz": lambda members: gzip.compress(as_tar(members)),
    "tar-without-suffix": lambda members: lzma.compress(as_tar(members)),
}


def read(name, data, **keywords):
    Path(name).write_bytes(data)
    return list(extract_many(name, fields=["title"], **keywords))


@pytest.mark.parametrize("name", ARCHIVES)
def test_members_are_read_as_a_folders_files_are(name):
    members = {
        "site/fähre.html": FERRY,
        "site/logo.png": b"\x89PNG\r\n",
        "site/urls.txt": b"pages/a.html",
        "__MACOSX/site/._fähre.html": bytes(100),
        "site/story": bz2.compress(article("Crew").encode()),
        "saved.mhtml": SAVES["MHTML"],
        "crawl.warc.gz": gzip.compress(capture("/a", article("Captured"))),
    }
    records = read(name, ARCHIVES[name](members))
    assert {record["source"]: record["title"] for record in records} == {
        f"{name}#site/fähre.html": "Ferry",
        f"{name}#site/story": "Crew",
        f"{name}#saved.mhtml": "Паром",
        f"{name}#crawl.warc.gz#1": "Captured",
    }
    assert records[2]["url"] == URL


@pytest.mark.parametrize("name", ["a.zip", "a.tgz"])
def test_a_bad_member_fails_alone(name):
    members = {
        "bomb.html": b"<p>" * 10**6,
        "cut.html.gz": gzip.compress(FERRY)[:-20],
        "inner.zip": as_zip({"a.html": FERRY}),
        "last.html": FERRY,
    }
    *failed, last = read(name, ARCHIVES[name](members), options=Options(max_bytes=10_000))
    for record, cause in zip(failed, ["max_bytes", "cut off", "inside an archive"], strict=True):
        assert cause in record["error"]
    assert last["title"] == "Ferry"


def test_a_tar_file_cut_anywhere_keeps_the_whole_pages_and_says_so():
    whole = as_tar({"a.html": FERRY[:512], "b.html": FERRY[:512]})
    for length in (1024, 1100, 1536, 1700):
        first, *failed = read("a.tar", whole[:length])
        assert first["title"] == "Ferry"
        assert all(record["error"] for record in failed)
        assert "truncated" in failed[-1]["error"]


def story(seed):
    words = random.Random(seed).choices(FERRY.decode().partition("<p>")[2].split()[:20], k=400)
    return article(f"Story {seed}", body=f"<p>{' '.join(words)}</p>").encode()


@pytest.mark.parametrize(
    "name", ["a.tar", "a.tgz", "gzipped.tar", "a.warc", "a.warc.gz", "one.warc.gz"]
)
@pytest.mark.parametrize("length", [512, None], ids=["sector", "tail"])
def test_zeros_in_an_archive_give_a_failure_and_no_wrong_text(name, length):
    pages = {f"{n}.html": story(n) for n in range(8)}
    texts = {Document(page).text for page in pages.values()}
    captures = [capture(f"/{path}", page) for path, page in pages.items()]
    captures = [b"".join(captures)] if name == "one.warc.gz" else captures
    whole = joined(captures, name) if "warc" in name else as_tar(pages)
    whole = gzip.compress(whole) if name in ("a.tgz", "gzipped.tar") else whole
    starts = [whole.find(b"./1.html")] if name == "a.tar" else []
    for start in [*starts, *range(1024, len(whole.rstrip(b"\0")) - 512, len(whole) // 11)]:
        start -= start % 512 if name == "a.tar" else 0
        rest = whole[start + length :] if length else b""
        Path(name).write_bytes(whole[:start] + rest.rjust(len(whole) - start, b"\0"))
        records = list(extract_many(name, fields=["text"]))
        assert any(record["error"] for record in records), start
        assert {record["text"] for record in records} - {None} <= texts, start


@pytest.mark.parametrize("record_size", [512, 10240, 2**20])
def test_padding_of_a_tar_file_is_no_damage(monkeypatch, record_size):
    with monkeypatch.context() as patch:
        patch.setattr(tarfile, "RECORDSIZE", record_size)
        archives = [as_tar({"a.html": FERRY.ljust(size)}) for size in (600, 8704, 9216)]
    for data in archives:
        assert [record["error"] for record in read("a.tar", data)] == [None]


def test_member_names_that_differ_only_as_paths_are_different_pages(cli, records, monkeypatch):
    names = ["x//b.html", "x/b.html", "x/y/../b.html", "x/./b.html"]
    Path("a.zip").write_bytes(as_zip({name: article(name) for name in names}))
    assert cli("batch a.zip -o out.jsonl --fields title --limit 1 -j 1") == 0
    Path("other").mkdir()
    monkeypatch.chdir("other")
    for _ in range(2):
        assert cli("batch ../a.zip -o ../out.jsonl --fields title -j 1") == 0
    assert [record["source"].partition("#")[2] for record in records("../out.jsonl")] == names


def test_a_damaged_zip_file():
    whole = as_zip({"a.html": FERRY, "b.html": FERRY})
    assert "truncated" in read("a.zip", whole[:-30])[0]["error"]
    first, second = read("a.zip", whole[:60] + bytes(9) + whole[69:])
    assert "damaged" in first["error"]
    assert second["title"] == "Ferry"


def test_an_archive_without_pages_says_what_it_holds():
    [record] = read("a.zip", as_zip({"a.pdf": b"%PDF-", "b.pdf": b"%PDF-", "c.css": b"p {}"}))
    assert record["error"] == "the archive holds no page: 2 .pdf, 1 .css"


KINDS = [
    ("story.php", b"Warning: no such file\nhttps://example.com/a\n" + FERRY, "page"),
    ("story", b"<br />\n<b>Notice</b>: undefined\n" * 500 + FERRY, "page"),
    ("story.txt", b"HTTP/1.1 200 OK\r\nServer: x\r\n\r\n" + FERRY, "page"),
    ("story.csv", FERRY, "page"),
    ("story.br", brotli.compress(FERRY), "page"),
    ("saved", SAVES["MHTML"], "page"),
    ("saved", SAVES["web archive"], "page"),
    ("fragment", b"Warning: x\nhttps://example.com/a\n<p>The ferry is back", "other"),
    ("app.js.download", b"write(\n<html><body>)", "other"),
    ("report.docx", as_zip({"word/document.xml": b"<w/>"}), "other"),
    ("feed", b'<?xml version="1.0"?><rss><![CDATA[<html><body>]]>', "other"),
    ("urls", b"# from each <a href>\n<https://example.com/a>\n", "list"),
    ("urls.csv", b"url,summary\nhttps://example.com/a,<p>The ferry</p>\n", "list"),
]


@pytest.mark.parametrize(("name", "data", "kind"), KINDS, ids=[case[0] for case in KINDS])
def test_a_page_is_never_a_list(name, data, kind):
    Path(name).write_bytes(data)
    assert kind_of(name) == kind


def test_a_name_that_comes_twice_is_two_pages(cli, records):
    for title in ("Ferry", "Crew"):
        Path("a.html").write_text(article(title))
        with tarfile.open("added.tar", "a") as archive:
            archive.add("a.html")
        assert cli("batch added.tar -o out.jsonl --fields title --workers 1") == 0
    assert [(record["source"], record["title"]) for record in records()] == [
        ("added.tar#a.html", "Ferry"),
        ("added.tar#a.html#2", "Crew"),
    ]
