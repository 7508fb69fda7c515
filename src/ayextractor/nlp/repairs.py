"""Changes to a parse that undo the models' commonest mistakes or spare the rules a special case."""

from ayextractor.nlp.lexicon import Lexicon
from ayextractor.nlp.syntax import NOUNS, SUBJECTS, VERBS, Token

MAX_CLIMB = 3
MAX_DEPTH = 8

_FINITE = ("VBZ", "VBD", "VBP")


def repair(tokens: list[Token], lexicon: Lexicon) -> None:
    """Mend one sentence's tree in place."""
    for token in tokens:
        if token.is_root:
            continue
        if token.dep == "pobj":
            _fuse_preposition(token, lexicon)
        elif token.dep == "relcl":
            _make_relative_agree(token, lexicon)
        elif token.dep == "conj" and token.tag in _FINITE and token.head.pos in NOUNS:
            _join_to_verb(token)
        elif token.dep == "acl" and token.tag == "VBD" and not token.child(*SUBJECTS):
            token.tag = "VBN"
        elif token.dep == "advmod" and token.head.lemma == lexicon.be and token.child("prep"):
            token.dep = "acomp" if token.index > token.head.index else token.dep


def _join_to_verb(verb: Token) -> None:
    """A finite verb is joined to a verb, never to a noun."""
    above = verb.head
    for _ in range(MAX_DEPTH):
        above = above.head
        if above.tag in _FINITE or (above.pos in VERBS and above.child(*SUBJECTS)):
            for conjunction in verb.head.children_as("cc"):
                conjunction.attach(above, "cc")
            verb.attach(above, "conj")
            return


def _fuse_preposition(noun: Token, lexicon: Lexicon) -> None:
    """Make one preposition of "in front of" and "à bord de"."""
    preposition = noun.head
    if noun.lower not in lexicon.preposition_nouns or noun.index != preposition.index + 1:
        return
    for second in (*noun.children, *preposition.head.children):
        inner = second.child("pobj")
        if second.index == noun.index + 1 and second.dep == "prep" and inner:
            noun.dep = "fixed"
            second.attach(preposition, "fixed")
            inner.attach(preposition, "pobj")
            return


def _make_relative_agree(verb: Token, lexicon: Lexicon) -> None:
    """In "machines for word processing, which have", the verb's number tells the noun."""
    subject = verb.child(*SUBJECTS)
    if subject is None or subject.lower not in lexicon.relatives:
        return
    plural = _is_plural_verb(verb.child("aux", "auxpass") or verb, lexicon)
    noun = verb.head
    for _ in range(MAX_CLIMB):
        if plural is None or noun.pos not in NOUNS:
            return
        if (noun.is_plural or (plural and noun.dep == "conj")) == plural:
            if noun is not verb.head:
                verb.attach(noun, "relcl")
            return
        if noun.dep != "pobj" or noun.head.head.pos in VERBS:
            return
        noun = noun.head.head


def _is_plural_verb(verb: Token, lexicon: Lexicon) -> bool | None:
    if lexicon.universal_roles:
        return verb.lower.endswith("nt")
    if verb.tag == "VBP" or verb.lower == "were":
        return True
    return False if verb.tag == "VBZ" or verb.lower == "was" else None
