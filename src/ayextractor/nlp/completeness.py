"""Whether a subject, a verb and one complement say all that their clause depends on."""

from ayextractor.nlp.lexicon import Lexicon, words
from ayextractor.nlp.phrases import complement_of, first_token, object_of
from ayextractor.nlp.statements import Statement
from ayextractor.nlp.subjects import clause_head
from ayextractor.nlp.syntax import SUBJECTS, VERBS, Token

_DEGREES = ("much", "so", "too", "si", "tant", "trop")
SCANT = ("few", "little", "peu")
_NOT_QUITE = ("almost", "hardly", "nearly", "scarcely", "presque")
_ASIDES = ("cause", "condition", "time")
_FACTS = ("evidence", "fact", "finding", "proof", "fait", "preuve")
_WAIVABLE = ("have", "need", "obligate", "oblige", "require", "obliger", "tenir")
_TWO_OBJECTS = words(
    """allow ask assign award call charge christen crown declare deem deny dub entitle give grant
    label make name nickname offer ordain owe pay proclaim rank rate rename send show style teach
    term title vote"""
)
_ARGUMENTS = ("dobj", "attr", "oprd", "acomp", "ccomp", "xcomp")


def is_whole(statement: Statement, verb: Token, head: Token, lexicon: Lexicon) -> bool:
    """Whether the verb and the object leave out nothing that the clause depends on."""
    while head.dep in ("conj", "appos") and head.head.pos not in VERBS and not head.is_root:
        head = head.head
    said = {*statement.predicate, statement.subject.head, head}
    if verb.lemma == "do" or any(_leaves_undone(word, verb) for word in verb.children):
        return False
    for word in (*verb.children, *statement.anchor.children_as("dobj", "dative", "expl")):
        if word not in said and _is_argument(word, verb, lexicon):
            return False
    if _goes_on_to_infinitive(verb, head, lexicon) or _is_unreal(statement.anchor, lexicon):
        return False
    if statement.construction == "participle" and (
        verb is not statement.anchor or verb.lower in lexicon.prepositional_participles
    ):
        return False
    if any(
        statement.anchor.index < word.index < verb.index
        for word in statement.anchor.children_as("prep")
    ):
        # "relies on the alert to guide the crew"
        return False
    if (
        statement.anchor.lower == "used"
        and statement.anchor.tag == "VBD"
        and verb is not statement.anchor
    ):
        # What used to be so is so no longer.
        return False
    if statement.construction == "control" and statement.anchor.head.tag in ("VB", "VBG"):
        # In "it must act to make the debtor pay", no one has paid.
        return statement.modality == "required"
    if not statement.through and verb.child("auxpass") and not _keeps_an_object(verb, lexicon):
        # "is situated 10 km south of Oslo"
        return False
    if statement.negated and not _is_plainly_denied(statement, verb):
        return False
    return not statement.through or _leads_plainly(statement, verb, lexicon)


def _leaves_undone(word: Token, verb: Token) -> bool:
    """As in "almost forgot" and "knows how to build"."""
    is_asked = word.tag == "WRB" and verb.dep == "xcomp"
    return is_asked or (word.dep == "advmod" and word.lower in _NOT_QUITE)


def _keeps_an_object(verb: Token, lexicon: Lexicon) -> bool:
    """Whether a passive takes a noun with no preposition: "is called Ada", "was given a prize"."""
    return lexicon.head_first or verb.lemma in lexicon.role_verbs or verb.lemma in _TWO_OBJECTS


def _is_plainly_denied(statement: Statement, verb: Token) -> bool:
    """Not "does not act quickly", "does not use it for rent" or "urges them not to miss"."""
    if statement.modality == "required" and any(
        word.lemma in _WAIVABLE and word is not verb for word in statement.predicate
    ):
        # As an edge, "need not pay" would read like "must not pay".
        return False
    is_inner = verb is not statement.anchor and verb.child("neg") is not None
    repeated = statement.through[0].head if statement.through else None
    return not (
        (is_inner and statement.verb.count(" ") > len(statement.through))
        or any(
            name not in _ASIDES and phrase.head.index > verb.index and phrase.head is not repeated
            for name, phrase in statement.qualifiers
        )
        or any(word.lower in _DEGREES for word in statement.predicate)
    )


