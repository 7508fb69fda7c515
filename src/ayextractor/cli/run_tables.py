"""A run's loops, modules and values in the terminal."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from rich.table import Table

from ayextractor.cli.answers import show_answer
from ayextractor.cli.terminal import dollars, out, plain

if TYPE_CHECKING:
    from ayextractor.debugger.views import LoopView, ModuleChoice, RunView

STYLES = {"done": "green", "reused": "cyan", "paused": "bold yellow", "failed": "red"}


def show_run(view: "RunView") -> None:
    out.print(plain(view.title, "bold"), plain(f"{view.run_id}, {view.status}", "dim"))
    if view.result and all(step.state == "waiting" for loop in view.loops for step in loop.steps):
        show_answer(view.result)  # a purge has erased its steps, and kept its answer
        return
    for loop in view.loops:
        out.print(plain(f"\n{loop.number}. {loop.reason}"))
        out.print(_steps_of(loop, view.breakpoints))
        if state := loop.state:
            out.print(f"  confidence {state.confidence:.0%}, coverage {state.coverage:.0%}")
            for gap in state.gaps:
                out.print(plain(f"  {gap.type}: {gap.description}", "dim"))
    for saved in view.saved:
        out.print(plain(f"Saved: {saved.name}, before {saved.step}"))
    if ending := view.error or (view.result and view.result.explanation):
        out.print(plain(f"\n{ending}"))


def show_modules(choices: Sequence["ModuleChoice"]) -> None:
    for choice in choices:
        out.print(
            plain(f"{'*' if choice.chosen else ' '} {choice.id}", "bold"), plain(choice.label)
        )
        for name in choice.config_schema.get("properties", {}):
            secret = choice.secrets.get(name)
            value = f"from {secret}" if secret else json.dumps(choice.config.get(name))
            out.print(plain(f"    {name} = {value}", "dim"))


def show_value(value: Any, most_lines: int | None = None) -> None:
    import yaml

    lines = yaml.safe_dump(as_data(value), sort_keys=False, allow_unicode=True).splitlines()
    out.print(plain("\n".join(lines[:most_lines])), soft_wrap=True)
    if most_lines and len(lines) > most_lines:
        more = f"{len(lines) - most_lines:,} more lines; `ayextractor runs show RUN STEP` has all"
        out.print(plain(more, "dim"))


def as_data(value: Any) -> Any:
    from pydantic_core import to_jsonable_python

    return to_jsonable_python(value, bytes_mode="base64")


def _steps_of(loop: "LoopView", breakpoints: Sequence[str]) -> Table:
    table = Table(box=None, show_header=False)
    for step in loop.steps:
        table.add_row(
            plain(f"{'*' if step.stage in breakpoints else ' '}{step.name}"),
            plain(step.state, STYLES.get(step.state, "dim")),
            plain(step.module),
            "" if step.volume is None else f"{step.volume:,}",
            "" if step.seconds is None else f"{step.seconds:.2f} s",
            dollars(step.cost_usd) if step.cost_usd != 0 else "",
        )
    return table
