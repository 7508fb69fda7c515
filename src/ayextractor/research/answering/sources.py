"""What a run has read, as the answering code looks things up in it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ayextractor.core.models import Citation
from ayextractor.core.models.graph import DocumentIdentity
from ayextractor.core.models.passages import SearchHit
from ayextractor.research.answering.sentences import sentence_spans
from ayextractor.research.names import Name, codes_in, names_in
from ayextractor.research.sources.texts import SourceText
from ayextractor.research.stage_outputs import Knowledge, SourceDocument
from ayextractor.research.state import Intent
from ayextractor.retrieval.synonyms import synonyms_of

OPENING_CHARACTERS = 80


@dataclass(frozen=True)
class Sources:
    intent: Intent
    knowledge: Knowledge
    texts: Mapping[str, SourceText]
    step_aliases: dict[str, list[str]] = field(default_factory=dict)
    """The library's other names for those that the steps of a question have found."""
    _sentences: dict[str, list[SearchHit]] = field(default_factory=dict)
    _shares: dict[tuple[str, str], float] = field(default_factory=dict)

    @classmethod
    def of_document(cls, text: SourceText, passages: Sequence[SearchHit]) -> "Sources":
        """Some passages of one document, outside any run."""
        knowledge = Knowledge(passages=list(passages))
        return cls(Intent(type="factual"), knowledge, {text.document_id: text})

    @cached_property
    def documents(self) -> dict[str, SourceDocument]:
        return {document.document_id: document for document in self.knowledge.documents}

    @cached_property
    def passages(self) -> dict[str, SearchHit]:
        return {passage.id: passage for passage in self.knowledge.passages}

    def identity(self, document_id: str) -> DocumentIdentity:
        """Also of a source that no analysis has read."""
        own = self.documents[document_id].model_dump(include={"title", "published"})
        return self.texts[document_id].identity.model_copy(update=own)

    def ranked(self, query: str) -> list[SearchHit]:
        return [self.passages[id] for id in self.knowledge.rankings.get(query, ())]

    def sentences(self, passage: SearchHit) -> list[SearchHit]:
        """Each is a short passage under the same id."""
        if passage.id not in self._sentences:
            text = self.texts[passage.document_id]
            own = (text.span(passage.id, *span) for span in sentence_spans(passage))
            self._sentences[passage.id] = [each for each in own if each.rows or not passage.rows]
        return self._sentences[passage.id] or [passage]

    def joined(self, sentences: Sequence[SearchHit]) -> SearchHit:
        """The stretch from the first of a passage's sentences to the last."""
        first, last = sentences[0], sentences[-1]
        return self.texts[first.document_id].span(first.id, first.start, last.end)

    def names(self, question: str) -> list[Name]:
        """What the answer to a question has to be about."""
        aliases = self.step_aliases | self.intent.aliases
        known = dict.fromkeys([*self.intent.entities, *self.step_aliases])
        found = [*names_in(question, known), *codes_in(question)]
        return [Name(name, aliases.get(name, ())) for name in dict.fromkeys(found)]

    def proper_names_in(self, text: str) -> list[str]:
        """The entities of the graph that a text names, in its order, as it writes them."""
        forms = {
            name for e in self.knowledge.graph.nodes if e.proper and not e.local for name in e.names
        }
        found = [name for name in forms if name in text and Name(name).is_in(text)]
        longest = (name for name in found if not any(name in o and name != o for o in found))
        return sorted(longest, key=lambda name: (text.index(name), name))

    def share_in_document(self, name: Name, document_id: str) -> float:
        if (key := (name.text, document_id)) not in self._shares:
            text = self.texts[document_id]
            share = name.share_in(f"{text.label}\n{text.document.enriched_text}")
            # Beside a document about the First Harbour Bank, "harbour" and "bank" are not its name.
            self._shares[key] = float(share == 1) if self.documents_about(name) else share
        return self._shares[key]

    def is_known(self, name: Name) -> bool:
        return any(self.share_in_document(name, id) == 1 for id in self.texts)

    def documents_about(self, name: Name) -> list[str]:
        """Those that have it in their title, file name, identifier or parties."""
        return [id for id in self.texts if name.is_in(self.texts[id].label)]

    def about(self, names: Sequence[Name], passages: Sequence[SearchHit]) -> list[SearchHit]:
        """Drop documents that have fewer of the names than others, unless a link leads there."""

        def knows(document_id: str) -> float:
            return sum(self.share_in_document(name, document_id) for name in names)

        most = max((knows(passage.document_id) for passage in passages), default=0)
        naming = [p for p in passages if any(name.is_in(p.text_in_context) for name in names)]
        return [
            passage
            for passage in passages
            if knows(passage.document_id) > most - 0.5
            or any(self._is_subject(name, passage) for name in names)
            or any(self.link(other, passage, names) for other in naming)
        ]

    def _is_subject(self, name: Name, passage: SearchHit) -> bool:
        return name.is_in(f"{self.texts[passage.document_id].label} {passage.text_in_context}")

    def link(self, source: SearchHit, target: SearchHit, asked: Iterable[Name]) -> str | None:
        """The name in one passage that another is about, if the question does not give it."""
        if source.id == target.id:
            return None
        heading = (target.section or "").partition(" (")[0]
        opening = f"{heading}. {target.body[:OPENING_CHARACTERS]}"
        names = self.proper_names_in(source.body)
        names += [heading] * (heading.istitle() and heading in source.body)
        shared = (name for name in names if any(each in opening for each in self._synonyms(name)))
        given = list(asked)
        return next(
            (name for name in shared if not any(a.is_in(name) or name in a.text for a in given)),
            None,
        )

    def _synonyms(self, name: str) -> list[str]:
        owners = [entity for entity in self.knowledge.graph.entities if name in entity.names]
        return [name, *synonyms_of(name, owners)]

    def citation(self, passage: SearchHit) -> Citation:
        url = self.texts[passage.document_id].origin.url
        return passage.citation.model_copy(update={"url": url})

    def is_prose(self, sentence: SearchHit) -> bool:
        """Or a table's row: no code, contents page or list of references."""
        blocks = self.texts[sentence.document_id].document.blocks_between(
            sentence.start, sentence.end
        )
        return all(
            block.is_prose or (block.kind == "table" and block.is_content) for block in blocks
        )
