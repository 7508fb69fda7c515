"""A model's grounded words as a claim. There is no parse here, so phrases are cut by words."""

import re
from collections.abc import Sequence

from ayextractor.config.ontology import Ontology
from ayextractor.core.models import Claim, Evidence, ExtractionResult
from ayextractor.core.models.claims import ENTITY_TYPES, Link, Mention, Origin
from ayextractor.nlp.claims import qualifier_map
from ayextractor.nlp.definitions import own_mention
from ayextractor.nlp.document_identity import read_identity
from ayextractor.nlp.edge_ends import MAX_EXACT_WORDS, MAX_WORDS
from ayextractor.nlp.grounding import without_article
from ayextractor.nlp.languages import LEXICONS
from ayextractor.nlp.lexicon import Lexicon
from ayextractor.nlp.negation import NEGATORS
from ayextractor.nlp.quantities import read_quantity
from ayextractor.nlp.times import read_time
from ayextractor.nlp.words import WORD, words_of
from ayextractor.pipeline.outputs import Proposals
from ayextractor.pipeline.tasks.claim_grounding import (
    Grounded,
    GroundedPhrase,
    OwnNames,
    ProposedClaim,
)

CONFIDENCE = 0.92
PARAPHRASED, RESOLVED, DESCRIBED = 0.8, 0.9, 0.7
"""What is left of the confidence with each step away from the document's own words."""
MAX_VERB_WORDS, MAX_STATEMENT_WORDS = 4, 14

_BRACKETED = re.compile(r" \([^()]*\)$")
_AUXILIARIES = re.compile(
    r"^(?:(?:can|could|may|might|must|shall|should|will|would|do|does|did|to) )+(?=\S)"
)
_ONE_OF_A_KIND = re.compile(r"^(?:one|another) (?:of (?:the )?)?(?=\S)", re.IGNORECASE)
"""Each "one participant" may be someone else, so its node is the kind: participant."""


