"""`04_synthesis`, apart from the statistics."""

from pathlib import PurePath
from typing import Any

from ayextractor.core.models import Concept, Relation
from ayextractor.core.models.related import RelatedDocument
from ayextractor.graph.export import exporter_named, stamped
from ayextractor.library import layout
from ayextractor.pipeline.state import PipelineState
from ayextractor.pipeline.writers.files import Files, FinishedRun, as_json


def synthesis_files(run: FinishedRun) -> Files:
    state = run.state
    yield "04_synthesis/themes.json", as_json(state.revision.themes)
    yield layout.COMMUNITIES, as_json(state.communities)
    yield layout.COMMUNITY_SUMMARIES, as_json(state.community_summaries)
    yield layout.PROFILES, as_json(state.profiles.entities)
    yield layout.RELATION_PROFILES, as_json(state.profiles.relations)
    yield "04_synthesis/confidence.json", as_json(state.confidence)
    if state.critique.strictness:
        rewritten = {"rewritten": state.revision != state.synthesis}
        yield "04_synthesis/critic_report.json", as_json(dict(state.critique) | rewritten)
    yield layout.FINAL_ANALYSIS, as_json(_final_analysis(state))
    if run.wants_text:
        yield "04_synthesis/final_analysis.txt", state.revision.final_analysis
    yield from _graph_files(run)


def _graph_files(run: FinishedRun) -> Files:
    from ayextractor.report.page import render_report

    state, manifest = run.state, run.manifest
    graph = stamped(
        state.topics,
        manifest.document_id,
        manifest.run_id,
        manifest.created_at,
        manifest.pipeline_version,
    )
    for name in dict.fromkeys(["json", *run.settings.graph_export_formats]):
        exporter = exporter_named(name)
        yield f"04_synthesis/graph{exporter.file_extension}", exporter.render(graph)
    document = state.document
    facts = {
        "pages": f"{len(document.pages):,}" if document.pages else "",
        "words": f"{len(document.raw_text.split()):,}",
        "run": manifest.run_id,
    }
    report = render_report(
        title=_title(state),
        filename=manifest.source.filename,
        language=document.language,
        summary=_summary(state),
        themes=state.revision.themes,
        arguments=state.revision.arguments,
        graph=state.topics,
        claims=state.claims,
        sections=document.structure.sections,
        warnings=manifest.missing + manifest.warnings,
        facts={label: value for label, value in facts.items() if value},
    )
    yield layout.REPORT, report


def _final_analysis(state: PipelineState) -> dict[str, Any]:
    document, confidence = state.document, state.confidence
    names = {node.id: node.canonical_name for node in state.topics.nodes}
    return {
        "title": _title(state),
        "language": document.language,
        "summary": _summary(state),
        "themes": state.revision.themes,
        "arguments": state.revision.arguments,
        "concepts": _concepts(state),
        "relations": [
            Relation(
                source=names[edge.source],
                relation_type=edge.relation_type,
                target=names[edge.target],
                weight=edge.confidence,
                negated=edge.negated,
                claim_ids=edge.claim_ids,
            )
            for edge in state.topics.edges
            if edge.claim_ids
        ],
        "related_documents": list(map(_related, state.revision.related)),
        "claim_count": len(state.claims),
        "community_count": sum(c.parent_id is None for c in state.communities.communities),
        "confidence": confidence.overall,
        "confidence_scores": {**confidence.agents, "overall": confidence.overall},
        "truncated": document.truncated,
        "sampled": document.sampled,
        "skipped_sections": document.skipped_sections,
    }


def _title(state: PipelineState) -> str:
    return state.document.title or PurePath(state.source.filename).stem


def _summary(state: PipelineState) -> str:
    return state.revision.summary or state.dense_summary.summary


def _concepts(state: PipelineState) -> list[Concept]:
    profiles = {p.canonical_name: p.profile_text for p in state.profiles.entities}
    claims = {claim.id: claim for claim in state.claims}
    concepts = []
    for node in state.topics.entities:
        about = profiles.get(node.canonical_name) or "".join(
            claims[claim_id].sentence for claim_id in node.claim_ids[:1]
        )
        description = f"{node.entity_type}: {about}" if about else node.entity_type
        concepts.append(
            Concept(name=node.canonical_name, description=description, aliases=node.aliases)
        )
    return concepts


def _related(document: RelatedDocument) -> dict[str, object]:
    names = document.model_dump(include={"document_id", "filename"})
    sides = (each.sides for each in document.disagreements)
    quotes = [names | {"quote": own.quote, "other_quote": other.quote} for own, other in sides]
    return dict(document) | {"disagreements": quotes}
