"""The compiled build and the plain one must give the very same values."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import lazyextract

CHECKOUT = Path(__file__).parents[1]
PAGES = sorted([*CHECKOUT.glob("tests/cases/*.html"), *CHECKOUT.glob("examples/*.html")])
SCRIPT = """
import json, sys
from lazyextract import COMPILED, Document
from lazyextract.fields import exported_fields

def values(doc):
    scores = [block.score for block in doc.explain("text").candidates]
    return doc.to_dict(exported_fields(Document)) | {"scores": scores}

json.dump([COMPILED, {page: values(Document.from_file(page)) for page in sys.argv[1:]}], sys.stdout)
"""


def run_in(folder):
    return json.loads(subprocess.check_output([sys.executable, "-c", SCRIPT, *PAGES], cwd=folder))


@pytest.mark.skipif(not lazyextract.COMPILED, reason="there is no compiled build to compare")
def test_both_builds_agree(tmp_path):
    for name in ("lazyextract", "stopwords"):
        shutil.copytree(
            CHECKOUT / name, tmp_path / name, ignore=shutil.ignore_patterns("*.so", "*.pyd")
        )
    (is_compiled, compiled), (is_copy_compiled, plain) = run_in(CHECKOUT), run_in(tmp_path)
    assert (is_compiled, is_copy_compiled) == (True, False)
    assert compiled == plain
