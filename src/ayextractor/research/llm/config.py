"""The config and the prompts of the stages that use a model."""

from pydantic import Field

from ayextractor.core.models.base import Frozen
from ayextractor.pipeline.prompting.templates import Prompt

PACKAGE = "ayextractor.research.llm"


class RouteConfig(Frozen):
    route: str = Field(
        title="Model", description="As provider:model, such as anthropic:claude-haiku-4-5."
    )
    llm_timeout_seconds: float | None = Field(
        default=None, gt=0, title="Timeout", description="Seconds for one attempt at a call."
    )
    llm_retry_seconds: float | None = Field(
        default=None, ge=0, title="Retries", description="For how many seconds a call is retried."
    )


def prompt_of(stage: str, **constants: str) -> Prompt:
    return Prompt(stage, stage, constants, PACKAGE)
