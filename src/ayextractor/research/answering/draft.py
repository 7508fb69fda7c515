"""An answer as Markdown, in which every statement is followed by its citations."""

from collections.abc import Iterable, Sequence

from ayextractor.core.markdown import escaped
from ayextractor.core.models import Citation
from ayextractor.core.models.passages import SearchHit
from ayextractor.core.wording import listed
from ayextractor.research.answer import Answer, Conflict, Finding
from ayextractor.research.answering.sources import Sources

NOT_FOUND = "Could not find an answer."


class Draft:
    """Citations are numbered in the order in which they are first used."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._numbers: dict[Citation, int] = {}
        self.blocks: list[str] = []
        self.findings: list[Finding] = []
        self.conflicts: list[Conflict] = []
        self.namesakes: dict[str, list[str]] = {}

    def numbers(self, cited: Iterable[SearchHit | Citation]) -> list[int]:
        citations = (c if isinstance(c, Citation) else self._sources.citation(c) for c in cited)
        numbers = self._numbers
        return sorted({numbers.setdefault(each, len(numbers) + 1) for each in citations})

    def cite(self, cited: Iterable[SearchHit | Citation]) -> str:
        return "".join(f"[{number}]" for number in self.numbers(cited))

    def headline(self, words: str, cited: Iterable[SearchHit | Citation]) -> None:
        words = words.capitalize() if words in ("yes", "no") else words
        self.blocks.append(f"**{escaped(words)}** {self.cite(cited)}")

    def line(self, passage: SearchHit, label: str | None = None) -> str:
        """An item of a list, which says whose words it quotes."""
        where = label or ", ".join(filter(None, (passage.filename, passage.section)))
        return f"- {escaped(f'{where}: {passage.body}')} {self.cite([passage])}"

    def quote(self, passages: Iterable[SearchHit]) -> None:
        if lines := list(dict.fromkeys(map(self.line, passages))):
            self.blocks.append("\n".join(lines))

    def table(self, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        heads = [escaped(name[:1].upper() + name[1:]) for name in header]
        lines = [heads, ["---"] * len(header), *rows]
        self.blocks.append("\n".join(f"| {' | '.join(cells)} |" for cells in lines))

    def dispute(
        self, topic: str, sides: Sequence[SearchHit], preferred: int | None, why: str = ""
    ) -> None:
        """`why` says what speaks for the preferred side."""
        citations = list(map(self._sources.citation, sides))
        self.conflicts.append(Conflict(topic=topic, sides=citations, preferred=preferred))
        lines = (
            self.line(side, side.filename + f" ({why})" * (at == preferred))
            for at, side in enumerate(sides)
        )
        self.blocks += ["**The sources disagree**", "\n".join(lines)]

    def list_what_was_not_found(self) -> None:
        lines = []
        for subtopic in dict.fromkeys(finding.subtopic for finding in self.findings):
            column = [finding for finding in self.findings if finding.subtopic == subtopic]
            if lacking := [finding.subject for finding in column if not finding.citations]:
                whom = "any of them" if len(lacking) == len(column) else listed(lacking, "or")
                topic = subtopic[:1].upper() + subtopic[1:]
                lines.append(f"- {escaped(f'{topic}, for {whom}' if column[1:] else topic)}")
        self.blocks += ["**Could not find**", "\n".join(lines)] if lines else []

    def finished(self, *, answered: bool, short_answer: str | None = None) -> Answer:
        return Answer(
            answer="\n\n".join(self.blocks or [NOT_FOUND]) + "\n",
            short_answer=short_answer if answered else None,
            answered=answered,
            citations=list(self._numbers),
            conflicts=self.conflicts,
            findings=self.findings,
            namesakes=self.namesakes,
        )
