"""The community summarizer and the profile generator: claims quoted, or worded by a model."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from statistics import median

import numpy as np

from ayextractor.config.settings import setting
from ayextractor.core.iteration import interleaved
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
from ayextractor.pipeline.outputs import Decontextualization, PassageVectors, Profiles
from ayextractor.pipeline.prompting.asking import ModelConfig
from ayextractor.pipeline.prompting.small_jobs import JobAnswer, SmallJobs
from ayextractor.pipeline.prompting.templates import Prompt, one_line, shortened

MOST_FACTS = 12
THEME_TOKENS, SUBTHEME_TOKENS, PROFILE_TOKENS = 240, 140, 220
"""No further fact is added to a job that has this many."""
QUOTE_TOKENS, TITLE_TOKENS, HEADING_TOKENS = 50, 14, 8
SHARE, RELATIONS_SHARE = 0.1, 0.2
"""The facts for themes may come to this share of the document, and so may those for entities."""
SHORT_SHARE, SHORT_TOKENS = 0.5, (1000, 3000)
"""A short document gets a larger share, within these bounds."""
FEWEST_SENTENCES = 3
"""A profile already quotes fewer in full, so no rewording would say more."""
EMBEDDED_PHRASES = 8
SHARED_MEANING = 0.5


@dataclass(frozen=True)
class Communities:
    document: ExtractionResult
    edits: Decontextualization
    claims: list[Claim]
    graph: Graph
    communities: CommunityHierarchy


@dataclass(frozen=True)
class EmbeddedCommunities(Communities):
    passages: list[Passage]
    vectors: PassageVectors


class CommunitySummaryConfig(Frozen):
    community_summary_enabled: bool = setting("community_summary_enabled")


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
    profile_generation_enabled: bool = setting("profile_generation_enabled")
    profile_min_relations: int = setting("profile_min_relations")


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
PROFILES = SmallJobs(Prompt("profile_generator", "profile_generator"), Profile, answer_tokens=90)


def fact(claim: Claim) -> str:
    """A claim's quote. One that is cut short, or leans on other sentences, follows its claim."""
    quote, ends = claim.evidence.quote, claim.mentions
    if estimate_tokens(quote) <= QUOTE_TOKENS and claim.origin != "resolved" and quote[0] != "|":
        return f"“{one_line(quote)}”"
    opens = max(min((end.start for end in ends), default=0) - claim.evidence.start, 0)
    is_late = estimate_tokens(quote[:opens]) > QUOTE_TOKENS // 4
    clause = opens if is_late and estimate_tokens(quote) > QUOTE_TOKENS else 0
    hedge = "" if claim.modality == "asserted" else f" ({claim.modality})"
    said, quote = shortened(claim.sentence, QUOTE_TOKENS), "…" * bool(clause) + quote[clause:]
    return f"{said}{hedge}: “{shortened(quote, QUOTE_TOKENS)}”"


def facts_of(claims: Iterable[Claim], document: ExtractionResult) -> Iterator[str]:
    """Each after its heading, where that changes: one under "Alternatives" is no decision."""
    last = document.title
    for claim in claims:
        section = document.section_at(claim.evidence.start)
        heading = section.title if section else last
        yield f"[{shortened(heading, HEADING_TOKENS)}] " * (heading != last) + fact(claim)
        last = heading


class TopicConfig(ModelConfig, CommunitySummaryConfig):
    pass


@register(
    "communities.model",
    step="community_summaries",
    version="3.0.0",
    label="Summarizing communities",
)
async def summarize_with_model(
    data: EmbeddedCommunities, config: TopicConfig, ctx: Context
) -> list[CommunitySummary]:
    """The model writes the broadest and largest. The others keep their quoted sentences."""
    drafts: list[CommunitySummary] = await summarize.run(vars(data), config, ctx)
    facts = await asyncio.to_thread(_theme_facts, data)
    jobs = {
        draft.community_id: _job(", ".join(draft.key_entities), facts[draft.community_id], data)
        for draft in drafts
        if facts.get(draft.community_id)
    }
    names = {job: id for id, job in jobs.items()}
    answers = await TOPICS.run(ctx, config.llm_max_tokens_per_agent, data.document.language, names)
    summaries = []
    for draft in drafts:
        update = {}
        if answer := answers.get(jobs.get(draft.community_id, "")):
            title = shortened(answer.title, TITLE_TOKENS) or draft.title
            ids = _ids(facts[draft.community_id])
            update = {"title": title, "summary": one_line(answer.summary), "claim_ids": ids}
        summaries.append(draft.model_copy(update=update))
    return summaries


