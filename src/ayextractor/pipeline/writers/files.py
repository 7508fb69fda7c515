"""What the writers share: the finished run, and its values as JSON or JSON Lines."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import to_json

from ayextractor.config.settings import Settings
from ayextractor.engine.recording import Recording
from ayextractor.library.manifest import RunManifest
from ayextractor.pipeline.plugin_kit import AgentOutput
from ayextractor.pipeline.state import PipelineState

INDENTED_BYTES = 3000

Files = Iterator[tuple[str, bytes | str]]
"""Paths inside the run's folder, with their content."""


@dataclass(frozen=True)
class FinishedRun:
    state: PipelineState
    manifest: RunManifest
    recording: Recording
    settings: Settings
    agents: Mapping[str, AgentOutput] = field(default_factory=dict)
    """The user's own, by name."""

    @property
    def wants_text(self) -> bool:
        return self.settings.output_format != "json"


def as_json(value: Any) -> bytes:
    """Indented, unless it is too long for anyone to read by eye."""
    compact = to_json(value)
    return (compact if len(compact) > INDENTED_BYTES else to_json(value, indent=2)) + b"\n"


def as_lines(values: Iterable[Any]) -> bytes:
    lines = b"".join(to_json(value) + b"\n" for value in values)
    # Python's splitlines(), among others, would break a record at these three.
    for separator in "\x85\u2028\u2029":
        lines = lines.replace(separator.encode(), f"\\u{ord(separator):04x}".encode())
    return lines
