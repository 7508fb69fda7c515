"""Pronouns whose antecedent is clear. A wrong link does more harm than a missing one."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ayextractor.core.models import Mention
from ayextractor.nlp.entities import PhraseEntities
from ayextractor.nlp.name_facts import NameFacts, subject_above
from ayextractor.nlp.name_types import is_person_noun
from ayextractor.nlp.quotations import paragraphs, quoted_tokens
from ayextractor.nlp.subjects import SPEAKER_REACH, speaker_after
from ayextractor.nlp.syntax import NOUNS, Sentence, Token

SENTENCES_BACK = 3

PEOPLE = ("m", "f")

_OBJECTS = ("him", "them")
_MODIFIERS = ("compound", "amod", "appos", "attr", "nmod", "advcl")


@dataclass(frozen=True, slots=True)
class Referent:
    """Something that a later pronoun could stand for."""

    head: Token
    entity: Mention | None
    """None for what is known to be there but cannot be named, such as an unresolved pronoun."""
    words: str
    gender: str
    is_subject: bool
    quoted: bool

    @property
    def key(self) -> str:
        return self.words.lower()

    @property
    def is_named(self) -> bool:
        return self.entity is not None and self.entity.proper

    def fits(self, gender: str) -> bool:
        return self.gender == gender or (self.gender == "?" and gender in PEOPLE)


def resolve_pronouns(
    sentences: list[Sentence], entities: PhraseEntities, facts: NameFacts
) -> Iterator[tuple[Token, Referent | None]]:
    """Every personal pronoun, with what it stands for if that is clear."""
    history: deque[list[Referent]] = deque(maxlen=SENTENCES_BACK + 1)
    for paragraph in paragraphs(sentences):
        quoted = quoted_tokens(paragraph)
        for sentence in paragraph:
            lexicon = sentence.lexicon
            personal = lexicon.speaker_pronouns | lexicon.group_pronouns | lexicon.reader_pronouns
            current: list[Referent] = []
            history.append(current)
            for token in sentence.tokens:
                if token.lower in lexicon.pronouns and not is_impersonal(token):
                    found = _antecedent(token, token in quoted, history)
                    yield token, found
                    current.append(_as_referent(token, found, token in quoted))
                elif token.lower in personal and token.pos in ("PRON", "DET"):
                    yield token, None
                elif referent := _referent(token, token in quoted, entities, facts):
                    current.append(referent)


def _referent(
    head: Token, quoted: bool, entities: PhraseEntities, facts: NameFacts
) -> Referent | None:
    lexicon = head.lexicon
    name = entities.names.at(head)
    if head.pos not in NOUNS and not name:
        return None
    is_speaker = any(
        speaker_after(verb) is head
        for verb in head.sentence.tokens[max(head.index - SPEAKER_REACH, 0) : head.index]
    )
    is_inside_name = name and not head.is_root and entities.names.at(head.head) is name
    role = head.head.dep if head.dep == "conj" and not name else head.dep
    if not is_speaker and (role in _MODIFIERS or is_inside_name):
        return None
    is_subject = is_speaker or head.dep in ("nsubj", "nsubjpass")
    is_role = head.dep == "pobj" and head.head.lower == "as"
    if not (is_subject or name or (head.lemma in lexicon.person_nouns and not is_role)):
        # Only a subject is a clear antecedent of "it" or "they".
        return None
    entity = entities.about(head)
    if entity and entity.proper:
        words, gender = entity.name, facts.gender(entity.name, lexicon)
    else:
        words = _definite(head, entity) if entity else head.lower
        gender = lexicon.person_nouns.get(head.lemma, "n")
        if lexicon.head_initial and (is_subject or gender == "?"):
            gender = head.gender or "?"
    if head.is_plural and (not name or (is_subject and head.head.tag == "VBP")):
        gender = "p"
    if is_subject and head.child("conj") and not is_speaker:
        entity, gender = None, "p"
    return Referent(head, entity, words, gender, is_subject, quoted)


def _definite(head: Token, entity: Mention) -> str:
    if head.lemma in head.lexicon.person_nouns and head.child("poss") and " " in entity.name:
        return entity.name
    if not head.lexicon.head_initial:
        is_mass = not head.is_plural and not head.child("det", "poss", "nummod")
        return entity.name if is_mass else f"the {entity.name}"
    if head.is_plural:
        return f"les {entity.name}"
    if entity.name[0].lower() in "aeiouhéèêîô":
        return f"l'{entity.name}"
    return f"{'la' if head.gender == 'f' else 'le'} {entity.name}"


def _as_referent(pronoun: Token, found: Referent | None, quoted: bool) -> Referent:
    gender = pronoun.lexicon.pronouns[pronoun.lower]
    is_subject = pronoun.dep in ("nsubj", "nsubjpass")
    unknown = Referent(pronoun, None, gender, gender, is_subject, quoted)
    return replace(unknown, entity=found.entity, words=found.words) if found else unknown


def is_impersonal(pronoun: Token) -> bool:
    """As in "it is clear that" and "il faut"."""
    verb, lexicon = pronoun.head, pronoun.lexicon
    if pronoun.lower not in ("it", "il") or pronoun.dep not in ("nsubj", "nsubjpass", "expl"):
        return False
    if any(noun.lemma in lexicon.light_nouns for noun in verb.children_as("dobj")):
        # "It took place" is about an event, as "it took hours" is not.
        return False
    if verb.lemma in lexicon.impersonal_verbs or any(c.lower == "y" for c in verb.children):
        return True
    complement = verb.child("acomp", "attr")
    if verb.lemma == lexicon.be or verb.child("auxpass"):
        holders = [verb, complement] if complement and complement.pos == "ADJ" else [verb]
        postponed = any(
            clause.index > verb.index and (clause.dep != "acl" or holder is not verb)
            for holder in holders
            for clause in holder.children_as("ccomp", "xcomp", "csubj", "acl")
        )
        return postponed or bool(complement and complement.lemma in lexicon.time_nouns)
    return False


def _antecedent(pronoun: Token, quoted: bool, history: deque[list[Referent]]) -> Referent | None:
    gender = pronoun.lexicon.pronouns[pronoun.lower]
    is_object = pronoun.dep not in ("nsubj", "nsubjpass", "poss") or pronoun.lower in _OBJECTS
    if is_object and (gender not in PEOPLE or pronoun.lower == "his"):
        return None
    above = subject_above(pronoun)
    # "Holt saw him" is never about Holt.
    barred = {referent.key for referent in history[-1] if is_object and referent.head is above}
    if is_object and above:
        barred |= {r.key for r in history[-1] if r.head.dep == "poss" and r.head.head is above}
    if pronoun.dep == "poss" and pronoun.head.dep == "appos":
        # Nor is "Byrne, his partner" Byrne's own partner.
        barred = {referent.key for referent in history[-1] if referent.head is pronoun.head.head}
    if pronoun.dep == "poss" and _is_complement(pronoun.head):
        # Nor is Holt in "Holt was his executor".
        barred |= {referent.key for referent in history[-1] if referent.head is above}
    if pronoun.dep == "conj":
        # Nor in "Holt and he".
        barred |= {referent.key for referent in history[-1] if referent.head is pronoun.head}
    for distance, referents in enumerate(reversed(history)):
        voiced = [r for r in referents if r.quoted == quoted and r.key not in barred]
        if fitting := [referent for referent in voiced if referent.fits(gender)]:
            chosen = _choose(fitting, None if is_object else above, gender in PEOPLE)
            if chosen and _is_near(chosen, distance, gender in PEOPLE, pronoun.sentence):
                return chosen if _suits(chosen, pronoun, history) else None
            return None
        if gender in PEOPLE and any(map(_may_be_a_person, voiced)):
            return None
    return None


def _may_be_a_person(referent: Referent) -> bool:
    """A subject that is taken for a thing only because no list has it: a name, "the auctioneer"."""
    head = referent.head
    is_unlisted = referent.is_named or is_person_noun(head.lemma, head.lexicon)
    return referent.is_subject and referent.gender == "n" and is_unlisted


def _is_complement(noun: Token) -> bool:
    while noun.dep in ("conj", "appos") and not noun.is_root:
        noun = noun.head
    return noun.dep == "attr"


def _has_named(history: deque[list[Referent]], gender: str) -> bool:
    """Whether a named person is nearby, whom a pronoun prefers to a nearer "the man"."""
    return any(
        referent.fits(gender)
        and (referent.is_named or (referent.head.pos == "PRON" and not referent.entity))
        for referents in history
        for referent in referents
    )


def _choose(fitting: list[Referent], above: Token | None, is_person: bool) -> Referent | None:
    subjects = [referent for referent in fitting if referent.is_subject]
    if governing := [referent for referent in subjects if referent.head is above]:
        return governing[0]
    if not is_person:
        return subjects[0] if len({referent.key for referent in subjects}) == 1 else None
    # A pronoun chain goes on past a person of unknown gender.
    carried = [referent for referent in subjects if referent.head.pos == "PRON"]
    known = {r.key for r in fitting if r.gender != "?" or r.is_subject}
    if carried and len(known) == 1:
        return carried[-1]
    rivals = [referent for referent in fitting if not (subjects and referent.head.dep == "poss")]
    return rivals[-1] if len({referent.key for referent in rivals}) == 1 else None


def _is_near(referent: Referent, distance: int, is_person: bool, sentence: Sentence) -> bool:
    if referent.gender == "?" and not referent.is_subject and distance > 1:
        return False
    if referent.head.sentence.paragraph == sentence.paragraph:
        return is_person or distance <= 1
    return is_person and not referent.quoted and distance <= 1


def _has_rival(referent: Referent, pronoun: Token) -> bool:
    """In "teachers help pupils with their needs", the needs may be either's."""
    is_plural = pronoun.lexicon.pronouns[pronoun.lower] == "p"
    return any(
        noun.pos in NOUNS
        and noun.start > referent.head.start
        and noun.is_plural == is_plural
        and noun.dep
        in (("dobj", "pobj", "dative", "nsubj") if pronoun.dep == "poss" else ("dobj",))
        and referent.head not in (noun.head.head, noun.head)
        for noun in pronoun.sentence.tokens[: pronoun.index]
    )


