"""What a model is shown: whole passages under their document and headings, a line a sentence."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from ayextractor.core.models import Citation, SearchHit
from ayextractor.core.tokens import estimate_tokens
from ayextractor.core.wording import counted
from ayextractor.pipeline.prompting.templates import one_line
from ayextractor.research.answering.sentences import touches
from ayextractor.research.answering.sources import Sources
from ayextractor.research.sources.texts import SourceText
from ayextractor.research.tables.results import Computed

MOST_THEMES = 6
CHARACTERS_A_TOKEN = 4
FRAME_LINES = 3
"""The line breaks in a table's text that start no data row."""
_MARKER = re.compile(r"(?:\d+\.)+|[a-z]\.")


@dataclass(frozen=True)
class NumberedLine:
    """What a number in the prompt stands for."""

    text: str
    cited: Sequence[SearchHit]
    passage: SearchHit | None = None
    """None for a result that was computed."""


@dataclass
class Excerpts:
    sources: Sources
    lines: list[NumberedLine] = field(default_factory=list)
    text: list[str] = field(default_factory=list)

    def add_passages(self, passages: Sequence[SearchHit]) -> None:
        """The first passage's document comes first, and each document is in its own order."""
        for id in dict.fromkeys(passage.document_id for passage in passages):
            self._add_title(text := self.sources.texts[id])
            own = sorted((p for p in passages if p.document_id == id), key=lambda p: p.start)
            for heading, group in groupby(own, self._heading):
                self.text += [f"## {heading}"] * bool(heading)
                for before, passage in zip([None, *(run := list(group))], run, strict=False):
                    self.text += ["…"] * bool(before and not text.is_next(before, passage))
                    for sentence in self._sentences(passage):
                        self._add(NumberedLine(one_line(sentence.body), [sentence], passage))

    def add_computed(self, result: Computed, rows: Sequence[SearchHit]) -> None:
        self.text.append(one_line(f"# Computed from the whole table in {rows[0].filename}"))
        self._add(NumberedLine(one_line(result.sentence), rows))

    def disputes(self) -> str:
        """Those of the library's contradictions whose two sides are both shown."""
        pairs = (
            [self._number_of(side) for side in each.sides]
            for each in self.sources.knowledge.contradictions
        )
        return "\n".join(dict.fromkeys(f"{a} and {b}" for a, b in pairs if a and b and a != b))

    def numbered(self, numbers: Iterable[int]) -> list[NumberedLine]:
        return [self.lines[n - 1] for n in dict.fromkeys(numbers) if 0 < n <= len(self.lines)]

    @property
    def tokens(self) -> int:
        text = "\n".join(self.text)
        return max(estimate_tokens(text), len(text) // CHARACTERS_A_TOKEN)

    def _add(self, line: NumberedLine) -> None:
        self.lines.append(line)
        self.text.append(f"[{len(self.lines)}] {line.text}")

    def _sentences(self, passage: SearchHit) -> Iterator[SearchHit]:
        """A list's number, which ends in a full stop, is no sentence."""
        held = []
        for sentence in (own := self.sources.sentences(passage)):
            held.append(sentence)
            if not _MARKER.fullmatch(sentence.body) or sentence is own[-1]:
                yield self.sources.joined(held) if held[1:] else sentence
                held = []

    def _add_title(self, text: SourceText) -> None:
        parts = (text.title, text.origin.filename, text.identity.identifier, text.origin.published)
        self.text.append(one_line(f"# {', '.join(dict.fromkeys(str(p) for p in parts if p))}"))
        if text.themes and self.sources.intent.type == "overview":
            self.text.append(one_line(f"Themes: {'; '.join(text.themes[:MOST_THEMES])}"))

    def _heading(self, passage: SearchHit) -> str:
        parts = [each for each in passage.headings if each != passage.title]
        if passage.rows:
            document = self.sources.texts[passage.document_id].document
            table = document.blocks_between(passage.start, passage.end)[0]
            rows = document.enriched_text.count("\n", table.start, table.end) - FRAME_LINES
            parts.append(f"{passage.caption} (table of {counted(rows, 'row')})")
        return one_line(" > ".join(parts))

    def _number_of(self, side: Citation) -> int:
        shown = enumerate(self.lines, 1)
        return next((n for n, line in shown if line.passage and touches(line.cited[0], side)), 0)


def fitting(sources: Sources, passages: Iterable[SearchHit], tokens: int) -> list[SearchHit]:
    """As many as fit, the first preferred. One that is disputed brings the other side along."""
    chosen: list[SearchHit] = []
    for passage in passages:
        wanted = chosen
        for each in (passage, *_other_sides(sources, passage)):
            if not any(touches(each, p) and len(p.text) >= len(each.text) for p in wanted):
                wanted = [*(p for p in wanted if not touches(each, p)), each]
        trial = Excerpts(sources)
        trial.add_passages(wanted)
        chosen = wanted if trial.tokens <= tokens else chosen
    return chosen


def _other_sides(sources: Sources, passage: SearchHit) -> list[SearchHit]:
    sides = (
        other
        for each in sources.knowledge.contradictions
        for side, other in (each.sides, each.sides[::-1])
        if touches(side, passage)
    )
    held = ([p for p in sources.knowledge.passages if touches(p, side)] for side in sides)
    return [min(each, key=lambda p: len(p.text)) for each in held if each]
