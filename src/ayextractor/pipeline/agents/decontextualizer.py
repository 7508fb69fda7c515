"""The decontextualizer: edits that let each chunk be read on its own."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from typing import Literal

from ayextractor.core.chunk_map import ChunkMap
from ayextractor.core.models import Edit
from ayextractor.core.models.base import Frozen
from ayextractor.engine.context import Context
from ayextractor.engine.module import module
from ayextractor.nlp.references import Resolution, Unresolved, resolve_from, resolve_references
from ayextractor.pipeline.chunk_lookup import Lookup, chunk_lookup
from ayextractor.pipeline.outputs import Decontextualization
from ayextractor.pipeline.steps.text import Embedded, Named

LOOKUPS_PER_CHUNK = 3
QUERY_CHARACTERS = 80
"""Of context on each side of a reference."""


class DecontextualizerConfig(Frozen):
    decontextualization_enabled: bool
    decontextualizer_tool_use: Literal["auto", "always", "never"]
    decontextualizer_tool_confidence_threshold: float

    def looks_up(self, confidence: float) -> bool:
        if self.decontextualizer_tool_use == "auto":
            return confidence < self.decontextualizer_tool_confidence_threshold
        return self.decontextualizer_tool_use == "always"


@module("decontextualize.local", "1.0.0", "Resolving references")
async def decontextualize(
    data: Embedded, config: DecontextualizerConfig, ctx: Context
) -> Decontextualization:
    if not config.decontextualization_enabled:
        return Decontextualization()
    chunk_map = data.chunk_map
    resolution = await asyncio.to_thread(resolve_locally, data)
    references: list[Edit | Unresolved] = [*resolution.edits, *resolution.unresolved]
    shares = _resolved_shares(resolution.edits, references, chunk_map)
    wanted: Counter[str] = Counter()
    unclear = []
    for reference in resolution.unresolved:
        chunk_id = chunk_map.id_at(reference.start)
        # A pronoun's antecedent is near or nowhere; a search would only find a likely wrong one.
        if reference.kind != "pronoun" and config.looks_up(shares[chunk_id]):
            wanted[chunk_id] += 1
            if wanted[chunk_id] <= LOOKUPS_PER_CHUNK:
                unclear.append(reference)
    found = await _looked_up(data, unclear, ctx)
    edits = sorted([*resolution.edits, *found], key=lambda edit: edit.start)
    return Decontextualization(
        edits=edits, confidence=_resolved_shares(edits, references, chunk_map)
    )


def resolve_locally(data: Named) -> Resolution:
    names = data.names
    return resolve_references(
        data.sentences(), names.mentions, names.acronyms, data.chunk_map, data.document.title
    )


async def _looked_up(data: Embedded, unclear: list[Unresolved], ctx: Context) -> list[Edit]:
    text = data.document.enriched_text
    lookups = [
        Lookup(text[max(r.start - QUERY_CHARACTERS, 0) : r.end + QUERY_CHARACTERS], before=r.start)
        for r in unclear
    ]
    found = await chunk_lookup(ctx, data.passages, data.vectors, lookups)
    edits = (
        resolve_from(
            reference, [m for h in hits for m in data.names.between(h.passage.start, h.passage.end)]
        )
        for reference, hits in zip(unclear, found, strict=True)
    )
    return [edit for edit in edits if edit]


def _resolved_shares(
    edits: Sequence[Edit], references: Sequence[Edit | Unresolved], chunk_map: ChunkMap
) -> dict[str, float]:
    resolved = Counter(chunk_map.id_at(edit.start) for edit in edits)
    met = Counter(chunk_map.id_at(reference.start) for reference in references)
    return {id: round(resolved[id] / met[id], 3) if met[id] else 1.0 for id in chunk_map.ids}
