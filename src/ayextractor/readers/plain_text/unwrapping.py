"""Join the lines of plain text that were broken only to fit a width."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from ayextractor.readers.standard_headings import DIVISION

FULL_SHARE = 0.72
"""A line is full if, with the next word, it would take this share of the usual width."""
MIN_WRAP_WIDTH = 25
MAX_WRAP_WIDTH = 200
MIN_WRAPPED_SHARE = 0.25
MIN_INDENTED_SHARE = 0.9
MIN_VERSE_LINES = 4
MIN_DOUBLE_SPACED_LINES = 8

LIST_MARK = re.compile(r"(?P<bullet>[-*+•◦▪‣·]) +(?=\S)|\(?(?:\d{1,3}|[a-z])[.)] +(?=\S)|\[\d+\] ")
SENTENCE_END = re.compile(r"[.!?…。！？][\"'”’»)\]」』_]*$")
_IDEOGRAPHS = "\u2e80-\u9fff\uf900-\ufaff\ufe30-\ufe4f\uff00-\uff60"
_UNSPACED = re.compile(f"[{_IDEOGRAPHS}]")
_UNSPACED_EDGE = re.compile(f"[{_IDEOGRAPHS}“”‘’…—]")
UNSPACED_BREAK = re.compile(f"[{_IDEOGRAPHS}]{{2}}")
"""The two characters around a line end that stands for no space."""
_OPEN_END = re.compile(
    r"(?<!\S)(?:the|a|an|of|to|and|or|in|on|at|by|for|with|from|that|de|du|des|la|le|les|un|une|et"
    r"|à|dans|par|pour|avec|Mrs?\.|Ms\.|Dr\.|St\.|M\.|Mme)$"
)
_FIELD = re.compile(r"[\w ()-]{1,25}: |\[?\d[\d/:. T-]{7}")
_LETTERS = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_LAST_WORD = re.compile(r"(?<![^\W\d_])([^\W\d_]{2,40})-$")


@dataclass(frozen=True, slots=True)
class LineGroup:
    """Lines with no blank one among them."""

    lines: list[str]
    gap: int
    """The blank lines above."""


def group_lines(text: str) -> list[LineGroup]:
    groups: list[LineGroup] = []
    gap = 0
    for line in text.split("\n"):
        if not (line := line.rstrip()):
            gap += 1
        elif gap or not groups:
            groups.append(LineGroup([line], gap))
            gap = 0
        else:
            groups[-1].lines.append(line)
    return _single_spaced(groups) if _is_double_spaced(groups) else groups


class Unwrapper:
    """Knows a file's line width and words, and so which of its line ends are only wrapping."""

    def __init__(self, groups: list[LineGroup]) -> None:
        self._groups = groups
        pairs = [pair for group in groups for pair in pairwise(group.lines)]
        self._width = _usual_width([line for line, _ in pairs])
        run_on = sum(self._is_full(*pair) and _runs_on(*pair) for pair in pairs)
        self._is_wrapped = run_on >= MIN_WRAPPED_SHARE * len(pairs)
        indented = sum(line[0].isspace() for line, _ in pairs)
        self.is_indented = indented > MIN_INDENTED_SHARE * len(pairs)

    def paragraphs(self, lines: list[str]) -> Iterator[str]:
        is_verse = len(lines) >= MIN_VERSE_LINES and all(
            line.lstrip(" \t\"“'‘«_")[:1].isupper() and not line.isupper() for line in lines
        )
        start = 0
        for index, (line, following) in enumerate(pairwise(lines), 1):
            if not self._continues(lines[start], line, following, is_verse=is_verse):
                yield self._joined(lines[start:index])
                start = index
        if lines:
            yield self._joined(lines[start:])

    def _continues(self, first: str, line: str, following: str, *, is_verse: bool) -> bool:
        text = following.lstrip()
        is_full = self._is_full(line, following)
        is_closed = SENTENCE_END.search(line[-6:]) is not None
        if LIST_MARK.match(text):
            # "… rose to" / "12. Then …" is a sentence that ends in a number.
            is_inside = is_full and not line.endswith((".", ":", ";")) and text[0].isdigit()
            return is_inside and self._is_wrapped and not LIST_MARK.match(first.lstrip())
        if _OPEN_END.search(line[-6:]):
            return True
        is_title = DIVISION.match(text) and not self._is_full(following, line)
        if (_FIELD.match(text) and _FIELD.match(line.lstrip())) or (is_title and is_closed):
            return False
        if text[0].islower():
            is_indented = _indent(following) > _indent(first)
            return is_full or is_indented or line.endswith((",", "-")) or _is_clause(line, text)
        opens_paragraph = _indent(following) > _indent(line) and is_closed
        if opens_paragraph and line is not first:
            return False
        if is_full and self._is_wrapped and not is_verse:
            return True
        return is_full and not is_verse and line[-1].islower() and _ends_sentence_early(text)

    def _is_full(self, line: str, following: str) -> bool:
        if self._width < MIN_WRAP_WIDTH or len(line) > MAX_WRAP_WIDTH:
            return False
        word = following.split(maxsplit=1)[0]
        needed = 2 if _UNSPACED.search(word) else len(word) + 1
        return _width(line) + needed >= FULL_SHARE * self._width

    def _joined(self, lines: list[str]) -> str:
        lines = [line.strip() for line in lines]
        pieces = [self._with_joint(line, following) for line, following in pairwise(lines)]
        return "".join([*pieces, lines[-1]])

    def _with_joint(self, line: str, following: str) -> str:
        edges = line[-1] + following[0]
        if _UNSPACED.search(line[-3:] + following[:3]) and _UNSPACED_EDGE.search(edges):
            return line
        if line.endswith("\xad"):
            return line[:-1]
        if line.endswith("-") and (head := _LAST_WORD.search(line)):
            tail = _LETTERS.match(following)
            return line[:-1] if tail and self._is_one_word(head[1], tail[0]) else line
        return f"{line} "

    def _is_one_word(self, head: str, tail: str) -> bool:
        """Whether a hyphen at a line's end splits a word rather than joins two."""
        if not tail.islower() or f"{head}-{tail}".lower() in self._words:
            return False
        return (head + tail).lower() in self._words or head.lower() not in self._words

    @cached_property
    def _words(self) -> frozenset[str]:
        lines = (line for group in self._groups for line in group.lines)
        whole = (_LAST_WORD.sub("", line) if line.endswith("-") else line for line in lines)
        return frozenset(word for line in whole for word in _LETTERS.findall(line.lower()))


