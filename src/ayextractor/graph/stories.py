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
MOMENTARY, LINKING, DEFINING = 0.3, 2.0, 3.0

_FIRST_PERSON = word_set("i je j'")
_THIRD_PERSON = word_set("he she il elle")
_COPULAS = word_set("be become devenir être")
_STATES = _COPULAS | word_set("cost have measure weigh avoir coûter mesurer peser")
_SPEAKING = ("speak to", "parler à")
_TRAITS = word_set("de for of pour")
_LASTING = word_set("belong dwell live lodge serve work appartenir demeurer habiter vivre")
_INDEFINITE = word_set("a an another some des quelque quelques un une")
_HANDLING = word_set(
    """
    close draw enter get have hold open pass reach rub seize shut take touch wave
    atteindre avoir fermer ouvrir prendre saisir toucher traverser
    """
)
GESTURES = word_set(
    """
    add answer appear ask bend clap come cry exclaim eye gaze glance hear lean lift look mutter nod
    observe peep point raise remark reply rise say see shake sign sit smile stand stare stop
    tell tremble turn whisper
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


def is_portrait(claim: Claim) -> bool:
    """Whether the narrator says, by name, who someone is: "Holt was the second mate"."""
    source, target = claim.subject_entity, claim.object_entity
    verb, *rest = _verb_words(claim)
    is_firm = claim.modality == "asserted" and claim.origin == "stated" and not claim.negated
    if not (source and source.proper and is_firm and verb in _COPULAS):
        return False
    if claim.predicate.partition(" ")[0] not in claim.evidence.quote.split():
        # The verb is only implied, and the sentence is about something else.
        return False
    if rest:
        return bool(target and target.proper and rest[-1] in _TRAITS)
    is_role = target is not None and (target.proper or target.entity_type == "person")
    return is_role or claim.object.partition(" ")[0] in _INDEFINITE


def lastingness(claim: Claim) -> float:
    """How much a claim of a story tells beyond its moment: who someone is, or what to another."""
    source, target = claim.subject_entity, claim.object_entity
    verb = _verb_words(claim)[0]
    if is_portrait(claim):
        return DEFINING
    if source is None or not source.proper or verb in GESTURES or claim.verb in _SPEAKING:
        return MOMENTARY
    if target and target.proper and claim.origin == "stated":
        return LINKING
    return MOMENTARY if verb in _HANDLING or not claim.object else 1.0


def _verb_words(claim: Claim) -> list[str]:
    return claim.verb.removeprefix("se ").removeprefix("s'").split() or [""]


def telling_claims(claims: Sequence[Claim], entities: Entities) -> Sequence[Claim]:
    """The claims that may make edges: in a story, not its gestures and not its passing things."""
    if not is_story(claims):
        return claims
    subjects = (entities.of(claim.subject_entity) for claim in claims)
    actors = Counter(subject.id for subject in subjects if subject and not subject.proper)
    cast = {entity_id for entity_id, _ in actors.most_common(CAST_NOUNS)}

    def is_telling(claim: Claim, source: Entity | None, target: Entity | None) -> bool:
        verb, *rest = _verb_words(claim)
        if source is None or verb in GESTURES or claim.modality == "conditional":
            return False
        # What people say and do in passing is the least surely read, and so is a "they".
        is_hearsay = claim.modality == "reported" and verb not in _STATES
        is_guessed = claim.origin == "resolved" and not source.proper
        if claim.confidence < MIN_CONFIDENCE or is_hearsay or is_guessed:
            return False
        if target is None or claim.value:
            return source.proper and verb in _STATES - _HANDLING and claim.origin == "stated"
        acts = source.proper or source.id in cast
        if target.proper or claim.verb == f"{verb} {target.canonical_name.split()[-1]}":
            return acts or " " in source.canonical_name
        if not acts or claim.negated:
            return False
        if verb in _COPULAS:
            is_trait = verb in ("be", "être") and rest[1:] and rest[-1] in _TRAITS
            return not rest or bool(source.proper and is_trait)
        # Where someone walks, and "a" thing that they pick up, are gone by the next page.
        is_passing = verb in _HANDLING or claim.object.partition(" ")[0] in _INDEFINITE
        if is_passing or (rest and verb not in _LASTING):
            return False
        is_one_of_cast = target.entity_type == "person" or target.id in cast
        return is_one_of_cast or (
            source.proper and target.occurrence_count >= MIN_MENTIONS_OF_A_THING
        )

    return [
        claim
        for claim in claims
        if is_telling(claim, entities.of(claim.subject_entity), entities.of(claim.object_entity))
    ]
