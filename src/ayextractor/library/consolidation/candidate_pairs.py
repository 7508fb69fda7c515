"""For each statement, the few sentences about the same subject that it is worth reading against.

An entailment model calls almost any two sentences on one topic a contradiction, so this is where
false alarms are kept out. Each statement reads a bounded share of an inverted index, which keeps
the whole search linear in the library.
"""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from ayextractor.library.consolidation.sentences import (
    MAIN_MENTIONS,
    LibrarySentence,
    SentenceName,
    SentenceSource,
)
from ayextractor.library.differences import is_standing, revises
from ayextractor.nlp.measures import DATE
from ayextractor.nlp.quantities import is_year
from ayextractor.nlp.words import content_terms, words_of

STATEMENT_WORDS = range(3, 41)
MIN_UNPARSED_WORDS = 6
CITED_POSTINGS, PEER_POSTINGS, POSTINGS_A_CANDIDATE = 2000, 250, 25
CITED_CANDIDATES, RIVAL_CANDIDATES, PEER_CANDIDATES = 10, 5, 3
MAX_CITED_DOCUMENTS = 12
TITLE_TERMS = 3
"""So many terms of a title name its document, even in lower case."""
STRAY_USES, STRAY_SHARE = 2, 0.1
SIBLING_SHARE = 0.5
ID_DIGITS = 3
PEER_OVERLAP = 0.4
_ABOUT_ITS_WRITER = re.compile(r"(?:our|my|we|i|this|these)\b", re.IGNORECASE)
_POINTED = re.compile(r"\b[Tt]h(?:is|ese) ([a-z]+)")
_PROVISO = re.compile(
    r"\b(?:if|unless|except|when|where|provided|otherwise|however|previously|would|until)\b", re.I
)

_Naming = tuple[list[SentenceSource], frozenset[str]]


@dataclass(frozen=True)
class CandidatePairs:
    statement: LibrarySentence
    cited: list[LibrarySentence]
    """From the documents that the statement speaks of by name."""
    name: str
    """The statement's words for those documents."""
    query: str
    """The statement without them, since they say nothing of where to look inside a document."""
    peers: list[LibrarySentence]
    """From its own document or another edition, or about a name that it is about too."""


def candidate_pairs(
    sentences: Sequence[LibrarySentence], documents: Collection[str]
) -> Iterator[CandidatePairs]:
    """For the statements of these documents, among all the sentences."""
    index = _Index(sentences)
    for sentence in (each for each in sentences if each.citation.document_id in documents):
        words = sentence.text.split()
        is_heading = not sentence.claims and len(words) < MIN_UNPARSED_WORDS
        if sentence.text.endswith(".") and len(words) in STATEMENT_WORDS and not is_heading:
            found = index.candidates(sentence)
            if found.cited or found.peers:
                yield found


