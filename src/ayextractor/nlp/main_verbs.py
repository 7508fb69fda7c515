"""Finds the main verb of a sentence that the model has read as one long noun phrase."""

from ayextractor.nlp.lexicon import Lexicon
from ayextractor.nlp.syntax import FINITE, NOUNS, SUBJECTS, VERBS, Token
from ayextractor.nlp.word_classes import french_infinitive


def restore_main_verb(tokens: list[Token], lexicon: Lexicon) -> None:
    """Mend one sentence's tree in place."""
    root = next((token for token in tokens if token.is_root), None)
    if root is None:
        return
    if root.tag == "VBN":
        _raise_over_participle(root)
    if root.pos not in NOUNS or _raise_over_name(root, tokens):
        return
    is_closed = tokens[-1].text == "."
    for word in tokens[root.index + 1 : -1]:
        if _is_hidden_verb(word, tokens[word.index + 1], is_closed, lexicon):
            _raise_over_noun(word, root)
            return
    if is_closed and not lexicon.head_first and (verb := _past_tense_after(root, tokens)):
        verb.tag = "VBD"
        _raise_over_noun(verb, root)
        return
    if is_closed and not _raise_over_conjunct(root) and not any(t.pos in VERBS for t in tokens):
        _split_name_from_verb(root)


def _past_tense_after(noun: Token, tokens: list[Token]) -> Token | None:
    """In "This invention allowed for mass production.", the only verb is no participle."""
    verb = noun.child("acl")
    if not (verb and noun.child("det")) or verb.child("agent") or verb.index != noun.index + 1:
        return None
    has_finite = any(token.tag in (*FINITE, "MD") and token.dep != "relcl" for token in tokens)
    return verb if verb.tag == "VBN" and not has_finite else None


def _raise_over_name(name: Token, tokens: list[Token]) -> bool:
    """In "le budget du projet Atlas est de 5 euros", the name is no root but ends the subject."""
    subject, verb = name.child("nsubj"), name.child("conj")
    if not (
        subject and verb and verb.tag in FINITE and verb.index == name.index + 1 > subject.index + 1
    ):
        return False
    verb.attach(verb, "ROOT")
    subject.attach(verb, "nsubj")
    name.attach(tokens[name.index - 1], "appos")
    return True


def _raise_over_participle(participle: Token) -> None:
    """In "Fondée en 1946, EDF emploie", the participle is no main verb."""
    verb = participle.child("parataxis")
    if verb and verb.child(*SUBJECTS) and not participle.child(*SUBJECTS, "aux", "auxpass"):
        verb.attach(verb, "ROOT")
        participle.attach(verb, "advcl")


def _is_hidden_verb(word: Token, following: Token, is_closed: bool, lexicon: Lexicon) -> bool:
    """In "le pont mesure 300 mètres" or "l'agence finance le projet", the verb is no adjective."""
    if word.dep not in ("amod", "acl") or word.child(*SUBJECTS):
        return False
    if word.tag in FINITE:
        return word.head.is_root or (is_closed and lexicon.head_first)
    takes_object = following.pos == "DET" and word.tag in ("NOUN", "ADJ", "VBN")
    return is_closed and lexicon.head_first and takes_object and word.lower.endswith(("e", "t"))


def _raise_over_noun(verb: Token, noun: Token) -> None:
    if verb.tag not in FINITE:
        verb.pos, verb.tag = "VERB", "VBZ"
        if verb.lower.endswith("e"):
            verb.lemma = french_infinitive(verb.lower)
    verb.attach(verb, "ROOT")
    for child in [child for child in noun.children if child.index > verb.index]:
        if child.pos not in NOUNS:
            child.attach(verb, child.dep)
        elif (direct := verb.child("dobj")) and direct.index + 1 == child.index:
            child.attach(direct, "nmod")
        else:
            child.attach(verb, "dobj")
    noun.attach(verb, "nsubj")


def _raise_over_conjunct(noun: Token) -> bool:
    """In "Total et Engie ont signé", the "et" joins two subjects, not a noun and a clause."""
    verb = noun.child("conj")
    second = verb.child(*SUBJECTS) if verb and verb.pos in VERBS else None
    conjunction = verb.child("cc") if verb else None
    if not (verb and second and conjunction and conjunction.index == noun.index + 1):
        return False
    verb.attach(verb, "ROOT")
    noun.attach(verb, second.dep)
    second.attach(noun, "conj")
    conjunction.attach(noun, "cc")
    return True


def _split_name_from_verb(word: Token) -> None:
    """In "Ardent Motors complies with R155", "complies" is no plural."""
    name = next((child for child in word.children if child.index == word.index - 1), None)
    if word.tag != "NNS" or not name or name.pos != "PROPN" or not word.child("prep", "appos"):
        return
    word.pos, word.tag, word.agreement = "VERB", "VBZ", ""
    name.dep = "nsubj"
    for child in list(word.children):
        if child.index < name.index:
            child.attach(name, child.dep)
        elif child.dep == "appos":
            child.dep = "dobj"
