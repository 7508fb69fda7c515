"""The outputs of an analysis's steps, typed, under the steps' names."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

from ayextractor.core.chunk_map import ChunkMap
from ayextractor.core.models import (
    Chunk,
    Claim,
    CommunityHierarchy,
    CommunitySummary,
    ExtractionResult,
    Passage,
    Reference,
)
from ayextractor.core.models.graph import Graph
from ayextractor.graph.entities import Entities
from ayextractor.graph.relations import Relations
from ayextractor.library.fingerprints import TextFingerprints
from ayextractor.pipeline import outputs
from ayextractor.readers.reading import RawDocument
from ayextractor.readers.source import Source


@dataclass(frozen=True)
class PipelineState:
    source: Source
    scans: RawDocument
    document: ExtractionResult
    fingerprint: TextFingerprints
    references: list[Reference]
    chunks: list[Chunk]
    passages: list[Passage]
    vectors: outputs.PassageVectors
    names: outputs.Names
    edits: outputs.Decontextualization
    summary: outputs.Summary
    dense_summary: outputs.DenseSummary
    claims: list[Claim]
    entities: Entities
    relations: Relations
    communities: CommunityHierarchy
    community_summaries: list[CommunitySummary]
    topics: Graph
    """The finished graph, with all three layers."""
    profiles: outputs.Profiles
    synthesis: outputs.Synthesis
    critique: outputs.Critique
    revision: outputs.Synthesis
    """The final analysis: the synthesis, rewritten if the critic asked for that."""
    confidence: outputs.Confidence

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        return cls(**{field.name: values[field.name] for field in fields(cls)})

    @cached_property
    def chunk_map(self) -> ChunkMap:
        return ChunkMap(self.chunks)
