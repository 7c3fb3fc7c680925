"""What a user's type checker sees."""

from pathlib import Path

from mypy import api

PROGRAM = """
from typing import assert_type
from lazyextract import Document, field

class Story(Document):
    @field
    def word_count(self) -> int:
        return len(self.text.split())

    @field
    def title(self) -> str:
        return super().title or "Untitled"

assert_type(Story("").word_count, int)
assert_type(Story("").title, str)
assert_type(Document("").title, str | None)
assert_type(Document("").author, list[str])
assert_type(Document("").markdown, str)
"""


def test_fields_have_the_types_that_they_declare(monkeypatch, tmp_path):
    monkeypatch.chdir(Path(__file__).parents[2])
    (tmp_path / "program.py").write_text(PROGRAM)
    report, _, status = api.run([str(tmp_path / "program.py")])
    assert status == 0, report
