"""What an agent asks of a model, and how many tokens that takes."""

from pydantic import BaseModel, Field

from ayextractor.core.models.base import Frozen
from ayextractor.core.tokens import estimate_tokens
from ayextractor.models.llm.client import ImageInput
from ayextractor.models.llm.schema import reply_schema, schema_text

IMAGE_TOKENS = 1600
"""About what the providers charge for a page-sized image."""
MOST_IMAGE_TOKENS = 8000
MOST_FRAMING_TOKENS = 500
"""For what a provider wraps around the messages and the schema."""
CHARACTERS_PER_SCHEMA_TOKEN = 4
REASONING_TOKENS = {"low": 500, "medium": 2000, "high": 6000, "default": 2000}
"""A rough allowance for each call to a model that reasons, by LLM_EFFORT."""


class Request(Frozen):
    agent: str
    """The component that asks, which decides the route."""
    label: str = ""
    """Names the call in logs and errors, as in "chunk 3". It is part of no key."""
    system: str = ""
    """The instructions. Providers cache them, so keep them the same from call to call."""
    user: str
    images: tuple[ImageInput, ...] = ()
    max_tokens: int | None = Field(default=None, ge=1)
    """The output limit, if not LLM_MAX_TOKENS_PER_AGENT."""

    @property
    def name(self) -> str:
        return f"{self.agent} ({self.label})" if self.label else self.agent


def request_tokens(request: Request, returns: type[BaseModel] | None) -> int:
    """Estimate the input tokens of a call, with its schema and images."""
    # Tokenizers merge the runs of punctuation in JSON, which the estimate counts one by one.
    schema = len(_schema(returns)) // CHARACTERS_PER_SCHEMA_TOKEN
    text = estimate_tokens(request.system) + estimate_tokens(request.user)
    return text + schema + IMAGE_TOKENS * len(request.images)


def most_request_tokens(request: Request, returns: type[BaseModel] | None) -> int:
    """Bound the input tokens of a call from above: no token is shorter than a byte."""
    text = (request.system + request.user + _schema(returns)).encode()
    return len(text) + MOST_FRAMING_TOKENS + MOST_IMAGE_TOKENS * len(request.images)


def _schema(returns: type[BaseModel] | None) -> str:
    return schema_text(reply_schema(returns)) if returns else ""
