"""How likely a statement is to be what its sentence says.

The model gives no probabilities, so this multiplies a prior for the construction by a factor for
each sign that the parse went wrong.
"""

import re
from collections.abc import Container, Iterator

from ayextractor.nlp.lexicon import words
from ayextractor.nlp.phrases import Phrase, first_token, is_set_off, is_time
from ayextractor.nlp.statements import Construction, Statement
from ayextractor.nlp.subjects import clause_head
from ayextractor.nlp.syntax import NOUNS, SUBJECTS, VERBS, Sentence, Token

_BY_CONSTRUCTION: dict[Construction, float] = {
    "own": 0.96,
    "possessive": 0.92,
    "relative": 0.88,
    "conjunct": 0.88,
    "apposition": 0.85,
    "control": 0.85,
    "participle": 0.83,
    "adverbial": 0.8,
}
PLAIN_SENTENCE_TOKENS = 25
NEAR_TOKENS = 6
PER_SENTENCE_TOKEN = 0.003
PER_DISTANT_TOKEN = 0.012
FLOOR = 0.6

PLAIN, UNUSUAL = 1.04, 0.9
EMBEDDED = 0.93
"""No clause is as sure as a main one."""
SLIGHT = 0.92
DOUBTFUL = 0.8
SUSPECT = 0.55
RESOLVED = SLIGHT
"""The factor for an end that holds a replaced reference."""

_UNUSUAL = re.compile(r"[;:(\[@_=§/]|--|[a-z]\.[A-Z]|[^.!?\"”’)]$")
_BARRIERS = frozenset(";:!?")
_COMMANDS = words(
    """abort add allow avoid build bump call check choose click combine configure convert create
    debug define deploy discover document download drop enable ensure explore filter find fix
    generate get handle ignore import improve install learn list load manage monitor open pass
    prevent provide read remove replace report revert review run schedule see select send serve
    set share start store try update upgrade upload use write"""
)
_ARITHMETIC = frozenset("*+×=")
_VERBAL_ROLES = ("ROOT", "conj", "ccomp", "advcl", "relcl", "acl", "pcomp", "xcomp", "parataxis")


def confidence_of(statement: Statement, sentence: Sentence, nouns: Container[str]) -> float:
    """`nouns` are the words that the document hardly ever uses as verbs."""
    score = _BY_CONSTRUCTION[statement.construction]
    if statement.construction == "possessive":
        return score  # Two neighbouring words are read alike in any sentence.
    score *= _fading(
        _length_at_stake(statement, sentence) - PLAIN_SENTENCE_TOKENS, PER_SENTENCE_TOKEN
    )
    # The model has learnt from running prose, and goes wrong around brackets, colons and symbols.
    if statement.construction != "own" or not statement.anchor.is_root:
        score = min(score * (UNUSUAL if _UNUSUAL.search(sentence.text) else PLAIN), EMBEDDED)
    for factor in _doubts(statement, sentence):
        score *= factor
    is_misread = statement.governor and any(
        word.pos == "VERB" and word.lower in nouns and not word.child("aux", "auxpass")
        for word in (statement.anchor, statement.governor)
    )
    return min(score, 1) * (SUSPECT if is_misread else 1)


def _length_at_stake(statement: Statement, sentence: Sentence) -> int:
    """What follows the object of the main clause is no reason to doubt that clause."""
    is_main = statement.construction == "own" and statement.anchor.is_root
    if is_main and statement.object and statement.object.head.dep in ("attr", "dobj", "pobj"):
        return statement.object.head.index - statement.subject.head.index
    return len(sentence.tokens)


def _fading(excess: int, rate: float) -> float:
    return max(FLOOR, 1 - rate * max(excess, 0))


