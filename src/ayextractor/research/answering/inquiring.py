"""Following an inquiry step by step through what has been read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ayextractor.research.answering.dossier import IN_DOCUMENT, Dossier, Tie, bare, mentions
from ayextractor.research.answering.gathering import Gathering
from ayextractor.research.answering.layout import (
    asks_for_several,
    in_tables,
    may_answer,
    under_headings,
    with_whole_list,
)
from ayextractor.research.answering.passages import Passage, Statement
from ayextractor.research.answering.pointing import Lead, Pointing, wanted_terms
from ayextractor.research.answering.points import Point, Side, Support
from ayextractor.research.answering.values import agree, are_comparable, kind_asked
from ayextractor.research.answering.verdicts import is_yes_or_no, yes_or_no
from ayextractor.research.planning.intent import ABOUT_THE_SOURCES
from ayextractor.research.state import SLOT, Inquiry, Step
from ayextractor.research.words import keywords, other_words, terms

MOST_READS = 4
SURE = 0.7
FOUND = 0.2
OWN_PASSAGE = 0.4
"""How far a passage about the subject outranks one that mentions it."""
HINTED = 0.25
"""The strength of a sentence that has the question's words but in which no answer was picked."""
WELL_COVERED = 0.75
MOST_BRIDGES = 3
FEW_WORDS = 6

_SUPERLATIVE = re.compile(r"\bthe (?:most|least|best|worst|fewest|[a-z]{3,}est)\b")
# There is one answer to a question with such a word, so sources that give two disagree.
_EXCLUSIVE = terms(
    """born die bury found establish build invent author father mother capital headquarters chair
    president ceo mayor chief master"""
)


