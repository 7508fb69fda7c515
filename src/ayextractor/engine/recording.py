"""What a journal says: the run's inputs, its finished steps and its effects."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel

from ayextractor.core.format_version import FORMAT_VERSION
from ayextractor.engine.journal import Event, read_events

LASTING_EFFECTS = ("llm", "user")
"""Those whose answers have the same shape in every stored format."""


class Missing(BaseModel):
    """A part of a step's work that was not done."""

    message: str
    lasting: bool = False
    """Whether trying again with the same settings is sure to end the same way."""


class StepRecord(BaseModel):
    step: str
    module: str
    version: str
    config: dict[str, Any]
    key: str
    """The hash of the module, its config and its inputs. Equal keys give equal outputs."""
    output_hash: str
    blob: str
    started_at: datetime
    completed_at: datetime
    warnings: list[str] = []
    missing: list[Missing] = []
    discarded: list[dict[str, Any]] = []
    failed: bool = False
    """Whether the module raised, so that the output is the step's fallback."""
    carried_from: str | None = None
    inputs: dict[str, str] = {}
    """The step or input behind each field of the module's data."""
    volume: int | None = None
    swapped: bool = False
    """Whether the user chose its module or config, rather than the settings."""

    @property
    def signature(self) -> list[Any]:
        return [self.module, self.version, self.config]

    @property
    def seconds(self) -> float:
        return round((self.completed_at - self.started_at).total_seconds(), 3)

    @property
    def is_settled(self) -> bool:
        """Whether running the step again could add nothing."""
        return all(part.lasting for part in self.missing)

    def module_change(self, module: str, version: str) -> str | None:
        if (module, version) == (self.module, self.version):
            return None
        return f"it ran {self.module} {self.version}, and now runs {module} {version}"


def blobs_named(events: Iterable[Event]) -> set[str]:
    """The hashes of all the blobs that a run needs."""
    return {event[field] for event in events for field in ("blob", "shown") if field in event}


class Recording:
    """A journal's events by name. Where a resumed run repeats something, the last one counts.

    A run that is taken up in a newer format starts again, and keeps only its lasting effects.
    """

    def __init__(self, run_id: str, events: Iterable[Event]) -> None:
        self.run_id = run_id
        self.inputs: dict[str, str] = {}
        self.steps: dict[str, StepRecord] = {}
        self.effects: dict[str, Event] = {}
        self.effects_of: dict[str, dict[str, Event]] = defaultdict(dict)
        self.is_current = True
        """Whether it was written in today's format."""
        for event in events:
            if "format_version" in event:
                self._start_again()
                self.is_current = event["format_version"] == FORMAT_VERSION
            match event["event"]:
                case "input":
                    self.inputs[event["name"]] = event["blob"]
                case "step_finished":
                    self.steps[event["step"]] = StepRecord.model_validate(event)
                case "restart":
                    self.forget(event["steps"])
                case "effect":
                    self.effects[event["key"]] = event
                    self.effects_of[event["step"]][event["key"]] = event

    def _start_again(self) -> None:
        self.steps.clear()
        for effects in (self.effects, *self.effects_of.values()):
            for key in [k for k, event in effects.items() if event["kind"] not in LASTING_EFFECTS]:
                del effects[key]

    def forget(self, steps: Iterable[str]) -> None:
        for name in steps:
            self.steps.pop(name, None)

    @classmethod
    def load(cls, run_id: str, path: Path) -> Self:
        return cls(run_id, read_events(path))
