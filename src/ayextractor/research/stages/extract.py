"""The extract stage: the library's claims in the new passages, or those made from a new source."""

from bisect import insort
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, get_args

from pydantic import Field, TypeAdapter, ValidationError

from ayextractor.config.settings import Settings, setting
from ayextractor.core.errors import AyExtractorError, RunStopped, StorageError
from ayextractor.core.hashing import content_hash
from ayextractor.core.models import Claim
from ayextractor.core.models.base import Frozen
from ayextractor.core.models.claims import Mention
from ayextractor.core.models.graph import ENTITY_LAYER, Entity, Graph
from ayextractor.core.models.passages import SearchHit
from ayextractor.engine.context import Context
from ayextractor.engine.module import Module, NoConfig, Step
from ayextractor.engine.registry import register
from ayextractor.library.database import Database
from ayextractor.library.knowledge import graph_in
from ayextractor.models.cache import FileCache
from ayextractor.models.llm.gateway import PATIENCE, Gateway
from ayextractor.nlp.parse import Parse
from ayextractor.nlp.words import content_terms
from ayextractor.pipeline.tasks import claims
from ayextractor.research import extraction
from ayextractor.research.goal import Goal
from ayextractor.research.llm.config import RouteConfig
from ayextractor.research.sources.document_effects import text_of
from ayextractor.research.sources.graph import read_graph
from ayextractor.research.sources.texts import SourceText
from ayextractor.research.stage_outputs import Extracted, Ingested, Merged, union
from ayextractor.version import __version__

Span = tuple[int, int]
Part = tuple[list[Claim], Graph]

_PART = TypeAdapter(Part)
_NODE_FIELDS = {
    "id",
    "canonical_name",
    "aliases",
    "layer",
    "entity_type",
    "proper",
    "local",
    "value",
    "salience",
}
EntityKind = Literal[
    "person", "organization", "location", "document", "technology", "event", "concept", "product"
]
StatementKind = Literal["claim", "metric", "date"]


@dataclass(frozen=True)
class ExtractInput:
    goal: Goal
    ingest: Ingested
    previous_merge: Merged | None


class ExtractConfig(Frozen):
    entity_types: list[EntityKind] = Field(
        default=list(get_args(EntityKind)),
        title="Entities",
        description="A claim about any other kind is left out. A product is a named technology.",
        json_schema_extra={"uniqueItems": True},
    )
    statement_kinds: list[StatementKind] = Field(
        default=list(get_args(StatementKind)),
        title="Statements",
        description="A metric has a quantity, a date has a time, and any other is a plain claim.",
        json_schema_extra={"uniqueItems": True},
    )
    min_confidence: float = Field(
        default=0.0, ge=0, le=1, title="Confidence", description="Less certain claims are left out."
    )
    library_claims: int = Field(
        default=10,
        ge=1,
        title="From the library",
        description="How many of its claims, the closest to the question, join the run's graph in "
        "a loop. With more passages than that, there are as many as passages.",
    )
    batch_size: int = Field(
        default=10, ge=1, le=100, description="How many passages of a new source are read at once."
    )
    cache: bool = Field(default=True, description="Reuse the work of earlier runs on a new source.")
    cache_ttl_hours: float = Field(
        default=24.0,
        gt=0,
        le=8760,
        title="Cache TTL",
        description="For how many hours it is reused.",
    )

    def wants(self, claim: Claim) -> bool:
        ends = filter(None, (claim.subject_entity, claim.object_entity))
        kind = "metric" if claim.value else "date" if claim.temporal_scope else "claim"
        return (
            claim.confidence >= self.min_confidence
            and kind in self.statement_kinds
            and all(map(self.is_of_a_wanted_type, ends))
        )

    def is_of_a_wanted_type(self, thing: Mention | Entity) -> bool:
        """A type of the user's own is always wanted, since the config cannot list it."""
        is_product = thing.entity_type == "technology" and thing.proper
        kind = "product" if is_product else thing.entity_type
        return kind in self.entity_types or kind not in get_args(EntityKind)


@register("extract.local", version="3.1.0", label="The library, or the parser")
async def extract(data: ExtractInput, config: ExtractConfig, ctx: Context) -> Extracted:
    return await _extracted(data, config, ctx)


@register("extract.quick", version="3.1.0", label="The library, or tables only")
async def extract_quickly(data: ExtractInput, config: NoConfig, ctx: Context) -> Extracted:
    """With no parser: of a new source only the tables give claims."""
    return await _extracted(data, ExtractConfig(cache=False), ctx, given={"parse": Parse()})


class ModelExtractConfig(ExtractConfig, RouteConfig):
    pass


class HybridExtractConfig(ModelExtractConfig):
    hybrid_confidence_threshold: float = setting("hybrid_confidence_threshold", title="Ask below")


@register("extract.model", version="3.1.0", label="The library, or a language model")
async def extract_by_model(
    data: ExtractInput, config: ModelExtractConfig, ctx: Context
) -> Extracted:
    return await _extracted(data, config, ctx, _step(claims.extract_with_model, config, ctx))


@register("extract.hybrid", version="3.1.0", label="The library, or the parser and then a model")
async def extract_by_both(
    data: ExtractInput, config: HybridExtractConfig, ctx: Context
) -> Extracted:
    return await _extracted(data, config, ctx, _step(claims.extract_hybrid, config, ctx))


