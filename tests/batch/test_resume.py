import os
import pickle
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

import lazyextract
from lazyextract import Document, FetchError, LazyExtractError, extract_to
from lazyextract.batch.outputs.records import Csv, JsonLines
from tests.batch.test_warc import capture
from tests.web.server import article, in_turn, raw, reply

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and a pseudo-terminal")
PROGRAM = [sys.executable, "-m", "lazyextract"]
RELEASED = """batch pages gone.html crawl.warc late.html --fields title,publisher
    --rules rules.toml --deduplicate --workers 1"""


@pytest.fixture
def released():
    """The outputs of `RELEASED` with state version 1, each cut off in its fifth record."""
    shutil.copytree(Path(__file__).with_name("state_1"), ".", dirs_exist_ok=True)


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@posix
@pytest.mark.parametrize("how", ["Ctrl-C", "kill -9"])
def test_interrupted_run_resumes(server, start_server, cli, records, capsys, how):
    slow = start_server()
    urls = [slow.add("/", in_turn(raw(b"", drip=b""), reply(article("Slow"))))]
    urls += [server.add(f"/{n}", article(f"Story {n}")) for n in range(5)]
    Path("urls.txt").write_text("\n".join(urls))
    Path("out.jsonl").touch()
    command = "batch urls.txt -o out.jsonl --fields title --workers 2"
    with subprocess.Popen(
        [*PROGRAM, *command.split()], stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as run:
        try:
            wait_until(lambda: Path("out.jsonl").read_text().count("\n") == 5 and "/" in slow.paths)
            assert cli(command) == 2
            assert "another run is writing" in capsys.readouterr().err
        finally:
            os.killpg(run.pid, signal.SIGINT) if how == "Ctrl-C" else run.kill()
        # This returns only once the workers, which share the pipe, have gone too.
        said = run.communicate(timeout=20)[1]
    if how == "Ctrl-C":
        assert (run.returncode, said.count("\n")) == (130, 1)
        assert said.startswith("stopped at 5 done")
    assert cli(command) == 0
    assert sorted(record["source"] for record in records()) == sorted(urls)
    assert [path for path in server.paths if path != "/robots.txt"] == [f"/{n}" for n in range(5)]


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
def test_output_cut_anywhere_is_completed(pages, cli, name):
    Path("copy.html").write_text(article("Story 0"))
    command = f"batch pages pages/1.html gone copy.html -o {name} --fields text --deduplicate"
    cli(command)
    whole = Path(name).read_bytes()
    assert whole.count(b"duplicate of") == 2
    for length in [*range(0, len(whole), 293), len(whole) - 1, len(whole)]:
        Path(name).write_bytes(whole[:length])
        assert cli(f"{command} --workers 1") == 1
        assert Path(name).read_bytes() == whole, length


@pytest.mark.parametrize("indexed", [False, True])
def test_folder_killed_between_its_steps(pages, cli, records, indexed):
    cli("batch pages -o out --format txt")
    whole = {path: path.read_bytes() for path in Path("out").iterdir()}
    index, name = Path("out/records.jsonl"), records("out/records.jsonl")[-1]["file"]
    Path("out", name).rename(f"out/.{name}.lazyextract-part")
    if not indexed:
        index.write_bytes(whole[index][:-20])
    assert cli("batch pages -o out --format txt") == 0
    assert {path: path.read_bytes() for path in Path("out").iterdir()} == whole


def test_limit_counts_earlier_runs_too(pages, cli, records):
    for limit, expected in [(2, 2), (2, 2), (4, 4)]:
        cli(f"batch pages -o out.jsonl --fields title --limit {limit}")
        assert [record["title"] for record in records()] == pages[:expected]


@pytest.mark.parametrize(
    ("first", "second", "advice"),
    [
        ("", "--only-lang de", "begun without --only-lang:"),
        ("--only-lang fr,de", "", "begun with --only-lang de,fr:"),
        ("--no-tables", "", "begun with --no-tables:"),
        ("--focus recall", "", "begun with --focus recall:"),
    ],
)
def test_other_settings_need_another_output(pages, cli, capsys, first, second, advice):
    command = "batch pages -o out.jsonl --fields title --workers 1"
    cli(f"{command} {first}")
    assert cli(f"{command} {second}") == 2
    assert advice in capsys.readouterr().err
    Path("out.jsonl").unlink()
    assert cli(f"{command} {second}") == 0


def test_path_may_be_spelled_another_way(pages, cli, records):
    for folder in ("./pages/", "pages", Path("pages").absolute()):
        assert cli(f"batch {folder} -o out.jsonl --fields title") == 0
    assert [record["title"] for record in records()] == pages


def test_output_resumes_without_its_state(pages, cli, records):
    cli("batch pages -o out.jsonl --fields title --limit 2")
    Path("out.jsonl").rename("moved.jsonl")
    cli("batch pages -o moved.jsonl --fields title")
    assert [record["title"] for record in records("moved.jsonl")] == pages


@pytest.mark.parametrize("output", ["out.jsonl", "out.csv", "out"])
def test_failed_pages_are_tried_again_only_on_request(server, cli, capsys, output):
    flaky = server.add("/a", in_turn(reply(b"", 404), reply(article("A"))))
    command = f"batch {flaky} {server.add('/b', article('B'))} {flaky} -o {output} --fields title"
    assert [cli(command), cli(command), cli(f"{command} --retry-failed")] == [1, 1, 0]
    *_, first, second, third = capsys.readouterr().err.splitlines()
    assert ["--retry-failed" in line for line in (first, second, third)] == [False, True, False]
    assert third.startswith("2 done, 1 skipped, 0 failed")
    assert (server.paths.count("/a"), server.paths.count("/b")) == (2, 1)


@posix
def test_progress_bar_on_a_terminal(pages):
    import pty
    import termios

    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 100))
    subprocess.run([*PROGRAM, "batch", "pages", "-o", "out.csv"], stderr=theirs, timeout=60)
    os.close(theirs)
    shown = b""
    with suppress(OSError):
        while piece := os.read(ours, 4096):
            shown += piece
    os.close(ours)
    assert b"0/6" in shown
    assert b"6 done, 0 skipped, 0 failed" in shown


