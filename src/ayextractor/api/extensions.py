"""What it takes to add a format, a chunker, a provider, a back end, an exporter or a stage."""

from ayextractor.core.errors import StorageError
from ayextractor.core.models import Citation
from ayextractor.engine.context import Context
from ayextractor.engine.module import NoConfig
from ayextractor.engine.registry import register
from ayextractor.graph.export import BaseGraphExporter
from ayextractor.library.near_duplicates import CacheEntry, CacheLookupResult, best_match
from ayextractor.library.stores.cache_store import BaseCacheStore
from ayextractor.library.stores.graph_store import BaseGraphStore
from ayextractor.library.stores.output_writer import BaseOutputWriter
from ayextractor.library.stores.search_backend import Match, SearchBackend, SearchRequest
from ayextractor.library.stores.vector_store import BaseVectorStore, search_result
from ayextractor.models.embeddings.base import BaseEmbedder
from ayextractor.models.embeddings.providers import create_embedder, register_embedder
from ayextractor.models.llm.client import BaseLLMClient, ImageInput, LLMResponse, Message
from ayextractor.models.llm.errors import Fault, ProviderError
from ayextractor.models.llm.providers import create_llm_client, register_provider
from ayextractor.readers.chunking.strategies import BaseChunker, chunks_from_spans, register_chunker
from ayextractor.readers.readers import BaseExtractor, register_extractor
from ayextractor.research.answer import Answer, Finding
from ayextractor.research.goal import Goal
from ayextractor.research.stage_outputs import Extracted, Found, GraphDelta, Ingested, Merged
from ayextractor.research.state import Decision, Gap, Intent, Queries, ResearchState

__all__ = [
    "Answer",
    "BaseCacheStore",
    "BaseChunker",
    "BaseEmbedder",
    "BaseExtractor",
    "BaseGraphExporter",
    "BaseGraphStore",
    "BaseLLMClient",
    "BaseOutputWriter",
    "BaseVectorStore",
    "CacheEntry",
    "CacheLookupResult",
    "Citation",
    "Context",
    "Decision",
    "Extracted",
    "Fault",
    "Finding",
    "Found",
    "Gap",
    "Goal",
    "GraphDelta",
    "ImageInput",
    "Ingested",
    "Intent",
    "LLMResponse",
    "Match",
    "Merged",
    "Message",
    "NoConfig",
    "ProviderError",
    "Queries",
    "ResearchState",
    "SearchBackend",
    "SearchRequest",
    "StorageError",
    "best_match",
    "chunks_from_spans",
    "create_embedder",
    "create_llm_client",
    "register",
    "register_chunker",
    "register_embedder",
    "register_extractor",
    "register_provider",
    "search_result",
]
