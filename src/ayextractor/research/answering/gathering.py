"""The statements that bear most on a question that a few words cannot answer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import inf

import numpy as np

from ayextractor.engine.context import Context, EffectFailed
from ayextractor.pipeline.outside import embed
from ayextractor.research.answering.dossier import Dossier
from ayextractor.research.answering.passages import Statement
from ayextractor.research.answering.points import Side, Support
from ayextractor.research.answering.values import kind_asked
from ayextractor.research.planning.intent import ABOUT_THE_SOURCES
from ayextractor.research.words import terms

SHORTLIST = 24
MOST_STATEMENTS = 5
MOST_CLOSEST = 2
FEWEST_TERMS = 3
LEAST_SCORE = 0.52
WORTH_A_LOOK = 0.46
NEAR_THE_BEST = 0.8
SAME_WORDS = 0.7


@dataclass(frozen=True)
class Gathering:
    ctx: Context
    dossier: Dossier

    async def sides(self, question: str, among: Sequence[Statement]) -> list[Side]:
        """Each side is one thing said, by all the sources that say it."""
        wanted = terms(question) - ABOUT_THE_SOURCES
        scores = await self._scores(question, wanted, filter(_says_something, among))
        best = max(scores.values(), default=0)
        if best < LEAST_SCORE:
            return []
        chosen = [each for each in scores if scores[each] >= best * NEAR_THE_BEST]
        chosen.sort(key=lambda each: -scores[each])
        return _grouped([Support(_with_sequel(each), round(scores[each], 3)) for each in chosen])

    async def closest(self, question: str, subject: str) -> list[Statement]:
        """For a question with no answer: what may yet be one in other words."""
        wanted, named, kind = terms(question), terms(subject), kind_asked(question)

        def may_answer(each: Statement) -> bool:
            passage = each.passage
            has_figure = kind in ("date", "amount") and any(map(str.isdigit, each.text))
            has_word = (wanted - named - passage.document_terms) & each.terms
            near = (each.terms if each.cells else passage.terms) | passage.document_terms
            return named <= near and bool(has_word or has_figure)

        among = filter(may_answer, filter(_says_something, self.dossier.statements))
        scores = await self._scores(question, wanted, among)
        close = [each for each in scores if scores[each] >= WORTH_A_LOOK]
        return sorted(close, key=lambda each: -scores[each])[:MOST_CLOSEST]

    async def _scores(
        self, question: str, wanted: frozenset[str], among: Iterable[Statement]
    ) -> dict[Statement, float]:
        """By words and by meaning, for those that have the most of the words."""
        covers = {each: self._cover(wanted, each) for each in among}
        shortlist = sorted(covers, key=lambda each: -covers[each])[:SHORTLIST]
        closeness = await self.closeness(question, shortlist)
        return {
            each: (covers[each] + (covers[each] / 2 if near is None else near)) / 2
            for each, near in zip(shortlist, closeness, strict=True)
        }

    def outline(self) -> list[Side]:
        """For a question about the sources as a whole: what is most typical of each passage."""
        common = {
            term: 1 / self.dossier.weight(term) for p in self.dossier.passages for term in p.terms
        }

        def typical(statement: Statement) -> float:
            if statement.start == statement.passage.excerpt.key_sentence:
                return inf
            return float(
                sum(common[term] for term in sorted(statement.terms)) / len(statement.terms) ** 0.5
            )

        by_document: dict[str, list[Statement]] = {}
        for passage in self.dossier.passages:
            if prose := [
                s for s in passage.statements if s.kind == "paragraph" and _says_something(s)
            ]:
                by_document.setdefault(passage.source.document_id, []).append(
                    max(prose, key=typical)
                )
        ranked = [
            (rank, -typical(each), each)
            for found in by_document.values()
            for rank, each in enumerate(sorted(found, key=typical, reverse=True))
        ]
        ranked.sort(key=lambda entry: entry[:2])
        most = min(max(len(by_document), MOST_STATEMENTS), 2 * MOST_STATEMENTS)
        return _grouped([Support((each,), 1.0) for *_, each in ranked], most)

    async def closeness(self, question: str, statements: Sequence[Statement]) -> list[float | None]:
        """In meaning, from 0 to 1. None where there is no embedder."""
        if not statements:
            return []
        texts = [f"{each.passage.heading}: {each.resolved}" for each in statements]
        try:
            asked = await embed(self.ctx, [question], queries=True)
            vectors = await embed(self.ctx, texts)
        except EffectFailed as error:
            self.ctx.warn(f"statements were chosen by their words alone: {error}")
            return [None] * len(statements)
        # Rounded, so that the last bits of a machine's arithmetic change no choice.
        return [round(float(each), 3) for each in vectors.astype(np.float64) @ asked[0]]

    def _cover(self, wanted: frozenset[str], statement: Statement) -> float:
        passage = statement.passage
        near = statement.terms | terms(f"{passage.heading} {passage.source.title}")
        layers = (statement.terms, near, near, near | passage.terms)
        return sum(self.dossier.cover(wanted, found) for found in layers) / len(layers)


def _says_something(statement: Statement) -> bool:
    is_short = len(terms(statement.text)) < FEWEST_TERMS and not statement.text.endswith(":")
    return statement.kind != "code" and not is_short and not statement.is_signpost


def _with_sequel(statement: Statement) -> tuple[Statement, ...]:
    """A sentence comes with the code or the list that it introduces."""
    statements = statement.passage.statements
    following = statements[statements.index(statement) + 1 :]
    if following and following[0].kind == "code":
        return statement, following[0]
    return statement, *statement.items


def _grouped(supports: Sequence[Support], most: int = MOST_STATEMENTS) -> list[Side]:
    sides: list[Side] = []
    for support in supports:
        own = terms(support.statements[0].text)
        for side in sides:
            other = terms(side[0].statements[0].text)
            if support.statements[0] in side[0].statements:
                break
            if len(own & other) >= SAME_WORDS * len(own | other):
                side += [support] * all(each.source.group != support.source.group for each in side)
                break
        else:
            sides.append([support])
    return sides[:most]
