"""The statements that noun phrases make without a verb: appositions, examples, owners, places."""

from collections.abc import Iterator
from dataclasses import replace

from ayextractor.nlp.clauses import lead_in, split
from ayextractor.nlp.entities import PhraseEntities, content_of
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
from ayextractor.nlp.stance import is_asked
from ayextractor.nlp.statements import Statement
from ayextractor.nlp.syntax import NOUNS, SUBJECTS, Sentence, Token, position
from ayextractor.nlp.verbs import copula_for, leading_words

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
        if is_asked(token, sentence):
            continue
        if token.dep == "appos" or (token.dep == "nmod" and token.index > token.head.index):
            yield from _appositions(token, sentence, entities)
        elif token.dep == "compound":
            yield from _title(token, sentence, entities)
        elif token.dep == "prep":
            yield from _examples(token, sentence, entities)
            yield from _place(token, sentence, entities)
            yield from _fragment(token, sentence, entities)
        elif token.dep in ("amod", "acl") and token.pos == "ADJ" and token.index > token.head.index:
            yield from _adjective(token, sentence, entities)
        elif token.dep == "poss":
            yield from _possessive(token, sentence, entities)


def _is_a(
    name: Phrase, role: Phrase, sentence: Sentence, entities: PhraseEntities
) -> Iterator[Statement]:
    """From "Ada, director of Norvik" both what Ada is and her link to Norvik."""
    lexicon = sentence.lexicon
    anchor = max(name.head, role.head, key=lambda head: head.index)
    statement = Statement(anchor, "apposition", name, [], role, lexicon.be, lexicon.copulas[0])
    for preposition in role.head.children_as("prep"):
        noun = object_of(preposition)
        if noun and noun in role.tokens and entities.is_named(noun, sentence):
            through = (role.head, preposition)
            yield replace(
                statement,
                predicate=lead_in(through, sentence),
                object=noun_phrase(noun, sentence),
                verb=" ".join([lexicon.be, *leading_words(through, lexicon)]),
            )
            return
    if owner := _owner(role.head, sentence, entities):
        verb = f"{lexicon.be} {role.head.lemma} {min(lexicon.of)}"
        statement = replace(statement, object=Phrase(owner, role.tokens), verb=verb)
    yield statement


def _owner(role: Token, sentence: Sentence, entities: PhraseEntities) -> Token | None:
    """The name in "Norvik's rival" or "Norvik director"."""
    for word in role.children_as("poss", "compound", "amod", "nmod"):
        name = entities.called(word, sentence) if word.index < role.index else None
        if name and name.proper:
            is_post = (
                name.entity_type == "organization" and role.lemma in sentence.lexicon.person_nouns
            )
            is_own = word.dep == "poss" and role.lemma not in sentence.lexicon.general_nouns
            return word if is_own or is_post else None
    return None


def _appositions(
    second: Token, sentence: Sentence, entities: PhraseEntities
) -> Iterator[Statement]:
    """Only a name beside a description: two names or two nouns are as often a list."""
    lexicon, first = sentence.lexicon, second.head
    name, role = (first, second) if entities.names.at(first) else (second, first)
    if second.index < first.index:
        return
    if not entities.names.at(name):
        yield from _definition(first, second, sentence)
        return
    opening = first_token(second)
    if {opening.lower, sentence.word_at(opening.index - 1)} & {";", ":", "(", "!", "?"}:
        return
    if entities.names.at(role):
        yield from _region(first, second, sentence, entities)
        return
    is_person = role.lemma in lexicon.person_nouns
    is_described = content_of(role, lexicon).pos == "NOUN" and (
        is_person or role.child("prep", "poss", "det")
    )
    if not is_described or (role is second and not is_set_off(second, sentence)):
        return
    if not _may_describe(role, name, sentence, entities):
        return
    if role.is_plural and role is first and not name.is_plural and not name.child("conj"):
        return
    description = noun_phrase(role, sentence)
    if role is first:
        description = up_to(description, opening.index - 1)
    for member in conjuncts(name) if role is first and role.is_plural else [name]:
        yield from _is_a(noun_phrase(member, sentence), description, sentence, entities)


