"""The concept extractor: claims from the parse and from tables, or a model's, once grounded."""

import asyncio
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil

from ayextractor.config.ontology import OntologyConfig
from ayextractor.config.settings import setting
from ayextractor.core.errors import AyExtractorError
from ayextractor.core.hashing import content_hash
from ayextractor.core.models import Claim, Edit, ExtractionResult
from ayextractor.core.models.claims import in_reading_order
from ayextractor.core.tokens import estimate_tokens
from ayextractor.engine.context import Context
from ayextractor.engine.module import NoConfig
from ayextractor.engine.registry import register
from ayextractor.nlp.claims import extract_claims
from ayextractor.nlp.document_identity import identity_claims, read_identity
from ayextractor.nlp.grounding import Span
from ayextractor.nlp.rosters import roster_claims
from ayextractor.pipeline.outputs import Decontextualization, Proposals
from ayextractor.pipeline.prompting.asking import ModelConfig
from ayextractor.pipeline.prompting.chunk_reader import ChunkReader, ChunkReply
from ayextractor.pipeline.prompting.lines import ChunkLines, PromptLine, excerpts
from ayextractor.pipeline.tasks.claim_building import ClaimBuilder
from ayextractor.pipeline.tasks.claim_grounding import REASONS, Grounded, ProposedClaim, ground
from ayextractor.pipeline.tasks.edit_grounding import ChunkEdits
from ayextractor.pipeline.tasks.text import Chunked, Named, report_unparsed
from ayextractor.readers.decimal_marks import with_decimal_mark
from ayextractor.readers.mail.claims import mail_claims
from ayextractor.readers.table_claims import table_claims

AGENT = "concept_extractor"
MOST_REPLY_TOKENS_PER_TOKEN = 2.0
"""Room for the densest text: a reply is usually under half of that."""
SMALLEST_PART_TOKENS = 200
SHORTEST_STATEMENT_TOKENS = 4


@dataclass(frozen=True)
class Resolved(Named):
    edits: Decontextualization


@register("extract.local", step="claims", version="2.3.0", label="Extracting claims")
def extract(data: Resolved, config: NoConfig, ctx: Context) -> list[Claim]:
    report_unparsed(data, ctx)
    return in_reading_order([*_parsed(data), *claims_by_rule(data.document)])


def claims_by_rule(document: ExtractionResult) -> list[Claim]:
    """Those that need no parse and no model."""
    particulars = mail_claims(document) if document.mail else identity_claims(document)
    return [*particulars, *roster_claims(document), *table_claims(document)]


def _parsed(data: Resolved) -> list[Claim]:
    document, found = data.document, (data.sentences(), data.names.mentions, data.edits.edits)
    return with_decimal_mark(extract_claims(document, *found, read_identity(document)), document)


class ClaimConfig(ModelConfig, OntologyConfig):
    @property
    def proposals_key(self) -> str:
        return content_hash(self.model_dump(include={*ClaimConfig.model_fields} - {"prompt_hash"}))

    def asking_for_claims(self, reader: ChunkReader, by_rule: Sequence[Claim]) -> ChunkReader:
        """A table that gave claims by rule, as most do, needs no model for them."""
        starts = sorted(map(_start, by_rule))

        def is_unread(line: PromptLine) -> bool:
            block = line.block
            has_none = bisect_left(starts, block.start) == bisect_right(starts, block.end)
            return block.is_prose or has_none

        return replace(
            reader, agent=AGENT, edits=True, claims=True, ontology=self.own, numbers=is_unread
        )

    def in_parts_that_fit(
        self, chunks: Sequence[ChunkLines], reader: ChunkReader
    ) -> list[ChunkLines]:
        """Divide each chunk whose claims might pass the output limit."""
        room = self.llm_max_tokens_per_agent / MOST_REPLY_TOKENS_PER_TOKEN
        parts = []
        for excerpt in chunks:
            lines = [line for line in excerpt.lines if reader.note_words or reader.numbers(line)]
            if any(line.block.kind != "heading" for line in lines):
                tokens = sum(estimate_tokens(x.original) for x in filter(reader.numbers, lines))
                size = ceil(len(lines) / max(ceil(tokens / max(room, SMALLEST_PART_TOKENS)), 1))
                starts = range(0, len(lines), size)
                parts += [ChunkLines(excerpt.chunk, lines[at : at + size]) for at in starts]
        return parts

    def reading(self, data: Chunked) -> tuple[ChunkReader, list[ChunkLines]]:
        """The reader, and the parts of the text that it is given."""
        document = data.document
        reader = self.asking_for_claims(ChunkReader(document, AGENT), claims_by_rule(document))
        return reader, self.in_parts_that_fit(excerpts(document, data.chunks), reader)


@dataclass(frozen=True)
class Edited(Chunked):
    edits: Decontextualization


