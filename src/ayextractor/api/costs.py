"""What an analysis would cost, what a library has cost, and whether all is ready to run."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import pairwise
from pathlib import Path

from pydantic import SecretStr

from ayextractor.api.blocking import run_blocking
from ayextractor.api.facade import Document, job_for
from ayextractor.api.models import DEFAULT_LIBRARY, DocumentInput, Metadata
from ayextractor.config.settings import Settings
from ayextractor.core.errors import ConfigurationError, StorageError
from ayextractor.core.files import write_atomically
from ayextractor.engine.journal import Event, read_events
from ayextractor.library.layout import RunFolder, documents_in
from ayextractor.library.manifest import RunManifest
from ayextractor.llm.budget import one_budget
from ayextractor.llm.stats import GlobalStats, RunUsage, global_stats
from ayextractor.llm.stats_formats import as_json
from ayextractor.pipeline.checkup import Check, checkup
from ayextractor.pipeline.estimate import Estimate, ExpectedUsage
from ayextractor.pipeline.previewing import preview
from ayextractor.pipeline.views.usage import calls_in
from ayextractor.stores.mirroring import probe_stores

__all__ = [
    "Check",
    "CostEstimate",
    "ExpectedUsage",
    "GlobalStats",
    "doctor",
    "estimate",
    "one_budget",
    "stats",
]

GLOBAL_STATS = "global_stats.json"


class CostEstimate(Estimate):
    warnings: list[str]


def estimate(
    document: Document,
    metadata: Metadata | None = None,
    *,
    settings: Settings | None = None,
    password: str | None = None,
) -> CostEstimate:
    """The tokens and cost of a first analysis. It needs no key, calls no model, writes nothing."""
    if not isinstance(document, DocumentInput):
        document = DocumentInput(content=Path(document))
    job = job_for(document, metadata or Metadata(), settings)
    secret = None if password is None else SecretStr(password)
    figures, warnings = run_blocking(preview(job.source, job.settings, secret))
    return CostEstimate(**dict(figures), warnings=warnings)


def stats(output: str | os.PathLike[str] = DEFAULT_LIBRARY) -> GlobalStats:
    """Sum the model calls of every run, finished or not, and save that as global_stats.json."""
    root = Path(output).expanduser().absolute()
    runs = [
        _usage(document.run(manifest.run_id), manifest)
        for document in documents_in(root)
        for manifest in document.manifests()
    ]
    totals = global_stats(runs)
    if runs:
        with suppress(StorageError):  # a library that may only be read still has its figures
            write_atomically(root / GLOBAL_STATS, as_json(totals))
    return totals


def doctor(
    output: str | os.PathLike[str] = DEFAULT_LIBRARY, *, settings: Settings | None = None
) -> list[Check]:
    """Check keys, models, OCR and stores, with no paid call and no download."""
    root, settings = Path(output).expanduser().absolute(), settings or Settings()
    return [*run_blocking(checkup(root, settings)), *_back_ends(root, settings)]


def _back_ends(root: Path, settings: Settings) -> list[Check]:
    try:
        problems = run_blocking(probe_stores(root, settings))
    except ConfigurationError as error:
        problems = {"back ends": str(error)}
    return [
        Check(name=name, status="problem" if problem else "ok", detail=problem or "it answers")
        for name, problem in problems.items()
    ]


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


def _busy_seconds(events: list[Event]) -> Iterator[float]:
    """The time between events, without the pause before each resume."""
    for before, after in pairwise(events):
        if after["event"] != "run_started":
            since, until = (datetime.fromisoformat(event["at"]) for event in (before, after))
            yield (until - since).total_seconds()
