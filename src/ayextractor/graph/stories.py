"""A story says far more of its moments than of its people, and only the latter makes a graph."""

from collections import Counter
from collections.abc import Sequence

from ayextractor.core.models.claims import Claim
from ayextractor.graph.entities import Entities, Entity
from ayextractor.graph.name_words import word_set
from ayextractor.graph.selection import SHORT_DOCUMENT_CLAIMS

MIN_FIRST_PERSON_SHARE = 0.03
MIN_THIRD_PERSON_SHARE = 0.03
MIN_CONFIDENCE = 0.78
CAST_NOUNS = 8
"""How many common nouns act in a story as names do: the clerk, the whale."""
MIN_MENTIONS_OF_A_THING = 2

_FIRST_PERSON = word_set("i je j'")
_THIRD_PERSON = word_set("he she il elle")
_STATES = word_set("be cost have measure weigh avoir coûter mesurer peser être")
_GESTURES = word_set(
    """
    add answer appear ask bend clap come cry exclaim eye gaze glance hear lean lift look mutter nod
    observe peep point raise remark reply rise say see shake sign sit smile stand stare stop
    tell turn whisper
    ajouter apercevoir approcher asseoir baisser considérer crier demander dire écouter entendre
    lever regarder répondre reprendre retourner serrer tendre tourner voir
    """
)


def is_story(claims: Sequence[Claim]) -> bool:
    """Whether a long text is full of both "I" and "he" or "she"."""
    subjects = Counter(claim.subject.lower().partition(" ")[0] for claim in claims)
    return len(claims) > SHORT_DOCUMENT_CLAIMS and all(
        sum(subjects[word] for word in pronouns) >= share * len(claims)
        for pronouns, share in (
            (_FIRST_PERSON, MIN_FIRST_PERSON_SHARE),
            (_THIRD_PERSON, MIN_THIRD_PERSON_SHARE),
        )
    )


def telling_claims(claims: Sequence[Claim], entities: Entities) -> Sequence[Claim]:
    """The claims that may make edges: in a story, not its gestures and not its passing things."""
    if not is_story(claims):
        return claims
    subjects = (entities.of(claim.subject_entity) for claim in claims)
    actors = Counter(subject.id for subject in subjects if subject and not subject.proper)
    cast = {entity_id for entity_id, _ in actors.most_common(CAST_NOUNS)}

    def is_telling(claim: Claim, source: Entity | None, target: Entity | None) -> bool:
        verb, *rest = claim.verb.removeprefix("se ").removeprefix("s'").split() or [""]
        if source is None or verb in _GESTURES or claim.modality == "conditional":
            return False
        if claim.confidence < MIN_CONFIDENCE:
            return False
        if target is None or claim.value:
            return source.proper and verb in _STATES and claim.origin == "stated"
        acts = source.proper or source.id in cast
        if target.proper or claim.verb == f"{verb} {target.canonical_name.split()[-1]}":
            return acts or " " in source.canonical_name
        recurs = target.occurrence_count >= MIN_MENTIONS_OF_A_THING or " " in target.canonical_name
        is_plain = len(rest) <= 1 + (verb in _STATES) and not claim.negated
        return acts and is_plain and (recurs or (verb in _STATES and not rest))

    return [
        claim
        for claim in claims
        if is_telling(claim, entities.of(claim.subject_entity), entities.of(claim.object_entity))
    ]
