"""The graph that a run's step gave, with the claims behind it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from ayextractor.core.models import CitedClaim
from ayextractor.core.models.graph import Graph, Supported
from ayextractor.server.views.schemas import (
    FactPage,
    GraphEntity,
    GraphOverview,
    GraphRelation,
    GraphTheme,
    QuotedFact,
)


class RunGraph:
    def __init__(
        self, graph: Graph, claims: Iterable[CitedClaim], themes: Sequence[GraphTheme] = ()
    ) -> None:
        self._graph, self._themes = graph, list(themes)
        self._claims = defaultdict(list)
        for cited in claims:
            self._claims[cited.claim.id].append(cited)

    def overview(self) -> GraphOverview:
        counts = {each.id: len(self._behind([each])) for each in self._graph.entities}
        ranked = sorted(self._graph.entities, key=lambda e: (-e.salience, -counts[e.id], e.id))
        overview = GraphOverview(
            entities=[GraphEntity.of(each, fact_count=counts[each.id]) for each in ranked],
            relations=[
                GraphRelation.of(edge, count)
                for edge in self._graph.edges
                if edge.source != edge.target and {edge.source, edge.target} <= counts.keys()
                if (count := len(self._behind([edge])))
            ],
            entity_count=len(ranked),
        )
        overview.group_by(self._themes)
        return overview

    def facts(self, entity_ids: Collection[str], offset: int, limit: int) -> FactPage:
        """What is said of one entity, or of how two are related, in reading order."""
        if len(ids := set(entity_ids)) == 1:
            claims = self._behind(each for each in self._graph.entities if each.id in ids)
        else:
            claims = self._behind(e for e in self._graph.edges if {e.source, e.target} == ids)
        claims.sort(key=lambda cited: (cited.filename, cited.claim.evidence.start, cited.claim.id))
        page = claims[offset : offset + limit]
        return FactPage(facts=list(map(QuotedFact.of, page)), total=len(claims))

    def _behind(self, items: Iterable[Supported]) -> list[CitedClaim]:
        ids = {id for item in items for id in item.claim_ids}
        return [cited for id in ids for cited in self._claims[id]]
