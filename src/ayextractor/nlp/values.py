"""The measured value that a statement gives its subject."""

from ayextractor.core.models import Quantity
from ayextractor.nlp.mentions import CODES
from ayextractor.nlp.phrases import complement_of, detokenize, first_token, object_of
from ayextractor.nlp.quantities import CURRENCIES, is_year, read_quantity
from ayextractor.nlp.statements import Statement
from ayextractor.nlp.syntax import NOUNS, Token, position

_FIGURE_ROLES = ("nummod", "quantmod", "nmod", "compound", "advmod")


def value_of(statement: Statement) -> Quantity | None:
    """Read "costs $3", "is 5 km long", "has a length of 5 km" or "cut prices by 5%"."""
    if statement.object is None or statement.governor is None:
        return None
    lexicon, head = statement.anchor.lexicon, statement.object.head
    if statement.anchor.lower == "used" and statement.governor is not statement.anchor:
        return None  # It used to be so.
    # In "invested $3 million in Calder", the amount is part of the predicate.
    for noun in [word for word in statement.predicate if word.dep in ("dobj", "attr")]:
        if value := _read(noun, noun.head.lemma) or _read_of(noun):
            return value
    if any(word.lower in lexicon.between for word in statement.through):
        return None
    if head.pos == "ADJ" and (extent := head.child("npadvmod")):
        return _read(extent, head.lemma)
    if value := _read(head, _attribute(statement, head)):
        return value
    if value := _read_of(head):
        return value
    for name, qualifier in statement.qualifiers:
        if name == "manner" and qualifier.head.lemma in lexicon.units:
            # "rose 4% in Stockholm"
            return _read(qualifier.head, statement.anchor.lemma)
        extent = object_of(qualifier.head)
        if extent and name != "time" and head.pos in NOUNS and _is_measure(extent):
            value = _read(extent, f"{statement.verb} {_noun_name(head)} {name}")
            return value if value and value.unit else None
    return None


def _read_of(noun: Token) -> Quantity | None:
    extent = complement_of(noun)
    if extent and _is_measure(extent):
        return _read(extent, _noun_name(noun))
    return None


def _attribute(statement: Statement, value: Token) -> str:
    """What is measured: the subject of "is", the thing that one "has", or else the verb."""
    lexicon, subject = value.lexicon, statement.subject.head
    last = statement.verb.split()[-1]
    if last == lexicon.be and subject.pos == "NOUN":
        return _noun_name(subject)
    if last == lexicon.have[0] and not _is_measure(value):
        return value.lower
    return statement.verb


def _is_measure(head: Token) -> bool:
    return (
        head.pos == "NUM"
        or head.lemma in head.lexicon.units
        or head.lemma in head.lexicon.time_nouns
    )


def _noun_name(noun: Token) -> str:
    words = [*noun.children_as("compound", "amod"), noun]
    return detokenize(sorted(words, key=position)).lower()


def _read(head: Token, attribute: str) -> Quantity | None:
    figure = figure_of(head)
    return read_quantity(detokenize(figure), attribute, head.sentence.language) if figure else None


def figure_of(head: Token) -> list[Token]:
    """The words of the amount that a token heads, if it heads one: "about 73 airplanes"."""
    sentence = head.sentence
    before = (
        [token for token in head.subtree() if token.index <= head.index]
        if head.text in CURRENCIES.values()
        else []
    )
    if any(token.text[0].isdigit() for token in before):
        return before
    number = head if head.pos == "NUM" else head.child("nummod")
    if number is None or number.index > head.index or not _measures(number, head):
        return []
    following = sentence.tokens[min(number.index + 1, head.index)]
    is_code = following.pos == "PROPN" and following.text.isupper()
    is_cited = following.text in CODES or (head.dep == "conj" and head.head.text in CODES)
    name = sentence.tokens[number.index - 1]
    is_version = number.index > 1 and name.text.isalpha() and name.text[0].isupper()
    is_version = is_version and name.head in (head, number) and name.text not in CURRENCIES.values()
    if is_cited or (is_code and following is not head) or is_version:
        # "14 CFR part 39", "737 MAX airplanes" and "an OpenAPI 3.0 specification" count nothing.
        return []
    figures = [number, *number.children_as(*_FIGURE_ROLES), *head.children_as("nummod", "nmod")]
    first = min(first_token(word).index if word is not head else head.index for word in figures)
    unit = complement_of(head) if head.lower in head.lexicon.scales else None
    last = unit.index if unit and unit.index == head.index + 2 else head.index
    return sentence.tokens[first : last + 1]


def _measures(number: Token, head: Token) -> bool:
    """Whether a number counts or measures, rather than dates, names or points."""
    lexicon = number.lexicon
    if head is number:
        if any(word.lower in lexicon.months for word in (*number.children, number.head)):
            return False
        is_money = any(word.tag == "$" for word in number.children)
        is_figure = any(map(str.isdigit, number.text)) or number.lower in lexicon.scales
        # One digit after a preposition is mostly the number of a step, a column or an item.
        is_item = number.dep == "pobj" and len(number.text) == 1
        is_date = number.entity in ("DATE", "TIME") or is_year(number.text)
        return is_money or (is_figure and not is_item and not is_date)
    recurs = head.has(lexicon.recurring, "det")
    if recurs or head.lower in lexicon.months or head.lemma in lexicon.locators:
        return False
    if number.lower in lexicon.function_words or is_year(number.text):
        is_count = head.is_plural and number.entity == "CARDINAL" and not head.child("det", "poss")
        return (
            head.lemma in lexicon.units
            or is_count
            or (head.lemma in lexicon.time_nouns and not is_year(number.text))
        )
    if head.lemma in lexicon.units or head.lemma in lexicon.time_nouns:
        return head.lower != "o'clock"
    return head.is_plural or (head.pos == "NOUN" and len(head.text) < 6 and not head.child("det"))
