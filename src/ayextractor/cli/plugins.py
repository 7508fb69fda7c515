"""`plugins` and `mcp`: what extends the program, and what it extends."""

from rich.table import Table

from ayextractor.cli.options import Common, emit
from ayextractor.cli.terminal import out, plain


def plugins(common: Common) -> None:
    """List the modules, back ends and agents that can be named, and which come from plugins."""
    from ayextractor import api

    found = api.plugins(common.settings)
    if common.as_json:
        for plugin in found:
            emit(plugin)
        return
    table = Table("Id", "Version", "From", "What it is", box=None, pad_edge=False)
    for plugin in found:
        origin = "built in" if plugin.built_in else "plugin"
        table.add_row(*map(plain, (plugin.id, plugin.version or "", origin, plugin.label)))
    out.print(table)


def mcp(common: Common) -> None:
    """Serve search, ask, entity and evidence to an MCP client, on standard input and output."""
    from ayextractor.api import Library
    from ayextractor.mcp.server import server_for

    server_for(Library(common.output, settings=common.settings)).run("stdio")


COMMANDS = (plugins, mcp)
