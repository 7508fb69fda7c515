"""A story says far more of its moments than of its people, and only the latter makes a graph."""

from collections import Counter
from collections.abc import Sequence

from ayextractor.core.models.claims import Claim
from ayextractor.core.models.graph import Entity
from ayextractor.graph.entities import Entities
from ayextractor.graph.name_words import word_set
from ayextractor.graph.selection import SHORT_DOCUMENT_CLAIMS
from ayextractor.graph.story_verbs import (
    DEALINGS,
    DEEDS,
    FEELINGS,
    FLEETING,
    GAINS,
    GESTURES,
    HANDLING,
    JOURNEYS,
    TURNS,
)
from ayextractor.graph.vague_words import is_everyday
from ayextractor.graph.verbs import active_of
from ayextractor.nlp.english import ENGLISH
from ayextractor.nlp.french import FRENCH
from ayextractor.nlp.name_types import is_person_noun

MIN_FIRST_PERSON_SHARE = 0.03
MIN_THIRD_PERSON_SHARE = 0.03
MIN_PEOPLE_SHARE = 0.07
MIN_CONFIDENCE, MIN_TIE_CONFIDENCE, MIN_REPORTED_CONFIDENCE = 0.78, 0.72, 0.85
MIN_ALLUSION_CONFIDENCE = 0.8
CAST_NOUNS = 8
"""How many common nouns act in a story as names do: the clerk, the whale."""
MIN_MENTIONS_OF_A_FIGURE = 3
MIN_MENTIONS_OF_A_ROLE = 15
MOMENTARY, LINKING, DEFINING = 0.3, 2.0, 3.0

_TOLD = DEEDS | DEALINGS | FEELINGS | JOURNEYS
_FIRST_PERSON = word_set("i je j'")
_THIRD_PERSON = word_set("he she il elle")
_COPULAS = word_set("be become devenir être")
_STATES = _COPULAS | word_set("cost have measure weigh avoir coûter mesurer peser")
_SPEAKING = ("speak to", "parler à")
_WHENCE = ("be born", "be located", "être mort", "être né", "être situé")
_PLACES = ("location", "organization", "technology")
_CALLINGS = ("eer", "ian", "ien", "ier", "ist", "iste", "ive", "man")
_FRENCH_ARTICLES = ("l'", "le ", "les ", "un ", "des ", "du ", "au ")
_TRAITS = word_set("de for of pour")
_INDEFINITE = word_set("a an another some des quelque quelques un une")
_HOMES = word_set("dwell inhabit live lodge reside demeurer habiter résider vivre")
_ASSETS = word_set(
    """
    character commission complexion countenance disposition estate fortune income manners mind
    nature temper caractère fortune naturel rente tempérament
    """
)


def is_story(claims: Sequence[Claim]) -> bool:
    """Whether a long text is full of "I", of "he" or "she", and of people who do things."""
    people = sum(c.subject_entity.entity_type == "person" for c in claims if c.subject_entity)
    if people < MIN_PEOPLE_SHARE * len(claims):
        # A list of questions and answers has its "je" and its "il faut" too.
        return False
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
    if _is_implied(claim):
        # The sentence is about something else.
        return False
    if rest:
        return bool(target and target.proper and rest[-1] in _TRAITS)
    is_role = target is not None and (target.proper or target.entity_type == "person")
    return is_role or claim.object.partition(" ")[0] in _INDEFINITE


def _is_implied(claim: Claim) -> bool:
    """Whether the sentence lacks the verb, as "Holt, the mate" does."""
    return claim.predicate.partition(" ")[0] not in claim.evidence.quote.split()


def lastingness(claim: Claim) -> float:
    """How much a claim of a story tells beyond its moment: who someone is, or what to another."""
    source, target = claim.subject_entity, claim.object_entity
    verb = _verb_words(claim)[0]
    if is_portrait(claim):
        return DEFINING
    is_idle = verb in GESTURES or claim.verb in _SPEAKING or _only_names_a_relative(claim)
    if source is None or not source.proper or is_idle:
        return MOMENTARY
    if target and target.proper and _is_state(claim):
        return DEFINING if claim.predicate.partition(" ")[0] in claim.evidence.quote else LINKING
    if target and target.proper and claim.origin == "stated":
        return LINKING
    return MOMENTARY if verb in HANDLING or not claim.object else 1.0


def _only_names_a_relative(claim: Claim) -> bool:
    """As "Holt has nephew" does, which a sentence about anything else can give."""
    verb, *rest = _verb_words(claim)
    return verb in ("have", "avoir") and len(rest) == 1


