"""Adding a document to the corpus graph and taking it out, with work only on the names it uses.

Which senses form one entity depends only on the current rows, not on the order of the changes.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import cache, partial

from pydantic import TypeAdapter

from ayextractor.core.hashing import content_hash, typed_id
from ayextractor.core.iteration import batches
from ayextractor.core.models import TemporalScope
from ayextractor.core.models.graph import Entity
from ayextractor.graph.edges import time_key
from ayextractor.graph.entity_linking import (
    CoMentions,
    Sense,
    co_mentions_of,
    sense_of,
    settle_name,
)
from ayextractor.library import findings
from ayextractor.library.claim_questions import answers_in, blocking_key, blocking_keys
from ayextractor.library.compression import packed, unpacked
from ayextractor.library.contribution import Contribution
from ayextractor.library.corpus_reader import CLAIMS_IN_A_BLOCK, IndexedClaim
from ayextractor.library.database import Database, column
from ayextractor.library.decisions import EntityDecision, Rulings
from ayextractor.nlp.words import content_terms

DOCUMENTS_SAMPLED = 6
"""How many of a sense's documents its co-mentions are read from."""
DECISION_LIST = TypeAdapter(list[EntityDecision])
DOCUMENT_TABLES = "documents facets claims claim_blocks claim_keys statements members".split()


