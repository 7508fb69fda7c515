"""The extract stage: claims from the passages that the run has not read yet."""

from dataclasses import dataclass
from typing import Literal, get_args

from pydantic import Field

from ayextractor.core.models import Claim
from ayextractor.core.models.base import Frozen
from ayextractor.core.models.claims import EntityType, Mention
from ayextractor.engine.context import Context
from ayextractor.engine.module import NoConfig
from ayextractor.engine.registry import register
from ayextractor.research.knowledge import Extracted, Reading
from ayextractor.research.material import Ingested
from ayextractor.research.modelled.asking import Routed
from ayextractor.research.modelled.extracting import read_by_model
from ayextractor.research.reading.cache import PassageCache
from ayextractor.research.reading.pages import Page
from ayextractor.research.reading.parsing import read_locally
from ayextractor.research.state import ResearchState

EntityKind = Literal[EntityType, "product"]
StatementKind = Literal["claim", "metric", "date"]


@dataclass(frozen=True)
class Unread:
    state: ResearchState
    ingest: Ingested

    @property
    def pages(self) -> list[Page]:
        read = {reading.excerpt_id for reading in self.state.knowledge.readings}
        sources = {document.document_id: document for document in self.ingest.documents}
        new = {each.id: each for each in self.ingest.excerpts if each.id not in read}
        return [Page(excerpt, sources[excerpt.document_id]) for excerpt in new.values()]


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
        default=0.4, ge=0, le=1, title="Confidence", description="Less certain claims are left out."
    )
    batch_size: int = Field(
        default=10, ge=1, le=100, description="How many passages are read in one call."
    )
    cache: bool = Field(default=True, description="Reuse the work of earlier runs on a passage.")
    cache_ttl_hours: float = Field(
        default=24.0,
        gt=0,
        le=8760,
        title="Cache TTL",
        description="For how many hours it is reused.",
    )

    def cache_for(self, ctx: Context) -> PassageCache:
        return PassageCache(ctx, self.cache, self.cache_ttl_hours)

    def kept(self, readings: list[Reading]) -> Extracted:
        return Extracted(readings=[self._sifted(reading) for reading in readings])

    def _sifted(self, reading: Reading) -> Reading:
        names = [name for name in reading.names if _kind_of(name) in self.entity_types]
        claims = list(filter(self._wants, reading.claims))
        return reading.model_copy(update={"names": names, "claims": claims})

    def _wants(self, claim: Claim) -> bool:
        ends = filter(None, (claim.subject_entity, claim.object_entity))
        kind = "metric" if claim.value else "date" if claim.temporal_scope else "claim"
        return (
            claim.confidence >= self.min_confidence
            and kind in self.statement_kinds
            and all(_kind_of(end) in self.entity_types for end in ends)
        )


def _kind_of(mention: Mention) -> EntityKind:
    is_product = mention.entity_type == "technology" and mention.proper
    return "product" if is_product else mention.entity_type


@register("extract.local", version="1.0.0", label="Parser and rules")
async def extract(data: Unread, config: ExtractConfig, ctx: Context) -> Extracted:
    return config.kept(
        await read_locally(ctx, data.pages, config.batch_size, config.cache_for(ctx))
    )


@register("extract.quick", version="1.0.0", label="Quotes and tables")
def extract_quickly(data: Unread, config: NoConfig, ctx: Context) -> Extracted:
    """With no parser: only tables give claims, and the rest can be quoted but is not linked."""
    return Extracted(readings=[page.read([None] * len(page.prose)) for page in data.pages])


class ModelExtractConfig(ExtractConfig, Routed):
    pass


class HybridExtractConfig(ModelExtractConfig):
    hybrid_confidence_threshold: float = Field(
        ge=0,
        le=1,
        title="Ask below",
        description="A less certain claim sends its passage to the model.",
    )


@register("extract.model", version="1.0.0", label="Language model")
async def extract_by_model(data: Unread, config: ModelExtractConfig, ctx: Context) -> Extracted:
    pages, cache = data.pages, config.cache_for(ctx)
    parsed = await read_locally(ctx, pages, config.batch_size, cache)
    return config.kept(
        await read_by_model(ctx, pages, parsed, config.route, config.batch_size, cache)
    )


@register("extract.hybrid", version="1.0.0", label="Parser, then a language model")
async def extract_by_both(data: Unread, config: HybridExtractConfig, ctx: Context) -> Extracted:
    pages, cache = data.pages, config.cache_for(ctx)
    parsed = await read_locally(ctx, pages, config.batch_size, cache)
    least = [min((claim.confidence for claim in each.claims), default=0) for each in parsed]
    unsure = [at for at, own in enumerate(least) if own < config.hybrid_confidence_threshold]
    read = await read_by_model(
        ctx,
        [pages[at] for at in unsure],
        [parsed[at] for at in unsure],
        config.route,
        config.batch_size,
        cache,
    )
    better = dict(zip(unsure, read, strict=True))
    return config.kept([better.get(at, reading) for at, reading in enumerate(parsed)])
