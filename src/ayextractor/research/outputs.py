"""A research run's manifest, snapshots and outputs, as views of its journal."""

import json
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from ayextractor.core.files import write_atomically
from ayextractor.core.hashing import content_hash
from ayextractor.core.markdown import escaped
from ayextractor.engine.journal import Event
from ayextractor.engine.recording import Recording, StepRecord
from ayextractor.library.manifest import StoredFile
from ayextractor.pipeline.writers.files import as_json
from ayextractor.pipeline.writers.usage import cost_of
from ayextractor.research.answer import Answer, Citation, Conflict
from ayextractor.research.folder import ResearchFolder
from ayextractor.research.manifest import (
    FinalState,
    Iteration,
    Reasoning,
    ResearchManifest,
    StageEntry,
)
from ayextractor.research.material import GraphDelta
from ayextractor.research.plan import STAGES, place_of, step_name
from ayextractor.research.state import ConvergenceReason, Gap, ResearchState

ARTIFACTS = {
    "knowledge_graph": "outputs/kg_delta.json",
    "synthesis": "outputs/answer.md",
    "sources": "outputs/sources.json",
    "result": "outputs/result.json",
}
FIRST_REASON = "A first search for the question."
NOTHING_READ = "The run was stopped before it had an answer."


class AskResult(BaseModel):
    run_id: str
    question: str
    answer: str
    """Markdown, in which [n] stands for the nth citation."""
    short_answer: str | None
    answered: bool
    """False when the sources do not say."""
    citations: list[Citation]
    gaps: list[Gap]
    conflicts: list[Conflict]
    confidence: float
    coverage: float
    iterations: int
    convergence_reason: ConvergenceReason
    explanation: str
    """Why the run stopped, in plain words."""
    cost_usd: float | None
    """None if a model's price is unknown."""
    status: Literal["completed", "partial"]
    warnings: list[str]
    """All that the caller should know, what is missing included."""
    missing: list[str]
    """The parts of the work that failed, such as a source that could not be reached."""
    run_dir: Path


class _StoredResult(StoredFile):
    result: dict[str, Any]


class Trail:
    """What a run's finished steps gave."""

    def __init__(self, run: ResearchFolder, events: Sequence[Event]) -> None:
        self.run = run
        self.events = events
        self.recording = Recording(run.id, events)
        self.records = sorted(self.recording.steps.values(), key=lambda done: place_of(done.step))

    def last(self, stage: str) -> bytes | None:
        found = [done for done in self.records if STAGES[place_of(done.step)[1]] == stage]
        return self.run.blobs.get(found[-1].blob) if found else None

    def state_after(self, iteration: int) -> ResearchState | None:
        """Without its knowledge, which is large."""
        record = self.recording.steps.get(step_name(iteration, "reason"))
        if record is None:
            return None
        stored = json.loads(self.run.blobs.get(record.blob))
        return ResearchState.model_validate(stored | {"knowledge": {}})

    def loops(self) -> Iterator[tuple[int, list[StepRecord]]]:
        for iteration, records in groupby(self.records, lambda done: place_of(done.step)[0]):
            yield iteration, list(records)


def reason_after(state: ResearchState | None) -> str:
    """Why the loop after this state is run."""
    return state.decision.reason if state and state.decision else FIRST_REASON


def save_progress(manifest: ResearchManifest, trail: Trail) -> ResearchManifest:
    iterations, before, intent = [], None, None
    for iteration, records in trail.loops():
        state = trail.state_after(iteration)
        iterations.append(
            Iteration(
                iteration=iteration,
                reason=reason_after(before),
                stages=[_snapshot(record, trail) for record in records],
                reasoning=_reasoning(state),
            )
        )
        before, intent = state, state.intent if state else intent
    query = manifest.query.model_copy(update={"intent_parsed": intent})
    manifest = manifest.model_copy(update={"iterations": iterations, "query": query})
    trail.run.save(manifest)
    return manifest


