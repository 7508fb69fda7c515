"""What search and research ask of the library's graph. People's merges and splits apply."""

import json
import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from ayextractor.core.models import CitedClaim, Claim
from ayextractor.core.models.graph import Entity, Graph
from ayextractor.graph.entity_linking import lookup_keys
from ayextractor.library.corpus_reader import edges_stated_by, united, uses_of
from ayextractor.library.database import AMONG, Database
from ayextractor.nlp.words import STOP_WORDS

MAX_NAME_WORDS = 8

_WORD = re.compile(r"[^\s,;:!?()\[\]\"“”«»]+")
_TAIL = re.compile(r"(?:['’]s?)?\.*$")
_NAMED = (
    "SELECT DISTINCT key, entity_id, key = json_extract(data, '$.key'),"
    " json_extract(data, '$.home')"
    f" FROM names JOIN senses USING (sense_id) WHERE key {AMONG} ORDER BY entity_id"
)


@dataclass(frozen=True)
class NameMatch:
    """A span of a text, and the entity that it names, or each of several namesakes."""

    start: int
    end: int
    entities: list[Entity]


@dataclass(frozen=True)
class LinkedClaim:
    claim: Claim
    subject: Entity | None
    object: Entity | None
    entities: list[Entity]
    """With the two ends, every entity that the claim names."""


def entities_in(db: Database, text: str, *, local: bool = False) -> list[NameMatch]:
    """The longest names that stand in a text, in any letter case, in order and not overlapping.

    Defined terms and common nouns that belong to one document each are found only with `local`.
    """
    words = list(_WORD.finditer(text))
    spans = {
        (word.start(), word.start() + len(name)): lookup_keys(name)
        for at, word in enumerate(words)
        for last in words[at : at + MAX_NAME_WORDS]
        if _may_bound_a_name(word[0]) and _may_bound_a_name(last[0])
        if (name := _TAIL.sub("", text[word.start() : last.end()], count=1))
    }
    owners: defaultdict[tuple[str, bool], list[str]] = defaultdict(list)
    keys = json.dumps(sorted({key for own in spans.values() for key in own}))
    for key, entity_id, is_own_name, home in db.execute(_NAMED, (keys,)):
        if local or not home:
            owners[key, bool(is_own_name)].append(entity_id)
    chosen: dict[tuple[int, int], list[str]] = {}
    reached = 0
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        attempts = (owners[key, own] for own in (True, False) for key in spans[start, end])
        if start >= reached and (ids := next(filter(None, attempts), None)):
            chosen[start, end], reached = list(dict.fromkeys(ids)), end
    entities = entities_by_id(db, {key for ids in chosen.values() for key in ids})
    return [NameMatch(*span, [entities[key] for key in ids]) for span, ids in chosen.items()]


def _may_bound_a_name(word: str) -> bool:
    return word.isupper() or word.lower() not in STOP_WORDS


def entities_by_id(db: Database, ids: Collection[str]) -> dict[str, Entity]:
    """Each with its type and all its names, but without claims or profile."""
    return {
        entity_id: united(entity_id, [use.member for use in uses])
        for entity_id, uses in uses_of(db, ids).items()
    }


def claims_in(db: Database, document_id: str, start: int, end: int) -> list[LinkedClaim]:
    """The claims whose quotes overlap a span of a document, in reading order."""
    query = (
        "SELECT subject, object, named, data FROM claims"
        " WHERE document_id = ? AND start < ? AND end > ? ORDER BY start, rowid"
    )
    rows = [
        (subject, target, json.loads(named), CitedClaim.model_validate_json(data).claim)
        for subject, target, named, data in db.execute(query, (document_id, end, start))
    ]
    nodes = json.dumps([node for *ends, named, _ in rows for node in (*ends, *named) if node])
    query = (
        "SELECT node_id, entity_id FROM members JOIN senses USING (sense_id)"
        f" WHERE document_id = ? AND node_id {AMONG}"
    )
    owners = dict(db.execute(query, (document_id, nodes)))
    entities = entities_by_id(db, set(owners.values()))
    of = {node: entities[entity_id] for node, entity_id in owners.items()}
    return [
        LinkedClaim(
            claim,
            of.get(subject),
            of.get(target),
            list({of[n].id: of[n] for n in (subject, target, *named) if n in of}.values()),
        )
        for subject, target, named, claim in rows
    ]


def graph_in(
    db: Database, document_id: str, spans: Collection[tuple[int, int]]
) -> tuple[list[Claim], Graph]:
    """The claims that overlap spans of a document, and the nodes and edges that rest on them.

    Entities have the library's ids and names.
    """
    linked = {c.claim.id: c for span in sorted(spans) for c in claims_in(db, document_id, *span)}
    nodes: dict[str, Entity] = {}
    for claim_id, each in linked.items():
        for entity in each.entities:
            nodes.setdefault(entity.id, entity).claim_ids.append(claim_id)
    edges = []
    for edge, literal in edges_stated_by(db, document_id, linked):
        if literal:
            nodes[literal.id] = literal
        if edge.source != edge.target and {edge.source, edge.target} <= nodes.keys():
            own = [claim_id for claim_id in edge.claim_ids if claim_id in linked]
            edges.append(edge.model_copy(update={"claim_ids": own}))
    return [each.claim for each in linked.values()], Graph(nodes=[*nodes.values()], edges=edges)
