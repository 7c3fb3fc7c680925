"""A subclass of Document, in batches and on the command line."""

import json
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest

from lazyextract import Document, extract_many, extract_to, field
from lazyextract.batch.execution import workers
from tests.web.server import article

MODULE = '''
from datetime import date
from lazyextract import Document, field

class Story(Document):
    @field
    def shout(self) -> str:
        """The title, loudly."""
        return self.title.upper()

    @field
    def due(self) -> date:
        return date(2024, 3, 5)

    @field
    def source(self) -> str:
        return "a wire"
'''


@pytest.fixture
def story(monkeypatch):
    """The module `story`, in the current folder."""
    Path("story.py").write_text(MODULE)
    monkeypatch.setattr(sys, "path", [entry for entry in sys.path if entry])
    yield
    sys.modules.pop("story", None)


def local_class():
    class Story(Document):
        @field
        def shout(self) -> str:
            return self.title.upper()

    return Story


@pytest.mark.parametrize("output", ["out.jsonl", "out.csv", "out", "out.parquet"])
def test_every_output_has_them(pages, story, cli, rows, output):
    assert cli(f"batch pages -o {output} --document story:Story -F shout") == 0
    assert [row["shout"] for row in rows(output)] == [title.upper() for title in pages]


@pytest.mark.parametrize("name", ["story:Story", "./story.py:Story"])
def test_one_page_command(pages, story, cli, capsys, name):
    assert cli(f"pages/0.html -F shout,due --date-format %d.%m. --document {name}") == 0
    assert json.loads(capsys.readouterr().out) == {"shout": "STORY 0", "due": "05.03."}
    assert cli(f"pages/0.html --explain shout --document {name}") == 0
    assert "STORY 0" in capsys.readouterr().out


@pytest.mark.parametrize("command", ["", "batch"])
def test_help_lists_the_fields(story, cli, capsys, command):
    assert cli(f"{command} --document story:Story --help") == 0
    said = " ".join(capsys.readouterr().out.split())
    assert "shout The title, loudly." in said and "title * The headline" in said


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--document story", "package.module:Class"),
        ("--document stroy:Story", "No module named 'stroy'"),
        ("--document story:Tale", "no attribute 'Tale'"),
        ("--document story:date", "subclass of Document"),
        ("--document story:Story -F source", "every record has a key 'source'"),
        ("-F shout", "unknown field 'shout'"),
    ],
)
def test_wrong_call_is_one_line(story, cli, capsys, flags, cause):
    assert cli(f"batch a.html -o out.jsonl {flags}") == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_other_class_needs_another_output(pages, story, cli):
    assert cli("batch pages -o out.jsonl -F title --document story:Story") == 0
    assert cli("batch pages -o out.jsonl -F title") == 2


def test_plain_document_is_read_as_the_class():
    (record,) = extract_many([Document(article("Ferry"))], fields="shout", document=local_class())
    assert record["shout"] == "FERRY"


@pytest.mark.parametrize("method", ["fork", "spawn"] if sys.platform == "linux" else ["spawn"])
def test_class_in_a_script_reaches_the_workers(pages, method):
    Path("script.py").write_text(f"""{MODULE}
from lazyextract import extract_many
from lazyextract.batch.execution import workers
workers._START_METHOD = {method!r}
if __name__ == "__main__":
    print(next(extract_many("pages", fields=["shout"], document=Story, workers=1))["shout"])
""")
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, timeout=60)
    assert (done.stdout, done.stderr) == ("STORY 0\n", "")


def test_class_that_workers_cannot_import_is_refused(monkeypatch):
    monkeypatch.setattr(workers, "_START_METHOD", "spawn")
    with ProcessPoolExecutor(1) as executor:
        for keywords in ({"workers": 1}, {"executor": executor}):
            with pytest.raises(ValueError, match="top level of a module"):
                extract_many([], document=local_class(), **keywords)


def test_dask_workers_need_not_have_the_class(pages, story, cli, records):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=1, processes=True, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        address = cluster.scheduler_address
        Path("mine").mkdir()
        Path("story.py").rename("mine/story.py")
        command = "batch pages -o out.jsonl -F shout --document mine/story.py:Story"
        assert cli(f"{command} --dask {address}") == 0
        extract_to("local.jsonl", "pages", fields="shout", document=local_class(), dask=address)
    assert records() == records("local.jsonl")
    assert records()[0]["shout"] == "STORY 0"
