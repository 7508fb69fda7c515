"""The commands. Each imports the pipeline only when it runs, so that `--help` is instant."""

import io
import sys
from typing import Annotated

import typer

from ayextractor.cli import analyze, costs, history, models
from ayextractor.cli.options import command
from ayextractor.version import __version__

COMMANDS = (
    analyze.analyze,
    history.runs,
    history.replay,
    history.diff,
    *costs.COMMANDS,
    models.models,
)

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for function in COMMANDS:
    app.command()(command(function))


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
    app()
