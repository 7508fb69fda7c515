"""Going back to a recorded analysis: to check it, or to go on from it in another way."""

from collections.abc import Mapping
from typing import Any

from pydantic import SecretStr

from ayextractor.config.settings import Settings
from ayextractor.core.errors import StorageError
from ayextractor.engine.context import OnProgress
from ayextractor.engine.module import Step
from ayextractor.engine.replay import StepComparison, replay
from ayextractor.library.layout import RunFolder
from ayextractor.pipeline.analysis import Job
from ayextractor.pipeline.plan import plan_for
from ayextractor.pipeline.plugin_kit.steps import CATEGORY
from ayextractor.pipeline.services import services
from ayextractor.pipeline.swaps import catalog_for
from ayextractor.readers.source import Source


async def replay_run(
    run: RunFolder,
    settings: Settings,
    changes: Mapping[str, Any],
    password: SecretStr | None = None,
    on_progress: OnProgress | None = None,
) -> list[StepComparison]:
    settings, recording = settings_of(run, settings, changes), run.recording()
    catalog = catalog_for(settings)

    def as_run(step: Step) -> Step:
        record = recording.steps.get(step.name)
        return catalog.as_recorded(step, record, changes) if record and record.swapped else step

    def is_new_agent(step: Step) -> bool:
        return step.module.category == CATEGORY and step.name not in recording.steps

    async with services(settings, password) as outside:
        return await replay(
            [as_run(step) for step in plan_for(settings).steps if not is_new_agent(step)],
            {"source": source_of(run)},
            recording,
            run.document.blobs,
            services=outside,
            on_progress=on_progress,
        )


def job_from(run: RunFolder, settings: Settings, from_step: int | str | None = None) -> Job:
    """The job that forks a run at a step or, without one, takes it up where it stopped."""
    manifest = run.manifest()
    parent = run if from_step is not None else None
    if parent is None and manifest.forked_at:
        parent, from_step = run.document.run(manifest.inherits_from[0]), manifest.forked_at
    now = settings.recorded()
    changed = {
        name: value for name, value in now.items() if manifest.settings.get(name, value) != value
    }
    return Job(
        source=source_of(run),
        library=run.document.root,
        settings=settings,
        path=manifest.source.path,
        document_id=manifest.document_id,
        document_type=manifest.document_type,
        overrides=changed,
        from_run=parent,
        from_step=from_step,
    )


def settings_of(run: RunFolder, machine: Settings, changes: Mapping[str, Any]) -> Settings:
    """The run's own settings, whatever the environment now says, with this machine's paths."""
    known = machine.recorded()
    recorded = {name: value for name, value in run.manifest().settings.items() if name in known}
    return machine.changed({**recorded, **changes})


def source_of(run: RunFolder) -> Source:
    blob = run.recording().inputs.get("source")
    if blob is None:
        raise StorageError(f"run {run.id} recorded no source", fix="analyse the document again")
    return Source.model_validate_json(run.document.blobs.get(blob))
