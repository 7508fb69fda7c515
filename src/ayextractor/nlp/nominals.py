"""The statements that noun phrases make without a verb: appositions, examples, owners, places."""

from collections.abc import Iterator
from dataclasses import replace

from ayextractor.nlp.clauses import conjunct_phrases, lead_in
from ayextractor.nlp.entities import PhraseEntities, semantic_head
from ayextractor.nlp.modality import is_in_question
from ayextractor.nlp.name_types import is_person_noun, noun_type
from ayextractor.nlp.phrases import (
    Phrase,
    conjuncts,
    first_token,
    gives_examples,
    is_set_off,
    noun_phrase,
    object_of,
    preposition_words,
    up_to,
)
from ayextractor.nlp.statements import Statement
from ayextractor.nlp.syntax import NOUNS, SUBJECTS, Sentence, Token, position
from ayextractor.nlp.verbs import copula_for, copular_form

_BELONGINGS = (
    ("location", "location"),
    ("organization", "location"),
    ("person", "organization"),
    ("event", "location"),
)


def nominal_statements(sentence: Sentence, entities: PhraseEntities) -> Iterator[Statement]:
    for token in sentence.tokens:
        if token.is_root or (token.head.pos not in NOUNS and not entities.names.at(token.head)):
            continue
        if is_in_question(token):
            continue
        if token.dep == "appos" or (token.dep == "nmod" and token.index > token.head.index):
            yield from _appositions(token, entities)
        elif token.dep == "compound":
            yield from _title(token, entities)
        elif token.dep == "prep":
            yield from _examples(token, entities)
            yield from _place(token, entities)
            yield from _fragment(token, entities)
        elif token.dep in ("amod", "acl") and token.pos == "ADJ" and token.index > token.head.index:
            yield from _adjective(token, entities)
        elif token.dep == "poss":
            yield from _possessive(token, entities)


def _is_a(name: Phrase, role: Phrase, entities: PhraseEntities) -> Iterator[Statement]:
    """From "Ada, director of Norvik" both what Ada is and her link to Norvik."""
    lexicon = name.head.lexicon
    anchor = max(name.head, role.head, key=lambda head: head.index)
    statement = Statement(anchor, "apposition", name, [], role, lexicon.be, lexicon.copulas[0])
    for preposition in role.head.children_as("prep"):
        noun = object_of(preposition)
        if noun and noun in role.tokens and entities.is_named(noun):
            through = (role.head, preposition)
            yield replace(
                statement,
                predicate=lead_in(through),
                object=noun_phrase(noun),
                verb=copular_form(*through),
            )
            return
    if owner := _owner(role.head, entities):
        verb = f"{lexicon.be} {role.head.lemma} {min(lexicon.of)}"
        statement = replace(statement, object=Phrase(owner, role.tokens), verb=verb)
    yield statement


def _owner(role: Token, entities: PhraseEntities) -> Token | None:
    """The name in "Norvik's rival" or "Norvik director"."""
    for word in role.children_as("poss", "compound", "amod", "nmod"):
        name = entities.called(word) if word.index < role.index else None
        if name and name.proper:
            is_post = name.entity_type == "organization" and role.lemma in role.lexicon.person_nouns
            is_own = word.dep == "poss" and role.lemma not in role.lexicon.general_nouns
            return word if is_own or is_post else None
    return None


def _appositions(second: Token, entities: PhraseEntities) -> Iterator[Statement]:
    """Only a name beside a description: two names or two nouns are as often a list."""
    first = second.head
    name, role = (first, second) if entities.names.at(first) else (second, first)
    if second.index < first.index:
        return
    if not entities.names.at(name):
        yield from _definition(first, second)
        return
    opening = first_token(second)
    if {opening.lower, opening.word_before} & {";", ":", "(", "!", "?"}:
        return
    if entities.names.at(role):
        yield from _region(first, second, entities)
        return
    is_person = role.lemma in second.lexicon.person_nouns
    is_described = semantic_head(role).pos == "NOUN" and (
        is_person or role.child("prep", "poss", "det")
    )
    if not is_described or (role is second and not is_set_off(second)):
        return
    if not _may_describe(role, name, entities):
        return
    if role.is_plural and role is first and not name.is_plural and not name.child("conj"):
        return
    description = noun_phrase(role)
    if role is first:
        description = up_to(description, opening.index - 1)
    for member in conjuncts(name) if role is first and role.is_plural else [name]:
        yield from _is_a(noun_phrase(member), description, entities)


