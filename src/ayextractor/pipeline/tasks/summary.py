"""The summarizer and the densifier: the document's own sentences, or a model's merged notes."""

import asyncio
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import groupby
from typing import Literal

from pydantic import BaseModel

from ayextractor.core.models import ExtractionResult
from ayextractor.core.models.base import Frozen
from ayextractor.core.tokens import estimate_tokens
from ayextractor.engine.context import Context
from ayextractor.engine.registry import register
from ayextractor.models.llm.gateway import CallFailed, Request
from ayextractor.nlp.grounding import GroundingText
from ayextractor.nlp.words import content_terms
from ayextractor.pipeline.outputs import DenseSummary, Note, Summary
from ayextractor.pipeline.prompting.asking import ModelConfig, ask, in_parts
from ayextractor.pipeline.prompting.lines import ChunkLines, PromptLine, excerpts, whereabouts
from ayextractor.pipeline.prompting.notes import LoopConfig, NoteReply, take_notes
from ayextractor.pipeline.prompting.templates import Prompt, numbered, one_line
from ayextractor.pipeline.tasks.aspects import aspect_notes
from ayextractor.pipeline.tasks.claims import Edited
from ayextractor.pipeline.tasks.key_sentences import LONGEST_NOTE_TOKENS, score_sentences
from ayextractor.pipeline.tasks.reading import Document
from ayextractor.pipeline.tasks.text import Embedded
from ayextractor.readers.chunking.cuts import SENTENCE_END, cut, split_at

SO_FAR_TOKENS, SUMMARY_TOKENS, DENSE_TOKENS, ABSTRACT_TOKENS = 120, 400, 170, 300
REPEATED_SHARE = 0.5
"""A sentence that repeats more than this share of its words adds nothing."""
WEAKEST_SHARE = 0.1
"""Of the best sentence's weight: anything weaker only pads a summary."""
SHORTLIST = 400
SAME_ENTITIES, SAME_PLACE = 0.3, 0.1
NEAR_SHARE = 0.1
TRADE = 0.8
"""A round may give up this much of a sentence's weight for one with a missing entity."""
NOTES = Prompt("summarizer", "chunk_notes")
MERGE = Prompt("summarizer", "summarizer")
DENSITY = Prompt("densifier", "densifier")
FOLD_TOKENS = 6000


class SummaryConfig(Frozen):
    context_loop: Literal["parallel", "sequential"]


@register("summarize.local", step="summary", version="2.0.0", label="Summarizing")
async def summarize(data: Embedded, config: SummaryConfig, ctx: Context) -> Summary:
    sentences, entities = await asyncio.to_thread(score_sentences, data)
    aspects = await aspect_notes(data, sentences, ctx)
    summary = await asyncio.to_thread(_summary, data, sentences, config)
    return summary.model_copy(update={"entities": entities, "aspects": [*map(_shortened, aspects)]})


def _summary(data: Embedded, sentences: list[Note], config: SummaryConfig) -> Summary:
    by_chunk = {id: list(own) for id, own in groupby(sentences, key=lambda note: note.chunk_id)}
    notes: list[Note] = []
    running: list[Note] = []
    so_far = {}
    for chunk in data.chunks:
        known = running if config.context_loop == "sequential" else []
        candidates = [_shortened(note) for note in by_chunk.get(chunk.id, [])]
        own = choose(candidates, SUMMARY_TOKENS, known)
        notes += [note for note in candidates if note.in_abstract or note in own]
        running = choose([*running, *own], SO_FAR_TOKENS)
        so_far[chunk.id] = _joined(running)
    chosen = choose(notes, SUMMARY_TOKENS)
    return Summary(
        text=_joined(chosen),
        key_points=[note.text for note in chosen],
        notes=notes,
        so_far=so_far,
    )


@dataclass(frozen=True)
class Summarized:
    summary: Summary


class DensityConfig(Frozen):
    density_iterations: int


@register("densify.local", step="dense_summary", version="2.0.0", label="Condensing the summary")
def densify(data: Summarized, config: DensityConfig, ctx: Context) -> DenseSummary:
    """Each round trades a sentence for one that names more of what is missing, in no more room.

    An author's own abstract is left as it is, since no choice of sentences reads better.
    """
    notes, entities = data.summary.notes, data.summary.entities
    chosen = _abridged([note for note in notes if note.in_abstract])
    if len(chosen) < 2:
        chosen = choose(notes, DENSE_TOKENS)
        for _ in range(config.density_iterations):
            chosen = _denser(chosen, notes, entities)
    return dense_summary(_joined(chosen), [name for name in entities if name in _named(chosen)])


