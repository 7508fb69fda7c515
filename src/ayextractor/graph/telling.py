"""Which claims would tell a reader something as an edge, away from their paragraph.

"The report shows errors" means something where it stands. In a graph, nothing says which report.
"""

from collections import Counter
from collections.abc import Sequence

from ayextractor.core.models.claims import Claim, Mention
from ayextractor.core.models.graph import Entity
from ayextractor.graph.entities import Entities
from ayextractor.graph.name_words import word_set
from ayextractor.graph.names import singular, words_of
from ayextractor.graph.stories import is_story, lasting_claims
from ayextractor.graph.vague_words import is_bound_to_its_paragraph, is_everyday
from ayextractor.graph.verbs import COPULAS

NOTE_CLAIMS = 30
"""A text of up to this many claims is its own paragraph."""
TOPIC_NOUNS = 3
MIN_TOPIC_CLAIMS = 6
MIN_PARTY_MENTIONS = 4
MIN_BOUND_TOPIC_MENTIONS = 10

_EXEMPLIFYING = ("including", "like", "such as")
_GENERIC = word_set("all any both each every many most no chaque les tous toutes")
_POINTING = word_set("such that these this those ce ces cet cette")
_DEFINITE = _POINTING | word_set("the its their la le les leur leurs sa ses son")
_PREPOSITIONS = word_set("about against between for from in into of on to with")
_LIGHT_VERBS = word_set(
    "become do get give have include make see seem show take use avoir donner faire prendre voir"
)


def telling_claims(claims: Sequence[Claim], entities: Entities) -> Sequence[Claim]:
    """The claims that may make edges."""
    if len(claims) <= NOTE_CLAIMS:
        return claims
    plain = [claim for claim in claims if not _hides_a_name(claim, entities)]
    if is_story(claims):
        return lasting_claims(plain, entities)
    known = _known_nouns(claims, entities)
    return [claim for claim in plain if _stands_alone(claim, entities, known)]


def _hides_a_name(claim: Claim, entities: Entities) -> bool:
    """As in "took Azov under" Peter. The claim that he took Azov makes the edge."""
    verb, *rest = claim.verb.split() or [""]
    names = (
        word for word in claim.predicate.split()[1:] if word.istitle() and word.lower() in rest
    )
    return verb not in COPULAS and any(
        (entity := entities.named(name)) and entity.proper for name in names
    )


def _is_lone_noun(entity: Entity) -> bool:
    """One ordinary word. A word with a digit or a mark in it is a name in all but its capital."""
    name = entity.canonical_name
    return not entity.proper and name.isalpha() and name[1:].islower()


def _is_bound(entity: Entity) -> bool:
    return not entity.proper and is_bound_to_its_paragraph(entity.canonical_name)


def _is_term(entity: Entity) -> bool:
    return not entity.proper and " " in entity.canonical_name


def _known_nouns(claims: Sequence[Claim], entities: Entities) -> set[str]:
    """The nouns that mean one thing throughout: the text's topic, and its parties."""
    subjects = (entities.of(claim.subject_entity) for claim in claims)
    counts = Counter(
        subject.id
        for subject in subjects
        if subject and _is_lone_noun(subject) and not is_everyday(subject.canonical_name)
    )
    topics = {key for key, count in counts.most_common(TOPIC_NOUNS) if count >= MIN_TOPIC_CLAIMS}
    return topics | {
        entity.id
        for entity in entities.items
        if entity.entity_type == "person" and entity.occurrence_count >= MIN_PARTY_MENTIONS
    }


def _stands_alone(claim: Claim, entities: Entities, known: set[str]) -> bool:
    source, target = entities.of(claim.subject_entity), entities.of(claim.object_entity)
    if source is None or not _has_clear_subject(claim, source, target, known):
        return False
    if target is None:
        return True
    if _is_bound(target):
        return source.proper and claim.verb in COPULAS
    if not _is_lone_noun(target):
        return True
    verb, *rest = claim.verb.split() or [""]
    if claim.verb in COPULAS:
        own_words = map(singular, words_of(source.canonical_name))
        is_clear = source.proper or _is_term(source)
        return is_clear and singular(target.canonical_name) not in own_words
    if is_everyday(target.canonical_name) or (verb in _LIGHT_VERBS and not rest):
        return False
    if _is_duty(claim):
        return True
    if _is_term(source) and claim.object.lower().partition(" ")[0] not in _DEFINITE:
        return True  # "pulmonary embolism carries significant morbidity"
    is_passing = _is_lone_noun(source) and source.id not in known
    if target.id in known:
        return not is_passing
    return _is_generic(claim.object, claim.object_entity) or _opens_with(claim.object, target)


def _has_clear_subject(
    claim: Claim, source: Entity, target: Entity | None, known: set[str]
) -> bool:
    opener = claim.subject.lower().partition(" ")[0]
    is_unknown = source.occurrence_count == 1 or _is_lone_noun(source)
    if opener in _POINTING and not source.proper and is_unknown:
        return False
    is_replaced = claim.origin == "resolved" and claim.subject not in claim.evidence.quote
    if is_replaced and not source.proper and source.occurrence_count < MIN_PARTY_MENTIONS:
        # A "they" is least surely read where it stands for something that is named in passing.
        return False
    if _is_bound(source):
        # "The report must show all receipts" is a rule wherever it is read.
        is_topic = source.id in known and source.occurrence_count >= MIN_BOUND_TOPIC_MENTIONS
        is_topic = is_topic and claim.verb.rpartition(" ")[2] not in _PREPOSITIONS
        return (_is_duty(claim) or is_topic) and target is not None and not _is_lone_noun(target)
    if not _is_lone_noun(source) or source.id in known:
        return True
    is_vague = claim.origin == "resolved" or is_everyday(source.canonical_name)
    if is_vague or claim.predicate in _EXEMPLIFYING:
        return False
    if target is not None and target.proper and claim.verb in COPULAS:
        return True
    is_bare = len(claim.subject.split()) == 2 and opener in ("the", "le", "la")
    if is_bare and target is not None and claim.verb not in COPULAS:
        # "The compiler generates machine code": the rest of the edge says which one is meant.
        is_plain = _opens_with(claim.object, target) and " " not in claim.verb
        return _is_duty(claim) or is_plain or not _is_lone_noun(target)
    return _is_generic(claim.subject, claim.subject_entity)


def _is_duty(claim: Claim) -> bool:
    """What a rule or a contract asks of a party holds wherever it is read."""
    return claim.modality == "required" and claim.origin == "stated"


def _opens_with(phrase: str, noun: Entity) -> bool:
    """As "mortality in older patients" does, with no article."""
    return singular(phrase.lower().partition(" ")[0]) == singular(noun.canonical_name)


def _is_generic(phrase: str, noun: Mention | None) -> bool:
    """Whether a phrase ends in a noun for its whole kind: "debtors", but not "the debtors"."""
    *before, last = words_of(phrase) or [""]
    nearest = before[-1] if before else ""
    is_whole = len(before) <= 1 and nearest in _GENERIC | {""}
    return (
        noun is not None
        and words_of(noun.name) == (last,)
        and (is_whole or nearest in _PREPOSITIONS)
    )