@register("extract.model", step="claims", version="3.3.0", label="Extracting claims")
async def extract_with_model(data: Edited, config: ClaimConfig, ctx: Context) -> list[Claim]:
    proposals, edits = data.edits.proposals, data.edits.edits
    if data.edits.proposals_key != config.proposals_key:
        reader, chunks = await asyncio.to_thread(config.reading, data)
        read = await reader.read(chunks, ctx)
        if read.lost and not read.answers:
            raise AyExtractorError(
                f"the model gave claims for no chunk: {read.lost[0][1]}",
                fix="run the same command to try again, or name another model",
            )
        proposals, edits = _proposed(read.answers, data.edits)
    stated = await asyncio.to_thread(_grounded, data.document, proposals, edits, config, ctx)
    return _in_order([*await asyncio.to_thread(claims_by_rule, data.document), *stated])


class HybridConfig(ClaimConfig):
    hybrid_confidence_threshold: float = setting("hybrid_confidence_threshold")


@register("extract.hybrid", step="claims", version="3.3.0", label="Extracting claims")
async def extract_hybrid(data: Resolved, config: HybridConfig, ctx: Context) -> list[Claim]:
    """The parse's claims stand, except in the sentences that the model was asked about."""
    parsed = _in_order(await asyncio.to_thread(_parsed, data))
    threshold = config.hybrid_confidence_threshold

    def claims_in(line: PromptLine) -> list[Claim]:
        first = bisect_left(parsed, line.start, key=_start)
        own = parsed[first : bisect_left(parsed, line.end, key=_start)]
        return own or [c for c in parsed[first - 1 : first] if c.evidence.end > line.start]

    def is_unsure(line: PromptLine) -> bool:
        least = min((claim.confidence for claim in claims_in(line)), default=0)
        is_statement = estimate_tokens(line.original) >= SHORTEST_STATEMENT_TOKENS
        return is_statement and line.block.kind != "heading" and least < threshold

    reader, chunks = await asyncio.to_thread(config.reading, data)
    unsure = [ChunkLines(each.chunk, [*filter(is_unsure, each.lines)]) for each in chunks]
    readings = (await reader.read([each for each in unsure if each.lines], ctx)).answers
    stated = _grounded(data.document, *_proposed(readings, data.edits), config, ctx)
    cited = set(map(_start, stated))
    replaced = {
        claim.id
        for reading in readings
        for line in reading.lines
        for claim in claims_in(line)
        if line.start in cited or claim.confidence < threshold
    }
    kept = [claim for claim in parsed if claim.id not in replaced]
    return _in_order([*kept, *claims_by_rule(data.document), *stated])


def _proposed(
    readings: Sequence[ChunkReply], recorded: Decontextualization
) -> tuple[list[Proposals], list[Edit]]:
    """The proposals, and the edits made by models. The parse's edits are left out."""
    others = recorded.edits if recorded.notes_route else []
    edits = []
    for reading in readings:
        work = ChunkEdits()
        work.settle(reading)
        first, last = (bisect_left(others, at, key=lambda e: e.start) for at in reading.span)
        edits += work.edits + [e for e in others[first:last] if work.is_free(Span(e.start, e.end))]
    return [reading.proposals for reading in readings], sorted(edits, key=lambda edit: edit.start)


def _grounded(
    document: ExtractionResult,
    proposals: Sequence[Proposals],
    edits: Sequence[Edit],
    config: ClaimConfig,
    ctx: Context,
) -> list[Claim]:
    # Acronyms stay short, since they are joined to their names later.
    edits = [edit for edit in edits if edit.kind != "acronym"]
    builder = ClaimBuilder(document, proposals, config.own)
    claims, rejected = [], []
    for part in proposals:
        lines = [PromptLine.of(document, Span(*span), edits) for span in part.lines]
        for proposed in map(ProposedClaim.read, part.claims):
            verdict = ground(proposed, lines, document.language, builder.own_names)
            if isinstance(verdict, Grounded):
                claims.append(builder.claim(proposed, verdict))
            else:
                rejected.append({"reason": verdict, "chunk_id": part.chunk_id} | vars(proposed))
    if rejected:
        ctx.discarded += rejected
        counts = Counter(claim["reason"] for claim in rejected)
        reasons = "; ".join(f"{counts[r]} {says}" for r, says in REASONS.items() if counts[r])
        ctx.warn(
            f"{len(rejected)} of the model's {len(rejected) + len(claims)} claims were rejected "
            f"as ungrounded ({reasons}); rejected_claims.jsonl lists them"
        )
    return with_decimal_mark(claims, document)


def _start(claim: Claim) -> int:
    return claim.evidence.start


def _in_order(claims: Sequence[Claim]) -> list[Claim]:
    return sorted({claim.id: claim for claim in claims}.values(), key=_start)
