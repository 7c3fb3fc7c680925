import gzip
import json
import pickle
import shutil
import socket
import ssl
import subprocess
import sys
import tracemalloc
import zlib
from importlib import import_module

import brotli
import pytest

from lazyextract import Document, Fetcher, FetchError, InputError, Options
from lazyextract.cli import main
from lazyextract.web.fetcher import parse_target
from tests.web.server import article, in_turn, raw, redirect, reply

zstd = import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
COMPRESSORS = {
    "gzip": gzip.compress,
    "deflate": zlib.compress,
    "br": brotli.compress,
    "zstd": zstd.compress,
}
OK = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"


def test_one_request_for_one_page(server):
    doc = Document.from_url(server.add("/story", article("Ferry returns")) + "#top")
    assert (doc.title, doc.url) == ("Ferry returns", f"{server.url}/story")
    assert server.paths == ["/story"]
    assert server.requests[0].headers["User-Agent"].startswith("lazyextract/")


def test_connection_is_reused(server):
    fetcher, url = Fetcher(), server.add("/", article("Ferry"))
    for _ in range(3):
        Document.from_url(url, fetcher)
    assert len({request.client_port for request in server.requests}) == 1


def test_charset_comes_from_the_header(server):
    page = article("Паром вернулся", '<meta charset="iso-8859-1">').encode("koi8-r")
    url = server.add("/", page, Content_Type="text/html; charset=KOI8-R")
    assert Document.from_url(url).title == "Паром вернулся"


def test_404_is_not_retried(server):
    with pytest.raises(FetchError) as caught:
        Fetcher().get(f"{server.url}/gone")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (str(error), error.status) == (f"{server.url}/gone: HTTP 404 Not Found", 404)
    assert server.paths == ["/gone"]


def test_429_waits_as_told(server):
    url = server.add("/", in_turn(reply(b"", 429, Retry_After=1), reply("ok")))
    assert Fetcher().get(url).content == b"ok"
    assert server.requests[1].time - server.requests[0].time >= 1


@pytest.mark.parametrize("value", ["soon", "-1", "Wed, 21 Oct 2015 07:28:00 GMT"])
def test_useless_retry_after_falls_back_to_back_off(server, value):
    url = server.add("/", in_turn(reply(b"", 503, Retry_After=value), reply("ok")))
    assert Fetcher().get(url).content == b"ok"


def test_retry_after_beyond_the_deadline_fails_at_once(server):
    with pytest.raises(FetchError, match="429 Too Many Requests, retry after 3600 s"):
        Fetcher().get(server.add("/", b"", 429, Retry_After=3600))
    assert len(server.requests) == 1


def test_retries_are_counted(server):
    with pytest.raises(FetchError, match="HTTP 500"):
        Fetcher(retries=3).get(server.add("/", b"", 500))
    assert len(server.requests) == 4


@pytest.mark.parametrize(
    "route",
    [
        raw(b"", drip=b""),
        raw(OK + b"X-Slow: ", drip=b"a"),
        raw(OK + b"\r\n<html>", drip=b"a"),
        raw(OK + b"Content-Length: 99999\r\n\r\n<html>", drip=b"a"),
        raw(OK + b"Transfer-Encoding: chunked\r\n\r\n", drip=b"1\r\na\r\n"),
        raw(b"", drip=b"HTTP/1.1 103 Early Hints\r\n\r\n"),
    ],
    ids=["silence", "headers", "body", "body with length", "chunks", "hints"],
)
def test_dripping_reply_meets_the_deadline(server, route):
    with pytest.raises(FetchError, match=r"timed out after 0\.3 s"):
        Document.from_url(server.add("/", route), Fetcher(timeout=0.3))


