"""A result is read from its run's files, so a cached one equals a fresh one."""

from collections.abc import Iterator

from ayextractor.api.models import AnalysisResult, DocumentDetails, NearDuplicate
from ayextractor.config.settings import Settings
from ayextractor.library import fingerprint_table, index, layout
from ayextractor.library.layout import DocumentFolder
from ayextractor.library.lookup import NotInLibrary
from ayextractor.library.near_duplicates import compare
from ayextractor.library.run_reader import RunReader
from ayextractor.pipeline.analysis import Analysis
from ayextractor.pipeline.plugin_kit.base_agent import AgentOutput


def result_of(analysis: Analysis) -> AnalysisResult:
    folder, manifest = analysis.run.path, analysis.manifest
    reader = RunReader(analysis.run)
    return AnalysisResult(
        **dict(reader.final_analysis()),
        document_id=manifest.document_id,
        run_id=manifest.run_id,
        status=analysis.status,
        graph_path=folder / layout.GRAPH,
        communities_path=folder / layout.COMMUNITIES,
        profiles_path=folder / layout.PROFILES,
        report_path=folder / layout.REPORT,
        output_dir=analysis.run.document.path,
        run_dir=folder,
        fingerprint=reader.fingerprint(),
        usage_stats=reader.usage(),
        warnings=[*analysis.missing, *manifest.warnings, *_duplicate_warnings(analysis)],
        filename=manifest.source.filename,
        match=analysis.match,
        agents=reader.agent_outputs(AgentOutput),
        missing=analysis.missing,
    )


def details_of(document: DocumentFolder, settings: Settings) -> DocumentDetails:
    with index.opened(document.root) as db:
        record, entry = index.record_of(db, document.id), fingerprint_table.get(db, document.id)
        if record is None or entry is None:
            raise NotInLibrary(f"document {document.id} has just been removed")
        others = list(fingerprint_table.candidates(db, entry.fingerprint))
    run = document.run(record.run_id)
    manifest = run.manifest()
    overview = RunReader(run).overview()
    return DocumentDetails(
        **record.model_dump(),
        summary=overview.summary,
        themes=overview.themes,
        warnings=manifest.missing + manifest.warnings,
        near_duplicates=[
            NearDuplicate(document_id=other.document_id, level=like.level, similarity=like.score)
            for other in others
            if other != entry and (like := compare(entry.fingerprint, other.fingerprint, settings))
        ],
        run_dir=run.path,
        report_path=run.path / layout.REPORT,
    )


def _duplicate_warnings(analysis: Analysis) -> Iterator[str]:
    match, source = analysis.match, analysis.manifest.source
    is_near = match.matched_entry is not None and not match.is_reusable
    if analysis.is_copy:
        relation = "is a near-duplicate of" if is_near else "has the same content as"
        original = source.path or source.filename
        yield f"it {relation} {original}; the result's pages and spans refer to that file"
    elif match.matched_entry and is_near:
        yield (
            f"it is a near-duplicate of document {match.matched_entry.document_id}, "
            "so the two count as one source"
        )