def _leads_plainly(statement: Statement, verb: Token, lexicon: Lexicon) -> bool:
    """Whether the words between a verb and its complement make a relation."""
    *nouns, preposition = statement.through
    if preposition.pos == "ADV" or lexicon.clause_marks.get(preposition.lower) == "time":
        return False
    if _lacks_its_object(statement, verb, lexicon):
        return False
    if any(
        (noun.pos == "PROPN" and noun.child("conj")) or noun.lower in lexicon.negators
        for noun in nouns
    ):
        return False
    if any(word.lower in SCANT or _is_anothers(word) for n in nouns for word in n.children):
        return False
    if preposition.lower in lexicon.likening and verb.lemma not in lexicon.role_verbs:
        return False
    if preposition.lower == "than" and (statement.negated or preposition.child("prep")):
        return False
    return all(
        noun.pos in ("NOUN", "PROPN", "ADJ")
        and complement_of(noun, lexicon) in (None, object_of(preposition))
        for noun in nouns
    )


def _is_anothers(owner: Token) -> bool:
    """In "trials support its use in children", the use is not the trials'."""
    return owner.lower == "its" and owner.head.lemma in ("role", "use")


def _goes_on_to_infinitive(verb: Token, head: Token, lexicon: Lexicon) -> bool:
    """As in "directs the debtor to pay", wherever the model hangs the infinitive."""
    is_tool = verb.lemma == "use" and head.pos == "NOUN" and not head.child("compound", "amod")
    if (verb.lemma not in lexicon.object_control and not is_tool) or head.dep != "dobj":
        return False
    clauses = (*verb.children_as("advcl", "xcomp"), *head.children_as("relcl", "acl"))
    return any(first_token(c).tag == "TO" and c.index > head.index for c in clauses)


def _is_unreal(verb: Token, lexicon: Lexicon) -> bool:
    """As in "let Norvik buy Calder", or "it depends on the wheels being there"."""
    clause = clause_head(verb)
    if clause.dep == "pcomp":
        return clause.tag == "VBG" and clause.child(*SUBJECTS) is not None
    if clause.child(*SUBJECTS) and any(word.tag == "TO" for word in clause.children):
        # "For Norvik to win, ..." and "find shops to buy rope" name no one who does so.
        is_meant = (
            clause.head.lemma in lexicon.object_control or clause.head.lemma in lexicon.modals
        )
        return clause.lemma != lexicon.be and not (is_meant and clause.dep == "ccomp")
    if clause.dep == "acl" and clause.child("mark") and clause.child(*SUBJECTS):
        # "the proposal that Norvik might buy Calder"
        return clause.head.lemma not in _FACTS
    if clause.dep != "ccomp":
        return False
    governor = clause.head
    # Nor does "one cannot say that Norvik bought Calder" tell who bought what.
    above = [governor, governor.head] if governor.dep == "xcomp" else [governor]
    is_doubted = clause.index > governor.index and any(word.child("neg") for word in above)
    is_doubted = is_doubted or (governor.lemma == "wish" and clause.index > governor.index)
    return is_doubted or (governor.lemma == "let" and not governor.child(*SUBJECTS))


def _lacks_its_object(statement: Statement, verb: Token, lexicon: Lexicon) -> bool:
    """As in "the tasks that crews perform from memory", which is not "crews perform from"."""
    if len(statement.through) > 1:
        return False
    if verb.lemma == lexicon.have[0]:
        return True
    if verb.lemma in lexicon.placing_verbs and verb.lemma != "turn" and not verb.child("prt"):
        return verb.tag != "VBN" or statement.through[0].dep == "agent"
    before = (
        word for child in verb.children if child.index < verb.index for word in child.subtree()
    )
    if any(word.lower in lexicon.object_pronouns and word.pos == "PRON" for word in before):
        return True
    opener = first_token(statement.anchor)
    is_relative = (
        statement.anchor.dep in ("relcl", "acl", "conj") and statement.construction == "own"
    )
    return is_relative and opener.lower in lexicon.relatives and opener.dep != "pobj"


def _is_argument(word: Token, verb: Token, lexicon: Lexicon) -> bool:
    if word.pos == "PRON" and word.lower in lexicon.object_pronouns and word.index < verb.index:
        return True
    if word.dep not in _ARGUMENTS or word.lower in lexicon.relatives:
        return False
    if word.dep == "acomp" and (role := verb.child("attr")) and role.index < word.index:
        return False
    if word.dep == "ccomp":
        # The model hangs the first of two clauses on the second.
        return word.index > verb.index or verb.lemma in lexicon.speech_verbs
    # An infinitive mostly gives a purpose, which an edge can do without.
    is_purpose = word.dep == "xcomp" and word.child("aux", "mark") is not None
    return not is_purpose or verb.lemma in lexicon.object_control
