"""A story says far more of its moments than of its people, and only the latter makes a graph."""

from collections import Counter
from collections.abc import Sequence

from ayextractor.core.models.claims import Claim
from ayextractor.graph.entities import Entities, Entity
from ayextractor.graph.name_words import word_set
from ayextractor.graph.selection import SHORT_DOCUMENT_CLAIMS
from ayextractor.graph.vague_words import is_everyday
from ayextractor.graph.verbs import active_of
from ayextractor.nlp.english import ENGLISH
from ayextractor.nlp.french import FRENCH
from ayextractor.nlp.name_types import is_person_noun

MIN_FIRST_PERSON_SHARE = 0.03
MIN_THIRD_PERSON_SHARE = 0.03
MIN_CONFIDENCE, MIN_STATED_CONFIDENCE = 0.78, 0.76
CAST_NOUNS = 8
"""How many common nouns act in a story as names do: the clerk, the whale."""
MIN_MENTIONS_OF_A_FIGURE = 3
MOMENTARY, LINKING, DEFINING = 0.3, 2.0, 3.0

_FIRST_PERSON = word_set("i je j'")
_THIRD_PERSON = word_set("he she il elle")
_COPULAS = word_set("be become devenir être")
_STATES = _COPULAS | word_set("cost have measure weigh avoir coûter mesurer peser")
_SPEAKING = ("speak to", "parler à")
_WHENCE = ("be born", "be located", "être mort", "être né", "être situé")
_TRAITS = word_set("de for of pour")
_LASTING = word_set("belong dwell live lodge serve work appartenir demeurer habiter vivre")
_INDEFINITE = word_set("a an another some des quelque quelques un une")
_HANDLING = word_set(
    """
    close draw enter get have hold open pass reach rub seize shut take touch wave
    atteindre avoir fermer ouvrir prendre saisir toucher traverser
    """
)
_FLEETING = word_set(
    "advance approach catch glide grasp have lie seem touch avoir paraître sembler tenir"
)
DEEDS = word_set(
    """
    abandon accuse adopt arrest attack banish betray bury buy capture condemn conquer deceive defeat
    desert destroy discover dismiss drown escape forgive haunt harpoon hate hire imprison inherit
    kill love marry murder pardon punish pursue rescue rob seduce sell shoot sink slay stab steal
    threaten worship wound wreck build chase forge hunt invent own publish save
    abandonner accuser acheter aimer assassiner attaquer brûler chasser condamner délivrer détrôner
    détruire égorger empoisonner emprisonner enlever épouser éventrer fouetter haïr hériter pendre
    poursuivre racheter retrouver sauver trahir tuer vaincre vendre violer
    """
)
_TURNS = word_set(
    """
    agree arrive become decide depart die embark find flee join land leave lose meet promise refuse
    resolve return sail visit wake win
    accepter arriver débarquer décider devenir embarquer enfuir gagner mourir partir perdre quitter
    refuser rencontrer résoudre revenir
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


def eventfulness(claim: Claim) -> float:
    """How far a claim moves its story on: not at all if it is a state, a gesture or a remark."""
    verb, *rest = _verb_words(claim)
    if is_deed(claim):
        return DEFINING
    if verb in _TURNS:
        return LINKING
    is_idle = verb in GESTURES | _HANDLING | _FLEETING or claim.verb in _SPEAKING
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
        return source.proper and is_firm and verb in _STATES - _HANDLING
    if verb in _COPULAS and not rest and target.proper and not source.proper:
        # "The mate of the ship was Holt."
        return target.entity_type == "person" and _says_who(claim, target, source)
    if verb in _COPULAS and (not rest or rest[-1] in _TRAITS) and not is_deed(claim):
        return source.proper and _says_who(claim, source, target)
    if not (source.proper or target.proper):
        return False
    is_known = [_is_named(end) or end.id in cast for end in (source, target)]
    if claim.verb in _SPEAKING:
        return all(is_known) and (target.entity_type == "person" or _is_figure(target))
    if is_deed(claim):
        return is_known[0] or rest[-1:] in (["by"], ["par"])
    return is_known[0] and _is_tie(claim, source, target)


def _is_tie(claim: Claim, source: Entity, target: Entity) -> bool:
    """Whether a claim links two names in a way that outlasts its scene."""
    verb, *rest = _verb_words(claim)
    if claim.confidence < (MIN_CONFIDENCE if claim.origin == "resolved" else MIN_STATED_CONFIDENCE):
        return False
    if verb in ("have", "avoir"):
        # "Holt has nephew" Holt's nephew, if he comes back.
        return bool(rest) and _is_named(target) and target.occurrence_count > 1
    is_life = claim.verb.startswith(_WHENCE)
    is_allusion = not (_is_figure(source) or _is_figure(target) or is_life)
    if is_allusion or verb in _FLEETING:
        return False
    is_written_so = claim.object_entity is not None and claim.object_entity.proper
    if _is_named(target) and (is_written_so or " " in target.canonical_name):
        return source.proper or not (claim.negated or verb in _HANDLING)
    return source.proper and verb in _LASTING and not claim.negated


def _is_named(entity: Entity) -> bool:
    """By a name of their own, or by another's: "Holt's nephew"."""
    has_capital = any(map(str.isupper, entity.canonical_name))
    return entity.proper or (entity.entity_type == "person" and has_capital)


def _is_figure(entity: Entity) -> bool:
    return entity.occurrence_count >= MIN_MENTIONS_OF_A_FIGURE


def is_deed(claim: Claim) -> bool:
    """Whether a claim tells of something that changes the course of a story."""
    words = _verb_words(claim)
    if words[0] in ("be", "être") and words[1:]:
        words = (
            active_of(" ".join([*words[:2], "by" if words[0] == "be" else "par"]), DEEDS) or "-"
        ).split()
    return words[0] in DEEDS


def _is_surely_told(claim: Claim, source: Entity) -> bool:
    """What people wish or say in passing is the least surely read, and so is a "they"."""
    verb, *rest = _verb_words(claim)
    is_state = verb in _COPULAS and (not rest or rest[-1] in _TRAITS) and not is_deed(claim)
    is_firm = claim.modality == "asserted" or (claim.modality == "reported" and is_state)
    is_guessed = claim.origin == "resolved" and not (
        source.proper and source.entity_type == "person"
    )
    return is_firm and not is_guessed and verb not in GESTURES


def _says_who(claim: Claim, name: Entity, role: Entity) -> bool:
    """A "whaleman" or a "son of Jupiter" does, and a "mild answer" does not."""
    is_plain = claim.verb in _COPULAS
    if claim.negated or (role.proper and is_plain):
        return False
    if role.proper:
        is_sure = claim.origin == "stated" or claim.confidence >= MIN_CONFIDENCE
        return is_sure and max(name.occurrence_count, role.occurrence_count) > 1
    is_implied = claim.predicate.partition(" ")[0] not in claim.evidence.quote.split()
    if claim.confidence < MIN_CONFIDENCE or (is_implied and claim.modality == "reported"):
        return False
    language = FRENCH if claim.verb.startswith(("être", "devenir")) else ENGLISH
    head = role.canonical_name.split()[0 if language.head_first else -1]
    # An ending alone makes a calling of "cheer".
    is_clear = head != role.canonical_name or not (is_implied or language.head_first)
    is_calling = (
        is_plain and is_clear and name.entity_type == "person" and is_person_noun(head, language)
    )
    is_one = is_plain and claim.object.partition(" ")[0] in _INDEFINITE
    is_known_kind = role.entity_type != "concept" or head.rpartition("-")[2] in language.noun_types
    return is_calling or is_known_kind or (is_one and (_is_figure(name) or is_implied))