def dense_summary(text: str, entities: list[str]) -> DenseSummary:
    density = round(len(entities) / max(len(text.split()), 1), 3)
    return DenseSummary(summary=text, entities=entities, density_score=density)


def choose(notes: Iterable[Note], tokens: int, known: Sequence[Note] = ()) -> list[Note]:
    """The highest-weighted notes that fit, in order. Each choice penalises similar notes."""
    left = sorted(notes, key=lambda note: (-note.weight, note.position))[:SHORTLIST]
    left = [note for note in left if note.weight >= WEAKEST_SHARE * left[0].weight]
    reach = NEAR_SHARE * max((note.position for note in left), default=0)
    chosen: list[Note] = []
    while True:
        taken = [*known, *chosen]
        said = {stem for note in taken for stem in _stems(note.text)}
        left = [n for n in left if estimate_tokens(n.text) <= tokens and not _repeats(n, said)]
        if not left:
            return sorted(chosen, key=lambda note: note.position)
        best = max(left, key=partial(_appeal, taken=taken, reach=reach))
        chosen.append(best)
        left.remove(best)
        tokens -= estimate_tokens(best.text)


def _appeal(note: Note, taken: Sequence[Note], reach: float) -> float:
    """A note's weight, lowered for each chosen note with the same entities or position."""
    appeal = note.weight
    for other in taken:
        shared = len(set(note.entities) & set(other.entities)) / max(len(note.entities), 1)
        near = abs(note.position - other.position) < reach
        appeal *= (1 - SAME_ENTITIES * shared) * (1 - SAME_PLACE * near)
    return appeal


def _abridged(abstract: list[Note]) -> list[Note]:
    if estimate_tokens(_joined(abstract)) <= ABSTRACT_TOKENS:
        return abstract
    return [abstract[0], *choose(abstract[1:], ABSTRACT_TOKENS - estimate_tokens(abstract[0].text))]


def _denser(chosen: list[Note], notes: list[Note], entities: dict[str, float]) -> list[Note]:
    def worth(selection: list[Note]) -> float:
        return round(sum(entities[name] for name in sorted(_named(selection))), 4)

    best = chosen
    room = DENSE_TOKENS - estimate_tokens(_joined(chosen))
    for out in chosen[1:]:  # the opening sentence sets the scene, so it stays
        kept = [note for note in chosen if note is not out]
        said = {stem for note in kept for stem in _stems(note.text)}
        for note in notes:
            if note.weight < TRADE * out.weight or note in chosen:
                continue
            fits = estimate_tokens(note.text) <= room + estimate_tokens(out.text)
            if fits and not _repeats(note, said) and worth([*kept, note]) > worth(best):
                best = [*kept, note]
    return sorted(best, key=lambda note: note.position)


def _shortened(note: Note) -> Note:
    pieces = cut(note.text, 0, len(note.text), LONGEST_NOTE_TOKENS)
    if len(pieces) < 2:
        return note
    return note.model_copy(update={"text": f"{note.text[: pieces[0].end]} …"})


def _named(notes: Iterable[Note]) -> set[str]:
    return {name for note in notes for name in note.entities}


_stems = lru_cache(4 * SHORTLIST)(content_terms)


def _repeats(note: Note, said: set[str]) -> bool:
    stems = _stems(note.text)
    return bool(stems) and len(stems & said) > REPEATED_SHARE * len(stems)


def _joined(notes: Iterable[Note]) -> str:
    return " ".join(note.text for note in notes)


class Merged(NoteReply):
    key_points: list[str] = []
    entities: list[str] = []


