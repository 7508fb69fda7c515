"""Definite descriptions: phrases such as "the company" that refer to an earlier name."""

from collections.abc import Iterable, Mapping

from ayextractor.core.models import Mention
from ayextractor.nlp.lexicon import Lexicon
from ayextractor.nlp.syntax import Token
from ayextractor.nlp.words import lower_words

_RESTRICTIONS = ("amod", "compound", "nmod", "nummod", "appos", "relcl", "acl", "poss")


def bare_determiner(noun: Token) -> Token | None:
    """The "the" or "this" of a noun that nothing else identifies."""
    lexicon = noun.lexicon
    before = noun.word_before
    if before not in lexicon.definite and before not in lexicon.demonstratives:
        return None
    if noun.dep in ("compound", "amod", "nmod") or noun.child(*_RESTRICTIONS):
        return None
    if noun.word_after in (*lexicon.of, "-"):
        return None
    return noun.sentence.tokens[noun.index - 1]


def is_called(name: Mention, noun: str, acronyms: Mapping[str, str]) -> bool:
    """Whether a name holds a noun: "Norvik Bank" is "the bank"."""
    words = lower_words(acronyms.get(name.name, name.name))
    return noun in words and len(words) > 1


def has_legal_form(name: Mention, lexicon: Lexicon) -> bool:
    return name.name.lower().rstrip(".").rpartition(" ")[2] in lexicon.firms - {name.name.lower()}


def may_be_firm(name: Mention, noun: str, lexicon: Lexicon) -> bool:
    """Whether "the company" could be a name, which it cannot if that is a university's."""
    heads = lexicon.noun_types.keys() & lower_words(name.name)
    is_firm = name.entity_type == "organization" and heads <= lexicon.firms
    return noun in lexicon.firms and is_firm and not name.name.isupper()


def only_one(names: Iterable[Mention]) -> Mention | None:
    """The fullest form, if all the names are forms of one."""
    by_length = sorted(names, key=lambda name: (-len(name.name), -name.start))
    if by_length and all(name.name in by_length[0].name for name in by_length):
        return by_length[0]
    return None
