"""The subject of each verb, including one that it inherits from another clause."""

from dataclasses import dataclass

from ayextractor.nlp.phrases import first_token
from ayextractor.nlp.statements import Construction
from ayextractor.nlp.syntax import NOUNS, SUBJECTS, VERBS, Sentence, Token

MAX_INHERITANCE = 8
PARTICIPLES = ("VBG", "VBN")

SPEECH_REACH = 60
SPEAKER_REACH = 6

_CLOSING_QUOTES = frozenset("\"”’'»") | {"''"}
_QUOTES = _CLOSING_QUOTES | {"«", "—", "--"}
_SPEECH_ENDS = _QUOTES | {",", "!", "?", "...", "…"}


@dataclass(frozen=True, slots=True)
class Subject:
    head: Token
    construction: Construction


def subject_of(verb: Token) -> Subject | None:
    """None for an imperative, and for a verb that is part of another's predicate."""
    construction: Construction | None = None
    for _ in range(MAX_INHERITANCE):
        if found := _nearest(verb):
            return Subject(found.head, construction or found.construction)
        governor = _shares_subject_with(verb, construction is not None)
        if governor is None:
            return None
        construction = construction or ("conjunct" if verb.dep == "conj" else "adverbial")
        verb = governor
    return None


def main_subject(sentence: Sentence) -> Token | None:
    """The subject of the main clause."""
    return next((t for t in sentence.tokens if t.dep in SUBJECTS and t.head.is_root), None)


def is_speech_verb(verb: Token) -> bool:
    """A listed one, or any in the past tense that follows a quotation: `"No," growled Ada`."""
    if verb.lemma in verb.lexicon.speech_verbs or verb.tag != "VBD":
        return verb.lemma in verb.lexicon.speech_verbs
    subject = verb.child("nsubj")
    opener = first_token(subject) if subject and subject.index < verb.index else verb
    return _follows_quotation(opener, ",") or _follows_quotation(verb, "!", "?")


def _follows_quotation(word: Token, *marks: str) -> bool:
    return word.word_before in _CLOSING_QUOTES and word.sentence.word_at(word.index - 2) in marks


def speaker_after(verb: Token) -> Token | None:
    """The speaker in `"No," said Ada`, whom the parser often takes for an object."""
    if not is_speech_verb(verb) or verb.tag in ("VBG", "VB"):
        return None
    before = verb.sentence.tokens[max(verb.index - SPEECH_REACH, 0) : verb.index]
    if before and before[-1].text not in _SPEECH_ENDS:
        return None
    # English needs quotation marks to turn a clause round; French does not.
    is_turned = verb.lexicon.head_initial or any(token.text in _QUOTES for token in before)
    if verb.child("nsubj") in before and not is_turned:
        return None
    for token in verb.sentence.tokens[verb.index + 1 : verb.index + SPEAKER_REACH]:
        if token.pos in ("ADP", "SCONJ", "PUNCT", *VERBS) and token.text != "-":
            return None
        if token.pos in (*NOUNS, "PRON") and not _is_modifier(token):
            return token
    return None


def _is_modifier(token: Token) -> bool:
    return token.dep in ("compound", "poss") and token.head.index > token.index


def clause_head(verb: Token) -> Token:
    """The first of the verbs that are joined to this one."""
    while verb.dep == "conj" and verb.head.pos in VERBS and not verb.is_root:
        verb = verb.head
    return verb


def antecedent_of(word: Token, verb: Token) -> Token:
    """What a relative pronoun in a verb's clause stands for; any other word stands for itself."""
    clause = clause_head(verb)
    while clause.dep == "xcomp" and not clause.is_root:
        clause = clause.head
    if (
        word.lower in word.lexicon.relatives
        and clause.dep == "relcl"
        and clause.head.pos not in VERBS
    ):
        return clause.head
    return word


def _nearest(verb: Token) -> Subject | None:
    if speaker := speaker_after(verb):
        return Subject(speaker, "own")
    if own := verb.children_as(*SUBJECTS):
        before = [token for token in own if token.index < verb.index]
        head = before[-1] if before else own[0]
        antecedent = antecedent_of(head, verb)
        if antecedent is head:
            return Subject(head, "own")
        return Subject(_described(antecedent), "relative")
    if (there := verb.child("expl")) and (thing := verb.child("attr")):
        return Subject(thing if verb.child("prep") else there, "own")
    if verb.dep in ("acl", "relcl") and verb.tag in PARTICIPLES and verb.head.pos in NOUNS:
        return None if is_infinitive(verb) else Subject(_described(verb.head), "participle")
    if is_ability(verb):
        owner = subject_of(verb.head.head)
        return Subject(owner.head, "control") if owner else None
    if verb.dep == "xcomp" and verb.head.lemma in verb.lexicon.object_control:
        controller = verb.head.child("dobj")
        return Subject(controller, "control") if controller else None
    return None


def is_ability(verb: Token) -> bool:
    """As in "has the right to cancel"."""
    lexicon = verb.lexicon
    noun = verb.head
    is_had = (
        noun.dep == "dobj"
        and noun.head.lemma == lexicon.have[0]
        and noun.lemma in lexicon.abilities
    )
    is_denied = noun.head.child("neg") or noun.has(lexicon.negative_words)
    return verb.dep == "acl" and is_had and not is_denied and is_infinitive(verb)


def _described(noun: Token) -> Token:
    """In "Qdrant is a database that stores vectors", it is Qdrant that stores them."""
    article = noun.child("det")
    if not article or article.lower not in noun.lexicon.articles:
        return noun
    if noun.dep == "appos" and noun.head.pos == "PROPN":
        return noun.head
    if article.lower in noun.lexicon.definite:
        return noun
    subject = noun.head.child("nsubj") if noun.dep == "attr" else None
    if (
        subject
        and subject.pos in (*NOUNS, "PRON")
        and subject.tag not in ("DT", "WP", "WDT")
        and not noun.head.child("neg")
    ):
        return subject
    return noun


def _shares_subject_with(verb: Token, inherited: bool) -> Token | None:
    lexicon = verb.lexicon
    head = verb.head
    if verb.is_root:
        return None
    if verb.dep == "conj":
        is_command = verb.tag in ("VB", "VBI") and head.tag not in ("VB", "VBP", "VBI")
        in_predicate = clause_head(verb).dep == "xcomp"
        return head if head.pos in VERBS and not is_command and not in_predicate else None
    if verb.dep == "xcomp":
        is_folded = not head.child("dobj", "attr")
        return (
            head if head.pos in VERBS and (inherited if is_folded else verb.tag == "VBG") else None
        )
    if verb.dep == "advcl" and (inherited or not is_infinitive(verb)) and verb.tag != "VBI":
        has_doer = verb.lower not in lexicon.prepositional_participles
        return head if head.pos in VERBS and has_doer else None
    if verb.dep == "pcomp" and head.lower in lexicon.participle_marks and head.head.pos in VERBS:
        is_passive = head.lower == lexicon.agent_preposition and head.head.child("auxpass")
        return None if is_passive else head.head
    return None


def is_infinitive(verb: Token) -> bool:
    if any(child.tag == "TO" for child in verb.children):
        return True
    return verb.tag == "VB" and first_token(verb).pos == "ADP"
