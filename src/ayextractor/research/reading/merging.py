"""One graph from the readings of many documents, with the reason for each merge."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from ayextractor.core.models import Claim, Mention
from ayextractor.graph.aliases import group_forms
from ayextractor.graph.forms import Form, collect_forms, spelling
from ayextractor.graph.names import is_acronym, spelling_key
from ayextractor.graph.relations import verb_of
from ayextractor.nlp.acronyms import find_acronyms
from ayextractor.research.knowledge import ClaimRef, Entity, Fact, Knowledge, Merge
from ayextractor.research.reading.disputes import Said, find_disputes
from ayextractor.research.words import terms


def merged(read: Knowledge, rulings: Sequence[Merge] = ()) -> Knowledge:
    """Derive the graph from the documents, excerpts and readings. `rulings` join further names."""
    names = _Names(read, rulings)
    documents = {document.document_id: document for document in read.documents}
    sources = {excerpt.id: documents[excerpt.document_id] for excerpt in read.excerpts}
    said = [
        Said(
            ClaimRef(excerpt_id=reading.excerpt_id, claim_id=claim.id),
            claim,
            source := sources[reading.excerpt_id],
            names.of(source.document_id, claim.subject_entity, claim.subject),
            names.of(source.document_id, claim.object_entity, claim.object),
        )
        for reading in read.readings
        for claim in reading.claims
    ]
    alike = defaultdict(list)
    for each in said:
        alike[each.subject, _gist(each.claim), each.object, each.claim.negated].append(each)
    return read.model_copy(
        update={
            "entities": names.entities,
            "facts": [_fact(group) for group in alike.values()],
            "merges": [*names.merges, *(m for group in alike.values() for m in _repeats(group))],
            "disputes": find_disputes(said),
        }
    )


def _gist(claim: Claim) -> tuple[str, frozenset[str], str]:
    """Two terms of office are two facts, so the time and the amount keep claims apart."""
    time = claim.temporal_scope.raw_expression if claim.temporal_scope else ""
    return (
        verb_of(claim),
        terms(f"{time} {claim.value.text if claim.value else ''}"),
        claim.modality,
    )


def _fact(group: Sequence[Said]) -> Fact:
    best: dict[str, float] = {}
    for each in group:
        weight = each.claim.confidence * min(each.source.trust, 1)
        best[each.source.group] = max(best.get(each.source.group, 0), weight)
    doubt = 1.0
    for weight in best.values():
        doubt *= 1 - weight
    first = group[0]
    return Fact(
        subject=first.subject,
        predicate=first.claim.predicate,
        object=first.object,
        negated=first.claim.negated,
        claims=[each.ref for each in group],
        sources=len(best),
        confidence=round(1 - doubt, 3),
    )


def _repeats(group: Sequence[Said]) -> Iterator[Merge]:
    first = group[0]
    for each in {each.source.document_id: each for each in group}.values():
        if each.source.document_id != first.source.document_id:
            is_copy = each.source.group == first.source.group
            yield Merge(
                kind="claim",
                merged=each.claim.sentence,
                into=first.claim.sentence,
                reason=f"{each.source.filename} says what {first.source.filename} says"
                + (", but the two count as one source" if is_copy else ""),
            )


@dataclass
class _Cluster:
    forms: list[Form] = field(default_factory=list)
    document_ids: set[str] = field(default_factory=set)


class _Names:
    """Short names are joined within a document, and full names across documents."""

    def __init__(self, read: Knowledge, rulings: Sequence[Merge]) -> None:
        self.merges = list(rulings)
        self._ruled = {spelling_key(ruling.merged): ruling.into for ruling in rulings}
        self._clusters: dict[str, _Cluster] = defaultdict(_Cluster)
        self._names: dict[str, str] = {}
        self._known: dict[tuple[str, str], str] = {}
        readings = {reading.excerpt_id: reading for reading in read.readings}
        mentions: dict[str, list[Mention]] = defaultdict(list)
        acronyms: dict[str, dict[str, str]] = defaultdict(dict)
        for excerpt in read.excerpts:
            reading = readings.get(excerpt.id)
            ends = (e for c in reading.claims for e in _ends(c)) if reading else ()
            mentions[excerpt.document_id] += [*(reading.names if reading else ()), *ends]
            acronyms[excerpt.document_id] |= find_acronyms(excerpt.text)
        for document_id, found in mentions.items():
            self._add(document_id, found, acronyms[document_id])

    def of(self, document_id: str, mention: Mention | None, words: str) -> str:
        return self._known.get((document_id, spelling(mention.name)), words) if mention else words

    @property
    def entities(self) -> list[Entity]:
        found = [_entity(name, cluster) for name, cluster in self._clusters.items()]
        return sorted(found, key=lambda entity: (-entity.mentions, entity.name))

    def _add(self, document_id: str, mentions: list[Mention], acronyms: Mapping[str, str]) -> None:
        forms = collect_forms(mentions, acronyms.values())
        for group in group_forms(forms, acronyms).groups():
            full = max(group.forms, key=_fullness)
            own = self._ruled.get(spelling_key(full.name), full.name)
            # "Apple" is not "apple".
            name = self._names.setdefault(f"{full.proper} {spelling_key(own)}", own)
            self._clusters[name].forms += group.forms
            self._clusters[name].document_ids.add(document_id)
            for form in group.forms:
                self._known[document_id, form.name] = name
                if form.name != name and full.proper and own == full.name:
                    reason = _reason(form.name, name, acronyms)
                    merge = Merge(kind="entity", merged=form.name, into=name, reason=reason)
                    self.merges += [merge] * (merge not in self.merges)


def _ends(claim: Claim) -> Iterator[Mention]:
    return filter(None, (claim.subject_entity, claim.object_entity))


def _fullness(form: Form) -> tuple[bool, int, int, str]:
    return not is_acronym(form.name), len(form.words), len(form.mentions), form.name


def _reason(short: str, full: str, acronyms: Mapping[str, str]) -> str:
    if short in acronyms:
        return "the document defines the acronym"
    if spelling_key(short) == spelling_key(full):
        return "they differ only in case, number or punctuation"
    return "it is a shorter form that fits no other name in the document"


def _entity(name: str, cluster: _Cluster) -> Entity:
    mentions = [mention for form in cluster.forms for mention in form.mentions]
    types = Counter(m.entity_type for m in mentions if m.entity_type != "concept")
    return Entity(
        name=name,
        entity_type=max(sorted(types), key=types.__getitem__, default="concept"),
        proper=any(form.proper for form in cluster.forms),
        aliases=sorted({form.name for form in cluster.forms} - {name}),
        mentions=len(mentions),
        document_ids=sorted(cluster.document_ids),
    )
