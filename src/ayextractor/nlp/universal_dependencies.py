"""Converts Universal Dependencies, which the French model gives, to the English model's labels."""

from ayextractor.nlp.lexicon import Lexicon, word_set
from ayextractor.nlp.syntax import NOUNS, VERBS, Token

_RENAMED = {
    "nsubj:pass": "nsubjpass",
    "aux:pass": "auxpass",
    "aux:tense": "aux",
    "aux:caus": "aux",
    "obj": "dobj",
    "iobj": "dative",
    "acl:relcl": "relcl",
    "flat:name": "compound",
    "flat:foreign": "compound",
    "expl:subj": "nsubj",
    "expl:comp": "expl",
    "expl:pass": "expl",
    "obl:mod": "npadvmod",
    "obl:arg": "npadvmod",
    "obl:agent": "npadvmod",
}
_OF_THE_CLAUSE = word_set(
    "nsubj nsubjpass csubj aux auxpass mark advcl ccomp parataxis expl punct neg"
)


def convert_dependencies(tokens: list[Token], lexicon: Lexicon) -> None:
    """Rebuild one sentence's tree in place."""
    for token in tokens:
        token.dep = _role(token)
    for token in tokens:
        if token.dep == "cop" and not token.is_root:
            _raise_copula(token)
    for token in tokens:
        if token.dep == "case" and not token.is_root:
            _raise_preposition(token)


def _role(token: Token) -> str:
    if token.tag == "PRP$":
        return "poss"
    if token.lower in token.lexicon.reflexives and token.pos == "PRON" and token.head.pos in VERBS:
        return "prt"
    if token.lower in token.lexicon.negators and token.dep == "advmod":
        return "neg"
    if token.dep == "xcomp" and token.pos not in VERBS and not token.child("cop"):
        return "attr" if token.pos in NOUNS else "acomp"
    return _RENAMED.get(token.dep, token.dep)


def _take_place(token: Token, of: Token, role: str) -> None:
    token.attach(token if of.is_root else of.head, role)


def _raise_copula(copula: Token) -> None:
    complement = copula.head
    _take_place(copula, complement, complement.dep)
    for child in list(complement.children):
        if child.index < copula.index or child.dep in _OF_THE_CLAUSE or _is_joined_clause(child):
            child.attach(copula, child.dep)
    complement.attach(copula, "attr" if complement.pos != "ADJ" else "acomp")


def _is_joined_clause(token: Token) -> bool:
    return token.dep == "conj" and (token.pos in VERBS or token.child("cop") is not None)


def _raise_preposition(preposition: Token) -> None:
    noun = preposition.head
    if noun.dep == "pobj":
        preposition.attach(noun.head, "fixed")
        return
    if noun.dep == "conj" and noun.head.dep == "pobj":
        # "à Paris et à Lyon" has two objects of one preposition.
        preposition.dep = "cc"
        return
    by_agent = preposition.lower == preposition.lexicon.agent_preposition and noun.head.tag == "VBN"
    _take_place(preposition, noun, "agent" if by_agent else "prep")
    for child in list(noun.children):
        if child.index < preposition.index:
            child.attach(preposition, child.dep)
    noun.attach(preposition, "pobj")
