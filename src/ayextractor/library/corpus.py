"""The corpus graph, worked out from the documents' rows one entity or edge at a time."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import lru_cache, partial
from itertools import groupby
from math import log2, prod
from typing import Any, NamedTuple, get_args

from ayextractor.config.corpus import CorpusSettings
from ayextractor.core.hashing import typed_id
from ayextractor.core.models import CitedClaim
from ayextractor.core.models.claims import Origin
from ayextractor.core.models.graph import Edge, Entity, Provenance, Supported
from ayextractor.graph.digests.wording import statement
from ayextractor.graph.edges import agreed_time, firmest
from ayextractor.library import corpus_reader as rows
from ayextractor.library.contribution import DocumentRecord
from ayextractor.library.corpus_reader import SAMPLED_USES, EdgeIdentity, StatedEdge
from ayextractor.library.database import Database, column
from ayextractor.library.fingerprint_table import source_groups
from ayextractor.nlp.words import words_of
from ayextractor.readers.chunking.cuts import sentences_in

MENTIONS_FOR_HALF = 5
"""A document that names an entity this often gives it half the weight that it can."""
PROFILE_SENTENCES = 6
SAME_WORDING = 0.8
"""A profile's sentence is left out when this share of its words is in those before it."""
STALE_HALFLIVES_TO_PRUNING = 2
CACHE_SIZE = 5000
"""How many records, names and entities stay in memory."""
DETAILED = 1000
"""An edge of more statements takes its wording, its time and its qualifiers from this many."""
Claims = Mapping[tuple[str, str], CitedClaim]
"""By the ids of the document and the claim."""
NO_CLAIMS: Claims = {}


class CorpusEdge(NamedTuple):
    """A stated edge, with the value, date or clause that it may end in, and its claims."""

    edge: Edge
    literal: Entity | None
    claims: list[CitedClaim]


class _Part(NamedTuple):
    """What one document adds to an entity or an edge, small enough to hold for every document."""

    document_id: str
    claim_ids: list[str]
    confidence: float
    rank: float


