"""Agents as steps of an analysis, in the order of what they read."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import make_dataclass
from functools import partial
from graphlib import CycleError, TopologicalSorter
from operator import attrgetter
from typing import Any

from ayextractor.config.settings import Settings
from ayextractor.core.errors import ConfigurationError, StepFailed
from ayextractor.core.hashing import content_hash
from ayextractor.core.models.base import Frozen
from ayextractor.engine.context import Context
from ayextractor.engine.module import Module, Step
from ayextractor.models.llm.gateway import routed
from ayextractor.models.llm.routing import default_route
from ayextractor.pipeline.plugin_kit.base_agent import AgentOutput, BaseAgent, prompt_path
from ayextractor.pipeline.plugin_kit.client import RecordedClient
from ayextractor.pipeline.plugin_kit.registry import agents_for

CATEGORY = "agent"
# What an `input_schema` may name: a step, and the part of its output.
READABLE = {
    "title": "document.title",
    "language": "document.language",
    "enriched_text": "document.enriched_text",
    "references": "references",
    "chunks": "chunks",
    "passages": "passages",
    "refine_summary": "summary.text",
    "dense_summary": "dense_summary.summary",
    "claims": "claims",
    "community_summaries": "community_summaries",
    "entity_profiles": "profiles.entities",
    "relation_profiles": "profiles.relations",
    "themes": "revision.themes",
    "synthesis": "revision.final_analysis",
}


class AgentConfig(Frozen):
    route: str
    prompt_hash: str | None = None


def agent_steps(
    settings: Settings, built_in: Collection[str], agent_of: Mapping[str, str]
) -> list[Step]:
    """`built_in` names the steps that every analysis has, and `agent_of` gives their agents."""
    agents = agents_for(settings.agent_registry)
    route = str(default_route(settings))
    last_step = {name: name for name in built_in} | {a: step for step, a in agent_of.items()}
    steps = {agent.name: _step(agent, agents, last_step, route) for agent in agents}
    waits = {name: [n for n in step.needs if n in steps] for name, step in steps.items()}
    try:
        return [steps[name] for name in TopologicalSorter(waits).static_order()]
    except CycleError as error:
        raise ConfigurationError(
            f"agents wait for each other: {' > '.join(error.args[1])}"
        ) from None


def _step(
    agent: BaseAgent, agents: Sequence[BaseAgent], built_in: Mapping[str, str], route: str
) -> Step:
    if agent.name in (*built_in, "source"):
        raise ConfigurationError(
            f"{agent.name} is a part of every analysis", fix="rename the agent"
        )
    others = {other.name: other for other in agents}
    made = {
        field: o.name for o in agents if o is not agent for field in o.output_schema.model_fields
    }
    reads = _reads(agent, made)
    waits = [built_in.get(name, name) for name in agent.dependencies]
    if unknown := [name for name in waits if name not in (*built_in, *others)]:
        raise ConfigurationError(
            f"the agent {agent.name} depends on {unknown[0]!r}, which is not registered"
        )
    needs = sorted({*waits, *(path.partition(".")[0] for path in reads.values())})
    # The fields are numbered, as an agent may have a name that Python keeps for itself.
    inputs = {f"input_{number}": name for number, name in enumerate(needs)}

    async def run(data: Any, config: AgentConfig, ctx: Context) -> AgentOutput:
        values = {name: getattr(data, field) for field, name in inputs.items()}
        state = agent.input_schema.model_validate(
            {field: _value(field, path, values) for field, path in reads.items()}
        )
        output = await agent.execute(state, RecordedClient(ctx, agent.name))
        for warning in output.warnings:
            ctx.warn(f"{agent.name}: {warning}")
        return AgentOutput(
            data=agent.output_schema.model_validate(output.data).model_dump(mode="json"),
            confidence=min(output.confidence, agent.validate_output(output)),
            warnings=output.warnings,
        )

    run.__annotations__["data"] = make_dataclass("Inputs", list(inputs))
    module = routed(
        Module(f"{CATEGORY}.{agent.name}", agent.version, agent.description, run), agent.name
    )
    config = AgentConfig(route=route, prompt_hash=_prompt_hash(agent))
    return Step(agent.name, module, config, partial(AgentOutput, data={}, confidence=0), inputs)


def _reads(agent: BaseAgent, made: Mapping[str, str]) -> dict[str, str]:
    known = {**made, **READABLE}
    fields = agent.input_schema.model_fields
    if unknown := [name for name in fields if name not in known and fields[name].is_required()]:
        raise ConfigurationError(
            f"the agent {agent.name} reads {unknown[0]!r}, which nothing makes",
            fix=f"it can read {', '.join(known)}",
        )
    return {name: known[name] for name in fields if name in known}


def _value(field: str, path: str, values: Mapping[str, Any]) -> Any:
    step, _, part = path.partition(".")
    output = values[step]
    if not isinstance(output, AgentOutput):
        return attrgetter(part)(output) if part else output
    if field not in output.data:
        raise StepFailed(f"it reads {field} of the agent {step}, which failed")
    return output.data[field]


def _prompt_hash(agent: BaseAgent) -> str | None:
    if agent.prompt_file is None:
        return None
    pattern = prompt_path(agent, "*")
    folder = next(parent for parent in pattern.parents if "*" not in str(parent))
    files = sorted(folder.glob(pattern.relative_to(folder).as_posix()))
    if not files:
        raise ConfigurationError(f"the agent {agent.name} has no prompt at {pattern}")
    return content_hash([file.read_text("utf-8") for file in files])
