import json
import struct

from lazyextract import Document, probe_image
from lazyextract.cli import main
from tests.web.server import article, raw


def png(width, height):
    return b"\x89PNG\r\n\x1a\n" + struct.pack(">I4sII5x", 13, b"IHDR", width, height) + bytes(64)


def serve_page(server, declared, shown):
    for path, image in {**declared, **shown}.items():
        server.add(path, image, Content_Type="image/png")
    head = "".join(f'<meta property="og:image" content="{path}">' for path in declared)
    more = "<p>The harbour master said that the repairs had cost less than anyone had feared.</p>"
    body = "".join(f'<p><img src="{path}" alt="A view"></p>{more}' for path in shown)
    return server.add("/", article("Ferry", head, body))


def test_real_size_beats_banners_logos_and_thumbnails(server):
    declared = {"/share.png": png(970, 250), "/site-logo.png": png(1200, 630)}
    shown = {
        "/a.png": png(40, 40),
        "/b.png": png(200, 150),
        "/c.png": png(900, 600),
        "/d.png": b"?",
    }
    image = probe_image(Document.from_url(serve_page(server, declared, shown)))
    assert (image.src, image.alt) == (f"{server.url}/c.png", "A view")
    assert (image.width, image.height) == (900, 600)


def test_sound_declared_image_wins_from_its_first_bytes(server):
    endless = raw(b"HTTP/1.1 200 OK\r\n\r\n" + png(600, 400) + bytes(5000), drip=b"")
    url = serve_page(server, {"/share.png": endless}, {"/a.png": png(2000, 1500)})
    assert probe_image(Document.from_url(url)).width == 600
    assert server.paths == ["/", "/share.png"]


def test_jpeg_with_a_long_header(server):
    comment = b"\xff\xfe" + struct.pack(">H", 30_002) + bytes(30_000)
    jpeg = (
        b"\xff\xd8" + comment + b"\xff\xc0" + struct.pack(">HBHHB", 17, 8, 480, 640, 3) + bytes(99)
    )
    image = probe_image(Document.from_url(serve_page(server, {"/a.jpg": jpeg}, {})))
    assert (image.width, image.height) == (640, 480)


def test_command_line_probes_only_on_request(server, capsys):
    url = serve_page(server, {"/share.png": png(728, 90)}, {})
    main([url, "--fields", "image"])
    assert json.loads(capsys.readouterr().out) == {"image": f"{server.url}/share.png"}
    assert server.paths == ["/"]
    main([url, "--fields", "image", "--probe-images"])
    assert json.loads(capsys.readouterr().out) == {"image": None}
