"""A research run's `manifest.yaml` and `snapshots/`, which are views of its journal."""

from typing import Any

from pydantic_core import to_json

from ayextractor.core.files import write_atomically
from ayextractor.core.format_version import FORMAT_VERSION
from ayextractor.core.hashing import content_hash
from ayextractor.engine.recording import StepRecord
from ayextractor.models.llm.usage import cost_of
from ayextractor.research.folder import ResearchFolder
from ayextractor.research.history import RunHistory, reason_after
from ayextractor.research.manifest import ResearchManifest, write_view
from ayextractor.research.plan import STAGES, loop_of, stage_of
from ayextractor.research.state import ResearchState

ARTIFACTS = {
    "knowledge_graph": "outputs/kg_delta.json",
    "synthesis": "outputs/answer.md",
    "sources": "outputs/sources.json",
    "result": "outputs/result.json",
}

SHOWN = ("research_", "source_", "search_", "llm_default_")
"""The settings of the YAML. The manifest itself also has those with which files are read."""


def save_progress(
    run: ResearchFolder, manifest: ResearchManifest, history: RunHistory
) -> ResearchManifest:
    """Save the manifest, and bring its views up to date."""
    manifest = manifest.with_records(history.records)
    run.save(manifest)
    iterations, before, intent = [], None, None
    for iteration, records in history.loops():
        state = history.state_after(iteration)
        iterations.append(
            {
                "iteration": iteration,
                "reason": reason_after(before),
                "stages": [_snapshot(run, record, history) for record in records],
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
    write_view(run.path, view)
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


def _snapshot(run: ResearchFolder, record: StepRecord, history: RunHistory) -> dict[str, Any]:
    """Write it, and return its entry. It names its input and output by their blobs."""
    iteration, index = loop_of(record.step), STAGES.index(stage_of(record.step))
    blobs = history.inputs | {done.step: done.blob for done in history.records}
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
    if not (path := run.path / name).is_file() or path.read_bytes() != content:
        write_atomically(path, content)
    return entry | {"snapshot_path": name}
