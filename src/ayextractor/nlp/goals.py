"""Where an edge ends. An object that says too little joins the relation, which goes on past it.

So "transfers funds to a bank" is the relation "transfer fund to", and its goal is the bank.
"""

from dataclasses import dataclass

from ayextractor.core.models import Mention
from ayextractor.nlp.completeness import SCANT
from ayextractor.nlp.entities import Entities, content_of
from ayextractor.nlp.lexicon import Lexicon
from ayextractor.nlp.omissions import POINTERS, is_general, is_narrowed, left_out
from ayextractor.nlp.phrases import (
    first_token,
    gives_examples,
    is_set_off,
    is_time,
    object_of,
)
from ayextractor.nlp.restrictions import in_full
from ayextractor.nlp.statements import Statement
from ayextractor.nlp.syntax import NOUNS, Sentence, Token
from ayextractor.nlp.verbs import leading_words

DESTINATION_REACH = 2

_DIRECTIONS = ("against", "from", "into", "onto", "to", "with", "contre", "vers")
_TOPICAL = ("about", "as", "between", "for", "on", "regarding", "under", "via")
_BEFORE_A_GERUND = ("at", "for", "from", "in", "of", "on", "to")
_JOINING = ("connect", "link", "relier")
_SHARES = ("%", "half", "percent", "portion", "moitié", "quart", "tiers")


@dataclass(frozen=True, slots=True)
class Link:
    verb: str
    goal: Mention


def completed(
    statement: Statement, head: Token, goal: Mention, sentence: Sentence, entities: Entities
) -> Link | None:
    """The link to a goal, or to what follows it where the goal alone says too little."""
    lexicon, verb = sentence.lexicon, statement.governor
    link, noun = Link(_relation(statement, head, goal, lexicon), goal), content_of(head, lexicon)
    if verb and not statement.through:
        if _follows_own_preposition(head, sentence):
            return None
        is_lone = not _is_term(goal)
        onward = _second_complement(verb, head, lexicon)
        if onward := onward or (_destination(verb, head, sentence) if is_lone else None):
            return _through(link, noun, onward, sentence, entities)
        topic = _topic(verb, head) if is_lone and not statement.negated else None
        if topic and (further := _through(link, noun, topic, sentence, entities)):
            return further
        if verb.lemma in lexicon.placing_verbs and (
            not goal.proper or goal.entity_type == "person"
        ):
            return None
    if len(statement.through) == 1 and statement.verb.split()[:-1] == [lexicon.be]:
        # "is in despair", "is to Oslo what a heart is to a body"
        placing = {*lexicon.place_prepositions, *lexicon.of, "from"}
        if not (goal.proper and statement.through[0].lower in placing):
            return None
    if not goal.proper:
        return _to_noun(link, noun, statement, sentence, entities)
    if goal.name.isupper() and _is_any(noun, lexicon) and statement.verb != lexicon.be:
        # "offers an elegant API"
        onward = None if statement.through else noun.child("prep")
        return _through(link, noun, onward, sentence, entities) if onward else None
    # "Ten miles off Oslo" is not Oslo.
    is_distance = goal.entity_type == "location" and noun is not head
    return None if is_distance and (head.pos == "NUM" or head.lemma in lexicon.units) else link


def _relation(statement: Statement, head: Token, goal: Mention, lexicon: Lexicon) -> str:
    verb, through = statement.governor, statement.through
    if goal.entity_type == "location" and statement.verb == f"{lexicon.be} {lexicon.within}":
        return lexicon.located
    if verb and verb.lemma in _JOINING and len(through) == 2 and through[0].pos == "PROPN":
        # What connects one port with another connects both.
        return verb.lemma
    is_share = head.lower in _SHARES and content_of(head, lexicon) is not head
    if verb and is_share and not through and statement.verb != lexicon.be:
        # Who owns 12% of a firm does not own the firm.
        return f"{statement.verb} {'partie de' if lexicon.head_first else 'part of'}"
    return statement.verb


