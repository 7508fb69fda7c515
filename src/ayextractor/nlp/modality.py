"""Negation and modality: whether a clause is denied, and whether it is stated as a fact."""

from itertools import pairwise

from ayextractor.core.models.claims import Modality
from ayextractor.nlp.phrases import conjuncts, first_token
from ayextractor.nlp.subjects import clause_head, is_ability, is_infinitive, is_speech_verb
from ayextractor.nlp.syntax import SUBJECTS, VERBS, Token

MAX_EMBEDDING = 8

_TENSES: dict[str, Modality] = {"VBF": "future", "VBC": "conditional"}
_FIRM = ("asserted", "required", "future")
_FRENCH_NE = ("ne", "n'")
_DENIED_BY_NE = ("cesser", "oser", "pouvoir", "savoir")
_DEMANDING = ("ensure", "sure", "verify")
_EVENTUALITIES = ("condition", "event", "extent")
_NEEDING = ("falloir", "suffire")
_CONTRASTS = ("but", "mais")
_NOT_QUITE = ("almost", "hardly", "nearly", "rarely", "scarcely", "seldom", "presque", "rarement")
_ANY = ("any", "each", "every", "no")
_ENDS = frozenset(".!?;")


def auxiliaries(verb: Token) -> list[Token]:
    """A verb's auxiliaries and negators, or those that it shares: "did not eat or drink"."""
    roles = ("aux", "auxpass", "neg")
    donor = verb
    while not donor.child("aux", "auxpass", *SUBJECTS) and donor.dep == "conj":
        is_alike = donor.head.tag == verb.tag and verb.tag in ("VB", "VBN", "VBG")
        if donor.is_root or not is_alike:
            break
        donor = donor.head
    if donor is verb:
        return verb.children_as(*roles)
    contrasts = any(word.lower in _CONTRASTS for word in verb.head.children + verb.children)
    takes_object = verb.child("dobj") is not None
    shared = [
        word
        for word in donor.children_as(*roles)
        if not (word.dep == "neg" and contrasts) and not (word.dep == "auxpass" and takes_object)
    ]
    return shared + verb.children_as("neg")


def is_negated(predicate: list[Token], ends: list[Token]) -> bool:
    """Whether the words of a predicate, or a "no" at either end, deny it."""
    denied = any(_denies(word) for word in predicate) or any(
        _is_negative(end) for end in ends if end.pos not in VERBS
    )
    verbs = [word for word in predicate if word.pos in (*VERBS, "ADJ")]
    fails = any(v.lemma in v.lexicon.negative_verbs and v.child("xcomp") for v in verbs[:-1])
    return denied != fails


def is_denied(verb: Token) -> bool:
    """Whether a clause is what someone denies."""
    clause = clause_head(verb)
    is_reported = clause.dep == "ccomp" and clause.head.lemma in verb.lexicon.denying_verbs
    return is_reported and not clause.head.child("neg")


def is_one_option(ends: list[Token], modality: Modality) -> bool:
    """Whether an end is one of "A or B", so that a firm statement need not hold of it."""
    if modality not in _FIRM or any(end.lower == "as" for end in ends):
        # "known as A or B" gives two names.
        return False
    for end in map(_first_of_list, ends):
        members = conjuncts(end) if end.pos not in VERBS else []
        joins = {word.lower for member in members for word in member.children_as("cc")}
        # "The aubergine or eggplant is a fruit" gives two names too.
        is_defined = end.dep in SUBJECTS and end.head.lemma == end.lexicon.be
        if len(members) > 1 and joins and joins <= end.lexicon.alternatives and not is_defined:
            return True
    return False


def _first_of_list(noun: Token) -> Token:
    while noun.dep in ("conj", "appos") and noun.head.pos not in VERBS and not noun.is_root:
        noun = noun.head
    return noun


