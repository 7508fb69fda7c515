"""The one contradiction finder: exact checks wherever the corpus is read, entailment on request."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ayextractor.config.corpus import CorpusSettings
from ayextractor.config.settings import Settings
from ayextractor.core.hashing import content_hash, typed_id
from ayextractor.core.models import Citation, Contradiction
from ayextractor.core.models.citations import ContradictionKind
from ayextractor.engine.context import OnProgress, Progress
from ayextractor.library import findings, index
from ayextractor.library.consolidation.candidate_pairs import candidate_pairs, revises
from ayextractor.library.consolidation.differences import is_standing
from ayextractor.library.consolidation.exact_checks import Clash, exact_clashes
from ayextractor.library.consolidation.reports import ContradictionReport
from ayextractor.library.consolidation.sentences import LibrarySentence, read_sentences
from ayextractor.library.contribution import DocumentRecord
from ayextractor.library.corpus import Corpus
from ayextractor.library.corpus_reader import read_corpus
from ayextractor.library.database import Database
from ayextractor.library.knowledge import claims_in
from ayextractor.library.linking import stored_decisions

CHECK_VERSION = 1
"""Raise it when the same documents can give other verdicts."""
STEP, LABEL = "contradiction", "Checking for contradictions"

Span = tuple[str, int, int]
"""A document's id, and a start and an end in its text."""


class Check(BaseModel):
    """Marks the state of the library that the entailment check last read to the end."""

    id: str
    concerns: set[str] = set()


class ModelScores(BaseModel):
    id: str = "scores"
    concerns: set[str] = set()
    scores: dict[str, list[float]]


def detect_contradictions(corpus: Corpus) -> ContradictionReport:
    """Add what the exact checks find to the corpus's contradictions, and flag its edges."""
    exact = [_of_clash(corpus, clash) for clash in exact_clashes(corpus)]
    found = _distinct([*exact, *corpus.contradictions])
    corpus.contradictions = sorted(found, key=lambda each: (each.subject, each.id))
    flags = flags_by_claim(corpus)
    for edge in corpus.xedges.values():
        claims = ((s.document_id, key) for s in edge.source_documents for key in s.claim_ids)
        edge.contradiction_ids = sorted({flag for claim in claims for flag in flags.get(claim, ())})
    details = corpus.contradictions
    return ContradictionReport(found=len(found), unchecked=corpus.unchecked, details=details)


def load_verdicts(db: Database, corpus: Corpus) -> None:
    """Give the corpus what the last entailment check found in documents that are still there."""
    corpus.contradictions = [c for c in findings.every(db, Contradiction) if c.check != "exact"]
    corpus.unchecked = is_unchecked(db)


def is_unchecked(db: Database) -> bool:
    return _state_of(db) not in findings.ids(db, Check)


def check_by_entailment(
    root: Path, corpus: Corpus, settings: Settings, on_progress: OnProgress | None
) -> None:
    """Replace the corpus's verdicts, and keep them. A pair that was read before costs nothing."""
    from ayextractor.library.consolidation.entailment import Judge

    with index.opened(root) as db:
        kept = findings.every(db, ModelScores)
        # Documents that have landed since the corpus was read leave the library unchecked.
        is_current = all(index.record_of(db, d.document_id) == d for d in corpus.documents.values())
        is_current &= index.totals(db)["documents"] == len(corpus.documents)
        done: list[findings.StoredFinding] = [Check(id=_state_of(db))] * is_current
    judge = Judge(
        settings.models_dir, kept[0].scores if kept else {}, settings.gpu_embedding_backend
    )
    report = on_progress or (lambda _: None)
    report(Progress(STEP, LABEL, "running"))
    pending = list(candidate_pairs(read_sentences(root, corpus)))
    found = []
    try:
        for at, (each, verdicts) in enumerate(
            zip(pending, judge.all_verdicts(pending), strict=True)
        ):
            report(Progress(STEP, LABEL, "running", at, len(pending)))
            for kind, other in verdicts:
                found.append(_of_sentences(kind, each.statement, other, other in each.peers))
    except BaseException:
        scores = (kept[0].scores if kept else {}) | judge.scores
        _keep(root, corpus, [ModelScores(scores=scores)], [ModelScores])
        raise
    corpus.contradictions, corpus.unchecked = _distinct(found), False
    results = [*done, *corpus.contradictions, ModelScores(scores=judge.scores)]
    _keep(root, corpus, results, [Check, Contradiction, ModelScores])
    report(Progress(STEP, LABEL, "done", len(pending), len(pending)))


def known_contradictions(
    db: Database, settings: CorpusSettings, spans: Sequence[Span]
) -> list[Contradiction]:
    """The exact checks and the kept verdicts that have a side in these spans. No model runs."""
    subjects = (each.subject for span in spans for each in claims_in(db, *span))
    found = []
    for entity_id in sorted({subject.id for subject in subjects if subject and subject.proper}):
        found += detect_contradictions(read_corpus(db, settings, around=entity_id)).details
    for document_id in dict.fromkeys(span[0] for span in spans):
        found += findings.about(db, document_id, Contradiction)
    return _distinct(
        each
        for each in found
        for side in each.sides
        for document_id, start, end in spans
        if side.document_id == document_id and side.start < end and start < side.end
    )


def flags_by_claim(corpus: Corpus) -> dict[tuple[str, str], list[str]]:
    """The ids of the contradictions that each claim takes part in."""
    sides = defaultdict(list)
    for each in corpus.contradictions:
        for side in each.sides:
            sides[side.document_id, side.end].append(each.id)
    ends = ((key, (key[0], cited.claim.evidence.end)) for key, cited in corpus.citations.items())
    return {key: sides[end] for key, end in ends if end in sides}


def _keep(
    root: Path,
    corpus: Corpus,
    found: Sequence[findings.StoredFinding],
    kinds: Sequence[type[BaseModel]],
) -> None:
    if os.access(root, os.W_OK):
        with index.opened(root, write=True) as db:
            findings.replace(db, kinds, found, corpus.documents.values())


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
    sides = [(c.citation, corpus.documents.get(c.document_id)) for c in (clash.one, clash.other)]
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
        if earlier and later and _supersedes(later, earlier, can_change):
            return {"id": key, "first": first, "second": second, "superseded": True}
    return {"id": key, "first": ordered[0][0], "second": ordered[1][0]}


def _supersedes(later: DocumentRecord, earlier: DocumentRecord, can_change: bool) -> bool:
    if revises(later, earlier) or revises(earlier, later):
        return revises(later, earlier)
    then, now = earlier.identity.published, later.identity.published
    return bool(can_change and then and now and then < now)