def _suits(referent: Referent, pronoun: Token, history: deque[list[Referent]]) -> bool:
    """Whether an antecedent is safe. A common noun must meet more conditions than a name."""
    gender = pronoun.lexicon.pronouns[pronoun.lower]
    if referent.entity is None:
        return False
    if gender == "n" and referent not in history[-1] and not referent.head.head.is_root:
        return False
    if gender == "p" and referent.is_named and not referent.words.endswith("s"):
        return False
    is_inside = pronoun.dep == "poss" or referent in history[-1]
    if is_inside and gender not in PEOPLE and _has_rival(referent, pronoun):
        return False
    is_same_sentence = referent in history[-1] and (
        pronoun.dep == "poss" or pronoun.head.lemma != pronoun.lexicon.be
    )
    if referent.is_named or (is_same_sentence and (gender not in PEOPLE or pronoun.dep == "poss")):
        return True
    if gender in PEOPLE:
        return referent.entity.entity_type == "person" and not _has_named(history, gender)
    if gender == "p":
        agrees = pronoun.gender == referent.head.gender or not pronoun.gender
        return agrees and not referent.quoted
    # "It" stands for a situation as often as for the last subject.
    carries_on = pronoun.index == 0 and referent.head.head.is_root
    is_rivalled = any(
        other.is_subject
        and other.is_named
        and other.gender == "n"
        and other.head.sentence.paragraph == pronoun.sentence.paragraph
        for others in history
        for other in others
    )
    return (
        carries_on
        and not (is_rivalled or referent.quoted)
        and pronoun.head.lemma != pronoun.lexicon.be
    )
