"""The store stage: the run's own graph. The library is written to only when the run ends."""

from dataclasses import dataclass
from typing import Any

from ayextractor.core.format_version import FORMAT_VERSION
from ayextractor.core.models.graph import Edge, Entity
from ayextractor.engine.context import Context
from ayextractor.engine.module import NoConfig
from ayextractor.engine.registry import register
from ayextractor.research.stage_outputs import GraphDelta, Merged
from ayextractor.research.state import ResearchState

NODE = {"id", "canonical_name", "aliases", "layer", "entity_type", "value", "salience"}
EDGE = {"id", "source", "target", "relation_type", "original_forms", "negated", "modality"}
EDGE |= {"salience", "confidence", "claim_ids"}


@dataclass(frozen=True)
class StoreInput:
    state: ResearchState
    merge: Merged
    previous_store: GraphDelta | None


@register("store.local", version="2.1.0", label="The run's graph")
def store(data: StoreInput, config: NoConfig, ctx: Context) -> GraphDelta:
    knowledge, before = data.merge.knowledge, data.previous_store or GraphDelta()
    added = {item["id"]: item["iteration"] for item in (*before.nodes, *before.edges)}
    evidence = {claim.id: claim.evidence.model_dump() for claim in knowledge.claims}

    def dated(item: Entity | Edge) -> dict[str, Any]:
        iteration = added.get(item.id, data.state.iteration + 1)
        fields = EDGE if isinstance(item, Edge) else NODE
        return item.model_dump(mode="json", include=fields, exclude_none=True) | {
            "iteration": iteration
        }

    documents = {document.document_id: document.filename for document in knowledge.documents}
    return GraphDelta(
        graph={"format_version": FORMAT_VERSION, "documents": documents},
        nodes=list(map(dated, knowledge.entities)),
        edges=[
            dated(edge) | {"key": edge.id, "evidence": [evidence[id] for id in edge.claim_ids]}
            for edge in knowledge.edges
        ],
    )
