"""What a debugger shows of a run. All of it is read from the journal."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

from pydantic import BaseModel

from ayextractor.core.format_version import FileDamaged
from ayextractor.core.models import LLMCallRecord
from ayextractor.debugger.runs import AnyRun, RunInfo
from ayextractor.engine import controls
from ayextractor.engine.catalog import Catalog, Swap
from ayextractor.engine.context import Progress
from ayextractor.engine.controls import SavedState, UserPrompt, WrongMoment
from ayextractor.engine.journal import Event
from ayextractor.engine.live import LiveState
from ayextractor.engine.module import Step
from ayextractor.engine.plan import Plan
from ayextractor.engine.recording import Recording
from ayextractor.engine.registry import secret_variables
from ayextractor.models.llm.usage import calls_in, step_of, total_cost
from ayextractor.research.folder import ResearchFolder
from ayextractor.research.history import RunHistory, reason_after
from ayextractor.research.outputs import AskResult, read_result
from ayextractor.research.plan import stage_of
from ayextractor.research.state import ResearchState

StepState = Literal["waiting", "paused", "running", "done", "reused", "failed"]


class StepView(BaseModel):
    name: str
    stage: str
    label: str
    module: str
    config: dict[str, Any]
    swapped: bool
    state: StepState
    inputs: dict[str, str]
    """The step or run input behind each field that it reads."""
    volume: int | None = None
    done: int = 0
    total: int | None = None
    seconds: float | None = None
    cost_usd: float | None = 0
    warnings: list[str] = []
    errors: list[str] = []


class LoopView(BaseModel):
    """One loop of a research run, or one phase of an analysis."""

    number: int
    reason: str
    """Why the loop was run, or the phase's name."""
    steps: list[StepView]
    state: ResearchState | None = None
    """What the reasoner made of the loop."""


class RunView(RunInfo):
    live: bool
    """Whether this process is running it."""
    stages: list[str]
    loops: list[LoopView]
    sources: list[str] = []
    max_iterations: int | None = None
    budget_usd: float | None = None
    cost_usd: float | None
    breakpoints: list[str]
    swaps: list[Swap]
    paused_at: str | None
    prompt: UserPrompt | None
    saved: list[SavedState]
    result: AskResult | None = None
    seq: int
    """The number of events so far."""


class ModuleChoice(BaseModel):
    id: str
    label: str
    version: str
    chosen: bool
    """Whether the stage will next run with it."""
    config_schema: dict[str, Any]
    defaults: dict[str, Any]
    """What the settings give its config."""
    config: dict[str, Any]
    """The same, with what has been swapped."""
    secrets: dict[str, str]
    """The environment variable behind each secret field. Their values are never shown."""


class ModelCall(BaseModel):
    name: str
    agent: str
    route: str
    system: str
    user: str
    reply: str | None
    error: str | None
    attempts: list[LLMCallRecord]
    """Tokens, latency and cost. There are none if a cache or an earlier run had the reply."""


def view_of(
    run: AnyRun, info: RunInfo, events: Sequence[Event], plan: Plan, live: LiveState | None
) -> RunView:
    view = RunView(
        **dict(info),
        live=live is not None,
        stages=list(plan.catalog.stages),
        loops=[],
        cost_usd=total_cost(calls_in(events)),
        breakpoints=controls.breakpoints_in(events),
        swaps=list(controls.swaps_in(events).values()),
        paused_at=live.paused_at if live else None,
        prompt=live.prompt if live else None,
        saved=controls.saved_in(events),
        seq=len(events),
    )
    if live:
        view.status = "running" if live.is_working else "paused"
    elif not view.is_finished and (step := controls.waiting_at(events)):
        view.status, view.error, view.paused_at = "paused", None, step
    recording = run.recording(events)
    steps = _StepViews(view, recording, plan.catalog, live.progress if live else {})
    if isinstance(run, ResearchFolder) and isinstance(recording, RunHistory):
        _add_loops(view, run, recording, plan, steps)
        return view
    for number, (name, planned) in enumerate(plan.phases.items(), 1):
        phase = name.partition("_")[2]
        view.loops.append(LoopView(number=number, reason=phase, steps=list(map(steps.of, planned))))
    return view


def choices_for(stage: str, catalog: Catalog, swaps: Mapping[str, Swap]) -> Iterator[ModuleChoice]:
    swap = swaps.get(stage) or Swap(stage=stage, module=catalog.option(stage).module.id)
    for id, option in catalog.options(stage).items():
        model = option.module.config_model
        secrets = secret_variables(id, model)
        known = model.model_construct(**option.values).model_dump(mode="json", warnings=False)
        defaults = {name: value for name, value in known.items() if name not in secrets}
        yield ModuleChoice(
            id=id,
            label=option.module.label,
            version=option.module.version,
            chosen=id == swap.module,
            config_schema=model.model_json_schema(),
            defaults=defaults,
            config=defaults | swap.config if id == swap.module else defaults,
            secrets=secrets,
        )


