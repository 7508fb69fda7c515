"""Arabic and Hebrew, from the order in which a page shows them to that in which they are read."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, groupby

from ayextractor.readers.pdf.page import Word

RIGHT_TO_LEFT = re.compile("[\u05d0-\u05f2\u0620-\u064a\u066e-\u06d3\u0750-\u077f\ufb1d-\ufefc]")

_LEADING_STOPS = re.compile(r"^([%.,:،؛؟!]+)([\da-zA-Z].*)")


def word_in_order(letters: Sequence[tuple[str, float]]) -> str:
    """A right-to-left word from its characters, each with its place on the line.

    PDFium turns some words round and not others, and turns the letters of a ligature round too.
    """
    first, *_, last = [at for at, (char, _) in enumerate(letters) if RIGHT_TO_LEFT.match(char)] * 2
    core = letters[first : last + 1][:: -1 if letters[first][1] < letters[last][1] else 1]
    ligatures = (reversed(list(same)) for _, same in groupby(core, lambda letter: letter[1]))
    ordered = chain(letters[:first], *ligatures, letters[last + 1 :])
    text = unicodedata.normalize("NFKC", "".join(char for char, _ in ordered))
    # Files disagree on whether a bracket is stored as it looks or as it means.
    return re.sub(r"\((?=\W*$)", ")", re.sub(r"^\)", "(", text))


def line_in_order(words: Sequence[Word]) -> list[Word]:
    """A line's words, given from left to right. A run in the other script keeps its own order."""
    ordered = [replace(word, spaced=None) for word in words]
    lettered = (at for at, word in enumerate(words) if any(map(str.isalpha, word.text)))
    scripts = {at: bool(RIGHT_TO_LEFT.search(words[at].text)) for at in lettered}
    leftwards = 2 * sum(scripts.values()) >= len(scripts)
    for script, run in groupby(scripts, scripts.__getitem__):
        first, *_, last = list(run) * 2
        if script != leftwards:
            ordered[first : last + 1] = ordered[first : last + 1][::-1]
    for word in ordered if leftwards else ():
        word.text = _LEADING_STOPS.sub(lambda stops: stops[2] + stops[1][::-1], word.text)
    return ordered[::-1] if leftwards else ordered