def _step(module: Module, config: ModelExtractConfig, ctx: Context) -> Step:
    own = config.model_dump(exclude_none=True)
    patience = {name: own[name] for name in PATIENCE if name in own}
    ctx.service(Gateway).assign(extraction.AGENT, config.route, patience)
    return extraction.with_model(module, own, ctx.service(Settings))


async def _extracted(
    data: ExtractInput,
    config: ExtractConfig,
    ctx: Context,
    step: Step | None = None,
    given: Mapping[str, Any] = {},
) -> Extracted:
    read = {passage.id for passage in (data.previous_merge or Merged()).knowledge.passages}
    new = [passage for passage in data.ingest.excerpts if passage.id not in read]
    analysed = {each.document_id for each in data.ingest.documents if each.analysed}
    size = config.batch_size

    async def part(batch: tuple[str, list[Span]]) -> Extracted:
        found = await _analysed(ctx, await text_of(ctx, batch[0]), batch[1], config, step, given)
        return _filtered(batch[0], *found, config)

    batches = [
        (id, own[at : at + size])
        for id, own in _spans([p for p in new if p.document_id not in analysed]).items()
        for at in range(0, len(own), size)
    ]
    parts = await ctx.map(part, batches, limit=256 if step else 1)
    if held := [passage for passage in new if passage.document_id in analysed]:
        parts.insert(0, await _from_library(ctx, data.goal.question, held, config))
    return _joined(parts, new)


async def _from_library(
    ctx: Context, question: str, passages: Sequence[SearchHit], config: ExtractConfig
) -> Extracted:
    """The library keeps them all, so a run records only those that bear most on its question."""
    spans, asked = _spans(passages), content_terms(question)
    words = "\n".join(passage.text for passage in passages)
    most = max(config.library_claims, len(passages))

    def look_up(db: Database) -> Extracted:
        graphs = {id: graph_in(db, id, own) for id, own in spans.items()}
        wanted = [claim for own, _ in graphs.values() for claim in own if config.wants(claim)]
        # The library may have analysed a changed file since the run read it.
        wanted = [claim for claim in wanted if claim.evidence.quote in words]
        wanted.sort(key=lambda claim: -len(asked & content_terms(claim.sentence)))
        best = {claim.id for claim in wanted[:most]}
        parts = [
            _filtered(id, [claim for claim in own if claim.id in best], graph, config)
            for id, (own, graph) in graphs.items()
        ]
        return _joined(parts, passages)

    filters = config.model_dump(include={"entity_types", "statement_kinds", "min_confidence"})
    return await read_graph(ctx, "graph", [question, spans, filters, most], Extracted, look_up)


def _spans(passages: Sequence[SearchHit]) -> dict[str, list[Span]]:
    spans: defaultdict[str, list[Span]] = defaultdict(list)
    for passage in passages:
        insort(spans[passage.document_id], (passage.start, passage.end))
    return dict(spans)


def _joined(parts: Sequence[Extracted], passages: Sequence[SearchHit]) -> Extracted:
    return Extracted(
        passage_ids=[passage.id for passage in passages],
        claims=list({(c.evidence.document_id, c.id): c for p in parts for c in p.claims}.values()),
        graph=union([part.graph for part in parts]),
    )


async def _analysed(
    ctx: Context,
    text: SourceText,
    spans: Sequence[Span],
    config: ExtractConfig,
    step: Step | None,
    given: Mapping[str, Any],
) -> Part:
    key = [text.sha256, spans, step and step.signature]
    cache, file = FileCache(ctx.service(Settings), "extractions"), content_hash([__version__, key])
    if config.cache:
        seconds = config.cache_ttl_hours * 3600.0
        (stored,) = await cache.recall(ctx, "cached", [key, seconds], [file], seconds)
        with suppress(ValidationError):
            return _PART.validate_json(stored or "")
    lost = len(ctx.missing_parts)
    try:
        found = await extraction.analyse(
            ctx, extraction.restricted_to(text.document, spans), given, step
        )
    except (RunStopped, StorageError):
        raise
    except AyExtractorError as error:
        ctx.missing(f"{text.origin.filename} gave no claims: {error}")
        return [], Graph()
    if config.cache and len(ctx.missing_parts) == lost:
        await cache.remember(
            ctx, "remember", key, {file: _PART.dump_json(found, exclude_defaults=True)}
        )
    return found


def _filtered(
    document_id: str, found: list[Claim], graph: Graph, config: ExtractConfig
) -> Extracted:
    kept = {claim.id: claim for claim in found if config.wants(claim)}
    edges = [
        edge.model_copy(update={"claim_ids": ids})
        for edge in graph.edges
        if (ids := [id for id in edge.claim_ids if id in kept])
    ]
    ends = {end for edge in edges for end in (edge.source, edge.target)}
    named = (n for n in graph.nodes if n.layer == ENTITY_LAYER and n.proper)
    ends |= {node.id for node in named if config.is_of_a_wanted_type(node)}
    nodes = [
        Entity(**node.model_dump(include=_NODE_FIELDS)) for node in graph.nodes if node.id in ends
    ]
    place = {"document_id": document_id}
    return Extracted(
        claims=[
            claim.model_copy(
                update={"evidence": claim.evidence.model_copy(update=place), "links": []}
            )
            for claim in kept.values()
        ],
        graph=Graph(nodes=nodes, edges=edges),
    )
