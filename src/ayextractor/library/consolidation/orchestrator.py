"""Running the passes in their order, keeping what they find, and knowing when they are due."""

import logging
import math
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from typing import Any, get_args

from cronsim import CronSim

from ayextractor.config.corpus import PassName, Trigger
from ayextractor.config.settings import Settings
from ayextractor.core.errors import ModelUnavailable
from ayextractor.core.files import writing
from ayextractor.core.models import Contradiction
from ayextractor.core.models.graph import Edge
from ayextractor.engine.context import OnProgress
from ayextractor.library import findings, index
from ayextractor.library.consolidation.contradictions import (
    all_contradictions,
    check_by_entailment,
    is_unchecked,
)
from ayextractor.library.consolidation.graph import CorpusGraph
from ayextractor.library.consolidation.inference import infer_relations
from ayextractor.library.consolidation.library_report import write_report
from ayextractor.library.consolidation.reports import ConsolidationReport, PassResult
from ayextractor.library.consolidation.topics import find_topics
from ayextractor.library.corpus import Corpus
from ayextractor.library.findings import TNode
from ayextractor.library.layout import CONSOLIDATIONS, LIBRARY_REPORT, whole_library

log = logging.getLogger(__name__)

REPORTS_KEPT = 50
ID_FORMAT = "cons_%Y%m%d_%H%M%S_%f"
LINKS = "(SELECT * FROM edges WHERE literal IS NULL)"


@contextmanager
def consolidated(root: Path, settings: Settings) -> Iterator[CorpusGraph]:
    """The graph as it is now, with what the passes add. No model runs, and nothing is kept."""
    with _copied(root, settings) as corpus:
        yield _run_passes(corpus, settings)[0]


def rewrite_report(root: Path, settings: Settings) -> None:
    with whole_library(root), consolidated(root, settings) as graph:
        write_report(graph, root / LIBRARY_REPORT)


def contradictions(
    root: Path, settings: Settings, on_progress: OnProgress | None = None
) -> list[Contradiction]:
    turn = whole_library(root) if os.access(root, os.W_OK) else nullcontext()
    with turn, _copied(root, settings) as corpus:
        if is_unchecked(corpus.db):
            check_by_entailment(root, corpus, settings, on_progress)
        return all_contradictions(corpus)


def consolidate(
    root: Path,
    settings: Settings,
    trigger: Trigger,
    on_progress: OnProgress | None = None,
    *,
    with_models: bool = True,
) -> ConsolidationReport:
    """Run the passes, and store their findings, their report and the library's report.html."""
    with whole_library(root), _copied(root, settings) as corpus:
        now = datetime.now(UTC)
        if (
            with_models
            and is_unchecked(corpus.db)
            and "contradiction" in settings.consolidator_passes
        ):
            try:
                check_by_entailment(root, corpus, settings, on_progress)
            except ModelUnavailable as error:
                log.warning("Only the exact checks looked for contradictions: %s", error)
        graph, results = _run_passes(corpus, settings, last_consolidation(root))
        stored = graph.db.execute("SELECT data FROM edges WHERE inferred")
        inferred = (Edge.model_validate_json(data) for (data,) in stored)
        found: Iterable[findings.StoredFinding] = chain(
            graph.topics.values(), inferred, graph.contradictions
        )
        with index.opened(root, write=True) as db:
            findings.replace(db, [TNode, Edge, Contradiction], found, graph.db)
        write_report(graph, root / LIBRARY_REPORT)
        report = ConsolidationReport(
            consolidation_id=now.strftime(ID_FORMAT),
            timestamp=now,
            trigger=trigger,
            passes_executed=list(results),
            results=results,
            corpus_stats={
                "total_cnodes": graph.count("nodes"),
                "total_tnodes": len(graph.topics),
                "total_xedges": graph.count(LINKS),
                "total_documents": len(graph.sources),
            },
        )
        report.write(root / CONSOLIDATIONS / f"{report.consolidation_id}.json")
        for old in _report_files(root)[:-REPORTS_KEPT]:
            with writing(old):
                old.unlink()
    return report


def after_ingestion(root: Path, settings: Settings) -> None:
    """Consolidate, if the settings ask for it after documents are added."""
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


def _report_files(root: Path) -> list[Path]:
    return sorted((root / CONSOLIDATIONS).glob("cons_*.json"))


@contextmanager
def _copied(root: Path, settings: Settings) -> Iterator[Corpus]:
    with index.private_copy(root) as db:
        yield Corpus(db, settings, decays="decay" in settings.consolidator_passes)


def _run_passes(
    corpus: Corpus, settings: Settings, since: datetime | None = None
) -> tuple[CorpusGraph, dict[str, PassResult]]:
    """Edges are flagged as they are gathered, so contradictions are looked for first."""
    chosen, started = settings.consolidator_passes, time.perf_counter()
    found = all_contradictions(corpus, exact="contradiction" in chosen)
    seconds = {"contradiction": time.perf_counter() - started}
    graph, results = CorpusGraph(corpus, found, is_unchecked(corpus.db)), {}
    for name in (name for name in get_args(PassName) if name in chosen):
        started = time.perf_counter() - seconds.get(name, 0)
        details, processed, modified = _run_pass(name, graph, settings, since)
        results[name] = PassResult(
            pass_name=name,
            duration_ms=round(1000 * (time.perf_counter() - started)),
            items_processed=processed,
            items_modified=modified,
            details=details,
        )
    return graph, results


def _run_pass(
    name: PassName, graph: CorpusGraph, settings: Settings, since: datetime | None
) -> tuple[dict[str, Any], int, int]:
    """The pass's report, and how many items it looked at and changed."""
    match name:
        case "linking":
            linked = _linked_since(graph, since.timestamp() if since else -math.inf)
            return linked, len(graph.sources), linked["documents_linked"]
        case "clustering":
            topics = find_topics(graph, settings, findings.ids(graph.db, TNode))
            return topics, graph.count("nodes"), len(graph.topics)
        case "inference":
            stated, inferred = graph.count(LINKS), infer_relations(graph)
            return inferred, stated, inferred["accepted"]
        case "decay":
            items, stale, pruned = (
                graph.count("nodes", test) + graph.count(LINKS, test)
                for test in ("1", "stale", "pruned")
            )
            return {"recalculated": items, "marked_stale": stale, "pruned": pruned}, items, stale
        case "contradiction":
            found = [each.model_dump(mode="json") for each in graph.contradictions]
            report = {"found": len(found), "unchecked": graph.unchecked, "details": found}
            return report, graph.count("claims"), len(found)


def _linked_since(graph: CorpusGraph, since: float) -> dict[str, int]:
    """Documents are linked when they are indexed, so this pass only counts."""
    counts = {}
    for name, table in (("cnodes", "nodes"), ("xedges", LINKS)):
        new = counts[f"new_{name}"] = graph.count(table, "first_seen > ?", since)
        counts[f"updated_{name}"] = graph.count(table, "last_updated > ?", since) - new
    times = (graph.corpus.record(key).analyzed_at.timestamp() for key in graph.sources)
    return counts | {"documents_linked": sum(each > since for each in times)}
