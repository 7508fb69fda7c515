"""Table cells as claims: the row's label, the column's header and the cell."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from ayextractor.core.models.claims import Claim, Evidence, Mention, Quantity, TemporalScope
from ayextractor.core.models.documents import Block, ExtractionResult
from ayextractor.nlp.quantities import is_year, read_quantity
from ayextractor.readers.markers import TableCell, TableRow, table_rows
from ayextractor.readers.standard_headings import CAPTION

CONFIDENCE = 0.85
PICTURED_CONFIDENCE = 0.6
MAX_LABEL_WORDS = 12
MAX_NAME_WORDS = 5
MAX_CELL_WORDS = 30
"""A longer cell is prose that a table only lays out."""
MAX_MERGED_CHARACTERS = 1000
"""How far down the table a label reaches over rows that have none."""

_NO_VALUE = re.compile(r"[-–—.…?*\s]*|n/?a|n\.[ad]\.|nd|nr", re.IGNORECASE)
_ANSWER = re.compile(
    r"(?:yes|no|not|oui|non)(?: .*)?|true|false|none|all|[a-z]{4,}ed", re.IGNORECASE
)
_HEADER_UNIT = re.compile(
    r"[(\[](?:in |en )?(?P<bracketed>[^()\[\]=]{1,20})[)\]]$"
    r"|(?:,| in| en) (?P<bare>[%€$£]|[A-Z]{3})$|(?P<percent>%)$"
)
_NOT_A_UNIT = re.compile(r"n|sd|se|iqr|mean|median|range|total|\d+|.*\bci\b.*", re.IGNORECASE)
_SUMMARY_ROW = re.compile(r"(?:sub|grand )?tota(?:ls?|ux)|sum|average|mean|moyenne|others?", re.I)
_DATE_HEADER = re.compile(
    r"\b(?:years?|date|ann[ée]es?|since|depuis|from|to|until|born|built|start|end|\w+ed|\w+ée?)\b"
    r"|création|naissance|launch|release",
    re.IGNORECASE,
)
_PARTICIPLE = re.compile(r"\w{3}ed$| (?:at|by|for|from|in|of|on|to|with|à|de|en|par)$")
_NOTE_MARKS = "*†‡§: "


@dataclass(frozen=True, slots=True)
class _Table:
    document: ExtractionResult
    block: Block
    headers: list[str]
    label_column: int
    topic: str
    """The caption without its number."""


def table_claims(document: ExtractionResult) -> list[Claim]:
    """One claim for each filled cell of a table that has row labels and column headers."""
    captions = {table.id: table.caption for table in document.tables}
    claims: dict[str, Claim] = {}
    for block in document.blocks:
        if block.is_content and block.ref in captions and block.kind in ("table", "image"):
            for claim in _claims(document, block, captions[block.ref]):
                claims.setdefault(claim.id, claim)
    return list(claims.values())


def _claims(document: ExtractionResult, block: Block, caption: str) -> Iterator[Claim]:
    rows = table_rows(document, block)
    while rows and len(_filled(rows[0])) < 2 and (rows[0].cells[0].text or len(rows[0].cells) > 2):
        rows.pop(0)  # A banner across the table.
    if len(rows) < 2:
        return
    headers, rows = _headers(rows, block.language)
    if not rows:
        return
    label = CAPTION.match(caption)
    topic = caption[label.end() :].strip(" .") if label and not label[0][-1].isalpha() else ""
    table = _Table(document, block, headers, _label_column(rows), topic)
    labelled: TableRow | None = None
    group = ""
    for row in rows:
        if row.cells[table.label_column].text:
            labelled = row
        if len(_filled(row)) == 1 and labelled is row:
            group = row.cells[table.label_column].text.strip(_NOTE_MARKS)
        elif labelled and (row is labelled or row.start - labelled.end < MAX_MERGED_CHARACTERS):
            yield from _row_claims(table, row, labelled, group)


def _headers(rows: list[TableRow], language: str) -> tuple[list[str], list[TableRow]]:
    """The name of each column, and the rows of data."""
    first = [cell.text for cell in rows[0].cells]
    if any(_is_number(text, language) for text in first[1:]) or first[0].endswith(":"):
        # No header: two columns are still names and their values.
        return (["", "is"], rows) if len(first) == 2 else (first, [])
    second = [cell.text for cell in rows[1].cells]
    has_spans = not all(first[1:]) and any(b and not a for a, b in zip(first, second, strict=True))
    if not has_spans or len(rows) < 3 or any(_is_number(text, language) for text in second):
        return first, rows[1:]
    headers = [first[0] or second[0]]
    above = ""
    for upper, lower in zip(first[1:], second[1:], strict=True):
        above = upper or above
        headers.append(f"{above} {lower}".strip())
    return headers, rows[2:]


def _label_column(rows: list[TableRow]) -> int:
    """The first column, unless it only counts the rows."""
    serials = [row.cells[0].text.rstrip(".") for row in rows]
    counts = all(re.fullmatch("[0-9]{1,3}", serial) for serial in serials) and all(
        int(after) == int(before) + 1 for before, after in pairwise(serials)
    )
    return int(counts and len(rows[0].cells) > 2 and any(map(str.isalpha, rows[0].cells[1].text)))


def _row_claims(table: _Table, row: TableRow, labelled: TableRow, group: str) -> Iterator[Claim]:
    """`labelled` is the row that holds the label, which is above where cells are merged."""
    label = labelled.cells[table.label_column]
    subject = label.text.strip(_NOTE_MARKS)
    if len(subject.split()) > MAX_LABEL_WORDS or not any(map(str.isalnum, subject)):
        return
    evidence = Evidence.of(table.document, labelled.start, row.end)
    is_pictured = table.block.kind == "image"
    for header, cell in list(zip(table.headers, row.cells, strict=False))[table.label_column + 1 :]:
        if not _is_fact(header, cell.text):
            continue
        value = _value(cell.text, _measure(header, subject, table), table)
        yield Claim.create(
            subject=subject,
            predicate=header.strip(_NOTE_MARKS),
            object=cell.text,
            verb=_verb(header.strip(_NOTE_MARKS), table.block.language),
            qualifiers={"group": f"({group})"} if group else {},
            temporal_scope=_year_scope(header) or _year_scope(subject),
            value=value,
            confidence=PICTURED_CONFIDENCE if is_pictured else CONFIDENCE,
            evidence=evidence,
            origin="described" if is_pictured else "stated",
            subject_entity=None if _SUMMARY_ROW.fullmatch(subject) else _mention(label),
            object_entity=_mention(cell) if not value and _is_name(cell.text) else None,
        )


def _verb(header: str, language: str) -> str:
    """A row has an "Owner", and is "Built by"."""
    be, have = ("être", "avoir") if language == "fr" else ("be", "have")
    if header == "is":
        return be
    return f"{be if _PARTICIPLE.search(header) else have} {header.lower().replace(' / ', '/')}"


def _is_fact(header: str, cell: str) -> bool:
    has_header = any(map(str.isalnum, header)) and len(header.split()) <= MAX_LABEL_WORDS
    return has_header and len(cell.split()) <= MAX_CELL_WORDS and not _NO_VALUE.fullmatch(cell)


def _measure(header: str, label: str, table: _Table) -> str:
    """What a cell measures, with any unit. A year only says when, so something else names it."""
    header = header.strip(_NOTE_MARKS)
    if not is_year(header):
        return "value" if header == "is" else header
    if _HEADER_UNIT.search(label):
        return label
    is_common_noun = label.split()[-1].islower()
    for title in (table.topic, table.headers[table.label_column]):
        if unit := _HEADER_UNIT.search(title):
            return f"{label} {unit[0]}" if is_common_noun or not unit.start() else title
    return label if is_common_noun else table.topic or label


def _value(text: str, header: str, table: _Table) -> Quantity | None:
    mark = _HEADER_UNIT.search(header)
    unit = mark[mark.lastgroup] if mark and mark.lastgroup else None
    is_count = re.search(r"\bn \(%\)$", header, re.IGNORECASE)
    if not mark or not unit or is_count or _NOT_A_UNIT.fullmatch(unit):
        return _quantity(text, header, table)
    attribute = header[: mark.start()].strip(" ,") or header
    quantity = _quantity(text, attribute, table)
    if quantity and quantity.unit:
        return quantity
    # With the header's unit beside it, "12" under "($ million)" reads as a whole amount.
    currency = re.match("[€$£] ?", unit)
    spelled = f"{unit[0]}{text} {unit[currency.end() :]}" if currency else f"{text} {unit}"
    if completed := read_quantity(spelled, attribute, table.block.language):
        return completed.model_copy(update={"text": text})
    return quantity.model_copy(update={"unit": unit}) if quantity else None


def _quantity(text: str, attribute: str, table: _Table) -> Quantity | None:
    """A number that could be a year is a count, unless its column is about time."""
    if is_year(text) and not _DATE_HEADER.search(attribute):
        return Quantity(attribute=attribute, number=int(text), text=text)
    return read_quantity(text, attribute, table.block.language)


def _year_scope(text: str) -> TemporalScope | None:
    if not is_year(text):
        return None
    return TemporalScope(type="point", start=text, granularity="year", raw_expression=text)


def _mention(cell: TableCell) -> Mention:
    name = cell.text.rstrip(_NOTE_MARKS)
    words = [word for word in name.split() if word[0].isalpha()]
    is_proper = bool(words) and words[0][0].isupper() and words[-1][0].isupper()
    return Mention(name=name, proper=is_proper, start=cell.start, end=cell.start + len(name))


def _is_name(text: str) -> bool:
    words = text.split()
    is_phrase = len(words) <= MAX_NAME_WORDS and not re.search(r"[,;:=<>()|]|[.!?]$", text)
    is_capitalised = text[0].isupper() and (len(words) <= 2 or words[-1][0].isupper())
    return is_phrase and is_capitalised and len(text) > 1 and not _ANSWER.fullmatch(text)


def _is_number(text: str, language: str) -> bool:
    is_bare = not any(map(str.isalpha, text))
    return is_bare and read_quantity(text, "", language) is not None


def _filled(row: TableRow) -> list[TableCell]:
    return [cell for cell in row.cells if cell.text]
