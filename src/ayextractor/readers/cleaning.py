"""Elements made ready for the text: cleaned, with each footnote after the block that calls it."""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from itertools import pairwise

from ayextractor.core.models.documents import BlockKind, ImageAnalysis, SheetRange, Zone
from ayextractor.readers.equations import with_plain_fractions
from ayextractor.readers.reading import Element
from ayextractor.readers.symbols import with_boxes

MIN_ENCODED_CHARACTERS = 500

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_LINE_END = re.compile("\r\n?|[\v\f\x85\u2028\u2029]")
_INVISIBLE = re.compile(
    "[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u2060\ufeff\U000e0000-\U000e007f\ud800-\udfff\ufdd0-\ufdef\ufffc\ufffe\uffff]"
)
_ENCODED = re.compile(r"(?a)(?<![\w+/=-])(?:[\w+/=-]{60,}+\s?)++(?:[\w+/=-]++$)?")
_SPACE = re.compile(r"\s+")


@dataclass(slots=True)
class DraftBlock:
    """A block that has no place yet. Offsets count from the start of its own text."""

    kind: BlockKind
    text: str
    """For a table its Markdown, and for a picture its description, both without markers."""
    level: int = 0
    page: int | None = None
    page_breaks: list[tuple[int, int]] = field(default_factory=list)
    note_calls: list[tuple[int, str]] = field(default_factory=list)
    zone: Zone | None = None
    ref: str | None = None
    caption: str = ""
    image: ImageAnalysis | None = None
    sheet: SheetRange | None = None

    def excerpt(self, start: int, end: int) -> "DraftBlock":
        """A part of the text, with the pages and the calls of notes that fall in it."""
        text = self.text[start:end].strip()
        start = self.text.find(text, start)
        end = start + len(text)
        pages = [page for offset, page in self.page_breaks if offset <= start]
        return replace(
            self,
            text=text,
            page=pages[-1] if pages else self.page,
            page_breaks=[(at - start, page) for at, page in self.page_breaks if start < at < end],
            note_calls=[(at - start, note) for at, note in self.note_calls if start <= at <= end],
        )


def clean_line(text: str) -> str:
    """One line of visible, composed characters with single spaces."""
    return _SPACE.sub(" ", _readable(text)).strip()


def draft_blocks(elements: list[Element], images: list[ImageAnalysis]) -> list[DraftBlock]:
    """The blocks of a document in their final order. `images` follow the image elements."""
    analyses = iter(images)
    drafts = []
    for element in elements:
        draft = _draft(element, next(analyses, None) if element.kind == "image" else None)
        if draft and (draft.text or draft.image):
            drafts += _with_encoded_data_apart(draft)
    for number, table in enumerate((draft for draft in drafts if draft.kind == "table"), 1):
        table.ref = f"tbl_{number:03}"
    return _with_notes_in_place(drafts)


def _draft(element: Element, image: ImageAnalysis | None) -> DraftBlock | None:
    if element.kind == "scan":
        return None
    draft = DraftBlock(element.kind, "", element.level, element.page, zone=element.zone)
    draft.caption = clean_line(element.caption)
    places: dict[int, int] = {}
    if element.kind == "image":
        if image:
            draft.text, draft.ref, draft.image = _image_text(image), image.id, image
    elif element.kind == "table":
        is_clean = element.sheet is not None
        rows = element.rows if is_clean else [list(map(clean_line, row)) for row in element.rows]
        draft.text, draft.sheet = _markdown_table(rows), element.sheet
    elif element.kind == "code":
        draft.text = _clean_lines(element.text)
    else:
        marks = [mark.offset for mark in element.page_breaks + element.note_calls]
        draft.text, places = _clean_with_places(element.text, marks)
        draft.page_breaks = sorted((places[mark.offset], mark.page) for mark in element.page_breaks)
    draft.note_calls = [(places.get(call.offset, 0), call.note_id) for call in element.note_calls]
    if element.kind == "footnote":
        draft.ref = element.note_id
    return draft


