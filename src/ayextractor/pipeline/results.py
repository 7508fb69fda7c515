"""A result is read from its run's files, so a cached one equals a fresh one."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from ayextractor.core.models import (
    Argument,
    Claim,
    Concept,
    DocumentFingerprint,
    Relation,
    SessionStats,
    Theme,
)
from ayextractor.library import layout
from ayextractor.library.near_duplicates import CacheLookupResult
from ayextractor.library.run_reader import RunReader
from ayextractor.pipeline.analysis import AnalysisOutcome
from ayextractor.pipeline.plugin_kit import AgentOutput


class AnalysisResult(BaseModel):
    document_id: str
    run_id: str
    status: Literal["analyzed", "cached", "degraded"]
    title: str
    language: str
    summary: str
    themes: list[Theme]
    arguments: list[Argument] = []
    """The main claims, with the reasons that the document gives for them."""
    concepts: list[Concept]
    relations: list[Relation]
    claim_count: int
    community_count: int
    graph_path: Path
    communities_path: Path
    profiles_path: Path
    report_path: Path
    output_dir: Path
    """The document's folder, which holds `source`, `runs` and `latest`."""
    run_dir: Path
    confidence_scores: dict[str, float]
    fingerprint: DocumentFingerprint
    usage_stats: SessionStats
    warnings: list[str]
    """All that the caller should know, what is missing included."""
    missing: list[str]
    """Why the result is degraded: each entry names a step and what it left undone."""
    truncated: bool
    sampled: bool
    skipped_sections: list[str]
    filename: str
    """The file that pages and spans refer to. For a copy of a known document it is the original."""
    match: CacheLookupResult = CacheLookupResult()
    """The document that a new file was found to be a copy or a near-duplicate of."""
    agents: dict[str, AgentOutput] = {}
    """What your own agents gave, by name."""
    others: list["AnalysisResult"] = []
    """A message's attachments, or the further documents of a zip file or a mailbox."""

    def claims(self) -> list[Claim]:
        """Read the run's claims, each with its evidence."""
        return RunReader.at(self.run_dir).claims()


def result_of(analysis: AnalysisOutcome) -> AnalysisResult:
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


def _duplicate_warnings(analysis: AnalysisOutcome) -> Iterator[str]:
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