@register("summarize.model", step="summary", version="1.0.0", label="Summarizing")
async def summarize_with_model(data: Edited, config: LoopConfig, ctx: Context) -> Summary:
    """The decontextualizer's notes serve if the same model took them, which saves a reading."""
    document = data.document

    async def read(excerpt: ChunkLines, lines: Sequence[PromptLine], so_far: str) -> str:
        request = note_request(document, excerpt.chunk.id, lines, so_far)
        return (await ask(ctx, request, NoteReply)).summary

    notes = data.edits.notes
    if data.edits.notes_route != config.route:
        notes = await take_notes(
            excerpts(data.document, data.chunks, data.edits.edits), read, config, ctx
        )
    if not notes:
        return Summary()
    if config.context_loop == "sequential":
        text = notes[-1].text
        points = [text[at:to] for at, to, _ in split_at(SENTENCE_END, text, 0, len(text))]
        so_far = {note.chunk_id: note.text for note in notes}
        return Summary(text=text, key_points=points, notes=notes, so_far=so_far)
    merged = await _folded(document, [note.text for note in notes], ctx)
    said = GroundingText(" ".join(note.text for note in notes))
    names = [name for name in dict.fromkeys(map(one_line, merged.entities)) if name in said]
    return Summary(
        text=merged.summary,
        key_points=[one_line(point) for point in merged.key_points if point.strip()],
        notes=notes,
        so_far=dict(_so_far(notes)),
        entities={name: round(1 - rank / len(names), 4) for rank, name in enumerate(names)},
    )


def note_request(
    document: ExtractionResult, label: str, lines: Sequence[PromptLine], so_far: str
) -> Request:
    return NOTES.request(
        document.language,
        label,
        place=whereabouts(document, lines[0].start),
        summary_so_far=so_far,
        sentences=numbered(line.shown.source.text for line in lines),
    )


async def _folded(document: ExtractionResult, notes: list[str], ctx: Context) -> Merged:
    """Merge as a tree, level by level, for as long as that leaves fewer notes."""

    async def merge(part: Sequence[str]) -> Merged:
        title = one_line(document.title)
        return await ask(
            ctx, MERGE.request(document.language, title=title, notes=numbered(part)), Merged
        )

    while True:
        level = await ctx.map(lambda group: in_parts(group, merge), list(_groups(notes)))
        for parts in level:
            parts.report(ctx, "merging the summary", "note")
        merged = [answer for parts in level for answer in parts.answers]
        if len(merged) == 1:
            return merged[0]
        if not 0 < len(merged) < len(notes):
            return Merged(summary=" ".join([answer.summary for answer in merged] or notes))
        notes = [answer.summary for answer in merged]


def _groups(notes: Sequence[str]) -> Iterator[list[str]]:
    group: list[str] = []
    size = 0
    for note in notes:
        if size > FOLD_TOKENS and len(group) > 1:
            yield group
            group, size = [], 0
        group.append(note)
        size += estimate_tokens(note)
    yield group


def _so_far(notes: Sequence[Note]) -> Iterator[tuple[str, str]]:
    """Context for a chunk when there is no running summary: the first note and the last two."""
    for at, note in enumerate(notes):
        texts = (notes[0].text, notes[max(at - 1, 0)].text, note.text)
        yield note.chunk_id, " ".join(dict.fromkeys(texts))


class Denser(BaseModel):
    missing_entities: list[str] = []
    summary: str


@dataclass(frozen=True)
class SummarizedDocument(Summarized, Document):
    pass


class DensityRounds(ModelConfig, DensityConfig):
    pass


@register("densify.model", step="dense_summary", version="1.0.0", label="Condensing the summary")
async def densify_with_model(
    data: SummarizedDocument, config: DensityRounds, ctx: Context
) -> DenseSummary:
    """Chain of Density. It ends early once a round finds nothing of the source to add."""
    summary = data.summary
    points = [point for point in summary.key_points if point not in summary.text]
    source = GroundingText(one_line(" ".join([summary.text, *points])))
    names, text = list(summary.entities), ""
    for number in range(1, config.density_iterations + 1 if source.text else 0):
        request = DENSITY.request(
            data.document.language, f"round {number}", source=source.text, current_summary=text
        )
        try:
            reply = await ask(ctx, request, Denser)
        except CallFailed as error:
            ctx.missing(f"round {number} of {config.density_iterations} was lost: {error}")
            break
        known = GroundingText(text)
        added = [one_line(n) for n in reply.missing_entities if n in source and n not in known]
        if text and not added:
            break
        names += added
        text = one_line(reply.summary) or text
    final = GroundingText(text or summary.text)
    return dense_summary(final.text, [name for name in dict.fromkeys(names) if name in final])
