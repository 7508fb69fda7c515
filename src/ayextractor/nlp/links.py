"""The edge that a statement makes, if two entities and a verb can say it whole.

A claim keeps all the words of its ends, and an edge only their entities. So a sound claim can make
a false edge ("no wind was colder than Ada") or an empty one ("the fee places a burden").
"""

from ayextractor.core.models import Mention
from ayextractor.nlp.completeness import is_whole
from ayextractor.nlp.entities import Entities, content_of
from ayextractor.nlp.goals import Link, completed, past_gerund
from ayextractor.nlp.lexicon import Lexicon, words
from ayextractor.nlp.name_types import is_person_noun
from ayextractor.nlp.omissions import is_general, left_out
from ayextractor.nlp.phrases import (
    complement_of,
    conjuncts,
    is_set_off,
)
from ayextractor.nlp.restrictions import in_full
from ayextractor.nlp.stance import is_supposed
from ayextractor.nlp.statements import Statement
from ayextractor.nlp.subjects import clause_head
from ayextractor.nlp.syntax import Sentence, Token

MIN_CONFIDENCE = 0.78
MIN_CONFIDENCE_BETWEEN_NAMES = 0.68

_EMPTY_VERBS = ("have", "take", "get", "avoir", "prendre")
_KINDS = ("form", "kind", "sort", "type", "variety", "espèce", "genre", "sorte")
_MUTUAL = words(
    """ally brother colleague cousin enemy friend neighbor neighbour partner rival sister
    ami associé collègue cousin ennemi frère rival sœur voisin"""
)
_SELDOM = ("hardly", "rarely", "scarcely", "seldom", "rarement")
_ADDRESSING = ("answer", "ask", "reply", "say", "tell", "whisper", "demander", "dire", "répondre")


def source_of(statement: Statement, sentence: Sentence, entities: Entities) -> Mention | None:
    """The entity of a statement's subject, with the words that say which one it holds of."""
    head = statement.subject.head
    entity = entities.about(head, sentence)
    if entity is None or entity.proper:
        return entity
    full = in_full(content_of(head, sentence.lexicon), entity, sentence, entities, exact=True)
    # A clause that makes a statement of its own is no part of that statement's subject.
    return entity if full.start <= statement.anchor.start < full.end else full


def link_of(
    statement: Statement, source: Mention, confidence: float, sentence: Sentence, entities: Entities
) -> Link | None:
    if statement.object is None or confidence < MIN_CONFIDENCE_BETWEEN_NAMES:
        return None
    if not is_told_of(statement, source, sentence):
        return None
    link = _link(statement, statement.object.head, source, sentence, entities)
    if link is None or link.goal.name.lower() == source.name.lower():
        return None
    if link.verb == sentence.lexicon.be and link.goal.start <= source.start < link.goal.end:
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
    if is_general(source, head, lexicon) or left_out(head, source, sentence):
        return False
    if any(w.tag == "JJR" and w.start < source.start for w in statement.subject.head.children):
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
        is_said = verb and head.pos in ("ADJ", "VERB") and is_whole(statement, verb, head, lexicon)
        return past_gerund(statement, head, sentence, entities) if is_said else None
    if _is_spoken_to(statement, goal, lexicon):
        return Link(lexicon.speak_to[0], goal)
    if statement.construction == "possessive":
        return Link(statement.verb, goal)
    if statement.verb == lexicon.be:
        if other := _other_of_pair(statement, head, sentence, entities):
            return Link(f"{lexicon.be} {head.lemma} {min(lexicon.of)}", other)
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
    return completed(statement, head, goal, sentence, entities)


def _other_of_pair(
    statement: Statement, bond: Token, sentence: Sentence, entities: Entities
) -> Mention | None:
    """In "Holt and Byrne were partners", each is the other's."""
    subject = statement.subject.head
    pair = conjuncts(subject.head if subject.dep == "conj" else subject)
    is_mutual = bond.lemma in _MUTUAL and bond.is_plural and not bond.child("poss", "compound")
    if not is_mutual or len(pair) != 2 or complement_of(bond, sentence.lexicon):
        return None
    if any(word.lower in _SELDOM for word in sentence.tokens[subject.index : bond.index]):
        return None
    names = [entities.about(member, sentence) for member in pair]
    return names[pair[0] is subject] if all(name and name.proper for name in names) else None


def _as_one(role: Mention, noun: Token, name: Token) -> Mention:
    """Each of "the bankers Holt and Byrne" is a banker."""
    if role.proper or name.is_plural or not noun.is_plural or not role.name.endswith(noun.text):
        return role
    return role.model_copy(update={"name": role.name.removesuffix(noun.text) + noun.lemma})


def _is_spoken_to(statement: Statement, goal: Mention, lexicon: Lexicon) -> bool:
    verb = statement.governor
    if verb is None or goal.entity_type != "person" or statement.negated or verb.tag == "VBN":
        return False
    if verb.lemma not in _ADDRESSING:
        return False
    leads = [lexicon.contractions.get(word.lower, word.lower) for word in statement.through]
    return leads in (["to"], ["à"]) or (not leads and verb.lemma in ("ask", "tell"))


def _follows_preposition(noun: Token) -> bool:
    while noun.dep in ("conj", "appos") and not noun.is_root:
        if any(word.index < noun.index for word in noun.head.children_as("prep")):
            return noun.head.pos == "NOUN"
        noun = noun.head
    return False


def _points_to_one(noun: Token, lexicon: Lexicon) -> bool:
    """Neither "11 files" nor "the Daphne server" is a kind of thing."""
    is_definite = any(word.lower in lexicon.definite for word in noun.children_as("det"))
    is_named = any(word.pos == "PROPN" for word in noun.children_as("compound"))
    return noun.child("nummod") is not None or (is_definite and is_named and noun.pos == "NOUN")


def _classifies(
    statement: Statement, head: Token, source: Mention, goal: Mention, lexicon: Lexicon
) -> bool:
    """Whether "A is B" says what kind of thing A is, or which one."""
    is_counted = head.lemma in lexicon.containers and head.lemma not in _KINDS
    if head.lemma in lexicon.units or (is_counted and goal.start > head.start):
        return False
    is_listed = statement.subject.head.is_plural and not head.is_plural and not head.child("det")
    if is_listed and statement.governor and not (source.proper or goal.proper):
        return False  # "Two such methods are lag and diff."
    article = head.child("det")
    if not (source.proper or goal.proper) and statement.governor and _points_to_one(head, lexicon):
        return False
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
