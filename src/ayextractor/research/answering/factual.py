"""One question of fact: a short answer, the passages that answer it, or the closest ones."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

from ayextractor.core.markdown import escaped
from ayextractor.core.models.passages import SearchHit
from ayextractor.research.answer import Finding
from ayextractor.research.answering.choices import Choice, choose
from ayextractor.research.answering.computed import computed_in
from ayextractor.research.answering.draft import NOT_FOUND, Draft
from ayextractor.research.answering.reader import Reader, Reading
from ayextractor.research.answering.rivals import Rivalry, rivalry
from ayextractor.research.answering.sentences import (
    find_words,
    with_rest_of_list,
)
from ayextractor.research.answering.sources import Sources
from ayextractor.research.tables.results import Computed
from ayextractor.research.wording import keywords, listed

LIKELY = "These passages are the likeliest to answer it."
ANSWERABLE = 0.5
COMPUTED = 0.95
"""Code does not miscount, but it may have taken a word of the question amiss."""
PASSAGES_SHOWN, PASSAGE_WORDS = 3, 150
MOST_LEADS = 2
LONGEST_ITEM_WORDS = 5


@dataclass(frozen=True)
class Outcome:
    answered: bool
    short_answer: str | None = None


@dataclass(frozen=True)
class Factual:
    reader: Reader
    draft: Draft
    question: str
    least: float
    """The probability below which an answer is not given in a few words."""

    async def answer(self) -> Outcome:
        sources = self.reader.sources
        found = sources.ranked(self.question)
        passages = sources.about(sources.names(self.question), found)
        if not passages:
            return self._not_found([], [])
        if results := await asyncio.to_thread(computed_in, sources, self.question, passages):
            return self._computed(results)
        if choice := await choose(self.reader, self.question, found):
            return self._chosen(choice)
        reading = await self.reader.read(self.question, passages)
        leads = self._leads(reading)
        if reading.right < self.least and (further := self._followed(reading, leads)):
            second = await self.reader.read(self.question, further)
            reading = max(reading, second, key=lambda each: each.right)
        is_found = reading.right >= self.least or reading.answerable >= ANSWERABLE
        if is_found and (rivals := await rivalry(self.reader, reading)):
            return self._disputed(reading, rivals)
        if reading.right >= self.least:
            return self._short(reading)
        shown = _stretches(sources, reading, passages)
        if not is_found:
            return self._not_found(shown, leads)
        self.draft.blocks.append(LIKELY)
        self.draft.quote(shown)
        self._find(shown[:1], min(reading.answerable, self.least), leads=leads)
        return Outcome(answered=True)

    def _find(
        self,
        cited: Sequence[SearchHit],
        strength: float,
        value: str | None = None,
        leads: Sequence[str] = (),
    ) -> None:
        sources = self.reader.sources
        names = [name for name in sources.names(self.question) if not name.text.isdigit()]
        unknown = [] if cited else [name for name in names if not sources.is_known(name)]
        queries = [self._about(lead) for lead in leads] or [keywords(self.question)] * (not cited)
        finding = Finding(
            subtopic=self.question,
            subject=next((name.text for name in (*unknown, *names)), ""),
            subject_found=not unknown,
            value=value,
            citations=self.draft.numbers(cited),
            strength=strength,
            queries=queries,
            leads=list(leads),
        )
        self.draft.findings.append(finding)

    def _about(self, lead: str) -> str:
        return f"{lead}: {self.question}"

    def _leads(self, reading: Reading) -> list[str]:
        """The names that stand beside those of the question, the reader's own guess first."""
        sources = self.reader.sources
        asked = sources.names(self.question)
        beside = (s for _, s in reading.sentences if any(n.is_in(s.text_in_context) for n in asked))
        names = sources.proper_names_in(sentence.body) if (sentence := next(beside, None)) else []
        new = [name for name in names if not any(each.share_in(name) for each in asked)]
        return sorted(new, key=lambda name: name not in reading.answer)[:MOST_LEADS]

    def _followed(self, reading: Reading, leads: Sequence[str]) -> list[SearchHit]:
        """What later searches have added, with the passages that led to it."""
        sources = self.reader.sources
        asked, read = sources.names(self.question), {passage.id for passage in reading.passages}
        found = [p for lead in leads for p in sources.ranked(self._about(lead))[:3]]
        links = [
            (source, target)
            for target in found
            for source in reading.passages
            if target.id not in read and sources.link(source, target, asked) in leads
        ]
        further = [passage for link in links for passage in link]
        further += [p for p in sources.ranked(keywords(self.question))[:1] if p.id not in read]
        return sources.about(asked, list({passage.id: passage for passage in further}.values()))

    def _short(self, reading: Reading) -> Outcome:
        answer, support = self._whole(reading)
        agreeing = [] if reading.is_yes_or_no else self._agreeing(reading)
        self.draft.headline(answer, [*support, *agreeing[:1], *reading.chain])
        self.draft.quote([*reading.chain, *support, *agreeing])
        sources = self.reader.sources
        names = sources.names(self.question)
        for step in reading.chain:
            if link := sources.link(step, sources.passages[reading.support.id], names):
                subject = next(
                    (name.text for name in names if name.is_in(step.text_in_context)), ""
                )
                self._step(f"Where {subject} leads", subject, link, [step], 1.0)
        self._find([*support, *agreeing], reading.right, answer)
        return Outcome(True, answer)

    def _step(
        self, topic: str, subject: str, value: str, cited: Sequence[SearchHit], strength: float
    ) -> None:
        numbers = self.draft.numbers(cited)
        self.draft.findings.append(
            Finding(
                subtopic=topic, subject=subject, value=value, citations=numbers, strength=strength
            )
        )

    def _whole(self, reading: Reading) -> tuple[str, list[SearchHit]]:
        """An answer that is the first item of a list becomes the whole list."""
        support, text = reading.support, self.reader.sources.texts[reading.support.document_id]
        if reading.is_yes_or_no:
            return reading.answer, [support]
        items = text.list_from(support)
        words = [item.text.strip(" .;,") for item in items]
        is_brief = all(len(item.split()) <= LONGEST_ITEM_WORDS for item in words)
        if items[1:] and is_brief and reading.answer.startswith(words[0]):
            return listed(words), items
        return with_rest_of_list(reading.answer, support.body), [support]

    def _agreeing(self, reading: Reading) -> list[SearchHit]:
        """From each other document, the most relevant sentence that gives the same answer."""
        names = self.reader.sources.names(self.question)
        named = [name for name in names if name.is_in(reading.support.text_in_context)]
        same = {
            sentence.document_id: sentence
            for score, sentence in reversed(reading.sentences)
            if score > 0 and sentence.document_id != reading.support.document_id
            if find_words(reading.answer, sentence.body)
            and all(name.is_in(sentence.text_in_context) for name in named)
        }
        return list(same.values())

    def _computed(self, results: list[tuple[Computed, list[SearchHit]]]) -> Outcome:
        """Where several tables give different results, none is the short answer."""
        short_answer = None if results[1:] else results[0][0].short_answer
        if short_answer:
            self.draft.headline(short_answer, results[0][1])
        lines = (
            f"- {escaped(f'{rows[0].filename}: {result.sentence}')} {self.draft.cite(rows)}"
            for result, rows in results
        )
        self.draft.blocks.append("\n".join(lines))
        cited = [row for _, rows in results for row in rows]
        self._find(cited, COMPUTED if short_answer else self.least, short_answer)
        return Outcome(True, short_answer)

    def _chosen(self, choice: Choice) -> Outcome:
        cited = [sentence for value in choice.values for sentence in value.sentences]
        self.draft.headline(choice.answer, cited)
        self.draft.quote(cited)
        for value in choice.values:
            self._step(
                value.question, value.option, value.words, value.sentences, value.probability
            )
        self._find(cited[:1], prod(value.probability for value in choice.values), choice.answer)
        return Outcome(True, choice.answer)

    def _disputed(self, reading: Reading, rivals: Rivalry) -> Outcome:
        draft, sentences = self.draft, [side.sentence for side in rivals.sides]
        strength = max(reading.right, self.least)
        if rivals.kind == "namesakes":
            draft.namesakes[rivals.name] = [side.subject for side in rivals.sides]
            draft.blocks.append(f"The sources know more than one {escaped(rivals.name)}.")
            for side in rivals.sides:
                draft.headline(f"{side.subject}: {side.answer}", [side.sentence])
                draft.quote([side.sentence])
            self._find(sentences, self.least)
            return Outcome(answered=True)
        best = None if rivals.preferred is None else rivals.sides[rivals.preferred]
        if best:
            draft.headline(best.answer, [best.sentence])
        draft.dispute(self.question, sentences, rivals.preferred, rivals.why)
        self._find([best.sentence] if best else sentences, strength, best.answer if best else None)
        return Outcome(True, best.answer if best else None)

    def _not_found(self, closest: Sequence[SearchHit], leads: Sequence[str]) -> Outcome:
        self.draft.blocks.append(NOT_FOUND + " These passages come closest." * bool(closest))
        self.draft.quote(closest)
        self._find([], 0.0, leads=leads)
        return Outcome(answered=False)


def _stretches(sources: Sources, reading: Reading, ranked: Sequence[SearchHit]) -> list[SearchHit]:
    """The best passages, the reader's first, each cut to the sentences around its best one."""
    best = {s.id: s for s in reversed([reading.support, *(s for _, s in reading.sentences)])}
    passages = {passage.id: passage for passage in (*reading.passages, *ranked)}
    order = list(dict.fromkeys([reading.support.id, *passages]))[:PASSAGES_SHOWN]
    return [_around(sources, passages[id], best.get(id)) for id in order]


def _around(sources: Sources, passage: SearchHit, best: SearchHit | None) -> SearchHit:
    sentences = list(sources.sentences(passage))
    centre = best.start if best else passage.start
    while sentences[1:] and len(sources.joined(sentences).text.split()) > PASSAGE_WORDS:
        sentences.pop(0 if centre - sentences[0].start > sentences[-1].start - centre else -1)
    return sources.joined(sentences)
