"""Corrections to the part of speech and the dictionary form of single words."""

import re

from ayextractor.nlp.lexicon import Lexicon
from ayextractor.nlp.syntax import SUBJECTS, Token

_NOUN_ROLES = ("dobj", "pobj", "nsubj", "nsubjpass")
_FIRST_GROUP = re.compile(r"(?<=\w{3})(?:e?a|e|èrent)$")
_CONSONANT_IE = re.compile(r"(?<=pl|if|rr|ud)ies?$")


def correct_tags(tokens: list[Token], lexicon: Lexicon) -> None:
    """Where a word's tag and its place in the tree disagree, the tree is mostly right."""
    for token in tokens:
        if token.pos in ("NOUN", "ADJ") and token.child(*SUBJECTS):
            _retag_as_verb(token)
        elif token.pos == "VERB" and token.tag == "VB" and token.dep in _NOUN_ROLES:
            if token.child("det"):
                token.pos, token.tag = "NOUN", "NN"
        elif token.tag == "VBD" and token.child("agent") and not token.child("dobj"):
            token.tag = "VBN"
        elif token.dep == "det" and token.text.isdigit():
            token.pos, token.dep = "NUM", "nummod"
        if token.tag == "TO" and token.dep in ("prep", "dative"):
            token.tag = "IN"
        if token.text == "No" and _is_before_number(token):
            # As a determiner, it would deny what is said of "Regulation No. 155".
            token.pos, token.tag, token.lower = "PROPN", "NNP", "no."
        is_bare = token.tag == "VBN" and not token.child("aux", "auxpass") and token.child("nsubj")
        if lexicon.head_initial and is_bare and token.lower.endswith(("a", "t")):
            token.tag = "VBZ"
        token.lemma = _corrected_lemma(token)


def _corrected_lemma(token: Token) -> str:
    if token.tag == "VBZ" and token.lexicon.head_initial:
        return french_infinitive(token.lemma)
    if token.tag == "VBZ":
        return _CONSONANT_IE.sub("y", token.lemma)
    return f"{token.lemma}l" if token.lemma.endswith("instal") else token.lemma


def _is_before_number(sign: Token) -> bool:
    """The parser leaves out the sign's full stop, so two characters part it from the number."""
    following = sign.sentence.tokens[sign.index + 1 : sign.index + 2]
    return any(token.text[0].isdigit() and token.start > sign.end + 1 for token in following)


def french_infinitive(lemma: str) -> str:
    """The parser leaves many verbs as they are written: "contrôle", "demanda"."""
    if lemma.endswith(("r", "re")):
        return lemma
    return _FIRST_GROUP.sub("er", lemma)


def _retag_as_verb(word: Token) -> None:
    if word.child("auxpass"):
        word.pos, word.tag = "VERB", "VBN"
    elif word.child("dobj", "ccomp"):
        word.pos, word.tag = "VERB", "VBP" if word.tag in ("NN", "JJ") else "VBZ"
