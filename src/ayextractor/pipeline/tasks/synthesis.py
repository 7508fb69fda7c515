"""The synthesizer: the summary, the themes and the facts under each, as one text."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import log1p, sqrt

from pydantic import BaseModel

from ayextractor.core.models import Argument, Claim, Evidence, ExtractionResult, Theme
from ayextractor.core.models.graph import TOPIC_LAYER, Entity, Graph
from ayextractor.core.tokens import estimate_tokens
from ayextractor.engine.context import Context
from ayextractor.engine.module import NoConfig
from ayextractor.engine.registry import register
from ayextractor.graph.digests.arguments import key_arguments
from ayextractor.graph.digests.profiles import rank_edges
from ayextractor.graph.digests.ranking import (
    READABLE,
    readability,
    sentence_of,
)
from ayextractor.graph.digests.theme_names import name_words, sentence_case
from ayextractor.graph.entities import Entities
from ayextractor.models.llm.gateway import CallFailed, TooLong
from ayextractor.pipeline.outputs import Decontextualization, DenseSummary, Summary, Synthesis
from ayextractor.pipeline.prompting.asking import ModelConfig, Numbers, Text, ask, is_briefed
from ayextractor.pipeline.prompting.templates import Prompt, numbered, one_line, shortened
from ayextractor.pipeline.tasks.digests import TITLE_TOKENS, facts_of
from ayextractor.pipeline.tasks.outline import outline
from ayextractor.pipeline.tasks.summary import choose, is_from_the_whole_text

QUOTED_TOKENS = 90
"""Of the document's own sentences, after an outline."""
KEY_FACTS = 10
EDGES_A_FACT = 20
KEY_ENTITIES, MIN_MAIN_MENTIONS = 12, 3
HEADINGS = {
    "en": ("Summary", "Themes", "Key arguments", "Main entities", "Key facts"),
    "fr": ("Résumé", "Thèmes", "Arguments principaux", "Entités principales", "Faits marquants"),
}
PROMPT = Prompt("synthesizer", "synthesizer")
FACTS_SHOWN = 24
THEMES_TOKENS, LEAST_THEME_TOKENS = 800, 30
MOST_OWN_THEMES = 5


@dataclass(frozen=True)
class Findings:
    document: ExtractionResult
    edits: Decontextualization
    summary: Summary
    dense_summary: DenseSummary
    claims: list[Claim]
    entities: Entities
    topics: Graph


@register("synthesize.local", step="synthesis", version="2.0.0", label="Writing the analysis")
def synthesize(data: Findings, config: NoConfig, ctx: Context) -> Synthesis:
    summary = data.dense_summary.summary or data.summary.text
    has_abstract = any(note.in_abstract for note in data.summary.notes)
    if data.summary.aspects:
        summary = _by_aspect(data.summary)
    elif not has_abstract and (opening := outline(data.document, data.topics, data.entities)):
        summary = f"{opening}\n\n{_quoted(data)}"
    return written(data, summary, themes_of(data.topics), key_facts(data, KEY_FACTS))


def _by_aspect(summary: Summary) -> str:
    """A paragraph for each aspect, and where those say little, one of the weightiest sentences."""
    room = QUOTED_TOKENS - sum(estimate_tokens(note.text) for note in summary.aspects)
    notes = [*summary.aspects, *choose(summary.notes, room, known=summary.aspects)]
    quoted = groupby(notes, key=lambda note: note.aspect)
    texts = ((name, " ".join(note.text for note in own)) for name, own in quoted)
    return "\n\n".join(f"{name}: {text}" if name else text for name, text in texts)


def _quoted(data: Findings) -> str:
    return " ".join(note.text for note in choose(data.summary.notes, QUOTED_TOKENS))


def themes_of(graph: Graph) -> list[Theme]:
    """Relevance sums the logarithms of its entities' mentions, so that no hub decides it."""
    topics = {n.community_id: n for n in graph.nodes if n.layer == TOPIC_LAYER and n.community_id}
    mentions = dict.fromkeys(topics, 0.0)
    for entity in graph.entities:
        if entity.community_id in mentions:
            mentions[entity.community_id] += log1p(entity.occurrence_count)
    most = max(mentions.values(), default=0) or 1
    themes = [
        Theme(
            name=topic.canonical_name,
            description=topic.description,
            relevance_score=round(mentions[community_id] / most, 3),
            community_id=community_id,
        )
        for community_id, topic in topics.items()
    ]
    return sorted(themes, key=lambda theme: (-theme.relevance_score, theme.name))