@pytest.mark.parametrize("output", ["out.jsonl", "out.csv", "out"])
def test_output_of_state_version_1_resumes(cli, rows, released, output):
    index = Path(output, "records.jsonl") if output == "out" else Path(output)
    complete = index.read_bytes().rpartition(b"\n")[0]
    for _ in range(2):
        assert cli(f"{RELEASED} -o {output}") == 1
        assert index.read_bytes().startswith(complete)
        assert [(row["source"], row["publisher"] or row["skipped"]) for row in rows(output)] == [
            ("pages/a.html", "Ferry"),
            ("pages/b.html", "duplicate of pages/a.html"),
            ("gone.html", None),
            ("crawl.warc#1", "Harbour"),
            ("crawl.warc#2", "Island"),
            ("crawl.warc#3", "Lighthouse"),
            ("late.html", "duplicate of pages/a.html"),
        ]
    if output == "out":
        assert {path.name for path in Path("out").glob("*.md*")} == {
            row["file"] for row in rows(output) if row["file"]
        }


@pytest.mark.parametrize("output", ["out.jsonl", "out.csv", "out", "out.parquet"])
def test_output_of_state_version_2_resumes(cli, rows, output):
    """The run that wrote these outputs was killed in its sixth record."""
    outputs = shutil.ignore_patterns("out*", ".out*")  # The inputs are those of version 1.
    shutil.copytree(Path(__file__).with_name("state_1"), ".", ignore=outputs, dirs_exist_ok=True)
    shutil.copytree(Path(__file__).with_name("state_2"), ".", dirs_exist_ok=True)
    Path("late.html").write_text(Path("late.html").read_text().replace("Monday", "Tuesday"))
    for _ in range(2):
        assert cli(f"{RELEASED} --near-duplicates --skip-obstacles -o {output}") == 2
        assert cli(f"{RELEASED} --near-duplicates -o {output}") == 1
        assert [(row["source"], row["publisher"] or row["skipped"]) for row in rows(output)] == [
            ("pages/a.html", "Ferry"),
            ("pages/b.html", "duplicate of pages/a.html"),
            ("gone.html", None),
            *((f"crawl.warc#{n}", "near-duplicate of pages/a.html") for n in (1, 2, 3)),
            ("late.html", "near-duplicate of pages/a.html"),
        ]


def test_results_that_a_release_pickled_open():
    stored = Path(__file__).with_name("released_results.pickle").read_bytes()
    errors, response, counts = pickle.loads(stored)
    assert [isinstance(error, FetchError) for error in errors] == [True] * 5 + [False] * 2
    assert all(isinstance(e, LazyExtractError) and str(e).endswith("the cause") for e in errors)
    assert Document.from_response(response).title == "Ferry"
    assert str(counts) == "3 done, 2 skipped, 1 failed"


