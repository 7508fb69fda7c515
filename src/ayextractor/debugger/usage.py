"""The model calls and the time of every run of a library."""

from collections.abc import Iterator
from datetime import datetime
from itertools import pairwise
from pathlib import Path

from ayextractor.conversations.store import RewritingCalls, rewriting_file
from ayextractor.debugger.runs import AnyRun
from ayextractor.engine.journal import Event
from ayextractor.library.layout import RunFolder, documents_in
from ayextractor.models.llm.stats import RunUsage
from ayextractor.models.llm.usage import calls_in
from ayextractor.research.folder import research_in
from ayextractor.review.store import table_usage


def usage_in(root: Path) -> list[RunUsage]:
    analyses = (doc.run(own.run_id) for doc in documents_in(root) for own in doc.manifests())
    return [*map(_usage, analyses), *map(_usage, research_in(root)), *table_usage(root)]


def _usage(run: AnyRun) -> RunUsage:
    events, manifest, calls = run.events(), run.manifest(), []
    if not isinstance(run, RunFolder) and (file := rewriting_file(run.root, run.id)).exists():
        calls = RewritingCalls.read(file).calls
    chunks = run.recording().steps.get("chunks")
    return RunUsage(
        document_id=manifest.document_id if manifest.kind == "analysis" else None,
        document_type=manifest.document_type if manifest.kind == "analysis" else "",
        started_at=manifest.created_at,
        duration_seconds=sum(_busy_seconds(events)),
        chunks=(chunks.volume or 0) if chunks else 0,
        calls=calls + calls_in(events),
    )


def _busy_seconds(events: list[Event]) -> Iterator[float]:
    """The time between events, without the pause before each resume."""
    for before, after in pairwise(events):
        if after["event"] != "run_started":
            since, until = (datetime.fromisoformat(event["at"]) for event in (before, after))
            yield (until - since).total_seconds()
