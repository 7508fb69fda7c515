"""Part numbers, versions and other codes, and finding exactly those in a text."""

import re
from itertools import pairwise

_LETTER = "A-Za-zА-Яа-я"
_TOKEN = re.compile(rf"[{_LETTER}\d]+(?:[-‐‑–_./][{_LETTER}\d]+)*")
_PART = re.compile(rf"[{_LETTER}]+|\d+")
_JOINT = "[-‐‑–_./ ]"


def identifiers_in(text: str) -> list[str]:
    """As TK-1044, v2.1, 4.12.30 or 80412, but not a year, 1.5, 21st or 30-day."""
    return list(dict.fromkeys(filter(is_identifier, _TOKEN.findall(text))))


def is_identifier(token: str) -> bool:
    parts = _PART.findall(token) if _TOKEN.fullmatch(token) else []
    numbers = [part for part in parts if part.isdigit()]
    is_lettered = bool(numbers) and (parts[0].isalpha() or token.isupper())
    return is_lettered or len(numbers) > 2 or any(len(number) > 4 for number in numbers)


def identifier_pattern(code: str) -> re.Pattern[str]:
    """With any joint between its parts, but not as the start or the end of a longer code."""
    parts = _PART.findall(code)
    joints = (_JOINT + "?" * (a.isdigit() != b.isdigit()) for a, b in pairwise(parts))
    body = "".join(joint + part for joint, part in zip(["", *joints], parts, strict=True))
    start = r"(?<!\d)(?<!\d[-./])" if code[0].isdigit() else r"(?<![a-z\d])"
    return re.compile(rf"{start}{body}(?![a-z\d]|[-./]\d|(?-i:-[A-Z]+\b))", re.IGNORECASE)
