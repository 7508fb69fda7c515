"""How likely a statement is to be what its sentence says.

The parser gives no probabilities, so this multiplies a prior for the construction by a factor for
each sign that the parse went wrong.
"""

import re
from collections.abc import Iterator

from ayextractor.core.models.claims import Link
from ayextractor.nlp.phrases import Phrase, first_token, is_set_off, is_time
from ayextractor.nlp.statements import Construction, Statement
from ayextractor.nlp.subjects import is_infinitive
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
PLAIN_SENTENCE_TOKENS, PER_SENTENCE_TOKEN = 25, 0.003
NEAR_TOKENS, PER_DISTANT_TOKEN = 6, 0.012
PLAIN, UNUSUAL = 1.04, 0.9
"""The parser has learnt from running prose, and goes wrong around brackets, colons and symbols."""
EMBEDDED = 0.93
"""The most that a statement outside the main clause can score."""
SLIGHT, DOUBTFUL, SUSPECT = 0.92, 0.8, 0.6
RESOLVED = SLIGHT
"""The factor for an end that holds a replaced reference."""
LONG_SENTENCE_TOKENS, LEAST_IN_SHORT, LEAST_IN_LONG = 40, 0.7, 0.8

_UNUSUAL = re.compile(r"[;:(\[@_=§/]|--|[a-z]\.[A-Z]|[^.!?\"”’)]$")
_BARRIERS = frozenset(";:!?*×=")
_VERBAL_ROLES = ("ROOT", "conj", "ccomp", "advcl", "relcl", "acl", "pcomp", "xcomp", "parataxis")


def confidence_of(statement: Statement) -> float:
    score, anchor, target = (
        _BY_CONSTRUCTION[statement.construction],
        statement.anchor,
        statement.object,
    )
    if statement.construction == "possessive":
        return score  # Two neighbouring words are read alike in any sentence.
    length = len(statement.anchor.sentence.tokens)
    if statement.construction != "own" or not anchor.is_root:
        seen = " ".join(
            token.text for token in statement.anchor.sentence.tokens
        )  # Without citations and asides.
        score = min(score * (UNUSUAL if _UNUSUAL.search(seen) else PLAIN), EMBEDDED)
    elif target and target.head.dep in ("attr", "dobj", "pobj"):
        # What follows the object of the main clause is no reason to doubt that clause.
        length = target.head.index - statement.subject.head.index
    score *= _decay(length - PLAIN_SENTENCE_TOKENS, PER_SENTENCE_TOKEN)
    for factor in _penalties(statement):
        score *= factor
    return score


def is_confident(link: Link, confidence: float, sentence: Sentence) -> bool:
    """Whether a link is sure enough to be an edge. Long sentences are misparsed more often."""
    source, target = link.source, link.target
    is_long = len(sentence.tokens) > LONG_SENTENCE_TOKENS and not (source.proper and target.proper)
    least = LEAST_IN_LONG if is_long else LEAST_IN_SHORT
    return confidence * link.weight >= least and source.name.lower() != target.name.lower()


def _decay(excess: int, rate: float) -> float:
    return max(SUSPECT, 1 - rate * max(excess, 0))


def _penalties(statement: Statement) -> Iterator[float]:
    anchor, subject = statement.anchor, statement.subject.head
    yield from _end_penalties(statement.subject, anchor)
    if statement.object:
        yield from _end_penalties(statement.object, (statement.predicate or [anchor])[-1])
        yield from _object_penalties(statement.object.head)
    if statement.governor:
        if _is_misread(anchor, subject):
            yield SUSPECT
        yield from _inheritance_penalties(statement)
    elif statement.verb == statement.anchor.lexicon.include and is_set_off(anchor):
        # In "choices for speed, such as sharding", the examples are not of speed.
        yield 1 if subject.is_plural or subject.dep == "nsubj" else DOUBTFUL * SLIGHT
    root = next(token for token in statement.anchor.sentence.tokens if token.is_root)
    if root.pos not in VERBS:
        yield SUSPECT if anchor.tag == "VBG" else DOUBTFUL


def _end_penalties(end: Phrase, verb: Token) -> Iterator[float]:
    """The further an end is from its verb, the likelier that it belongs to another."""
    noun = nearest = end.head
    while nearest.dep == "conj" and nearest.head.pos == "PROPN" and not nearest.is_root:
        nearest = nearest.head
    first, last = sorted((nearest.index, verb.index))
    distance = _decay(last - first - NEAR_TOKENS, PER_DISTANT_TOKEN)
    yield max(distance, SLIGHT) if nearest.dep in SUBJECTS and nearest.head.is_root else distance
    if noun.pos not in NOUNS:
        return
    if any(token.text in _BARRIERS for token in verb.sentence.tokens[first:last]):
        yield DOUBTFUL * SLIGHT
    if noun.dep in ("conj", "appos") and noun is not verb:
        # In "a version of X for A and B", B may as well be joined to A.
        is_open = noun.dep == "conj" and noun.head.child("prep", "acl", "relcl")
        is_unlike = noun.head.dep == "attr" and noun.is_plural != noun.head.is_plural
        yield SLIGHT if not is_open else SUSPECT if is_unlike else DOUBTFUL
    partner = noun.child("conj")
    if noun.dep == "appos" and partner and noun.head.dep == "pobj" and not noun.head.is_plural:
        yield DOUBTFUL  # "From Oslo, the archive, and the web" is one list.
    is_bare = not noun.is_plural and not noun.child("det", "poss", "compound", "prep")
    if is_bare and partner and partner.pos == "NOUN" and partner.child("compound"):
        # "Installation and deployment options" are not an installation.
        yield SLIGHT if partner.child("conj", "det") or noun.dep == "conj" else SUSPECT
    if noun.child("dep") or _is_cut_short(noun, verb):
        yield DOUBTFUL


