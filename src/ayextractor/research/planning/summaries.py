"""Requests for an account of one document, which its title or its file's name picks out."""

import re
from collections.abc import Iterable

from ayextractor.research.material import SourceDocument
from ayextractor.research.planning.intent import ABOUT_THE_SOURCES
from ayextractor.research.words import terms

_REQUEST = re.compile(
    r"(?:please )?(?:summari[sz]e|outline|(?:.{0,20} )?(?:summary|overview|gist) of) (.+)"
    r"|what(?: is|'s) (.+) about\W*",
    re.IGNORECASE,
)
_KINDS_OF_DOCUMENT = terms(
    "study review novel story memo note manual readme regulation law thesis pdf briefly"
)


def document_meant(question: str, documents: Iterable[SourceDocument]) -> str | None:
    """The id of the only one whose title and file name have all the words that single it out."""
    request = _REQUEST.fullmatch(question)
    said = terms(request[1] or request[2]) if request else frozenset()
    wanted = said - ABOUT_THE_SOURCES - _KINDS_OF_DOCUMENT
    fitting = [each for each in documents if wanted <= terms(f"{each.title} {each.filename}")]
    groups = {each.group for each in fitting}
    return fitting[0].document_id if wanted and len(groups) == 1 else None
