"""Pages in memory, and `extract_to`."""

from pathlib import Path

import lxml.html
import pytest

from lazyextract import (
    Document,
    Fetcher,
    LazyExtractError,
    Options,
    Rules,
    extract_many,
    extract_to,
)
from lazyextract.cli.batch import _parser
from tests.web.server import article

URL = "https://example.com/ferry"


def found(records, *keys):
    return [tuple(record[key] for key in keys) for record in records]


@pytest.mark.parametrize("workers", [None, 1])
def test_pages_in_memory_stand_among_other_sources(pages, workers):
    sources = [
        article("Bytes").encode(),
        "pages/0.html",
        (article("Pair"), URL),
        [article("Паром", "<meta charset=koi8-r>").encode("koi8-r"), float("nan")],
        Document(article("Document"), url=URL),
        Document(lxml.html.document_fromstring(article("Tree"))),
        (None, URL),
        b"%PDF-1.7",
    ]
    *read, missing, pdf = extract_many(sources, fields=["title"], workers=workers)
    assert found(read, "title", "url") == [
        *[("Bytes", None), ("Story 0", None), ("Pair", URL), ("Паром", None)],
        *[("Document", URL), ("Tree", None)],
    ]
    assert "got None" in missing["error"] and "a PDF" in pdf["error"]


@pytest.mark.parametrize(
    "source", [article("One").encode(), Document(article("One")), (article("One"), URL)], ids=type
)
def test_one_page_needs_no_list(source):
    assert found(extract_many(source, fields=["title"]), "title") == [("One",)]


@pytest.mark.parametrize("source", [7, (URL, article("Swapped")), ("a", "b", "c")], ids=type)
def test_what_is_no_source_says_what_is(source):
    with pytest.raises(TypeError, match=r"\(html, url\)"):
        list(extract_many([source]))


def test_document_keeps_its_options_but_for_those_of_the_batch():
    rules = Rules.from_dict({"*": {"publisher": "h1"}})
    doc = Document(article("Ferry", body="<p>Twice said.</p>" * 2), options=Options(rules=rules))
    for options, times in [(None, 2), (Options(deduplicate=True), 1)]:
        (record,) = extract_many([doc], fields=["publisher", "text"], options=options)
        assert (record["publisher"], record["text"].count("Twice")) == ("Ferry", times)


def test_pages_in_memory_are_not_read_far_ahead():
    taken = []
    endless = (taken.append(n) or (article("A"), f"{URL}/{n}") for n in range(10**6))
    next(extract_many(endless, fields=["title"], workers=1))
    assert len(taken) < 40


def test_writes_what_the_command_writes(pages, cli):
    Path("rules.toml").write_text('["*"]\npublisher = "h1"')
    flags = "-F title,publisher --only-lang en,de -n 4 --no-tables -r rules.toml --focus recall"
    keywords = {"fields": ["title", "publisher"], "only_lang": ["de", "EN"], "no_tables": True}
    assert cli(f"batch pages -o cli.csv {flags}") == 0
    counts = extract_to(
        "python.csv", "pages", limit=4, rules="rules.toml", focus="recall", **keywords
    )
    assert (counts.done, counts.skipped, counts.failed) == (4, 0, 0)
    assert counts.path.read_bytes() == Path("cli.csv").read_bytes()
    options = Options(rules=Rules.load("rules.toml"), focus="recall")
    assert extract_to(Path("cli.csv"), "pages", options=options, **keywords).done == 6


def test_every_flag_is_a_keyword(pages):
    flags = vars(_parser("batch").parse_args(["pages", "-o", "out"]))
    unset = {name: value for name, value in flags.items() if name not in ("sources", "output")}
    assert extract_to("out", "pages", **unset).done == 6


@pytest.mark.parametrize("output", ["out.jsonl", "out.csv", "out", "out.parquet"])
def test_pages_in_memory_resume_in_any_order(rows, output):
    a, b, c = (article(name).encode() for name in "ABC")
    monday, tuesday = ((article(name), URL) for name in ("Monday", "Tuesday"))
    extract_to(output, [a, monday, b], fields=["title"])
    for _ in range(2):
        counts = extract_to(output, iter([tuesday, c, b, monday, a, a]), fields=["title"])
    assert (counts.done, counts.skipped) == (5, 1)
    assert [row["title"] for row in rows(output)] == ["A", "Monday", "B", "Tuesday", "C", None]


def test_failing_source_loses_no_record(rows):
    def crawler():
        yield from (article(name).encode() for name in "ABC")
        raise ConnectionError

    with pytest.raises(ConnectionError):
        extract_to("out.parquet", crawler(), fields=["title"])
    assert [row["title"] for row in rows("out.parquet")] == ["A", "B", "C"]


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"only_language": "en"}, "unexpected keyword argument 'only_language'"),
        ({"only_lang": "english"}, "^only_lang takes"),
        ({"only_type": ["blog"]}, "^only_type takes some of .*article"),
        ({"no_links": True}, "^no_links and no_images need"),
        ({"limit": 0}, "^limit must"),
        ({"timeout": 5, "fetcher": Fetcher()}, "to the fetcher itself"),
        ({"document": dict}, "subclass of Document"),
    ],
)
def test_wrong_call_names_the_keyword_and_writes_nothing(keywords, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        extract_to("out.jsonl", [], **keywords)
    assert not list(Path().iterdir())


def test_refusal_names_the_keyword(pages):
    extract_to("out.jsonl", "pages", fields=["title"], only_lang="en")
    with pytest.raises(LazyExtractError, match="begun with only_lang en"):
        extract_to("out.jsonl", "pages", fields=["title"])


def test_download_keywords(server):
    url = server.add("/a", article("Ferry"))
    extract_to("out.jsonl", url, fields=["title"], user_agent="tester", ignore_robots=True)
    assert [(r.path, r.headers["User-Agent"]) for r in server.requests] == [("/a", "tester")]


def test_progress_bar_in_a_notebook(pages):
    nbformat, nbclient = pytest.importorskip("nbformat"), pytest.importorskip("nbclient")
    cell = nbformat.v4.new_code_cell("""
from lazyextract import Document, extract_to, field
class Story(Document):
    @field
    def shout(self) -> str:
        return self.title.upper()
extract_to("out.jsonl", "pages", fields=["shout"], document=Story, workers=1).done
""")
    nbclient.execute(nbformat.v4.new_notebook(cells=[cell]), timeout=60)
    assert "/6" in str(cell.outputs) and "Warning" not in str(cell.outputs)
    assert "STORY 5" in Path("out.jsonl").read_text()


@pytest.mark.parametrize(
    "html", [article("Ferry").encode(), "\ufeff" + article("Ferry"), "Warning\n" + article("Ferry")]
)
def test_one_pair_is_one_page_and_no_download(server, html):
    (record,) = extract_many((html, server.url), fields=["title"])
    assert (record["url"], record["title"], server.paths) == (server.url, "Ferry", [])


def test_the_lines_of_an_open_file_are_not_pages(pages):
    with open("pages/0.html", "rb") as file, pytest.raises(TypeError, match="give its path"):
        list(extract_many(file))