def _definition(term: Token, kind: Token) -> Iterator[Statement]:
    """As in "metformin, a biguanide, is used": a bare subject, and a class between commas."""
    lexicon, description = term.lexicon, noun_phrase(kind)
    is_class = first_token(kind).lower in lexicon.indefinite
    is_closed = description.tokens[-1].word_after in (",", ".")
    is_term = term.pos in NOUNS and not term.child("det", "conj", "prep") and not term.is_plural
    if is_term and is_class and is_closed and is_set_off(kind) and not kind.child("conj"):
        subject = up_to(noun_phrase(term), term.index)
        yield Statement(
            kind, "apposition", subject, [], description, lexicon.be, lexicon.copulas[0]
        )


def _fragment(preposition: Token, entities: PhraseEntities) -> Iterator[Statement]:
    """A note with no verb: "$1m donation from Acme"."""
    noun, name, lexicon = preposition.head, object_of(preposition), preposition.lexicon
    is_note = noun.is_root and preposition.lower not in lexicon.of | lexicon.loose_prepositions
    if is_note and name and entities.names.at(name) and not entities.names.at(noun):
        yield _is_at(preposition, name, copular_form(preposition))


def _is_at(preposition: Token, noun: Token, verb: str) -> Statement:
    subject = up_to(noun_phrase(preposition.head), preposition.index - 1)
    target, copula = noun_phrase(noun), noun.lexicon.copulas[0]
    return Statement(preposition, "apposition", subject, [preposition], target, verb, copula)


def _may_describe(role: Token, name: Token, entities: PhraseEntities) -> bool:
    """The parser also sees an apposition in a list, and where two clauses meet."""
    lexicon, named = role.lexicon, entities.names.at(name)
    noun = semantic_head(role).lemma
    second = max(role, name, key=position)
    if named is None or first_token(name).lower in lexicon.indefinite:
        return False
    if is_set_off(second):
        following = noun_phrase(second).tokens[-1].word_after
        if following.isalpha() and second.head.dep not in SUBJECTS and not second.child("conj"):
            return False
    elif role.index < name.index:
        is_kind = noun_type(noun, lexicon) or not lexicon.head_initial
        between = role.sentence.tokens[role.index + 1 : first_token(name).index]
        if not is_kind or any(word.pos not in ("ADJ", "PUNCT") for word in between):
            return False
    if named.entity_type == "location" and noun_type(noun, lexicon) in ("person", "organization"):
        return False
    if named.entity_type == "person" and not is_person_noun(noun, lexicon):
        is_classed = first_token(role).lower in lexicon.indefinite
        return role is second and (is_classed or _owner(role, entities) is not None)
    if role is not second:
        is_listed = not role.is_plural and is_set_off(name) and name.child("cc")
        return not (name.child("conj") and (is_listed or name.child("det")))
    return not (role.child("conj") and name.dep in ("pobj", "dobj", "conj"))


def _region(place: Token, region: Token, entities: PhraseEntities) -> Iterator[Statement]:
    """As in "Des Moines, Washington", unless more places follow in a list."""
    names, lexicon = (entities.names.at(place), entities.names.at(region)), place.lexicon
    are_places = names[0] is not names[1] and all(n and n.entity_type == "location" for n in names)
    is_listed = region.child("conj", "appos", "cc", "det") or place.child("conj")
    if are_places and not is_listed and place.dep not in ("conj", "appos") and is_set_off(region):
        near, far = noun_phrase(place), noun_phrase(region)
        implied = f"{lexicon.copulas[0]} {lexicon.within}"
        yield Statement(region, "apposition", near, [], far, lexicon.located, implied)