def _definition(term: Token, kind: Token, sentence: Sentence) -> Iterator[Statement]:
    """As in "metformin, a biguanide, is used": a bare subject, and a class between commas."""
    lexicon, description = sentence.lexicon, noun_phrase(kind, sentence)
    is_class = first_token(kind).lower in lexicon.articles - lexicon.definite
    is_closed = sentence.word_at(description.tokens[-1].index + 1) in (",", ".")
    is_term = term.pos in NOUNS and not term.child("det", "conj", "prep") and not term.is_plural
    if is_term and is_class and is_closed and is_set_off(kind, sentence) and not kind.child("conj"):
        subject = up_to(noun_phrase(term, sentence), term.index)
        yield Statement(
            kind, "apposition", subject, [], description, lexicon.be, lexicon.copulas[0]
        )


def _fragment(
    preposition: Token, sentence: Sentence, entities: PhraseEntities
) -> Iterator[Statement]:
    """A note with no verb: "$1m donation from Acme"."""
    noun, name, lexicon = preposition.head, object_of(preposition), sentence.lexicon
    is_named = name and entities.names.at(name) and not entities.names.at(noun)
    if (
        name
        and is_named
        and noun.is_root
        and preposition.lower not in lexicon.of | lexicon.loose_prepositions
    ):
        subject = up_to(noun_phrase(noun, sentence), preposition.index - 1)
        verb = " ".join([lexicon.be, *leading_words([preposition], lexicon)])
        target = noun_phrase(name, sentence)
        yield Statement(
            preposition, "apposition", subject, [preposition], target, verb, lexicon.copulas[0]
        )


def _may_describe(role: Token, name: Token, sentence: Sentence, entities: PhraseEntities) -> bool:
    """The model also sees an apposition in a list, and where two clauses meet."""
    lexicon, named = sentence.lexicon, entities.names.at(name)
    noun = content_of(role, lexicon).lemma
    indefinite = lexicon.articles - lexicon.definite
    second = max(role, name, key=position)
    if named is None or sentence.word_at(first_token(name).index) in indefinite:
        return False
    if is_set_off(second, sentence):
        following = sentence.word_at(noun_phrase(second, sentence).tokens[-1].index + 1)
        if following.isalpha() and second.head.dep not in SUBJECTS and not second.child("conj"):
            return False
    elif role.index < name.index:
        is_kind = noun_type(noun, lexicon) or not lexicon.head_first
        between = sentence.tokens[role.index + 1 : first_token(name).index]
        if not is_kind or any(word.pos not in ("ADJ", "PUNCT") for word in between):
            return False
    if named.entity_type == "location" and noun_type(noun, lexicon) in ("person", "organization"):
        return False
    if named.entity_type == "person" and not is_person_noun(noun, lexicon):
        is_classed = sentence.word_at(first_token(role).index) in indefinite
        return role is second and (is_classed or _owner(role, sentence, entities) is not None)
    if role is not second:
        is_listed = not role.is_plural and is_set_off(name, sentence) and name.child("cc")
        return not (name.child("conj") and (is_listed or name.child("det")))
    return not (role.child("conj") and name.dep in ("pobj", "dobj", "conj"))


def _region(
    place: Token, region: Token, sentence: Sentence, entities: PhraseEntities
) -> Iterator[Statement]:
    """As in "Des Moines, Washington", unless more places follow in a list."""
    names, lexicon = (entities.names.at(place), entities.names.at(region)), sentence.lexicon
    are_places = names[0] is not names[1] and all(n and n.entity_type == "location" for n in names)
    is_listed = region.child("conj", "appos", "cc", "det") or place.child("conj")
    if (
        are_places
        and not is_listed
        and place.dep not in ("conj", "appos")
        and is_set_off(region, sentence)
    ):
        near, far = noun_phrase(place, sentence), noun_phrase(region, sentence)
        implied = f"{lexicon.copulas[0]} {lexicon.within}"
        yield Statement(region, "apposition", near, [], far, lexicon.located, implied)


