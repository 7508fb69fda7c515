"""What an entity leaves out of its phrase, and whether that was the point."""

from ayextractor.core.models import Mention
from ayextractor.nlp.lexicon import Lexicon
from ayextractor.nlp.phrases import (
    conjuncts,
    is_set_off,
    is_time,
    object_of,
)
from ayextractor.nlp.statements import Statement
from ayextractor.nlp.syntax import Sentence, Token

POINTERS = frozenset(("certain", "such", "these", "those"))
_TOTALS = frozenset(("all", "any", "every", "only"))


def is_general(entity: Mention, head: Token, lexicon: Lexicon) -> bool:
    """Only its own paragraph tells which "features" or "methods" are meant."""
    is_listed = head.lemma in lexicon.general_nouns or head.lemma in lexicon.light_nouns
    return " " not in entity.name and (is_listed or head.lower in lexicon.general_nouns)


def left_out(head: Token, entity: Mention, sentence: Sentence) -> Token | None:
    """What a noun is incomplete without, if its entity lacks that: "the effects of ageing"."""
    lexicon = sentence.lexicon
    for child in head.children:
        if child.start < entity.end or is_set_off(child, sentence):
            continue
        if child.dep == "prep" and child.lower in lexicon.of:
            return child
        if child.dep == "acl" and (child.child("mark") or child.tag == "VB"):
            return child
        is_open = " " not in entity.name or (
            head.lemma in lexicon.relational_nouns and not head.child("compound")
        )
        if child.dep == "prep" and is_open and child.index == head.index + 1:
            noun = object_of(child)
            is_example = child.lower in ("as", "like", *lexicon.examples)
            if not is_example and not (noun and is_time(noun, lexicon)):
                return child
    return None


def is_narrowed(goal: Mention, noun: Token, statement: Statement, sentence: Sentence) -> bool:
    """Whether what a goal leaves out is the point: "better recall", "plans that are late"."""
    lexicon = sentence.lexicon
    dropped = [word for word in noun.children if not goal.start <= word.start < goal.end]
    words = (word for child in dropped if child.dep == "amod" for word in (child, *child.children))
    if any(word.tag in ("JJR", "RBR") or word.lower == "following" for word in words):
        return True
    if statement.negated and any(
        word.dep in ("prep", "relcl", "acl") and word.start >= goal.end for word in dropped
    ):
        return True
    openers = {word.lower for word in dropped if word.dep in ("det", "amod")}
    is_chosen = any(_is_restricting(word, sentence) for word in dropped)
    if openers & POINTERS or (is_chosen and openers & _TOTALS):
        return True
    if " " in goal.name or noun.index < statement.anchor.index:
        return False
    last = conjuncts(noun)[-1]
    if last is not noun and any(
        _is_restricting(word, sentence) or (statement.negated and word.dep == "prep")
        for word in last.children
    ):
        # "plans or budgets that are late"
        return True
    is_known = any(word.lower in lexicon.definite for word in dropped) and not noun.is_plural
    return any(
        (word.dep in ("relcl", "acl") and not (is_known or is_set_off(word, sentence)))
        or (word.lower in lexicon.demonstratives and goal.entity_type != "person")
        or (word.dep == "amod" and word.child("conj"))
        or (word.dep == "nummod" and statement.verb == lexicon.have[0])
        for word in dropped
    )


def _is_restricting(word: Token, sentence: Sentence) -> bool:
    return word.dep in ("relcl", "acl") and not is_set_off(word, sentence)
