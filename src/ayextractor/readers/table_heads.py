"""Which rows at the top of a table name its columns."""

import re
from collections.abc import Sequence

from ayextractor.nlp.quantities import is_year, read_amount

MAX_HEAD_ROWS = 4
NO_VALUE = re.compile(r"[-–—.…?*\s]*|#?n/?a|n\.[ad]\.|nd|nr|null|nan", re.IGNORECASE)

Texts = Sequence[str]


def is_figure(text: str) -> bool:
    """A number with at most a sign for its unit. A year may as well be a head or a label."""
    is_bare = not any(map(str.isalpha, text)) and not is_year(text)
    return is_bare and read_amount(text, "en") is not None


def head_rows(rows: Sequence[Texts]) -> int:
    """How many rows are heads: none if the first holds figures, several under merged heads."""
    is_numbered = len(rows) > 1 and all(is_figure(r[0]) or is_year(r[0]) for r in rows[:2])
    is_numbered = is_numbered and is_year(rows[0][0]) == is_year(rows[1][0])
    is_form = all(row[0].endswith(":") for row in rows[:2])
    if is_numbered or is_form or any(map(is_figure, rows[0][1:])):
        return 0
    count = 1
    while count < min(MAX_HEAD_ROWS, len(rows) - 1) and _divides(*rows[count - 1 : count + 2]):
        count += 1
    return count


def joined_heads(rows: Sequence[Texts], *, spread: bool = True) -> list[str]:
    """One name for each column. With `spread`, an upper head reaches over the blanks after it."""
    reaching = [""] * len(rows)
    heads = []
    for column, parts in enumerate(zip(*rows, strict=True)):
        for level, part in enumerate(parts):
            if part or not spread or column < 2 or level == len(rows) - 1:
                reaching[level:] = [part] + [""] * (len(rows) - level - 1)
        heads.append(" ".join(dict.fromkeys(filter(None, reaching))))
    return heads


def _divides(upper: Texts, lower: Texts, below: Texts) -> bool:
    """Whether a row names the parts of the heads above it."""
    if any(map(is_figure, lower)):
        return False
    is_spanned = any(
        lower[at] and lower[at] != lower[at - 1] and upper[at] in ("", upper[at - 1])
        for at in range(1, len(upper))
    )
    over_figures = any(
        head and not NO_VALUE.fullmatch(head) and is_figure(cell)
        for head, cell in zip(lower[1:], below[1:], strict=True)
    )
    if is_spanned:
        return over_figures or lower[0] in ("", upper[0]) or not upper[0]
    return over_figures and lower[0] in ("", upper[0]) and bool(below[0])