@pytest.mark.parametrize("output", ["out.jsonl", "out.csv", "out"])
@pytest.mark.parametrize("flags", ["", "--retry-failed"])
def test_last_record_without_its_newline_is_kept(pages, cli, rows, output, flags):
    cli(f"batch pages -o {output} --fields title --limit 5 -j 1")
    index = Path(output, "records.jsonl") if output == "out" else Path(output)
    index.write_bytes(index.read_bytes().rstrip())
    assert cli(f"batch pages/5.html -o {output} --fields title -j 1 {flags}") == 0
    assert titles(rows(output)) == pages


@pytest.mark.parametrize(
    ("name", "old", "new", "line"),
    [
        ("out.csv", b'Story 1"', b'Story 1 12" deck"', 3),
        ("out.csv", b'Story 1"', b'Story 1""', 3),
        ("out.csv", b'Story 1"', b"Story 1", 3),
        ("out.csv", b'Story 5"', b'Story 5 12" deck"', 7),
        ("out.csv", b'Story 5"', b"Story 5", 7),
        ("out.csv", b'Story 5"\r\n', b'Story 5 12"" deck"', 7),  # This may or may not be whole.
        ("out.jsonl", b'Story 1"', b'Story 1 12" deck"', 2),
        ("out.jsonl", b'Story 5"}\n', b'Story 5 12" deck"}', 6),
        ("out.jsonl", b'Story 5"}\n', b'Story 5"}x', 6),
        (".out.jsonl.state", b'"pages/1.html"', b'"pages/1.html', 3),
    ],
)
def test_edited_file_stops_the_run_and_is_left_alone(pages, cli, capsys, name, old, new, line):
    output = name.removesuffix(".state").lstrip(".")
    command = f"batch pages -o {output} --fields title --deduplicate -j 1"
    cli(command)
    edited = Path(name).read_bytes().replace(old, new)
    Path(name).write_bytes(edited)
    assert cli(command) == 2
    assert f"line {line} of {name}" in capsys.readouterr().err
    assert Path(name).read_bytes() == edited


@pytest.mark.parametrize("kind", [Csv, JsonLines])
@pytest.mark.parametrize(
    "last", [[{"text": 'The "Fähre"\n', "n": -1.5e-9, "a": None, "b": ["x\u2028"]}], "Two\n\nlines"]
)
def test_every_start_of_a_record_counts_as_unfinished(kind, last):
    form = kind(("source", "title", "last"))
    row = form.encode({"source": "a", "title": 'A 12" deck', "last": last}).rstrip()
    assert [n for n in range(1, len(row)) if not form.is_unfinished(row[:n], False)] == []
    assert not form.is_unfinished(row, False)


@pytest.mark.parametrize("output", ["out.jsonl", "out.csv", "out", "out.parquet"])
def test_second_thread_is_locked_out(pages, rows, output):
    def sources():
        with ThreadPoolExecutor(1) as pool:
            second = pool.submit(extract_to, Path(output).absolute(), "pages", fields=["title"])
        assert "another run is writing" in str(second.exception())
        yield "pages"

    assert extract_to(output, sources(), fields=["title"]).done == 6
    assert extract_to(output, "pages", fields=["title"]).done == 6
    assert titles(rows(output)) == pages


def titles(rows):
    return [row["title"] for row in rows]


@pytest.mark.parametrize("output", ["out.jsonl", "out.csv", "out", "out.parquet"])
def test_one_name_in_two_folders_is_two_pages(cli, rows, monkeypatch, tmp_path, output):
    for name in ("One", "Two", "One", "Two"):
        (tmp_path / name).mkdir(exist_ok=True)
        monkeypatch.chdir(tmp_path / name)
        Path("index.html").write_text(article(name))
        assert cli(f"batch index.html -o ../{output} --fields title -j 1") == 0
    assert [(row["source"], row["title"]) for row in rows(f"../{output}")] == [
        ("index.html", "One"),
        (str(Path("index.html").absolute()), "Two"),
    ]


