"""Running the passes in their order, keeping what they find, and knowing when they are due."""

import logging
import os
import time
from collections.abc import Collection, Sequence
from contextlib import nullcontext
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple, get_args

from cronsim import CronSim
from pydantic import BaseModel

from ayextractor.config.corpus import PassName, Trigger
from ayextractor.config.settings import Settings
from ayextractor.core.errors import ModelUnavailable
from ayextractor.core.files import writing
from ayextractor.core.models import Contradiction
from ayextractor.core.models.graph import Edge, Supported
from ayextractor.engine.context import OnProgress
from ayextractor.library import findings, index
from ayextractor.library.consolidation.contradictions import (
    check_by_entailment,
    detect_contradictions,
    load_verdicts,
)
from ayextractor.library.consolidation.decay import apply_decay
from ayextractor.library.consolidation.inference import infer_relations
from ayextractor.library.consolidation.library_report import write_report
from ayextractor.library.consolidation.reports import ConsolidationReport, LinkingReport, PassResult
from ayextractor.library.consolidation.topics import cluster_corpus
from ayextractor.library.corpus import Corpus, TNode
from ayextractor.library.corpus_reader import read_corpus
from ayextractor.library.layout import CONSOLIDATIONS, LIBRARY_REPORT, whole_library

log = logging.getLogger(__name__)

REPORTS_KEPT = 50
ID_FORMAT = "cons_%Y%m%d_%H%M%S_%f"


class _Before(NamedTuple):
    """What the last consolidation left."""

    at: datetime | None = None
    topics: Collection[str] = ()


def consolidated(root: Path, settings: Settings) -> Corpus:
    """The corpus as it is now, with what the passes add. No model runs, and nothing is written."""
    corpus = _read(root, settings)
    _run_passes(corpus, settings, _Before())
    return corpus


def rewrite_report(root: Path, settings: Settings) -> None:
    with whole_library(root):
        write_report(consolidated(root, settings), root / LIBRARY_REPORT)


def contradictions(
    root: Path, settings: Settings, on_progress: OnProgress | None = None
) -> list[Contradiction]:
    with whole_library(root) if os.access(root, os.W_OK) else nullcontext():
        corpus = _read(root, settings)
        if corpus.unchecked:
            check_by_entailment(root, corpus, settings, on_progress)
    return detect_contradictions(corpus).details


def consolidate(
    root: Path,
    settings: Settings,
    trigger: Trigger,
    on_progress: OnProgress | None = None,
    *,
    with_models: bool = True,
) -> ConsolidationReport:
    """Run the passes, and store their findings, their report and the library's report.html."""
    with whole_library(root):
        now, corpus = datetime.now(UTC), _read(root, settings)
        with index.opened(root) as db:
            before = _Before(last_consolidation(root), findings.ids(db, TNode))
        if with_models and corpus.unchecked and "contradiction" in settings.consolidator_passes:
            try:
                check_by_entailment(root, corpus, settings, on_progress)
            except ModelUnavailable as error:
                log.warning("Only the exact checks looked for contradictions: %s", error)
        results = _run_passes(corpus, settings, before)
        inferred = [edge for edge in corpus.xedges.values() if edge.inferred]
        with index.opened(root, write=True) as db:
            found: list[findings.StoredFinding] = [*corpus.tnodes.values(), *inferred]
            found += corpus.contradictions
            findings.replace(db, [TNode, Edge, Contradiction], found, corpus.documents.values())
        write_report(corpus, root / LIBRARY_REPORT)
        report = ConsolidationReport(
            consolidation_id=now.strftime(ID_FORMAT),
            timestamp=now,
            trigger=trigger,
            passes_executed=list(results),
            results=results,
            corpus_stats={
                "total_cnodes": len(corpus.cnodes),
                "total_tnodes": len(corpus.tnodes),
                "total_xedges": len(corpus.xedges),
                "total_documents": len(corpus.documents),
            },
        )
        report.write(root / CONSOLIDATIONS / f"{report.consolidation_id}.json")
        for old in _report_files(root)[:-REPORTS_KEPT]:
            with writing(old):
                old.unlink()
    return report