def eventfulness(claim: Claim) -> float:
    """How far a claim moves its story on: not at all if it is a state, a gesture or a remark."""
    verb, *rest = _verb_words(claim)
    if is_deed(claim):
        return DEFINING
    if verb in TURNS:
        return LINKING
    is_idle = verb in GESTURES | HANDLING | FLEETING or claim.verb in _SPEAKING
    return 0 if is_idle or (verb in _COPULAS and len(rest) < 2) else 1


def _verb_words(claim: Claim) -> list[str]:
    return claim.verb.removeprefix("se ").removeprefix("s'").split() or [""]


def lasting_claims(claims: Sequence[Claim], entities: Entities) -> list[Claim]:
    """The claims of a story that say who its people are, and what they do that matters."""
    subjects = (entities.of(claim.subject_entity) for claim in claims)
    actors = Counter(
        subject.id
        for subject in subjects
        if subject and not subject.proper and not is_everyday(subject.canonical_name)
    )
    cast = {entity_id for entity_id, _ in actors.most_common(CAST_NOUNS)}
    return [
        claim
        for claim in claims
        if (source := entities.of(claim.subject_entity))
        and _is_surely_told(claim, source)
        and _is_lasting(claim, source, entities.of(claim.object_entity), cast)
    ]


def _is_lasting(claim: Claim, source: Entity, target: Entity | None, cast: set[str]) -> bool:
    verb, *rest = _verb_words(claim)
    if target is None or claim.value:
        is_firm = claim.origin == "stated" and claim.confidence >= MIN_CONFIDENCE
        return source.proper and is_firm and verb in _STATES - HANDLING and len(rest) < 2
    if verb in _COPULAS and not rest and target.proper and not source.proper:
        # "The mate of the ship was Holt."
        return target.entity_type == "person" and _says_who(claim, target, source)
    if _is_state(claim):
        return source.proper and _says_who(claim, source, target)
    is_named = _is_named(source, claim), _is_named(target, claim)
    if _is_own(source, target) or _is_own(target, source):
        # That Ada speaks to a sister who seldom appears says no more than that she has one.
        is_minor = min(source.occurrence_count, target.occurrence_count) < MIN_MENTIONS_OF_A_ROLE
        is_told = _only_names_a_relative(claim) or (claim.verb in _SPEAKING and not is_minor)
        return is_told and all(is_named)
    if claim.verb in _SPEAKING:
        is_hearer = target.entity_type == "person" or _is_figure(target)
        return all(is_named) and is_hearer and claim.modality == "asserted"
    if all(is_named):
        return _is_tie(claim, source, target)
    if is_deed(claim) and claim.modality == "asserted":
        if rest[-1:] in (["by"], ["par"]):
            return any(is_named)
        return not rest and (is_named[0] or (source.id in cast and is_named[1]))
    if not is_named[0] or claim.negated or claim.modality != "asserted":
        return False
    if verb in ("have", "avoir") and not rest:
        words = target.canonical_name.split()
        return len(words) > 1 and not _ASSETS.isdisjoint(words)
    is_kept = len(rest) <= 1 if verb in _HOMES else verb in GAINS and not rest
    return is_kept and " " in target.canonical_name


def _is_state(claim: Claim) -> bool:
    """Whether a claim says who someone is: a pilot, the mate of a ship, aunt to another."""
    verb, *rest = _verb_words(claim)
    is_role = not rest or rest[-1] in _TRAITS or (len(rest) == 2 and rest[0] in ENGLISH.bonds)
    return verb in _COPULAS and is_role and not is_deed(claim)


def _is_tie(claim: Claim, source: Entity, target: Entity) -> bool:
    """Whether a claim links two names in a way that outlasts its scene."""
    rest = _verb_words(claim)[1:]
    if claim.confidence < MIN_TIE_CONFIDENCE:
        return False
    if is_deed(claim) or claim.verb.startswith(_WHENCE):
        return True
    if not (_is_figure(source) or _is_figure(target)) or source.entity_type == "location":
        return False
    verb, is_place = _active(claim), target.entity_type in _PLACES
    if verb in FEELINGS or (is_place and verb in JOURNEYS and not _names_a_prop(rest)):
        return True
    if claim.negated or claim.modality != "asserted" or _names_a_prop(rest):
        return False
    # To make for Oslo is part of a journey, and to make for Ada is a step across a room.
    is_plain = claim.confidence >= MIN_CONFIDENCE and len(rest) <= 2
    return verb in DEALINGS or (is_place and is_plain and verb not in _STATES | GESTURES | FLEETING)


