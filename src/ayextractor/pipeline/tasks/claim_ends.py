"""The nodes of a model's claim. There is no parse here, so a long phrase is cut by its words."""

import re
from typing import Any

from ayextractor.core.models.claims import Link, Mention
from ayextractor.nlp.ends import MAX_EXACT_WORDS, MAX_WORDS
from ayextractor.nlp.grounding import without_article
from ayextractor.nlp.languages import LEXICONS
from ayextractor.nlp.lexicon import Lexicon
from ayextractor.nlp.negation import NEGATORS
from ayextractor.pipeline.tasks.claim_grounding import Grounded, GroundedPhrase, ProposedClaim

MAX_STATEMENT_WORDS = 14

_BRACKETED = re.compile(r" \([^()]*\)$")


def ends_of(
    found: Grounded, proposed: ProposedClaim, verb: str, *, has_value: bool, language: str
) -> dict[str, Any]:
    """A claim's entities, and its link to an object that is no entity, or to its bare verb."""
    lexicon, target = LEXICONS.get(language, LEXICONS["en"]), found.object
    source = _entity(found.subject, proposed.subject_type, language, MAX_EXACT_WORDS)
    is_literal = target is None or proposed.object_type in ("value", "statement")
    # Whoever "does not sell boats to minors" may well sell boats.
    room = MAX_STATEMENT_WORDS if found.negated else MAX_WORDS
    if has_value or not is_literal:
        goal = (
            _entity(target, proposed.object_type, language, room)
            if target and not has_value
            else None
        )
        return {"subject_entity": source, "object_entity": goal}
    if target:
        words, place, kind = target.words.split(), target.place, proposed.object_type
    else:
        said = " ".join(
            [proposed.verb or found.predicate, *(text for _, text in found.qualifiers[:1])]
        )
        is_state = said.startswith(f"{lexicon.be} ")
        words, place, kind = said.split()[is_state:], found.subject.place, "statement"
        verb = lexicon.be if is_state else lexicon.do
    name = " ".join(words[:MAX_STATEMENT_WORDS]) + ("…" if words[MAX_STATEMENT_WORDS:] else "")
    literal = Mention(name=name, entity_type=kind, start=place.start, end=place.end)
    return {"subject_entity": source, "links": [Link(source=source, verb=verb, target=literal)]}


def _entity(end: GroundedPhrase, kind: str, language: str, room: int) -> Mention:
    lexicon = LEXICONS.get(language, LEXICONS["en"])
    # A capital inside a sentence makes an article part of the name, as in "The Hague".
    keeps_article = end.words[0].isupper() and not end.opens_line and not end.resolved
    name = _BRACKETED.sub("", end.words if keeps_article else without_article(end.words))
    first, _, rest = name.partition(" ")
    is_denied = language in NEGATORS and NEGATORS[language].opens(name)
    if rest and (is_denied or _points(first.lower(), lexicon)):
        name = rest
    owes_capital = end.opens_line and name == end.words
    looks_proper = any(map(str.isupper, name[1:] if owes_capital else name))
    proper = not name[0].islower() and (kind != "concept" or looks_proper)
    start = end.place.start + (0 if end.resolved else end.words.find(name))
    is_pointed_at = " " not in name and name != end.words
    return Mention(
        name=name if proper else _shortened(name, room, lexicon),
        entity_type=kind,
        proper=proper,
        local=is_pointed_at
        and (not proper or name.lower() in lexicon.noun_types.keys() | lexicon.person_nouns),
        start=start,
        end=end.place.end,
    )


def _points(word: str, lexicon: Lexicon) -> bool:
    """Whether a word refers to something outside its phrase, as "his" and "these" do."""
    speakers = lexicon.speaker_pronouns | lexicon.group_pronouns | lexicon.reader_pronouns
    return word in lexicon.pronouns or word in speakers or word in lexicon.demonstratives


def _shortened(name: str, room: int, lexicon: Lexicon) -> str:
    """End a long phrase where a clause or a further phrase begins."""
    words = name.split()
    openers = lexicon.relatives | lexicon.locating | lexicon.place_prepositions | {"to", "with"}
    cuts = [
        at
        for at, word in enumerate(words)
        if at > 1 and (word in openers or words[at - 1].endswith(","))
    ]
    # A relative clause is never cut in two, and one word or a preposition is no ending.
    cuts = [
        at
        for at in cuts
        if lexicon.relatives.isdisjoint(words[:at]) and words[at - 1] not in openers
    ]
    size = (
        len(words)
        if len(words) <= room
        else max((at for at in cuts if at <= room), default=min(cuts, default=len(words)))
    )
    return " ".join(words[: min(size, MAX_STATEMENT_WORDS)]).rstrip(",")
