"""The store stage: the run's own graph. The library is written to only when the run ends."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from ayextractor.core.format_version import FORMAT_VERSION
from ayextractor.core.hashing import typed_id
from ayextractor.core.models import Claim
from ayextractor.core.models.graph import ENTITY_LAYER, EVIDENCE_LAYER
from ayextractor.engine.context import Context
from ayextractor.engine.module import NoConfig
from ayextractor.engine.registry import register
from ayextractor.graph.relations import normalize_relations
from ayextractor.research.knowledge import Entity, Fact, Merged
from ayextractor.research.material import GraphDelta
from ayextractor.research.state import ResearchState

Item = dict[str, Any]


@dataclass(frozen=True)
class Learnt:
    state: ResearchState
    merge: Merged
    previous_store: GraphDelta | None


@register("store.local", version="1.0.0", label="The run's graph")
def store(data: Learnt, config: NoConfig, ctx: Context) -> GraphDelta:
    """Its edges are the facts that link an entity to another, or to a value."""
    knowledge = data.merge.knowledge
    claims = {(each.excerpt_id, c.id): c for each in knowledge.readings for c in each.claims}
    entities = {entity.name: entity for entity in knowledge.entities}
    relations = normalize_relations(list(claims.values()), extensible=True)
    nodes = {_id_of(entity): _node(entity) for entity in entities.values() if entity.proper}
    stated: defaultdict[tuple[str, str, str, bool], list[tuple[Fact, Claim]]] = defaultdict(list)
    for fact in knowledge.facts:
        said = [claims[ref.excerpt_id, ref.claim_id] for ref in fact.claims]
        subject = _node(entities[fact.subject]) if fact.subject in entities else None
        other = _node(entities[fact.object]) if fact.object in entities else None
        value = None if other else _value(fact, said[0])
        if subject and (end := other or value) and end["id"] != subject["id"]:
            nodes |= {subject["id"]: subject, end["id"]: end}
            relation, swap = relations.of(said[0])
            source, target = (end, subject) if swap and other else (subject, end)
            name = "has_attribute" if swap and value else relation
            stated[source["id"], name, target["id"], fact.negated] += ((fact, c) for c in said)

    before = data.previous_store or GraphDelta()
    added = {item["id"]: item["iteration"] for item in (*before.nodes, *before.edges)}

    def dated(item: Item) -> Item:
        return item | {"iteration": added.get(item["id"], data.state.iteration + 1)}

    documents = {document.document_id: document.filename for document in knowledge.documents}
    return GraphDelta(
        graph={"format_version": FORMAT_VERSION, "documents": documents},
        nodes=list(map(dated, nodes.values())),
        edges=[dated(_edge(*ends, said)) for ends, said in stated.items()],
    )


def _id_of(entity: Entity) -> str:
    return typed_id("entity", entity.name)


def _node(entity: Entity) -> Item:
    return {
        "id": _id_of(entity),
        "canonical_name": entity.name,
        "aliases": entity.aliases,
        "layer": ENTITY_LAYER,
        "entity_type": entity.entity_type,
        "proper": entity.proper,
        "occurrence_count": entity.mentions,
        "document_ids": entity.document_ids,
    }


def _value(fact: Fact, claim: Claim) -> Item | None:
    if claim.value is None:
        return None
    return {
        "id": typed_id("value", fact.subject, claim.value.attribute, claim.value.text),
        "canonical_name": claim.value.text,
        "aliases": [],
        "layer": EVIDENCE_LAYER,
        "entity_type": "value",
        "value": claim.value.model_dump(),
    }


def _edge(
    source: str, relation: str, target: str, negated: bool, said: list[tuple[Fact, Claim]]
) -> Item:
    id = typed_id("edge", source, relation, target, negated)
    return {
        "id": id,
        "key": id,
        "source": source,
        "target": target,
        "relation_type": relation,
        "negated": negated,
        "confidence": max(fact.confidence for fact, _ in said),
        "corroboration": max(fact.sources for fact, _ in said),
        "claim_ids": [claim.id for _, claim in said],
        "evidence": [claim.evidence.model_dump() for _, claim in said],
    }
