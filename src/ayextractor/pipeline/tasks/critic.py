"""The critic, which checks the analysis against the document and the graph, and the revision."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel

from ayextractor.config.settings import Strictness, setting
from ayextractor.core.models import Claim, Theme
from ayextractor.core.models.base import Frozen
from ayextractor.core.models.graph import Entity
from ayextractor.engine.context import Context
from ayextractor.engine.module import NoConfig
from ayextractor.engine.registry import register
from ayextractor.graph.digests.profiles import rank_edges
from ayextractor.graph.digests.ranking import ClaimRanker, prose
from ayextractor.models.llm.gateway import CallFailed
from ayextractor.nlp.grounding import GroundingText
from ayextractor.nlp.negation import NEGATORS
from ayextractor.nlp.words import exact_words_in
from ayextractor.pipeline.outputs import Check, Critique, CritiqueFinding, Synthesis
from ayextractor.pipeline.prompting.asking import ModelConfig, ask, or_else
from ayextractor.pipeline.prompting.templates import Prompt, numbered, one_line
from ayextractor.pipeline.tasks.digests import fact
from ayextractor.pipeline.tasks.synthesis import (
    Findings,
    ask_for_analysis,
    facts_shown,
    written,
)
from ayextractor.readers.chunking.cuts import sentences_in

KEY_EDGES, KEY_ENTITIES, KEY_THEMES = 5, 5, 5
COMPARED_EDGES = 200
PENALTY = 0.5
"""The share of an agent's confidence that a wholly failed check takes."""
BLAMED: dict[Check, str] = {
    "coverage": "densifier",
    "entity_coverage": "densifier",
    "completeness": "synthesizer",
    "consistency": "synthesizer",
    "hallucination": "synthesizer",
}

Verdicts = Iterator[tuple[str, str | None]]
"""What was looked at, each with its fault if it has one."""
PROMPT = Prompt("critic", "critic")
LEFT_AFTER_A_FINDING = 0.8
STATEMENT_CHECKS = ("hallucination", "consistency")


@dataclass(frozen=True)
class Drafted(Findings):
    synthesis: Synthesis


class CriticConfig(Frozen):
    critic_agent_enabled: bool = setting("critic_agent_enabled")
    critic_strictness: Strictness = setting("critic_strictness")


@register("critic.local", step="critique", version="2.1.0", label="Checking the analysis")
def criticize(data: Drafted, config: CriticConfig, ctx: Context) -> Critique:
    if not config.critic_agent_enabled:
        return Critique()
    return concluded(*local_checks(data), config, ctx)


def local_checks(data: Drafted) -> tuple[dict[Check, float], list[CritiqueFinding]]:
    """Each check's score, which is the share of what it looked at that passed, and the faults."""
    checks: dict[Check, Verdicts] = {
        "coverage": _coverage(data),
        "entity_coverage": _entity_coverage(data),
        "completeness": _completeness(data),
        "consistency": _consistency(data),
        "hallucination": _hallucination(data),
    }
    scores, findings = {}, []
    for check, verdicts in checks.items():
        seen = list(verdicts)
        faults = [
            CritiqueFinding(check=check, quote=what, problem=fault) for what, fault in seen if fault
        ]
        scores[check] = 1 - len(faults) / len(seen) if seen else 1.0
        findings += faults
    return scores, findings


def concluded(
    scores: dict[Check, float], findings: list[CritiqueFinding], config: CriticConfig, ctx: Context
) -> Critique:
    strictness = config.critic_strictness
    factors: dict[str, float] = {}
    for check, score in scores.items() if strictness != "low" else ():
        factors[BLAMED[check]] = factors.get(BLAMED[check], 1) * (1 - PENALTY * (1 - score))
    if findings:
        checks = ", ".join(dict.fromkeys(finding.check for finding in findings))
        ctx.warn(f"the critic found faults of {checks}; critic_report.json lists them")
    return Critique(
        strictness=strictness,
        scores={check: round(score, 3) for check, score in scores.items()},
        findings=findings,
        critical=any(finding.check == "hallucination" for finding in findings),
        confidence_factors={agent: round(factor, 3) for agent, factor in factors.items()},
    )


def _is_named(entity: Entity, text: GroundingText) -> bool:
    return any(name in text for name in (entity.canonical_name, *entity.aliases))


def _coverage(data: Drafted) -> Verdicts:
    summary = GroundingText(data.dense_summary.summary)
    entities = {entity.id: entity for entity in data.topics.entities}
    claims = {claim.id: claim for claim in data.claims}
    for edge in [edge for edge in rank_edges(data.topics) if edge.target in entities][:KEY_EDGES]:
        named = all(_is_named(entities[end], summary) for end in (edge.source, edge.target))
        yield claims[edge.claim_ids[0]].sentence, None if named else "the summary leaves it out"


def _entity_coverage(data: Drafted) -> Verdicts:
    summary = GroundingText(data.dense_summary.summary)
    for entity in data.topics.entities[:KEY_ENTITIES]:
        fault = None if _is_named(entity, summary) else "the summary does not name it"
        yield entity.canonical_name, fault


def _completeness(data: Drafted) -> Verdicts:
    summary = GroundingText(data.synthesis.summary)
    for theme in data.synthesis.themes[:KEY_THEMES]:
        if theme.community_id:
            members = (e for e in data.topics.entities if e.community_id == theme.community_id)
            named = any(_is_named(entity, summary) for entity in members)
            yield theme.name, None if named else "the summary names nothing of this theme"


def _statements(synthesis: Synthesis) -> Iterator[str]:
    for text in (synthesis.summary, *(theme.description for theme in synthesis.themes)):
        yield from sentences_in(text)


