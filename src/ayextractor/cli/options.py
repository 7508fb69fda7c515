"""Shared options, JSON output, and turning errors into exit statuses."""

import functools
import inspect
import json
import re
import sys
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TextIO, TypeVar

import typer

from ayextractor.cli.terminal import complain, say, show_notices, warn
from ayextractor.core.errors import AyExtractorError, ConfigurationError
from ayextractor.engine.plugins import load_plugins

if TYPE_CHECKING:
    from ayextractor.api import Library
    from ayextractor.config.settings import Settings

Shown = TypeVar("Shown")
Command = Callable[..., int | None]
"""It takes `Common` first, and returns its exit status."""

FAILED, DEGRADED, INTERRUPTED = 1, 3, 130
_UNPRINTED = re.compile("\x1b\\[[0-9;]*m|\x00")
SHARED_OPTIONS = ("--output", "-o", "--set", "--json", "--debug")

OnlyDocuments = Annotated[
    list[str] | None,
    typer.Option(metavar="ID", help="Only this document, by id or file name. Repeatable."),
]
OnlyTags = Annotated[
    list[str] | None,
    typer.Option("--tag", metavar="TAG", help="Only documents with this tag. Repeatable."),
]
After = Annotated[
    str | None,
    typer.Option(metavar="YYYY-MM-DD", help="Only documents dated on this day or later."),
]
Before = Annotated[
    str | None,
    typer.Option(metavar="YYYY-MM-DD", help="Only documents dated on this day or earlier."),
]
Budget = Annotated[
    float | None, typer.Option(metavar="USD", help="The most to spend on models, in all.")
]
Force = Annotated[bool, typer.Option("--force", help="Reuse nothing of earlier runs.")]
RunId = Annotated[str, typer.Argument(metavar="RUN_ID", help="As `runs` lists it.")]
Password = Annotated[
    str | None,
    typer.Option(metavar="TEXT", envvar="DOCUMENT_PASSWORD", help="That of protected PDF files."),
]


@dataclass
class Common:
    """The options that every command takes, and the settings and library that they name."""

    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The library.")] = (
        Path("output")
    )
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="A setting, by its .env name. Repeatable."),
    ] = None
    as_json: Annotated[bool, typer.Option("--json", help="Print only JSON, one object a line.")] = (
        False
    )
    debug: Annotated[bool, typer.Option("--debug", help="Show the log and tracebacks.")] = False

    @cached_property
    def changes(self) -> dict[str, str]:
        changes = {}
        for assignment in self.assignments or []:
            name, equals, value = assignment.partition("=")
            if not equals:
                raise ConfigurationError(f"--set {name} gives no value", fix="write KEY=VALUE")
            changes[name.strip().lower()] = value
        return changes

    @cached_property
    def settings(self) -> "Settings":
        from ayextractor.config.settings import Settings, env_file_slips

        for slip in env_file_slips():
            warn(slip)
        return Settings(**self.changes)

    @cached_property
    def library(self) -> "Library":
        from ayextractor.api import Library

        return Library(self.output, settings=self.settings)

    def limit_spending(self, budget: float | None) -> None:
        if budget is not None:
            self.settings = self.settings.changed({"llm_budget_usd": budget})
            self.library.settings = self.settings

    def labelled(self, result: Shown) -> Shown:
        """With documents of equal names told apart."""
        from ayextractor.library.labels import told_apart

        return told_apart(result, self.library.path)

    def show(self, record: Shown, for_people: str | Callable[[Shown], None]) -> None:
        """A line of JSON with `--json`; else these words, or what this function prints of it."""
        if self.as_json:
            emit(record)
        elif isinstance(for_people, str):
            say(for_people)
        else:
            for_people(record)

    def emit(self, *records: object) -> None:
        """With `--json`, print a line for each."""
        for record in records if self.as_json else ():
            emit(record)


def emit(record: Any, file: TextIO | None = None) -> None:
    """Print one line of JSON, in ASCII so that it survives any console's encoding."""
    data = record.model_dump(mode="json") if hasattr(record, "model_dump") else record
    print(json.dumps(data), file=file, flush=True)


def lines_of(path: Path) -> list[str]:
    """The lines that are not blank, of a file in any encoding. `-` is standard input."""
    from ayextractor.core.encoding import decode_text

    try:
        content = sys.stdin.buffer.read() if str(path) == "-" else path.expanduser().read_bytes()
    except OSError as error:
        raise ConfigurationError(f"cannot read {path}: {error.strerror}") from error
    lines = decode_text(content).replace("\r\n", "\n").replace("\r", "\n").split("\n")
    found = [kept for line in lines if (kept := _UNPRINTED.sub("", line).strip())]
    if not found:
        warn(f"{path} has no lines, so there is nothing to do")
    return found


def worst(statuses: Collection[int]) -> int:
    """The exit status of a command with several inputs."""
    return FAILED if FAILED in statuses else max(statuses, default=0)


def explain(error: Exception) -> str:
    if isinstance(error, AyExtractorError):
        return str(error)
    return f"unexpected {type(error).__name__}: {error}; --debug shows the traceback to report"


def command(function: Command) -> Callable[..., None]:
    """Give a command the shared options as its first argument, and turn errors into messages."""
    shared = inspect.signature(Common).parameters
    own = list(inspect.signature(function).parameters.values())[1:]

    @functools.wraps(function)
    def run(**arguments: Any) -> None:
        common = Common(**{name: arguments.pop(name) for name in shared})
        show_notices(debug=common.debug)
        try:
            common.settings.open_log()
            load_plugins(common.settings.plugins_dir)
            status = function(common, **arguments)
            for problem in common.library.problems:
                warn(f"a document is left out: {problem}")
        except KeyboardInterrupt as interrupt:
            how = str(interrupt) or "the same command"
            complain(f"interrupted; finished steps are kept, and {how} goes on from them")
            status = INTERRUPTED
        except BrokenPipeError:
            sys.stdout = sys.stderr  # the reader has gone, so the final flush must not try again
            status = FAILED
        except Exception as error:
            complain(explain(error), traceback=common.debug)
            status = error.exit_status if isinstance(error, AyExtractorError) else FAILED
        raise typer.Exit(status or 0)

    parameters = [*own, *shared.values()]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
