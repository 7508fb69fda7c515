"""The summarizer, which folds the notes on the chunks into one, and the densifier."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from ayextractor.core.models import ExtractionResult
from ayextractor.core.tokens import estimate_tokens
from ayextractor.engine.context import Context
from ayextractor.engine.module import module
from ayextractor.models.llm.gateway import CallFailed, Request
from ayextractor.models.llm.grounding import Source
from ayextractor.pipeline.agents.summarizer import DensityConfig, Summarized, dense_summary
from ayextractor.pipeline.model_agents.asking import ModelConfig, ask, in_parts
from ayextractor.pipeline.model_agents.concept_extractor import Edited
from ayextractor.pipeline.model_agents.lines import Excerpt, Line, excerpts, whereabouts
from ayextractor.pipeline.model_agents.notes import LoopConfig, NoteReply, take_notes
from ayextractor.pipeline.model_agents.prompting import Prompt, numbered, one_line
from ayextractor.pipeline.outputs import DenseSummary, Note, Summary
from ayextractor.pipeline.steps.reading import Document
from ayextractor.readers.chunking.cuts import SENTENCE_END, split_at

NOTES = Prompt("summarizer", "chunk_notes")
MERGE = Prompt("summarizer", "summarizer")
DENSITY = Prompt("densifier", "densifier")
FOLD_TOKENS = 6000


class Merged(NoteReply):
    key_points: list[str] = []
    entities: list[str] = []


@module("summarize.model", "1.0.0", "Summarizing")
async def summarize(data: Edited, config: LoopConfig, ctx: Context) -> Summary:
    """The decontextualizer's notes serve if the same model took them, which saves a reading."""
    document = data.document

    async def read(excerpt: Excerpt, lines: Sequence[Line], so_far: str) -> str:
        request = note_request(document, excerpt.chunk.id, lines, so_far)
        return (await ask(ctx, request, NoteReply)).summary

    notes = data.edits.notes
    if data.edits.notes_route != config.route:
        notes = await take_notes(excerpts(data, data.edits.edits), read, config, ctx)
    if not notes:
        return Summary()
    if config.context_loop == "sequential":
        text = notes[-1].text
        points = [text[at:to] for at, to, _ in split_at(SENTENCE_END, text, 0, len(text))]
        so_far = {note.chunk_id: note.text for note in notes}
        return Summary(text=text, key_points=points, notes=notes, so_far=so_far)
    merged = await _folded(document, [note.text for note in notes], ctx)
    said = Source(" ".join(note.text for note in notes))
    names = [name for name in dict.fromkeys(map(one_line, merged.entities)) if name in said]
    return Summary(
        text=merged.summary,
        key_points=[one_line(point) for point in merged.key_points if point.strip()],
        notes=notes,
        so_far=dict(_so_far(notes)),
        entities={name: round(1 - rank / len(names), 4) for rank, name in enumerate(names)},
    )


def note_request(
    document: ExtractionResult, label: str, lines: Sequence[Line], so_far: str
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
    """With no running summary, the opening note and the last two place a chunk in its document."""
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


@module("densify.model", "1.0.0", "Condensing the summary")
async def densify(data: SummarizedDocument, config: DensityRounds, ctx: Context) -> DenseSummary:
    """Chain of Density. It ends early once a round finds nothing of the source to add."""
    summary = data.summary
    points = [point for point in summary.key_points if point not in summary.text]
    source = Source(one_line(" ".join([summary.text, *points])))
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
        known = Source(text)
        added = [one_line(n) for n in reply.missing_entities if n in source and n not in known]
        if text and not added:
            break
        names += added
        text = one_line(reply.summary) or text
    final = Source(text or summary.text)
    return dense_summary(final.text, [name for name in dict.fromkeys(names) if name in final])
