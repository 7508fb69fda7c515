"""The community summarizer and the profile generator: claims quoted, or worded by a model."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from ayextractor.core.models import (
    Claim,
    CommunityHierarchy,
    CommunitySummary,
    EntityProfile,
    ExtractionResult,
    Passage,
    RelationProfile,
)
from ayextractor.core.models.base import Frozen
from ayextractor.core.models.claims import in_reading_order
from ayextractor.core.models.graph import Graph
from ayextractor.core.tokens import estimate_tokens
from ayextractor.engine.context import Context
from ayextractor.engine.registry import register
from ayextractor.graph.digests.profiles import profile_entities, profile_relations
from ayextractor.graph.digests.ranking import ClaimRanker
from ayextractor.graph.digests.summaries import summarize_communities
from ayextractor.graph.digests.theme_names import ThemeNamer
from ayextractor.pipeline.model_effects import embed
from ayextractor.pipeline.outputs import PassageVectors, Profiles
from ayextractor.pipeline.prompting.asking import ModelConfig
from ayextractor.pipeline.prompting.small_jobs import JobAnswer, SmallJobs
from ayextractor.pipeline.prompting.templates import Prompt, one_line, shortened

COMMUNITY_FACTS, PROFILE_FACTS = 12, 6
COMMUNITY_TOKENS, PROFILE_TOKENS = 200, 70
"""No further fact is added to a job that has this many."""
FACT_TOKENS, TITLE_TOKENS = 40, 14
MOST_RELATIONS = 30
EMBEDDED_PHRASES = 8
SHARED_MEANING = 0.5


@dataclass(frozen=True)
class Communities:
    document: ExtractionResult
    claims: list[Claim]
    graph: Graph
    communities: CommunityHierarchy


@dataclass(frozen=True)
class EmbeddedCommunities(Communities):
    passages: list[Passage]
    vectors: PassageVectors


class CommunitySummaryConfig(Frozen):
    community_summary_enabled: bool


@register(
    "communities.local",
    step="community_summaries",
    version="2.0.0",
    label="Summarizing communities",
)
async def summarize(
    data: EmbeddedCommunities, config: CommunitySummaryConfig, ctx: Context
) -> list[CommunitySummary]:
    if not config.community_summary_enabled:
        return []
    phrases = await _phrases_by_meaning(data, ctx)
    return await asyncio.to_thread(
        summarize_communities, data.communities, data.graph, data.claims, data.document, phrases
    )


async def _phrases_by_meaning(data: EmbeddedCommunities, ctx: Context) -> dict[str, list[str]]:
    """For each topic that no heading fits, its key phrases: first the nearest to its passages."""
    passages = data.vectors.matrix.astype(np.float64)
    if not len(passages):
        return {}
    entities = {node.canonical_name: node for node in data.graph.entities}
    namer, starts = ThemeNamer(data.document, data.graph.entities), [p.start for p in data.passages]
    found = {}
    for topic in (each for each in data.communities.communities if each.parent_id is None):
        members = [entities[name] for name in topic.members]
        if namer.name(members).sections:
            continue
        shares = np.zeros(len(starts))
        for node in filter(lambda node: node.offsets, members):
            homes = np.searchsorted(starts, node.offsets, side="right") - 1
            np.add.at(shares, homes, 1 / len(homes))
        phrases = namer.phrases(members)[:EMBEDDED_PHRASES]
        # What all the passages have in common would name every topic after the whole document.
        centre = np.average(passages, 0, shares**2 + 1e-9) - SHARED_MEANING * passages.mean(axis=0)
        cosines = (await embed(ctx, phrases) @ centre).round(4)
        found[topic.community_id] = [phrases[at] for at in np.argsort(-cosines, kind="stable")]
    return found


class ProfileConfig(Frozen):
    profile_generation_enabled: bool
    profile_min_relations: int


@register("profiles.local", step="profiles", version="2.0.0", label="Writing profiles")
def profile(data: Communities, config: ProfileConfig, ctx: Context) -> Profiles:
    if not config.profile_generation_enabled:
        return Profiles()
    topic_of = {
        name: community.community_id
        for community in data.communities.communities
        if community.parent_id is None
        for name in community.members
    }
    return Profiles(
        entities=[
            entity.model_copy(update={"community_id": topic_of.get(entity.canonical_name)})
            for entity in profile_entities(data.graph, data.claims, config.profile_min_relations)
        ],
        relations=profile_relations(data.graph, data.claims),
    )


class Profile(JobAnswer):
    summary: str = ""

    @property
    def is_blank(self) -> bool:
        return not self.summary.strip()


class Topic(Profile):
    title: str = ""


TOPICS = SmallJobs(Prompt("community_summarizer", "community_summarizer"), Topic, answer_tokens=110)
PROFILES = SmallJobs(Prompt("profile_generator", "profile_generator"), Profile, answer_tokens=60)


def fact(claim: Claim) -> str:
    """A claim in a line, with what its words alone may not show."""
    hedge = "" if claim.modality == "asserted" else f" ({claim.modality})"
    return f"{shortened(claim.sentence, FACT_TOKENS)}{hedge}."


class TopicConfig(ModelConfig, CommunitySummaryConfig):
    pass


@register(
    "communities.model",
    step="community_summaries",
    version="2.0.0",
    label="Summarizing communities",
)
async def summarize_with_model(
    data: EmbeddedCommunities, config: TopicConfig, ctx: Context
) -> list[CommunitySummary]:
    """A community that the model leaves out is reported, and keeps its quoted sentences."""
    drafts: list[CommunitySummary] = await summarize.run(vars(data), config, ctx)
    ranker = ClaimRanker(data.graph, data.claims)
    members = {c.community_id: c.members for c in data.communities.communities}
    facts = await asyncio.to_thread(
        lambda: [
            _within(COMMUNITY_TOKENS, ranker.rank_claims(members[d.community_id], COMMUNITY_FACTS))
            for d in drafts
        ]
    )
    jobs = [_job(", ".join(d.key_entities), own) for d, own in zip(drafts, facts, strict=True)]
    names = {job: draft.community_id for job, draft in zip(jobs, drafts, strict=True)}
    answers = await TOPICS.run(ctx, config.llm_max_tokens_per_agent, data.document.language, names)
    summaries = []
    for draft, job, own in zip(drafts, jobs, facts, strict=True):
        update = {}
        if answer := answers.get(job):
            title = shortened(answer.title, TITLE_TOKENS) or draft.title
            update = {"title": title, "summary": one_line(answer.summary), "claim_ids": _ids(own)}
        summaries.append(draft.model_copy(update=update))
    return summaries


class ModelProfileConfig(ModelConfig, ProfileConfig):
    pass


@register("profiles.model", step="profiles", version="2.0.0", label="Writing profiles")
async def profile_with_model(
    data: Communities, config: ModelProfileConfig, ctx: Context
) -> Profiles:
    """A relation that one sentence states keeps that sentence: no rewording would say more."""
    drafts: Profiles = await profile.run(vars(data), config, ctx)
    ranker, claims = ClaimRanker(data.graph, data.claims), {c.id: c for c in data.claims}
    subjects: dict[str, list[Claim]] = {}
    for entity in drafts.entities:
        ranked = ranker.rank_claims([entity.canonical_name], PROFILE_FACTS)
        subjects[_heading(entity)] = _within(PROFILE_TOKENS, ranked)
    for relation in [r for r in drafts.relations if len(r.claim_ids) > 1][:MOST_RELATIONS]:
        subjects[_heading(relation)] = [claims[id] for id in relation.claim_ids]
    jobs = {_job(heading, own): heading for heading, own in subjects.items()}
    answers = await PROFILES.run(ctx, config.llm_max_tokens_per_agent, data.document.language, jobs)
    written = {
        jobs[job]: {"profile_text": one_line(a.summary), "claim_ids": _ids(subjects[jobs[job]])}
        for job, a in answers.items()
    }
    return Profiles(
        entities=[p.model_copy(update=written.get(_heading(p))) for p in drafts.entities],
        relations=[p.model_copy(update=written.get(_heading(p))) for p in drafts.relations],
    )


def _within(tokens: int, ranked: Sequence[Claim]) -> list[Claim]:
    used = accumulate((estimate_tokens(fact(claim)) for claim in ranked), initial=0)
    return [claim for claim, before in zip(ranked, used, strict=False) if before < tokens]


def _heading(draft: EntityProfile | RelationProfile) -> str:
    if isinstance(draft, EntityProfile):
        return f"{draft.canonical_name} ({draft.entity_type})"
    return f"{draft.subject} {draft.predicate} {draft.object} (relation)"


def _job(heading: str, claims: Sequence[Claim]) -> str:
    return f"{heading}. Facts: {' '.join(dict.fromkeys(map(fact, in_reading_order(claims))))}"


def _ids(claims: Sequence[Claim]) -> list[str]:
    return [claim.id for claim in in_reading_order(claims)]
