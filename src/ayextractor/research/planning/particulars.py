"""Questions about a document itself: its authors, its title or its date."""

import re
from typing import NamedTuple

from ayextractor.readers.metadata import Particular
from ayextractor.research.words import terms

_IS = r"(?:'s| is| are| was| were)"
_WHEN = r"(?:when|(?:in )?(?:what|which) year|on (?:what|which) (?:date|day))"
_FORMS: list[tuple[Particular, str]] = [
    ("authors", r"who (?:wrote|authored) (.+)"),
    ("authors", rf"(?:who{_IS}|list|name) the (?:authors?|writers?)(?: of (.+))?"),
    ("authors", rf"who{_IS} (.+?)(?:'s authors?| (?:written )?by)"),
    ("title", rf"what{_IS} the (?:full )?title(?: of (.+))?"),
    ("title", rf"what{_IS} (.+?)(?:'s title| called| titled)"),
    ("published", rf"{_WHEN}{_IS} (.+?) (?:published|issued)"),
    ("published", rf"{_WHEN} did (.+) come out"),
    ("published", rf"what{_IS} the (?:publication date|date of publication)(?: of (.+))?"),
    ("published", rf"what{_IS} the date of (.+)"),
    ("received", rf"{_WHEN}{_IS} (.+) (?:received|submitted)"),
    ("accepted", rf"{_WHEN}{_IS} (.+) accepted"),
    ("dated", rf"{_WHEN}{_IS} (.+) (?:written|dated)"),
]
_PAPERS = terms(
    """paper article study review report document file pdf text memo note notice manual handbook
    guide thesis post essay readme"""
)
_BOOKS = terms("book novel story")


class ParticularAsked(NamedTuple):
    particular: Particular
    phrase: str
    """The words for the document, such as "this paper"."""

    @property
    def name(self) -> frozenset[str]:
        """The terms that single the document out. With none, there has to be only one."""
        return terms(self.phrase) - _PAPERS - _BOOKS

    @property
    def is_by_topic(self) -> bool:
        """Whether some words of its title will do, as in "the tidal power study"."""
        return not _PAPERS.isdisjoint(terms(self.phrase))


def particular_asked(question: str) -> ParticularAsked | None:
    text = " ".join(question.replace("’", "'").split()).rstrip("?. ")
    for particular, form in _FORMS:
        if found := re.fullmatch(form, text, re.IGNORECASE):
            asked = ParticularAsked(particular, found[1] or "")
            return asked if _is_of_a_document(asked) else None
    return None


def _is_of_a_document(asked: ParticularAsked) -> bool:
    """ "What is the boat called?" is not, though there may be a file of that name."""
    phrase = asked.phrase
    if terms(phrase) & (_PAPERS | _BOOKS) or phrase.lower() in ("", "it", "this"):
        return True
    is_a_name = asked.particular == "authors" or "." in phrase or not phrase.islower()
    return bool(asked.name) and is_a_name
