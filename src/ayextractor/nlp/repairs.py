"""Changes to a parse that undo the models' commonest mistakes or spare the rules a special case."""

from ayextractor.nlp.lexicon import Lexicon
from ayextractor.nlp.syntax import NOUNS, SUBJECTS, VERBS, Token

MAX_CLIMB = 3
MAX_DEPTH = 8

_ADVERBIAL = ("advcl", "xcomp")
_FINITE = ("VBZ", "VBD", "VBP")


def repair(tokens: list[Token], lexicon: Lexicon) -> None:
    """Mend one sentence's tree in place."""
    for token in tokens:
        if token.dep == "relcl" and token.pos == "NOUN":
            _find_verb_in_compound(token)
        elif token.dep in ("amod", "acl") and token.tag in _FINITE and token.head.is_root:
            _raise_main_verb(token)
        elif token.dep == "parataxis" and token.head.is_root and token.head.tag == "VBN":
            _raise_over_participle(token)
        elif token.pos in ("NOUN", "ADJ") and token.child(*SUBJECTS):
            _retag_as_verb(token)
        elif token.dep == "det" and token.text.isdigit():
            token.pos, token.dep = "NUM", "nummod"
    for token in tokens:
        if token.pos in VERBS and (token.tag in _FINITE or token.is_root):
            _find_subject(token, tokens, lexicon)
        if not token.is_root:
            _mend_attachment(token, lexicon)


def _mend_attachment(token: Token, lexicon: Lexicon) -> None:
    follows_head = token.index > token.head.index
    if token.dep == "pobj":
        _fuse_preposition(token, lexicon)
    elif token.dep == "relcl":
        _lift_over_of(token, lexicon)
        _make_relative_agree(token, lexicon)
    elif token.dep == "conj" and token.tag in _FINITE and token.head.pos in NOUNS:
        _join_to_verb(token)
    elif token.lower in lexicon.prepositional_participles and token.dep in _ADVERBIAL:
        _make_preposition(token)
    elif token.dep == "acl" and token.tag == "VBD" and not token.child(*SUBJECTS):
        token.tag = "VBN"
    elif token.dep == "advmod" and token.head.lemma == lexicon.be and follows_head:
        token.dep = "acomp" if token.child("prep") else token.dep
    elif token.dep == "neg" and follows_head and _follows_comma(token):
        # "It is dev, not master" denies nothing of dev.
        token.dep = "cc"
    elif token.dep == "punct" and token.pos == "PROPN" and token.head.pos == "VERB":
        # "Ltd." ends a sentence, and is taken for its full stop.
        token.dep = "dobj" if follows_head and not token.head.child("dobj") else token.dep


def _follows_comma(token: Token) -> bool:
    near = (word for child in token.head.children for word in (child, *child.children))
    return any(word.text == "," and word.index == token.index - 1 for word in near)


def _find_verb_in_compound(noun: Token) -> None:
    """In "a database that stores vectors", "stores vectors" is no compound noun."""
    if len(noun.children) < 2:
        return
    pronoun, verb = noun.children[:2]
    if pronoun.tag in ("WDT", "WP") and verb.dep == "compound" and verb.index == pronoun.index + 1:
        verb.pos, verb.tag = "VERB", "VBZ" if verb.tag == "NNS" else "VBP"
        verb.attach(noun.head, "relcl")
        pronoun.attach(verb, "nsubj")
        noun.attach(verb, "dobj")


def _raise_main_verb(verb: Token) -> None:
    """In "le pont mesure 300 mètres", a finite verb is no adjective of a sentence without one."""
    noun = verb.head
    if noun.pos not in NOUNS or verb.index < noun.index or verb.child(*SUBJECTS):
        return
    verb.attach(verb, "ROOT")
    for child in [child for child in noun.children if child.index > verb.index]:
        child.attach(verb, "dobj" if child.pos in NOUNS else child.dep)
    noun.attach(verb, "nsubj")


def _retag_as_verb(word: Token) -> None:
    """What has a subject and an object is a verb, whatever the tagger thought."""
    if word.child("auxpass"):
        word.pos, word.tag = "VERB", "VBN"
    elif word.child("dobj", "ccomp"):
        word.pos, word.tag = "VERB", "VBP" if word.tag in ("NN", "JJ") else "VBZ"


def _raise_over_participle(verb: Token) -> None:
    """In "Fondée en 1946, EDF emploie", the participle is no main verb."""
    participle = verb.head
    if verb.child(*SUBJECTS) and not participle.child(*SUBJECTS, "aux", "auxpass"):
        verb.attach(verb, "ROOT")
        participle.attach(verb, "advcl")


def _make_preposition(participle: Token) -> None:
    if (noun := participle.child("dobj")) and not participle.child(*SUBJECTS):
        participle.pos, participle.dep, noun.dep = "ADP", "prep", "pobj"


def _find_subject(verb: Token, tokens: list[Token], lexicon: Lexicon) -> None:
    """The model takes a name that it does not know for an adverb."""
    if verb.dep in ("aux", "auxpass") or verb.child(*SUBJECTS, "expl"):
        return
    for noun in reversed(verb.children_as("npadvmod", "dep", "advmod", "nmod", "compound")):
        is_name = (
            noun.pos in ("PROPN", "X")
            and noun.text[0].isupper()
            and noun.lemma not in lexicon.time_nouns
        )
        if is_name and noun.index < verb.index and tokens[noun.index + 1].text != ",":
            noun.pos = "PROPN"
            noun.dep = "nsubjpass" if verb.child("auxpass") else "nsubj"
            return
    # In "On leaving Oslo, Norvik grew", it takes the subject for the end of a list.
    noun = tokens[verb.index - 1]
    is_listed = noun.dep in ("appos", "conj") and noun.pos in NOUNS and noun.index < verb.index
    if verb.is_root and verb.tag in _FINITE and is_listed and not noun.head.child("cc"):
        noun.attach(verb, "nsubj")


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


def _lift_over_of(verb: Token, lexicon: Lexicon) -> None:
    """In "the strait of Fo-Kien, which separates", it is mostly the first noun that does."""
    noun = verb.head
    if noun.dep != "pobj" or noun.head.lower not in lexicon.of or noun.head.head.pos != "NOUN":
        return
    is_person = noun.entity in ("PERSON", "PER") or noun.lemma in lexicon.person_nouns
    first = noun.head.head.lemma
    is_empty = first in lexicon.vague_nouns or first in lexicon.preposition_nouns
    if first in lexicon.noun_types or not (is_person or is_empty):
        verb.attach(noun.head.head, "relcl")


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
