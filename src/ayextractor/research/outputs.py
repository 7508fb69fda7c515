"""A research run's result, and its `outputs/`."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from ayextractor.core.files import write_atomically
from ayextractor.core.format_version import StoredFile
from ayextractor.core.markdown import escaped
from ayextractor.core.models import Citation
from ayextractor.models.llm.usage import cost_of
from ayextractor.pipeline.writers.files import as_json
from ayextractor.research.answer import Answer, Conflict
from ayextractor.research.folder import ResearchFolder
from ayextractor.research.manifest import (
    FinalState,
    ResearchManifest,
)
from ayextractor.research.snapshots import ARTIFACTS, RunHistory, save_progress
from ayextractor.research.stage_outputs import Found, GraphDelta
from ayextractor.research.state import ConvergenceReason, Gap, ResearchState

NOTHING_READ = "The run was stopped before it had an answer."


class FileRead(BaseModel):
    """What became of a file that a source names."""

    source: str
    status: Literal["read", "failed", "skipped"]
    error: str | None


class AskResult(BaseModel):
    run_id: str
    question: str
    answer: str
    """Markdown, in which [n] stands for the nth citation."""
    short_answer: str | None
    answered: bool
    """False when no passage was found to answer it. The closest are still cited."""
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
    files: list[FileRead] = []
    added: list[str] = []
    """The paths and URLs of the cited sources that the run has added to the library."""
    run_dir: Path


class _StoredResult(StoredFile):
    result: dict[str, Any]


def save_ending(
    manifest: ResearchManifest,
    history: RunHistory,
    cut_short: tuple[ConvergenceReason, str] | None,
    added: list[str],
    warnings: Sequence[str],
) -> AskResult:
    """`cut_short` is why the run ended, if that was not the reasoner's decision."""
    state = ResearchState.model_validate_json(history.last("reason") or "{}")
    answer = Answer.model_validate_json(history.last("synthesize") or "{}")
    reason, explanation = cut_short or _decided(state)
    manifest = manifest.with_records(history.records)
    missing, noted = manifest.missing, manifest.warnings
    result = AskResult(
        run_id=history.run.id,
        question=manifest.goal.question,
        answer=answer.answer or NOTHING_READ,
        short_answer=answer.short_answer,
        answered=answer.answered,
        citations=answer.citations,
        gaps=state.gaps,
        conflicts=answer.conflicts,
        confidence=state.confidence,
        coverage=state.coverage,
        iterations=len(list(history.loops())),
        convergence_reason=reason,
        explanation=explanation,
        cost_usd=cost_of(history.events),
        status="partial" if missing else "completed",
        warnings=list(dict.fromkeys([*missing, *noted, *warnings])),
        missing=missing,
        files=list(_files(history)),
        added=added,
        run_dir=history.run.path,
    )
    _write_outputs(result, history)
    final = FinalState(
        confidence=result.confidence,
        coverage=result.coverage,
        total_cost=result.cost_usd,
        convergence_reason=reason,
    )
    ending = {"status": result.status, "final_state": final, "error": None}
    save_progress(manifest.model_copy(update=ending | {"completed_at": datetime.now(UTC)}), history)
    return result


def read_result(run: ResearchFolder) -> AskResult:
    stored = _StoredResult.read(run.path / ARTIFACTS["result"]).result
    return AskResult.model_validate(
        stored | {"run_id": run.id, "run_dir": run.path}, extra="ignore"
    )


def _files(history: RunHistory) -> Iterator[FileRead]:
    for record in (each for each in history.records if each.step.endswith("_search")):
        for card in Found.model_validate_json(history.run.blobs.get(record.blob)).cards:
            status = card.status if card.status in ("failed", "skipped") else "read"
            yield FileRead(source=card.key, status=status, error=card.error)


def cite(citation: Citation) -> str:
    """Where a citation is, for a reader."""
    page = f"p. {citation.page}" if citation.page else None
    return ", ".join(
        filter(None, (citation.url or citation.filename, citation.section, page, citation.cells))
    )


def _decided(state: ResearchState) -> tuple[ConvergenceReason, str]:
    assert state.decision is not None
    return state.decision.convergence_reason or "nothing_left_to_try", state.decision.reason


def _write_outputs(result: AskResult, history: RunHistory) -> None:
    folder = history.run.path
    sources = [
        document.model_dump(mode="json")
        | {"citations": _numbers_citing(document.document_id, result.citations)}
        for document in history.documents()
    ]
    graph = history.last("store") or GraphDelta().model_dump_json().encode()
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
