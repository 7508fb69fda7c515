"""Settings of research runs and plugins."""

from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field
from pydantic_settings import NoDecode


class ResearchSettings(BaseModel):
    """Which modules fill the stages, and how long the loop may go on."""

    research_max_iterations: int = Field(
        default=10, ge=1, le=100, description="The most loops for one question."
    )
    research_modules: Annotated[list[str], NoDecode] = Field(
        default=[],
        description="Modules to use in place of the defaults, such as reason.conservative.",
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
