import runpy
import sys
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from nbclient import NotebookClient

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize(
    ("script", "wanted"),
    [
        ("own_formatter.py", "  * Tickets can be paid for by card as well as in cash.\n"),
        ("to_markdown.py", "```python\ndef total(days):\n    millimetres = 0\n"),
        (
            "table_of_chunks.py",
            "totals.html#depth,Summing a rain gauge log > From volume to depth,",
        ),
        ("list_bylines.py", "2024-03-05\tRiver ferry returns after winter repairs\tAda Reed\n"),
    ],
)
def test_script(script, wanted, capsys, monkeypatch):
    monkeypatch.setattr(sys, "argv", [script])
    runpy.run_path(str(EXAMPLES / script))
    assert wanted in capsys.readouterr().out


def test_the_tour_runs():
    notebook = nbformat.read(EXAMPLES / "tour.ipynb", as_version=4)
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": EXAMPLES}}).execute()
    outputs = [str(cell.outputs) for cell in notebook.cells if cell.cell_type == "code"]
    assert "Not computed yet" in outputs[0]
    assert "**coot**" in "".join(outputs)
    assert "46.50" in outputs[-2]
    assert "Outboard stalls when cold" in outputs[-1]


@pytest.mark.parametrize(
    ("script", "library", "content"),
    [
        ("for_langchain.py", "langchain_core.documents", "page_content"),
        ("for_llama_index.py", "llama_index.core", "text"),
    ],
)
def test_documents_for_a_library(script, library, content, monkeypatch):
    """The libraries are too large for the dev extra, so a stand-in serves where one is missing."""
    if not find_spec(library.partition(".")[0]):
        stand_in = type("Document", (SimpleNamespace,), {"__module__": library})
        monkeypatch.setitem(sys.modules, library, SimpleNamespace(Document=stand_in))
    documents = runpy.run_path(str(EXAMPLES / script))["load"](EXAMPLES)
    found = next(one for one in documents if one.metadata["source"].endswith("#depth"))
    assert type(found).__module__.startswith(library)
    assert found.metadata["title"] == "Summing a rain gauge log"
    assert found.metadata["headings"] == "From volume to depth"
    assert getattr(found, content).startswith("## From volume to depth")
