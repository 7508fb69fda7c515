"""`ui` and `mcp`: serving the library."""

import threading
import webbrowser
from contextlib import suppress
from typing import Annotated

import typer

from ayextractor.cli.options import Common, Password
from ayextractor.cli.terminal import remark


def ui(
    common: Common,
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, metavar="N", help="Default: 8642, or else a free one."),
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
    source: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="A file or folder that questions may read. Repeatable."),
    ] = None,
    password: Password = None,
) -> None:
    """Open the workspace: ask, fill tables, explore the graph, and debug runs."""
    from ayextractor.server.serve import serve
    from ayextractor.server.workspace import Workspace

    def announce(url: str) -> None:
        common.show({"url": url}, url)
        if not common.as_json:
            remark("The address is the key to the library. Ctrl-C stops.", "dim")
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

    with suppress(KeyboardInterrupt):
        serve(Workspace(common.library, source or [], password), port, announce)


def mcp(common: Common) -> None:
    """Serve the library to an MCP client, on standard input and output."""
    from ayextractor.config.logs import logger
    from ayextractor.mcp.server import server_for

    logger.propagate = False  # the MCP library prints all that reaches the root logger
    server_for(common.library).run("stdio")
