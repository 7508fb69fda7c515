"""The measured value that a statement gives its subject."""

from ayextractor.core.models import Quantity
from ayextractor.nlp.lexicon import Lexicon
from ayextractor.nlp.mentions import CODES
from ayextractor.nlp.phrases import complement_of, first_token, object_of, spell
from ayextractor.nlp.quantities import CURRENCIES, is_year, read_quantity
from ayextractor.nlp.statements import Statement
from ayextractor.nlp.syntax import NOUNS, Sentence, Token, position

_FIGURE_ROLES = ("nummod", "quantmod", "nmod", "compound", "advmod")


def value_of(statement: Statement, sentence: Sentence) -> Quantity | None:
    """Read "costs $3", "is 5 km long", "has a length of 5 km" or "cut prices by 5%"."""
    if statement.object is None or statement.governor is None:
        return None
    lexicon, head = sentence.lexicon, statement.object.head
    if (
        statement.anchor.lower == "used"
        and statement.anchor.tag == "VBD"
        and statement.governor is not statement.anchor
    ):
        return None  # It used to be so.
    # In "invested $3 million in Calder", the amount is part of the predicate.
    for noun in [word for word in statement.predicate if word.dep in ("dobj", "attr")]:
        if value := _read(noun, noun.head.lemma, sentence) or _read_of(noun, sentence):
            return value
    if any(word.lower in lexicon.between for word in statement.through):
        return None
    if head.pos == "ADJ" and (extent := head.child("npadvmod")):
        return _read(extent, head.lemma, sentence)
    if value := _read(head, _attribute(statement, head, sentence), sentence):
        return value
    if value := _read_of(head, sentence):
        return value
    for name, qualifier in statement.qualifiers:
        if name == "manner" and qualifier.head.lemma in lexicon.units:
            # "rose 4% in Stockholm"
            return _read(qualifier.head, statement.anchor.lemma, sentence)
        extent = object_of(qualifier.head)
        if extent and name != "time" and head.pos in NOUNS and _is_measure(extent, lexicon):
            value = _read(extent, f"{statement.verb} {_noun_name(head, sentence)} {name}", sentence)
            return value if value and value.unit else None
    return None


def _read_of(noun: Token, sentence: Sentence) -> Quantity | None:
    extent = complement_of(noun, sentence.lexicon)
    if extent and _is_measure(extent, sentence.lexicon):
        return _read(extent, _noun_name(noun, sentence), sentence)
    return None


def _attribute(statement: Statement, value: Token, sentence: Sentence) -> str:
    """What is measured: the subject of "is", the thing that one "has", or else the verb."""
    lexicon, subject = sentence.lexicon, statement.subject.head
    last = statement.verb.split()[-1]
    if last == lexicon.be and subject.pos == "NOUN":
        return _noun_name(subject, sentence)
    if last == lexicon.have[0] and not _is_measure(value, lexicon):
        return value.lower
    return statement.verb


def _is_measure(head: Token, lexicon: Lexicon) -> bool:
    return head.pos == "NUM" or head.lemma in lexicon.units or head.lemma in lexicon.time_nouns


def _noun_name(noun: Token, sentence: Sentence) -> str:
    words = [*noun.children_as("compound", "amod"), noun]
    return spell(sorted(words, key=position), sentence).lower()


def _read(head: Token, attribute: str, sentence: Sentence) -> Quantity | None:
    number = head if head.pos == "NUM" else head.child("nummod")
    if number is None or number.index > head.index or not _measures(number, head, sentence.lexicon):
        return None
    following = sentence.tokens[min(number.index + 1, head.index)]
    is_code = following.pos == "PROPN" and following.text.isupper()
    is_cited = following.text in CODES or (head.dep == "conj" and head.head.text in CODES)
    if is_cited or (is_code and following is not head):
        # "14 CFR part 39" and "737 MAX airplanes" count nothing.
        return None
    before = sentence.tokens[number.index - 1]
    if (
        number.index > 1
        and before.text[0].isupper()
        and before.head in (head, number)
        and before.text.isalpha()
        and before.text not in CURRENCIES.values()
    ):
        # Nor does "an OpenAPI 3.0 specification".
        return None
    figures = [number, *number.children_as(*_FIGURE_ROLES), *head.children_as("nummod", "nmod")]
    first = min(
        first_token(figure).index if figure is not head else head.index for figure in figures
    )
    unit = complement_of(head, sentence.lexicon) if head.lower in sentence.lexicon.scales else None
    last = unit.index if unit and unit.index == head.index + 2 else head.index
    written = spell(sentence.tokens[first : last + 1], sentence)
    return read_quantity(written, attribute, sentence.language)


def _measures(number: Token, head: Token, lexicon: Lexicon) -> bool:
    """Whether a number counts or measures, rather than dates, names or points."""
    if head is number:
        if any(word.lower in lexicon.months for word in (*number.children, number.head)):
            return False
        is_figure = number.text[-1].isdigit() or number.lower in lexicon.scales
        if number.dep == "pobj" and number.text.isdigit() and len(number.text) == 1:
            # Mostly the number of a step, a column or an item.
            return False
        return is_figure and number.entity not in ("DATE", "TIME") and not head.child("prep")
    recurs = any(word.lower in lexicon.recurring for word in head.children_as("det"))
    if recurs or head.lower in lexicon.months or head.lemma in lexicon.apparatus:
        return False
    if number.lower in lexicon.function_words or is_year(number.text):
        is_count = head.is_plural and number.entity == "CARDINAL" and not head.child("det", "poss")
        return head.lemma in lexicon.units or is_count
    if head.lemma in lexicon.units or head.lemma in lexicon.time_nouns:
        return head.lower != "o'clock"
    # That a king greets two guests is no property of the king.
    holder = head.head.head if head.dep == "pobj" else head.head
    is_figure = any(word.text[0].isdigit() for word in (number, *number.children))
    is_address = head.pos == "PROPN" and head.text.istitle() and not head.is_plural
    return (is_figure or holder.lemma in lexicon.counting_verbs) and not is_address
