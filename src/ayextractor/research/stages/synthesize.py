"""The synthesize stage: the best cited answer that all the reading so far allows."""

from dataclasses import dataclass

from pydantic import Field

from ayextractor.core.models.base import Frozen
from ayextractor.engine.context import Context
from ayextractor.engine.registry import register
from ayextractor.models.llm.gateway import CallFailed
from ayextractor.research.answer import Answer
from ayextractor.research.answering.composing import compose
from ayextractor.research.answering.dossier import Dossier
from ayextractor.research.answering.looked_up import looked_up, unsigned
from ayextractor.research.answering.summarising import summarise
from ayextractor.research.goal import Goal
from ayextractor.research.knowledge import Merged
from ayextractor.research.modelled.asking import Routed
from ayextractor.research.modelled.writing import write
from ayextractor.research.planning.summaries import document_meant
from ayextractor.research.state import Queries, ResearchState


@dataclass(frozen=True)
class Known:
    goal: Goal
    state: ResearchState
    query: Queries
    merge: Merged


class SynthesizeConfig(Frozen):
    min_confidence: float = Field(
        default=0.5,
        ge=0,
        le=1,
        title="Confidence",
        description="How plainly each step must be answered for there to be a short answer.",
    )


@register("synthesize.local", version="1.0.0", label="The sources' own words")
async def synthesize(data: Known, config: SynthesizeConfig, ctx: Context) -> Answer:
    question, intent, knowledge = data.goal.question, data.query.intent, data.merge.knowledge
    dossier = Dossier(knowledge)
    if answer := looked_up(question, dossier) or unsigned(question, dossier):
        return answer
    if len(knowledge.documents) == 1 and document_meant(question, knowledge.documents):
        return summarise(ctx, question, dossier)
    return await compose(ctx, question, intent, dossier, data.state.meanings, config.min_confidence)


class ModelSynthesizeConfig(Routed):
    context_tokens: int = Field(
        default=8000,
        ge=500,
        le=200_000,
        title="Context",
        description="How many tokens of the sources the model is shown.",
    )


@register("synthesize.model", version="1.0.0", label="Language model")
async def synthesize_by_model(data: Known, config: ModelSynthesizeConfig, ctx: Context) -> Answer:
    dossier, question = Dossier(data.merge.knowledge), data.goal.question
    if answer := looked_up(question, dossier):
        return answer
    for name, meaning in data.state.meanings.items():
        question = question.replace(name, meaning or name)
    try:
        answer = await write(ctx, question, data.query.intent, dossier, config.context_tokens)
    except CallFailed as error:
        ctx.missing(f"the answer was written without the model: {error}")
        answer = None
    if answer is None:
        return await synthesize(data, SynthesizeConfig(), ctx)
    unsettled = (name for name in data.query.intent.entities if not data.state.meanings.get(name))
    namesakes = {name: found for name in unsettled if (found := dossier.namesakes(name))}
    return answer.model_copy(update={"namesakes": namesakes})
