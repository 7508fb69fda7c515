"""What it takes to add a file format or a language-model provider."""

from ayextractor.extraction.readers import BaseExtractor, register_extractor
from ayextractor.llm.client import BaseLLMClient, ImageInput, LLMResponse, Message
from ayextractor.llm.errors import Fault, ProviderError
from ayextractor.llm.providers import create_llm_client, register_provider

__all__ = [
    "BaseExtractor",
    "BaseLLMClient",
    "Fault",
    "ImageInput",
    "LLMResponse",
    "Message",
    "ProviderError",
    "create_llm_client",
    "register_extractor",
    "register_provider",
]
