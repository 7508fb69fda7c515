"""Wrapping the enriched agents' steps, so that no agent knows of the library."""

from collections.abc import Awaitable, Callable, Collection, Mapping
from dataclasses import dataclass, fields, make_dataclass, replace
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


@dataclass(frozen=True)
class _Enrichment:
    agent: str
    add: Callable[[Any, Any, Context], Awaitable[Any]] | None = None
    """Takes the step's output and data of its own, and gives the output to keep."""
    briefs: bool = True


ENRICHMENTS = {
    "references": _Enrichment("reference_extractor", additions.resolve_citations, briefs=False),
    "edits": _Enrichment("decontextualizer", additions.spell_out),
    "summary": _Enrichment("summarizer"),
    "claims": _Enrichment("concept_extractor", additions.reuse_names),
    "synthesis": _Enrichment("synthesizer"),
    "critique": _Enrichment("critic", additions.check_against_library),
    "revision": _Enrichment("synthesizer", additions.name_related),
}


def enriched(
    phases: Mapping[str, list[Step]], settings: Settings, by_model: Collection[str]
) -> dict[str, list[Step]]:
    """`by_model` names the steps that a language model does."""
    shaping = settings.recorded(CONTEXT_SETTINGS)
    changed: dict[str, list[Step]] = {phase: [] for phase in phases}
    for phase, steps in phases.items():
        for step in steps:
            how = ENRICHMENTS.get(step.name, _Enrichment(""))
            how = replace(how, briefs=how.briefs and step.name in by_model)
            is_enriched = how.agent in settings.rag_enrich_agents and (how.add or how.briefs)
            if not is_enriched and dict(step.config).get("claims_route"):
                how = _Enrichment("concept_extractor")  # whose calls this step makes
                is_enriched = how.agent in settings.rag_enrich_agents
            changed[phase].append(_wrapped(step, how, shaping) if is_enriched else step)
            changed[phase] += [BACKGROUND] if step.name == AFTER else []
    return changed


def _wrapped(step: Step, how: _Enrichment, shaping: dict[str, Any]) -> Step:
    inner = step.module
    own_data = get_type_hints(how.add)["data"] if how.add else None
    own_needs = [field.name for field in fields(own_data)] if own_data else []
    needs = dict.fromkeys([*inner.needs, *own_needs, *([BACKGROUND.name] if how.briefs else [])])

    async def run(data: Any, config: Any, ctx: Context) -> Any:
        values = vars(data)
        with briefed(await build_context(how.agent, values, shaping, ctx) if how.briefs else None):
            output = await inner.run(values, config, ctx)
        if how.add and own_data:
            return await how.add(output, own_data(**{n: values[n] for n in own_needs}), ctx)
        return output

    run.__annotations__ = get_type_hints(inner.function) | {
        "data": make_dataclass("Enriched", list(needs), frozen=True)
    }
    mark = f"rag.{content_hash([shaping, CORPUS_CONTEXT.hash])[:8]}" if how.briefs else "rag"
    return replace(
        step, module=replace(inner, version=f"{inner.version}+{mark}", function=run, prepare=None)
    )
