"""The lines of one column into paragraphs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest

from ayextractor.core.models.documents import BlockKind, Zone
from ayextractor.readers.pdf.bidi import RIGHT_TO_LEFT
from ayextractor.readers.pdf.page import (
    Box,
    Line,
    Style,
    bounding_box,
    is_smaller,
    main_style,
    same_size,
)
from ayextractor.readers.pdf.superscripts import opening_mark
from ayextractor.readers.pdf.text_patterns import (
    BULLET,
    CONTENTS_ENTRY,
    ENUMERATOR,
    SECTION_NUMBER,
    ends_sentence,
    is_caption,
    is_wide,
    is_wordy,
)

INDENT = 0.6
"""In ems."""
EXTRA_SPACE = 0.28
"""In ems: what a step between two lines must add to the usual one to end a paragraph."""
USUAL_STEP = 1.25
MAX_STEP = 2.7
"""In ems: double spacing at its widest."""
MAX_STEP_IN_SENTENCE = 1.8


@dataclass(slots=True, eq=False)
class Paragraph:
    """Lines that belong together. It grows when it turns out to go on in another column."""

    lines: list[Line]
    pages: list[int]
    """The page of each line."""
    column: Box
    """The text that it ends among, by whose edges its last line is full or short."""
    aside: bool = False
    kind: BlockKind = "paragraph"
    level: int = 0
    mark: str | None = None
    """Of a footnote."""
    zone: Zone | None = None
    style: Style = field(init=False)

    def __post_init__(self) -> None:
        self.style = main_style(self.lines)

    @property
    def page(self) -> int:
        return self.pages[0]

    @property
    def text(self) -> str:
        """Its wording, good enough to tell its role by."""
        return " ".join(line.text for line in self.lines)

    def absorb(self, other: "Paragraph") -> None:
        self.lines += other.lines
        self.pages += other.pages
        self.column = other.column


class Typography:
    """The habits of a document: its body type, and the line spacing of each size."""

    def __init__(self, body: Style, columns: Iterable[Sequence[Line]]) -> None:
        self.body = body
        steps: defaultdict[int, Counter[float]] = defaultdict(Counter)
        for lines in columns:
            for above, line in pairwise(lines):
                step = (line.baseline - above.baseline) / line.size
                runs_on = not ends_sentence(above.text) and above.width > 0.7 * line.width
                if runs_on and same_size(above.size, line.size) and 0.8 < step < MAX_STEP:
                    steps[round(line.size)][round(step * 20) / 20] += 1 + line.text[0].islower() * 4
        self._steps = {
            size: max(counts, key=lambda step: (counts[step], -step))
            for size, counts in steps.items()
            if counts.total() >= 5
        }

    def is_spaced(self, above: Line, line: Line) -> bool:
        step = (line.baseline - above.baseline) / max(line.size, above.size)
        if line.text[0].islower() and _breaks_off(above) and step < MAX_STEP_IN_SENTENCE:
            return False
        return step > self._steps.get(round(line.size), USUAL_STEP) + EXTRA_SPACE

    def is_code(self, line: Line) -> bool:
        return not self.body.monospaced and all(word.style.monospaced for word in line.words)


def paragraphs_of(lines: Sequence[Line], page: int, typography: Typography) -> list[Paragraph]:
    column_right = max(line.right for line in lines)
    column_width = column_right - min(line.left for line in lines)
    paragraphs = []
    for block in _blocks(lines, typography):
        box = bounding_box(block)
        # Lines that are all short, as in an address, are measured against the whole column.
        if box.width < column_width / 2:
            box.right = column_right
        is_code = all(map(typography.is_code, block))
        groups = [block] if is_code else _split(block, box, typography.body)
        if not is_code and _is_one_entry_a_line(block, column_right):
            groups = [[line] for line in block]
        if len(block) == 1:
            box = bounding_box(lines)
        kind: BlockKind = "code" if is_code else "paragraph"
        paragraphs += [Paragraph(group, [page] * len(group), box, kind=kind) for group in groups]
    return paragraphs


def leaves_room(line: Line, following: Line, right: float) -> bool:
    """Whether the next line's first word would easily have fitted on this one."""
    first = following.text[:1] if is_wide(following.text[0]) else following.text.split(" ", 1)[0]
    needed = following.width * (len(first) + 1) / len(following.text)
    return right - line.right > needed + line.size


def is_bold(line: Line) -> bool:
    lettered = (word for word in line.words if any(map(str.isalpha, word.text)))
    return line.style.bold and all(word.style.bold for word in lettered)


def _blocks(lines: Sequence[Line], typography: Typography) -> Iterator[list[Line]]:
    """Runs of lines of one size with no extra space between them."""
    # A passage may be spaced more widely than the document: its own sentences show by how much.
    own_steps = Counter(
        round(line.baseline - above.baseline)
        for above, line in pairwise(lines)
        if line.text[0].islower() and _breaks_off(above) and above.width > 0.8 * line.width
    )
    block = [lines[0]]
    for above, line in pairwise(lines):
        step = round(line.baseline - above.baseline)
        runs_on = own_steps[step] > 1 and step < MAX_STEP * line.size and _breaks_off(above)
        if _is_resized(above, line) or (typography.is_spaced(above, line) and not runs_on):
            yield block
            block = []
        block.append(line)
    yield block


