"""The decontextualizer: edits that let each chunk be read on its own."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel

from ayextractor.core.chunk_map import ChunkMap
from ayextractor.core.models import Edit, ExtractionResult
from ayextractor.core.models.base import Frozen
from ayextractor.core.tokens import estimate_tokens
from ayextractor.engine.context import Context, EffectFailed
from ayextractor.engine.module import NoConfig
from ayextractor.engine.registry import register
from ayextractor.graph.identity import read_identity
from ayextractor.models.llm.request import Request
from ayextractor.nlp.acronyms import find_acronyms
from ayextractor.nlp.grounding import GroundingText, Span
from ayextractor.nlp.negation import NEGATORS
from ayextractor.nlp.references import ResolvedReferences as LocalResolution
from ayextractor.nlp.references import Unresolved, resolve_from, resolve_references
from ayextractor.nlp.words import exact_words_in, numbers_in
from ayextractor.pipeline.outputs import Decontextualization
from ayextractor.pipeline.prompting.asking import Number, ask
from ayextractor.pipeline.prompting.lines import ChunkLines, PromptLine, excerpts, whereabouts
from ayextractor.pipeline.prompting.notes import LoopConfig, NoteReply, take_notes
from ayextractor.pipeline.prompting.small_jobs import JobAnswer, SmallJobs
from ayextractor.pipeline.prompting.templates import Prompt, numbered, one_line
from ayextractor.pipeline.tasks.chunk_lookup import Lookup, chunk_lookup
from ayextractor.pipeline.tasks.text import Chunked, Embedded, Named, Passages, embed_passages

LOOKUPS_PER_CHUNK = 3
QUERY_CHARACTERS = 80
"""Of context on each side of a reference."""
PROMPT = Prompt("decontextualizer", "decontextualizer")
PRECEDING_CHARACTERS = 400
MOST_REFERENCE_WORDS, MOST_NAME_WORDS = 8, 16
LOOKUPS_PER_CHUNK, MOST_RESULTS = 2, 3
LOOKUP_SHARE, LEAST_LOOKUP_TOKENS = 0.15, 3000
"""With `auto`, what is looked up may add this share of the document, or so many tokens."""


class DecontextualizerConfig(Frozen):
    decontextualization_enabled: bool
    decontextualizer_tool_use: Literal["auto", "always", "never"]
    decontextualizer_tool_confidence_threshold: float

    def looks_up(self, confidence: float) -> bool:
        if self.decontextualizer_tool_use == "auto":
            return confidence < self.decontextualizer_tool_confidence_threshold
        return self.decontextualizer_tool_use == "always"


@register("decontextualize.local", step="edits", version="2.1.0", label="Resolving references")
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


class ProposedEdit(BaseModel):
    sentence: Number = 0
    original: str = ""
    replacement: str = ""


class LookupRequest(BaseModel):
    sentence: Number = 0
    original: str = ""
    query: str = ""
    max_results: Number = MOST_RESULTS


class Edits(NoteReply):
    edits: list[ProposedEdit] = []
    chunk_lookup: list[LookupRequest] = []


class Resolution(JobAnswer):
    replacement: str = ""


LOOKUPS = SmallJobs(Prompt("decontextualizer", "chunk_lookup"), Resolution, answer_tokens=15)


@dataclass(frozen=True)
class Searchable(Chunked, Passages):
    pass


class EditConfig(LoopConfig, DecontextualizerConfig):
    pass


@dataclass(frozen=True)
class _Reference:
    line: PromptLine
    span: Span
    """In the document."""

    @property
    def words(self) -> str:
        return self.line.original[
            self.span.start - self.line.start : self.span.end - self.line.start
        ]


@dataclass
class _Work:
    """What has been settled in one chunk, and what has not."""

    edits: list[Edit] = field(default_factory=list)
    unclear: list[tuple[_Reference, LookupRequest]] = field(default_factory=list)
    rejected: int = 0

    @property
    def confidence(self) -> float:
        met = len(self.edits) + len(self.unclear) + self.rejected
        return round(len(self.edits) / met, 3) if met else 1.0

    def place(self, lines: Sequence[PromptLine], number: int, words: str) -> _Reference | None:
        """The first occurrence of some words in a line that no edit has taken yet."""
        if not 1 <= number <= len(lines) or len(exact_words_in(words)) > MOST_REFERENCE_WORDS:
            return None
        line = lines[number - 1]
        taken = [Span(e.start, e.end) for e in self.edits] + [r.span for r, _ in self.unclear]
        for start, end in line.source.places(words) if line.block.is_prose else ():
            span = Span(line.start + start, line.start + end)
            if all(span.end <= other.start or other.end <= span.start for other in taken):
                return _Reference(line, span)
        return None


@register("decontextualize.model", step="edits", version="1.0.0", label="Resolving references")
async def decontextualize_with_model(
    data: Searchable, config: EditConfig, ctx: Context
) -> Decontextualization:
    document, chunks = data.document, excerpts(data.document, data.chunks)
    glossary = glossary_of(document)
    work: dict[str, _Work] = {}

    async def read(excerpt: ChunkLines, lines: Sequence[PromptLine], so_far: str) -> str:
        context = _context(document, lines, glossary, so_far)
        reply = await ask(ctx, _request(document, excerpt.chunk.id, lines, context), Edits)
        _settle(work.setdefault(excerpt.chunk.id, _Work()), reply, lines, context)
        return reply.summary

    notes = await take_notes(chunks, read, config, ctx)
    in_order = [work[excerpt.chunk.id] for excerpt in chunks if excerpt.chunk.id in work]
    await _look_up(data, [own for own in in_order if config.looks_up(own.confidence)], config, ctx)
    if rejected := sum(own.rejected for own in in_order):
        ctx.warn(f"{rejected} of the model's edits were rejected as ungrounded")
    return Decontextualization(
        edits=sorted((edit for own in in_order for edit in own.edits), key=lambda e: e.start),
        confidence={c.id: work[c.id].confidence for c in data.chunks if c.id in work},
        notes=notes,
        notes_route=config.route,
    )


def requests_for(data: Chunked, so_far: str) -> Iterator[Request]:
    """The first call for each chunk, given a running summary of this size."""
    glossary = glossary_of(data.document)
    for excerpt in excerpts(data.document, data.chunks):
        context = _context(data.document, excerpt.lines, glossary, so_far)
        yield _request(data.document, excerpt.chunk.id, excerpt.lines, context)


def glossary_of(document: ExtractionResult) -> dict[str, str]:
    text = document.enriched_text
    return find_acronyms(
        "\n\n".join(text[b.start : b.end] for b in document.blocks if b.is_content)
    )


def _context(
    document: ExtractionResult,
    lines: Sequence[PromptLine],
    glossary: Mapping[str, str],
    so_far: str,
) -> dict[str, str]:
    start = lines[0].start
    used = {word.strip(".,;:()") for line in lines for word in line.original.split()}
    before = document.blocks_between(max(start - PRECEDING_CHARACTERS, 0), start)
    opens = max(
        next((b.start for b in before if b.is_content), start), start - PRECEDING_CHARACTERS
    )
    return {
        "place": whereabouts(document, start),
        "glossary": "; ".join(f"{glossary[term]} ({term})" for term in sorted(used & {*glossary})),
        "summary_so_far": so_far,
        "preceding_text": one_line(document.enriched_text[opens:start]),
    }


def _request(
    document: ExtractionResult, label: str, lines: Sequence[PromptLine], context: Mapping[str, str]
) -> Request:
    sentences = numbered(line.original for line in lines)
    return PROMPT.request(document.language, label, **context, sentences=sentences)


def _settle(
    work: _Work, reply: Edits, lines: Sequence[PromptLine], context: Mapping[str, str]
) -> None:
    """Accept an edit only if its name is in the document, not just in the model's summary."""
    sources = {
        "same_chunk": GroundingText(" ".join(line.original for line in lines)),
        "preceding_chunk": GroundingText(f"{context['preceding_text']} {context['glossary']}"),
        "document_title": GroundingText(context["place"]),
    }
    for proposed in reply.edits:
        if one_line(proposed.original).casefold() == one_line(proposed.replacement).casefold():
            continue
        reference = work.place(lines, proposed.sentence, proposed.original)
        if reference and (edit := _edit(reference, proposed.replacement, sources)):
            work.edits.append(edit)
        elif reference and proposed.replacement in GroundingText(context["summary_so_far"]):
            work.unclear.append((reference, LookupRequest(query=proposed.replacement)))
        else:
            work.rejected += 1
    for request in reply.chunk_lookup[:LOOKUPS_PER_CHUNK]:
        if reference := work.place(lines, request.sentence, request.original):
            work.unclear.append((reference, request))


