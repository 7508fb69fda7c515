"""The passages that a run has read, as the statements that an answer can cite."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import PurePosixPath

from ayextractor.core.models import Block, Claim
from ayextractor.readers.chunking.cuts import SENTENCE_END, cut, split_at
from ayextractor.readers.markers import table_rows
from ayextractor.research.answer import Citation
from ayextractor.research.knowledge import Reading
from ayextractor.research.material import Excerpt, SourceDocument
from ayextractor.research.reading.pages import Page
from ayextractor.research.words import terms

LONGEST_STATEMENT_TOKENS = 160

_LOOSE_BRACKET = re.compile(r"(?<=\S)\( ")
_PRONOUN = re.compile(r"(?:he|she|it|they|his|her|its|their)\b", re.IGNORECASE)
_SIGNPOST = re.compile(
    r"\?$|^(?:Please )?(?:See|View|Visit|Refer to|Check out|Learn more|Read more|Take a look)\b"
    r"|^For (?:more|further|details|a complete)\b|^(?:What is|How to) [^.]*$"
)
_NUMBER_SIGN = re.compile(r"\bNo\. (?=\S*\d)")
_DATED = r"[^()–—]{0,40}?\d{3,4}[^()–—]{0,40}?"
_LIFESPAN = re.compile(rf"(?<=[(;])\s?(?!born|b\.)({_DATED})\s?[–—-]\s?({_DATED})(?=\))")


@dataclass(frozen=True, eq=False)
class Statement:
    """A sentence, a table's row or a piece of code."""

    passage: "Passage"
    start: int
    end: int
    kind: str
    cells: tuple[tuple[str, str], ...] = ()
    """For a row, each column's name and its cell, where that is not empty."""

    @cached_property
    def quote(self) -> str:
        excerpt = self.passage.excerpt
        return excerpt.text[self.start - excerpt.start : self.end - excerpt.start]

    @cached_property
    def text(self) -> str:
        return spelt_out(self.cells) or _LOOSE_BRACKET.sub(" (", " ".join(self.quote.split()))

    @cached_property
    def explicit(self) -> str:
        """With words for what print leaves unsaid: the dates after a name are those of a life."""
        if self is self.passage.statements[0] and " was " in self.text:
            return _LIFESPAN.sub(r"born \1, died \2", self.text, count=1)
        return _NUMBER_SIGN.sub("number ", self.text)

    @cached_property
    def resolved(self) -> str:
        """Followed by what its pronouns and acronyms stand for."""
        edits = self.passage.reading.edits
        meant = [edit.replacement for edit in edits if self.start <= edit.start < self.end]
        return "; ".join([self.explicit, *meant])

    @cached_property
    def terms(self) -> frozenset[str]:
        # "Found" shares its stem with "founded", but is nearly always a form of "find".
        return terms(self.resolved.replace(" found ", " found find "))

    @cached_property
    def items(self) -> list["Statement"]:
        """Those of the list or table that it opens."""
        following = self.passage.statements[self.passage.statements.index(self) + 1 :]
        is_opening = self.text.endswith(":")
        return list(takewhile(lambda s: is_opening and s.kind in ("list_item", "row"), following))

    @property
    def is_signpost(self) -> bool:
        """Whether it only points elsewhere, or asks."""
        return _SIGNPOST.search(self.text) is not None

    @property
    def opens_with_pronoun(self) -> bool:
        return _PRONOUN.match(self.text) is not None

    @property
    def meant(self) -> str:
        """What the pronoun that it opens with stands for, if that is known."""
        edits = self.passage.reading.edits if self.opens_with_pronoun else ()
        meant = next((edit.replacement for edit in edits if edit.start == self.start), "")
        return meant.removesuffix("'s")

    @property
    def previous(self) -> "Statement | None":
        at = self.passage.statements.index(self)
        return self.passage.statements[at - 1] if at else None

    @property
    def claims(self) -> list[Claim]:
        claims = self.passage.reading.claims
        return [c for c in claims if c.evidence.start < self.end and self.start < c.evidence.end]

    @property
    def names(self) -> list[str]:
        found = (name for name in self.passage.reading.names if name.proper)
        return [name.name for name in found if self.start <= name.start < self.end]

    @property
    def source(self) -> SourceDocument:
        return self.passage.source

    @property
    def citation(self) -> Citation:
        excerpt = self.passage.excerpt
        return Citation(
            document_id=excerpt.document_id,
            filename=self.source.filename,
            section=excerpt.section,
            page=excerpt.page,
            start=self.start,
            end=self.end,
            quote=self.quote,
            url=self.source.url,
        )


@dataclass(frozen=True, eq=False)
class Passage:
    excerpt: Excerpt
    source: SourceDocument
    reading: Reading

    @property
    def heading(self) -> str:
        return self.excerpt.section or ""

    @cached_property
    def statements(self) -> list[Statement]:
        if self.excerpt.answer and not self.excerpt.table_header:
            return [Statement(self, self.excerpt.start, self.excerpt.end, "paragraph")]
        page = Page(self.excerpt, self.source)
        blocks = (block for block in page.document.blocks if block.is_content)
        found = (each for block in blocks for each in self._statements(page, block))
        return [each for each in found if each.start >= self.excerpt.start and terms(each.quote)]

    @cached_property
    def terms(self) -> frozenset[str]:
        return terms(self.heading).union(*(each.terms for each in self.statements))

    @cached_property
    def document_terms(self) -> frozenset[str]:
        """Those by which a question may name its document."""
        return terms(f"{self.source.title} {PurePosixPath(self.source.filename).stem}")

    @cached_property
    def text(self) -> str:
        return " ".join(each.resolved for each in self.statements)

    def _statements(self, page: Page, block: Block) -> Iterator[Statement]:
        text, origin = page.document.enriched_text, page.origin
        if block.kind == "table":
            rows = table_rows(page.document, block)
            for row in rows[1:]:
                pairs = zip(rows[0].cells, row.cells, strict=False)
                cells = tuple((column.text, cell.text) for column, cell in pairs if cell.text)
                yield Statement(self, row.start + origin, row.end + origin, "row", cells)
        elif block.kind == "code":
            yield Statement(self, block.start + origin, block.end + origin, "code")
        elif block.is_prose:
            known = [(start - origin, end - origin) for start, end in self.reading.sentences]
            spans = [span for span in known if block.start <= span[0] < block.end] or [
                piece[:2] for piece in split_at(SENTENCE_END, text, block.start, block.end)
            ]
            for whole in _with_brackets_closed(text, spans):
                for start, end, _ in cut(text, *whole, LONGEST_STATEMENT_TOKENS):
                    yield Statement(self, start + origin, end + origin, block.kind)


def spelt_out(cells: Sequence[tuple[str, str]]) -> str:
    words = "; ".join(f"{column}: {cell}" if column else cell for column, cell in cells)
    return words and f"{words.removesuffix('.')}."


def _with_brackets_closed(text: str, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The stop in "(b. 1950)" ends no sentence, and neither does a semicolon."""
    joined: list[tuple[int, int]] = []
    for start, end in spans:
        before = text[slice(*joined[-1])] if joined else ""
        is_open = before.count("(") > before.count(")") and ")" in text[start:end]
        joined.append((joined.pop()[0] if is_open or before.endswith(";") else start, end))
    return joined