def _is_one_entry_a_line(block: list[Line], right: float) -> bool:
    """Whether every line is ended by hand, as in a list of those present at a meeting."""
    lines = [line for line in block if not is_bold(line)]
    return len(lines) >= max(3, len(block) - 1) and all(
        line.text[0].isupper()
        and abs(line.left - above.left) < 1
        and leaves_room(above, line, right)
        and not above.text.endswith((",", "-"))
        for above, line in pairwise(block)
    )


def _breaks_off(line: Line) -> bool:
    return is_wordy(line) and not ends_sentence(line.text) and not is_bold(line)


def _is_resized(above: Line, line: Line) -> bool:
    """Whether the size of type changes, other than for a few words within a sentence."""
    if same_size(above.size, line.size):
        return False
    runs_on = line.text[0].islower() or above.words[-1].style == line.words[0].style
    return not (runs_on and _breaks_off(above) and 0.75 < above.size / line.size < 1.33)


def _split(block: list[Line], box: Box, body: Style) -> list[list[Line]]:
    groups = [[block[0]]]
    hanging = _hangs(block, box)
    for line, below in zip_longest(block[1:], block[2:]):
        if (
            _is_flush(line, box)
            if hanging
            else _begins_paragraph(groups[-1], line, below, box, body)
        ):
            groups.append([])
        groups[-1].append(line)
    return groups


def _is_flush(line: Line, block: Box) -> bool:
    return line.left - block.left < INDENT * line.size


def _hangs(block: list[Line], box: Box) -> bool:
    """Whether entries start at the left edge and go on indented, as in a bibliography."""
    pairs = [(above, line) for above, line in pairwise(block) if _is_flush(above, box)]
    indented = [(above, line) for above, line in pairs if not _is_flush(line, box)]
    running = sum(not ends_sentence(above.text) and is_wordy(above) for above, _ in indented)
    edges = {round(line.left / line.size) for _, line in indented}
    return (
        running >= max(2, len(indented) / 2)
        and len(edges) <= 2
        and not any(_is_flush(line, box) and line.text[0].islower() for _, line in pairs)
    )


def _begins_paragraph(
    paragraph: list[Line], line: Line, below: Line | None, block: Box, body: Style
) -> bool:
    above = paragraph[-1]
    is_closed = ends_sentence(above.text)
    if RIGHT_TO_LEFT.match(line.text):
        return is_closed and above.left - block.left > 3 * line.size
    is_short = leaves_room(above, line, block.right)
    if CONTENTS_ENTRY.search(above.text) or (opening_mark(line) and (is_closed or is_short)):
        return True
    if _begins_item(paragraph, line, is_closed, is_short):
        return True
    if above.text.endswith("-") or (line.text[0].islower() and not is_closed):
        return False
    if _changes_weight(paragraph, line, is_closed or is_short):
        return True
    if is_smaller(body.size, line.size) or (is_bold(above) and is_bold(line)):
        return is_short and (is_closed or bool(SECTION_NUMBER.match(line.text)))
    if is_caption(line.text) and (is_closed or is_short):
        return True
    if is_short and (is_closed or above.right < block.left + 0.65 * block.width):
        return not above.text.endswith(",")
    return _is_indented_anew(paragraph, line, below, is_closed)


def _changes_weight(paragraph: list[Line], line: Line, after_a_stop: bool) -> bool:
    """Whether a bold heading or label begins on this line, or a bold heading ends before it."""
    last, first = paragraph[-1].words[-1], line.words[0]
    if first.style.bold:
        return after_a_stop and not last.style.bold
    return len(paragraph) <= 4 and all(map(is_bold, paragraph)) and not last.text.endswith(",")


def _begins_item(paragraph: list[Line], line: Line, is_closed: bool, is_short: bool) -> bool:
    above, first = paragraph[-1], paragraph[0]
    if bullet := BULLET.match(line.text):
        is_dash = bullet[0][0] in "-–*"
        return not is_dash or is_closed or is_short or first.text[0] == line.text[0]
    if not ENUMERATOR.match(line.text):
        return False
    is_sibling = ENUMERATOR.match(first.text) and line.left < first.left + line.size
    hangs = len(paragraph) == 1 or above.left > line.left + INDENT * line.size
    if line.text[0] == "[":
        return bool(is_sibling and hangs) or above.left > line.left + INDENT * line.size
    is_shifted = abs(line.left - above.left) > INDENT * line.size
    after_a_stop = is_closed or above.text.endswith((";", "; and", "; or"))
    return is_short or (after_a_stop and is_shifted) or bool(is_sibling and (hangs or after_a_stop))


def _is_indented_anew(
    paragraph: list[Line], line: Line, below: Line | None, is_closed: bool
) -> bool:
    """Whether a change of the left edge marks a first line, indented or hanging."""
    above = paragraph[-1]
    shift = (line.left - above.left) / line.size
    is_centred = abs(line.middle_x - above.middle_x) < 1 and not is_closed
    if abs(shift) < INDENT or is_centred:
        return False
    if shift < 0:
        return len(paragraph) > 1
    if len(paragraph) > 1:
        return is_closed or (below is not None and below.left < line.left - INDENT * line.size)
    is_item = BULLET.match(above.text) or ENUMERATOR.match(above.text)
    return is_closed and not is_item and (below is None or below.left < line.left - 1)
