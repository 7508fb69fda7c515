"""A run's manifest as a view of its journal."""

from collections.abc import Mapping
from datetime import UTC, datetime

from ayextractor.core.hashing import content_hash
from ayextractor.engine.recording import StepRecord
from ayextractor.library.manifest import RunManifest, StepManifest, StepStatus
from ayextractor.pipeline.plan import AnalysisPlan


def with_steps(
    manifest: RunManifest, plan: AnalysisPlan, records: Mapping[str, StepRecord]
) -> RunManifest:
    done = [records[step.name] for step in plan.steps if step.name in records]
    phases = {
        name: _phase([records[step.name] for step in steps])
        for name, steps in plan.phases.items()
        if all(step.name in records for step in steps)
    }
    worth_retrying = not all(record.is_settled for record in done)
    return manifest.with_records(done).model_copy(
        update={"steps": phases, "worth_retrying": worth_retrying}
    )


def finished(
    manifest: RunManifest, plan: AnalysisPlan, records: Mapping[str, StepRecord]
) -> RunManifest:
    manifest = with_steps(manifest, plan, records)
    if any(record.swapped for record in records.values()):
        # The settings alone do not give this result, so no later request may match it.
        steps = {name: record.key for name, record in records.items() if record.swapped}
        marks = {
            "signature": content_hash([manifest.signature, steps]),
            "recipe": content_hash([manifest.recipe, steps]),
        }
        manifest = manifest.model_copy(update=marks)
    status = "partial" if manifest.missing else "completed"
    return manifest.model_copy(update={"status": status, "completed_at": datetime.now(UTC)})


def _phase(records: list[StepRecord]) -> StepManifest:
    carried = all(record.carried_from for record in records)
    return StepManifest(
        origin="carried_from" if carried else "fresh",
        carried_from=records[0].carried_from if carried else None,
        started_at=min(record.started_at for record in records),
        completed_at=max(record.completed_at for record in records),
        output_hash=content_hash({record.step: record.output_hash for record in records}),
        substeps={record.step: _status(record) for record in records},
    )


def _status(record: StepRecord) -> StepStatus:
    if record.failed:
        return "failed"
    return "partial" if record.missing else "completed"
