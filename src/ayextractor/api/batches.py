"""Running a batch, then setting missing files aside, consolidating and updating back ends."""

from collections.abc import Callable, Collection
from pathlib import Path

from ayextractor.api.models import BatchProgress
from ayextractor.api.removal import take_out
from ayextractor.batch.models import BatchResult, ScanEntry
from ayextractor.batch.scanner import Batch, scan
from ayextractor.core.blocking import run_blocking
from ayextractor.core.errors import ConfigurationError
from ayextractor.library import curation
from ayextractor.library.consolidation.orchestrator import after_ingestion
from ayextractor.library.layout import DocumentFolder
from ayextractor.library.stores.sync import mirror_library
from ayextractor.pipeline.analysis import AnalysisOutcome
from ayextractor.pipeline.plugin_kit.registry import check_workers_have_the_agents
from ayextractor.pipeline.results import result_of


def run_batch(
    folder: Path,
    batch: Batch,
    tags: Collection[str],
    only: Callable[[Path], bool] | None,
    on_progress: Callable[[BatchProgress], None] | None,
) -> BatchResult:
    root, settings = batch.library, batch.settings
    if batch.workers is not None and batch.workers < 1:
        raise ConfigurationError("a batch needs at least one worker")
    check_workers_have_the_agents(settings.agent_registry)

    def finish(entry: ScanEntry, analysis: AnalysisOutcome | None, total: int) -> None:
        if analysis:
            curation.retag(analysis.run.document, tags)
        if on_progress:
            on_progress(BatchProgress(entry, result_of(analysis) if analysis else None, total))

    result = scan(folder, batch, finish, only)
    if gone := [DocumentFolder(root, each.document_id) for each in result.set_aside]:
        taken = take_out(root, settings, gone, set_aside=True)
        result.missing += [problem for each in taken for problem in each.missing]
    if result.processed or gone:
        after_ingestion(root, settings)
    if root.is_dir():
        result.missing += run_blocking(mirror_library(root, settings))
    return result
