"""What a research run's finished steps gave, and its `manifest.yaml` and `snapshots/`."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, Generic, TypeVar

from pydantic import BaseModel
from pydantic_core import to_json

from ayextractor.core.files import write_atomically
from ayextractor.core.format_version import FORMAT_VERSION
from ayextractor.core.hashing import content_hash
from ayextractor.core.models import Claim
from ayextractor.engine.journal import Event
from ayextractor.engine.recording import Recording, StepRecord
from ayextractor.models.llm.usage import cost_of
from ayextractor.research.folder import ResearchFolder
from ayextractor.research.manifest import ResearchManifest, write_view
from ayextractor.research.plan import STAGES, place_of, step_name
from ayextractor.research.stage_outputs import SourceDocument
from ayextractor.research.state import ResearchState

ARTIFACTS = {
    "knowledge_graph": "outputs/kg_delta.json",
    "synthesis": "outputs/answer.md",
    "sources": "outputs/sources.json",
    "result": "outputs/result.json",
}

SHOWN = ("research_", "source_", "search_", "llm_default_")
"""The settings of the YAML. The manifest itself also has those with which files are read."""
FIRST_REASON = "A first search for the question."

Part = TypeVar("Part", bound=BaseModel)


class _Claims(BaseModel):
    claims: list[Claim] = []
    readings: list["_Claims"] = []
    """Format 1 kept the claims passage by passage."""


class _Documents(BaseModel):
    documents: list[SourceDocument] = []


class _Merged(BaseModel, Generic[Part]):
    knowledge: Part


class RunHistory:
    """The outputs of a research run's finished steps, read from its journal."""

    def __init__(self, run: ResearchFolder, events: Sequence[Event]) -> None:
        self.run = run
        self.events = events
        self.recording = Recording(run.id, events)
        self.records = sorted(self.recording.steps.values(), key=lambda done: place_of(done.step))

    def last(self, stage: str) -> bytes | None:
        found = [done for done in self.records if STAGES[place_of(done.step)[1]] == stage]
        return self.run.blobs.get(found[-1].blob) if found else None

    def claims(self) -> list[Claim]:
        """All that the run has read."""
        known = self._known(_Merged[_Claims])
        return (
            [claim for part in (known, *known.readings) for claim in part.claims] if known else []
        )

    def documents(self) -> list[SourceDocument]:
        known = self._known(_Merged[_Documents])
        return known.documents if known else []

    def state_after(self, iteration: int) -> ResearchState | None:
        record = self.recording.steps.get(step_name(iteration, "reason"))
        if record is None:
            return None
        return ResearchState.model_validate_json(self.run.blobs.get(record.blob), extra="ignore")

    def loops(self) -> Iterator[tuple[int, list[StepRecord]]]:
        for iteration, records in groupby(self.records, lambda done: place_of(done.step)[0]):
            yield iteration, list(records)

    def _known(self, kind: type[_Merged[Part]]) -> Part | None:
        """Only a part of the knowledge is read, since the rest differs between formats."""
        stored = self.last("merge")
        return kind.model_validate_json(stored, extra="ignore").knowledge if stored else None


def reason_after(state: ResearchState | None) -> str:
    """Why the loop after this state is run."""
    return state.decision.reason if state and state.decision else FIRST_REASON


def save_progress(manifest: ResearchManifest, history: RunHistory) -> ResearchManifest:
    """Save the manifest, and bring its views up to date."""
    manifest = manifest.with_records(history.records)
    history.run.save(manifest)
    iterations, before, intent = [], None, None
    for iteration, records in history.loops():
        state = history.state_after(iteration)
        iterations.append(
            {
                "iteration": iteration,
                "reason": reason_after(before),
                "stages": [_snapshot(record, history) for record in records],
                "reasoning": _reasoning(state),
            }
        )
        before, intent = state, state.intent if state else intent
    known = manifest.model_dump(mode="json")
    view = {
        "format_version": FORMAT_VERSION,
        **{name: known[name] for name in ("kind", "run_id", "status", "error")},
        "created": known["created_at"],
        "completed": known["completed_at"],
        "program_version": manifest.pipeline_version,
        "forked_from": manifest.forked_from,
        **{name: known[name] for name in ("forked_at", "imported", "budget_usd")},
        "query": {
            "original": known["goal"].pop("question"),
            **known["goal"],
            "intent_parsed": intent.model_dump(mode="json") if intent else None,
        },
        "iterations": iterations,
        "final_state": known["final_state"],
        "artifacts": ARTIFACTS if manifest.is_finished else {},
        "settings": {
            name: value for name, value in known["settings"].items() if name.startswith(SHOWN)
        },
    }
    write_view(history.run.path, view)
    return manifest


def _reasoning(state: ResearchState | None) -> dict[str, Any] | None:
    if state is None or (decision := state.decision) is None:
        return None
    return {
        "gaps_found": len(state.gaps),
        "confidence": state.confidence,
        "coverage": state.coverage,
        "decision": decision.feedback or decision.action,
        "explanation": decision.reason,
        "next_query": next(iter(decision.next_queries), None),
    }


def _snapshot(record: StepRecord, history: RunHistory) -> dict[str, Any]:
    """Write it, and return its entry. It names its input and output by their blobs."""
    iteration, index = place_of(record.step)
    blobs = history.recording.inputs | {done.step: done.blob for done in history.records}
    inputs = {field: blobs.get(source) for field, source in record.inputs.items()}
    entry = {
        "stage": STAGES[index],
        **record.model_dump(include={"module", "version", "config", "output_hash", "carried_from"}),
        "config_hash": content_hash(record.config),
        "input_hash": content_hash(inputs),
    }
    snapshot = entry | {
        "iteration": iteration,
        "previous_stage": STAGES[index - 1] if index or iteration > 1 else None,
        "timestamp": record.started_at.isoformat(),
        "input": inputs,
        "output": record.blob,
        "metrics": {
            "latency_ms": round(record.seconds * 1000),
            "items_processed": record.volume,
            "cost_usd": cost_of(history.events, record.step),
        },
        "errors": [part.message for part in record.missing],
        "warnings": record.warnings,
    }
    name, content = f"snapshots/{record.step}.json", to_json(snapshot)
    if not (path := history.run.path / name).is_file() or path.read_bytes() != content:
        write_atomically(path, content)
    return entry | {"snapshot_path": name}