class Linker:
    """Changes to the corpus graph inside one transaction. `finish` links the entities again."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._rulings = Rulings(stored_decisions(db))
        self._touched: dict[str, Sense] = {}
        self._created: set[str] = set()

    def add(self, contribution: Contribution) -> None:
        """Take the place of what the document contributed before."""
        db, record = self._db, contribution.document
        own = record.document_id
        self.withdraw(own)
        co_mentions = json.dumps(co_mentions_of(contribution.members))
        row = own, record.run_id, co_mentions, record.model_dump_json()
        db.execute("INSERT INTO documents VALUES (?, ?, ?, ?)", row)
        db.executemany(
            "INSERT OR IGNORE INTO claims VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            ((own, *_claim_row(*each)) for each in enumerate(contribution.claims)),
        )
        blocks = batches((each.cited for each in contribution.claims), CLAIMS_IN_A_BLOCK)
        rows = ((own, at, packed(*block)) for at, block in enumerate(blocks))
        db.executemany("INSERT INTO claim_blocks VALUES (?, ?, ?)", rows)
        keys = ((own, *row) for row in _key_rows(contribution))
        db.executemany("INSERT INTO claim_keys VALUES (?, ?, ?, ?)", keys)
        db.executemany(
            f"INSERT INTO statements VALUES ({', '.join('?' * 13)})",
            ((own, *row) for row in _statement_rows(contribution)),
        )
        for node, member in enumerate(contribution.members):
            self._add_member(own, node, contribution.digest, member)

    def withdraw(self, document_id: str) -> None:
        query = "SELECT sense_id FROM members WHERE document_id = ?"
        self._touch(column(self._db, query, document_id))
        for table in DOCUMENT_TABLES:
            self._db.execute(f"DELETE FROM {table} WHERE document_id = ?", (document_id,))
        findings.forget(self._db, document_id)

    def follow(self, decisions: Sequence[EntityDecision]) -> None:
        """Link again the entities on which these decisions differ from the stored ones."""
        if list(decisions) == stored_decisions(self._db):
            return
        old, self._rulings = self._rulings.by_key, Rulings(decisions)
        new = self._rulings.by_key
        query = (
            "SELECT document_id, node, digest, sense_id, data FROM names JOIN members"
            " USING (sense_id) WHERE key = ? AND is_own"
        )
        for key in sorted(key for key in old | new if old.get(key) != new.get(key)):
            for own, node, digest, sense_id, data in self._db.execute(query, (key,)).fetchall():
                self._touch([sense_id])
                self._add_member(own, node, digest, Entity.model_validate_json(unpacked(data)))
                findings.forget(self._db, own)
        value = DECISION_LIST.dump_json(list(decisions)).decode()
        self._db.execute("INSERT OR REPLACE INTO meta VALUES ('decisions', ?)", (value,))

    def finish(self, *, unless_under: int = 0) -> None:
        """Work out the changes so far, unless they touch fewer senses than that."""
        if len(self._touched) < unless_under:
            return
        unsettled = set(self._created)
        for sense in self._touched.values():
            if not column(self._db, "SELECT 1 FROM members WHERE sense_id = ? LIMIT 1", sense.id):
                unsettled.update(self._delete_sense(sense))
        words = {word for sense in self._touched.values() for word in sense.doubtful_keys}
        for word in sorted(words):
            unsettled.update(self._relink(word))
        while unsettled:
            unsettled -= self._unite(unsettled.pop())
        self._touched.clear()
        self._created.clear()

    def _add_member(self, document_id: str, node: int, digest: str, member: Entity) -> None:
        db, sense = self._db, self._rulings.apply(sense_of(member, digest), document_id)
        shown = member.canonical_name, member.entity_type, member.salience, len(member.claim_ids)
        data = packed(member.model_copy(update={"id": ""}))
        row = (
            document_id,
            node,
            digest,
            sense.id,
            *shown,
            member.occurrence_count,
            bool(member.profile_text),
            data,
        )
        db.execute("INSERT OR REPLACE INTO members VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
        self._touched[sense.id] = sense
        insert = "INSERT OR IGNORE INTO senses VALUES (?, NULL, ?)"
        if db.execute(insert, (sense.id, packed(sense))).rowcount:
            self._created.add(sense.id)
            keys = sense.key, *sense.aliases
            names = ((key, sense.id, key == sense.key, bool(sense.home)) for key in keys)
            db.executemany("INSERT INTO names VALUES (?, ?, ?, ?)", names)
            ties = ((tie, sense.id) for tie in sense.ties)
            db.executemany("INSERT INTO ties VALUES (?, ?, NULL)", ties)

    def _touch(self, sense_ids: Iterable[str]) -> None:
        for sense_id in sense_ids:
            (data,) = column(self._db, "SELECT data FROM senses WHERE sense_id = ?", sense_id)
            self._touched[sense_id] = Sense.model_validate_json(unpacked(data))

    def _delete_sense(self, sense: Sense) -> list[str]:
        """Delete a sense that no document uses, and return the other senses of its entity."""
        db = self._db
        query = "SELECT b.sense_id FROM senses a JOIN senses b USING (entity_id) WHERE a.sense_id=?"
        others = column(db, query, sense.id)
        db.execute("DELETE FROM senses WHERE sense_id = ?", (sense.id,))
        db.execute("DELETE FROM ties WHERE sense_id = ?", (sense.id,))
        names = ((key, sense.id) for key in (sense.key, *sense.aliases))
        db.executemany("DELETE FROM names WHERE key = ? AND sense_id = ?", names)
        return others

    def _relink(self, word: str) -> set[str]:
        """Work out again the links among a key's senses, and return those whose links changed."""
        db = self._db
        query = "SELECT data FROM names JOIN senses USING (sense_id) WHERE key = ?"
        senses = [Sense.model_validate_json(unpacked(data)) for data in column(db, query, word)]
        known = cache(self._co_mentions)
        pairs = settle_name(word, senses, lambda group: known(tuple(s.id for s in group)))
        new = {(f"~{word}/{a.id}/{b.id}", end.id) for a, b in pairs for end in (a, b)}
        old = set(db.execute("SELECT tie, sense_id FROM ties WHERE word = ?", (word,)))
        db.executemany("DELETE FROM ties WHERE tie = ? AND sense_id = ?", old - new)
        db.executemany("INSERT INTO ties VALUES (?, ?, ?)", ((*tie, word) for tie in new - old))
        return {sense_id for _, sense_id in old ^ new}

    def _co_mentions(self, sense_ids: Sequence[str]) -> CoMentions:
        query = (
            "SELECT co_mentions FROM members JOIN documents USING (document_id)"
            " WHERE sense_id = ? ORDER BY digest, members.document_id LIMIT ?"
        )
        co_mentions: dict[str, int] = {}
        for sense_id in sense_ids[:DOCUMENTS_SAMPLED]:
            for data in column(self._db, query, sense_id, DOCUMENTS_SAMPLED):
                for key, weight in json.loads(data).items():
                    co_mentions[key] = max(weight, co_mentions.get(key, 0))
        return co_mentions

    def _unite(self, first: str) -> set[str]:
        """Make one entity of a sense and all that are linked to it, and return them."""
        senses, ties, waiting = {first}, set[str](), [first]
        while waiting:
            for tie in column(self._db, "SELECT tie FROM ties WHERE sense_id = ?", waiting.pop()):
                if tie not in ties:
                    ties.add(tie)
                    found = column(self._db, "SELECT sense_id FROM ties WHERE tie = ?", tie)
                    waiting += set(found) - senses
                    senses.update(found)
        entity_id = typed_id("entity", min(ties, default=first))
        rows = ((entity_id, sense_id) for sense_id in senses)
        self._db.executemany("UPDATE senses SET entity_id = ? WHERE sense_id = ?", rows)
        return senses


