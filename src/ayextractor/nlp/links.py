"""The edge that a statement makes, if two entities and a verb can say it whole.

A claim keeps all the words of its ends, and an edge only their entities. So a sound claim can make
a false edge ("no wind was colder than Ada") or an empty one ("the fee places a burden").
"""

from dataclasses import dataclass

from ayextractor.core.models import Mention
from ayextractor.nlp.completeness import SCANT, is_whole
from ayextractor.nlp.entities import Entities, content_of
from ayextractor.nlp.lexicon import Lexicon
from ayextractor.nlp.name_types import is_person_noun
from ayextractor.nlp.phrases import (
    complement_of,
    conjuncts,
    first_token,
    gives_examples,
    is_set_off,
    is_time,
    object_of,
)
from ayextractor.nlp.stance import is_supposed
from ayextractor.nlp.statements import Statement
from ayextractor.nlp.subjects import clause_head
from ayextractor.nlp.syntax import NOUNS, Sentence, Token
from ayextractor.nlp.verbs import leading_words

MIN_CONFIDENCE = 0.77
MIN_CONFIDENCE_BETWEEN_NAMES = 0.68

_EMPTY_VERBS = ("have", "take", "get", "avoir", "prendre")
DESTINATION_REACH = 2
_DIRECTIONS = ("against", "from", "into", "onto", "to", "with", "contre", "vers")
_POINTERS = frozenset(("certain", "such", "these", "those"))
_TOTALS = frozenset(("all", "any", "every", "only"))
_JOINING = ("connect", "link", "relier")
_SHARES = ("%", "half", "percent", "portion", "moitié", "quart", "tiers")
_KINDS = ("form", "kind", "sort", "type", "variety", "espèce", "genre", "sorte")
_ADDRESSING = ("answer", "ask", "reply", "say", "tell", "whisper", "demander", "dire", "répondre")


@dataclass(frozen=True, slots=True)
class Link:
    verb: str
    goal: Mention


def link_of(
    statement: Statement, confidence: float, sentence: Sentence, entities: Entities
) -> Link | None:
    if statement.object is None or confidence < MIN_CONFIDENCE_BETWEEN_NAMES:
        return None
    source = entities.about(statement.subject.head, sentence)
    if source is None or not is_told_of(statement, source, sentence):
        return None
    link = _link(statement, statement.object.head, source, sentence, entities)
    if link is None or link.goal.name.lower() == source.name.lower():
        return None
    is_named = source.proper and link.goal.proper
    return link if is_named or confidence >= MIN_CONFIDENCE else None


def is_told_of(statement: Statement, source: Mention, sentence: Sentence) -> bool:
    """Whether a statement holds of its subject's entity, and not only of some or of a likeness."""
    lexicon = sentence.lexicon
    if statement.governor and is_supposed(statement.anchor, lexicon):
        return False
    if statement.construction == "own" and _picks_out_cases(statement.anchor, sentence):
        return False
    if source.proper:
        return True
    head = content_of(statement.subject.head, lexicon)
    if _is_general(source, head, lexicon) or _left_out(head, source, sentence):
        return False
    if any(word.tag == "JJR" for word in statement.subject.head.children):
        # "Lower doses cause nausea" does not say so of doses.
        return False
    if any(word.lower in lexicon.partial for word in (statement.subject.head, *head.children)):
        return False
    if (
        " " not in source.name
        and statement.governor
        and any(w.lower == "other" for w in head.children)
    ):
        return False
    is_some = " " not in source.name and head.is_plural and not head.child("det")
    if is_some and any(
        not is_set_off(clause, sentence) for clause in head.children_as("relcl", "acl")
    ):
        # "Creditors who are not lawyers may ask" says nothing of creditors.
        return False
    clause = clause_head(statement.anchor)
    is_joined = statement.construction == "conjunct" and clause.dep in ("relcl", "acl")
    if statement.construction in ("relative", "participle") or is_joined:
        is_definite = any(word.lower in lexicon.definite for word in head.children_as("det"))
        is_one = is_definite and " " in source.name and not head.is_plural
        return is_set_off(clause, sentence) or is_one
    return True


def _picks_out_cases(verb: Token, sentence: Sentence) -> bool:
    """As in "cases in which the debtor is late", which does not say that the debtor is."""
    clause = clause_head(verb)
    if clause.dep != "relcl" or is_set_off(clause, sentence) or clause.head.pos != "NOUN":
        return False
    is_past = any(word.tag == "VBD" for word in (clause, *clause.children_as("aux", "auxpass")))
    return not is_past and not sentence.lexicon.head_first


