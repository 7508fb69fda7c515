"""The synthesizer: the summary, the themes and the facts under each, as one text."""

from collections.abc import Iterator
from dataclasses import dataclass

from ayextractor.core.models import Claim, ExtractionResult, Theme
from ayextractor.engine.context import Context
from ayextractor.engine.module import NoConfig, module
from ayextractor.graph.digests.profiles import rank_edges
from ayextractor.graph.digests.ranking import readability, sentence_of
from ayextractor.graph.entities import Entities
from ayextractor.graph.model import TOPIC_LAYER, DocumentGraph
from ayextractor.pipeline.agents.outline import outline
from ayextractor.pipeline.agents.summarizer import choose
from ayextractor.pipeline.outputs import DenseSummary, Summary, Synthesis

QUOTED_TOKENS = 90
"""Of the document's own sentences, after an outline."""
KEY_FACTS = 10
KEY_ENTITIES = 12
READABLE = 0.3
HEADINGS = {
    "en": ("Summary", "Themes", "Main entities", "Key facts"),
    "fr": ("Résumé", "Thèmes", "Entités principales", "Faits marquants"),
}


@dataclass(frozen=True)
class Findings:
    document: ExtractionResult
    summary: Summary
    dense_summary: DenseSummary
    claims: list[Claim]
    entities: Entities
    topics: DocumentGraph


@module("synthesize.local", "1.0.0", "Writing the analysis")
def synthesize(data: Findings, config: NoConfig, ctx: Context) -> Synthesis:
    summary = data.dense_summary.summary or data.summary.text
    notes = data.summary.notes
    has_abstract = any(note.in_abstract for note in notes)
    if not has_abstract and (opening := outline(data.document, data.topics, data.entities)):
        summary = f"{opening}\n\n{' '.join(note.text for note in choose(notes, QUOTED_TOKENS))}"
    return written(data, summary, themes_of(data.topics), key_facts(data, KEY_FACTS))


def themes_of(graph: DocumentGraph) -> list[Theme]:
    """A theme is as relevant as its entities are often mentioned."""
    topics = {n.community_id: n for n in graph.nodes if n.layer == TOPIC_LAYER and n.community_id}
    mentions = dict.fromkeys(topics, 0)
    for entity in graph.entities:
        if entity.community_id in mentions:
            mentions[entity.community_id] += entity.occurrence_count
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
    chosen: dict[int, Claim] = {}
    for edge in rank_edges(data.topics):
        best = max((claims[id] for id in edge.claim_ids), key=_merit)
        if readability(sentence_of(best)) >= READABLE:
            chosen.setdefault(best.evidence.start, best)
        if len(chosen) == count:
            break
    return list(chosen.values())


def written(data: Findings, summary: str, themes: list[Theme], facts: list[Claim]) -> Synthesis:
    return Synthesis(
        summary=summary,
        themes=themes,
        final_analysis="\n\n".join(_paragraphs(data, summary, themes, facts)) + "\n",
        claim_ids=[claim.id for claim in facts],
    )


def _merit(claim: Claim) -> float:
    return claim.confidence * readability(sentence_of(claim))


def _paragraphs(
    data: Findings, summary: str, themes: list[Theme], facts: list[Claim]
) -> Iterator[str]:
    if data.document.title:
        yield f"# {data.document.title}"
    bodies = (
        summary,
        "\n\n".join(f"### {theme.name}\n\n{theme.description}".strip() for theme in themes),
        ", ".join(entity.canonical_name for entity in data.topics.entities[:KEY_ENTITIES]),
        "\n".join(f"- {sentence_of(claim)}{_place(data.document, claim)}" for claim in facts),
    )
    headings = HEADINGS.get(data.document.language, HEADINGS["en"])
    for heading, body in zip(headings, bodies, strict=True):
        if body:
            yield f"## {heading}\n\n{body}"


def _place(document: ExtractionResult, claim: Claim) -> str:
    if claim.evidence.page:
        return f" (p. {claim.evidence.page})"
    section = document.section_at(claim.evidence.start)
    return f" ({section.title})" if section else ""
