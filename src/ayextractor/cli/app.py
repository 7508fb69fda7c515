"""The commands. Each imports the pipeline only when it runs, so that `--help` is instant."""

import io
import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from ayextractor.cli import (
    analyze,
    ask,
    batch,
    context,
    corpus,
    costs,
    documents,
    entities,
    history,
    models,
    plugins,
    runs,
    search,
    table,
    ui,
)
from ayextractor.cli.library_output import Commands
from ayextractor.cli.options import SHARED_OPTIONS, command
from ayextractor.core.gc_tuning import collect_seldom
from ayextractor.version import __version__

SECTIONS = {
    "Read documents": "analyze batch",
    "Ask and explore": "ask table search entity context report ui mcp",
    "Keep the library": "docs export consolidate rebuild-graph-db",
    "Go back to a run": "runs replay resume diff",
    "Set up and check": "models doctor stats plugins",
}
COMMANDS: tuple[Callable[..., int | None], ...] = (
    analyze.analyze,
    batch.batch,
    *search.COMMANDS,
    *context.COMMANDS,
    *ui.COMMANDS,
    *corpus.COMMANDS,
    ask.ask,
    table.table,
    history.replay,
    history.resume,
    history.diff,
    *costs.COMMANDS,
    models.models,
    *plugins.COMMANDS,
)


class _Program(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if args and (option := args[0].partition("=")[0]) in SHARED_OPTIONS:
            ctx.fail(f"{option} goes after the command's name")
        return super().parse_args(ctx, args)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for title, names in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name, self.commands[name].help) for name in names.split()])


class _ShowByDefault(TyperGroup):
    """Reads `entity NAME` as `entity show NAME`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if args and args[0] not in (*self.commands, *ctx.help_option_names):
            args = ["show", *args]
        return super().parse_args(ctx, args)


class _ListByDefault(TyperGroup):
    """Reads `runs` as `runs list`, and `docs` likewise."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if not args or args[0] not in (*self.commands, *ctx.help_option_names):
            args = ["list", *args]
        return super().parse_args(ctx, args)


def _group(commands: Commands, help: str, kind: type[TyperGroup]) -> typer.Typer:
    group = typer.Typer(cls=kind, no_args_is_help=True, help=help)
    for name, function in commands.items():
        group.command(name, short_help=function.__doc__)(command(function))
    return group


app = typer.Typer(
    cls=_Program,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)
for function in COMMANDS:
    app.command()(command(function))
app.add_typer(
    _group(documents.COMMANDS, "List, show, tag and remove documents.", _ListByDefault), name="docs"
)
app.add_typer(
    _group(entities.COMMANDS, "Show what the library says of NAME, or correct it.", _ShowByDefault),
    name="entity",
)
app.add_typer(
    _group(runs.COMMANDS, "List, show, export and import runs.", _ListByDefault), name="runs"
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(__version__)
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Turn documents into a knowledge graph in which every fact points at its words."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a console may lack a document's characters
    collect_seldom()
    app()
