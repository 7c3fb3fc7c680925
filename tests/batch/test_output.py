import csv
import json
import random
import re
from dataclasses import asdict
from decimal import Decimal
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from lazyextract import Document, extract_many, extract_to
from lazyextract.batch.minhash import signature
from lazyextract.batch.outputs.folder import file_stem
from lazyextract.batch.outputs.records import Csv, JsonLines
from tests.web.server import article

seeded = settings(derandomize=True, database=None, deadline=None)


def test_closing_count_and_exit_status(pages, cli, records, capsys):
    assert cli("batch pages missing.html pages/0.html -o out.jsonl") == 1
    assert [record["title"] for record in records()] == [*pages, None, None]
    assert capsys.readouterr().err.splitlines()[-1] == "6 done, 1 skipped, 1 failed in out.jsonl"


def test_filters_say_why(cli, records):
    dated = """<link rel="canonical" href="https://example.com/a">
        <meta property="article:published_time" content="2024-03-05">"""
    Path("a.html").write_text(article("Ferry", dated))
    Path("b.html").write_text(article("Ferry", dated))
    Path("c.html").write_text(article("Fähre", dated, lang="de"), "utf-8")
    Path("d.html").write_text(article("Undated"))
    assert cli("batch . -o out.jsonl --only-lang EN-gb,fr --has-metadata --deduplicate") == 0
    assert [record["skipped"] for record in records()] == [
        None,
        "duplicate of ./a.html",
        "filter: language is de",
        "filter: no URL, no date",
    ]


def test_csv_cells_are_no_formulas(cli):
    Path("-a.html").write_text(article("=1+1", '<meta name="keywords" content="@sea, ferry">'))
    assert cli("batch ?a.html -o out.csv --fields title,keywords,text,links") == 0
    with open("out.csv", newline="", encoding="utf-8") as file:
        (row,) = csv.DictReader(file)
    assert (row["source"], row["title"], row["keywords"]) == ("'-a.html", "'=1+1", "'@sea; ferry")
    assert "\n\n" in row["text"]


@seeded
@given(
    st.lists(st.text("'\"=+-@ \t\r\n\0,aé\u2028"), max_size=4), st.sampled_from([Csv, JsonLines])
)
def test_any_source_reads_back(sources, kind):
    form = kind(("source",))
    lines = re.findall(rb"[^\n]*\n", b"".join(form.encode({"source": s}) for s in sources))
    assert [form.decode(chunk)["source"] for chunk, _ in form.split(lines)] == sources


@pytest.mark.parametrize(
    ("flags", "suffix", "opening"),
    [
        ("", ".md", "The story of Story 0"),
        (
            "--front-matter --fields title",
            ".md",
            '---\nsource: "pages/0.html"\ntitle: "Story 0"\n---',
        ),
        ("--format txt", ".txt", "The story of Story 0"),
        ("--format html", ".html", '<!doctype html>\n<meta charset="utf-8">\n<title>Story 0'),
        ("--format json", ".json", '{\n  "source": "pages/0.html"'),
    ],
)
def test_folder(pages, cli, records, flags, suffix, opening):
    assert cli(f"batch pages missing.html -o out {flags}") == 1
    *done, failed = records("out/records.jsonl")
    assert {record["file"] for record in done} == {
        path.name for path in Path("out").glob(f"*{suffix}")
    }
    assert Path("out", done[0]["file"]).read_text("utf-8").startswith(opening)
    assert (done[5]["title"], failed["file"]) == ("Story 5", None)


@pytest.mark.parametrize("day", ["05", "25"])
def test_date_in_a_format_of_ones_own_is_text_in_front_matter(cli, capsys, day):
    dated = f'<meta property="article:published_time" content="2024-03-{day}">'
    Path("a.html").write_text(article("Ferry", dated))
    flags = "a.html --format markdown --front-matter --date-format %Y-%d-%m"
    assert (cli(flags), cli(f"batch {flags} -o out -j 1")) == (0, 0)
    for markdown in (capsys.readouterr().out, next(Path("out").glob("*.md")).read_text()):
        assert yaml.safe_load(markdown.split("---")[1])["date"] == f"2024-{day}-03"


def test_pages_are_written_as_the_one_page_command_prints_them(cli, records, capsys):
    dated = '<meta property="article:published_time" content="2024-03-05">'
    more = '<p>The crew have put up <a href="/times">the new times</a> on the harbour wall.</p>'
    Path("a.html").write_text(article("Ferry", dated, more))
    flags = "--fields date,markdown --no-links --no-images --date-format %d.%m.%Y"
    assert (cli(f"a.html {flags}"), cli(f"batch a.html -o out.jsonl {flags}")) == (0, 0)
    (record,) = records()
    assert json.loads(capsys.readouterr().out).items() <= record.items()
    assert record["date"] == "05.03.2024"
    assert "put up the new times on" in record["markdown"]


