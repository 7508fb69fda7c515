"""Repairs of French parses: hyphenated names, and a main verb that was read as an adjective."""

from ayextractor.nlp.retagging import french_infinitive
from ayextractor.nlp.syntax import FINITE, NOUNS, SUBJECTS, Token


def restore_main_verb(tokens: list[Token]) -> None:
    """Mend in place a sentence that the parser has read as one noun phrase."""
    root = next((token for token in tokens if token.is_root), None)
    if root is None or root.pos not in NOUNS or _raise_over_name(root, tokens):
        return
    for word in tokens[root.index + 1 : -1]:
        if _is_hidden_verb(word, tokens[word.index + 1], is_closed=tokens[-1].text == "."):
            _raise_over_noun(word, root)
            return


def _raise_over_name(name: Token, tokens: list[Token]) -> bool:
    """In "le coût du chantier Vega est de 5 euros", the name is no root but ends the subject."""
    subject, verb = name.child("nsubj"), name.child("conj")
    if not (
        subject and verb and verb.tag in FINITE and verb.index == name.index + 1 > subject.index + 1
    ):
        return False
    verb.attach(verb, "ROOT")
    subject.attach(verb, "nsubj")
    name.attach(tokens[name.index - 1], "appos")
    return True


def _is_hidden_verb(word: Token, following: Token, *, is_closed: bool) -> bool:
    """In "le pont mesure 300 mètres" or "l'agence finance le projet", the verb is no adjective."""
    if word.dep not in ("amod", "acl") or word.child(*SUBJECTS):
        return False
    if word.tag in FINITE:
        return word.head.is_root or is_closed
    takes_object = following.pos == "DET" and word.tag in ("NOUN", "ADJ", "VBN")
    return is_closed and takes_object and word.lower.endswith(("e", "t"))


def _raise_over_noun(verb: Token, noun: Token) -> None:
    if verb.tag not in FINITE:
        verb.pos, verb.tag = "VERB", "VBZ"
        if verb.lower.endswith("e"):
            verb.lemma = french_infinitive(verb.lower)
    verb.attach(verb, "ROOT")
    for child in [child for child in noun.children if child.index > verb.index]:
        child.attach(verb, "dobj" if child.pos in NOUNS else child.dep)
    noun.attach(verb, "nsubj")


def gather_hyphenated_names(tokens: list[Token]) -> None:
    """The French model gives each part of "Hong-Kong" a place of its own in the sentence."""
    for first, hyphen, second in zip(tokens, tokens[1:], tokens[2:], strict=False):
        is_joined = hyphen.text == "-" and first.end + 1 == second.start
        if not (is_joined and first.text.istitle() and second.text.isalpha()):
            continue
        name = first.head if first.dep == "compound" and first.head.index < first.index else first
        for part in (hyphen, second):
            if name not in part.subtree():
                for child in list(part.children):
                    child.attach(name, child.dep)
                part.attach(name, "compound")
