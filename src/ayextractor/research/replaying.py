"""Going back to a recorded research run: to check it, or to go on from it in another way."""

from collections.abc import Mapping
from typing import Any

from ayextractor.config.settings import Settings
from ayextractor.core.errors import ConfigurationError
from ayextractor.engine.context import OnProgress
from ayextractor.engine.journal import read_events
from ayextractor.engine.replay import StepComparison, replay
from ayextractor.library.comparison import Comparable
from ayextractor.research import outputs
from ayextractor.research.folder import ResearchFolder
from ayextractor.research.knowledge import Merged
from ayextractor.research.loop import research_services
from ayextractor.research.plan import (
    FIRST_STATE,
    STAGES,
    catalog_for,
    loop_steps,
    place_of,
    step_name,
)
from ayextractor.research.state import ResearchState


def settings_of(run: ResearchFolder, machine: Settings, changes: Mapping[str, Any]) -> Settings:
    """The run's own settings, whatever the environment now says, with this machine's paths."""
    manifest, known = run.manifest(), machine.recorded_for_research()
    recorded = {name: value for name, value in manifest.settings.items() if name in known}
    budgets = [usd for usd in (manifest.budget_usd, machine.llm_budget_usd) if usd is not None]
    return machine.changed({**recorded, "llm_budget_usd": min(budgets, default=None), **changes})


async def replay_research(
    run: ResearchFolder,
    machine: Settings,
    changes: Mapping[str, Any],
    on_progress: OnProgress | None = None,
) -> list[StepComparison]:
    settings = settings_of(run, machine, {**changes, "llm_budget_usd": None})
    catalog, trail = catalog_for(settings), outputs.Trail(run, read_events(run.journal))
    changed, records = {name.lower() for name in changes}, trail.recording.steps
    steps = [
        catalog.as_recorded(step, records[step.name], changed)
        for iteration, _ in trail.loops()
        for step in loop_steps(catalog, iteration)
        if step.name in records
    ]
    inputs = {"goal": run.manifest().query.goal, FIRST_STATE: ResearchState()}
    async with research_services(run, settings) as outside:
        return await replay(
            steps, inputs, trail.recording, run.blobs, services=outside, on_progress=on_progress
        )


def cut_at(run: ResearchFolder, step: str | None, iteration: int | None) -> str:
    """The step that a fork starts with, from a step's or a stage's name, a loop, or both."""
    if step is None or step in STAGES:
        step = step_name(1 if iteration is None else iteration, step or STAGES[0])
    loop, index = place_of(step)
    before = step_name(loop, STAGES[index - 1]) if index else step_name(loop - 1, STAGES[-1])
    finished = run.recording().steps
    if (loop, index) != (1, 0) and before not in finished:
        last = max(finished, key=place_of, default="none")
        raise ConfigurationError(
            f"run {run.id} never came to {step}", fix=f"its last finished step is {last}"
        )
    return step


def comparable(run: ResearchFolder) -> Comparable:
    manifest, trail = run.manifest(), outputs.Trail(run, read_events(run.journal))
    readings = Merged.model_validate_json(trail.last("merge") or "{}").knowledge.readings
    return Comparable(
        id=run.id,
        folder=run.path,
        causes={
            "question": manifest.query.original,
            "sources": manifest.query.sources,
            "max_iterations": manifest.query.max_iterations,
            "program_version": manifest.program_version,
            **{name.upper(): value for name, value in manifest.settings.items()},
        },
        records=trail.records,
        statements=[claim.sentence for reading in readings for claim in reading.claims],
        answer=outputs.read_result(run).answer if manifest.final_state else None,
    )
