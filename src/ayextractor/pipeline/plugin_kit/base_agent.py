"""An agent of your own, and what it returns."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from ayextractor.models.llm.client import BaseLLMClient


class AgentMetadata(BaseModel):
    agent_name: str
    agent_version: str
    execution_time_ms: int
    llm_calls: int
    tokens_used: int
    prompt_hash: str | None = None


class AgentOutput(BaseModel):
    data: dict[str, Any]
    """The fields of the agent's `output_schema`."""
    confidence: float = Field(default=1.0, ge=0, le=1)
    metadata: AgentMetadata | None = None
    """The run measures this itself, so an agent may leave it out."""
    warnings: list[str] = []


class BaseAgent(ABC):
    """Set the attributes on the class or as properties, and keep no state between documents."""

    name: str
    version: str
    """Raise it whenever the output can change, or cached results stand."""
    description: str
    input_schema: type[BaseModel]
    """Its fields name what the agent reads: parts of the analysis, or other agents' outputs."""
    output_schema: type[BaseModel]
    dependencies: Sequence[str] = ()
    """Agents to wait for, besides those whose output it reads."""
    prompt_file: str | None = None
    """Absolute, or beside the agent's source file. `{lang}` stands for the document's language."""

    @abstractmethod
    async def execute(self, state: Any, llm: BaseLLMClient) -> AgentOutput:
        """`state` is an `input_schema`. With no model named, `llm.provider_name` is `local`."""

    def validate_output(self, output: AgentOutput) -> float:
        """A score from 0 to 1, which caps the output's confidence."""
        return 1.0

    def prompt(self, language: str = "en") -> str:
        """The text of `prompt_file` in that language, or else in English."""
        files = [prompt_path(self, code) for code in (language, "en")]
        return next((file for file in files if file.is_file()), files[-1]).read_text("utf-8")


def prompt_path(agent: BaseAgent, language: str) -> Path:
    if agent.prompt_file is None:
        raise LookupError(f"the agent {agent.name} has no prompt_file")
    return Path(inspect.getfile(type(agent))).parent / agent.prompt_file.replace("{lang}", language)
