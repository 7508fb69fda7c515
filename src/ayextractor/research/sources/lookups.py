"""Answers that take a whole document, where a search would give only some of its passages."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import PurePosixPath

from ayextractor.core.models import Block, ExtractionResult
from ayextractor.readers.markers import TableRow, table_rows
from ayextractor.readers.metadata import find_particular
from ayextractor.research.answering.dossier import mentions
from ayextractor.research.answering.extremes import Extreme
from ayextractor.research.material import Excerpt
from ayextractor.research.planning.particulars import ParticularAsked
from ayextractor.research.sources.texts import SourceText
from ayextractor.research.words import listed, terms

MOST_TIED = 8


def particulars(asked: ParticularAsked, texts: Collection[SourceText]) -> list[Excerpt]:
    """The words in which the one document that is meant gives its authors, title or date."""
    meant = {text.sha256: text for text in texts if not asked.name or _is_meant(asked, text)}
    if len(meant) != 1:
        return []
    (text,) = meant.values()
    found = find_particular(text.document, asked.particular)
    answer = ", ".join(dict.fromkeys(each.value for each in found))
    return [text.answering(each.start, each.end, answer) for each in found]


def _is_meant(asked: ParticularAsked, text: SourceText) -> bool:
    """A document that speaks of a work in its first paragraph is about it, and is not that work."""
    filename, title = text.origin.filename, text.title
    if asked.phrase.casefold() == filename.casefold():
        return True
    document = text.document
    prose = (document.enriched_text[b.start : b.end] for b in document.blocks if b.is_prose)
    if asked.is_by_topic:
        phrase = re.sub("^(?:the|this) ", "", asked.phrase, flags=re.IGNORECASE)
        is_named = asked.name <= terms(f"{title} {filename}")
        return is_named and not any(mentions(paragraph, phrase) for paragraph in prose)
    names = (title, re.split("[:;]", title)[0], PurePosixPath(filename).stem)
    is_named = any(asked.name <= terms(name) <= terms(asked.phrase) for name in names)
    return is_named and not asked.name <= terms(next(prose, ""))


def extreme_rows(asked: Extreme, texts: Collection[SourceText]) -> list[Excerpt]:
    """The winning rows of each table that has what the question asks about."""
    excerpts = []
    for text in texts:
        is_whole = not (text.document.truncated or text.document.sampled)
        named = terms(f"{text.title} {PurePosixPath(text.origin.filename).stem}")
        for table in _tables(text.document) if is_whole else ():
            cells = [[cell.text for cell in row.cells] for row in table.rows]
            winners = asked.winners(table.header, cells, named | terms(table.titles))
            names = list(dict.fromkeys(winners.values()))
            more = len(names) - MOST_TIED
            answer = listed([*names[:MOST_TIED], *[f"{more} more"] * (more > 0)])
            rows = (table.rows[at] for at in islice(winners, MOST_TIED))
            excerpts += [text.answering(row.start, row.end, answer) for row in rows]
    return excerpts


@dataclass
class _Table:
    header: list[str]
    titles: str
    """Its heading and caption."""
    rows: list[TableRow] = field(default_factory=list)


def _tables(document: ExtractionResult) -> list[_Table]:
    """A PDF gives a table for each page. Parts under one heading with one header are one."""
    tables: list[_Table] = []
    last: Block | None = None
    for block, titles in _titled_tables(document):
        first, *rows = table_rows(document, block)
        header = [cell.text for cell in first.cells]
        if not (last and header == tables[-1].header and _goes_on(document, last, block)):
            tables.append(_Table(header, titles))
        tables[-1].rows += [row for row in rows if len(row.cells) == len(header)]
        last = block
    return tables


def _titled_tables(document: ExtractionResult) -> Iterator[tuple[Block, str]]:
    blocks = document.blocks
    for at, block in enumerate(blocks):
        if block.kind == "table" and block.is_content and table_rows(document, block):
            section = document.section_at(block.start)
            captions = (each for each in blocks[max(at - 1, 0) : at + 2] if each.kind == "caption")
            titles = [document.enriched_text[each.start : each.end] for each in islice(captions, 1)]
            yield block, " ".join([section.title if section else "", *titles])


def _goes_on(document: ExtractionResult, last: Block, block: Block) -> bool:
    between = document.blocks_between(last.end + 1, block.start - 1)
    titles = (b for b in between if b.kind in ("heading", "caption"))
    words = [document.enriched_text[each.start : each.end] for each in titles]
    is_new = not all(re.search(r"\bcont(?:inued|\.|'d)", each, re.IGNORECASE) for each in words)
    return not is_new and (document.page_at(last.start) or 0) + 1 == document.page_at(block.start)