class Corpus:
    """A view on one transaction of the index. Nothing is aggregated in advance."""

    def __init__(self, db: Database, settings: CorpusSettings, *, decays: bool = True) -> None:
        self.db = db
        self.settings = settings
        self.record = lru_cache(CACHE_SIZE)(partial(_record, db))
        self.name_of = lru_cache(CACHE_SIZE)(partial(_name, db))
        self.brief = lru_cache(CACHE_SIZE)(lambda key: rows.entities_by_id(db, [key])[key])
        """An entity with its type and names alone."""
        self._now = datetime.now(UTC) if decays else None
        self._sources: dict[str, str] = {}

    def sources(self, documents: Collection[str]) -> dict[str, str]:
        """For each of these documents, the one that stands for all its near-duplicates."""
        if unknown := [key for key in documents if key not in self._sources]:
            self._sources |= source_groups(self.db, unknown, self.settings)
        return {key: self._sources[key] for key in documents}

    def entity(self, entity_id: str) -> tuple[Entity, float]:
        """The entity, and its weight, to which each independent source adds up to 1."""
        parts, members, attributes = [], [], defaultdict(set)
        for document_id, member in rows.each_use(self.db, entity_id):
            parts.append(_Part(document_id, member.claim_ids, member.confidence, _share(member)))
            for name, values in member.consolidated_attributes.items():
                attributes[name].update(values)
            members.append(member)
            if len(members) > 2 * SAMPLED_USES:
                members = _fullest_first(members)[:SAMPLED_USES]
        is_sampled = len(parts) > SAMPLED_USES
        named = self.brief(entity_id) if is_sampled else rows.united(entity_id, members)
        weight = sum(self._best_of_each_source(parts))
        found = {
            "salience": round(min(weight, 1), 4),
            "profile_text": _merged_profile(members),
            "consolidated_attributes": {key: sorted(attributes[key]) for key in sorted(attributes)},
        }
        entity = named.model_copy(update=found | self._support(parts))
        self.decay(entity)
        return entity, weight

    def edges(self, around: str | None = None, read: Claims = NO_CLAIMS) -> Iterator[CorpusEdge]:
        """All stated edges, or those at one entity. `read` holds claims that are at hand."""
        stated = f"SELECT {rows.STATED} FROM {rows.WITH_LITERALS}"
        if around:
            incoming = f"SELECT {rows.STATED} FROM {rows.BETWEEN_ENTITIES} WHERE b.entity_id = ?1"
            stated += f" WHERE a.entity_id = ?1 UNION ALL {incoming}"
        query = (
            "SELECT *, min(a, coalesce(b, a)) AS low, coalesce(max(a, b), literal_key) AS high"
            f" FROM ({stated}) WHERE a IS NOT b"
            " ORDER BY low, high, relation, negated, digest, position, document_id"
        )
        found = self.db.execute(query, [around] if around else [])
        for _, between in groupby(found, key=lambda row: (row[-2:], row[6:8])):
            parts: defaultdict[EdgeIdentity, list[_Part]] = defaultdict(list)
            detailed: defaultdict[EdgeIdentity, list[StatedEdge]] = defaultdict(list)
            for said in (rows.statement_in(*row) for row in between):
                key, edge = said.key, said.edge
                parts[key].append(
                    _Part(said.document_id, edge.claim_ids, edge.confidence, edge.salience)
                )
                if len(detailed[key]) < DETAILED:
                    detailed[key].append(said)
            yield from (self._edge(key, parts[key], detailed[key], read) for key in sorted(parts))

    def evidence(
        self, sources: Iterable[Provenance], read: Claims = NO_CLAIMS
    ) -> Iterator[CitedClaim]:
        for source in sources:
            found = {key: read.get((source.document_id, key)) for key in source.claim_ids}
            if unread := [key for key, cited in found.items() if cited is None]:
                found |= {
                    c.claim.id: c for c in rows.claims_by_id(self.db, source.document_id, unread)
                }
            yield from filter(None, found.values())

    def decay(self, item: Supported) -> None:
        """Mark what has one source and has not been said again for long. Nothing is deleted."""
        if self._now:
            days = max((self._now - item.last_updated_at).days, 0)
            halflives = days / self.settings.consolidator_decay_halflife_days
            stale_after = -log2(1 - self.settings.consolidator_prune_threshold)
            item.staleness = round(1 - 0.5**halflives, 4)
            item.stale = item.corroboration <= 1 and halflives > stale_after
            item.pruned = item.stale and halflives > stale_after + STALE_HALFLIVES_TO_PRUNING

    def _edge(
        self,
        key: EdgeIdentity,
        parts: Sequence[_Part],
        statements: Sequence[StatedEdge],
        read: Claims,
    ) -> CorpusEdge:
        source, relation, target, negated = key
        said, literal = [each.edge for each in statements], statements[0].literal
        support = self._support(parts)
        sources = support["source_documents"][:DETAILED]
        cited = list(self.evidence(sources, read))
        claims = [each.claim for each in cited]
        qualifiers = defaultdict(set)
        for claim in claims:
            for name, words in claim.qualifiers.items():
                qualifiers[name].add(words)
        other = literal.canonical_name if literal else self.name_of(target)
        ranks = self._best_of_each_source(parts)
        edge = Edge(
            id=typed_id("edge", *key),
            source=source,
            relation_type=relation,
            target=target,
            statement=statement(self.name_of(source), relation, other, negated, "en"),
            # A noisy-or over the independent sources.
            salience=round(1 - prod(1 - rank for rank in ranks), 5),
            occurrence_count=sum(len(each.claim_ids) for each in support["source_documents"]),
            original_forms=list(
                dict.fromkeys(form for each in said for form in each.original_forms)
            ),
            origin=min((each.origin for each in said), key=get_args(Origin).index),
            negated=negated,
            modality=firmest(claim.modality for claim in claims),
            qualifiers={name: sorted(qualifiers[name]) for name in sorted(qualifiers)} or None,
            temporal_scope=agreed_time(claims),
            **support,
        )
        if literal is None:
            self.decay(edge)
            return CorpusEdge(edge, None, cited)
        shared = {
            name: getattr(edge, name) for name in Supported.model_fields.keys() - {"id", "salience"}
        }
        return CorpusEdge(edge, literal.model_copy(update=shared), cited)

    def _best_of_each_source(self, parts: Sequence[_Part]) -> list[float]:
        sources = self.sources({part.document_id for part in parts})
        best: defaultdict[str, float] = defaultdict(float)
        for part in parts:
            best[sources[part.document_id]] = max(best[sources[part.document_id]], part.rank)
        return sorted(best.values())

    def _support(self, parts: Sequence[_Part]) -> dict[str, Any]:
        by_document = defaultdict(list)
        for part in parts:
            by_document[part.document_id].append(part)
        sources = [
            Provenance(
                document_id=document_id,
                filename=(document := self.record(document_id)).filename,
                run_id=document.run_id,
                first_seen_at=document.analyzed_at,
                extraction_confidence=max(part.confidence for part in own),
                claim_ids=list(dict.fromkeys(key for part in own for key in part.claim_ids)),
            )
            for document_id, own in by_document.items()
        ]
        return {
            "source_documents": sources,
            "claim_ids": list(dict.fromkeys(key for source in sources for key in source.claim_ids)),
            "corroboration": len(set(self.sources(by_document).values())),
            "confidence": max(source.extraction_confidence for source in sources),
            "first_seen_at": min(source.first_seen_at for source in sources),
            "last_updated_at": max(source.first_seen_at for source in sources),
        }


def _record(db: Database, document_id: str) -> DocumentRecord:
    (data,) = column(db, "SELECT data FROM documents WHERE document_id = ?", document_id)
    return DocumentRecord.model_validate_json(data)


def _name(db: Database, entity_id: str) -> str:
    query = f"SELECT name, count(*) FROM {rows.MEMBERS} WHERE entity_id = ? GROUP BY name"
    return rows.leading_name(dict(db.execute(query, (entity_id,))))


def _share(member: Entity) -> float:
    """Its salience, discounted where its document mentions it only a few times."""
    return member.salience * member.occurrence_count / (member.occurrence_count + MENTIONS_FOR_HALF)


def _fullest_first(members: Sequence[Entity]) -> list[Entity]:
    return sorted(members, key=lambda member: -len(member.claim_ids))


def _merged_profile(members: Sequence[Entity]) -> str:
    """The profile of the document that says most, and what the others add to it."""
    kept: list[str] = []
    known: set[str] = set()
    for member in _fullest_first(members):
        for sentence in sentences_in(member.profile_text):
            words = set(words_of(sentence))
            if len(words & known) < SAME_WORDING * len(words):
                kept.append(sentence)
                known |= words
        if len(kept) >= PROFILE_SENTENCES:
            break
    return " ".join(kept)
