"""Table cells as claims: the row's label, the column's head and the cell."""

import re
from collections.abc import Iterator

from ayextractor.core.models.claims import Claim, Evidence, Mention, Quantity, TemporalScope
from ayextractor.core.models.documents import ExtractionResult
from ayextractor.nlp.quantities import is_year
from ayextractor.readers.markers import TableCell
from ayextractor.readers.standard_headings import CAPTION
from ayextractor.readers.table_heads import NO_VALUE
from ayextractor.readers.table_units import split_unit
from ayextractor.readers.tables import NOTE_MARKS, Row, Table, tables_in

CONFIDENCE = 0.85
PICTURED_CONFIDENCE = 0.6
MAX_LABEL_WORDS = 12
MAX_NAME_WORDS = 5
MAX_CELL_WORDS = 30
"""A longer cell is prose that a table only lays out."""
MAX_QUOTED_CHARACTERS = 500
"""In a longer row a claim quotes only its cell, so that claims grow with the table's size."""

_ANSWER = re.compile(
    r"(?:yes|no|not|oui|non)(?: .*)?|true|false|none|all|[a-z]{4,}ed", re.IGNORECASE
)
_SUMMARY_ROW = re.compile(r"(?:sub|grand )?tota(?:ls?|ux)|sum|average|mean|moyenne|others?", re.I)
_DATE_HEAD = re.compile(
    r"\b(?:years?|date|ann[ée]es?|since|depuis|from|to|until|born|built|start|end|\w+ed|\w+ée?)\b"
    r"|création|naissance|launch|release",
    re.IGNORECASE,
)
_PARTICIPLE = re.compile(r"\w{3}ed$| (?:at|by|for|from|in|of|on|to|with|à|de|en|par)$")


def table_claims(document: ExtractionResult) -> list[Claim]:
    """One claim for each filled cell of a table that has row labels and column heads."""
    tables = tables_in(document, (block for block in document.blocks if block.is_content))
    claims = (claim for table in tables for row in table.rows for claim in _claims(table, row))
    return list({claim.id: claim for claim in claims}.values())


def _claims(table: Table, row: Row) -> Iterator[Claim]:
    subject = table.label(row)
    if len(subject.split()) > MAX_LABEL_WORDS or not any(map(str.isalnum, subject)):
        return
    label, cells = table.cell(row, table.label_column), row.line.cells
    starts = [line.start for line in (row.labelled_by, row.line) if line]
    start = next((at for at in starts if row.end - at <= MAX_QUOTED_CHARACTERS), None)
    is_pictured = table.block.kind == "image"
    # Without heads, two columns are still names and their values.
    heads = ["", "is"] if table.heads == ["", ""] else table.heads
    for column in range(table.label_column + 1, table.width):
        head, cell = heads[column].strip(NOTE_MARKS), cells[column]
        if not _is_fact(head, cell.text):
            continue
        measure = _measure(head, subject, table)
        is_date = is_year(cell.text) and _DATE_HEAD.search(measure)
        value = None if is_date else table.value(row, column)
        qualifiers = {"scale": value.unit.words} if value and value.unit.scale > 1 else {}
        span = (cell.start, cell.end) if start is None else (start, row.end)
        yield Claim.create(
            subject=subject,
            predicate=head,
            object=cell.text,
            verb=_verb(head, table.block.language),
            qualifiers=qualifiers | ({"group": f"({row.group})"} if row.group else {}),
            temporal_scope=_year_scope(head) or _year_scope(subject),
            value=value
            and Quantity(
                attribute=measure, number=value.number, unit=value.unit.name or None, text=cell.text
            ),
            confidence=PICTURED_CONFIDENCE if is_pictured else CONFIDENCE,
            evidence=Evidence.of(table.document, *span),
            origin="described" if is_pictured else "stated",
            subject_entity=None if _SUMMARY_ROW.fullmatch(subject) else _mention(label),
            object_entity=_mention(cell) if not value and _is_name(cell.text) else None,
        )


def _verb(head: str, language: str) -> str:
    """A row has an "Owner", and is "Built by"."""
    be, have = ("être", "avoir") if language == "fr" else ("be", "have")
    if head == "is":
        return be
    return f"{be if _PARTICIPLE.search(head) else have} {head.lower().replace(' / ', '/')}"


def _is_fact(head: str, cell: str) -> bool:
    has_head = any(map(str.isalnum, head)) and len(head.split()) <= MAX_LABEL_WORDS
    return has_head and len(cell.split()) <= MAX_CELL_WORDS and not NO_VALUE.fullmatch(cell)


def _measure(head: str, label: str, table: Table) -> str:
    """What a cell measures. A year only says when, so something else names it."""
    if not is_year(head):
        return "value" if head == "is" else split_unit(head)[0] or head
    name, unit = split_unit(label)
    if unit or label.split()[-1].islower():
        return name or label
    number = CAPTION.match(table.caption)
    topic = table.caption[number.end() :].strip(" .") if number and number[0][-1] in ".:–—-" else ""
    titles = (split_unit(title) for title in (topic, table.heads[table.label_column]))
    return next((name or label for name, unit in titles if unit), topic or label)


def _year_scope(text: str) -> TemporalScope | None:
    if not is_year(text):
        return None
    return TemporalScope(type="point", start=text, granularity="year", raw_expression=text)


def _mention(cell: TableCell) -> Mention:
    name = cell.text.rstrip(NOTE_MARKS)
    words = [word for word in name.split() if word[0].isalpha()]
    is_proper = bool(words) and words[0][0].isupper() and words[-1][0].isupper()
    return Mention(name=name, proper=is_proper, start=cell.start, end=cell.start + len(name))


def _is_name(text: str) -> bool:
    words = text.split()
    is_phrase = len(words) <= MAX_NAME_WORDS and not re.search(r"[,;:=<>()|]|[.!?]$", text)
    is_capitalised = text[0].isupper() and (len(words) <= 2 or words[-1][0].isupper())
    return is_phrase and is_capitalised and len(text) > 1 and not _ANSWER.fullmatch(text)
