import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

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
