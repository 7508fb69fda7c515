"""The one contradiction finder: exact checks wherever the corpus is read, entailment on request."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ayextractor.config.corpus import CorpusSettings
from ayextractor.config.settings import Settings
from ayextractor.core.hashing import content_hash, typed_id
from ayextractor.core.models import Citation, CitedClaim, Contradiction
from ayextractor.core.models.citations import ContradictionKind
from ayextractor.engine.context import OnProgress, Progress
from ayextractor.library import findings, index
from ayextractor.library.consolidation.candidate_pairs import candidate_pairs
from ayextractor.library.consolidation.exact_checks import Clash, exact_clashes
from ayextractor.library.consolidation.sentences import (
    LibrarySentence,
    read_sentences,
    reading_groups,
)
from ayextractor.library.contribution import DocumentRecord
from ayextractor.library.corpus import Corpus
from ayextractor.library.corpus_reader import MEMBERS
from ayextractor.library.database import Database, column
from ayextractor.library.differences import is_standing, supersedes
from ayextractor.library.knowledge import question_keys
from ayextractor.library.linking import stored_decisions
from ayextractor.library.progress import with_progress

CHECK_VERSION = 2
"""Raise it when the same documents can give other verdicts."""
STEP, LABEL = "contradiction", "Checking for contradictions"

Span = tuple[str, int, int]
"""A document's id, and a start and an end in its text."""


class Check(BaseModel):
    """Marks the state of the library that the entailment check last read to the end."""

    id: str
    concerns: set[str] = set()


def exact_contradictions(
    corpus: Corpus, entity_id: str, more: Sequence[CitedClaim] = ()
) -> list[Contradiction]:
    """Of what is said of one entity, with `more` claims about it that no document has yet."""
    return in_order(_of_clash(corpus, clash) for clash in exact_clashes(corpus, entity_id, more))


def all_contradictions(corpus: Corpus, *, exact: bool = True) -> list[Contradiction]:
    """What the exact checks find now, and what the last entailment check found."""
    query = (
        f"SELECT entity_id FROM {MEMBERS} GROUP BY entity_id"
        " HAVING min(document_id) != max(document_id)"
    )
    shared = column(corpus.db, query) if exact else []
    entities = with_progress("Comparing claims", shared, len(shared))
    found = [each for key in entities for each in exact_contradictions(corpus, key)]
    kept = [each for each in findings.every(corpus.db, Contradiction) if each.check != "exact"]
    return in_order([*found, *kept])


def in_order(found: Iterable[Contradiction]) -> list[Contradiction]:
    return sorted(_distinct(found), key=lambda each: (each.subject, each.id))


def is_unchecked(db: Database) -> bool:
    checked = findings.ids(db, Check)
    return not checked or _state_of(db) not in checked


def check_by_entailment(
    root: Path, corpus: Corpus, settings: Settings, on_progress: OnProgress | None
) -> None:
    """Replace the verdicts in a copy of the index, and in the index if it can be written.

    A pair that was read before costs nothing.
    """
    from ayextractor.library.consolidation.entailment import Judge

    report = on_progress or (lambda _: None)
    report(Progress(STEP, LABEL, "running"))
    found, total = [], 0
    for own, others in reading_groups(corpus):
        judge = Judge(settings.models_dir, settings.gpu_embedding_backend, kept=corpus.db)
        pending = list(candidate_pairs(read_sentences(root, corpus, [*own, *others]), set(own)))
        total += len(pending)
        try:
            judged = zip(pending, judge.all_verdicts(pending), strict=True)
            for at, (each, verdicts) in enumerate(judged, total - len(pending)):
                report(Progress(STEP, LABEL, "running", at, total))
                for kind, other in verdicts:
                    found.append(_of_sentences(kind, each.statement, other, other in each.peers))
        finally:
            for db in _writable(root, corpus):
                judge.keep_scores(db)
        del pending, judged
    results: list[findings.StoredFinding] = [Check(id=_state_of(corpus.db)), *_distinct(found)]
    for db in _writable(root, corpus):
        findings.replace(db, [Check, Contradiction], results, corpus.db)
    report(Progress(STEP, LABEL, "done", total, total))


def known_contradictions(
    db: Database, settings: CorpusSettings, spans: Sequence[Span]
) -> list[Contradiction]:
    """The exact checks and the kept verdicts that have a side in these spans. No model runs."""
    corpus, found = Corpus(db, settings), []
    for entity_id, keys in sorted(question_keys(db, spans).items()):
        clashes = exact_clashes(corpus, entity_id, keys=keys)
        found += in_order(_of_clash(corpus, clash) for clash in clashes)
    for document_id in dict.fromkeys(span[0] for span in spans):
        found += findings.about(db, document_id, Contradiction)
    return _distinct(
        each
        for each in found
        for side in each.sides
        for document_id, start, end in spans
        if side.document_id == document_id and side.start < end and start < side.end
    )


def _writable(root: Path, corpus: Corpus) -> Iterator[Database]:
    yield corpus.db
    if os.access(root, os.W_OK):
        with index.opened(root, write=True) as db:
            yield db


def _state_of(db: Database) -> str:
    runs = db.execute("SELECT document_id, run_id FROM documents ORDER BY 1").fetchall()
    return content_hash([CHECK_VERSION, runs, stored_decisions(db)])


def _distinct(found: Iterable[Contradiction]) -> list[Contradiction]:
    """Two sentences may hold several claims, and still disagree once."""
    kept: dict[frozenset[tuple[str, int]], Contradiction] = {}
    for each in found:
        kept.setdefault(frozenset((side.document_id, side.end) for side in each.sides), each)
    return list({each.id: each for each in reversed(kept.values())}.values())[::-1]


def _of_clash(corpus: Corpus, clash: Clash) -> Contradiction:
    sides = [
        (c.citation, index.record_of(corpus.db, c.document_id)) for c in (clash.one, clash.other)
    ]
    can_change = all(is_standing(cited.claim) for cited in (clash.one, clash.other))
    return Contradiction(
        kind=clash.kind,
        subject=clash.entities[0].canonical_name,
        entity_ids=sorted({entity.id for entity in clash.entities}),
        **_in_order(sides, can_change),
    )


def _of_sentences(
    kind: ContradictionKind, statement: LibrarySentence, other: LibrarySentence, are_peers: bool
) -> Contradiction:
    entities = [name.entity for side in (statement, other) for name in side.names if name.entity]
    shared = [name.text for name in statement.names if name.terms <= other.context]
    subjects = [claim.subject for claim in statement.claims if are_peers]
    # A later document that only speaks of an earlier one may misreport it, and changes nothing.
    can_change = are_peers and all(map(is_standing, statement.claims))
    sides = [(side.citation, side.source.record) for side in (statement, other)]
    return Contradiction(
        kind=kind,
        check="entailment",
        subject=[*shared, *subjects, other.source.record.title][0],
        entity_ids=sorted({entity.id for entity in entities}),
        **_in_order(sides, can_change),
    )


def _in_order(
    sides: Sequence[tuple[Citation, DocumentRecord | None]], can_change: bool
) -> dict[str, Any]:
    """The id and the two sides, with one that is superseded in front."""
    ordered = sorted(sides, key=lambda side: (side[0].filename, side[0].start, side[0].quote))
    key = typed_id("contradiction", *sorted(citation.quote for citation, _ in sides))
    for (first, earlier), (second, later) in (ordered, ordered[::-1]):
        if earlier and later and supersedes(later.identity, earlier.identity, can_change):
            return {"id": key, "first": first, "second": second, "superseded": True}
    return {"id": key, "first": ordered[0][0], "second": ordered[1][0]}
