"""Products, recipes and previews reach every output."""

import csv
import json
from decimal import Decimal

import pyarrow.parquet as pq
from lxml import etree

from lazyextract import Document, extract_to

FIELDS = ["product", "recipe", "icons", "feeds", "categories"]
ITEMS = [
    {"@type": "Product", "name": "Oat <i>", "category": "Cakes", "offers": {"price": "4.50"}},
    {"@type": "Recipe", "recipeIngredient": ["2 eggs", "1 cup oats"], "totalTime": "PT1H"},
]
PAGE = f"""<link rel=icon href=/a.png sizes=32x32>
    <script type=application/ld+json>{json.dumps(ITEMS)}</script><h1>Oat cakes</h1>"""


def export(path):
    assert extract_to(path, [(PAGE, "https://example.com/")], fields=FIELDS).done == 1
    return path


def test_json_and_csv(tmp_path):
    record = json.loads(export(tmp_path / "out.jsonl").read_text())
    assert (record["product"]["price"], record["recipe"]["minutes"]) == ("4.50", 60)
    [row] = csv.DictReader(export(tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    for name in ("product", "recipe", "icons"):
        assert json.loads(row[name]) == record[name]


def test_parquet_keeps_the_types(tmp_path):
    [row] = pq.read_table(export(tmp_path / "out.parquet")).to_pylist()
    assert row["product"]["price"] == Decimal("4.50")
    assert row["recipe"]["ingredients"] == ["2 eggs", "1 cup oats"]
    assert (row["icons"][0]["width"], row["feeds"], row["categories"]) == (32, [], ["Cakes"])


def test_the_card_shows_the_type_and_the_facts_once_they_are_read():
    def rows():
        table = etree.HTML(doc._repr_html_()).iter("tr")
        return {name.text: value.text for name, value in table}

    doc = Document(PAGE)
    assert rows() == {}
    doc.to_dict(["page_type", "product", "recipe"])
    assert rows()["page_type"] == doc.page_type
    assert (rows()["product.name"], rows()["product.price"]) == ("Oat <i>", "4.50")
    assert rows()["recipe.ingredients"] == "2 eggs, 1 cup oats"