def _consistency(data: Drafted) -> Verdicts:
    """A sentence that has all the parts of a key claim must have its polarity too."""
    negators = NEGATORS.get(data.document.language)
    by_id = {claim.id: claim for claim in data.claims}
    edges = rank_edges(data.topics)[:COMPARED_EDGES]
    claims = [by_id[edge.claim_ids[0]] for edge in edges]
    for sentence in _statements(data.synthesis) if negators else ():
        assert negators
        text = GroundingText(sentence)
        agreeing: list[Claim] = []
        opposed: list[Claim] = []
        for claim in claims:
            ends = [text.places(end) for end in (claim.subject, claim.object)]
            verbs = all(ends) and (text.places(claim.verb) or text.places(claim.predicate))
            if verbs and sentence not in claim.evidence.quote:
                denied = negators.deny(sentence, ends[0][0], verbs[0], ends[1][0])
                (agreeing if denied == claim.negated else opposed).append(claim)
        contradicts = opposed and not agreeing
        yield sentence, f"the document says: {opposed[0].sentence}" if contradicts else None


def _hallucination(data: Drafted) -> Verdicts:
    """A name or a number that the document never uses cannot have come from it."""
    vocabulary = {word.key for word in exact_words_in(data.document.enriched_text)}
    for sentence in _statements(data.synthesis):
        foreign = [
            sentence[word.start : word.end]
            for at, word in enumerate(exact_words_in(sentence))
            if word.key not in vocabulary
            and (word.key[-1:].isdigit() or (at and sentence[word.start].isupper()))
        ]
        yield sentence, f"the document never says {', '.join(foreign)}" if foreign else None


@dataclass(frozen=True)
class Criticized(Drafted):
    critique: Critique


@register("revise.local", step="revision", version="2.1.0", label="Revising the analysis")
def revise(data: Criticized, config: NoConfig, ctx: Context) -> Synthesis:
    """Strike the sentences at fault, and quote the document on each entity that was left out."""
    draft = data.synthesis
    if not data.critique.asks_for_rewrite:
        return draft
    ranker, summary = ClaimRanker(data.topics, data.claims), _without_faults(draft.summary, data)
    for entity in data.topics.entities[:KEY_ENTITIES]:
        if not _is_named(entity, GroundingText(summary)):
            summary = f"{summary} {prose(ranker.rank_claims([entity.canonical_name], 1))}".strip()
    claims = {claim.id: claim for claim in data.claims}
    return written(data, summary, _sound_themes(data), [claims[id] for id in draft.claim_ids])


def _without_faults(text: str, data: Criticized) -> str:
    struck = [f.quote for f in data.critique.findings if f.check in STATEMENT_CHECKS]
    sentences = map(GroundingText, sentences_in(text))
    return " ".join(s.text for s in sentences if not any(quote in s for quote in struck))


def _sound_themes(data: Criticized) -> list[Theme]:
    return [
        theme.model_copy(update={"description": _without_faults(theme.description, data)})
        for theme in data.synthesis.themes
    ]


class ProposedFinding(BaseModel):
    check: Annotated[Check, or_else("consistency", Check)] = "consistency"
    quote: str = ""
    problem: str = ""


class CriticReply(BaseModel):
    findings: list[ProposedFinding]


class ReviewConfig(ModelConfig, CriticConfig):
    pass


@register("critic.model", step="critique", version="2.1.0", label="Checking the analysis")
async def criticize_with_model(data: Drafted, config: ReviewConfig, ctx: Context) -> Critique:
    scores, findings = await asyncio.to_thread(local_checks, data)
    known = {finding.quote for finding in findings}
    try:
        for finding in await _review(data, ctx):
            if finding.quote not in known:
                findings.append(finding)
                scores[finding.check] *= LEFT_AFTER_A_FINDING
    except CallFailed as error:
        ctx.missing(f"only the local checks were made: {error}")
    return concluded(scores, findings, config, ctx)


async def _review(data: Drafted, ctx: Context) -> Sequence[CritiqueFinding]:
    """A finding counts only if the words that it quotes are there."""
    themes = (f"{theme.name}: {theme.description}" for theme in data.synthesis.themes)
    analysis = "\n".join([data.synthesis.summary, *themes])
    topics = (topic.description for topic in data.topics.nodes if topic.community_id)
    notes = one_line(" ".join([data.summary.text, *data.summary.key_points, *topics]))
    facts = numbered(map(fact, facts_shown(data)))
    request = PROMPT.request(data.document.language, notes=notes, facts=facts, analysis=analysis)
    reply = await ask(ctx, request, CriticReply)
    stated, shown = GroundingText(analysis), GroundingText(request.user)
    return [
        CritiqueFinding(
            check=found.check, quote=one_line(found.quote), problem=one_line(found.problem)
        )
        for found in reply.findings
        if found.quote in (stated if found.check in STATEMENT_CHECKS else shown)
    ]


@register("revise.model", step="revision", version="3.1.0", label="Revising the analysis")
async def revise_with_model(data: Criticized, config: ModelConfig, ctx: Context) -> Synthesis:
    draft = data.synthesis
    if not data.critique.asks_for_rewrite:
        return draft
    findings = " ".join(f'{f.check}: "{f.quote}": {f.problem}.' for f in data.critique.findings)
    facts = facts_shown(data)
    try:
        return await ask_for_analysis(
            data, _sound_themes(data), facts, ctx, draft=draft.summary, findings=findings
        )
    except CallFailed as error:
        ctx.missing(f"the analysis was not revised: {error}")
        return draft