@dataclass(frozen=True)
class Inquiring:
    dossier: Dossier
    pointing: Pointing
    gathering: Gathering

    async def follow(self, inquiry: Inquiry) -> list[Point]:
        """A point for each step. If the steps break off, the sources may still answer outright."""
        points = await self._steps(inquiry)
        if len(points) > 1 and not points[-1].sides:
            whole = inquiry.steps[-1].subtopic
            step = Step(subtopic=whole, question=whole.replace(inquiry.subject, SLOT))
            outright = await self._settle(step, inquiry.subject, brief=inquiry.brief, strict=True)
            if outright.sides:
                return [outright]
        return points

    async def _steps(self, inquiry: Inquiry) -> list[Point]:
        points: list[Point] = []
        subject: str | None = inquiry.subject
        hints: frozenset[str] = frozenset()
        for step in inquiry.steps:
            if subject is None:
                points.append(Point(step.subtopic))
                continue
            brief = inquiry.brief or step is not inquiry.steps[-1]
            may_bridge = len(inquiry.steps) == 1
            point = await self._settle(step, subject, hints, brief=brief, may_bridge=may_bridge)
            points.append(point)
            hints = terms(f"{step.role} {subject}")
            subject = point.best.value if point.best else None
        return points

    async def _settle(
        self,
        step: Step,
        subject: str,
        hints: frozenset[str] = frozenset(),
        *,
        brief: bool,
        may_bridge: bool = False,
        strict: bool = False,
    ) -> Point:
        ties = self.dossier.ties(subject, hints | wanted_terms(step)) if subject else []
        point = Point(step.subtopic, subject, bool(ties or not subject))
        point.queries = self._queries(step, subject, ties)
        if not point.subject_found:
            return point
        question = step.about(bare(subject))
        passages = [tie.passage for tie in ties] if subject else self.dossier.passages
        statements = [each for passage in passages for each in passage.statements]
        if cells := in_tables(question, self.dossier.statements):
            self._weigh(point, step, question, cells)
        elif is_yes_or_no(question):
            point.sides = yes_or_no(self.dossier, step, ties, statements)
            point.disputed = len(point.sides) > 1
        elif brief:
            leads = self._leads(step, ties, may_bridge)
            leads = [lead for lead in leads if not strict or self._has_all(step, lead)]
            self._weigh(point, step, question, await self._read(step, leads))
            point.sides = point.sides or ([] if strict else self._hinted(step, leads))
            wanted = wanted_terms(step)
            point.sides = [[with_whole_list(each, wanted) for each in s] for s in point.sides]
            is_settled = point.strength >= SURE and len((point.value or "").split()) <= FEW_WORDS
            if not is_settled or asks_for_several(question):
                point.sides = under_headings(question, subject, passages) or point.sides
            if may_bridge and point.strength < SURE:
                point.queries[:0] = self._names_near(step, ties)
        is_open = may_bridge and kind_asked(question) == "any" and not is_yes_or_no(question)
        if not point.sides and (not brief or is_open):
            point.sides = await self._gathered(question, statements, brief)
        return point

    async def _gathered(self, question: str, among: list[Statement], brief: bool) -> list[Side]:
        if terms(question) <= ABOUT_THE_SOURCES:
            return self.gathering.outline()
        sides = await self.gathering.sides(question, among)
        # A question of fact is not answered by sentences that are merely on its subject.
        return [side for side in sides if not brief or self._is_fully_met(question, side[0])]

    def _is_fully_met(self, question: str, support: Support) -> bool:
        first = support.statements[0]
        found = first.terms | terms(f"{first.passage.heading} {first.source.title}")
        if _SUPERLATIVE.search(question) and not _SUPERLATIVE.search(first.text):
            return False
        return self.dossier.cover(terms(question) - ABOUT_THE_SOURCES, found) >= 0.85

    def _has_all(self, step: Step, lead: Lead) -> bool:
        return any(wanted_terms(step) <= each.terms for each in lead.statements)

    def _queries(self, step: Step, subject: str, ties: Sequence[Tie]) -> list[str]:
        words = keywords(step.about(""))
        if not subject:
            return list(dict.fromkeys([words, f"{words} {other_words(words)}".strip()]))
        names = self.dossier.aliases(bare(subject))
        found = [subject, *(f"{name} {words}".strip() for name in names)]
        if ties and (others := other_words(words)):
            found.append(f"{names[0]} {others}")
        return found

    def _leads(self, step: Step, ties: Sequence[Tie], may_bridge: bool) -> list[Lead]:
        wanted = wanted_terms(step)

        def lead(passage: Passage, tie: Tie | None, bridge: Statement | None = None) -> Lead:
            found = passage.terms | (bridge.terms if bridge else frozenset())
            cover = self.dossier.cover(wanted, found | terms(passage.source.title))
            said = [s for s in passage.statements if s.kind != "code"]
            return Lead([s for s in said if may_answer(step.question, s)], tie, cover, bridge)

        def promise(each: Lead) -> float:
            closeness = each.tie.closeness if each.tie and not each.bridge else IN_DOCUMENT
            densest = max(self.dossier.cover(wanted, s.terms) for s in each.statements)
            return 2 * closeness + (each.cover + densest) / 2

        leads = [lead(tie.passage, tie) for tie in ties] or [
            lead(passage, None) for passage in self.dossier.passages
        ]
        most = max((each.cover for each in leads), default=0)
        if may_bridge and most < WELL_COVERED:
            bridged = (lead(p, tie, bridge) for tie, bridge, p in self._bridges(ties))
            leads += [each for each in bridged if each.cover > most]
        leads = [
            each
            for each in leads
            if each.statements and each.statements[0].source.language in ("en", "und")
        ]
        return sorted(leads, key=promise, reverse=True)

    def _bridges(self, ties: Sequence[Tie]) -> list[tuple[Tie, Statement, Passage]]:
        """Passages about something that a statement names together with the subject."""
        own = [tie.passage for tie in ties if tie.is_about]
        return [
            (tie, statement, passage)
            for tie in ties[:MOST_READS]
            for statement in tie.passage.statements
            if tie.is_about or mentions(statement.resolved, tie.name)
            for passage in self.dossier.passages
            if passage not in own and passage is not tie.passage
            if any(map(str.isupper, passage.heading)) and bare(passage.heading) in statement.text
        ]

    def _names_near(self, step: Step, ties: Sequence[Tie]) -> list[str]:
        """Those in the subject's sentence that is closest to the question, to be looked up."""
        wanted = wanted_terms(step)
        statements = [each for tie in ties if tie.is_about for each in tie.passage.statements]
        best = max(
            statements, key=lambda each: self.dossier.cover(wanted, each.terms), default=None
        )
        if best is None or not wanted & best.terms:
            return []
        names = [name for name in best.names if not terms(name) <= terms(step.subtopic)]
        return list(dict.fromkeys(names))[:MOST_BRIDGES]

    async def _read(self, step: Step, leads: Sequence[Lead]) -> list[Support]:
        """Once there is a sure answer, only other sources that have the same words are read."""
        supports: list[Support] = []
        own: dict[Support, bool] = {}
        reads = 0
        for lead in leads:
            sure = [each for each in supports if each.strength >= SURE]
            is_new = all(each.source.group != lead.statements[0].source.group for each in sure)
            is_better = all(lead.cover > each.cover for each in leads[: leads.index(lead)])
            is_worth = (is_new or is_better) and self._speaks_to(step, lead)
            if reads < MOST_READS and (is_worth or (lead.is_own and not sure)):
                reads += 1
                if support := await self.pointing.support(step, lead):
                    own[support] = lead.is_own
                    supports.append(support)
        found = [each for each in supports if each.strength >= FOUND]
        return sorted(found, key=lambda each: -each.strength - OWN_PASSAGE * own[each])

    def _speaks_to(self, step: Step, lead: Lead) -> bool:
        return (
            lead.cover >= 0.4
            or len(self.dossier.passages) <= MOST_READS
            or bool(
                lead.tie
                and not step.role
                and lead.tie.closeness > IN_DOCUMENT
                and len(wanted_terms(step)) == 0
            )
        )

    def _hinted(self, step: Step, leads: Sequence[Lead]) -> list[Side]:
        """A sentence about the subject that has the words of the question."""
        wanted = wanted_terms(step)
        for lead in leads:
            tie = lead.tie
            for statement in lead.statements if tie and wanted and not lead.bridge else ():
                is_on_subject = tie and (tie.is_about or mentions(statement.resolved, tie.name))
                if is_on_subject and wanted <= statement.terms:
                    return [[Support((statement,), HINTED)]]
        return []

    def _weigh(self, point: Point, step: Step, question: str, supports: list[Support]) -> None:
        kind = kind_asked(question)
        sides: list[Side] = []
        for support in supports:
            value = support.value or ""
            if side := next((s for s in sides if agree(s[0].value or "", value, kind)), None):
                side += [support] * all(each.source.group != support.source.group for each in side)
            elif not sides or support.strength >= SURE:
                sides.append([support])
        point.sides = sides
        is_exclusive = kind in ("date", "amount") or not _EXCLUSIVE.isdisjoint(terms(question))
        rivals = [side for side in sides[1:] if _clash(sides[0][0], side[0], wanted_terms(step))]
        if is_exclusive:
            point.sides, point.disputed = sides[:1] + rivals, bool(rivals)


def _clash(one: Support, other: Support, wanted: frozenset[str]) -> bool:
    """Two sources, neither of which also says what the other does, nor speaks of another year."""
    mine, theirs = one.value or "", other.value or ""
    years = [{t for t in wanted & e.statements[-1].terms if t.isdigit()} for e in (one, other)]
    return (
        one.source.group != other.source.group
        and years[0] == years[1]
        and are_comparable(mine, theirs)
        and not mentions(one.statements[-1].text, theirs)
        and not mentions(other.statements[-1].text, mine)
    )
