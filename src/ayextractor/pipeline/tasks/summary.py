"""The summarizer and the densifier: the document's own sentences, or a model's merged notes."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import groupby

from pydantic import BaseModel

from ayextractor.config.settings import ContextLoop, setting
from ayextractor.core.models import ExtractionResult
from ayextractor.core.models.base import Frozen
from ayextractor.core.tokens import estimate_tokens
from ayextractor.engine.context import Context
from ayextractor.engine.registry import register
from ayextractor.models.llm.gateway import CallFailed
from ayextractor.nlp.words import content_terms, terms_in
from ayextractor.pipeline.outputs import DenseSummary, Note, Summary
from ayextractor.pipeline.prompting.asking import ModelConfig, Text, ask, in_parts
from ayextractor.pipeline.prompting.chunk_reader import SUMMARY_WORDS, LoopConfig
from ayextractor.pipeline.prompting.lines import PromptLine, excerpts
from ayextractor.pipeline.prompting.templates import Prompt, numbered, one_line, shortened
from ayextractor.pipeline.tasks.aspects import aspect_notes
from ayextractor.pipeline.tasks.claims import Edited
from ayextractor.pipeline.tasks.key_sentences import (
    LONGEST_NOTE_TOKENS,
    TRACKED_ENTITIES,
    score_sentences,
)
from ayextractor.pipeline.tasks.text import Chunked, Embedded
from ayextractor.readers.chunking.cuts import cut, sentences_in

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
MERGE = Prompt("summarizer", "summarizer", {"words": str(SUMMARY_WORDS)})
DENSITY = Prompt("densifier", "densifier", {"words": str(SUMMARY_WORDS)})
MAIN_ENTITIES, ENTITIES_A_ROUND, SOURCE_TOKENS = 12, 4, 50
FOLD_TOKENS = 6000


class SummaryConfig(Frozen):
    context_loop: ContextLoop = setting("context_loop")


@register("summarize.local", step="summary", version="2.1.0", label="Summarizing")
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
    density_iterations: int = setting("density_iterations")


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


class MergedNotes(BaseModel):
    summary: Text
    key_points: list[str] = []


@register("summarize.model", step="summary", version="2.1.0", label="Summarizing")
async def summarize_with_model(data: Edited, config: LoopConfig, ctx: Context) -> Summary:
    """The decontextualizer's notes serve if the same model took them, which saves a reading."""
    document, notes = data.document, data.edits.notes
    if data.edits.notes_route != config.route:
        chunks = excerpts(document, data.chunks)
        read = await config.note_taker(document, "summarizer", len(chunks)).read(chunks, ctx)
        notes = [reading.note for reading in read.answers]
    if not notes:
        return Summary()
    texts, so_far = [note.text for note in notes], dict(_so_far(notes))
    if config.context_loop == "sequential":
        texts, so_far = texts[-1:], {note.chunk_id: note.text for note in notes}
    merged = MergedNotes(summary=" ".join(texts))
    if len(texts) > 1 and len(merged.summary.split()) > SUMMARY_WORDS:
        merged = await _folded(document, texts, ctx)
    weights: defaultdict[str, float] = defaultdict(float)
    for note in notes:
        for rank, name in enumerate(note.entities, 1):
            weights[name] += 1 / rank
    main = sorted(weights, key=lambda name: -weights[name])[:TRACKED_ENTITIES]
    points = [one_line(point) for point in merged.key_points if point.strip()]
    return Summary(
        text=merged.summary,
        key_points=points or sentences_in(merged.summary),
        notes=notes,
        so_far=so_far,
        entities={name: round(weights[name] / weights[main[0]], 4) for name in main},
        route=config.route,
    )


async def _folded(document: ExtractionResult, notes: list[str], ctx: Context) -> MergedNotes:
    """Merge as a tree, level by level, for as long as that leaves fewer notes."""

    async def merge(part: Sequence[str]) -> MergedNotes:
        title = one_line(document.title)
        return await ask(
            ctx, MERGE.request(document.language, title=title, notes=numbered(part)), MergedNotes
        )

    while True:
        level = await ctx.map(lambda group: in_parts(group, merge), list(_groups(notes)))
        for parts in level:
            parts.report(ctx, "merging the summary", "note")
        merged = [answer for parts in level for answer in parts.answers]
        if len(merged) == 1:
            return merged[0]
        if not 0 < len(merged) < len(notes):
            return MergedNotes(summary=" ".join([answer.summary for answer in merged] or notes))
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
    summary: str


@dataclass(frozen=True)
class SummarizedDocument(Summarized, Chunked):
    pass


class DensityRounds(ModelConfig, DensityConfig):
    pass


@register("densify.model", step="dense_summary", version="2.1.0", label="Condensing the summary")
async def densify_with_model(
    data: SummarizedDocument, config: DensityRounds, ctx: Context
) -> DenseSummary:
    """Chain of Density. A round offers main entities that the summary lacks, in their sentences.

    It ends once none is missing, or the model finds that those offered do not matter.
    """
    text, waiting = data.summary.text, list(data.summary.entities)[:MAIN_ENTITIES]
    if is_from_the_whole_text(data.summary, config.route):
        waiting = []
    lines = [line for each in excerpts(data.document, data.chunks) for line in each.lines]
    for number in range(1, config.density_iterations + 1):
        waiting = [name for name in waiting if not mentions(text, name)]
        offered, waiting = waiting[:ENTITIES_A_ROUND], waiting[ENTITIES_A_ROUND:]
        if not offered:
            break
        request = DENSITY.request(
            data.document.language,
            f"round {number}",
            current_summary=text,
            entities=numbered(f"{name}: {_sentences_on(name, lines)}" for name in offered),
        )
        try:
            denser = one_line((await ask(ctx, request, Denser)).summary)
        except CallFailed as error:
            ctx.missing(f"round {number} of {config.density_iterations} was lost: {error}")
            break
        if not any(mentions(denser, name) for name in offered):
            break
        text = denser
    return dense_summary(text, [name for name in data.summary.entities if mentions(text, name)])


def is_from_the_whole_text(summary: Summary, route: str) -> bool:
    """Whether this model read the whole text in one call, so that no later call can add to it."""
    return summary.route == route and len(summary.notes) == 1


def mentions(text: str, name: str) -> bool:
    """Whether a text holds a name, or at least its last word, as with a surname."""
    wanted, found = ({term for term, _, _ in terms_in(each)} for each in (name.split()[-1], text))
    return wanted <= found


def _sentences_on(name: str, lines: Sequence[PromptLine]) -> str:
    """The first two that name it, if possible whole and of the running text."""
    own = [line for line in lines if name.casefold() in line.original.casefold()]
    own.sort(key=lambda x: not x.block.is_prose or estimate_tokens(x.original) > SOURCE_TOKENS)
    return " … ".join(shortened(line.original, SOURCE_TOKENS) for line in own[:2])
