"""The README and the manual: their examples run, their links hold, and they leave nothing out."""

import doctest
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from functools import partialmethod
from pathlib import Path

import pytest

import lazyextract
from lazyextract import Document, Rules
from lazyextract.cli import main
from lazyextract.fields import declared_fields
from tests.web.server import server, start_server  # noqa: F401

ROOT = Path(__file__).parents[1]
PAGES = {
    path: path.read_text("utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
MANUAL = "\n".join(PAGES.values())
RECIPES = {
    part.partition("\n")[0]: part for part in PAGES[ROOT / "docs/recipes.md"].split("\n## ")[1:]
}
SCRAPY, BROWSER = RECIPES.pop("Pages from Scrapy"), RECIPES.pop("Pages from a browser")
SESSIONS = RECIPES | {
    path.name: text for path, text in PAGES.items() if ">>> " in text and path.stem != "recipes"
}
COMMANDS = re.findall(r"(?:^|&& )lazyextract (.*examples/.*)", MANUAL, re.MULTILINE)
SITE = "http://127.0.0.1:8000"


@pytest.fixture(autouse=True)
def in_a_copy_of_the_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def site(server):  # noqa: F811
    for path in Path("examples").rglob("*.html"):
        server.add("/" + path.relative_to("examples").as_posix(), path.read_bytes())
    return server.url


def code_blocks(language, text):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def check_session(text, site):
    session = doctest.DocTestParser().get_doctest(text.replace(SITE, site), {}, "manual", None, 0)
    failed, attempted = doctest.DocTestRunner().run(session)
    assert attempted
    assert not failed


@pytest.mark.parametrize("name", SESSIONS)
def test_a_python_example_prints_what_it_shows(name, site):
    check_session(SESSIONS[name], site)


def test_the_recipe_for_scrapy(site):
    pytest.importorskip("scrapy")
    Path("spider.py").write_text(code_blocks("python", SCRAPY)[0].replace(SITE, site))
    command = re.search("`(scrapy .*?)`", SCRAPY)[1].split()
    subprocess.run(
        [sys.executable, "-m", *command, "--set", "TELNETCONSOLE_ENABLED=0"],
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        check=True,
    )
    products = [json.loads(line) for line in Path("products.jsonl").read_text().splitlines()]
    assert len(products) == 8
    assert (products[-1]["title"], products[-1]["price"]) == ("Elm wicket gate", "96.00")


def test_the_recipe_for_a_browser(site, monkeypatch):
    browser_type = pytest.importorskip("playwright.sync_api").BrowserType
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    launch = partialmethod(browser_type.launch, executable_path=chromium, args=[offline])
    monkeypatch.setattr(browser_type, "launch", launch)
    check_session(BROWSER, site)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_shell_example_runs(command, capsys):
    arguments = shlex.split(command)
    assert main(arguments) == 0
    assert capsys.readouterr().out or Path(arguments[-1]).read_text("utf-8")


@pytest.mark.parametrize("rules", code_blocks("toml", MANUAL), ids=lambda rules: rules[:20])
def test_an_example_of_site_rules_loads(rules):
    Path("rules.toml").write_text(rules, "utf-8")
    assert list(Rules.load("rules.toml"))


def anchors(page):
    """Return the anchors that GitHub makes from a page's headings."""
    prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", PAGES[page], flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / (file or page.name)
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_lists_every_page_once():
    listed = re.findall(r"^\| \W*\[.*?\]\(docs/(.*?)\)", PAGES[ROOT / "README.md"], re.MULTILINE)
    assert sorted(listed) == sorted(path.name for path in ROOT.glob("docs/*.md"))


def test_every_public_name_and_field_is_mentioned():
    names = {*lazyextract.__all__, *declared_fields(Document)} - {"__version__"}
    assert names <= set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", MANUAL))))


@pytest.mark.parametrize("command", ["", "batch", "feed", "sitemap"])
def test_every_flag_is_mentioned(command, capsys):
    with pytest.raises(SystemExit):
        main([*command.split(), "--help"])
    flag = re.compile(r"--[a-z][a-z-]+")
    assert set(flag.findall(capsys.readouterr().out)) <= set(flag.findall(MANUAL))