class ClaimBuilder:
    def __init__(
        self, document: ExtractionResult, proposals: Sequence[Proposals], ontology: Ontology
    ) -> None:
        self._document, self._language = document, document.language
        self._lexicon = LEXICONS.get(document.language, LEXICONS["en"])
        self._identity = identity = read_identity(document)
        both = f"{identity.identifier} {identity.title}".strip()
        names = filter(None, (identity.name, identity.title, identity.identifier, both))
        self.own_names = OwnNames([*names], identity.organization)
        self._generated = {image.id for image in document.images if image.generated}
        self._vocabulary = {word[0] for word in WORD.finditer(document.enriched_text)}
        self._types = {
            words_of(without_article(name)): kind
            for part in reversed(proposals)
            for name, kind in part.names.items()
            if kind in ENTITY_TYPES or kind in ontology.types
        }

    def claim(self, proposed: ProposedClaim, found: Grounded) -> Claim:
        lexicon, target = self._lexicon, found.object
        resolved = found.subject.resolved or bool(target and target.resolved)
        described = found.lines[0].block.ref in self._generated
        origin: Origin = "described" if described else "resolved" if resolved else "stated"
        confidence = PARAPHRASED**found.paraphrased * RESOLVED**resolved * DESCRIBED**described
        verb = self._verb(proposed.verb or found.predicate)
        attribute = without_article(found.subject.words) if verb == lexicon.be else verb
        value = read_quantity(target.words, attribute, self._language) if target else None
        given = dict.fromkeys(found.qualifiers)
        qualifiers = qualifier_map((name.strip().lower() or "detail", said) for name, said in given)
        modality = proposed.modality
        if modality == "asserted" and not found.subject.words:
            modality = "required"
        elif modality == "asserted" and "condition" in dict(proposed.qualifiers):
            modality = "conditional"  # even if the condition's words were not found
        source = self._source(found.subject)
        goal, link_verb = self._goal(found, verb, "value" if value else self._kind(proposed))
        when = qualifiers.get("time", goal.name if goal.entity_type == "date" else "")
        return Claim.create(
            subject=found.subject.words or source.name,
            predicate=found.predicate,
            object=target.words if target else "",
            negated=found.negated,
            modality=modality,
            qualifiers=qualifiers,
            temporal_scope=read_time(when, lexicon),
            value=value,
            confidence=round(CONFIDENCE * confidence, 3),
            evidence=Evidence.of(self._document, found.lines[0].start, found.lines[-1].end),
            origin=origin,
            verb=verb,
            subject_entity=source,
            object_entity=None if goal.is_literal else goal,
            links=[Link(source=source, verb=link_verb, target=goal)] if goal.is_literal else [],
        )

    def _verb(self, given: str) -> str:
        """The verb names the relation, so it is short, and has neither modal nor negation."""
        words = given.lower().split()
        if negators := NEGATORS.get(self._language):
            words = [word for word in words if not negators.first_in(word)] or words
        words = _AUXILIARIES.sub("", " ".join(words)).split()
        words = [words[0], *(word for word in words[1:] if word not in self._lexicon.articles)]
        # "have substantial direct effect on" keeps "have effect on".
        return " ".join(words if len(words) <= MAX_VERB_WORDS else [words[0], *words[-2:]])

    def _kind(self, proposed: ProposedClaim) -> str:
        """The literal type of the object, or "" if it is an entity."""
        words = words_of(proposed.object)
        is_date = all(word.isdigit() or word in self._lexicon.months for word in words)
        if is_date and read_time(proposed.object, self._lexicon):
            return "date"
        return "statement" if proposed.is_clause else ""

    def _source(self, subject: GroundedPhrase) -> Mention:
        """A command, or a "you" outside quotation marks, addresses the reader."""
        if not subject.words or subject.words.lower() in self._lexicon.reader_pronouns:
            start, end = subject.place
            block = self._document.blocks_between(start, start + 1)[0]
            marks = re.findall('["“”«»]', self._document.enriched_text[block.start : start])
            if not (subject.words and len(marks) % 2):
                name = self._lexicon.reader
                return Mention(name=name, entity_type="person", local=True, start=start, end=end)
        return self._entity(subject, MAX_EXACT_WORDS)

    def _goal(self, found: Grounded, verb: str, literal: str) -> tuple[Mention, str]:
        """The other end of the claim's edge and its verb. With no object, that end is the verb."""
        lexicon = self._lexicon
        if found.object and not literal:
            # Whoever "does not sell boats to minors" may well sell boats.
            room = MAX_STATEMENT_WORDS if found.negated else MAX_WORDS
            return self._entity(found.object, room), verb
        if found.object:
            words, place = found.object.words.split(), found.object.place
        else:
            words = " ".join([verb, *(text for _, text in found.qualifiers[:1])]).split()
            is_state = verb.startswith(f"{lexicon.be} ")
            words, place = words[is_state:], found.subject.place
            verb = lexicon.be if is_state else lexicon.do
        name = " ".join(words[:MAX_STATEMENT_WORDS]) + ("…" if words[MAX_STATEMENT_WORDS:] else "")
        return Mention(name=name, entity_type=literal or "statement", **place._asdict()), verb

    def _entity(self, end: GroundedPhrase, room: int) -> Mention:
        lexicon, language = self._lexicon, self._language
        if end.resolved and words_of(end.words) in map(words_of, self.own_names.names):
            return own_mention(self._identity, *end.place)
        # A capital inside a sentence makes an article part of the name, as in "The Hague".
        keeps_article = end.words[0].isupper() and not end.opens_line and not end.resolved
        name = _BRACKETED.sub("", end.words if keeps_article else without_article(end.words))
        first, _, rest = name.partition(" ")
        is_denied = language in NEGATORS and NEGATORS[language].opens(name)
        if rest and (is_denied or _points(first.lower(), lexicon)):
            name = rest
        elif rest.islower():
            name = _ONE_OF_A_KIND.sub("", name)
        kind = self._types.get(words_of(without_article(name)))
        owes_capital = end.opens_line and name == end.words and not end.resolved
        is_listed = kind not in (None, "concept") and name.lower() not in self._vocabulary
        proper = name[0].isupper() and (not owes_capital or is_listed or not name[1:].islower())
        is_pointed_at = " " not in name and name != end.words
        is_role = name.lower() in lexicon.noun_types.keys() | lexicon.person_nouns
        return Mention(
            name=name if proper else _shortened(name, room, lexicon),
            entity_type=kind or "concept",
            proper=proper,
            local=is_pointed_at and (not proper or is_role),
            start=end.place.start + (0 if end.resolved else end.words.find(name)),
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