def _runs_on(line: str, following: str) -> bool:
    """Whether a line end falls inside a sentence for certain."""
    if SENTENCE_END.search(line[-6:]):
        return False
    opening = following.lstrip()[0]
    return opening.islower() or bool(_UNSPACED.match(opening) or _OPEN_END.search(line[-6:]))


def _is_clause(line: str, following: str) -> bool:
    """Whether two short lines read as one sentence, unlike the items of a bare list."""
    has_words = len(line.split()) > 1 and not line.endswith(":")
    return has_words and (SENTENCE_END.search(following[-6:]) is not None or len(line.split()) > 4)


def _ends_sentence_early(line: str) -> bool:
    """Whether a line opens with the last words of a sentence, as "Acme Corp. She…" does."""
    return any(word.endswith((".", ",")) for word in line.split(maxsplit=3)[:3])


def _is_double_spaced(groups: list[LineGroup]) -> bool:
    """Whether a blank line follows every line, even in the middle of a sentence."""
    lines = [group.lines[0] for group in groups if len(group.lines) == 1]
    if len(lines) < max(MIN_DOUBLE_SPACED_LINES, 0.9 * len(groups)):
        return False
    width = _usual_width(lines)
    run_on = sum(_width(a) >= FULL_SHARE * width and _runs_on(a, b) for a, b in pairwise(lines))
    return MIN_WRAP_WIDTH <= width <= MAX_WRAP_WIDTH and run_on >= MIN_WRAPPED_SHARE * len(lines)


def _single_spaced(groups: list[LineGroup]) -> list[LineGroup]:
    merged = groups[:1]
    for group in groups[1:]:
        if group.gap == 1:
            merged[-1].lines.extend(group.lines)
        else:
            merged.append(LineGroup(group.lines, group.gap // 2))
    return merged


def _usual_width(lines: list[str]) -> int:
    widths = sorted(map(_width, lines))
    return widths[len(widths) * 3 // 4] if widths else 0


def _width(line: str) -> int:
    return len(line) if line.isascii() else len(line) + len(_UNSPACED.findall(line))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
