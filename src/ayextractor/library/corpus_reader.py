"""Deriving the corpus graph from the documents' rows. Nothing is summed up ahead of time."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from math import prod
from typing import Any, NamedTuple, get_args

from ayextractor.config.corpus import CorpusSettings
from ayextractor.core.hashing import typed_id
from ayextractor.core.models import CitedClaim
from ayextractor.core.models.claims import Origin
from ayextractor.core.models.graph import Edge, Entity, Provenance, Supported
from ayextractor.graph.consolidation import agreed_time, firmest, time_key
from ayextractor.graph.digests.wording import statement
from ayextractor.graph.entity_linking import lookup_keys
from ayextractor.graph.names import is_acronym
from ayextractor.graph.taxonomy import DEFAULT_RELATION_TAXONOMY
from ayextractor.library.contribution import DocumentRecord
from ayextractor.library.corpus import Corpus
from ayextractor.library.database import AMONG, Database, column
from ayextractor.library.fingerprint_table import source_groups
from ayextractor.library.linking import stored_decisions
from ayextractor.nlp.words import words_of

MENTIONS_FOR_HALF = 5
"""A document that names an entity this often gives it half the weight that it can."""
PROFILE_SENTENCES = 6
SAME_WORDING = 0.8
"""A profile's sentence is left out when this share of its words is in those before it."""
SENTENCE_END = re.compile(r"(?<=[a-z)]{3}[.!?])\s+(?=[A-Z])")

MEMBERS = (
    "SELECT entity_id, document_id, digest, m.data FROM senses JOIN members m USING (sense_id)"
)
CLAIMS = "SELECT subject, data FROM claims"
_JOINED = (
    "SELECT s.rowid, a.entity_id, b.entity_id, s.document_id, m.digest, s.data{1}"
    " FROM statements s JOIN members m ON (m.document_id, m.node_id) = (s.document_id, s.source)"
    " JOIN senses a ON a.sense_id = m.sense_id"
    " {0} JOIN members n ON (n.document_id, n.node_id) = (s.document_id, s.target)"
    " {0} JOIN senses b ON b.sense_id = n.sense_id"
)
STATEMENTS = _JOINED.format("", "")
"""The edges between two entities."""
INCOMING = _JOINED.format("", ", NULL")
WITH_LITERALS = _JOINED.format("LEFT", ", s.literal")


class Use(NamedTuple):
    """An entity as one document knows it, with that document."""

    document_id: str
    member: Entity


class _Saying(NamedTuple):
    document_id: str
    statement: Edge
    literal: Entity | None


_EdgeKey = tuple[str, str, str, bool]


def entities_named(db: Database, name: str) -> list[str]:
    """The entities that are called so, or if none is, those that have it as an alias."""
    query = (
        "SELECT DISTINCT entity_id FROM names JOIN senses USING (sense_id)"
        " WHERE key = ? AND (? OR key = json_extract(data, '$.key')) ORDER BY entity_id"
    )
    attempts = ((key, as_alias) for as_alias in (False, True) for key in lookup_keys(name))
    by_id = column(db, "SELECT entity_id FROM senses WHERE entity_id = ? LIMIT 1", name)
    return by_id or next(filter(None, (column(db, query, *each) for each in attempts)), [])


def uses_of(db: Database, entities: Collection[str] | None) -> dict[str, list[Use]]:
    """The members of these entities or of all, in an order that their content decides."""
    if entities is None:
        rows = db.execute(MEMBERS)
    else:
        rows = db.execute(f"{MEMBERS} WHERE entity_id {AMONG}", (json.dumps(list(entities)),))
    uses = defaultdict(list)
    for entity_id, document_id, _, data in sorted(rows, key=lambda row: (row[0], *row[2:], row[1])):
        uses[entity_id].append(Use(document_id, Entity.model_validate_json(data)))
    return dict(uses)


