"""What it takes to add an agent to every analysis."""

from ayextractor.pipeline.plugin_kit.base_agent import AgentMetadata, AgentOutput, BaseAgent
from ayextractor.pipeline.plugin_kit.registry import AgentRegistry

__all__ = ["AgentMetadata", "AgentOutput", "AgentRegistry", "BaseAgent"]
