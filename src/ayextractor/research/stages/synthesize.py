"""The synthesize stage: the best cited answer that all the reading so far allows."""

from dataclasses import dataclass
from math import ceil
from typing import Literal

from pydantic import Field

from ayextractor.core.markdown import escaped
from ayextractor.core.models.base import Frozen
from ayextractor.engine.context import Context, EffectFailed
from ayextractor.engine.registry import register
from ayextractor.models.llm.gateway import CallFailed
from ayextractor.research.answer import Answer, Finding
from ayextractor.research.answering.comparison import compare, subjects_of
from ayextractor.research.answering.draft import Draft
from ayextractor.research.answering.factual import PASSAGES_SHOWN, Factual
from ayextractor.research.answering.models import Models
from ayextractor.research.answering.overview import overview
from ayextractor.research.answering.reader import Reader
from ayextractor.research.answering.sources import Sources
from ayextractor.research.goal import Goal
from ayextractor.research.llm.config import RouteConfig
from ayextractor.research.llm.writing import Writer
from ayextractor.research.sources.document_effects import text_of
from ayextractor.research.stage_outputs import Ingested, Merged
from ayextractor.research.state import Queries, ResearchState


@dataclass(frozen=True)
class SynthesizeInput:
    goal: Goal
    state: ResearchState
    query: Queries
    merge: Merged

    async def sources(self, ctx: Context) -> Sources:
        knowledge = self.merge.knowledge
        texts = {
            each.document_id: await text_of(ctx, each.document_id) for each in knowledge.documents
        }
        return Sources(self.query.intent, knowledge, texts)


class ReaderConfig(Frozen):
    research_reader: Literal["large", "small"] = Field(
        default="large", title="Reader", description="The small one is faster, and answers less."
    )


class SynthesizeConfig(ReaderConfig):
    min_confidence: float = Field(
        default=0.6,
        ge=0,
        le=1,
        title="Confidence",
        description="How sure a short answer must be. Below that, passages are given.",
    )


@register("synthesize.local", version="2.1.0", label="Reading with a small model")
async def synthesize(data: SynthesizeInput, config: SynthesizeConfig, ctx: Context) -> Answer:
    sources = await data.sources(ctx)
    reader = Reader(Models(ctx, config.research_reader), sources)
    try:
        return await _answer(data, reader, config.min_confidence)
    except EffectFailed as error:
        ctx.missing(f"the passages were not read: {error}")
    draft = Draft(sources)
    draft.blocks.append("The reader did not run. These are the best passages of the search.")
    draft.quote(sources.knowledge.passages[:PASSAGES_SHOWN])
    draft.findings.append(Finding(subtopic=data.goal.question))
    return draft.finished(answered=False)


async def _answer(data: SynthesizeInput, reader: Reader, least: float) -> Answer:
    intent, draft = data.query.intent, Draft(reader.sources)
    is_last = data.state.iteration + 1 == data.goal.max_iterations
    questions = intent.subtopics if intent.type == "factual" else [data.goal.question]
    if intent.type == "comparison" and (subjects := subjects_of(reader.sources))[1:]:
        return draft.finished(answered=await compare(reader, draft, subjects, is_last))
    if intent.type == "overview" and data.merge.knowledge.summarises:
        return draft.finished(answered=overview(reader, draft, data.goal.question))
    outcomes = []
    for question in questions:
        meant = data.state.meant(question)
        asked = meant if meant in reader.sources.knowledge.rankings else data.goal.question
        draft.blocks += [f"### {escaped(asked)}"] if questions[1:] else []
        outcomes.append(await Factual(reader, draft, asked, least, is_last).answer())
    short_answer = None if outcomes[1:] else outcomes[0].short_answer
    return draft.finished(answered=any(o.answered for o in outcomes), short_answer=short_answer)


@dataclass(frozen=True)
class ModelSynthesizeInput(SynthesizeInput):
    ingest: Ingested
    previous_synthesize: Answer | None


class ModelSynthesizeConfig(RouteConfig, ReaderConfig):
    context_tokens: int = Field(
        default=2000,
        ge=500,
        le=200_000,
        title="Context",
        description="How many tokens of the sources the model is shown in one loop. A comparison, "
        "or an overview of many documents, gets up to four times as many.",
    )


@register("synthesize.model", version="3.1.0", label="Language model")
async def synthesize_by_model(
    data: ModelSynthesizeInput, config: ModelSynthesizeConfig, ctx: Context
) -> Answer:
    question, sources = data.state.meant(data.goal.question), await data.sources(ctx)
    models, before = Models(ctx, config.research_reader), data.previous_synthesize or Answer()
    writer = Writer(models, question, sources, before, data.state.moves)
    found, intent = data.ingest.excerpts, sources.intent
    things = len(intent.entities) if intent.type == "comparison" else 1
    if intent.category or intent.type == "overview":
        things = len(sources.documents)
    try:
        answer = await writer.write(found, config.context_tokens * min(ceil(things / 2), 4))
    except (CallFailed, EffectFailed) as error:
        ctx.missing(f"the answer was written without the model: {error}")
        answer = None
    local = SynthesizeConfig(research_reader=config.research_reader)
    return answer or await synthesize(data, local, ctx)