def read_corpus(db: Database, thresholds: CorpusSettings, around: str | None = None) -> Corpus:
    """The whole graph, or one entity with its edges and their other ends."""
    sayings = _sayings(db, around)
    if around is None:
        uses = uses_of(db, None)
        records = column(db, "SELECT data FROM documents")
        claims = db.execute(f"{CLAIMS} ORDER BY document_id, start, claim_id").fetchall()
    else:
        uses = uses_of(db, {around, *(end for key in sayings for end in (key[0], key[2]))})
        ids = json.dumps(sorted({use.document_id for group in uses.values() for use in group}))
        records = column(db, f"SELECT data FROM documents WHERE document_id {AMONG}", ids)
        claims = _claims_around(db, uses[around], sayings)
    documents = {r.document_id: r for r in map(DocumentRecord.model_validate_json, records)}
    read = [CitedClaim.model_validate_json(data) for _, data in claims]
    corpus = Corpus(
        documents=dict(sorted(documents.items())),
        sources=source_groups(db, documents, thresholds),
        cnodes={},
        xedges={},
        citations={(c.document_id, c.claim.id): c for c in read},
        said_of={entity_id: [] for entity_id in uses if around in (None, entity_id)},
        decisions=stored_decisions(db),
    )
    owners = {(d, member.id): key for key in corpus.said_of for d, member in uses[key]}
    for citation, (subject, _) in zip(read, claims, strict=True):
        if owner := owners.get((citation.document_id, subject)):
            corpus.said_of[owner].append(citation)
    weights = {entity_id: _weight(corpus, group) for entity_id, group in uses.items()}
    top = max(weights.values(), default=0) or 1
    for entity_id, group in uses.items():
        corpus.cnodes[entity_id] = _cnode(corpus, entity_id, group, weights[entity_id] / top)
    for key, said in sorted(sayings.items()):
        edge = _xedge(corpus, key, said)
        if literal := said[0].literal:
            support = {
                name: getattr(edge, name)
                for name in Supported.model_fields.keys() - {"id", "salience"}
            }
            corpus.literals.append((edge, literal.model_copy(update=support)))
        else:
            corpus.xedges[edge.id] = edge
    return corpus


def _sayings(db: Database, around: str | None) -> dict[_EdgeKey, list[_Saying]]:
    if around is None:
        rows = db.execute(WITH_LITERALS)
    else:
        either = f"{WITH_LITERALS} WHERE a.entity_id = ?1 UNION {INCOMING} WHERE b.entity_id = ?1"
        rows = db.execute(either, (around,))
    sayings = defaultdict(list)
    for _, source, target, document_id, _, *data in sorted(rows, key=lambda r: (*r[4:6], r[3])):
        said, literal = _said(source, target, *data)
        listed = DEFAULT_RELATION_TAXONOMY.get(said.relation_type)
        if listed and not listed.is_directional and literal is None:
            said.source, said.target = sorted((said.source, said.target))
        if said.source != said.target:
            key = said.source, said.relation_type, said.target, said.negated
            sayings[key].append(_Saying(document_id, said, literal))
    return sayings


def _said(source: str, target: str, data: str, stored: str | None) -> tuple[Edge, Entity | None]:
    """A document's edge with the library's ids. Equal literals of one entity share an id."""
    edge, literal = (
        Edge.model_validate_json(data),
        Entity.model_validate_json(stored) if stored else None,
    )
    if literal:
        value = literal.value
        what = (
            (value.attribute.casefold(), value.number, value.unit)
            if value
            else literal.canonical_name.casefold()
        )
        target = literal.id = typed_id(
            "value", source, edge.relation_type, what, time_key(literal.temporal_scope)
        )
    edge.source, edge.target = source, target
    return edge, literal


def edges_stated_by(
    db: Database, document_id: str, claim_ids: Collection[str]
) -> Iterator[tuple[Edge, Entity | None]]:
    """A document's edges between the library's ids, each with the literal that it may end in."""
    query = (
        f"{WITH_LITERALS} WHERE s.document_id = ?"
        f" AND EXISTS (SELECT 1 FROM json_each(s.data, '$.claim_ids') WHERE value {AMONG})"
    )
    for _, source, target, _, _, *data in db.execute(
        query, (document_id, json.dumps([*claim_ids]))
    ):
        yield _said(source, target, *data)


def _claims_around(
    db: Database, uses: Sequence[Use], sayings: Mapping[_EdgeKey, Sequence[_Saying]]
) -> list[tuple[str, str]]:
    wanted = {(d, key) for d, member in uses for key in member.claim_ids}
    wanted |= {(d, key) for group in sayings.values() for d, s, _ in group for key in s.claim_ids}
    query = f"{CLAIMS} WHERE document_id = ? AND claim_id = ?"
    return [row for key in sorted(wanted) for row in db.execute(query, key)]


