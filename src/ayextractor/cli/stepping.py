"""Attending a run in the terminal: its progress, its questions, and a prompt at each breakpoint."""

import json
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ayextractor.cli.answers import show_answer, unanswered
from ayextractor.cli.options import DEGRADED, Common
from ayextractor.cli.progress import progress_of
from ayextractor.cli.run_tables import show_modules, show_run, show_value
from ayextractor.cli.summaries import show_result
from ayextractor.cli.terminal import complain, err, out, plain, read_line, say, warn
from ayextractor.core.errors import AyExtractorError, ConfigurationError

if TYPE_CHECKING:
    from ayextractor.api import Debugger, RunHandle, Swap
    from ayextractor.api.models import AnalysisResult, AskResult, Progress
    from ayextractor.debugger.views import RunView
    from ayextractor.engine.controls import UserPrompt

Breaks = Annotated[
    list[str] | None,
    typer.Option("--break", metavar="STAGE", help="Pause before this stage. Repeatable."),
]
Swaps = Annotated[
    list[str] | None,
    typer.Option(
        "--swap",
        metavar="STAGE=MODULE",
        help="Another module for a stage, or STAGE.FIELD=VALUE for its config. Repeatable.",
    ),
]
LINES_SHOWN = 60
HELP = """\
continue (c)          go on to the next breakpoint
step (s)              run this stage, and pause again
where (w)             the loops, their stages and the reasoner's state
inspect (i) [STAGE]   a stage's output; by default that of the last one
modules (m) [STAGE]   what can fill a stage, and its config
swap STAGE=MODULE     or STAGE.FIELD=VALUE
break (b) STAGE       set or clear a breakpoint
restart               do this loop again
save [NAME]           name this place, for `replay --from-step NAME`
stop                  end now, with what has been found
quit (q)              leave the run paused, for `resume`"""


@dataclass
class Terminal:
    common: Common
    title: str
    debugger: "Debugger" = field(init=False)
    on_progress: Callable[["Progress"], None] | None = None

    def report(self, progress: "Progress") -> None:
        if self.on_progress:
            self.on_progress(progress)

    def wait(self, run: "RunHandle") -> None:
        try:
            with progress_of(self.title) as self.on_progress:
                run.wait()
        except KeyboardInterrupt:
            raise KeyboardInterrupt(f"`ayextractor resume {run.id}`") from None
        finally:
            self.on_progress = None


@contextmanager
def session(common: Common, title: str, *, may_ask: bool = True) -> Iterator[Terminal]:
    from ayextractor.api import Debugger

    terminal = Terminal(common, title)
    attended = may_ask and not common.as_json and sys.stdin.isatty()
    with Debugger(
        common.output, settings=common.settings, attended=attended, on_progress=terminal.report
    ) as terminal.debugger:
        yield terminal


def parse_swaps(assignments: list[str] | None) -> list["Swap"]:
    from ayextractor.api import Swap

    swaps = []
    for assignment in assignments or []:
        place, equals, value = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise ConfigurationError(
                f"{assignment} is no swap", fix="write STAGE=MODULE or STAGE.FIELD=VALUE"
            )
        stage, dot, name = place.partition(".")
        if dot:
            swaps.append(Swap(stage=stage, config={name: _value(value)}))
        else:
            swaps.append(Swap(stage=stage, module=value))
    return swaps


def attend(run: "RunHandle", terminal: Terminal) -> int:
    """Stay with a run until it ends or is left paused, show the outcome, and give the status."""
    result = outcome_of(run, terminal)
    if result is None:
        return DEGRADED
    terminal.common.show(result, show_outcome)
    return DEGRADED if result.missing else 0


def outcome_of(run: "RunHandle", terminal: Terminal) -> "AnalysisResult | AskResult | None":
    """Wait for the result, prompting at each pause. None if the user leaves it paused."""
    while True:
        terminal.wait(run)
        view = run.view()
        if not view.live:
            return run.result()
        if view.prompt:
            run.reply(_reply_to(view.prompt))
        elif terminal.common.as_json or not _at_breakpoint(run, view):
            note = f"paused before {view.paused_at}; `ayextractor resume {run.id}` goes on"
            warn(note)
            line = unanswered(view.title, run.id, "paused", None) | {"missing": [note]}
            terminal.common.emit(line | view.model_dump(include={"paused_at", "document_id"}))
            return None


def show_outcome(result: "AnalysisResult | AskResult") -> None:
    from ayextractor.api import AskResult

    if isinstance(result, AskResult):
        show_answer(result)
    else:
        show_result(result.filename, result)


def _value(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        is_list = text.startswith("[") or "," in text
        return [part.strip() for part in text.strip("[]").split(",") if part] if is_list else text


def _reply_to(prompt: "UserPrompt") -> str | None:
    err.print(plain(prompt.text, "bold"))
    numbered = {str(number): option for number, option in enumerate(prompt.options, 1)}
    for number, option in numbered.items():
        err.print(plain(f"  {number}) {option}"))
    reply = read_line("Your reply, or Enter to pass: ")
    return numbered.get(reply, reply) if reply else None


def _at_breakpoint(run: "RunHandle", view: "RunView") -> bool:
    """Take commands until one sets the run going. False if the user leaves it paused."""
    say(f"Run {run.id} is paused before {view.paused_at}. `help` lists commands.", "bold")
    moves = {"continue": run.resume, "c": run.resume, "step": run.step, "s": run.step}
    moves |= {"restart": run.restart_loop, "stop": run.stop}
    while (line := read_line("(kgl) ")) not in (None, "quit", "q"):
        if line in moves:
            moves[line]()
            return True
        try:
            if words := _words(line or ""):
                _run_command(run, words[0], words[1:])
        except (AyExtractorError, ValueError) as error:
            complain(str(error))
    return False


def _words(line: str) -> list[str]:
    """Quotation marks group words, but a backslash is that of a Windows path."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", ""
    return list(words)


def _run_command(run: "RunHandle", word: str, rest: list[str]) -> None:
    view = run.view()
    steps = [step for loop in view.loops for step in loop.steps]
    at = next(index for index, step in enumerate(steps) if step.name == view.paused_at)
    match word:
        case "where" | "w":
            show_run(view)
        case "inspect" | "i":
            show_value(run.output(rest[0] if rest else steps[max(at - 1, 0)].name), LINES_SHOWN)
        case "modules" | "m":
            show_modules(run.modules(rest[0] if rest else steps[at].stage))
        case "swap" if rest:
            for swap in parse_swaps(rest):
                made = run.swap(swap.stage, swap.module, swap.config)
                out.print(plain(f"{made.stage}: {made.module} {made.config or ''}"))
        case "break" | "b":
            run.set_breakpoints(set(view.breakpoints) ^ set(rest))
            out.print(plain(f"Breakpoints: {', '.join(run.view().breakpoints) or 'none'}"))
        case "save":
            saved = run.save_state(" ".join(rest))
            out.print(plain(f"Saved {saved.name}, before {saved.step}."))
        case _:
            out.print(HELP)
