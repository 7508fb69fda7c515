"""The runs that a library holds, and the workflow that each belongs to."""

import json
from collections.abc import Iterator, Mapping
from contextlib import AbstractAsyncContextManager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, Protocol

from pydantic import BaseModel, SecretStr

from ayextractor.config.settings import Settings
from ayextractor.core.errors import ConfigurationError
from ayextractor.core.format_version import FileDamaged
from ayextractor.core.wording import counted
from ayextractor.engine.comparison import Comparable
from ayextractor.engine.controls import swaps_before, swaps_in
from ayextractor.engine.live import Work
from ayextractor.engine.manifest import Kind
from ayextractor.engine.plan import Plan
from ayextractor.library.layout import RunFolder, documents_in, find_run
from ayextractor.library.manifest import last_finished
from ayextractor.models.llm.providers import LOCAL
from ayextractor.models.llm.routing import default_route, routes
from ayextractor.pipeline import workflow as analyses
from ayextractor.pipeline.results import AnalysisResult
from ayextractor.research import workflow as questions
from ayextractor.research.folder import RUN_ID, ResearchFolder, find_research, research_in
from ayextractor.research.outputs import AskResult, read_result

AnyRun = RunFolder | ResearchFolder
Result = AnalysisResult | AskResult


class Workflow(Protocol):
    """All that differs between an analysis and a question."""

    def plan(self, run: Any, settings: Settings) -> Plan: ...

    def inputs(self, run: Any) -> dict[str, BaseModel]: ...

    def outside(
        self, run: Any, settings: Settings, password: SecretStr | None
    ) -> AbstractAsyncContextManager[list[object]]:
        """The services that its modules ask for."""

    def work(
        self, run: Any, settings: Settings, cut: str | None, password: SecretStr | None
    ) -> Work[Result]:
        """The rest of the run, or of a fork of it that starts with the step `cut`."""

    def result(self, run: Any) -> Result: ...

    def comparable(self, run: Any) -> Comparable: ...


class RunInfo(BaseModel):
    run_id: str
    kind: Kind
    title: str
    """The file's name, or the question."""
    document_id: str | None = None
    filename: str | None = None
    status: Literal["running", "interrupted", "paused", "completed", "partial", "failed"]
    created_at: datetime
    completed_at: datetime | None
    latest: bool = False
    """Whether this is the document's current result."""
    forked_from: str | None
    """The run that it is a fork of, if the library has that."""
    forked_at: str | None
    changes: list[str]
    """The settings and modules in which a fork differs from that run."""
    imported: bool
    stopped: bool
    """Whether the user ended a question early."""
    answer: str | None
    """A finished question's short answer or, in a few words, what it has instead."""
    error: str | None
    run_dir: Path

    @property
    def is_finished(self) -> bool:
        return self.status in ("completed", "partial")


def workflow_of(run: AnyRun) -> Workflow:
    if isinstance(run, RunFolder):
        return analyses
    return questions


def open_run(root: Path, run_id: str) -> AnyRun:
    return find_research(root, run_id) if RUN_ID.fullmatch(run_id) else find_run(root, run_id)


def all_runs(root: Path) -> Iterator[RunInfo]:
    for document in documents_in(root):
        manifests = document.manifests()
        latest = last_finished(manifests)
        yield from (_info(document.run(own.run_id), own is latest) for own in manifests)
    yield from map(info_of, research_in(root))


def info_of(run: AnyRun) -> RunInfo:
    latest = run.document.latest() if isinstance(run, RunFolder) else None
    return _info(run, latest is not None and latest.run_id == run.id)


def _info(run: AnyRun, is_latest: bool) -> RunInfo:
    manifest, status = run.manifest_and_status()
    parent = _parent_of(run, manifest.forked_from) if manifest.forked_from else None
    result = None
    if isinstance(run, ResearchFolder) and manifest.is_finished:
        with suppress(FileDamaged):
            result = read_result(run)
    shared = {"kind", "document_id", "created_at", "completed_at", "error", "forked_at", "imported"}
    return RunInfo(
        **manifest.model_dump(include=shared),
        run_id=run.id,
        title=manifest.title,
        filename=manifest.title if manifest.kind == "analysis" else None,
        status=status,
        latest=is_latest,
        forked_from=parent.id if parent else None,
        changes=list(_changes(run, parent)) if parent else [],
        stopped=result is not None and result.convergence_reason == "user_stop",
        answer=_in_brief(result) if result else None,
        run_dir=run.path,
    )


def _parent_of(run: AnyRun, named: str) -> AnyRun | None:
    parent = run.document.run(named) if isinstance(run, RunFolder) else run.parent()
    return parent if parent and parent.journal.is_file() else None


def _changes(fork: AnyRun, parent: AnyRun) -> Iterator[str]:
    before, manifest = parent.manifest().settings, fork.manifest()
    for name, value in manifest.settings.items():
        if before.get(name, value) != value:
            yield f"{name.upper()}={value}"
    recording = parent.recording()
    earlier = {(r.module, *pair) for r in recording.steps.values() for pair in _pairs(r.config)}
    inherited = swaps_before(manifest.forked_at or "", recording.events)
    for swap in swaps_in(fork.events()).values():
        if swap not in inherited:
            new = (f"{k}={v}" for k, v in _pairs(swap.config) if (swap.module, k, v) not in earlier)
            yield " ".join([str(swap.module), *new])


def _pairs(config: Mapping[str, Any]) -> list[tuple[str, str]]:
    return [(name, json.dumps(value, ensure_ascii=False)) for name, value in config.items()]


def _in_brief(result: AskResult) -> str:
    if result.answered:
        return result.short_answer or counted(len(result.citations), "cited passage")
    is_cut_short = result.convergence_reason == "user_stop"
    return "Stopped before it had an answer" if is_cut_short else "Could not find an answer"


def live_settings(run: AnyRun, machine: Settings, changes: Mapping[str, Any]) -> Settings:
    """For a resume or a fork. An imported run calls only providers that the user names."""
    settings = run.settings(machine, changes)
    if run.manifest().imported:
        swapped = swaps_in(run.events()).values()
        used = _providers(settings) | {
            str(s.config.get("route", LOCAL)).split(":")[0] for s in swapped
        }
        if foreign := sorted(used - _providers(machine.changed(changes)) - {LOCAL}):
            raise ConfigurationError(
                f"run {run.id} was imported, and would call {foreign[0]}",
                fix="name that provider in your own settings, or another with --set",
            )
    return settings


def _providers(settings: Settings) -> set[str]:
    chosen = (default_route(settings), *routes(settings).values())
    return {settings.embedding_provider, *(route.provider for route in chosen)}
