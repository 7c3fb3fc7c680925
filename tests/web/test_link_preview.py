"""The link-preview example, against a local server."""

import asyncio
import runpy
from pathlib import Path

import httpx
import pytest

from tests.web.server import article, redirect, reply

EXAMPLE = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "link_preview.py"))
HEAD = "<meta property=og:image content=/ferry.jpg><link rel=icon href=/icon.png sizes=32x32>"


def ask(url):
    async def get():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(EXAMPLE["app"])) as client:
            return await client.get("http://service/", params={"url": url})

    return asyncio.run(get())


def test_a_preview_of_a_long_page_behind_a_redirect(server):
    server.routes["/old"] = redirect("/ferry")
    server.routes["/ferry"] = reply(article("Ferry returns", HEAD, "<p>More." * 200_000))
    found = ask(server.url + "/old").json()
    assert (found["url"], found["title"]) == (server.url + "/ferry", "Ferry returns")
    assert found["image"] == server.url + "/ferry.jpg"
    assert found["icons"][0]["width"] == 32


@pytest.mark.parametrize(("path", "cause"), [("/gone", "404"), ("/data", "application/json")])
def test_what_has_no_preview_gets_its_cause(server, path, cause):
    server.routes["/data"] = reply("{}", Content_Type="application/json")
    response = ask(server.url + path)
    assert response.status_code == 422
    assert cause in response.json()["error"]