def key_facts(data: Findings, count: int) -> list[Claim]:
    """One claim for each of the most important edges, from sentences that stand on their own."""
    claims = {claim.id: claim for claim in data.claims}
    merits: dict[int, tuple[float, Claim]] = {}
    for rank, edge in enumerate(rank_edges(data.topics)[: count * EDGES_A_FACT]):
        best = max((claims[id] for id in edge.claim_ids), key=_merit)
        if readability(sentence_of(best)) >= READABLE:
            merit = _merit(best) / sqrt(rank + count)
            merits.setdefault(best.evidence.start, (merit, best))
    return [claim for _, claim in sorted(merits.values(), key=lambda pair: -pair[0])[:count]]


def facts_shown(data: Findings) -> list[Claim]:
    return data.edits.without_guesses(key_facts(data, FACTS_SHOWN))


def written(data: Findings, summary: str, themes: list[Theme], facts: list[Claim]) -> Synthesis:
    arguments = key_arguments(data.topics, data.claims)
    return Synthesis(
        summary=summary,
        themes=themes,
        arguments=arguments,
        final_analysis="\n\n".join(_paragraphs(data, summary, themes, arguments, facts)) + "\n",
        claim_ids=[claim.id for claim in facts],
    )


def _merit(claim: Claim) -> float:
    return claim.confidence * readability(sentence_of(claim))


def _paragraphs(
    data: Findings, summary: str, themes: list[Theme], arguments: list[Argument], facts: list[Claim]
) -> Iterator[str]:
    if data.document.title:
        yield f"# {data.document.title}"
    names = name_words(data.topics.entities)
    bodies = (
        summary,
        "\n\n".join(f"### {theme.name}\n\n{theme.description}".strip() for theme in themes),
        "\n".join(
            f"- {each.statement}{_place(data.document, each.evidence[0], names)}"
            + "".join(f"\n  - {reason}" for reason in each.reasons)
            for each in arguments
        ),
        ", ".join(entity.canonical_name for entity in _main_entities(data.topics)),
        "\n".join(
            f"- {sentence_of(claim)}{_place(data.document, claim.evidence, names)}"
            for claim in facts
        ),
    )
    headings = HEADINGS.get(data.document.language, HEADINGS["en"])
    for heading, body in zip(headings, bodies, strict=True):
        if body:
            yield f"## {heading}\n\n{body}"


def _main_entities(graph: Graph) -> list[Entity]:
    """The most salient entities, with those that the text repeats first."""
    ranked = sorted(graph.entities, key=lambda node: node.occurrence_count < MIN_MAIN_MENTIONS)
    return ranked[:KEY_ENTITIES]


def _place(document: ExtractionResult, evidence: Evidence, names: Mapping[str, str]) -> str:
    if evidence.page:
        return f" (p. {evidence.page})"
    section = document.section_at(evidence.start)
    return f" ({sentence_case(section.title, names)})" if section else ""


class ProposedTheme(BaseModel):
    name: str = ""
    description: str = ""


class Analysis(BaseModel):
    summary: Text
    themes: list[ProposedTheme] = []
    key_facts: Numbers = []


@register("synthesize.model", step="synthesis", version="3.0.0", label="Writing the analysis")
async def with_model(data: Findings, config: ModelConfig, ctx: Context) -> Synthesis:
    themes, facts = themes_of(data.topics), facts_shown(data)
    can_add = is_briefed() or not is_from_the_whole_text(data.summary, config.route)
    if (facts or data.summary.text) and can_add:
        try:
            return await ask_for_analysis(data, themes, facts, ctx)
        except CallFailed as error:
            ctx.missing(f"the analysis was put together without the model: {error}")
    return written(data, data.dense_summary.summary, themes, facts[:KEY_FACTS])


async def ask_for_analysis(
    data: Findings, themes: list[Theme], facts: list[Claim], ctx: Context, **revision: str
) -> Synthesis:
    """Facts and themes are ranked, so a model with little room gets the upper half of each."""
    shown = themes
    while True:
        room = max(THEMES_TOKENS // max(len(shown), 1), LEAST_THEME_TOKENS)
        request = PROMPT.request(
            data.document.language,
            title=one_line(data.document.title),
            summary=data.dense_summary.summary or data.summary.text,
            themes="\n".join(f"{t.name}: {shortened(t.description, room)}" for t in shown),
            facts=numbered(f for claim in facts for f in facts_of([claim], data.document)),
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
        themes = themes or _own_themes(reply.themes)
        return written(data, reply.summary, themes, (chosen or facts)[:KEY_FACTS])


def _own_themes(proposed: Sequence[ProposedTheme]) -> list[Theme]:
    """The graph's topics are the themes. The model names its own only if there are none."""
    named = [theme for theme in proposed if theme.name.strip()][:MOST_OWN_THEMES]
    return [
        Theme(
            name=shortened(theme.name, TITLE_TOKENS),
            description=one_line(theme.description),
            relevance_score=round(1 / rank, 3),
        )
        for rank, theme in enumerate(named, 1)
    ]
