"""The concept extractor: claims from the parse and from tables, or a model's, once grounded."""

import asyncio
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from math import ceil
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, create_model

from ayextractor.config.ontology import NO_ONTOLOGY, Ontology, OntologyConfig
from ayextractor.core.errors import AyExtractorError
from ayextractor.core.models import Claim, Evidence, ExtractionResult
from ayextractor.core.models.claims import ENTITY_TYPES, Origin
from ayextractor.core.tokens import estimate_tokens
from ayextractor.engine.context import Context
from ayextractor.engine.module import NoConfig
from ayextractor.engine.registry import register
from ayextractor.graph.identity import identity_claims, read_identity
from ayextractor.graph.rosters import roster_claims
from ayextractor.models.llm.request import Request
from ayextractor.nlp.claims import extract_claims
from ayextractor.nlp.grounding import without_article
from ayextractor.nlp.languages import LEXICONS
from ayextractor.nlp.negation import NEGATORS
from ayextractor.nlp.quantities import read_quantity
from ayextractor.nlp.times import read_time
from ayextractor.pipeline.outputs import Decontextualization
from ayextractor.pipeline.prompting.asking import ModelConfig, Parts, ask, in_parts, or_else
from ayextractor.pipeline.prompting.lines import ChunkLines, PromptLine, excerpts, whereabouts
from ayextractor.pipeline.prompting.templates import Prompt, numbered, one_line
from ayextractor.pipeline.tasks.claim_ends import ends_of
from ayextractor.pipeline.tasks.claim_grounding import (
    REASONS,
    Grounded,
    ObjectType,
    ProposedClaim,
    ground,
)
from ayextractor.pipeline.tasks.text import Chunked, Named, report_unparsed
from ayextractor.readers.decimal_marks import with_decimal_mark
from ayextractor.readers.mail.claims import mail_claims
from ayextractor.readers.table_claims import table_claims

PROMPT = Prompt("concept_extractor", "concept_extractor")
REPLY_TOKENS_PER_TOKEN = 2.0
"""Claims in JSON are about twice as long as the text that they come from."""
SMALLEST_PART_TOKENS = 200
CONFIDENCE = 0.92
PARAPHRASED, RESOLVED, DESCRIBED = 0.8, 0.9, 0.7
"""What is left of the confidence with each step away from the document's own words."""
SHORTEST_STATEMENT_TOKENS = 4
MOST_VERB_WORDS = 5


@dataclass(frozen=True)
class Resolved(Named):
    edits: Decontextualization


@register("extract.local", step="claims", version="2.2.0", label="Extracting claims")
def extract(data: Resolved, config: NoConfig, ctx: Context) -> list[Claim]:
    report_unparsed(data, ctx)
    stated = _parsed(data)
    return sorted([*stated, *_given_claims(data.document)], key=lambda claim: claim.evidence.start)


def _given_claims(document: ExtractionResult) -> list[Claim]:
    """Those that need no parse and no model."""
    particulars = mail_claims(document) if document.mail else identity_claims(document)
    return [*particulars, *roster_claims(document), *table_claims(document)]


def _parsed(data: Resolved) -> list[Claim]:
    document, found = data.document, (data.sentences(), data.names.mentions, data.edits.edits)
    return with_decimal_mark(extract_claims(document, *found, read_identity(document)), document)


class Claims(BaseModel):
    claims: list[ProposedClaim]


@cache
def _reply_type(own_types: tuple[str, ...]) -> type[Claims]:
    """With the user's entity types among those that a model may choose."""
    if not own_types:
        return Claims
    literal: Any = Literal
    kinds = {
        "subject_type": (*own_types, *ENTITY_TYPES),
        "object_type": (*own_types, *get_args(ObjectType)),
    }
    fields: dict[str, Any] = {
        name: (Annotated[literal[own], or_else("concept", literal[own])], "concept")
        for name, own in kinds.items()
    }
    claim: Any = create_model("ProposedClaim", __base__=ProposedClaim, **fields)
    return create_model("Claims", __base__=Claims, claims=(list[claim], ...))


class ClaimConfig(ModelConfig, OntologyConfig):
    pass


@dataclass(frozen=True)
class Edited(Chunked):
    edits: Decontextualization


