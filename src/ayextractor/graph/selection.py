"""Which entities deserve a node."""

from collections.abc import Collection, Sequence
from math import sqrt

from ayextractor.graph.entities import Entity
from ayextractor.graph.vague_words import is_empty, is_everyday

# Up to this many claims a document is short: whatever it speaks of matters in it.
SHORT_DOCUMENT_CLAIMS = 120
MIN_CONCEPTS = 150
CONCEPTS_PER_ROOT_CLAIM = 4
# A term of several words that comes back is more telling than a single noun that does.
TERM_WEIGHT = 2.5


def choose_entities(
    entities: Sequence[Entity], claim_count: int, vouched: Collection[str]
) -> list[Entity]:
    """Keep names, and the concepts that the document dwells on.

    `vouched` holds the ids of entities that matter however rare: those measured or indexed.
    """
    meant = [entity for entity in entities if not _is_empty(entity)]
    if claim_count <= SHORT_DOCUMENT_CLAIMS:
        return meant
    concepts = [e for e in meant if not e.proper and not is_everyday(e.canonical_name)]
    concepts.sort(key=lambda entity: (-_weight(entity), entity.canonical_name))
    room = max(MIN_CONCEPTS, round(CONCEPTS_PER_ROOT_CLAIM * sqrt(claim_count)))
    # Concepts of equal weight stand or fall together, or the alphabet would choose among them.
    too_light = _weight(concepts[room]) if len(concepts) > room else 0
    kept = {e.id for e in concepts if _weight(e) > too_light or e.id in vouched}
    return [entity for entity in meant if entity.proper or entity.id in kept]


def _is_empty(entity: Entity) -> bool:
    name = entity.canonical_name
    is_one_word = " " not in name
    if entity.proper:
        return is_one_word and not name.isupper() and is_empty(name)
    return is_empty(name)


def _weight(entity: Entity) -> float:
    is_term = " " in entity.canonical_name
    return (entity.occurrence_count - 0.5) * (TERM_WEIGHT if is_term else 1)