def _denies(word: Token) -> bool:
    lexicon = word.lexicon
    if word.lower in _FRENCH_NE:
        # On its own it mostly restricts, as in "ne ... que", or means nothing.
        is_alone = len(word.head.children_as("neg")) == 1 and not word.head.child("advmod")
        return (
            is_alone and word.head.lemma in _DENIED_BY_NE and word.head.child("xcomp") is not None
        )
    if word.lower in lexicon.no_longer:
        beside = (*word.children, *word.head.children_as("neg"))
        return any(other.lower in ("no", *_FRENCH_NE) for other in beside)
    is_negator = word.lower in lexicon.negators or word.lower in lexicon.without
    return is_negator and word.word_after not in lexicon.not_negating


def _is_negative(end: Token) -> bool:
    negative, first = end.lexicon.negative_words, _first_of_list(end)
    # "A and B but not C or D"
    between = [token.lower for token in end.sentence.tokens[first.index : end.index]]
    if any(pair[0] in _CONTRASTS and pair[1] in end.lexicon.negators for pair in pairwise(between)):
        return "limited" not in between
    while end.dep == "conj" and not end.child("det", "neg") and end.head.pos not in VERBS:
        if end.is_root or end.head.has(_CONTRASTS):
            break
        end = end.head
    return (end.lower in negative and not end.child("det")) or any(
        word.lower in negative or (word.dep == "neg" and _denies(word))
        for word in end.children_as("det", "preconj", "neg")
    )


def modality_of(verb: Token, predicate: list[Token]) -> Modality:
    """The predicate's own modal decides, and then the clauses that it stands in."""
    if is_hypothetical(verb):
        return "conditional"
    if _is_irrealis(verb):
        return "possible"
    if is_denied(verb):
        return "reported"
    if verb.lemma == "mean" and any(word.lower == "shall" for word in predicate):
        # The "shall" of a definition is no obligation.
        return "asserted"
    is_conditioned = any(_is_condition(clause) for clause in verb.children_as("advcl"))
    for word in predicate:
        inner = word.child("xcomp")
        governs = word.dep in ("aux", "advmod") or any(
            verb in predicate for verb in (conjuncts(inner) if inner else [])
        )
        is_tense = word.lemma == verb.lexicon.have[0] and word.dep == "aux"
        is_motion = word.lemma == "go" and word.tag != "VBG"
        if governs and not is_tense and not is_motion and (modality := _modal(word)):
            # "May not sit if" forbids nothing outright, and "will pay if" promises nothing.
            is_firm = modality == "future" or (modality == "possible" and verb.child("neg"))
            return "conditional" if is_conditioned and is_firm else modality
        if word.tag in _TENSES:
            return _TENSES[word.tag]
    return "conditional" if is_conditioned else _embedded_modality(verb)


def _is_irrealis(verb: Token) -> bool:
    """As in "for Norvik to win", "almost forgot", and "cases in which the debtor is late"."""
    clause = clause_head(verb)
    following = (t for child in verb.children_as("attr", "acomp") for t in child.subtree()[:1])
    adverbs = [
        *verb.children_as("advmod"),
        *(t for t in following if t.lower not in ("almost", "nearly")),
    ]
    if is_ability(clause) or any(word.lower in _NOT_QUITE for word in adverbs):
        return True
    if clause.dep == "ccomp" and clause.index > clause.head.index and clause.head.child("neg"):
        return True  # "does not mean that"
    if clause.dep == "pcomp" and clause.child(*SUBJECTS):
        return clause.tag == "VBG" and clause.head.lower != "with"
    if clause.dep == "advcl" and clause.child(*SUBJECTS):
        marks = [word.lower for word in clause.children_as("mark", "advmod")]
        return is_infinitive(clause) or marks[:2] in (["so", "that"], ["as", "though"])
    if clause.dep != "relcl" or verb.lexicon.head_initial or clause.head.pos != "NOUN":
        return False
    noun, opener = clause.head, first_token(clause)
    is_past = any(word.tag == "VBD" for word in (clause, *auxiliaries(clause)))
    is_aside = any(
        w.text in ",(" and w.index == opener.index - 1 for w in (*noun.children, *clause.children)
    )
    is_one = not noun.is_plural and noun.child("poss", "det") is not None
    is_one = is_one and not noun.has(_ANY, "det")
    is_indefinite = noun.has(verb.lexicon.indefinite, "det")
    is_described = noun.dep in ("attr", "appos") or (is_one and not is_indefinite)
    return not (
        is_past
        or is_aside
        or is_described
        or (auxiliaries(clause)[:1] and auxiliaries(clause)[0].tag == "MD")
    )


