"""What it takes to add an agent to every analysis, or a module to a stage."""

from ayextractor.engine.context import Context
from ayextractor.engine.module import NoConfig
from ayextractor.engine.registry import register
from ayextractor.pipeline.plugin_kit.base_agent import AgentMetadata, AgentOutput, BaseAgent
from ayextractor.pipeline.plugin_kit.registry import AgentRegistry

__all__ = [
    "AgentMetadata",
    "AgentOutput",
    "AgentRegistry",
    "BaseAgent",
    "Context",
    "NoConfig",
    "register",
]