def _weight(corpus: Corpus, uses: Sequence[Use]) -> float:
    """Each source adds up to 1, so two passing mentions do not outrank one document's subject."""
    best: dict[str, float] = {}
    for document_id, member in uses:
        source, count = corpus.sources[document_id], member.occurrence_count
        share = member.salience * count / (count + MENTIONS_FOR_HALF)
        best[source] = max(best.get(source, 0), share)
    return sum(sorted(best.values()))


def _support(corpus: Corpus, parts: Iterable[tuple[str, Supported]]) -> dict[str, Any]:
    by_document = defaultdict(list)
    for document_id, part in parts:
        by_document[document_id].append(part)
    sources = [
        Provenance(
            document_id=document_id,
            filename=(document := corpus.documents[document_id]).filename,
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
        "corroboration": len({corpus.sources[document_id] for document_id in by_document}),
        "confidence": max(source.extraction_confidence for source in sources),
        "first_seen_at": min(source.first_seen_at for source in sources),
        "last_updated_at": max(source.first_seen_at for source in sources),
    }


def united(entity_id: str, members: Sequence[Entity]) -> Entity:
    """Merge the documents' versions of an entity into one, with all their names."""
    names = Counter(member.canonical_name for member in members)
    name = max(sorted(names), key=lambda n: (not is_acronym(n), names[n], len(n.split())))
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


def _cnode(corpus: Corpus, entity_id: str, uses: Sequence[Use], salience: float) -> Entity:
    members = [use.member for use in uses]
    attributes = defaultdict(set)
    for citation in corpus.said_of.get(entity_id, ()):
        claim = citation.claim
        if claim.value and not claim.negated:
            when = f" ({claim.temporal_scope.raw_expression})" if claim.temporal_scope else ""
            attributes[claim.value.attribute].add(claim.value.text + when)
    found = {
        "salience": round(salience, 4),
        "profile_text": _merged_profile(members),
        "consolidated_attributes": {key: sorted(attributes[key]) for key in sorted(attributes)},
    }
    return united(entity_id, members).model_copy(update=found | _support(corpus, uses))


def _merged_profile(members: Sequence[Entity]) -> str:
    """The profile of the document that says most, and what the others add to it."""
    kept: list[str] = []
    known: set[str] = set()
    for member in sorted(members, key=lambda member: -len(member.claim_ids)):
        for sentence in SENTENCE_END.split(member.profile_text):
            words = set(words_of(sentence))
            if len(words & known) < SAME_WORDING * len(words):
                kept.append(sentence)
                known |= words
        if len(kept) >= PROFILE_SENTENCES:
            break
    return " ".join(kept)


def _xedge(corpus: Corpus, key: _EdgeKey, sayings: Sequence[_Saying]) -> Edge:
    source, relation, target, negated = key
    claims = [corpus.citations[d, each].claim for d, said, _ in sayings for each in said.claim_ids]
    qualifiers = defaultdict(set)
    for claim in claims:
        for name, words in claim.qualifiers.items():
            qualifiers[name].add(words)
    other = sayings[0].literal or corpus.cnodes[target]
    ranks: dict[str, float] = {}
    for document_id, said, _ in sayings:
        # Each independent source takes away its share of what an edge lacks to be first.
        origin = corpus.sources[document_id]
        ranks[origin] = max(ranks.get(origin, 0), said.salience)
    return Edge(
        id=typed_id("edge", *key),
        source=source,
        relation_type=relation,
        target=target,
        statement=statement(
            corpus.cnodes[source].canonical_name, relation, other.canonical_name, negated, "en"
        ),
        salience=round(1 - prod(1 - rank for rank in sorted(ranks.values())), 5),
        occurrence_count=len(claims),
        original_forms=list(
            dict.fromkeys(form for _, said, _ in sayings for form in said.original_forms)
        ),
        origin=min((said.origin for _, said, _ in sayings), key=get_args(Origin).index),
        negated=negated,
        modality=firmest(claim.modality for claim in claims),
        qualifiers={name: sorted(qualifiers[name]) for name in sorted(qualifiers)} or None,
        temporal_scope=agreed_time(claims),
        **_support(corpus, ((d, said) for d, said, _ in sayings)),
    )


def statement_of(
    corpus: Corpus, source: str, relation: str, target: str, *, negated: bool = False
) -> str:
    subject, other = (corpus.cnodes[end].canonical_name for end in (source, target))
    return statement(subject, relation, other, negated, "en")
