"""The call that reads a chunk. It asks at once for all that one model is to find there."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import compress
from typing import Any

from pydantic import BaseModel, create_model, field_validator

from ayextractor.config.ontology import NO_ONTOLOGY, Ontology
from ayextractor.config.settings import ContextLoop, setting
from ayextractor.core.models import ExtractionResult
from ayextractor.core.models.claims import ENTITY_TYPES
from ayextractor.engine.context import Context
from ayextractor.models.llm.request import Request
from ayextractor.nlp.acronyms import find_acronyms
from ayextractor.nlp.document_identity import read_identity
from ayextractor.nlp.grounding import GroundingText, Span
from ayextractor.pipeline.outputs import Note, Proposals
from ayextractor.pipeline.prompting.asking import ModelConfig, Parts, Text, ask, in_parts
from ayextractor.pipeline.prompting.lines import ChunkLines, PromptLine
from ayextractor.pipeline.prompting.templates import Prompt, numbered, one_line, parts_of

PASSAGE = "passage"
SECTIONS = (
    *("decontextualizer", "concept_extractor", "ontology"),
    *("chunk_notes", "running_summary", "unclear_references"),
)
"""The prompt files that may follow it."""
PRECEDING_CHARACTERS, LONGEST_HEADING = 300, 200
SUMMARY_WORDS, NOTE_WORDS = 200, 60
"""A document of few chunks has longer notes, which together are its summary."""
LEAST_CLAIM_PARTS = 3


class _Reply(BaseModel):
    @field_validator("claims", check_fields=False)
    @classmethod
    def _some_have_parts(cls, claims: list[str]) -> list[str]:
        if claims and all(len(parts_of(claim, 0)) < LEAST_CLAIM_PARTS for claim in claims):
            raise ValueError("each must be sentence|subject|predicate|object|verb")
        return claims


_FIELDS: dict[str, Any] = {
    "names": (list[str], []),
    "edits": (list[str], []),
    "claims": (list[str], ...),
    "summary": (Text, ...),
    "chunk_lookup": (list[str], []),
}


@cache
def _reply_type(fields: tuple[str, ...]) -> type[BaseModel]:
    name = "Claims" if "claims" in fields else "Edits" if "edits" in fields else "Note"
    return create_model(name, __base__=_Reply, **{field: _FIELDS[field] for field in fields})


@dataclass(frozen=True)
class ChunkReply:
    """A model's reply about some lines, with all that it was shown."""

    chunk_id: str
    span: Span
    lines: Sequence[PromptLine]
    """The numbered ones."""
    shown: Mapping[str, str]
    glossary: Mapping[str, str]
    reply: Mapping[str, Any]

    def items(self, field: str, parts: int) -> list[list[str]]:
        return [parts_of(item, parts)[:parts] for item in self.reply.get(field, ())]

    @cached_property
    def names(self) -> dict[str, str]:
        """Those that are in the text, with their types."""
        text = GroundingText(f"{self.shown['sentences']} {self.shown['other_lines']}")
        return {name: kind.lower() for name, kind in self.items("names", 2) if name in text}

    @property
    def note(self) -> Note:
        text, at, names = one_line(self.reply["summary"]), self.span.start, [*self.names]
        return Note(chunk_id=self.chunk_id, position=at, text=text, weight=1, entities=names)

    @property
    def proposals(self) -> Proposals:
        lines, claims = [(line.start, line.end) for line in self.lines], self.reply["claims"]
        return Proposals(chunk_id=self.chunk_id, lines=lines, names=self.names, claims=claims)