@register("extract.model", step="claims", version="2.2.0", label="Extracting claims")
async def extract_with_model(data: Edited, config: ClaimConfig, ctx: Context) -> list[Claim]:
    tabular = await asyncio.to_thread(_given_claims, data.document)
    wanted = to_read(
        excerpts(data.document, data.chunks, data.edits.edits),
        tabular,
        config.llm_max_tokens_per_agent,
    )
    read = await _read(data.document, wanted, config.own, ctx)
    if read.lost and not read.answers:
        raise AyExtractorError(
            f"the model gave claims for no chunk: {read.lost[0][1]}",
            fix="run the same command to try again, or name another model",
        )
    stated = [claim for part in read.answers for claim in part.claims]
    return _in_order([*tabular, *with_decimal_mark(stated, data.document)])


class HybridConfig(ClaimConfig):
    hybrid_confidence_threshold: float


@register("extract.hybrid", step="claims", version="2.2.0", label="Extracting claims")
async def extract_hybrid(data: Resolved, config: HybridConfig, ctx: Context) -> list[Claim]:
    """The parse's claims stand, except in the sentences that the model was asked about."""
    document, edits = data.document, data.edits.edits
    parsed = _in_order(await asyncio.to_thread(_parsed, data))
    tabular = _given_claims(document)

    def claims_in(line: PromptLine) -> list[Claim]:
        first = bisect_left(parsed, line.start, key=_start)
        own = parsed[first : bisect_left(parsed, line.end, key=_start)]
        return own or [c for c in parsed[first - 1 : first] if c.evidence.end > line.start]

    def is_unsure(line: PromptLine) -> bool:
        least = min((claim.confidence for claim in claims_in(line)), default=0)
        is_statement = estimate_tokens(line.original) >= SHORTEST_STATEMENT_TOKENS
        return is_statement and least < config.hybrid_confidence_threshold

    unsure = to_read(
        excerpts(data.document, data.chunks, edits),
        tabular,
        config.llm_max_tokens_per_agent,
        is_unsure,
    )
    read = await _read(document, unsure, config.own, ctx)
    replaced = {
        claim.id
        for part in read.answers
        for line in part.lines
        for claim in claims_in(line)
        if line.start in part.cited or claim.confidence < config.hybrid_confidence_threshold
    }
    kept = [claim for claim in parsed if claim.id not in replaced]
    stated = [claim for part in read.answers for claim in part.claims]
    return _in_order([*kept, *tabular, *with_decimal_mark(stated, data.document)])


def to_read(
    chunks: Sequence[ChunkLines],
    tabular: Sequence[Claim],
    output_tokens: int,
    wanted: Callable[[PromptLine], bool] = lambda line: True,
) -> list[ChunkLines]:
    """The lines that need a model, in parts whose claims should fit in one reply.

    A table that gave claims by rule needs none.
    """
    starts = sorted(map(_start, tabular))
    room = max(output_tokens / REPLY_TOKENS_PER_TOKEN, SMALLEST_PART_TOKENS)
    parts = []
    for excerpt in chunks:
        lines = [
            line
            for line in excerpt.lines
            if line.block.kind != "heading"
            and bisect_left(starts, line.block.start) == bisect_right(starts, line.block.end)
            and wanted(line)
        ]
        if lines:
            count = ceil(sum(estimate_tokens(line.original) for line in lines) / room)
            size = ceil(len(lines) / count)
            parts += [
                ChunkLines(excerpt.chunk, lines[at:][:size]) for at in range(0, len(lines), size)
            ]
    return parts


def request_for(
    document: ExtractionResult,
    label: str,
    lines: Sequence[PromptLine],
    ontology: Ontology = NO_ONTOLOGY,
) -> Request:
    """Of the known names, a request holds only those that its sentences use."""
    text = " ".join(line.shown.source.text for line in lines)
    names = [
        known
        for known in ontology.names
        if any(name in text for name in (known.name, *known.aliases))
    ]
    guide = ontology.model_copy(update={"names": names}).model_dump_json(exclude_defaults=True)
    return PROMPT.request(
        document.language,
        label,
        ontology="" if guide == "{}" else guide,
        place=whereabouts(document, lines[0].start),
        sentences=numbered(line.shown.source.text for line in lines),
    )


@dataclass
class _Checked:
    lines: Sequence[PromptLine]
    claims: list[Claim] = field(default_factory=list)
    cited: set[int] = field(default_factory=set)
    """The starts of the lines that gave a claim."""
    rejected: list[dict[str, object]] = field(default_factory=list)


