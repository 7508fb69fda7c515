"""The complements of a verb: its object, and the names in its prepositional phrases."""

from collections.abc import Iterator
from dataclasses import dataclass

from ayextractor.nlp.entities import PhraseEntities, semantic_head
from ayextractor.nlp.phrases import (
    gives_examples,
    is_set_off,
    is_time,
    object_of,
    preposition_text,
)
from ayextractor.nlp.subjects import is_speech_verb, speaker_after
from ayextractor.nlp.syntax import SUBJECTS, VERBS, Token


@dataclass(frozen=True, slots=True)
class Complement:
    head: Token | None
    through: tuple[Token, ...] = ()
    """The noun or adjective, and the preposition, that lead to it and so join the predicate."""


def _main_complement(chain: list[Token], subject: Token) -> Complement:
    verb = chain[-1]
    direct = [word for word in verb.children_as("dobj", "attr", "oprd") if word is not subject]
    if direct and not speaker_after(verb):
        return _through_object(direct[0], subject)
    partner = verb.child("conj")
    shared = ("dobj", "agent", *(["prep"] if verb.tag == "VBN" else []))
    if partner and partner.index == verb.index + 2 and partner.child(*shared):
        # "buy and sell shares"
        return _main_complement([partner], subject)
    if adjective := verb.child("acomp"):
        return (not adjective.child("conj") and _beyond(adjective)) or Complement(adjective)
    preposition = _best_preposition(verb)
    clause = verb.child("ccomp")
    if clause and _completes(clause, verb, preposition):
        return Complement(clause)
    if preposition:
        return Complement(object_of(preposition), (preposition,))
    for word in verb.children_as("xcomp", "advcl", "npadvmod", "prep", "advmod"):
        is_own_clause = (word.dep == "advcl" and word.child(*SUBJECTS)) or _gives_a_cause(word)
        if (
            word.index > verb.index
            and word.lower not in verb.lexicon.discourse_adverbs
            and not is_own_clause
        ):
            clause = word.child("pcomp")
            return (
                Complement(clause, (word,)) if clause and clause.pos in VERBS else Complement(word)
            )
    return Complement(None)


def _through_object(direct: Token, subject: Token) -> Complement:
    """Some objects are part of the predicate: "has an effect on", "is a barrier to"."""
    lexicon = direct.lexicon
    verb, onward = direct.head, _beyond(direct)
    if onward is None or direct.child("conj"):
        return Complement(direct)
    preposition = onward.through[-1].lower
    leads_on = (
        (direct.lemma in lexicon.light_nouns and not direct.child("compound"))
        or f"{verb.lemma} {preposition}" in lexicon.supplying
        or (direct.dep == "attr" and subject.pos == "NOUN" and preposition not in lexicon.of)
    )
    return onward if leads_on else Complement(direct)


def _beyond(word: Token) -> Complement | None:
    """The noun in "responsible for safety" or "an effect on patients"."""
    for preposition in (*word.children_as("prep"), *word.head.children_as("prep")):
        noun = object_of(preposition)
        if noun and preposition.index == word.index + 1 and not is_time(noun):
            return Complement(noun, (word, preposition))
    return None


def _completes(clause: Token, verb: Token, preposition: Token | None) -> bool:
    if is_speech_verb(verb):
        return True
    if verb.lemma in verb.lexicon.factual_verbs:
        return clause.index > verb.index
    if clause.index < verb.index:
        # "Prices will rise, the bank warned."
        return all(child.index < verb.index or child.dep == "punct" for child in verb.children)
    # In "prices rose, wages fell", the second clause is a statement of its own.
    is_spliced = any(c.text == "," and verb.index < c.index < clause.index for c in verb.children)
    return not is_spliced and (preposition is None or preposition.index > clause.index)


def _best_preposition(verb: Token) -> Token | None:
    """The agent, or else the first after the verb that does not give the time."""
    ranked = [
        ((is_time(noun), word.dep != "agent", word.index < verb.index, word.index), word)
        for word in verb.children_as("prep", "agent", "dative")
        if (noun := object_of(word))
        and not _gives_a_cause(word)
        and (word.index > verb.index or noun.lower in verb.lexicon.relatives)
    ]
    return min(ranked, key=lambda choice: choice[0])[1] if ranked else None


def _gives_a_cause(word: Token) -> bool:
    is_cause = word.lexicon.clause_marks.get(preposition_text(word)) == "cause"
    return is_cause and word.head.lemma != word.lexicon.be


def complements_of(
    chain: list[Token], subject: Token, entities: PhraseEntities
) -> list[Complement]:
    """The main complement, and the names beside it, which would otherwise make no edge.

    A bare common noun gives way to such a name: "got approval from Norvik" is about Norvik.
    """
    main = _main_complement(chain, subject)
    named = list(_named_complements(chain[-1], main, entities))
    if repeated := _repeated(main):
        return [main, *repeated, *named]
    if not named or main.head is None:
        return named or [main]
    entity = entities.about(main.head)
    leads_on = named[0].through[-1].lower in subject.lexicon.of
    says_more = entity and (entity.proper or (" " in entity.name and not leads_on))
    return [main, *named] if says_more or main.head.child("conj") else named


def _repeated(main: Complement) -> list[Complement]:
    """The second complement in "complies with R155 but not with R156"."""
    return [
        Complement(noun, (again,))
        for preposition in main.through[:1]
        for again in preposition.children_as("conj")
        if again.pos == "ADP" and len(main.through) == 1 and (noun := object_of(again))
    ]


def _named_complements(
    verb: Token, main: Complement, entities: PhraseEntities
) -> Iterator[Complement]:
    lexicon = verb.lexicon
    first = main.through[0] if len(main.through) > 1 else None if main.through else main.head
    if first and (first.pos in VERBS or first.index < verb.index):
        return
    is_office = first is not None and first.lemma in lexicon.person_nouns
    holders = (
        [verb, first]
        if first and (is_office or first.dep == "attr" or not entities.names.at(first))
        else [verb]
    )
    for holder in holders:
        for preposition in holder.children_as("prep", "agent", "dative"):
            noun = object_of(preposition)
            if not noun or noun is main.head or entities.names.at(preposition):
                continue
            if preposition.index < verb.index or not entities.is_named(noun):
                continue
            is_aside = is_set_off(preposition) and preposition.dep == "prep"
            is_place = preposition.lower in lexicon.place_prepositions
            if gives_examples(preposition) or (is_aside and not is_place):
                continue
            if first is None:
                if preposition.lower not in lexicon.of or not main.through:
                    yield Complement(noun, (preposition,))
            elif first.index < preposition.index and semantic_head(first) is not noun:
                yield Complement(noun, (first, preposition))
                if holder is first:
                    break
