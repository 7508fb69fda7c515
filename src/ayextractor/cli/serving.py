"""`ui` and `mcp`: serving the library."""

import threading
import webbrowser
from contextlib import suppress
from typing import Annotated

import typer

from ayextractor.cli.options import Common, Password, emit
from ayextractor.cli.terminal import err, out, plain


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
    """Open the debugger: ask, watch, pause and change runs, and explore the library."""
    from ayextractor.api.library import Library
    from ayextractor.server.listening import serve
    from ayextractor.server.workspace import Workspace

    def announce(url: str) -> None:
        if common.as_json:
            emit({"url": url})
        else:
            out.print(plain(url), soft_wrap=True)
            err.print(plain("The address is the key to the library. Ctrl-C stops.", "dim"))
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

    with suppress(KeyboardInterrupt):
        library = Library(common.output, settings=common.settings)
        serve(Workspace(library, source or [], password), port, announce)


def mcp(common: Common) -> None:
    """Serve the library to an MCP client, on standard input and output."""
    from ayextractor.api import Library
    from ayextractor.config.logs import logger
    from ayextractor.mcp.server import server_for

    logger.propagate = False  # the MCP library prints all that reaches the root logger
    server_for(Library(common.output, settings=common.settings)).run("stdio")
