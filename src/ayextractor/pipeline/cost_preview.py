"""Reading and cutting a document outside any run, to estimate what its analysis would cost."""

from typing import Any

from pydantic import SecretStr

from ayextractor.config.settings import Settings
from ayextractor.core.models import ImageAnalysis
from ayextractor.engine.context import Context, Unrecorded
from ayextractor.engine.execution import execute
from ayextractor.engine.scheduler import with_dependencies
from ayextractor.pipeline.estimate import DESCRIPTION, Estimate, estimate_from, words
from ayextractor.pipeline.model_effects import Machine
from ayextractor.pipeline.plan import plan_for
from ayextractor.pipeline.tasks import images
from ayextractor.readers.chunking.strategies import SEMANTIC
from ayextractor.readers.figures import describe_images
from ayextractor.readers.reading import RawDocument
from ayextractor.readers.source import Source


class CostEstimate(Estimate):
    warnings: list[str]


async def preview(
    source: Source, settings: Settings, password: SecretStr | None
) -> tuple[Estimate, list[str]]:
    """The estimate and its warnings. No step has a gateway here, so none can reach a model."""
    machine = Machine(settings.models_dir, settings.read_timeout_seconds, password)
    ctx = Context("estimate", Unrecorded(), [machine])
    values: dict[str, Any] = {"source": source}
    # Cutting by meaning would embed the text, and gives chunks of much the same sizes.
    plain = {"chunking_strategy": "structural"} if settings.chunking_strategy == SEMANTIC else {}
    for step in with_dependencies("chunks", plan_for(settings.changed(plain)).steps):
        if step.module is images.with_model:
            values[step.name] = _as_if_described(values["scans"], settings)
        else:
            values[step.name], _ = await execute(step, values, ctx)
    estimate = estimate_from(values["scans"], values["document"], values["chunks"], settings)
    warnings = [*(part.message for part in ctx.missing_parts), *ctx.warnings]
    unpriced = {a.route for a in estimate.per_agent.values() if a.estimated_cost_usd is None}
    warnings += [
        f"the price of {r} is unknown; LLM_PRICES_FILE can give it" for r in sorted(unpriced)
    ]
    if settings.extraction_mode == "hybrid" and "concept_extractor" in estimate.per_agent:
        warnings.append("in hybrid mode, the concept extractor's figures are an upper bound")
    if settings.rag_enabled and estimate.per_agent:
        warnings.append("what RAG_ENABLED adds to the prompts is not counted")
    return estimate, warnings


def _as_if_described(scans: RawDocument, settings: Settings) -> list[ImageAnalysis]:
    asked = {q.local.id for q in images.questions(scans, settings.document_language)}
    described = {"description": words(DESCRIPTION), "generated": True}
    return [
        image.model_copy(update=described) if image.id in asked else image
        for image in describe_images(scans)
    ]
