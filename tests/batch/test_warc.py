import gzip
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import brotli
import pytest

from lazyextract import LazyExtractError, Options, extract_many
from lazyextract.batch.inputs import warc
from tests.page.test_compression import zstd
from tests.web.server import article


def capture(
    path, body, status="200 OK", headers="Content-Type: text/html", kind="response", more=""
):
    body = body.encode() if isinstance(body, str) else body
    block = f"HTTP/1.1 {status}\r\n{headers}\r\n\r\n".encode() + body
    head = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: https://example.com{path}\r\n{more}"
    return f"{head}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


def joined(captures, name):
    return b"".join(map(gzip.compress, captures) if name.endswith(".gz") else captures)


@pytest.fixture(params=["in this process", "by workers"])
def read(request, monkeypatch):
    monkeypatch.setattr(warc, "_SLICE", 2)
    with ThreadPoolExecutor(2) as pool:
        executor = pool if request.param == "by workers" else None
        yield lambda name, **keywords: list(
            extract_many(name, fields=["title"], executor=executor, **keywords)
        )


@pytest.mark.parametrize("name", ["crawl.warc", "crawl.warc.gz"])
def test_pages_of_an_archive(read, name, capsys):
    packed = gzip.compress(article("Packed").encode())
    chunked = b"%x\r\n%b\r\n0\r\n\r\n" % (len(packed), packed)
    captures = [
        capture("/a", article("Plain")),
        capture("/a", "", kind="metadata"),
        capture("/a.png", b"\x89PNG", headers="Content-Type: image/png"),
        capture("/old", "", "301 Moved"),
        capture(
            "/b",
            article("Паром").encode("koi8-r"),
            headers="Content-Type: text/html; charset=koi8-r",
        ),
        capture("/c", chunked, headers="Content-Encoding: gzip\r\nTransfer-Encoding: chunked"),
        capture("/d", article("Unpacked"), headers="Content-Encoding: gzip"),
        capture("/gone", article("Not found"), "404 Not Found"),
    ]
    Path(name).write_bytes(joined(captures, name))
    records = read(name)
    assert [record["title"] for record in records] == ["Plain", "Паром", "Packed", "Unpacked", None]
    assert (records[1]["source"], records[1]["url"]) == (f"{name}#2", "https://example.com/b")
    assert records[4]["error"] == "archived with HTTP status 404"
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize("name", ["crawl.warc", "crawl.warc.gz"])
def test_truncated_anywhere_keeps_the_whole_pages_and_says_so(read, name):
    whole = joined([capture(f"/{n}", article(f"Story {n}")) for n in range(3)], name)
    last = joined([capture("/last", article("Last"))], name)
    for length in range(1, len(last) - 30, 11):
        Path(name).write_bytes(whole + last[:length])
        *found, failure = read(name)
        assert [record["title"] for record in found] == ["Story 0", "Story 1", "Story 2"], length
        assert "truncated" in failure["error"], length


def test_every_page_is_accounted_for(read):
    identified = "WARC-Identified-Payload-Type: text/html\r\n"
    captures = [
        capture("/a", brotli.compress(article("Brotli").encode()), headers="Content-Encoding: br"),
        capture(
            "/b", "", kind="revisit", more="WARC-Refers-To-Target-URI: https://example.com/a\r\n"
        ),
        capture("/b.png", "", headers="Content-Type: image/png", kind="revisit"),
        capture("/c", article("Identified"), headers="Content-Type: text/plain", more=identified),
        capture("/d", article("Half"), more="WARC-Truncated: length\r\n"),
    ]
    Path("a.warc").write_bytes(b"".join(captures))
    records = read("a.warc")
    assert [record["source"] for record in records] == [f"a.warc#{n}" for n in (1, 1.1, 1.2, 2)]
    assert [record["title"] for record in records] == ["Brotli", None, "Identified", None]
    assert records[1]["skipped"].endswith("earlier capture of https://example.com/a")
    assert "truncated (length)" in records[3]["error"]


@pytest.mark.parametrize(("span", "is_whole"), [("0-5/900", False), ("0-5/6", True)])
def test_partial_content_fails_unless_its_range_is_everything(read, span, is_whole):
    reply = capture("/a", "<p>The", "206 Partial Content", f"Content-Range: bytes {span}")
    Path("a.warc").write_bytes(reply)
    (record,) = read("a.warc")
    assert record["error"] == (None if is_whole else "archived only in part: HTTP status 206")


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (gzip.compress(article("Ferry").encode())[:-20], "Content-Encoding: gzip"),
        (b"5\r\n<p>Th\r\n50\r\ne ferry", "Transfer-Encoding: chunked"),
        (b"5\r\n<p>Th\r\n", "Transfer-Encoding: chunked"),
        (b"<p>The ferry", "Content-Length: 900"),
    ],
    ids=["gzip", "in a chunk", "between chunks", "short"],
)
def test_a_reply_that_is_cut_off_fails_alone(read, body, headers):
    Path("a.warc").write_bytes(
        capture("/a", body, headers=headers) + capture("/b", article("Next"))
    )
    first, second = read("a.warc")
    assert "cut off" in first["error"]
    assert second["title"] == "Next"


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (capture("/a", "The ferry", kind="conversion"), "a WET file"),
        (capture("/a", "", headers="Content-Type: image/png"), "no page: 1 image/png"),
    ],
    ids=["WET", "pictures"],
)
def test_an_archive_without_pages_says_what_it_holds(read, record, cause):
    Path("a.warc").write_bytes(record)
    assert cause in read("a.warc")[0]["error"]