def stored_decisions(db: Database) -> list[EntityDecision]:
    found = column(db, "SELECT value FROM meta WHERE name = 'decisions'")
    return DECISION_LIST.validate_json(found[0]) if found else []


def _claim_row(position: int, claim: IndexedClaim) -> tuple[object, ...]:
    evidence, named = claim.cited.claim.evidence, json.dumps(claim.named, separators=(",", ":"))
    place = position, evidence.start, evidence.end
    return claim.cited.claim.id, *place, claim.subject, claim.object, named


def _key_rows(contribution: Contribution) -> Iterator[tuple[int, str, int]]:
    """A common noun is seldom checked, so all claims about it just get the key of its name."""
    members: dict[int | None, Entity] = dict(enumerate(contribution.members))
    names = [content_terms(" ".join(member.names)) for member in contribution.members]
    language = contribution.document.language
    for cited, subject, target, named in contribution.claims:
        for node in named:
            member, is_subject = members[node], node == subject
            ends = (members[end] for end in (subject, target) if end not in (node, None))
            other_end = partial(max, list(ends), key=lambda end: end.proper, default=None)
            found = answers_in(
                cited, names[node], language, is_subject and member.proper, other_end
            )
            keys = {key for each in found for key in blocking_keys(*each, names[node])}
            yield from ((node, cited.claim.id, key) for key in keys)
            if is_subject and not member.proper:
                yield node, cited.claim.id, blocking_key(member.canonical_name)


def _statement_rows(contribution: Contribution) -> Iterator[tuple[object, ...]]:
    nodes = {member.id: node for node, member in enumerate(contribution.members)}
    for position, edge in enumerate(contribution.statements):
        literal = contribution.literals.get(edge.target)
        if edge.source in nodes and (literal or edge.target in nodes):
            yield (
                *(nodes[edge.source], position, nodes.get(edge.target), edge.relation_type),
                *(edge.negated, edge.salience, len(edge.claim_ids)),
                *period_of(edge.temporal_scope, contribution.document.published),
                literal and _literal_key(literal),
                literal and packed(literal.model_copy(update={"id": ""})),
                packed(
                    edge.model_copy(update={"source": "", "target": "", "temporal_scope": None})
                ),
            )


def period_of(scope: TemporalScope | None, published: date | None) -> tuple[str | None, str | None]:
    """Its first and last day, in a form that compares with ISO dates even for a year or a month."""
    if scope is None or not (scope.start or scope.end):
        return (published.isoformat(),) * 2 if published else (None, None)
    last = scope.end or (scope.start if scope.type == "point" else "")
    return scope.start or "", f"{last}~"


def _literal_key(literal: Entity) -> str:
    """A key that is equal for the same value at the same time, however they are written."""
    value, name = literal.value, literal.canonical_name.casefold()
    what = (value.attribute.casefold(), value.number, value.unit) if value else name
    return content_hash([what, time_key(literal.temporal_scope)])[-12:]
