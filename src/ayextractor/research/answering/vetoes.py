"""What rules a short answer out, however sure the reader is of it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from ayextractor.core.models.passages import SearchHit
from ayextractor.nlp.words import content_terms, numbers_in
from ayextractor.research.answering.computed import is_one_of_several, needs_all_rows
from ayextractor.research.answering.sentences import Scored, find_words, share_of
from ayextractor.research.answering.sources import Sources
from ayextractor.research.names import Name
from ayextractor.retrieval.reranking import question_in

YES, NO = "yes", "no"
REFUSALS = ("", "unanswerable", "not enough information", "unknown")
CONTRADICTED = 0.6
SILENT = -7
"""In the reranker's log-odds. Below this a sentence is about something else, so it says no "no"."""
ASKS_FOR_SUBJECT = re.compile(r"who\b(?! (?:do|does|did|can|should|will)\b)", re.IGNORECASE)
_ITEM_NUMBER = re.compile(r"\(?\w[.)]")


def may_answer(reply: str, is_polar: bool, question: str, passages: Sequence[SearchHit]) -> bool:
    """Not a refusal, a clause's number, a made-up name, or a title that the text lacks."""
    words = reply.lower()
    if is_polar or words in (YES, NO):
        return is_polar and words in (YES, NO)
    if words in REFUSALS or _ITEM_NUMBER.fullmatch(words):
        return False
    if any(find_words(words, passage.body) for passage in passages):
        return True
    read = " ".join([question, *(passage.text_in_context for passage in passages)])
    if reply.istitle() and content_terms(reply) and share_of(reply, read) < 1:
        return False
    return not any(find_words(words, passage.section or "") for passage in passages)


@dataclass(frozen=True)
class Candidate:
    """An answer, with the sentences that would be cited for it."""

    sources: Sources
    question: str
    answer: str
    support: SearchHit
    chain: Sequence[SearchHit]

    def name_signals(self) -> dict[str, float]:
        """Whether the cited words are about what was asked for."""
        sources, names = self.sources, self._names
        passages = (sources.passages[each.id] for each in self._linked)
        around = " ".join(
            f"{sources.texts[p.document_id].label} {p.text_in_context}" for p in passages
        )
        codes = [name for name in names if name.is_code and not name.text.isdigit()]
        in_documents = (self._share_in_documents(name, self._linked) for name in names)
        return {
            "names_linked": min((name.share_in(around) for name in names), default=1),
            "names_in_document": min(in_documents, default=1),
            "codes_found": float(all(code.is_in(around) for code in codes)),
        }

    def is_vetoed(self, signals: Mapping[str, float], focus: str, read: Sequence[Scored]) -> bool:
        question, support = self.question, self.support
        return (
            not numbers_in(self.answer) <= numbers_in(focus)
            or not signals["codes_found"]
            or not all(map(self._is_about, self._names))
            or self._both_object(signals)
            or (self.answer in (YES, NO) and self._is_a_guess(signals))
            or needs_all_rows(question, support)
            or is_one_of_several(question, support, (each for _, each in read))
        )

    @cached_property
    def _names(self) -> list[Name]:
        return self.sources.names(self.question)

    @cached_property
    def _linked(self) -> list[SearchHit]:
        """The support, after those sentences of the chain that name what it is about."""
        passages, link = self.sources.passages, self.sources.link
        own = passages[self.support.id]
        return [*(s for s in self.chain if link(passages[s.id], own, self._names)), self.support]

    def _share_in_documents(self, name: Name, sentences: Sequence[SearchHit]) -> float:
        return max(self.sources.share_in_document(name, each.document_id) for each in sentences)

    def _is_about(self, name: Name) -> bool:
        """No document answers for a year that it lacks, or for a name that others are about.

        Any other name may be the asker's own word for something, as "iPhone" is for "iOS".
        """
        if name.is_code:
            return self._share_in_documents(name, [*self.chain, self.support]) >= 0.5
        is_met = self._share_in_documents(name, self._linked) >= 0.5
        return is_met or not self.sources.documents_about(name)

    def _both_object(self, signals: Mapping[str, float]) -> bool:
        """The generator takes a founder for a chair. The two other models seldom both do.

        Only a question about a subject makes a statement that is well formed enough to go by.
        """
        is_doubted = signals.get("contradicted", 0) > CONTRADICTED and signals["span_found"] < 0.5
        return is_doubted and bool(ASKS_FOR_SUBJECT.match(question_in(self.question)))

    def _is_a_guess(self, signals: Mapping[str, float]) -> bool:
        """A yes or no from an unrelated sentence, or an unchecked yes from one about another."""
        names, body = self._names, self.support.body
        is_of_another = (
            names
            and not any(name.is_in(body) for name in names)
            and body.startswith(tuple(self.sources.proper_names_in(body)))
        )
        is_unchecked_yes = self.answer == YES and "entailed" not in signals
        return signals["sentence_relevance"] < SILENT or bool(is_unchecked_yes and is_of_another)