def output_of(step: str, recording: Recording, catalog: Catalog) -> Any:
    named = [each for each in recording.steps.values() if step in (each.step, stage_of(each.step))]
    if step in recording.inputs:
        value = recording.input(step, object)
    elif named:
        name = named[-1].step
        option = catalog.options(stage_of(name)).get(named[-1].module)
        try:
            value = recording.output(name, option.module.returns if option else object)
        except FileDamaged:
            value = recording.output(name, object)
    else:
        raise WrongMoment(f"run {recording.run_id} has not finished a step {step!r}")
    if value is None:
        raise FileDamaged(
            f"the value of {step} in run {recording.run_id} is lost", fix="make the run again"
        )
    return value


def calls_of(step: str, recording: Recording) -> Iterator[ModelCall]:
    attempts: dict[str | None, list[LLMCallRecord]] = defaultdict(list)
    for event in recording.events:
        if event["event"] == "llm_call":
            attempts[event.get("effect")] += calls_in([event])
    for key, effect in recording.effects_of[step].items():
        if effect.kind == "llm" and (prompt := recording.read(effect.shown, dict[str, str])):
            reply = recording.read(effect.blob, bytes)
            yield ModelCall(
                **prompt,
                reply=None if reply is None else reply.decode(),
                error=effect.failure["cause"] if effect.failure else None,
                attempts=[call for call in attempts[key] if step_of(call) == step],
            )


class _StepViews:
    """Shows a planned step as it ran, as it runs, or as it would run now."""

    def __init__(
        self, run: RunView, recording: Recording, catalog: Catalog, progress: Mapping[str, Progress]
    ) -> None:
        events = recording.events
        self._run, self._catalog, self._progress = run, catalog, progress
        self._swaps = {swap.stage: swap for swap in run.swaps}
        self._records = recording.steps
        self._calls: dict[str, list[LLMCallRecord]] = defaultdict(list)
        for call in calls_in(events):
            self._calls[step_of(call)].append(call)
        self._started: set[str] = set()
        for event in events:
            if event["event"] in ("restart", "run_started"):
                self._started.clear()
            elif event["event"] == "step_started":
                self._started.add(event["step"])

    def of(self, step: Step) -> StepView:
        record, swap = self._records.get(step.name), self._swaps.get(step.stage)
        if record:
            module, config, inputs = record.module, record.config, record.inputs
        else:
            module, config, inputs = step.module.id, step.signature[2], step.inputs
            if swap and swap.module:
                config = (config if swap.module == module else {}) | swap.config
                module = swap.module
        is_planned = module == step.module.id
        option = None if is_planned else self._catalog.options(step.stage).get(module)
        view = StepView(
            name=step.name,
            stage=step.stage,
            label=step.module.label if is_planned else option.module.label if option else module,
            module=module,
            config=config,
            swapped=record.swapped if record else swap is not None,
            state=self._state(step.name),
            inputs=inputs,
            cost_usd=total_cost(self._calls[step.name]),
        )
        if record:
            view.volume, view.seconds = record.volume, record.seconds
            view.warnings = record.warnings
            view.errors = [part.message for part in record.missing]
        elif view.state == "failed":
            view.errors = [self._run.error or ""]
        elif view.state == "running" and (progress := self._progress.get(step.name)):
            view.done, view.total = progress.done, progress.total
        return view

    def _state(self, name: str) -> StepState:
        if record := self._records.get(name):
            return "failed" if record.failed else "reused" if record.carried_from else "done"
        if name == self._run.paused_at:
            return "paused"
        match self._run.status:
            case "running" | "paused" | "failed" as status if name in self._started:
                return status
        return "waiting"


def _add_loops(
    view: RunView, run: ResearchFolder, history: RunHistory, plan: Plan, steps: _StepViews
) -> None:
    manifest, begun = run.manifest(), {number for number, _ in history.loops()}
    view.sources, view.max_iterations = manifest.goal.sources, manifest.goal.max_iterations
    view.budget_usd = manifest.budget_usd
    view.result = read_result(run) if view.is_finished else None
    before = None
    for number, planned in enumerate(plan.phases.values(), 1):
        views, state = list(map(steps.of, planned)), history.state_after(number)
        reason, before = reason_after(before), state
        view.loops.append(LoopView(number=number, reason=reason, steps=views, state=state))
        goes_on = state and state.decision and state.decision.action != "stop"
        if number + 1 not in begun and (view.is_finished or not goes_on):
            break