async def _read(
    document: ExtractionResult, wanted: Sequence[ChunkLines], ontology: Ontology, ctx: Context
) -> Parts[PromptLine, _Checked]:
    generated = {image.id for image in document.images if image.generated}

    async def read_chunk(excerpt: ChunkLines) -> Parts[PromptLine, _Checked]:
        async def read_lines(lines: Sequence[PromptLine]) -> _Checked:
            request = request_for(document, excerpt.chunk.id, lines, ontology)
            reply = await ask(ctx, request, _reply_type(tuple(ontology.types)))
            checked = _Checked(lines)
            for proposed in reply.claims:
                verdict = ground(proposed, lines, document.language)
                if isinstance(verdict, Grounded):
                    described = verdict.lines[0].block.ref in generated
                    checked.claims.append(grounded_claim(document, proposed, verdict, described))
                    checked.cited.update(line.start for line in verdict.lines)
                else:
                    where = {"reason": verdict, "chunk_id": excerpt.chunk.id}
                    checked.rejected.append(where | proposed.model_dump())
            return checked

        parts = await in_parts(excerpt.lines, read_lines)
        parts.report(ctx, excerpt.chunk.id, "sentence")
        return parts

    chunks = await ctx.map(read_chunk, wanted)
    whole = Parts([a for c in chunks for a in c.answers], [lost for c in chunks for lost in c.lost])
    _report_rejected(whole.answers, ctx)
    return whole


def _report_rejected(parts: Sequence[_Checked], ctx: Context) -> None:
    rejected = [claim for part in parts for claim in part.rejected]
    if rejected:
        ctx.discarded += rejected
        counts = Counter(claim["reason"] for claim in rejected)
        reasons = "; ".join(f"{counts[r]} {says}" for r, says in REASONS.items() if counts[r])
        proposed = len(rejected) + sum(len(part.claims) for part in parts)
        ctx.warn(
            f"{len(rejected)} of the model's {proposed} claims were rejected as ungrounded "
            f"({reasons}); rejected_claims.jsonl lists them"
        )


def grounded_claim(
    document: ExtractionResult, proposed: ProposedClaim, found: Grounded, described: bool
) -> Claim:
    language, target = document.language, found.object
    resolved = found.subject.resolved or bool(target and target.resolved)
    origin: Origin = "described" if described else "resolved" if resolved else "stated"
    steps = ((found.paraphrased, PARAPHRASED), (resolved, RESOLVED), (described, DESCRIBED))
    confidence = CONFIDENCE
    for applies, factor in steps:
        confidence *= factor if applies else 1
    verb = _verb(proposed.verb, found.predicate, language)
    lexicon = LEXICONS.get(language, LEXICONS["en"])
    attribute = without_article(found.subject.words) if verb == lexicon.be else verb
    value = read_quantity(target.words, attribute, language) if target else None
    qualifiers = dict(_named_apart(found.qualifiers))
    return Claim.create(
        subject=found.subject.words,
        predicate=found.predicate,
        object=target.words if target else "",
        negated=found.negated,
        modality=proposed.modality,
        qualifiers=qualifiers,
        temporal_scope=read_time(qualifiers["time"], lexicon) if "time" in qualifiers else None,
        value=value,
        confidence=round(confidence, 3),
        evidence=Evidence.of(document, found.lines[0].start, found.lines[-1].end),
        origin=origin,
        verb=verb,
        **ends_of(found, proposed, verb, has_value=value is not None, language=language),
    )


def _verb(given: str, predicate: str, language: str) -> str:
    """The verb names the relation, so it is short, and leaves negation to the claim's flag."""
    words = given.lower().split()
    if not 0 < len(words) <= MOST_VERB_WORDS:
        words = predicate.lower().split()
    if negators := NEGATORS.get(language):
        words = [word for word in words if not negators.first_in(word)] or words
    if words[1:] and words[0] in ("do", "does", "did"):
        del words[0]
    return " ".join(words[:MOST_VERB_WORDS])


def _named_apart(qualifiers: Sequence[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """A name that comes again is numbered: "time", "time 2"."""
    seen: Counter[str] = Counter()
    for given, words in dict.fromkeys(qualifiers):
        name = one_line(given).lower() or "detail"
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name} {seen[name]}", words


def _start(claim: Claim) -> int:
    return claim.evidence.start


def _in_order(claims: Sequence[Claim]) -> list[Claim]:
    return sorted({claim.id: claim for claim in claims}.values(), key=_start)
