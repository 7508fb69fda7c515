"""Finding the words that answer one simple question, and checking what the reader points at."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import exp

from ayextractor.engine.context import Context, EffectFailed
from ayextractor.pipeline.outside import Machine, local_effect
from ayextractor.research.answering.conventions import PLAINLY, by_convention
from ayextractor.research.answering.dossier import Dossier, Tie, bare, mentions, opening_of
from ayextractor.research.answering.passages import Statement
from ayextractor.research.answering.points import Support
from ayextractor.research.answering.reader import MODEL, Pointer, load_reader
from ayextractor.research.answering.values import fits, kind_asked
from ayextractor.research.planning.phrasing import INSIDE_NAMES
from ayextractor.research.planning.steps import is_person
from ayextractor.research.state import Step
from ayextractor.research.words import terms

MARGIN_SCALE = 2.0
LEAST_STRENGTH = 0.1
WORTH_FOLLOWING = 0.55
ALL_BUT_A_WORD = 0.7
FAR_FROM_NAME = 0.4
"""What is left of a reply's strength when its sentences do not speak of the subject."""

_DEPENDENT = re.compile(r"(?:that|which|who|and|or|but) ")
_COUNT = re.compile(r"\d|two|three|four|five|six|seven|eight|nine|ten", re.IGNORECASE)
_LETTERED = re.compile(r": \((?:a|1|i)\) .* \((?:b|2|ii)\) ")
_REST_OF_LIST = re.compile(r"(?:, [^,.;:()]{1,40}?)*?,? (?:and|or) [^,.;:()]{1,40}(?=[.;:]|$)")
_STYLE = re.compile(
    r"(?:, (?:\d+\w\w )?(?:[A-Z]\w+ ){1,2}| )of [A-Z][\w-]+(?: [A-Z][\w-]+)*(?![\w'’])"
)
_ASKING = terms(
    "name called kind type many long year place date company firm organization organisation person"
)


@dataclass(frozen=True)
class Lead:
    """Statements that may hold the answer to a step."""

    statements: Sequence[Statement]
    tie: Tie | None
    cover: float
    """The share of the question's words that they have."""
    bridge: Statement | None = None
    """The statement that leads from the subject to the others."""

    @property
    def is_own(self) -> bool:
        """Whether they are about the subject itself."""
        return bool(self.tie and self.tie.is_about and not self.bridge)


def wanted_terms(step: Step) -> frozenset[str]:
    own = terms(step.about(""))
    return own - _ASKING or own


