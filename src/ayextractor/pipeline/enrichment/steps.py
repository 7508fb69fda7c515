"""Wrapping the enriched agents' steps, so that no agent knows of the library."""

from collections.abc import Awaitable, Callable, Collection, Mapping
from dataclasses import fields, make_dataclass, replace
from typing import Any, get_type_hints

from ayextractor.config.retrieval import CONTEXT_SETTINGS
from ayextractor.config.settings import Settings
from ayextractor.core.hashing import content_hash
from ayextractor.engine.context import Context
from ayextractor.engine.module import NoConfig, Step
from ayextractor.pipeline.enrichment import additions
from ayextractor.pipeline.enrichment.background import Background
from ayextractor.pipeline.enrichment.briefings import build_context
from ayextractor.pipeline.prompting.asking import briefed
from ayextractor.pipeline.prompting.templates import CORPUS_CONTEXT

BACKGROUND = Step("background", additions.find_background, NoConfig(), Background)
AFTER = "names"


Addition = Callable[[Any, Any, Context], Awaitable[Any]]
"""Takes a step's output and data of its own, and gives the output to keep."""
ADDITIONS: dict[str, Addition] = {
    "references": additions.resolve_citations,
    "edits": additions.spell_out,
    "claims": additions.reuse_names,
    "critique": additions.check_against_library,
    "revision": additions.name_related,
}
BRIEFED = ("edits", "summary", "claims", "synthesis", "critique", "revision")


def enriched(
    phases: Mapping[str, list[Step]],
    settings: Settings,
    agent_of: Mapping[str, str],
    by_model: Collection[str],
) -> dict[str, list[Step]]:
    """`by_model` names the steps that a language model does."""
    shaping, chosen = settings.recorded(CONTEXT_SETTINGS), settings.rag_enrich_agents
    changed: dict[str, list[Step]] = {phase: [] for phase in phases}
    for phase, steps in phases.items():
        for step in steps:
            agent = agent_of.get(step.name, "")
            add = ADDITIONS.get(step.name) if agent in chosen else None
            if agent not in chosen and dict(step.config).get("claims_route"):
                agent = "concept_extractor"  # whose calls this step makes too
            briefs = agent in chosen and step.name in BRIEFED and step.name in by_model
            own = _wrapped(step, add, agent * briefs, shaping) if add or briefs else step
            changed[phase] += [own, BACKGROUND] if step.name == AFTER else [own]
    return changed


def _wrapped(step: Step, add: Addition | None, agent: str, shaping: dict[str, Any]) -> Step:
    """`agent` is the one to brief, if any."""
    inner = step.module
    own_data = get_type_hints(add)["data"] if add else None
    own_needs = [field.name for field in fields(own_data)] if own_data else []
    needs = dict.fromkeys([*inner.needs, *own_needs, *([BACKGROUND.name] if agent else [])])

    async def run(data: Any, config: Any, ctx: Context) -> Any:
        values = vars(data)
        with briefed(await build_context(agent, values, shaping, ctx) if agent else None):
            output = await inner.run(values, config, ctx)
        if add and own_data:
            return await add(output, own_data(**{n: values[n] for n in own_needs}), ctx)
        return output

    run.__annotations__ = get_type_hints(inner.function) | {
        "data": make_dataclass("Enriched", list(needs), frozen=True)
    }
    mark = f"rag.{content_hash([shaping, CORPUS_CONTEXT.hash])[:8]}" if agent else "rag"
    return replace(
        step, module=replace(inner, version=f"{inner.version}+{mark}", function=run, prepare=None)
    )
