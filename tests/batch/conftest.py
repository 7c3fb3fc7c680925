import csv
import json
from pathlib import Path

import pytest

from lazyextract.cli import main
from tests.web.server import article, public_server, server, start_server  # noqa: F401


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def pages():
    """The folder `pages`, with the titles Story 0 to Story 5."""
    Path("pages").mkdir()
    for number in range(6):
        Path(f"pages/{number}.html").write_text(article(f"Story {number}"))
    return [f"Story {number}" for number in range(6)]


@pytest.fixture
def cli():
    """Runs a command line in this process, and returns its exit status."""

    def run(line):
        try:
            return main(line.split())
        except SystemExit as stop:
            return stop.code

    return run


@pytest.fixture
def records():
    def read(path="out.jsonl"):
        return [json.loads(line) for line in Path(path).read_text("utf-8").splitlines()]

    return read


@pytest.fixture
def rows(records):
    """The records of any output."""

    def read(output):
        if output.endswith(".parquet"):
            return pytest.importorskip("pyarrow.parquet").read_table(output).to_pylist()
        if output.endswith(".csv"):
            with open(output, newline="", encoding="utf-8") as file:
                return [{k: v or None for k, v in row.items()} for row in csv.DictReader(file)]
        return records(output if output.endswith(".jsonl") else f"{output}/records.jsonl")

    return read
