"""An answer in a model's words, and the model's next move."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator

from ayextractor.core.markdown import escaped
from ayextractor.core.models import SearchHit
from ayextractor.core.wording import counted
from ayextractor.models.llm.gateway import TooLong
from ayextractor.pipeline.prompting.asking import Numbers, ask, or_else
from ayextractor.pipeline.prompting.templates import one_line
from ayextractor.readers.language import detect_language
from ayextractor.research.answer import Action, Answer, Finding, Move
from ayextractor.research.answering.computed import computed_in
from ayextractor.research.answering.draft import NOT_FOUND, Draft
from ayextractor.research.answering.models import Models
from ayextractor.research.answering.rivals import better_supported
from ayextractor.research.answering.sentences import touches
from ayextractor.research.answering.sources import Sources
from ayextractor.research.llm.citation_check import CitationCheck
from ayextractor.research.llm.config import prompt_of
from ayextractor.research.llm.excerpts import Excerpts, NumberedLine, fitting
from ayextractor.research.names import Name
from ayextractor.research.query_text import clean_lines, keywords

PROMPT = prompt_of("synthesize", more="")
TABLE_PROMPT = prompt_of(
    "synthesize",
    more="\n- cells: for each subject and criterion that the sources cover, one such sentence of "
    "at most 25 words. Leave sentences for what no cell says.",
)
FEWEST_TOKENS = 500
STRENGTH = 0.9
"""The probability given to a sentence that has passed its checks."""
CLOSEST, MOST_ASKED = 3, 3
SEEN_BEFORE = 8
"""How many ranks a passage drops once the model has seen it and not cited it."""
_LINE_MARKS = re.compile(r"(?: |(?<=\.))(?:\[\d+(?:, ?\d+)*\])+")


class CitedSentence(BaseModel):
    text: Annotated[str, AfterValidator(lambda text: one_line(_LINE_MARKS.sub("", text)))]
    lines: Numbers = []


class ComparisonCell(CitedSentence):
    subject: str = ""
    criterion: str = ""


class Written(BaseModel):
    sentences: list[CitedSentence] = []
    conflicts: list[Numbers] = []
    missing: list[str] = []
    answered: bool = False
    short_answer: str = ""
    move: Annotated[Action, or_else("done", Action)] = "done"
    about: list[Annotated[str, BeforeValidator(str)]] = []


class _ComparisonCells(BaseModel):
    cells: list[ComparisonCell] = []


class Compared(Written, _ComparisonCells):
    """The cells come first, so that they are written before the verdict on them."""


@dataclass(frozen=True)
class Writer:
    models: Models
    question: str
    sources: Sources
    before: Answer
    """The last loop's."""
    moves: Sequence[Move]
    """Those made so far."""

    async def write(self, found: Sequence[SearchHit], tokens: int) -> Answer | None:
        """`found` has this loop's passages, the best first. None if there is nothing to show."""
        while passages := fitting(self.sources, self._by_use(found), tokens):
            shown = await asyncio.to_thread(self._excerpts, passages)
            try:
                reply = await self._ask(shown)
            except TooLong:
                if (tokens := tokens // 2) < FEWEST_TOKENS:
                    raise
                continue
            answer = await self._answer(reply, shown, passages)
            seen = list(dict.fromkeys([*self.before.shown, *(each.id for each in passages)]))
            return answer.model_copy(update={"move": _move(reply, shown), "shown": seen})
        return None

    def _by_use(self, found: Sequence[SearchHit]) -> list[SearchHit]:
        """What the model has cited, then what its move has found, then the rest."""
        known, seen = self.sources.knowledge.passages, set(self.before.shown)
        findings = (each.citations for each in self.before.findings)
        cited = [self.before.citations[number - 1] for own in findings for number in own]
        used = [p for p in known if p.id in seen and any(touches(p, each) for each in cited)]
        if self.sources.intent.type == "comparison":  # a whole table's passages would leave no room
            used = [self.sources.texts[c.document_id].excerpt(c.start, c.end) for c in cited]
        places = {p.id: at + SEEN_BEFORE * (p.id in seen) for at, p in enumerate(found)}
        rest = (passage for passage in known if passage.id not in places)
        return [*used, *sorted(found, key=lambda passage: places[passage.id]), *rest]

    def _excerpts(self, passages: Sequence[SearchHit]) -> Excerpts:
        shown = Excerpts(self.sources)
        shown.add_passages(passages)
        asked = [each for move in self.moves if move.action == "compute" for each in move.about]
        results = (
            r for q in (self.question, *asked) for r in computed_in(self.sources, q, passages)
        )
        for result, rows in {each[0].sentence: each for each in results}.values():
            shown.add_computed(result, rows)
        return shown

    async def _ask(self, shown: Excerpts) -> Written:
        intent = self.sources.intent
        is_table = intent.type == "comparison"
        aliases = (f"{name}: {', '.join(others[:4])}" for name, others in intent.aliases.items())
        request = (TABLE_PROMPT if is_table else PROMPT).request(
            detect_language(self.question),
            sources="\n".join(shown.text),
            disputes=shown.disputes(),
            other_names="\n".join(aliases),
            tried="\n".join(map(str, self.moves)),
            criteria="\n".join(intent.subtopics) * is_table,
            question=self.question,
        )
        return await ask(self.models.ctx, request, Compared if is_table else Written)

    async def _answer(self, reply: Written, shown: Excerpts, passages: list[SearchHit]) -> Answer:
        check = CitationCheck(self.models, self.question, detect_language(self.question), shown)
        draft = Draft(self.sources)
        cells = reply.cells if isinstance(reply, Compared) else []
        said = [(each, shown.numbered(each.lines)) for each in (*reply.sentences, *cells)]
        checked = [(s, await check.support(s.text, lines)) for s, lines in said]
        kept = [(sentence, lines) for sentence, lines in checked if lines]
        refused = [pair for pair, (_, lines) in zip(said, checked, strict=True) if not lines]
        if refused:
            ctx, count = self.models.ctx, counted(len(refused), "sentence")
            ctx.warn(f"left out {count} that the sources do not bear out")
            ctx.discarded += [
                {"sentence": sentence.text, "cites": [line.text for line in lines]}
                for sentence, lines in refused
            ]
        used = [line for _, lines in kept for line in lines]
        quoted = [line for _, lines in refused for line in lines if line not in used]
        groups = ([line.cited[0] for line in shown.numbered(each)] for each in reply.conflicts)
        disputes = [(sides, better_supported(self.sources, sides)) for sides in groups if sides[1:]]
        answered = reply.answered and bool(used or quoted or disputes)
        short = None
        if answered and all(preferred is not None for _, preferred in disputes):
            short = check.short_answer(reply.short_answer, [s.text for s, _ in kept], used)

        draft.blocks += [NOT_FOUND] * (not answered)
        if short:
            draft.headline(short, [each for _, lines in kept for each in self._cited(lines)])
        tabled = self._table(
            draft, [(s, lines) for s, lines in kept if isinstance(s, ComparisonCell)]
        )
        if prose := [pair for pair in kept if pair[0] not in tabled]:
            draft.blocks.append(self._with_citations(draft, prose))
        draft.quote(self._cited(quoted))
        for sides, preferred in disputes:
            draft.dispute(self.question, sides, preferred, "the more trusted")
        cited = [each for _, lines in kept for each in self._cited(lines)] + self._cited(quoted)
        cited += [side for sides, _ in disputes for side in sides]
        if not cited:
            draft.quote(passages[:CLOSEST])
        if disputes or not tabled:
            self._note_findings(draft, reply, cited, answered, STRENGTH if kept else STRENGTH / 2)
        if answered:
            draft.list_what_was_not_found()
        return draft.finished(answered=answered, short_answer=short)

    def _note_findings(
        self, draft: Draft, reply: Written, cited: list[SearchHit], answered: bool, strength: float
    ) -> None:
        """If the question is unanswered, its citations count as steps toward an answer."""
        missing = clean_lines(reply.missing)[:MOST_ASKED] or [self.question] * (not answered)
        numbers = draft.numbers(cited)
        draft.findings.append(
            Finding(
                subtopic=self.question, citations=numbers, strength=strength, is_step=not answered
            )
        )
        names = self.sources.names(self.question)
        unknown = next((name.text for name in names if not self.sources.is_known(name)), "")
        for topic in missing:
            draft.findings.append(self._finding(draft, topic, "" if answered else unknown, []))

    def _finding(self, draft: Draft, topic: str, subject: str, cited: list[SearchHit]) -> Finding:
        return Finding(
            subtopic=topic,
            subject=subject,
            subject_found=not subject or bool(cited) or self.sources.is_known(Name(subject)),
            citations=draft.numbers(cited),
            strength=STRENGTH if cited else 0.0,
            queries=[]
            if cited
            else [keywords(topic if subject in topic else f"{subject} {topic}")],
        )

    def _table(
        self, draft: Draft, cells: Sequence[tuple[ComparisonCell, list[NumberedLine]]]
    ) -> list[ComparisonCell]:
        """Give the cells that have a place in it. A row's name must stand in the sources."""
        intent = self.sources.intent
        criteria = {criterion.casefold(): criterion for criterion in intent.subtopics}
        subjects = {name.casefold(): name for name in intent.entities if not intent.category}
        grid: dict[tuple[str, str], list[tuple[CitedSentence, list[NumberedLine]]]] = {}
        placed = []
        for cell, lines in cells:
            name, criterion = one_line(cell.subject), criteria.get(cell.criterion.casefold())
            if criterion and name and self.sources.is_known(Name(name)):
                name = subjects.setdefault(name.casefold(), name)
                grid.setdefault((name, criterion), []).append((cell, lines))
                placed.append(cell)
        if not grid:
            return []
        columns = [c for c in intent.subtopics if any(c == criterion for _, criterion in grid)]
        rows = (
            [
                f"**{escaped(name)}**",
                *(self._with_citations(draft, grid.get((name, c), [])) for c in columns),
            ]
            for name in subjects.values()
        )
        draft.table(["", *columns], rows)
        for name in subjects.values():
            for criterion in intent.subtopics:
                own = grid.get((name, criterion), [])
                cited = [each for _, lines in own for each in self._cited(lines)]
                draft.findings.append(self._finding(draft, criterion, name, cited))
        return placed

    def _with_citations(
        self, draft: Draft, said: Sequence[tuple[CitedSentence, list[NumberedLine]]]
    ) -> str:
        cited = (f"{escaped(s.text)} {draft.cite(self._cited(own))}" for s, own in said)
        return " ".join(cited) or "–"

    def _cited(self, lines: Sequence[NumberedLine]) -> list[SearchHit]:
        """Neighbouring sentences are one citation."""
        cited: list[SearchHit] = []
        for each in (hit for line in lines for hit in line.cited):
            text = self.sources.texts[each.document_id]
            if cited and not each.rows and text.is_next(cited[-1], each):
                each = text.span(each.id, cited.pop().start, each.end)
            cited.append(each)
        return cited


def _move(reply: Written, shown: Excerpts) -> Move:
    about = clean_lines(reply.about)[:MOST_ASKED] if reply.move != "done" else []
    if reply.move != "read":
        return Move(action=reply.move if about else "done", about=about)
    numbers = CitedSentence.model_validate({"text": "", "lines": about}).lines
    passages = {line.passage.id: line.passage for line in shown.numbered(numbers) if line.passage}
    return Move(
        action="read" if passages else "done",
        about=[", ".join(filter(None, (p.filename, p.section))) for p in passages.values()],
        places=[(p.document_id, p.start) for p in passages.values()],
    )