def after_ingestion(root: Path, settings: Settings) -> None:
    """Consolidate, if the settings ask for it now that documents have landed."""
    trigger = settings.consolidator_trigger
    if not settings.consolidator_enabled or trigger == "manual":
        return
    if trigger == "on_ingestion" or next_due(root, settings) <= datetime.now(UTC):
        consolidate(root, settings, trigger, with_models=False)


def next_due(root: Path, settings: Settings) -> datetime:
    """The schedule's first time after the last consolidation; now, if there has been none."""
    last = last_consolidation(root)
    if last is None:
        return datetime.now(UTC)
    local = last.astimezone().replace(tzinfo=None)
    return next(CronSim(settings.consolidator_schedule, local)).astimezone(UTC)


def last_consolidation(root: Path) -> datetime | None:
    files = _report_files(root)
    return ConsolidationReport.read(files[-1]).timestamp if files else None


def _read(root: Path, settings: Settings) -> Corpus:
    with index.opened(root) as db:
        corpus = read_corpus(db, settings)
        load_verdicts(db, corpus)
    return corpus


def _report_files(root: Path) -> list[Path]:
    return sorted((root / CONSOLIDATIONS).glob("cons_*.json"))


def _run_passes(corpus: Corpus, settings: Settings, before: _Before) -> dict[str, PassResult]:
    results = {}
    for name in get_args(PassName):
        if name in settings.consolidator_passes:
            started = time.perf_counter()
            report, processed, modified = _run_pass(name, corpus, settings, before)
            results[name] = PassResult(
                pass_name=name,
                duration_ms=round(1000 * (time.perf_counter() - started)),
                items_processed=processed,
                items_modified=modified,
                details=report.model_dump(mode="json"),
            )
    return results


def _run_pass(
    name: PassName, corpus: Corpus, settings: Settings, before: _Before
) -> tuple[BaseModel, int, int]:
    """The pass's report, and how many items it looked at and changed."""
    match name:
        case "linking":
            linked = _linked_since(corpus, before.at)
            return linked, len(corpus.documents), linked.documents_linked
        case "clustering":
            topics = cluster_corpus(
                corpus,
                settings.consolidator_cluster_min_size,
                settings.community_detection_seed,
                resolution=settings.community_detection_resolution,
                known=before.topics,
            )
            return topics, len(corpus.cnodes), len(corpus.tnodes)
        case "inference":
            inferred = infer_relations(
                corpus,
                settings.consolidator_inference_min_confidence,
                discount=settings.consolidator_inference_discount,
            )
            return inferred, len(corpus.xedges) - inferred.accepted, inferred.accepted
        case "decay":
            decayed = apply_decay(
                corpus,
                settings.consolidator_decay_halflife_days,
                settings.consolidator_prune_threshold,
            )
            return decayed, decayed.recalculated, decayed.marked_stale
        case "contradiction":
            flagged = detect_contradictions(corpus)
            return flagged, len(corpus.citations), flagged.found


def _linked_since(corpus: Corpus, since: datetime | None) -> LinkingReport:
    """Documents are linked as they land, so all that is left to do is to count."""

    def is_recent(time: datetime) -> bool:
        return since is None or time > since

    def counts(items: Sequence[Supported]) -> tuple[int, int]:
        new = sum(is_recent(item.first_seen_at) for item in items)
        return new, sum(is_recent(item.last_updated_at) for item in items) - new

    nodes, edges = counts([*corpus.cnodes.values()]), counts([*corpus.xedges.values()])
    return LinkingReport(
        new_cnodes=nodes[0],
        updated_cnodes=nodes[1],
        new_xedges=edges[0],
        updated_xedges=edges[1],
        documents_linked=sum(is_recent(d.analyzed_at) for d in corpus.documents.values()),
    )
