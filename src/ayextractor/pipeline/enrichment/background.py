"""What the library's other documents know of the names in a new one."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import log

from ayextractor.core.models import CitedClaim, Claim, Contradiction
from ayextractor.core.models.base import Frozen
from ayextractor.core.models.graph import Entity
from ayextractor.core.models.related import RelatedDocument
from ayextractor.graph.names import is_acronym
from ayextractor.library.consolidation.contradictions import exact_contradictions
from ayextractor.library.corpus_reader import Use, entities_named, uses_of
from ayextractor.library.document_queries import count_documents
from ayextractor.library.scope import CorpusScope

MOST_RELATED, NAMES_SHOWN = 5, 6
LEAST_SHARED = 2
"""One name in common may be a namesake."""
THIS_DOCUMENT = ""


class Background(Frozen):
    entities: dict[str, Entity] = {}
    """By the new document's name for each, those that a related document also speaks of."""
    quoted: list[str] = []
    """The documents that their profiles come from, by which a purge finds this run."""
    related: list[RelatedDocument] = []
    """The closest first."""


def background_of(scope: CorpusScope, names: Sequence[str]) -> Background:
    """`names` are the document's proper names and terms, the most frequent first."""
    meant = {name: entities_named(scope.db, name) for name in names}
    uses = uses_of(scope.db, {entity for found in meant.values() for entity in found})
    shared: defaultdict[str, list[str]] = defaultdict(list)
    for entity in dict.fromkeys(entity for found in meant.values() for entity in found):
        for document_id in dict.fromkeys(use.document_id for use in uses.get(entity, ())):
            shared[document_id].append(entity)
    related = {key: found for key, found in shared.items() if len(found) >= LEAST_SHARED}
    total = count_documents(scope.db)

    def closeness(document_id: str) -> tuple[float, str]:
        weights = (
            (1 + uses[entity][0].member.proper) * log(1 + total / len(uses[entity]))
            for entity in related[document_id]
        )
        return -sum(weights), scope.record(document_id).filename

    known = dict(_known(meant, uses, related))
    return Background(
        entities={name: use.member for name, use in known.items()},
        quoted=sorted({use.document_id for use in known.values()}),
        related=[
            _related(scope, key, [_name(uses[e]) for e in related[key][:NAMES_SHOWN]])
            for key in sorted(related, key=closeness)[:MOST_RELATED]
        ],
    )


def _related(scope: CorpusScope, document_id: str, shared: list[str]) -> RelatedDocument:
    record = scope.record(document_id)
    return RelatedDocument(
        document_id=document_id,
        filename=record.filename,
        title=record.title,
        summary=scope.reader(document_id).overview().summary,
        shared_entities=shared,
    )


def disagreements(scope: CorpusScope, claims: Mapping[str, Sequence[Claim]]) -> list[Contradiction]:
    """Where the library contradicts claims that are not in it yet, by their subject's name."""
    found = {}
    for name, own in claims.items():
        entities = scope.present(entities_named(scope.db, name))
        if len(entities) != 1:
            continue
        cited = [
            CitedClaim(document_id=THIS_DOCUMENT, filename="", section=None, claim=c) for c in own
        ]
        for each in exact_contradictions(scope, entities[0], cited):
            mine, theirs = sorted((each.first, each.second), key=lambda side: side.document_id)
            if mine.document_id == THIS_DOCUMENT:
                sides = {"first": mine, "second": theirs, "superseded": False}
                found[each.id] = each.model_copy(update=sides)
    return list(found.values())


def _known(
    meant: Mapping[str, Sequence[str]],
    uses: Mapping[str, Sequence[Use]],
    related: Mapping[str, object],
) -> Iterator[tuple[str, Use]]:
    """A name is known only if it has one meaning in the related documents."""
    for name, entities in meant.items():
        meanings = [[u for u in uses.get(e, ()) if u.document_id in related] for e in entities]
        if len(meanings := [group for group in meanings if group]) == 1:
            document_id, member = max(meanings[0], key=lambda use: len(use.member.claim_ids))
            about = member.model_dump(include={"id", "entity_type", "profile_text"})
            yield name, Use(document_id, Entity(canonical_name=_name(meanings[0]), **about))


def _name(uses: Sequence[Use]) -> str:
    names = Counter(use.member.canonical_name for use in uses)
    return max(
        sorted(names), key=lambda name: (not is_acronym(name), len(name.split()), names[name])
    )
