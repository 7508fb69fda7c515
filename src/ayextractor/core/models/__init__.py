"""The data types that the layers share and that callers receive."""

from ayextractor.core.models.chunks import (
    Chunk,
    ChunkDecontextualization,
    ChunkSourceSection,
    ResolvedReference,
)
from ayextractor.core.models.citations import Citation, CitedClaim, Contradiction
from ayextractor.core.models.claims import Claim, Edit, Evidence, Mention, Quantity, TemporalScope
from ayextractor.core.models.documents import (
    Block,
    DocumentFingerprint,
    DocumentStructure,
    ExtractionResult,
    Footnote,
    ImageAnalysis,
    PageSpan,
    Reference,
    Section,
    SourceMetadata,
    TableData,
)
from ayextractor.core.models.passages import Passage, SearchHit
from ayextractor.core.models.results import Argument, Concept, Relation, Theme
from ayextractor.core.models.topics import (
    Community,
    CommunityHierarchy,
    CommunitySummary,
    EntityProfile,
    RelationProfile,
)
from ayextractor.core.models.usage import AgentStats, LLMCallRecord, SessionStats, TokenBudget

__all__ = [
    "AgentStats",
    "Argument",
    "Block",
    "Chunk",
    "ChunkDecontextualization",
    "ChunkSourceSection",
    "Citation",
    "CitedClaim",
    "Claim",
    "Community",
    "CommunityHierarchy",
    "CommunitySummary",
    "Concept",
    "Contradiction",
    "DocumentFingerprint",
    "DocumentStructure",
    "Edit",
    "EntityProfile",
    "Evidence",
    "ExtractionResult",
    "Footnote",
    "ImageAnalysis",
    "LLMCallRecord",
    "Mention",
    "PageSpan",
    "Passage",
    "Quantity",
    "Reference",
    "Relation",
    "RelationProfile",
    "ResolvedReference",
    "SearchHit",
    "Section",
    "SessionStats",
    "SourceMetadata",
    "TableData",
    "TemporalScope",
    "Theme",
    "TokenBudget",
]