@pytest.mark.parametrize(
    ("route", "cause"),
    [
        (raw(OK + b"Content-Length: 999\r\n\r\n<html>"), "closed before the reply was complete"),
        (raw(OK + b"Content-Length: 999\r\n\r\n" + b"<p>" * 99), "closed before the reply"),
        (raw(b""), "closed before the reply was complete"),
        (raw(b"nonsense\r\n"), "BadStatusLine"),
        (reply("not gzip", Content_Encoding="gzip"), "compressed reply is damaged"),
        (reply("<p>The", 206, Content_Range="bytes 0-5/900"), "only a part"),
        (reply(b"", 302), "HTTP 302"),
        (redirect("/"), "more than 10 redirects"),
        (redirect("file:///story.html"), "only http:// and https://"),
        (redirect("http://[oops"), "invalid URL"),
    ],
)
def test_broken_server(server, route, cause):
    url = server.add("/", route)
    with pytest.raises(FetchError, match=cause) as caught:
        Document.from_url(url)
    assert caught.value.url == url


@pytest.mark.parametrize(
    "line",
    [b"X Cache: hit", b"no colon", b": a", b"N\xe4me: a", b"A: b\rc", b"From a", b"HTTP/1.1 200"],
)
def test_malformed_header_hides_no_later_one(server, line):
    head = OK + line + b"\r\n"
    chunks = b"Transfer-Encoding : chunked \r\n\r\n3\r\n<p>\r\n5\r\nFerry\r\n0\r\n\r\n"
    assert Fetcher().get(server.add("/", raw(head + chunks))).content == b"<p>Ferry"
    with pytest.raises(FetchError, match="closed before the reply was complete"):
        Fetcher().get(server.add("/cut", raw(head + b"Content-Length: 99\r\n\r\n<p>Fer")))


@pytest.mark.parametrize("statuses", [[100], [103], [103, 100, 102]])
def test_interim_replies_are_passed_over(server, statuses):
    interim = b"".join(b"HTTP/1.1 %d Wait\r\nbad line\r\n\r\n" % status for status in statuses)
    assert Fetcher().get(server.add("/", raw(interim + OK + b"\r\nok"))).content == b"ok"