def _doubts(statement: Statement, sentence: Sentence) -> Iterator[float]:
    anchor = statement.anchor
    yield from _end_doubts(statement.subject, anchor, sentence)
    if statement.object:
        last = statement.predicate[-1] if statement.predicate else anchor
        yield from _end_doubts(statement.object, last, sentence)
        yield from _object_doubts(statement.object.head, sentence)
        if (
            statement.governor
            and statement.object.head.index < anchor.index
            and anchor.dep != "relcl"
        ):
            yield DOUBTFUL
        if statement.construction == "apposition":
            yield from _apposition_doubts(statement, statement.object.head, sentence)
    if statement.governor:
        yield from _verb_doubts(anchor, statement.subject.head, sentence)
        yield from _inheritance_doubts(statement, sentence)
    governor = statement.governor
    if (
        governor
        and governor is not anchor
        and governor.tag in ("VBD", "VBN")
        and not governor.child("aux", "auxpass")
    ):
        # "produces simplified files"
        yield DOUBTFUL
    if _is_fragment(anchor):
        yield SUSPECT if anchor.tag == "VBG" else DOUBTFUL


def _apposition_doubts(statement: Statement, role: Token, sentence: Sentence) -> Iterator[float]:
    lexicon, name = sentence.lexicon, statement.subject.head
    if statement.verb == lexicon.include:
        # In "choices for speed, such as sharding", the examples are not of speed.
        if not name.is_plural and name.dep != "nsubj" and is_set_off(statement.anchor, sentence):
            yield DOUBTFUL * SLIGHT
    elif role.dep == "pobj" and role.index < name.index and is_set_off(name, sentence):
        # In "the land across the sea, Peru", Peru is no sea.
        is_known = role.lemma in lexicon.person_nouns or role.lemma in lexicon.noun_types
        yield 1 if is_known or role.head.head.pos in VERBS else DOUBTFUL * SLIGHT


def _end_doubts(end: Phrase, verb: Token, sentence: Sentence) -> Iterator[float]:
    """The further an end is from its verb, the likelier that it belongs to another."""
    nearest = end.head
    while (
        nearest.dep == "conj" and nearest.pos == nearest.head.pos == "PROPN" and not nearest.is_root
    ):
        nearest = nearest.head
    first, last = sorted((nearest.index, verb.index))
    distance = _fading(last - first - NEAR_TOKENS, PER_DISTANT_TOKEN)
    is_main = nearest.dep in SUBJECTS and nearest.head.is_root
    yield max(distance, SLIGHT) if is_main else distance
    if end.head.pos not in VERBS and any(t.text in _BARRIERS for t in sentence.tokens[first:last]):
        yield DOUBTFUL * SLIGHT
    if end.head is not verb and end.head.pos in NOUNS:
        yield from _list_doubts(end.head)
    if end.head.child("dep") or (end.head.pos in NOUNS and _is_cut_short(end, verb, sentence)):
        yield DOUBTFUL


def _is_cut_short(end: Phrase, verb: Token, sentence: Sentence) -> bool:
    """Whether the words go on where the model ends a phrase: "trim" of "stabilizer trim"."""
    head = end.head
    before, after = (sentence.tokens[at : at + 1] for at in (head.index - 1, head.index + 1))
    for mark in (*before, *after):
        is_joined = head.start == mark.end or head.end == mark.start
        if is_joined and mark.text == "." and mark in after:
            # "pages.Filter"
            return sentence.between(mark.end, mark.end + 1).isalpha()
        if is_joined and (mark.text in "/_{:" or (mark.text == "-" and mark in after)):
            return mark.text != ":" or sentence.between(mark.end, mark.end + 1).isalnum()
    if not after or head.index < verb.index or after[0].head is head:
        return False
    following = after[0]
    if sentence.lexicon.head_first:
        return following.pos == "DET" and not is_time(following.head, sentence.lexicon)
    is_noun = following.pos in NOUNS and following.head.head is not head
    is_bare_verb = following.tag in ("VB", "VBP") and head.dep != "nsubj"
    return (is_noun or is_bare_verb) and following.dep != "npadvmod"


