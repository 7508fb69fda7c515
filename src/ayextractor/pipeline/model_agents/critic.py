"""The critic: the local checks, and a model's reading for the faults that they cannot see."""

import asyncio
from collections.abc import Sequence
from typing import Annotated

from pydantic import BaseModel

from ayextractor.engine.context import Context
from ayextractor.engine.module import module
from ayextractor.models.llm.gateway import CallFailed
from ayextractor.models.llm.grounding import Source
from ayextractor.pipeline.agents.critic import CriticConfig, Drafted, concluded, local_checks
from ayextractor.pipeline.agents.synthesizer import key_facts
from ayextractor.pipeline.model_agents.asking import ModelConfig, ask, or_else
from ayextractor.pipeline.model_agents.digests import fact
from ayextractor.pipeline.model_agents.prompting import Prompt, numbered, one_line
from ayextractor.pipeline.model_agents.synthesizer import FACTS_SHOWN
from ayextractor.pipeline.outputs import Check, Critique, Finding

PROMPT = Prompt("critic", "critic")
LEFT_AFTER_A_FINDING = 0.8
STATEMENT_CHECKS = ("hallucination", "consistency")


class ProposedFinding(BaseModel):
    check: Annotated[Check, or_else("consistency", Check)] = "consistency"
    quote: str = ""
    problem: str = ""


class Review(BaseModel):
    findings: list[ProposedFinding]


class ReviewConfig(ModelConfig, CriticConfig):
    pass


@module("critic.model", "1.0.0", "Checking the analysis")
async def criticize(data: Drafted, config: ReviewConfig, ctx: Context) -> Critique:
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


async def _review(data: Drafted, ctx: Context) -> Sequence[Finding]:
    """A finding counts only if the words that it quotes are there."""
    themes = (f"{theme.name}: {theme.description}" for theme in data.synthesis.themes)
    analysis = "\n".join([data.synthesis.summary, *themes])
    topics = (topic.description for topic in data.topics.nodes if topic.community_id)
    notes = one_line(" ".join([data.summary.text, *data.summary.key_points, *topics]))
    facts = numbered(map(fact, key_facts(data, FACTS_SHOWN)))
    request = PROMPT.request(data.document.language, notes=notes, facts=facts, analysis=analysis)
    reply = await ask(ctx, request, Review)
    stated, shown = Source(analysis), Source(request.user)
    return [
        Finding(check=found.check, quote=one_line(found.quote), problem=one_line(found.problem))
        for found in reply.findings
        if found.quote in (stated if found.check in STATEMENT_CHECKS else shown)
    ]