def _to_noun(
    link: Link, noun: Token, statement: Statement, sentence: Sentence, entities: Entities
) -> Link | None:
    lexicon, goal = sentence.lexicon, link.goal
    full = in_full(noun, goal, sentence, entities, exact=statement.negated)
    if onward := left_out(noun, goal, sentence):
        is_class = statement.verb == lexicon.be and onward.lower not in lexicon.of
        is_class = is_class and not is_general(goal, noun, lexicon)
        leads_on = not statement.through and statement.verb != lexicon.include
        further = _through(link, noun, onward, sentence, entities) if leads_on else None
        is_cut = left_out(noun, full, sentence) is not None
        if (
            further
            and (is_cut or _is_term(further.goal))
            and (not is_class or onward.lower == "for")
        ):
            return further
        if is_cut and not is_class:
            return None
        if is_class and any(entities.names.at(word) for word in onward.subtree()):
            # "A village in Kent" is a village, and a claim of its own says where.
            full = goal
    is_portrait = full.end == goal.end and (goal.entity_type == "person" or _is_term(goal))
    if statement.verb != lexicon.be or onward or is_general(goal, noun, lexicon) or is_portrait:
        goal = full
        link = Link(link.verb, goal)
    if degree := _degree(noun, goal, lexicon):
        return None if statement.verb == lexicon.be else Link(f"{link.verb} {degree}", goal)
    if statement.verb != lexicon.be and is_narrowed(goal, noun, statement, sentence):
        return None
    return None if is_general(goal, noun, lexicon) else link


def _is_term(entity: Mention) -> bool:
    return entity.proper or " " in entity.name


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


def _topic(verb: Token, direct: Token) -> Token | None:
    """The "for" of "describes procedures for a test", which the model often hangs on the verb."""
    following = (word for word in verb.children_as("prep") if word.index == direct.index + 1)
    return next((word for word in following if word.lower in _TOPICAL), None)


def _degree(noun: Token, goal: Mention, lexicon: Lexicon) -> str:
    """The "lower" of "is associated with lower mortality", which goes into the relation."""
    if is_general(goal, noun, lexicon):
        return ""
    for word in noun.children_as("amod"):
        if word.end + 1 == goal.start and (word.tag == "JJR" or word.lower in SCANT):
            return word.lower
    return ""


def _second_complement(verb: Token, direct: Token, lexicon: Lexicon) -> Token | None:
    """The preposition in "treats comments as public" or "puts a burden on clinics"."""
    for preposition in (*direct.children_as("prep"), *verb.children_as("prep", "dative")):
        if preposition.pos != "ADP" or preposition.index < direct.index:
            continue
        is_charge = preposition.lower in ("from", "into", "of", "with") and preposition.child(
            "pcomp"
        )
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
    goal = _inner_goal(inner, sentence, entities)
    if goal is None or any(word.lower in SCANT for word in noun.children):
        return None
    return Link(" ".join([link.verb, *words]), goal)


def _inner_goal(inner: Token, sentence: Sentence, entities: Entities) -> Mention | None:
    """The entity after a longer relation, if it says which one it is."""
    lexicon, goal = sentence.lexicon, entities.about(inner, sentence)
    if goal is None:
        return None
    inner = content_of(inner, lexicon)
    goal = in_full(inner, goal, sentence, entities, exact=False)
    if not goal.proper and (is_general(goal, inner, lexicon) or left_out(inner, goal, sentence)):
        return None
    if not goal.proper and any(word.lower in POINTERS for word in inner.children):
        return None
    return goal


def past_gerund(
    statement: Statement, head: Token, sentence: Sentence, entities: Entities
) -> Link | None:
    """From "is effective in preventing" or "is used for finding", go on to the noun."""
    lexicon, words = sentence.lexicon, [statement.verb]
    preposition = statement.through[0] if len(statement.through) == 1 else None
    gerund: Token | None = head
    if head.pos == "ADJ" and not statement.through and (preposition := head.child("prep")):
        gerund = preposition.child("pcomp")
        words += leading_words((head, preposition), lexicon)
    if preposition is None or gerund is None or preposition.lower not in _BEFORE_A_GERUND:
        return None
    inner = gerund.child("dobj")
    is_idle = (
        gerund.lemma in lexicon.placing_verbs or gerund.lower in lexicon.prepositional_participles
    )
    if inner is None or is_idle or not _is_plain_gerund(gerund):
        return None
    goal = _inner_goal(inner, sentence, entities)
    return Link(" ".join([*words, gerund.lower]), goal) if goal else None


def _is_plain_gerund(verb: Token) -> bool:
    """The "building" of "a library for building games", which needs nothing but its object."""
    is_bare = all(word.dep in ("dobj", "punct", "prep") for word in verb.children)
    return verb.tag == "VBG" and is_bare and verb.child("dobj") is not None