def _list_doubts(noun: Token) -> Iterator[float]:
    if noun.dep in ("conj", "appos"):
        # In "a version of X for A and B", B may as well be joined to A.
        yield DOUBTFUL if noun.dep == "conj" and noun.head.child("prep", "acl", "relcl") else SLIGHT
        if noun.head.dep == "attr" and noun.is_plural != noun.head.is_plural:
            yield DOUBTFUL
    partner = noun.child("conj")
    is_bare = not noun.is_plural and not noun.child("det", "poss", "compound", "prep")
    if is_bare and partner and partner.pos == "NOUN" and partner.child("compound"):
        # "installation and deployment options" are not an installation.
        yield SLIGHT if partner.child("conj", "det") or noun.dep == "conj" else SUSPECT


def _object_doubts(head: Token, sentence: Sentence) -> Iterator[float]:
    if any(word.text in _ARITHMETIC for word in sentence.tokens[head.head.index : head.index]):
        yield SUSPECT
    if head.dep in ("dobj", "pobj") and _is_idiom(head, sentence):
        yield FLOOR
    if head.dep in ("dobj", "attr") and head.head.pos in VERBS:
        if head.index > head.head.index and is_set_off(head, sentence):
            yield SUSPECT
        if head.dep == "dobj" and head.head.lemma in sentence.lexicon.objectless_verbs:
            yield SUSPECT
        if not sentence.lexicon.head_first and any(
            head.head.index < word.index < head.index for word in head.head.children_as("prep")
        ):
            yield DOUBTFUL
        if len(head.head.children_as("dobj", "attr", "oprd", "acomp", "auxpass")) > 1:
            yield DOUBTFUL
    elif head.dep == "pobj" and head.head.head.pos in VERBS and is_set_off(head.head, sentence):
        yield DOUBTFUL
    elif head.dep in ("npadvmod", "advmod", "advcl", "xcomp", "ccomp") and head.pos in NOUNS:
        yield SLIGHT if is_time(head, sentence.lexicon) else SUSPECT
    if head.pos in NOUNS and head.child(*SUBJECTS, "aux", "mark"):
        yield SUSPECT


def _is_idiom(noun: Token, sentence: Sentence) -> bool:
    """A French noun without an article is mostly part of an adverb: "d'avance", "en silence"."""
    has_article = noun.head.lower in ("au", "du") or noun.children
    is_bare = noun.pos == "NOUN" and noun.text.islower() and not noun.is_plural and not has_article
    return sentence.lexicon.head_first and is_bare


def _verb_doubts(verb: Token, subject: Token, sentence: Sentence) -> Iterator[float]:
    lexicon = sentence.lexicon
    if verb.dep not in _VERBAL_ROLES or len(verb.children_as(*SUBJECTS)) > 1:
        yield FLOOR
    if subject.head is verb and _disagrees(subject, verb):
        yield SUSPECT
    if (
        lexicon.head_first
        and verb.dep == "relcl"
        and first_token(verb) is first_token(subject)
        and subject.head is verb
    ):
        # French has no relative clause without its pronoun.
        yield DOUBTFUL
    if lexicon.head_first and subject.index > verb.index and verb.child("dobj"):
        yield DOUBTFUL
    if _is_misread_noun(clause_head(verb), subject, sentence) or _is_no_prose(verb, sentence):
        yield SUSPECT
    between = [token.text for token in sentence.tokens[subject.index : verb.index]]
    if between.count("(") != between.count(")") and verb.dep not in ("relcl", "acl"):
        yield SUSPECT
    opener = first_token(subject)
    if opener.tag == "NNS" and sentence.between(opener.start - 3, opener.start) in (" - ", " – "):
        yield SUSPECT  # "Cache - keeps stored pages" has its verb first.
    if _may_be_command(verb, subject, sentence):
        yield DOUBTFUL * DOUBTFUL
    if lexicon.head_first and verb.tag != "VBN" and not verb.lemma.endswith(("r", "re")):
        yield SUSPECT
    if verb.child("dep") or first_token(subject).tag in ("WP", "WDT", "WRB"):
        yield DOUBTFUL