def _title(role: Token, entities: PhraseEntities) -> Iterator[Statement]:
    """As in "the engineer Ada Byrne"."""
    name = entities.names.at(role.head)
    is_noun = role.pos == "NOUN" or role.lemma in role.lexicon.person_nouns
    if not name or role.end > name.start or not is_noun:
        return
    lexicon = role.lexicon
    is_role = noun_type(role.lemma, lexicon) is not None
    if name.entity_type == "person":
        is_role = is_person_noun(role.lemma, lexicon)
    # "A candidate Director" is anyone who wants that office.
    is_role = is_role and not role.head.has(lexicon.indefinite, "det")
    if is_role and not entities.names.at(role) and not name.name.isupper():
        tokens = noun_phrase(role.head).tokens
        subject = Phrase(role.head, [t for t in tokens if name.start <= t.start < name.end])
        description = Phrase(role, [token for token in tokens if token.index <= role.index])
        others = conjuncts(role.head)[1:] if role.is_plural else []
        for member in (subject, *(noun_phrase(other) for other in others)):
            yield from _is_a(member, description, entities)


def _place(preposition: Token, entities: PhraseEntities) -> Iterator[Statement]:
    """As in "Henry Wood Hall in Glasgow"."""
    lexicon, noun = preposition.lexicon, object_of(preposition)
    if noun is None or preposition.lower not in lexicon.place_prepositions | lexicon.of:
        return
    thing, place = entities.names.at(preposition.head), entities.names.at(noun)
    if not thing or not place or thing is place or is_set_off(preposition):
        return
    is_office = preposition.head.lemma in lexicon.person_nouns
    is_route = thing.entity_type == "location" and preposition.lower not in (lexicon.within, "dans")
    is_within = preposition.lower == lexicon.within and place.entity_type == "location"
    is_housed = is_within and thing.entity_type != "person" and " " in thing.name
    belongs = is_housed or (thing.entity_type, place.entity_type) in _BELONGINGS
    if belongs and not (is_office or is_route):
        verb = lexicon.located if place.entity_type == "location" else copular_form(preposition)
        yield _is_at(preposition, noun, verb)


def _adjective(adjective: Token, entities: PhraseEntities) -> Iterator[Statement]:
    """As in "a body responsible for safety"."""
    lexicon, preposition = adjective.lexicon, adjective.child("prep")
    noun = object_of(preposition) if preposition else None
    if preposition is None or noun is None or adjective.child("neg"):
        return
    if preposition.lower == lexicon.agent_preposition or preposition.index != adjective.index + 1:
        return
    through = (adjective, preposition)
    subject = up_to(noun_phrase(adjective.head), first_token(adjective).index - 1)
    verb = copular_form(*through)
    predicate, copula = lead_in(through), copula_for(adjective.head)
    for member in conjunct_phrases(noun, entities):
        yield Statement(adjective, "participle", subject, predicate, member, verb, copula)


def _examples(preposition: Token, entities: PhraseEntities) -> Iterator[Statement]:
    words = preposition_words(preposition)
    first = object_of(preposition)
    if first is None or not gives_examples(preposition):
        return
    kind = up_to(noun_phrase(preposition.head), words[0].index - 1)
    for member in conjunct_phrases(first, entities):
        yield Statement(preposition, "apposition", kind, words, member, preposition.lexicon.include)


def _possessive(owner: Token, entities: PhraseEntities) -> Iterator[Statement]:
    """Only a person or a named product gives a claim: "Holt's nephew", but not "Holt's hat"."""
    lexicon, held = owner.lexicon, owner.head
    name, held_name = entities.names.at(owner), entities.names.at(held)
    if name is None or name is held_name or name.entity_type == "location":
        return
    is_product = held_name and held_name.entity_type == "technology"
    if held.dep in ("appos", "poss") or not (is_product or held.lemma in lexicon.person_nouns):
        return
    owner_tokens = owner.subtree()
    subject = Phrase(owner, [token for token in owner_tokens if token.dep != "case"])
    if tokens := owner.sentence.tokens[owner_tokens[-1].index + 1 : held.index + 1]:
        verb, implied = lexicon.have
        verb = verb if held_name else f"{verb} {held.lemma}"
        yield Statement(held, "possessive", subject, [], Phrase(held, tokens), verb, implied)
