"""Suggested first questions, made from the library's claims."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from ayextractor.config.settings import Settings
from ayextractor.core.iteration import interleaved
from ayextractor.core.models import Claim
from ayextractor.library import index
from ayextractor.library.knowledge import claims_in
from ayextractor.nlp.english import ENGLISH
from ayextractor.nlp.words import words_of
from ayextractor.retrieval.search import search_library

COUNT, MOST_TRIES, DOCUMENTS = 4, 10, 6
OPENING = 20_000
"""The characters of each document whose claims are looked at."""
LONGEST_QUESTION = 12
LEAST_CONFIDENCE, LEAST_ODDS = 0.85, 4
_DEICTIC = {*ENGLISH.pronouns, *ENGLISH.demonstratives, *ENGLISH.group_pronouns, "you", "your"}
_DEICTIC |= {"following", "above", "other", "also"}


def suggestions(root: Path, settings: Settings) -> list[str]:
    """A question is offered only if a search for it puts its claim's passage first."""
    with index.opened(root) as db:
        latest = sorted(index.records(db), key=lambda each: each.analyzed_at)[::-1][:DOCUMENTS]
        english = [each.document_id for each in latest if each.language == "en"]
        drafts = [_drafts([each.claim for each in claims_in(db, id, 0, OPENING)]) for id in english]
    found: dict[tuple[str, ...], str] = {}
    for question, claim in islice(interleaved(drafts), MOST_TRIES):
        if len(found) < COUNT - 1 and (opening := words_of(question)[:2]) not in found:
            for hit in search_library(root, question, settings, limit=1).hits:
                holds_it = " ".join(claim.evidence.quote.split()) in " ".join(hit.text.split())
                if holds_it and (hit.reranker_score or 0) >= LEAST_ODDS:
                    found[opening] = question
    summaries = [f"Summarise {each.filename}" for each in latest]
    return [*dict.fromkeys([*found.values(), *summaries[:2]])][:COUNT]


def _drafts(claims: list[Claim]) -> Iterator[tuple[str, Claim]]:
    """The questions that have only one answer, with those that hold a name first."""
    made: dict[str, list[Claim]] = {}
    for claim in claims:
        question = _question(claim)
        if 0 < len(words := words_of(question)) <= LONGEST_QUESTION and _DEICTIC.isdisjoint(words):
            made.setdefault(question, []).append(claim)
    for question in sorted(made, key=lambda each: each[1:].islower()):
        if len({claim.subject for claim in made[question]}) == 1:
            yield question, made[question][0]


def _question(claim: Claim) -> str:
    subject, target = claim.subject_entity, claim.object_entity
    if (
        not (subject and target)
        or claim.negated
        or claim.origin != "stated"
        or "…" in claim.subject
    ):
        return ""
    if not subject.proper or claim.confidence < LEAST_CONFIDENCE:
        return ""
    if claim.predicate.startswith("has as ") and target.entity_type == "person":
        return f"Who is the {claim.predicate.removeprefix('has as ')} of {claim.subject}?"
    if claim.modality != "asserted" and not claim.predicate.startswith(("must ", "will ", "may ")):
        return ""
    if claim.verb == "be":
        is_kind = claim.object.startswith(("a ", "an ")) and not claim.qualifiers
        return f"What {claim.predicate} {subject.name}?" if is_kind else ""
    is_specific = target.proper
    is_actor = subject.entity_type in ("person", "organization")
    is_plain = claim.subject.endswith(subject.name)
    return f"Who {claim.predicate} {claim.object}?" if is_actor and is_specific and is_plain else ""
