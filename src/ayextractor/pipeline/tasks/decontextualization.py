"""The decontextualizer: edits that let each chunk be read on its own."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic import Field

from ayextractor.config.settings import ToolUse, setting
from ayextractor.core.chunk_map import ChunkMap
from ayextractor.core.models import Edit
from ayextractor.core.models.base import Frozen
from ayextractor.core.tokens import estimate_tokens
from ayextractor.engine.context import Context, EffectFailed
from ayextractor.engine.module import NoConfig
from ayextractor.engine.registry import register
from ayextractor.nlp.coreference import ResolvedReferences as LocalResolution
from ayextractor.nlp.coreference import Unresolved, resolve_from, resolve_references
from ayextractor.nlp.document_identity import read_identity
from ayextractor.nlp.grounding import GroundingText
from ayextractor.pipeline.outputs import Decontextualization
from ayextractor.pipeline.prompting.chunk_reader import ChunkReader, LoopConfig
from ayextractor.pipeline.prompting.lines import ChunkLines, excerpts
from ayextractor.pipeline.prompting.small_jobs import JobAnswer, SmallJobs
from ayextractor.pipeline.prompting.templates import Prompt
from ayextractor.pipeline.tasks.chunk_lookup import Lookup, chunk_lookup
from ayextractor.pipeline.tasks.claims import ClaimConfig, claims_by_rule
from ayextractor.pipeline.tasks.edit_grounding import LOOKUPS_PER_CHUNK, ChunkEdits
from ayextractor.pipeline.tasks.text import Chunked, Embedded, Named, Passages, embed_passages

QUERY_CHARACTERS = 80
"""Of context on each side of a reference."""
PASSAGES_SENT = 2
LOOKUP_SHARE, LEAST_LOOKUP_TOKENS = 0.05, 2000
"""With `auto`, what is looked up may add this share of the document, or so many tokens."""


class DecontextualizerConfig(Frozen):
    decontextualization_enabled: bool = setting("decontextualization_enabled")
    decontextualizer_tool_use: ToolUse = setting("decontextualizer_tool_use")
    decontextualizer_tool_confidence_threshold: float = setting(
        "decontextualizer_tool_confidence_threshold"
    )

    def looks_up(self, confidence: float) -> bool:
        if self.decontextualizer_tool_use == "auto":
            return confidence < self.decontextualizer_tool_confidence_threshold
        return self.decontextualizer_tool_use == "always"


@register("decontextualize.local", step="edits", version="2.2.0", label="Resolving references")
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


def resolve_locally(data: Named) -> LocalResolution:
    names = data.names
    return resolve_references(
        data.sentences(),
        names.mentions,
        names.acronyms,
        data.chunk_map,
        read_identity(data.document),
    )


async def _looked_up(data: Embedded, unclear: list[Unresolved], ctx: Context) -> list[Edit]:
    text = data.document.enriched_text
    lookups = [
        Lookup(text[max(r.start - QUERY_CHARACTERS, 0) : r.end + QUERY_CHARACTERS], before=r.start)
        for r in unclear
    ]
    found = await chunk_lookup(ctx, data.passages, data.vectors, lookups)
    edits = (
        resolve_from(reference, [m for h in hits for m in data.names.between(h.start, h.end)])
        for reference, hits in zip(unclear, found, strict=True)
    )
    return [edit for edit in edits if edit]


def _resolved_shares(
    edits: Sequence[Edit], references: Sequence[Edit | Unresolved], chunk_map: ChunkMap
) -> dict[str, float]:
    resolved = Counter(chunk_map.id_at(edit.start) for edit in edits)
    met = Counter(chunk_map.id_at(reference.start) for reference in references)
    return {id: round(resolved[id] / met[id], 3) if met[id] else 1.0 for id in chunk_map.ids}


class Resolution(JobAnswer):
    replacement: str = ""


LOOKUPS = SmallJobs(Prompt("decontextualizer", "chunk_lookup"), Resolution, answer_tokens=15)


@dataclass(frozen=True)
class Searchable(Chunked, Passages):
    pass


class EditConfig(LoopConfig, DecontextualizerConfig, ClaimConfig):
    claims_route: str = Field(default="", json_schema_extra={"readOnly": True})
    """Of the concept extractor. If it is this route too, one call does the work of both."""

    def reading(self, data: Chunked) -> tuple[ChunkReader, list[ChunkLines]]:
        chunks = excerpts(data.document, data.chunks)
        looks_up = self.decontextualizer_tool_use != "never" and len(chunks) > 1
        reader = self.note_taker(data.document, "decontextualizer", len(chunks))
        reader = replace(reader, edits=True, lookups=looks_up)
        if self.claims_route != self.route:
            return reader, chunks
        reader = self.asking_for_claims(reader, claims_by_rule(data.document))
        return reader, self.in_parts_that_fit(chunks, reader)


@register("decontextualize.model", step="edits", version="3.1.0", label="Reading with the model")
async def with_model(data: Searchable, config: EditConfig, ctx: Context) -> Decontextualization:
    reader, chunks = await asyncio.to_thread(config.reading, data)
    readings = (await reader.read(chunks, ctx)).answers
    work: defaultdict[str, ChunkEdits] = defaultdict(ChunkEdits)
    for reading in readings:
        work[reading.chunk_id].settle(reading)
    await _look_up(data, [w for w in work.values() if config.looks_up(w.confidence)], config, ctx)
    if rejected := sum(own.rejected for own in work.values()):
        ctx.warn(f"{rejected} of the model's edits were rejected as ungrounded")
    return Decontextualization(
        edits=sorted((edit for own in work.values() for edit in own.edits), key=lambda e: e.start),
        confidence={chunk_id: own.confidence for chunk_id, own in work.items()},
        notes=[reading.note for reading in readings],
        notes_route=config.route,
        proposals=[reading.proposals for reading in readings if reader.claims],
        proposals_key=config.proposals_key if reader.claims and readings else "",
    )


async def _look_up(
    data: Searchable, chunks: list[ChunkEdits], config: EditConfig, ctx: Context
) -> None:
    """Serve `chunk_lookup`. Only the sentence is sent again, with the passages that were found."""
    asked = [
        (work, reference)
        for work in sorted(chunks, key=lambda work: work.confidence)
        for reference in work.unclear
    ]
    if not asked:
        return
    lookups = [Lookup(r.query or r.line.original, r.line.start) for _, r in asked]
    try:
        vectors = await embed_passages.run(vars(data), NoConfig(), ctx)
        found = await chunk_lookup(ctx, data.passages, vectors, lookups, PASSAGES_SENT)
    except EffectFailed as error:
        ctx.missing(f"unclear references were not looked up: {error}")
        return
    size = sum(chunk.token_count_est for chunk in data.chunks)
    room = max(LOOKUP_SHARE * size, LEAST_LOOKUP_TOKENS)
    jobs = []
    for (work, reference), hits in zip(asked, found, strict=True):
        passages = " … ".join(hit.text for hit in hits)
        job = f'Reference: "{reference.words}" in: {reference.line.original} Passages: {passages}'
        room -= estimate_tokens(job)
        if passages and (room >= 0 or config.decontextualizer_tool_use == "always"):
            jobs.append((job, passages, work, reference))
    names = {job: f'"{reference.words}"' for job, _, _, reference in jobs}
    answers = await LOOKUPS.run(ctx, config.llm_max_tokens_per_agent, data.document.language, names)
    for job, passages, work, reference in jobs:
        name = answers[job].replacement if job in answers else ""
        if edit := reference.edit(name, {"rag_lookup": GroundingText(passages)}):
            work.edits.append(edit)
            work.unclear.remove(reference)