class Pointing:
    def __init__(self, ctx: Context, dossier: Dossier) -> None:
        self._ctx = ctx
        self._dossier = dossier
        self.is_available = True

    async def support(self, step: Step, lead: Lead) -> Support | None:
        """What the lead says in answer to the step, if the reader finds something that fits."""
        question = step.about(bare(lead.tie.name) if lead.tie else "")
        usual = None
        if lead.is_own and lead.statements[0] is lead.statements[0].passage.statements[0]:
            usual = by_convention(wanted_terms(step), kind_asked(question), lead.statements[0])
        if usual and usual.strength == PLAINLY:
            return usual
        read = await self._read(step, lead, question)
        return max(filter(None, (read, usual)), key=lambda each: each.strength, default=None)

    async def among(self, question: str, statements: Sequence[Statement]) -> Support | None:
        """What these statements, read as one text, say in answer to a whole question."""
        picked = await self._picked(question, [s for s in statements if s.kind != "code"])
        return picked[0] if picked and picked[0].strength >= LEAST_STRENGTH else None

    async def _read(self, step: Step, lead: Lead, question: str) -> Support | None:
        statements = [*filter(None, [lead.bridge]), *lead.statements]
        # A passage opens with its subject's other names, which the reader takes for a relative's.
        own = opening_of(statements[0].passage) if step.role and lead.is_own else ""
        picked = await self._picked(question, statements, _heading(lead), own, is_person(step.role))
        if picked is None:
            return None
        found, share = picked
        holder = found.statements[0]
        if len(holder.cells) > 2 and lead.cover < ALL_BUT_A_WORD:
            return None  # among bare figures, the reader picks one for any question
        cited = self._cited(step, lead, holder)
        value = None if _is_one_of_several(holder, wanted_terms(step)) else found.value
        strength = found.strength * self._bearing(step, lead, cited)
        if step.role and lead.is_own and self._dossier.cover(wanted_terms(step), holder.terms):
            # The reader doubts that "a child of A and B" names a mother, but picks the right one.
            strength = max(strength, WORTH_FOLLOWING * share)
        return Support(cited, round(strength, 3), value) if strength >= LEAST_STRENGTH else None

    async def _picked(
        self,
        question: str,
        statements: Sequence[Statement],
        heading: str = "",
        passed_over: str = "",
        is_name: bool = False,
    ) -> tuple[Support, float] | None:
        """What the reader points at, if it fits, and its share among the candidates."""
        texts = [statement.explicit for statement in statements]
        text = " ".join([heading, *texts]).lstrip()
        is_first = bool(passed_over) and passed_over in texts[0]
        pointer = await self._point(
            question, text, is_first * (text.find(passed_over) + len(passed_over))
        )
        starts = list(
            accumulate((len(each) + 1 for each in texts), initial=len(heading) + bool(heading))
        )
        if pointer is None or pointer.end <= starts[0]:
            return None
        at = max(at for at, start in enumerate(starts[:-1]) if start < pointer.end)
        holder, start = statements[at], pointer.start - starts[at]
        value = _whole_words(holder.explicit, start, pointer.end - starts[at])
        if is_name:
            value = _whole_name(holder.explicit, value, start + 1)
        is_new = not terms(value) <= terms(question) or " or " in question
        if _DEPENDENT.match(value) or (question.startswith("What are") and _COUNT.fullmatch(value)):
            return None
        if not (is_new and mentions(holder.text, value) and fits(value, kind_asked(question))):
            return None
        strength = pointer.share / (1 + exp(-pointer.margin / MARGIN_SCALE))
        return Support((holder,), strength, value), pointer.share

    def _cited(self, step: Step, lead: Lead, holder: Statement) -> tuple[Statement, ...]:
        """The value may stand in one sentence and what is asked about in the next: "She built"."""
        wanted = wanted_terms(step)
        fullest = max(
            [holder, *lead.statements], key=lambda each: self._dossier.cover(wanted, each.terms)
        )
        return tuple(dict.fromkeys(filter(None, [lead.bridge, fullest, holder])))

    def _bearing(self, step: Step, lead: Lead, cited: Sequence[Statement]) -> float:
        """The reader can answer a question that was not quite the one asked."""
        passage = cited[-1].passage
        found = terms(passage.heading).union(*(each.terms for each in cited))
        wanted = wanted_terms(step)
        near = self._dossier.cover(wanted, found)
        cover = (
            near + self._dossier.cover(wanted, found | passage.terms | terms(passage.source.title))
        ) / 2
        tie = lead.tie
        if tie is None:
            return min(cover / 0.7, 1) ** 2
        if tie.is_about:
            return 0.5 + 0.5 * cover
        is_near = mentions(passage.source.title, tie.name) or any(
            mentions(each.resolved, tie.name) or self._follows(each, tie.name) for each in cited
        )
        return (0.55 + 0.45 * cover) * (1 if is_near else FAR_FROM_NAME)

    def _follows(self, statement: Statement, name: str) -> bool:
        before = statement.previous
        return bool(before and statement.opens_with_pronoun and mentions(before.text, name))

    async def _point(self, question: str, text: str, skip: int) -> Pointer | None:
        def work(machine: Machine) -> bytes:
            return json.dumps(load_reader(machine.models_dir).read(question, text, skip)).encode()

        try:
            request = {"model": MODEL, "question": question, "text": text, "skip": skip}
            reply = (
                await local_effect(self._ctx, "read", request, work) if self.is_available else b""
            )
        except EffectFailed as error:
            self._ctx.warn(f"the answer quotes its sources, but picks no words from them: {error}")
            self.is_available = False
        return Pointer(*json.loads(reply)) if self.is_available else None


def _is_one_of_several(holder: Statement, wanted: frozenset[str]) -> bool:
    """Of a row's three kinds of cost, or of "(a) ... and (b) ...", the reader picks any one."""
    columns = sum(bool(terms(column) & wanted) for column, _ in holder.cells[1:])
    return columns > 1 or _LETTERED.search(holder.text) is not None


def _heading(lead: Lead) -> str:
    """Says whom the passage is about, where its sentences do not."""
    first = lead.statements[0]
    is_named = lead.tie is None or lead.bridge or mentions(first.text, lead.tie.name)
    if (
        lead.tie
        and not is_named
        and not (not lead.tie.is_about and mentions(first.passage.text, lead.tie.name))
    ):
        return f"{lead.tie.name}:"
    return ""


def _whole_name(text: str, value: str, end: int) -> str:
    """Without a description before it, and with a style such as "Count of Holland" after it."""
    if style := _STYLE.match(text, text.rfind(value, 0, end + len(value)) + len(value)):
        value += style[0]
    parts = value.split()
    plain = [at for at, part in enumerate(parts) if part.islower() and part not in INSIDE_NAMES]
    described = [at for at in plain if parts[at] != "and" and not parts[at].endswith("-")]
    name = parts[described[-1] + 1 :] if described else parts
    while name and name[0].islower():
        del name[0]
    return " ".join(name) or value


def _whole_words(text: str, start: int, end: int) -> str:
    start = max(start, 0)
    start += text[start:].startswith(" ")
    while start > 0 and text[start - 1 : start + 1].isalnum():
        start -= 1
    while end < len(text) and text[end - 1 : end + 1].isalnum():
        end += 1
    if text.count(", ", start, end) > 1 and (rest := _REST_OF_LIST.match(text, end)):
        end = rest.end()
    value = text[start:end]
    if value.count("(") > value.count(")"):
        value = value.partition("(")[0]
    return value.strip(' ,;:"“”').removesuffix("." if value.count(".") == 1 else "")
