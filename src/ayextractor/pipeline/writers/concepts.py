"""`03_concepts`."""

from statistics import fmean

from ayextractor.core.models import Claim, QualifiedTriplet
from ayextractor.engine.recording import Recording
from ayextractor.graph.edges import triplets_of
from ayextractor.library import layout
from ayextractor.pipeline.writers.files import Files, FinishedRun, as_json, as_lines


def concept_files(run: FinishedRun) -> Files:
    state = run.state
    yield (
        layout.CLAIMS,
        as_lines(_stored(claim, run.manifest.document_id) for claim in state.claims),
    )
    if run.manifest.prompt_hashes.get("concept_extractor"):
        rejected = Recording(run.manifest.run_id, run.events).steps["claims"].discarded
        yield "03_concepts/rejected_claims.jsonl", as_lines(rejected)
    triplets: dict[str, list[QualifiedTriplet]] = {chunk.id: [] for chunk in state.chunks}
    for claim in state.claims:
        chunk_id = state.chunk_map.id_at(claim.evidence.start)
        triplets[chunk_id].append(_triplet(claim, chunk_id))
    for chunk_id, own in triplets.items():
        raw = {
            "chunk_id": chunk_id,
            "extraction_model": run.manifest.llm_assignments["concept_extractor"],
            "extraction_confidence": round(fmean(t.confidence for t in own), 3) if own else 0,
            "triplets": own,
        }
        yield f"03_concepts/triplets_raw/triplets_{chunk_id}.json", as_json(raw)
    yield "03_concepts/entity_normalization.json", as_json(state.entities.normalizations())
    yield "03_concepts/relation_taxonomy.json", as_json(state.relations.entries)
    consolidated = {
        "consolidation_stats": state.topics.stats,
        "triplets": triplets_of(state.topics),
    }
    yield "03_concepts/triplets.json", as_json(consolidated)


def _stored(claim: Claim, document_id: str) -> Claim:
    evidence = claim.evidence.model_copy(update={"document_id": document_id})
    return claim.model_copy(update={"evidence": evidence})


def _triplet(claim: Claim, chunk_id: str) -> QualifiedTriplet:
    return QualifiedTriplet(
        subject=claim.subject,
        predicate=claim.predicate,
        object=claim.object,
        source_chunk_id=chunk_id,
        confidence=claim.confidence,
        context_sentence=claim.evidence.quote,
        qualifiers=claim.qualifiers or None,
        temporal_scope=claim.temporal_scope,
        negated=claim.negated,
        claim_id=claim.id,
    )
