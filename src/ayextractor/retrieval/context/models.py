"""What the context builder plans, and what it gives back."""

from typing import Literal

from ayextractor.core.models.base import Frozen
from ayextractor.core.models.graph import Edge, Entity
from ayextractor.library.findings import TNode
from ayextractor.library.stores.vector_store import SearchResult

QueryType = Literal["conceptual", "factual", "relational", "exploratory"]
Tier = Literal["community", "entity", "chunk", "corpus"]


class RetrievalPlan(Frozen):
    query_type: QueryType
    levels_to_query: list[Tier]
    estimated_token_cost: int


class CorpusContext(Frozen):
    """What several documents have in common."""

    cnodes: list[Entity] = []
    tnodes: list[TNode] = []
    xedges: list[Edge] = []
    source_document_count: int = 0


class RAGContext(Frozen):
    """What a library knows of a query. The lists hold exactly what `assembled_text` shows."""

    query: str
    plan: RetrievalPlan
    assembled_text: str
    """Markdown for a prompt, within the token budget."""
    total_token_count: int
    community_summaries: list[str] = []
    entity_profiles: list[str] = []
    chunk_excerpts: list[str] = []
    corpus_context: CorpusContext | None = None
    contradictions: list[str] = []
    search_results: list[SearchResult] = []
    """All that was retrieved, with its source, whether or not the budget had room for it."""
    warnings: list[str] = []
