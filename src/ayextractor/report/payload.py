"""The data that the page's script reads. web/src/report/payload.ts describes the same shape.

A book has tens of thousands of claims, so records are arrays that refer to each other by position,
and a sentence is stored once however many claims quote it.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from ayextractor.core.models import Claim, Section, Theme
from ayextractor.core.models.documents import section_position
from ayextractor.core.models.graph import EVIDENCE_LAYER, Edge, Entity, Graph, Supported
from ayextractor.report.citations import marks_of, tags_of

Record = list[Any]


def ranked_entities(graph: Graph) -> list[Entity]:
    return sorted(graph.entities, key=lambda node: (-node.salience, -len(node.claim_ids), node.id))


def build_payload(
    themes: Sequence[Theme], graph: Graph, claims: Sequence[Claim], sections: Sequence[Section]
) -> dict[str, list[Any]]:
    ordered = sorted(claims, key=lambda claim: (claim.evidence.start, claim.id))
    claim_at = {claim.id: position for position, claim in enumerate(ordered)}
    theme_at = {theme.community_id: at for at, theme in enumerate(themes) if theme.community_id}
    entities = ranked_entities(graph)
    entity_at = {node.id: position for position, node in enumerate(entities)}
    literals = {node.id: node for node in graph.nodes if node.layer == EVIDENCE_LAYER}

    def claims_of(holder: Supported) -> list[int]:
        return sorted({claim_at[key] for key in holder.claim_ids if key in claim_at})

    relations: list[Record] = []
    values: list[Record] = []
    for edge in graph.edges:
        if (source := entity_at.get(edge.source)) is None or not (said := claims_of(edge)):
            continue
        if (target := entity_at.get(edge.target)) is not None:
            salience = round(edge.salience, 2)
            relations.append([source, target, edge.relation_type, edge.negated, said, salience])
        elif literal := literals.get(edge.target):
            values.append([source, *_value_words(literal, edge), edge.negated, said])
    quotes, claim_rows = _quote_and_claim_rows(ordered, sections)
    return {
        "themes": [[theme.name, theme.description] for theme in themes],
        "sections": [section.title for section in sections],
        "quotes": quotes,
        "claims": claim_rows,
        "entities": [
            [
                e.canonical_name,
                e.aliases,
                e.entity_type,
                theme_at.get(e.community_id or ""),
                claims_of(e),
            ]
            for e in entities
        ],
        "relations": sorted(relations),
        "values": sorted(values),
    }


def _quote_and_claim_rows(
    claims: Iterable[Claim], sections: Sequence[Section]
) -> tuple[list[Record], list[Record]]:
    quote_positions: dict[tuple[int, int], int] = {}
    quotes: list[Record] = []
    rows: list[Record] = []
    for claim in claims:
        evidence = claim.evidence
        position = quote_positions.setdefault((evidence.start, evidence.end), len(quotes))
        if position == len(quotes):
            section = section_position(sections, evidence.start)
            quotes.append([evidence.quote, evidence.page, section])
        words = [claim.subject, claim.predicate, claim.object, claim.circumstances]
        rows.append([position, *words, marks_of(claim), tags_of(claim)])
    return quotes, rows


def _value_words(literal: Entity, edge: Edge) -> tuple[str, str]:
    """A value as written, and what it is a value of, and when."""
    if not literal.value:
        return literal.canonical_name, edge.relation_type
    when = f", {edge.temporal_scope.raw_expression}" if edge.temporal_scope else ""
    return literal.value.text, literal.value.attribute + when
