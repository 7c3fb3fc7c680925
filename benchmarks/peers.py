"""Runs other extractors at the same jobs. Each gives its answers in the shape of `to_dict`.

None of them finds a thread's posts, a listing's entries or the next page.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from lazyextract.source.decode import to_utf8

Readers = dict[str, Callable[[bytes], Any]]


def trafilatura() -> Readers:
    """trafilatura runs with its fallbacks, and htmldate searches extensively for the first date."""
    from htmldate import find_date
    from trafilatura import bare_extraction, extract, extract_metadata

    text = partial(extract, include_comments=False)
    metadata = partial(extract_metadata, extensive=False)
    date = partial(find_date, original_date=True)
    return {
        "text": text,
        "markdown": partial(text, output_format="markdown"),
        "title": lambda html: metadata(html).title,
        "author": lambda html: list(filter(None, [metadata(html).author])),
        "date": date,
        "published_at": partial(date, outputformat="%Y-%m-%dT%H:%M:%S%z"),
        "comments": lambda html: [{"text": getattr(bare_extraction(html), "comments", "") or ""}],
    }


def extruct() -> Readers:
    """extruct gives the first price and SKU of the first Product in JSON-LD or microdata."""
    from extruct import extract

    def objects(value: Any) -> Iterator[dict[str, Any]]:
        if isinstance(value, dict):
            yield value
            value = list(value.values())
        for inner in value if isinstance(value, list) else ():
            yield from objects(inner)

    def product(html: bytes) -> dict[str, Any]:
        syntaxes = ["json-ld", "microdata"]
        data = extract(to_utf8(html), syntaxes=syntaxes, uniform=True, errors="ignore")
        item = next((one for one in objects(data) if "Product" in str(one.get("@type"))), {})
        prices = [one.get("price") or one.get("lowPrice") for one in objects(item)]
        price = re.search(r"\d+(\.\d+)?", str(next(filter(None, prices), "")).replace(",", ""))
        sku = next(filter(None, (one.get("sku") for one in objects(item))), None)
        return {"price": price and price[0], "sku": sku}

    return {"product": product}


def recipe_scrapers() -> Readers:
    """recipe-scrapers runs without its rules for single sites, because those made the labels."""
    from recipe_scrapers import scrape_html

    def answer(read: Callable[[], Any]) -> Any:
        try:
            return read()
        except Exception:  # It raises an error for a part that is missing.
            return ()

    def recipe(html: bytes) -> dict[str, Any]:
        page = scrape_html(to_utf8(html).decode(), "https://example.invalid/", supported_only=False)
        return {
            "ingredients": answer(page.ingredients),
            "steps": answer(page.instructions_list),
            "minutes": answer(page.total_time),
        }

    return {"recipe": recipe}


def turbohtml() -> Readers:
    from turbohtml import parse

    def article(html: bytes) -> Any:
        return parse(to_utf8(html).decode()).article()

    return {
        "text": lambda html: article(html).text,
        "title": lambda html: article(html).title,
        "author": lambda html: list(filter(None, [article(html).byline])),
        "date": lambda html: (article(html).date or "")[:10],
    }


def resiliparse() -> Readers:
    from resiliparse.extract.html2text import extract_plain_text

    return {"text": lambda html: extract_plain_text(to_utf8(html).decode(), main_content=True)}


PEERS = {
    "trafilatura": trafilatura,
    "turbohtml": turbohtml,
    "resiliparse": resiliparse,
    "extruct": extruct,
    "recipe-scrapers": recipe_scrapers,
}
