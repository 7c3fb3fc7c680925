"""`lazyextract [SOURCE]`."""

import gzip
import io
import json
import os
import subprocess
import sys
from dataclasses import fields
from datetime import date
from pathlib import Path

import pytest

from lazyextract import COMPILED, Document, Options, __version__
from lazyextract.batch.settings import Settings
from lazyextract.cli import main, single
from lazyextract.cli.arguments import Parser, add_extraction_arguments, given

ROOT = Path(__file__).parents[2]
STORY = "The café by the ferry is open again, and it will serve on every day of the week. " * 3
PAGE = f"""<html lang=en><title>Café reopens</title><meta name=keywords content="ferry, café">
<meta property=article:published_time content=2024-03-05T09:30:00+01:00>
<link rel=canonical href=/cafe><article><h1>Café reopens</h1><p>{STORY}</p>
<p><img src=https://example.com/cafe.jpg width=800 height=600></p>
<p>{STORY}See <a href=https://example.com/menu>the menu</a>.</p></article>""".encode()


@pytest.fixture
def run(capsys, monkeypatch):
    def run(*argv, stdin=PAGE):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        try:
            status = main(argv)
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def output(run):
    def output(*argv, **keywords):
        status, out, err = run(*argv, **keywords)
        assert (status, err) == (0, "")
        return out

    return output


def test_a_file_and_standard_input_print_the_default_record(output, tmp_path):
    (tmp_path / "page.html").write_bytes(PAGE)
    assert json.loads(output()) == Document(PAGE).to_dict()
    assert output(str(tmp_path / "page.html"), stdin=b"") == output("-") == output()
    assert output(stdin=gzip.compress(PAGE)) == output()


def test_fields_url_and_lang(output):
    found = output(
        "--fields", "lang, canonical_link", "--lang", "fr", "--url", "https://a.example/"
    )
    assert json.loads(found) == {"lang": "fr", "canonical_link": "https://a.example/cafe"}


@pytest.mark.parametrize(
    ("name", "field"), [("txt", "text"), ("markdown", "markdown"), ("html", "content_html")]
)
def test_formats(output, name, field):
    assert output("--format", name) == getattr(Document(PAGE), field) + "\n"


def test_unfluff_format(output):
    record = json.loads(output("--format", "unfluff"))
    assert len(record) == 16
    assert record["softTitle"] == "Café reopens"
    assert record["keywords"] == "ferry, café"
    assert record["date"] == "2024-03-05T09:30:00+01:00"
    assert "canonicalLink" in record


@pytest.mark.parametrize("name", ["markdown", "html"])
def test_no_links_and_no_images(output, name):
    no_links, no_images = (output("--format", name, flag) for flag in ("--no-links", "--no-images"))
    assert "/menu" not in no_links and "the menu" in no_links and "cafe.jpg" in no_links
    assert "cafe.jpg" not in no_images and "/menu" in no_images


def test_no_links_in_a_field(output):
    record = json.loads(output("--fields", "markdown", "--no-links"))
    assert record["markdown"] + "\n" == output("--format", "markdown", "--no-links")


def test_front_matter(output):
    text = output("--format", "markdown", "--front-matter", "--fields", "title,date")
    assert text.startswith('---\ntitle: "Café reopens"\ndate: 2024-03-05\n---\n\nThe café')


def test_date_format(output):
    found = output("--fields", "date,published_at,modified_at", "--date-format", "%d.%m. %H:%M")
    assert list(json.loads(found).values()) == ["05.03. 00:00", "05.03. 09:30", None]


def test_explain(output):
    assert "article:published_time" in output("--explain", "date")


def test_version(output):
    build = "compiled" if COMPILED else "not compiled"
    assert output("--version") == f"lazyextract {__version__} ({build})\n"


def test_each_option_has_a_flag_with_the_same_default(tmp_path):
    parser = Parser()
    add_extraction_arguments(parser)

    def options_from(*argv):
        return Settings.from_flags(**given(parser.parse_args(argv))).options

    assert options_from() == Options()
    (tmp_path / "rules.toml").write_text('["*"]\nauthor = ".by"')
    flags = """--method gravity --fallback none --focus recall --no-tables --deduplicate
        --date-search fast --max-date 2020-01-02 --head-only --max-bytes 99 --rules""".split()
    options = options_from(*flags, str(tmp_path / "rules.toml"))
    unchanged = [f.name for f in fields(Options) if getattr(options, f.name) == f.default]
    assert unchanged == ["model"]
    assert (options.max_date, options.fallback) == (date(2020, 1, 2), None)


