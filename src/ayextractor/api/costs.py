"""What an analysis would cost, and what a library has cost."""

from contextlib import suppress

from ayextractor.api.models import Metadata
from ayextractor.config.settings import Settings
from ayextractor.core.blocking import run_blocking
from ayextractor.core.errors import StorageError
from ayextractor.core.files import write_atomically
from ayextractor.core.paths import FilePath
from ayextractor.library.layout import DEFAULT_LIBRARY, library_at
from ayextractor.models.llm.stats import GlobalStats, global_stats
from ayextractor.models.llm.stats_formats import as_json
from ayextractor.pipeline.cost_preview import CostEstimate, preview
from ayextractor.pipeline.inputs import Document, job_for

GLOBAL_STATS = "global_stats.json"


def estimate(
    document: Document,
    metadata: Metadata | None = None,
    *,
    settings: Settings | None = None,
    password: str | None = None,
) -> CostEstimate:
    """The tokens and cost of a first analysis. It needs no key, calls no model, writes nothing."""
    job = job_for(document, metadata or Metadata(), settings, password=password)
    figures, warnings = run_blocking(preview(job.source, job.settings, job.password))
    return CostEstimate(**dict(figures), warnings=warnings)


def stats(output: FilePath = DEFAULT_LIBRARY) -> GlobalStats:
    """Sum the model calls of every run, finished or not, and save that as global_stats.json."""
    from ayextractor.debugger.usage import usage_in

    root = library_at(output)
    totals = global_stats(runs := usage_in(root))
    if runs:
        with suppress(StorageError):  # a library that may only be read still has its figures
            write_atomically(root / GLOBAL_STATS, as_json(totals))
    return totals
