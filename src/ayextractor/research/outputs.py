"""A research run's result, and its `outputs/`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from ayextractor.core.files import write_atomically
from ayextractor.core.format_version import FORMAT_VERSION, FileDamaged, StoredFile
from ayextractor.core.markdown import escaped
from ayextractor.core.models import Citation
from ayextractor.core.models.graph import Edge, Entity
from ayextractor.core.validation import first_problem
from ayextractor.models.llm.usage import cost_of
from ayextractor.pipeline.writers.files import as_json
from ayextractor.research.answer import Answer, Conflict
from ayextractor.research.folder import ResearchFolder
from ayextractor.research.history import RunHistory
from ayextractor.research.manifest import FinalState, ResearchManifest
from ayextractor.research.snapshots import ARTIFACTS, save_progress
from ayextractor.research.stage_outputs import Found, GraphDelta, Knowledge, Merged
from ayextractor.research.state import ConvergenceReason, Gap, ResearchState

NOTHING_READ = "The run was stopped before it had an answer."
NODE_FIELDS = {"id", "canonical_name", "aliases", "layer", "entity_type", "value", "proper"}
EDGE_FIELDS = {"id", "source", "target", "relation_type", "original_forms", "negated", "modality"}
EDGE_FIELDS |= {"salience", "confidence", "claim_ids"}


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
    run: ResearchFolder,
    manifest: ResearchManifest,
    history: RunHistory,
    cut_short: tuple[ConvergenceReason, str] | None,
    added: list[str],
    warnings: Sequence[str],
) -> AskResult:
    """`cut_short` is why the run ended, if that was not the reasoner's decision."""
    state, answer = history.last("reason", ResearchState), history.last("synthesize", Answer)
    reason, explanation = cut_short or _decided(state)
    manifest = manifest.with_records(history.records)
    missing, noted = manifest.missing, manifest.warnings
    result = AskResult(
        run_id=run.id,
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
        run_dir=run.path,
    )
    _write_outputs(run, result, history)
    final = FinalState(
        confidence=result.confidence,
        coverage=result.coverage,
        total_cost=result.cost_usd,
        convergence_reason=reason,
    )
    ending = {"status": result.status, "final_state": final, "error": None}
    save_progress(
        run, manifest.model_copy(update=ending | {"completed_at": datetime.now(UTC)}), history
    )
    return result


def read_result(run: ResearchFolder) -> AskResult:
    stored = _StoredResult.read(path := run.path / ARTIFACTS["result"]).result
    try:
        own = {"run_id": run.id, "run_dir": run.path}
        return AskResult.model_validate(stored | own, extra="ignore")
    except ValidationError as error:
        raise FileDamaged(f"{path} is damaged ({first_problem(error)})", fix="ask again") from error


def write_result(run: ResearchFolder, result: AskResult) -> None:
    stored = result.model_dump(mode="json", exclude={"run_id", "run_dir"})
    _StoredResult(result=stored).write(run.path / ARTIFACTS["result"])


def _files(history: RunHistory) -> Iterator[FileRead]:
    for card in (card for found in history.outputs("search", Found) for card in found.cards):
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


def _write_outputs(run: ResearchFolder, result: AskResult, history: RunHistory) -> None:
    known = history.last("merge", Merged).knowledge
    sources = [
        document.model_dump(mode="json")
        | {"citations": _numbers_citing(document.document_id, result.citations)}
        for document in known.documents
    ]
    graph = _node_link(history.last("store", GraphDelta), known)
    write_atomically(run.path / ARTIFACTS["knowledge_graph"], as_json(graph))
    write_atomically(run.path / ARTIFACTS["sources"], as_json(sources))
    write_atomically(run.path / ARTIFACTS["synthesis"], _as_markdown(result))
    write_result(run, result)


def _node_link(graph: GraphDelta, known: Knowledge) -> dict[str, Any]:
    """`kg_delta.json`: shaped like `graph.json`, with each edge's evidence."""
    evidence = defaultdict(list)
    for claim in known.claims:
        evidence[claim.id].append(claim.evidence)

    def row(item: Entity | Edge, fields: set[str]) -> dict[str, Any]:
        iteration = {"iteration": graph.iterations.get(item.id, 1)}
        return item.model_dump(include=fields, exclude_none=True) | iteration

    documents = {document.document_id: document.filename for document in known.documents}
    return {
        "directed": True,
        "multigraph": True,
        "graph": {"format_version": FORMAT_VERSION, "documents": documents},
        "nodes": [row(node, NODE_FIELDS) for node in graph.nodes],
        "edges": [
            row(edge, EDGE_FIELDS)
            | {"key": edge.id, "evidence": [each for id in edge.claim_ids for each in evidence[id]]}
            for edge in graph.edges
        ],
    }


def _numbers_citing(document_id: str, citations: Sequence[Citation]) -> list[int]:
    return [n for n, citation in enumerate(citations, 1) if citation.document_id == document_id]


def _as_markdown(result: AskResult) -> str:
    listed = [
        f"{number}. {escaped(cite(citation))}: “{escaped(citation.quote)}”"
        for number, citation in enumerate(result.citations, 1)
    ]
    sources = ["## Sources", "\n".join(listed)] if listed else []
    return "\n\n".join([f"# {escaped(result.question)}", result.answer, *sources]) + "\n"