def save_ending(
    manifest: ResearchManifest,
    trail: Trail,
    cut_short: tuple[ConvergenceReason, str] | None,
    warnings: Sequence[str],
) -> AskResult:
    """`cut_short` is why the run ended, if that was not the reasoner's decision."""
    state = ResearchState.model_validate_json(trail.last("reason") or "{}")
    answer = Answer.model_validate_json(trail.last("synthesize") or "{}")
    reason, explanation = cut_short or _decided(state)
    missing = [f"{done.step}: {part.message}" for done in trail.records for part in done.missing]
    noted = [warning for done in trail.records for warning in done.warnings]
    result = AskResult(
        run_id=trail.run.id,
        question=manifest.query.original,
        answer=answer.answer or NOTHING_READ,
        short_answer=answer.short_answer,
        answered=answer.answered,
        citations=answer.citations,
        gaps=state.gaps,
        conflicts=answer.conflicts,
        confidence=state.confidence,
        coverage=state.coverage,
        iterations=len(list(trail.loops())),
        convergence_reason=reason,
        explanation=explanation,
        cost_usd=cost_of(trail.events),
        status="partial" if missing else "completed",
        warnings=list(dict.fromkeys([*missing, *noted, *warnings])),
        missing=missing,
        run_dir=trail.run.path,
    )
    _write_outputs(result, trail)
    final = FinalState(
        confidence=result.confidence,
        coverage=result.coverage,
        total_cost=result.cost_usd,
        convergence_reason=reason,
    )
    ending = {"status": result.status, "final_state": final, "artifacts": ARTIFACTS, "error": None}
    save_progress(manifest.model_copy(update=ending | {"completed": datetime.now(UTC)}), trail)
    return result


def read_result(run: ResearchFolder) -> AskResult:
    stored = _StoredResult.read(run.path / ARTIFACTS["result"]).result
    return AskResult.model_validate(stored | {"run_id": run.id, "run_dir": run.path})


def documents_read(trail: Trail) -> list[dict[str, Any]]:
    knowledge = json.loads(trail.last("merge") or "{}").get("knowledge", {})
    return list(knowledge.get("documents", []))


def cite(citation: Citation) -> str:
    """Where a citation is, for a reader."""
    page = f"p. {citation.page}" if citation.page else None
    return ", ".join(filter(None, (citation.url or citation.filename, citation.section, page)))


def _decided(state: ResearchState) -> tuple[ConvergenceReason, str]:
    assert state.decision is not None
    return state.decision.convergence_reason or "nothing_left_to_try", state.decision.reason


def _reasoning(state: ResearchState | None) -> Reasoning | None:
    if state is None or (decision := state.decision) is None:
        return None
    return Reasoning(
        gaps_found=len(state.gaps),
        confidence=state.confidence,
        coverage=state.coverage,
        decision=decision.feedback or decision.action,
        explanation=decision.reason,
        next_query=next(iter(decision.next_queries), None),
    )


def _snapshot(record: StepRecord, trail: Trail) -> StageEntry:
    """A snapshot names its input and output by their blobs, which are stored once."""
    iteration, index = place_of(record.step)
    blobs = trail.recording.inputs | {done.step: done.blob for done in trail.records}
    inputs = {field: blobs.get(source) for field, source in record.inputs.items()}
    entry = StageEntry(
        stage=STAGES[index],
        module=record.module,
        version=record.version,
        config=record.config,
        config_hash=content_hash(record.config),
        input_hash=content_hash(inputs),
        output_hash=record.output_hash,
        snapshot_path=f"snapshots/{record.step}.json",
        carried_from=record.carried_from,
    )
    snapshot = entry.model_dump(exclude={"snapshot_path"}) | {
        "iteration": iteration,
        "previous_stage": STAGES[index - 1] if index or iteration > 1 else None,
        "timestamp": record.started_at.isoformat(),
        "input": inputs,
        "output": record.blob,
        "metrics": {
            "latency_ms": round(record.seconds * 1000),
            "items_processed": record.volume,
            "cost_usd": cost_of(trail.events, record.step),
        },
        "errors": [part.message for part in record.missing],
        "warnings": record.warnings,
    }
    path, content = trail.run.path / entry.snapshot_path, as_json(snapshot)
    if not path.is_file() or path.read_bytes() != content:
        write_atomically(path, content)
    return entry


def _write_outputs(result: AskResult, trail: Trail) -> None:
    folder = trail.run.path
    sources = [
        document | {"citations": _numbers_citing(document["document_id"], result.citations)}
        for document in documents_read(trail)
    ]
    graph = trail.last("store") or GraphDelta().model_dump_json().encode()
    write_atomically(folder / ARTIFACTS["knowledge_graph"], graph)
    write_atomically(folder / ARTIFACTS["sources"], as_json(sources))
    write_atomically(folder / ARTIFACTS["synthesis"], _as_markdown(result))
    stored = result.model_dump(mode="json", exclude={"run_id", "run_dir"})
    _StoredResult(result=stored).write(folder / ARTIFACTS["result"])


def _numbers_citing(document_id: str, citations: Sequence[Citation]) -> list[int]:
    return [n for n, citation in enumerate(citations, 1) if citation.document_id == document_id]


def _as_markdown(result: AskResult) -> str:
    listed = [
        f"{number}. {escaped(cite(citation))}: “{escaped(citation.quote)}”"
        for number, citation in enumerate(result.citations, 1)
    ]
    sources = ["## Sources", "\n".join(listed)] if listed else []
    return "\n\n".join([f"# {escaped(result.question)}", result.answer, *sources]) + "\n"