def _link(
    statement: Statement, head: Token, source: Mention, sentence: Sentence, entities: Entities
) -> Link | None:
    lexicon, verb = sentence.lexicon, statement.governor
    goal = entities.about(head, sentence)
    if goal == source:
        # An apposition, whose noun stands for the name beside it in every other statement.
        goal = entities.called(head, sentence)
    if goal is None:
        return None
    if _is_spoken_to(statement, goal, lexicon):
        return Link(lexicon.speak_to[0], goal)
    if statement.construction == "possessive":
        return Link(statement.verb, goal)
    if statement.verb == lexicon.be:
        if not _classifies(statement, head, source, goal, lexicon):
            return None
        if (
            (owner := head.child("poss"))
            and not goal.proper
            and (verb or head.lemma in lexicon.bonds)
        ):
            # "Holt was her partner" says more than that Holt is a partner.
            other = entities.about(owner, sentence)
            bond = f"{lexicon.be} {content_of(head, lexicon).lower} {min(lexicon.of)}"
            return Link(bond, other) if other and other.proper else None
        if source.proper:
            goal = _as_one(goal, content_of(head, lexicon), statement.subject.head)
    is_empty = statement.verb in _EMPTY_VERBS and goal.entity_type in ("person", "event")
    if (is_empty and goal.proper) or (verb and not is_whole(statement, verb, head, lexicon)):
        return None
    return _completed(statement, head, goal, sentence, entities)


def _completed(
    statement: Statement, head: Token, goal: Mention, sentence: Sentence, entities: Entities
) -> Link | None:
    """The link to a goal, or to what follows it where the goal alone says too little."""
    lexicon, verb = sentence.lexicon, statement.governor
    is_placed = (
        goal.entity_type == "location" and statement.verb == f"{lexicon.be} {lexicon.within}"
    )
    link, noun = (
        Link(lexicon.located if is_placed else statement.verb, goal),
        content_of(head, lexicon),
    )
    if (
        verb
        and len(statement.through) == 2
        and statement.through[0].pos == "PROPN"
        and verb.lemma in _JOINING
    ):
        # What connects one port with another connects both.
        link = Link(verb.lemma, goal)
    if (
        verb
        and not statement.through
        and noun is not head
        and head.lower in _SHARES
        and statement.verb != lexicon.be
    ):
        # Who owns 12% of a firm does not own the firm.
        link = Link(f"{link.verb} {'partie de' if lexicon.head_first else 'part of'}", goal)
    if verb and not statement.through:
        if _follows_own_preposition(head, sentence):
            return None
        if onward := _second_complement(verb, head, lexicon):
            return _through(link, noun, onward, sentence, entities)
        if (
            " " not in goal.name
            and not goal.proper
            and (onward := _destination(verb, head, sentence))
        ):
            return _through(link, noun, onward, sentence, entities)
        if verb.lemma in lexicon.placing_verbs and (
            not goal.proper or goal.entity_type == "person"
        ):
            return None
    if len(statement.through) == 1 and statement.verb.split()[:-1] == [lexicon.be]:
        # "is in despair", "is to Oslo what a heart is to a body"
        is_placing = statement.through[0].lower in lexicon.place_prepositions | lexicon.of | {
            "from"
        }
        if not (goal.proper and is_placing):
            return None
    if (
        goal.proper
        and goal.name.isupper()
        and _is_any(noun, lexicon)
        and statement.verb != lexicon.be
    ):
        # "offers an elegant API"
        onward = noun.child("prep")
        return (
            _through(link, noun, onward, sentence, entities)
            if onward and not statement.through
            else None
        )
    if goal.proper:
        # "Ten miles off Oslo" is not Oslo.
        is_distance = goal.entity_type == "location" and noun is not head
        return None if is_distance and (head.pos == "NUM" or head.lemma in lexicon.units) else link
    if onward := _left_out(noun, goal, sentence):
        is_class = statement.verb == lexicon.be and onward.lower not in lexicon.of
        leads_on = not statement.through and statement.verb != lexicon.include
        further = _through(link, noun, onward, sentence, entities) if leads_on else None
        if not is_class or _is_general(goal, noun, lexicon) or (further and onward.lower == "for"):
            return further
    if degree := _degree(noun, goal, lexicon):
        return None if statement.verb == lexicon.be else Link(f"{link.verb} {degree}", goal)
    if statement.verb != lexicon.be and _is_narrowed(goal, noun, statement, sentence):
        return None
    return None if _is_general(goal, noun, lexicon) else link


def _is_any(noun: Token, lexicon: Lexicon) -> bool:
    return any(
        word.lower in lexicon.articles - lexicon.definite for word in noun.children_as("det")
    )


