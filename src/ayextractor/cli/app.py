"""The commands. Each imports the pipeline only when it runs, so that `--help` is instant."""

import io
import sys
from itertools import chain
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from ayextractor.cli import (
    analyze,
    ask,
    batch,
    chat,
    corpus,
    costs,
    documents,
    entities,
    history,
    runs,
    search,
    serving,
    setup,
    table,
)
from ayextractor.cli.options import SHARED_OPTIONS, Command, command
from ayextractor.core.process_tuning import tune_process
from ayextractor.version import __version__

SECTIONS: dict[str, tuple[Command | str, ...]] = {
    "Read documents": (analyze.analyze, batch.batch),
    "Ask and explore": (
        *(ask.ask, chat.chat, table.table, search.search, "entity"),
        *(search.context, corpus.report, serving.ui, serving.mcp),
    ),
    "Keep the library": ("docs", corpus.export, corpus.consolidate, corpus.rebuild_graph_db),
    "Go back to a run": ("runs", history.replay, history.resume, history.diff),
    "Set up and check": (setup.setup, setup.models, setup.doctor, costs.stats, setup.plugins),
}
"""Every command, as `--help` lists them. A name stands for a group of commands."""


def _name_of(entry: Command | str) -> str:
    return entry if isinstance(entry, str) else entry.__name__.replace("_", "-")


class _Program(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if args and (option := args[0].partition("=")[0]) in SHARED_OPTIONS:
            ctx.fail(f"{option} goes after the command's name")
        return super().parse_args(ctx, args)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for title, entries in SECTIONS.items():
            with formatter.section(title):
                names = map(_name_of, entries)
                formatter.write_dl([(name, self.commands[name].help) for name in names])


def _add_group(name: str, commands: dict[str, Command], help: str) -> None:
    """Its first command is the default, so `runs` is `runs list` and `entity X` `entity show X`."""

    class Group(TyperGroup):
        def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
            default = next(iter(commands))
            is_named = args[0] in (*commands, *ctx.help_option_names) if args else default != "list"
            return super().parse_args(ctx, args if is_named else [default, *args])

    group = typer.Typer(cls=Group, no_args_is_help=True, help=help)
    for word, function in commands.items():
        group.command(word, short_help=function.__doc__)(command(function))
    app.add_typer(group, name=name)


app = typer.Typer(
    cls=_Program,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)
for entry in chain.from_iterable(SECTIONS.values()):
    if callable(entry):
        app.command(_name_of(entry))(command(entry))
_add_group("docs", documents.COMMANDS, "List, show, tag and remove documents.")
_add_group("entity", entities.COMMANDS, "Show what the library says of NAME, or correct it.")
_add_group("runs", runs.COMMANDS, "List, show, export and import runs.")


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


def _keep_only(names: list[str]) -> None:
    """Start faster: Typer would build the options of every command in order to run one."""
    commands = [c for c in app.registered_commands if c.name in names]
    groups = [g for g in app.registered_groups if g.name in names]
    if commands or groups:
        app.registered_commands, app.registered_groups = commands, groups


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a console may lack a document's characters
    tune_process()
    _keep_only(sys.argv[1:2])
    app()
