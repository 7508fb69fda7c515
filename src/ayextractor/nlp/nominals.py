"""The statements that noun phrases make without a verb: appositions, examples and possessives."""

from collections.abc import Iterator

from ayextractor.nlp.clauses import split
from ayextractor.nlp.entities import Entities
from ayextractor.nlp.phrases import (
    Phrase,
    conjuncts,
    is_set_off,
    noun_phrase,
    object_of,
    preposition_words,
)
from ayextractor.nlp.stance import is_asked
from ayextractor.nlp.statements import Statement
from ayextractor.nlp.syntax import NOUNS, Sentence, Token


def nominal_statements(sentence: Sentence, entities: Entities) -> Iterator[Statement]:
    for token in sentence.tokens:
        if token.head.pos not in NOUNS or token.is_root:
            continue
        if token.dep == "appos" and not is_asked(token, sentence):
            yield from _appositions(token, sentence, entities)
        elif token.dep == "prep":
            yield from _examples(token, sentence, entities)
        elif token.dep == "poss":
            yield from _possessive(token, sentence, entities)


def _appositions(second: Token, sentence: Sentence, entities: Entities) -> Iterator[Statement]:
    """Only a name beside a description: two names or two nouns are as often a list."""
    lexicon, first = sentence.lexicon, second.head
    name, role = (first, second) if entities.names.at(first) else (second, first)
    if not entities.names.at(name) or entities.names.at(role) or role.pos != "NOUN":
        return
    opener = sentence.word_at(second.subtree()[0].index - 1)
    if opener in (";", ":", "(") or second.index < first.index:
        return
    is_described = role.child("det", "poss", "prep") or role.lemma in lexicon.person_nouns
    if not is_described or (role is second and not is_set_off(second, sentence)):
        return
    description = noun_phrase(role, sentence)
    if role is first:
        start = second.subtree()[0].index
        description = Phrase(role, [t for t in description.tokens if t.index < start] or [role])
    for member in conjuncts(name) if role is first and role.is_plural else [name]:
        subject = noun_phrase(member, sentence)
        statement = Statement(
            second, "apposition", subject, [], description, lexicon.be, lexicon.implied_be[0]
        )
        yield _role_link(statement, sentence, entities) or statement


def _role_link(statement: Statement, sentence: Sentence, entities: Entities) -> Statement | None:
    """From "Ada, director of Norvik" the link to Norvik, which says more than "director"."""
    assert statement.object
    role = statement.object.head
    for preposition in role.children_as("prep"):
        noun = object_of(preposition)
        if noun and noun is not statement.subject.head and entities.is_named(noun, sentence):
            words = preposition_words(preposition)
            return Statement(
                statement.anchor,
                "apposition",
                statement.subject,
                [token for token in statement.object.tokens if token.index <= role.index] + words,
                noun_phrase(noun, sentence),
                " ".join([statement.verb, role.lemma, *(word.lemma for word in words)]),
                statement.implied,
            )
    return None


def _examples(preposition: Token, sentence: Sentence, entities: Entities) -> Iterator[Statement]:
    lexicon, words = sentence.lexicon, preposition_words(preposition)
    first = object_of(preposition)
    if first is None or " ".join(word.lower for word in words) not in lexicon.examples:
        return
    kind = preposition.head
    tokens = [t for t in noun_phrase(kind, sentence).tokens if t.index <= kind.index]
    for member in split(first, sentence, entities):
        yield Statement(preposition, "apposition", Phrase(kind, tokens), words, member, "include")


def _possessive(owner: Token, sentence: Sentence, entities: Entities) -> Iterator[Statement]:
    """Only people: that Scrooge has a nephew is a fact, that he has a hand is not."""
    lexicon, role = sentence.lexicon, owner.head
    if role.lemma not in lexicon.person_nouns or not entities.names.at(owner):
        return
    if entities.names.at(role) is entities.names.at(owner):
        return
    subject = [token for token in owner.subtree() if token.dep != "case"]
    held = sentence.tokens[owner.subtree()[-1].index + 1 : role.index + 1]
    if held:
        verb, implied = lexicon.have
        yield Statement(
            role, "possessive", Phrase(owner, subject), [], Phrase(role, held), verb, implied
        )
