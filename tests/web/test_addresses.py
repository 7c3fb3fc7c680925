import pytest

from lazyextract import Document, Fetcher, FetchError, extract_many, follow_pages, probe_image
from lazyextract.web.addresses import is_public
from tests.web.server import article, redirect

NOT_PUBLIC = """127.0.0.1 127.8.9.10 0.0.0.0 10.1.2.3 172.16.0.1 172.31.255.255 192.168.1.1
    169.254.1.1 100.64.0.1 192.0.0.192 198.18.0.1 203.0.113.5 224.0.0.1 240.0.0.1 255.255.255.255
    :: ::1 fe80::1 fe80::1%eth0 fc00::1 fec0::1 ff0e::1 2001:db8::1 ::ffff:127.0.0.1 ::10.0.0.1
    ::ffff:100.64.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 2002:7f00:1::""".split()
PUBLIC = "11.0.0.1 172.32.0.1 100.128.0.1 2a00::1 ::ffff:11.0.0.1 64:ff9b::11.0.0.1".split()


@pytest.mark.parametrize("ip", NOT_PUBLIC + PUBLIC)
def test_classification(ip):
    assert is_public(ip) == (ip in PUBLIC)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_public_only_refuses_before_any_request(server, host):
    url = server.add("/", article("Inside")).replace("127.0.0.1", host)
    with pytest.raises(FetchError, match="is not a public address"):
        Fetcher(public_only=True).get(url)
    assert server.requests == []


def test_public_only_allows_a_public_host(public_server):
    assert Fetcher(public_only=True).get(public_server.add("/", "ok")).content == b"ok"


def test_redirect_cannot_lead_inside_even_over_an_open_connection(public_server, server):
    fetcher, inside = Fetcher(), server.add("/inside", "secret")
    assert fetcher.get(inside).content == b"secret"
    with pytest.raises(FetchError, match="is not a public address"):
        fetcher.get(public_server.add("/", redirect(inside)))
    assert server.paths == ["/inside"]


def test_leaving_the_private_network_is_one_way(public_server, server):
    outside = public_server.add("/", redirect(server.add("/inside", "secret")))
    with pytest.raises(FetchError, match="is not a public address"):
        Fetcher().get(server.add("/start", redirect(outside)))
    assert server.paths == ["/start"]


def test_refused_redirect_does_not_spoil_the_users_own_urls(public_server, server):
    inside = server.add("/inside", article("Inside"))
    fetcher = Fetcher(delay=0)
    (refused,) = extract_many(public_server.add("/", redirect(inside)), fetcher=fetcher, fields=[])
    assert "not a public address" in refused["error"]
    assert server.requests == []
    assert next(extract_many(inside, fetcher=fetcher, fields=["title"]))["title"] == "Inside"


def test_image_of_a_public_page_cannot_be_inside(public_server, server):
    head = f'<meta property="og:image" content="{server.url}/photo.png">'
    assert probe_image(Document.from_url(public_server.add("/", article("Ferry", head)))) is None
    assert server.requests == []


def test_saved_page_cannot_vouch_for_itself(server):
    head = f'<link rel="canonical" href="{server.url}/a"><link rel="next" href="/a?page=2">'
    with pytest.raises(FetchError, match="is not a public address"):
        follow_pages(Document(article("Ferry", head)))
    assert server.requests == []
