"""The context loop: a note on every chunk, taken all at once or each in the light of the last."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Literal

from pydantic import BaseModel, field_validator

from ayextractor.engine.context import Context
from ayextractor.pipeline.outputs import Note
from ayextractor.pipeline.prompting.asking import ModelConfig, in_parts
from ayextractor.pipeline.prompting.lines import ChunkLines, PromptLine
from ayextractor.pipeline.prompting.templates import one_line

Read = Callable[[ChunkLines, Sequence[PromptLine], str], Awaitable[str]]
"""Reads some lines of a chunk, given the summary so far, and returns the new note."""


class NoteReply(BaseModel):
    summary: str

    @field_validator("summary")
    @classmethod
    def _says_something(cls, summary: str) -> str:
        if not summary.strip():
            raise ValueError("it is blank")
        return summary.strip()


class LoopConfig(ModelConfig):
    context_loop: Literal["parallel", "sequential"]


async def take_notes(
    chunks: Sequence[ChunkLines], read: Read, config: LoopConfig, ctx: Context
) -> list[Note]:
    """In the sequential loop, each note is the summary of the document up to its chunk's end."""
    sequential = config.context_loop == "sequential"
    so_far = ""

    async def note_on(excerpt: ChunkLines) -> Note:
        async def read_lines(lines: Sequence[PromptLine]) -> str:
            nonlocal so_far
            text = one_line(await read(excerpt, lines, so_far))
            if sequential:
                so_far = text
            return text

        parts = await in_parts(excerpt.lines, read_lines)
        parts.report(ctx, excerpt.chunk.id, "sentence")
        text = " ".join(parts.answers[-1:] if sequential else parts.answers)
        return Note(chunk_id=excerpt.chunk.id, position=excerpt.lines[0].start, text=text, weight=1)

    notes = await ctx.map(note_on, chunks, limit=1 if sequential else len(chunks))
    return [note for note in notes if note.text]
