"""The merge stage: what this loop has read joins what the run already knows."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from ayextractor.config.settings import Settings
from ayextractor.engine.context import Context
from ayextractor.engine.module import NoConfig
from ayextractor.engine.registry import register
from ayextractor.research.knowledge import Extracted, Knowledge, Merge, Merged
from ayextractor.research.material import Ingested
from ayextractor.research.modelled.asking import Routed
from ayextractor.research.modelled.naming import RULED, rulings
from ayextractor.research.reading.merging import merged
from ayextractor.research.state import ResearchState


@dataclass(frozen=True)
class Read:
    state: ResearchState
    ingest: Ingested
    extract: Extracted

    def joined(self, rulings: Sequence[Merge] = ()) -> Merged:
        before = self.state.knowledge
        documents = {each.document_id: each for each in [*before.documents, *self.ingest.documents]}
        excerpts = {each.id: each for each in before.excerpts}
        for excerpt in self.ingest.excerpts:
            excerpts.setdefault(excerpt.id, excerpt)
        read = Knowledge(
            documents=list(documents.values()),
            excerpts=list(excerpts.values()),
            readings=[*before.readings, *self.extract.readings],
        )
        after = merged(read, rulings)
        earlier = {(merge.merged, merge.into) for merge in before.merges}
        return Merged(
            merges=[merge for merge in after.merges if (merge.merged, merge.into) not in earlier],
            new_passages=len(after.excerpts) - len(before.excerpts),
            new_facts=max(len(after.facts) - len(before.facts), 0),
            knowledge=after,
        )


@register("merge.local", version="1.0.0", label="Rules")
def merge(data: Read, config: NoConfig, ctx: Context) -> Merged:
    return data.joined()


@register("merge.model", version="1.0.0", label="Rules and a language model")
async def merge_by_model(data: Read, config: Routed, ctx: Context) -> Merged:
    earlier = [merge for merge in data.state.knowledge.merges if merge.reason == RULED]
    merged = await asyncio.to_thread(data.joined, earlier)
    new = await rulings(ctx, merged.knowledge, ctx.service(Settings).llm_max_tokens_per_agent)
    return await asyncio.to_thread(data.joined, [*earlier, *new]) if new else merged