def _may_be_command(verb: Token, subject: Token, sentence: Sentence) -> bool:
    """In "Download files from the hub", no download files anything."""
    opener = sentence.tokens[0]
    if opener.lower not in _COMMANDS or first_token(subject) is not opener:
        return False
    is_helped = verb.lemma == sentence.lexicon.be or verb.child("aux", "auxpass")
    return not is_helped and sentence.word_at(1) not in ("-", "for", "of")


def _is_no_prose(verb: Token, sentence: Sentence) -> bool:
    """A name from a program, a word of a heading, or the "fast" of "makes it fast"."""
    is_heading = verb.text.istitle() and sentence.word_at(verb.index - 1).isalpha()
    is_made = verb.dep == "ccomp" and verb.head.lemma == "make" and verb.tag == "VB"
    return "_" in verb.text or is_heading or (is_made and not verb.child("dobj"))


def _is_misread_noun(verb: Token, subject: Token, sentence: Sentence) -> bool:
    """As in "ways to index neighbor queries", or "Search, sort and filter the rows"."""
    if verb.tag not in ("VBZ", "VBP", "VB") or verb.pos == "AUX" or not verb.index:
        return False
    if subject.head is verb and subject.index == verb.index - 2:
        return sentence.word_at(verb.index - 1) == ","
    if sentence.lexicon.head_first or sentence.tokens[verb.index - 1].pos not in NOUNS:
        return False
    if verb.dep == "ccomp" and verb.head.lemma in sentence.lexicon.object_control:
        return False
    if (
        verb.tag == "VBP"
        and not subject.is_plural
        and subject.dep == "nsubj"
        and not subject.child("conj")
    ):
        return subject.pos == "NOUN" and subject.index == verb.index - 1
    is_opened = first_token(verb).tag in ("IN", "WDT", "WP", "WP$", "WRB")
    return (
        verb.dep != "ROOT"
        and not is_opened
        and not subject.child("det", "poss")
        and (subject.pos == "NOUN" or verb.dep == "relcl")
    )


def _inheritance_doubts(statement: Statement, sentence: Sentence) -> Iterator[float]:
    verb, subject, construction = statement.anchor, statement.subject.head, statement.construction
    if construction in ("relative", "participle") and subject.dep == "pobj":
        # The clause could as well belong to the noun before the preposition.
        yield DOUBTFUL if subject.head.head.pos in NOUNS else SLIGHT
        if is_set_off(verb, sentence) and (construction == "participle" or subject.pos == "NOUN"):
            yield DOUBTFUL
    elif construction == "relative" and subject.dep == "dobj" and subject.pos == "NOUN":
        # After a comma, "which" may stand for the whole clause.
        yield DOUBTFUL if is_set_off(verb, sentence) else 1
    elif construction == "adverbial" and verb.index > verb.head.index:
        if verb.tag == "VBN" or verb.head.child("auxpass"):
            yield DOUBTFUL
    elif construction == "conjunct":
        is_past = {verb.tag, verb.head.tag} == {"VBD", "VBN"} and verb.child("dobj", "prep")
        if verb.tag != verb.head.tag and not is_past and not verb.child("aux", "auxpass"):
            yield DOUBTFUL
        if verb.head.dep == "relcl" and is_set_off(verb, sentence):
            # The comma may have closed the relative clause.
            yield DOUBTFUL


def _disagrees(subject: Token, verb: Token) -> bool:
    """A command after a heading, or a compound noun, looks like a clause without agreement."""
    if verb.child("aux", "auxpass") or subject.pos not in NOUNS:
        return False
    if verb.tag == "VB":
        return verb.dep != "ccomp" or verb.index < verb.head.index
    # A band or a team is a name with a plural verb.
    is_joined = subject.child("conj") or subject.dep == "conj" or verb.lower == "are"
    return verb.tag == "VBP" and not (subject.is_plural or is_joined or subject.child("prep"))


def _is_fragment(token: Token) -> bool:
    while not token.is_root:
        token = token.head
    return token.pos not in VERBS
