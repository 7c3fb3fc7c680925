import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

from lazyextract.cli import main

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
COMMANDS = re.findall(r"(?:^|&& )lazyextract (.*)", README.read_text("utf-8"), re.MULTILINE)
PAGES = [README, *sorted(ROOT.glob("docs/*.md"))]


@pytest.fixture(autouse=True)
def in_a_copy_of_the_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


def test_the_python_examples_print_what_they_show():
    failed, attempted = doctest.testfile(str(README), module_relative=False, encoding="utf-8")
    assert attempted > 5
    assert not failed


@pytest.mark.parametrize("command", COMMANDS)
def test_a_shell_example_runs(command, capsys):
    assert main(shlex.split(command)) == 0
    assert capsys.readouterr().out or Path("pages.jsonl").read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