def _follows_own_preposition(head: Token, sentence: Sentence) -> bool:
    """The model takes some nouns for objects in spite of the preposition before them."""
    first = first_token(head)
    before = sentence.tokens[first.index - 1]
    is_lost = first.index > 0 and before.pos == "ADP" and before.dep != "prt"
    return (
        head.dep == "dobj"
        and (first.pos == "ADP" or is_lost)
        and first.lower not in sentence.lexicon.of
    )


def _destination(verb: Token, direct: Token, sentence: Sentence) -> Token | None:
    """The preposition in "transfers funds to a bank", which is the point of the clause."""
    for preposition in verb.children_as("prep", "dative"):
        noun = object_of(preposition)
        is_near = 0 < preposition.index - direct.index <= DESTINATION_REACH
        if noun and is_near and preposition.lower in _DIRECTIONS and not direct.child("conj"):
            is_aside = is_set_off(preposition, sentence) or is_time(noun, sentence.lexicon)
            return None if is_aside else preposition
    return None


def _degree(noun: Token, goal: Mention, lexicon: Lexicon) -> str:
    """The "lower" of "is associated with lower mortality", which goes into the relation."""
    if _is_general(goal, noun, lexicon):
        return ""
    for word in noun.children_as("amod"):
        if word.end + 1 == goal.start and (word.tag == "JJR" or word.lower in SCANT):
            return word.lower
    return ""


def _as_one(role: Mention, noun: Token, name: Token) -> Mention:
    """Each of "the bankers Holt and Byrne" is a banker."""
    if role.proper or name.is_plural or not noun.is_plural or not role.name.endswith(noun.text):
        return role
    return role.model_copy(update={"name": role.name.removesuffix(noun.text) + noun.lemma})


def _is_narrowed(goal: Mention, noun: Token, statement: Statement, sentence: Sentence) -> bool:
    """Whether what a goal leaves out is the point: "better recall", "plans that are late"."""
    lexicon = sentence.lexicon
    dropped = [word for word in noun.children if not goal.start <= word.start < goal.end]
    words = (word for child in dropped if child.dep == "amod" for word in (child, *child.children))
    if any(word.tag in ("JJR", "RBR") or word.lower == "following" for word in words):
        return True
    if statement.negated and any(
        word.dep in ("prep", "relcl", "acl") and word.start >= goal.end for word in dropped
    ):
        return True
    openers = {word.lower for word in dropped if word.dep in ("det", "amod")}
    is_chosen = any(_is_restricting(word, sentence) for word in dropped)
    if openers & _POINTERS or (is_chosen and openers & _TOTALS):
        return True
    if " " in goal.name or noun.index < statement.anchor.index:
        return False
    last = conjuncts(noun)[-1]
    if last is not noun and any(
        _is_restricting(word, sentence) or (statement.negated and word.dep == "prep")
        for word in last.children
    ):
        # "plans or budgets that are late"
        return True
    is_known = any(word.lower in lexicon.definite for word in dropped) and not noun.is_plural
    return any(
        (word.dep in ("relcl", "acl") and not (is_known or is_set_off(word, sentence)))
        or (word.lower in lexicon.demonstratives and goal.entity_type != "person")
        or (word.dep == "amod" and word.child("conj"))
        or (word.dep == "nummod" and statement.verb == lexicon.have[0])
        for word in dropped
    )


def _is_restricting(word: Token, sentence: Sentence) -> bool:
    return word.dep in ("relcl", "acl") and not is_set_off(word, sentence)


def _is_spoken_to(statement: Statement, goal: Mention, lexicon: Lexicon) -> bool:
    verb = statement.governor
    if verb is None or goal.entity_type != "person" or statement.negated or verb.tag == "VBN":
        return False
    if verb.lemma not in _ADDRESSING:
        return False
    leads = [lexicon.contractions.get(word.lower, word.lower) for word in statement.through]
    return leads in (["to"], ["à"]) or (not leads and verb.lemma in ("ask", "tell"))


def _is_general(entity: Mention, head: Token, lexicon: Lexicon) -> bool:
    """Only its own paragraph tells which "features" or "methods" are meant."""
    is_listed = head.lemma in lexicon.general_nouns or head.lemma in lexicon.light_nouns
    return " " not in entity.name and (is_listed or head.lower in lexicon.general_nouns)


def _left_out(head: Token, entity: Mention, sentence: Sentence) -> Token | None:
    """What a noun is incomplete without, if its entity lacks that: "the effects of ageing"."""
    lexicon = sentence.lexicon
    for child in head.children:
        if child.start < entity.end or is_set_off(child, sentence):
            continue
        if child.dep == "prep" and child.lower in lexicon.of:
            return child
        if child.dep == "acl" and (child.child("mark") or child.tag == "VB"):
            return child
        is_open = " " not in entity.name or (
            head.lemma in lexicon.relational_nouns and not head.child("compound")
        )
        if child.dep == "prep" and is_open and child.index == head.index + 1:
            noun = object_of(child)
            is_example = child.lower in ("as", "like", *lexicon.examples)
            if not is_example and not (noun and is_time(noun, lexicon)):
                return child
    return None


