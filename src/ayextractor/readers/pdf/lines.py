"""Words into lines and lines into rows, by where they stand and not by how they are stored."""

from collections.abc import Iterable, Iterator, Sequence

from ayextractor.readers.pdf.bidi import RIGHT_TO_LEFT, line_in_order
from ayextractor.readers.pdf.page import Line, Word, main_style

WIDE_GAP = 0.75
"""In ems. A wider gap may be a gutter or part two cells, so it ends a line for now."""
WIDE_MONOSPACED_GAP = 1.3
GAP_BETWEEN_NUMBERS = 0.5
SIGN_GAP = 8
CURRENCY_SIGNS = ("$", "£", "¥")
"""Those that only stand before their number."""
SPACE = 0.11
RAISED = 0.18
SAME_ROW = 0.5
MAX_SIZE_RATIO = 2.2
"""A word that is this much larger than its neighbour is a drop capital or a display number."""
BAND = 4.0
"""In points: the height of the bands by which unfinished lines are looked up."""


def make_lines(words: Sequence[Word]) -> list[Line]:
    """Lines from top to bottom, each cut at its wide gaps."""
    chains: list[list[Word]] = []
    last_in_band: dict[int, list[Word]] = {}
    for run in sorted(_stored_runs(words), key=lambda run: run[0].left):
        first = run[0]
        bands = range(int(first.top / BAND), int(first.bottom / BAND) + 2)
        nearby = (last_in_band[band] for band in bands if band in last_in_band)
        chain = min(
            (chain for chain in nearby if _reaches(chain, first)),
            key=lambda chain: abs(chain[-1].baseline - first.baseline),
            default=None,
        )
        if chain is None:
            chains.append(chain := [])
        chain += run
        last_in_band[int(run[-1].baseline / BAND)] = chain
    lines = _with_currency_signs(_with_drop_capitals([line_of(chain) for chain in chains]))
    return sorted(lines, key=lambda line: (line.baseline, line.left))


def line_of(words: Iterable[Word]) -> Line:
    ordered = _without_overprints(sorted(words, key=lambda word: word.left))
    left, right = ordered[0].left, max(word.right for word in ordered)
    if any(not word.text.isascii() and RIGHT_TO_LEFT.search(word.text) for word in ordered):
        ordered = line_in_order(ordered)
    style = main_style(ordered)
    model = next(word for word in ordered if word.style == style)
    text = "".join(gap + word.text for gap, word in with_gaps(ordered))
    return Line(left, model.top, right, model.bottom, ordered, text, model.baseline, style)


def joined(lines: Sequence[Line]) -> Line:
    """The lines of one row as a single line."""
    return lines[0] if len(lines) == 1 else line_of(word for line in lines for word in line.words)


def rows_of(lines: Iterable[Line]) -> list[list[Line]]:
    """Lines that stand level with each other, from top to bottom and from left to right."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        first = rows[-1][0] if rows else None
        if first and line.baseline - first.baseline < SAME_ROW * min(line.size, first.size):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.left) for row in rows]


def with_gaps(words: Sequence[Word]) -> Iterator[tuple[str, Word]]:
    """Each word with the space, or the empty string, that comes before it."""
    previous = None
    for word in words:
        yield " " if previous and _are_apart(previous, word) else "", word
        previous = word


def is_raised(word: Word, line: Line) -> bool:
    return word.style.size < 0.9 * line.size and line.baseline - word.baseline > RAISED * line.size


def _with_currency_signs(lines: list[Line]) -> list[Line]:
    """Accounts set the sign at the left edge of a column, far from its number."""
    if not any(line.text in CURRENCY_SIGNS for line in lines):
        return lines
    done: list[Line] = []
    for row in rows_of(lines):
        for before, line in zip([None, *row], row, strict=False):
            is_amount = line.text.lstrip("(-−")[:1].isdigit() or line.text in ("—", "–")
            is_sign = before is not None and before.text in CURRENCY_SIGNS
            is_near = before is not None and line.left - before.right < SIGN_GAP * line.size
            done.append(joined([done.pop(), line]) if is_sign and is_near and is_amount else line)
    return done


def _are_apart(previous: Word, word: Word) -> bool:
    gap = -previous.overlap_x(word) / max(previous.style.size, word.style.size)
    if word.spaced is None:
        return gap > SPACE
    return word.spaced or gap > WIDE_GAP


def _stored_runs(words: Sequence[Word]) -> list[list[Word]]:
    """Most files store a line's words in order, which spares looking for most neighbours."""
    runs: list[list[Word]] = []
    for word in words:
        if runs and word.left >= runs[-1][-1].left and _follows(runs[-1][-1], word):
            runs[-1].append(word)
        else:
            runs.append([word])
    return runs


def _reaches(chain: list[Word], word: Word) -> bool:
    return word.left >= chain[0].left and _follows(chain[-1], word)


def _follows(last: Word, word: Word) -> bool:
    small, large = sorted((last.style.size, word.style.size))
    gap = (word.left - last.right) / large
    is_script = small < 0.9 * large and abs(gap) < 0.4
    return (
        gap < _widest_space(last, word)
        and last.overlap_y(word) > (0.25 if is_script else 0.55) * small
        and large < MAX_SIZE_RATIO * small
    )


def _widest_space(last: Word, word: Word) -> float:
    if word.style.monospaced:
        return WIDE_MONOSPACED_GAP
    return GAP_BETWEEN_NUMBERS if last.text[-1].isdigit() and word.text[0].isdigit() else WIDE_GAP


def _without_overprints(words: list[Word]) -> list[Word]:
    """Some writers fake bold type or a shadow by printing a word twice."""
    kept = words[:1]
    for word in words[1:]:
        if word.text != kept[-1].text or word.overlap_x(kept[-1]) < 0.7 * word.width:
            kept.append(word)
    return kept


def _with_drop_capitals(lines: list[Line]) -> list[Line]:
    """Give each large initial back to the first of the lines that are set beside it."""
    body_size = main_style(lines).size
    large = [li for li in lines if len(li.text) == 1 and li.size >= MAX_SIZE_RATIO * body_size]
    lines = [line for line in lines if not (line.text in "“”„«»" and line in large)]  # Ornaments.
    for initial in (line for line in large if line.text.isupper()):
        beside = [
            line
            for line in lines
            if line.size * MAX_SIZE_RATIO <= initial.size
            and initial.top < line.baseline < initial.bottom
            and abs(line.left - initial.right) < line.size
        ]
        if len(beside) > 1:
            first = min(beside, key=lambda line: line.baseline)
            first.words[0].text = initial.text + first.words[0].text
            first.text = initial.text + first.text
            for line in beside:
                line.left = initial.left
            lines.remove(initial)
    return lines
