"""The synthesize stage: the best cited answer that all the reading so far allows."""

from dataclasses import dataclass

from pydantic import Field

from ayextractor.core.models.base import Frozen
from ayextractor.engine.context import Context
from ayextractor.engine.registry import register
from ayextractor.research.answer import Answer
from ayextractor.research.answering.composing import compose
from ayextractor.research.answering.dossier import Dossier
from ayextractor.research.goal import Goal
from ayextractor.research.knowledge import Merged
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
    dossier = Dossier(data.merge.knowledge)
    return await compose(
        ctx, data.query.intent, dossier, data.state.meanings, config.min_confidence
    )
