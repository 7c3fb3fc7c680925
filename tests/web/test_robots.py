import pytest

from lazyextract import Fetcher, FetchError


def allowed(server, rules, path="/page", user_agent=None):
    server.add("/robots.txt", rules)
    try:
        Fetcher(obey_robots=True, user_agent=user_agent).get(server.add(path, "ok"))
    except FetchError as error:
        if "disallowed" not in error.cause:
            raise
    return path in server.paths


@pytest.mark.parametrize(
    ("user_agent", "group", "is_ours"),
    [
        (None, "LazyExtract", True),
        (None, "lazyextract/9.9 # ours", True),
        (None, "lazy", False),
        (None, "lazy*", False),
        (None, "lazyextract-images", False),
        (None, "ours", False),
        ("Mozilla/5.0 (compatible; Harbour-Bot/1.0; +https://example.com)", "harbour-bot", True),
        ("Mozilla/5.0 (compatible; Harbour-Bot/1.0; +https://example.com)", "Mozilla", False),
        ("Mozilla/5.0 (compatible; Harbour-Bot/1.0; +https://example.com)", "example", False),
        ("Mozilla/5.0 (X11; Linux) Gecko/2010 Firefox/120.0 Pier2Bot/1", "pier2bot", True),
        ("Mozilla/5.0 (X11; Linux) Gecko/2010 Firefox/120.0", "Mozilla", False),
    ],
)
def test_group_is_matched_by_product_token(server, user_agent, group, is_ours):
    rules = f"\ufeffUser-agent: *\rDisallow: /\r\n\nuser-agent: x\nUser-agent: {group}\nAllow: /"
    assert allowed(server, rules, user_agent=user_agent) == is_ours


def test_line_at_the_size_limit_is_not_read_in_part(server):
    start, cut = "User-agent: *\nDisallow: /\n#", "\nAllow: /p"
    rules = start.ljust(512 * 1024 - len(cut), "#") + cut + "ublic/ok\n"
    assert not allowed(server, rules, "/private")


@pytest.mark.parametrize(("path", "expected"), [("/a", True), ("/a?b=1", False), ("/a?", False)])
def test_rule_against_queries(server, path, expected):
    assert allowed(server, "User-agent: *\nDisallow: /*?", path) == expected