def _title(role: Token, sentence: Sentence, entities: PhraseEntities) -> Iterator[Statement]:
    """As in "the engineer Ada Byrne"."""
    name = entities.names.at(role.head)
    is_noun = role.pos == "NOUN" or role.lemma in sentence.lexicon.person_nouns
    if not name or role.end > name.start or not is_noun:
        return
    lexicon = sentence.lexicon
    is_role = noun_type(role.lemma, lexicon) is not None
    if name.entity_type == "person":
        is_role = is_person_noun(role.lemma, lexicon)
    indefinite = lexicon.articles - lexicon.definite
    # "A candidate Director" is anyone who wants that office.
    is_role = is_role and not any(word.lower in indefinite for word in role.head.children_as("det"))
    if is_role and not entities.names.at(role) and not name.name.isupper():
        tokens = noun_phrase(role.head, sentence).tokens
        subject = Phrase(role.head, [t for t in tokens if name.start <= t.start < name.end])
        description = Phrase(role, [token for token in tokens if token.index <= role.index])
        others = conjuncts(role.head)[1:] if role.is_plural else []
        for member in (subject, *(noun_phrase(other, sentence) for other in others)):
            yield from _is_a(member, description, sentence, entities)


def _place(preposition: Token, sentence: Sentence, entities: PhraseEntities) -> Iterator[Statement]:
    """As in "Henry Wood Hall in Glasgow"."""
    lexicon, noun = sentence.lexicon, object_of(preposition)
    if noun is None or preposition.lower not in lexicon.place_prepositions | lexicon.of:
        return
    thing, place = entities.names.at(preposition.head), entities.names.at(noun)
    if not thing or not place or thing is place or is_set_off(preposition, sentence):
        return
    is_office = preposition.head.lemma in lexicon.person_nouns
    is_route = thing.entity_type == "location" and preposition.lower not in (lexicon.within, "dans")
    is_within = preposition.lower == lexicon.within and place.entity_type == "location"
    is_housed = is_within and thing.entity_type != "person" and " " in thing.name
    belongs = is_housed or (thing.entity_type, place.entity_type) in _BELONGINGS
    if belongs and not (is_office or is_route):
        verb = " ".join([lexicon.be, *leading_words([preposition], lexicon)])
        yield Statement(
            preposition,
            "apposition",
            up_to(noun_phrase(preposition.head, sentence), preposition.index - 1),
            [preposition],
            noun_phrase(noun, sentence),
            lexicon.located if place.entity_type == "location" else verb,
            lexicon.copulas[0],
        )


def _adjective(
    adjective: Token, sentence: Sentence, entities: PhraseEntities
) -> Iterator[Statement]:
    """As in "a body responsible for safety"."""
    lexicon, preposition = sentence.lexicon, adjective.child("prep")
    noun = object_of(preposition) if preposition else None
    if preposition is None or noun is None or adjective.child("neg"):
        return
    if preposition.lower == lexicon.agent_preposition or preposition.index != adjective.index + 1:
        return
    through = (adjective, preposition)
    subject = up_to(noun_phrase(adjective.head, sentence), first_token(adjective).index - 1)
    verb = " ".join([lexicon.be, *leading_words(through, lexicon)])
    predicate, copula = lead_in(through, sentence), copula_for(adjective.head, sentence)
    for member in split(noun, sentence, entities):
        yield Statement(adjective, "participle", subject, predicate, member, verb, copula)


def _examples(
    preposition: Token, sentence: Sentence, entities: PhraseEntities
) -> Iterator[Statement]:
    lexicon, words = sentence.lexicon, preposition_words(preposition)
    first = object_of(preposition)
    if first is None or not gives_examples(preposition, lexicon):
        return
    kind = up_to(noun_phrase(preposition.head, sentence), words[0].index - 1)
    for member in split(first, sentence, entities):
        yield Statement(preposition, "apposition", kind, words, member, lexicon.include)


def _possessive(owner: Token, sentence: Sentence, entities: PhraseEntities) -> Iterator[Statement]:
    """People and named products: a nephew is worth a claim, a cold or a hat is not."""
    lexicon, held = sentence.lexicon, owner.head
    name, held_name = entities.names.at(owner), entities.names.at(held)
    if name is None or name is held_name or name.entity_type == "location":
        return
    is_product = held_name and held_name.entity_type == "technology"
    if held.dep in ("appos", "poss") or not (is_product or held.lemma in lexicon.person_nouns):
        return
    owner_tokens = owner.subtree()
    subject = Phrase(owner, [token for token in owner_tokens if token.dep != "case"])
    if tokens := sentence.tokens[owner_tokens[-1].index + 1 : held.index + 1]:
        verb, implied = lexicon.have
        verb = verb if held_name else f"{verb} {held.lemma}"
        yield Statement(held, "possessive", subject, [], Phrase(held, tokens), verb, implied)
