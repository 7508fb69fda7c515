"""The merge stage: what this loop has read joins what the run already knows."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from ayextractor.config.settings import Settings
from ayextractor.core.hashing import typed_id
from ayextractor.core.models.graph import Edge, Entity, Graph
from ayextractor.engine.context import Context
from ayextractor.engine.module import NoConfig
from ayextractor.engine.registry import register
from ayextractor.research.llm.config import RouteConfig
from ayextractor.research.llm.entity_matching import JUDGED_SAME, judge_pairs
from ayextractor.research.sources.graph import contradictions_in, entities_known
from ayextractor.research.stage_outputs import Extracted, Ingested, Knowledge, Merge, Merged, union


@dataclass(frozen=True)
class MergeInput:
    ingest: Ingested
    extract: Extracted
    previous_merge: Merged | None

    @property
    def before(self) -> Knowledge:
        return (self.previous_merge or Merged()).knowledge


@register("merge.local", version="2.1.0", label="The library's entities")
async def merge(data: MergeInput, config: NoConfig, ctx: Context) -> Merged:
    before, ingested = data.before, data.ingest
    documents = {each.document_id: each for each in [*before.documents, *ingested.documents]}
    earlier = {passage.id for passage in before.passages}
    passages = [passage for passage in ingested.excerpts if passage.id not in earlier]
    analysed = {id for id, document in documents.items() if document.analysed}
    spans = [(p.document_id, p.start, p.end) for p in passages if p.document_id in analysed]
    found = [*before.contradictions, *await contradictions_in(ctx, spans)]
    known = Knowledge(
        documents=list(documents.values()),
        passages=[*before.passages, *passages],
        rankings=ingested.rankings | before.rankings,
        summarises=before.summarises or ingested.summarises,
        claims=[*before.claims, *data.extract.claims],
        graph=union([before.graph, data.extract.graph]),
        merges=before.merges,
        contradictions=list({each.id: each for each in found}.values()),
    )
    # The library has resolved its own names. Those of a new source are looked up in it.
    new = [] if analysed == documents.keys() else data.extract.graph.nodes
    names = {e.id: e.canonical_name for e in new if e.proper and not e.local}
    same = await entities_known(ctx, sorted(set(names.values()))) if names else {}
    judged = [each for each in before.merges if each.reason == JUDGED_SAME]
    into = {id: same[name] for id, name in names.items() if name in same}
    return _merged(before, _deduplicated(known, into | _ids(known, judged)))


@register("merge.model", version="2.1.0", label="The library's entities, and a language model")
async def merge_by_model(data: MergeInput, config: RouteConfig, ctx: Context) -> Merged:
    known = (await merge(data, NoConfig(), ctx)).knowledge
    if not all(document.analysed for document in known.documents):
        judged = await judge_pairs(ctx, known, ctx.service(Settings).llm_max_tokens_per_agent)
        known = known.model_copy(update={"merges": [*known.merges, *judged]})
        known = _deduplicated(known, _ids(known, judged))
    return _merged(data.before, known)


def _merged(before: Knowledge, after: Knowledge) -> Merged:
    return Merged(
        merges=after.merges[len(before.merges) :],
        new_passages=len(after.passages) - len(before.passages),
        new_facts=max(len(after.graph.edges) - len(before.graph.edges), 0),
        knowledge=after,
    )


def _ids(known: Knowledge, merges: Iterable[Merge]) -> dict[str, tuple[str, str]]:
    ids = {entity.canonical_name: entity.id for entity in known.graph.nodes}
    return {
        ids[m.merged]: (ids[m.into], m.into) for m in merges if {m.merged, m.into} <= ids.keys()
    }


def _deduplicated(known: Knowledge, into: Mapping[str, tuple[str, str]]) -> Knowledge:
    """One entity for each id, and one edge for each relation between two of them."""
    entities: dict[str, Entity] = {}
    for entity in known.graph.nodes:
        id, name = into.get(entity.id, (entity.id, entity.canonical_name))
        first = entities.get(id, entity)
        aliases = sorted({*first.names, *entity.names} - {name})
        entities[id] = first.model_copy(
            update={"id": id, "canonical_name": name, "aliases": aliases}
        )
    edges: dict[str, Edge] = {}
    for edge in known.graph.edges:
        source, target = (into.get(end, (end,))[0] for end in (edge.source, edge.target))
        id = typed_id("edge", source, edge.relation_type, target, edge.negated, edge.modality)
        claim_ids = list(dict.fromkeys([*edges.get(id, edge).claim_ids, *edge.claim_ids]))
        own = {"id": id, "source": source, "target": target, "claim_ids": claim_ids}
        edges[id] = edges.get(id, edge).model_copy(update=own)
    graph = Graph(nodes=list(entities.values()), edges=list(edges.values()))
    merges = [*known.merges, *_alias_merges(graph.nodes, known)]
    return known.model_copy(update={"graph": graph, "merges": merges})


def _alias_merges(entities: Sequence[Entity], known: Knowledge) -> list[Merge]:
    listed = {(merge.merged, merge.into) for merge in known.merges}
    ends = (end for claim in known.claims for end in (claim.subject_entity, claim.object_entity))
    written = {end.name for end in ends if end}
    return [
        Merge(kind="entity", merged=alias, into=name, reason="they are names of one entity")
        for entity in entities
        for alias in entity.aliases
        if entity.proper
        and alias in written
        and (alias, name := entity.canonical_name) not in listed
    ]