@pytest.mark.parametrize("output", ["pages/out", "pages", "."])
@pytest.mark.parametrize("source", ["pages", "pages/**"])
def test_output_among_the_input_is_not_read_and_hides_no_page(pages, cli, records, source, output):
    Path("pages/more").mkdir()
    Path("pages/5.html").rename("pages/more/5.html")
    for _ in range(2):
        assert cli(f"batch {source} -o {output} --format html --workers 1") == 0
    assert [record["title"] for record in records(f"{output}/records.jsonl")] == pages


def test_output_that_the_shell_names_as_a_source_is_not_read(pages, cli, records):
    assert cli("batch pages -o out.jsonl --fields title") == 0
    assert cli("batch out.jsonl pages -o out.jsonl --fields title --limit 20") == 0
    assert len(records()) == 6


def test_file_of_the_same_name_is_kept(pages, cli, records):
    Path("out").mkdir()
    mine = Path("out", file_stem("pages/0.html") + ".md")
    mine.write_text("mine")
    assert cli("batch pages/0.html -o out") == 0
    assert mine.read_text() == "mine"
    assert records("out/records.jsonl")[0]["file"] == f"{mine.stem}-2.md"


@seeded
@given(st.lists(st.sampled_from(["..", "/", "\\", "%2f", "%00", "CON", "頁" * 50]) | st.text()))
def test_no_url_escapes_the_folder(pieces):
    stem = file_stem("https://" + "".join(pieces))
    assert not re.search(r"""[./\\:*?"<>|\s\0]|^-""", stem)
    assert len(stem.encode()) < 140


def test_similar_urls_do_not_collide():
    paths = ["a", "A", "a/", "a?", "a.html", "x" * 500 + "1", "x" * 500 + "2"]
    assert len({file_stem(f"https://example.com/{path}") for path in paths}) == len(paths)


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out/records.jsonl"])
@pytest.mark.parametrize(
    "content", ["my notes\n", "a,b", '{"source": "mine"}', '{"source": "a"}\n']
)
@pytest.mark.parametrize("after_a_run", [False, True])
def test_foreign_file_is_never_touched(pages, cli, capsys, name, content, after_a_run):
    command = f"batch pages/0.html -o {name.partition('/')[0]} --fields title --workers 1"
    if after_a_run:
        cli(command)
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(content)
    before = sorted(Path().rglob("*"))
    assert cli(command) == 2
    assert "left alone" in capsys.readouterr().err
    assert (Path(name).read_text(), sorted(Path().rglob("*"))) == (content, before)


@pytest.mark.parametrize(
    "flags",
    [
        "",
        "-o out.json",
        "-o OUT.JSON",
        "-o out.csv --no-links",
        "-o out.csv --head-only --deduplicate",
        "-o pages/0.html",
        "-o out.csv --format txt",
        "-o out --head-only",
        "-o out.csv --head-only --fields text",
        "-o out --workers 0",
        "-o out --delay soon",
        "-o out --only-lang english",
    ],
)
def test_wrong_call_is_one_line(pages, cli, capsys, flags):
    assert cli(f"batch pages {flags}") == 2
    assert len(capsys.readouterr().err.splitlines()) == 1
    assert [path.name for path in Path().iterdir()] == ["pages"]


def test_state_has_a_version(pages, cli, capsys):
    cli("batch pages -o out.jsonl --fields title")
    state = json.loads(Path(".out.jsonl.state").read_text())
    assert (state["format"], state["version"]) == ("lazyextract-batch", 2)
    Path(".out.jsonl.state").write_text(json.dumps(state | {"version": 3}) + "\n")
    assert cli("batch pages -o out.jsonl --fields title") == 2
    assert "newer release" in capsys.readouterr().err


def test_only_some_page_types(cli, records):
    Path("rules.toml").write_text('["*"]\npage_type = "meta[name=kind]"')
    for kind in ("article", "forum", "product"):
        Path(f"{kind}.html").write_text(article("Ferry", f'<meta name="kind" content="{kind}">'))
    assert cli("batch . -o out.jsonl -F page_type -r rules.toml --only-type Article,forum") == 0
    assert [record["page_type"] or record["skipped"] for record in records()] == [
        *("article", "forum", "filter: page type is product")
    ]


