"""The one reader of a finished analysis. It gives typed values, whichever release wrote the run.

A type that it reads may lose a field without a migration. A new field needs a default.
"""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from pydantic import BaseModel, model_validator

from ayextractor.core.errors import StorageError
from ayextractor.core.models import (
    Argument,
    Block,
    Chunk,
    Claim,
    CommunityHierarchy,
    CommunitySummary,
    Concept,
    DocumentFingerprint,
    DocumentStructure,
    Edit,
    EntityProfile,
    ExtractionResult,
    Mention,
    PageSpan,
    Passage,
    Relation,
    RelationProfile,
    SessionStats,
    Theme,
)
from ayextractor.core.models.base import Frozen
from ayextractor.core.models.documents import MailHeaders
from ayextractor.core.models.graph import Graph
from ayextractor.core.validation import parse_stored
from ayextractor.engine.recording import Recording
from ayextractor.library import layout
from ayextractor.library.layout import DocumentFolder, RunFolder
from ayextractor.library.near_duplicates import CacheEntry
from ayextractor.readers.source import Source

if TYPE_CHECKING:
    from ayextractor.models.embeddings.base import Vectors

Value = TypeVar("Value")


class Outline(DocumentStructure):
    title: str = ""
    published: date | None = None
    """The day that the document gives as its own."""
    mail: MailHeaders | None = None
    pages: list[PageSpan] = []
    blocks: list[Block] = []


class Overview(BaseModel):
    summary: str
    themes: list[Theme]


class FinalAnalysis(Overview):
    title: str
    language: str
    arguments: list[Argument] = []
    concepts: list[Concept]
    relations: list[Relation]
    claim_count: int
    community_count: int
    confidence_scores: dict[str, float]
    truncated: bool
    sampled: bool
    skipped_sections: list[str]


class _NodeLink(Graph):
    """`graph.json`."""

    @model_validator(mode="before")
    @classmethod
    def _from_networkx(cls, data: dict[str, Any]) -> dict[str, Any]:
        edges = [edge | {"id": edge["key"]} for edge in data["edges"]]
        return {**data["graph"], "nodes": data["nodes"], "edges": edges}


class _Stats(BaseModel):
    session: SessionStats


class _Summary(BaseModel):
    summary: str


class _Names(BaseModel):
    mentions: list[Mention] = []


class _Edits(BaseModel):
    edits: list[Edit] = []


class _Vectors(Frozen):
    model: str = ""
    dtype: Literal["<f2", "<f4"] = "<f4"
    content: bytes = b""


@dataclass(frozen=True)
class RunReader:
    """Each method reads from the disk, and raises `FileDamaged` for what it cannot understand."""

    run: RunFolder

    @classmethod
    def at(cls, run_dir: Path) -> "RunReader":
        return cls(DocumentFolder(run_dir.parents[2], run_dir.parents[1].name).run(run_dir.name))

    @cached_property
    def recording(self) -> Recording:
        with self.run.reading():
            return self.run.recording()

    def source(self) -> Source:
        """The file as it was analysed."""
        if (source := self.recording.input("source", Source)) is None:
            raise StorageError(
                f"run {self.run.id} does not hold its source", fix="analyse the document again"
            )
        return source

    def document(self) -> ExtractionResult:
        """With its tables and figures, unless the journal's record of it is lost."""
        if recorded := self.recording.output("document", ExtractionResult):
            return recorded
        outline, text = self.outline(), self.text()
        with self.run.reading():
            language = (self.run.path / layout.LANGUAGE).read_text("utf-8").strip()
        return ExtractionResult(
            raw_text=text,
            enriched_text=text,
            structure=DocumentStructure(sections=outline.sections),
            language=language,
            title=outline.title,
            blocks=outline.blocks,
            pages=outline.pages,
        )

    def text(self) -> str:
        """The enriched text, which all spans refer to."""
        with self.run.reading():
            return (self.run.path / layout.ENRICHED_TEXT).read_bytes().decode()

    def outline(self) -> Outline:
        return self._file(layout.STRUCTURE, Outline)

    def fingerprint(self) -> DocumentFingerprint:
        return self._file(layout.FINGERPRINT, DocumentFingerprint)

    def cache_entry(self) -> CacheEntry:
        """Under the id that the document has now, which an import may have changed."""
        entry = self._file(layout.CACHE_ENTRY, CacheEntry)
        return entry.model_copy(update={"document_id": self.run.document.id})

    def chunk(self, chunk_id: str) -> Chunk:
        return self._file(f"02_chunks/{chunk_id}.json", Chunk)

    def passages(self) -> list[Passage]:
        return self._lines(layout.PASSAGES, Passage)

    def vectors(self, passages: int) -> "tuple[str, Vectors] | None":
        """The embedding model and a row for each passage, if the run has them."""
        import numpy as np

        recorded = self.recording.output("vectors", _Vectors)
        if not (recorded and recorded.content and passages):
            return None
        with self.run.reading():
            rows = np.frombuffer(recorded.content, recorded.dtype).reshape(passages, -1)
            return recorded.model, rows.astype(np.float32)

    def mentions(self) -> list[Mention]:
        """With what each resolved pronoun stands for, at the pronoun's place."""
        names = self.recording.output("names", _Names) or _Names()
        edits = self.recording.output("edits", _Edits) or _Edits()
        return names.mentions + [
            edit.antecedent.model_copy(update={"start": edit.start, "end": edit.end})
            for edit in edits.edits
            if edit.antecedent
        ]

    def claims(self) -> list[Claim]:
        return self._lines(layout.CLAIMS, Claim)

    def graph(self) -> Graph:
        return self._file(layout.GRAPH, _NodeLink)

    def dense_summary(self) -> str:
        return self._file(layout.DENSE_SUMMARY, _Summary).summary

    def overview(self) -> Overview:
        return self._file(layout.FINAL_ANALYSIS, Overview)

    def final_analysis(self) -> FinalAnalysis:
        return self._file(layout.FINAL_ANALYSIS, FinalAnalysis)

    def communities(self) -> CommunityHierarchy:
        return self._file(layout.COMMUNITIES, CommunityHierarchy)

    def community_summaries(self) -> list[CommunitySummary]:
        return self._file(layout.COMMUNITY_SUMMARIES, list[CommunitySummary])

    def entity_profiles(self) -> list[EntityProfile]:
        return self._file(layout.PROFILES, list[EntityProfile])

    def relation_profiles(self) -> list[RelationProfile]:
        return self._file(layout.RELATION_PROFILES, list[RelationProfile])

    def usage(self) -> SessionStats:
        return self._file(layout.STATS, _Stats).session

    def agent_outputs(self, kind: type[Value]) -> dict[str, Value]:
        """What the user's own agents gave, by name."""
        files = sorted(self.run.path.glob(f"{layout.AGENTS}/*.json"))
        return {file.stem: self._file(f"{layout.AGENTS}/{file.name}", kind) for file in files}

    def _file(self, name: str, kind: type[Value]) -> Value:
        with self.run.reading():
            return parse_stored((self.run.path / name).read_bytes(), kind)

    def _lines(self, name: str, kind: type[Value]) -> list[Value]:
        with self.run.reading(), (self.run.path / name).open("rb") as lines:
            return [parse_stored(line, kind) for line in lines if line.strip()]
