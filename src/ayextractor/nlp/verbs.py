"""A predicate's dictionary form, by which the graph tells one relation from another."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ayextractor.nlp.inflection import participle_of
from ayextractor.nlp.modality import auxiliaries
from ayextractor.nlp.phrases import preposition_words
from ayextractor.nlp.statements import Statement
from ayextractor.nlp.syntax import SUBJECTS, VERBS, Token, position

_NAMING = ("call", "dub", "entitle", "name", "nickname", "term", "title")
_ELIDED = re.compile(r"\b(s|d|jusqu)[e'] (?=[aàeéèêiouh])")


def dictionary_form(chain: list[Token], through: Sequence[Token]) -> str:
    """Such as "work for", "be regulated by" or "receive approval from"."""
    lexicon = chain[0].lexicon
    parts = []
    for governor, governed in pairwise(chain):
        is_copula = governor.lemma == lexicon.be and _is_transparent(governed)
        if not is_copula and not _is_transparent(governor):
            marks = [word for word in governed.children if word.tag == "TO" or word.dep == "mark"]
            parts += [_main_verb(governor), *(plain_preposition(mark) for mark in marks)]
    last = chain[-1]
    is_gerund = parts and last.tag == "VBG" and not lexicon.head_initial and not last.child("aux")
    parts.append(last.lower if is_gerund and not last.child("prt") else _main_verb(last))
    form = " ".join([*parts, *leading_words(through)])
    return _ELIDED.sub(r"\1'", form) if lexicon.head_initial else form


def leading_words(through: Sequence[Token]) -> list[str]:
    """The noun or adjective, and the preposition, that lead from a verb to its complement."""
    if not through:
        return []
    *heads, preposition = through
    words = []
    for head in heads:
        if head.pos in ("NOUN", "ADJ", "ADV"):
            is_compared = preposition.lower == "than"
            words += [
                degree.lower
                for degree in head.children
                if degree.tag == "RBR"
                or (is_compared and degree.tag == "JJR")
                or degree.lower in head.lexicon.privatives
            ]
            kinds = (word for word in head.children if word.index == head.index - 1)
            words += [kind.lower for kind in kinds if kind.dep == "compound" and not kind.children]
            is_inflected = head.lower.endswith("s") or (head.pos == "ADJ" and head.gender == "f")
            is_lemma_right = head.lemma + "e" != head.lower or not head.lemma.endswith("c")
            words.append(
                _prefix(head) + (head.lemma if is_inflected and is_lemma_right else head.lower)
            )
        elif head.pos == "PROPN":
            parts = sorted([head, *head.children_as("compound")], key=position)
            words += [part.lower for part in parts]
    return words + [plain_preposition(word) for word in preposition_words(preposition)]


def copular_form(*through: Token) -> str:
    """Such as "be near" or "be director of"."""
    return " ".join([through[0].lexicon.be, *leading_words(through)])


def plain_preposition(word: Token) -> str:
    is_fused = any(part.pos == "NOUN" for part in word.children_as("fixed"))
    return word.lower if is_fused else word.lexicon.contractions.get(word.lower, word.lower)


def copula_for(subject: Token) -> str:
    """The form of "be" that a phrase without a verb would take in its sentence."""
    verb = subject
    while not verb.is_root and verb.pos not in VERBS:
        verb = verb.head
    is_past = any(word.tag == "VBD" for word in (verb, *verb.children_as("aux", "auxpass")))
    return subject.lexicon.copulas[2 * is_past + (subject.is_plural and subject.pos != "PROPN")]


def _is_transparent(governor: Token) -> bool:
    """Whether a verb only adds modality, aspect or negation to its infinitive."""
    lexicon = governor.lexicon
    lemma = governor.lemma
    if lemma in ("use", "need") and governor.child("auxpass"):
        return False
    if (
        lemma in lexicon.object_control
        and (inner := governor.child("xcomp"))
        and inner.tag == "VBG"
    ):
        # A rule that requires installing a pump installs none.
        return False
    return (
        lemma in lexicon.modals
        or (lemma in lexicon.factual_verbs and lemma not in lexicon.object_control)
        or lemma in lexicon.negative_verbs
    )


def is_passive(verb: Token) -> bool:
    lexicon = verb.lexicon
    helpers = [word for word in auxiliaries(verb) if word.dep != "neg"]
    if verb.tag != "VBN" or (lexicon.head_initial and verb.child("prt")):
        return False
    if helpers:
        return any(word.dep == "auxpass" or word.lemma == lexicon.be for word in helpers)
    if verb.dep == "acl" and verb.lemma in _NAMING:
        return True
    # After its own subject, a lone English participle is most often a past tense.
    is_finite = (
        verb.child(*SUBJECTS)
        and not verb.child("agent")
        and not lexicon.head_initial
        and verb.dep not in ("pcomp", "ccomp")
    )
    return not is_finite and not verb.child("dobj")


def _main_verb(verb: Token) -> str:
    lexicon = verb.lexicon
    form = _prefix(verb) + verb.lemma
    if is_passive(verb):
        form = f"{lexicon.be} {_prefix(verb)}{_participle(verb)}"
    causes = [
        word.lemma for word in verb.children_as("aux") if word.lemma in lexicon.object_control
    ]
    form = " ".join([*causes, form])
    particles = [word.lower for word in verb.children_as("prt")]
    if particles and lexicon.head_initial:
        return f"se {form}"
    return " ".join([form, *particles])


def _prefix(word: Token) -> str:
    """The "ill-" of "ill-informed", which the parser reads as words of their own."""
    before = [child for child in word.children if 0 < word.index - child.index <= 2]
    is_joined = len(before) == 2 and before[1].text == "-" and before[0].end + 1 == word.start
    return f"{before[0].lower}-" if is_joined else ""


def _participle(verb: Token) -> str:
    """Without the endings of French agreement."""
    is_marked = (
        verb.is_plural and verb.gender and not verb.lower.endswith(("mis", "pris", "quis", "ssis"))
    )
    form = verb.lower.removesuffix("s") if is_marked else verb.lower
    return form.removesuffix("e") if verb.gender == "f" else form


def passive_form(verb: Token) -> str | None:
    """Such as "be laid" for "lays". None where the rules cannot inflect the language's verbs."""
    if verb.lexicon.head_initial:
        return None
    particles = [word.lower for word in verb.children_as("prt")]
    return " ".join([verb.lexicon.be, _prefix(verb) + participle_of(verb.lemma), *particles])


def bare_verb(statement: Statement) -> str:
    """A statement's verb without the words that lead to its object."""
    return statement.verb.removesuffix(" ".join(leading_words(statement.through))).strip()
