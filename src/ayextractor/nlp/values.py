"""The measured value that a statement gives its subject."""

from ayextractor.core.models import Quantity
from ayextractor.nlp.phrases import complement_of, object_of, spell
from ayextractor.nlp.quantities import read_quantity
from ayextractor.nlp.statements import Statement
from ayextractor.nlp.syntax import NOUNS, Sentence, Token

_MEASURE_ROLES = ("nummod", "quantmod", "nmod", "compound", "advmod")
_DURATION_MARKS = ("for", "pendant", "durant")


def value_of(statement: Statement, sentence: Sentence) -> Quantity | None:
    """The object itself ("costs $3"), its complement ("a length of 5 km"), or a measure after it."""
    if statement.object is None:
        return None
    lexicon, head = sentence.lexicon, statement.object.head
    attribute = statement.verb
    if attribute.split()[0] == lexicon.be and len(statement.predicate) and _is_copular(statement):
        attribute = _noun_name(statement.subject.head, sentence)
    elif attribute == lexicon.have[0]:
        attribute = head.lower
    if head.pos == "ADJ" and (extent := head.child("npadvmod")):
        return _read(extent, head.lemma, sentence)
    if value := _read(head, attribute, sentence):
        return value
    inner = complement_of(head, lexicon)
    if inner and _is_measure(inner, sentence):
        return _read(inner, _noun_name(head, sentence), sentence)
    for name, qualifier in statement.qualifiers:
        noun = object_of(qualifier.head)
        if noun and name != "time" and _is_measure(noun, sentence):
            return _read(noun, f"{statement.verb} {_noun_name(head, sentence)} {name}", sentence)
    return None


def _is_copular(statement: Statement) -> bool:
    return " " not in statement.verb and statement.subject.head.pos == "NOUN"


def _is_measure(head: Token, sentence: Sentence) -> bool:
    lexicon = sentence.lexicon
    return head.pos == "NUM" or head.lemma in lexicon.units or head.lemma in lexicon.time_nouns


def _noun_name(noun: Token, sentence: Sentence) -> str:
    words = [*noun.children_as("compound", "amod"), noun]
    return spell(sorted(words, key=lambda word: word.index), sentence).lower()


def _read(head: Token, attribute: str, sentence: Sentence) -> Quantity | None:
    lexicon = sentence.lexicon
    number = head if head.pos == "NUM" else head.child("nummod")
    if number is None or number.index > head.index or head.pos not in ("NUM", "SYM", *NOUNS):
        return None
    is_unit = head.lemma in lexicon.units or head.lemma in lexicon.time_nouns
    if head.lower in lexicon.months or head.lemma in lexicon.apparatus or head.lower == "o'clock":
        return None
    if number.lower in lexicon.function_words and not is_unit:
        return None
    if head is number and (number.entity in ("DATE", "TIME") or complement_of(head, lexicon)):
        return None
    figures = [number, *(t for c in number.children_as(*_MEASURE_ROLES) for t in c.subtree())]
    figures += [word for word in head.children_as("nummod", "nmod") if word.index < head.index]
    first = min(token.index for token in figures)
    written = spell([*sentence.tokens[first : number.index + 1]], sentence)
    unit = sentence.tokens[number.index + 1 : head.index + 1]
    return read_quantity(
        spell(sentence.tokens[first : head.index + 1], sentence) if unit else written,
        attribute,
        sentence.language,
    )
