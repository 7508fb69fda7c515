"""What it takes to add a file format, a chunking strategy or a model provider."""

from ayextractor.chunking.strategies import BaseChunker, chunks_from_spans, register_chunker
from ayextractor.embeddings.base import BaseEmbedder
from ayextractor.embeddings.providers import create_embedder, register_embedder
from ayextractor.extraction.readers import BaseExtractor, register_extractor
from ayextractor.llm.client import BaseLLMClient, ImageInput, LLMResponse, Message
from ayextractor.llm.errors import Fault, ProviderError
from ayextractor.llm.providers import create_llm_client, register_provider

__all__ = [
    "BaseChunker",
    "BaseEmbedder",
    "BaseExtractor",
    "BaseLLMClient",
    "Fault",
    "ImageInput",
    "LLMResponse",
    "Message",
    "ProviderError",
    "chunks_from_spans",
    "create_embedder",
    "create_llm_client",
    "register_chunker",
    "register_embedder",
    "register_extractor",
    "register_provider",
]
