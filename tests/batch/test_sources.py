import gzip
import subprocess
import sys
from itertools import count, islice
from pathlib import Path

import pytest

from lazyextract import ModelError, Options, extract_many
from lazyextract.batch.inputs.sources import Finder
from tests.web.server import article

KEYS = ["source", "url", "error", "skipped", "feed_title", "feed_date", "lastmod"]
URLS = ["https://example.com/a,b#top", "https://example.com/café"]


def titles(sources, **keywords):
    return [record["title"] for record in extract_many(sources, fields=["title"], **keywords)]


def test_every_record_has_the_same_keys(pages):
    Path("paper.html").write_bytes(b"%PDF-1.7")
    sources = ["pages/0.html", "missing.html", Path("paper.html"), "*.htm", "ftp:///a", "<p>Hi</p>"]
    records = list(extract_many(sources, fields=["title", "url"]))
    assert [list(record) for record in records] == [[*KEYS, "title"]] * 6
    causes = ["no such file", "a PDF", "no file matches", "only http", "this is HTML"]
    assert records[0]["error"] is None
    assert all(cause in r["error"] for cause, r in zip(causes, records[1:], strict=True))


def test_folder_gives_its_pages_and_nothing_else(pages):
    Path("pages/more").mkdir()
    Path("pages/more/packed.html.gz").write_bytes(gzip.compress(article("Packed").encode()))
    Path("pages/more/story.php").write_text(article("No suffix"))
    Path("pages/more/style.css").write_text("p {}")
    Path("pages/more/icon.svg").write_text("<svg><title>Icon</title></svg>")
    Path("pages/.hidden.html").write_text(article("Hidden"))
    assert titles("pages/") == [*pages, "Packed", "No suffix"]


def test_globs(pages):
    assert titles("pages/[1-2].html") == pages[1:3]
    assert titles("pages/**") == pages
    Path("[draft].html").write_text(article("Draft"))
    assert titles("[draft].html") == ["Draft"]


def test_list_of_paths(pages):
    Path("pages/list.txt").write_text("pages/0.html\n1.html\npages/[2-3].html\nlist.txt\n")
    records = list(extract_many("pages/list.txt", fields=["title"]))
    assert [record["title"] for record in records[:4]] == pages[:4]
    assert "cannot name other lists" in records[4]["error"]


@pytest.mark.parametrize(
    ("name", "template", "encoding"),
    [
        ("urls.txt", "# saved today\r\n\r\n{}\r\n  {}  \r\n", "utf-8-sig"),
        ("urls.txt", "{}\r{}", "cp1252"),
        ("urls.txt", "{}\n{}\n", "utf-16"),
        ("urls", "{}  # first\n\xa0{}\ta note\n", "utf-8"),
        ("urls.txt", '<{}>\n"{}"\n', "utf-8"),
        ("urls.csv", "url\n{}\n{}\n", "utf-8-sig"),
        ("urls.csv", 'name,address\nFerry,"{}"\n,\nCafé,{}\n', "utf-8"),
        ("urls.csv", "My links\n\nname;address\nFerry;{}\nCafé;{}\n", "cp1252"),
        ("urls.csv", 'name,url\n"Two\nlines\0","{}"\nCafé,{}\n', "utf-8"),
        ("urls.tsv", "Ferry\t{}\nCafé\t{}\n", "utf-16"),
    ],
)
def test_lists_as_people_save_them(name, template, encoding):
    Path(name).write_bytes(template.format(*URLS).encode(encoding))
    Path(f"{name}.gz").write_bytes(gzip.compress(Path(name).read_bytes()))
    assert [job.url for job in Finder(1000).jobs([name, f"{name}.gz"])] == URLS * 2


def test_endless_input_is_streamed(pages):
    taken = count()
    endless = (f"pages/{next(taken) % 6}.html" for _ in count())
    assert len(list(islice(extract_many(endless, fields=["title"]), 3))) == 3
    assert next(taken) <= 5


def test_duplicate_text_is_skipped_on_request(pages):
    Path("copy.html").write_text(article("Story 1", head="<meta name='robots' content='all'>"))
    sources = ["pages/1.html", "copy.html"]
    assert titles(sources) == ["Story 1"] * 2
    _, copy = extract_many(sources, fields=["title"], options=Options(deduplicate=True))
    assert (copy["skipped"], copy["title"]) == ("duplicate of pages/1.html", None)


@pytest.mark.parametrize(
    "keywords",
    [
        {"fields": ["titel"]},
        {"workers": 0},
        {"fields": ["text"], "options": Options(head_only=True)},
    ],
)
def test_wrong_call_raises_at_once(keywords):
    with pytest.raises(ValueError, match=r"titel|workers|text"):
        extract_many("pages", **keywords)


@pytest.mark.parametrize("workers", [None, 1])
def test_missing_model_stops_the_run(pages, workers):
    with pytest.raises(ModelError):
        list(extract_many("pages", options=Options(model="missing.npz"), workers=workers))


def test_data_frame_in_a_script_without_a_main_guard(pages):
    Path("script.py").write_text("""
import pandas
from lazyextract import extract_many
frame = pandas.DataFrame(extract_many("pages/", fields=["title", "date"]))
assert frame.equals(pandas.DataFrame(extract_many("pages/", fields=["title", "date"], workers=2)))
print(frame.shape, frame.title[5])
""")
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, timeout=60)
    assert (done.stdout, done.stderr) == ("(6, 9) Story 5\n", "")


def test_data_frame_in_a_notebook(pages):
    nbformat, nbclient = pytest.importorskip("nbformat"), pytest.importorskip("nbclient")
    cell = nbformat.v4.new_code_cell("""
import pandas
from lazyextract import extract_many
for workers in (None, 2):
    frame = pandas.DataFrame(extract_many("pages/", fields=["title", "date"], workers=workers))
    print(frame.shape, frame.title[5])
""")
    nbclient.execute(nbformat.v4.new_notebook(cells=[cell]), timeout=60)
    assert "".join(output.text for output in cell.outputs) == "(6, 9) Story 5\n" * 2


@pytest.mark.parametrize(
    "opening", ["Warning: session_start() failed\n" * 400, "{url}\n", "\n" * 9]
)
def test_page_is_never_a_list(server, records, opening):
    url = server.add("/a", article("Downloaded"))
    page = opening.format(url=url) + article("Ferry", body=f"\n{url}\n")
    Path("saved").write_text(page)
    assert titles("saved") == ["Ferry"]
    command = [sys.executable, "-m", "lazyextract", "batch", "-", "-o", "out.jsonl"]
    assert subprocess.run(command, input=page.encode(), timeout=60).returncode == 1
    assert ["not a list" in record["error"] for record in records()] == [True]
    assert server.paths == []
