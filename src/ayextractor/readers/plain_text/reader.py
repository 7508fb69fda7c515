"""Plain text, whose paragraphs, headings, tables and notes show only in how it is typed."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from ayextractor.core.encoding import decode_text
from ayextractor.readers.plain_text.headings import PlainParagraph, find_headings
from ayextractor.readers.plain_text.unwrapping import LIST_MARK, LineGroup, Unwrapper, group_lines
from ayextractor.readers.reading import Element, NoteCall, RawDocument, ReadOptions
from ayextractor.readers.standard_headings import CAPTION, zone_of_title
from ayextractor.readers.token_limit import refuse_long_text
from ayextractor.readers.zone_classifier import gutenberg_book

NOTE_REACH = 30
"""How many blocks above a note its call is looked for."""
HEADER_CHARACTERS = 3000
MIN_MARGIN = 8
MAX_UNDERLINED_CHARACTERS = 100

_LINE_END = re.compile("\r{0,2}\n|[\r\v\x85\u2028]")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]{0,30}[mK]")
_OVERSTRUCK = re.compile(r"(.)\x08(?=\1)|_\x08")
"""Manual pages print bold and underlined letters twice, with a backspace between."""
_PADDING = re.compile("\0+\n?")
_RULE = re.compile(r"\s*([-=~*_#+^])(?: ?\1){2,}")
_TABLE_RULE = re.compile(r"[\s|+:=-]+")
_COLUMN_RULES = re.compile(r" *[-=]{3,}(?: +[-=]{3,})+")
_ITALICS = re.compile(r"(?<![^\W_])_([^_]{1,500})_(?![^\W_])")
_NOTE = re.compile(r"\[(?:(?P<label>\d{1,3}|[a-z])\] |(?:Footnote|Note) (?P<inner>\w{1,3}): )")
_CALL = re.compile(r"(?<=\S) ?\[(\d{1,3}|[a-z])\]")
_GUTENBERG_TITLE = re.compile(r"^Title: (.+)", re.MULTILINE)


def read_plain_text(content: bytes, options: ReadOptions) -> RawDocument:
    text = plain_lines(decode_text(content))
    refuse_long_text(text, options)
    groups = group_lines(unicodedata.normalize("NFC", text).replace("\u2010", "-"))
    unwrapper = Unwrapper(groups)
    paragraphs = [paragraph for group in groups for paragraph in _paragraphs(group, unwrapper)]
    title = None
    if "Project Gutenberg" in text[:HEADER_CHARACTERS]:
        title = _GUTENBERG_TITLE.search(text, 0, HEADER_CHARACTERS)
        for paragraph in paragraphs:
            paragraph.text = _ITALICS.sub(r"\1", paragraph.text)
    start, end = gutenberg_book([paragraph.text for paragraph in paragraphs])
    paragraphs[start:end] = find_headings(paragraphs[start:end])
    elements = _with_notes([_element(paragraph) for paragraph in paragraphs])
    name = title[1] if title else _centred_title(groups)
    return RawDocument(format="txt", elements=elements, title=name)


def _centred_title(groups: list[LineGroup]) -> str:
    """The opening lines, if they are centred over the text."""
    width = max((len(line.rstrip()) for group in groups[:20] for line in group.lines), default=0)
    lines = [line.rstrip() for group in groups[:1] for line in group.lines if "://" not in line]
    margins = [(len(line) - len(line.lstrip()), width - len(line)) for line in lines]
    is_centred = all(
        left >= MIN_MARGIN and abs(left - right) <= left / 2 for left, right in margins
    )
    text = " ".join(" ".join(lines).split())
    return text if is_centred and len(lines) <= 3 and text[:1].isalpha() else ""


def plain_lines(text: str) -> str:
    """Text with a line feed for every line end and padding, and without terminal styling."""
    text = _COLOUR_CODE.sub("", text)
    text = _OVERSTRUCK.sub("", text) if "\b" in text else text
    text = _PADDING.sub("\n", _LINE_END.sub("\n", text).replace("\n\0", "\0"))
    return text.replace("\f", "\n\n").replace("\u2029", "\n\n").replace("\ufeff", "")


def _paragraphs(group: LineGroup, unwrapper: Unwrapper) -> Iterator[PlainParagraph]:
    if rows := _table_rows(group.lines) or _ruled_rows(group.lines):
        yield PlainParagraph("", group.gap, rows=rows)
        return
    found: list[PlainParagraph] = []
    lines: list[str] = []
    for line in group.lines:
        if not (rule := _RULE.fullmatch(line)):
            lines.append(line)
            continue
        title = lines.pop() if lines and _is_underlined(lines[-1], line) else None
        found += [PlainParagraph(text) for text in unwrapper.paragraphs(lines)]
        found += [PlainParagraph(title.strip(), underline=rule[1])] if title else []
        lines = []
    found += [PlainParagraph(text) for text in unwrapper.paragraphs(lines)]
    if found:
        found[0].gap = max(group.gap, 1)
        found[0].is_outdented = unwrapper.is_indented and not group.lines[0][0].isspace()
        found[-1].closes_group = True
    yield from found


def _is_underlined(line: str, rule: str) -> bool:
    text = line.strip()
    fits = abs(len(text) - len(rule.strip())) <= 2
    is_title = not text.endswith((".", ",", ";")) and not text[0].islower()
    # A short rule under the middle of a line is an ornament.
    is_flush = abs(line.index(text) - rule.index(rule.strip())) <= 2
    return len(text) <= MAX_UNDERLINED_CHARACTERS and (fits or (is_title and is_flush))


def _table_rows(lines: list[str]) -> list[list[str]]:
    """The cells of lines that are all divided alike by bars or tabs."""
    for divider in "|\t":
        if not any(divider in line.strip() for line in lines[:2]):
            continue
        filled = [line.strip() for line in lines if not _TABLE_RULE.fullmatch(line)]
        rows = [line.strip("|").split(divider) for line in filled]
        is_list = all(LIST_MARK.match(f"{row[0]} x") for row in rows)
        if len(rows) > 1 and len(rows[0]) > 1 and not is_list:
            return rows if all(len(row) == len(rows[0]) for row in rows) else []
    return []


def _ruled_rows(lines: list[str]) -> list[list[str]]:
    """The cells of lines set in columns, which a broken rule beside the header marks out."""
    rule = next(filter(_COLUMN_RULES.fullmatch, lines[:3]), "")
    cuts = [gap.end() for gap in re.finditer(r"(?<=\S) +", rule)]
    filled = [line for line in lines if not _TABLE_RULE.fullmatch(line)] if cuts else []
    if len(filled) < 2 or any(line[cut - 1 : cut].strip() for line in filled for cut in cuts):
        return []
    return [[line[start:end] for start, end in pairwise([0, *cuts, None])] for line in filled]


def _element(paragraph: PlainParagraph) -> Element:
    text = paragraph.text
    if paragraph.rows:
        return Element(kind="table", rows=paragraph.rows)
    if paragraph.level:
        return Element(kind="heading", text=text, level=paragraph.level)
    if paragraph.is_contents_entry:
        return Element(kind="list_item", text=text, zone="toc")
    if mark := LIST_MARK.match(text):
        return Element(kind="list_item", text=text[mark.end() :] if mark["bullet"] else text)
    return Element(kind="caption" if CAPTION.match(text) else "paragraph", text=text)


def _with_notes(elements: list[Element]) -> list[Element]:
    """Turn "[1] …" into a footnote where "[1]" is called shortly before, outside a bibliography."""
    last_call: dict[str, int] = {}
    called: dict[int, set[str]] = defaultdict(set)
    in_bibliography = False
    for index, element in enumerate(elements):
        if element.kind == "heading":
            in_bibliography = zone_of_title(element.text) == "bibliography"
        note = _NOTE.match(element.text)
        label = (note["label"] or note["inner"]) if note else ""
        caller = last_call.pop(label, None)
        if note and caller is not None and index - caller <= NOTE_REACH and not in_bibliography:
            text = element.text[note.end() :].removesuffix("]" if note["inner"] else "")
            elements[index] = Element(kind="footnote", text=text, note_id=label)
            called[caller].add(label)
        else:
            last_call.update(dict.fromkeys(_CALL.findall(element.text), index))
    for index, labels in called.items():
        elements[index] = _with_calls(elements[index], labels)
    return elements


def _with_calls(element: Element, labels: set[str]) -> Element:
    pieces: list[str] = []
    calls: list[NoteCall] = []
    position = length = 0
    for call in _CALL.finditer(element.text):
        if call[1] in labels:
            pieces.append(element.text[position : call.start()])
            position, length = call.end(), length + len(pieces[-1])
            calls.append(NoteCall(offset=length, note_id=call[1]))
    text = "".join([*pieces, element.text[position:]])
    return element.model_copy(update={"text": text, "note_calls": calls})
