"""What search and research ask of the library's graph. People's merges and splits apply."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from ayextractor.core.models import CitedClaim, Claim
from ayextractor.core.models.graph import Entity, Graph
from ayextractor.graph.entity_linking import lookup_keys
from ayextractor.library.corpus_reader import (
    MEMBERS,
    claims_where,
    entities_by_id,
    entities_of,
    statements_where,
)
from ayextractor.library.database import AMONG, Database, column
from ayextractor.nlp.words import STOP_WORDS, WORD, fold

MAX_NAME_WORDS = 10

# No name starts or ends inside "Jean-Paul" or "don't". One may in "d'Airbus" and "Airbus's".
_JOINED_BEFORE = re.compile(r"(?<=\w[-./@&_'’])(?<!\b[dl]['’])(?<!qu['’])", re.IGNORECASE)
_JOINED_AFTER = re.compile(r"[-./@&_]\w|['’](?!s\b)\w", re.IGNORECASE)
_OVERLAPS = "end > ? AND start < ?"
_NAMED = (
    "SELECT DISTINCT key, entity_id, is_own, is_local"
    f" FROM names JOIN senses USING (sense_id) WHERE key {AMONG} ORDER BY entity_id"
)


@dataclass(frozen=True)
class NameMatch:
    """A span of a text, and the entity that it names, or each of several namesakes."""

    start: int
    end: int
    entities: list[Entity]


def entities_in(db: Database, text: str, *, local: bool = False) -> list[NameMatch]:
    """The longest names that stand in a text, in any letter case, in order and not overlapping.

    Defined terms and common nouns that belong to one document each are found only with `local`.
    """
    words = list(WORD.finditer(text))
    spans = {
        (first.start(), last.end()): lookup_keys(text[first.start() : last.end()])
        for at, first in enumerate(words)
        if _may_bound_a_name(first[0]) and not _JOINED_BEFORE.match(text, first.start())
        for last in words[at : at + MAX_NAME_WORDS]
        if _may_bound_a_name(last[0]) and not _JOINED_AFTER.match(text, last.end())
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


def entities_meant(db: Database, document_id: str, text: str) -> list[Entity]:
    """Those that some words of a document name. Of namesakes, the one that this document means."""
    named = [entity for match in entities_in(db, text) for entity in match.entities]
    query = f"SELECT entity_id FROM {MEMBERS} WHERE document_id = ? AND +entity_id {AMONG}"
    own = column(db, query, document_id, json.dumps([entity.id for entity in named]))
    return [entity for entity in named if entity.proper and entity.id in own]


def _may_bound_a_name(word: str) -> bool:
    return word.isupper() or fold(word) not in STOP_WORDS


def claims_in(db: Database, document_id: str, start: int, end: int) -> list[CitedClaim]:
    """The claims whose quotes overlap a span of a document, in reading order."""
    return [row.cited for row in claims_where(db, document_id, _OVERLAPS, start, end)]


def claims_with_entities(
    db: Database, document_id: str, start: int, end: int
) -> Iterator[tuple[CitedClaim, list[str]]]:
    """`claims_in`, each with the ids of the entities that it names, its two ends first."""
    rows = list(claims_where(db, document_id, _OVERLAPS, start, end))
    nodes = [[n for n in (row.subject, row.object, *row.named) if n is not None] for row in rows]
    ids = entities_of(db, document_id, chain(*nodes))
    for row, own in zip(rows, nodes, strict=True):
        yield row.cited, list(dict.fromkeys(ids[node] for node in own if node in ids))


def question_keys(db: Database, spans: Iterable[tuple[str, int, int]]) -> dict[str, set[int]]:
    """By entity, the keys of the questions that the claims in these spans answer."""
    query = (
        "SELECT entity_id, k.key FROM claims c CROSS JOIN json_each(named) CROSS JOIN claim_keys k"
        " ON (k.document_id, k.node, k.claim_id) = (c.document_id, value, c.claim_id)"
        " CROSS JOIN members m ON (m.document_id, m.node) = (k.document_id, k.node)"
        f" JOIN senses USING (sense_id) WHERE c.document_id = ? AND {_OVERLAPS}"
    )
    keys = defaultdict(set)
    for entity_id, key in (row for span in spans for row in db.execute(query, span)):
        keys[entity_id].add(key)
    return keys


def graph_in(
    db: Database, document_id: str, spans: Collection[tuple[int, int]]
) -> tuple[list[Claim], Graph]:
    """The claims that overlap spans of a document, and the nodes and edges that rest on them.

    Entities have the library's ids and names.
    """
    found = (
        each for span in sorted(spans) for each in claims_with_entities(db, document_id, *span)
    )
    linked = {cited.claim.id: (cited.claim, ids) for cited, ids in found}
    named = entities_by_id(db, {key for _, ids in linked.values() for key in ids})
    nodes: dict[str, Entity] = {}
    for claim, ids in linked.values():
        for key in ids:
            nodes.setdefault(key, named[key]).claim_ids.append(claim.id)
    edges = []
    test = f"s.document_id = ? AND +a.entity_id {AMONG}"
    for _, edge, literal in statements_where(db, test, document_id, json.dumps([*nodes])):
        if own := [claim_id for claim_id in edge.claim_ids if claim_id in linked]:
            if literal:
                nodes[literal.id] = literal
            if edge.source != edge.target and {edge.source, edge.target} <= nodes.keys():
                edges.append(edge.model_copy(update={"claim_ids": own}))
    return [claim for claim, _ in linked.values()], Graph(nodes=[*nodes.values()], edges=edges)
