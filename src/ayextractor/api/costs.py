"""What an analysis would cost, and what a library has cost."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import pairwise
from typing import TYPE_CHECKING

from ayextractor.api.facade import Document, as_input, job_for
from ayextractor.api.models import Metadata
from ayextractor.api.paths import DEFAULT_LIBRARY, FilePath, library_at
from ayextractor.config.settings import Settings
from ayextractor.core.blocking import run_blocking
from ayextractor.core.errors import StorageError
from ayextractor.core.files import write_atomically
from ayextractor.engine.journal import Event
from ayextractor.library.layout import RunFolder, documents_in
from ayextractor.models.llm.budget import one_budget
from ayextractor.models.llm.stats import GlobalStats, RunUsage, global_stats
from ayextractor.models.llm.stats_formats import as_json
from ayextractor.models.llm.usage import calls_in
from ayextractor.pipeline.cost_preview import CostEstimate, preview

if TYPE_CHECKING:
    from ayextractor.research.folder import ResearchFolder

__all__ = ["estimate", "one_budget", "stats"]

GLOBAL_STATS = "global_stats.json"


def estimate(
    document: Document,
    metadata: Metadata | None = None,
    *,
    settings: Settings | None = None,
    password: str | None = None,
) -> CostEstimate:
    """The tokens and cost of a first analysis. It needs no key, calls no model, writes nothing."""
    job = job_for(as_input(document), metadata or Metadata(), settings, password=password)
    figures, warnings = run_blocking(preview(job.source, job.settings, job.password))
    return CostEstimate(**dict(figures), warnings=warnings)


def stats(output: FilePath = DEFAULT_LIBRARY) -> GlobalStats:
    """Sum the model calls of every run, finished or not, and save that as global_stats.json."""
    from ayextractor.research.folder import research_in
    from ayextractor.review.store import table_usage

    root = library_at(output)
    analyses = (doc.run(own.run_id) for doc in documents_in(root) for own in doc.manifests())
    runs = [*map(_usage, analyses), *map(_usage, research_in(root)), *table_usage(root)]
    totals = global_stats(runs)
    if runs:
        with suppress(StorageError):  # a library that may only be read still has its figures
            write_atomically(root / GLOBAL_STATS, as_json(totals))
    return totals


def _usage(run: "RunFolder | ResearchFolder") -> RunUsage:
    from ayextractor.conversations.store import RewritingCalls, rewriting_file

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
