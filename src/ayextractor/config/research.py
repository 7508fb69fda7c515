"""Settings of research runs and plugins."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field
from pydantic_settings import NoDecode


class ResearchSettings(BaseModel):
    """Which modules fill the stages, how long the loop may go on, and when it has its answer."""

    research_max_iterations: int = Field(
        default=10, ge=1, le=100, description="The most loops for one question."
    )
    research_modules: Annotated[list[str], NoDecode] = Field(
        default=[],
        description="Modules to use in place of the defaults, such as reason.conservative.",
    )
    research_reader: Literal["large", "small"] = Field(
        default="large",
        description="The local models that read passages for an answer: a download of 3.8 GB, "
        "or of under 1 GB for a faster reader that answers fewer questions.",
    )
    research_coverage_threshold: float = Field(
        default=0.9, gt=0, le=1, description="The share of a question's subtopics to cover."
    )
    research_confidence_threshold: float = Field(
        default=0.85, gt=0, le=1, description="The confidence to reach, from independent sources."
    )
    research_stale_after_days: int = Field(
        default=1095,
        ge=1,
        description="How old a source may be when the question is about how things are now.",
    )
    research_criteria: Annotated[list[str], NoDecode] = Field(
        default=["performance", "scale", "cost", "limitations"],
        description="What things are compared by when the question does not say.",
    )


class PluginSettings(BaseModel):
    """Code of your own. A run never records these, so opening one loads no code."""

    plugins_dir: Path | None = Field(
        default=None, description="A folder whose Python files are loaded as plugins."
    )
    agent_registry: str | None = Field(
        default=None,
        description="Agents to add to each analysis, as package.module.Class, with commas between.",
    )
