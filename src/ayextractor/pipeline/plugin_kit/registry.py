"""The agents that every analysis runs besides its own."""

import re
from importlib import import_module

from ayextractor.core.errors import ConfigurationError
from ayextractor.engine.plugins import is_from_a_plugin
from ayextractor.pipeline.plugin_kit.base_agent import BaseAgent

NAME = re.compile(r"[a-z][a-z0-9_]{0,63}")
REQUIRED = ("name", "version", "description", "input_schema", "output_schema")

_agents: dict[str, BaseAgent] = {}


class AgentRegistry:
    """All instances are one registry, which lasts as long as the process."""

    def register(self, agent: BaseAgent) -> None:
        """It takes the place of an earlier agent of the same name."""
        _agents[_checked(agent).name] = agent

    def unregister(self, name: str) -> None:
        _agents.pop(name, None)

    def agents(self) -> list[BaseAgent]:
        return [_agents[name] for name in sorted(_agents)]


def agents_for(class_paths: str | None) -> list[BaseAgent]:
    """The registered agents, and those that AGENT_REGISTRY names."""
    found = _agents | _named(class_paths)
    return [found[name] for name in sorted(found)]


def check_workers_have_the_agents(class_paths: str | None) -> None:
    for name in sorted(_agents.keys() - _named(class_paths).keys()):
        if not is_from_a_plugin(type(_agents[name])):
            raise ConfigurationError(
                f"the agent {name} is registered in this process only, and a batch has others",
                fix="name its class in AGENT_REGISTRY, or put its file in PLUGINS_DIR",
            )


def _named(class_paths: str | None) -> dict[str, BaseAgent]:
    agents = map(_instance, re.findall(r"[^\s,\[\]\"']+", class_paths or ""))
    return {agent.name: agent for agent in agents}


def _instance(class_path: str) -> BaseAgent:
    module, _, name = class_path.replace(":", ".").rpartition(".")
    try:
        agent = getattr(import_module(module), name)()
    except Exception as error:
        raise ConfigurationError(
            f"AGENT_REGISTRY names {class_path}: {type(error).__name__}: {error}",
            fix="write package.module.Class, and install that package",
        ) from error
    return _checked(agent)


def _checked(agent: object) -> BaseAgent:
    if not isinstance(agent, BaseAgent):
        raise ConfigurationError(f"{agent!r} is no agent", fix="give an instance of a BaseAgent")
    if lacking := [name for name in REQUIRED if not hasattr(agent, name)]:
        raise ConfigurationError(f"the agent {type(agent).__name__} has no {lacking[0]}")
    if not NAME.fullmatch(agent.name):
        raise ConfigurationError(
            f"{agent.name!r} cannot be an agent's name", fix="write it like fact_checker"
        )
    return agent