def _is_cut_short(noun: Token, verb: Token) -> bool:
    """Whether the words go on where the parser ends a phrase: "trim" of "stabilizer trim"."""
    sentence = noun.sentence
    if re.fullmatch(r"[-./_:]\w", sentence.between(noun.end, noun.end + 2)):
        return True
    following = sentence.tokens[min(noun.index + 1, len(sentence.tokens) - 1)]
    is_loose = following.pos in NOUNS and noun not in (
        following,
        following.head,
        following.head.head,
    )
    return is_loose and noun.index > verb.index and following.dep != "npadvmod"


def _object_penalties(head: Token) -> Iterator[float]:
    verb, lexicon = head.head, head.lexicon
    if head.dep in ("dobj", "attr") and verb.pos in VERBS:
        is_apart = head.index > verb.index and is_set_off(head)
        if is_apart or (head.dep == "dobj" and verb.lemma in lexicon.objectless_verbs):
            yield SUSPECT
        if len(verb.children_as("dobj", "attr", "oprd", "acomp", "auxpass")) > 1:
            yield DOUBTFUL
    elif head.dep == "pobj" and verb.head.pos in VERBS and is_set_off(verb):
        yield DOUBTFUL
    elif head.dep in ("npadvmod", "advmod", "advcl", "xcomp", "ccomp") and head.pos in NOUNS:
        yield SLIGHT if is_time(head) else SUSPECT
    # A French noun without an article is mostly part of an adverb: "d'avance", "en silence".
    is_bare = head.pos == "NOUN" and not (
        head.is_plural or head.children or verb.lower in ("au", "du")
    )
    if lexicon.head_initial and is_bare and head.text.islower():
        yield SUSPECT


def _is_misread(verb: Token, subject: Token) -> bool:
    """A command or a compound noun can look like a clause."""
    lexicon = verb.lexicon
    between = [token.text for token in verb.sentence.tokens[subject.index : verb.index]]
    is_astray = between.count("(") != between.count(")") and verb.dep not in ("relcl", "acl")
    if is_astray or verb.dep not in _VERBAL_ROLES or len(verb.children_as(*SUBJECTS)) > 1:
        return True
    if verb.pos == "AUX" or verb.child("aux", "auxpass"):
        return False
    if lexicon.head_initial:
        return verb.tag != "VBN" and not verb.lemma.endswith(("r", "re"))
    if subject.head is not verb or subject.pos not in NOUNS:
        return False
    opener = first_token(subject)
    is_command = opener.index == 0 and opener.lower in lexicon.imperatives and opener is subject
    is_plural = subject.is_plural or subject.child("conj", "prep")
    disagrees = (verb.tag == "VBP" and not is_plural) or (verb.tag == "VB" and verb.dep != "ccomp")
    return disagrees or is_command


def _inheritance_penalties(statement: Statement) -> Iterator[float]:
    verb, subject, construction = statement.anchor, statement.subject.head, statement.construction
    if verb.dep in ("ccomp", "xcomp") and is_infinitive(verb) and verb.head.child("neg"):
        yield SUSPECT  # "Need not require tenants to pay" says nothing of what tenants do.
    elif construction in ("relative", "participle"):
        if subject.dep == "pobj":
            # The clause could as well belong to the noun before the preposition.
            yield DOUBTFUL if subject.head.head.pos in NOUNS else SLIGHT
        if is_set_off(verb) and subject.dep in ("dobj", "pobj") and subject.pos == "NOUN":
            yield DOUBTFUL  # After a comma, "which" may stand for the whole clause.
    elif construction == "adverbial" and verb.index > verb.head.index:
        yield DOUBTFUL if verb.tag == "VBN" or verb.head.child("auxpass") else 1
    elif construction == "conjunct":
        is_past = {verb.tag, verb.head.tag} == {"VBD", "VBN"} and verb.child("dobj", "prep")
        is_unlike = verb.tag != verb.head.tag and not is_past and not verb.child("aux", "auxpass")
        # A comma may have closed the relative clause.
        yield (DOUBTFUL if is_unlike or (verb.head.dep == "relcl" and is_set_off(verb)) else 1)
