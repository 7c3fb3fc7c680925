"""A real HTTP server on the loopback interface, and pages for it to serve."""

import os
import select
import socket
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import pytest

from lazyextract.web import addresses, fetcher


def article(name, head="", body="", lang="en"):
    return f"""<!doctype html><html lang="{lang}"><head><title>{name}</title>{head}</head>
    <body><article><h1>{name}</h1>
    <p>The story of {name} begins at the harbour, where the ferry has been tied up since the storm,
    and where the crew have spent most of the winter at work on her engines.</p>
    <p>She will sail again on Monday if the weather holds, and the people of the island say that
    they have waited for {name} quite long enough by now.</p>{body}</article></body></html>"""


class Request(NamedTuple):
    path: str
    headers: object
    time: float
    client_port: int


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        request = Request(self.path, self.headers, time.monotonic(), self.client_address[1])
        self.server.requests.append(request)
        self.server.routes.get(self.path, reply("Not here", 404))(self)

    def do_CONNECT(self):
        """As a proxy's tunnel, to another of these servers."""
        self.server.requests.append(Request(self.path, self.headers, time.monotonic(), 0))
        self.close_connection = True
        with socket.create_connection(("127.0.0.1", int(self.path.partition(":")[2]))) as far:
            self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            opposite = {self.connection: far, far: self.connection}
            while ready := select.select(list(opposite), [], [], 5)[0]:
                if not (data := ready[0].recv(65536)):
                    break
                opposite[ready[0]].sendall(data)

    def log_message(self, *_):
        pass


def reply(body=b"", status=200, **headers):
    body = body.encode() if isinstance(body, str) else body
    headers = {"Content_Type": "text/html", "Content_Length": len(body)} | headers

    def send(handler):
        handler.send_response(status)
        for name, value in headers.items():
            handler.send_header(name.replace("_", "-"), str(value))
        handler.end_headers()
        handler.wfile.write(body)

    return send


def redirect(location, **headers):
    return reply(b"", 302, Location=location, **headers)


def in_turn(*replies):
    """Each reply once, and the last from then on."""
    waiting = list(replies)
    return lambda handler: (waiting.pop(0) if len(waiting) > 1 else waiting[0])(handler)


def raw(start, drip=None):
    """These bytes; then the connection closes, or `drip` follows for as long as anyone listens."""

    def send(handler):
        handler.close_connection = True
        handler.wfile.write(start)
        while drip is not None and not handler.server.stopping.wait(0.02):
            handler.wfile.write(drip)

    return send


class Server(ThreadingHTTPServer):
    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.routes = {}
        self.requests = []
        self.stopping = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def add(self, path, body=b"", status=200, **headers):
        self.routes[path] = body if callable(body) else reply(body, status, **headers)
        return self.url + path

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def finish_request(self, *args):
        with suppress(OSError):  # clients hang up on purpose
            super().finish_request(*args)


@pytest.fixture
def start_server(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setattr(fetcher, "_FIRST_BACK_OFF", 0.01)
    started = []

    def start(tls=None):
        started.append(Server(tls))
        return started[-1]

    yield start
    addresses.recent_public_hosts.clear()
    for server in started:
        server.stopping.set()
        server.shutdown()
        server.server_close()


@pytest.fixture
def server(start_server):
    return start_server()


@pytest.fixture
def public_server(start_server, monkeypatch):
    """On the loopback interface too, but classified as if it were on the internet."""
    server, resolve = start_server(), addresses.resolve

    def pretend(host, port, timeout):
        found = resolve(host, port, timeout)
        return [address._replace(public=port == server.server_port) for address in found]

    monkeypatch.setattr(addresses, "resolve", pretend)
    return server
