"""Reading what each document says of entities: its members, statements and claims."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ayextractor.core.hashing import typed_id
from ayextractor.core.models import CitedClaim
from ayextractor.core.models.graph import Edge, Entity
from ayextractor.graph.entity_linking import lookup_keys
from ayextractor.graph.names import is_acronym
from ayextractor.graph.taxonomy import DEFAULT_RELATION_TAXONOMY
from ayextractor.library.compression import unpacked
from ayextractor.library.database import AMONG, Database, column

MEMBERS = "senses JOIN members USING (sense_id)"
_STATEMENTS = (
    "statements s JOIN members m ON (m.document_id, m.node) = (s.document_id, s.source)"
    " JOIN senses a ON a.sense_id = m.sense_id"
    " {0} JOIN members n ON (n.document_id, n.node) = (s.document_id, s.target)"
    " {0} JOIN senses b ON b.sense_id = n.sense_id"
)
BETWEEN_ENTITIES = _STATEMENTS.format("")
"""The statements `s` from the entity `a.entity_id` to the entity `b.entity_id`."""
WITH_LITERALS = _STATEMENTS.format("LEFT")
STATED = (
    "s.document_id, a.entity_id AS a, b.entity_id AS b, s.literal_key, s.data, s.literal,"
    " s.relation, s.negated, m.digest, s.position"
)
"""The columns that `statement_in` reads."""

EdgeKey = tuple[str, str, str, bool]


class Use(NamedTuple):
    """An entity as one document knows it, with that document."""

    document_id: str
    member: Entity


class StatedEdge(NamedTuple):
    """A document's edge between the library's ids, with the literal that it may end in."""

    document_id: str
    edge: Edge
    literal: Entity | None

    @property
    def key(self) -> EdgeKey:
        """What it shares with the other statements of the same edge of the corpus graph."""
        edge, ends = self.edge, [self.edge.source, self.edge.target]
        listed = DEFAULT_RELATION_TAXONOMY.get(edge.relation_type)
        if listed and not listed.is_directional and self.literal is None:
            ends.sort()
        return ends[0], edge.relation_type, ends[1], edge.negated


class IndexedClaim(NamedTuple):
    """A claim, with the entities that it is about as its document's nodes."""

    cited: CitedClaim
    subject: int | None = None
    object: int | None = None
    named: Sequence[int] = ()


def entities_named(db: Database, name: str) -> list[str]:
    """The entities that are called so, or if none is, those that have it as an alias."""
    query = (
        "SELECT DISTINCT entity_id FROM names JOIN senses USING (sense_id)"
        " WHERE key = ? AND (? OR is_own) ORDER BY entity_id"
    )
    attempts = ((key, as_alias) for as_alias in (False, True) for key in lookup_keys(name))
    by_id = column(db, "SELECT entity_id FROM senses WHERE entity_id = ? LIMIT 1", name)
    return by_id or next(filter(None, (column(db, query, *each) for each in attempts)), [])


def uses_of(db: Database, entities: Collection[str]) -> dict[str, list[Use]]:
    """The members of these entities, in an order that their content decides."""
    query = (
        f"SELECT entity_id, document_id, members.data FROM {MEMBERS} WHERE entity_id {AMONG}"
        " ORDER BY entity_id, digest, node, document_id"
    )
    uses = defaultdict(list)
    for entity_id, document_id, data in db.execute(query, (json.dumps(list(entities)),)):
        uses[entity_id].append(Use(document_id, Entity.model_validate_json(unpacked(data))))
    return dict(uses)


def entities_of(db: Database, document_id: str, nodes: Iterable[int | None]) -> dict[int, str]:
    """The library's id for each of these nodes of a document."""
    query = f"SELECT node, entity_id FROM {MEMBERS} WHERE document_id = ? AND node {AMONG}"
    return dict(db.execute(query, (document_id, json.dumps(list(nodes)))))


def claims_where(db: Database, test: str, *values: object) -> Iterator[IndexedClaim]:
    """In reading order. `test` must keep to one document."""
    query = (
        f"SELECT data, subject, object, named FROM claims WHERE {test} ORDER BY +start, position"
    )
    for data, subject, target, named in db.execute(query, values):
        cited = CitedClaim.model_validate_json(unpacked(data))
        yield IndexedClaim(cited, subject, target, json.loads(named))


def claims_by_id(db: Database, document_id: str, ids: Iterable[str]) -> Iterator[IndexedClaim]:
    return claims_where(
        db, f"document_id = ? AND claim_id {AMONG}", document_id, json.dumps([*ids])
    )


def statements_where(db: Database, test: str, *values: object) -> Iterator[StatedEdge]:
    query = f"SELECT {STATED} FROM {WITH_LITERALS} WHERE {test} ORDER BY +s.position"
    return (statement_in(*row) for row in db.execute(query, values))


def statement_in(
    document_id: str,
    source: str,
    target: str,
    literal_key: str,
    data: bytes,
    stored: bytes | None,
    *_: object,
) -> StatedEdge:
    """Equal literals of one entity share an id."""
    edge, literal = Edge.model_validate_json(unpacked(data)), None
    if stored:
        literal = Entity.model_validate_json(unpacked(stored))
        target = literal.id = typed_id("value", source, edge.relation_type, literal_key)
    edge.source, edge.target = source, target
    return StatedEdge(document_id, edge, literal)


def leading_name(names: Mapping[str, int]) -> str:
    """Of the documents' names for an entity, each with the number that use it."""
    return max(sorted(names), key=lambda n: (not is_acronym(n), names[n], len(n.split())))


def united(entity_id: str, members: Sequence[Entity]) -> Entity:
    """Merge the documents' versions of an entity into one, with all their names."""
    name = leading_name(Counter(member.canonical_name for member in members))
    types: Counter[str] = Counter()
    for member in members:
        # "concept" is what a tagger says when it cannot tell.
        weight = 1 if member.entity_type == "concept" else 3
        types[member.entity_type] += member.occurrence_count * weight
    return Entity(
        id=entity_id,
        canonical_name=name,
        entity_type=max(sorted(types), key=types.__getitem__),
        aliases=sorted({other for member in members for other in member.names} - {name}),
        proper=2 * sum(member.proper for member in members) >= len(members),
        is_document=any(member.is_document for member in members),
        local=all(member.local for member in members),
        occurrence_count=sum(member.occurrence_count for member in members),
    )


def entities_by_id(db: Database, ids: Collection[str]) -> dict[str, Entity]:
    """Each with its type and all its names, but without claims or profile."""
    return {
        entity_id: united(entity_id, [use.member for use in uses])
        for entity_id, uses in uses_of(db, ids).items()
    }