def _with_encoded_data_apart(draft: DraftBlock) -> list[DraftBlock]:
    """Base64 and the like stay in the text, in a block that nothing tries to read as language."""
    if draft.kind in ("image", "footnote") or draft.zone == "data":
        return [draft]
    runs = (run for run in _ENCODED.finditer(draft.text) if len(run[0]) >= MIN_ENCODED_CHARACTERS)
    if not (cuts := [edge for run in runs for edge in run.span()]):
        return [draft]
    if draft.kind == "table":
        is_mostly_data = 2 * (sum(cuts[1::2]) - sum(cuts[::2])) > len(draft.text)
        return [replace(draft, zone="data") if is_mostly_data else draft]
    parts = [draft.excerpt(start, end) for start, end in pairwise([0, *cuts, len(draft.text)])]
    for data in parts[1::2]:
        data.kind, data.zone = "code", "data"
    return [part for part in parts if part.text]


def _visible(text: str) -> str:
    text = _INVISIBLE.sub("", _LINE_END.sub("\n", text))
    return unicodedata.normalize(
        "NFC", text.translate(_LIGATURES) if _LIGATURE.search(text) else text
    )


def _readable(text: str) -> str:
    return with_boxes(with_plain_fractions(_visible(text)))


def _clean_lines(text: str) -> str:
    return "\n".join(line.rstrip() for line in _visible(text).split("\n")).strip("\n")


def _clean_with_places(text: str, offsets: list[int]) -> tuple[str, dict[int, int]]:
    """Clean a text, and say where each of some offsets into it ends up."""
    cleaned = clean_line(text)
    places: dict[int, int] = {}
    length = start = 0
    after_space = True
    for offset in sorted(set(offsets)):
        piece = _SPACE.sub(" ", _readable(text[start:offset]))
        piece = piece.lstrip() if after_space else piece
        after_space = piece.endswith(" ") if piece else after_space
        length, start = length + len(piece), offset
        places[offset] = min(length, len(cleaned))
    return cleaned, places


def _image_text(image: ImageAnalysis) -> str:
    """The caption is a block of its own, so it is not said again."""
    description = _clean_lines(image.description).strip()
    if image.generated and image.type == "table_image" and description.startswith("|"):
        return description
    lines = []
    if description and description != image.caption:
        lines.append(f"Description: {clean_line(description)}")
    if image.entities:
        lines.append(f"Entities: {clean_line(', '.join(image.entities))}")
    return "\n".join(lines)


def _markdown_table(rows: list[list[str]]) -> str:
    rows = [[cell.replace("|", "\\|") for cell in row] for row in rows]
    rows = [row for row in rows if any(row)]
    if not rows:
        return ""
    used = sorted({column for row in rows for column, cell in enumerate(row) if cell})
    grid = [[row[column] if column < len(row) else "" for column in used] for row in rows]
    grid.insert(1, ["---"] * len(used))
    return "\n".join(f"| {' | '.join(row)} |" for row in grid)


def _with_notes_in_place(drafts: list[DraftBlock]) -> list[DraftBlock]:
    """Move each called note after its first caller, and give every note an id of its own."""
    by_label = _label_notes(drafts)
    moved: set[int] = set()
    following: dict[int, list[DraftBlock]] = defaultdict(list)
    for index, draft in enumerate(drafts):
        calls, draft.note_calls = draft.note_calls, []
        for offset, label in calls if draft.kind != "footnote" else []:
            if places := by_label.get(label):
                # Labels start again on each page or in each chapter: the next such note is meant.
                place = places[min(bisect_left(places, index), len(places) - 1)]
                draft.note_calls.append((offset, drafts[place].ref or label))
                if place not in moved:
                    moved.add(place)
                    following[index].append(drafts[place])
    ordered = []
    for index, draft in enumerate(drafts):
        if index not in moved:
            ordered += [draft, *following.get(index, ())]
    return ordered


def _label_notes(drafts: list[DraftBlock]) -> dict[str, list[int]]:
    """The places of the notes that bear each label."""
    by_label: dict[str, list[int]] = defaultdict(list)
    uses: Counter[str] = Counter()
    for index, draft in enumerate(drafts):
        if draft.kind == "footnote":
            by_label[draft.ref or ""].append(index)
            name = clean_line(draft.ref or "").replace("#", "") or "note"
            uses[name] += 1
            draft.ref = name if uses[name] == 1 else f"{name}#{uses[name]}"
    return by_label
