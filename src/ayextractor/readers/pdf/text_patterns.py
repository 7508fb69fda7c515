"""What the wording of a line tells about its role."""

import re
import unicodedata

from ayextractor.readers.pdf.page import Line

STATES = "☐☑☒□✓✔✗✘"
"""The bullets that say something, and so stay in the text."""
BULLETS = f"•◦▪▫■●○‣⁃∙·►▶➢➤❖◆{STATES}"
BULLET = re.compile(rf"[{BULLETS}]\s*|[-–*\ufffd]\s+")
ENUMERATOR = re.compile(
    r"(\(?(\d{1,3}|[a-zA-Z]|[ivx]{2,5})\)|(\d{1,3}|[a-z])\.|\[\d{1,3}\]"
    r"|[1-9]\d?(\.\d{1,2})+(\.$|\.?(?= [A-Z“\"][a-zA-Z][a-z])))(\s|$)"
)
SECTION_NUMBER = re.compile(r"(\d{1,2}(?:\.\d{1,2}){0,5})\.?\s+(?=[^\W\d])")
SENTENCE_END = re.compile(r"[.!?:…。！？؟][\s\"'”’»)\]]{0,3}(\[?[\d,–-]{1,12}\]?)?$")
CONTENTS_ENTRY = re.compile(r"(\. ?){4}\s?(\d{1,4}|[ivxlc]{1,6})$")
NUMBER = re.compile(r"[(<>≤≥~±+−–-]?[$€£¥]? ?\d[\d,. ]*(%|[$€£¥]| ?[^\W\d]{1,6})?\)?")

_LABEL = r"\s*(?:[A-Z]?\d{1,3}(?:[.-]\d{1,3})?[a-z]?|[IVX]{1,5})(?:\s*[.:|—–-](?!\d)|\s+[^\sa-z]|$)"
FIGURE_CAPTION = re.compile(
    r"(?i:fig(?:ure|ura|\.)?|abb(?:ildung|\.)|chart|graph(?:ique)?|plate|schéma|illustration|图|図)"
    + _LABEL
)
TABLE_CAPTION = re.compile(r"(?i:tab(?:le|leau|elle|ella|la|ela|\.)|表)" + _LABEL)

WORDY_LETTERS = 18
WORDY_WORDS = 3


def is_caption(text: str) -> bool:
    return bool(FIGURE_CAPTION.match(text) or TABLE_CAPTION.match(text))


def is_marker(text: str) -> bool:
    """Whether the text is only the bullet or number of a list item or a heading."""
    found = BULLET.match(f"{text} ") or ENUMERATOR.match(text)
    return bool(found and found.end() >= len(text))


def ends_sentence(text: str) -> bool:
    """Whether the text ends in a stop, perhaps followed by a quote or a note's number."""
    found = SENTENCE_END.search(text[-24:])
    return bool(found) and not re.search(r"\d[.:]\d+$", text[-24:])


def is_wide(char: str) -> bool:
    """Whether the character is of a script that is written without spaces."""
    return unicodedata.east_asian_width(char) in "WF" and not "가" <= char <= "힣"


def is_wordy(line: Line) -> bool:
    """Whether a line is long enough to be part of running text."""
    if is_wide(line.text[0]):
        return len(line.text) >= WORDY_LETTERS // 2
    letters = sum(map(str.isalpha, line.text[:80]))
    return letters >= WORDY_LETTERS and line.text.count(" ") >= WORDY_WORDS - 1