def _names_a_prop(words: Sequence[str]) -> bool:
    """As the "arm" does in "offers an arm to"."""
    return any(
        word in ENGLISH.bonds or (len(word) > 2 and is_everyday(word)) for word in words[:-1]
    )


def _is_named(entity: Entity, claim: Claim) -> bool:
    """By a name of their own, or by another's if they come back: "Holt's nephew"."""
    name = entity.canonical_name
    if not entity.proper:
        return entity.entity_type == "person" and not name.islower() and _is_figure(entity)
    # "L'Indien" is a description, for all its capital.
    if " " in name or not name.endswith(FRENCH.inhabitant_endings):
        return True
    quote = " ".join(claim.evidence.quote.replace("’", "'").lower().split())
    return not any(f"{article}{name.lower()}" in quote for article in _FRENCH_ARTICLES)


def _is_own(owner: Entity, relative: Entity) -> bool:
    name, mark, noun = relative.canonical_name.replace("’", "'").partition("'s ")
    is_relative = bool(mark) and not relative.proper and noun in ENGLISH.person_nouns
    return is_relative and name in (owner.canonical_name, *owner.aliases)


def _is_bond(entity: Entity) -> bool:
    return entity.canonical_name in ENGLISH.bonds or entity.canonical_name in FRENCH.bonds


def _is_figure(entity: Entity) -> bool:
    return entity.occurrence_count >= MIN_MENTIONS_OF_A_FIGURE


def is_deed(claim: Claim) -> bool:
    """Whether a claim tells of something that changes the course of a story."""
    return _active(claim) in DEEDS


def _active(claim: Claim) -> str:
    """The first word of a claim's verb, which for "be rescued by" is "rescue"."""
    verb, *rest = _verb_words(claim)
    if verb not in ("be", "être") or not rest:
        return verb
    passive = f"{verb} {rest[0]} {'by' if verb == 'be' else 'par'}"
    return (active_of(passive, _TOLD) or verb).partition(" ")[0]


def _is_surely_told(claim: Claim, source: Entity) -> bool:
    """What people wish or say in passing is the least surely read, and so is a "they"."""
    is_clear = _is_state(claim) or (
        claim.confidence >= MIN_REPORTED_CONFIDENCE and claim.origin == "stated"
    )
    is_firm = claim.modality == "asserted" or (claim.modality == "reported" and is_clear)
    is_guessed = claim.origin == "resolved" and not (
        source.proper and source.entity_type == "person"
    )
    return is_firm and not is_guessed and _verb_words(claim)[0] not in GESTURES


def _says_who(claim: Claim, name: Entity, role: Entity) -> bool:
    """A "whaleman" or a "son of Jupiter" does, and a "mild answer" does not."""
    is_plain = claim.verb in _COPULAS
    if claim.negated or (role.proper and is_plain):
        return False
    if role.proper:
        is_met_again = max(name.occurrence_count, role.occurrence_count) > 1
        is_sure = claim.origin == "stated" and claim.confidence >= MIN_ALLUSION_CONFIDENCE
        least = MIN_TIE_CONFIDENCE if claim.modality == "asserted" else MIN_CONFIDENCE
        return is_sure or (is_met_again and claim.confidence >= least)
    is_implied = _is_implied(claim)
    if claim.confidence < MIN_CONFIDENCE or (is_implied and claim.modality == "reported"):
        return False
    language = FRENCH if claim.verb.startswith(("être", "devenir")) else ENGLISH
    head = role.canonical_name.split()[0 if language.head_first else -1]
    # An ending alone makes a calling of "cheer".
    is_bare = claim.object.lower().partition(" ")[0] not in language.articles
    is_clear = head != role.canonical_name or not (is_implied or is_bare or language.head_first)
    is_calling = (
        is_plain and is_clear and name.entity_type == "person" and is_person_noun(head, language)
    )
    is_unlisted = role.entity_type == "concept" and head == role.canonical_name
    if _is_bond(role) or (
        is_unlisted and name.entity_type == "person" and not head.endswith(_CALLINGS)
    ):
        return False
    is_one = is_plain and claim.object.partition(" ")[0] in _INDEFINITE
    is_known_kind = role.entity_type != "concept" or head.rpartition("-")[2] in language.noun_types
    return is_calling or is_known_kind or (is_one and (_is_figure(name) or is_implied))