def _edit(
    reference: _Reference, replacement: str, sources: Mapping[str, GroundingText]
) -> Edit | None:
    original, replacement = reference.words, one_line(replacement)
    name = replacement.removesuffix("'s").removesuffix("’s").removesuffix(f" ({original})")
    source = next((kind for kind, text in sources.items() if name in text), None)
    if source is None or len(exact_words_in(name)) > MOST_NAME_WORDS:
        return None
    is_acronym = len(original) > 1 and original.isupper() and " " not in original
    if not is_acronym and _alters_the_sense(reference, replacement):
        return None
    kind = "definite_article" if " " in original else "pronoun"
    return Edit.model_validate(
        {
            **reference.span._asdict(),
            "original": original,
            "replacement": f"{name} ({original})" if is_acronym else replacement,
            "kind": "acronym" if is_acronym else kind,
            "source": source,
        }
    )


def _alters_the_sense(reference: _Reference, replacement: str) -> bool:
    """An edit may add a name. It may not take away a name or number, nor touch a negation."""
    original, line = reference.words, reference.line
    negators = NEGATORS.get(line.block.language)
    if negators and negators.first_in(original) != negators.first_in(replacement):
        return True
    lead = line.original[: reference.span.start - line.start].rstrip()
    swaps_name = lead[-1:].isalpha() and original.istitle() and len(original) > len("Him")
    if swaps_name and " " not in original and original not in GroundingText(replacement):
        return True
    return not numbers_in(original) <= numbers_in(replacement)


