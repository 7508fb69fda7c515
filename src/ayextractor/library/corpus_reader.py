"""Reading what each document says of entities: its members, statements and claims."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ayextractor.core.hashing import typed_id
from ayextractor.core.models import CitedClaim
from ayextractor.core.models.graph import Edge, Entity
from ayextractor.graph.entity_linking import lookup_keys
from ayextractor.graph.forms import commonest_type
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

CLAIMS_IN_A_BLOCK = 12
"""Neighbouring claims share their quotes, so they are deflated together."""
SAMPLED_USES = 200
EdgeIdentity = tuple[str, str, str, bool]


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
    def key(self) -> EdgeIdentity:
        """What it shares with the other statements of the same edge of the corpus graph."""
        edge, ends = self.edge, [self.edge.source, self.edge.target]
        listed = DEFAULT_RELATION_TAXONOMY.get(edge.relation_type)
        if listed and not listed.is_directional and self.literal is None:
            ends.sort()
        return ends[0], edge.relation_type, ends[1], edge.negated


class IndexedClaim(NamedTuple):
    """A row of the index: a claim, and its entities by their positions in its document."""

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
    """The members of these entities, ordered by content rather than by document id."""
    return {key: uses for key in sorted(entities) if (uses := list(each_use(db, key)))}


def each_use(db: Database, entity_id: str) -> Iterator[Use]:
    query = (
        f"SELECT document_id, members.data FROM {MEMBERS} WHERE entity_id = ?"
        " ORDER BY digest, node, document_id"
    )
    for document_id, data in db.execute(query, (entity_id,)):
        yield Use(document_id, Entity.model_validate_json(unpacked(data)))


def entities_of(db: Database, document_id: str, nodes: Iterable[int | None]) -> dict[int, str]:
    """The library's id for each of these nodes of a document."""
    query = f"SELECT node, entity_id FROM {MEMBERS} WHERE document_id = ? AND node {AMONG}"
    return dict(db.execute(query, (document_id, json.dumps(list(nodes)))))


def claims_where(
    db: Database, document_id: str, test: str, *values: object
) -> Iterator[IndexedClaim]:
    """Of one document, in reading order."""
    query = (
        "SELECT position, subject, object, named FROM claims"
        f" WHERE document_id = ? AND {test} ORDER BY start, position"
    )
    stored = "SELECT data FROM claim_blocks WHERE document_id = ? AND block = ?"
    held, lines = None, []
    for position, subject, target, named in db.execute(query, (document_id, *values)):
        block, at = divmod(position, CLAIMS_IN_A_BLOCK)
        if block != held:
            held, lines = block, unpacked(*column(db, stored, document_id, block)).split(b"\n")
        cited = CitedClaim.model_validate_json(lines[at])
        yield IndexedClaim(cited, subject, target, json.loads(named))


def claims_by_id(db: Database, document_id: str, ids: Iterable[str]) -> Iterator[CitedClaim]:
    rows = claims_where(db, document_id, f"claim_id {AMONG}", json.dumps([*ids]))
    return (row.cited for row in rows)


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
        types[member.entity_type] += member.occurrence_count
    return Entity(
        id=entity_id,
        canonical_name=name,
        entity_type=commonest_type(types),
        aliases=sorted({other for member in members for other in member.names} - {name}),
        proper=2 * sum(member.proper for member in members) >= len(members),
        is_document=any(member.is_document for member in members),
        local=all(member.local for member in members),
        occurrence_count=sum(member.occurrence_count for member in members),
    )


def entities_by_id(db: Database, ids: Collection[str]) -> dict[str, Entity]:
    """Each with its type and its names, but without claims or profile."""
    query = f"SELECT entity_id, count(*), sum(mentions) FROM {MEMBERS} WHERE entity_id {AMONG}"
    sizes = db.execute(f"{query} GROUP BY 1", (json.dumps(list(ids)),)).fetchall()
    uses = uses_of(db, [key for key, count, _ in sizes if count <= SAMPLED_USES])
    return {
        key: united(key, [use.member for use in uses[key]])
        if key in uses
        else _sampled(db, key, mentions)
        for key, _, mentions in sizes
    }


def _sampled(db: Database, entity_id: str, mentions: int) -> Entity:
    """An entity of many documents, merged from a sample of them and one member of each sense."""

    def members(query: str) -> list[Entity]:
        found = filter(None, column(db, query, entity_id))
        return [Entity.model_validate_json(unpacked(data)) for data in found]

    some = f"SELECT members.data FROM {MEMBERS} WHERE entity_id = ?"
    entity = united(entity_id, members(f"{some} ORDER BY digest LIMIT {SAMPLED_USES}"))
    ways = members(
        "SELECT (SELECT data FROM members m WHERE m.sense_id = s.sense_id ORDER BY digest LIMIT 1)"
        " FROM senses s WHERE entity_id = ?"
    )
    names = {name for each in (entity, *ways) for name in each.names} - {entity.canonical_name}
    return entity.model_copy(update={"aliases": sorted(names), "occurrence_count": mentions})
