"""`03_concepts`."""

from statistics import fmean

from pydantic import BaseModel

from ayextractor.core.iteration import grouped
from ayextractor.core.models import Claim
from ayextractor.core.models.graph import Graph
from ayextractor.graph.relations import Relations
from ayextractor.graph.taxonomy import DEFAULT_RELATION_TAXONOMY
from ayextractor.library import layout
from ayextractor.pipeline.writers.files import Files, FinishedRun, as_json, as_lines

ENTITY_FIELDS = "canonical_name aliases entity_type occurrence_count source_chunk_ids"
EDGE_FIELDS = """source_chunk_ids occurrence_count confidence original_forms qualifiers
    temporal_scope context_sentences negated claim_ids"""
Row = dict[str, object]


def concept_files(run: FinishedRun) -> Files:
    state = run.state
    yield (
        layout.CLAIMS,
        as_lines(_stored(claim, run.manifest.document_id) for claim in state.claims),
    )
    if run.manifest.prompt_hashes.get("concept_extractor"):
        rejected = run.recording.steps["claims"].discarded
        yield "03_concepts/rejected_claims.jsonl", as_lines(rejected)
    by_chunk = grouped(state.claims, lambda claim: state.chunk_map.id_at(claim.evidence.start))
    for chunk in state.chunks:
        own = by_chunk.get(chunk.id, [])
        raw = {
            "chunk_id": chunk.id,
            "extraction_model": run.manifest.llm_assignments["concept_extractor"],
            "extraction_confidence": round(fmean(c.confidence for c in own), 3) if own else 0,
            "triplets": [_raw_triplet(claim, chunk.id) for claim in own],
        }
        yield f"03_concepts/triplets_raw/triplets_{chunk.id}.json", as_json(raw)
    entities = [_fields(entity, ENTITY_FIELDS) for entity in state.entities.items]
    yield "03_concepts/entity_normalization.json", as_json(entities)
    yield "03_concepts/relation_taxonomy.json", as_json(relation_taxonomy(state.relations))
    consolidated = {"consolidation_stats": state.topics.stats, "triplets": _triplets(state.topics)}
    yield "03_concepts/triplets.json", as_json(consolidated)


def _stored(claim: Claim, document_id: str) -> Claim:
    evidence = claim.evidence.model_copy(update={"document_id": document_id})
    return claim.model_copy(update={"evidence": evidence})


def _raw_triplet(claim: Claim, chunk_id: str) -> Row:
    return {
        **_fields(claim, "subject predicate object"),
        "source_chunk_id": chunk_id,
        "confidence": claim.confidence,
        "context_sentence": claim.evidence.quote,
        "qualifiers": claim.qualifiers or None,
        **_fields(claim, "temporal_scope negated"),
        "claim_id": claim.id,
    }


def _triplets(graph: Graph) -> list[Row]:
    """The stated edges, with their ends by name."""
    names = {node.id: node.canonical_name for node in graph.nodes}
    return [
        {
            "subject": names[edge.source],
            "predicate": edge.relation_type,
            "object": names[edge.target],
        }
        | _fields(edge, EDGE_FIELDS)
        for edge in graph.edges
        if edge.claim_ids
    ]


def relation_taxonomy(relations: Relations) -> list[Row]:
    """Each relation with its verbs. The subject of an inverse one is the relation's target."""
    verbs = grouped(relations.verbs, lambda verb: relations.verbs[verb][0])
    return [
        {
            "canonical_relation": name,
            "original_forms": own,
            "category": listed.category
            if (listed := DEFAULT_RELATION_TAXONOMY.get(name))
            else "other",
            "is_directional": listed.is_directional if listed else True,
            "inverse_forms": [verb for verb in own if relations.verbs[verb][1]],
        }
        for name, own in verbs.items()
    ]


def _fields(item: BaseModel, names: str) -> Row:
    return {name: getattr(item, name) for name in names.split()}