async def _look_up(data: Searchable, chunks: list[_Work], config: EditConfig, ctx: Context) -> None:
    """Serve `chunk_lookup`. Only the sentence is sent again, with the passages that were found."""
    asked = [
        (work, reference, request)
        for work in sorted(chunks, key=lambda work: work.confidence)
        for reference, request in work.unclear
    ]
    if not asked:
        return
    lookups = [Lookup(request.query or r.line.original, r.line.start) for _, r, request in asked]
    try:
        vectors = await embed_passages.run(vars(data), NoConfig(), ctx)
        found = await chunk_lookup(ctx, data.passages, vectors, lookups, MOST_RESULTS)
    except EffectFailed as error:
        ctx.missing(f"unclear references were not looked up: {error}")
        return
    size = sum(chunk.token_count_est for chunk in data.chunks)
    room = max(LOOKUP_SHARE * size, LEAST_LOOKUP_TOKENS)
    jobs = []
    for (work, reference, request), hits in zip(asked, found, strict=True):
        passages = " … ".join(hit.text for hit in hits[: max(request.max_results, 1)])
        job = f'Reference: "{reference.words}" in: {reference.line.original} Passages: {passages}'
        room -= estimate_tokens(job)
        if passages and (room >= 0 or config.decontextualizer_tool_use == "always"):
            jobs.append((job, passages, work, reference, request))
    names = {job: f'"{reference.words}"' for job, _, _, reference, _ in jobs}
    answers = await LOOKUPS.run(ctx, config.llm_max_tokens_per_agent, data.document.language, names)
    for job, passages, work, reference, request in jobs:
        name = answers[job].replacement if job in answers else ""
        if edit := _edit(reference, name, {"rag_lookup": GroundingText(passages)}):
            work.edits.append(edit)
            work.unclear.remove((reference, request))
