"""`plugins` and `mcp`: what extends the program, and what it extends."""

from ayextractor.cli.options import Common, emit
from ayextractor.cli.terminal import show_table


def plugins(common: Common) -> None:
    """List the modules, back ends and agents that can be named, and which come from plugins."""
    from ayextractor import api

    found = api.plugins(common.settings)
    if common.as_json:
        for plugin in found:
            emit(plugin)
    else:
        rows = (
            (p.id, p.version or "", "built in" if p.built_in else "plugin", p.label) for p in found
        )
        show_table(("Id", "Version", "From", "What it is"), rows)


def mcp(common: Common) -> None:
    """Serve the library to an MCP client, on standard input and output."""
    from ayextractor.api import Library
    from ayextractor.config.logs import logger
    from ayextractor.mcp.server import server_for

    logger.propagate = False  # the MCP library prints all that reaches the root logger
    server_for(Library(common.output, settings=common.settings)).run("stdio")
