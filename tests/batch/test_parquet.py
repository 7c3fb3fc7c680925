import json
import os
import subprocess
import sys
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import pytest

from lazyextract import Document, extract_to, field
from lazyextract.fields import exported_fields
from tests.web.server import article

pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
LINK = '<p>The crew have put up <a href="https://example.com/t">the new times</a> on the wall.</p>'


def published(moment):
    head = f"""<meta property="article:published_time" content="{moment}">
        <script type="application/ld+json">{{"@type": "Thing", "name": ["{moment}", 1]}}</script>"""
    return article("Ferry", head, LINK).encode()


TIMES = [published(f"2024-03-05T09:30:00{zone}") for zone in ("+01:00", "Z", "")]


def test_values_keep_their_types(rows):
    extract_to("out.parquet", TIMES, fields=["date", "published_at", "links", "json_ld"])
    first, *_ = found = rows("out.parquet")
    assert first["date"] == date(2024, 3, 5)
    assert first["links"] == [{"text": "the new times", "href": "https://example.com/t"}]
    assert json.loads(first["json_ld"]) == Document(TIMES[0]).json_ld
    assert [(row["published_at"], row["published_at_offset"]) for row in found] == [
        (datetime(2024, 3, 5, 9, 30), offset) for offset in (3600, 0, None)
    ]


def test_missing_values_of_other_libraries_are_null(rows):
    pandas = pytest.importorskip("pandas")

    class Gaps(Document):
        @field
        def cost(self) -> Decimal:
            return Decimal("NaN")

        @field
        def sailed(self) -> datetime:
            return pandas.NaT

        @field
        def seats(self) -> list[int]:
            return [1, pandas.NA]

    extract_to("out.parquet", TIMES[0], fields=["cost", "sailed", "seats"], document=Gaps)
    (row,) = rows("out.parquet")
    assert (row["error"], row["cost"], row["sailed"], row["seats"]) == (None, None, None, [1, None])


def test_schema_is_the_same_whatever_the_pages_and_all_readers_open_it():
    pandas, polars, duckdb = map(pytest.importorskip, ("pandas", "polars", "duckdb"))
    fields = exported_fields(Document)
    assert extract_to("out.parquet", [*TIMES, "gone.html"], fields=fields).done == 3
    extract_to("empty.parquet", [], fields=fields)
    assert pq.read_schema("empty.parquet") == pq.read_schema("out.parquet")
    frame = pandas.read_parquet("out.parquet", dtype_backend="pyarrow")
    assert frame.published_at.dt.hour.dropna().tolist() == [9, 9, 9]
    assert polars.read_parquet("out.parquet").schema["date"] == polars.Date
    assert duckdb.sql("SELECT count(links[1].href) FROM 'out.parquet'").fetchall() == [(3,)]
    assert sorted(os.listdir()) == [
        *(".empty.parquet.state", ".out.parquet.state", "empty.parquet", "out.parquet")
    ]


@dataclass
class Stop:
    name: str
    fare: Decimal | None
    onward: "list[Stop]"


class Timetable(Document):
    @field
    def stops(self) -> tuple[Stop, ...]:
        return (Stop("Pier \ud800", Decimal("2.50"), [Stop("Isle", None, [])]),)

    @field
    def untyped(self):
        return {"a": [1, "b"]}

    @field
    def seats(self) -> int | None:
        return {"Many": "many", "Huge": 10**30}.get(self.title, 40)

    @field
    def title(self):
        return super().title


def test_own_fields_are_typed_by_their_annotations(rows):
    sources = [article(name).encode() for name in ("Ferry", "Many", "Huge")]
    fields = ["title", "stops", "untyped", "seats"]
    counts = extract_to("out.parquet", sources, document=Timetable, fields=fields)
    ferry, many, _ = rows("out.parquet")
    assert [ferry[name] for name in ("title", "untyped", "seats")] == [
        "Ferry",
        '{"a": [1, "b"]}',
        40,
    ]
    assert ferry["stops"][0]["fare"] == Decimal("2.5")
    assert json.loads(ferry["stops"][0]["onward"])[0]["name"] == "Isle"
    assert (counts.failed, many["error"]) == (
        2,
        "the field seats is 'many', and its column holds int64",
    )


def test_formatted_dates_are_text(rows):
    extract_to("out.parquet", TIMES[:1], fields=["published_at"], date_format="%H.%M")
    assert rows("out.parquet")[0]["published_at"] == "09.30"


@pytest.mark.parametrize(
    "moment",
    [
        "ParquetFile._rewrite = dying(ParquetFile._rewrite)",
        "ParquetFile._tables = dying(ParquetFile._tables)",
        "ParquetFile._finish_rewrite = dying(ParquetFile._finish_rewrite)",
        "Path.replace = dying(Path.replace, 8)",  # once the journal has been emptied
    ],
)
def test_killed_at_any_step_it_resumes(pages, rows, moment):
    script = f"""
import itertools, os
from pathlib import Path
from lazyextract import extract_to
from lazyextract.batch.outputs.parquet import ParquetFile

def dying(function, at=4, calls=itertools.count(1)):
    return lambda *a, **k: os._exit(9) if next(calls) == at else function(*a, **k)

{moment}
extract_to("out.parquet", "pages", fields=["title"])
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=60).returncode == 9
    assert [row["title"] for row in rows("out.parquet")] == pages[:2]
    for number in range(4):
        Path(f"pages/{number}.html").write_text(article("Read again"))
    assert extract_to("out.parquet", "pages", fields=["title"]).done == 6
    assert [row["title"] for row in rows("out.parquet")] == pages


def test_deleting_the_output_starts_over(pages, rows):
    extract_to("out.parquet", "pages/0.html", fields=["title"])
    Path(".out.parquet.journal").write_text(json.dumps(rows("out.parquet")[0]) + "\n")
    Path("out.parquet").unlink()
    extract_to("out.parquet", "pages/1.html", fields=["title"])
    assert [row["title"] for row in rows("out.parquet")] == ["Story 1"]


@pytest.mark.parametrize("is_parquet", [True, False])
def test_foreign_file_is_never_touched(pages, cli, capsys, is_parquet):
    path = Path("out.parquet")
    pq.write_table(pa.table({"source": ["a"]}), path) if is_parquet else path.write_text("mine")
    before = path.read_bytes(), sorted(os.listdir())
    assert cli("batch pages -o out.parquet") == 2
    assert "left alone" in capsys.readouterr().err
    assert (path.read_bytes(), sorted(os.listdir())) == before