@pytest.mark.parametrize(
    ("argv", "stdin", "status", "cause"),
    [
        ("missing.html", b"", 1, "missing.html: No such file"),
        ("", b"%PDF-1.7", 1, "a PDF"),
        ("--max-bytes 10", PAGE, 1, "max_bytes"),
        ("--fields titel", PAGE, 2, "unknown field 'titel'"),
        ("--fields chunks", PAGE, 2, "needs --chunks SIZE"),
        ("--chunks 99 --format txt", PAGE, 2, "need --format json"),
        ("--chunks 99 --head-only", PAGE, 2, "no content"),
        ("--explain titel", PAGE, 2, "cannot explain"),
        ("train", PAGE, 2, "FOLDER"),
        ("--fields tree", PAGE, 2, "cannot be exported"),
        ("--format pdf", PAGE, 2, "invalid choice"),
        ("--max-date soon", PAGE, 2, "not a date"),
        ("--max-bytes 0", PAGE, 2, "not a positive whole number"),
        ("--front-matter", PAGE, 2, "--format markdown"),
        ("--no-links", PAGE, 2, "--format markdown"),
        ("--head-only --fields text", PAGE, 2, "no content"),
        ("--head-only --format unfluff", PAGE, 2, "no content"),
        ("--head-only --follow-pages", PAGE, 2, "needs content"),
        ("--format txt --date-format %Y", PAGE, 2, "needs a date field"),
        ("--fields title --probe-images", PAGE, 2, "needs the image field"),
        ("--explain date --date-format %Y", PAGE, 2, "--explain"),
        ("--method gravity --model mine.npz", PAGE, 2, "--method model"),
        ("--url example.com", PAGE, 2, "a whole address"),
        ("--colour red", PAGE, 2, "unrecognized arguments: --colour"),
        (".", PAGE, 2, "lazyextract batch"),
        ("a.html b.html", PAGE, 2, "lazyextract batch"),
        ("a.html -o a.json", PAGE, 2, "lazyextract batch"),
        ("example.com/story", PAGE, 1, "no http:// or https:// URL"),
        ("--rules missing.toml", PAGE, 2, "missing.toml"),
        ("--model missing.npz", PAGE, 2, "missing.npz"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failure_is_one_line(run, argv, stdin, status, cause):
    found, out, err = run(*argv.split(), stdin=stdin)
    assert (found, out, err.count("\n")) == (status, "", 1)
    assert cause in err


@pytest.mark.parametrize(
    ("error", "expected"),
    [
        (KeyboardInterrupt(), (130, "", "lazyextract: interrupted\n")),
        (KeyError(7), (1, "", "lazyextract: KeyError: 7\n")),
    ],
)
def test_never_a_traceback(run, monkeypatch, error, expected):
    def fail(argv):
        raise error

    monkeypatch.setattr(single, "run", fail)
    assert run() == expected


def process(*argv, **keywords):
    command = [sys.executable, "-m", "lazyextract", "--fields", "title", *argv]
    return subprocess.run(command, input=PAGE, stderr=subprocess.PIPE, cwd=ROOT, **keywords)


def test_utf8_in_any_locale_and_logs_apart_from_the_output():
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "ascii", "PYTHONUTF8": "0"}
    done = process("--verbose", env=ascii_only, stdout=subprocess.PIPE)
    assert done.stdout.decode().strip() == '{"title": "Café reopens"}'
    assert b"title computed" in done.stderr


@pytest.mark.parametrize("flags", [[], ["--verbose"]])
def test_warnings_of_dependencies_show_only_on_request(flags):
    script = """import warnings
from lazyextract.batch.settings import Settings
from lazyextract.cli import main, single
single._json = lambda record: warnings.warn("old news")
main()"""
    command = [sys.executable, "-c", script, "--fields", "title", *flags]
    done = subprocess.run(command, input=PAGE, capture_output=True, cwd=ROOT)
    assert b"old news" in done.stderr if flags else done.stderr == b""


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        done = process(stdout=pipe)
    assert (done.returncode, done.stderr) == (0, b"")


def test_short_flags(output):
    long = "--format markdown --front-matter --fields lang,url --lang fr --url https://a.example/"
    short = "-f markdown --front-matter -F lang,url -l fr -u https://a.example/"
    assert output(*short.split()) == output(*long.split())


def test_chunks_join_the_fields(output):
    record = json.loads(output("--chunks", "300"))
    assert list(record)[-2:] == ["videos", "chunks"]
    assert [chunk["markdown"] for chunk in record["chunks"]] == [
        chunk.markdown for chunk in Document(PAGE).chunks(300)
    ]
    assert list(json.loads(output("-F", "chunks,title", "--chunks", "300"))) == ["chunks", "title"]


@pytest.mark.parametrize(
    "module", ["logging", "lxml.etree", "lazyextract.document", "lazyextract.content.model"]
)
def test_ctrl_c_during_start_up_is_one_line(module):
    script = f"""import runpy, signal, sys
sys.addaudithook(lambda event, args: event == "import" and args[0] == {module!r} and signal.raise_signal(signal.SIGINT))
runpy.run_module("lazyextract", run_name="__main__")"""
    done = subprocess.run([sys.executable, "-c", script], input=PAGE, capture_output=True, cwd=ROOT)
    assert (done.returncode, done.stderr) == (130, b"lazyextract: interrupted\n")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_parser_that_runs_out_of_memory_says_so():
    script = """if True:
        import resource, sys
        import lazyextract.cli.single
        size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (size + 60_000_000,) * 2)
        sys.exit(lazyextract.cli.main(["--fields", "title"]))"""
    page = b"<p>a<b>c</b> d" * 400_000
    result = subprocess.run([sys.executable, "-c", script], input=page, capture_output=True)
    assert (result.returncode, result.stderr) == (1, b"lazyextract: ran out of memory\n")