def test_bomb_fails_alone(read):
    bomb = capture("/a", gzip.compress(b"<p>" * 5_000_000), headers="Content-Encoding: gzip")
    Path("crawl.warc").write_bytes(bomb + capture("/b", article("After")))
    first, second = read("crawl.warc", options=Options(max_bytes=10_000))
    assert "larger than max_bytes" in first["error"]
    assert second["title"] == "After"


def test_sloppy_archive_is_read_in_silence():
    too_long = capture("/a b", article("Ferry"))[:-4] + b"stray\r\n\r\n"
    Path("crawl.warc").write_bytes(too_long + capture("/c", article("Crew")))
    script = """from lazyextract import extract_many
print(*(record["title"] for record in extract_many("crawl.warc", fields=["title"])))"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("Ferry Crew\n", "")


@pytest.mark.parametrize("name", ["crawl.warc", "crawl.warc.gz"])
@pytest.mark.parametrize("missing", [2, 4])
def test_records_without_blank_lines_between_them(read, name, missing):
    Path(name).write_bytes(joined([capture(f"/{n}", article(n))[:-missing] for n in "ABC"], name))
    assert [record["title"] for record in read(name)] == list("ABC")


@pytest.mark.parametrize("pack", [bytes, zstd.compress])
def test_zstandard_archive_with_a_dictionary(read, pack):
    captures = [capture(f"/{n}", article(f"Story {n}")) for n in range(50)]
    dictionary = zstd.train_dict(captures, 2000)
    frame = pack(dictionary.dict_content)
    head = b"\x5d\x2a\x4d\x18" + len(frame).to_bytes(4, "little") + frame
    body = b"".join(zstd.compress(record, zstd_dict=dictionary) for record in captures[:2])
    Path("a.warc.zst").write_bytes(head + body)
    assert [record["title"] for record in read("a.warc.zst")] == ["Story 0", "Story 1"]


def test_interim_replies_are_passed_over_and_change_no_number(read):
    def after(interim, kind, body):
        reply = f"HTTP/1.1 200 OK\r\nContent-Type: {kind}\r\n\r\n{body}"
        return capture("/", reply, interim, "Link: </a.css>")

    Path("a.warc").write_bytes(
        after("100 Continue", "text/html", article("A"))
        + after("103 Early Hints", "image/png", "")
        + after("103 Early Hints\r\n\r\nHTTP/1.1 100 Continue", "text/html", article("B"))
        + capture("/", "", "100 Continue")
    )
    assert [(r["source"], r["title"] or r["error"]) for r in read("a.warc")] == [
        ("a.warc#1", "A"),
        ("a.warc#3", "B"),
        ("a.warc#4", "archived with HTTP status 100"),
    ]


def test_record_that_goes_on_past_its_length_fails_alone(read):
    too_long = capture("/a", "<p>The ferry")[:-4] + b" is back in service.</p>\r\n\r\n"
    Path("a.warc").write_bytes(too_long + capture("/b", article("Crew")))
    first, second = read("a.warc")
    assert ("past its length" in first["error"], second["title"]) == (True, "Crew")


def test_length_that_is_no_number_is_damage(read):
    Path("a.warc").write_bytes(capture("/a", article("A")).partition(b"\r\n\r\n")[0] + bytes(900))
    assert [record["error"] for record in read("a.warc")] == [
        "the WARC file is damaged or truncated"
    ]


def test_zeros_that_join_headers_and_page_fail_the_page(read):
    whole = capture("/a", "<p>The ferry is back in service.")
    Path("a.warc").write_bytes(whole.replace(b"\r\n\r\n<p>The ferry is back", bytes(24)))
    assert "zeros" in read("a.warc")[0]["error"]


def test_not_an_archive(read):
    Path("crawl.warc").write_text("Nothing of the kind")
    assert [record["error"] for record in read("crawl.warc")] == [
        "the WARC file is damaged or truncated"
    ]


def test_archive_gzipped_as_a_whole():
    Path("crawl").write_bytes(gzip.compress(capture("/a", article("Ferry")) * 3))
    assert [record["title"] for record in extract_many("crawl", fields=["title"])] == ["Ferry"] * 3


def test_dask_workers_read_files_and_archives(pages, cli, records, monkeypatch):
    distributed = pytest.importorskip("distributed")
    captures = [capture(f"/{n}", article(f"Capture {n}")) for n in range(2)]
    Path("crawl.warc.gz").write_bytes(joined(captures, "crawl.warc.gz"))
    monkeypatch.setattr(warc, "_records", None)  # in this process only
    monkeypatch.setattr("lazyextract.Document.from_file", None)
    with distributed.LocalCluster(
        n_workers=1, processes=True, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        address = cluster.scheduler_address
        assert cli(f"batch pages crawl.warc.gz -o out.jsonl --fields title --dask {address}") == 0
        with distributed.Client(address, set_as_default=False) as client:
            found = extract_many("pages", fields=["title"], executor=client.get_executor())
            assert [record["title"] for record in found] == pages
            assert client.submit(abs, -1).result() == 1
    assert [record["title"] for record in records()] == [*pages, "Capture 0", "Capture 1"]


def test_lost_cluster_stops_the_run_and_blames_no_page(pages):
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(
            n_workers=0, processes=True, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        distributed.Client(cluster.scheduler_address, set_as_default=False) as client,
    ):

        def sources():
            yield "pages"  # whose tasks stay pending, since there is no worker
            cluster.close()

        with pytest.raises(LazyExtractError, match="Dask"):
            list(extract_many(sources(), executor=client.get_executor()))