@pytest.mark.parametrize("with_state", [True, False])
def test_run_from_inside_the_folder_repeats_no_page(pages, cli, records, monkeypatch, with_state):
    cli("batch pages -o out.jsonl --fields title --limit 3")
    if not with_state:
        Path(".out.jsonl.state").unlink()
    monkeypatch.chdir("pages")
    assert cli("batch . -o ../out.jsonl --fields title") == 0
    monkeypatch.chdir("..")
    assert cli("batch pages -o out.jsonl --fields title") == 0
    assert titles(records()) == pages


@posix
def test_folder_may_be_reached_through_a_link(pages, cli, records):
    Path("link").symlink_to("pages")
    for folder in ("link", "pages"):
        cli(f"batch {folder} -o out.jsonl --fields title")
    assert titles(records()) == pages


@pytest.mark.parametrize("moved", [["pages", "out"], ["out"]])
def test_output_may_move_with_or_without_its_input(pages, cli, records, monkeypatch, moved):
    cli("batch pages -o out/a.jsonl --fields title --limit 3")
    Path("new").mkdir()
    for name in moved:
        Path(name).rename(f"new/{name}")
    monkeypatch.chdir("new" if "pages" in moved else ".")
    output = "out/a.jsonl" if "pages" in moved else "new/out/a.jsonl"
    assert cli(f"batch pages -o {output} --fields title") == 0
    assert titles(records(output)) == pages


def test_starting_folder_that_is_gone_is_not_guessed(pages, cli, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir("pages")
    cli("batch . -o ../out.jsonl --fields title --limit 3")
    monkeypatch.chdir((tmp_path / "pages").rename(tmp_path / "renamed"))
    assert cli("batch . -o ../out.jsonl --fields title") == 2
    assert "which is gone" in capsys.readouterr().err


@pytest.mark.parametrize("with_state", [True, False])
def test_archive_may_grow_but_not_be_replaced(cli, records, capsys, with_state):
    def run(names):
        Path("a.warc").write_bytes(b"".join(capture(f"/{name}", article(name)) for name in names))
        if not with_state:
            Path(".out.jsonl.state").unlink(missing_ok=True)
        return cli("batch a.warc -o out.jsonl --fields title -j 1")

    assert [run("AB"), run("XAB"), run("AXB"), run("ABC")] == [0, 2, 2, 0]
    assert "a.warc#1 is not the page" in capsys.readouterr().err
    assert titles(records()) == list("ABC")


def test_new_capture_of_the_same_address_is_another_page(cli):
    for name, status in [("Monday", 0), ("Wednesday", 2)]:
        Path("a.warc").write_bytes(capture("/today", article(name)))
        assert cli("batch a.warc -o out.jsonl --fields title -j 1") == status


def test_rules_are_known_by_their_content(pages, cli, capsys):
    def run(name, rules):
        Path(name).write_text(f'["*"]\n{rules}')
        return cli(f"batch pages -o out.jsonl --fields title --rules {name} -j 1")

    assert [run("a.toml", 'title = "h1"'), run("b.toml", 'title = "h1"  # as before')] == [0, 0]
    assert run("a.toml", 'title = "p"') == 2
    assert "begun with --rules of other content" in capsys.readouterr().err


def test_rules_are_watched_from_when_version_1_is_resumed(cli, released):
    assert cli(f"{RELEASED} -o out.jsonl --near-duplicates") == 2
    assert cli(f"{RELEASED} -o out.jsonl") == 1
    Path("rules.toml").write_text('["*"]\npublisher = "p"')
    assert cli(f"{RELEASED} -o out.jsonl") == 2


def test_model_is_known_by_its_content(pages, cli, capsys):
    command = "batch pages/0.html -o out.jsonl --fields text --model mine.npz -j 1"
    shutil.copy(Path(__file__).parents[1] / "training/format_1.npz", "mine.npz")
    assert [cli(command), cli(command)] == [0, 0]
    shutil.copy(next(Path(lazyextract.__file__).parent.rglob("shipped.npz")), "mine.npz")
    assert cli(command) == 2
    assert "begun with --model of other content" in capsys.readouterr().err


@posix
@pytest.mark.parametrize("output", ["out.jsonl", "out.parquet"])
def test_linked_output_stays_a_link(cli, rows, output):
    Path("store").mkdir()
    Path(output).symlink_to(f"store/{output}")
    assert cli(f"batch a.html -o {output} --fields title") == 1
    Path("a.html").write_text(article("Late"))
    assert cli(f"batch a.html -o {output} --fields title --retry-failed") == 0
    assert Path(output).is_symlink()
    assert titles(rows(f"store/{output}")) == ["Late"]
