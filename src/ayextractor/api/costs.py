"""What an analysis would cost, and what a library has cost."""

import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import pairwise

from ayextractor.api.blocking import run_blocking
from ayextractor.api.facade import Document, as_input, job_for
from ayextractor.api.models import CostEstimate, Metadata
from ayextractor.api.places import DEFAULT_LIBRARY, FilePath, library_at
from ayextractor.config.settings import Settings
from ayextractor.core.errors import StorageError
from ayextractor.core.files import write_atomically
from ayextractor.engine.journal import Event, read_events
from ayextractor.library.layout import RunFolder, documents_in
from ayextractor.library.manifest import RunManifest
from ayextractor.models.llm.budget import one_budget
from ayextractor.models.llm.stats import GlobalStats, RunUsage, global_stats
from ayextractor.models.llm.stats_formats import as_json
from ayextractor.pipeline.previewing import preview
from ayextractor.pipeline.writers.usage import calls_in
from ayextractor.research.folder import ResearchFolder, research_in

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
    root = library_at(output)
    runs = [
        _usage(document.run(manifest.run_id), manifest)
        for document in documents_in(root)
        for manifest in document.manifests()
    ]
    runs += map(_usage_of_question, research_in(root))
    totals = global_stats(runs)
    if runs:
        with suppress(StorageError):  # a library that may only be read still has its figures
            write_atomically(root / GLOBAL_STATS, as_json(totals))
    return totals


def _usage(run: RunFolder, manifest: RunManifest) -> RunUsage:
    events = read_events(run.journal)
    index = run.path / "02_chunks" / "chunks_index.json"
    return RunUsage(
        document_id=manifest.document_id,
        document_type=manifest.document_type,
        started_at=manifest.created_at,
        duration_seconds=sum(_busy_seconds(events)),
        chunks=json.loads(index.read_bytes())["total_chunks"] if index.is_file() else 0,
        calls=calls_in(events),
    )


def _usage_of_question(run: ResearchFolder) -> RunUsage:
    events = read_events(run.journal)
    return RunUsage(
        document_id=None,
        document_type="",
        started_at=run.manifest().created,
        duration_seconds=sum(_busy_seconds(events)),
        chunks=0,
        calls=calls_in(events),
    )


def _busy_seconds(events: list[Event]) -> Iterator[float]:
    """The time between events, without the pause before each resume."""
    for before, after in pairwise(events):
        if after["event"] != "run_started":
            since, until = (datetime.fromisoformat(event["at"]) for event in (before, after))
            yield (until - since).total_seconds()
