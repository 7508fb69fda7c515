"""Settings of embeddings and of hierarchical retrieval."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, SecretStr, model_validator
from pydantic_settings import NoDecode

OutputMode = Literal["files_only", "files_and_vectordb", "files_and_graphdb", "files_and_both_db"]
EnrichedAgent = Literal[
    "decontextualizer",
    "concept_extractor",
    "reference_extractor",
    "synthesizer",
    "summarizer",
    "critic",
]


def _weight(default: float, subject: str) -> float:
    return Field(default=default, ge=0, description=f"The composite score's weight on {subject}.")


class RetrievalSettings(BaseModel):
    """Which model embeds, and how context is gathered from the graph."""

    embedding_provider: str = Field(
        default="local",
        description="Who embeds: local (no key), voyage, openai, ollama or sentence_transformers.",
    )
    embedding_model: str | None = Field(
        default=None, description="The provider's model. Unset: its usual one."
    )
    embedding_dimensions: int | None = Field(
        default=None, ge=1, description="The size of a vector to ask for. Unset: the model's own."
    )
    embedding_ollama_model: str = Field(
        default="nomic-embed-text", description="Ollama's model, if EMBEDDING_MODEL is unset."
    )
    embedding_st_model: str = Field(
        default="all-MiniLM-L6-v2",
        description="The sentence-transformers model, if EMBEDDING_MODEL is unset.",
    )
    voyage_api_key: SecretStr | None = Field(default=None, description="Key for Voyage AI.")
    voyage_base_url: str | None = Field(
        default=None, description="Address of a proxy for Voyage AI."
    )

    chunk_output_mode: OutputMode | None = Field(
        default=None,
        description="Which databases get a copy of each result: files_only, files_and_vectordb, "
        "files_and_graphdb or files_and_both_db. Unset: each that is not sqlite or none.",
    )

    rag_enabled: bool = Field(
        default=False, description="Tell the agents what the library's other documents say."
    )
    rag_enrich_agents: Annotated[list[EnrichedAgent], NoDecode] = Field(
        default=["decontextualizer", "concept_extractor", "reference_extractor", "synthesizer"],
        description="The agents that are told. The summarizer and the critic can be added.",
    )
    rag_retrieval_top_k_communities: int = Field(
        default=5, ge=0, description="The most community summaries in a context."
    )
    rag_retrieval_top_k_entities: int = Field(
        default=20, ge=0, description="The most entity profiles in a context."
    )
    rag_retrieval_top_k_chunks: int = Field(
        default=10, ge=0, description="The most passages in a context."
    )
    rag_chunk_fallback_threshold: float = Field(
        default=0.6,
        ge=0,
        le=1,
        description="Where the graph matches a query less than this, passages get more room.",
    )
    rag_composite_weight: float = Field(
        default=0.3, ge=0, le=1, description="The composite score's share; PageRank has the rest."
    )
    rag_ppr_alpha: float = Field(
        default=0.15, gt=0, le=1, description="The chance that PageRank jumps back to the query."
    )
    rag_context_token_budget: int = Field(
        default=4000, ge=50, description="The most tokens in a context."
    )
    rag_include_corpus_graph: bool = Field(
        default=True, description="Add what several documents share, and where they disagree."
    )
    scoring_w_confidence: float = _weight(0.3, "confidence")
    scoring_w_salience: float = _weight(0.3, "salience")
    scoring_w_freshness: float = _weight(0.2, "freshness")
    scoring_w_corroboration: float = _weight(0.2, "independent sources")
    scoring_corroboration_cap: int = Field(
        default=5, ge=1, description="The number of sources past which more add nothing."
    )

    @property
    def writes_vectors(self) -> bool:
        return self._writes("vector")

    @property
    def writes_graph(self) -> bool:
        return self._writes("graph")

    def _writes(self, kind: str) -> bool:
        if self.chunk_output_mode is None:
            return self._store_type(kind) not in ("sqlite", "none")
        return self.chunk_output_mode in (f"files_and_{kind}db", "files_and_both_db")

    def _store_type(self, kind: str) -> str:
        """Other groups of the settings hold VECTOR_DB_TYPE and GRAPH_DB_TYPE."""
        return getattr(self, f"{kind}_db_type", "sqlite")

    @model_validator(mode="after")
    def _stores_are_there(self) -> Self:
        no_vectors, no_graph = (self._store_type(kind) == "none" for kind in ("vector", "graph"))
        if self.writes_vectors and no_vectors:
            raise ValueError("CHUNK_OUTPUT_MODE requires vectordb but VECTOR_DB_TYPE is none")
        if self.writes_graph and no_graph:
            raise ValueError("CHUNK_OUTPUT_MODE requires graphdb but GRAPH_DB_TYPE is none")
        if self.rag_enabled and no_vectors and no_graph:
            raise ValueError(
                "RAG_ENABLED requires at least one DB configured; set GRAPH_DB_TYPE=sqlite"
            )
        return self


RECORDED_RETRIEVAL_SETTINGS = frozenset(RetrievalSettings.model_fields) - {
    "chunk_output_mode",
    "voyage_api_key",
    "voyage_base_url",
}
CONTEXT_SETTINGS = RECORDED_RETRIEVAL_SETTINGS - {"rag_enabled", "rag_enrich_agents"}
"""Those that shape the context for a query."""
