"""Changes to a parse that undo the models' commonest mistakes or spare the rules a special case."""

from ayextractor.nlp.french_repairs import gather_hyphenated_names, restore_main_verb
from ayextractor.nlp.lexicon import Lexicon
from ayextractor.nlp.quantities import is_year
from ayextractor.nlp.retagging import correct_tags
from ayextractor.nlp.syntax import FINITE, SUBJECTS, VERBS, Token

_ADVERBIAL = ("advcl", "xcomp")


def repair(tokens: list[Token], lexicon: Lexicon) -> None:
    """Mend one sentence's tree in place."""
    if lexicon.head_initial:
        gather_hyphenated_names(tokens)
    correct_tags(tokens, lexicon)
    if lexicon.head_initial:
        restore_main_verb(tokens)
    elif tokens[-1].text == "." and not any(token.pos in VERBS for token in tokens):
        _split_name_from_verb(next(token for token in tokens if token.is_root))
    for token in tokens:
        if token.pos in VERBS and (token.tag in FINITE or token.is_root):
            _find_subject(token)
        if not token.is_root:
            _repair_attachment(token)


def _repair_attachment(token: Token) -> None:
    if token.dep == "pobj":
        _fuse_preposition(token)
        _lift_year(token)
    elif token.dep == "npadvmod" and token.pos == "PROPN" and token.lexicon.head_initial:
        _make_object(token)
    elif token.lower in token.lexicon.prepositional_participles and token.dep in _ADVERBIAL:
        _make_preposition(token)
    else:
        _repair_role(token)


def _repair_role(token: Token) -> None:
    follows_head = token.index > token.head.index
    is_reduced = token.dep == "acl" or (token.dep == "advcl" and not token.child("dobj"))
    if is_reduced and token.tag == "VBD" and not token.child(*SUBJECTS):
        token.tag = "VBN"
    elif token.dep == "advmod" and token.head.lemma == token.lexicon.be and follows_head:
        token.dep = "acomp" if token.child("prep") else token.dep
    elif (
        token.dep == "advmod"
        and token.lower in token.lexicon.particles
        and token.head.pos == "VERB"
        and follows_head
    ):
        token.dep = "prt"
        for preposition in token.children_as("prep"):
            preposition.attach(token.head, "prep")
    elif token.dep == "neg" and follows_head and _follows_comma(token):
        # "It is dev, not master" denies nothing of dev.
        token.dep = "cc"
    elif token.dep == "punct" and token.pos == "PROPN" and token.head.pos == "VERB":
        # "Ltd." ends a sentence, and is taken for its full stop.
        token.dep = "dobj" if follows_head and not token.head.child("dobj") else token.dep


def _lift_year(year: Token) -> None:
    """In "was mayor from 2003 to 2007", the years date the verb and not its complement."""
    preposition = year.head
    noun = preposition.head
    if not is_year(year.text) or noun.dep not in ("attr", "dobj") or noun.head.pos not in VERBS:
        return
    opens_range = any(
        word.index == year.index + 1 and (end := word.child("pobj")) and is_year(end.text)
        for word in noun.children_as("prep")
    )
    is_dating = noun.dep == "attr" or noun.pos == "PROPN"
    if is_dating and (preposition.lower not in year.lexicon.of or opens_range):
        preposition.attach(noun.head, "prep")


def _make_object(name: Token) -> None:
    """The French model takes a name that it does not know, just after a verb, for an adverb."""
    verb = name.head
    if verb.pos == "VERB" and name.index == verb.index + 1 and not verb.child("dobj", "auxpass"):
        name.dep = "dobj"


def _follows_comma(token: Token) -> bool:
    near = (word for child in token.head.children for word in (child, *child.children))
    return any(word.text == "," and word.index == token.index - 1 for word in near)


def _make_preposition(participle: Token) -> None:
    if (noun := participle.child("dobj")) and not participle.child(*SUBJECTS):
        participle.pos, participle.dep, noun.dep = "ADP", "prep", "pobj"


def _find_subject(verb: Token) -> None:
    """The parser takes a name that it does not know for an adverb."""
    if verb.dep in ("aux", "auxpass") or verb.child(*SUBJECTS, "expl"):
        return
    for noun in reversed(verb.children_as("npadvmod", "dep", "advmod", "nmod", "compound")):
        is_name = (
            noun.pos in ("PROPN", "X")
            and noun.text[0].isupper()
            and noun.lemma not in verb.lexicon.time_nouns
        )
        if is_name and noun.index < verb.index and noun.word_after != ",":
            noun.pos = "PROPN"
            noun.dep = "nsubjpass" if verb.child("auxpass") else "nsubj"
            return


def _fuse_preposition(noun: Token) -> None:
    """Make one preposition of "in front of" and "à bord de"."""
    preposition = noun.head
    if noun.lower not in noun.lexicon.preposition_nouns or noun.index != preposition.index + 1:
        return
    for second in (*noun.children, *preposition.head.children):
        inner = second.child("pobj")
        if second.index == noun.index + 1 and second.dep == "prep" and inner:
            noun.dep = "fixed"
            second.attach(preposition, "fixed")
            inner.attach(preposition, "pobj")
            return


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
