"""Whether the lines that a model cites bear out what it says.

Code checks numbers and names, and an entailment model the meaning. That model doubts much that is
true, so a sentence stays if it may follow from its lines and is not far likelier to deny them.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from ayextractor.nlp.measures import DATE, Measure, measures_in, without_measures
from ayextractor.nlp.words import content_terms, numbers_in
from ayextractor.pipeline.prompting.templates import one_line
from ayextractor.research.answering.models import CHECKERS, Models
from ayextractor.research.answering.sentences import find_words
from ayextractor.research.llm.excerpts import Excerpts, NumberedLine
from ayextractor.research.names import Name, names_in

MAY_FOLLOW, FOLLOWS, CLASH_TIMES = 0.05, 0.5, 2
NEIGHBOURS = 2
_PLAIN_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_CLAUSE_END = re.compile(
    r";|,? (?:but|while|whereas|although|though|since|because)\b|, (?:and|so)\b"
)


@dataclass(frozen=True)
class CitationCheck:
    models: Models
    question: str
    language: str
    """The one that the model writes in."""
    shown: Excerpts

    async def support(self, sentence: str, lines: list[NumberedLine]) -> list[NumberedLine]:
        """The lines that bear it out: its own, or those with the ones before them, or none."""
        if not lines or await self._bears_out(lines, sentence, MAY_FOLLOW):
            return lines
        wider = self._with_neighbours(lines)
        return wider if wider != lines and await self._bears_out(wider, sentence, FOLLOWS) else []

    def short_answer(
        self, words: str, sentences: Sequence[str], lines: list[NumberedLine]
    ) -> str | None:
        """Only in words of the sentences that have passed, or of their lines."""
        words, said = (
            one_line(words).removesuffix("."),
            " ".join([*sentences, self._premise(lines)]),
        )
        if words.lower() in ("yes", "no"):
            return words.lower() if lines else None
        is_said = find_words(words, said) or set() < content_terms(words) <= content_terms(said)
        return words if is_said and has_its_numbers(words, said) else None

    async def _bears_out(self, lines: list[NumberedLine], sentence: str, least: float) -> bool:
        premise, sources = self._premise(lines), self.shown.sources
        documents = [sources.texts[line.cited[0].document_id] for line in lines]
        if not has_its_numbers(sentence, " ".join([premise, *(t.label for t in documents)])):
            return False
        if any(text.document.language != self.language for text in documents):
            return True  # the entailment model cannot judge a translation
        known = " ".join([self.question, *self.shown.text, *(text.label for text in documents)])
        names = (Name(name) for name in names_in(sentence) if not name.isupper())
        if self.language == "en" and not all(name.is_in(known) for name in names):
            return False
        premises = [premise, " ".join(line.text for line in lines)]
        if await self._follows(sentence, premises, least):
            return True
        # A denial in one clause misleads the model about the others, so each is read by itself.
        clauses = _CLAUSE_END.split(sentence)
        return all([await self._follows(clause.strip(), premises, least) for clause in clauses])

    async def _follows(self, statement: str, premises: Sequence[str], least: float) -> bool:
        for premise in dict.fromkeys(premises):
            pair = _THOUSANDS.sub("", premise), _THOUSANDS.sub("", statement)
            (odds,) = await self.models.entailment([pair], CHECKERS[self.models.size])
            if odds["entailment"] > max(least, odds["contradiction"] / CLASH_TIMES):
                return True
        return False

    def _premise(self, lines: Sequence[NumberedLine]) -> str:
        def place(line: NumberedLine) -> str:
            hit = line.cited[0]
            text = self.shown.sources.texts[hit.document_id]
            day = text.origin.published
            parts = (
                " ".join(filter(None, (text.identity.identifier, text.title))),
                day and f"{day:%B} {day.day}, {day.year}",
                *hit.headings,
                hit.caption,
            )
            return ". ".join(dict.fromkeys(part.rstrip(".: ") for part in parts if part))

        groups = groupby(lines, place)
        return " ".join(f"{at}: {' '.join(line.text for line in own)}" for at, own in groups)

    def _with_neighbours(self, lines: list[NumberedLine]) -> list[NumberedLine]:
        """A model often leaves out the line that says who "he" is, or what a list is of."""
        shown = self.shown.lines
        return [
            each
            for at, each in enumerate(shown)
            if any(
                n in lines and n.passage == each.passage for n in shown[at : at + NEIGHBOURS + 1]
            )
        ]


def has_its_numbers(sentence: str, source: str) -> bool:
    """Each has its value there: $27K is $27,000, 4 is four, and $5 is not $5 million."""
    amounts, rest = _numbers(source)
    stated = {each.figure for each in amounts} | rest
    amounts, rest = _numbers(sentence)
    for amount in (each for each in amounts if each.figure not in stated):
        # A table gives its scale apart from its cells. Spelt numbers are the model's to judge.
        words = sentence[amount.start : amount.figure_end]
        is_scaled = _written(words) <= stated and content_terms(words) <= content_terms(source)
        if numbers_in(words) and not is_scaled:
            return False
    return rest <= stated


def _numbers(text: str) -> tuple[list[Measure], set[float | str]]:
    """The amounts, and the numbers of dates, codes and versions."""
    amounts = [each for each in measures_in(text) if each.dimension != DATE]
    return amounts, _written(without_measures(text, amounts))


def _written(text: str) -> set[float | str]:
    return {float(n) if _PLAIN_NUMBER.fullmatch(n) else n for n in numbers_in(text)}
