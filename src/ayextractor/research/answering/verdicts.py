"""Answers that are worked out from the sources rather than found in them: yes, no, or which."""

from collections.abc import Sequence
from itertools import takewhile

from ayextractor.models.llm.negation import NEGATORS
from ayextractor.research.answering.dossier import Dossier, Tie, mentions
from ayextractor.research.answering.passages import Statement
from ayextractor.research.answering.points import Point, Side, Support
from ayextractor.research.answering.values import share_something, smaller
from ayextractor.research.planning.phrasing import AUXILIARIES
from ayextractor.research.state import Step, Test
from ayextractor.research.words import terms

YES, NO = "yes", "no"
STATED, BEARS_ON = 0.9, 0.4
NEARLY_ALL = 0.7

_FILLERS = terms("true")


def is_yes_or_no(question: str) -> bool:
    return question.partition(" ")[0].lower() in AUXILIARIES


def yes_or_no(
    dossier: Dossier, step: Step, ties: Sequence[Tie], statements: Sequence[Statement]
) -> list[Side]:
    """Yes or no only where one sentence has all of the question's words; silence is not a no."""
    wanted = terms(step.about("")) - _FILLERS
    by_passage = {tie.passage: tie for tie in ties}
    sides: dict[str | None, Side] = {}
    for statement in statements:
        tie = by_passage.get(statement.passage)
        titled = _left_to_the_title(step.subtopic, statement)
        if tie and not (
            tie.is_about or mentions(statement.resolved, tie.name) or terms(tie.name) <= titled
        ):
            continue
        found = statement.terms | titled | terms(statement.passage.heading)
        if statement.kind == "code" or statement.is_signpost or not wanted & statement.terms:
            continue
        if dossier.cover(wanted, found) >= NEARLY_ALL:
            value = _stance(step, wanted - titled, statement) if wanted <= found else None
            side = sides.setdefault(value, [])
            if all(each.source.group != statement.source.group for each in side):
                side.append(Support((statement,), STATED if value else BEARS_ON, value))
    stated = [sides[value] for value in (YES, NO) if value in sides]
    if len(stated) > 1 and {each.source.group for each in stated[0]} & {
        e.source.group for e in stated[1]
    }:
        return [[Support((stated[0][0].statements[0], stated[1][0].statements[0]), BEARS_ON)]]
    return stated or list(sides.values())


def _left_to_the_title(question: str, statement: Statement) -> frozenset[str]:
    """A document's title may supply the subject of its sentences, but not their object."""
    title = terms(statement.source.title) | _FILLERS
    return terms(" ".join(takewhile(lambda word: terms(word) <= title, question.split())))


def _stance(step: Step, wanted: frozenset[str], statement: Statement) -> str | None:
    """None for "A or B?", and if the sentence hedges or has the words the other way round."""
    negators, question = NEGATORS["en"], step.subtopic
    if negators.first_in(question) or " or " in step.question or not wanted <= statement.terms:
        return None
    claims = [claim for claim in statement.claims if wanted & terms(claim.sentence)]
    claim = max(claims, key=lambda each: len(wanted & terms(each.sentence)), default=None)
    if claim is None:
        return None if negators.first_in(statement.text, verbs=True) else YES
    asked = question.casefold()
    ends = [end.name.casefold() for end in (claim.subject_entity, claim.object_entity) if end]
    places = [asked.find(end) for end in ends]
    is_turned = len(places) == 2 and places[0] > places[1] >= 0
    if claim.modality not in ("asserted", "future", "required") or (
        is_turned and (" by " in asked) == claim.predicate.endswith(" by") and claim.verb != "be"
    ):
        return None
    return NO if claim.negated or claim.object.lower().startswith("no ") else YES


def verdict(test: Test, subjects: Sequence[str], points: Sequence[Point]) -> str | None:
    """What follows from the last point on each of two subjects."""
    values = [point.value for point in points]
    if test == "which":
        is_plain = values.count(YES) == 1
        return subjects[values.index(YES)] if is_plain else None
    if test == "all":
        return NO if NO in values else YES if values == [YES, YES] else None
    known = [value for value in values if value]
    if len(known) < 2:
        return None
    if test == "same":
        return YES if share_something(*known) else NO
    first = smaller(known, are_dates=test in ("earlier", "later"))
    return None if first is None else subjects[first if test in ("earlier", "less") else 1 - first]
