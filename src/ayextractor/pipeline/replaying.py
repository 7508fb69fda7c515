"""Going back to a recorded analysis: to check it, or to go on from it in another way."""

from collections.abc import Mapping
from typing import Any

from pydantic import SecretStr

from ayextractor.config.settings import Settings
from ayextractor.core.errors import StorageError
from ayextractor.engine.context import OnProgress
from ayextractor.engine.replay import StepComparison, compare, replay
from ayextractor.extraction.source import Source
from ayextractor.library.layout import RunFolder
from ayextractor.pipeline.analysis import Analysis, Job, analyze_document
from ayextractor.pipeline.plan import plan_for
from ayextractor.pipeline.services import services


async def replay_run(
    run: RunFolder,
    settings: Settings,
    changes: Mapping[str, Any],
    password: SecretStr | None = None,
    on_progress: OnProgress | None = None,
) -> list[StepComparison]:
    settings = _settings_of(run, settings, changes)
    async with services(settings, password) as outside:
        return await replay(
            plan_for(settings).steps,
            {"source": _source_of(run)},
            run.recording(),
            run.document.blobs,
            services=outside,
            on_progress=on_progress,
        )


async def fork_run(
    run: RunFolder,
    from_step: int | str,
    settings: Settings,
    changes: Mapping[str, Any],
    password: SecretStr | None = None,
    on_progress: OnProgress | None = None,
) -> tuple[Analysis, list[StepComparison]]:
    """Return the new run, and how its steps compare with the old one's."""
    manifest = run.manifest()
    settings = _settings_of(run, settings, changes)
    analysis = await analyze_document(
        Job(
            source=_source_of(run),
            library=run.document.root,
            settings=settings,
            path=manifest.source.path,
            document_id=manifest.document_id,
            document_type=manifest.document_type,
            overrides=settings.recorded(changes),
            password=password,
            from_run=run,
            from_step=from_step,
            on_progress=on_progress,
        )
    )
    before = run.recording().steps
    return analysis, [
        compare(name, before.get(name), module.output_hash)
        for name, module in analysis.manifest.modules.items()
    ]


def _settings_of(run: RunFolder, machine: Settings, changes: Mapping[str, Any]) -> Settings:
    """The run's own settings, whatever the environment now says, with this machine's paths."""
    known = machine.recorded()
    recorded = {name: value for name, value in run.manifest().settings.items() if name in known}
    return machine.changed({**recorded, **changes})


def _source_of(run: RunFolder) -> Source:
    blob = run.recording().inputs.get("source")
    if blob is None:
        raise StorageError(f"run {run.id} recorded no source", fix="analyse the document again")
    return Source.model_validate_json(run.document.blobs.get(blob))