def _theme_facts(data: Communities) -> dict[str, list[Claim]]:
    ranker, left, facts = ClaimRanker(data.graph, data.claims), room_for(data.document), {}
    for each in sorted(
        data.communities.communities, key=lambda c: (bool(c.parent_id), -len(c.members))
    ):
        if left > 0:
            room = SUBTHEME_TOKENS if each.parent_id else THEME_TOKENS
            ranked = data.edits.without_guesses(ranker.rank_claims(each.members, MOST_FACTS))
            facts[each.community_id] = own = _within(room, ranked)
            left -= estimate_tokens(_job("", own, data))
    return facts


class ModelProfileConfig(ModelConfig, ProfileConfig):
    pass


@register("profiles.model", step="profiles", version="3.0.0", label="Writing profiles")
async def profile_with_model(
    data: Communities, config: ModelProfileConfig, ctx: Context
) -> Profiles:
    """The model writes those that matter most. The others keep their quoted sentences."""
    drafts: Profiles = await profile.run(vars(data), config, ctx)
    subjects = await asyncio.to_thread(_worth_writing, data, drafts)
    jobs = {_job(heading, own, data): heading for heading, own in subjects.items()}
    answers = await PROFILES.run(ctx, config.llm_max_tokens_per_agent, data.document.language, jobs)
    written = {
        jobs[job]: {"profile_text": one_line(a.summary), "claim_ids": _ids(subjects[jobs[job]])}
        for job, a in answers.items()
    }
    return Profiles(
        entities=[p.model_copy(update=written.get(_heading(p))) for p in drafts.entities],
        relations=[p.model_copy(update=written.get(_heading(p))) for p in drafts.relations],
    )


def room_for(document: ExtractionResult) -> float:
    size = estimate_tokens(document.enriched_text)
    return max(SHARE * size, median([SHORT_SHARE * size, *SHORT_TOKENS]))


def _worth_writing(data: Communities, drafts: Profiles) -> dict[str, list[Claim]]:
    """By heading, the best claims of the main entities and relations."""
    ranker, room = ClaimRanker(data.graph, data.claims), room_for(data.document)
    names = {node.id: node.canonical_name for node in data.graph.nodes}
    edges: dict[str, list[str]] = defaultdict(list)
    between: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for edge in sorted(data.graph.edges, key=lambda edge: -edge.salience):
        between[names[edge.source], edge.relation_type, names[edge.target]] += edge.claim_ids
        edges[names[edge.source]] += edge.claim_ids[:1]
        edges[names[edge.target]] += edge.claim_ids[:1]

    def best(draft: EntityProfile | RelationProfile) -> list[Claim]:
        """For an entity, by turns its most telling sentences and its highest ranked edges."""
        if isinstance(draft, RelationProfile):
            key = draft.subject, draft.predicate.removeprefix("not_"), draft.object
            return ranker.rank_ids(between[key], MOST_FACTS)
        telling = ranker.rank_claims([draft.canonical_name], MOST_FACTS)
        main = (ranker.rank_ids([id], 1)[0] for id in edges[draft.canonical_name][:MOST_FACTS])
        return list(
            {claim.evidence.quote: claim for claim in interleaved([telling, main])}.values()
        )

    subjects = {}
    for profiles, left in ((drafts.entities, room), (drafts.relations, RELATIONS_SHARE * room)):
        for draft in profiles:
            ranked = data.edits.without_guesses(best(draft)) if left > 0 else []
            if len(ranked) >= FEWEST_SENTENCES:
                subjects[_heading(draft)] = own = _within(PROFILE_TOKENS, ranked)
                left -= estimate_tokens(_job(_heading(draft), own, data))
    return subjects


def _within(tokens: int, ranked: Sequence[Claim]) -> list[Claim]:
    used = accumulate((estimate_tokens(fact(claim)) for claim in ranked), initial=0)
    return [claim for claim, before in zip(ranked, used, strict=False) if before < tokens]


def _heading(draft: EntityProfile | RelationProfile) -> str:
    if isinstance(draft, EntityProfile):
        return f"{draft.canonical_name} ({draft.entity_type})"
    return f"{draft.subject} {draft.predicate} {draft.object} (relation)"


def _job(heading: str, claims: Sequence[Claim], data: Communities) -> str:
    facts = facts_of(in_reading_order(claims), data.document)
    return f"{heading}. Facts: {' '.join(dict.fromkeys(facts))}"


def _ids(claims: Sequence[Claim]) -> list[str]:
    return [claim.id for claim in in_reading_order(claims)]
