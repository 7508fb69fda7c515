"""One question of fact: a short answer, the passages that answer it, or the closest ones."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import inf, prod

from ayextractor.core.markdown import escaped
from ayextractor.core.models.passages import SearchHit
from ayextractor.nlp.words import content_terms
from ayextractor.research.answer import Finding
from ayextractor.research.answering.choices import Value, choose
from ayextractor.research.answering.computed import computed_in
from ayextractor.research.answering.draft import NOT_FOUND, Draft
from ayextractor.research.answering.metadata import metadata_asked
from ayextractor.research.answering.reader import Reader, Reading
from ayextractor.research.answering.rivals import Rivalry, rivalry
from ayextractor.research.answering.sentences import find_words, touches
from ayextractor.research.answering.sources import Sources
from ayextractor.research.answering.steps import Hop, first_step
from ayextractor.research.query_text import keywords
from ayextractor.research.sources.graph import names_known
from ayextractor.research.tables.results import Computed

LIKELY = "These passages are the likeliest to answer it."
SEVERAL = "The sources give more than one answer."
ANSWERABLE = 0.45
PLAIN, UNSURE = 0.85, 0.5
COMPUTED = 0.95
"""Code does not miscount, but it may have taken a word of the question amiss."""
PASSAGES_SHOWN, PASSAGE_WORDS = 3, 150
MOST_STEPS = 3
LIKELY_ENOUGH = 0.4
"""With a last step as likely as this, the question is not read again as a whole."""


@dataclass(frozen=True)
class Outcome:
    answered: bool
    short_answer: str | None = None


@dataclass
class Factual:
    reader: Reader
    draft: Draft
    question: str
    least: float
    """The probability below which an answer is not given in a few words."""
    is_last_loop: bool
    steps: list[Hop] = field(default_factory=list)

    async def answer(self) -> Outcome:
        reader, passages = self.reader, self._passages(self.question)
        if not passages:
            return self._not_found([])
        if results := await asyncio.to_thread(computed_in, reader.sources, self.question, passages):
            return self._computed(results)
        if stated := metadata_asked(reader.sources, self.question, passages):
            return self._chosen(*stated, COMPUTED) if stated[0] else self._of_which_document()
        choice = await choose(reader, self.question, reader.sources.ranked(self.question))
        if choice and choice.answer:
            return self._compared(choice.answer, choice.values)
        if not choice and (unsearched := await self._take_steps(passages)):
            return self._to_be_searched(unsearched)
        reading = await self._read(passages)
        if choice:  # which is earlier or greater is not for the reader to guess
            answerable = 0.0 if choice.lacks_an_option else max(reading.answerable, reading.right)
            reading = replace(reading, right=0.0, answerable=answerable)
        is_found = reading.right >= self.least or reading.answerable >= ANSWERABLE
        if is_found and not choice and (rivals := await rivalry(reader, reading)):
            return self._disputed(reading, rivals)
        if reading.right >= self.least and not self._takes_its_section(reading):
            return self._short(reading)
        shown = _stretches(reader.sources, reading, passages)
        if not is_found:
            return self._not_found(shown)
        self.draft.blocks.append(LIKELY)
        self.draft.quote([*shown, *(step.support for step in self.steps)])
        self._find(shown[:1], min(reading.answerable, UNSURE))
        return Outcome(answered=True)

    def _takes_its_section(self, reading: Reading) -> bool:
        """Where a heading says just what is asked, one of its sentences is only a part."""
        sources, support = self.reader.sources, reading.support
        asked = content_terms(self.question) - content_terms(
            sources.texts[support.document_id].label
        )
        is_titled = asked - _names_in(sources, self.question) and asked <= content_terms(
            support.section or ""
        )
        is_list = self.reader.in_full(reading)[0] != reading.answer
        return bool(
            is_titled and sources.sentences(sources.passages[support.id])[1:] and not is_list
        )

    def _passages(self, question: str) -> list[SearchHit]:
        sources = self.reader.sources
        return sources.about(sources.names(question), sources.ranked(question))

    def _after(self, step: Hop) -> list[SearchHit]:
        """The passages of its own search, or until that is made, those that have its answer."""
        at_hand = self.reader.sources.knowledge.passages
        return self._passages(step.rest) or [p for p in at_hand if step.name in p.text_in_context]

    async def _take_steps(self, passages: list[SearchHit]) -> Hop | None:
        """Go as far as the searches so far allow, and give the step that needs another."""
        question = self.question
        while len(self.steps) < MOST_STEPS and (
            step := await first_step(self.reader, question, passages)
        ):
            self.steps.append(step)
            known = await names_known(self.reader.models.ctx, step.name)
            self.reader.sources.step_aliases.update(known)
            if step.rest not in self.reader.sources.knowledge.rankings and not self.is_last_loop:
                return step
            question, passages = step.rest, self._after(step)
        return None

    async def _read(self, passages: list[SearchHit]) -> Reading:
        if self.steps:
            last = await self.reader.read(self.steps[-1].rest, self._after(self.steps[-1]))
            doubt = prod((1 + step.probability) / 2 for step in self.steps)
            last = replace(last, right=round(min(last.right, doubt), 3))
            if last.right >= min(self.least, LIKELY_ENOUGH) or await self._is_no_better(
                passages, last
            ):
                return last
            self.steps.clear()
        reading = await self.reader.read(self.question, passages)
        read = {passage.id for passage in reading.passages}
        best = max(passage.reranker_score or -inf for passage in reading.passages)
        again = self._passages(keywords(self.question))[:1]
        other = [p for p in again if p.id not in read and (p.reranker_score or -inf) > best]
        if other and max(reading.right - self.least, reading.answerable - ANSWERABLE) < 0:
            second = await self.reader.read(self.question, other)
            return max(reading, second, key=lambda each: each.right)
        return reading

    async def _is_no_better(self, passages: list[SearchHit], last: Reading) -> bool:
        """Read whole, a question tends to get the answer for its own name, one step short."""
        whole, first = await self.reader.read(self.question, passages), self.steps[0]
        is_short = whole.support.id == first.support.id and last.support.id != first.support.id
        is_doubtful = (is_short or first.name in whole.answer) and whole.right < PLAIN
        return is_doubtful or whole.right <= last.right

    def _find(self, cited: Sequence[SearchHit], strength: float, value: str | None = None) -> None:
        self._note_steps()
        sources, question = (
            self.reader.sources,
            self.steps[-1].rest if self.steps else self.question,
        )
        names = [name for name in sources.names(question) if not name.text.isdigit()]
        unknown = [] if cited else [name for name in names if not sources.is_known(name)]
        finding = Finding(
            subtopic=question,
            subject=next((name.text for name in (*unknown, *names)), ""),
            subject_found=not unknown,
            value=value,
            citations=self.draft.numbers(cited),
            strength=strength,
            queries=[] if cited or self.steps else [keywords(question)],
        )
        self.draft.findings.append(finding)

    def _note_steps(self) -> None:
        for step in self.steps:
            self._note(step.question, step.name, [step.support], step.probability)

    def _note(self, topic: str, value: str, cited: Sequence[SearchHit], strength: float) -> None:
        numbers = self.draft.numbers(cited)
        self.draft.findings.append(
            Finding(subtopic=topic, value=value, citations=numbers, strength=strength, is_step=True)
        )

    def _to_be_searched(self, step: Hop) -> Outcome:
        self.draft.blocks.append(f"This is still to be searched for: {escaped(step.rest)}")
        self.draft.quote(each.support for each in self.steps)
        self._note_steps()
        self.draft.findings.append(
            Finding(subtopic=step.rest, subject=step.name, queries=[step.rest], leads=[step.name])
        )
        return Outcome(answered=False)

    def _short(self, reading: Reading) -> Outcome:
        answer, support = self.reader.in_full(reading)
        agreeing = [] if reading.is_yes_or_no else self._agreeing(reading)
        leading = [*(step.support for step in self.steps), *reading.chain]
        if not reading.is_yes_or_no and (heading := self._heading_with(answer, support)):
            support, leading = heading, [*leading, support]
        leading = [each for each in leading if not touches(each, support)]
        self.draft.headline(answer, [support, *agreeing[:1], *leading])
        self.draft.quote([*leading, support, *agreeing])
        if reading.right < PLAIN:
            self._offer_more(reading, [*leading, support, *agreeing])
        self._find([support, *agreeing], reading.right, answer)
        return Outcome(True, answer)

    def _heading_with(self, answer: str, support: SearchHit) -> SearchHit | None:
        """A sentence is read under its title and headings, and the answer may stand only there."""
        if find_words(answer, support.body) or not find_words(answer, support.text_in_context):
            return None
        text = self.reader.sources.texts[support.document_id]
        above = (b for b in text.document.blocks_between(0, support.start) if b.kind == "heading")
        for block in reversed(list(above)):
            if find_words(answer, text.document.enriched_text[block.start : block.end]):
                return text.span(support.id, block.start, block.end)
        return None

    def _offer_more(self, reading: Reading, cited: Sequence[SearchHit]) -> None:
        """Where the reader may be wrong, a person should see what else it has read."""
        shown, sources = {each.id for each in cited}, self.reader.sources
        others = [each for each in _stretches(sources, reading, []) if each.id not in shown]
        self.draft.blocks += ["**See also**"] * bool(others)
        self.draft.quote(others)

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
        self._find(cited, COMPUTED if short_answer else UNSURE, short_answer)
        return Outcome(True, short_answer)

    def _chosen(self, answer: str, cited: Sequence[SearchHit], strength: float) -> Outcome:
        self.draft.headline(answer, cited)
        self.draft.quote(cited)
        self._find(cited[:1], strength, answer)
        return Outcome(True, answer)

    def _compared(self, answer: str, values: Sequence[Value]) -> Outcome:
        for value in values:
            self._note(value.question, value.words, value.sentences, value.probability)
        cited = [sentence for value in values for sentence in value.sentences]
        return self._chosen(answer, cited, round(prod(each.probability for each in values), 3))

    def _disputed(self, reading: Reading, rivals: Rivalry) -> Outcome:
        draft, sentences = self.draft, [side.sentence for side in rivals.sides]
        strength = max(reading.right, UNSURE)
        meant = [side for side in rivals.sides if side.subject and side.subject in self.question]
        if len(meant) == 1:  # the user has said which namesake
            return self._chosen(meant[0].answer, [meant[0].sentence], strength)
        if rivals.kind != "dispute":
            if rivals.name:
                draft.namesakes[rivals.name] = [side.subject for side in rivals.sides]
            draft.blocks.append(
                f"The sources know more than one {escaped(rivals.name)}."
                if rivals.name
                else SEVERAL
            )
            for side in rivals.sides:
                draft.headline(
                    ": ".join(filter(None, (side.subject, side.answer))), [side.sentence]
                )
                draft.quote([side.sentence])
            self._find(sentences, UNSURE)
            return Outcome(answered=True)
        best = None if rivals.preferred is None else rivals.sides[rivals.preferred]
        if best:
            draft.headline(best.answer, [best.sentence])
        draft.dispute(self.question, sentences, rivals.preferred, rivals.why)
        self._find([best.sentence] if best else sentences, strength, best.answer if best else None)
        return Outcome(True, best.answer if best else None)

    def _of_which_document(self) -> Outcome:
        self.draft.blocks.append("There are several documents. Name one by its title or its file.")
        self.draft.findings.append(Finding(subtopic=self.question))
        return Outcome(answered=False)

    def _not_found(self, closest: Sequence[SearchHit]) -> Outcome:
        self.draft.blocks.append(NOT_FOUND + " These passages come closest." * bool(closest))
        self.draft.quote(closest)
        self._find([], 0.0)
        return Outcome(answered=False)


def _names_in(sources: Sources, question: str) -> frozenset[str]:
    return content_terms(" ".join(name.text for name in sources.names(question)))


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
