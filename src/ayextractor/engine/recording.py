"""The one reader of what a run has recorded: its inputs, its steps' outputs and its effects."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, TypeVar, cast

from pydantic import BaseModel, ValidationError

from ayextractor.core.format_version import FORMAT_VERSION, FileDamaged
from ayextractor.core.hashing import content_hash
from ayextractor.core.validation import first_problem, parse_stored
from ayextractor.engine.blobs import BlobLost, Blobs
from ayextractor.engine.journal import Event

log = logging.getLogger(__name__)

Value = TypeVar("Value")

PORTABLE_EFFECTS = ("llm", "user")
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


class EffectRecord(BaseModel):
    step: str
    kind: str
    key: str
    blob: str | None = None
    failure: dict[str, str] | None = None
    """Its `cause` and `kind`, if it has no answer."""
    shown: str | None = None
    """The blob of what the debugger shows of its request."""


def effect_key(kind: str, request: Any) -> str:
    return content_hash([kind, request])


def blobs_named(events: Iterable[Event]) -> set[str]:
    """The hashes of all the blobs that a run needs."""
    return {event[field] for event in events for field in ("blob", "shown") if field in event}


class Recording:
    """A journal's events by name. Where a resumed run repeats something, the last one counts.

    A run that is resumed in a newer format starts again, and keeps only its portable effects.

    A value is None if the run never recorded it, or if its blob is lost. Fields that today's type
    lacks are passed over, and a value that fits it no other way raises `FileDamaged`.
    """

    def __init__(self, run_id: str, events: Sequence[Event], blobs: Blobs) -> None:
        self.run_id = run_id
        self.events = events
        self.blobs = blobs
        self.inputs: dict[str, str] = {}
        self.steps: dict[str, StepRecord] = {}
        self.effects: dict[str, EffectRecord] = {}
        self.effects_of: dict[str, dict[str, EffectRecord]] = defaultdict(dict)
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
                    effect = EffectRecord.model_validate(event)
                    self.effects[effect.key] = self.effects_of[effect.step][effect.key] = effect

    def input(self, name: str, returns: type[Value]) -> Value | None:
        return self.read(self.inputs.get(name), returns)

    def output(self, step: str, returns: type[Value]) -> Value | None:
        record = self.steps.get(step)
        return self.read(record.blob if record else None, returns)

    def effect(self, kind: str, request: Any, returns: type[Value]) -> Value | None:
        record = self.effects.get(effect_key(kind, request))
        return self.read(record.blob if record else None, returns)

    def read(self, blob: str | None, returns: type[Value]) -> Value | None:
        """`bytes` are given as they were recorded, and any other type is read from JSON."""
        if blob is None:
            return None
        try:
            content = self.blobs.get(blob)
            return cast(Value, content) if returns is bytes else self._parse(content, returns)
        except BlobLost as error:
            log.warning(error.cause)
            return None
        except ValidationError as error:
            raise FileDamaged(
                f"a value of run {self.run_id} cannot be read ({first_problem(error)})",
                fix="make the run again",
            ) from error

    def forget(self, steps: Iterable[str]) -> None:
        for name in steps:
            self.steps.pop(name, None)

    def _parse(self, content: bytes, returns: type[Value]) -> Value:
        return parse_stored(content, returns)

    def _start_again(self) -> None:
        self.steps.clear()
        for effects in (self.effects, *self.effects_of.values()):
            for key in [key for key, each in effects.items() if each.kind not in PORTABLE_EFFECTS]:
                del effects[key]