def _modal(word: Token) -> Modality | None:
    return word.lexicon.modals.get(word.lower) or word.lexicon.modals.get(word.lemma)


def is_hypothetical(verb: Token) -> bool:
    """Whether a clause only sets a condition: "if it fails", "when it fails"."""
    clause = clause_head(verb)
    is_timeless = clause.dep == "advcl" and all(
        word.tag != "VBD" for word in (clause, *auxiliaries(clause))
    )
    is_when = clause.has(("when", "whenever", "where", "until"))
    if _is_condition(clause) or (is_timeless and is_when):
        return True
    # What stands inside a condition is part of it: "if it finds that Norvik owns Calder".
    is_inner = clause.dep in ("ccomp", "xcomp") and clause.index > clause.head.index
    return is_inner and is_hypothetical(clause.head)


def _is_condition(verb: Token) -> bool:
    if verb.has(verb.lexicon.conditions, "mark"):
        return True
    if verb.dep == "ccomp" and verb.head.lower == "provided" and not verb.head.child(*SUBJECTS):
        return True
    subject, helper = verb.child(*SUBJECTS), verb.child("aux", "auxpass") or verb
    if subject and helper.lower in ("had", "were", "should"):
        # "Had Holt been there", "as if it were late and he were tired"
        is_one = subject.lower in ("he", "she", "it", "i") and helper.lower == "were"
        is_one = is_one and not subject.child("conj")
        if is_one or (helper.index < subject.index and verb.dep == "advcl"):
            return True
    if (
        first_token(verb).lower == "that"
        and verb.dep in ("acl", "relcl")
        and verb.head.lower in _EVENTUALITIES
    ):
        return True
    # In "it must act when a debtor fails to pay", no debtor has failed.
    is_ruled = verb.dep == "advcl" and any(
        word.tag == "MD" and _modal(word) == "required" for word in auxiliaries(verb.head)
    )
    return is_ruled and any(word.tag == "WRB" for word in verb.children_as("advmod"))


def _embedded_modality(verb: Token) -> Modality:
    for _ in range(MAX_EMBEDDING):
        verb = clause_head(verb)
        governor = verb.head.head if verb.dep == "pcomp" else verb.head
        if _is_condition(verb):
            return "conditional"
        if verb.is_root or verb.dep == "relcl" or _stands_alone(verb):
            break
        if verb.dep in ("ccomp", "xcomp") or (verb.dep == "acl" and verb.child("mark")):
            is_demanded = governor.lemma in _DEMANDING and governor.tag in ("VB", "JJ")
            if is_demanded or governor.lemma in _NEEDING:
                return "required"
            denied = any(_denies(word) for word in governor.children_as("neg"))
            if denied or governor.lemma not in verb.lexicon.factual_verbs:
                unreal = is_infinitive(verb) or verb.tag == "VB"
                return (_modal(governor) or "possible") if unreal else "reported"
        elif verb.dep == "acl":
            break
        if verb.dep != "advcl" or not verb.child(*SUBJECTS):
            modals = (_modal(word) for word in governor.children_as("aux") if word.tag == "MD")
            if modality := next(modals, None):
                return modality
        verb = governor
    return "asserted"


def _stands_alone(verb: Token) -> bool:
    """The parser hangs the first of two clauses that a semicolon parts on the second."""
    governor = verb.head
    has_more = any(c.index > governor.index and c.dep != "punct" for c in governor.children)
    is_reported = is_speech_verb(governor) or not has_more
    return verb.dep == "ccomp" and verb.index < governor.index and not is_reported


def is_in_question(word: Token) -> bool:
    """Whether a word stands in a question."""
    if "?" not in word.sentence.text:
        return False
    ends = (token.text for token in word.sentence.tokens[word.index :] if token.text in _ENDS)
    return next(ends, "") == "?"