class _Index:
    def __init__(self, sentences: Sequence[LibrarySentence]) -> None:
        self._size = len(sentences)
        self._postings: defaultdict[str, list[LibrarySentence]] = defaultdict(list)
        self._within: defaultdict[tuple[SentenceSource, str], list[LibrarySentence]] = defaultdict(
            list
        )
        for sentence in sentences:
            for term in sentence.context:
                self._postings[term].append(sentence)
                self._within[sentence.source, term].append(sentence)
        self._called: defaultdict[str, list[SentenceSource]] = defaultdict(list)
        for source in dict.fromkeys(sentence.source for sentence in sentences):
            for term in source.identity.union(*(n for n, uses in source.names.items() if uses > 1)):
                self._called[term].append(source)

    def candidates(self, statement: LibrarySentence) -> CandidatePairs:
        cited, naming = self._documents_named(statement)
        near: dict[LibrarySentence, float] = {}
        for sources in ([], [statement.source]) if statement.claims else ():
            near |= self._nearest(statement, statement.wording.terms, sources, PEER_POSTINGS)
        close = [other for other in _best(near) if near[other] >= PEER_OVERLAP]
        peers = (s for s in close if s.source not in cited and _are_peers(statement, s))
        terms = statement.terms - naming
        found = self._nearest(statement, terms, cited, CITED_POSTINGS) if cited else {}
        ranked = list({other.text: other for other in _best(found)}.values())
        rivals = (other for other in ranked if statement.wording.corrections(other.wording))
        words = statement.text.split()
        names = [name.text for name in statement.names if name.terms & naming]
        return CandidatePairs(
            statement,
            list(dict.fromkeys([*ranked[:CITED_CANDIDATES], *islice(rivals, RIVAL_CANDIDATES)])),
            ", ".join(names) or " ".join(word for word in words if content_terms(word) & naming),
            " ".join(word for word in words if word.islower() or not content_terms(word) & naming),
            list(islice(peers, PEER_CANDIDATES)),
        )

    def _documents_named(
        self, statement: LibrarySentence
    ) -> tuple[list[SentenceSource], frozenset[str]]:
        """The other documents that a statement speaks of, and the terms that name them."""
        own = statement.source
        if revised := self._revised(own):
            return revised, frozenset()
        if _ABOUT_ITS_WRITER.match(statement.text):
            return [], frozenset()
        foreign = sorted(statement.terms - own.identity, key=lambda t: (len(self._called[t]), t))
        called = (s for term in foreign for s in self._called[term][:MAX_CITED_DOCUMENTS])
        sources = [source for source in dict.fromkeys(called) if self._may_cite(statement, source)]
        options = [*self._by_name(statement, sources)] or [*self._by_subject(statement, sources)]
        # "SE-0409" says which document is meant, and "Swift" or an attendee only which might be.
        titled = [found for found, terms in options if all(terms & s.title for s in found)]
        fewest = [found for found in titled if len(found) == min(map(len, titled))]
        named = dict.fromkeys(
            s for found in fewest or (found for found, _ in options) for s in found
        )
        naming = frozenset(t for found, terms in options if named.keys() <= {*found} for t in terms)
        return list(named)[:MAX_CITED_DOCUMENTS], naming

    def _may_cite(self, statement: LibrarySentence, source: SentenceSource) -> bool:
        own = statement.source
        if source is own:
            return False
        # One month's minutes name the people at the head of the next month's, and do not cite them.
        is_sibling = len(own.identity & source.identity) > SIBLING_SHARE * len(own.identity)
        if is_sibling and not any(n.terms & source.title - own.identity for n in statement.names):
            return False
        # "The Harwick Garage Lease" is not a lease that never speaks of Harwick.
        alike = [name.terms for name in statement.names if name.terms & source.title]
        unknown = {t for t in statement.terms - source.identity if not self._count(source, t)}
        return not alike or any(map(unknown.isdisjoint, alike))

    def _by_name(
        self, statement: LibrarySentence, sources: Sequence[SentenceSource]
    ) -> Iterator[_Naming]:
        """Such as "the Bonterms Cloud Terms", "SE-0409" or an author."""
        own = statement.source
        for terms in dict.fromkeys(name.terms for name in statement.names):
            shared = {source: terms & source.identity - own.identity for source in sources}
            best = max(shared.values(), key=len, default=frozenset())
            is_number = any(t.isdigit() and len(t) >= ID_DIGITS and not is_year(t) for t in best)
            words = [term for term in best if term[0].isalpha() and len(term) > 1]
            is_most = len(words) > 1 and 2 * len(best) >= len(terms)
            is_telling = is_number or is_most or any(self._is_theirs(t, own) for t in words)
            if is_telling:
                found = [source for source in sources if len(shared[source]) == len(best)]
                yield found, terms if len(best) > 1 else best

    def _by_subject(
        self, statement: LibrarySentence, sources: Sequence[SentenceSource]
    ) -> Iterator[_Naming]:
        """By words of a title, or a name that a document dwells on, if its own one does not."""
        own = statement.source
        for source in (s for s in sources if any(t <= statement.terms for t in s.whole_titles)):
            yield [source], source.title - own.identity
        rare = {t for t in statement.terms - own.identity if self._count(own, t) < MAIN_MENTIONS}
        strangers = [s for s in sources if own.main_names.isdisjoint(s.main_names)]
        for terms in dict.fromkeys(source.title & rare for source in sources):
            frequent = (term for term in terms if len(self._postings[term]) >= 2 * MAIN_MENTIONS)
            if len(terms) >= TITLE_TERMS:
                yield [source for source in sources if terms <= source.title], frozenset()
            for term in sorted(term for term in frequent if self._is_theirs(term, own)):
                yield [source for source in sources if term in source.title], frozenset()
        for name in statement.names:
            # A long name, such as an event's, needs fewer mentions where figures can be compared.
            is_long = len(name.terms) >= TITLE_TERMS and statement.wording.measures
            least = 2 if is_long else MAIN_MENTIONS
            found = [source for source in strangers if source.names[name.terms] >= least]
            if found and name.terms & rare:
                yield found, frozenset()

    def _is_theirs(self, term: str, own: SentenceSource) -> bool:
        """Whether a term is used almost only by the documents that it names."""
        holders = [s for s in self._called[term][:MAX_CITED_DOCUMENTS] if term in s.identity]
        if self._count(own, term) >= MAIN_MENTIONS and all(term not in s.title for s in holders):
            return False
        inside = sum(self._count(source, term) for source in holders if source is not own)
        elsewhere = len(self._postings[term]) - self._count(own, term) - inside
        return elsewhere <= max(STRAY_USES, STRAY_SHARE * inside)

    def _count(self, source: SentenceSource, term: str) -> int:
        return len(self._within.get((source, term), ()))

    def _revised(self, own: SentenceSource) -> list[SentenceSource]:
        said = own.record.identity
        terms = content_terms(" ".join([*said.amends, *said.replaces]))
        sources = (s for term in sorted(terms) for s in self._called[term][:MAX_CITED_DOCUMENTS])
        others = (source for source in dict.fromkeys(sources) if source is not own)
        return [source for source in others if revises(said, source.record.identity)]

    def _nearest(
        self,
        statement: LibrarySentence,
        terms: frozenset[str],
        sources: Sequence[SentenceSource],
        budget: int,
    ) -> dict[LibrarySentence, float]:
        """Some sentences of these documents or of all, each with its share of the terms' weight."""
        weights = {t: math.log(1 + self._size / (1 + len(self._postings[t]))) for t in terms}
        rough: defaultdict[LibrarySentence, float] = defaultdict(float)
        left = budget
        for term in sorted(terms, key=lambda term: (-weights[term], term)):
            lists = [self._within.get((source, term), []) for source in sources]
            for other in islice(chain(*lists) if sources else self._postings[term], left):
                rough[other] += weights[term]
                left -= 1
        rough.pop(statement, None)
        total = math.fsum(weights.values())
        return {
            other: math.fsum(weights[term] for term in terms & other.context) / total
            for other in _best(rough)[: budget // POSTINGS_A_CANDIDATE]
        }


def _best(shares: Mapping[LibrarySentence, float]) -> list[LibrarySentence]:
    return sorted(shares, key=lambda sentence: -shares[sentence])


def _are_peers(statement: LibrarySentence, other: LibrarySentence) -> bool:
    """Whether both are about one thing at one time, and differ in a way that code can see."""
    mine, theirs = statement.wording, other.wording
    corrections = mine.corrections(theirs) if mine.counts_alike(theirs) else []
    is_denied = {mine.denials, theirs.denials} == {0, 1}
    if not (corrections or is_denied or has_other_verb(statement, other)):
        return False
    if not other.claims or _provisos(statement) != _provisos(other):
        return False
    is_present = any(map(is_standing, statement.claims)) and any(map(is_standing, other.claims))
    if not (is_present or any(measure.dimension != DATE for measure, _ in corrections)):
        return False  # it may have happened on both days, or on one occasion and not another
    if statement.source is other.source:
        # Within one document, a yes and a no are usually a distinction, which takes extra words.
        is_as_plain = len(theirs.terms & mine.terms) >= PEER_OVERLAP * len(theirs.terms)
        is_same = bool(corrections) or (is_as_plain and share_subject(statement, other))
        is_apart = statement.block != other.block and statement.text != other.text
        return is_same and is_apart and not _points(statement) and not _points(other)
    if not (is_present or (mine.is_dated and theirs.is_dated)):
        return False
    if _ABOUT_ITS_WRITER.match(statement.text):
        return _are_editions(statement.source, other.source)
    return _are_editions(statement.source, other.source) or any(
        name.terms <= content_terms(claim.subject) and _names(other, name)
        for name in statement.names
        for claim in statement.claims
    )


def share_subject(one: LibrarySentence, other: LibrarySentence) -> bool:
    """Whether each has all the words of the other's subject, as active and passive do."""
    return all(
        any(_is_in(claim.subject, far) for claim in near.claims)
        for near, far in ((one, other), (other, one))
    )


def _is_in(phrase: str, sentence: LibrarySentence) -> bool:
    terms = content_terms(phrase)
    return terms <= sentence.context if terms else phrase.lower() in words_of(sentence.text)


def _points(sentence: LibrarySentence) -> bool:
    """ "This item" is another one in every paragraph, and "this lease" is not."""
    return not content_terms(" ".join(_POINTED.findall(sentence.text))) <= sentence.source.title


def has_other_verb(statement: LibrarySentence, other: LibrarySentence) -> bool:
    """Whether the two differ only in their predicates, as in "is accepted" and "is rejected"."""
    differing = statement.wording.terms ^ other.wording.terms
    claims = [*statement.claims, *other.claims]
    said = (c.predicate if c.verb != "be" or c.object_entity else c.object for c in claims)
    return len(differing) == 2 and differing <= content_terms(" ".join(said))


def _provisos(sentence: LibrarySentence) -> set[str]:
    return {word.lower() for word in _PROVISO.findall(sentence.text)}


def _names(sentence: LibrarySentence, name: SentenceName) -> bool:
    """Namesakes are different entities, and the names that a person has merged are one."""
    return any(
        own.entity.id == name.entity.id if own.entity and name.entity else own.terms == name.terms
        for own in sentence.names
    )


def _are_editions(one: SentenceSource, other: SentenceSource) -> bool:
    mine, theirs = one.record.identity, other.record.identity
    is_dated = mine.published and theirs.published and mine.published != theirs.published
    return bool(is_dated) and (mine.title, mine.parties) == (theirs.title, theirs.parties)
