"""Checks that an installed lazyextract is complete and extracts the example page."""

import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import lazyextract

checkout, build = Path(sys.argv[1]), sys.argv[2]
installed = Path(lazyextract.__file__).parent
assert checkout not in installed.parents, "the checkout was imported, not the installed package"

# A subpackage or data file that setup.cfg leaves out would vanish without a word.
tracked = subprocess.check_output(["git", "ls-files", "lazyextract", "stopwords"], cwd=checkout)
names = [name.removeprefix("lazyextract/") for name in tracked.decode().splitlines()]
missing = [name for name in names if not (installed / name).exists() and not name.endswith(".md")]
assert not missing, f"not installed: {missing}"

command = [Path(sys.executable).with_name("lazyextract"), checkout / "examples/article.html"]
version = subprocess.check_output([command[0], "--version"], text=True)
assert version.endswith(f"({build})\n"), version
assert not find_spec("numpy"), "numpy came with the core"
# With no fallback, only the model can find the text.
for flags in (["--fallback", "none"], ["--method", "gravity"]):
    record = json.loads(subprocess.check_output([*command, *flags]))
    assert record["title"] and len(record["text"]) > 500, record
    print(f"{' '.join(flags)}: {record['title']!r}, {len(record['text'])} characters")
