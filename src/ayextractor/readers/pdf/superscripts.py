"""Raised text: the call of a footnote, a citation, an exponent or the end of an ordinal."""

import re
from collections.abc import Container, Iterator
from itertools import groupby, pairwise

from ayextractor.readers.equations import ATTACHED, EXPONENT, LEVEL_DIGITS, SUPERSCRIPTS, power
from ayextractor.readers.pdf.lines import is_raised, with_gaps
from ayextractor.readers.pdf.page import Line

ERASED = "\ufffc"
ERASED_WORDS = re.compile("^[\ufffc ]+| ?\ufffc(?=[\ufffc .,;:]|$)|\ufffc")
NUMERATOR = re.compile(r"\d{1,3}[⁄/]\d")
RAISED_DIGITS = re.compile("([⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻]+)")
BASE = re.compile(r"(?:\b10|(?<![\w.,-])2|(?<![^\W\d])(?:[kcdmµμn]?m|ft|[a-zA-Zχσ]))$")
"""What takes an exponent: ten, two, a unit of length or a variable."""
MARK = re.compile(r"\d{1,3}|[a-z]|[*∗†‡§¶]{1,3}")


def text_and_calls(line: Line, notes: Container[str]) -> tuple[str, list[tuple[int, str]]]:
    """A line's text without the calls of the given notes, and each call's offset and mark."""
    text, calls = "", []
    parts = [*_parts(line), (False, "", "")]
    for (raised, gap, part), (_, _, following) in pairwise(parts):
        marks = _marks(part)
        if not raised:
            text += (gap if text and text[-1] not in "⁄/" else "") + ERASED_WORDS.sub("", part)
        elif NUMERATOR.match(part + following) and (gap or not text[-1:].isalpha()):
            text += f"{' ' if text[-1:].isdigit() else gap}{part}"
        elif not gap and _is_exponent(text, part, notes):
            text += part.translate(SUPERSCRIPTS)
        elif text and any(mark in notes for mark in marks):
            calls += [(len(text), mark) for mark in marks if mark in notes]
            if cited := [mark for mark in marks if mark not in notes and mark.isdigit()]:
                text += f" [{','.join(cited)}]"
        elif ATTACHED.fullmatch(part) or not any(map(str.isalnum, part)):
            text += gap + part
        elif not gap and not part.isdigit() and re.search(r"(?<![\w.,])(2|10|[a-z])$", text):
            text += power(part)
        else:
            text += f"{' ' if text else ''}[{part.strip('[]')}]"
    return text.replace("⁄", "/"), calls


def plain_text(line: Line) -> str:
    return text_and_calls(line, ())[0]


def raised_marks(line: Line) -> list[str]:
    """What could be the calls of footnotes on a line."""
    parts = list(_parts(line))[1:]
    return [mark for raised, _, part in parts if raised for mark in _marks(part)]


def opening_mark(line: Line) -> str | None:
    """The raised mark with which a footnote begins."""
    raised, _, part = next(_parts(line))
    return part if raised and MARK.fullmatch(part) else None


def _marks(raised: str) -> list[str]:
    """The marks in a stretch such as "1,2*", unless it is a word or a range."""
    return [] if re.search(r"[^\W\d]{2}|\d[-–]", raised) else MARK.findall(raised)


def _parts(line: Line) -> Iterator[tuple[bool, str, str]]:
    """The stretches of a line: whether each is raised, the gap before it, and its text."""
    is_level = all(word.baseline > line.baseline - 0.5 and not word.erased for word in line.words)
    if is_level and not RAISED_DIGITS.search(line.text):
        yield False, "", line.text
        return
    was_raised = False
    for raised, group in groupby(_pieces(line), lambda piece: piece[0]):
        text = "".join(piece for _, piece in group)
        # With the mark gone, the words on both sides of it must stay apart.
        is_apart = text[0] == " " or (was_raised and text[0].isalnum())
        yield raised, " " if is_apart else "", text.strip()
        was_raised = raised


def _pieces(line: Line) -> Iterator[tuple[bool, str]]:
    """Text is raised by its place on the line, or by being written in superscript digits."""
    for gap, word in with_gaps(line.words):
        if word.erased:
            yield False, gap + ERASED
            continue
        for index, piece in enumerate(filter(None, RAISED_DIGITS.split(word.text))):
            is_written_raised = bool(RAISED_DIGITS.match(piece))
            text = piece.translate(LEVEL_DIGITS) if is_written_raised else piece
            yield is_written_raised or is_raised(word, line), text if index else gap + text


def _is_exponent(before: str, part: str, notes: Container[str]) -> bool:
    if not before or not EXPONENT.fullmatch(part):
        return False
    if not part.isdigit():
        return True
    base = BASE.search(before[-4:])
    is_area_or_volume = base and base[0].endswith("m") and part in ("2", "3")
    return bool(base) and (part not in notes or bool(is_area_or_volume))