def _through(
    link: Link, noun: Token, preposition: Token, sentence: Sentence, entities: Entities
) -> Link | None:
    """From "limits the operation", go on to "limit operation of" and the airplanes."""
    lexicon, inner = sentence.lexicon, object_of(preposition)
    words = leading_words((noun, preposition), lexicon)
    if (gerund := preposition.child("pcomp")) and _is_plain_gerund(gerund):
        inner, words = gerund.child("dobj"), [*words, gerund.lower]
    if inner is None or noun.pos not in NOUNS or entities.edits.at(noun) or noun.dep == "conj":
        return None
    goal = entities.about(inner, sentence)
    if goal is None:
        return None
    if any(word.lower in SCANT for word in noun.children):
        return None
    inner = content_of(inner, lexicon)
    if not goal.proper and (_is_general(goal, inner, lexicon) or _left_out(inner, goal, sentence)):
        return None
    if not goal.proper and any(word.lower in _POINTERS for word in inner.children):
        return None
    return Link(" ".join([link.verb, *words]), goal)


def _is_plain_gerund(verb: Token) -> bool:
    """The "building" of "a library for building games", which needs nothing but its object."""
    is_bare = all(word.dep in ("dobj", "punct", "prep") for word in verb.children)
    return verb.tag == "VBG" and is_bare and verb.child("dobj") is not None


def _second_complement(verb: Token, direct: Token, lexicon: Lexicon) -> Token | None:
    """The preposition in "treats comments as public" or "puts a burden on clinics"."""
    for preposition in (*direct.children_as("prep"), *verb.children_as("prep", "dative")):
        if preposition.pos != "ADP" or preposition.index < direct.index:
            continue
        is_charge = preposition.lower in ("from", "of", "with") and preposition.child("pcomp")
        if is_charge and preposition.head is verb:
            return preposition
        is_role = preposition.head is verb or verb.lemma in (*lexicon.role_verbs, lexicon.include)
        is_likeness = preposition.lower in lexicon.likening and not gives_examples(
            preposition, lexicon
        )
        is_likeness = is_likeness and not any(word.lower == "such" for word in direct.children)
        if verb.lemma in lexicon.placing_verbs or (is_likeness and is_role):
            return preposition if preposition.lower not in lexicon.of else None
    return None


def _follows_preposition(noun: Token) -> bool:
    while noun.dep in ("conj", "appos") and not noun.is_root:
        if any(word.index < noun.index for word in noun.head.children_as("prep")):
            return noun.head.pos == "NOUN"
        noun = noun.head
    return False


def _classifies(
    statement: Statement, head: Token, source: Mention, goal: Mention, lexicon: Lexicon
) -> bool:
    """Whether "A is B" says what kind of thing A is, or which one."""
    is_counted = head.lemma in lexicon.containers and head.lemma not in _KINDS
    if head.lemma in lexicon.units or (is_counted and goal.start > head.start):
        return False
    article = head.child("det")
    if goal.proper and not source.proper:
        # The edge is turned round for "the capital is Paris", but "his father was a Quaker".
        is_one = statement.subject.head.child("poss") or any(
            word.lower in lexicon.definite for word in statement.subject.head.children
        )
        return (
            bool(is_one)
            and not head.child("poss")
            and (not article or article.lower in lexicon.definite)
        )
    if any(word.lower in lexicon.likening for word in head.children_as("advmod")):
        return False
    if head.dep in ("conj", "appos") and not article and _follows_preposition(head):
        # In "a tool for drafts and tests", the list belongs to the preposition.
        return is_person_noun(head.lemma, lexicon)
    is_bond = head.lemma in lexicon.bonds and not complement_of(head, lexicon)
    is_bare = not head.child("poss") and (is_bond or not head.child("prep"))
    if not goal.proper and " " not in goal.name and is_bare:
        is_role = is_person_noun(head.lemma, lexicon) and head.lemma not in lexicon.bonds
        if (source.entity_type == "person" or head.lemma in lexicon.bonds) and not is_role:
            return False
    partners = [word for word in conjuncts(head) if word.index > head.index]
    # "an American film, stage and television actor"
    is_modifier = partners and not partners[-1].child("det") and not head.child("prep")
    return not (
        is_modifier
        and is_person_noun(partners[-1].lemma, lexicon)
        and not is_person_noun(head.lemma, lexicon)
    )