@pytest.mark.parametrize(
    "text", ["Use List<int> here.", "<T> stands for a type.", "\n" * 99 + "a<b"]
)
def test_plain_text_is_refused(server, text):
    with pytest.raises(FetchError, match="text/plain, not HTML"):
        Document.from_url(server.add("/", text, Content_Type="text/plain; charset=utf-8"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_page_mislabelled_as_plain_text_is_read(server, encoding):
    url = server.add("/", article("Ferry").encode(encoding), Content_Type="text/plain")
    assert Document.from_url(url).title == "Ferry"


def test_too_many_codings_fail_the_download(server):
    with pytest.raises(FetchError, match=r"codings"):
        Fetcher().get(server.add("/", "ok", Content_Encoding=",".join(["gzip"] * 1500)))


def test_refused_connection():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(FetchError, match="refused"):
            Fetcher(retries=0).get(f"http://127.0.0.1:{reserved.getsockname()[1]}/")


@pytest.mark.parametrize("url", ["", "story.html", "file:///story.html", "http://", "http://[x"])
def test_not_a_web_url(url):
    with pytest.raises(FetchError, match=r"only http|not a valid URL"):
        Fetcher().get(url)


def test_international_host_name():
    assert parse_target("https://Bücher.example/ä#x").url == "https://xn--bcher-kva.example/%C3%A4"


@pytest.mark.parametrize("settings", [{"timeout": 0}, {"retries": -1}, {"delay": -1}])
def test_wrong_settings(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        Fetcher(**settings)


def test_redirects_may_be_relative_and_not_ascii(server):
    server.add("/a/caf%C3%A9%20x", article("Café"))
    url = server.add("/a/b", raw("HTTP/1.1 301 Moved\r\nLocation: café x\r\n\r\n".encode()))
    assert Document.from_url(url).url == f"{server.url}/a/caf%C3%A9%20x"


def test_cookie_lasts_through_redirects(server):
    server.add("/end", "ok")
    Fetcher().get(server.add("/", redirect("/end", Set_Cookie="seen=1")))
    assert server.requests[1].headers["Cookie"] == "seen=1"


def test_own_headers_stay_with_the_site(server, start_server):
    other = start_server()
    server.add("/next", redirect(other.add("/", "ok")))
    fetcher = Fetcher(headers={"X-Api-Key": "secret"}, user_agent="harbour-bot")
    fetcher.get(server.add("/", redirect("/next")))
    assert [request.headers["X-Api-Key"] for request in server.requests] == ["secret"] * 2
    assert other.requests[0].headers["X-Api-Key"] is None
    assert other.requests[0].headers["User-Agent"] == "harbour-bot"


def test_login_in_the_url_becomes_a_header(server):
    response = Fetcher().get(server.add("/", "ok").replace("://", "://ada:p%40ss@"))
    assert server.requests[0].headers["Authorization"] == "Basic YWRhOnBAc3M="
    assert response.url == f"{server.url}/"


def test_gzip_bomb_is_never_unpacked(server):
    url = server.add("/", gzip.compress(b"<p>" + b" " * 40_000_000, 1), Content_Encoding="gzip")
    tracemalloc.start()
    try:
        with pytest.raises(FetchError, match="larger than max_bytes"):
            Document.from_url(url, options=Options(max_bytes=1_000_000))
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("coding", COMPRESSORS)
def test_compressed_page_is_whole_or_fails(server, coding):
    body = COMPRESSORS[coding](article("Ferry").encode())
    url = server.add("/", body, Content_Encoding=coding)
    assert "long enough by now." in Document.from_url(url).text
    assert coding in server.requests[0].headers["Accept-Encoding"]
    with pytest.raises(FetchError, match="cut off"):
        Document.from_url(server.add("/cut", body[:-9], Content_Encoding=coding))


def test_coding_without_its_package_fails_that_download(server, monkeypatch):
    monkeypatch.setitem(sys.modules, "brotli", None)
    with pytest.raises(FetchError, match="brotli is not installed"):
        Fetcher().get(server.add("/", brotli.compress(b"ok"), Content_Encoding="br"))
    assert "br" not in server.requests[0].headers["Accept-Encoding"]


def test_interim_replies_are_skipped(server):
    def hinted(handler):
        handler.wfile.write(b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>; rel=preload\r\n\r\n" * 2)
        reply("ok")(handler)

    fetcher, url = Fetcher(), server.add("/", hinted)
    assert [fetcher.get(url).content for _ in range(2)] == [b"ok"] * 2
    assert len({request.client_port for request in server.requests}) == 1


def test_pdf_is_refused_at_its_first_bytes(server):
    url = server.add("/", raw(OK + b"\r\n%PDF-1.7" + b" " * 100, drip=b""))
    with pytest.raises(FetchError, match="a PDF, not HTML") as caught:
        Document.from_url(url)
    assert isinstance(caught.value, InputError)


def test_media_type_counts_unless_the_body_is_markup(server):
    with pytest.raises(FetchError, match="application/json, not HTML"):
        Document.from_url(server.add("/a", "{}", Content_Type="application/json"))
    url = server.add("/b", article("Ferry"), Content_Type="application/octet-stream")
    assert Document.from_url(url).title == "Ferry"


@pytest.mark.parametrize("head", ["", "<script>'</head>'</script>" + " " * 9000])
def test_head_only_does_not_wait_for_the_body(server, head):
    start = f"<head>{head}<title>Ferry</title></head>".encode()
    url = server.add("/", raw(OK + b"\r\n" + start, drip=b""))
    assert Document.from_url(url, options=Options(head_only=True)).title == "Ferry"


def test_proxy_from_the_environment(server, start_server, monkeypatch):
    proxy, url = start_server(), server.add("/", "direct")
    proxy.add(url, "proxied")
    monkeypatch.setenv("http_proxy", proxy.url.replace("://", "://ada:pass@"))
    assert Fetcher().get(url).content == b"proxied"
    assert proxy.requests[0].headers["Proxy-Authorization"] == "Basic YWRhOnBhc3M="
    with pytest.raises(FetchError, match="is not a public address"):
        Fetcher(public_only=True).get(url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    assert Fetcher().get(url).content == b"direct"


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
@pytest.mark.filterwarnings("error::urllib3.exceptions.InsecureRequestWarning")
def test_tls(start_server, tmp_path, monkeypatch):
    command = """openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1
        -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"""
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert.pem", tmp_path / "key.pem")
    server = start_server(tls)
    url = server.add("/", article("Ferry"))
    with pytest.raises(FetchError, match="TLS certificate not trusted"):
        Fetcher().get(url)
    assert main([url, "--insecure", "--fields", "title"]) == 0
    with pytest.raises(FetchError, match="timed out"):
        Fetcher(verify=False, timeout=0.5).get(server.add("/slow", raw(OK + b"X: ", drip=b"a")))
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert.pem"))
    proxy = start_server()
    monkeypatch.setenv("https_proxy", proxy.url)
    assert Fetcher().get(url).status == 200
    assert proxy.paths == [f"127.0.0.1:{server.server_port}"]


def test_robots_and_delay_on_request(server):
    server.add("/robots.txt", "User-agent: *\nDisallow: /private")
    fetcher = Fetcher(obey_robots=True, delay=0.1)
    fetcher.get(server.add("/open", "ok"))
    with pytest.raises(FetchError, match=r"disallowed by robots\.txt"):
        fetcher.get(server.add("/moved", redirect("/private")))
    assert server.paths == ["/robots.txt", "/open", "/moved"]
    assert server.requests[2].time - server.requests[1].time >= 0.1


def test_command_line(server, capsys):
    url = server.add("/", article("Ferry"))
    assert main([url, "--fields", "title", "--user-agent", "harbour-bot"]) == 0
    assert json.loads(capsys.readouterr().out) == {"title": "Ferry"}
    assert server.requests[0].headers["User-Agent"] == "harbour-bot"
    slow = server.add("/slow", raw(OK, drip=b"a"))
    assert main([slow, "--timeout", "0.2"]) == 1
    assert capsys.readouterr().err == f"lazyextract: {slow}: timed out after 0.2 s\n"


def refreshing(address, seconds=0):
    return f'<meta http-equiv="Refresh" content="{seconds}; URL={address}"><p>Moved.</p>'


def test_an_immediate_refresh_is_followed_like_a_redirect(server):
    target = server.add("/new/f%C3%A4hre", article("Ferry"))
    start = server.add("/old", refreshing("'new/fähre'"), Set_Cookie="seen=1")
    doc = Document.from_url(start)
    assert (doc.url, doc.title, doc.obstacle) == (target, "Ferry", None)
    assert server.requests[-1].headers["Cookie"] == "seen=1"
    assert Fetcher().get(start).url == target


@pytest.mark.parametrize(
    "html",
    [
        refreshing("/new", 5),
        refreshing("/old#top"),
        refreshing("javascript:go()"),
        refreshing("ftp://127.0.0.1/new"),
        f"<noscript>{refreshing('/new')}</noscript>",
        f"<!-- {refreshing('/new')} -->",
    ],
)
def test_other_refreshes_are_left_alone(server, html):
    Document.from_url(server.add("/old", html))
    assert server.paths == ["/old"]


def test_refreshes_share_the_limits_of_redirects(server):
    server.add("/b", redirect("/a"))
    with pytest.raises(FetchError, match="more than 10 redirects"):
        Document.from_url(server.add("/a", refreshing("/b")))
    server.add("/robots.txt", "User-agent: *\nDisallow: /b", Content_Type="text/plain")
    with pytest.raises(FetchError, match=r"robots\.txt"):
        Document.from_url(server.url + "/a", Fetcher(obey_robots=True))


def test_a_public_page_cannot_refresh_to_a_private_address(server, public_server):
    start = public_server.add("/a", refreshing(server.add("/inner", article("Inner"))))
    with pytest.raises(FetchError, match="public"):
        Document.from_url(start)
    assert not server.requests
