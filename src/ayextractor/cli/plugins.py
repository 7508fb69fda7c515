"""`plugins`: what extends the program."""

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
