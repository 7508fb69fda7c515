"""Claims and a graph for some passages of a new source, by the steps of an analysis."""

from collections.abc import Mapping, Sequence
from typing import Any

from ayextractor.config.settings import Settings
from ayextractor.core.models import Claim, ExtractionResult
from ayextractor.core.models.graph import Graph
from ayextractor.engine.context import Context
from ayextractor.engine.execution import execute
from ayextractor.engine.module import Module, Step
from ayextractor.models.llm.providers import LOCAL
from ayextractor.models.llm.routing import COMPONENTS
from ayextractor.pipeline.outputs import PassageVectors
from ayextractor.pipeline.plan import config_of, plan_for, prompt_hash

AGENT = "concept_extractor"
WITH_NO_MODEL = {f"llm_{component}": LOCAL for component in COMPONENTS}
_WITH_NO_LOOKUPS = {"rag_enabled": False, "decontextualizer_tool_use": "never"}


def restricted_to(document: ExtractionResult, spans: Sequence[tuple[int, int]]) -> ExtractionResult:
    """Just the blocks of these spans. The text between them is blanked, so offsets stay true."""
    wanted = {block for span in spans for block in document.blocks_between(*span)}
    blocks, parts, at = sorted(wanted, key=lambda block: block.start), [], 0
    for block in blocks:
        parts += ["\n" * (block.start - at), document.enriched_text[block.start : block.end]]
        at = block.end
    return document.model_copy(update={"blocks": blocks, "enriched_text": "".join(parts)})


def with_model(module: Module, own: Mapping[str, Any], settings: Settings) -> Step:
    """An analysis's claims step, with the route and the other values that a stage's config sets."""
    given = {"prompt_hash": prompt_hash(AGENT), **own}
    return Step("claims", module, config_of(module, settings, **given))


async def analyse(
    ctx: Context, document: ExtractionResult, given: Mapping[str, Any], claims: Step | None
) -> tuple[list[Claim], Graph]:
    """`given` has the outputs of any steps to leave out, and `claims` replaces the local step."""
    # A model would take the local guesses at pronouns for the document's words.
    own_words = {"decontextualization_enabled": False} if claims else {}
    settings = ctx.service(Settings).changed(WITH_NO_MODEL | _WITH_NO_LOOKUPS | own_words)
    steps = {step.name: step for step in plan_for(settings).steps}
    steps["claims"] = claims or steps["claims"]
    values = {"document": document, "references": [], "passages": [], "vectors": PassageVectors()}
    values |= given

    async def output(name: str) -> Any:
        if name not in values:
            for needed in steps[name].needs:
                await output(needed)
            values[name], _ = await execute(steps[name], values, ctx)
        return values[name]

    return await output("claims"), await output("graph")
