"""Serving a library on this machine's loopback address."""

import secrets
import socket
from collections.abc import Callable

import uvicorn

from ayextractor.core.errors import ConfigurationError
from ayextractor.server.app import create_app
from ayextractor.server.page import check_built
from ayextractor.server.workspace import Workspace

HOST = "127.0.0.1"
USUAL_PORT = 8642


def serve(workspace: Workspace, port: int | None, on_ready: Callable[[str], None]) -> None:
    """Serve until Ctrl-C. `on_ready` is given the page's address, token included."""
    check_built()
    token = secrets.token_urlsafe(24)

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            on_ready(f"http://{HOST}:{listener.getsockname()[1]}/?token={token}")

        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            workspace.closing.set()  # an open event stream would hold the server for ever
            await super().shutdown(sockets)

    # The access log would show the token.
    config = uvicorn.Config(
        create_app(workspace, token),
        log_config=None,
        log_level="critical",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=2,
    )
    with _listener(port) as listener, workspace.debugger:
        Server(config).run([listener])


def _listener(port: int | None) -> socket.socket:
    try:
        return socket.create_server((HOST, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listener(0)
        raise ConfigurationError(
            f"port {port} is taken or not allowed", fix="name another with --port, or leave it out"
        ) from error
