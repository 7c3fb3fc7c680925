from tests.web.server import public_server, server, start_server  # noqa: F401