@pytest.mark.parametrize("output", ["out.jsonl", "out.csv", "out", "out.parquet"])
def test_chunks_and_records_reach_every_output(cli, rows, output):
    product = {
        "@type": "Product",
        "name": "Oar",
        "offers": {"price": "19.90", "priceCurrency": "EUR"},
    }
    head = f'<script type="application/ld+json">{json.dumps(product)}</script>'
    Path("a.html").write_text(article("Oar", head))
    assert cli(f"batch a.html -o {output} -F product,sections --chunks 200") == 0
    (row,) = rows(output)
    product, sections, chunks = (
        json.loads(row[name]) if output == "out.csv" else row[name]
        for name in ("product", "sections", "chunks")
    )
    assert (Decimal(product["price"]), product["currency"]) == (Decimal("19.9"), "EUR")
    assert chunks == [asdict(chunk) for chunk in Document.from_file("a.html").chunks(200)]
    assert len(chunks) > len(sections) == 1


def test_batch_without_a_page_says_what_it_passed_over(cli, capsys, caplog):
    Path("saved").mkdir()
    assert cli("batch saved -o out.jsonl") == 0
    for name in ("a.pdf", "b.pdf", "c.png"):
        Path("saved", name).write_bytes(b"%PDF-1.7")
    assert cli("batch saved -o out.jsonl") == 1
    assert "found no page; passed over these files: 2 .pdf, 1 .png" in capsys.readouterr().err
    assert list(extract_many("saved")) == []
    assert "2 .pdf" in caplog.text


def story(seed):
    chance = random.Random(seed)
    words = re.findall(r"[a-z]+", article(""))
    return [" ".join(chance.choices(words, k=40)) + "." for _ in range(6)]


@pytest.mark.parametrize("output", ["out.jsonl", "out.parquet"])
def test_near_duplicates_are_skipped_across_runs(rows, output):
    wire, other = story(1), story(2)
    texts = [wire, other, ["From our own reporter.", *wire[1:]], wire[:2] + other[2:4] + story(3)]
    sources = [
        (f"<article><p>{'<p>'.join(text)}", f"https://a.example/{n}")
        for n, text in enumerate(texts)
    ]
    for limit in (2, 4):
        extract_to(output, sources, fields=["text"], near_duplicates=True, limit=limit)
    assert [row["skipped"] for row in rows(output)] == [
        *(None, None, "near-duplicate of https://a.example/0", None)
    ]


def test_page_noted_just_before_a_kill_is_no_duplicate_of_itself(cli, records):
    Path("a.html").write_text(article("Ferry"))
    Path("b.html").write_text(f"<article><p>{'<p>'.join(story(1))}")
    flags = "-o out.jsonl -F title --near-duplicates --deduplicate -j 1"
    cli(f"batch a.html b.html {flags}")
    Path("out.jsonl").write_bytes(Path("out.jsonl").read_bytes()[:-9])
    cli(f"batch a.html ./b.html {flags}")
    assert [record["skipped"] for record in records()] == [None, None]


def test_signatures_keep_their_meaning():
    """They are stored in state files."""
    assert signature("The ferry is back. 渡船回来了")[:8].hex() == "dcc09abf066edd37"


def test_pages_with_an_obstacle_can_be_skipped(cli, pages, records):
    Path("pages/1.html").write_text("<title>Sign in</title><form><input type=password></form>")
    assert cli("batch pages -o out.jsonl -j 1 -n 3 -F title --skip-obstacles") == 0
    assert [record["skipped"] for record in records()] == [None, "filter: obstacle is login", None]


def test_markdown_gets_a_title_and_a_length_that_counts_the_front_matter(cli, pages, capsys):
    flags = "-f markdown --front-matter -F title --title --max-length"
    assert cli(f"batch pages/0.html -o out -j 1 {flags} 250") == 0
    assert cli(f"pages/0.html {flags} 250") == 0
    for markdown in next(Path("out").glob("*.md")).read_text(), capsys.readouterr().out:
        assert len(markdown) <= 251
        assert "---\n\n# Story 0\n\nThe story" in markdown
        assert markdown.endswith("at work on her engines.\n")


def test_chunks_can_overlap(cli, records):
    Path("a.html").write_text("<p>" + "".join(f"The gate {n} is made of oak. " for n in range(3)))
    assert cli("batch a.html -o out.jsonl -j 1 -F title --chunks 60 --overlap 30") == 0
    assert [chunk["text"][9] for chunk in records()[0]["chunks"]] == ["0", "1"]


@pytest.mark.parametrize(
    "flags", ["--overlap 9", "--chunks 9 --overlap 9", "--title", "--max-length 9"]
)
def test_a_flag_that_could_have_no_effect_is_refused(cli, pages, flags):
    assert cli(f"batch pages -o out.jsonl {flags}") == 2