@dataclass(frozen=True)
class ChunkReader:
    document: ExtractionResult
    agent: str
    edits: bool = False
    lookups: bool = False
    claims: bool = False
    note_words: int = 0
    """How long a note may be, if one is wanted."""
    sequential: bool = False
    """Whether each note is the summary of the document up to its chunk's end."""
    ontology: Ontology = NO_ONTOLOGY
    numbers: Callable[[PromptLine], bool] = lambda line: True
    """Which lines can be cited."""

    @cached_property
    def prompt(self) -> Prompt:
        guided = self.ontology != NO_ONTOLOGY
        wanted = (self.edits, self.claims, guided, self.note_words, self.sequential, self.lookups)
        types = ", ".join([*self.ontology.types, *ENTITY_TYPES])
        constants = {"types": types, "words": str(self.note_words)}
        return Prompt(self.agent, PASSAGE, constants, additions=tuple(compress(SECTIONS, wanted)))

    @property
    def reply(self) -> type[BaseModel]:
        wanted = (True, self.edits, self.claims, self.note_words, self.lookups)
        return _reply_type(tuple(compress(_FIELDS, wanted)))

    def request(self, label: str, lines: Sequence[PromptLine], so_far: str = "") -> Request:
        return self.prompt.request(self.document.language, label, **self._shown(lines, so_far))

    async def read(
        self, chunks: Sequence[ChunkLines], ctx: Context
    ) -> Parts[PromptLine, ChunkReply]:
        so_far = ""

        async def read_chunk(excerpt: ChunkLines) -> Parts[PromptLine, ChunkReply]:
            async def read_lines(lines: Sequence[PromptLine]) -> ChunkReply:
                nonlocal so_far
                shown, label = self._shown(lines, so_far), excerpt.chunk.id
                request = self.prompt.request(self.document.language, label, **shown)
                reply = dict(await ask(ctx, request, self.reply))
                so_far = reply["summary"] if self.sequential else ""
                span, cited = Span(lines[0].start, lines[-1].end), [*filter(self.numbers, lines)]
                return ChunkReply(label, span, cited, shown, self._glossary, reply)

            parts = await in_parts(excerpt.lines, read_lines)
            parts.report(ctx, excerpt.chunk.id, "sentence")
            return parts

        read = await ctx.map(read_chunk, chunks, limit=1 if self.sequential else len(chunks) or 1)
        return Parts([a for c in read for a in c.answers], [lost for c in read for lost in c.lost])

    def _shown(self, lines: Sequence[PromptLine], so_far: str) -> dict[str, str]:
        """The document's own words, and only those nearby: an edit elsewhere changes nothing."""
        document, start = self.document, lines[0].start
        text = " ".join(line.original for line in lines)
        used = {word.strip(".,;:()") for word in text.split()} & self._glossary.keys()
        reach = max(start - PRECEDING_CHARACTERS, 0)
        before = (
            block.start for block in document.blocks_between(reach, start) if block.is_content
        )
        section = document.section_at(start)
        heading = section.title if section and section.title != document.title else ""
        known = [
            each
            for each in self.ontology.names
            if any(name in text for name in (each.name, *each.aliases))
        ]
        guide = self.ontology.model_copy(update={"names": known})
        return {
            "ontology": guide.model_dump_json(exclude_defaults=True) * (guide != NO_ONTOLOGY),
            "document": one_line(self._name)[:LONGEST_HEADING],
            "section": one_line(heading)[:LONGEST_HEADING],
            "glossary": "; ".join(f"{self._glossary[term]} ({term})" for term in sorted(used)),
            "summary_so_far": so_far,
            "before": one_line(document.enriched_text[max(next(before, start), reach) : start]),
            "other_lines": "\n".join(one_line(x.original) for x in lines if not self.numbers(x)),
            "sentences": numbered(line.original for line in lines if self.numbers(line)),
        }

    @cached_property
    def _name(self) -> str:
        identity = read_identity(self.document)
        if identity.identifier in identity.title or identity.identifier.startswith("10."):
            return identity.title
        return f"{identity.identifier} ({identity.title})"

    @cached_property
    def _glossary(self) -> dict[str, str]:
        return find_acronyms(self.document.content)


class LoopConfig(ModelConfig):
    context_loop: ContextLoop = setting("context_loop")

    def note_taker(self, document: ExtractionResult, agent: str, chunks: int) -> ChunkReader:
        sequential = self.context_loop == "sequential"
        words = SUMMARY_WORDS if sequential else max(SUMMARY_WORDS // max(chunks, 1), NOTE_WORDS)
        return ChunkReader(document, agent, note_words=words, sequential=sequential)
