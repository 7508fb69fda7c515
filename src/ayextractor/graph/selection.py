"""Which entities deserve a node."""

from collections import Counter
from collections.abc import Collection, Sequence
from math import sqrt

from ayextractor.core.models.claims import Claim
from ayextractor.core.models.graph import Entity
from ayextractor.graph.entities import Entities
from ayextractor.graph.vague_words import PLACEHOLDERS, is_empty, is_everyday
from ayextractor.graph.verbs import COPULAS

# Up to this many claims a document is short: whatever it speaks of matters in it.
SHORT_DOCUMENT_CLAIMS = 120
MIN_CONCEPTS = 150
CONCEPTS_PER_ROOT_CLAIM = 4
ENDS_PER_CONCEPT = 2
# A term of several words that comes back is more telling than a single noun that does.
TERM_WEIGHT = 2.5
# Below 1, so that a concept that is named once still has some weight.
FIRST_MENTION_DISCOUNT = 0.75


def choose_entities(
    candidates: Sequence[Entity],
    claims: Sequence[Claim],
    telling: Sequence[Claim],
    entities: Entities,
    indexed: Collection[str],
) -> list[Entity]:
    """Keep names, the concepts that a document dwells on, and what it tells of either."""
    meant = [entity for entity in candidates if not _is_empty(entity)]
    if len(claims) <= SHORT_DOCUMENT_CLAIMS:
        return meant
    ends: Counter[str] = Counter()
    partners: Counter[str] = Counter()
    vouched = set(indexed)
    for claim in claims:
        subject, target = entities.of(claim.subject_entity), entities.of(claim.object_entity)
        ends.update(end.id for end in (subject, target) if end)
        if subject and claim.value:
            vouched.add(subject.id)
        if subject and target:
            partners.update(
                {subject.id: target.occurrence_count, target.id: subject.occurrence_count}
            )

    def weight(concept: Entity) -> tuple[float, int]:
        """How much the text speaks of a concept; among equals, what the concept is linked to."""
        mentions = sqrt(concept.occurrence_count * min(ends[concept.id], concept.occurrence_count))
        factor = TERM_WEIGHT if " " in concept.canonical_name else 1
        return factor * (mentions - FIRST_MENTION_DISCOUNT), partners[concept.id]

    concepts = [e for e in meant if not e.proper and not is_everyday(e.canonical_name)]
    concepts.sort(key=weight, reverse=True)
    room = max(MIN_CONCEPTS, round(CONCEPTS_PER_ROOT_CLAIM * sqrt(len(claims))))
    kept = {e.id for rank, e in enumerate(concepts) if rank < room or e.id in vouched}
    kept |= {entity.id for entity in meant if entity.proper}
    told = _told(kept, telling, entities) - kept
    further = sorted((entity for entity in meant if entity.id in told), key=weight, reverse=True)
    kept |= {entity.id for entity in further[: ENDS_PER_CONCEPT * room]}
    return [entity for entity in meant if entity.id in kept]


def _told(kept: set[str], telling: Sequence[Claim], entities: Entities) -> set[str]:
    """The ends of edges, but for passing nouns."""
    told: set[str] = set()
    for claim in telling:
        source, target = entities.of(claim.subject_entity), entities.of(claim.object_entity)
        if not (source and target and (source.id in kept or _is_more_than_a_word(source))):
            continue
        is_class = claim.verb in COPULAS
        if is_class or target.id in kept or _is_more_than_a_word(target):
            # "A man of business" is made of everyday words, and still says who someone is.
            is_portrait = is_class and source.proper and " " in target.canonical_name
            ends = (source, target)
            told.update(e.id for e in ends if is_portrait or not is_everyday(e.canonical_name))
    return told


def _is_more_than_a_word(entity: Entity) -> bool:
    return " " in entity.canonical_name or entity.occurrence_count > 1


def claims_needed_alone(claim_count: int) -> int:
    """How many claims an entity without any edge needs to be a node."""
    length = claim_count / SHORT_DOCUMENT_CLAIMS
    return 1 if length <= 1 else 2 + int(sqrt(length) / 2)


def _is_empty(entity: Entity) -> bool:
    name = entity.canonical_name
    if name.lower() in PLACEHOLDERS:
        return True
    if entity.proper:
        return " " not in name and not name.isupper() and is_empty(name)
    return is_empty(name)
