"""A graph as the page is sent it, and that of a run's step with the facts behind it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pydantic import BaseModel

from ayextractor.core.models import CitedClaim
from ayextractor.core.models.graph import ENTITY_LAYER
from ayextractor.server.views.facts import FactPage, quoted

Row = Mapping[str, Any]


class GraphTheme(BaseModel):
    id: str
    name: str
    members: list[str] = []
    """The ids of its entities."""


class GraphEntity(BaseModel):
    id: str
    name: str
    aliases: list[str]
    type: str
    theme: str | None = None
    only_in: str | None = None
    """The id of its document, if it has just one."""
    fact_count: int


class GraphRelation(BaseModel):
    source: str
    type: str
    target: str
    negated: bool
    salience: float
    fact_count: int


class GraphOverview(BaseModel):
    """Themes and entities come with the weightiest first. Only stated relations are listed."""

    themes: list[GraphTheme] = []
    entities: list[GraphEntity] = []
    relations: list[GraphRelation] = []
    entity_count: int = 0
    """Of all entities, which may be more than are listed."""
    complete: bool = True
    """Whether nothing is left out."""


class RunGraph:
    """From nodes and edges as graph.json has them. A node's `community_id` is its theme."""

    def __init__(
        self,
        nodes: Sequence[Row],
        edges: Sequence[Row],
        citations: Iterable[CitedClaim],
        themes: Mapping[str, str] = {},
    ) -> None:
        self._claims = defaultdict(list)
        for citation in citations:
            self._claims[citation.claim.id].append(citation)
        ranked = sorted(
            (node for node in nodes if node["layer"] == ENTITY_LAYER),
            key=lambda node: (-(node.get("salience") or 0), -self._count(node), node["id"]),
        )
        self._rows = {frozenset([node["id"]]): [node] for node in ranked}
        entities = [
            GraphEntity(
                id=node["id"],
                name=node["canonical_name"],
                aliases=node["aliases"],
                type=node["entity_type"],
                theme=node["community_id"] if node.get("community_id") in themes else None,
                fact_count=self._count(node),
            )
            for node in ranked
        ]
        self.graph = GraphOverview(entities=entities, entity_count=len(entities))
        for key, name in themes.items():
            members = [entity.id for entity in entities if entity.theme == key]
            self.graph.themes.append(GraphTheme(id=key, name=name, members=members))
        ids = {entity.id for entity in entities}
        for edge in edges:
            if len(ends := ids & {edge["source"], edge["target"]}) == 2 and self._count(edge):
                self._rows.setdefault(frozenset(ends), []).append(edge)
                relation = GraphRelation(
                    source=edge["source"],
                    type=edge["relation_type"],
                    target=edge["target"],
                    negated=bool(edge.get("negated")),
                    salience=edge.get("salience") or 0,
                    fact_count=self._count(edge),
                )
                self.graph.relations.append(relation)

    def facts(self, entity_ids: Sequence[str], offset: int, limit: int) -> FactPage:
        """What is said of one entity, or of how two are related, in reading order."""
        keys = {key for row in self._rows.get(frozenset(entity_ids), ()) for key in _claim_ids(row)}
        facts = [fact for key in sorted(keys) for fact in self._claims[key]]
        facts.sort(key=lambda fact: (fact.filename, fact.claim.evidence.start))
        return FactPage(facts=list(map(quoted, facts[offset : offset + limit])), total=len(facts))

    def _count(self, row: Row) -> int:
        return sum(len(self._claims[key]) for key in _claim_ids(row))


def _claim_ids(row: Row) -> set[str]:
    return set(row.get("claim_ids", ()))
