"""Finding a model's names and quotes in the text that it was shown."""

import re
import unicodedata

from ayextractor.core.tokens import UNSPACED

_PLAIN = str.maketrans("‘’“”«»‐‑–—", '\'\'""""----', "\u00ad\u200b")
_WORD_PART = re.compile(rf"[^\W{UNSPACED}]")
_DIGITS_JOINED = re.compile(r"\d[.,]\d")


class Source:
    """A text in which phrases are found whatever their case, spacing and style of quotes."""

    def __init__(self, text: str) -> None:
        self._folded, self._offsets = _fold(text)

    def locate(self, phrase: str) -> tuple[int, int] | None:
        """The span of the first occurrence as whole words and numbers; None if it is invented."""
        wanted = _fold(phrase)[0].strip()
        start = self._folded.find(wanted) if wanted else -1
        while start >= 0:
            end = start + len(wanted)
            if not (self._splits_a_word(start) or self._splits_a_word(end)):
                return self._offsets[start], self._offsets[end - 1] + 1
            start = self._folded.find(wanted, start + 1)
        return None

    def _splits_a_word(self, at: int) -> bool:
        text = self._folded
        if not 0 < at < len(text):
            return False
        in_word = _WORD_PART.match(text, at - 1) and _WORD_PART.match(text, at)
        in_number = _DIGITS_JOINED.search(text, max(at - 2, 0), at + 2)
        return bool(in_word or in_number or unicodedata.combining(text[at]))


def _fold(text: str) -> tuple[str, list[int]]:
    """Normalize a text, and give for each new character the offset that it comes from."""
    characters: list[str] = []
    offsets: list[int] = []
    for offset, original in enumerate(text):
        for character in unicodedata.normalize("NFKD", original.translate(_PLAIN)).casefold():
            plain = " " if character.isspace() else character
            if plain != " " or characters[-1:] != [" "]:
                characters.append(plain)
                offsets.append(offset)
    return "".join(characters), offsets
