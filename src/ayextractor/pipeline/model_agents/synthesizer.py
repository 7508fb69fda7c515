"""The synthesizer: a model's final analysis, and its one revision after the critic."""

from collections.abc import Sequence

from pydantic import BaseModel

from ayextractor.core.models import Claim, Theme
from ayextractor.engine.context import Context
from ayextractor.engine.module import module
from ayextractor.models.llm.gateway import CallFailed, TooLong
from ayextractor.pipeline.agents.critic import Criticized
from ayextractor.pipeline.agents.synthesizer import (
    KEY_FACTS,
    Findings,
    key_facts,
    themes_of,
    written,
)
from ayextractor.pipeline.model_agents.asking import ModelConfig, Numbers, ask
from ayextractor.pipeline.model_agents.digests import TITLE_TOKENS, fact
from ayextractor.pipeline.model_agents.notes import NoteReply
from ayextractor.pipeline.model_agents.prompting import Prompt, numbered, one_line, shortened
from ayextractor.pipeline.outputs import Synthesis

PROMPT = Prompt("synthesizer", "synthesizer")
FACTS_SHOWN = 30
THEME_TOKENS = 80
MOST_OWN_THEMES = 5


class ProposedTheme(BaseModel):
    name: str = ""
    description: str = ""


class Analysis(NoteReply):
    themes: list[ProposedTheme] = []
    key_facts: Numbers = []


@module("synthesize.model", "1.0.0", "Writing the analysis")
async def synthesize(data: Findings, config: ModelConfig, ctx: Context) -> Synthesis:
    themes, facts = themes_of(data.topics), key_facts(data, FACTS_SHOWN)
    if facts or data.summary.text:
        try:
            return await _analysis(data, themes, facts, ctx)
        except CallFailed as error:
            ctx.missing(f"the analysis was put together without the model: {error}")
    return written(data, data.dense_summary.summary, themes, facts[:KEY_FACTS])


@module("revise.model", "1.0.0", "Revising the analysis")
async def revise(data: Criticized, config: ModelConfig, ctx: Context) -> Synthesis:
    draft = data.synthesis
    if not data.critique.asks_for_rewrite:
        return draft
    findings = " ".join(f'{f.check}: "{f.quote}": {f.problem}.' for f in data.critique.findings)
    facts = key_facts(data, FACTS_SHOWN)
    try:
        return await _analysis(
            data, draft.themes, facts, ctx, draft=draft.summary, findings=findings
        )
    except CallFailed as error:
        ctx.missing(f"the analysis was not revised: {error}")
        return draft


async def _analysis(
    data: Findings, themes: list[Theme], facts: list[Claim], ctx: Context, **revision: str
) -> Synthesis:
    """Facts and themes are ranked, so a model with little room gets the upper half of each."""
    shown = themes
    while True:
        request = PROMPT.request(
            data.document.language,
            title=one_line(data.document.title),
            summary=data.dense_summary.summary or data.summary.text,
            themes="\n".join(f"{t.name}: {shortened(t.description, THEME_TOKENS)}" for t in shown),
            facts=numbered(map(fact, facts)),
            **revision,
        )
        try:
            reply = await ask(ctx, request, Analysis)
        except TooLong:
            if len(facts) < 2 and len(shown) < 2:
                raise
            facts, shown = facts[: (len(facts) + 1) // 2], shown[: (len(shown) + 1) // 2]
            ctx.warn("the synthesizer's model had room for only the weightiest facts and themes")
            continue
        chosen = [facts[n - 1] for n in dict.fromkeys(reply.key_facts) if 1 <= n <= len(facts)]
        themes = _themes(themes, reply.themes)
        return written(data, reply.summary, themes, (chosen or facts)[:KEY_FACTS])


def _themes(found: list[Theme], proposed: Sequence[ProposedTheme]) -> list[Theme]:
    """The graph's topics are the themes. The model names its own only if there are none."""
    described = {
        one_line(theme.name): one_line(theme.description)
        for theme in proposed
        if theme.name.strip()
    }
    if not found:
        return [
            Theme(
                name=shortened(name, TITLE_TOKENS),
                description=text,
                relevance_score=round(1 / rank, 3),
            )
            for rank, (name, text) in enumerate(list(described.items())[:MOST_OWN_THEMES], 1)
        ]
    texts = {name.casefold(): text for name, text in described.items() if text}
    return [
        theme.model_copy(
            update={"description": texts.get(theme.name.casefold(), theme.description)}
        )
        for theme in found
    ]
