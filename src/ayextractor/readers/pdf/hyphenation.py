"""Joining lines, with the document's own spelling as the guide to hyphens."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise, takewhile

from ayextractor.readers.pdf.text_patterns import is_wide

WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
ADDRESS = re.compile(r"https?:|www\.|%[\dA-F]{2}|\b10\.\d{4,}/")
ALWAYS_HYPHENATED = ("self", "well")
SUSPENDED = re.compile(r"(and|or|to|et|ou|und|oder) \w+-\w")
"""What follows the first hyphen in "pre- and post-war"."""
_LINK = "(to|of|the|by|and|à)"
LINK_BEFORE, LINK_AFTER = re.compile(rf"-{_LINK}$"), re.compile(rf"{_LINK}-\w")
"""The small words inside "end-to-end" and "state-of-the-art"."""
LONGEST_WORD = 80


class Spelling:
    """How often a document writes each word, and each pair of words with a hyphen."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._counts = Counter(word for line in lines for word in WORD.findall(line.lower()))
        for compound, count in list(self._counts.items()):
            if compound.count("-") > 1:
                for pair in pairwise(compound.split("-")):
                    self._counts["-".join(pair)] += count

    def join(self, lines: Iterable[str]) -> str:
        parts: list[str] = []
        for line in filter(None, lines):
            if parts:
                parts[-1] = self.before(parts[-1], line)
            parts.append(line)
        return "".join(parts)

    def before(self, line: str, following: str) -> str:
        """A line as it reads before the next: with a space added, or its hyphen undone."""
        last = line[-LONGEST_WORD:].rpartition(" ")[2]
        if ADDRESS.search(last) and last.endswith(("/", "-", "_", "=", ":", "www.")):
            return line
        if len(last) > 1 and last.endswith("-"):
            if SUSPENDED.match(following):
                return f"{line} "
            return line if self._keeps_hyphen(last[:-1], following) else line[:-1]
        if (len(last) > 1 and last[-1] in "–—/@") or (last and is_wide(last[-1])):
            return line
        return f"{line} "

    def _keeps_hyphen(self, before: str, after: str) -> bool:
        head, tail = _leading_letters(before[::-1])[::-1], _leading_letters(after)
        if not head or not tail:
            return True
        hyphenated = self._counts[f"{head}-{tail}".lower()]
        closed = self._counts[f"{head}{tail}".lower()]
        if tail[0].isupper() and not (head.isupper() and tail.isupper()):
            return True
        if hyphenated or closed:
            return hyphenated >= closed
        if LINK_BEFORE.search(before) or LINK_AFTER.match(after):
            return True
        is_abbreviation = head.isupper() and tail.islower()
        return is_abbreviation or head.lower() in ALWAYS_HYPHENATED


def _leading_letters(text: str) -> str:
    return "".join(takewhile(str.isalpha, text))
