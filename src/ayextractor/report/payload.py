"""The data that the page's script reads. web/src/report/payload.ts describes the same shape.

A book has tens of thousands of claims, so records are arrays that refer to each other by position,
and a sentence is stored once however many claims quote it.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import networkx as nx

from ayextractor.core.models import Claim, Section, Theme
from ayextractor.core.models.documents import section_position
from ayextractor.core.models.graph import ENTITY_LAYER, EVIDENCE_LAYER
from ayextractor.report.citations import marks_of, tags_of

Row = list[Any]


def ranked_entities(graph: "nx.MultiDiGraph[str]") -> list[str]:
    """The ids of the entity nodes, the most salient first."""

    def rank(node_id: str) -> tuple[float, int, str]:
        node = graph.nodes[node_id]
        return -(node.get("salience") or 0), -len(node.get("claim_ids", ())), node_id

    entities = (node_id for node_id in graph if graph.nodes[node_id]["layer"] == ENTITY_LAYER)
    return sorted(entities, key=rank)


def build_payload(
    themes: Sequence[Theme],
    graph: "nx.MultiDiGraph[str]",
    claims: Sequence[Claim],
    sections: Sequence[Section],
) -> dict[str, list[Any]]:
    ordered = sorted(claims, key=lambda claim: (claim.evidence.start, claim.id))
    claim_positions = {claim.id: position for position, claim in enumerate(ordered)}
    entity_positions = {node: position for position, node in enumerate(ranked_entities(graph))}
    theme_positions = {
        theme.community_id: position for position, theme in enumerate(themes) if theme.community_id
    }
    quotes, claim_rows = _quote_and_claim_rows(ordered, sections)
    relations, values = _edge_rows(graph, entity_positions, claim_positions)
    return {
        "themes": [[theme.name, theme.description] for theme in themes],
        "sections": [section.title for section in sections],
        "quotes": quotes,
        "claims": claim_rows,
        "entities": [
            _entity_row(graph.nodes[node], theme_positions, claim_positions)
            for node in entity_positions
        ],
        "relations": relations,
        "values": values,
    }


def _quote_and_claim_rows(
    claims: Iterable[Claim], sections: Sequence[Section]
) -> tuple[list[Row], list[Row]]:
    quote_positions: dict[tuple[int, int], int] = {}
    quotes: list[Row] = []
    rows: list[Row] = []
    for claim in claims:
        evidence = claim.evidence
        position = quote_positions.setdefault((evidence.start, evidence.end), len(quotes))
        if position == len(quotes):
            section = section_position(sections, evidence.start)
            quotes.append([evidence.quote, evidence.page, section])
        words = [claim.subject, claim.predicate, claim.object, claim.circumstances]
        rows.append([position, *words, marks_of(claim), tags_of(claim)])
    return quotes, rows


def _entity_row(
    node: Mapping[str, Any], themes: Mapping[str, int], claims: Mapping[str, int]
) -> Row:
    return [
        node["canonical_name"],
        list(node.get("aliases", ())),
        node.get("entity_type") or "",
        themes.get(node.get("community_id") or ""),
        _claims_of(node, claims),
    ]


def _edge_rows(
    graph: "nx.MultiDiGraph[str]", entities: Mapping[str, int], claims: Mapping[str, int]
) -> tuple[list[Row], list[Row]]:
    """Rows for the edges between entities, and for those from an entity to a value."""
    relations: list[Row] = []
    values: list[Row] = []
    for source, target, edge in graph.edges(data=True):
        stated_by = _claims_of(edge, claims)
        if source not in entities or not stated_by:
            continue
        relation, negated = edge["relation_type"], bool(edge.get("negated"))
        if target in entities:
            ends, salience = [entities[source], entities[target]], edge.get("salience") or 0
            relations.append([*ends, relation, negated, stated_by, round(salience, 2)])
        elif graph.nodes[target]["layer"] == EVIDENCE_LAYER:
            text, attribute = _value_words(graph.nodes[target], edge)
            values.append([entities[source], text, attribute, negated, stated_by])
    return sorted(relations), sorted(values)


def _value_words(node: Mapping[str, Any], edge: Mapping[str, Any]) -> tuple[str, str]:
    """A value as written, and what it is a value of, and when."""
    quantity, time = node.get("value"), edge.get("temporal_scope")
    if not quantity:
        return node["canonical_name"], edge["relation_type"]
    when = f", {time['raw_expression']}" if time else ""
    return quantity["text"], quantity["attribute"] + when


def _claims_of(holder: Mapping[str, Any], claims: Mapping[str, int]) -> list[int]:
    return sorted({claims[key] for key in holder.get("claim_ids", ()) if key in claims})
