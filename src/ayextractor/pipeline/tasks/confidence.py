"""How far each agent's output can be relied on, measured on the output itself."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from ayextractor.config.settings import setting
from ayextractor.core.models import Claim, CommunityHierarchy, CommunitySummary, Reference
from ayextractor.core.models.base import Frozen
from ayextractor.engine.context import Context
from ayextractor.engine.registry import register
from ayextractor.pipeline.outputs import (
    Confidence,
    Critique,
    Decontextualization,
    DenseSummary,
    Profiles,
    Summary,
    Synthesis,
)
from ayextractor.pipeline.tasks.summary import mentions
from ayextractor.pipeline.tasks.text import Chunked

SOUND_CLAIM = 0.5
CLEAR_MODULARITY = 0.5
"""Graphs of real text seldom get above 0.7, and from 0.5 their communities are distinct."""
LEADING_ENTITIES = 5
WEIGHTS = {"concept_extractor": 3, "summarizer": 2, "synthesizer": 2}
"""In the overall score. Any other agent weighs 1."""
SHORTFALLS = {
    "reference_extractor": "some citations were not matched to a source",
    "decontextualizer": "some facts have an unclear subject, such as a pronoun, and give no edge",
    "summarizer": "parts of the text gave nothing for the summary",
    "densifier": "the summary leaves out some of the main entities",
    "concept_extractor": "parts of the text gave no facts",
    "community_detector": "the themes are not clearly apart",
    "community_summarizer": "the themes' summaries leave out some of their main entities",
    "profile_generator": "some profiles rest on no fact",
    "synthesizer": "the final analysis rests on doubtful facts",
}


@dataclass(frozen=True)
class Results(Chunked):
    references: list[Reference]
    edits: Decontextualization
    summary: Summary
    dense_summary: DenseSummary
    claims: list[Claim]
    communities: CommunityHierarchy
    community_summaries: list[CommunitySummary]
    profiles: Profiles
    critique: Critique
    revision: Synthesis


class ConfidenceConfig(Frozen):
    confidence_threshold: float = setting("confidence_threshold")


@register("score.confidence", step="confidence", version="1.0.0", label="Scoring confidence")
def score_confidence(data: Results, config: ConfidenceConfig, ctx: Context) -> Confidence:
    factors = data.critique.confidence_factors
    scores = {
        agent: round(score * factors.get(agent, 1), 3)
        for agent, score in _scores(data).items()
        if score is not None
    }
    threshold = config.confidence_threshold
    low = [agent for agent, score in scores.items() if score < threshold]
    for agent in low:
        ctx.warn(
            f"{SHORTFALLS[agent]} ({agent} confidence {scores[agent]:.2f}, under {threshold:g})"
        )
    weights = [WEIGHTS.get(agent, 1) for agent in scores]
    overall = round(fmean(scores.values(), weights), 3) if scores else 0
    return Confidence(agents=scores, overall=overall, threshold=threshold, below_threshold=low)


def _scores(data: Results) -> dict[str, float | None]:
    """An agent that had nothing to do has no score."""
    chunk_map = data.chunk_map
    prose = {chunk_map.id_at(block.start) for block in data.document.blocks if block.is_prose}
    noted = {note.chunk_id for note in data.summary.notes}
    claimed = {chunk_map.id_at(c.evidence.start) for c in data.claims if c.confidence > SOUND_CLAIM}
    leading = list(data.summary.entities)[:LEADING_ENTITIES]
    communities = data.communities
    confidence_of = {claim.id: claim.confidence for claim in data.claims}
    return {
        "reference_extractor": _mean(
            bool(r.target) for r in data.references if r.type != "bibliography"
        ),
        "decontextualizer": _mean(
            claim.subject_entity is not None for claim in data.claims if data.edits.confidence
        ),
        "summarizer": _mean(chunk in noted for chunk in prose),
        "densifier": _mean(mentions(data.dense_summary.summary, name) for name in leading),
        "concept_extractor": _mean(chunk in claimed for chunk in prose | claimed),
        "community_detector": (
            min(max(communities.modularity, 0) / CLEAR_MODULARITY, 1)
            if communities.total_communities > 1
            else None
        ),
        "community_summarizer": _mean(
            mentions(f"{summary.title} {summary.summary}", name)
            for summary in data.community_summaries
            for name in summary.key_entities[:LEADING_ENTITIES]
        ),
        "profile_generator": _mean(bool(p.claim_ids) for p in data.profiles.entities),
        "synthesizer": _mean(confidence_of.get(claim, 0) for claim in data.revision.claim_ids),
    }


def _mean(values: Iterable[float]) -> float | None:
    measured = list(values)
    return fmean(measured) if measured else None
